//! What the network for strangers sees. Any change here needs a new run of its recipe.

use strum::EnumCount;

use crate::agent::partners::{DiscardHabit, GambleHabit};
use crate::agent::scoring::{clock, features};

/// The least probability of each level above 0. It is finest near 0 and 1, where lives are at stake.
const STEPS: [f32; LEVELS - 1] = [0.005, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.92, 0.98, 0.9995];
const LEVELS: usize = 13;
pub const THIRDS: usize = 3;
const FIFTHS: usize = 5;
/// The next seat, and any later one.
const DISTANCES: usize = 2;
const WORTHS: usize = CardWorth::COUNT;
const INSIGHTS: usize = Insight::COUNT;

#[inline]
pub fn level(chance: f32) -> usize {
    STEPS.iter().filter(|&&step| chance >= step).count()
}

/// Unlikely, in doubt, or likely.
#[inline]
pub fn third(chance: f32) -> usize {
    usize::from(chance >= 0.2) + usize::from(chance >= 0.75)
}

#[inline]
pub fn fifth(chance: f32) -> usize {
    [0.05, 0.25, 0.55, 0.85].iter().filter(|&&step| chance >= step).count()
}

/// What a card in sight is worth to the team. The first class that fits is taken.
#[derive(Clone, Copy, Default, PartialEq, Eq, EnumCount)]
pub enum CardWorth {
    #[default]
    Trash,
    /// Another copy is about to be played.
    Covered,
    PlayableAndHeldTwice,
    PlayableLastCopy,
    Playable,
    /// One away from playable, and the missing card is about to be played.
    NextInLine,
    NextInLineLastCopy,
    LastCopyOneAway,
    Five,
    LastCopy,
    HeldTwice,
    OneAway,
    Three,
    Four,
}

/// What its holder can prove about a card.
#[derive(Clone, Copy, Default, PartialEq, Eq, EnumCount)]
pub enum Insight {
    #[default]
    Unclued,
    /// Clued, with many identities left.
    Colour,
    Rank,
    OneOfTwo,
    Exact,
    LikelyPlayable,
    Playable,
    Trash,
}

features! {
    after clock::LAYOUT;
    // The next seat's habits, and the previous seat's, which is the one that guards the own hand.
    FOCUS[6, FIFTHS];
    LITERAL[FIFTHS, 1];
    UNKNOWN[FIFTHS, 1];
    WARNS[FIFTHS, 1];
    PREVIOUS_WARNS[FIFTHS, 1];
    BLIND[FIFTHS, 1];
    DISCARDS[DiscardHabit::COUNT, THIRDS];
    GAMBLES[GambleHabit::COUNT, THIRDS];
    CHATTER[FIFTHS, FIFTHS];
    DEFERS[FIFTHS, 1];
    /// How well the models foresee the worst-read partner, by the partners' misplays.
    FORESIGHT[8, 3];
    TURN[8, 1];

    // The hands.
    /// The best odds of an own play, by how many cards are likely to play.
    OWN_BEST_PLAY[LEVELS, 3];
    OWN_SAFEST[LEVELS, THIRDS];
    /// The expected number of playable own cards that are not yet likely to be played, in thirds.
    OWN_WAITING[6, 1];
    MISSING[8, 4];
    CARD[DISTANCES * WORTHS, INSIGHTS * THIRDS];
    CARD_AGE[WORTHS, 6];
    CARD_DISCARD[DISTANCES * WORTHS, FIFTHS];
    NEXT_MOVE[DISTANCES * FIFTHS, FIFTHS];
    MISPLAYS[DISTANCES * LEVELS, 3];
    LOSES_CRITICAL[DISTANCES, LEVELS];

    // Any move.
    /// The cards in a deck that is nearly out and whether the move draws one, by the lives and a desperate partner.
    ENDING[2 * 5, 3 * THIRDS];

    // A play.
    PLAY_BELIEVED[LEVELS, 3];
    PLAY_COUNTED[LEVELS, 1];
    PLAY_LOSES_CRITICAL[LEVELS, 1];
    PLAY_RANK[5, 1];
    /// Whether its successor is in another hand, by whether its holder would then know to play it.
    PLAY_LEADS_ON[FIFTHS, FIFTHS];
    /// Whether another seat is about to play a copy, by whether one is in sight.
    PLAY_COPIED[FIFTHS, THIRDS];
    PLAY_EXPECTED[THIRDS, 2];
    PLAY_CRITICAL[THIRDS, 1];
    /// How many own cards are likelier to play.
    PLAY_ORDER[3, 1];

    // A discard.
    DISCARD_CRITICAL[LEVELS, 1];
    /// Half the expected points that it puts out of reach.
    DISCARD_COST[LEVELS, 1];
    DISCARD_TRASH[LEVELS, 1];
    DISCARD_SPARE[LEVELS, 1];
    DISCARD_PLAYABLE[LEVELS, 1];
    /// The odds of a 2 or 3 that is needed and has no copy in sight.
    DISCARD_LOW[LEVELS, 1];
    DISCARD_AGE[6, 2];
    /// Whether partners watch this card, by whether they expect it to be played.
    DISCARD_EXPECTED[THIRDS, THIRDS];
    /// How many own cards are safer to discard.
    DISCARD_ORDER[4, 1];

    // A clue: the receiver's cards and forecast, before and after.
    CLUE_RECEIVER[3, 2];
    CLUE_RECEIVER_LITERAL[FIFTHS, THIRDS];
    /// Newly touched cards, by the cards whose identities narrow.
    CLUE_FRESH[4, 6];
    /// Touched cards that could be playable and are not, by whether the newest and the oldest touched card play.
    CLUE_TEMPTS[3, 4];
    CARD_BEFORE[WORTHS, INSIGHTS * THIRDS];
    CARD_AFTER[WORTHS, INSIGHTS * THIRDS];
    DISCARD_BEFORE[WORTHS, FIFTHS];
    DISCARD_AFTER[WORTHS, FIFTHS];
    NEXT_MOVE_BEFORE[FIFTHS, FIFTHS];
    NEXT_MOVE_AFTER[FIFTHS, FIFTHS];
    /// The expected plays that it adds, in quarters.
    NEW_PLAYS[11, DISTANCES];
    NEW_MISPLAYS[LEVELS, 3];
    FEWER_MISPLAYS[FIFTHS, 3];
    HELD_BACK[FIFTHS, 1];
    MISPLAYS_TWICE[LEVELS, 1];
    MISPLAYS_CRITICAL[LEVELS, 1];
    LOSES_CRITICAL_BEFORE[LEVELS, DISTANCES];
    LOSES_CRITICAL_AFTER[LEVELS, DISTANCES];
    /// A card that will now be played: its rank, by whether its successor is in sight.
    NEW_PLAY[5, 2];
    /// The odds that the mover holds a copy of such a card, and expects to play it.
    COPY_RISK[FIFTHS, 1];
}
