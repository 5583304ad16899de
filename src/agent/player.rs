use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::search::{Comparison, Search};
use super::slips::Slips;
use super::{Agent, Policy, RankedMove, Reason, Stance, TableReading};
use crate::game::{Event, Game, Move, SplitMix, View};

/// An agent that plays a policy, and may search on top of it.
pub struct Player {
    policy: Box<dyn Policy>,
    search: Option<Search>,
    slips: Slips,
    /// `None` until a game starts.
    seed: Option<u64>,
}

impl Player {
    pub fn new(policy: Box<dyn Policy>, search: Option<Search>) -> Player {
        Player { policy, search, slips: Slips::NONE, seed: None }
    }

    pub(super) fn with_slips(self, slips: Slips) -> Player {
        Player { slips, ..self }
    }

    /// Each turn has its own generator, so that being asked twice changes nothing.
    #[inline]
    fn rng(&mut self, view: &View) -> SplitMix {
        if self.seed.is_none() {
            self.start(view, 0);
        }
        SplitMix::new(self.seed.unwrap_or_default(), view.turn() as u64)
    }
}

impl Agent for Player {
    fn start(&mut self, view: &View, seed: u64) {
        self.seed = Some(seed);
        self.policy.start(view);
        if let Some(search) = &mut self.search {
            search.start(view);
        }
    }

    #[inline]
    fn observe(&mut self, event: &Event, view: &View) {
        self.policy.observe(event, view);
        if let Some(search) = &mut self.search {
            search.observe(event);
        }
    }

    #[inline]
    fn act(&mut self, view: &View) -> Move {
        let mut rng = self.rng(view);
        self.slips.draw(view, rng).unwrap_or_else(|| match &self.search {
            Some(search) => search.choose(&*self.policy, view, rng),
            None => self.policy.choose(view, &mut rng),
        })
    }

    fn rank(&mut self, view: &View) -> Vec<RankedMove> {
        let rng = self.rng(view);
        let mut moves = self.policy.rank(view, &mut { rng });
        let usual = moves[0].action;
        if moves.iter().any(|ranked| ranked.probability.is_none()) {
            let chances = self.policy.distribution(view);
            moves.iter_mut().for_each(|it| it.probability = it.probability.or(Some(chances.chance(it.action))));
        }
        let best = match &self.search {
            Some(search) => search.survey(&*self.policy, view, rng, &mut moves),
            None => self.policy.choose(view, &mut { rng }),
        };
        let slip = self.slips.draw(view, rng);
        let choice = slip.unwrap_or(best);
        moves.sort_by(|a, b| (b.action == choice).cmp(&(a.action == choice)).then(b.value.total_cmp(&a.value)));
        moves[0].value = moves.iter().map(|ranked| ranked.value).fold(f64::MIN, f64::max);
        if choice != usual {
            let score = |action| moves.iter().find(|ranked| ranked.action == action)?.expected_score;
            let (gain, usual) = (score(choice).zip(score(usual)).map(|(a, b)| a - b), usual.phrase(view).0);
            if slip.is_some() {
                let text = format!("This is a slip, made at random in place of `{usual}`.");
                moves[0].reasons.push(Reason::opinion(Stance::Neutral, text));
            } else if let Some(gain) = gain.filter(|&gain| gain >= 0.005) {
                let text = format!(
                    "Played out from here, it scores {gain:.2} more than `{usual}`, the choice without a search."
                );
                moves[0].reasons.push(Reason { quotes_scores: true, ..Reason::opinion(Stance::Neutral, text) });
            }
        }
        moves
    }

    fn compare(&self, view: &View, moves: [Move; 2]) -> Option<Comparison> {
        self.search.as_ref()?.compare(&*self.policy, view, SplitMix::new(self.seed?, view.turn() as u64), moves)
    }

    fn follow(&self, view: &View, moves: [Move; 2]) -> Vec<[Game; 2]> {
        let rng = SplitMix::new(self.seed.unwrap_or_default(), view.turn() as u64);
        self.search.as_ref().map(|search| search.follow(&*self.policy, view, rng, moves)).unwrap_or_default()
    }

    fn reading(&self, view: &View) -> Option<TableReading> {
        self.policy.explainer()?.reading(view)
    }

    fn cancel_on(&mut self, flag: Arc<AtomicBool>) {
        if let Some(search) = &mut self.search {
            search.cancel_on(flag);
        }
    }
}
