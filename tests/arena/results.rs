use hanabi_arena::{
    arena::tournament::{Ending, Played, Results, Roster, Schedule, Scoreboard},
    game::{End, Seed, SplitMix, State},
};

use crate::statistics::score;

pub fn schedule(roster: &str) -> Schedule {
    Schedule::new(Roster::parse(roster).unwrap(), Seed::new("s"))
}

pub fn results(schedule: &Schedule, mut score: impl FnMut(u32) -> u8) -> Results {
    let mut board = Scoreboard::new(schedule);
    while let Some(game) = board.wanted(schedule) {
        let ending = Ending::Scored { end: End::FinalRound, score: score(game) };
        board.add(
            schedule,
            &Played {
                game,
                ending,
                stack_sum: 0,
                moves: Vec::new(),
                corrections: Default::default(),
                notes: Default::default(),
            },
        );
    }
    board.results(schedule)
}

#[test]
fn an_entrant_takes_each_seat_in_turn_beside_each_partner() {
    for players in 2..=6 {
        let bots = "[{name = 'p', partner = true}, {name = 'e'}, {name = 'q', partner = true}]";
        let schedule = schedule(&format!("format = 'pool'\nplayers = {players}\ndeals = {players}\nbot = {bots}"));
        let seatings: Vec<String> = schedule.games().map(|game| schedule.names(game).concat()).collect();
        let seating = |seat, partner: &str| format!("{}e{}", partner.repeat(seat), partner.repeat(players - 1 - seat));
        assert_eq!(
            seatings,
            (0..players).flat_map(|seat| [seating(seat, "p"), seating(seat, "q")]).collect::<Vec<_>>()
        );
    }
}

#[test]
fn pairing_tells_apart_bots_that_unpaired_figures_leave_tied() {
    let ranks = |mode: &str| {
        let schedule = schedule(&format!("mode = '{mode}'\ndeals = 100\nbot = [{{name = 'a'}}, {{name = 'b'}}]"));
        let results = results(&schedule, |game| (game / 2 % 20 + game % 2) as u8);
        assert_eq!(results.differences[0].points.value, 1.0);
        results.standings.into_iter().map(|it| format!("{} {}", it.rank.unwrap(), it.bot)).collect::<Vec<_>>()
    };
    assert_eq!(ranks("trusted"), ["1 b", "2 a"]);
    assert_eq!(ranks("untrusted"), ["1 b", "1 a"]);
}

#[test]
fn a_rankings_interval_allows_for_games_that_share_a_deal() {
    let schedule = schedule("format = 'cross-play'\ndeals = 300\nbot = [{name = 'a'}, {name = 'b'}, {name = 'c'}]");
    let covered = (0..1000).filter(|&trial| {
        let by_deal = |game: u32| score(&mut SplitMix::new(trial, (game / 9).into())) as u8;
        results(&schedule, by_deal).standings[0].figures.mean.unwrap().holds(crate::statistics::MEAN)
    });
    assert!((925..975).contains(&covered.count()));
}

#[test]
fn every_move_survives_being_stored_in_a_byte() {
    let schedule = schedule(
        "variant = '6-suits'\nplayers = 6\nhand_size = 6\nempty_clues = true\ndiscard_at_max = true\nbot = [{name = 'a'}]",
    );
    let state = State::from_deal(&schedule.deal(0).unwrap());
    let moves = [state.legal_moves().to_vec(), vec![hanabi_arena::game::Move::PlayDeck]].concat();
    let played = Played::new(0, state.table(), moves.iter().copied().map(Played::pack).collect(), None);
    assert_eq!(played.actions().collect::<Vec<_>>(), moves);
    assert_eq!([0, 7, 12, 22, 67].map(|index| played.moves[index]), [0x00, 0x11, 0x90, 0x9d, 0x20]);
}
