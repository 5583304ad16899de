//! What helps a bot's author: notes, recorded turns, and a command's own folder.

use serde_json::{Value, json};

use crate::harness::{Folder, HANABI};

/// Keeps its lines, makes the last legal move, and notes `$SAYS` and the turn.
const NOTING: &str = r#"while read -r line; do
    printf '%s\n' "$line" >> lines; legal=${line%%\"]*}; turn=${line#*\"turn\":}
    echo "${legal##*\"} # $SAYS ${turn%%,*}"
done"#;

/// After one game of that bot, in seat a, with `iggi`. The game is in game.json.
fn played(says: &str, flags: &str) -> Folder {
    let bot = format!("{{name = 'b', command = 'sh bot.sh', jsonl = true, folder = 'own', env = {{SAYS = '{says}'}}}}");
    let folder =
        Folder::with(&format!("deals = 1\nbot = [{bot}, {{agent = 'iggi'}}]\nlineup = [{{seats = ['b', 'iggi']}}]"));
    std::fs::create_dir(folder.0.path().join("own")).unwrap();
    folder.write("own/bot.sh", NOTING);
    folder.run(&format!("tournament roster.toml{flags}"));
    folder.write("game.json", folder.run("export --format hanab-live"));
    folder
}

fn lines(folder: &Folder) -> Vec<Value> {
    let text = std::fs::read_to_string(folder.0.path().join("own/lines")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn notes_are_stored_reviewed_exported_and_merged_and_reach_no_turn() {
    let folder = played("<why>", "");
    assert!(!lines(&folder).iter().any(|line| line.to_string().contains("why")));
    let review = folder.json("review game.json --agent random --json");
    let notes = Vec::from_iter((0..3).map(|index| review["moves"][index]["bot_note"].clone()));
    assert_eq!(notes, [json!("<why> 1"), Value::Null, json!("<why> 3")]);
    assert!(folder.run("review game.json --agent random").contains("# <why> 3\n"));

    let clued = lines(&folder)[1]["moves"][0]["touched_ids"].as_array().unwrap().last().unwrap().as_u64().unwrap();
    for file in [folder.json("export --for-site"), folder.json("replay game.json --for-site")] {
        assert!(file["notes"][0][clued as usize].as_str().unwrap().starts_with("#1: <why> 1"), "{file}");
        assert!(file["notes"][1].as_array().unwrap().iter().all(|note| note == ""));
    }
    assert!(!folder.run("export --format html").contains("<why>"));

    folder.write("slice.jsonl", folder.run("export --format jsonl"));
    folder.write("manifest.toml", folder.run("export --format roster"));
    folder.run("tournament manifest.toml --db other.db --merge slice.jsonl");
    assert_eq!(folder.json("export --db other.db --format jsonl")["notes"]["3"], "<why> 3");
}

#[test]
fn notes_are_kept_within_their_limits() {
    let kept = |says: &str, flags| played(says, flags).json("export --format jsonl")["notes"]["1"].clone();
    assert_eq!(kept(&format!("a{}", "é".repeat(5000)), ""), format!("a{}", "é".repeat(149)));
    assert_eq!(kept("why", " --limit noted_games=1 --limit note_bytes=2"), "wh");
}

#[test]
fn a_recorded_turn_gives_the_line_that_the_bot_got_and_its_move_again() {
    let folder = played("why", "");
    let (mut line, deck) = (lines(&folder).swap_remove(12), folder.json("export --format hanab-live")["deck"].clone());
    line["game_id"] = json!("recorded");
    assert_eq!(folder.json("turn game.json --turn 25"), line);
    folder.write("bad.jsonl", line.to_string());
    assert_eq!(folder.json("turn bad.jsonl"), line);
    assert_eq!(
        folder.json("advise bad.jsonl --agent piers --json"),
        folder.json("advise game.json --turn 25 --agent piers --json")
    );

    // Each card enters once, in the deck's order, and the own ones face down.
    let dealt = line["dealt"]
        .as_array()
        .unwrap()
        .iter()
        .zip(0..)
        .flat_map(|(hand, seat)| hand.as_array().unwrap().iter().map(move |card| (seat, card)));
    let drawn = line["moves"].as_array().unwrap().iter().map(|it| (it["seat"].as_u64().unwrap(), &it["drawn"]));
    let entered = Vec::from_iter(dealt.chain(drawn.filter(|it| !it.1.is_null())));
    assert_eq!(entered.len() as u64, 50 - line["deck_size"].as_u64().unwrap());
    for (id, (seat, card)) in entered.into_iter().enumerate() {
        let face = format!("{}{}", &"RYGWB"[deck[id]["suitIndex"].as_u64().unwrap() as usize..][..1], deck[id]["rank"]);
        assert_eq!(*card, json!({ "id": id, "card": (seat != 0).then_some(face) }));
    }

    let answer = folder.json("turn game.json --turn 25 --json --jsonl -- sh own/bot.sh");
    assert_eq!((&answer["move"], &answer["note"]), (&answer["recorded"], &json!("25")));
    let by_grpc = folder.run(&format!("turn bad.jsonl -- {HANABI} bot --agent random"));
    assert_eq!(by_grpc, folder.run("turn bad.jsonl --agent random"));

    folder.write("wrong.sh", "read -r line; echo play 9");
    assert!(folder.refusal("turn bad.jsonl --jsonl -- sh wrong.sh").contains("there is no slot 9"));
    assert!(folder.refusal("turn bad.jsonl -- sh own/bot.sh").contains("add --jsonl"));
    assert!(folder.refusal("turn game.json").contains("choose one of them with --turn"));
    line["moves"][0]["touched_slots"] = json!([9]);
    folder.write("bad.jsonl", line.to_string());
    assert!(folder.refusal("advise bad.jsonl").contains("`moves[0].touched_slots[0]`: there is no such slot"));
}

#[test]
fn a_wrong_folder_or_variable_is_named() {
    for (keys, cause) in [
        ("command = 'sh bot.sh', folder = 'gone'", "there is no folder"),
        ("command = 'sh bot.sh', env = {HANABI_SERVER = 'x'}", "is set by the tournament"),
        ("command = 'sh bot.sh', env = 'A=1'", "must be a table"),
        ("folder = 'own'", "`folder` is for a `command`"),
    ] {
        let refusal = Folder::with(&format!("bot = [{{name = 'b', {keys}}}]")).refusal("tournament roster.toml");
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn whoever_holds_the_database_reads_the_games_of_an_unfinished_run() {
    let folder = Folder::with(
        "deals = 9\nconcurrency = 1\nbot = [{name = 'b', command = 'sh bot.sh', jsonl = true}, {agent = 'iggi'}]\n\
         lineup = [{seats = ['b', 'iggi']}]",
    );
    folder.write("bot.sh", NOTING.replace("; do\n", "; do\ncase $line in *'-2\",\"seat'*) exit 75;; esac\n"));
    assert!(folder.refusal("tournament roster.toml").contains("asks for a pause"));
    folder.write("game.json", folder.run("export --format hanab-live --game 0"));
    assert_eq!(folder.json("replay game.json --json")["end"], "final_round");
    assert_eq!(folder.json("export --format jsonl --game 0")["notes"]["1"], "1");
}
