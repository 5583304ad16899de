//! One process of a bot's command, with those that it starts.

use std::{
    io::{self, Read, Write},
    path::Path,
    process::{ExitStatus, Stdio},
    sync::Arc,
    time::{Duration, SystemTime},
};

use tokio::{
    process::{Child, ChildStdin, ChildStdout, Command},
    sync::oneshot,
    time::timeout,
};

use super::Program;
use crate::{
    arena::tournament::BotCommand,
    client::{KEY_VARIABLE, ProgramRun, Target},
    live::PASSWORD_VARIABLE,
    text::{excerpt, printable},
};

/// How long it may take to exit once its input or its output has ended, and its standard error to be read.
const EXIT_TIME: Duration = Duration::from_secs(1);

const SCRIPTS: [&str; 9] = ["py", "js", "mjs", "ts", "sh", "rb", "pl", "jl", "jar"];

/// Dropping this kills them all.
pub struct Process {
    child: Child,
    /// `None` once it is killed, since the number may then be used again.
    group: Option<u32>,
    errors_read: oneshot::Receiver<()>,
}

impl Process {
    /// What it writes to standard error is passed on, and kept in the log of `run`.
    pub fn start(program: &Program, folder: &Path, server: &Target, run: Arc<ProgramRun>) -> io::Result<Self> {
        let given = &program.command;
        let (name, arguments) = given.words.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
        // Systems differ in where they look for a relative path.
        let path = if is_path(name) { folder.join(name) } else { name.into() };
        let (mut command, (mut errors, errors_written)) = (Command::new(path), io::pipe()?);
        command.args(arguments).current_dir(folder).envs(&given.env).stderr(errors_written);
        command.env("HANABI_SERVER", &server.address).env("HANABI_BOT_NAME", &program.bot);
        command.env("HANABI_BOT_COPIES", program.copies.to_string());
        // With the account, a bot could ask the site for its game's seed.
        command.env_remove(PASSWORD_VARIABLE);
        command.env_remove(KEY_VARIABLE).envs(server.key.iter().map(|key| (KEY_VARIABLE, key)));
        match given.jsonl {
            true => command.stdin(Stdio::piped()).stdout(Stdio::piped()),
            // Standard output is for results.
            false => command.stdin(Stdio::null()).stdout(io::stderr()),
        };
        // Ctrl-C is for this program, which pauses the run and then ends its bots.
        #[cfg(unix)]
        command.process_group(0);
        let (child, (reading, errors_read)) = (command.spawn()?, oneshot::channel());
        std::thread::spawn(move || {
            let (_reading, mut bytes) = (reading, [0; 8192]);
            while let Ok(count @ 1..) = errors.read(&mut bytes) {
                run.log.add(&bytes[..count]);
                let _ = io::stderr().write_all(&bytes[..count]);
            }
        });
        Ok(Self { group: child.id(), child, errors_read })
    }

    /// Those of a program that speaks JSON lines.
    pub fn pipes(&mut self) -> Option<(ChildStdin, ChildStdout)> {
        self.child.stdin.take().zip(self.child.stdout.take())
    }

    /// Waits for it to exit, and then ends those that it leaves behind, which would keep its pipes open.
    pub async fn exited(&mut self) -> io::Result<ExitStatus> {
        let status = self.child.wait().await?;
        self.kill();
        Ok(status)
    }

    /// Kills it unless it exits in a moment. Its log is then whole.
    pub async fn end(mut self) -> io::Result<ExitStatus> {
        let _ = timeout(EXIT_TIME, self.child.wait()).await;
        self.kill();
        let _ = timeout(EXIT_TIME, &mut self.errors_read).await;
        self.child.wait().await
    }

    pub fn kill(&mut self) {
        let _group = self.group.take();
        #[cfg(unix)]
        if let Some(group) = _group.and_then(|group| rustix::process::Pid::from_raw(group as i32)) {
            let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
        }
        let _ = self.child.start_kill();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

fn is_path(word: &str) -> bool {
    Path::new(word).components().count() > 1
}

/// When the bot's own file was: the script after an interpreter, or else the program. Other words may name files that it writes.
pub fn last_written(command: &BotCommand, folder: &Path) -> Option<SystemTime> {
    let (program, arguments) = command.words.split_first()?;
    let is_own = is_path(program) && Path::new(program).is_relative() && !program.contains("python");
    let file = if is_own { program } else { arguments.iter().find(|word| !word.starts_with('-'))? };
    let is_script =
        |file: &&String| is_own || Path::new(file).extension().is_some_and(|it| SCRIPTS.iter().any(|end| it == *end));
    folder.join(Some(file).filter(is_script)?).metadata().ok()?.modified().ok()
}

pub fn why_not_started(command: &BotCommand, folder: &Path, cause: &io::Error) -> String {
    let name = command.words.first().map_or("", String::as_str);
    if !folder.is_dir() {
        return format!("could not start, since there is no folder {}", printable(&folder.to_string_lossy()));
    }
    let hint = match folder.join(name).is_file() {
        true if is_path(name) && cause.kind() == io::ErrorKind::NotFound => {
            "; the program of its `#!` line is missing, as it is if that line ends as on Windows"
        }
        true => "; put its interpreter first, as in `python3 bot.py`, or make it executable and write `./` before it",
        false => "",
    };
    format!("could not start {}: {cause}{hint}", excerpt(name))
}
