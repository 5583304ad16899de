//! Training the response by actor-critic learning, in simulated games.

use rayon::prelude::*;

use super::LearnError;
use super::critic::describe_for_critic;
use super::foundation::Foundation;
use crate::agent::AgentSpec;
use crate::agent::conventions::learnt::LearntNotes;
use crate::agent::lineup::{Lineup, Occupant, Seats};
use crate::agent::profile::features::describe;
use crate::agent::profile::sample;
use crate::agent::scoring::float::FloatNetwork;
use crate::agent::scoring::{MoveFeatures, Network};
use crate::game::{Deal, Move, Rules, Seed, SplitMix, State};
use crate::train::{Episode, Gradients, Learner};

/// A step's games are split into this many fixed shares, so that the threads cannot change the order of any sum.
pub const SHARES: usize = 2;
const ENTROPY_WEIGHT: f32 = 0.03;
const CRITIC_RATE: f32 = 0.002;
const WARM_UP_GAMES: u64 = 300;
/// A move is strange from the first of these gaps below the imitation's best, and no stranger beyond the second.
const STRANGE_GAPS: [f64; 2] = [2.0, 6.0];

/// Who sits in the other seats.
pub enum Partners {
    Agent(AgentSpec),
    /// With the points that a move costs for each unit by which the imitation finds it strange.
    Imitation(Network, f32),
}

/// The rules, the reader and the partners of some games.
pub type PracticeTable = (Rules, FloatNetwork, Partners);

pub struct Practice {
    /// The actor and the critic.
    pub learners: [Learner; 2],
    seed: Seed,
    games_a_step: u64,
    played: u64,
}

impl Practice {
    pub fn new(foundation: &Foundation, seed: &Seed, games_a_step: u64) -> Practice {
        let learners = [2, 3].map(|it| Learner::of(foundation.0[it].clone()));
        Practice { learners, seed: Seed::new(format!("practice {}", seed.text())), games_a_step, played: 0 }
    }

    /// Plays so many games at the tables in turn, and gives their mean score. `left` is the share of all training that is
    /// still to come, before them and after. `watch` is told the share of these games that each step has played.
    pub fn train(
        &mut self,
        tables: &[PracticeTable],
        games: u64,
        left: [f32; 2],
        rate: f32,
        watch: &mut dyn FnMut(f64) -> Result<(), LearnError>,
    ) -> Result<f32, LearnError> {
        let (steps, mut total) = (games.div_ceil(self.games_a_step), 0);
        let mut shares = Vec::from_iter((0..SHARES).map(|_| (Episode::default(), Gradients::for_all(&self.learners))));
        for step in 0..steps {
            let left = 0.02 + left[0] + (left[1] - left[0]) * step as f32 / steps as f32;
            let play_share = |(share, (episode, gradients)): (usize, &mut (Episode, Gradients))| {
                let numbers = (self.played..self.played + self.games_a_step).skip(share).step_by(SHARES);
                let play = |number: u64| {
                    let table = &tables[number as usize % tables.len()];
                    let score = self.play(table, &self.seed.deal(table.0, number)?, episode)?;
                    episode.learn(score as f32, ENTROPY_WEIGHT * left, &self.learners, gradients);
                    Ok(score)
                };
                numbers.map(play).sum::<Result<usize, Box<dyn std::error::Error + Send + Sync>>>()
            };
            let scores = shares.par_iter_mut().enumerate().map(play_share).sum::<Result<usize, _>>();
            total += scores.map_err(|cause| LearnError::Failed(cause.to_string()))?;
            self.played += self.games_a_step;
            // The critic learns first, since the actor would follow its errors.
            let rates = [rate * left * f32::from(self.played > WARM_UP_GAMES), CRITIC_RATE * (0.2 + left)];
            for (index, learner) in self.learners.iter_mut().enumerate() {
                learner.step(rates[index], shares.iter_mut().map(|(_, gradients)| &mut gradients.0[index]));
            }
            watch(1.0 / steps as f64)?;
        }
        Ok(total as f32 / (steps * self.games_a_step).max(1) as f32)
    }

    /// Gives the score.
    fn play(
        &self,
        (rules, reader, company): &PracticeTable,
        deal: &Deal,
        episode: &mut Episode,
    ) -> Result<usize, Box<dyn std::error::Error + Send + Sync>> {
        let (players, mut rng) = (usize::from(rules.players), SplitMix::new(deal.agent_seed(0), u64::MAX));
        let own_seat = rng.below(players);
        let occupant = |seat| match company {
            Partners::Agent(agent) if seat != own_seat => Occupant::fair(agent),
            _ => Ok(Occupant::Caller),
        };
        let mut seats: Seats = (0..players).map(occupant).collect::<Result<_, _>>()?;
        let (mut state, mut offered): (State, _) = (seats.start(deal), MoveFeatures::default());
        let mut notes = LearntNotes::new(reader, state.table(), |_, _, _| {});
        episode.clear();
        while !state.table().is_over() {
            let view = state.view(state.table().to_move());
            let action = match (seats.choose(&state), company) {
                (Some(action), _) => action,
                (None, Partners::Imitation(imitation, _)) if view.seat() != own_seat => {
                    offered.clear();
                    describe(reader, &notes, &view, &mut offered);
                    sample(imitation, &offered, &mut rng)
                }
                _ => episode.decide(&state, &self.learners, &mut rng, |decision| {
                    describe(reader, &notes, &view, &mut decision.offered);
                    decision.critic_features.extend(decision.offered.situation());
                    describe_for_critic(&state, &notes, &mut decision.critic_features);
                    if let Partners::Imitation(imitation, price) = company
                        && *price > 0.0
                    {
                        decision.costs.extend(strangeness(imitation, &decision.offered).map(|it| price * it));
                    }
                }),
            };
            let event = seats.make(&mut state, action)?;
            notes.observe(reader, &event, state.table(), |_, _, _| {});
        }
        Ok(state.table().score())
    }
}

/// For each move, how far it is from any that the partner would make. What the partner makes of such a clue or discard
/// is only the imitation's guess, which training would otherwise exploit.
fn strangeness(imitation: &Network, offered: &MoveFeatures) -> impl Iterator<Item = f32> {
    let [least, most] = STRANGE_GAPS;
    let is_signal = |action: &Move| matches!(action, Move::Clue { .. } | Move::Discard(_));
    let scores = Vec::from_iter(offered.moves().iter().map(is_signal).zip(imitation.scores(offered)));
    let best = scores.iter().filter(|it| it.0).map(|it| it.1).fold(f64::MIN, f64::max);
    scores
        .into_iter()
        .map(move |(is_signal, score)| if is_signal { ((best - score).clamp(least, most) - least) as f32 } else { 0.0 })
}
