use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hanabi_arena::formats::position;
use hanabi_arena::game::{Rules, Seed, SplitMix, State, Variant, seat_name};
use hanabi_arena::knowledge::{Answer, AskError, Fraction, Value, ask};
use hanabi_arena::logic::{Limits, Node, Stopped, parse};
use proptest::prelude::*;

use crate::enumeration::{Enumeration, World, actual_world, each_alternative};

pub const FIVES: &str = "stacks = 'G4'\nhands = ['R5=RB:5 B5=RB:5 G5=RGB:5 Y2 W3', 'B1 Y1 Y4 W1 W4']";

fn answer(state: &State, seat: Option<usize>, text: &str) -> Answer {
    ask(state, seat, text, &Limits::default()).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn error(state: &State, seat: Option<usize>, text: &str) -> String {
    ask(state, seat, text, &Limits::default()).unwrap_err().to_string()
}

/// A position after some random moves, with the game still on.
pub fn reached(variant: Variant, players: u8, hand_size: u8, random: &mut SplitMix) -> State {
    let mut rules = Rules::new(variant, players);
    (rules.hand_size, rules.lives, rules.max_clue_tokens) = (hand_size, 30, 8);
    rules.hand_size = hand_size.min((variant.deck().len() / usize::from(players)) as u8);
    let mut state = State::from_deal(&Seed::new("logic").deal(rules, random.next_u64()).unwrap());
    for _ in 0..random.below(2 * variant.deck().len()) {
        let (moves, mut next) = (state.legal_moves(), state);
        next.apply(moves[random.below(moves.len())]).unwrap();
        if next.table().is_over() {
            break;
        }
        state = next;
    }
    state
}

/// A position whose worlds can all be listed.
pub fn small_position(random: &mut SplitMix) -> State {
    let tables = [
        (Variant::VerySmall, 2, 3),
        (Variant::VerySmall, 3, 2),
        (Variant::VerySmall, 2, 4),
        (Variant::VerySmall, 4, 1),
        (Variant::Small, 2, 2),
        (Variant::Small, 3, 1),
        (Variant::DarkRainbow6, 2, 1),
        (crate::drawn::made_up(1, random), 2, 2),
        (crate::drawn::made_up(2, random), 2, 2),
        (crate::drawn::any_variant(random), 2, 1),
    ];
    let (variant, players, hand_size) = tables[random.below(tables.len())];
    reached(variant, players, hand_size, random)
}

pub fn any_seat(state: &State, random: &mut SplitMix) -> char {
    seat_name(random.below(state.table().players()))
}

pub fn formula(state: &State, depth: usize, random: &mut SplitMix) -> String {
    let (table, seat) = (state.table(), random.below(state.table().players()));
    let (name, other) = (seat_name(seat), any_seat(state, random));
    if depth == 0 {
        let Some(last) = table.hand(seat).len().checked_sub(1) else { return "true".to_owned() };
        let (index, variant) = (random.below(last + 1), table.variant());
        let (card, place) = (state.card(table.hand(seat)[index]).unwrap(), format!("{name},{}", index + 1));
        return match random.below(8) {
            0 => format!("is({place},{})", variant.card_code(card)),
            1 => format!("colour({place},{})", variant.suit_letter(card.suit())),
            2 | 3 => format!("!rank({place},{})", 1 + random.below(5)),
            4 => format!("playable({place})"),
            5 => format!("!trash({place})"),
            6 => format!("{}({place})", ["clued", "chop"][random.below(2)]),
            _ => format!("!critical({place})"),
        };
    }
    let (first, second) = (formula(state, depth - 1, random), formula(state, random.below(depth), random));
    match random.below(14) {
        0 => format!("!{first}"),
        1..=3 => format!("K[{name}] {first}"),
        4 => format!("M[{name}] {first}"),
        5 => format!("C[{name},{other}] {first}"),
        6 => format!("[! {second}] {first}"),
        7 => format!("[! {first}] C[{name},{other}] {second}"),
        12 => format!("E[{name},{other}] {first}"),
        13 => format!("D[{name},{other}] {first}"),
        infix => format!("({first} {} {second})", ["&", "|", "->", "<->"][infix - 8]),
    }
}

/// Compares the answers from above and from a seat, and any refuting world, with enumeration.
fn agrees(state: &State, seat: usize, text: &str) -> Result<(), TestCaseError> {
    let (parsed, world) = (parse(text, 100).unwrap(), actual_world(state));
    let mut plain = Enumeration::new(state.table(), &parsed);
    let truth = plain.holds(parsed.root(), &world, &[]);
    let above = answer(state, None, text);
    prop_assert_eq!(above.value, if truth { Value::True } else { Value::False }, "{}", text);
    if let (false, Node::Knows(knower, body)) = (truth, &parsed.nodes()[parsed.root()]) {
        let (refuting, knower) = (above.counterexample.unwrap(), usize::from(knower.text.as_bytes()[0] - b'a'));
        prop_assert!(!plain.holds(*body, &refuting, &[]), "{}", text);
        prop_assert!(!each_alternative(state.table(), &world, knower, &mut |other, _| *other != refuting));
    }
    let expected = match plain.deals(seat, parsed.root(), &world, &[]) {
        (0, _) => Value::False,
        (part, whole) if part == whole => Value::True,
        (part, whole) => Value::Unknown(Fraction::new(part, whole)),
    };
    prop_assert_eq!(answer(state, Some(seat), text).value, expected, "{} from {}", text, seat);
    Ok(())
}

pub fn with_world(state: &State, world: &World) -> State {
    let table = state.table();
    let held = |id| {
        (0..table.players()).find_map(|seat| Some(world[seat][table.hand(seat).iter().position(|&held| held == id)?]))
    };
    State::supposing(table, |id| held(id).or(state.card(id).filter(|_| usize::from(id) < table.drawn())))
}

proptest! {
    #![proptest_config(crate::seeded(1_500))]

    #[test]
    fn any_formula_gets_the_answer_of_plain_enumeration(seed: u64) {
        let random = &mut SplitMix::new(seed, 0);
        let state = small_position(random);
        agrees(&state, random.below(state.table().players()), &formula(&state, 1 + random.below(5), random))?;
    }

    #[test]
    fn chains_of_knowledge_get_the_answer_of_plain_enumeration(seed: u64) {
        let random = &mut SplitMix::new(seed, 0);
        let state = small_position(random);
        let chain: String = (0..1 + random.below(5)).map(|_| format!("K[{}] ", any_seat(&state, random))).collect();
        let goal = formula(&state, random.below(2), random);
        agrees(&state, 0, &format!("{chain}{goal}"))?;
        agrees(&state, 1, &format!("C[a,b,{}] {goal}", any_seat(&state, random)))?;
    }

    #[test]
    fn probabilities_after_an_announcement_match_plain_enumeration(seed: u64) {
        let random = &mut SplitMix::new(seed, 0);
        let state = small_position(random);
        let (said, event) = (formula(&state, random.below(3), random), formula(&state, random.below(4), random));
        let sign = if answer(&state, None, &said).value == Value::True { "" } else { "!" };
        let text = format!("[! {sign}{said}] P[b] {event}");
        let (parsed, world) = (parse(&text, 100).unwrap(), actual_world(&state));
        let Node::After(said, _) = parsed.nodes()[parsed.root()] else { unreachable!() };
        let (event, mut plain) = (parsed.root() - 2, Enumeration::new(state.table(), &parsed));
        let (part, whole) = plain.deals(1, event, &world, &[said]);
        let expected = Value::Probability(Fraction::new(part, whole).unwrap());
        prop_assert_eq!(answer(&state, None, &text).value, expected);
        prop_assert_eq!(answer(&state, Some(1), &text).value, expected);
        let same_for_a = each_alternative(state.table(), &world, 0, &mut |other, _| {
            !plain.holds(said, other, &[]) || {
                let (other_part, other_whole) = plain.deals(1, event, other, &[said]);
                other_part * whole == part * other_whole
            }
        });
        prop_assert_eq!(answer(&state, Some(0), &text).value, if same_for_a { expected } else { Value::Unknown(None) });
    }

    #[test]
    fn the_axioms_of_s5_hold_in_reachable_positions(seed: u64) {
        let random = &mut SplitMix::new(seed, 0);
        let state = small_position(random);
        let (f, g) = (formula(&state, random.below(3), random), formula(&state, random.below(3), random));
        // Asked apart, so that no simplification of the whole axiom decides it.
        let (k, holds) = (format!("K[{}]", any_seat(&state, random)), |text: String| answer(&state, None, &text).value == Value::True);
        let knows = holds(format!("{k} {f}"));
        prop_assert!(!(knows && holds(format!("{k} ({f} -> {g})"))) || holds(format!("{k} {g}")), "K");
        prop_assert!(!knows || holds(f.clone()), "T");
        prop_assert!(holds(format!("{k} {}{k} {f}", if knows { "" } else { "!" })), "4 and 5");
        prop_assert_eq!(holds(format!("C[a,b] {f}")), holds(format!("K[a] C[a,b] {f}")));
    }

    #[test]
    fn an_answer_from_a_seat_does_not_depend_on_its_cards(seed: u64, work in 50..20_000u64) {
        let random = &mut SplitMix::new(seed, 0);
        let state = reached(crate::drawn::any_variant(random), 2 + random.below(2) as u8, 3, random);
        let prefix = ["", "K[a] ", "K[b] ", "P[a] ", "P[b] "][random.below(5)];
        let (text, limits) = (format!("{prefix}{}", formula(&state, random.below(4), random)), Limits { work, ..Limits::default() });
        let (mut other, mut skipped) = (actual_world(&state), random.below(50));
        each_alternative(state.table(), &actual_world(&state), 0, &mut |world, _| {
            other.clone_from(world);
            skipped = skipped.saturating_sub(1);
            skipped > 0
        });
        prop_assert_eq!(ask(&state, Some(0), &text, &limits), ask(&with_world(&state, &other), Some(0), &text, &limits));
    }
}

#[test]
fn a_known_fact_comes_with_a_reason() {
    let reasons = answer(&position::read(FIVES).unwrap(), None, "K[a] playable(a,3)").reasons;
    let expected = "For a, clues show that slot 3 is a red, green or blue 5; slots 1 and 2 are the red 5 and the blue 5 between them, so slot 3 is the green 5, which is playable.";
    assert_eq!(reasons, [expected]);
}

#[test]
fn a_false_k_comes_with_a_world() {
    let refuted = answer(&position::read(FIVES).unwrap(), None, "K[a] is(a,1,R5)");
    assert_eq!(refuted.reasons, ["Seat a cannot rule out holding B5 R5 G5 Y2 W3."]);
    assert_eq!(Variant::Standard.card_code(refuted.counterexample.unwrap()[0][0]), "B5");
}

#[test]
fn atoms_take_any_letter_case_and_colour_names() {
    let text = "k[A] (Color(A,3,Green) & IS(a,3,green5) & is(a,3,g5) & PLAYABLE(a,3) & TRUE)";
    assert_eq!(answer(&position::read(FIVES).unwrap(), None, text).value, Value::True);
}

#[test]
fn a_formula_that_does_not_fit_the_table_gets_a_caret() {
    let state = position::read(FIVES).unwrap();
    for (text, expected) in [
        ("K[c] true", "column 3: `c` is no seat"),
        ("playabel(a,1)", "did you mean `playable`?"),
        ("playable(a,6)", "column 12: `6` is no slot of seat a; use 1 to 5"),
        ("is(a,1,P5)", "no suit of standard"),
        ("rank(a,1)", "takes 3 arguments"),
        ("P[a] trash(a,1) & true", "P must be outermost"),
        ("[! trash(b,1)] P[a] true", "only true announcements"),
    ] {
        let message = error(&state, None, text);
        assert!(message.contains(expected) && message.ends_with('^'), "{message}");
    }
}

#[test]
fn from_above_one_hand_may_be_partly_missing() {
    let state = position::read(&FIVES.replace("B5=", "?=").replace("Y2", "?")).unwrap();
    assert_eq!(answer(&state, None, "is(a,2,B5)").value, Value::True);
    assert_eq!(answer(&state, Some(0), "is(a,2,B5)").value, Value::Unknown(Fraction::new(1, 2)));
    assert_eq!(answer(&state, None, "P[a] is(a,2,B5)").value.to_string(), "1/2");
    assert!(error(&state, Some(1), "true").contains("not given"));
    assert!(error(&state, Some(5), "true").contains("no seat f"));
}

#[test]
fn a_question_stops_honestly() {
    let state = position::read("stacks = 'R4'\nhands = ['R1 G2 B3 W4 Y5', 'R5=RB:5 Y1 Y2 Y3 Y4']").unwrap();
    let text = "P[a] K[b] playable(b,1)";
    assert_eq!(answer(&state, None, text).value.to_string(), "5/41");
    let poor = Limits { work: 1_000, ..Limits::default() };
    assert_eq!(ask(&state, None, text, &poor), Err(AskError::Stopped(Stopped::OutOfBudget(1_000))));
    let cancelled = Limits { cancel: Some(Arc::new(AtomicBool::new(true))), ..Limits::default() };
    assert_eq!(ask(&state, None, text, &cancelled), Err(AskError::Stopped(Stopped::Cancelled)));
}

#[test]
fn deep_and_long_questions_need_little_stack() {
    let work = || {
        let state = position::read(FIVES).unwrap();
        let value = |text: String| answer(&state, None, &text).value;
        assert_eq!(value("K[a] K[b] ".repeat(500) + "playable(a,3)"), Value::True);
        assert_eq!(value("K[a] K[b] ".repeat(500) + "is(a,1,R5)"), Value::False);
        assert_eq!(value("[! playable(a,3)] ".repeat(999) + "K[a] playable(a,3)"), Value::True);
        assert_eq!(value("playable(b,1) <-> playable(b,2) <-> ".repeat(500) + "true"), Value::True);
        assert_eq!(value(format!("K[a] ({}true)", "(rank(a,1,5) | trash(a,4)) & ".repeat(20_000))), Value::True);
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
#[ignore = "needs HANABI_DATA"]
fn every_question_with_a_known_answer_gets_it() {
    let folder = crate::data().join("positions");
    let table = std::fs::read_to_string(folder.join("answers.tsv")).unwrap();
    assert_eq!(table.lines().skip(1).count(), 62);
    for line in table.lines().skip(1) {
        let [file, text, expected] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let state = position::read(&std::fs::read_to_string(folder.join(file)).unwrap()).unwrap();
        assert_eq!(answer(&state, None, text).value.to_string(), expected, "{line}");
    }
}
