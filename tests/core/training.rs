use std::mem::replace;
use std::path::Path;

use hanabi_arena::agent::conventions::hat::HatCode;
use hanabi_arena::agent::conventions::natural::CommonBeliefs;
use hanabi_arena::agent::partners::{kinship, strangers};
use hanabi_arena::agent::scoring::{FeatureLayout, Scored, WeightsError, critic, h_group, read_weights};
use hanabi_arena::arena::Summary;
use hanabi_arena::formats::decode;
use hanabi_arena::learn::{fit_kinship, train_strangers};
use hanabi_arena::train::{Recipe, TrainingProgress, train};

const SMALL: &str = "network = 'literal'\nplayers = [2, 3]\ngames = 512\ncheckpoint_games = 128\n\
                     hidden_units = 128\nstep_games = 64\n\
                     partners = [{ agent = 'rules:clue=newest|literal', weight = 2 }, { agent = 'piers', weight = 1 }]";

const STRANGERS: &str =
    "network = 'strangers'\npartners = [{ agent = 'rules:clue=newest|literal', weight = 1, variation_rate = 0.1 }]";

const STRANGERS_RECIPES: [&str; 3] = ["strangers", "strangers-more", "strangers-last"];

/// The reports of a run that stops after `most` checkpoints.
fn run(recipe: &str, checkpoint: &Path, threads: usize, most: usize) -> Vec<TrainingProgress> {
    let (recipe, mut reports) = (Recipe::read(recipe).unwrap(), Vec::new());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let report = |progress| {
        reports.push(progress);
        reports.len() < most
    };
    pool.install(|| train(&recipe, checkpoint, report)).unwrap();
    reports
}

#[test]
fn a_recipe_gives_the_same_bytes_at_any_thread_count_and_across_a_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, broken) = (folder.path().join("whole"), folder.path().join("broken"));
    let straight = run(SMALL, &whole, 1, usize::MAX);
    let first_half = run(SMALL, &broken, 3, 2);
    let second_half = run(SMALL, &broken, 2, usize::MAX);
    assert_eq!((straight.len(), first_half.len(), second_half.len()), (4, 2, 2));
    assert!(straight[3].weights == second_half[1].weights && straight[3].weights != first_half[1].weights);
    assert!(run(SMALL, &whole, 1, usize::MAX)[0].weights == straight[3].weights);
    assert!(read_weights(&straight[3].weights, CommonBeliefs::LAYOUT).is_ok());
}

#[test]
fn training_from_scratch_raises_the_score() {
    for recipe in ["network = 'natural'", "network = 'hat'\nplayers = [4]"] {
        let folder = tempfile::tempdir().unwrap();
        let reports = run(&format!("{recipe}\ngames = 4096\ncheckpoint_games = 512"), &folder.path().join("c"), 2, 99);
        let (first, last) = (reports[0].summary.mean, reports[7].summary.mean);
        assert!(last > first + 1.0, "{recipe}: {first} to {last}");
    }
}

#[test]
fn training_beside_strangers_repeats_exactly_and_moves_every_network() {
    let recipe = Recipe::read(&format!("{STRANGERS}\ngames = 3072\nstep_games = 32\ncheckpoint_games = 512")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let run = |name: &str, threads, most| {
        let (pool, mut reports) = (rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap(), Vec::new());
        let report = |_, summary, files| {
            reports.push((summary, files));
            reports.len() < most
        };
        pool.install(|| train_strangers(&recipe, None, &folder.path().join(name), report)).unwrap();
        reports
    };
    let (straight, _, rest) = (run("whole", 1, 6), run("broken", 3, 4), run("broken", 2, 6));
    assert!(
        straight[5].1 == rest[1].1 && straight[5].1.iter().zip(&straight[4].1).all(|(last, earlier)| last != earlier)
    );
    let partner = crate::support::evaluate(crate::support::standard(2), &["rules:clue=newest"], 200);
    assert!(straight[5].0.mean > partner.mean - 2.0, "{:?}", straight[5].0);

    let more = Recipe::read(&format!("{STRANGERS}\ngames = 256\nstep_games = 32")).unwrap();
    let go_on = |last: &mut f64| {
        let report = |_, summary: Summary, _| replace(last, summary.mean) == 0.0;
        train_strangers(&more, Some(folder.path()), &folder.path().join("more"), report)
    };
    let mut mean = 0.0;
    assert!(go_on(&mut mean).unwrap_err().to_string().contains("reader.bin"));
    straight[5].1.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    go_on(&mut mean).unwrap();
    assert!(mean > partner.mean - 2.0, "{mean}");
}

#[test]
fn the_fit_of_kinship_repeats_exactly_and_takes_a_forbidden_move_for_a_strangers() {
    let recipe = Recipe::read(&format!("{STRANGERS}\ngames = 25_600")).unwrap();
    let fit = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| fit_kinship(&recipe, &[]))
    };
    let files = fit(1).unwrap();
    assert!(files == fit(3).unwrap());
    let rows = read_weights(&files[0].1, kinship::LAYOUT).unwrap();
    let [natural, _, stranger, ..] = rows[1 + usize::from(kinship::NATURAL_FIT.cell(1, usize::MAX))];
    assert!(stranger > natural, "{stranger} against {natural}");
}

#[test]
fn a_checkpoint_that_does_not_fit_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    run(SMALL, &path, 1, 1);
    let whole = std::fs::read(&path).unwrap();
    let other = format!("seed = 'other'\n{SMALL}");
    for (bytes, recipe, cause) in [
        (&whole[..], other.as_str(), "another recipe"),
        (&whole[..whole.len() - 4], SMALL, "wrong length"),
        (b"my notes", SMALL, "no checkpoint"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        let error = train(&Recipe::read(recipe).unwrap(), &path, |_| true).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert!(std::fs::read(&path).unwrap() == bytes);
    }
}

#[test]
fn a_wrong_recipe_names_its_key_and_an_untidy_one_is_read() {
    for (text, expected) in [
        ("game = 5", "did you mean `games`?"),
        ("games = 0", "`games` is wrong"),
        ("hidden_units = 100", "give 64 or 128"),
        ("step_games = 100", "give a multiple of 16"),
        ("network = 'hats'", "did you mean `hat`?"),
        ("network = 'hat'", "needs 3 or more"),
        ("players = [3]", "is for 2"),
        ("network = 'hat'\nplayers = [7]", "must be from 2 to 6"),
        ("learning_rate = nan", "`learning_rate` is wrong"),
        ("partners = [{ agent = 'rules:clue=all|any', weight = 1 }]", "`any` is no value"),
        ("network = 'strangers'", "list some strangers"),
        ("partners = [{ agent = 'piers', weight = 1, variation_rate = 2 }]", "`variation_rate` is from 0 to 1"),
        ("partners = [{ agent = 'cheat', weight = 1 }]", "sees its own hand"),
    ] {
        let error = Recipe::read(text).unwrap_err().to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
    let untidy = decode("\u{feff}Network = ' Hat '\r\n  PLAYERS = [3]\r\nGames = 7\r\n".as_bytes()).unwrap();
    assert_eq!(Recipe::read(&untidy).unwrap().games, 7);
}

fn layout_of(name: &str) -> FeatureLayout {
    match name {
        "hat" => HatCode::LAYOUT,
        "two-critic" => critic::layout(CommonBeliefs::LAYOUT),
        "h-group" | "h-group-variants" | "larger-tables" => h_group::LAYOUT,
        "h-group-critic" => critic::layout(h_group::LAYOUT),
        _ => CommonBeliefs::LAYOUT,
    }
}

#[test]
fn each_shipped_network_has_a_recipe_and_fits_its_features() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files: Vec<_> =
        root.join("src/agent/scoring/weights").read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    // Two files are critics.
    assert_eq!(files.len() - 2 + STRANGERS_RECIPES.len(), root.join("recipes").read_dir().unwrap().count());
    for file in files {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let recipe = format!("recipes/{}.toml", name.trim_end_matches("-critic"));
        Recipe::read(&std::fs::read_to_string(root.join(recipe)).unwrap()).unwrap();
        assert_eq!(read_weights(&std::fs::read(&file).unwrap(), layout_of(name)).err(), None, "{name}");
    }
}

#[test]
fn the_networks_for_strangers_fit_their_features() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for name in STRANGERS_RECIPES {
        Recipe::read(&std::fs::read_to_string(root.join(format!("recipes/{name}.toml"))).unwrap()).unwrap();
    }
    for (name, layout) in strangers::FILES.into_iter().chain(kinship::FILES.map(|name| (name, kinship::LAYOUT))) {
        let bytes = std::fs::read(root.join("src/agent/partners/weights").join(name)).unwrap();
        assert_eq!(read_weights(&bytes, layout).err(), None, "{name}");
    }
}

#[test]
fn weights_that_do_not_fit_are_refused() {
    let (bytes, layout) = (include_bytes!("../../src/agent/scoring/weights/two.bin"), CommonBeliefs::LAYOUT);
    let refusal = |bytes, layout| read_weights(bytes, layout).unwrap_err();
    assert_eq!(refusal(&bytes[32..], layout), WeightsError::NoHeader);
    assert!(matches!(refusal(&bytes[..bytes.len() - 128], layout), WeightsError::WrongLength { .. }));
    assert!(matches!(refusal(bytes, layout.then("MORE", 1, 1)), WeightsError::OtherCount { .. }));
    assert_eq!(refusal(bytes, layout.then("RENAMED", 0, 0)), WeightsError::OtherFeatures);
}
