use hanabi_arena::{
    arena::tournament::{Figures, Roster},
    game::{Rules, Seed, Variant},
};

use crate::{
    harness::Folder,
    results::{results, schedule},
};

#[test]
fn cross_play_without_the_diagonal_can_reverse_the_ranking() {
    let schedule = schedule("format = 'cross-play'\ndeals = 4\nbot = [{name = 'vain'}, {name = 'kind'}, {name = 'p'}]");
    let standings = results(&schedule, |game| [25, 4, 6, 4, 10, 12, 6, 12, 0][game as usize % 9]).standings;
    let means = |it: &Figures| it.mean.unwrap().value;
    let rows = standings
        .iter()
        .map(|it| (&*it.bot, means(&it.self_play.unwrap()), means(&it.cross_play.unwrap()), it.gap.unwrap().value));
    assert_eq!(Vec::from_iter(rows), [("vain", 25.0, 5.0, 20.0), ("kind", 10.0, 8.0, 2.0), ("p", 0.0, 9.0, -9.0)]);
}

#[test]
fn a_groups_intervals_are_over_its_bots() {
    let bots = Vec::from_iter((0..4).map(|seed| format!("{{name = 's{seed}', group = 'ppo'}}"))).join(", ");
    let schedule = schedule(&format!("format = 'cross-play'\ndeals = 500\nbot = [{bots}]"));
    let score = |game: u32| if (game % 16).is_multiple_of(5) { 20 + game % 16 / 5 } else { 10 } as u8;
    let [group] = &results(&schedule, score).groups[..] else { panic!("there is one group") };
    // Student's interval of 20, 21, 22 and 23, however many deals each played.
    let alone = group.self_play.unwrap();
    assert!(alone.value == 21.5 && (alone.high - 21.5 - 2.054).abs() < 0.001, "{alone:?}");
    assert_eq!((group.cross_play.unwrap().value, group.gap.unwrap().value), (10.0, 11.5));
}

#[test]
fn a_listed_line_up_holds_different_bots_and_may_be_left_out_of_the_ranking() {
    let bots = "players = 3\ndeals = 3\nbot = [{name = 'x'}, {name = 'y'}, {name = 'z'}]";
    let schedule =
        schedule(&format!("{bots}\nLineups = [{{seats = ['x', ' Y', 'z']}}, {{seats = ['x', 'y'], ranked = false}}]"));
    assert_eq!(
        Vec::from_iter(schedule.games().map(|game| schedule.names(game).concat())),
        ["xyz", "xyy", "zxy", "yxy", "yzx", "yyx"]
    );
    assert_eq!(Roster::parse(&schedule.roster.to_toml()).unwrap(), schedule.roster);
    let results = results(&schedule, |game| [20, 2][game as usize % 2]);
    assert_eq!((results.standings.len(), results.standings[0].figures.mean.unwrap().value), (1, 20.0));
    assert_eq!(results.lineups[0].partner, "y + z");
    for (more, cause) in [
        ("lineup = [{seats = ['x', 'w']}]", "lineup 1: `seats` names `w`"),
        ("lineup = [{seats = ['x', 'y']}]", "never seats `z`"),
        ("lineup = [{seats = ['x', 'y', 'z', 'x']}]", "names 4 bots"),
        (
            "lineup = [{seats = ['x', 'y', 'z']}, {seats = ['z', 'x']}, {seats = ['z', 'x', 'x']}]",
            "lineup 3: an earlier",
        ),
        ("format = 'cross-play'\nlineup = [{seats = ['x', 'y', 'z']}]", "makes its own line-ups"),
        ("format = 'lineups'", "needs a [[lineup]]"),
        ("decks = 'decks.txt'", "a server opens no file"),
        ("decks = ['R1 R1']", "line 1: the deck holds 2 cards"),
    ] {
        let refusal = Roster::parse(&format!("{bots}\n{more}")).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_file_of_decks_gives_the_games_of_the_seed_that_dealt_them() {
    let deck = |deal| {
        let deal = Seed::new("origin").deal(Rules::new(Variant::Standard, 2), deal).unwrap();
        Vec::from_iter(deal.deck().iter().map(|&card| Variant::Standard.card_code(card)))
    };
    let folder = Folder::with("decks = 'decks.txt'\nbot = [{agent = 'rules'}]");
    let lines = [deck(0).join(" "), deck(1).join(",").to_lowercase(), format!("{:?}", deck(2))];
    folder.write("decks.txt", format!("\u{feff}# three decks\r\n{}\r\n\r\n", lines.join("\r\n")));
    let figures = |line: &str| ["games", "mean", "mean_turns"].map(|key| folder.json(line)[key].clone());
    let expected = figures("eval --agent rules --seed origin --games 3 --json");
    assert_eq!(figures("eval --agent rules --decks decks.txt --json"), expected);
    assert_eq!(folder.json("tournament roster.toml --json")["results"]["standings"][0]["mean"]["value"], expected[1]);
    folder.write("games.jsonl", folder.run("export --format hanab-live"));
    assert_eq!(figures("eval --agent rules --decks games.jsonl --json"), expected);
    assert!(folder.refusal("eval --agent rules --decks decks.txt --games 4").contains("holds only 3"));
}
