use std::fmt::Display;

use hanabi_arena::{
    agent::{AgentSpec, advise},
    arena::tournament::{Played, Roster, Schedule, Scoreboard, Versions, report::GameFormat},
    formats::{self, hanab_live},
    game::{Game, Move, Rules, Seed, SplitMix, State, Variant},
    knowledge, logic,
    request::ServiceLimits,
    runtime::keys,
    server::host_name,
    wire::{encode::Viewer, history, pb},
};
use prost::Message;

use crate::mutate::{fuzz, fuzz_text};

const POSITIONS: [&str; 3] = [
    "stacks = 'G4'\nhands = ['Y5=YWB:5 R1=*:1 R2=*:2', 'G5=GY:5 W1=*:1 W3=*:3']",
    "stacks = \"R4 G2\"\ndiscards = \"R1 B3\"\nhands = [\"?=RB:5 ?=R:* ? ? ?\", \"B1 Y1=*:1 Y4 W1 white 4\"]\nstrikes = 2",
    "variant = 'rainbow-6'\nclue_tokens = 0\nto_move = 'c'\nhands = ['M1=RM:*~, G2', 'B1 Y2', '? ?=*:5']",
];

/// A refusal must say something, and not too much.
fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    let check = |message: String| assert!((1..2000).contains(&message.len()), "{message}");
    result.map_err(|error| check(error.to_string())).ok()
}

fn variant(name: &str) -> Variant {
    name.parse().unwrap()
}

fn random_game(rules: Rules, moves: usize) -> Game {
    let mut game = Game::new(State::from_deal(&Seed::new("fuzz").deal(rules, 0).unwrap()));
    let mut random = SplitMix::new(1, 0);
    while game.events().len() < moves && game.end().is_none() {
        let legal = game.state().legal_moves();
        // Mostly clues and discards, or the game would end at once.
        let index = (0..4).map(|_| random.below(legal.len())).max().unwrap();
        game.apply(legal[index]).unwrap();
    }
    game
}

fn games() -> [Game; 3] {
    let mut odd = Rules::new(variant("rainbow-6"), 5);
    (odd.empty_clues, odd.deck_plays) = (true, true);
    let standard = |players| Rules::new(variant("standard"), players);
    [random_game(standard(2), 8), random_game(standard(3), 200), random_game(odd, 15)]
}

/// Does with a game what the commands would.
fn use_game(game: &Game) {
    assert_eq!(game.at_turn(game.events().len() + 1).unwrap().state(), game.state());
    Viewer::Above.observation(game, false);
    if let Ok(written) = hanab_live::write(game, &formats::seat_letters(game)) {
        assert_eq!(formats::read(&written.to_string()).unwrap().game.state(), game.state());
    }
    accepted(advise(game, &AgentSpec::default(), 0, None));
}

fn read_file(bytes: &[u8]) -> bool {
    let records = accepted(formats::decode(bytes)).and_then(|text| accepted(formats::read_all(&text)));
    records.into_iter().flatten().filter_map(accepted).map(|record| use_game(&record.game)).count() > 0
}

fn little_work() -> logic::Limits {
    logic::Limits { depth: 50, work: 1_000_000, cancel: None }
}

#[test]
fn formulas_to_prove() {
    let samples = ["K[a] (p | q) -> K[a] p | M[b] !q", "□p ∧ ◇[b] ¬(q ↔ true) → false ∨ p", "is(a,1,R5) <-> K[b] p1"];
    fuzz_text(&samples, |text| accepted(logic::prove(text, &little_work())).is_some());
}

#[test]
fn formulas_about_a_position() {
    let state = formats::position::read(POSITIONS[0]).unwrap();
    let samples = [
        "[! K[b] playable(b,1)] C[a,b] is(a,1,Y5)",
        "[! !trash(b,2)] P[a] (rank(a,1,5) & colour(a,2,red))",
        "K[a] M[b] critical(a,3) -> is(b,1,green5) | false",
    ];
    fuzz_text(&samples, |text| {
        let answers = [None, Some(0)].map(|seat| accepted(knowledge::ask(&state, seat, text, &little_work())));
        answers.iter().any(Option::is_some)
    });
}

#[test]
fn positions() {
    let mut samples = POSITIONS.map(Vec::from).to_vec();
    samples.push(format!("\u{feff}{}", POSITIONS[1]).encode_utf16().flat_map(u16::to_le_bytes).collect());
    fuzz(&samples, read_file);
}

#[test]
fn game_files() {
    let write = |game: &Game| hanab_live::write(game, &formats::seat_letters(game)).unwrap().to_string();
    let mut samples: Vec<_> = games().iter().flat_map(|game| [write(game), write(&game.seen_by(Some(0)))]).collect();
    let deck = [(0, 1), (1, 1), (2, 2), (3, 3), (4, 4), (0, 1), (1, 2), (2, 1), (3, 1), (4, 5), (0, 2)];
    let deck = deck.map(|(suit, rank)| format!(r#"{{"suit": {suit}, "rank": {rank}}}"#)).join(",");
    samples.push(format!(
        r#"[/* one */ {{"playerNames": ["x", "y"], "variantName": "No Variant", "deck": [{deck}], "actions": [
        {{"type": "clue", "target": 1, "clue": {{"type": "rank", "value": 1}}}}, {{"type": "play", "order": 5}},]}}]"#
    ));
    fuzz(&samples, read_file);
}

#[test]
fn share_links() {
    let samples = [
        "215abcdefghiju,04ncag3b,21,",
        "<https://hanab.live/shared-replay-json/215abcdefghijuklmnop-\nqrstvwx%2C03lbaf%2C0#2>",
        "[InternetShortcut]\nURL=https://hanab.live/replay-json/315abcdefghijuklmnopqrst,03lcbg,0,p3v0s1\n",
    ];
    fuzz(&samples, read_file);
}

#[test]
fn rosters() {
    let samples = [
        "format = 'cross-play'\ndeals = 20\nfirst_deal = 3\nplayers = 3\nmove_seconds = 2\nconcurrency = 4\n\
         [[bot]]\nagent = 'modal'\n[[bot]]\nname = 'x'\ncommand = \"a 'b c'\"",
        "name = 'Cup'\nformat = 'versus'\nmargin = 0.5\nalpha = 0.1\nbeta = 0.1\nseed = 7\nreconnect_seconds = 1\n\
         bot = [{agent = 'random'}, {name = 'y', command = ['a', 'b']}]",
        "format = 'pool'\nmode = 'untrusted'\nadvice_allowed = false\nvariant = 'rainbow-6'\nhand_size = 4\nlives = 2\n\
         max_clue_tokens = 6\nfirst_seat = 1\nbot = [{name = 'a'}, {agent = 'hat', partner = true}]",
    ];
    fuzz_text(&samples, |text| {
        let Some(roster) = accepted(Roster::parse(text)) else { return false };
        // This is the form in which it is stored.
        assert_eq!(Roster::parse(&roster.to_toml()).unwrap(), roster);
        let schedule = Schedule::new(roster, Seed::new("1"));
        Scoreboard::new(&schedule).results(&schedule);
        for game in [schedule.games().start, schedule.games().end - 1] {
            assert_eq!(schedule.names(game).len(), schedule.replay(game, []).unwrap().table().players());
        }
        true
    });
}

#[test]
fn agent_specs() {
    fuzz_text(&["random", "Epistemic : search = 400", "hat:search=7", "modal"], |text| {
        let spec = accepted(text.parse::<AgentSpec>());
        spec.inspect(|spec| assert_eq!(spec.to_string().parse().as_ref(), Ok(spec))).is_some()
    });
}

#[test]
fn typed_moves() {
    let [_, _, game] = games();
    let variant = game.rules().variant;
    fuzz_text(&["play 1", "Discard 4", "clue b red", "clue e 5", &Move::PlayDeck.text(variant)], |text| {
        let Some(action) = accepted(Move::parse(text, variant)) else { return false };
        assert_eq!(Move::parse(&action.text(variant), variant), Ok(action));
        accepted(game.clone().apply(action));
        true
    });
}

#[test]
fn stored_moves() {
    let schedule = Schedule::new(Roster::parse("players = 3\nbot = [{name = 'a'}]").unwrap(), Seed::new("fuzz"));
    let played = Played::of(0, &games()[1], None);
    fuzz(&[&played.moves], |moves| {
        let stored = Played { moves: moves.to_vec(), ..played.clone() };
        accepted(schedule.replay(0, stored.actions())).inspect(use_game).is_some()
    });
}

#[test]
fn games_to_merge() {
    let schedule = Schedule::new(Roster::parse("deals = 3\nbot = [{agent = 'random'}]").unwrap(), Seed::new("fuzz"));
    let played = schedule.play(&[0, 1, 2], &Default::default()).unwrap();
    let versions = Versions::of(&schedule.roster);
    let (lines, _) = GameFormat::Jsonl { moves: true }.write(&schedule, Some(&versions), &played).unwrap();
    fuzz_text(&Vec::from_iter(lines.lines()), |line| accepted(schedule.read_game(line, &versions)).is_some());
}

#[test]
fn key_files() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let sample = format!("# keys\nlab {}\r\n Judge\t{} ORGANISER # ours\n", "0f".repeat(32), "A1".repeat(32));
    fuzz(&[sample], |bytes| {
        std::fs::write(&file, bytes).unwrap();
        accepted(keys::file::read(file.path()).map_err(|error| format!("{error:#}"))).is_some()
    });
}

#[test]
fn limits() {
    fuzz_text(&["open_games=100_000", " Formula-Depth = 40"], |text| {
        accepted(ServiceLimits::default().set(text)).is_some()
    });
}

#[test]
fn host_names() {
    fuzz_text(&["https://Hanabi.example.org:50051/", "[::1]:80", "localhost."], |text| {
        accepted(host_name(text)).is_some()
    });
}

#[test]
fn observations_as_histories() {
    let samples = games().map(|game| {
        let seen = Viewer::Seat(game.table().to_move()).observation(&game, false);
        pb::Observation { rules: seen.rules, events: seen.events, ..Default::default() }.encode_to_vec()
    });
    fuzz(&samples, |bytes| {
        let observation = pb::Observation::decode(bytes).ok();
        observation.and_then(|it| accepted(history::from_observation(&it))).inspect(use_game).is_some()
    });
}
