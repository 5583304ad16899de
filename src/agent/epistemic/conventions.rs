//! What a clue announces. docs/conventions.md teaches the same rules.

use super::notes::Notes;
use crate::agent::playbook::cards::indexes;
use crate::game::{CardId, CardSet, Clue};

/// A convention, as the announcement that it makes about one card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// "This card is playable, now or after cards that are already announced."
    PlayClue,
    /// "Keep this card: it is critical, a 2 or playable."
    SaveClue,
    /// "This card follows the one that a seat in between has just played on the strength of the clue."
    Finesse,
}

impl Convention {
    pub fn name(self) -> &'static str {
        match self {
            Convention::PlayClue => "play clue",
            Convention::SaveClue => "save clue",
            Convention::Finesse => "finesse",
        }
    }
}

/// The card that a clue is about, and what the clue says that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Announcement {
    pub convention: Convention,
    pub index: usize,
    pub cards: CardSet,
}

/// The common ground against which a clue is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Setting {
    pub playable: CardSet,
    pub trash: CardSet,
    /// What a play clue may point at.
    pub ready: CardSet,
    /// What a save clue may point at.
    pub precious: CardSet,
    /// The giver holds every token, and so may not discard.
    pub forced: bool,
    pub could_clue: bool,
    /// Giver and receiver both follow the conventions.
    pub binding: bool,
}

/// A clue as its receiver gets it.
#[derive(Clone, Copy)]
pub struct Hint {
    pub clue: Clue,
    /// The identities that it touches.
    pub fitting: CardSet,
    /// The hand indexes that it touches.
    pub touched: u8,
}

/// The receiver's notes after a clue, and what the clue announces. `known` gives what a card's earlier clues allow.
#[inline]
pub fn read_clue(
    before: &Notes,
    hand: &[CardId],
    known: impl Fn(CardId) -> CardSet,
    hint: Hint,
    setting: &Setting,
) -> (Notes, Option<Announcement>) {
    let mut after = *before;
    let allowed = |index: usize| CardSet(hint.fitting.0 ^ u32::from(hint.touched >> index & 1).wrapping_sub(1));
    (0..hand.len()).for_each(|index| after.masks[index] &= allowed(index));
    let refuted = after.matching(|_, mask| mask.is_empty());
    indexes(refuted).for_each(|index| after.forget(index, known(hand[index]) & allowed(index)));
    let fresh = hint.touched & !before.touched;
    after.touched |= fresh;
    if setting.binding {
        after.presumed |= fresh;
    }
    if fresh == 0 || refuted != 0 || speaks_for_itself(before, &after, hint.touched, setting) {
        return (after, None);
    }
    let announcement = match before.chop().filter(|chop| fresh >> chop & 1 != 0) {
        Some(_) if setting.forced && matches!(hint.clue, Clue::Rank(_)) => None,
        Some(chop) => save_clue(&after, chop, hint.clue, setting).or_else(|| play_clue(&after, chop, setting)),
        None => play_clue(&after, fresh.ilog2() as usize, setting),
    };
    if let Some(Announcement { convention, index, cards }) = announcement.filter(|_| setting.binding) {
        after.masks[index] = cards;
        after.promised |= u8::from(convention == Convention::PlayClue) << index;
    }
    (after, announcement)
}

/// A clue that shows an already clued card to be playable, or stops a misplay of one, means only that.
#[inline]
fn speaks_for_itself(before: &Notes, after: &Notes, touched: u8, setting: &Setting) -> bool {
    indexes(before.touched & touched).any(|index| {
        let plays = |notes: &Notes| notes.belief(index, setting.trash).is_subset(setting.playable);
        plays(after) != plays(before) && before.promised >> index & 1 == 0
    })
}

/// A rank clue that touches the chop says to keep it, if a card of that rank could need keeping.
#[inline]
fn save_clue(after: &Notes, chop: usize, clue: Clue, setting: &Setting) -> Option<Announcement> {
    let mask = after.masks[chop];
    (matches!(clue, Clue::Rank(_)) && mask.intersects(setting.precious - setting.playable)).then_some(Announcement {
        convention: Convention::SaveClue,
        index: chop,
        cards: mask & (setting.precious | setting.ready),
    })
}

/// Any other clue says that its focus is playable, if it can be: the chop, or else the newest card newly touched.
#[inline]
fn play_clue(after: &Notes, focus: usize, setting: &Setting) -> Option<Announcement> {
    let cards = after.masks[focus] & setting.ready;
    (!cards.is_empty()).then_some(Announcement { convention: Convention::PlayClue, index: focus, cards })
}

/// The card that a finesse asks a seat to play as `needed`: the newest clued card that fits and is not yet
/// announced (a prompt), or else the newest unclued card.
#[inline]
pub fn finesse_card(notes: &Notes, needed: CardSet, playable: CardSet, trash: CardSet) -> Option<usize> {
    let prompted = |&index: &usize| notes.masks[index].intersects(needed);
    let is_free = |&index: &usize| !notes.is_underway(index, playable, trash);
    indexes(notes.presumed).filter(prompted).filter(is_free).last().or_else(|| notes.newest_untouched().filter(is_free))
}
