//! What a play clue promises: that its focus will play, once the cards below it have been played.

use arrayvec::ArrayVec;

use super::notes::{NoteSource, Signal};
use crate::game::{Card, CardId, CardIds, CardSet, MAX_PLAYERS};

#[derive(Clone, Copy)]
pub struct Promise {
    pub focus: CardId,
    pub receiver: usize,
    pub source: NoteSource,
    /// The cards in hands just after the clue: clued, unclued, and already on their way to the stacks.
    pub clued: CardIds,
    pub unclued: CardIds,
    pub on_their_way: CardIds,
    /// What that kind of clue may be about.
    pub focusable: CardSet,
    /// What the receiver may still take the focus for, as a card to play and as one to keep.
    pub readings: CardSet,
    pub saves: CardSet,
    /// Whether the receiver has to look for the missing cards in its own hand, for want of a simpler reading.
    pub is_on_receiver: bool,
    /// Whether the keeper of the notes has seen that the clue makes no sense. It then looks no further in its own hand.
    pub is_senseless: bool,
    /// By seat, what was playable when it let a turn pass with no blind play, and when it discarded.
    pub passed: [CardSet; MAX_PLAYERS],
    pub declined: [CardSet; MAX_PLAYERS],
}

impl Promise {
    #[inline]
    pub fn giver(&self) -> usize {
        self.source.mover.into()
    }

    /// The moves made since the clue, when the coming turn is `turn`.
    #[inline]
    pub fn age(&self, turn: usize) -> usize {
        turn - usize::from(self.source.turn) - 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    /// The card would be played anyway.
    Queued,
    Prompt,
    Finesse,
}

/// A card in a hand that has to be played before a clue's focus.
#[derive(Clone, Copy, Debug)]
pub struct ChainLink {
    pub focus: CardId,
    /// What the focus is, if this link holds.
    pub reading: Card,
    pub id: CardId,
    /// What its holder takes it for.
    pub card: Card,
    pub kind: LinkKind,
}

/// The cards that lead from a stack to one reading of a focus.
#[derive(Clone, Debug)]
pub struct PlayChain {
    pub reading: Card,
    pub links: ArrayVec<ChainLink, 8>,
    /// Whether its one link is some other playable card than the one that its holder expects.
    pub is_bluff: bool,
}

impl PlayChain {
    /// The cards that are played only because of this chain.
    #[inline]
    pub fn called(&self) -> CardIds {
        self.links.iter().filter(|link| link.kind != LinkKind::Queued).map(|link| link.id).collect()
    }

    #[inline]
    pub fn count(&self, kind: LinkKind, among: CardIds) -> usize {
        self.links.iter().filter(|link| link.kind == kind && among.contains(link.id)).count()
    }

    /// Of two readings, a seat takes the one that asks less of its own hand.
    #[inline]
    pub fn effort(&self, hand: CardIds) -> usize {
        4 * self.count(LinkKind::Finesse, hand) + self.count(LinkKind::Prompt, hand)
    }

    pub fn signal(&self) -> Signal {
        let has = |kind| self.links.iter().any(|link| link.kind == kind);
        match () {
            () if self.is_bluff => Signal::Bluff,
            () if has(LinkKind::Finesse) => Signal::Finesse,
            () if has(LinkKind::Prompt) => Signal::Prompt,
            () => Signal::PlayClue,
        }
    }
}
