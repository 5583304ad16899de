//! One game of sampled moves, and what it teaches: an actor-critic step with generalised advantages.

use hanabi_arena::agent::Agent;
use hanabi_arena::agent::playbook::{Feature, HIDDEN, Playbook, Sheet};
use hanabi_arena::game::{Deal, SplitMix, State, Table};

use crate::critic;
use crate::model::{Learner, Model, Row, add};

/// How far a move's advantage looks ahead before it trusts the critic.
const LAMBDA: f32 = 0.7;

#[derive(Clone)]
struct Step {
    sheet: Sheet,
    hidden: Vec<Row>,
    chances: Vec<f32>,
    chosen: usize,
    critic_features: Vec<Feature>,
    critic_hidden: Row,
    /// The expected final score.
    value: f32,
}

/// The buffers of a game, kept from one to the next.
pub struct Episode {
    steps: Vec<Step>,
    length: usize,
    /// Whether the moves to tune are those at a table that follows the playbook, or those at one that does not.
    followed: bool,
}

/// The seats that another agent plays; the rest are tuned.
pub type Strangers = [Option<Box<dyn Agent>>];

impl Episode {
    pub fn new(followed: bool) -> Episode {
        Episode { steps: Vec::new(), length: 0, followed }
    }

    /// Plays a deal, sampling the tuned seats' moves, or with no dice taking the best. Gives the last table.
    pub fn play(
        &mut self,
        deal: &Deal,
        mut playbook: impl Playbook,
        strangers: &mut Strangers,
        (actor, critic): (&Model, &Model),
        mut dice: Option<&mut SplitMix>,
    ) -> Table {
        let mut state = State::from_deal(deal);
        self.length = 0;
        for (seat, agent) in strangers.iter_mut().enumerate() {
            agent.iter_mut().for_each(|agent| agent.start(&state.view(seat), deal.agent_seed(seat)));
        }
        while !state.table().is_over() {
            let mover = state.table().to_move();
            let action = match strangers.get_mut(mover) {
                Some(Some(agent)) => agent.act(&state.view(mover)),
                _ if playbook.is_followed() != self.followed => playbook.choose(&state.view(mover)),
                _ => {
                    let step = self.next_step();
                    playbook.describe(&state.view(mover), &mut step.sheet);
                    step.choose(actor, dice.as_deref_mut());
                    step.critic_features.extend(step.sheet.situation());
                    critic::describe(&state, &playbook, actor.rows.len() - 1, &mut step.critic_features);
                    step.critic_hidden = critic.sum([0.0; HIDDEN], &step.critic_features);
                    step.value = state.table().reachable_score() as f32 + critic.output(&step.critic_hidden);
                    step.sheet.moves()[step.chosen]
                }
            };
            let event = state.apply(action).expect("playbooks and agents make legal moves");
            playbook.observe(&event, &state.view(mover));
            for (seat, agent) in strangers.iter_mut().enumerate() {
                agent.iter_mut().for_each(|agent| agent.observe(&event, &state.view(seat)));
            }
        }
        *state.table()
    }

    fn next_step(&mut self) -> &mut Step {
        if self.length == self.steps.len() {
            let (sheet, critic_hidden) = (Sheet::default(), [0.0; HIDDEN]);
            self.steps.push(Step {
                sheet,
                hidden: vec![],
                chances: vec![],
                chosen: 0,
                critic_features: vec![],
                critic_hidden,
                value: 0.0,
            });
        }
        self.length += 1;
        let step = &mut self.steps[self.length - 1];
        step.sheet.clear();
        step.critic_features.clear();
        step
    }

    /// Adds the last game's gradients. `curiosity` weighs the entropy of the choices.
    pub fn learn(&self, score: f32, curiosity: f32, actor: &mut Learner, critic: &mut Learner) {
        let (mut next_value, mut advantage) = (score, 0.0);
        for step in self.steps[..self.length].iter().rev() {
            advantage = next_value - step.value + LAMBDA * advantage;
            next_value = step.value;
            let change = critic.model.back(&step.critic_hidden, advantage, &mut critic.gradient);
            critic.gradient.spread(&change, &step.critic_features);

            let surprise = |chance: f32| -(chance + 1e-12).ln();
            let entropy: f32 = step.chances.iter().map(|&chance| chance * surprise(chance)).sum();
            let mut shared = [0.0; HIDDEN];
            let mut push_move = |index: usize, push: f32| {
                let change = actor.model.back(&step.hidden[index], push, &mut actor.gradient);
                actor.gradient.spread(&change, step.sheet.features(index));
                add(&mut shared, &change);
            };
            // Tiny pushes are skipped. The chosen move balances the rest, or all scores would drift together.
            let mut balance = 0.0;
            for (index, &chance) in step.chances.iter().enumerate().filter(|&(index, _)| index != step.chosen) {
                let push = chance * (curiosity * (surprise(chance) - entropy) - advantage);
                if push.abs() > 1e-4 {
                    push_move(index, push);
                    balance -= push;
                }
            }
            if balance != 0.0 {
                push_move(step.chosen, balance);
                actor.gradient.spread(&shared, step.sheet.situation());
            }
        }
    }
}

impl Step {
    fn choose(&mut self, actor: &Model, dice: Option<&mut SplitMix>) {
        let situation = actor.sum([0.0; HIDDEN], self.sheet.situation());
        self.hidden.clear();
        self.hidden.extend((0..self.sheet.moves().len()).map(|index| actor.sum(situation, self.sheet.features(index))));
        self.chances.clear();
        self.chances.extend(self.hidden.iter().map(|hidden| actor.output(hidden)));
        let best = self.chances.iter().copied().fold(f32::MIN, f32::max);
        self.chosen = self.chances.iter().position(|&score| score == best).unwrap_or(0);
        self.chances.iter_mut().for_each(|score| *score = (*score - best).max(-30.0).exp());
        let total: f32 = self.chances.iter().sum();
        self.chances.iter_mut().for_each(|chance| *chance /= total);
        if let Some(dice) = dice {
            let mut left = dice.unit() as f32;
            let reaches = |chance: &f32| {
                left -= chance;
                left < 0.0
            };
            self.chosen = self.chances.iter().position(reaches).unwrap_or(self.chosen);
        }
    }
}
