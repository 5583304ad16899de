//! Trains one of the agents' networks from a recipe.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use hanabi_arena::arena::Summary;
use hanabi_arena::formats::{decode, read_bytes};
use hanabi_arena::game::Game;
use hanabi_arena::learn::{Foundation, fit_kinship, train_strangers};
use hanabi_arena::train::{NetworkKind, Recipe, TrainingProgress, train};

/// Trains a network from a recipe, on all cores. The same recipe always gives the same bytes.
#[derive(Parser)]
#[command(name = "hanabi-train", version)]
struct TrainArgs {
    /// A TOML file, such as recipes/two.toml; or the word `foundation`, for the networks that `hanabi learn` starts from
    recipe: PathBuf,
    /// The weights file to write, at each checkpoint and at the end; for `foundation` and `strangers`, a folder
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Also write the critic's weights, which a search uses
    #[arg(long, value_name = "FILE")]
    critic: Option<PathBuf>,
    /// Where to keep the checkpoint. If it exists, the run goes on from it [default: FILE.checkpoint]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// With a recipe of `strangers`: go on training the networks that an earlier run wrote to this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "kinship")]
    from: Option<PathBuf>,
    /// With a recipe of `strangers`: only fit the weights that tell partners of its own kind from them
    #[arg(long)]
    kinship: bool,
    /// With --kinship: files of games that people played by the H-Group conventions, for the weights that advice uses
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "kinship")]
    people: Vec<PathBuf>,
}

fn read_games(paths: &[PathBuf]) -> Result<Vec<Game>, String> {
    let read = |path: &PathBuf| -> Result<Vec<Game>, Box<dyn Error>> {
        let games: Vec<Game> =
            read_bytes(&std::fs::read(path)?)?.map(|it| it.map(|it| it.game)).collect::<Result<_, _>>()?;
        games.iter().all(Game::has_whole_deck).then_some(games).ok_or("a game hides some of its cards".into())
    };
    let files = paths.iter().map(|path| read(path).map_err(|cause| format!("{}: {cause}", path.display())));
    Ok(files.collect::<Result<Vec<_>, _>>()?.concat())
}

fn write(path: &Path, bytes: Vec<u8>) -> Result<(), String> {
    std::fs::write(path, bytes).map_err(|cause| format!("cannot write {}: {cause}", path.display()))
}

fn write_all(folder: &Path, files: impl IntoIterator<Item = (&'static str, Vec<u8>)>) -> Result<(), String> {
    std::fs::create_dir_all(folder).map_err(|cause| format!("cannot make {}: {cause}", folder.display()))?;
    files.into_iter().try_for_each(|(name, bytes)| write(&folder.join(name), bytes))
}

fn run(args: TrainArgs) -> Result<(), Box<dyn Error>> {
    if args.recipe == Path::new("foundation") {
        write_all(&args.out, [])?;
        let report = |games, score| eprintln!("{games:>9} of {} games: {score:.2} points", Foundation::GAMES);
        return Ok(write_all(&args.out, Foundation::train(Foundation::PARTNERS, Foundation::GAMES, report)?.files())?);
    }
    let read = || -> Result<Recipe, Box<dyn Error>> { Ok(Recipe::read(&decode(&std::fs::read(&args.recipe)?)?)?) };
    let recipe = read().map_err(|cause| format!("{}: {cause}", args.recipe.display()))?;
    let checkpoint = args.checkpoint.unwrap_or_else(|| args.out.with_added_extension("checkpoint"));
    let mut written = Ok(());
    let mut report = |games: u64, summary: Summary, outcome: Result<(), String>| {
        if summary.games > 0 {
            let (mean, struck_out) = (summary.mean, 100.0 * summary.strikeout_rate);
            eprintln!("{games:>9} of {} games: {mean:.3} points, {struck_out:.2}% struck out", recipe.games);
        }
        written = outcome;
        written.is_ok()
    };
    match (recipe.network, args.kinship) {
        (NetworkKind::Strangers, true) => write_all(&args.out, fit_kinship(&recipe, &read_games(&args.people)?)?)?,
        (NetworkKind::Strangers, false) => {
            write_all(&args.out, [])?;
            train_strangers(&recipe, args.from.as_deref(), &checkpoint, |games, summary, files| {
                report(games, summary, write_all(&args.out, files))
            })?;
        }
        _ if args.kinship || args.from.is_some() => {
            return Err("--kinship and --from need a recipe whose network is `strangers`".into());
        }
        _ => train(&recipe, &checkpoint, |TrainingProgress { games, summary, weights, critic }| {
            let of_critic = || args.critic.iter().try_for_each(|path| write(path, critic.clone()));
            report(games, summary, write(&args.out, weights).and_then(|()| of_critic()))
        })?,
    }
    Ok(written?)
}

fn main() -> ExitCode {
    run(TrainArgs::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
