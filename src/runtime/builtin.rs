//! Built-in seats, which move by themselves.

use std::{sync::Arc, time::Duration};

use super::{Error, LiveTable, Pool, Reason, Result, Role, Runtime, Visit};
use crate::{
    agent::{Agent, AgentSpec},
    game::{Game, Move, State},
};

/// How long a seat waits before it offers its move again to a database that failed.
pub(super) const STORE_RETRY: Duration = Duration::from_secs(1);

/// Starts a task for each built-in seat. It ends with the game, or when the server stops.
pub(super) fn start(runtime: &Arc<Runtime>, table: Arc<LiveTable>) {
    for (seat, player) in table.record.seats.iter().enumerate() {
        let Some(spec) = player.agent.clone() else { continue };
        let visit = Visit { runtime: runtime.clone(), table: table.clone(), role: Role::Seat(seat) };
        tokio::spawn(async move {
            let Err(error) = play(&visit, seat, &spec).await else { return };
            if !matches!(error.reason, Reason::GameOver | Reason::GameNotFound | Reason::ShuttingDown) {
                // The others would wait for this seat for ever.
                tracing::error!(game = visit.table.record.id, seat, %error, "an agent failed; abandoning its game");
                let _ = visit.abandon().await;
            }
        });
    }
}

async fn play(visit: &Visit, seat: usize, spec: &AgentSpec) -> Result<()> {
    let runtime = &visit.runtime;
    let mut sitter = Sitter::new(spec, seat, visit.table.agent_seed(seat))?;
    loop {
        let game = visit.until_own_turn().await?;
        if game.end().is_some() || runtime.stopping.is_cancelled() {
            return Ok(());
        }
        let turn = game.table().turn();
        let thinking = sitter.think(&runtime.moves, game);
        let action;
        (action, sitter) = tokio::select! {
            chosen = thinking => chosen?,
            over = visit.until(|_| false) => return over.map(drop),
        };
        while let Err(error) = visit.act(turn, action).await {
            if error.reason != Reason::StorageFailed {
                return Err(error);
            }
            if runtime.stopping.run_until_cancelled(tokio::time::sleep(STORE_RETRY)).await.is_none() {
                return Ok(());
            }
        }
    }
}

/// An agent, and how far it has followed the game.
pub(super) struct Sitter {
    agent: Box<dyn Agent>,
    seat: usize,
    seed: u64,
    seen: Option<State>,
}

impl Sitter {
    pub fn new(spec: &AgentSpec, seat: usize, seed: u64) -> Result<Box<Self>> {
        Ok(Box::new(Self { agent: spec.build().map_err(Error::internal)?, seat, seed, seen: None }))
    }

    /// Chooses a move on a thread of `pool`, and comes back with it.
    pub async fn think(mut self: Box<Self>, pool: &Pool, game: Arc<Game>) -> Result<(Move, Box<Self>)> {
        let thinking = pool.run(move |cancelled| {
            self.agent.cancel_on(cancelled.clone());
            Ok((self.choose(&game), self))
        });
        thinking.await
    }

    fn choose(&mut self, game: &Game) -> Move {
        let state = self.seen.get_or_insert_with(|| {
            self.agent.start(&game.start().view(self.seat), self.seed);
            *game.start()
        });
        for event in &game.events()[state.table().turn() - 1..] {
            state.redo(event);
            self.agent.observe(event, &state.view(self.seat));
        }
        self.agent.act(&state.view(self.seat))
    }
}
