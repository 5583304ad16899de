//! Built-in seats, which move by themselves.

use std::sync::Arc;

use super::{GameAccess, LiveTable, Pool, Role, Runtime};
use crate::request::{ErrorCode, Refusal, Result};
use crate::{
    agent::{Agent, AgentSpec, search::SearchBudget},
    game::{Game, Move, State},
};

/// Starts a task for each built-in seat. It ends with the game, or when the server stops.
pub(super) fn start(runtime: &Arc<Runtime>, table: Arc<LiveTable>) {
    for (seat, player) in table.record.seats.iter().enumerate() {
        let Some(spec) = &player.agent else { continue };
        let access = GameAccess { runtime: runtime.clone(), table: table.clone(), role: Role::Seat(seat) };
        tokio::spawn(access.play_with(spec.build().map_err(Refusal::internal)));
    }
}

impl GameAccess {
    /// Lets `agent` play this seat. If it fails, the game is abandoned: the others would wait for ever.
    pub async fn play_with(self, agent: Result<Box<dyn Agent>>) {
        let Err(error) = play(&self, agent).await else { return };
        if !matches!(error.reason, ErrorCode::GameOver | ErrorCode::GameNotFound | ErrorCode::ShuttingDown) {
            let (game, seat) = (&self.table.record.id, self.role.seat());
            tracing::error!(game, seat, %error, "an agent failed; abandoning its game");
            let _ = self.runtime.until_stored(|| self.abandon()).await;
        }
    }
}

async fn play(access: &GameAccess, agent: Result<Box<dyn Agent>>) -> Result<()> {
    let (runtime, seat) = (&access.runtime, access.seat()?);
    let mut seated = Box::new(SeatedAgent { agent: agent?, seat, seed: access.table.agent_seed(seat), seen: None });
    let searching = access.table.record.seats[seat].agent.as_ref().is_some_and(searches);
    let pool = if searching { &runtime.searches } else { &runtime.moves };
    loop {
        let game = access.until_own_turn().await?;
        if game.end().is_some() || runtime.stopping.is_cancelled() {
            return Ok(());
        }
        let turn = game.table().turn();
        let thinking = seated.think(pool, game);
        let action;
        (action, seated) = tokio::select! {
            chosen = thinking => chosen?,
            over = access.until(|_| false) => return over.map(drop),
        };
        runtime.until_stored(|| access.act(turn, action)).await?;
    }
}

pub(super) fn searches(agent: &AgentSpec) -> bool {
    SearchBudget::of(agent).0 > 0
}

/// An agent, and how far it has followed the game.
pub(super) struct SeatedAgent {
    agent: Box<dyn Agent>,
    seat: usize,
    seed: u64,
    seen: Option<State>,
}

impl SeatedAgent {
    pub fn new(spec: &AgentSpec, seat: usize, seed: u64) -> Result<Box<Self>> {
        Ok(Box::new(Self { agent: spec.build().map_err(Refusal::internal)?, seat, seed, seen: None }))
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
