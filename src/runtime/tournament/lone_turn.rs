//! One turn of a recorded game, put to a bot outside any tournament.

use std::{sync::Arc, time::Duration};

use super::{
    BotConnections, SeatView, Turn,
    link::{BotChoice, TurnOutcome},
};
use crate::game::{Game, Move};

/// The name of the turn's game.
pub const LONE_GAME_ID: &str = "recorded";

/// A move and its note, or why the answer is no legal move.
pub type LoneAnswer = Result<(Move, String), String>;

impl BotConnections {
    /// Gives the answer of the seat to move in `game`, or why there is none. The bot has `start_time` to
    /// connect, and again on top of `move_time`.
    pub async fn ask_once(
        &self,
        mut game: Game,
        agent_seed: u64,
        [move_time, start_time]: [Duration; 2],
    ) -> Result<LoneAnswer, String> {
        let (table, seat) = (*game.table(), game.table().to_move());
        // HLE's vectors are made by repeating the moves, for which a clued card needs some face. The bot never sees it.
        for &id in table.hand(seat) {
            table.possible(id).iter().take(1).for_each(|card| game.suppose(id, card));
        }
        let link =
            self.pick(|_| true, start_time).await.map_err(|_| format!("did not connect within {start_time:?}"))?;
        let (game, game_id) = (Arc::new(game), LONE_GAME_ID.into());
        let view =
            SeatView { game_id, game: game.clone(), observations: Arc::default(), seat, agent_seed, last_turn_sent: 0 };
        let (grace, refusal) = (Duration::ZERO, String::new());
        let turn = Turn { id: 1, view, move_time, start_time, grace, advice_allowed: true, refusal };
        let answer = match link.ask(turn, true).await {
            TurnOutcome::Answered(answer) => answer,
            TurnOutcome::TimedOut(time) => return Err(format!("gave no answer within {time:?}")),
            TurnOutcome::Lost { .. } => return Err("lost its connection without answering".to_owned()),
        };
        if let BotChoice::Failure(cause) = answer.choice {
            return Err(format!("gave no move: {cause}"));
        }
        let action = answer.choice.legal_move(&game.state().view(seat));
        Ok(action.map(|action| (action, answer.note)).map_err(|cause| format!("gave no legal move: {cause}")))
    }
}
