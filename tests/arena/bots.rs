use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex},
    time::Duration,
};

use hanabi_arena::{client::reason, formats, wire::pb};

use crate::harness::{Arena, faults, play, safe};

/// `bot` beside `epistemic`, each ranked with both as partners.
fn roster(settings: &str) -> String {
    format!(
        "format = 'cross-play'\ndeals = 4\nseed = 's'\n{settings}\nbot = [{{name = 'bot'}}, {{agent = 'epistemic'}}]"
    )
}

/// The bot forfeited all twelve of its games, and `epistemic` lost nothing by it.
#[track_caller]
fn assert_charged(results: &pb::TournamentResults, counts: [u32; 3]) {
    assert_eq!(faults(results), [("bot", counts)]);
    let [agent, bot] = [0, 1].map(|place| results.standings[place].figures.unwrap());
    assert_eq!((bot.games(), bot.mean.unwrap().value()), (8, 0.0));
    assert_eq!((agent.games(), agent.mean), (4, results.lineups[3].figures.unwrap().mean));
    assert_eq!(results.lineups[2].figures.unwrap().mean, None);
}

#[tokio::test]
async fn a_bot_that_stalls_times_out_and_the_tournament_finishes() {
    let arena = Arena::start().await;
    arena.connect("bot").await.play(|_| Vec::new());
    let id = arena.create(&roster("move_seconds = 0.05\nreconnect_seconds = 0.1")).await;
    assert_charged(&arena.results(&id).await, [12, 0, 0]);
}

#[tokio::test]
async fn a_bot_that_crashes_is_charged_with_disconnects() {
    let arena = Arena::start().await;
    let mut bot = arena.connect("BOT").await;
    let id = arena.create(&roster("reconnect_seconds = 0.1")).await;
    bot.turns().await;
    drop(bot);
    assert_charged(&arena.results(&id).await, [0, 12, 0]);
}

#[tokio::test]
async fn an_illegal_move_forfeits_a_game_which_then_has_no_score() {
    let arena = Arena::start().await;
    arena.connect("bot").await.play(|_| vec![play(9)]);
    let id = arena.create(&roster("")).await;
    let results = arena.results(&id).await;
    assert_charged(&results, [0, 0, 12]);
    assert_eq!(
        results.faults[0].examples[0].detail,
        "on turn 1, `play 9` is illegal: there is no slot 9; the hand holds 5 cards"
    );
    let rows = arena.export(&id, pb::ExportFormat::Csv).await.unwrap();
    assert_eq!(rows.lines().nth(1), Some("0,1,bot,bot,0,,0,0,illegal_move,bot"));
}

#[tokio::test]
async fn the_first_of_two_answers_stands_and_the_bot_is_warned() {
    let arena = Arena::start().await;
    let mut bot = arena.connect("bot").await;
    let id = arena.create(&roster("")).await;
    while bot.warnings.is_empty() {
        bot.turns().await.iter().for_each(|turn| [safe(turn), play(9)].into_iter().for_each(|it| bot.answer(turn, it)));
    }
    assert!(bot.warnings[0].contains("is ignored"));
    bot.play(|turn| vec![safe(turn), play(9)]);
    assert_eq!(faults(&arena.results(&id).await), []);
}

#[tokio::test]
async fn a_bot_that_reconnects_gets_the_same_turn_and_loses_nothing() {
    let arena = Arena::start().await;
    let mut bot = arena.connect("bot").await;
    let id = arena.create("deals = 1\nbot = [{name = 'bot'}]").await;
    let before = bot.turns().await;
    drop(bot);
    let mut bot = arena.connect("bot").await;
    assert_eq!(bot.turns().await, before);
    bot.answer(&before[0], safe(&before[0]));
    bot.play(|turn| vec![safe(turn)]);
    assert_eq!(faults(&arena.results(&id).await), []);
}

#[tokio::test]
async fn a_turn_that_always_crashes_the_bot_costs_its_game_alone() {
    let arena = Arena::start().await;
    let (id, dialler) = (arena.create("deals = 8\nbot = [{name = 'bot'}]").await, arena.clone());
    tokio::spawn(async move {
        loop {
            let mut bot = dialler.connect("bot").await;
            while let turns @ [_, ..] = &bot.turns().await[..]
                && !turns.iter().any(|turn| turn.game_id.ends_with("-5"))
            {
                turns.iter().for_each(|turn| bot.answer(turn, safe(turn)));
            }
        }
    });
    let results = arena.results(&id).await;
    assert_eq!(faults(&results), [("bot", [0, 1, 0])]);
    assert_eq!(results.faults[0].examples[0].game(), 5);
}

#[tokio::test]
async fn each_turn_of_a_batch_has_its_own_clock() {
    let arena = Arena::start().await;
    let mut bot = arena.connect("bot").await;
    let id = arena.create("deals = 30\nmove_seconds = 5\nlives = 1\nbot = [{name = 'bot'}]").await;
    // Together these take longer than one move may.
    let mut answered = 0;
    while answered < 60 {
        for turn in bot.turns().await {
            tokio::time::sleep(Duration::from_millis(100)).await;
            bot.answer(&turn, safe(&turn));
            answered += 1;
        }
    }
    bot.play(|_| vec![play(1)]);
    assert_eq!(faults(&arena.results(&id).await), []);
}

#[tokio::test]
async fn untrusted_deals_never_repeat_and_no_connection_holds_two_seats() {
    let arena = Arena::start().await;
    let roster =
        "mode = 'untrusted'\nformat = 'cross-play'\nplayers = 3\ndeals = 5\nbot = [{name = 'x'}, {name = 'y'}]";
    let created = arena.try_create(roster, "").await.unwrap();
    assert_eq!(created.waiting_for, ["x", "x", "x", "y", "y", "y"]);
    let seats = Arc::new(Mutex::new(HashMap::<_, HashSet<u32>>::new()));
    for (connection, name) in created.waiting_for.iter().enumerate() {
        let seats = seats.clone();
        arena.connect(name).await.play(move |turn| {
            let seen = turn.observation.as_ref().unwrap();
            assert!(seen.hands[turn.seat() as usize].cards.iter().all(|card| card.identity.is_none()));
            seats.lock().unwrap().entry((connection, turn.game_id.clone())).or_default().insert(turn.seat());
            vec![safe(turn)]
        });
    }
    assert_eq!(faults(&arena.results(&created.tournament_id).await), []);
    let held: Vec<usize> = seats.lock().unwrap().values().map(HashSet::len).collect();
    assert_eq!(held, [1; 60]);
    let replays = arena.export(&created.tournament_id, pb::ExportFormat::HanabLive).await.unwrap();
    let decks: HashSet<_> = replays.lines().map(|line| formats::read(line).unwrap().game.deck()).collect();
    assert_eq!(decks.len(), 20);
}

#[tokio::test]
async fn until_it_is_over_a_tournament_shows_no_card_and_refuses_advice_if_told_to() {
    let arena = Arena::start().await;
    let mut bot = arena.connect("bot").await;
    let roster =
        "seed = 'hush'\nadvice_allowed = false\nmove_seconds = 600\nbot = [{agent = 'random'}, {name = 'bot'}]";
    let id = arena.create(roster).await;
    let turn = bot.turns().await.remove(0);
    assert!(!turn.advice_allowed);
    let source = turn.observation.map(pb::situation::Source::Observation);
    let request =
        pb::RecommendRequest { situation: Some(pb::Situation { source, ..Default::default() }), ..Default::default() };
    assert_eq!(reason(&arena.0.advisor().recommend(request).await.unwrap_err()), Some("ADVICE_FORBIDDEN"));

    assert_eq!(arena.until(&id, |now| now.games_played() == 1000).await.seed, "");
    for format in [pb::ExportFormat::Roster, pb::ExportFormat::HanabLive] {
        assert_eq!(reason(&arena.export(&id, format).await.unwrap_err()), Some("CARDS_HIDDEN"));
    }
    for format in [pb::ExportFormat::Json, pb::ExportFormat::Html, pb::ExportFormat::Table] {
        assert!(!arena.export(&id, format).await.unwrap().contains("hush"));
    }
    assert!(arena.export(&id, pb::ExportFormat::Jsonl).await.unwrap().ends_with("\"moves\":null}\n"));

    let cancelled = arena.0.arena().cancel_tournament(pb::CancelTournamentRequest { tournament_id: id }).await;
    let over = cancelled.unwrap().into_inner().tournament.unwrap();
    assert_eq!((over.state(), over.games_played(), &*over.seed), (pb::TournamentState::Cancelled, 1000, "hush"));
}

#[tokio::test]
async fn the_server_runs_no_command_and_reports_no_game_that_never_started() {
    let (arena, folder) = (Arena::start().await, tempfile::TempDir::new().unwrap());
    let mark = folder.path().join("ran");
    let roster = format!("bot = [{{name = 'bot', command = ['touch', '{}']}}]", mark.display());
    let created = arena.try_create(&roster, "once").await.unwrap();
    assert_eq!(created.waiting_for, ["bot", "bot"]);
    assert_eq!(created.results.as_ref().unwrap().standings[0].figures.unwrap().mean, None);
    assert_eq!(arena.try_create(&roster, "once").await.unwrap(), created);
    assert_eq!(reason(&arena.try_create("bot = [{name = 'b'}]", "once").await.unwrap_err()), Some("REQUEST_ID_REUSED"));

    let newer = arena.create(&roster).await;
    let mut request = pb::ListTournamentsRequest { page_size: 1, ..Default::default() };
    for id in [newer, created.tournament_id] {
        let page = arena.0.arena().list_tournaments(request.clone()).await.unwrap().into_inner();
        assert_eq!(page.tournaments[0].tournament_id, id);
        request.page_token = page.next_page_token;
    }
    assert!(request.page_token.is_empty() && !mark.exists());
}
