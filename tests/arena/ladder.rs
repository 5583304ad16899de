//! `hanabi ladder` on a database.

use std::{fs, process::Stdio, time::Duration};

use hanabi_arena::{
    arena::tournament::{Ladder, LadderEntry, LadderSettings, Submission, report::TournamentState},
    game::{Rules, Variant},
};
use serde_json::{Value, json};

use crate::{assess::LAST_MOVE, harness::Folder};

fn ladder(flags: &str) -> Folder {
    let folder = Folder::with("");
    folder.write("bot.sh", LAST_MOVE);
    folder.run(&format!("ladder open {flags}"));
    folder
}

/// Each line's name, version and rank.
fn lines(entries: &Value) -> String {
    let line = |it: &Value| format!("{} {} {}", it["name"].as_str().unwrap(), it["version"], it["rank"]);
    Vec::from_iter(entries.as_array().unwrap().iter().map(line)).join(", ")
}

fn report(folder: &Folder, entry: &Value) -> Value {
    folder.json(&format!("export --format json {}", entry["tournament_id"].as_str().unwrap()))
}

#[test]
fn a_name_stands_by_its_newest_version_each_on_fresh_deals() {
    let folder = ladder("--deals 5 --submissions 2");
    let first = folder.json("ladder add piers --agent piers --json");
    folder.run("ladder add <b>ada --agent iggi");
    let shown = folder.json("ladder add <B>ADA --agent random --json");
    assert_eq!(lines(&shown["entries"]), "piers 1 1, <B>ADA 2 2");
    assert_eq!(shown["entries"][0], first["entries"][0]);
    assert_eq!(folder.run("export --list").lines().count(), 3);

    let history = &shown["entries"][1]["history"];
    let [old, new] = [0, 1].map(|version| report(&folder, &history[version]));
    assert_ne!(old["manifest"]["seed"], new["manifest"]["seed"]);
    for key in ["value", "low", "high"] {
        let [own, reported] =
            [&history[0], &old["results"]["standings"][0]].map(|it| it["mean"][key].as_f64().unwrap());
        assert!((own - reported).abs() < 1e-9);
    }
    let page = folder.run("ladder show --html");
    assert!(page.contains("&lt;B&gt;ADA") && !page.to_lowercase().contains("<b>") && !page.contains("<script"));

    assert!(folder.refusal("ladder add <b>ada --agent piers").contains("all 2 of its submissions"));
    assert!(folder.refusal("ladder open --deals 6").contains("only its title and its submissions"));
    assert!(folder.refusal("ladder add piers --resume --agent piers").contains("no unfinished entry"));
    assert!(folder.run("admin prune --keep-days 0 --with-tournaments").contains("0 tournaments"));
    assert_eq!(folder.json("ladder show --json"), shown);
    assert_eq!(folder.json("ladder open --deals 5 --submissions 3 --json")["entries"], shown["entries"]);
    assert!(!lines(&folder.json("ladder remove <b>ada --json")["entries"]).contains("ADA"));
}

#[test]
fn a_broken_entry_harms_only_itself() {
    let folder = ladder("--deals 2");
    let sound = folder.json("ladder add sound --agent piers --json");
    assert!(folder.refusal("ladder add peeker --agent cheat").ends_with("choose another agent\n"));
    folder.refusal("ladder add typo --jsonl -- ./missing");
    assert!(folder.refusal("ladder add typo --jsonl -- sh missing.sh").contains("nothing was entered"));
    assert!(folder.refusal("ladder add typo -- sh bot.sh").contains("add --jsonl"));
    folder.write("illegal.sh", "while read -r turn; do echo play 9; done");
    let entries = &folder.json("ladder add illegal --json --jsonl -- sh illegal.sh")["entries"];
    assert_eq!(entries.as_array().unwrap().len(), 2);
    assert_eq!(entries[0], sound["entries"][0]);
    assert_eq!([&entries[1]["forfeits"], &entries[1]["mean"]["value"]], [&json!(24), &json!(0.0)]);
    assert!(folder.refusal("ladder add third --agent piers --limit ladder_entries=2").contains("the ladder is full"));
}

#[test]
fn the_final_is_played_once_by_each_name_on_one_fresh_set() {
    let folder = ladder("--deals 1");
    assert!(folder.refusal("ladder add a --final --agent piers").contains("until the ladder is closed"));
    folder.run("ladder add a --agent piers");
    let open = folder.json("ladder add b --agent piers --json");
    assert_eq!(folder.json("ladder close --json")["final_deals"], 4);
    assert!(folder.refusal("ladder add a --agent piers").contains("--final"));
    assert!(folder.refusal("ladder add late --final --agent piers").contains("was not on the ladder"));
    folder.run("ladder add a --final --agent piers");
    folder.run("ladder close");
    let closed = folder.json("ladder add b --final --agent piers --json");
    assert!(folder.refusal("ladder add a --final --agent iggi").contains("its one entry"));
    let finalists = &closed["final_entries"];
    assert_eq!((lines(finalists), &closed["entries"]), ("a 1 1, b 1 1".to_owned(), &open["entries"]));
    assert_eq!((&finalists[0]["mean"], &finalists[0]["games"]), (&finalists[1]["mean"], &json!(48)));
    let seed = |entry| report(&folder, entry)["manifest"]["seed"].clone();
    assert_ne!(seed(&finalists[0]), seed(&open["entries"][0]));
}

#[test]
fn an_entry_that_is_killed_goes_on_or_is_given_up() {
    for (flag, version) in [("--resume", 1), ("--fresh", 2)] {
        let folder = ladder("--deals 2 --move-seconds 600");
        // It falls silent once a game has ended.
        folder.write(
            "bot.sh",
            LAST_MOVE.replace("do ", r#"do case $turn in *'"finished_games":["'*) cat > /dev/null;; esac; "#),
        );
        let mut adding = folder.command("ladder add ada --jsonl -- sh bot.sh").stderr(Stdio::null()).spawn().unwrap();
        while folder.json("ladder show --json")["entries"][0]["games"].as_u64() < Some(1) {
            assert!(adding.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(100));
        }
        adding.kill().unwrap();
        adding.wait().unwrap();

        assert_eq!(lines(&folder.json("ladder add bob --agent piers --json")["entries"]), "bob 1 1, ada 1 null");
        folder.write("bot.sh", LAST_MOVE);
        assert!(folder.refusal("ladder add ada --jsonl -- sh bot.sh").contains("--resume"));
        let ada = &folder.json(&format!("ladder add ada {flag} --json --jsonl -- sh bot.sh"))["entries"][1];
        assert_eq!([&ada["version"], &ada["games"], &ada["forfeits"]], [version, 24, 0]);
        assert_eq!(ada["history"][0]["state"], if version == 1 { "finished" } else { "cancelled" });
    }
}

#[test]
fn a_database_of_each_released_schema_takes_a_ladder() {
    for schema in [1, 2] {
        let (folder, root) = (Folder::with(""), env!("CARGO_MANIFEST_DIR"));
        folder.write("hanabi.db", fs::read(format!("{root}/tests/service/fixture/schema-{schema}.db")).unwrap());
        let listed = folder.run("export --list");
        assert!(folder.refusal("ladder show").contains("no ladder yet"));
        assert!(folder.run("admin prune --keep-days 99999 --with-tournaments").contains("0 tournaments"));
        let shown = folder.json("ladder add first --agent random --json");
        assert_eq!((lines(&shown["entries"]), &shown["entries"][0]["games"]), ("first 1 1".to_owned(), &json!(1200)));
        assert!(folder.run("export --list").ends_with(&listed));
    }
}

#[test]
fn close_scores_tie_unless_they_are_paired_and_a_stopped_version_has_no_rank() {
    let mut ladder = Ladder::new(LadderSettings::default(), Rules::new(Variant::default(), 2)).unwrap();
    let mut enter = |name: &str, version, is_final, state, bonus: fn(u32) -> u32| {
        let scores = (0..1200).map(|game| Some((game / 12 % 20 + bonus(game)) as u8)).collect();
        let submission = Submission { name: name.to_owned(), version, is_final, agent: None };
        let (tournament_id, owner, date) = Default::default();
        ladder.entries.push(LadderEntry {
            submission,
            tournament_id,
            owner,
            created_ms: 0,
            date,
            state,
            games: 1200,
            scores,
        });
    };
    for is_final in [false, true] {
        enter("plain", 1, is_final, TournamentState::Finished, |_| 0);
        enter("close", 1, is_final, TournamentState::Finished, |game| game % 2);
        enter("clear", 1, is_final, TournamentState::Finished, |_| 5);
    }
    enter("clear", 2, false, TournamentState::Running, |_| 0);
    enter("quitter", 1, false, TournamentState::Finished, |_| 5);
    enter("quitter", 2, false, TournamentState::Cancelled, |_| 5);
    let shown = json!(ladder.standings());
    assert_eq!(lines(&shown["entries"]), "clear 1 1, close 1 2, plain 1 2, quitter 2 null");
    assert_eq!(lines(&shown["final_entries"]), "clear 1 1, close 1 2, plain 1 3");
}
