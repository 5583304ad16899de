//! A generated convention in words.

use super::{Carrier, Convention, Demand, DiscardMeaning, Noise, Pointer, SLIP_PERCENT, Trust};
use crate::agent::rules::family::Gamble;
use crate::agent::rules::{DiscardRule, Stall};
use crate::game::{Clue, Variant};

impl Convention {
    pub(super) fn sentences(&self) -> Vec<String> {
        let has_signals = self.pointer != Pointer::Nothing;
        let calls = has_signals && matches!(self.demand, Demand::PlayNow | Demand::PlayLater);
        let habits = [
            (has_signals && self.proof_suffices, "A clue that proves a play says no more."),
            (self.warns, self.warning()),
            (calls, self.obedience()),
            (
                self.discard_meaning == DiscardMeaning::ChopIsSafe,
                "A discard with a token in hand says that the next seat's chop is safe.",
            ),
            (
                self.discard_meaning == DiscardMeaning::Twin,
                "Discarding a card that was due to be played says that the next seat holds its twin.",
            ),
            (self.noise == Noise::RepeatedClues, "It repeats its clues."),
            (
                self.stall == Stall::Oldest,
                "When it may not discard, the rank of the previous seat's oldest card means nothing.",
            ),
        ];
        let mut sentences = vec![self.signal()];
        sentences.extend(habits.iter().filter(|habit| habit.0).map(|habit| habit.1.to_owned()));
        sentences.extend([format!("It discards {}.", self.discarded()), self.gambles()]);
        sentences.extend((self.noise == Noise::Slips).then(|| format!("{SLIP_PERCENT}% of its moves are slips.")));
        sentences
    }

    fn signal(&self) -> String {
        let place = |from_newest: usize| ["newest", "second newest", "third newest", "fourth newest"][from_newest];
        let card = match (self.pointer, self.places.map(place), self.carrier) {
            (Pointer::Nothing, ..) => return "A clue points at no card.".to_owned(),
            (Pointer::NewestTouched, ..) => "the newest touched card",
            (Pointer::OldestTouched, ..) => "the oldest touched card",
            (Pointer::NewestFresh, ..) => "the newest newly touched card, or else the newest touched",
            (Pointer::OldestFresh, ..) => "the oldest newly touched card, or else the oldest touched",
            (Pointer::Chop, ..) => "the chop if it is touched, or else the newest newly touched card",
            (Pointer::AllAtOnce, ..) => "every touched card",
            (Pointer::AllInSequence, ..) => "the touched cards in sequence, newest first",
            (Pointer::Place, [only, _], Carrier::Colours) | (Pointer::Place, [_, only], Carrier::Ranks) => {
                &format!("the {only} card, touched or not")
            }
            (Pointer::Place, [colour, rank], _) => {
                &format!("the {colour} card after a colour and the {rank} after a rank, touched or not")
            }
            (Pointer::AfterNewest, ..) => "the card after the newest touched one",
            (Pointer::BeforeOldest, ..) => "the card before the oldest touched one",
        };
        let demand = match self.demand {
            Demand::PlayNow => "play",
            Demand::PlayLater => "wait a turn and then play",
            Demand::Keep => "keep",
            Demand::Discard => "discard",
        };
        format!("{} says to {demand} {card}.", self.carriers())
    }

    fn carriers(&self) -> String {
        let words = match self.carrier {
            Carrier::All => "Every clue",
            Carrier::Colours => "A colour clue",
            Carrier::Ranks => "A rank clue",
            Carrier::Certain => {
                let bits = |kind: usize| (0..5).filter(move |bit| self.certain[kind] >> bit & 1 != 0);
                let clues = bits(0).map(Clue::Colour).chain(bits(1).map(|bit| Clue::Rank(bit + 1)));
                &format!("A clue of {}", Vec::from_iter(clues.map(|clue| clue.text(Variant::Standard))).join(" or "))
            }
            Carrier::NotFives => "Every clue but a 5",
            Carrier::NotWarnings => "Every clue but a warning",
            Carrier::Stale => "A clue that touches no new card",
        };
        words.to_owned()
    }

    fn warning(&self) -> &'static str {
        match self.carrier {
            Carrier::NotWarnings => "A rank clue on the next discard, if that could be critical, warns to keep it.",
            _ if self.pointer == Pointer::Nothing => "Some clues on the next discard warn to keep it.",
            _ => "Any other clue on the next discard, if that could be critical, warns to keep it.",
        }
    }

    fn obedience(&self) -> &'static str {
        match self.trust {
            Trust::Blind => "It obeys blindly.",
            Trust::WhilePossible => "It obeys while the card could be playable.",
            Trust::Lasting => "It never takes a call back, and obeys once the card could be playable.",
        }
    }

    fn discarded(&self) -> &'static str {
        match self.discard {
            DiscardRule::Chop => "its oldest unclued card",
            DiscardRule::Oldest if self.warns => "its oldest card that it was not warned of",
            DiscardRule::Oldest => "its oldest card",
            DiscardRule::Newest => "its newest unclued card",
            DiscardRule::Trash => "its likeliest trash",
            DiscardRule::Random => "at random",
        }
    }

    fn gambles(&self) -> String {
        match self.gamble {
            Gamble::Never => "It never gambles.".to_owned(),
            Gamble::Late => "It gambles a spare life in the final round.".to_owned(),
            Gamble::Desperate => "It gambles from the last draw on, even on the last life.".to_owned(),
            Gamble::AtOdds(odds) => format!("It gambles a spare life at odds of {odds}."),
        }
    }
}
