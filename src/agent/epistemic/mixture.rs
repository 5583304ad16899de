//! Keeps conventions while every partner is likely enough to keep them too, and else responds to its impression of each.

use std::sync::Arc;

use super::hedging::{best_score, hedged};
use crate::agent::conventions::h_group::{HGroup, Level};
use crate::agent::conventions::natural::{CommonBeliefs, Reasoning};
use crate::agent::partners::habits::Habits;
use crate::agent::partners::impression::{BySeat, Impression};
use crate::agent::partners::kinship::{Kind, KindOdds, Kinship, KinshipWeights, weights_for};
use crate::agent::partners::strangers::adapter;
use crate::agent::partners::{HGroupMove, HGroupReading, HandOdds, OwnKindMove, Prior};
use crate::agent::scoring::float::ZEROS;
use crate::agent::scoring::{Learned, Scored, ScoredMoves, first_best};
use crate::agent::search::SearchGuide;
use crate::agent::{AgentSpec, Explainer, History, MoveDistribution, Policy};
use crate::game::{Event, Move, SplitMix, State, View};

/// The odds above which it stops reading partners of its own kind, until they break the conventions.
pub(super) const SURE: f32 = 0.99;
/// It leaves its conventions below these odds. The first is low, since two of its kind that part ways lose three points.
const BAR_AT_FIRST: f32 = 0.1;
/// With two players, three, or more. Without plain clues its own kind often errs, so a breach raises no bar.
const BARS_AFTER_BREACH: [f32; 3] = [0.5, 0.95, 0.5];
const BAR_ON_LAST_LIFE: f32 = 0.95;
/// Many bots resemble `h-group` and misplay on its saves, so it takes those conventions up only from these odds, unless it advises people.
const BAR_FOR_H_GROUP: f32 = 0.95;
/// Below these odds of the natural conventions, it no longer asks how well a move fits them.
const HOPELESS: f32 = 1e-4;
/// A move that the network scores so far below its best is not the agent's. Near the end, a search may make any.
pub(super) const FOREIGN_GAP: f64 = 3.0;
const SEARCHED_DECK: usize = 10;
/// Beside strangers such a check is slow, so it is made of only so many moves.
const CHECKED_MOVES: u8 = 5;

/// What it keeps up while it is not sure that its partners are of its own kind.
#[derive(Clone)]
pub(super) struct Vigil {
    pub impression: Impression,
    /// As the seat saw it before the coming move.
    before: State,
    /// The own moves beside strangers that have been held against its own choice.
    checked_moves: u8,
}

#[derive(Clone)]
pub struct Mixture {
    /// It follows the game only at a table of two.
    pub(super) natural: Learned<CommonBeliefs>,
    /// `None` at a table of two that is not watched.
    pub(super) h_group: Option<Box<HGroupReading>>,
    pub(super) watch: Option<Box<Vigil>>,
    pub kinship: Kinship,
    weights: Arc<KinshipWeights>,
    /// As of its own last turn.
    pub(super) odds: BySeat<KindOdds>,
    pub(super) told: Arc<BySeat<Option<AgentSpec>>>,
    is_told_own_kind: bool,
    prior: Option<Prior>,
    history: History,
    /// Of the H-Group conventions, when a game starts.
    level: Level,
}

impl Mixture {
    pub fn new(spec: &AgentSpec, weights: Arc<KinshipWeights>) -> Mixture {
        Mixture {
            natural: Learned(CommonBeliefs::new(Reasoning::Conventions)),
            h_group: None,
            watch: None,
            kinship: Kinship::default(),
            weights,
            odds: Default::default(),
            told: Arc::new(std::array::from_fn(|seat| spec.partner_in(seat).cloned())),
            is_told_own_kind: false,
            prior: spec.option(super::PRIOR.key).parse().ok(),
            history: History::default(),
            level: Level::of(spec),
        }
    }

    fn start_watching(&self, view: &View) -> Box<Vigil> {
        let earlier = self.prior.map_or(ZEROS, |it| it.evidence().0);
        let told = |partner: &Option<AgentSpec>| partner.as_ref().map_or(earlier, |it| adapter().told(&Habits::of(it)));
        let impression = Impression::new(adapter(), view, self.told.each_ref().map(told), &mut ());
        Box::new(Vigil { impression, before: view.to_state(), checked_moves: 0 })
    }

    /// Goes over the game again, for what it has not kept up. The signs of kinship stay as they were, since a partner
    /// that was sure of it too may have searched, and so made moves that its network shuns. Gives the reading of the last
    /// move by `h-group`, if that is new.
    #[cold]
    pub(super) fn watch_again(&mut self, view: &View) -> Option<HGroupMove> {
        let replay = self.history.replay(view);
        let mut watch = self.start_watching(&replay.view());
        let mut missing = self.h_group.is_none().then(|| HGroupReading::new(&replay.view(), self.level, false));
        let (mut now, mut read) = (watch.before, None);
        replay.finish(|event, view| {
            watch.before = std::mem::replace(&mut now, view.to_state());
            watch.impression.observe(adapter(), event, view, &mut ());
            read = missing.as_mut().map(|reading| reading.observe(event, view));
        });
        (self.watch, self.h_group) = (Some(watch), self.h_group.take().or(missing.map(Box::new)));
        read
    }

    /// Whether its own seat has made a move that it never would.
    pub fn is_advising(&self) -> bool {
        self.h_group.as_ref().is_some_and(|reading| reading.has_strayed)
    }

    /// Whether its own seat's coming move is the first such one.
    fn is_foreign(&mut self, action: Move, seat: usize) -> bool {
        let Some(watch) = self.watch.as_ref().filter(|_| !self.is_advising()) else { return false };
        let (view, is_due) = (watch.before.view(seat), watch.checked_moves < CHECKED_MOVES);
        let is_shunned = |moves: ScoredMoves| {
            let best = best_score(&moves);
            moves.iter().all(|it| it.0 != action || it.1 < best - FOREIGN_GAP)
        };
        let manner = self.manner(&view);
        let is_checked = manner == Kind::HGroup || (manner == Kind::Stranger && is_due);
        let is_foreign = is_checked && view.deck_left() > SEARCHED_DECK && is_shunned(self.scored_moves(&view));
        self.watch.iter_mut().for_each(|watch| watch.checked_moves += u8::from(is_checked && manner == Kind::Stranger));
        is_foreign
    }

    fn weigh(&mut self, view: &View) {
        if let Some(watch) = &self.watch {
            self.kinship.note_traits(view, &watch.impression);
        }
        let weights = &self.weights[weights_for(view, self.is_advising())];
        for seat in view.others(view.seat()) {
            self.odds[seat] = match &self.told[seat] {
                Some(partner) => Kind::of(partner, view.players()).certain(),
                None => self.kinship.odds(weights, seat, view.players()),
            };
        }
    }

    /// The probability that the partner which is least likely to be of this kind is.
    pub(super) fn odds(&self, view: &View, kind: Kind) -> f32 {
        view.others(view.seat()).map(|seat| self.odds[seat][kind as usize]).fold(1.0, f32::min)
    }

    /// Whether no partner has broken its own conventions.
    fn is_spotless(&self, view: &View) -> bool {
        match Kind::own(view.players()) {
            Kind::Natural => self.natural.0.is_spotless,
            _ => self.h_group.as_ref().is_none_or(|reading| reading.is_spotless()),
        }
    }

    /// A partner of its own kind that was not told so may leave the natural conventions after a breach, or on the last life.
    pub(super) fn may_be_doubted(&self, view: &View) -> bool {
        !self.is_told_own_kind && (!self.natural.0.is_spotless || is_down_to_last_life(view))
    }

    /// The `h-group` agent, with the notes that this table's moves make trustworthy.
    pub(super) fn as_h_group(&self, view: &View) -> Learned<HGroup> {
        let notes = |reading: &HGroupReading| match self.watch {
            None => reading.notes.clone(),
            Some(_) => reading.trusted_notes(&HandOdds::by_counting(view)),
        };
        let notes = self.h_group.as_deref().map(notes);
        Learned(HGroup { notes, level: self.level, is_among_own_kind: self.is_told_own_kind })
    }

    /// The kind of partner that it plays for.
    pub(super) fn manner(&self, view: &View) -> Kind {
        let own = Kind::own(view.players());
        let least = match () {
            () if self.watch.is_none() => return own,
            () if is_down_to_last_life(view) => BAR_ON_LAST_LIFE,
            () if self.is_spotless(view) => BAR_AT_FIRST,
            () if !view.variant().is_plain_but_for_rainbows() => BAR_AT_FIRST,
            () => BARS_AFTER_BREACH[view.players().min(4) - 2],
        };
        match () {
            () if self.odds(view, own) >= least => own,
            () if self.odds(view, Kind::HGroup) > if self.is_advising() { 0.5 } else { BAR_FOR_H_GROUP } => {
                Kind::HGroup
            }
            () => Kind::Stranger,
        }
    }

    /// The probability that some partner is not of the kind that it plays for, unless that is too small to heed.
    pub(super) fn doubt(&self, view: &View) -> Option<(f32, &Impression)> {
        let impression = &self.watch.as_ref()?.impression;
        Some(self.odds(view, self.manner(view))).filter(|&odds| odds < SURE).map(|odds| (1.0 - odds, impression))
    }

    /// The moves that it allows itself.
    pub(super) fn scored_moves(&self, view: &View) -> ScoredMoves {
        let moves = match (self.manner(view), &self.watch) {
            (Kind::Stranger, Some(watch)) => return watch.impression.response().scored_moves(view),
            (Kind::Natural, _) => self.natural.0.scored_moves(view),
            _ => self.as_h_group(view).0.scored_moves(view),
        };
        match self.doubt(view) {
            Some((doubt, impression)) if moves.len() > 1 => hedged(view, moves, doubt, impression),
            _ => moves,
        }
    }
}

/// A game of one life does not count: no partner could be known well enough before its first move.
fn is_down_to_last_life(view: &View) -> bool {
    view.lives_left() == 1 && view.strikes() > 0
}

impl Policy for Mixture {
    fn start(&mut self, view: &View) {
        let is_own_kind = |seat: usize| self.told[seat].as_ref().is_some_and(|it| Kind::of(it, 2) == Kind::Natural);
        self.is_told_own_kind = view.others(view.seat()).all(is_own_kind);
        self.history.restart(view);
        self.natural.start(view);
        self.watch = (!self.is_told_own_kind).then(|| self.start_watching(view));
        let reading = (self.watch.is_some() || view.players() > 2)
            .then(|| HGroupReading::new(view, self.level, self.is_told_own_kind));
        match (&mut self.h_group, reading) {
            (Some(kept), Some(reading)) => **kept = reading,
            (kept, reading) => *kept = reading.map(Box::new),
        }
        self.kinship = Kinship::new(self.prior.map(|it| it.evidence().1).unwrap_or_default());
        self.weigh(view);
    }

    #[inline]
    fn observe(&mut self, event: &Event, view: &View) {
        if self.is_told_own_kind {
            self.history.push(event);
            return match &mut self.h_group {
                Some(reading) => _ = reading.observe(event, view),
                None => self.natural.observe(event, view),
            };
        }
        if event.seat == view.seat() && self.is_foreign(event.action, event.seat) {
            self.h_group.iter_mut().for_each(|reading| reading.has_strayed = true);
        }
        self.history.push(event);
        let before = (view.players() == 2).then_some(self.natural.0);
        if before.is_some() {
            self.natural.observe(event, view);
        }
        let mut read = self.h_group.as_mut().map(|reading| reading.observe(event, view));
        if let Some(watch) = &mut self.watch {
            watch.impression.observe(adapter(), event, view, &mut ());
        } else if !self.is_spotless(view) {
            read = self.watch_again(view).or(read);
        }
        let is_hopeless = self.odds(view, Kind::Natural) < HOPELESS;
        let Some(watch) = self.watch.as_mut().filter(|_| !view.is_over()) else { return };
        if let Some(read) = self.h_group.as_deref().zip(read) {
            self.kinship.observe(event, &watch.before.view(view.seat()), read);
            if let Some(before) = before.as_ref().filter(|_| !is_hopeless) {
                let seen = OwnKindMove { beliefs: [before, &self.natural.0], before: &watch.before, event, view };
                self.kinship.observe_natural(&seen, &watch.impression);
            }
        }
        watch.before = view.to_state();
        if view.to_move() == view.seat() {
            self.weigh(view);
            if self.is_spotless(view) && self.odds(view, Kind::own(view.players())) >= SURE {
                (self.watch, self.h_group) = (None, self.h_group.take().filter(|_| view.players() > 2));
            }
        }
    }

    fn distribution(&self, view: &View) -> MoveDistribution {
        MoveDistribution::certain(self.choose(view, &mut SplitMix::new(0, 0)))
    }

    #[inline]
    fn choose(&self, view: &View, rng: &mut SplitMix) -> Move {
        match self.watch {
            None if view.players() == 2 => self.natural.choose(view, rng),
            _ => first_best(&self.scored_moves(view)),
        }
    }

    fn explainer(&self) -> Option<&dyn Explainer> {
        Some(self)
    }

    fn guide(&self) -> &dyn SearchGuide {
        self
    }
}
