//! The solver for whole decks, and the figures of each turn.

use std::collections::HashSet;

use hanabi_arena::game::{ClueType, End, Game, Move, Position, Rules, SplitMix, State, Variant};
use hanabi_arena::hindsight::{DEFAULT_POSITIONS, DeckVerdict, solve, turn_figures};

use crate::support::{dealt, evaluation, position, standard};

/// Tries every legal move, but only one clue of each kind a turn.
fn can_be_won(state: &State, lost: &mut HashSet<String>) -> bool {
    let table = state.table();
    if table.is_over() || table.reachable_score() < table.variant().max_score() {
        return table.end() == Some(End::Perfect);
    }
    let mut seen = Position::of(state);
    let hands = Vec::from_iter(seen.hands.drain(..).map(|hand| {
        let mut faces = Vec::from_iter(hand.iter().map(|held| held.card.unwrap().index()));
        faces.sort();
        faces
    }));
    let counts = (seen.clue_tokens, seen.strikes, seen.to_move, seen.turns_left, table.deck_left());
    let counts = (counts, seen.has_half_token, seen.barred_kind);
    if !lost.insert(format!("{hands:?} {:?} {counts:?}", seen.stacks)) {
        return false;
    }
    let (clues, others): (Vec<_>, Vec<_>) =
        state.legal_moves().into_iter().partition(|it| matches!(it, Move::Clue { .. }));
    let of_kind = |kind| clues.iter().find(|it| matches!(it, Move::Clue { clue, .. } if clue.kind() == kind));
    others.iter().chain(of_kind(ClueType::Colour)).chain(of_kind(ClueType::Rank)).any(|&action| {
        let mut next = *state;
        next.apply(action).unwrap();
        can_be_won(&next, lost)
    })
}

/// `None` if it is undecided. A winning line is played out.
fn verdict(state: &State, positions: u32) -> Option<bool> {
    match solve(state, positions).unwrap() {
        DeckVerdict::Winnable(line) => {
            let mut game = Game::new(*state);
            line.into_iter().for_each(|action| _ = game.apply(action).unwrap());
            assert_eq!(game.end(), Some(End::Perfect));
            Some(true)
        }
        DeckVerdict::NotWinnable => Some(false),
        DeckVerdict::Undecided => None,
    }
}

/// Under random rules, the start of a winning line and then a move at random.
fn any_ending(random: &mut SplitMix) -> Option<State> {
    let with_clue_rule = ["alternating-clues-and-brown-3", "alternating-clues-and-white-3", "clue-starved-5"];
    let with_clue_rule = with_clue_rule[random.below(3)].parse().unwrap();
    let variants = [Variant::Small, Variant::VerySmall, crate::drawn::any_variant(random), with_clue_rule];
    let variant = variants[random.below(4)];
    let (players, hand_size) = [(2, 1), (2, 2), (2, 3), (3, 1), (3, 2), (4, 1)][random.below(6)];
    let mut rules = Rules::new(variant, players);
    [rules.hand_size, rules.max_clue_tokens, rules.lives] =
        [hand_size, 1 + random.below(3) as u8, 1 + random.below(3) as u8];
    [rules.empty_clues, rules.discard_at_max, rules.deck_plays] = [(); 3].map(|()| random.below(3) == 0);
    // Only the bottom is shuffled, or such small hands would seldom get as far.
    let mut deck = Vec::from_iter(variant.deck().iter().copied().map(Some));
    deck.sort_by_key(|card| card.unwrap().rank());
    let bottom = deck.len().saturating_sub(14);
    (bottom..deck.len()).for_each(|place| deck.swap(place, bottom + random.below(place - bottom + 1)));
    let mut state = State::from_deck(rules, &deck).ok()?;
    if let Some(DeckVerdict::Winnable(line)) = solve(&state, 2000) {
        let mut line = line.into_iter();
        while let Some(action) = line.next().filter(|_| state.table().deck_left() > 7) {
            state.apply(action).unwrap();
        }
        let moves = state.legal_moves();
        state.apply(*moves.get(random.below(moves.len().max(1)))?).unwrap();
    }
    (state.table().deck_left() <= 8).then_some(state)
}

#[test]
fn the_solver_agrees_with_trying_every_move_under_any_rules() {
    let (mut random, mut outcomes) = (SplitMix::new(3, 0), [0; 2]);
    for state in (0..2000).filter_map(|_| any_ending(&mut random)) {
        let truth = can_be_won(&state, &mut HashSet::new());
        assert_eq!(verdict(&state, DEFAULT_POSITIONS), Some(truth), "{state:?}");
        outcomes[usize::from(truth)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 200), "{outcomes:?}");
}

#[test]
fn nearly_every_real_deck_is_decided_and_none_that_was_won_is_called_lost() {
    for players in 2..=6 {
        let mut counts = [0; 3];
        for deal in 0..200 {
            let game = evaluation(standard(players), &["cheat"]).record(deal).unwrap();
            let verdict = verdict(game.start(), DEFAULT_POSITIONS);
            assert!(verdict != Some(false) || game.end() != Some(End::Perfect));
            counts[verdict.map_or(2, usize::from)] += 1;
        }
        assert!(counts[2] <= 6, "{players}: {counts:?}");
    }
}

#[test]
fn a_deck_is_lost_if_a_needed_card_comes_last_and_undecided_without_the_budget() {
    let mut deck = Vec::from_iter(Variant::Standard.deck().iter().copied().map(Some));
    let solved = |deck: &[_], positions| solve(&State::from_deck(standard(2), deck).unwrap(), positions);
    assert!(matches!(solved(&deck, DEFAULT_POSITIONS), Some(DeckVerdict::Winnable(_))));
    assert_eq!(solved(&deck, 10), Some(DeckVerdict::Undecided));
    assert_eq!(solved(&deck[..49], DEFAULT_POSITIONS), None);
    deck.rotate_left(3);
    assert_eq!(solved(&deck, 1), Some(DeckVerdict::NotWinnable), "the three red 1s are at the bottom");
}

#[test]
fn each_turn_has_its_best_score_pace_and_efficiency() {
    let moves = ["clue b 1", "play 1", "discard 1", "play 2"];
    let game = dealt(&["R5 W4 B4 Y3 W3", "R1 G1 B3 Y4 G4"], "G3 R4 R4", &moves);
    let figures = Vec::from_iter(turn_figures(&game).iter().map(|it| (it.turn, it.best_score, it.pace, it.efficiency)));
    // Losing the 5 costs a turn and saves one. The misplay costs a turn and a token.
    let expected = [(1, 25, 17, 2.0), (2, 25, 17, 2.0), (3, 24, 17, 2.0), (4, 24, 16, 1.0)];
    assert_eq!(figures, expected.map(|(turn, best, pace, efficiency)| (turn, best, Some(pace), Some(efficiency))));
}

#[test]
fn the_best_score_falls_when_too_few_turns_are_left() {
    let discards = "R1 R1 R2 R3 Y1 Y1 Y2 Y3 Y4 G1 G1 G2 G3 G4 B1 B1 B2 B3 B4 W1 W1 W2 W3";
    let text =
        format!("stacks = 'R3 Y5 G5 B5 W5'\ndiscards = '{discards}'\nclue_tokens = 1\nhands = ['W4 R4', 'R5 R4']");
    let mut game = position(&text);
    [Move::Discard(0), Move::Play(1)].into_iter().for_each(|action| _ = game.apply(action).unwrap());
    let figures = Vec::from_iter(turn_figures(&game).iter().map(|it| (it.best_score, it.pace, it.efficiency)));
    assert_eq!(figures, [(24, Some(-1), None), (24, None, None)]);
}
