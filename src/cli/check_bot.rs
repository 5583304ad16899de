//! `hanabi check-bot`: short tournaments that each try one thing.

use std::{
    io::{self, Write},
    path::Path,
    sync::Arc,
    time::Duration,
};

use anyhow::{Result, anyhow, bail, ensure};
use tokio::time::{sleep, timeout};

use super::{
    access::AccessArgs,
    host::Host,
    programs::{CommandArgs, Program, Programs, RunEnd},
    signals::stop_signal,
};
use crate::{
    arena::tournament::{Played, Roster, check_new_name},
    game::Variant,
    runtime::{
        Caller, Runtime,
        tournament::{BotConnections, NewTournament},
    },
};

const DEALS: u32 = 6;
const RECONNECT_TIME: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct CheckBotArgs {
    #[command(flatten)]
    command: CommandArgs,
    /// The name that the bot connects with [default: bot]. Without a command, start the bot yourself
    #[arg(long, value_parser = check_new_name, required_unless_present = "command")]
    name: Option<String>,
    /// Where the bot connects [default: 127.0.0.1:50051, or with a command any free port]
    #[arg(long, value_name = "HOST:PORT")]
    listen: Option<String>,
    /// The table sizes that the bot must play
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "2,3,4,5,6")]
    players: Vec<u8>,
    #[arg(long, default_value = "standard", help = super::rules::VARIANT_HELP)]
    variant: Variant,
    /// The time for a move
    #[arg(long, value_name = "N", default_value_t = 10.0)]
    move_seconds: f64,
    /// How long the bot may take to start
    #[arg(long, value_name = "N", default_value_t = 120)]
    start_seconds: u32,
    #[command(flatten)]
    access: AccessArgs,
}

impl CheckBotArgs {
    fn start_time(&self) -> Duration {
        Duration::from_secs(self.start_seconds.into())
    }
}

pub fn run(args: CheckBotArgs) -> Result<()> {
    super::block_on(async {
        let (stop, name) = (stop_signal()?, args.name.as_deref().unwrap_or("bot"));
        // Bad flags are refused before the bot is started.
        args.players.iter().try_for_each(|&players| roster(&args, name, players, false).map(drop))?;
        let command = args.command.given()?;
        let usual = if command.is_none() { "127.0.0.1:50051" } else { "127.0.0.1:0" };
        let host = Host::start(args.listen.as_deref().unwrap_or(usual), &args.access, Path::new(":memory:")).await?;
        let mut programs = Programs::new(Path::new(""))?;
        match command {
            Some(command) => {
                programs.start(Program::new(name, command, host.local.clone(), args.start_time(), RECONNECT_TIME))
            }
            None => eprintln!("Waiting for {name} to connect to {}.", host.public_address),
        }
        let (runtime, connected) = (host.runtime.clone(), host.runtime.tournaments.lobby.connected(name));
        let mut check = BotCheck { args: &args, name, runtime, connected, topic: String::new(), failures: 0 };
        let exited = tokio::select! {
            biased;
            () = stop => bail!("interrupted"),
            done = check.run() => done.map(|()| None)?,
            what = until_ended(&mut programs) => Some(what?),
        };
        if let Some(what) = exited {
            check.mark(Some(format!("the command {what}; see what it printed above")))?;
        }
        host.close(&mut programs).await;
        ensure!(check.failures == 0, "the bot failed {} of the checks", check.failures);
        Ok(())
    })
}

/// Gives what the program did. One that hangs is started again, since the game that it forfeits says more.
async fn until_ended(programs: &mut Programs) -> Result<String> {
    loop {
        match programs.ended().await? {
            (program, RunEnd::Stalled(_)) => programs.start(program),
            (_, RunEnd::Exited(what) | RunEnd::Broken(what)) => return Ok(what),
            (_, RunEnd::AsksForPause) => return Ok("asks for a pause".to_owned()),
            (_, RunEnd::Done) => return Ok("ended".to_owned()),
        }
    }
}

/// Self-play, or with `partnered` play beside an agent that makes every kind of move.
fn roster(args: &CheckBotArgs, name: &str, players: u8, partnered: bool) -> Result<Roster> {
    let (format, partner) = match partnered {
        true => ("pool", "[[bot]]\nname = 'the partner'\nagent = 'random'\npartner = true"),
        false => ("self-play", ""),
    };
    let (variant, seconds, name) = (args.variant.id(), args.move_seconds, toml::Value::from(name));
    // A bot that speaks gRPC has started by the time that it connects.
    let start = if args.command.given()?.is_some_and(|it| it.jsonl) { args.start_seconds } else { 0 };
    let text = format!(
        "format = '{format}'\nplayers = {players}\nvariant = '{variant}'\ndeals = {DEALS}\nseed = 'check-bot'\n\
         move_seconds = '{seconds}'\nstart_seconds = {start}\nreconnect_seconds = 1\nabsent_seconds = 1\n[[bot]]\nname = {name}\n{partner}"
    );
    Roster::parse(&text).map_err(|cause| anyhow!("these flags make no game: {cause}"))
}

struct BotCheck<'a> {
    args: &'a CheckBotArgs,
    name: &'a str,
    runtime: Arc<Runtime>,
    connected: Arc<BotConnections>,
    /// What is being checked.
    topic: String,
    failures: u32,
}

impl BotCheck<'_> {
    async fn run(&mut self) -> Result<()> {
        let advice = format!("it must call Connect at $HANABI_SERVER, and send a hello with the name {}", self.name);
        if !self.connects("connects", self.args.start_time(), &advice).await? {
            return Ok(());
        }
        let (sizes, mut first_games) = (&self.args.players, None);
        for (players, partnered) in sizes.iter().map(|&players| (players, false)).chain([(sizes[0], true)]) {
            self.topic = match partnered {
                true => "plays beside an unpredictable partner".to_owned(),
                false => format!("plays with {players} players"),
            };
            let Some(games) = self.play(players, partnered).await? else {
                return self.mark(Some("the bot is no longer connected".to_owned()));
            };
            let forfeits: Vec<_> = games.iter().filter_map(Played::forfeit).collect();
            self.mark(forfeits.first().map(|first| {
                format!(
                    "{} of {DEALS} games forfeited, the first by {}: {}",
                    forfeits.len(),
                    first.fault.name(),
                    first.detail.lines().next().unwrap_or_default()
                )
            }))?;
            first_games.get_or_insert(games);
        }

        self.topic = "answers each turn once, and in time".to_owned();
        let strays = self.connected.stray_answers();
        self.mark((strays > 0).then(|| format!("{strays} answers came twice, late, or with a wrong `turn_id`")))?;

        self.connected.interrupt();
        let advice = "when its stream ends with UNAVAILABLE, it must call Connect again";
        if self.connects("connects again after a break", RECONNECT_TIME, advice).await? && self.failures == 0 {
            self.topic = "repeats its moves on the same deals".to_owned();
            if self.play(sizes[0], false).await? == first_games {
                self.mark(None)?;
            } else {
                let advice = "seed its random choices with `agent_seed` and `turn`, so that results repeat";
                writeln!(io::stdout(), "note  it does not repeat its moves on the same deals; {advice}")?;
            }
        }
        Ok(())
    }

    async fn connects(&mut self, topic: &str, within: Duration, advice: &str) -> Result<bool> {
        self.topic = topic.to_owned();
        let arrival = async {
            while self.connected.connections() == 0 {
                sleep(Duration::from_millis(20)).await;
            }
        };
        let came = timeout(within, arrival).await.is_ok();
        self.mark((!came).then(|| format!("it did not within {within:?}; {advice}")))?;
        Ok(came)
    }

    /// `None` if the bot has gone.
    async fn play(&self, players: u8, partnered: bool) -> Result<Option<Vec<Played>>> {
        let roster = roster(self.args, self.name, players, partnered)?;
        let new = NewTournament::of(roster);
        let (tournament, _) = self.runtime.create_tournament(&Caller::default(), new).await?;
        let mut now = tournament.subscribe();
        if timeout(RECONNECT_TIME, now.wait_for(|now| now.waiting_for.is_empty())).await.is_err() {
            return Ok(None);
        }
        tournament.until_over().await?;
        Ok(Some(self.runtime.store.tournament_games(tournament.record.key, 0, DEALS).await?))
    }

    fn mark(&mut self, problem: Option<String>) -> Result<()> {
        self.failures += u32::from(problem.is_some());
        Ok(match problem {
            Some(problem) => writeln!(io::stdout(), "FAIL  {}: {problem}", self.topic),
            None => writeln!(io::stdout(), "ok    {}", self.topic),
        }?)
    }
}
