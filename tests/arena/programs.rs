//! Commands that log, fail or cannot start. The Python tests seat such bots under the default clocks.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::{assess::LAST_MOVE, harness::Folder};

const ALONE: &str = "deals = 4\nseed = 1\nbot = [{name = 'b', command = 'sh bot.sh', jsonl = true}]";

/// The bot runs `before` ahead of each answer, with the turn's line in `$turn`.
fn with_habit(roster: &str, before: &str) -> Folder {
    let folder = Folder::with(roster);
    folder.write("bot.sh", LAST_MOVE.replace("do ", &format!("do {before}; ")));
    folder
}

/// The run repeats each log that it has taken in to the file `errors`.
fn games(folder: &Folder) -> Vec<Value> {
    let errors = folder.0.path().join("errors");
    let run = folder.command("tournament roster.toml").stderr(File::create(&errors).unwrap()).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&fs::read(errors).unwrap()));
    folder.run("export --format jsonl").lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn only_a_line_that_is_exactly_a_move_is_an_answer() {
    let clean = games(&with_habit(ALONE, ":"));
    for log in [
        "echo 'considered play 1 (0.12)'; echo; echo 'Move: play 1'; echo 'd 3'; echo 'clue tokens 5'; echo 'clue a card'",
        r#"printf '\377\376 play 1\r\n{"move": "play 1"}\n'"#,
        "case $turn in *'\"turn\":3,'*) printf '%0100000d\\n%4096s%s\\n' 0 x 'play 1';; esac",
    ] {
        assert_eq!(games(&with_habit(ALONE, log)), clean, "{log}");
    }
}

#[test]
fn a_program_that_exits_between_turns_loses_nothing() {
    let (roster, folder) = (ALONE.replace("deals = 4", "deals = 1"), Folder::with(""));
    folder.write("roster.toml", &roster);
    folder.write("bot.sh", LAST_MOVE.replace("; done", "; n=$n.; [ $n != ..... ] || exit 0; done"));
    assert_eq!(games(&folder), games(&with_habit(&roster, ":")));
}

#[test]
fn a_second_move_for_one_turn_stops_the_run() {
    let folder = Folder::with(ALONE);
    folder.write("bot.sh", r"while read -r turn; do printf 'play 1\nplay 2\n'; done");
    assert!(folder.refusal("tournament roster.toml").contains("wrote the move `play 2` when no turn waited"));
}

#[test]
fn a_fault_costs_its_game_and_the_report_quotes_the_log_as_text() {
    let clean = games(&with_habit(ALONE, ":"));
    let illegal = "until grep -q why errors; do sleep 0.01; done; echo play 9; continue";
    for (fault, kind, clock) in
        [("exit 7", "disconnect", 600), ("sleep 600", "timeout", 5), (illegal, "illegal_move", 600)]
    {
        let habit =
            format!(r#"case $turn in *'-2","seat":0,"turn":5,'*) printf '<b>\033[2Jwhy\n' >&2; {fault};; esac"#);
        let folder = with_habit(&format!("move_seconds = {clock}\n{ALONE}"), &habit);
        let mut played = games(&folder);
        let forfeit = std::mem::replace(&mut played[2], clean[2].clone())["forfeit"].clone();
        let detail = forfeit["detail"].as_str().unwrap();
        assert_eq!((played, &forfeit["fault"]), (clean.clone(), &json!(kind)));
        assert!(detail.starts_with("on turn 5, ") && detail.ends_with(r"| <b>\u{1b}[2Jwhy"), "{detail}");
        assert!(folder.run("export").contains(detail) && folder.run("export --format html").contains("| &lt;b&gt;"));
    }
}

#[test]
fn a_program_that_never_answers_gets_no_score_and_leaves_no_run() {
    for (script, cause, clock) in [
        ("exit 3", "without answering a turn", 600),
        ("read -r turn; exit 3", "without answering a turn", 600),
        (r#"while read -r turn; do echo '"play 1"'; done"#, r#"it wrote `"play 1"`"#, 5),
    ] {
        let folder = Folder::with(&format!(
            "move_seconds = {clock}\nstart_seconds = 0\n{}",
            ALONE.replace("deals = 4", "deals = 50")
        ));
        folder.write("bot.sh", script);
        let message = folder.refusal("tournament roster.toml");
        assert!(message.contains(cause), "{message}");
        assert_eq!(folder.run("export --list"), "");
    }
}

#[test]
fn a_contest_ranks_the_entrants_that_work() {
    let working = "{name = 'b', command = 'sh bot.sh', jsonl = true}, {agent = 'piers'}";
    let broken = "{name = 'lines', command = 'sh typo.sh', jsonl = true}, {name = 'grpc', command = 'sh typo.sh'}, \
                  {name = 'missing', command = './nowhere'}";
    let folder = with_habit(&format!("format = 'cross-play'\ndeals = 3\nbot = [{broken}, {working}]"), ":");
    folder.write("typo.sh", "if then");
    let results = &folder.json("tournament roster.toml --json")["results"];
    let row = |it: &Value| format!("{} {} of {}", it["bot"].as_str().unwrap(), it["forfeits"], it["games"]);
    let mut rows = Vec::from_iter(results["standings"].as_array().unwrap().iter().map(row));
    assert_eq!(rows[0], "piers 0 of 6");
    rows.retain(|row| row.starts_with("b "));
    assert_eq!(rows, ["b 0 of 6"]);
    let said = Vec::from_iter((0..3).map(|bot| results["faults"][bot]["examples"][0]["detail"].as_str().unwrap()));
    assert!(said[..2].iter().all(|it| it.contains("| typo.sh: ")) && said[2].contains("could not start"), "{said:?}");

    folder.write("roster.toml", "format = 'versus'\nbot = [{name = 'x', command = 'sh typo.sh'}, {agent = 'piers'}]");
    assert!(folder.refusal("tournament roster.toml").contains("the command of x ended"));
}
