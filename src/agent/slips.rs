//! The option `slips`: a share of an agent's moves are a random clue or discard.

use arrayvec::ArrayVec;

use super::search::SearchGuide;
use super::{AgentSpec, Explainer, HeldNotes, MoveDistribution, OptionInfo, Policy, RankedMove, Takes};
use crate::game::{Event, MAX_MOVES, Move, SplitMix, View};

pub const OPTION: OptionInfo = OptionInfo {
    key: "slips",
    values: &["0"],
    takes: Takes::Number { most: 100 },
    summary: "The percentage of moves that are a random clue or discard.",
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slips {
    percent: u8,
    /// Keeps a bot's own slips independent of those that the option adds.
    stream: u8,
}

impl Slips {
    pub const NONE: Slips = Slips { percent: 0, stream: 0 };

    pub fn of(spec: &AgentSpec) -> Slips {
        Slips { percent: spec.option(OPTION.key).parse().unwrap_or(0), stream: 0 }
    }

    /// Slips that are one of a bot's habits.
    pub fn habitual(percent: u8) -> Slips {
        Slips { percent, stream: 1 }
    }

    /// The slip of this turn, if there is one. It draws from a fork of `rng`, so that other turns stay as they were.
    #[inline]
    pub fn draw(self, view: &View, mut rng: SplitMix) -> Option<Move> {
        if self == Slips::NONE {
            return None;
        }
        let mut rng = SplitMix::new(rng.next_u64(), self.stream.into());
        let moves = (rng.below(100) < self.percent.into()).then(|| clues_and_discards(view))?;
        moves.get(rng.below(moves.len().max(1))).copied()
    }

    /// `policy` with these slips, as a model of a partner.
    pub fn added_to(self, policy: Box<dyn Policy>) -> Box<dyn Policy> {
        if self == Slips::NONE { policy } else { Box::new(WithSlips { policy, slips: self }) }
    }
}

fn clues_and_discards(view: &View) -> ArrayVec<Move, MAX_MOVES> {
    view.legal_moves().iter().copied().filter(|action| matches!(action, Move::Clue { .. } | Move::Discard(_))).collect()
}

#[derive(Clone)]
struct WithSlips {
    policy: Box<dyn Policy>,
    slips: Slips,
}

impl Policy for WithSlips {
    fn start(&mut self, view: &View) {
        self.policy.start(view);
    }

    fn observe(&mut self, event: &Event, view: &View) {
        self.policy.observe(event, view);
    }

    fn distribution(&self, view: &View) -> MoveDistribution {
        let (moves, usual) = (clues_and_discards(view), self.policy.distribution(view));
        let rate = if moves.is_empty() { 0.0 } else { f64::from(self.slips.percent) / 100.0 };
        let as_slip = |action| if moves.contains(&action) { rate / moves.len() as f64 } else { 0.0 };
        MoveDistribution::of(view.legal_moves().iter().map(|&it| (it, as_slip(it) + (1.0 - rate) * usual.chance(it))))
    }

    fn choose(&self, view: &View, rng: &mut SplitMix) -> Move {
        self.slips.draw(view, *rng).unwrap_or_else(|| self.policy.choose(view, rng))
    }

    fn explainer(&self) -> Option<&dyn Explainer> {
        Some(self)
    }

    fn guide(&self) -> &dyn SearchGuide {
        self
    }
}

impl Explainer for WithSlips {
    fn rank(&self, view: &View, rng: &mut SplitMix) -> Vec<RankedMove> {
        let choice = self.choose(view, &mut { *rng });
        let mut moves = self.policy.rank(view, rng);
        moves.sort_by_key(|ranked| ranked.action != choice);
        moves
    }

    fn notes(&self, view: &View, holder: usize) -> HeldNotes {
        self.policy.notes(view, holder)
    }
}

impl SearchGuide for WithSlips {
    fn remembers_hands(&self) -> bool {
        self.policy.guide().remembers_hands()
    }
}
