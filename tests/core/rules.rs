use hanabi_arena::game::{Card, Clue, End, IllegalMove, Move, Rules, Seed, State, Variant};

use crate::support::{mv, position, standard};

#[test]
fn a_five_played_at_eight_tokens_leaves_eight() {
    for (before, after) in [(8, 8), (7, 8), (0, 1)] {
        let mut game = position(&format!("stacks = 'R4'\nclue_tokens = {before}\nhands = ['R5', 'B1']"));
        game.apply(mv("play 1")).unwrap();
        assert_eq!(game.table().clue_tokens(), after);
    }
}

#[test]
fn the_third_strike_ends_the_game_at_once_with_zero_beside_the_stack_sum() {
    let mut game = position("stacks = 'R5 G5 Y3'\nstrikes = 2\nhands = ['B4', 'B1']");
    assert_eq!(game.apply(mv("play 1")).unwrap().drawn, None);
    assert_eq!((game.end(), game.score(), game.table().stack_sum()), (Some(End::Strikeout), Some(0), 13));
    assert_eq!(game.apply(mv("play 1")), Err(IllegalMove::GameOver));
    assert!(game.state().legal_moves().is_empty());
}

#[test]
fn the_full_score_ends_the_game_at_once() {
    let mut game = position("stacks = 'R5 G5 Y5 W5 B4'\nhands = ['B5', 'B1']");
    game.apply(mv("play 1")).unwrap();
    assert_eq!((game.end(), game.score()), (Some(End::Perfect), Some(25)));
}

#[test]
fn an_unfinished_game_has_no_score() {
    assert_eq!(position("stacks = 'R3'\nhands = ['B4', 'B1']").score(), None);
}

#[test]
fn after_the_last_draw_everyone_has_one_more_turn() {
    for players in 2..=6 {
        let mut rules = standard(players);
        rules.discard_at_max = true;
        let mut state = State::from_deal(&Seed::new("1").deal(rules, 0).unwrap());
        let draws = state.table().deck_left();
        while state.apply(Move::Discard(0)).is_ok() {}
        assert_eq!(state.table().turn() - 1, draws + usize::from(players));
        assert_eq!(state.table().end(), Some(End::FinalRound));
    }
}

#[test]
fn the_last_card_can_be_played_from_the_deck_only_under_its_option() {
    for deck_plays in [false, true] {
        let mut rules = standard(2);
        (rules.discard_at_max, rules.deck_plays) = (true, deck_plays);
        let mut state = State::from_deal(&Seed::new("1").deal(rules, 0).unwrap());
        while state.table().deck_left() > 1 {
            assert_eq!(state.apply(Move::PlayDeck), Err(IllegalMove::NoDeckPlay));
            state.apply(Move::Discard(0)).unwrap();
        }
        assert_eq!(state.apply(Move::PlayDeck).is_ok(), deck_plays);
        assert_eq!(state.table().turns_left(), deck_plays.then_some(2));
    }
}

#[test]
fn each_illegal_move_gets_its_own_cause() {
    let game = position("hands = ['R1 R2', 'B1 B2']");
    for (action, cause) in [
        ("play 3", IllegalMove::NoSuchSlot { slot: 3, held: 2 }),
        ("discard 1", IllegalMove::DiscardAtMax { tokens: 8 }),
        ("clue a red", IllegalMove::ClueToSelf),
        ("clue c red", IllegalMove::NoSuchSeat { players: 2 }),
        ("clue b red", IllegalMove::EmptyClue),
        ("clue b 6", IllegalMove::NoSuchRank),
    ] {
        assert_eq!(game.state().check(mv(action)), Err(cause));
    }
    let poor = position("clue_tokens = 0\nhands = ['R1', 'B1']");
    assert_eq!(poor.state().check(mv("clue b 1")), Err(IllegalMove::NoClueTokens));
}

#[test]
fn every_colour_touches_rainbow_and_none_names_it() {
    let mut game = position("variant = 'Rainbow (5 Suits)'\nhands = ['R1', 'M1 G1']");
    let variant = Variant::Rainbow5;
    let rainbow = Move::Clue { to: 1, clue: Clue::Colour(4) };
    assert_eq!(game.apply(rainbow), Err(IllegalMove::NoSuchColour { variant }));
    game.apply(mv("clue b red")).unwrap();
    let suits = |slot: usize| game.table().possible(game.table().hand(1)[slot]).suits().collect::<Vec<_>>();
    assert_eq!((suits(0), suits(1)), (vec![0, 4], vec![1, 2, 3]));
}

#[test]
fn variants_have_their_decks() {
    let sizes: Vec<usize> = Variant::NAMED.iter().map(|variant| variant.deck().len()).collect();
    assert_eq!(sizes, [50, 20, 10, 50, 60, 45, 55, 50, 60, 55]);
    for &variant in Variant::NAMED {
        assert_eq!(variant.id().to_uppercase().parse(), Ok(variant));
        assert_eq!(variant.site_name().unwrap_or(variant.id()).parse(), Ok(variant));
    }
}

#[test]
fn losing_a_rank_makes_trash_of_the_ranks_above() {
    let game = position("stacks = 'R1'\ndiscards = 'R3 R3 G4'\nhands = ['B1', 'B2']");
    let table = game.table();
    assert_eq!(table.trash().iter().collect::<Vec<_>>(), [1, 4, 5].map(|rank| Card::new(0, rank)));
    assert!(table.critical().contains(Card::new(2, 4)) && !table.critical().contains(Card::new(0, 5)));
    assert_eq!(table.reachable_score(), 22);
}

#[test]
fn rules_that_cannot_be_dealt_are_refused() {
    let message = |rules: Rules| rules.validate().unwrap_err().to_string();
    assert!(message(standard(7)).contains("players is 7"));
    assert!(message(Rules::new(Variant::VerySmall, 6)).contains("need 12 cards"));
}
