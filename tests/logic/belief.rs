//! The operator `B` and supposed moves.

use hanabi_arena::agent;
use hanabi_arena::formats;
use hanabi_arena::game::{CardSet, Game, SplitMix, State, seat_name};
use hanabi_arena::knowledge::{Fraction, Masks, Notebook, Value, ask_about};
use hanabi_arena::logic::{Limits, parse};
use proptest::prelude::*;

use crate::checker::{any_seat, formula, small_position};
use crate::enumeration::{Enumeration, actual_world};

/// Notes that are true, false or impossible, as chance has it.
struct AnyNotes(Vec<Vec<CardSet>>);

impl AnyNotes {
    fn new(state: &State, random: &mut SplitMix) -> AnyNotes {
        let table = state.table();
        let mut note = |&id| match random.below(4) {
            0 => table.possible(id) & table.playable(),
            1 => table.possible(id).iter().filter(|_| random.below(2) == 0).collect(),
            _ => table.possible(id),
        };
        AnyNotes((0..table.players()).map(|seat| table.hand(seat).iter().map(&mut note).collect()).collect())
    }

    fn value(&mut self, state: &State, seat: Option<usize>, text: &str) -> Value {
        ask_about(&Game::new(*state), seat, text, &Limits::default(), self).unwrap().value
    }
}

impl Notebook for AnyNotes {
    fn notes(&mut self, _: &Game, _: Option<&str>, _: usize, holder: usize) -> Result<Masks, String> {
        Ok(self.0[holder].iter().copied().collect())
    }
}

/// Any formula, with about half of its uses of `K` turned into `B`.
fn with_belief(state: &State, depth: usize, random: &mut SplitMix) -> String {
    let text = formula(state, depth, random);
    text.split("K[").map(String::from).reduce(|all, part| all + ["K[", "B["][random.below(2)] + &part).unwrap()
}

proptest! {
    #![proptest_config(crate::seeded(1_000))]

    #[test]
    fn belief_gets_the_answer_of_plain_enumeration(seed: u64) {
        let random = &mut SplitMix::new(seed, 0);
        let state = small_position(random);
        let (seat, mut notes) = (random.below(state.table().players()), AnyNotes::new(&state, random));
        let (first, body) = (any_seat(&state, random), with_belief(&state, random.below(4), random));
        let text = match random.below(3) {
            0 => format!("B[{first}] {body}"),
            1 => format!("K[{}] B[{first}] {body}", any_seat(&state, random)),
            _ => format!("[! {}] B[{first}] {body}", with_belief(&state, random.below(2), random)),
        };
        let (parsed, world) = (parse(&text, 100).unwrap(), actual_world(&state));
        let mut plain = Enumeration::new(state.table(), &parsed);
        plain.notes = notes.0.clone();
        let above = if plain.holds(parsed.root(), &world, &[]) { Value::True } else { Value::False };
        prop_assert_eq!(notes.value(&state, None, &text), above, "{}", text);
        let expected = match plain.deals(seat, parsed.root(), &world, &[]) {
            (0, _) => Value::False,
            (part, whole) if part == whole => Value::True,
            (part, whole) => Value::Unknown(Fraction::new(part, whole)),
        };
        prop_assert_eq!(notes.value(&state, Some(seat), &text), expected, "{} from {}", text, seat_name(seat));
    }

    #[test]
    fn belief_keeps_its_axioms(seed: u64) {
        let random = &mut SplitMix::new(seed, 0);
        let state = small_position(random);
        let (mut notes, a) = (AnyNotes::new(&state, random), any_seat(&state, random));
        let [f, g] = [(); 2].map(|()| with_belief(&state, random.below(3), random));
        for axiom in [
            format!("B[{a}] ({f} -> {g}) -> B[{a}] {f} -> B[{a}] {g}"),
            format!("K[{a}] {f} -> B[{a}] {f}"),
            format!("!(B[{a}] {f} & B[{a}] !{f})"),
            format!("B[{a}] {f} -> K[{a}] B[{a}] {f}"),
            format!("!B[{a}] {f} -> K[{a}] !B[{a}] {f}"),
        ] {
            prop_assert_eq!(notes.value(&state, None, &axiom), Value::True, "{}", axiom);
        }
    }
}

const TABLE: &str = "stacks = 'R1 G1'\nclue_tokens = 4\nhands = ['Y4 W4 B4 Y3 W3', 'B5 G4 B3 R2 Y4']";

fn asked(seat: Option<usize>, text: &str) -> String {
    match agent::ask(&formats::read(TABLE).unwrap().game, seat, text, &Limits::default()) {
        Ok(answer) => format!("{} {}", answer.value, answer.reasons.join(" ")),
        Err(error) => error.to_string(),
    }
}

#[test]
fn an_answer_says_what_the_conventions_add() {
    let answer = asked(Some(0), "[clue b red] B[b] playable(b,4)");
    assert!(answer.starts_with("true By the conventions, b takes slot 4 for R2."), "{answer}");
    assert!(asked(None, "B[a] playable(a,1)").starts_with("false The conventions add nothing"));
}

#[test]
fn a_question_that_cannot_be_asked_says_why() {
    for (seat, text, cause) in [
        (None, "B[a:hgroupp] true", "did you mean `h-group`?"),
        (None, "B[a:cheat] true", "sees its own hand"),
        (Some(0), "B[b@b] true", "turn on the hand of a"),
        (None, "K[a] [clue b red] true", "must come first"),
        (None, "[p] true", "`p` is not a move"),
        (None, "[clue b white] true", "touches no card"),
        (None, "[play 1 R2] true", "that card is not the red 2"),
        (None, "[play 9] true", "no slot 9"),
        (Some(0), "[play 1] true", "say which card it is"),
        (Some(0), "[play 1 B5] true", "that card is not the blue 5"),
        (Some(1), "[clue b red] true", "turns on the hand of b"),
        (Some(1), "[discard 1] true", "would draw a card that is unseen"),
    ] {
        assert!(asked(seat, text).contains(cause), "{text}: {}", asked(seat, text));
    }
}
