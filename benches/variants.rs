//! What `epistemic` scores in other variants, as a share of what `cheat` does on the same deals, as a Markdown table.
//!
//! `cargo bench --bench variants -- [GAMES]` plays 500 games a cell by default.

use hanabi_arena::agent::AgentSpec;
use hanabi_arena::arena::{Evaluation, Summary};
use hanabi_arena::game::{ClueRule, Rules, Seed, SplitMix, Variant};

/// The supported variants that were played most on hanab.live up to June 2022, as counted by Aigul9/hanabi-stats.
const MOST_PLAYED: &str = "no-variant rainbow-6 black-6 6-suits black-5 dark-rainbow-6 rainbow-5 4-suits brown-5 pink-6 \
    black-and-rainbow-6 3-suits special-mix-5 white-6 white-5 dual-color-mix pink-5 gray-6 prism-6 special-mix-6 \
    black-and-rainbow-5 black-and-white-6 brown-6 omni-6 null-6 ambiguous-6 black-and-dark-rainbow-6";
/// These get rows of their own, and their families are left out of the draw.
const WITH_CLUE_RULE: [&str; 2] = ["alternating-clues-5", "clue-starved-5"];
/// So many of those get rows of their own.
const LISTED: usize = 10;
const DRAWN: usize = 50;

fn play(agent: &str, variant: Variant, players: u8, games: u64) -> Summary {
    let agents = vec![agent.parse::<AgentSpec>().expect("a built-in agent")];
    let evaluation = Evaluation { rules: Rules::new(variant, players), agents, seed: Seed::new("report") };
    evaluation.run(0..games, &|_| {}).expect("the agent fits the table").summary()
}

fn print_row(label: &str, variants: &[Variant], games: u64) {
    let cell = |players| {
        let all = |agent| Vec::from_iter(variants.iter().map(|&variant| play(agent, variant, players, games)));
        let (ours, baseline) = (all("epistemic"), all("cheat"));
        let mean = |of: &[Summary], figure: fn(&Summary) -> f64| of.iter().map(figure).sum::<f64>() / of.len() as f64;
        let share = mean(&ours, |it| it.mean) / mean(&baseline, |it| it.mean);
        format!("{:.1}% ({:.1}%)", 100.0 * share, 100.0 * mean(&ours, |it| it.strikeout_rate))
    };
    println!("| {label} | {} |", [2, 3, 4, 5].map(cell).join(" | "));
}

fn main() {
    let games = std::env::args().skip(1).find_map(|argument| argument.parse().ok()).unwrap_or(500);
    println!("| Variant | 2 players | 3 | 4 | 5 |\n|---|---|---|---|---|");
    let variant = |id: &str| id.parse::<Variant>().expect("a supported variant");
    let own_row = |id: &str| print_row(&format!("`{id}`"), &[variant(id)], games);
    MOST_PLAYED.split_whitespace().take(LISTED).for_each(own_row);
    let others = Vec::from_iter(MOST_PLAYED.split_whitespace().skip(LISTED).map(variant));
    print_row(&format!("The next {}", others.len()), &others, games);
    WITH_CLUE_RULE.into_iter().for_each(own_row);
    let mut all = Vec::from_iter(Variant::all().filter(|listed| listed.1.is_some()).map(|listed| listed.0));
    all.retain(|variant| variant.clue_rule() == ClueRule::Usual);
    SplitMix::new(0, 0).shuffle(&mut all);
    print_row(&format!("{DRAWN} drawn at random"), &all[..DRAWN], games.div_ceil(10));
}
