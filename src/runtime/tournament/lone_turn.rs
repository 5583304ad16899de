//! Turns that are put to a bot outside any tournament.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;

use super::{
    BotConnections, GameOver, SeatView, Turn,
    link::{BotChoice, Link, TurnOutcome},
};
use crate::game::{Game, Move};

/// The name of a recorded turn's game.
pub const LONE_GAME_ID: &str = "recorded";

/// A move and its note, or why the answer is no legal move.
pub type LoneAnswer = Result<(Move, String), String>;

impl BotConnections {
    /// Waits for the bot to connect. The error continues "the bot".
    pub async fn arrived(&self, patience: Duration) -> Result<(), String> {
        self.any(patience).await.map(drop)
    }

    async fn any(&self, patience: Duration) -> Result<Arc<Link>, String> {
        self.pick(|_| true, patience).await.map_err(|_| format!("did not connect within {patience:?}"))
    }
}

/// A bot's seat in a game that is kept elsewhere.
pub struct LoneSeat {
    game_id: Arc<str>,
    seat: usize,
    agent_seed: u64,
    /// The connection that was asked last, and on which turn.
    asked: Mutex<Option<(Arc<Link>, usize)>>,
}

impl LoneSeat {
    pub fn new(game_id: &str, seat: usize, agent_seed: u64) -> LoneSeat {
        LoneSeat { game_id: game_id.into(), seat, agent_seed, asked: Mutex::default() }
    }

    fn view(&self, game: &Game, last_turn_sent: usize) -> SeatView {
        let LoneSeat { seat, agent_seed, .. } = *self;
        let (table, mut game) = (game.table(), game.seen_by(Some(seat)));
        // HLE's vectors are made by repeating the moves, for which a clued card needs some face. The bot never sees it.
        for &id in table.hand(seat) {
            table.possible(id).iter().take(1).for_each(|card| game.suppose(id, card));
        }
        let (game_id, game, observations) = (self.game_id.clone(), Arc::new(game), Arc::default());
        SeatView { game_id, game, observations, seat, agent_seed, last_turn_sent }
    }

    /// Gives the answer to the seat's turn, or why there is none. A connection's first answer has `start_time` on top
    /// of `move_time`.
    pub async fn ask(
        &self,
        connected: &BotConnections,
        game: &Game,
        [move_time, start_time]: [Duration; 2],
    ) -> Result<LoneAnswer, String> {
        // A late answer must fit no later turn.
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let earlier = self.asked.lock().clone();
        let (link, last_turn_sent) =
            match earlier.filter(|(link, _)| connected.count(|it| std::ptr::eq(it, &**link)) > 0) {
                Some(earlier) => earlier,
                None => (connected.any(move_time).await?, 0),
            };
        *self.asked.lock() = Some((link.clone(), game.table().turn()));
        let (id, view) = (NEXT_ID.fetch_add(1, Ordering::Relaxed), self.view(game, last_turn_sent));
        let turn =
            Turn { id, view, move_time, start_time, grace: move_time, advice_allowed: true, refusal: String::new() };
        let answer = match link.ask(turn, true).await {
            TurnOutcome::Answered(answer) => answer,
            TurnOutcome::TimedOut(time) => return Err(format!("gave no answer within {time:?}")),
            TurnOutcome::Lost { .. } => return Err("lost its connection without answering".to_owned()),
        };
        if let BotChoice::Failure(cause) = answer.choice {
            return Err(format!("gave no move: {cause}"));
        }
        let action = answer.choice.legal_move(&game.state().view(self.seat));
        Ok(action.map(|action| (action, answer.note)).map_err(|cause| format!("gave no legal move: {cause}")))
    }

    /// Tells a bot that has had a turn that the game is over.
    pub fn finish(&self, game: &Game) {
        let mut game = game.clone();
        game.terminate();
        if let Some((link, turn)) = self.asked.lock().take() {
            let view = self.view(&game, turn.min(game.table().turn()));
            link.tell(GameOver { number: 0, views: vec![view], forfeit: None });
        }
    }
}
