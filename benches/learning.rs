//! What `epistemic` scores with held-out generated conventions once it has learnt them, as a Markdown table.
//!
//! Each argument is a row, as PLAYERS,CONVENTIONS,GAMES,EFFORT. With an `r` after GAMES, those are recorded and none is live.

use std::sync::Arc;

use cpu_time::ProcessTime;
use hanabi_arena::agent::AgentSpec;
use hanabi_arena::agent::rules::generated::is_held_out;
use hanabi_arena::game::{Rules, Seed, SplitMix, Variant};
use hanabi_arena::learn::{BuiltInPartner, Lesson, Partner, learn};

const USUAL_ROWS: [&str; 4] = ["2,30,4000,100", "3,30,4000,100", "4,30,4000,100", "2,30,100r,100"];
/// No lesson plays these deals.
const FRESH_DEALS: std::ops::Range<u32> = 1_000_000..1_000_500;

/// The scores alone, with plain `epistemic` and with the profile; and the lesson's CPU-seconds.
fn measure(number: u32, lesson: &Lesson, is_recorded: bool) -> Result<[f64; 4], Box<dyn std::error::Error>> {
    let agent = format!("generated:number={number}").parse()?;
    let mut partner = BuiltInPartner { agent, rules: lesson.rules, seed: Seed::new("report") };
    let (recorded, started) = (partner.play(None, 0..if is_recorded { lesson.games } else { 0 })?, ProcessTime::now());
    let profile = learn(lesson, recorded, (!is_recorded).then_some(&mut partner as &mut dyn Partner), &mut |_| true)?;
    let (seconds, plain) = (started.elapsed().as_secs_f64(), AgentSpec::default());
    let told = plain.clone().with_partner(AgentSpec::of_profile(Arc::new(profile)));
    let mut mean = |beside| {
        let games = partner.play(beside, FRESH_DEALS)?;
        Ok::<_, Box<dyn std::error::Error>>(
            games.iter().filter_map(|it| it.game.score()).sum::<usize>() as f64 / games.len() as f64,
        )
    };
    Ok([mean(None)?, mean(Some(&plain))?, mean(Some(&told))?, seconds])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let given = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    println!(
        "| Players | Conventions | Real games | Effort | CPU-seconds | Alone | With plain `epistemic` | With the profile | Gain | Below alone | Least gain |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|---|");
    for row in if given.is_empty() { USUAL_ROWS.map(str::to_owned).to_vec() } else { given } {
        let numbers: Vec<u32> = row.replace('r', "").split(',').map(str::parse).collect::<Result<_, _>>()?;
        let [players, count, games, effort] = numbers[..] else {
            return Err("write PLAYERS,CONVENTIONS,GAMES,EFFORT".into());
        };
        let (rules, is_recorded) = (Rules::new(Variant::Standard, players as u8), row.contains('r'));
        let (lesson, mut random) =
            (Lesson { partner: String::new(), rules, games, effort, seed: Seed::new("report") }, SplitMix::new(0, 0));
        let drawn =
            std::iter::repeat_with(|| random.below(1 << 20) as u32).filter(|&it| is_held_out(it)).take(count as usize);
        let measured =
            drawn.map(|number| measure(number, &lesson, is_recorded).inspect(|it| eprintln!("{number}: {it:.2?}")));
        let scores = measured.collect::<Result<Vec<_>, _>>()?;
        let [alone, plain, learnt, seconds] =
            [0, 1, 2, 3].map(|it| scores.iter().map(|row| row[it]).sum::<f64>() / f64::from(count));
        let gains = scores.iter().map(|row| row[2] - row[0]);
        let (below, least) = (gains.clone().filter(|&gain| gain < 0.0).count(), gains.fold(f64::MAX, f64::min));
        let (kind, gain) = (if is_recorded { " recorded" } else { "" }, learnt - alone);
        println!(
            "| {players} | {count} | {games}{kind} | {effort} | {seconds:.0} | {alone:.2} | {plain:.2} | {learnt:.2} | {gain:+.2} | {below} | {least:+.2} |"
        );
    }
    Ok(())
}
