//! What the weights of `h-group` see. Any change here needs a new run of the trainer.

use strum::EnumCount;

use crate::agent::cards::GRADES;
use crate::agent::conventions::h_group::{NoteStatus, Signal};
use crate::agent::scoring::shared::{DISTANCES, LOADS, Successor, WORTHS};
use crate::agent::scoring::{clock, features};

const STATUSES: usize = NoteStatus::COUNT;

features! {
    after clock::LAYOUT;
    // The situation.
    /// By whether it is the early game.
    LAST_SIGNAL[Signal::COUNT + 1, 2];
    /// Plays, by whether one is blind.
    OWN_PLAYS[4, 2];
    /// Protected cards, by whether any card is trash.
    OWN_PROTECTED[6, 2];
    OWN_QUEUED[3, 1];
    /// A card in the next hand, the one after, or a later one.
    CARD[DISTANCES * WORTHS, STATUSES];
    /// A seat's load at each distance, by the worth of its chop.
    HAND[DISTANCES * LOADS, WORTHS + 1];
    SECOND_CHOP[WORTHS + 1, 2];
    /// The useful cards that a seat holds, and how many of them are playable.
    HAND_USEFUL[DISTANCES * 5, 3];
    /// Useful identities that are in no visible hand, and playable ones among them.
    MISSING[8, 4];
    /// Useful identities that still need a clue, by the tokens and discards that are left to pay for them.
    UNGOTTEN[10, 8];

    // A play.
    PLAY_BELIEVED[GRADES, 3];
    PLAY_KNOWN[GRADES, 1];
    /// The lowest rank that it may be, by whether it is believed exactly.
    PLAY_RANK[5, 2];
    /// Whether its successor is in the next hand, by whether it is gotten in any.
    PLAY_LEADS_ON[3, 3];
    /// Whether its successor is in any other hand, by whether it is in the mover's.
    PLAY_FOLLOWED[3, 3];
    /// Whether a copy is in sight, by whether a copy is gotten.
    PLAY_COPIED[3, 3];
    /// Unclued, clued, told, prompted or finessed, by whether it is critical.
    PLAY_STANDING[5, 3];
    /// How many plays are older.
    PLAY_ORDER[3, 1];

    // A discard.
    /// The chop, another unclued card, a clued card, or one on its way; by whether it is believed trash.
    DISCARD_STANDING[4, 2];
    DISCARD_SPARE[GRADES, 1];
    DISCARD_CRITICAL[GRADES, 2];
    DISCARD_PLAYABLE[GRADES, 1];
    DISCARD_RANK[6, 1];

    // Any move.
    /// The worth of a card that a play or a discard chop moves.
    MOVES_CHOP[WORTHS, 2];

    // A clue.
    CLUE_SIGNAL[Signal::COUNT, DISTANCES];
    /// Newly touched cards, by whether it names a rank.
    CLUE_FRESH[4, 2];
    /// Useful cards that it gets, by those that will be played.
    CLUE_GAIN[5, 5];
    /// A card whose status changes.
    CARD_BEFORE[WORTHS, STATUSES];
    CARD_AFTER[WORTHS, STATUSES];
    /// As `HAND`, for a hand that changes.
    HAND_BEFORE[DISTANCES * LOADS, WORTHS + 1];
    HAND_AFTER[DISTANCES * LOADS, WORTHS + 1];
    /// A card that will now be played: its rank, by where its successor is.
    NEW_PLAY[5, Successor::COUNT];
    /// A newly gotten card that may copy a clued card of the mover's, by how narrowly that is known.
    COPY_RISK[4, 1];
    /// Clued cards whose identities narrow.
    NARROWED[4, 1];
    /// How many identities a newly clued card may have.
    VAGUENESS[5, 1];
    /// A blind player's distance, by whether the receiver moves before it.
    BLIND[DISTANCES, 2];
    MISLEADS[1, 1];
}
