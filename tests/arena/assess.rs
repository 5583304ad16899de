//! `hanabi assess`, bots that speak JSON lines, and illegal moves that a roster lets pass.

use serde_json::{Value, json};

use crate::harness::{Arena, Folder, play, safe};

/// Makes the last legal move, which is a clue or a discard.
pub const LAST_MOVE: &str = r#"while read -r turn; do legal=${turn%%\"]*}; echo "${legal##*\"}"; done"#;

#[test]
fn the_standard_pool_keeps_its_partners_and_their_scores() {
    let report = Folder::with("").json("assess --agent piers --deals 20 --seed pinned --mode trusted --json");
    let pool = report["partners"].as_array().unwrap().iter().filter(|it| it["unranked"] == false);
    let scores = Vec::from_iter(pool.map(|it| format!("{} {}", it["partner"].as_str().unwrap(), it["mean"]["value"])));
    assert_eq!(report["pool"]["name"], "standard-1");
    assert_eq!(
        scores.join(", "),
        "internal 14.35, outer 16.3, iggi 17.35, piers 16.15, van-den-bergh 16.8, flawed 0.0, rules-newest 12.3, \
         rules-oldest 10.15, rules-chop 11.9, rules-colours 14.25, rules-all 0.4, rules-possible 12.7"
    );
    assert_eq!([&report["partners"][12]["partner"], &report["partners"][13]["partner"]], ["h-group", "epistemic"]);
    assert!(report["partners"][13]["version"].as_str().unwrap().parse::<u32>().is_ok());
    assert_eq!((&report["pool"]["games"], &report["self_play"]["games"]), (&json!(240), &json!(20)));
    assert_eq!(report["faults"]["timeouts"], 0);
}

#[test]
fn a_shell_bot_is_assessed_and_its_roster_repeats_the_run() {
    let folder = Folder::with("");
    folder.write("bot.sh", LAST_MOVE);
    let report = folder.json("assess --deals 2 --out out --json --jsonl -- sh bot.sh");
    assert_eq!((&report["self_play"]["mean"]["value"], &report["forfeits"]), (&json!(0.0), &json!([])));
    assert_eq!(report["behaviour"]["communicativeness"], 1.0);
    let read = |name: &str| std::fs::read_to_string(folder.0.path().join("out").join(name)).unwrap();
    assert!(read("report.html").contains("What to fix first") && read("tables.tex").contains("\\toprule"));
    folder.write("roster.toml", read("roster.toml"));
    assert_eq!(folder.json("tournament roster.toml --json")["results"]["standings"][0]["mean"], report["pool"]["mean"]);

    let example = &report["errors"]["known_playable_discard"]["examples"][0];
    folder.write(
        "game.json",
        folder.run(&format!("export --db out/results.db --format hanab-live --game {}", example["game"])),
    );
    let formula = example["formula"].as_str().unwrap().replace(' ', "");
    assert!(folder.run(&format!("ask game.json {formula} --turn {}", example["turn"])).starts_with("true"));
    assert!(folder.run("check-bot --players 2 --jsonl sh bot.sh").lines().all(|line| line.starts_with("ok")));
}

#[test]
fn a_line_hides_the_bots_own_cards_and_tells_it_of_refusals_and_ends() {
    let folder = Folder::with(
        "deals = 2\nconcurrency = 1\nillegal_retries = 1\nbot = [{name = 'b', command = 'sh bot.sh', jsonl = true}]",
    );
    let script = r#"while read -r turn; do echo "$turn" >> lines; case $turn in *'"refusal":null'*) echo 'play 9';; *) echo 'Play 1';; esac; done"#;
    folder.write("bot.sh", script);
    folder.run("tournament roster.toml");
    let text = std::fs::read_to_string(folder.0.path().join("lines")).unwrap();
    let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines[0]["hands"][0][0]["card"].is_null() && lines[0]["hands"][1][0]["card"].is_string());
    assert!(lines[1]["refusal"].as_str().unwrap().starts_with("`play 9` is illegal"));
    assert_eq!(lines[2]["moves"][0]["move"], "play 1");
    assert!(lines.iter().any(|line| line["finished_games"][0] == lines[0]["game_id"]));
}

#[tokio::test]
async fn illegal_answers_are_retried_or_replaced_and_counted() {
    // The bot answers wrongly twice on turn 3, and once on turn 6.
    for (settings, expected) in [
        ("illegal_retries = 2", [0, 6, 0]),
        ("illegal_retries = 1", [2, 2, 0]),
        ("illegal_retries = 1\nreplace_illegal = true", [0, 4, 2]),
        ("replace_illegal = true", [0, 0, 4]),
    ] {
        let arena = Arena::start().await;
        let id = arena.create(&format!("deals = 2\n{settings}\nbot = [{{name = 'b'}}]")).await;
        let mut attempts = std::collections::HashMap::new();
        arena.connect("b").await.play(move |turn| {
            let number = turn.observation.as_ref().unwrap().turn;
            let attempt = attempts.entry((turn.game_id.clone(), number)).and_modify(|it| *it += 1).or_insert(0);
            assert_eq!(turn.refusal.contains("no slot 9"), *attempt > 0);
            vec![if matches!((number, *attempt), (3, 0 | 1) | (6, 0)) { play(9) } else { safe(turn) }]
        });
        let faults = &arena.results(&id).await.faults[0];
        assert_eq!([faults.illegal_moves(), faults.retried_moves(), faults.replaced_moves()], expected, "{settings}");
    }
}

#[test]
fn corrections_are_stored_and_merged() {
    let folder = Folder::with(
        "deals = 2\nseed = 1\nreplace_illegal = true\nbot = [{name = 'b', command = 'sh bot.sh', jsonl = true}]",
    );
    folder.write("bot.sh", "while read -r turn; do echo discard 0; done");
    let played = folder.json("tournament roster.toml --json");
    assert!(played["results"]["faults"][0]["replaced_moves"].as_u64() > Some(100));
    assert_eq!(played["analysis"]["bots"][0]["moves"], 0);
    assert_eq!(folder.json("export --format json")["results"], played["results"]);
    folder.write("slice.jsonl", folder.run("export --format jsonl"));
    assert_eq!(
        folder.json("tournament roster.toml --json --db other.db --merge slice.jsonl")["results"],
        played["results"]
    );
}
