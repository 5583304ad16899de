use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Playbook, Sheet, explain};
use crate::agent::search::{Budget, Search};
use crate::agent::{Agent, RankedMove, Reason};
use crate::game::{Event, Move, Table, View};
use crate::knowledge::Odds;

/// How far below the best score a move that the conventions rule out is placed.
const OFF_BOOK_GAP: f64 = 40.0;

/// An agent that plays by a playbook, and may search on top of it.
pub struct Player<P> {
    open: Box<dyn Fn(&Table) -> P + Send>,
    /// `None` until a game starts.
    playbook: Option<P>,
    search: Option<Search<P>>,
}

impl<P: Playbook> Player<P> {
    pub fn new(open: impl Fn(&Table) -> P + Send + 'static, budget: Budget) -> Player<P> {
        Player { open: Box::new(open), playbook: None, search: Search::new(budget) }
    }

    pub fn is_followed(&self) -> bool {
        self.playbook.as_ref().is_none_or(P::is_followed)
    }

    fn playbook(&mut self, table: &Table) -> &mut P {
        self.playbook.get_or_insert_with(|| (self.open)(table))
    }

    /// Every legal move with the weights' score less the best one's; `None` for a move that the conventions rule out.
    fn scores(playbook: &P, view: &View) -> Vec<(Move, Option<f64>)> {
        let mut sheet = Sheet::default();
        playbook.describe(view, &mut sheet);
        let scores: Vec<f64> = playbook.network(view).scores(&sheet).collect();
        let best = scores.iter().copied().fold(f64::MIN, f64::max);
        let mut moves: Vec<_> =
            sheet.moves().iter().zip(scores).map(|(&action, score)| (action, Some(score - best))).collect();
        moves.sort_by(|a, b| b.1.partial_cmp(&a.1).unwrap_or(std::cmp::Ordering::Equal));
        moves.extend(
            view.legal_moves()
                .into_iter()
                .filter(|action| !sheet.moves().contains(action))
                .map(|action| (action, None)),
        );
        moves
    }
}

impl<P: Playbook> Agent for Player<P> {
    fn start(&mut self, view: &View, seed: u64) {
        let playbook = (self.open)(view);
        if let Some(search) = &mut self.search {
            search.start(view, seed);
        }
        self.playbook = Some(playbook);
    }

    #[inline]
    fn observe(&mut self, event: &Event, view: &View) {
        let Some(playbook) = &mut self.playbook else { return };
        if let Some(search) = &mut self.search {
            search.remember(playbook, event, view);
        }
        playbook.observe(event, view);
    }

    #[inline]
    fn act(&mut self, view: &View) -> Move {
        if self.search.is_none() {
            return self.playbook(view).choose(view);
        }
        let playbook = *self.playbook(view);
        let scores = Self::scores(&playbook, view);
        self.search.as_ref().map_or(scores[0].0, |search| search.choose(&playbook, view, &scores))
    }

    fn rank(&mut self, view: &View) -> Vec<RankedMove> {
        let (playbook, choice, odds) = (*self.playbook(view), self.act(view), Odds::of(view));
        let scores = Self::scores(&playbook, view);
        let describe = |&(action, score): &(Move, Option<f64>)| {
            let off_book = -OFF_BOOK_GAP - explain::risk(view, &odds, action);
            let value = score.map_or(off_book, |score| score.max(1.0 - OFF_BOOK_GAP));
            RankedMove::new(action, value, explain::reasons(&playbook, view, &odds, action))
        };
        let mut moves: Vec<RankedMove> = scores.iter().map(describe).collect();
        if let Some(search) = &self.search {
            search.survey(&playbook, view, &mut moves);
        }
        moves.sort_by(|a, b| (b.action == choice).cmp(&(a.action == choice)).then(b.value.total_cmp(&a.value)));
        moves[0].value = moves.iter().map(|ranked| ranked.value).fold(f64::MIN, f64::max);
        if choice != scores[0].0 {
            let usual = scores[0].0.text(view.variant());
            let text =
                format!("In games played out from here, this scores clearly more than the usual choice, {usual}.");
            moves[0].reasons.push(Reason::believed(text, None));
        }
        moves
    }

    fn cancel_on(&mut self, flag: Arc<AtomicBool>) {
        if let Some(search) = &mut self.search {
            search.cancel_on(flag);
        }
    }
}
