//! The ways in which rule-based bots read clues and choose discards. Each enum's first case is its default.

use strum::{EnumString, IntoStaticStr, VariantArray, VariantNames};

use super::{ClueFacts, HandFacts};
use crate::game::SlotSet;

macro_rules! habit {
    ($(#[$doc:meta])* $name:ident { $($cases:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray, VariantNames)]
        #[strum(serialize_all = "kebab-case")]
        pub enum $name { #[default] $($cases)* }
    };
}
pub(super) use habit;

habit! {
    /// Which touched cards a clue tells its receiver to play.
    Focus {
        /// The newest that no clue touched before, or else the newest.
        Newest,
        /// None: a card is played once it is proved playable.
        Literal,
        /// The oldest that no clue touched before, or else the oldest.
        Oldest,
        /// The newest that could be playable, unless the clue proves a play.
        Possible,
        /// The oldest unclued card if it is touched, or else as `Newest`.
        Chop,
        All,
    }
}

habit! {
    /// Which clues tell their receiver to play.
    Signals { All, Colours, Ranks, NotFives }
}

habit! {
    Obedience {
        /// A card that it was told to play is played only while it could be playable.
        Possible,
        Blind,
    }
}

habit! {
    /// The card that is discarded when none is known to be trash. One that was warned of is kept.
    DiscardRule {
        /// The oldest unclued card.
        Chop,
        Oldest,
        /// The newest unclued card.
        Newest,
        /// The likeliest to be trash, clued or not.
        Trash,
        Random,
    }
}

habit! {
    /// What is done with all tokens in hand and nothing to tell.
    Stall {
        /// A clue that leads to no misplay.
        Harmless,
        /// The rank of the previous seat's oldest card, which then means nothing.
        Oldest,
    }
}

/// What a bot has concluded from the clues on a hand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// To be played.
    pub told: SlotSet,
    /// To be kept.
    pub warned: SlotSet,
}

impl Marks {
    #[inline]
    pub fn after_removing(self, index: usize) -> Marks {
        Marks { told: self.told.after_removing(index), warned: self.warned.after_removing(index) }
    }
}

impl DiscardRule {
    /// `None` for a random discard, and for a hand with no card to spare.
    #[inline]
    pub fn choose(self, hand: &HandFacts, marks: Marks) -> Option<usize> {
        let spare = hand.all - marks.warned;
        let unclued = spare - hand.touched;
        match self {
            DiscardRule::Chop => unclued.oldest().or((spare - hand.critical).oldest()),
            DiscardRule::Oldest => spare.oldest(),
            DiscardRule::Newest => unclued.newest().or((spare - hand.critical).newest()),
            DiscardRule::Trash => hand.likeliest_trash(spare - hand.critical),
            DiscardRule::Random => None,
        }
    }
}

/// How a bot reads clues, and expects its own to be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClueReading {
    pub focus: Focus,
    pub signals: Signals,
    pub obedience: Obedience,
    /// If it heeds warnings, the rule for the next discard, which is the card that they are about.
    pub warnings: Option<DiscardRule>,
    pub stall: Stall,
    /// Whether a told card stops counting as playable once a card that it could be has been played.
    pub doubts: bool,
}

impl ClueReading {
    /// The cards that the holder will play.
    #[inline]
    pub fn plays(&self, hand: &HandFacts, marks: Marks) -> SlotSet {
        hand.playable | marks.told & self.obeyed(hand)
    }

    #[inline]
    fn obeyed(&self, hand: &HandFacts) -> SlotSet {
        if self.is_blind() { hand.all } else { hand.maybe_playable }
    }

    #[inline]
    pub fn is_blind(&self) -> bool {
        self.obedience == Obedience::Blind
    }

    /// Whether a whole kind of clue says nothing but its content.
    #[inline]
    pub fn has_plain_clues(&self) -> bool {
        self.focus == Focus::Literal || matches!(self.signals, Signals::Colours | Signals::Ranks)
    }

    /// The card that a warning would be about: the next discard of a hand that has no play and no known trash.
    #[inline]
    pub fn endangered(&self, hand: &HandFacts, marks: Marks) -> Option<usize> {
        let rule = self.warnings?;
        (self.plays(hand, marks) | hand.trash).is_empty().then(|| rule.choose(hand, marks))?
    }

    /// The marks on a hand after a clue. `endangered` is [`ClueReading::endangered`] before it.
    #[inline]
    pub fn read(&self, before: &HandFacts, marks: Marks, endangered: Option<usize>, clue: &ClueFacts) -> Marks {
        let endangered = endangered.map_or(SlotSet::EMPTY, SlotSet::of);
        let warned = (endangered & clue.touched & clue.after.maybe_critical).only_if(clue.is_rank);
        let is_signal = match self.signals {
            Signals::All => true,
            Signals::Colours => !clue.is_rank,
            Signals::Ranks => clue.is_rank,
            Signals::NotFives => !clue.is_five,
        };
        let marks = Marks { warned: marks.warned | clue.after.critical.only_if(self.warnings.is_some()), ..marks };
        if self.stall == Stall::Oldest && clue.may_be_stall {
            marks
        } else if !warned.is_empty() || !is_signal {
            Marks { warned: marks.warned | warned, ..marks }
        } else {
            Marks { told: (marks.told | self.focused(before, marks, clue)) & self.obeyed(&clue.after), ..marks }
        }
    }

    /// The marks on a hand after a card was played with success. `copies` are its cards that could be the same.
    #[inline]
    pub fn after_play(&self, marks: Marks, copies: SlotSet) -> Marks {
        Marks { told: marks.told - copies.only_if(self.doubts), ..marks }
    }

    #[inline]
    fn focused(&self, before: &HandFacts, marks: Marks, clue: &ClueFacts) -> SlotSet {
        let fresh = clue.touched - before.touched;
        let pointed = if fresh.is_empty() { clue.touched } else { fresh };
        let index = match self.focus {
            Focus::Literal => None,
            Focus::All => return clue.touched,
            Focus::Newest => pointed.newest(),
            Focus::Oldest => pointed.oldest(),
            Focus::Chop => (before.all - before.touched).oldest().filter(|&it| fresh.contains(it)).or(pointed.newest()),
            Focus::Possible if !(clue.after.playable - before.playable - marks.told).is_empty() => None,
            Focus::Possible => ((clue.touched & clue.after.maybe_playable) - before.playable - marks.told).newest(),
        };
        index.map_or(SlotSet::EMPTY, SlotSet::of)
    }
}
