//! One game of sampled moves, and what it teaches: an actor-critic step with generalised advantages.

use super::Recipe;
use super::model::{Gradients, Learner};
use super::partners::PartnerKind;
use super::trainee::Trainee;
use crate::agent::conventions::learnt::greatest;
use crate::agent::lineup::{Lineup, Occupant, Seats};
use crate::agent::scoring::float::{FloatNetwork, Hidden, NO_SUMS, softmax};
use crate::agent::scoring::{Feature, MoveFeatures, critic};
use crate::arena::{EvaluationError, GameResult};
use crate::game::{Event, Move, Seed, SplitMix, State};

/// How far a move's advantage looks ahead before it trusts the critic.
const LAMBDA: f32 = 0.7;
/// A smaller gradient is not worth a pass over a move's features.
const LEAST_GRADIENT: f32 = 1e-4;

#[derive(Default)]
pub struct Decision {
    pub offered: MoveFeatures,
    /// The moves on offer that may not be made.
    pub barred: Vec<Move>,
    hidden: Vec<Hidden>,
    chances: Vec<f32>,
    chosen: usize,
    pub critic_features: Vec<Feature>,
    critic_hidden: Hidden,
    /// The expected final score.
    value: f32,
    /// The points that chance took after it, beyond what was to be expected.
    bad_luck: f32,
}

/// The buffers of a game, kept from one to the next.
#[derive(Default)]
pub struct Episode {
    decisions: Vec<Decision>,
    length: usize,
}

impl Episode {
    /// Plays the recipe's game of this number. With partners the trainee has one seat, and else all.
    pub fn play<T: Trainee>(
        &mut self,
        recipe: &Recipe,
        number: u64,
        learners: &[Learner; 2],
    ) -> Result<GameResult, EvaluationError> {
        let mut rng = recipe.rng(number);
        let rules = recipe.draw_rules(&mut rng);
        let (own_seat, mixed) = (rng.below(rules.players.into()), rng.unit() < recipe.mixed_tables);
        let (mut occupants, mut partners) = (Vec::new(), Vec::new());
        for seat in 0..rules.players.into() {
            if seat == own_seat || recipe.partners.is_empty() {
                occupants.push(Occupant::Caller);
                continue;
            }
            if mixed || partners.is_empty() {
                partners.push(PartnerKind::draw(&recipe.partners, &mut rng)?);
            }
            occupants.push(partners[partners.len() - 1].occupant()?);
        }
        let names: Vec<String> = partners.iter().map(|partner| partner.spec.to_string()).collect();
        let partner_features = critic::partner_features(&names, T::LAYOUT);
        let mut seats: Seats = occupants.into_iter().collect();
        let mut state = seats.start(&Seed::new(recipe.seed.as_str()).deal(rules, number)?);
        let is_in_each_seat = T::IS_PRIVATE && recipe.partners.is_empty();
        let own_seats = if is_in_each_seat { 0..rules.players.into() } else { own_seat..own_seat + 1 };
        let mut trainees = vec![T::new(recipe.network, &mut rng); own_seats.len()];
        trainees.iter_mut().zip(own_seats.clone()).for_each(|(trainee, seat)| trainee.start(&state.view(seat)));
        let observe = |trainees: &mut [T], event: &Event, state: &State| {
            let seated = trainees.iter_mut().zip(own_seats.clone());
            seated.for_each(|(trainee, seat)| trainee.observe(event, &state.view(seat)));
        };
        self.clear();
        loop {
            seats.play(&mut state, |event, state| observe(&mut trainees, event, state))?;
            if state.table().is_over() {
                return Ok(GameResult::of(state.table()));
            }
            let view = state.view(state.table().to_move());
            let trainee = &trainees[if is_in_each_seat { view.seat() } else { 0 }];
            let action =
                self.decide(&state, learners, &mut rng, |Decision { offered, critic_features: for_critic, .. }| {
                    trainee.describe(&view, offered);
                    for_critic.extend(offered.situation().iter().chain(&partner_features));
                    let belief = |seat, index| trainee.common_belief(&view, seat, index);
                    critic::describe(&state, T::LAYOUT, belief, |feature| for_critic.push(feature));
                    trainee.describe_mover(&state, |feature| for_critic.push(feature));
                });
            let event = seats.make(&mut state, action)?;
            observe(&mut trainees, &event, &state);
        }
    }

    /// Starts a game.
    pub fn clear(&mut self) {
        self.length = 0;
    }

    /// Samples a move. `describe` offers the moves, and lists the critic's features.
    pub fn decide(
        &mut self,
        state: &State,
        [actor, critic]: &[Learner; 2],
        rng: &mut SplitMix,
        describe: impl FnOnce(&mut Decision),
    ) -> Move {
        if self.length == self.decisions.len() {
            self.decisions.push(Decision::default());
        }
        let decision = &mut self.decisions[self.length];
        self.length += 1;
        decision.offered.clear();
        decision.barred.clear();
        decision.critic_features.clear();
        decision.bad_luck = 0.0;
        describe(decision);
        decision.critic_hidden = NO_SUMS;
        critic.model.add_features(&mut decision.critic_hidden, &decision.critic_features);
        decision.value = state.table().reachable_score() as f32 + critic.model.output(&decision.critic_hidden);
        decision.weigh(&actor.model);
        decision.sample(rng);
        decision.offered.moves()[decision.chosen]
    }

    /// Makes up for a chance event that has cost a `share` of the expected score, or saved it. Such shares must average 0.
    pub fn make_up_for(&mut self, share: f32) {
        self.decisions[..self.length].last_mut().into_iter().for_each(|it| it.bad_luck += share * it.value);
    }

    /// Adds the last game's gradients.
    pub fn learn(&self, reward: f32, entropy_weight: f32, [actor, critic]: &[Learner; 2], gradients: &mut Gradients) {
        let [actor_gradient, critic_gradient] = &mut gradients.0;
        let (mut next_value, mut advantage) = (reward, 0.0);
        for decision in self.decisions[..self.length].iter().rev() {
            advantage = next_value + decision.bad_luck - decision.value + LAMBDA * advantage;
            next_value = decision.value;
            let change = critic.model.back(&decision.critic_hidden, advantage, critic_gradient);
            critic_gradient.spread(&change, &decision.critic_features);
            decision.learn(advantage, entropy_weight, &actor.model, actor_gradient);
        }
    }
}

impl Decision {
    /// Works out the chance of each move on offer.
    fn weigh(&mut self, actor: &FloatNetwork) {
        let offered = &self.offered;
        let mut situation = NO_SUMS;
        actor.add_features(&mut situation, offered.situation());
        self.hidden.clear();
        self.hidden.resize(offered.moves().len(), situation);
        self.chances.clear();
        for (index, hidden) in self.hidden.iter_mut().enumerate() {
            let is_allowed = !self.barred.contains(&offered.moves()[index]);
            actor.add_features(hidden, if is_allowed { offered.features(index) } else { &[] });
            self.chances.push(if is_allowed { actor.output(hidden) } else { f32::MIN });
        }
        softmax(&mut self.chances);
    }

    fn sample(&mut self, rng: &mut SplitMix) {
        let mut left = rng.unit() as f32;
        let reaches = |chance: &f32| {
            left -= chance;
            left < 0.0
        };
        // Not `index_at`: where rounding leaves the sum short, the shipped weights were trained on the first move.
        self.chosen = self.chances.iter().position(reaches).unwrap_or(0);
    }

    /// Gives whether `action` is the policy's likeliest move, and adds the gradient of its log likelihood if that is wanted.
    pub fn imitate(&mut self, action: Move, policy: &FloatNetwork, gradient: Option<&mut FloatNetwork>) -> bool {
        let Some(chosen) = self.offered.moves().iter().position(|&offer| offer == action) else { return false };
        self.weigh(policy);
        self.chosen = chosen;
        gradient.into_iter().for_each(|gradient| self.learn(1.0, 0.0, policy, gradient));
        greatest(&self.chances, |&chance| chance) == chosen
    }

    fn learn(&self, advantage: f32, entropy_weight: f32, actor: &FloatNetwork, gradients: &mut FloatNetwork) {
        let surprise = |chance: f32| -libm::logf(chance + 1e-12);
        let entropy: f32 = self.chances.iter().map(|&chance| chance * surprise(chance)).sum();
        let mut shared = NO_SUMS;
        let mut back = |index: usize, gradient: f32| {
            let change = actor.back(&self.hidden[index], gradient, gradients);
            gradients.spread(&change, self.offered.features(index));
            shared.iter_mut().zip(&change).for_each(|(sum, change)| sum.add(change));
        };
        // The chosen move balances the rest, or all scores would drift together.
        let mut balance = 0.0;
        for (index, &chance) in self.chances.iter().enumerate().filter(|&(index, _)| index != self.chosen) {
            let gradient = chance * (entropy_weight * (surprise(chance) - entropy) - advantage);
            if gradient.abs() > LEAST_GRADIENT {
                back(index, gradient);
                balance -= gradient;
            }
        }
        if balance != 0.0 {
            back(self.chosen, balance);
            gradients.spread(&shared, self.offered.situation());
        }
    }
}
