//! `hanabi learn`.

pub mod report;

use std::{
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::json;

use super::{
    access::AccessArgs,
    input,
    one_bot::ClockArgs,
    programs::bot_command,
    rules::RuleArgs,
    show::plain,
    threads::ThreadArgs,
    tournament::{Afterwards, EarlierArgs, Venue, practise, roster_for_one_bot},
};
use crate::{
    agent::{
        AgentSpec, ProfileFile,
        profile::{Profile, ProfileError, TableKind},
    },
    arena::tournament::{BotSource, Entrant, PracticeBudgets, Roster, check_new_name},
    formats,
    game::{Rules, Seed, Variant},
    learn::{DEFAULT_EFFORT, DEFAULT_GAMES, FEWEST_GAMES},
    request::{Course, Recordings},
};

/// Of games, and of effort.
const LARGEST_BUDGET: i64 = 1_000_000;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("partner").args(["agent", "command", "name", "recordings"]).required(true).multiple(true))]
pub struct LearnArgs {
    /// Where to write the profile; by custom NAME.partner
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Files of recorded games to learn from, with the partner in every seat
    #[arg(value_name = "GAMES", conflicts_with_all = ["agent", "command", "name"])]
    recordings: Vec<PathBuf>,
    /// Learn a built-in agent, as NAME[:key=value]...
    #[arg(long, value_parser = AgentSpec::parse_with_files, conflicts_with = "command")]
    agent: Option<AgentSpec>,
    /// The command that starts the bot
    #[arg(last = true)]
    command: Vec<String>,
    /// The command reads a line of JSON for each turn and writes its move, and so needs no gRPC
    #[arg(long, requires = "command")]
    jsonl: bool,
    /// The bot's name in the profile. With no agent and no command, it waits for a bot to connect under this name
    #[arg(long, value_parser = check_new_name)]
    name: Option<String>,
    /// Seats at the table [default: 2, or as in the recorded games]
    #[arg(long, value_name = "N")]
    players: Option<u8>,
    /// The most real games to play, or recorded ones to use [default: 4000, or all that are recorded]
    #[arg(long, value_name = "N", value_parser = games_budget())]
    games: Option<u32>,
    /// The work to spend on training: up to about so many seconds of one core
    #[arg(long, value_name = "N", default_value_t = DEFAULT_EFFORT, value_parser = effort_budget())]
    effort: u32,
    /// Fixes every deal and all training [default: a random one]
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    seed: Option<String>,
    /// Go on from the real games of a run that was stopped, since the bot has not changed
    #[arg(long)]
    resume: bool,
    /// Drop those games, and start anew
    #[arg(long, conflicts_with = "resume")]
    fresh: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    clock: ClockArgs,
    /// How often a turn is asked again after an illegal answer
    #[arg(long, value_name = "N", default_value_t = 0)]
    illegal_retries: u8,
    /// Discard or clue in place of an illegal answer; without this, the game is left out
    #[arg(long)]
    replace_illegal: bool,
    /// Where the bot connects [default: 127.0.0.1:50051, or with a command any free port]
    #[arg(long, value_name = "HOST:PORT")]
    listen: Option<String>,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    access: AccessArgs,
}

pub fn games_budget() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(FEWEST_GAMES.into()..=LARGEST_BUDGET)
}

pub fn effort_budget() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=LARGEST_BUDGET)
}

pub fn run(args: LearnArgs) -> Result<()> {
    let (out, as_json) = (args.out.clone(), args.json);
    check_writable(&out).with_context(|| format!("cannot write the profile to {}", input::name(&out)))?;
    args.threads.use_everywhere()?;
    // Any real games beside the file are then another bot's.
    let is_built_in = args.agent.is_some();
    let (profile, seed, kept) = if args.recordings.is_empty() {
        from_bot(args).map(|(profile, seed, venue)| (profile, seed, Some(venue)))?
    } else {
        from_recordings(&args).map(|(profile, seed)| (profile, seed, None))?
    };
    let file = ProfileFile::of(profile.into());
    save(&file, &out)?;
    kept.iter().filter(|_| !is_built_in).for_each(Venue::drop_practice);
    let mut summary = report::json(&file);
    summary.extend([("file".to_owned(), json!(out.to_string_lossy())), ("seed".to_owned(), json!(seed.text()))]);
    let text = if as_json {
        json!(summary).to_string()
    } else {
        let (words, seed, path) = (report::text(&file.profile.about), plain(seed.text()), input::name(&out));
        let response = format!("To use the profile, name the agent epistemic:partner=@{path}");
        let next = if file.profile.is_used() { response } else { format!("The agent @{path} imitates the partner.") };
        format!("{words}\nThe seed was {seed}. {next}")
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn from_bot(args: LearnArgs) -> Result<(Profile, Seed, Venue)> {
    let (source, usual_name) = match (&args.agent, bot_command(&args.command, args.jsonl)?) {
        (Some(agent), _) => (BotSource::Agent(agent.clone()), agent.bot_name()),
        (None, command) => (command.map_or(BotSource::Remote, BotSource::Command), "bot".to_owned()),
    };
    let bot = Entrant::new(args.name.as_deref().unwrap_or(&usual_name), source);
    // An agent's text may be too long for a name, and a built-in agent needs only the roster's rules and seed.
    let seated = if bot.agent().is_some() { Entrant { name: "bot".to_owned(), ..bot.clone() } } else { bot.clone() };
    let roster = Roster {
        rules: args.rules.for_players(args.players.unwrap_or(2))?,
        seed: args.seed.map(Seed::new),
        illegal_retries: args.illegal_retries,
        replace_illegal: args.replace_illegal,
        bots: vec![seated],
        ..Roster::parse("bot = [{ name = 'any' }]")?
    };
    let roster = roster_for_one_bot(&roster, args.clock.seconds(), "fair")?;
    let earlier = EarlierArgs::of(args.resume, args.fresh);
    let mut venue = Venue::for_one_bot(&roster, args.out, args.listen, earlier, args.access);
    let budgets = PracticeBudgets { games: args.games, effort: Some(args.effort) };
    let (mut profiles, seed) = practise(&mut venue, &roster, Path::new(""), &[&bot], budgets, Afterwards::Dismiss)?;
    Ok((profiles.pop().flatten().context("no profile was learnt")?, seed, venue))
}

fn from_recordings(args: &LearnArgs) -> Result<(Profile, Seed)> {
    let is_command = args.jsonl
        || matches!(&args.recordings[..], [program, next, ..] if !program.exists() && next.exists() && program.extension().is_none());
    ensure!(!is_command, "put -- before the bot's command; without it, the words are read as files of games");
    let (mut recordings, mut refusal) = (Recordings::default(), None);
    input::each_record(&args.recordings, |path, number, record| {
        if refusal.is_none() && args.games.is_none_or(|most| recordings.count() < most as usize) {
            let place = || input::name(path) + &number.map(|number| format!(": game {number}")).unwrap_or_default();
            refusal = recordings.add(&record.game).err().map(|cause| anyhow!("{}: {cause}", place()));
        }
        Ok(())
    })?;
    refusal.map_or(Ok(()), Err)?;
    check_flags(args, &recordings.rules().context("there is no game with a move to learn from")?)?;
    let seed = args.seed.as_ref().map_or_else(Seed::secret, |text| Ok(Seed::new(text)))?;
    let course = Course { games: args.games.unwrap_or(DEFAULT_GAMES), effort: args.effort, seed };
    let mut progress = report::ProgressLines::default();
    let profile = course.learn_recordings(recordings, &mut |now| {
        progress.show(now);
        true
    })?;
    Ok((profile, course.seed))
}

/// Refuses flags that ask for other rules than the recorded games have.
fn check_flags(args: &LearnArgs, recorded: &Rules) -> Result<()> {
    let asked = args.rules.for_players(args.players.unwrap_or(recorded.players))?;
    let are_unset = asked == Rules::new(Variant::default(), recorded.players);
    let (asked, recorded) = (TableKind::of(&asked), TableKind::of(recorded));
    ensure!(
        are_unset || asked == recorded,
        "the flags ask for {asked}, but the games are for {recorded}; drop those flags"
    );
    Ok(())
}

/// Tried first, so that a bad path does not cost a whole lesson, and a slip does not cost a file of games.
fn check_writable(path: &Path) -> Result<()> {
    if path.exists() {
        ensure!(path.is_file(), "it is not a plain file; name one, such as mine.partner");
        let mut start = Vec::new();
        File::open(path)?.take(64).read_to_end(&mut start)?;
        let is_other = !start.is_empty() && Profile::read(&start).err() == Some(ProfileError::NoProfile);
        ensure!(!is_other, "that file is there already, and is no profile; choose another --out, or delete it");
    }
    ensure!(path.file_name().is_some() && path != Path::new("-"), "name a file, such as mine.partner");
    formats::check_replaceable(path)?;
    if path.metadata().is_ok_and(|it| it.len() > 0) {
        eprintln!("The profile in {} will be replaced when the lesson ends.", input::name(path));
    }
    Ok(())
}

pub fn save(file: &ProfileFile, path: &Path) -> Result<()> {
    formats::replace(path, file.bytes()).with_context(|| format!("cannot write the profile to {}", input::name(path)))
}
