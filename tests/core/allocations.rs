//! The hot path allocates nothing.

use hanabi_arena::agent::lineup::{Lineup, Occupant, Seats};
use hanabi_arena::game::Seed;

use crate::support::{spec, standard};

/// In 20 games of self-play that the seats have played before, so that networks are read and buffers have grown.
fn allocations(agent: &str, players: u8) -> u64 {
    let mut seats: Seats = (0..players).map(|_| Occupant::fair(&spec(agent)).unwrap()).collect();
    let deals = Vec::from_iter((0..20).map(|deal| Seed::new("tests").deal(standard(players), deal).unwrap()));
    let mut play = || {
        for deal in &deals {
            let mut state = seats.start(deal);
            seats.play(&mut state, |_, _| {}).unwrap();
            assert!(state.table().is_over());
        }
    };
    play();
    allocation_counter::measure(play).count_total
}

#[test]
fn self_play_allocates_nothing() {
    assert_eq!(allocation_counter::measure(|| drop(std::hint::black_box(vec![1]))).count_total, 1);
    for players in 2..=5 {
        // Two players cannot use the code of `hat`, which then reads its partner as a stranger.
        for agent in ["epistemic:partner=epistemic", "h-group"].into_iter().chain((players > 2).then_some("hat")) {
            assert_eq!(allocations(agent, players), 0, "{agent} for {players}");
        }
    }
}
