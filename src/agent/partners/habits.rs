//! The habits that a partner's traits are taught to name, each as an agent's option and in words.

use crate::agent::AgentSpec;
use crate::agent::rules::family::Gamble;
use crate::agent::rules::generated::{Carrier, Convention, Demand, Pointer, Trust};
use crate::agent::scoring::float::{FloatRow, ZEROS, softmax};

/// A name or an option, and the rest of a sentence that starts with the seat. A usual habit has no words.
pub type Answer = (&'static str, &'static str);

/// Each names an agent, but the first.
pub const KINDS: &[Answer] = &[
    ("unknown", "makes moves that follow no pattern"),
    ("iggi", "takes clues literally, and tells the unknown half of a playable card"),
    ("piers", "takes clues literally, tells the unknown half of a playable card, and points out trash"),
    ("outer", "takes clues literally, and spends every token, on playable cards first"),
    ("van-den-bergh", "takes clues literally, and spends every token, on the clue that says most"),
    ("internal", "takes clues literally, and repeats what it has told"),
    ("probability", "takes clues literally, and gives many that bring no play"),
    ("flawed", "takes clues literally, gives them at random, and gambles any life at poor odds"),
    ("rules:clue=literal", "takes clues literally, and plays what they prove"),
    ("rules:clue=newest", "plays the newest card that a clue touches"),
    ("rules:clue=oldest", "plays the oldest card that a clue touches"),
    ("rules:clue=possible", "plays the newest touched card that could be playable"),
    ("rules:clue=chop", "plays its oldest unclued card if a clue touches it, and else the newest touched"),
    ("rules:clue=all", "plays every card that a clue touches"),
    ("generated", "takes a clue to point at a card that it need not touch"),
    ("generated", "takes a clue to say which card to keep or to discard"),
];
const POINTS_ELSEWHERE: usize = KINDS.len() - 2;

/// Each is a question, with its answers.
pub const QUESTIONS: [&[Answer]; 7] = [
    KINDS,
    &[
        ("signals=all", ""),
        ("signals=colours", "reads only colour clues that way"),
        ("signals=ranks", "reads only rank clues that way"),
        ("signals=not-fives", "takes a 5 clue literally"),
        ("", "reads only some clues that way"),
    ],
    &[("obey=possible", ""), ("obey=blind", "obeys even when the card cannot be playable")],
    &[
        ("discard=chop", "discards its oldest unclued card"),
        ("discard=oldest", "discards its oldest card, clued or not"),
        ("discard=newest", "discards its newest unclued card"),
        ("discard=trash", "discards the card that is likeliest to be trash"),
        ("discard=random", "discards at random"),
    ],
    &[("warnings=off", ""), ("warnings=on", "takes a clue on its next discard as a warning")],
    &[
        ("gamble=never", ""),
        ("gamble=late", "gambles in the last round"),
        ("gamble=desperate", "gambles in the last round, even the last life"),
        ("gamble=60", "gambles a spare life at good odds"),
    ],
    // Whether it keeps conventions of ours.
    &[("stranger", ""), ("kin", "")],
];

/// Of all questions together. That it keeps conventions of ours is the last.
pub const ANSWERS: usize = KINDS.len() + 20;

/// The answers that are true of a built-in agent, where they are known.
#[derive(Clone, Copy)]
pub struct Habits([Option<usize>; QUESTIONS.len()]);

impl Habits {
    /// From names and options, with colons between.
    fn named(kind: &str, options: &str) -> Habits {
        let is_true =
            |answer: &Answer| answer.0 == kind || options.split(':').any(|it| !it.is_empty() && it == answer.0);
        let mut answers = QUESTIONS.map(|answers| answers.iter().position(is_true));
        answers[QUESTIONS.len() - 1].get_or_insert(0);
        Habits(answers)
    }

    pub fn of(spec: &AgentSpec) -> Habits {
        match spec.info().name {
            "generated" => Habits::of_convention(&Convention::numbered(spec.option("number").parse().unwrap_or(0))),
            "rules" => {
                let keys = ["signals", "obey", "discard", "warnings", "gamble"];
                let keys = &keys[if spec.option("clue") == "literal" { 2 } else { 0 }..];
                let value = |key| if spec.option(key).parse::<u8>().is_ok() { "60" } else { spec.option(key) };
                let options = Vec::from_iter(keys.iter().map(|key| format!("{key}={}", value(key))));
                Habits::named(&format!("rules:clue={}", spec.option("clue")), &options.join(":"))
            }
            name @ ("iggi" | "flawed") => Habits::named(name, "discard=oldest:warnings=off:gamble=never"),
            name @ ("outer" | "internal") => Habits::named(name, "discard=random:warnings=off:gamble=never"),
            "piers" => Habits::named("piers", "discard=oldest:warnings=off:gamble=60"),
            "van-den-bergh" => Habits::named("van-den-bergh", "discard=trash:warnings=off:gamble=60"),
            "probability" | "modal" => Habits::named("probability", "warnings=off"),
            "epistemic" if spec.option("reasoning") != "conventions" => Habits::named("rules:clue=literal", ""),
            "epistemic" | "h-group" => Habits::named("rules:clue=chop", "discard=chop:warnings=on:kin"),
            _ => Habits::named("unknown", ""),
        }
    }

    fn of_convention(convention: &Convention) -> Habits {
        let focus = match convention.pointer {
            Pointer::Nothing => "literal",
            Pointer::NewestTouched | Pointer::NewestFresh => "newest",
            Pointer::OldestTouched | Pointer::OldestFresh => "oldest",
            Pointer::Chop => "chop",
            Pointer::AllAtOnce | Pointer::AllInSequence => "all",
            Pointer::Place | Pointer::AfterNewest | Pointer::BeforeOldest => "",
        };
        let discard = format!("discard={}", <&str>::from(convention.discard));
        let Habits([kind, _, _, discard, ..]) = Habits::named(&format!("rules:clue={focus}"), &discard);
        let has_signals = convention.pointer != Pointer::Nothing;
        let calls = has_signals && matches!(convention.demand, Demand::PlayNow | Demand::PlayLater);
        let kind = if calls || !has_signals { kind.unwrap_or(POINTS_ELSEWHERE) } else { POINTS_ELSEWHERE + 1 };
        let signals = match convention.carrier {
            Carrier::All | Carrier::NotWarnings => 0,
            Carrier::Colours => 1,
            Carrier::Ranks => 2,
            Carrier::NotFives => 3,
            Carrier::Certain | Carrier::Stale => 4,
        };
        let gamble = [Gamble::Never, Gamble::Late, Gamble::Desperate].iter().position(|&it| it == convention.gamble);
        let obeys = calls.then_some(usize::from(convention.trust == Trust::Blind));
        let warns = Some(convention.warns.into());
        Habits([Some(kind), has_signals.then_some(signals), obeys, discard, warns, gamble.or(Some(3)), Some(0)])
    }

    /// The place of each true answer among the answers to all questions.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.0.into_iter().zip(questions()).filter_map(|(answer, places)| Some(places.start + answer?))
    }

    /// The gradient of the true answers' log likelihood.
    pub fn errors(&self, chances: &FloatRow) -> FloatRow {
        let mut errors = ZEROS;
        for (answer, places) in self.0.into_iter().zip(questions()).filter_map(|it| Some((it.0?, it.1))) {
            places.clone().for_each(|it| errors.0[it] = f32::from(it == places.start + answer) - chances.0[it]);
        }
        errors
    }
}

/// Where each question's answers lie in a row.
pub fn questions() -> impl Iterator<Item = std::ops::Range<usize>> {
    QUESTIONS.iter().scan(0, |next, answers| Some(std::mem::replace(next, *next + answers.len())..*next))
}

/// The probability of each answer, from its log odds.
pub fn chances(scores: &FloatRow) -> FloatRow {
    let mut chances = *scores;
    questions().for_each(|places| softmax(&mut chances.0[places]));
    chances
}
