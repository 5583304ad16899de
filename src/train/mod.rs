//! Trains the agents' networks from recipes, by actor-critic reinforcement learning.
//!
//! A recipe gives the same bytes on every run, at any thread count and on any processor.

pub mod checkpoint;
mod episode;
mod model;
mod partners;
mod recipe;
mod trainee;

use std::path::{Path, PathBuf};

pub use episode::{Decision, Episode};
pub use model::{Gradients, Learner};
pub use partners::{DrawnPartner, PartnerKind, is_held_out};
use rayon::prelude::*;
pub use recipe::{NetworkKind, Recipe};
use trainee::Trainee;

use crate::agent::conventions::h_group::HGroup;
use crate::agent::conventions::hat::HatCode;
use crate::agent::conventions::natural::CommonBeliefs;
use crate::agent::scoring::{Learned, critic, write_weights};
use crate::arena::{EvaluationError, Summary, Tally};
use crate::formats::FormatError;

/// A step's games are split into this many fixed shares, so that the threads cannot change the order of any sum.
const SHARES: u64 = 16;

/// Why training cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    #[error(transparent)]
    Recipe(#[from] FormatError),
    #[error(transparent)]
    Game(#[from] EvaluationError),
    #[error("cannot use the checkpoint {}: {cause}", path.display())]
    Checkpoint { path: PathBuf, cause: String },
    #[error("cannot start from {}: {cause}", path.display())]
    Start { path: PathBuf, cause: String },
}

/// How far a run has come, given at each checkpoint.
pub struct TrainingProgress {
    pub games: u64,
    /// The games since the last checkpoint, whose moves were sampled and not the best.
    pub summary: Summary,
    /// The weights file as it stands.
    pub weights: Vec<u8>,
    /// The critic's likewise.
    pub critic: Vec<u8>,
}

/// Runs a recipe, or goes on from `checkpoint` if that file exists. `report` returns whether to go on.
pub fn train(
    recipe: &Recipe,
    checkpoint: &Path,
    report: impl FnMut(TrainingProgress) -> bool,
) -> Result<(), TrainError> {
    match recipe.network {
        NetworkKind::Natural | NetworkKind::Literal => run::<Learned<CommonBeliefs>>(recipe, checkpoint, report),
        NetworkKind::Strangers => Err(FormatError("`learn::train_strangers` runs this recipe".to_owned()).into()),
        NetworkKind::HGroup => run::<Learned<HGroup>>(recipe, checkpoint, report),
        NetworkKind::Hat => run::<Learned<HatCode>>(recipe, checkpoint, report),
    }
}

/// `left` is the share of the run that is still to come.
fn critic_rate(left: f32) -> f32 {
    0.0005 + 0.002 * left
}

fn run<T: Trainee>(
    recipe: &Recipe,
    checkpoint: &Path,
    mut report: impl FnMut(TrainingProgress) -> bool,
) -> Result<(), TrainError> {
    let mut rng = recipe.rng(u64::MAX);
    let layouts = [T::LAYOUT, critic::layout(T::LAYOUT)];
    let mut learners = layouts.map(|layout| Learner::new(layout.count, recipe.hidden_units, &mut rng));
    let share_games = recipe.step_games / SHARES;
    let (steps, identity) = (recipe.games.div_ceil(recipe.step_games), recipe.hash() ^ T::LAYOUT.hash);
    checkpoint::load(checkpoint, identity, &mut learners)?;
    let mut shares: Vec<_> = (0..SHARES).map(|_| (Episode::default(), Gradients::for_all(&learners))).collect();
    let mut tally = Tally::default();
    loop {
        let step = learners[0].steps;
        if step < steps {
            let left = 1.0 - step as f32 / steps as f32;
            let play = |(share, (episode, gradients)): (usize, &mut (Episode, Gradients))| {
                let (first, mut tally) = (step * recipe.step_games + share as u64 * share_games, Tally::default());
                for number in first..first + share_games {
                    let result = episode.play::<T>(recipe, number, &learners)?;
                    episode.learn(recipe.reward(&result), recipe.entropy_weight * left, &learners, gradients);
                    tally.add(&result);
                }
                Ok::<_, EvaluationError>(tally)
            };
            let played = shares.par_iter_mut().enumerate().map(play);
            tally = tally.merged(played.try_reduce(Tally::default, |a, b| Ok(a.merged(b)))?);
            let rates = [recipe.learning_rate * left, critic_rate(left)];
            for (index, learner) in learners.iter_mut().enumerate() {
                learner.step(rates[index], shares.iter_mut().map(|(_, gradients)| &mut gradients.0[index]));
            }
        }
        let step = learners[0].steps;
        if step == steps || recipe.is_checkpoint(step) {
            checkpoint::save(checkpoint, identity, &learners)?;
            let [weights, critic] = [0, 1].map(|it| write_weights(&learners[it].model.quantised(), layouts[it]));
            let (games, summary) = (step * recipe.step_games, std::mem::take(&mut tally).summary());
            if !report(TrainingProgress { games, summary, weights, critic }) || step == steps {
                return Ok(());
            }
        }
    }
}
