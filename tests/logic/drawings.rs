//! The graphs of `ask --dot`.

use hanabi_arena::agent::AgentsNotebook;
use hanabi_arena::game::{Game, Move, SplitMix, State};
use hanabi_arena::knowledge::{Answer, AskError, AskOptions, ask_with};
use hanabi_arena::logic::{Limits, parse};

use crate::arguments::fives;
use crate::checker::{formula, small_position, with_world};
use crate::enumeration::{Enumeration, World, actual_world, each_alternative};

fn drawn(state: &State, seat: Option<usize>, text: &str) -> Result<Answer, AskError> {
    let game = Game::new(*state);
    let mut notebook = AgentsNotebook::read_by(&game, Default::default());
    ask_with(&game, seat, text, &Limits::default(), &mut notebook, AskOptions { draws: true, names: &[] })
}

/// Each world of a graph, with the lines of its label after the hands.
fn worlds(state: &State, graph: &str) -> Vec<(World, Vec<String>)> {
    let labels = graph.lines().filter(|line| line.starts_with("  w") && !line.contains(" -- "));
    let hand = |line: &str| {
        line[2..].split_whitespace().map(|code| state.table().variant().parse_card(code).unwrap()).collect()
    };
    let world = |line: &str| {
        let mut lines = line.split('"').nth(1).unwrap().split("\\n");
        (lines.by_ref().take(state.table().players()).map(hand).collect(), lines.map(str::to_owned).collect())
    };
    labels.map(world).collect()
}

fn is_alternative(state: &State, from: &World, seat: usize, to: &World) -> bool {
    !each_alternative(state.table(), from, seat, &mut |other, _| other != to)
}

/// A question with no announcement, whose parts mean the same by themselves; at times after a clue.
fn question(state: &State, random: &mut SplitMix) -> (State, String) {
    let text =
        std::iter::repeat_with(|| formula(state, 1 + random.below(3), random)).find(|it| !it.contains("[!")).unwrap();
    let clues = Vec::from_iter(state.legal_moves().into_iter().filter(|action| matches!(action, Move::Clue { .. })));
    let (mut after, Some(&clue)) = (*state, clues.get(random.below(2 * clues.len() + 1))) else {
        return (*state, text);
    };
    after.apply(clue).unwrap();
    (after, format!("[{}] {text}", clue.text(state.table().variant())))
}

#[test]
fn every_line_and_label_of_a_drawing_is_true() {
    let (random, mut removed, mut notes) = (&mut SplitMix::new(6, 0), 0, 0);
    for _ in 0..500 {
        let state = small_position(random);
        let (after, text) = question(&state, random);
        let seat = (random.below(2) == 0).then_some(state.table().to_move());
        let graph = drawn(&state, seat, &text).unwrap().graph.unwrap().to_string();
        let worlds = worlds(&state, &graph);
        let is_removed = |at: usize| worlds[at].1.iter().any(|line| line.starts_with("removed by clue"));
        assert!(worlds.len() <= 16 && (seat.is_some() || worlds[0].0 == actual_world(&state)), "{graph}");
        for edge in graph.lines().filter(|line| line.contains(" -- ")) {
            let words = Vec::from_iter(edge.split_whitespace());
            let [from, to] = [words[0], words[2]].map(|name| name[1..].parse::<usize>().unwrap());
            let seat = usize::from(words[3].as_bytes()["[label=".len()] - b'a');
            assert!(is_alternative(&state, &worlds[from].0, seat, &worlds[to].0), "{graph}");
            assert_eq!(is_alternative(&after, &worlds[from].0, seat, &worlds[to].0), !is_removed(to), "{graph}");
            removed += usize::from(is_removed(to));
        }
        for (world, lines) in &worlds {
            for (part, truth) in lines.iter().filter(|line| !line.contains("...")).filter_map(|it| it.split_once(": "))
            {
                let parsed = parse(part, 100).unwrap();
                let holds = Enumeration::new(after.table(), &parsed).holds(parsed.root(), world, &[]);
                assert_eq!(holds.to_string(), truth, "{part} in {graph}");
                notes += 1;
            }
        }
    }
    assert!(removed > 50 && notes > 1_000, "{removed} {notes}");
}

#[test]
fn a_drawing_from_a_seat_does_not_depend_on_its_cards() {
    let (random, mut differing) = (&mut SplitMix::new(7, 0), 0);
    for _ in 0..400 {
        let state = small_position(random);
        let (seat, mut others) = (state.table().to_move(), Vec::new());
        each_alternative(state.table(), &actual_world(&state), seat, &mut |world, _| {
            others.push(world.clone());
            true
        });
        let other = &others[random.below(others.len())];
        differing += usize::from(*other != actual_world(&state));
        let prefix = ["", "P[a] ", "P[b] "][random.below(3)];
        for text in [question(&state, random).1, format!("{prefix}{}", formula(&state, random.below(4), random))] {
            assert_eq!(
                drawn(&state, Some(seat), &text),
                drawn(&with_world(&state, other), Some(seat), &text),
                "{text}"
            );
        }
    }
    assert!(differing > 200, "{differing}");
}

#[test]
fn a_false_chain_is_drawn_with_one_world_for_each_doubt() {
    let state = fives("Y5=YR:5");
    let graph = drawn(&state, None, "K[a] K[b] playable(b,1)").unwrap().graph.unwrap().to_string();
    let notes = Vec::from_iter(worlds(&state, &graph).into_iter().flat_map(|world| world.1));
    assert_eq!(notes, ["K[a] K[b] playable(b,1): false", "K[b] playable(b,1): false", "playable(b,1): false"]);
    assert!(graph.contains("w0 -- w1 [label=a]\n  w1 -- w2 [label=b]"), "{graph}");
}

#[test]
fn an_announcement_and_a_convention_each_rule_out_worlds() {
    let graph = |text| drawn(&fives("Y5=YR:5"), None, text).unwrap().graph.unwrap().to_string();
    assert!(graph("[! rank(a,3,5)] K[a] rank(a,3,5)").contains("rank(a,3,5): false\\nremoved by the announcement"));
    assert!(graph("[clue b white] B[b] !is(b,2,W4)").contains("not credible to b"));
}
