use super::{Agent, RankedMove, Reason};
use crate::game::{Move, SplitMix, View};

/// Makes a uniformly random legal move.
#[derive(Default)]
pub struct Random {
    seed: u64,
}

impl Agent for Random {
    fn start(&mut self, _view: &View, seed: u64) {
        self.seed = seed;
    }

    fn act(&mut self, view: &View) -> Move {
        let moves = view.legal_moves();
        moves[SplitMix::new(self.seed, view.turn() as u64).below(moves.len())]
    }

    fn rank(&mut self, view: &View) -> Vec<RankedMove> {
        let choice = self.act(view);
        let mut moves = view.legal_moves();
        moves.sort_by_key(|&action| action != choice);
        let reason = Reason::believed("Every move has utility 0, so chance decides.", None);
        moves.iter().map(|&action| RankedMove::new(action, 0.0, vec![reason.clone()])).collect()
    }
}
