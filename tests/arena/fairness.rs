//! Which deals and seats an outside bot gets.

use std::collections::HashSet;

use hanabi_arena::{
    arena::tournament::{BotSource, Roster, Schedule},
    game::{Seed, SplitMix},
};

use crate::results::{results, schedule};

/// The deals of the first two rounds.
fn deals(roster: &str) -> Vec<u32> {
    let schedule = schedule(&format!("deals = 2\n{roster}"));
    schedule.games().map(|game| schedule.deal_number(game)).collect()
}

fn any_roster(random: &mut SplitMix) -> String {
    let (players, count) = (2 + random.below(4), 3 + random.below(4));
    let format = ["self-play", "cross-play", "pool", "lineups"][random.below(4)];
    let mut roster = format!("format = '{format}'\nplayers = {players}\ndeals = 3\nfirst_deal = 5\nseed = 1\n");
    let partners = 1 + random.below(count - 1);
    for bot in 0..count {
        let source = ["", "command = 'x'", "agent = 'piers'"][random.below(3)];
        roster += &format!("[[bot]]\nname = 'b{bot}'\n{source}\npartner = {}\n", format == "pool" && bot < partners);
    }
    let mut listed = HashSet::new();
    for first in (0..3 * count).filter(|_| format == "lineups") {
        let others = (1..players).map(|_| random.below(count));
        let seats = Vec::from_iter([first % count].into_iter().chain(others).map(|bot| format!("b{bot}")));
        roster.extend(listed.insert(seats.clone()).then(|| format!("[[lineup]]\nseats = {seats:?}\n")));
    }
    roster
}

#[test]
fn by_default_no_outside_bot_meets_a_deal_twice() {
    for trial in 0..300 {
        let roster = any_roster(&mut SplitMix::new(trial, 0));
        let (schedule, mut met) = (schedule(&roster), HashSet::new());
        for game in schedule.games() {
            let deck = schedule.deal(game).unwrap().deck().to_vec();
            assert!(schedule.outside_bots(game).all(|bot| met.insert((bot, deck.clone()))), "{roster}");
        }
    }
}

/// Stored games find their decks by these numbers.
#[test]
fn bots_meet_the_same_built_in_partners_on_the_same_deals() {
    let (x, y, a) = ("{name = 'x'}", "{name = 'y', command = 'y'}", "{agent = 'piers'}");
    assert_eq!(deals(&format!("bot = [{x}, {y}, {a}]")), [0, 0, 0, 1, 1, 1]);
    let pool = "{name = 'p', partner = true}, {agent = 'iggi', partner = true}, {agent = 'outer', partner = true}";
    assert_eq!(deals(&format!("format = 'pool'\nbot = [{x}, {a}, {pool}]")), [2, 0, 1, 3, 0, 1, 6, 4, 5, 7, 4, 5]);
    assert_eq!(deals(&format!("format = 'cross-play'\nbot = [{x}, {a}]")), [1, 0, 2, 0, 4, 3, 5, 3]);
    assert_eq!(deals(&format!("format = 'cross-play'\nbot = [{a}, {{agent = 'iggi'}}]")), [0, 0, 0, 0, 1, 1, 1, 1]);
    assert_eq!(deals(&format!("format = 'cross-play'\nmode = 'trusted'\nbot = [{x}, {a}]")), [0, 0, 0, 0, 1, 1, 1, 1]);
}

#[test]
fn a_seed_gives_every_assessed_bot_the_same_deals() {
    let [agent, remote] = [BotSource::Agent("piers".parse().unwrap()), BotSource::Remote].map(|source| {
        let schedule = Schedule::new(Roster::assessment("it", source).unwrap(), Seed::new("s"));
        Vec::from_iter((0..45).map(|game| schedule.deal_number(game)))
    });
    assert_eq!((&agent, &remote), (&Vec::from_iter(0..45), &Vec::from_iter(0..45)));
}

#[test]
fn listed_decks_are_shared_out_among_the_line_ups_of_an_outside_bot() {
    let deck = schedule("bot = [{name = 'x'}]").deal(0).unwrap().deck().to_vec();
    let deck = Vec::from_iter(deck.iter().map(|&card| hanabi_arena::game::Variant::Standard.card_code(card))).join(" ");
    let roster =
        format!("format = 'cross-play'\ndecks = {:?}\nbot = [{{name = 'x'}}, {{agent = 'piers'}}]", [&deck; 7]);
    assert_eq!(Roster::parse(&roster).unwrap().deals, 2);
    let refusal = Roster::parse(&format!("deals = 7\n{roster}")).unwrap_err().to_string();
    assert!(refusal.contains("needs 21 decks") && refusal.contains("mode = \"trusted\""), "{refusal}");
    assert_eq!(Roster::parse(&format!("mode = 'trusted'\n{roster}")).unwrap().deals, 7);
}

#[test]
fn a_figure_is_marked_where_one_program_may_hold_several_seats() {
    let marks = |settings: &str, source: &str| {
        let roster = format!(
            "format = 'cross-play'\ndeals = 2\n{settings}\nbot = [{{name = 'x'{source}}}, {{agent = 'piers'}}]"
        );
        let results = results(&schedule(&roster), |game| 20 - game as u8);
        let figures = results.lineups.iter().map(|it| it.figures).chain(results.standings.iter().map(|it| it.figures));
        String::from_iter(figures.map(|it| if it.shared_seats { '†' } else { '-' }))
    };
    assert_eq!(marks("", ""), "†---†-");
    assert_eq!(marks("players = 3", ""), "†-†-††");
    assert_eq!(marks("mode = 'untrusted'", ""), "†---†-");
    assert_eq!(marks("players = 3", ", command = 'x'"), "------");
    assert_eq!(marks("mode = 'trusted'", ", command = 'x'"), "†---†-");
}
