//! What the weights of `hat` see. Any change here needs a new run of the trainer.

use crate::agent::cards::GRADES;
use crate::agent::scoring::{ending, features};

/// How many seats after the mover are told apart.
const DISTANCES: usize = 5;

/// What a seat knows of the card that it could best discard.
#[derive(Clone, Copy)]
pub enum DiscardSafety {
    MayBeCritical,
    NotCritical,
    Spare,
    Trash,
}

features! {
    after ending::LAYOUT;
    // The situation.
    /// Sure plays, by whether the hand has sure trash.
    OWN_PLAYS[4, 2];
    /// Cards that are surely useful, by cards that may be playable.
    OWN_USEFUL[5, 3];
    /// At each distance: plays that the seat knows and plays that it does not, by what it could discard.
    HAND[DISTANCES * 9, 4];
    /// At each distance: useful cards that no other hand has, by whether the deck is nearly out.
    HAND_BURDEN[DISTANCES * 5, 2];

    // A play.
    PLAY_CHANCE[GRADES, 3];
    PLAY_LOSES_CRITICAL[GRADES, 1];
    /// The lowest rank that it may be, by whether it is known exactly.
    PLAY_RANK[5, 2];
    /// The distance of the first seat that holds its successor; by whether that seat knows.
    PLAY_LEADS_TO[DISTANCES + 2, 2];
    /// Whether a copy is in sight, by whether it is the last copy.
    PLAY_COPIED[3, 3];

    // A discard.
    /// How many cards the table knows to be trash, if this is one.
    DISCARD_CODED[4, 1];
    DISCARD_TRASH[GRADES, 1];
    DISCARD_SPARE[GRADES, 1];
    DISCARD_CRITICAL[GRADES, 1];
    DISCARD_PLAYABLE[GRADES, 1];
    DISCARD_RANK[6, 1];

    // The clue.
    /// As `HAND`, once the clue is decoded.
    HAND_AFTER[DISTANCES * 9, 4];
    /// Useful cards in sight that their holders do not know exactly.
    CLUE_NEED[10, 1];
}
