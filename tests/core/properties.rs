use hanabi_arena::formats::{self, hanab_live, seat_letters};
use hanabi_arena::game::{Card, Clue, Move};
use proptest::prelude::*;

use crate::support::{any_rules, careful_game, game_in_progress, other_world, seeded};

fn conceivable_moves() -> Vec<Move> {
    let clues = (0..8)
        .flat_map(|to| (0..8).flat_map(move |n| [Clue::Colour(n), Clue::Rank(n)].map(|clue| Move::Clue { to, clue })));
    (0..8).flat_map(|index| [Move::Play(index), Move::Discard(index)]).chain(clues).chain([Move::PlayDeck]).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn cards_are_conserved(rules in any_rules(), seed: u64) {
        let game = careful_game(rules, seed);
        for state in game.steps().map(|step| step.0).chain([*game.state()]) {
            let table = state.table();
            let held = (0..table.players()).flat_map(|seat| table.hand(seat).iter().copied());
            let undrawn = table.drawn() as u8..rules.variant.deck().len() as u8;
            let stacked = table.stacks().iter().enumerate().flat_map(|(suit, &top)| (1..=top).map(move |rank| Card::new(suit, rank.into())));
            let mut cards: Vec<Card> = held.chain(undrawn).map(|id| state.card(id).unwrap()).chain(stacked).chain(table.discards()).collect();
            cards.sort();
            prop_assert_eq!(cards, rules.variant.deck());
            prop_assert!(table.clue_tokens() <= usize::from(rules.max_clue_tokens));
        }
    }

    #[test]
    fn a_move_is_listed_exactly_when_it_is_accepted(rules in any_rules(), seed: u64) {
        let game = careful_game(rules, seed);
        for state in game.steps().map(|step| step.0).chain([*game.state()]) {
            let listed = state.legal_moves();
            for action in conceivable_moves() {
                let mut after = state;
                let accepted = after.apply(action).is_ok();
                prop_assert_eq!(accepted, listed.contains(&action));
                prop_assert_eq!(accepted, state.check(action).is_ok());
                prop_assert!(accepted || after == state);
            }
        }
    }

    #[test]
    fn a_fork_equals_its_original(rules in any_rules(), seed: u64) {
        let game = careful_game(rules, seed);
        let mut fork = game_in_progress(rules, seed);
        for event in &game.events()[fork.events().len()..] {
            fork.apply(event.action).unwrap();
        }
        prop_assert_eq!(fork, game);
    }

    #[test]
    fn nothing_in_a_view_depends_on_what_the_seat_cannot_see(rules in any_rules(), seed: u64) {
        let game = game_in_progress(rules, seed);
        for seat in 0..game.table().players() {
            let other = other_world(&game, seat, seed);
            prop_assert_eq!(game.seen_by(Some(seat)), other.seen_by(Some(seat)));
            prop_assert_eq!(game.seen_by(None), other.seen_by(None));
            let (ours, theirs) = (game.state().view(seat), other.state().view(seat));
            prop_assert_eq!(format!("{ours:?}"), format!("{theirs:?}"));
            prop_assert_eq!((ours.legal_moves(), ours.unseen()), (theirs.legal_moves(), theirs.unseen()));
            prop_assert!((0..64).all(|id| ours.card(id) == theirs.card(id)));
            prop_assert!(conceivable_moves().into_iter().all(|action| ours.check(action) == theirs.check(action)));
            for to in 0..ours.players() {
                prop_assert!(ours.cards(to).eq(theirs.cards(to)));
                prop_assert!(rules.variant.clues().all(|clue| ours.touches(to, clue) == theirs.touches(to, clue)));
            }
        }
    }

    #[test]
    fn games_and_seats_histories_survive_export_and_import(rules in any_rules(), seed: u64) {
        let (whole, part) = (careful_game(rules, seed), game_in_progress(rules, seed));
        let mut abandoned = part.clone();
        abandoned.terminate();
        for mut game in [whole, abandoned, part.seen_by(Some(0)), part.seen_by(None)] {
            let text = hanab_live::write(&game, &seat_letters(&game)).unwrap().to_string();
            game.finish_if_nothing_playable();
            prop_assert_eq!(formats::read(&text).unwrap().game, game);
        }
    }
}
