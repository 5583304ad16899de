//! What a clue announces. docs/conventions.md teaches the same rules.

use super::notes::HandNotes;
use crate::game::{CardId, CardSet, Clue, SlotSet};

/// What a clue announces about one card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClueMeaning {
    /// "This card is playable, now or after cards that are already announced."
    PlayClue,
    /// "Keep this card: it is critical, a 2 or playable."
    SaveClue,
}

impl ClueMeaning {
    pub fn name(self) -> &'static str {
        match self {
            ClueMeaning::PlayClue => "a play clue",
            ClueMeaning::SaveClue => "a save clue",
        }
    }
}

/// The card that a clue is about, and what the clue says that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Announcement {
    pub meaning: ClueMeaning,
    pub index: usize,
    pub cards: CardSet,
}

/// What the table believes, against which a clue is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClueContext {
    pub playable: CardSet,
    pub trash: CardSet,
    /// What a play clue may point at.
    pub ready: CardSet,
    /// What a save clue may point at.
    pub precious: CardSet,
    /// The giver holds every token, and so may not discard.
    pub forced: bool,
    pub could_clue: bool,
    /// Conventions are in use.
    pub binding: bool,
}

/// A clue as its receiver gets it.
#[derive(Clone, Copy)]
pub struct ReceivedClue {
    pub clue: Clue,
    /// The identities that it touches.
    pub fitting: CardSet,
    /// The hand indexes that it touches.
    pub touched: SlotSet,
}

/// The receiver's notes after a clue, and what the clue announces. `known` gives what a card's earlier clues allow.
#[inline]
pub fn read_clue(
    before: &HandNotes,
    hand: &[CardId],
    known: impl Fn(CardId) -> CardSet,
    received: ReceivedClue,
    context: &ClueContext,
) -> (HandNotes, Option<Announcement>) {
    let mut after = *before;
    let allowed = |index: usize| received.fitting.or_complement(received.touched.contains(index));
    (0..hand.len()).for_each(|index| after.masks[index] &= allowed(index));
    let refuted = after.matching(|_, mask| mask.is_empty());
    refuted.iter().for_each(|index| after.forget(index, known(hand[index]) & allowed(index)));
    let fresh = received.touched - before.touched;
    after.touched |= fresh;
    if context.binding {
        after.presumed |= fresh;
    }
    if fresh.is_empty() || !refuted.is_empty() || speaks_for_itself(before, &after, received.touched, context) {
        return (after, None);
    }
    let announcement = match before.chop().filter(|&chop| fresh.contains(chop)) {
        Some(_) if context.forced && matches!(received.clue, Clue::Rank(_)) => None,
        Some(chop) => save_clue(&after, chop, received.clue, context).or_else(|| play_clue(&after, chop, context)),
        None => fresh.newest().and_then(|newest| play_clue(&after, newest, context)),
    };
    if let Some(Announcement { meaning, index, cards }) = announcement.filter(|_| context.binding) {
        after.masks[index] = cards;
        after.promised |= SlotSet::of(index).only_if(meaning == ClueMeaning::PlayClue);
    }
    (after, announcement)
}

/// A clue that shows an already clued card to be playable, or stops a misplay of one, means only that.
#[inline]
fn speaks_for_itself(before: &HandNotes, after: &HandNotes, touched: SlotSet, context: &ClueContext) -> bool {
    (before.touched & touched).iter().any(|index| {
        let plays = |notes: &HandNotes| notes.belief(index, context.trash).is_subset(context.playable);
        plays(after) != plays(before) && !before.promised.contains(index)
    })
}

/// A rank clue that touches the chop says to keep it, if a card of that rank could need keeping.
#[inline]
fn save_clue(after: &HandNotes, chop: usize, clue: Clue, context: &ClueContext) -> Option<Announcement> {
    let mask = after.masks[chop];
    (matches!(clue, Clue::Rank(_)) && mask.intersects(context.precious - context.playable)).then_some(Announcement {
        meaning: ClueMeaning::SaveClue,
        index: chop,
        cards: mask & (context.precious | context.ready),
    })
}

/// Any other clue says that its focus is playable, if it can be: the chop, or else the newest card newly touched.
#[inline]
fn play_clue(after: &HandNotes, focus: usize, context: &ClueContext) -> Option<Announcement> {
    let cards = after.masks[focus] & context.ready;
    (!cards.is_empty()).then_some(Announcement { meaning: ClueMeaning::PlayClue, index: focus, cards })
}
