use super::{Explainer, MoveDistribution, Policy, RankedMove, Reason, Stance};
use crate::game::{Clue, Move, RANKS, SplitMix, View};

/// Makes a uniformly random legal move.
#[derive(Clone, Copy)]
pub struct Random;

impl Policy for Random {
    fn distribution(&self, view: &View) -> MoveDistribution {
        MoveDistribution::uniform(view.legal_moves().iter().copied())
    }

    fn choose(&self, view: &View, rng: &mut SplitMix) -> Move {
        let (held, colours) = (view.own_hand().len(), view.variant().colours());
        let cards = if view.may_discard() { 2 * held } else { held };
        let clues = if view.clue_tokens() > 0 { (view.players() - 1) * (colours + RANKS) } else { 0 };
        let deck = usize::from(view.rules().deck_plays && view.deck_left() == 1);
        // Drawing again after a clue that touches nothing is uniform too, and faster than listing the moves.
        loop {
            let pick = rng.below(cards + clues + deck);
            let Some(clue) = pick.checked_sub(cards) else {
                return if pick < held { Move::Play(pick as u8) } else { Move::Discard((pick - held) as u8) };
            };
            if clue == clues {
                return Move::PlayDeck;
            }
            let (to, value) = (view.seat_after(view.seat(), 1 + clue / (colours + RANKS)), clue % (colours + RANKS));
            let clue =
                if value < colours { Clue::Colour(value as u8) } else { Clue::Rank((value - colours + 1) as u8) };
            let action = Move::Clue { to: to as u8, clue };
            if view.check(action).is_ok() {
                return action;
            }
        }
    }

    fn explainer(&self) -> Option<&dyn Explainer> {
        Some(self)
    }
}

impl Explainer for Random {
    fn rank(&self, view: &View, rng: &mut SplitMix) -> Vec<RankedMove> {
        let choice = self.choose(view, rng);
        let mut moves = view.legal_moves();
        moves.sort_by_key(|&action| action != choice);
        let reason = Reason::opinion(Stance::For, "Every move has utility 0, so chance decides.");
        moves.iter().map(|&action| RankedMove::new(action, 0.0, vec![reason.clone()])).collect()
    }
}
