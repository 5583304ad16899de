//! The games of two bots, or of two versions of one, are never mixed.

use serde_json::{Value, json};

use crate::{assess::LAST_MOVE, harness::Folder};

const ASSESS: &str = "assess --deals 3 --out out --json";
const BOT: &str = "--jsonl -- sh bot.sh";

/// The bot asks for a pause in the assessment's last round.
fn unfinished_assessment() -> Folder {
    let folder = Folder::with("");
    folder
        .write("bot.sh", LAST_MOVE.replace("do ", r#"do case $turn in *'-44","seat"'*'"turn":3,'*) exit 75;; esac; "#));
    assert!(folder.refusal(&format!("{ASSESS} {BOT}")).contains("--resume"));
    folder
}

#[test]
fn an_outside_bots_unfinished_run_goes_on_only_when_that_is_asked_for() {
    let folder = unfinished_assessment();
    folder.write("bot.sh", LAST_MOVE);
    let message = folder.refusal(&format!("{ASSESS} {BOT}"));
    assert!(
        ["an unfinished run", "of 45 games", "--resume", "--fresh"].iter().all(|it| message.contains(it)),
        "{message}"
    );
    assert_eq!(folder.json(&format!("{ASSESS} --resume {BOT}"))["pool"]["games"], 36);
    assert_eq!(folder.run("export --list --db out/results.db").lines().count(), 1);
    assert!(folder.refusal(&format!("assess --resume {BOT}")).contains("--out"));
}

#[test]
fn a_fresh_run_takes_the_place_of_the_unfinished_one_for_good() {
    let folder = unfinished_assessment();
    folder.write("bot.sh", "while read -r turn; do echo play 1; done");
    for flag in [" --fresh", " --resume", ""] {
        assert_eq!(folder.json(&format!("{ASSESS}{flag} {BOT}"))["behaviour"]["communicativeness"], 0.0, "{flag}");
    }
}

#[test]
fn an_assessment_with_no_seed_has_its_forfeits_played_again() {
    let (assess, manifest) =
        (format!("{ASSESS} --replay-forfeits {BOT}"), "tournament roster.toml --db out/results.db --replay-forfeits");
    for again in [&assess, manifest] {
        let folder = Folder::with("");
        folder.write("bot.sh", LAST_MOVE.replace("do ", r#"do case $turn in *'-20","seat"'*) exit 1;; esac; "#));
        assert_eq!(folder.json(&format!("{ASSESS} {BOT}"))["forfeits"][0]["game"], 20);
        folder.write("roster.toml", std::fs::read(folder.0.path().join("out/roster.toml")).unwrap());
        folder.write("bot.sh", LAST_MOVE);
        folder.run(again);
        assert_eq!(folder.json("export --db out/results.db --format json")["results"]["faults"], json!([]));
        assert_eq!(folder.run("export --list --db out/results.db").lines().count(), 1);
    }
}

#[test]
fn a_changed_agent_is_named_by_a_manifest_and_by_an_unfinished_run() {
    let folder = Folder::with("deals = 2\nbot = [{agent = 'piers'}]");
    folder.run("tournament roster.toml");
    folder.write("old.toml", folder.run("export --format roster").replace("piers: version 1", "piers: version 0"));
    assert!(folder.refusal("tournament old.toml").contains("`piers` from version 0 to 1"));

    let database = rusqlite::Connection::open(folder.0.path().join("hanabi.db")).unwrap();
    let older = r#"UPDATE tournaments SET state = 'running', versions = '{"hanabi": "0.0.1", "bots": ["0"]}'"#;
    database.execute(older, []).unwrap();
    let message = folder.refusal("tournament roster.toml");
    assert!(
        ["hanabi 0.0.1", "`piers` from version 0 to 1", "--fresh"].iter().all(|it| message.contains(it)),
        "{message}"
    );
    folder.run("tournament roster.toml --fresh");
}

#[test]
fn slices_of_another_agent_or_version_are_refused() {
    let roster = |agent: &str| format!("deals = 3\nseed = 1\nbot = [{{name = 'it', agent = '{agent}'}}]");
    let folder = Folder::with(&roster("rules"));
    let whole = folder.json("tournament roster.toml --json");
    let games = folder.run("export --format jsonl");
    let unnamed = games.lines().map(|line| {
        let mut game: Value = line.parse().unwrap();
        game.as_object_mut().unwrap().remove("agents").unwrap();
        format!("{game}\n")
    });
    folder.write("named", &games);
    folder.write("unnamed", String::from_iter(unnamed));
    folder.write("older", games.replace("rules 1", "rules 0"));
    assert_eq!(folder.json("tournament roster.toml --json --merge unnamed named")["results"], whole["results"]);
    assert!(
        folder
            .refusal("tournament roster.toml --merge named older")
            .contains("older, line 1: in game 0, `it` was rules 0")
    );
    for agent in ["epistemic", "rules:clue=oldest"] {
        folder.write("other.toml", roster(agent));
        assert!(folder.refusal("tournament other.toml --merge named").contains("`it` was rules 1"));
        assert!(folder.refusal("tournament other.toml --merge unnamed").contains("is not the move of `it`"));
    }
}

#[test]
fn slices_that_disagree_are_refused_in_either_order() {
    let folder = Folder::with("deals = 2\nseed = 1\nbot = [{name = 'b', command = 'sh bot.sh', jsonl = true}]");
    for (name, script) in [("one", LAST_MOVE), ("other", "while read -r turn; do echo play 1; done")] {
        folder.write("bot.sh", script);
        folder.run("tournament roster.toml");
        folder.write(name, folder.run("export --format jsonl"));
    }
    for files in ["one other", "other one"] {
        assert!(
            folder
                .refusal(&format!("tournament roster.toml --merge {files}"))
                .contains("line 1: game 0 went otherwise")
        );
    }
    assert_eq!(folder.json("tournament roster.toml --json --merge one one")["games_played"], 2);
}

#[test]
fn resuming_with_other_settings_starts_nothing() {
    let folder = unfinished_assessment();
    assert!(folder.refusal(&format!("{ASSESS} --resume {BOT} more")).contains("has other settings"));
    assert_eq!(folder.run("export --list --db out/results.db").lines().count(), 1);
}

#[test]
fn a_script_that_is_edited_during_a_run_is_not_started_again() {
    let folder = Folder::with("");
    let edit = r#"do case $turn in *'-20","seat"'*) echo >> bot.sh; exit 1;; esac; "#;
    folder.write("bot.sh", LAST_MOVE.replace("do ", edit));
    assert!(folder.refusal(&format!("{ASSESS} {BOT}")).contains("was changed during the run"));
}
