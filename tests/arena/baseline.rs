//! `hanabi assess --baseline`.

use serde_json::{Value, json};

use crate::{assess::LAST_MOVE, harness::Folder};

/// Each game's row, as fields.
fn games(folder: &Folder, out: &str) -> Vec<Value> {
    let lines = folder.run(&format!("export --db {out}/results.db --format jsonl"));
    lines.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn a_version_plays_its_baselines_deals_and_is_compared_game_by_game() {
    let folder = Folder::with("");
    let old = folder.json("assess --agent internal --deals 4 --players 3 --lives 2 --out old --json");
    let new = folder.json("assess --agent piers --baseline old --out new --json");
    assert_eq!((&new["rules"], &new["manifest"]["seed"]), (&old["rules"], &old["manifest"]["seed"]));
    let (baseline, number) = (&new["baseline"], |value: &Value| value.as_f64().unwrap());
    let lead = |key: &str| number(new.pointer(key).unwrap()) - number(old.pointer(key).unwrap());
    let gain = ["low", "value", "high"].map(|key| number(&baseline["gain"][key]));
    assert!((gain[1] - lead("/pool/mean/value")).abs() < 1e-9 && gain[0] < gain[1] && gain[1] < gain[2]);
    for (place, partner) in baseline["partners"].as_array().unwrap().iter().enumerate() {
        assert_eq!(partner["partner"], new["partners"][place]["partner"]);
        assert!((number(&partner["gain"]["value"]) - lead(&format!("/partners/{place}/mean/value"))).abs() < 1e-9);
    }

    let (before, after, changed) = (games(&folder, "old"), games(&folder, "new"), baseline["changed_most"].as_array());
    let in_pool = |game: &usize| (1..=12).contains(&(game % 15));
    let gains = (0..60).filter(in_pool).map(|game| number(&after[game]["score"]) - number(&before[game]["score"]));
    let listed = changed.unwrap().iter().map(|it| number(&it["after"]) - number(&it["before"]));
    assert_eq!(listed.fold(0.0, f64::max), gains.fold(0.0, f64::max));
    for it in changed.unwrap() {
        let (game, same) = (number(&it["game"]) as usize, number(&it["turn"]) as usize - 1);
        let [then, now] = [&before, &after].map(|games| games[game]["moves"].as_array().unwrap());
        assert!(then[..same] == now[..same] && then[same] != now[same] && it["seat"] == after[game]["seat"]);
        assert!(it["move_before"].as_str().unwrap().starts_with(then[same].as_str().unwrap()));
        assert!(it["move_after"].as_str().unwrap().starts_with(now[same].as_str().unwrap()));
    }
    let read = |name: &str| std::fs::read_to_string(folder.0.path().join("new").join(name)).unwrap();
    assert!(read("report.html").contains("Against the baseline") && read("tables.tex").contains("Gain over"));

    for (flags, cause) in [
        ("old --seed other", "another --seed"),
        ("old --players 2", "--players 3"),
        ("old --lives 1", "another set of rules"),
        ("old --mode trusted", "--mode fair"),
        ("old --deals 5 --until-decided", "only 4 deals"),
        ("old --out ./old/", "would replace the report"),
        ("nowhere", "cannot read its results.db"),
    ] {
        let message = folder.refusal(&format!("assess --agent piers --baseline {flags}"));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_unchanged_bot_gains_nothing_and_a_changed_partner_is_left_out() {
    let folder = Folder::with("");
    folder.write("bot.sh", LAST_MOVE);
    folder.run("assess --deals 2 --out old --jsonl -- sh bot.sh");
    let database = rusqlite::Connection::open(folder.0.path().join("old/results.db")).unwrap();
    database.execute("UPDATE tournaments SET versions = json_set(versions, '$.bots[14]', '0')", []).unwrap();
    let baseline = &folder.json("assess --baseline old --deals 1 --json --jsonl -- sh bot.sh")["baseline"];
    assert_eq!([&baseline["gain"]["value"], &baseline["changed_games"]], [&json!(0.0), &json!(0)]);
    assert_eq!([&baseline["deals"], &baseline["changed_most"]], [&json!(1), &json!([])]);
    assert_eq!(baseline["partners"][13], json!({ "partner": "epistemic", "unranked": true }));

    database.execute("UPDATE tournaments SET state = 'running'", []).unwrap();
    assert!(folder.refusal("assess --baseline old --agent piers").contains("not finished"));
}

#[test]
fn a_run_stops_once_the_test_decides_and_its_roster_stops_there_too() {
    let folder = Folder::with("");
    folder.run("assess --agent random --deals 6 --seed s --out old");
    let report = folder.json("assess --agent piers --baseline old --until-decided --out new --json");
    let (test, deals) = (&report["baseline"]["test"], report["baseline"]["deals"].as_u64().unwrap());
    assert_eq!([&test["verdict"], &test["deals"]], [&json!("first_better"), &json!(deals)]);
    assert!(deals < 6 && report["pool"]["games"] == 12 * deals);
    assert_eq!(&folder.json("tournament new/roster.toml --json")["results"]["test"], test);
}
