use super::{Agent, RankedMove, Reason};
use crate::game::{Clue, Move, RANKS, SplitMix, View};

/// Makes a uniformly random legal move.
#[derive(Default)]
pub struct Random {
    seed: u64,
}

impl Agent for Random {
    fn start(&mut self, _view: &View, seed: u64) {
        self.seed = seed;
    }

    fn act(&mut self, view: &View) -> Move {
        let mut dice = SplitMix::new(self.seed, view.turn() as u64);
        let (held, colours) = (view.own_hand().len(), view.variant().colours());
        let cards = if view.may_discard() { 2 * held } else { held };
        let clues = if view.clue_tokens() > 0 { (view.players() - 1) * (colours + RANKS) } else { 0 };
        let deck = usize::from(view.rules().deck_plays && view.deck_left() == 1);
        // Drawing again after a clue that touches nothing is uniform too, and faster than listing the moves.
        loop {
            let pick = dice.below(cards + clues + deck);
            let Some(clue) = pick.checked_sub(cards) else {
                return if pick < held { Move::Play(pick as u8) } else { Move::Discard((pick - held) as u8) };
            };
            if clue == clues {
                return Move::PlayDeck;
            }
            let (to, value) = (view.seat_after(view.seat(), 1 + clue / (colours + RANKS)), clue % (colours + RANKS));
            let clue =
                if value < colours { Clue::Colour(value as u8) } else { Clue::Rank((value - colours + 1) as u8) };
            if view.rules().empty_clues || view.touches(to, clue) != 0 {
                return Move::Clue { to: to as u8, clue };
            }
        }
    }

    fn rank(&mut self, view: &View) -> Vec<RankedMove> {
        let choice = self.act(view);
        let mut moves = view.legal_moves();
        moves.sort_by_key(|&action| action != choice);
        let reason = Reason::believed("Every move has utility 0, so chance decides.", None);
        moves.iter().map(|&action| RankedMove::new(action, 0.0, vec![reason.clone()])).collect()
    }
}
