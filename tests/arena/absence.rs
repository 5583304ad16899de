//! A ranking is the bot's own, whatever its speed and its absences, or it says that it is not.

use std::{collections::HashSet, time::Duration};

use hanabi_arena::{runtime::tournament::Pace, wire::pb};
use tokio::time::sleep;

use crate::harness::{Arena, faults, play, safe};

#[tokio::test]
async fn one_long_thought_costs_one_game() {
    let arena = Arena::start().await;
    let mut bot = arena.connect("bot").await;
    let id = arena.create("deals = 40\nmove_seconds = 4\nreconnect_seconds = 600\nbot = [{name = 'bot'}]").await;
    let batch = loop {
        let turns = bot.turns().await;
        if turns.len() >= 4 {
            break turns;
        }
        turns.iter().for_each(|turn| bot.answer(turn, safe(turn)));
    };
    arena.until(&id, |now| now.results.as_ref().is_some_and(|it| !it.faults.is_empty())).await;
    // Long enough for two more clocks, had they started meanwhile.
    sleep(Duration::from_secs(10)).await;
    batch.iter().for_each(|turn| bot.answer(turn, safe(turn)));
    bot.play(|turn| vec![safe(turn)]);
    assert_eq!(faults(&arena.results(&id).await), [("bot", [1, 0, 0])]);
}

#[tokio::test]
async fn an_absent_bots_games_wait_while_the_others_go_on() {
    let arena = Arena::start().await;
    let mut leaving = arena.connect("leaving").await;
    arena.connect("staying").await.play(|turn| vec![safe(turn)]);
    let bots = "bot = [{name = 'leaving'}, {name = 'staying'}]";
    let id = arena.create(&format!("deals = 50\nreconnect_seconds = 0\nabsent_seconds = 600\n{bots}")).await;
    leaving.turns().await;
    drop(leaving);
    let meanwhile = arena.until(&id, |now| now.games_played() > 50).await;
    assert_eq!((meanwhile.games_played(), meanwhile.waiting_for), (51, vec!["leaving".to_owned()]));

    arena.connect("leaving").await.play(|turn| vec![safe(turn)]);
    assert_eq!(faults(&arena.results(&id).await), [("leaving", [0, 1, 0])]);
}

#[tokio::test]
async fn forfeited_games_are_flagged_and_can_be_played_again_to_the_results_of_a_calm_run() {
    let roster = "format = 'cross-play'\ndeals = 6\nseed = 's'\nreconnect_seconds = 0\n\
                  bot = [{name = 'bot'}, {agent = 'piers'}]";
    let arena = Arena::start().await;
    let mut bot = arena.connect("bot").await;
    let id = arena.create(roster).await;
    bot.turns().await;
    drop(bot);
    let ruined = arena.results(&id).await;
    assert_eq!(
        ruined.standings.iter().map(|it| (&*it.bot, it.forfeits())).collect::<Vec<_>>(),
        [("piers", 0), ("bot", 12)]
    );
    let report = arena.export(&id, pb::ExportFormat::Table).await.unwrap();
    assert!(report.contains("bot forfeited 12 of these 12 games") && report.contains("--replay-forfeits"), "{report}");
    assert!(!report.contains("move_seconds"), "{report}");

    arena.connect("bot").await.play(|turn| vec![safe(turn)]);
    arena.resume(&id, true).await;
    let calm = arena.create(roster).await;
    assert_eq!(arena.results(&id).await, arena.results(&calm).await);
    let [replayed, calm] = [&id, &calm].map(|id| arena.export(id, pb::ExportFormat::Jsonl));
    assert_eq!(replayed.await.unwrap(), calm.await.unwrap());
}

#[tokio::test]
async fn a_paused_tournament_forfeits_nothing() {
    let arena = Arena::start().await;
    let mut bot = arena.connect("bot").await;
    let id = arena.create("deals = 5\nreconnect_seconds = 0\nbot = [{name = 'bot'}]").await;
    bot.turns().await;
    let paused = arena.0.arena().pause_tournament(pb::PauseTournamentRequest { tournament_id: id.clone() }).await;
    assert!(paused.unwrap().into_inner().tournament.unwrap().paused);
    drop(bot);
    sleep(Duration::from_millis(600)).await;
    assert!(arena.export(&id, pb::ExportFormat::Table).await.unwrap().contains("paused"));

    arena.connect("bot").await.play(|turn| vec![safe(turn)]);
    arena.resume(&id, false).await;
    let over = arena.until(&id, |now| now.state() == pb::TournamentState::Finished).await;
    assert_eq!((over.paused, over.games_played(), faults(&over.results.unwrap())), (false, 5, vec![]));
}

#[tokio::test]
async fn a_resumed_tournament_waits_for_whoever_starts_its_commands() {
    let arena = Arena::start().await;
    let mut started = arena.connect("started").await;
    arena.connect("guest").await.play(|turn| vec![safe(turn)]);
    let clocks = "move_seconds = 600\nabsent_seconds = 0\nstart_seconds = 0.1\nmode = 'trusted'";
    let id = arena
        .create(&format!("deals = 3\n{clocks}\nbot = [{{name = 'guest'}}, {{name = 'started', command = 'x'}}]"))
        .await;
    started.turns().await;
    arena.until(&id, |now| now.games_played() == 3).await;
    arena.0.arena().pause_tournament(pb::PauseTournamentRequest { tournament_id: id.clone() }).await.unwrap();
    drop(started);
    assert_eq!(arena.until(&id, |now| now.paused && now.waiting_for == ["started"]).await.command_bots, ["started"]);

    arena.resume(&id, false).await;
    // Time for its games to be forfeited, if play went on.
    sleep(Duration::from_millis(900)).await;
    arena.connect("started").await.play(|turn| vec![safe(turn)]);
    assert_eq!(faults(&arena.results(&id).await), []);
}

#[tokio::test]
async fn a_slow_bot_gets_few_games_at_once_so_that_they_end_early() {
    let arena = Arena::start().await;
    let mut bot = arena.connect("bot").await;
    arena.create("move_seconds = 60\nbot = [{name = 'bot'}]").await;
    let (mut games, mut answered) = (HashSet::new(), 0);
    // Room is made twice in so many answers, and at 120 ms or more a move by a half at most.
    while answered < 20 {
        for turn in bot.turns().await {
            sleep(Duration::from_millis(120)).await;
            bot.answer(&turn, safe(&turn));
            games.insert(turn.game_id);
            answered += 1;
        }
    }
    assert!(games.len() <= 3, "{games:?}");
}

#[test]
fn a_bot_that_thinks_about_one_turn_at_a_time_never_gets_more_games() {
    let mut pace = Pace::default();
    for _ in 0..1000 {
        pace.open_games = pace.allowed.max(1);
        pace.answered(Duration::from_millis(120) * pace.open_games);
        assert!(pace.allowed <= 3);
    }
    assert!(pace.allowed > 0);
}

#[test]
fn a_fast_bot_gets_hundreds_of_games_only_once_as_many_are_over() {
    let mut pace = Pace::default();
    let mut settled = |finished_games| {
        pace.finished_games = finished_games;
        for _ in 0..5000 {
            pace.open_games = pace.allowed.clamp(1, 512);
            pace.answered(Duration::from_millis(1));
        }
        pace.open_games
    };
    assert_eq!([0, 100, 500].map(&mut settled), [16, 116, 512]);
}

#[tokio::test]
async fn the_report_names_the_clock_only_when_timeouts_dominate() {
    for (answers, is_named) in [(vec![], true), (vec![play(9)], false)] {
        let arena = Arena::start().await;
        arena.connect("bot").await.play(move |_| answers.clone());
        let clock = if is_named { 0.05 } else { 60.0 };
        let id = arena
            .create(&format!("deals = 2\nmove_seconds = {clock}\nreconnect_seconds = 0\nbot = [{{name = 'bot'}}]"))
            .await;
        arena.results(&id).await;
        for format in [pb::ExportFormat::Table, pb::ExportFormat::Html] {
            assert_eq!(arena.export(&id, format).await.unwrap().contains("raise `move_seconds`"), is_named);
        }
    }
}
