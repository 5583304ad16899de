//! Faults that can be caused only from inside the server.

use std::{
    sync::{Arc, mpsc},
    time::Duration,
};

use hanabi_arena::{
    agent::{Agent, RankedMove},
    game::{End, Move, Rules, View},
    request::{ErrorCode, Result, ServiceLimits},
    runtime::{Caller, Cards, GameAccess, NewGame, NewSeat, Runtime},
    store::Store,
};
use tempfile::TempDir;
use tokio::{sync::oneshot, time::timeout};

const PATIENCE: Duration = Duration::from_secs(30);

async fn start() -> (Arc<Runtime>, TempDir) {
    let folder = TempDir::new().unwrap();
    let store = Store::open(&folder.path().join("games.db")).unwrap();
    (Runtime::start(store, ServiceLimits::default()).await.unwrap(), folder)
}

/// Seat 0 of a new game.
async fn sit_with(runtime: &Arc<Runtime>, partner: &str) -> Result<GameAccess> {
    let seats = vec![NewSeat::default(), NewSeat { name: None, agent: Some(partner.parse().unwrap()) }];
    let cards = Cards::Shuffled(Rules::new("standard".parse().unwrap(), 2));
    let new = NewGame { request_id: None, request_hash: [0; 32], seats, seed: None, deal: 0, cards };
    let created = runtime.create_game(&Caller::default(), new).await?;
    runtime.access(&Caller::default(), &created.saved.record.id, created.seat_tokens[0].as_ref().unwrap()).await
}

async fn run_sql(runtime: &Runtime, sql: &'static str) {
    runtime.store.write(move |db| Ok(db.execute_batch(sql)?)).await.unwrap();
}

#[tokio::test]
async fn a_full_disk_refuses_games_until_there_is_room() {
    let (runtime, _folder) = start().await;
    let allow = |pages: u32| runtime.store.write(move |db| Ok(db.pragma_update(None, "max_page_count", pages)?));
    allow(1).await.unwrap();
    let mut results = Vec::new();
    for _ in 0..50 {
        results.push(sit_with(&runtime, "random").await.map(drop));
    }
    let error = results.last().unwrap().as_ref().unwrap_err();
    assert!(error.reason == ErrorCode::StorageFailed && error.message.contains("disk is full"), "{error}");
    allow(1_000_000).await.unwrap();
    sit_with(&runtime, "random").await.unwrap();
    let made = 1 + results.iter().flatten().count();
    assert_eq!((runtime.open_games(), runtime.store.open_games().await.unwrap().len()), (made, made));
}

#[tokio::test]
async fn a_built_in_seat_waits_out_a_database_that_fails() {
    let (runtime, _folder) = start().await;
    let access = sit_with(&runtime, "random").await.unwrap();
    let fail = "CREATE TRIGGER fail BEFORE INSERT ON moves WHEN new.turn = 2 BEGIN SELECT raise(FAIL, 'no'); END";
    run_sql(&runtime, fail).await;
    access.act(1, Move::Play(0)).await.unwrap();
    assert!(timeout(Duration::from_millis(500), access.until_own_turn()).await.is_err());
    run_sql(&runtime, "DROP TRIGGER fail").await;
    let game = timeout(PATIENCE, access.until_own_turn()).await.unwrap().unwrap();
    assert_eq!((game.table().turn(), game.end()), (3, None));
}

struct Panicker;

impl Agent for Panicker {
    fn start(&mut self, _: &View, _: u64) {}

    fn act(&mut self, _: &View) -> Move {
        panic!("on purpose")
    }

    fn rank(&mut self, _: &View) -> Vec<RankedMove> {
        Vec::new()
    }
}

#[tokio::test]
async fn an_agent_that_panics_ends_its_own_game_alone() {
    let (runtime, _folder) = start().await;
    // More of them than the pool has places, which each must give back.
    for _ in 0..=runtime.limits.move_threads {
        let access = sit_with(&runtime, "random").await.unwrap();
        timeout(PATIENCE, access.clone().play_with(|| Ok(Box::new(Panicker)))).await.unwrap();
        assert_eq!(access.table.game().unwrap().end(), Some(End::Terminated));
    }
    let access = sit_with(&runtime, "random").await.unwrap();
    access.act(1, Move::Play(0)).await.unwrap();
    assert_eq!(timeout(PATIENCE, access.until_own_turn()).await.unwrap().unwrap().table().turn(), 3);
    assert_eq!(runtime.store.open_games().await.unwrap().len(), 1);
}

#[tokio::test]
async fn a_long_read_holds_up_no_other_read_and_no_write() {
    let (runtime, _folder) = start().await;
    let ((started, reading), (finish, finished)) = (oneshot::channel(), mpsc::channel::<()>());
    let long = runtime.store.read(move |db| {
        db.query_row("SELECT count(*) FROM games", [], |_| Ok(()))?;
        started.send(()).unwrap();
        Ok(finished.recv_timeout(PATIENCE))
    });
    let others = async {
        reading.await.unwrap();
        sit_with(&runtime, "random").await.unwrap();
        assert_eq!(runtime.store.open_games().await.unwrap().len(), 1);
        finish.send(()).unwrap();
    };
    tokio::join!(long, others).0.unwrap().unwrap();
}
