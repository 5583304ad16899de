//! Tunes the weights of `epistemic` and `hat` by playing. docs/agents.md gives the commands.

mod critic;
mod episode;
mod model;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use episode::Episode;
use hanabi_arena::agent::epistemic::{self, Ground, Reasoning};
use hanabi_arena::agent::hat::{self, Code};
use hanabi_arena::agent::playbook::Playbook;
use hanabi_arena::agent::{Agent, AgentSpec};
use hanabi_arena::arena::{GameResult, Tally};
use hanabi_arena::game::{Rules, Seed, SplitMix, State, Table, Variant};
use model::{Learner, Model};

const GAMES_A_STEP: u64 = 128;
const REPORTS: u64 = 4;
const GAMES_A_REPORT: u64 = 2000;

#[derive(Clone, Copy, ValueEnum)]
enum Style {
    /// `epistemic` with its conventions.
    Conventions,
    /// `epistemic` once a partner has broken its conventions, or with them turned off. Needs `--partner`.
    Strangers,
    Hat,
}

#[derive(Parser)]
struct Args {
    style: Style,
    /// The weights to write. If the file holds weights, tuning goes on from them.
    weights: PathBuf,
    /// Table sizes, taken in turn.
    #[arg(long, value_delimiter = ',', default_value = "2")]
    players: Vec<u8>,
    /// Variants, taken in turn.
    #[arg(long, value_delimiter = ',', default_value = "standard")]
    variant: Vec<Variant>,
    /// Agents for every second seat, taken in turn. With none, the weights play every seat.
    #[arg(long)]
    partner: Vec<AgentSpec>,
    #[arg(long, default_value_t = 1_000_000)]
    games: u64,
    /// The first learning rate; it falls to zero.
    #[arg(long, default_value_t = 0.004)]
    rate: f32,
    /// The first weight of the choices' entropy; it falls to zero.
    #[arg(long, default_value_t = 0.03)]
    curiosity: f32,
    /// The points by which a strike-out counts as worse than its score of zero; negative to soften it.
    #[arg(long, default_value_t = 0.0, allow_negative_numbers = true)]
    strikeout_cost: f32,
    /// Figures are reported on other seeds than this.
    #[arg(long, default_value = "tuning")]
    seed: String,
}

fn main() -> Result<()> {
    let args = Args::parse();
    match args.style {
        Style::Conventions => tune(&args, epistemic::FEATURES, |table, _| Ground::new(table, Reasoning::Conventions)),
        Style::Strangers => tune(&args, epistemic::FEATURES, |table, deal| {
            // The lower layers share these weights, so each gets some of the games.
            let lower = [Reasoning::Card, Reasoning::Hand, Reasoning::Nested].get((deal % 7) as usize);
            Ground::new(table, lower.copied().unwrap_or(Reasoning::Conventions))
        }),
        Style::Hat => tune(&args, hat::FEATURES, |table, _| Code::new(table)),
    }
}

/// A table to tune at, and the other agents that sit there.
struct Seating {
    rules: Rules,
    strangers: Vec<Option<Box<dyn Agent>>>,
    label: String,
}

fn seatings(args: &Args) -> Result<Vec<Seating>> {
    let partners: Vec<Option<&AgentSpec>> =
        if args.partner.is_empty() { vec![None] } else { args.partner.iter().map(Some).collect() };
    let mut seatings = Vec::new();
    for &variant in &args.variant {
        for &players in &args.players {
            for partner in &partners {
                let build = |seat| partner.filter(|_| seat % 2 == 1).map(AgentSpec::build).transpose();
                let strangers = (0..players).map(build).collect::<Result<_, _>>()?;
                let label = format!("{variant} {players}p {}", partner.map(ToString::to_string).unwrap_or_default());
                seatings.push(Seating { rules: Rules::new(variant, players), strangers, label });
            }
        }
    }
    Ok(seatings)
}

fn tune<P: Playbook>(args: &Args, features: usize, start: impl Fn(&Table, u64) -> P) -> Result<()> {
    let seed = Seed::new(args.seed.clone());
    let mut dice = SplitMix::new(seed.deal(Rules::new(Variant::Standard, 2), 0)?.agent_seed(0), 0);
    let mut actor = Learner::new(Model::random(features, &mut dice));
    let mut critic = Learner::new(Model::random(features + critic::FEATURES, &mut dice));
    let stored = std::fs::read(&args.weights).unwrap_or_default();
    actor.model.load(&stored);
    let (mut seatings, mut episode) = (seatings(args)?, Episode::new(!matches!(args.style, Style::Strangers)));
    let steps = args.games / GAMES_A_STEP;
    // The critic is not stored, so it catches up before it may move tuned weights.
    let warm_up = if stored.is_empty() { 0 } else { (steps / 10).min(500) };
    for step in 1..=steps {
        let left = 1.0 - step as f32 / steps as f32;
        for number in step * GAMES_A_STEP..(step + 1) * GAMES_A_STEP {
            let turn = number as usize % seatings.len();
            let Seating { rules, strangers, .. } = &mut seatings[turn];
            let deal = seed.deal(*rules, GAMES_A_REPORT + number)?;
            let playbook = start(State::from_deal(&deal).table(), number);
            let end = GameResult::of(&episode.play(
                &deal,
                playbook,
                strangers,
                (&actor.model, &critic.model),
                Some(&mut dice),
            ));
            let score = f32::from(end.score) - args.strikeout_cost * f32::from(end.struck_out);
            episode.learn(score, args.curiosity * left, &mut actor, &mut critic);
        }
        actor.step(if step > warm_up { args.rate * left } else { 0.0 });
        critic.step(0.0005 + 0.002 * left);
        if step * REPORTS % steps < REPORTS {
            std::fs::write(&args.weights, actor.model.to_bytes())
                .with_context(|| format!("writing {}", args.weights.display()))?;
            let mut reported = std::collections::HashSet::new();
            for Seating { rules, strangers, label } in &mut seatings {
                if !reported.insert(label.clone()) {
                    continue;
                }
                let mut tally = Tally::default();
                for number in 0..GAMES_A_REPORT {
                    let deal = seed.deal(*rules, number)?;
                    let playbook = start(State::from_deal(&deal).table(), number);
                    tally.add(&GameResult::of(&episode.play(
                        &deal,
                        playbook,
                        strangers,
                        (&actor.model, &critic.model),
                        None,
                    )));
                }
                let (summary, games) = (tally.summary(), step * GAMES_A_STEP);
                println!(
                    "{games:>9} games, {label}: {:.3}, {:.2} strikes, lost {:.2?}",
                    summary.mean, summary.mean_strikes, summary.points_lost
                );
            }
        }
    }
    Ok(())
}
