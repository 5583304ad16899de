//! One copy of a bot's command: running it, and whether to run it again.

use std::{
    future::pending,
    path::Path,
    process::ExitStatus,
    sync::{Arc, atomic::Ordering},
    time::{Duration, SystemTime},
};

use anyhow::{Result, bail};

use super::process::{Process, last_written, why_not_started};
use crate::{
    arena::tournament::BotCommand,
    client::{LinePipes, LinesEnd, Patience, ProgramRun, Target},
    runtime::tournament::clock,
    text::excerpt,
    wire::pb,
};

/// With this, which is `EX_TEMPFAIL`, a program says that it cannot play for now.
const PAUSE_STATUS: i32 = 75;
/// A program is given up after so many runs in a row without an answer: if it fails before it gets a turn,
const RUNS_TO_START: u32 = 2;
/// if it has never answered, which leaves room for two turns that each end it three times,
const RUNS_TO_ANSWER: u32 = 7;
/// and otherwise.
const RUNS_TO_RECOVER: u32 = 20;

/// How a run ended. Each text continues "the command of the bot".
pub enum RunEnd {
    /// The server needs it no more.
    Done,
    AsksForPause,
    Exited(String),
    /// It was killed, since it had stopped answering.
    Stalled(String),
    /// Running it again is of no use.
    Broken(String),
}

#[derive(Clone)]
pub struct Program {
    pub bot: String,
    pub command: BotCommand,
    pub server: Target,
    /// Whether the server's key is added to its calls for it, so that it need not know how to send one.
    pub hides_key: bool,
    /// From 1, and how many there are.
    pub copy: u32,
    pub copies: u32,
    pub start_time: Duration,
    /// How long a server that is lost is tried again.
    pub patience: Duration,
    pub has_answered: bool,
    runs_without_answer: u32,
    /// How the last run ended, and on further lines its log.
    last_run: String,
    /// When its script or executable was last written, as of its first run.
    written: Option<SystemTime>,
}

/// What stopped a process.
enum Stop {
    /// With whether it had got as far as playing.
    Exit(ExitStatus, bool),
    Dismissal,
    Stall,
    Lateness,
    Surplus(String),
}

impl Program {
    pub fn new(bot: &str, command: BotCommand, server: Target, start_time: Duration, patience: Duration) -> Self {
        let (bot, (hides_key, has_answered, runs_without_answer, last_run)) = (bot.to_owned(), Default::default());
        Self {
            bot,
            command,
            server,
            hides_key,
            copy: 1,
            copies: 1,
            start_time,
            patience,
            has_answered,
            runs_without_answer,
            last_run,
            written: None,
        }
    }

    pub fn numbered(&self, copy: u32) -> Self {
        Self { copy, ..self.clone() }
    }

    /// For a caller that will not start it again, so that its first failure says all that there is to say.
    pub fn only_once(self) -> Self {
        Self { runs_without_answer: RUNS_TO_START - 1, ..self }
    }

    fn introduction(&self) -> pb::BotProgram {
        pb::BotProgram { copy: self.copy, last_run: self.last_run.clone(), reports_failures: self.command.jsonl }
    }

    pub(super) async fn run(&mut self, folder: &Path) -> Result<RunEnd> {
        let written = last_written(&self.command, folder);
        if self.written.zip(written).is_some_and(|(then, now)| then != now) {
            return Ok(RunEnd::Broken(
                "was changed during the run, so starting it again would mix two bots".to_owned(),
            ));
        }
        self.written = self.written.or(written);
        let run = Arc::new(ProgramRun { program: self.introduction(), ..ProgramRun::default() });
        let client = Patience::new(self.patience).repeat(|| self.server.connect()).await?;
        let key = self.server.key.as_deref();
        let (address, relay) = client.relay(key.filter(|_| self.hides_key), run.clone()).await?;
        let relayed = Target { address: address.to_string(), key: self.server.key.clone().filter(|_| !self.hides_key) };
        let process = match Process::start(self, folder, &relayed, run.clone()) {
            Ok(process) => process,
            Err(cause) => return Ok(RunEnd::Broken(why_not_started(&self.command, folder, &cause))),
        };
        let late = async {
            clock::until(Some(clock::now() + self.start_time)).await;
            if self.command.jsonl || run.has_connected.load(Ordering::Relaxed) {
                pending::<()>().await;
            }
        };
        let stop = tokio::select! {
            biased;
            () = run.stalled.cancelled() => Stop::Stall,
            stop = self.attend(process, &relayed, &run) => stop?,
            () = late => Stop::Lateness,
            () = relay => bail!("the port of the bot {} has closed", excerpt(&self.bot)),
        };
        Ok(self.judge(stop, &run))
    }

    async fn attend(&self, mut process: Process, server: &Target, run: &Arc<ProgramRun>) -> Result<Stop> {
        let Some((input, output)) = process.pipes() else {
            process.exited().await?;
            let exit = Stop::Exit(process.end().await?, run.has_connected.load(Ordering::Relaxed));
            return Ok(if run.is_dismissed.load(Ordering::Relaxed) { Stop::Dismissal } else { exit });
        };
        let (pipes, patience) = (LinePipes::new(&self.bot, input, output, run.clone()), Patience::new(self.patience));
        let end = tokio::select! {
            end = pipes.play(server, &patience) => end?,
            // The pipes tell of its exit, after its last answer.
            Err(cause) = process.exited() => return Err(cause.into()),
        };
        let status = process.end().await?;
        Ok(match end {
            LinesEnd::Dismissed => Stop::Dismissal,
            LinesEnd::Surplus(line) => Stop::Surplus(line),
            LinesEnd::Closed(Some(turn)) if status.code() != Some(PAUSE_STATUS) => {
                turn.fail(format!("its program ended ({status})")).await;
                Stop::Exit(status, true)
            }
            LinesEnd::Closed(_) => Stop::Exit(status, false),
        })
    }

    fn judge(&mut self, stop: Stop, run: &ProgramRun) -> RunEnd {
        let has_answered = run.has_answered.load(Ordering::Relaxed);
        self.has_answered |= has_answered;
        self.runs_without_answer = if has_answered { 0 } else { self.runs_without_answer + 1 };
        let seconds = self.start_time.as_secs_f64();
        let (what, most_runs) = match &stop {
            Stop::Dismissal => return RunEnd::Done,
            Stop::Exit(status, _) if status.code() == Some(PAUSE_STATUS) => return RunEnd::AsksForPause,
            Stop::Surplus(line) => {
                let fix = "write one move for each turn, and send logs to standard error";
                (format!("wrote the move {} when no turn waited for one; {fix}", excerpt(line)), 0)
            }
            Stop::Lateness => {
                (format!("did not connect within {seconds} seconds; for a slow start, raise `start_seconds`"), 0)
            }
            Stop::Stall if self.has_answered => ("stopped answering".to_owned(), RUNS_TO_RECOVER),
            Stop::Stall => match run.log.stray() {
                Some(line) => (format!("gave no move in time; it wrote {line}, which is not just a move"), 1),
                None => ("gave no move in time".to_owned(), RUNS_TO_START),
            },
            Stop::Exit(status, false) if !self.command.jsonl => {
                let fix = "try it with `hanabi check-bot`, and if it reads lines of JSON, add --jsonl, or in a roster jsonl = true";
                let fix = if self.runs_without_answer < RUNS_TO_START { String::new() } else { format!("; {fix}") };
                (format!("ended ({status}) without connecting{fix}"), RUNS_TO_START)
            }
            Stop::Exit(status, has_begun) if !self.has_answered => (
                format!("ended ({status}) without answering a turn"),
                if *has_begun { RUNS_TO_ANSWER } else { RUNS_TO_START },
            ),
            Stop::Exit(status, has_begun) => {
                (format!("ended ({status})"), if *has_begun { RUNS_TO_RECOVER } else { RUNS_TO_START })
            }
        };
        self.last_run = format!("its program {what}\n{}", run.log.text());
        match (self.runs_without_answer, stop) {
            (runs, _) if runs >= most_runs && most_runs == RUNS_TO_RECOVER => {
                RunEnd::Broken(format!("{what}, {runs} times in a row"))
            }
            (runs, _) if runs >= most_runs => RunEnd::Broken(what),
            (_, Stop::Stall) => RunEnd::Stalled(what),
            _ => RunEnd::Exited(what),
        }
    }

    /// Takes the place of a broken program, and forfeits each of its games at once with `what` it did.
    pub(super) async fn stand_in(&self, what: &str) -> Result<RunEnd> {
        let hello = pb::BotHello { name: self.bot.clone(), program: Some(self.introduction()), ..Default::default() };
        let (cause, patience) = (format!("its program was given up, since it {what}"), Patience::new(self.patience));
        let log = self.last_run.split_once('\n').unwrap_or_default().1;
        let give_up = || async { self.server.connect().await?.give_up(hello.clone(), &cause, log, &patience).await };
        Ok(patience.repeat(give_up).await.map(|()| RunEnd::Done)?)
    }
}
