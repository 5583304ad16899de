//! `rules`, a family of bots with an option for each habit in which such bots differ. Each setting keeps its moves.

mod rules;

use rules::*;
use strum::{EnumString, IntoStaticStr, VariantArray, VariantNames};

use super::habits::habit;
use super::{
    ClueFacts, ClueReading, DiscardRule, Focus, HandFacts, Marks, Memory, Obedience, Rule, RuleBot, Signals, Stall,
};
use crate::agent::{AgentSpec, OptionInfo, Policy, Takes, slips};
use crate::game::{Event, MAX_PLAYERS, Move, Outcome, Table};

habit! {
    /// What comes first when there is both a card to play and a play clue to give.
    Order { Play, Clue }
}

habit! {
    /// Which of two clues that bring as many plays is given.
    Preference {
        /// The one that rules out most identities.
        News,
        Rank,
        Colour,
    }
}

/// When a card is played that is not known or told to be playable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gamble {
    Never,
    /// In the final round, at any odds, with a life to spare.
    Late,
    /// From the last draw on, at any odds and on any life.
    Desperate,
    /// With a life to spare.
    AtOdds(f64),
}

const fn words(key: &'static str, values: &'static [&'static str], summary: &'static str) -> OptionInfo {
    OptionInfo { key, values, takes: Takes::Word, summary }
}

const CLUE: OptionInfo = words("clue", <Focus as VariantNames>::VARIANTS, "Which touched cards a clue says to play.");
const SIGNALS: OptionInfo = words("signals", <Signals as VariantNames>::VARIANTS, "Which clues say to play.");
const OBEY: OptionInfo = words(
    "obey",
    <Obedience as VariantNames>::VARIANTS,
    "Whether such a card is played only while it could be playable, or blindly.",
);
const DOUBTS: OptionInfo =
    words("doubts", &["off", "on"], "Whether such a card is held back once a card that it could be has been played.");
const DISCARD: OptionInfo =
    words("discard", <DiscardRule as VariantNames>::VARIANTS, "The card to discard when none is known to be trash.");
const WARNINGS: OptionInfo = words(
    "warnings",
    &["off", "on"],
    "Whether a rank clue on the next discard, if it could be critical, says to keep it.",
);
const GAMBLE: OptionInfo = OptionInfo {
    key: "gamble",
    values: &["never", "late", "desperate"],
    takes: Takes::Number { most: 100 },
    summary: "When it plays an unsure card: never, in the final round, from the last draw on any life, or at odds of N%.",
};
const ORDER: OptionInfo = words("order", <Order as VariantNames>::VARIANTS, "Whether plays or play clues come first.");
const PREFER: OptionInfo =
    words("prefer", <Preference as VariantNames>::VARIANTS, "Which of two equally good clues is given.");
const STALL: OptionInfo =
    words("stall", <Stall as VariantNames>::VARIANTS, "The clue for when it holds all tokens and has nothing to tell.");

pub const OPTIONS: &[OptionInfo] =
    &[CLUE, SIGNALS, OBEY, DOUBTS, DISCARD, WARNINGS, GAMBLE, ORDER, PREFER, STALL, slips::OPTION];

/// One setting of the family.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FamilySetting {
    pub reading: ClueReading,
    pub discard: DiscardRule,
    pub gamble: Gamble,
    pub order: Order,
    pub preference: Preference,
}

pub fn policy(spec: &AgentSpec) -> Box<dyn Policy> {
    let habits = habits(spec);
    let rules = match habits.order {
        Order::Play => &[WARN, PLAY, PLAY_CLUE, GAMBLE_RULE, HALF_CLUE, DISCARD_RULE, STALL_RULE],
        Order::Clue => &[WARN, PLAY_CLUE, PLAY, GAMBLE_RULE, HALF_CLUE, DISCARD_RULE, STALL_RULE],
    };
    Box::new(RuleBot { rules, memory: Notes { habits, marks: Default::default(), table: None } })
}

fn habits(spec: &AgentSpec) -> FamilySetting {
    let discard = spec.choice(&DISCARD);
    let reading = ClueReading {
        focus: spec.choice(&CLUE),
        signals: spec.choice(&SIGNALS),
        obedience: spec.choice(&OBEY),
        warnings: (spec.option(WARNINGS.key) == "on").then_some(discard),
        stall: spec.choice(&STALL),
        doubts: spec.option(DOUBTS.key) == "on",
    };
    let gamble = match spec.option(GAMBLE.key) {
        "late" => Gamble::Late,
        "desperate" => Gamble::Desperate,
        other => other.parse().map_or(Gamble::Never, |percent: f64| Gamble::AtOdds(percent / 100.0)),
    };
    FamilySetting { reading, discard, gamble, order: spec.choice(&ORDER), preference: spec.choice(&PREFER) }
}

const WARN: Rule<Notes> = Rule { text: "keep the next seat from discarding a critical card", apply: warn_next_seat };
const PLAY: Rule<Notes> = Rule { text: "play a card that is known or told to be playable", apply: play_known_or_told };
const PLAY_CLUE: Rule<Notes> = Rule { text: "give the clue that brings most plays", apply: give_play_clue };
const GAMBLE_RULE: Rule<Notes> = Rule { text: "gamble a life on the likeliest card", apply: gamble };
const HALF_CLUE: Rule<Notes> = Rule { text: "tell half of a playable card", apply: give_half_clue };
const DISCARD_RULE: Rule<Notes> = Rule { text: "discard known trash, or else the usual card", apply: discard };
const STALL_RULE: Rule<Notes> = Rule { text: "pass the turn with a clue, since it may not discard", apply: stall };

/// A bot's habits, and what it has concluded about each hand.
#[derive(Clone)]
struct Notes {
    habits: FamilySetting,
    marks: [Marks; MAX_PLAYERS],
    /// The table before the coming move, against which a clue is read.
    table: Option<Table>,
}

impl Memory for Notes {
    fn start(&mut self, table: &Table) {
        (self.marks, self.table) = (Default::default(), Some(*table));
    }

    #[inline]
    fn observe(&mut self, event: &Event, table: &Table) {
        match (event.outcome, event.action, &self.table) {
            (Outcome::Clued { to, clue, touched }, _, Some(before)) => {
                let (reading, hand, marks) = (&self.habits.reading, HandFacts::new(before, to), self.marks[to]);
                let clue = ClueFacts::new(before, &hand, to, clue, touched);
                self.marks[to] = reading.read(&hand, marks, reading.endangered(&hand, marks), &clue);
            }
            (_, Move::Play(index) | Move::Discard(index), _) => {
                self.marks[event.seat] = self.marks[event.seat].after_removing(index.into());
            }
            _ => {}
        }
        if let (Outcome::Played { card, .. }, true) = (event.outcome, self.habits.reading.doubts) {
            for (seat, marks) in self.marks.iter_mut().enumerate().filter(|(_, marks)| !marks.told.is_empty()) {
                *marks = self.habits.reading.after_play(*marks, table.may_be(seat, card));
            }
        }
        self.table = Some(*table);
    }
}
