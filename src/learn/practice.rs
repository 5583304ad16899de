//! Training the response by actor-critic learning, in simulated games.

use rayon::prelude::*;

use super::LearnError;
use super::foundation::Foundation;
use crate::agent::AgentSpec;
use crate::agent::conventions::learnt::{LearntNotes, Reader};
use crate::agent::lineup::{Lineup, Occupant, Seats};
use crate::agent::profile::critic::{CRITIC_LAYOUT, describe_for_critic};
use crate::agent::profile::features::{LAYOUT, describe};
use crate::agent::profile::sample;
use crate::agent::scoring::float::FloatNetwork;
use crate::agent::scoring::{Feature, MoveFeatures, Network};
use crate::game::{Deal, Rules, Seed, SplitMix, State};
use crate::train::{Episode, Gradients, Learner};

/// A step's games are split into this many fixed shares, so that the threads cannot change the order of any sum.
pub const SHARES: usize = 2;
const CRITIC_RATE: f32 = 0.002;
const WARM_UP_GAMES: u64 = 300;
const UNLABELLED_EVERY: usize = 4;

/// Who sits in the other seats.
pub enum Partners {
    Agent(AgentSpec),
    Imitation(Network),
}

/// Where some of the games are played.
pub struct PracticeTable {
    pub rules: Rules,
    pub reader: FloatNetwork,
    pub partners: Partners,
    /// The number of a feature, after all others, that tells the response and its critic which table this is.
    pub label: Option<usize>,
}

/// How the response is trained. The rate and the weight fall to 0 as training ends.
pub struct Drill {
    pub games_a_step: u64,
    pub rate: f32,
    pub entropy_weight: f32,
}

pub struct Practice {
    /// The actor and the critic.
    pub learners: [Learner; 2],
    seed: Seed,
    drill: Drill,
    played: u64,
}

impl Practice {
    pub fn new(foundation: &Foundation, seed: &Seed, drill: Drill) -> Practice {
        let learners = [2, 3].map(|it| Learner::of(foundation.0[it].clone()));
        Practice { learners, seed: Seed::new(format!("practice {}", seed.text())), drill, played: 0 }
    }

    /// Plays so many games at the tables in turn, and gives their mean score. `left` is the share of all training that is
    /// still to come, before them and after. `watch` is told the share of these games that each step has played.
    pub fn train(
        &mut self,
        tables: &[PracticeTable],
        games: u64,
        left: [f32; 2],
        watch: &mut dyn FnMut(f64) -> Result<(), LearnError>,
    ) -> Result<f32, LearnError> {
        let Drill { games_a_step, rate, entropy_weight } = self.drill;
        let (steps, mut total) = (games.div_ceil(games_a_step), 0);
        let mut shares = Vec::from_iter((0..SHARES).map(|_| (Episode::default(), Gradients::for_all(&self.learners))));
        for step in 0..steps {
            let left = 0.02 + left[0] + (left[1] - left[0]) * step as f32 / steps as f32;
            let play_share = |(share, (episode, gradients)): (usize, &mut (Episode, Gradients))| {
                let numbers = (self.played..self.played + games_a_step).skip(share).step_by(SHARES);
                let play = |number: u64| {
                    let table = &tables[number as usize % tables.len()];
                    let score = self.play(table, &self.seed.deal(table.rules, number)?, episode)?;
                    episode.learn(score as f32, entropy_weight * left, &self.learners, gradients);
                    Ok(score)
                };
                numbers.map(play).sum::<Result<usize, Box<dyn std::error::Error + Send + Sync>>>()
            };
            let scores = shares.par_iter_mut().enumerate().map(play_share).sum::<Result<usize, _>>();
            total += scores.map_err(|cause| LearnError::Failed(cause.to_string()))?;
            self.played += games_a_step;
            // The critic learns first, since the actor would follow its errors.
            let rates = [rate * left * f32::from(self.played > WARM_UP_GAMES), CRITIC_RATE * (0.2 + left)];
            for (index, learner) in self.learners.iter_mut().enumerate() {
                learner.step(rates[index], shares.iter_mut().map(|(_, gradients)| &mut gradients.0[index]));
            }
            watch(1.0 / steps as f64)?;
        }
        Ok(total as f32 / (steps * games_a_step).max(1) as f32)
    }

    /// Gives the score.
    fn play(
        &self,
        PracticeTable { rules, reader, partners: company, label }: &PracticeTable,
        deal: &Deal,
        episode: &mut Episode,
    ) -> Result<usize, Box<dyn std::error::Error + Send + Sync>> {
        let (players, mut rng) = (usize::from(rules.players), SplitMix::new(deal.agent_seed(0), u64::MAX));
        let own_seat = rng.below(players);
        // The games without it train the response that a lesson starts from.
        let label = label.filter(|_| rng.below(UNLABELLED_EVERY) > 0);
        let occupant = |seat| match company {
            Partners::Agent(agent) if seat != own_seat => Occupant::fair(agent),
            _ => Ok(Occupant::Caller),
        };
        let mut seats: Seats = (0..players).map(occupant).collect::<Result<_, _>>()?;
        let (mut state, mut offered): (State, _) = (seats.start(deal), MoveFeatures::default());
        let reader = Reader::of(reader);
        let mut notes = LearntNotes::new(reader, state.table());
        episode.clear();
        while !state.table().is_over() {
            let view = state.view(state.table().to_move());
            let action = match (seats.choose(&state), company) {
                (Some(action), _) => action,
                (None, Partners::Imitation(imitation)) if view.seat() != own_seat => {
                    offered.clear();
                    describe(reader, &notes, &view, &mut offered);
                    sample(imitation, &offered, &mut rng)
                }
                _ => episode.decide(&state, &self.learners, &mut rng, |decision| {
                    describe(reader, &notes, &view, &mut decision.offered);
                    decision.critic_features.extend(decision.offered.situation());
                    describe_for_critic(&state, &notes, &mut decision.critic_features);
                    if let Some(label) = label {
                        decision.offered.note((LAYOUT.count + label) as Feature);
                        decision.critic_features.push((CRITIC_LAYOUT.count + label) as Feature);
                    }
                }),
            };
            let event = seats.make(&mut state, action)?;
            notes.observe(reader, &event, state.table());
        }
        Ok(state.table().score())
    }
}
