//! What one agent scores beside partners that are not of its kind, as Markdown tables.
//!
//! `cargo bench --bench strangers -- [AGENT] [GAMES]` measures `epistemic` on 2,000 games a row by default.

mod unmodelled;

use cpu_time::ProcessTime;
use hanabi_arena::AgentFactory;
use hanabi_arena::agent::{AgentError, AgentSpec};
use hanabi_arena::arena::{Evaluation, Summary, Tally};
use hanabi_arena::game::{Rules, Seed, SplitMix, Variant};
use hanabi_arena::train::{PartnerKind, is_held_out};
use unmodelled::{READINGS, Unmodelled};

const NAMED: &[&str] = &["piers", "iggi", "van-den-bergh", "outer", "internal", "flawed", "probability", "modal"];

const FAMILY: &str = "rules:clue=newest|literal|oldest|possible|chop|all:signals=all|colours|ranks|not-fives\
    :obey=possible|blind:doubts=off|on:discard=chop|oldest|newest|trash|random:warnings=off|on\
    :gamble=never|late|desperate|60|80:order=play|clue:prefer=news|rank|colour:stall=harmless|oldest:slips=0|0|2|5|10";
const HELD_OUT_SETTINGS: usize = 50;

fn built_in(name: &str) -> AgentFactory {
    AgentFactory::built_in(name).unwrap_or_else(|error| panic!("{error}"))
}

/// `own` takes each seat in turn, and `partner` all the others.
fn play(own: &AgentFactory, partner: &AgentFactory, players: u8, games: u64) -> Summary {
    let in_seat = |seat: u8| {
        let agents = (0..players).map(|other| if other == seat { own } else { partner }.clone()).collect();
        let evaluation =
            Evaluation { rules: Rules::new(Variant::Standard, players), agents, seed: Seed::new("report") };
        let [first, last] = [seat, seat + 1].map(|seat| games * u64::from(seat) / u64::from(players));
        evaluation.run(first..last, &|_| {}).expect("the agents fit the table")
    };
    (0..players).map(in_seat).fold(Tally::default(), Tally::merged).summary()
}

fn print_row(own: &AgentFactory, name: &str, partner: &AgentFactory, games: u64) {
    let (alone, started) = (play(partner, partner, 2, games), ProcessTime::now());
    let Summary { mean, std_error, strikeout_rate, .. } = play(own, partner, 2, games);
    let cost = 1000.0 * started.elapsed().as_secs_f64() / games as f64;
    let (error, struck_out) = (std_error.unwrap_or_default(), 100.0 * strikeout_rate);
    println!("| {name} | {:.2} | {mean:.2} ± {error:.2} | {struck_out:.1}% | {cost:.1} |", alone.mean);
}

/// Prints one row for all the `settings`, and gives the mean gain.
fn print_settings(own: &AgentFactory, (name, settings): (&str, &[AgentSpec]), players: u8, games: u64) -> f64 {
    let pair = |partner: AgentFactory| [&partner, own].map(|agent| play(agent, &partner, players, games));
    let pairs: Vec<[Summary; 2]> = settings.iter().map(|spec| pair(built_in(&spec.to_string()))).collect();
    let mean = |figure: fn(&[Summary; 2]) -> f64| pairs.iter().map(figure).sum::<f64>() / pairs.len() as f64;
    let (alone, joined, struck_out) = (mean(|it| it[0].mean), mean(|it| it[1].mean), mean(|it| it[1].strikeout_rate));
    let losers = pairs.iter().filter(|[alone, joined]| joined.mean < alone.mean).count();
    println!("| `{name}` | {players} | {alone:.2} | {joined:.2} | {:.1}% | {losers} |", 100.0 * struck_out);
    joined - alone
}

fn held_out(drawn: impl Iterator<Item = Result<AgentSpec, AgentError>>) -> Vec<AgentSpec> {
    drawn.map(|spec| spec.expect("a built-in agent")).filter(is_held_out).take(HELD_OUT_SETTINGS).collect()
}

fn print_held_out(own: &AgentFactory, games: u64) {
    let (family, mut rng) =
        (PartnerKind { agent: FAMILY.to_owned(), weight: 1, variation_rate: 0.0 }, SplitMix::new(0, 0));
    let rules = held_out(std::iter::repeat_with(|| family.with(|count| rng.below(count))));
    let generated = held_out((0..).map(|number| format!("generated:number={number}").parse()));
    println!("\n| Partners | Players | Alone | With one seat taken | Struck out | Settings that lose by it |");
    println!("|---|---|---|---|---|---|");
    print_settings(own, ("generated", &generated), 2, games);
    let gains: f64 = (2..=5).map(|players| print_settings(own, ("rules", &rules), players, games)).sum();
    println!("\nWith `rules`, the mean gain over all table sizes is {:.2}.", gains / 4.0);
}

fn main() {
    let mut arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let own = built_in(&arguments.next().unwrap_or_else(|| "epistemic".to_owned()));
    let games: u64 = arguments.next().map_or(2_000, |games| games.parse().expect("a number of games"));
    println!("| Partner | Alone | With one seat taken | Struck out | CPU ms a game |\n|---|---|---|---|---|");
    NAMED.iter().for_each(|name| print_row(&own, &format!("`{name}`"), &built_in(name), games));
    for &(name, reading) in READINGS {
        print_row(&own, name, &AgentFactory::new(move || Unmodelled::new(reading)), games);
    }
    print_held_out(&own, games.div_ceil(10));
}
