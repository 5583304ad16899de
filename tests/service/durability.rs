use std::process::Command;

use hanabi_arena::{client, wire::pb};
use tokio::{sync::mpsc, task::JoinSet};
use tonic::{Code, Status};

use crate::harness::*;

/// A client's own record of one game.
struct Player {
    table: Table,
    acknowledged: Vec<pb::Move>,
    /// A move that was sent, and whose reply never came.
    in_doubt: Option<pb::Move>,
}

impl Player {
    /// Plays until the server dies or the game ends. It begins by repeating a move in doubt.
    async fn play(&mut self, progress: &mpsc::UnboundedSender<()>) -> Result<(), Status> {
        loop {
            let (seat, turn) = (self.acknowledged.len() % 2, self.acknowledged.len() as u32 + 1);
            if self.in_doubt.is_none() {
                let legal = self.table.try_observe(&self.table.tokens[seat], false).await?.legal_moves;
                self.in_doubt = legal.last().copied();
            }
            let Some(action) = self.in_doubt else { return Ok(()) };
            self.table.act(seat, turn, action, false).await?;
            self.acknowledged.extend(self.in_doubt.take());
            let _ = progress.send(());
        }
    }

    async fn check(&self) -> pb::Observation {
        let seen = self.table.observe(0).await;
        let moves = seen.events.iter().filter_map(|event| match &event.kind {
            Some(pb::event::Kind::Moved(moved)) => moved.r#move,
            _ => None,
        });
        let stored: Vec<_> = moves.collect();
        let rest = stored.strip_prefix(&self.acknowledged[..]).expect("an acknowledged move is lost");
        assert!(rest.is_empty() || rest == self.in_doubt.as_slice(), "{rest:?} was never sent");
        seen
    }
}

#[tokio::test]
async fn fifty_kills_under_play_lose_no_acknowledged_move_and_apply_none_twice() {
    let mut server = Server::start().await;
    let (mut players, mut moves, mut in_doubt, mut stored_unanswered) = (Vec::new(), 0, 0, 0);
    for round in 0..50 {
        while players.len() < 16 {
            let table = server.create(game(&["", ""], "")).await;
            players.push(Player { table, acknowledged: Vec::new(), in_doubt: None });
        }
        let (progress, mut made) = mpsc::unbounded_channel();
        let mut playing = JoinSet::new();
        for mut player in players.drain(..) {
            let progress = progress.clone();
            playing.spawn(async move {
                let refusal = player.play(&progress).await.err();
                assert_eq!(refusal.as_ref().and_then(client::reason), None, "only the connection may fail");
                player
            });
        }
        drop(progress);
        for _ in 0..20 + 3 * round {
            made.recv().await;
        }
        server.kill_and_restart().await;
        for mut player in playing.join_all().await {
            player.table.client = server.client.clone();
            let seen = player.check().await;
            in_doubt += usize::from(player.in_doubt.is_some());
            stored_unanswered += seen.turn as usize - 1 - player.acknowledged.len();
            if seen.result.is_none() || player.in_doubt.is_some() {
                players.push(player);
            } else {
                moves += player.acknowledged.len();
            }
        }
    }
    moves += players.iter().map(|player| player.acknowledged.len()).sum::<usize>();
    println!("{moves} moves acknowledged; {in_doubt} cut off, of which {stored_unanswered} had been stored");
    assert!(in_doubt > 0, "no kill met a move");
}

#[tokio::test]
async fn a_repeated_create_gets_the_same_game_and_tokens_after_a_restart() {
    let mut server = Server::start().await;
    let request = pb::CreateGameRequest { request_id: "a-request-id".into(), ..game(&["", "modal"], "") };
    let (first, twin) = tokio::join!(server.create(request.clone()), server.create(request.clone()));
    assert_eq!((&first.id, &first.tokens), (&twin.id, &twin.tokens));
    let action = *first.observe(0).await.legal_moves.last().unwrap();
    let before = first.act(0, 1, action, true).await.unwrap().observation.unwrap();

    server.kill_and_restart().await;
    let again = server.create(request.clone()).await;
    assert_eq!((&again.id, &again.tokens, &again.host), (&first.id, &first.tokens, &first.host));
    assert_eq!(again.observe(0).await, before);
    let after = again.act(0, 3, *before.legal_moves.last().unwrap(), true).await.unwrap();
    assert_eq!(after.observation.unwrap().turn, 5, "the built-in seat plays on");
    let other = server.try_create(pb::CreateGameRequest { deal: Some(1), ..request }).await;
    assert_refused(other, Code::AlreadyExists, "REQUEST_ID_REUSED");

    let files = std::fs::read_dir(server.folder.path()).unwrap();
    let bytes: Vec<u8> = files.flat_map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
    let stored = String::from_utf8_lossy(&bytes);
    assert!(stored.contains(&first.id));
    assert!([&first.tokens[0], &first.host, "a-request-id"].iter().all(|secret| !stored.contains(secret)));
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn sigterm_ends_open_streams_and_exits_0() {
    let mut server = Server::start().await;
    let mut events = server.create(game(&["", ""], "")).await.watch("", 1).await;
    assert!(Command::new("sh").args(["-c", &format!("kill {}", server.process.id())]).status().unwrap().success());
    assert_refused(events.message().await, Code::Unavailable, "SHUTTING_DOWN");
    assert!(server.process.wait().unwrap().success());
}
