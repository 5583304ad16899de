//! The habits of a generated bot, and how a number draws them.

use strum::VariantArray;

use crate::agent::rules::family::Gamble;
use crate::agent::rules::{DiscardRule, Stall};
use crate::game::SplitMix;

/// The card that a signal points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Pointer {
    Nothing,
    NewestTouched,
    OldestTouched,
    /// The newest that no clue touched before, or else the newest touched.
    NewestFresh,
    OldestFresh,
    /// The oldest unclued card if it is touched, or else as `NewestFresh`.
    Chop,
    AllAtOnce,
    /// Every touched card, newest first. Each may follow the one before it on its stack.
    AllInSequence,
    /// A fixed place in the hand, touched or not.
    Place,
    /// The next newer card than the newest touched. The oldest follows the newest.
    AfterNewest,
    /// The next older card than the oldest touched.
    BeforeOldest,
}

/// Which clues are signals. The others say only what they say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Carrier {
    All,
    Colours,
    Ranks,
    /// Some of the colours and ranks.
    Certain,
    NotFives,
    NotWarnings,
    /// Those that touch no new card.
    Stale,
}

/// What a signal asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Demand {
    PlayNow,
    /// To play it after letting one turn pass. It may follow a card that was called before.
    PlayLater,
    Keep,
    Discard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum DiscardMeaning {
    Nothing,
    /// If the discarder had a token, the next seat's chop is safe to discard.
    ChopIsSafe,
    /// If the card was due to be played, the next seat's newest card that could be its twin is.
    Twin,
}

/// What becomes of a call to play a card that cannot be playable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Trust {
    Blind,
    WhilePossible,
    /// The call stands, and is obeyed once the card could be playable.
    Lasting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Noise {
    Nothing,
    RepeatedClues,
    Slips,
}

/// The habits of one generated bot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Convention {
    pub pointer: Pointer,
    /// For [`Pointer::Place`]: how far from the newest card a colour points, and a rank.
    pub places: [usize; 2],
    pub carrier: Carrier,
    /// For [`Carrier::Certain`]: a bit for each of five colours, and for each rank.
    pub certain: [u8; 2],
    pub demand: Demand,
    /// Whether a clue that proves a play is no signal.
    pub proof_suffices: bool,
    /// Whether a clue that is no signal, and touches the next discard, says to keep that card.
    pub warns: bool,
    pub discard_meaning: DiscardMeaning,
    pub trust: Trust,
    pub discard: DiscardRule,
    pub gamble: Gamble,
    pub noise: Noise,
    pub stall: Stall,
}

fn any<T: Copy>(rng: &mut SplitMix, values: &[T]) -> T {
    values[rng.below(values.len())]
}

/// Two or three of five bits.
fn some_of_five(rng: &mut SplitMix) -> u8 {
    let mut bits = [1, 2, 4, 8, 16];
    rng.shuffle(&mut bits);
    bits[..2 + rng.below(2)].iter().sum()
}

impl Convention {
    /// A value that is listed twice is drawn twice as often.
    pub fn numbered(number: u32) -> Convention {
        use {Demand::*, DiscardRule::*};
        let rng = &mut SplitMix::new(number.into(), 0);
        let odds = any(rng, &[0.6, 0.7, 0.8]);
        let drawn = Convention {
            pointer: any(rng, Pointer::VARIANTS),
            places: any(rng, &[[0, 0], [0, 1], [1, 0], [0, 2], [2, 0], [1, 3]]),
            carrier: any(rng, Carrier::VARIANTS),
            certain: [some_of_five(rng), some_of_five(rng)],
            demand: any(rng, &[PlayNow, PlayNow, PlayNow, PlayNow, PlayNow, PlayLater, Keep, Discard]),
            proof_suffices: any(rng, &[false, true]),
            warns: any(rng, &[false, true]),
            discard_meaning: any(rng, DiscardMeaning::VARIANTS),
            trust: any(rng, Trust::VARIANTS),
            discard: any(rng, &[Chop, Chop, Chop, Oldest, Oldest, Newest, Trash, Random]),
            gamble: any(rng, &[Gamble::Never, Gamble::Late, Gamble::Desperate, Gamble::AtOdds(odds)]),
            noise: any(rng, &[Noise::Nothing, Noise::Nothing, Noise::RepeatedClues, Noise::Slips]),
            stall: any(rng, Stall::VARIANTS),
        };
        drawn.made_workable()
    }

    /// Mends the habits that cannot go together. It keeps the pointer and the carrier, which decide the split.
    fn made_workable(mut self) -> Convention {
        let has_few_plain_clues = matches!(self.carrier, Carrier::All | Carrier::NotFives | Carrier::NotWarnings);
        // No playable card could be told of without having a card thrown away.
        if has_few_plain_clues && self.demand == Demand::Discard {
            self.demand = Demand::PlayNow;
        }
        // With all tokens in hand, every clue might call for a misplay.
        if has_few_plain_clues && (self.trust != Trust::WhilePossible || self.points_past_touched_cards()) {
            self.stall = Stall::Oldest;
        }
        self.warns = self.carrier == Carrier::NotWarnings || self.warns && self.carrier != Carrier::All;
        // A warning is about the next discard, which has to be foreseeable.
        if self.warns && self.discard == DiscardRule::Random {
            self.discard = DiscardRule::Chop;
        }
        self
    }

    fn points_past_touched_cards(&self) -> bool {
        matches!(self.pointer, Pointer::Place | Pointer::AfterNewest | Pointer::BeforeOldest)
    }

    /// Whether a called card may be one that earlier calls make playable.
    pub(super) fn allows_chains(&self) -> bool {
        self.demand == Demand::PlayLater || self.pointer == Pointer::AllInSequence
    }

    /// 19 of the 77 pairs. `Stale` makes several pointers alike, so it is held out only with others.
    pub(super) fn is_held_out(&self) -> bool {
        use Carrier::*;
        let carriers: &[Carrier] = match self.pointer {
            Pointer::Nothing => &[NotWarnings],
            Pointer::NewestTouched => &[Ranks, NotFives],
            Pointer::OldestTouched => &[All, Certain],
            Pointer::NewestFresh => &[Colours, Certain],
            Pointer::OldestFresh => &[Ranks, NotWarnings],
            Pointer::Chop => &[Colours, NotFives],
            Pointer::AllAtOnce => &[Certain],
            Pointer::AllInSequence => &[All, Ranks],
            Pointer::Place => &[Colours, Stale],
            Pointer::AfterNewest => &[NotWarnings, Stale],
            Pointer::BeforeOldest => &[All],
        };
        carriers.contains(&self.carrier)
    }
}
