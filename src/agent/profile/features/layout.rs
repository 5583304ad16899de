//! The features of a profile's policies.

use super::other_hands::CLASSES;
use crate::agent::conventions::learnt::{COARSE, GRADES};
use crate::agent::scoring::{ending, features};
use crate::game::{MAX_HAND, RANKS};

/// The next seat, the one after, and any other.
pub const DISTANCES: usize = 3;
const COSTS: usize = 9;

/// The points that a card is expected to cost, on a scale.
#[inline]
pub fn cost_grade(points: f32) -> usize {
    [0.01, 0.04, 0.08, 0.14, 0.25, 0.45, 0.8, 1.5].iter().map(|&step| usize::from(points > step)).sum()
}

features! {
    after ending::LAYOUT;
    LAST_MOVE[6, 2];
    BEST_PLAY[GRADES, COARSE];
    BEST_DISCARD[GRADES, COARSE];
    SURE_CARDS[3, 2];
    /// The mover's trash and its costly cards, by those that may play.
    OWN_HAND[4 * 4, 4];
    THEY_PLAY[DISTANCES, GRADES];
    THEY_MISPLAY[DISTANCES, GRADES];
    THEY_LOSE[DISTANCES, GRADES];
    /// Of its next turn, and of its chop.
    THEIR_COST[DISTANCES * 2, COSTS];
    THEIR_CHOP[DISTANCES * CLASSES, COARSE];
    THEIR_PLAYS[DISTANCES * 4, 4];
    /// Its last copies that no clue has touched, and its trash.
    THEIR_RISKS[DISTANCES * 4, 4];
    /// As the deck runs out: the useful cards of the mover, and of each other seat.
    LATE_CARDS[6 * (DISTANCES + 1), 5];

    /// A play, a discard, a colour clue, a rank clue or the deck; by the tokens, and by the next seat's prospects.
    KIND_AND_TOKENS[5, 9];
    KIND_AND_DANGER[5 * COARSE, COARSE];
    KIND_AND_ENDING[5 * 4, 8];
    KIND_AND_BEST_PLAY[5, GRADES];
    KIND_AND_LEAST_COST[5, COSTS];

    /// All of these by whether the card is played or discarded.
    SLOT[2 * 2, MAX_HAND];
    PLAYABLE[2 * 3, GRADES];
    COUNTED_PLAYABLE[2 * 3, GRADES + 2];
    TRASH[2, GRADES];
    COUNTED_TRASH[2, GRADES + 2];
    CRITICAL[2, GRADES];
    NEXT_PLAY[2 * 2, GRADES];
    QUEUED[2, GRADES];
    CHOP[2 * 2, GRADES];
    KNOWN[2 * 4, RANKS + 1];
    /// Whether it is the likeliest to play, by belief and by counting, the safest to lose, and the oldest untouched.
    BEST_OF_HAND[2, 16];
    UNBLOCKS[2, COARSE];
    DOUBLES[2, COARSE];
    /// By whether it is the cheapest to lose.
    COST[2 * 2, COSTS];
    /// The next seat's prospects before the move and after it, if the card is what it most likely is.
    THEN_GOOD[2 * COARSE, GRADES];
    THEN_BAD[2 * COARSE, GRADES];
    THEN_COST[2 * COSTS, COSTS];

    /// That a play comes before a touched card, and before a called one.
    LEADS_ON[COARSE, COARSE];
    LATE_PLAY[4 * 3, GRADES];
    PLAYED_RANK[RANKS, COARSE];

    CLUE[11, DISTANCES];
    COUNTS[2 * 4, 4];
    /// The class of the newest and the oldest touched card, and of the newly touched.
    FOCUS[4 * 2, CLASSES];
    GOOD[COARSE, GRADES];
    BAD[COARSE, GRADES];
    LOSS[COARSE, GRADES];
    CHOP_LOSS[COARSE, GRADES];
    CHOP_COST[COSTS, COSTS];
    WASTE[COARSE, COARSE];
    MORE_PLAYS[DISTANCES, 9];
    MORE_MISPLAYS[DISTANCES, 9];
    MORE_LINKS[5, 1];
    /// How much likelier the clue makes the true hand seem, beyond what it says.
    FIT[2, 12];
    NEWS[2, 10];
    /// Whether it is the best clue, by plays, by fit and by news, and the first of those.
    BEST_CLUE[16, COARSE];
    CALLED[RANKS, MAX_HAND];
    CARD_TOUCH[2 * 4, CLASSES];
    /// News of its colour, of its rank, or that leaves one identity.
    CARD_NEWS[CLASSES * 3, RANKS];
    CARD_QUEUED[CLASSES * 2, COARSE];
    CARD_BELIEF[CLASSES, 7];
    CARD_PROVED[CLASSES, 8];
    CARD_SLOT[2 * MAX_HAND, 3];
    CHOP_AFTER[CLASSES, 2];
}
