use hanabi_arena::{
    game::{Game, Rules, Seed, SplitMix, State},
    runtime::ObservationCache,
    wire::{encode::Viewer, encoded, pb},
};
use prost::Message;

#[test]
fn an_observation_from_kept_parts_equals_a_fresh_one_whatever_was_asked_before() {
    for deal in 0..50 {
        let (mut random, players) = (SplitMix::new(0, deal), 2 + deal as usize % 5);
        let rules = Rules::new("standard".parse().unwrap(), players as u8);
        let mut states = vec![Game::new(State::from_deal(&Seed::new("1").deal(rules, deal).unwrap()))];
        let cache = ObservationCache::default();
        while let Some(mut next) = states.last().filter(|game| game.end().is_none()).cloned() {
            let legal = next.state().legal_moves();
            match random.below(40) {
                0 => next.terminate(),
                _ => drop(next.apply(legal[random.below(legal.len())]).unwrap()),
            }
            states.push(next);
            for _ in 0..6 {
                let game = &states[states.len().saturating_sub(1 + random.below(3))];
                let (seat, brief) = (random.below(players + 1).checked_sub(1), random.below(3) == 0);
                let bytes = encoded::observation(&cache, "id", game, seat.map(|seat| (seat, seat as u64)), brief);
                let fresh = pb::Observation {
                    game_id: "id".into(),
                    agent_seed: seat.map(|seat| seat.to_string()).unwrap_or_default(),
                    ..Viewer::from(seat).observation(game, brief)
                };
                assert_eq!(pb::Observation::decode(&bytes[..]).unwrap(), fresh);
            }
        }
    }
}
