//! The command line, with one module for each subcommand. Results go to standard output, and
//! progress, logs and errors to standard error.

mod access;
mod admin;
mod advise;
mod ask;
mod assess;
mod baseline;
mod bot;
mod check_bot;
mod encode;
mod eval;
mod export;
mod hindsight;
mod host;
mod input;
mod keys;
mod ladder;
mod learn;
mod limits;
mod live;
mod logs;
mod mcp;
mod one_bot;
mod play;
mod programs;
mod prove;
mod quiz;
mod replay;
mod review;
mod rules;
mod serve;
mod show;
mod signals;
mod study;
mod threads;
mod tournament;
mod turn;
mod variants;

use std::{
    ffi::OsString,
    io::{self, Write},
    thread,
};

use anyhow::{Result, anyhow};
use clap::{CommandFactory, Parser, Subcommand};

use crate::runtime::STACK_BYTES;

/// Hanabi with agents that reason in epistemic modal logic.
#[derive(Parser)]
#[command(name = "hanabi", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Change a limit, such as formula_depth=2000; HANABI_LIMITS takes a list of these, with commas
    #[arg(long = "limit", value_name = "NAME=N", global = true)]
    limits: Vec<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Serve games and advice over gRPC, and as JSON over HTTP
    Serve(serve::ServeArgs),
    /// Offer advice, review, questions and a game to an assistant, as an MCP server on standard input and output
    Mcp,
    /// Play many games between agents, and sum them up
    Eval(eval::EvalArgs),
    /// Play in the terminal, with people and agents in any mix
    Play(play::PlayArgs),
    /// Rank the moves of the seat to move, with reasons
    Advise(advise::AdviseArgs),
    /// Ask what holds, or who knows what, in a game or position
    Ask(ask::AskArgs),
    /// Decide formulas of multi-agent S5
    Prove(prove::ProveArgs),
    /// Write questions on who knows what, with proved answers, a line of JSON each
    Quiz(quiz::QuizArgs),
    /// Mark the replies to a quiz, by kind and order
    Grade(quiz::GradeArgs),
    /// Check and summarise recorded games
    Replay(replay::ReplayArgs),
    /// Go through a game move by move: what the mover knew, the better move, and what cost most
    Review(review::ReviewArgs),
    /// Play one bot with itself and a standard pool of partners, and say why it loses points
    Assess(assess::AssessArgs),
    /// Learn how a partner plays, from games with it or from recorded ones, and write its profile
    Learn(learn::LearnArgs),
    /// Run or resume a tournament between agents and bots
    Tournament(tournament::TournamentArgs),
    /// Keep a leaderboard whose entries arrive one at a time
    Ladder(ladder::LadderArgs),
    /// Write a stored tournament's results or replays
    Export(export::ExportArgs),
    /// Join tournaments as a remote bot, played by a built-in agent or a command
    Bot(bot::BotArgs),
    /// Sit down with people on a hanab.live server, as a built-in agent or any bot
    Live(live::LiveArgs),
    /// Test a bot, and say what it does wrong
    CheckBot(check_bot::CheckBotArgs),
    /// Put a recorded turn to a bot and print its move, or without a bot print the turn as a line of JSON
    Turn(turn::TurnArgs),
    /// Turn games into HLE's vectors and action numbers, a line of JSON for each turn
    Encode(encode::EncodeArgs),
    /// List the variants, or show one
    Variants(variants::VariantsArgs),
    /// Repeat the published experiments, and measure what each layer of reasoning is worth
    Study(study::StudyArgs),
    /// Make, list and revoke a server's API keys
    Keys(keys::KeysArgs),
    /// List and clear what keys hold open, prune old games, or take a backup
    Admin(admin::AdminArgs),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Self::Serve(args) => serve::run(args),
            Self::Mcp => mcp::run(),
            Self::Eval(args) => eval::run(args),
            Self::Play(args) => play::run(args),
            Self::Advise(args) => advise::run(args),
            Self::Ask(args) => ask::run(args),
            Self::Study(args) => study::run(args),
            Self::Prove(args) => prove::run(args),
            Self::Quiz(args) => quiz::write(args),
            Self::Grade(args) => quiz::grade(args),
            Self::Replay(args) => replay::run(args),
            Self::Review(args) => review::run(args),
            Self::Assess(args) => assess::run(args),
            Self::Learn(args) => learn::run(args),
            Self::Tournament(args) => tournament::run(args),
            Self::Ladder(args) => ladder::run(args),
            Self::Export(args) => export::run(args),
            Self::Bot(args) => bot::run(args),
            Self::Live(args) => live::run(args),
            Self::CheckBot(args) => check_bot::run(args),
            Self::Turn(args) => turn::run(args),
            Self::Encode(args) => encode::run(args),
            Self::Variants(args) => variants::run(args),
            Self::Keys(args) => keys::run(args),
            Self::Admin(args) => admin::run(args),
            Self::Completions { shell } => {
                // The generator would panic on a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "hanabi", &mut script);
                Ok(io::stdout().write_all(&script)?)
            }
        }
    }
}

/// Runs the program, whose own name is the first of `arguments`, and gives its exit status.
pub fn run(arguments: Vec<OsString>) -> u8 {
    let cli = Cli::parse_from(arguments);
    // The main thread's stack differs between systems.
    let worker = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || limits::load(&cli.limits).and_then(|()| cli.command.run()));
    let finished =
        worker.map_err(Into::into).and_then(|worker| worker.join().map_err(|_| anyhow!("internal error"))?);
    match finished.and_then(|()| Ok(io::stdout().flush()?)) {
        Err(error) if !is_closed_pipe(&error) => {
            report(&error);
            1
        }
        _ => 0,
    }
}

fn report(error: &anyhow::Error) {
    eprintln!("error: {error:#}");
}

/// A reader such as `head` has had enough, which is no failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Runs async work to its end, on all cores.
fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    // On busy cores tokio would start hundreds of threads for short jobs, whose stacks use up a capped address space.
    let blocking_threads = 8 + 4 * thread::available_parallelism().map_or(1, usize::from);
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    let runtime = builder.enable_all().thread_stack_size(STACK_BYTES).max_blocking_threads(blocking_threads).build()?;
    let result = runtime.block_on(work);
    // Work that ignores its cancellation must not hold up the exit.
    runtime.shutdown_timeout(std::time::Duration::from_secs(1));
    result
}
