use super::{BesideStrangers, LAYOUT};
use crate::agent::cards::prefer;
use crate::agent::scoring::{Feature, MoveFeatures, Network, critic, shipped};
use crate::agent::search::SearchGuide;
use crate::agent::{MoveDistribution, Policy};
use crate::game::{CardSet, Event, State, Table, View};

/// The searcher's stand-in in a supposed world. It can judge how a game will end without playing it out.
#[derive(Clone)]
pub struct WithCritic {
    policy: BesideStrangers,
    partners: Vec<Feature>,
}

fn network() -> &'static Network {
    shipped!("strangers-critic", critic::layout(LAYOUT))
}

impl BesideStrangers {
    /// What the table takes a card in a hand to be, by the likeliest model.
    #[inline]
    pub fn common_belief(&self, table: &Table, seat: usize, index: usize) -> CardSet {
        let possible = table.possible(table.hand(seat)[index]);
        if self.0.is_told_to_play(seat, index) { prefer(possible, table.playable()) } else { possible }
    }

    /// `partners` are the agents that are supposed to sit at the table, with their options.
    pub fn with_critic(self, partners: &[String]) -> WithCritic {
        WithCritic { policy: self, partners: critic::partner_features(partners, LAYOUT) }
    }
}

impl Policy for WithCritic {
    fn observe(&mut self, event: &Event, view: &View) {
        self.policy.observe(event, view);
    }

    fn distribution(&self, view: &View) -> MoveDistribution {
        self.policy.distribution(view)
    }

    fn guide(&self) -> &dyn SearchGuide {
        self
    }
}

impl SearchGuide for WithCritic {
    fn outlook(&self, world: &State) -> Option<f64> {
        let (table, mut features) = (world.table(), MoveFeatures::default());
        let view = world.view(table.to_move());
        super::note(&view, &self.policy.0, &self.policy.0.assess(&view), &mut features);
        let belief = |seat, index| self.policy.common_belief(table, seat, index);
        critic::judge(network(), LAYOUT, world, features, &self.partners, belief)
    }
}
