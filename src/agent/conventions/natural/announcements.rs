//! What a clue announces. docs/conventions.md teaches the same rules.

use super::notes::HandNotes;
use super::signals::Signals;
use crate::agent::cards::prefer;
use crate::agent::conventions::special_suits::focusable;
use crate::game::{CardId, CardSet, Clue, SlotSet, Variant};

/// What a move announces about one card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClueMeaning {
    /// "This card is playable, now or after cards that are already announced."
    PlayClue,
    /// "Keep this card: it is critical, a 2 or playable."
    SaveClue,
    /// "Play this card, though the clue misses it."
    Push,
    /// "Keep your chop, though the clue misses it."
    ChopMove,
    /// The same, said by a discard in place of a play.
    Scream,
}

impl ClueMeaning {
    pub fn name(self) -> &'static str {
        match self {
            ClueMeaning::PlayClue => "a play clue",
            ClueMeaning::SaveClue => "a save clue",
            ClueMeaning::Push => "a push",
            ClueMeaning::ChopMove => "a chop move",
            ClueMeaning::Scream => "a scream",
        }
    }

    #[inline]
    pub fn calls_for_play(self) -> bool {
        matches!(self, ClueMeaning::PlayClue | ClueMeaning::Push)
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
    pub critical: CardSet,
    /// What a play clue may point at.
    pub ready: CardSet,
    /// What a save clue may point at.
    pub precious: CardSet,
    /// The giver holds every token, and so may not discard.
    pub forced: bool,
    pub could_clue: bool,
    /// A clue that touches no new card may say to play one, or to play a chop that is one of the `untouchable`.
    pub has_tempo_clues: bool,
    pub untouchable: CardSet,
    pub signals: Signals,
    /// Conventions are in use.
    pub binding: bool,
}

/// A clue as its receiver gets it.
#[derive(Clone, Copy)]
pub struct ReceivedClue {
    pub clue: Clue,
    /// The identities that it touches, and those of them that it may be about.
    fitting: CardSet,
    focusable: CardSet,
    /// The hand indexes that it touches.
    pub touched: SlotSet,
}

impl ReceivedClue {
    #[inline(always)]
    pub fn new(variant: Variant, clue: Clue, touched: SlotSet) -> ReceivedClue {
        ReceivedClue { clue, fitting: variant.touched_by(clue), focusable: focusable(variant, clue), touched }
    }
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
    after.masks.mark(received.touched, received.fitting);
    let refuted = after.masks.within(CardSet::EMPTY);
    refuted.iter().for_each(|index| after.forget(index, known(hand[index]) & allowed(index)));
    let fresh = received.touched - before.touched;
    after.touched |= fresh;
    after.presumed |= fresh.only_if(context.binding);
    let is_idle = fresh.is_empty() && (context.forced || !context.has_tempo_clues);
    if !refuted.is_empty() || speaks_for_itself(before, &after, received.touched, context) {
        return (after, None);
    }
    let focusable = received.focusable;
    if focusable != received.fitting && received.clue == Clue::Rank(1) && context.binding {
        fresh.iter().for_each(|index| after.masks[index] = prefer(after.masks[index], focusable));
    }
    let play_clue = |focus| play_clue(&after, focus, focusable, context);
    let announcement = match before.chop().filter(|&chop| fresh.contains(chop)) {
        _ if is_idle => None,
        _ if fresh.is_empty() => repeated_clue(before, &after, received.touched, context),
        Some(_) if context.forced && matches!(received.clue, Clue::Rank(_)) => None,
        Some(chop) => save_clue(&after, chop, received.clue, focusable, context).or_else(|| play_clue(chop)),
        None => fresh.newest().and_then(play_clue),
    };
    let announcement = announcement.or_else(|| context.signal(before, &after, received.clue));
    if let Some(announcement) = announcement.filter(|_| context.binding) {
        after.accept(announcement);
    }
    (after, announcement)
}

/// A clue that shows an already clued card to be playable, or stops a misplay of one, means only that.
#[inline]
fn speaks_for_itself(before: &HandNotes, after: &HandNotes, touched: SlotSet, context: &ClueContext) -> bool {
    let (was, is) = (before.plays(context.playable, context.trash), after.plays(context.playable, context.trash));
    !((((was - is) | (is - was)) & before.touched & touched) - before.promised).is_empty()
}

/// A rank clue that touches the chop says to keep it, if a card of that rank could need keeping.
#[inline]
fn save_clue(
    after: &HandNotes,
    chop: usize,
    clue: Clue,
    among: CardSet,
    context: &ClueContext,
) -> Option<Announcement> {
    let mask = after.masks[chop] & among;
    (matches!(clue, Clue::Rank(_)) && mask.intersects(context.precious - context.playable)).then_some(Announcement {
        meaning: ClueMeaning::SaveClue,
        index: chop,
        cards: mask & (context.precious | context.ready),
    })
}

/// A clue that touches no new card says to play the newest of them that could be played. One that only repeats what the
/// hand was told calls first for a chop that no clue can touch.
#[inline]
fn repeated_clue(
    before: &HandNotes,
    after: &HandNotes,
    touched: SlotSet,
    context: &ClueContext,
) -> Option<Announcement> {
    let is_repeat = (after.masks.changed_from(&before.masks) & touched).is_empty();
    let hidden = (context.untouchable & context.playable).only_if(is_repeat);
    let waiting = after.masks.meeting(context.ready) - after.promised - after.plays(context.playable, context.trash);
    let on_chop = before.chop().and_then(|chop| play_clue(after, chop, hidden, context));
    on_chop.or_else(|| play_clue(after, (waiting & touched).newest()?, context.ready, context))
}

/// Any other clue says that its focus is playable, if it can be: the chop, or else the newest card newly touched.
#[inline]
fn play_clue(after: &HandNotes, focus: usize, among: CardSet, context: &ClueContext) -> Option<Announcement> {
    let cards = after.masks[focus] & among & context.ready;
    (!cards.is_empty()).then_some(Announcement { meaning: ClueMeaning::PlayClue, index: focus, cards })
}
