use hanabi_arena::agent::{AgentSpec, advise};
use hanabi_arena::arena::{Evaluation, Summary};
use hanabi_arena::formats;
use hanabi_arena::game::{Card, Game, Move, Rules, Seed, SplitMix, State, Variant};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..ProptestConfig::default() }
}

pub fn any_rules() -> impl Strategy<Value = Rules> {
    let numbers = (prop::option::weighted(0.3, (1..=6u8, 1..=10u8, 1..=5u8)), 0..6u8);
    (
        any::<u64>().prop_map(|seed| crate::drawn::any_variant(&mut SplitMix::new(seed, 0))),
        2..=6u8,
        numbers,
        any::<[bool; 4]>(),
    )
        .prop_map(|(variant, players, (sizes, first_seat), options)| {
            let mut rules = Rules::new(variant, players);
            if let Some(sizes) = sizes {
                (rules.hand_size, rules.max_clue_tokens, rules.lives) = sizes;
            }
            rules.first_seat = first_seat % players;
            [rules.empty_clues, rules.discard_at_max, rules.keep_score, rules.deck_plays] = options;
            rules
        })
        .prop_filter("the deck is too small", |rules| rules.validate().is_ok())
}

/// A whole game of random moves that seldom misplay, so that it often reaches the final round.
pub fn careful_game(rules: Rules, seed: u64) -> Game {
    let mut game = Game::new(State::from_deal(&Seed::new("tests").deal(rules, seed).unwrap()));
    let mut dice = SplitMix::new(seed, 0);
    while game.end().is_none() {
        let (before, moves) = (*game.state(), game.state().legal_moves());
        let action = moves[dice.below(moves.len())];
        let mut after = before;
        after.apply(action).unwrap();
        if after.table().strikes() == before.table().strikes() || dice.below(12) == 0 {
            game.apply(action).unwrap();
        }
    }
    game
}

/// A game cut before a random move.
pub fn game_in_progress(rules: Rules, seed: u64) -> Game {
    let game = careful_game(rules, seed);
    game.at_turn(1 + SplitMix::new(seed, 1).below(game.events().len())).unwrap()
}

/// The same moves in a world that `seat` cannot tell from this one.
pub fn other_world(game: &Game, seat: usize, seed: u64) -> Game {
    let table = game.table();
    let undrawn = table.drawn() as u8..game.deck().len() as u8;
    let hidden: Vec<u8> = table.hand(seat).iter().copied().chain(undrawn).collect();
    let mut deck: Vec<Option<Card>> = game.deck();
    let mut dice = SplitMix::new(seed, 2);
    for _ in 0..200 {
        let (a, b) = (hidden[dice.below(hidden.len())], hidden[dice.below(hidden.len())]);
        let fits = |id, other: u8| table.possible(id).contains(deck[usize::from(other)].unwrap());
        if fits(a, b) && fits(b, a) {
            deck.swap(a.into(), b.into());
        }
    }
    let mut other = Game::new(State::from_deck(*game.rules(), &deck).unwrap());
    for event in game.events() {
        assert_eq!(other.apply(event.action).as_ref(), Ok(event));
    }
    other
}

pub fn position(text: &str) -> Game {
    formats::read(text).unwrap().game
}

/// A game from hands, each oldest card first, and the top of the deck; and then some moves.
pub fn dealt(hands: &[&str], deck: &str, moves: &[&str]) -> Game {
    let cards = hands.iter().chain([&deck]).flat_map(|cards| cards.split_whitespace());
    let cards: Vec<_> = cards.map(|card| Some(Variant::Standard.parse_card(card).unwrap())).collect();
    let mut game = Game::new(State::from_deck(standard(hands.len() as u8), &cards).unwrap());
    for action in moves {
        game.apply(mv(action)).unwrap_or_else(|cause| panic!("{action}: {cause}"));
    }
    game
}

/// The reasons that `agent` gives for a move, one a line, each after its kind.
pub fn reasons_for(game: &Game, agent: &str, action: &str) -> String {
    let moves = advise(game, &spec(agent), 0, None).unwrap().moves;
    let ranked = moves.iter().find(|ranked| ranked.action == mv(action)).unwrap();
    ranked.reasons.iter().map(|reason| format!("{:?}: {}\n", reason.kind, reason.text)).collect()
}

pub fn refusal(text: &str) -> String {
    formats::read(text).unwrap_err().to_string()
}

pub fn mv(text: &str) -> Move {
    Move::parse(text, Variant::Standard).unwrap()
}

pub fn spec(text: &str) -> AgentSpec {
    text.parse().unwrap()
}

pub fn evaluation(rules: Rules, agents: &[&str]) -> Evaluation {
    Evaluation { rules, agents: agents.iter().map(|name| spec(name)).collect(), seed: Seed::new("tests") }
}

pub fn evaluate(rules: Rules, agents: &[&str], games: u64) -> Summary {
    evaluation(rules, agents).run(0..games, &|_| {}).unwrap().summary()
}

pub fn standard(players: u8) -> Rules {
    Rules::new(Variant::Standard, players)
}
