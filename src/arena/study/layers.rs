//! The question that the method left open: what is reasoning worth with more players?

use super::plot::{Plot, Series};
use super::{Bench, Finding, Rows, gain, mean_score, published_rules, show};
use crate::arena::{ArenaError, GameResult};
use crate::game::{Rules, Variant};
use crate::stats::Estimate;

const COLUMNS: &[&str] = &["Layer", "Agent", "Players", "Deals", "Mean score", "Gain over the layer below"];

/// An agent, and the index of the layer that it is compared with.
struct Layer {
    name: &'static str,
    agent: &'static str,
    below: Option<usize>,
    deals: u64,
    /// The deals are shared out among these, each in all seats but one. With none, the agent takes every seat.
    partners: &'static [&'static str],
}

/// Two classic agents, and four settings of the family that no training uses.
const STRANGERS: &[&str] = &[
    "piers",
    "outer",
    "rules:clue=newest:obey=blind:warnings=on",
    "rules:clue=oldest:discard=trash",
    "rules:clue=possible:discard=trash:gamble=60",
    "rules:clue=all:warnings=on",
];

const fn beside_strangers(name: &'static str, agent: &'static str, below: Option<usize>) -> Layer {
    Layer { partners: STRANGERS, ..layer(name, agent, below, 3_000) }
}

const fn layer(name: &'static str, agent: &'static str, below: Option<usize>, deals: u64) -> Layer {
    Layer { name, agent, below, deals, partners: &[] }
}

impl Layer {
    fn label(&self) -> String {
        if self.partners.is_empty() { self.agent.to_owned() } else { format!("{} with strangers", self.agent) }
    }

    fn play(&self, bench: &Bench, rules: Rules) -> Result<Vec<GameResult>, ArenaError> {
        let (deals, kinds) = (bench.size(self.deals), self.partners.len() as u64);
        if self.partners.is_empty() {
            return bench.play(self.agent, rules, deals);
        }
        let mut results = Vec::new();
        for (kind, partner) in (0..).zip(self.partners) {
            let mut evaluation = bench.evaluation(self.agent, rules)?;
            evaluation.agents.resize(rules.players.into(), partner.parse()?);
            results.extend(evaluation.results(deals * kind / kinds..deals * (kind + 1) / kinds, bench.progress)?);
        }
        Ok(results)
    }
}

pub(super) fn modal_with_more_players(bench: &Bench) -> Result<Finding, ArenaError> {
    let layers = [
        layer("Each card's odds", "probability:size=off", None, 3_000),
        layer("The published calculus", "modal:size=off:counting=card:bonus=off", Some(0), 3_000),
        layer("Counting across the hand", "modal:size=off:bonus=off", Some(1), 3_000),
    ];
    compare(bench, "6-more-players", "The published agents with more players", &layers, published_rules)
}

pub(super) fn worth_of_each_layer(bench: &Bench) -> Result<Finding, ArenaError> {
    let layers = [
        layer("Each card's odds", "epistemic:reasoning=card", None, 10_000),
        layer("The whole hand", "epistemic:reasoning=hand", Some(0), 10_000),
        layer("What others know", "epistemic:reasoning=nested", Some(1), 10_000),
        layer("Conventions", "epistemic", Some(2), 10_000),
        layer("Search on conventions", "epistemic:search=light", Some(3), 500),
        layer("The hat code in place of conventions", "hat", Some(3), 10_000),
        layer("Search on the hat code", "hat:search=light", Some(5), 1_000),
        beside_strangers("Deduction, beside strangers", "epistemic:reasoning=nested", None),
        beside_strangers("Conventions over deduction, beside strangers", "epistemic:partner=epistemic", Some(7)),
        beside_strangers("Reading the partner over deduction, beside strangers", "epistemic", Some(7)),
    ];
    compare(bench, "7-layers", "What each layer is worth", &layers, |players| Rules::new(Variant::Standard, players))
}

fn compare(
    bench: &Bench,
    name: &'static str,
    title: &'static str,
    layers: &[Layer],
    rules: fn(u8) -> Rules,
) -> Result<Finding, ArenaError> {
    let (mut summary, mut data) = (Rows::new(COLUMNS), Rows::of_games());
    let mut played: Vec<Vec<(u8, Vec<GameResult>)>> = Vec::new();
    let (mut sentences, mut series) = (Vec::new(), Vec::new());
    for layer in layers {
        let (mut tables, mut gains) = (Vec::new(), Vec::new());
        // With two players there is no hat code.
        for players in if layer.agent.starts_with("hat") { 3 } else { 2 }..=5 {
            let results = layer.play(bench, rules(players))?;
            let below = layer.below.and_then(|below| played[below].iter().find(|table| table.0 == players));
            let gain = below.map(|below| gain(&results, &below.1));
            let shown = gain.map(show).unwrap_or_default();
            summary.push(&[&layer.name, &layer.label(), &players, &results.len(), &show(mean_score(&results)), &shown]);
            data.push_games(&layer.label(), players, &results);
            gains.extend(gain.map(|gain| (players, gain)));
            tables.push((players, results));
        }
        if !gains.is_empty() {
            sentences.push(format!("{}: {}.", layer.name, verdict(&gains)));
        }
        series.push(Series::new(
            &layer.label(),
            tables.iter().map(|(players, results)| (f64::from(*players), mean_score(results).value)),
        ));
        played.push(tables);
    }
    let plot = Plot { x: "Players", y: "Mean score", series };
    Ok(Finding { name, title, published: None, conclusion: sentences.join(" "), summary, data, plot })
}

/// Names only the gains whose intervals leave out 0.
fn verdict(gains: &[(u8, Estimate)]) -> String {
    let clear = gains.iter().filter(|(_, gain)| !gain.holds(0.0));
    let clear: Vec<String> = clear.map(|(players, gain)| format!("{:+.2} with {players}", gain.value)).collect();
    match clear.len() {
        0 => "no difference that these deals can show".to_owned(),
        all if all == gains.len() => format!("{} players", clear.join(", ")),
        _ => format!("{} players, and no clear difference otherwise", clear.join(", ")),
    }
}
