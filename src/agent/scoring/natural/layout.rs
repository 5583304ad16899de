//! What the weights of `epistemic` see. Any change here needs a new run of the trainer.

use strum::EnumCount;

use crate::agent::cards::GRADES;
use crate::agent::conventions::natural::CardStatus;
use crate::agent::scoring::shared::{DISTANCES, LOADS, Successor, WORTHS};
use crate::agent::scoring::{ending, features};

const STATUSES: usize = CardStatus::COUNT;

#[derive(Clone, Copy, EnumCount)]
pub enum LastMove {
    ClueToAnother,
    ClueToMover,
    DiscardForOnlyToken,
    Discard,
    PlayWithoutTokens,
    Play,
    None,
}

#[derive(Clone, Copy, EnumCount)]
pub enum DiscardStanding {
    Chop,
    UnwarnedChop,
    OtherUnclued,
    Clued,
    Promised,
}

#[derive(Clone, Copy, EnumCount)]
pub enum ClueKind {
    NoNewCard,
    NoAnnouncement,
    Play,
    Save,
    Push,
    ChopMove,
}

features! {
    after ending::LAYOUT;
    // The situation.
    LAST_MOVE[LastMove::COUNT, 1];
    /// Sure plays, by whether one of them is only the mover's secret.
    OWN_PLAYS[4, 2];
    /// Clued cards, by whether any card is trash.
    OWN_CLUED[6, 2];
    OWN_QUEUED[3, 1];
    /// An own clued card: the lowest rank that it may be, by its identities.
    OWN_CARD[5, 4];
    /// Which of a push, a chop move and a scream can be given.
    SIGNALS[8, 1];
    /// A card in the next hand, or in a later one.
    NEXT_CARD[WORTHS, STATUSES];
    LATER_CARD[WORTHS, STATUSES];
    /// A seat's load at each distance, by the worth of its chop.
    HAND[DISTANCES * LOADS, WORTHS + 1];
    SECOND_CHOP[WORTHS + 1, 1];
    /// The useful cards that a seat holds, and how many of them are playable.
    HAND_USEFUL[DISTANCES * 5, 3];
    /// Useful identities that are in no visible hand, and playable ones among them.
    MISSING[8, 4];

    // A play.
    PLAY_BELIEVED[GRADES, 3];
    /// Without the identities that a partner would have clued.
    PLAY_LIKELY[GRADES, 1];
    PLAY_ANNOUNCED[GRADES, 1];
    PLAY_KNOWN[GRADES, 1];
    PLAY_LOSES_CRITICAL[GRADES, 1];
    /// The lowest rank that it may be, by whether it is believed exactly.
    PLAY_RANK[5, 2];
    /// Whether its successor is in the next hand, by whether it is clued in any.
    PLAY_LEADS_ON[3, 3];
    /// Whether its successor is in any other hand, by whether it is in the mover's.
    PLAY_FOLLOWED[3, 3];
    /// Whether a copy is in sight, by whether a copy is clued.
    PLAY_COPIED[3, 3];
    PLAY_CRITICAL[3, 1];
    /// Unclued, clued or promised, by whether the table expects the play.
    PLAY_STANDING[3, 2];
    /// How many sure plays are older.
    PLAY_ORDER[3, 1];

    // A discard.
    /// By whether the table sees it as trash.
    DISCARD_STANDING[DiscardStanding::COUNT, 2];
    DISCARD_TRASH[GRADES, 1];
    DISCARD_SPARE[GRADES, 1];
    DISCARD_CRITICAL[GRADES, 2];
    DISCARD_PLAYABLE[GRADES, 1];
    DISCARD_RANK[6, 1];
    /// Without the identities that a partner would have clued.
    DISCARD_LIKELY_SPARE[GRADES, 1];
    DISCARD_LIKELY_CRITICAL[GRADES, 1];
    DISCARD_LIKELY_PLAYABLE[GRADES, 1];
    /// The worth of the chop that it moves.
    SCREAM[WORTHS, 1];

    // A clue.
    /// What it announces, by the receiver's distance.
    CLUE_KIND[ClueKind::COUNT, DISTANCES];
    /// Newly touched cards, by whether it names a rank.
    CLUE_FRESH[4, 2];
    /// A card whose status changes.
    CARD_BEFORE[WORTHS, STATUSES];
    CARD_AFTER[WORTHS, STATUSES];
    /// As `HAND`, for the receiver.
    HAND_AFTER[DISTANCES * LOADS, WORTHS + 1];
    HAND_BEFORE[DISTANCES * LOADS, WORTHS + 1];
    /// A card that will now be played: its rank, by where its successor is.
    NEW_PLAY[5, Successor::COUNT];
    /// A newly clued card that may copy a clued card of the mover's, by how narrowly that is known.
    COPY_RISK[3, 1];
    /// Clued cards whose identities narrow.
    NARROWED[4, 1];

    // A seat without conventions, as it stands and after a clue.
    /// The worth of the card that counting makes safest to discard, by how safe it seems; next seat, then later ones.
    SAFEST[2 * WORTHS, 4];
    SAFEST_BEFORE[2 * WORTHS, 4];
    SAFEST_AFTER[2 * WORTHS, 4];
    /// The odds of the card that counting makes most likely to play, by whether it would, is trash, or neither.
    BOLDEST[2 * GRADES, 4];
    BOLDEST_BEFORE[2 * GRADES, 4];
    BOLDEST_AFTER[2 * GRADES, 4];

    // For the critic alone: the mover's hand, as the next seat sees it.
    MOVER_CARD[WORTHS, STATUSES];
    MOVER_HAND[LOADS, WORTHS + 1];
}
