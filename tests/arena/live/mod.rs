mod site;

use std::time::Instant;

use serde_json::{Value, json};
use site::{GAP, SEED, Site, TABLE, outcome};
use tokio_websockets::Message;

use crate::harness::{Folder, HANABI};

const TO_THE_END: usize = 200;
/// Keeps its lines and its environment, and makes the first legal move that is no play.
const LINE_BOT: &str = r#"env > env; while read -r line; do echo "$line" >> lines
    echo "$line" | grep -o '"\(discard\|clue\) [^"]*' | head -1 | sed 's/"//; s/$/ # my reason/'; done"#;

#[tokio::test]
async fn whole_games_are_played_noted_and_saved() {
    let tables = [
        ("3 Suits", 2, 0),
        ("Alternating Clues (3 Suits)", 3, 1),
        ("Pink (3 Suits)", 4, 3),
        ("Clue Starved (5 Suits)", 5, 2),
    ];
    let play = |(variant, players, seat)| async move {
        let mut site = Site::new(variant, players, seat).await;
        let bot = site.run(&[]);
        site.start().await;
        site.play(TO_THE_END).await;
        let (result, log) = site.finish(bot).await;
        assert_eq!([&result["id"], &result["stand_in_moves"], &result["refused_moves"]], [99, 0, 0], "{log}");
        assert!(result["score"].as_u64().unwrap() >= 11, "{result}");
        assert!(log.lines().next().unwrap().contains("If the site has no such account, this creates it"), "{log}");
        let file: Value = serde_json::from_slice(&std::fs::read(site.path(&result)).unwrap()).unwrap();
        assert_eq!(file["notes"][seat], json!(site.notes[..site.game.deck().len()]));
        assert!(site.notes.iter().any(|note| note.contains(", to play")), "{:?}", site.notes);
        assert_eq!([site.count("chatPM"), site.count("getGameInfo1")], [0, 1]);
    };
    futures_util::future::join_all(tables.map(play)).await;
}

#[tokio::test]
async fn a_line_bot_gets_neither_the_seed_nor_the_password_nor_its_cards() {
    let mut site = Site::new("No Variant", 2, 1).await;
    let bot = site.run(&["--jsonl", "--", "sh", "-c", LINE_BOT]);
    site.start().await;
    site.play(8).await;
    assert_eq!(site.finish(bot).await.0["stand_in_moves"], 0);
    let [lines, env] = ["lines", "env"].map(|name| std::fs::read_to_string(site.folder.0.path().join(name)).unwrap());
    assert!(env.contains("HANABI_BOT_NAME") && !env.contains("s3cret") && !lines.contains(SEED));
    assert!(lines.lines().count() >= 4);
    for line in lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        assert!(line["hands"][1].as_array().unwrap().iter().all(|held| held["card"].is_null()), "{line}");
    }
    assert!(site.notes.iter().any(|note| note.starts_with("#2: my reason")), "{:?}", site.notes);
}

#[tokio::test]
async fn a_grpc_bot_plays_its_own_moves() {
    let mut site = Site::new("Alternating Clues (3 Suits)", 2, 0).await;
    let bot = site.run(&["--", HANABI, "bot", "--agent", "iggi"]);
    site.start().await;
    for _ in 0..4 {
        let action = site.bots_move().await;
        assert_eq!(action, site.move_of("iggi"));
        site.make(action).await;
        site.play(1).await;
    }
    site.play(1).await;
    assert_eq!(site.ask("Ann", "/settings 3").await, "This bot has no H-Group level to set.");
    assert_eq!(site.finish(bot).await.0["stand_in_moves"], 0);
}

#[tokio::test]
async fn a_stand_in_moves_for_a_bot_that_is_wrong_or_too_slow_for_the_clock() {
    for (script, seconds, cause) in [
        ("while read l; do echo play 9; done", "60", "no legal move"),
        ("cat > lines", "60", "game's clock"),
        ("cat > lines", "0.3", "no move within 300ms"),
    ] {
        let mut site = Site::new("No Variant", 2, 0).await;
        (site.options["timed"], site.options["timeBase"]) = ((cause == "game's clock").into(), 1.into());
        let bot = site.run(&["--move-seconds", seconds, "--jsonl", "--", "sh", "-c", script]);
        site.start().await;
        site.play(1).await;
        let (result, log) = site.finish(bot).await;
        assert!(result["stand_in_moves"] == 1 && log.contains(cause), "{log}");
    }
}

#[tokio::test]
async fn it_returns_after_a_drop_and_after_a_restart_with_its_level_and_notes() {
    let mut site = Site::new("No Variant", 3, 1).await;
    let mut bot = site.run(&[]);
    site.admit(false).await;
    assert!(site.ask("Ann", "/settings HGroup 1").await.ends_with("level is 1."));
    site.invite().await;
    site.admit(false).await;
    site.until("tableJoin").await;
    site.announce("joined", json!({})).await;
    site.announce("tableStart", json!({})).await;
    site.play(5).await;
    site.admit(true).await;
    site.play(6).await;
    bot.kill().await.unwrap();
    let (bot, notes) = (site.run(&[]), site.notes.clone());
    site.admit(true).await;
    while site.game.events().len() < 26 {
        site.play(2).await;
        let action = site.bots_move().await;
        assert_eq!(action, site.move_of("h-group:level=1"));
        site.make(action).await;
    }
    assert!(notes[0].starts_with("H-Group level 1") && site.notes[0].matches("H-Group level").count() == 1);
    assert!(notes.iter().zip(&site.notes).all(|(before, after)| after.starts_with(before) || after.len() > 150));
    assert_eq!(site.finish(bot).await.0["end"], "terminated");
}

#[tokio::test]
async fn a_game_that_ends_in_its_absence_is_kept_apart() {
    let mut site = Site::new("No Variant", 2, 0).await;
    let bot = site.run(&[]);
    site.start().await;
    site.play(2).await;
    site.bots_move().await;
    site.admit(false).await;
    site.socket = None;
    let result: Value = serde_json::from_str(&outcome(bot, 0).await.0).unwrap();
    assert!(site.path(&result).parent().unwrap().ends_with("incomplete") && result["end"] == "unfinished");
}

#[tokio::test]
async fn a_missed_action_is_noticed_by_the_next_by_the_clock_or_by_the_silence() {
    let mut site = Site::new("No Variant", 3, 0).await;
    let bot = site.run(&[]);
    site.start().await;
    site.play(1).await;
    for (heard, has_clock) in [(1, false), (0, true), (0, false)] {
        site.is_loaded = false;
        site.play(2 - heard).await;
        site.is_loaded = true;
        site.play(heard).await;
        if has_clock {
            site.announce("clock", json!({ "times": [0, 0, 0], "activePlayerIndex": 0 })).await;
        }
        site.play(1).await;
    }
    assert!(site.finish(bot).await.1.contains("an action was missed"));
}

#[tokio::test]
async fn it_waits_out_a_pause_and_repeats_a_refused_move() {
    let mut site = Site::new("No Variant", 2, 1).await;
    let bot = site.run(&[]);
    site.start().await;
    site.play(2).await;
    site.announce("pause", json!({ "active": true })).await;
    site.play(1).await;
    for _ in 0..3 {
        site.ask("Ann", "/help").await;
    }
    site.announce("pause", json!({ "active": false })).await;
    let refused = site.bots_move().await;
    site.say("warning", json!({ "warning": "No.\u{1b}[2J" })).await;
    assert_eq!(site.bots_move().await, refused);
    let (result, log) = site.finish(bot).await;
    assert!(result["refused_moves"] == 1 && !log.contains('\u{1b}'), "{log}");
}

#[tokio::test]
async fn malformed_and_unknown_messages_change_nothing() {
    let mut site = Site::new("No Variant", 2, 1).await;
    let bot = site.run(&[]);
    site.start().await;
    site.play(2).await;
    let junk = ["", "init", "novelty {}", "chat {", "chat []", "table 5", "welcome {}", "init {\"tableID\":7}", "é é"];
    for text in junk {
        site.send(Message::text(text)).await;
    }
    site.send(Message::binary(vec![0xff; 9])).await;
    site.say("gameAction", json!({ "tableID": 8, "action": { "type": "gameOver" } })).await;
    site.announce("clock", json!({ "times": [], "activePlayerIndex": -1 })).await;
    site.announce("noteListPlayer", json!({ "notes": vec![""; 500] })).await;
    let next = site.game.table().drawn();
    for action in [
        json!(null),
        json!({ "type": "novelty" }),
        json!({ "type": "draw", "order": next, "suitIndex": 9, "rank": 9 }),
        json!({ "type": "play", "order": -1 }),
        json!({ "type": "discard", "order": 0, "suitIndex": "x" }),
        json!({ "type": "clue", "target": 200, "list": [99], "clue": { "type": 1, "value": 77 } }),
        json!({ "type": "turn", "num": 1e99 }),
    ] {
        site.announce("gameAction", json!({ "action": action })).await;
        site.play(2).await;
    }
    assert_eq!(site.finish(bot).await.0["stand_in_moves"], 0);
}

#[tokio::test]
async fn it_declines_rules_that_it_lacks_when_asked_when_they_change_and_at_the_start() {
    let mut site = Site::new("No Variant", 2, 1).await;
    let (_bot, usual) = (site.run(&[]), site.options.clone());
    site.admit(false).await;
    for (key, value, cause) in [
        ("variantName", json!("Duck (5 Suits)"), "lacks clues that hide their colour or rank."),
        ("variantName", json!("Novelty (5 Suits)"), "there is no variant `Novelty (5 Suits)`."),
        ("detrimentalCharacters", json!(true), "the option `detrimentalCharacters` is not supported."),
        ("novelty", json!(true), "the option `novelty` is not supported."),
    ] {
        site.options[key] = value;
        site.say("table", site.listing(false)).await;
        let reply = site.ask("Ann", "/join").await;
        assert!(reply.starts_with("I cannot play at your table") && reply.ends_with(cause), "{reply}");
        site.options = usual.clone();
    }
    for is_noticed in [true, false] {
        site.say("table", site.listing(false)).await;
        site.invite().await;
        site.options["cardCycle"] = true.into();
        if is_noticed {
            site.say("table", site.listing(false)).await;
        } else {
            site.announce("tableStart", json!({})).await;
        }
        site.until(if is_noticed { "tableLeave" } else { "tableUnattend" }).await;
        assert!(site.until("chatPM").await["msg"].as_str().unwrap().contains("`cardCycle` is not supported"));
        site.options = usual.clone();
    }
}

#[tokio::test]
async fn only_its_tables_players_command_it() {
    let mut site = Site::new("No Variant", 2, 1).await;
    let _bot = site.run_for(2, &[]);
    site.admit(false).await;
    assert!(site.ask("Eve", "/join").await.starts_with("You are at no table"));
    site.whisper("Ann", "/join a&amp;lt; &#39;b").await;
    assert_eq!(site.until("tableJoin").await, json!({ "tableID": TABLE, "password": "a&lt; 'b" }));
    site.say("warning", json!({ "warning": "Wrong." })).await;
    assert_eq!(site.until("chatPM").await["msg"], "I could not join. The site says: Wrong.");
    site.invite().await;
    assert_eq!(site.ask("Eve", "/leave").await, "I am not at your table.");
    assert!(site.ask("Ann", "/settings 12").await.contains("A level is one of auto, 1, 2"));
    site.ask("Ann", "/settings hgroup4").await;
    site.ask("Eve", "/settings 9").await;
    assert!(site.ask("Ann", "/settings").await.ends_with("is 4."));
    site.say("chat", json!({ "msg": "/leaveall", "who": "Ann", "room": format!("table{TABLE}") })).await;
    site.until("tableLeave").await;
    site.invite().await;
    site.announce("game", json!({ "owner": 2 })).await;
    site.until("tableLeave").await;

    site.invite().await;
    site.announce("tableStart", json!({})).await;
    site.play(2).await;
    assert!(site.ask("Ann", "/leave").await.contains("terminate it first"));
    site.end("Ann").await;
    site.announce("spectators", json!({ "spectators": [{ "name": "Ann" }] })).await;
    site.ask("Ann", "/help").await;
    site.announce("spectators", json!({ "spectators": [{ "name": "Robot" }] })).await;
    site.until("tableUnattend").await;
}

#[tokio::test]
async fn a_flood_of_chat_neither_speeds_it_up_nor_holds_up_its_moves() {
    let mut site = Site::new("No Variant", 2, 1).await;
    let (bot, since) = (site.run(&[]), Instant::now());
    site.start().await;
    site.play(2).await;
    for line in 0..2000 {
        site.whisper(&format!("fan{}", line % 500), ["/help", "/join", "/settings 2", "hello"][line % 4]).await;
    }
    site.play(4).await;
    site.finish(bot).await;
    assert!(GAP * (site.heard.len() as u32 - 1) <= since.elapsed() && site.count("chatPM") > 0);
}

#[tokio::test]
async fn it_stops_at_a_refused_login_and_at_a_second_one() {
    let mut site = Site::new("No Variant", 2, 1).await;
    let bot = site.run(&[]);
    site.answer_login("401 Unauthorized\r\nContent-Length: 7\r\n\r\nWrong.\n").await;
    assert!(outcome(bot, 1).await.1.contains("the site refuses the login: \"Wrong.\""));
    let bot = site.run(&[]);
    site.admit(false).await;
    site.say("error", json!({ "error": "Logged on from somewhere else." })).await;
    assert!(outcome(bot, 1).await.1.contains("logged in elsewhere"));
}

#[tokio::test]
async fn bad_settings_are_refused_before_any_login() {
    let site = Site::new("No Variant", 2, 1).await;
    for (words, cause) in [
        (&["--agent", "cheat"][..], "cheat"),
        (&["--out", "roster.toml"], "cannot save games in roster.toml"),
        (&["--", "./missing"], "the command"),
    ] {
        let log = outcome(site.run(words), 1).await.1;
        assert!(log.contains(cause) && !log.contains("Logging in"), "{log}");
    }
    let refusal = |site: &str| Folder::with("").refusal(&format!("live --user robot --site {site}"));
    assert!(refusal("http://127.0.0.1:1").contains("put it in HANABI_LIVE_PASSWORD"));
    for site in ["ftp://127.0.0.1", "http://127.0.0.1:s3cret", "http://robot:s3cret@127.0.0.1"] {
        assert!(refusal(site).starts_with("error: --site") && !refusal(site).contains("s3cret"), "{site}");
    }
}
