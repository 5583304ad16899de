//! What knowledge forbids, whatever a network prefers.

use super::scoring::ScoredMoves;
use crate::game::{CardSet, Move, View};
use crate::knowledge::{Fact, known_masks};

/// With no more cards than this in the deck, putting off a draw can win a turn.
const STALLING_DECK: usize = 10;

/// Leaves out each proved error. While a card is known to play, it also leaves out each discard that may lose a last copy,
/// and each idle clue. Where that would leave only a gamble with the last life, or nothing, all moves stay.
pub fn without_blunders(view: &View, moves: ScoredMoves) -> ScoredMoves {
    let known = known_masks(view);
    let is = |index: u8, fact: Fact| known[usize::from(index)].is_subset(fact.cards(view));
    let has_play = known.iter().any(|cards| !cards.is_empty() && cards.is_subset(view.playable()));
    let at_stake: CardSet = view.critical().only_if(has_play);
    let is_sound = |&(action, _): &(Move, f64)| match action {
        Move::Play(index) => !is(index, Fact::Unplayable),
        Move::Discard(index) => {
            !is(index, Fact::Critical) && !is(index, Fact::Playable) && !known[usize::from(index)].intersects(at_stake)
        }
        Move::Clue { to, clue } if has_play && view.deck_left() > STALLING_DECK => {
            let urgent = view.variant().touched_by(clue) & (view.playable() | view.critical());
            let is_at_risk = |(id, card)| view.critical().contains(card) && !view.is_touched(id);
            // Any clue may keep a partner from discarding a last copy.
            view.cards(to.into()).any(|held| urgent.contains(held.1) || is_at_risk(held))
        }
        Move::Clue { .. } | Move::PlayDeck => true,
    };
    let sound: ScoredMoves = moves.iter().copied().filter(is_sound).collect();
    let is_safe = |&(action, _): &(Move, f64)| match action {
        Move::Play(index) => view.lives_left() > 1 || is(index, Fact::Playable),
        Move::PlayDeck => view.lives_left() > 1,
        _ => true,
    };
    if sound.iter().any(is_safe) { sound } else { moves }
}
