//! What the system tells a command that runs for long.

use std::io;

#[cfg(unix)]
use tokio::signal::unix::{SignalKind, signal};

#[cfg(unix)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use std::io::IsTerminal;
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    // Only on a terminal, since listening for it would undo `nohup`.
    let hangup = io::stderr().is_terminal().then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            Some(()) = async { hangup?.recv().await } => {}
        }
    })
}

#[cfg(windows)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

pub async fn stdin_closed() {
    let (open, closed) = tokio::sync::oneshot::channel::<()>();
    // A thread of its own, which the exit does not wait for.
    std::thread::spawn(move || drop((io::copy(&mut io::stdin(), &mut io::sink()), open)));
    let _ = closed.await;
}

/// Left alone, this signal would end the process without a word. Heard, it only fails the write.
#[cfg(unix)]
pub fn log_file_size_limit() -> io::Result<()> {
    const QUIET_TIME: std::time::Duration = std::time::Duration::from_secs(60);
    let mut exceeded = signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?;
    tokio::spawn(async move {
        while exceeded.recv().await.is_some() {
            tracing::error!("a file has reached this process's limit on file size; raise it with `ulimit -f`");
            tokio::time::sleep(QUIET_TIME).await;
        }
    });
    Ok(())
}
