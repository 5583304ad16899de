//! The `hat` agent.

use super::conventions::Conventions;
use super::conventions::hat::HatCode;
use super::scoring::Learned;
use super::search::SearchGuide;
use super::{AgentSpec, Explainer, History, MoveDistribution, OptionInfo, Policy, epistemic, search, slips};
use crate::game::{ClueRule, Event, Move, SplitMix, View};

pub(super) const OPTIONS: &[OptionInfo] = &[search::OPTION, slips::OPTION];

pub(super) fn policy(_spec: &AgentSpec) -> Box<dyn Policy> {
    Box::new(Hat { coded: None, natural: epistemic::policy(&AgentSpec::default()), history: History::default() })
}

/// Plays the code while the table keeps to it, and as `epistemic` otherwise.
#[derive(Clone)]
struct Hat {
    coded: Option<Learned<HatCode>>,
    /// Catches up only once the code is left.
    natural: Box<dyn Policy>,
    history: History,
}

impl Hat {
    #[inline]
    fn current(&self) -> &(dyn Policy + 'static) {
        self.coded.as_ref().map_or(&*self.natural, |coded| coded)
    }
}

impl Policy for Hat {
    fn start(&mut self, view: &View) {
        self.history.restart(view);
        let variant = view.variant();
        let has_every_class = variant.is_plain_but_for_rainbows() && variant.clue_rule() != ClueRule::Alternating;
        self.coded = (view.players() > 2 && has_every_class).then(|| Learned(HatCode::new(view)));
        if self.coded.is_none() {
            self.natural.start(view);
        }
    }

    fn observe(&mut self, event: &Event, view: &View) {
        let Some(coded) = &mut self.coded else { return self.natural.observe(event, view) };
        coded.observe(event, view);
        self.history.push(event);
        if !coded.0.is_followed() {
            self.coded = None;
            self.history.replay(view).feed(&mut *self.natural);
        }
    }

    fn distribution(&self, view: &View) -> MoveDistribution {
        self.current().distribution(view)
    }

    fn choose(&self, view: &View, rng: &mut SplitMix) -> Move {
        self.current().choose(view, rng)
    }

    fn explainer(&self) -> Option<&dyn Explainer> {
        self.current().explainer()
    }

    fn guide(&self) -> &dyn SearchGuide {
        self
    }
}

impl SearchGuide for Hat {
    fn remembers_hands(&self) -> bool {
        true
    }

    fn part_in_use(&self) -> Option<&(dyn Policy + 'static)> {
        Some(self.current())
    }
}
