//! Built-in seats, which move by themselves.

use std::{sync::Arc, time::Duration};

use tokio::time::timeout;

use super::{Effort, GameAccess, LiveTable, Pool, Role, Runtime};
use crate::request::{ErrorCode, Refusal, Result};
use crate::{
    agent::{Agent, AgentSpec, SeatReplay, search::SearchBudget},
    game::{Game, Move, State},
};

/// An agent that waits this long gives up its memory, and goes over the game again when it is next to move.
const KEPT_IDLE: Duration = Duration::from_secs(2);

/// Starts a task for each built-in seat. It ends with the game, or when the server stops.
pub(super) fn start(runtime: &Arc<Runtime>, table: Arc<LiveTable>) {
    for (seat, player) in table.record.seats.iter().enumerate() {
        let Some(spec) = player.agent.clone() else { continue };
        let access = GameAccess { runtime: runtime.clone(), table: table.clone(), role: Role::Seat(seat) };
        tokio::spawn(access.play_with(move || spec.build().map_err(Refusal::internal)));
    }
}

impl GameAccess {
    /// Lets the agent that `build` makes play this seat. If it fails, the game is abandoned: the others would wait for ever.
    pub async fn play_with(self, build: impl Fn() -> Result<Box<dyn Agent>>) {
        let Err(error) = play(&self, build).await else { return };
        if !matches!(error.reason, ErrorCode::GameOver | ErrorCode::GameNotFound | ErrorCode::ShuttingDown) {
            let (game, seat) = (&self.table.record.id, self.role.seat());
            tracing::error!(game, seat, %error, "an agent failed; abandoning its game");
            let _ = self.runtime.until_stored(|| self.abandon()).await;
        }
    }
}

async fn play(access: &GameAccess, build: impl Fn() -> Result<Box<dyn Agent>>) -> Result<()> {
    let (runtime, record, seat) = (&access.runtime, &access.table.record, access.seat()?);
    let spec = record.seats[seat].agent.as_ref();
    let pool = if spec.is_some_and(searches) { &runtime.searches } else { &runtime.moves };
    let (effort, seed) = (spec.map_or(Effort::Quick, |spec| Effort::of(spec, 1)), access.table.agent_seed(seat));
    let mut kept = None;
    loop {
        if kept.is_some() && timeout(KEPT_IDLE, access.until_own_turn()).await.is_err() {
            kept = None;
        }
        let game = access.until_own_turn().await?;
        if game.end().is_some() || runtime.stopping.is_cancelled() {
            return Ok(());
        }
        let turn = game.table().turn();
        let new = || build().map(|agent| Box::new(SeatedAgent { agent, seat, seed, effort, seen: None }));
        let thinking = kept.take().map_or_else(new, Ok)?.think(pool, &record.owner, game);
        let (action, seated) = tokio::select! {
            chosen = thinking => chosen?,
            over = access.until(|_| false) => return over.map(drop),
        };
        kept = Some(seated);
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
    effort: Effort,
    seen: Option<State>,
}

impl SeatedAgent {
    pub fn new(spec: &AgentSpec, seat: usize, seed: u64) -> Result<Box<Self>> {
        let agent = spec.build().map_err(Refusal::internal)?;
        Ok(Box::new(Self { agent, seat, seed, effort: Effort::of(spec, 1), seen: None }))
    }

    /// Chooses a move on a thread of `pool`, and comes back with it.
    pub async fn think(mut self: Box<Self>, pool: &Pool, owner: &str, game: Arc<Game>) -> Result<(Move, Box<Self>)> {
        let thinking = pool.run(owner, self.effort, move |cancelled| {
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
        let unseen = &game.events()[state.table().turn() - 1..];
        SeatReplay::new(*state, unseen, self.seat).finish(|event, view| self.agent.observe(event, view));
        *state = *game.state();
        self.agent.act(&state.view(self.seat))
    }
}
