//! What knowledge forbids, whatever a network prefers.

use super::conventions::learnt::LearntNotes;
use crate::game::{CardSet, Move, View};
use crate::knowledge::{Fact, known_masks};

/// With no more cards than this in the deck, putting off a draw can win a turn.
const STALLING_DECK: usize = 10;
/// From this chance that its receiver misplays next, any clue may be what stops it.
const LIKELY_MISPLAY: f32 = 0.25;

/// Tells which of the `offered` moves may be made. It bars each proved error. While a card is known to play, it also bars
/// each discard that may lose a last copy, and each idle clue. Where that would leave only a gamble with the last life, or
/// nothing, it bars none.
pub fn sound_moves<'a>(
    view: &'a View,
    notes: &'a LearntNotes,
    mut offered: impl Iterator<Item = Move>,
) -> impl Fn(Move) -> bool + 'a {
    let known = known_masks(view);
    let has_play = known.iter().any(|cards| !cards.is_empty() && cards.is_subset(view.playable()));
    let is_safe = |action| match action {
        Move::Play(index) => view.lives_left() > 1 || known[usize::from(index)].is_subset(view.playable()),
        Move::PlayDeck => view.lives_left() > 1,
        _ => true,
    };
    let is_sound = move |known: &[CardSet], action| {
        let is = |index: u8, fact: Fact| known[usize::from(index)].is_subset(fact.cards(view));
        match action {
            Move::Play(index) => !is(index, Fact::Unplayable),
            Move::Discard(index) if has_play && known[usize::from(index)].intersects(view.critical()) => false,
            Move::Discard(index) => !is(index, Fact::Critical) && !is(index, Fact::Playable),
            Move::Clue { to, clue } if has_play && view.deck_left() > STALLING_DECK => {
                let urgent = view.variant().touched_by(clue) & (view.playable() | view.critical());
                // Any clue may keep a partner from discarding a last copy.
                let is_at_risk = |(id, card)| view.critical().contains(card) && !view.is_touched(id);
                view.cards(to.into()).any(|held| urgent.contains(held.1) || is_at_risk(held))
                    || notes.misplay_odds(view, to.into()) > LIKELY_MISPLAY
            }
            Move::Clue { .. } | Move::PlayDeck => true,
        }
    };
    let has_way_out = offered.any(|action| is_sound(&known, action) && is_safe(action));
    move |action| !has_way_out || is_sound(&known, action)
}
