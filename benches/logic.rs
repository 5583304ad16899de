//! Times the prover, and the model checker beside plain enumeration. Run with `cargo bench --bench logic`.

#[path = "../tests/logic/enumeration.rs"]
mod enumeration;

use std::hint::black_box;
use std::time::{Duration, Instant};

use enumeration::{Enumeration, actual_world, each_alternative};
use hanabi_arena::agent::AgentSpec;
use hanabi_arena::arena::Evaluation;
use hanabi_arena::game::{CardSet, Rules, Seed, State, Variant};
use hanabi_arena::knowledge::{Copies, Fact, Odds, ask, clue_masks, count_hands, known_masks};
use hanabi_arena::logic::{Limits, Node, parse, prove};

/// MOLTAP's time for the same formulas, on another machine.
const MOLTAP_SECONDS: f64 = 0.32;
/// Plain enumeration is timed where the deals of the seats named, multiplied, are at most this many.
const MOST_LISTED: f64 = 2e6;
const GAMES: u64 = 3;

/// The best of three, since the machine may be busy.
fn time<T>(mut work: impl FnMut() -> T) -> Duration {
    let once = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    (0..3).map(once).min().unwrap()
}

fn prover() {
    let folder = std::env::var("HANABI_DATA").expect("HANABI_DATA names the data folder");
    let table = std::fs::read_to_string(format!("{folder}/logic/s5.tsv")).unwrap();
    let formulas: Vec<&str> = table.lines().skip(1).filter_map(|line| line.split('\t').next()).collect();
    let took = time(|| formulas.iter().map(|text| prove(text, &Limits::default()).unwrap()).collect::<Vec<_>>());
    println!(
        "The prover decides {} formulas in {took:.1?}, {:.0} times as fast as MOLTAP's figure.\n",
        formulas.len(),
        MOLTAP_SECONDS / took.as_secs_f64()
    );
}

/// Every sixth position of some games of `modal`, from the unclued opening on.
fn positions(players: u8) -> Vec<State> {
    let (agents, seed) = (vec!["modal".parse::<AgentSpec>().unwrap()], Seed::new("bench"));
    let evaluation = Evaluation { rules: Rules::new(Variant::Standard, players), agents, seed };
    let games: Vec<_> = (0..GAMES).map(|number| evaluation.record(number).unwrap()).collect();
    games.iter().flat_map(|game| game.steps().map(|(state, _)| state).step_by(6)).collect()
}

/// Goals about a seat's first card: one that is mostly false, one that the seat does know, and one
/// that turns on the other hands even in an opening.
fn goals(state: &State, seat: usize) -> [String; 3] {
    let (view, variant) = (state.view(seat), state.table().variant());
    let denial = |cards: CardSet| {
        let atoms = cards.iter().map(|card| Fact::Is(card).formula(variant, seat, 0));
        atoms.fold("(true".to_owned(), |all, atom| format!("{all} & !{atom}")) + ")"
    };
    let possible = known_masks(&view)[0];
    let unseen_five = (possible & variant.unique()).iter().take(1).collect();
    [
        Fact::Playable.formula(variant, seat, 0),
        denial(view.possible(view.own_hand()[0]) - possible),
        denial(unseen_five),
    ]
}

fn plain(state: &State, text: &str) -> Duration {
    let (formula, world) = (parse(text, 10).unwrap(), actual_world(state));
    time(|| {
        let mut enumeration = Enumeration::new(state.table(), &formula);
        match formula.nodes()[formula.root()] {
            Node::Probability(_, body) => enumeration.deals(0, body, &world, &[]).0,
            _ => enumeration.holds(formula.root(), &world, &[]).into(),
        }
    })
}

fn row(name: &str, times: &[(Duration, Option<Duration>)]) {
    let mean = times.iter().map(|pair| pair.0).sum::<Duration>() / times.len() as u32;
    let worst = times.iter().map(|pair| pair.0).max().unwrap();
    let listed: Vec<(f64, f64)> =
        times.iter().filter_map(|&(ours, plain)| Some((ours.as_secs_f64(), plain?.as_secs_f64()))).collect();
    let ratio = listed.iter().map(|pair| pair.1).sum::<f64>() / listed.iter().map(|pair| pair.0).sum::<f64>();
    let (timed, all) = (listed.len(), times.len());
    println!("| {name} | {mean:.1?} | {worst:.1?} | {ratio:.0} times, on {timed} of {all} |");
}

fn checker() {
    let positions = Vec::from_iter((2..=5).flat_map(positions));
    let shapes: [(&str, &[usize]); 4] = [
        ("K[a] K[b]", &[0, 1]),
        ("K[a] K[b] K[a]", &[0, 1, 0]),
        ("K[a] K[b] K[c]", &[0, 1, 2]),
        ("P[a] K[b]", &[0, 1]),
    ];
    for (prefix, seats) in shapes {
        let mut times = Vec::new();
        for state in positions.iter().filter(|it| seats.iter().all(|&seat| seat < it.table().players())) {
            let deals = |&seat: &usize| {
                count_hands(&clue_masks(state.table(), seat), Copies::new(&state.view(seat).unseen())) as f64
            };
            let listable = seats.iter().map(deals).product::<f64>() <= MOST_LISTED;
            for goal in goals(state, seats[seats.len() - 1]) {
                let text = format!("{prefix} {goal}");
                let ours = time(|| ask(state, None, &text, &Limits::default()).unwrap());
                times.push((ours, listable.then(|| plain(state, &text))));
            }
        }
        row(&format!("`{prefix} f`"), &times);
    }
    let odds = |(index, state): (usize, &State)| {
        let listing = || {
            let mut weights = [[0; 32]; 6];
            each_alternative(state.table(), &actual_world(state), 0, &mut |world, deals| {
                world[0].iter().zip(&mut weights).for_each(|(card, weights)| weights[card.index()] += deals);
                true
            });
            weights
        };
        (time(|| Odds::of(&black_box(state).view(0))), (index % 8 == 0).then(|| time(listing)))
    };
    row("A hand's odds", &positions.iter().enumerate().map(odds).collect::<Vec<_>>());
}

fn main() {
    prover();
    println!("| Question | Mean | Worst | Enumeration is slower by |\n|---|---|---|---|");
    checker();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("\nThe whole run peaks at {} of memory.", peak.trim());
    }
}
