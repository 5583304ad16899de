//! The sentences that argue for nested knowledge.

use hanabi_arena::formats::position;
use hanabi_arena::game::{SplitMix, State, seat_name};
use hanabi_arena::knowledge::{Value, ask};
use hanabi_arena::logic::{Limits, parse};

use crate::checker::{FIVES, any_seat, small_position};
use crate::enumeration::{Enumeration, actual_world};

/// Seat b holds a green or a yellow 5, and a holds the yellow one.
pub fn fives(first_of_a: &str) -> State {
    position::read(&format!("stacks = 'G4'\nhands = ['{first_of_a} R1=*:1 B5', 'G5=GY:5 W5 W3=*:3']")).unwrap()
}

fn reasons(state: &State, text: &str) -> Vec<String> {
    ask(state, None, text, &Limits::default()).unwrap().reasons
}

#[test]
fn nested_knowledge_is_argued_from_the_outside_in() {
    let expected = [
        "Seat a knows that a's slot 1 is Y5: clues show that it is a yellow or white 5; a sees the only W5 in b's slot 2.",
        "Seat a knows that b knows that b's slot 1 is G5: clues show that it is a yellow or green 5; b sees the only Y5 in a's slot 1.",
        "So a knows that b knows that b's slot 1 is playable.",
    ];
    assert_eq!(reasons(&fives("Y5=YW:5"), "K[a] K[b] playable(b,1)"), expected);
}

#[test]
fn common_knowledge_is_argued_by_an_invariant_and_refuted_by_a_chain() {
    let kept = reasons(&fives("Y5=YG:5"), "C[a,b] playable(b,1)");
    assert_eq!(kept[0], "Call a world safe if a's slot 1 is Y5 and b's slot 1 is G5. Then this world is safe.");
    let lost = reasons(&fives("Y5=YW:5"), "C[a,b] playable(b,1)");
    assert!(lost.len() >= 4 && lost[0].starts_with("Seat b cannot rule out holding"), "{lost:?}");
    assert_eq!(lost[lost.len() - 1], "There, b's slot 1 is Y5, so it is not playable.");
}

#[test]
fn what_a_seat_must_see_explains_announcements_and_known_ignorance() {
    let with =
        |first: &str| position::read(&format!("stacks = 'G4'\nhands = ['{first} R1=*:1', 'G5=GY:5 W5']")).unwrap();
    let played = reasons(&with("Y5=YR:5"), "[! K[b] playable(b,1)] K[a] is(a,1,Y5)");
    assert_eq!(played[0], "Unless a holds the only Y5, b cannot rule out holding Y5 W5.");
    let silence = reasons(&with("R5=YR:5"), "[! !K[b] playable(b,1)] K[a] is(a,1,R5)");
    assert_eq!(silence[1], "The announcement says that b does not, so a holds no Y5.");
    let unsure = reasons(&with("R2=*:2"), "K[a] M[b] !playable(b,1)");
    assert_eq!(unsure[1], "By its clues and what it sees, a can hold Y5 in no slot.");
}

#[test]
fn a_disjunction_is_argued_by_cases() {
    let argument = reasons(&position::read(FIVES).unwrap(), "K[a] (is(a,1,R5) | is(a,2,R5))").join("\n");
    assert!(argument.contains("if a's slot 1 is B5, then a's slot 2 is R5: "), "{argument}");
}

#[test]
fn a_card_that_must_be_somewhere_in_a_hand_is_argued_place_by_place() {
    let state = position::read(
        "stacks = 'R2 Y3 G4 W4 B4'\ndiscards = 'R1 R1 R4 R4 R5 Y1 Y2 Y4 Y4 Y5 G2 W3 W4 B1 B1 B2 B4'\nhands = ['G1 Y1 W2 Y3 W5', \
         'B3=*:3 G1=*:1245 W1=*:1245 R3=*:3 R2=*:1245', 'G5=G:5 G4=G:4 W1=RYWB:123 B5=RYWB:5 G3=G:*']",
    );
    let argument = reasons(&state.unwrap(), "K[b] K[c] K[a] !is(a,3,G3)").join("\n");
    assert!(argument.contains("so b knows that b's slot 2 is G1, b's slot 3 is G1 or b's slot 5 is G1."), "{argument}");
}

/// `a's slot 1 is not R1 or R2` as a formula, if it names cards.
fn about_slot(state: &State, claim: &str) -> Option<String> {
    let (place, cards) = claim.split_once(" is ")?;
    let (sign, cards) = cards.strip_prefix("not ").map_or(("", cards), |rest| ("!", rest));
    let (place, cards) = (place.replace("'s slot ", ","), cards.replace(" or ", ", "));
    let atom = |code| state.table().variant().parse_card(code).ok().map(|_| format!("is({place},{code})"));
    Some(format!("{sign}({})", cards.split(", ").map(atom).collect::<Option<Vec<_>>>()?.join(" | ")))
}

/// What a step states, as a formula.
fn stated(state: &State, claim: &str) -> Option<String> {
    if let Some((case, rest)) = claim.strip_prefix("if ").and_then(|rest| rest.split_once(", then ")) {
        return Some(format!("({} -> {})", about_slot(state, case)?, stated(state, rest)?));
    } else if let Some(rest) = claim.strip_prefix("it is common knowledge between ") {
        let (seats, rest) = rest.split_once(" that ")?;
        return Some(format!("C[{}] {}", seats.replace(" and ", ","), stated(state, rest)?));
    }
    match claim[1..].strip_prefix(" knows that ") {
        Some(rest) => Some(format!("K[{}] {}", &claim[..1], stated(state, rest)?)),
        None => about_slot(state, claim),
    }
}

#[test]
fn each_step_of_an_argument_is_true_by_plain_enumeration() {
    let (random, mut steps, mut cases, mut invariants) = (&mut SplitMix::new(5, 0), 0, 0, 0);
    let (mut argued, mut asserted) = (0, 0);
    for _ in 0..6_000 {
        let state = small_position(random);
        let (world, holder) = (actual_world(&state), random.below(state.table().players()));
        let Some(last) = world[holder].len().checked_sub(1) else { continue };
        let atom = |random: &mut SplitMix| {
            let (index, cards) = (random.below(last + 1), Vec::from_iter(state.table().variant().cards().iter()));
            let card = state.table().variant().card_code(cards[random.below(cards.len())]);
            format!("!is({},{},{card})", seat_name(holder), index + 1)
        };
        let goal = if random.below(3) == 0 { format!("({} | {})", atom(random), atom(random)) } else { atom(random) };
        let operator = |random: &mut SplitMix| match random.below(5) {
            0 => "C[a,b] ".to_owned(),
            _ => format!("K[{}] ", any_seat(&state, random)),
        };
        let chain = String::from_iter((0..=random.below(3)).map(|_| operator(random)));
        let text = format!("{chain}K[{}] {goal}", seat_name(holder));
        let answer = ask(&state, None, &text, &Limits::default()).unwrap();
        if answer.value != Value::True {
            continue;
        }
        *if answer.reasons[0].starts_with("It holds") { &mut asserted } else { &mut argued } += 1;
        let mut safe = Vec::new();
        for sentence in &answer.reasons {
            let claim = sentence.split([':', '.']).next().unwrap();
            let formula = if let Some(claims) = claim.strip_prefix("Call a world safe if ") {
                // Every claim starts with a seat's name and `'s`.
                let starts = Vec::from_iter(claims.match_indices("'s ").map(|(at, _)| at - 1).chain([claims.len()]));
                let each =
                    starts.windows(2).map(|at| claims[at[0]..at[1]].trim_end_matches(" and ").trim_end_matches(", "));
                safe = each.map(|claim| about_slot(&state, claim).unwrap()).collect();
                invariants += 1;
                format!("C[a,b] ({})", safe.join(" & "))
            } else if let Some(claim) = claim.strip_prefix("In a safe world, ") {
                format!("C[a,b] ({} -> {})", safe.join(" & "), stated(&state, claim).unwrap())
            } else if let Some(claim) = claim.strip_prefix("Every seat can tell that `") {
                format!("C[a,b] ({})", claim.strip_suffix("` is true, whatever the hands hold").unwrap())
            } else if let Some(claim) = claim.strip_prefix("Every seat can tell that ") {
                format!("C[a,b] {}", stated(&state, claim).unwrap())
            } else if let Some(claim) = ["Seat ", "Then ", "So "].iter().find_map(|start| claim.strip_prefix(start)) {
                stated(&state, claim).unwrap()
            } else {
                continue;
            };
            let parsed = parse(&formula, 100).unwrap();
            let holds = Enumeration::new(state.table(), &parsed).holds(parsed.root(), &world, &[]);
            assert!(holds, "{text}: {formula} in {:#?}", answer.reasons);
            (steps, cases) = (steps + 1, cases + usize::from(claim.contains(" if ") && claim.contains(", then")));
        }
    }
    assert!(steps > 2_000 && cases > 20 && invariants > 20, "{steps} {cases} {invariants}");
    assert!(argued > 20 * asserted, "{argued} {asserted}");
}
