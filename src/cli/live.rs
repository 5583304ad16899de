//! `hanabi live`.

use std::{
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use anyhow::{Context, Result, anyhow};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::{
    input,
    one_bot::{ClockArgs, LoneBot, OneBotArgs},
    show::plain,
    signals::stop_signal,
};
use crate::{
    arena::tournament::BotSource,
    formats,
    game::End,
    live::{Account, FinishedGame, LiveBot, Mover, PASSWORD_VARIABLE, Site, Visit},
    text::{excerpt, fold},
};

/// People on the site keep the H-Group conventions.
const DEFAULT_AGENT: &str = "h-group";
/// Half of the site's limit.
const LEAST_GAP_MS: u64 = 20;

#[derive(clap::Args)]
#[command(mut_arg("move_seconds", |arg| arg.default_value("60")), mut_arg("name", |arg| arg.conflicts_with("agent")))]
#[command(after_help = format!("The password is read from {PASSWORD_VARIABLE}. With no bot named, {DEFAULT_AGENT} plays."))]
pub struct LiveArgs {
    /// The address of a hanab.live server
    #[arg(long, value_name = "URL")]
    site: String,
    /// The bot's account there. An unknown name creates one
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    user: String,
    /// Where games are saved
    #[arg(long, value_name = "DIR", default_value = "live-games")]
    out: PathBuf,
    /// Log out after so many games [default: never]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// The least time between two messages to the site
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(LEAST_GAP_MS..=2000))]
    gap_ms: u64,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    clock: ClockArgs,
    #[command(flatten)]
    bot: OneBotArgs,
}

pub fn run(args: LiveArgs) -> Result<()> {
    let site: Site = args.site.parse().map_err(anyhow::Error::msg)?;
    let password = env::var(PASSWORD_VARIABLE).ok().filter(|password| !password.is_empty());
    let password = password.with_context(|| format!("there is no password; put it in {PASSWORD_VARIABLE}"))?;
    let (account, times) = (Account { site, user: args.user.clone(), password }, args.clock.times()?);
    let (agent, command) = match args.bot.source()? {
        BotSource::Agent(spec) => (Some(spec), None),
        BotSource::Remote => (args.bot.name.is_none().then(|| DEFAULT_AGENT.parse()).transpose()?, None),
        BotSource::Command(command) => (None, Some(command)),
    };
    agent.iter().try_for_each(|spec| spec.build().map(drop))?;
    fs::create_dir_all(&args.out)
        .and_then(|()| formats::check_replaceable(&args.out.join("game.json")))
        .with_context(|| format!("cannot save games in {}; choose another --out", input::name(&args.out)))?;
    super::block_on(async {
        let (stop, leaving) = (stop_signal()?, CancellationToken::new());
        let play = async {
            if let Some(spec) = agent {
                return visit(&args, account, Mover::BuiltIn(spec), &leaving).await;
            }
            let OneBotArgs { name, listen, access, .. } = &args.bot;
            let bot =
                LoneBot { name: name.as_deref().unwrap_or("bot"), command, listen: listen.as_deref(), access, times };
            let (host, mut programs, connected) = bot.start(|program| program).await?;
            // A command that cannot start creates no account.
            tokio::select! {
                arrived = connected.arrived(times[1]) => arrived.map_err(|what| anyhow!("the bot {what}"))?,
                ended = programs.keep_running() => return ended,
            }
            let mut playing = std::pin::pin!(visit(&args, account, Mover::Outside(connected), &leaving));
            let ended = tokio::select! {
                played = &mut playing => {
                    host.close(&mut programs).await;
                    return played;
                }
                ended = programs.keep_running() => ended,
            };
            // The stand-in finishes a running game.
            leaving.cancel();
            playing.await.and(ended)
        };
        tokio::select! {
            played = play => played,
            () = stop => {
                eprintln!("Stopped. If a game is running, the site keeps its seat; start it again to go on.");
                Ok(())
            }
        }
    })
}

async fn visit(args: &LiveArgs, account: Account, mover: Mover, leaving: &CancellationToken) -> Result<()> {
    let (site, user) = (&account.site, excerpt(&account.user));
    eprintln!("Logging in to {site} as {user}. If the site has no such account, this creates it, with this password.");
    if site.is_exposed() {
        eprintln!("warning: the password travels in the clear; give an https:// address");
    }
    let bot = LiveBot { mover, times: args.clock.times()?, seed: getrandom::u64()? };
    let (gap, mut games) = (Duration::from_millis(args.gap_ms), 0);
    let keep = |finished: FinishedGame| {
        games += 1;
        if Some(games) == args.games {
            leaving.cancel();
        }
        report(&finished, &save(&finished, args)?, args.json)
    };
    Visit { account, bot, gap, leaving: leaving.clone() }.run(keep).await
}

/// `learn` takes whole games of one variant and table size, so each such set has a folder.
fn save(FinishedGame { game, file, table, .. }: &FinishedGame, args: &LiveArgs) -> Result<PathBuf> {
    let folder = args.out.join(match game.has_whole_deck() {
        true => format!("{}-{}-players", game.rules().variant, game.rules().players),
        false => "incomplete".to_owned(),
    });
    let seconds = SystemTime::UNIX_EPOCH.elapsed()?.as_secs();
    let path = folder.join(format!("{seconds}-{}-{table}.json", fold(&args.user)));
    let saved = fs::create_dir_all(&folder).and_then(|()| formats::replace(&path, format!("{file}\n").as_bytes()));
    saved.with_context(|| format!("cannot save {}; the site's history has the game", input::name(&path)))?;
    Ok(path)
}

fn report(finished: &FinishedGame, path: &Path, as_json: bool) -> Result<()> {
    let FinishedGame { id, names, seat, game, stand_ins, refusals, .. } = finished;
    let (variant, end) = (game.rules().variant, game.end().map_or("unfinished", End::name));
    let line = if as_json {
        let (file, score) = (path.to_string_lossy(), game.score());
        let line = json!({ "file": file, "id": id, "names": names, "seat": seat, "variant": variant, "score": score,
            "end": end, "stand_in_moves": stand_ins, "refused_moves": refusals });
        line.to_string()
    } else {
        let score = game.score().map(|score| format!("{score} of {}, ", variant.max_score())).unwrap_or_default();
        format!("{}: {score}{} ({})", input::name(path), end.replace('_', " "), plain(&names.join(", ")))
    };
    Ok(writeln!(io::stdout(), "{line}")?)
}
