//! Keeps its conventions while every partner is likely enough to keep them too, and else plays by its reading of each.

use arrayvec::ArrayVec;

use super::scenarios;
use crate::agent::conventions::Conventions;
use crate::agent::conventions::natural::{CommonBeliefs, PrivateBeliefs, Reasoning};
use crate::agent::learned::{BesideStrangers, LEAST_ODDS_ON_LAST_LIFE, Learned, MoveFeatures, Scored, rank_by_gaps};
use crate::agent::partners::{
    self, FEW_MODELS, HandForecast, MODELS, PartnerModel, PartnerReader, TableReading, ToldModels,
};
use crate::agent::search::Scenario;
use crate::agent::{Candidate, History, Policy, RankedMove};
use crate::game::{CardSet, Event, MAX_MOVES, MAX_PLAYERS, Move, SplitMix, View};

/// The odds of its own kind below which it leaves the conventions. Its own kind would follow, and both would lose
/// three points, so the bar is low. It is higher once they have been broken, and highest on the last life.
const LEAST_ODDS: f32 = 0.01;
const LEAST_ODDS_AFTER_BREACH: f32 = 0.5;
/// The odds above which it stops reading, and above which a search plays out self-play alone.
const SURE: f32 = 0.99;
const SURE_FOR_SEARCH: f32 = 0.9;
/// By table size, what a unit of harm takes off a clue's score at even odds of a stranger. More would cost in self-play.
const CARE: [f32; MAX_PLAYERS - 1] = [10.0, 5.0, 3.0, 1.5, 1.5];

/// One misplay is the price of finding a stranger out. Two at once, or a lost card, ruin its game.
fn harm_of(forecast: HandForecast) -> f32 {
    0.3 * forecast.misplays + 10.0 * forecast.misplays_twice + 2.0 * forecast.misplays_critical
}

/// How much attention the partners get. Reading is slow, so it grows only as needed, by going over the game again.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Attention {
    /// They are surely of its own kind, unless the conventions are broken after all.
    Off,
    /// A few models are enough to tell its own kind from strangers.
    Watching,
    /// It has left the conventions, and so has any partner of its own kind. All models of strangers are weighed.
    Full,
}

#[derive(Clone)]
pub struct Adaptive {
    pub(super) natural: Learned<CommonBeliefs>,
    pub(super) strangers: BesideStrangers,
    pub(super) history: History,
    attention: Attention,
    is_told_own_kind: bool,
}

impl Adaptive {
    pub fn new(told: ToldModels) -> Adaptive {
        Adaptive {
            natural: Learned(CommonBeliefs::new(Reasoning::Conventions)),
            strangers: BesideStrangers(PartnerReader::new(&MODELS, told)),
            history: History::default(),
            attention: Attention::Full,
            is_told_own_kind: false,
        }
    }

    fn restart(&mut self, view: &View, attention: Attention, models: &'static [PartnerModel]) {
        (self.attention, self.strangers.0.possible) = (attention, models);
        self.natural.start(view);
        if attention != Attention::Off {
            self.strangers.start(view);
        }
    }

    fn read(&mut self, event: &Event, view: &View) {
        let before = self.natural.0;
        self.natural.observe(event, view);
        self.strangers.0.observe(event, view, Some([&before, &self.natural.0]));
    }

    #[cold]
    fn read_again(&mut self, view: &View, attention: Attention, models: &'static [PartnerModel]) {
        let history = std::mem::take(&mut self.history);
        let mut state = history.first_state(&view.to_state());
        self.restart(&state.view(view.seat()), attention, models);
        for event in history.events() {
            state.redo(event);
            self.read(event, &state.view(view.seat()));
        }
        self.history = history;
    }

    /// A copy that has weighed every model.
    fn attentive(&self, view: &View) -> Adaptive {
        let mut copy = self.clone();
        if self.attention != Attention::Full {
            copy.read_again(view, Attention::Watching, &MODELS);
        }
        copy
    }

    pub(super) fn own_kind(&self, view: &View) -> f32 {
        if self.attention == Attention::Off { 1.0 } else { self.strangers.0.own_kind(view) }
    }

    fn keeps_conventions(&self, view: &View) -> bool {
        self.own_kind(view)
            >= match view.lives_left() {
                1 => LEAST_ODDS_ON_LAST_LIFE,
                _ if self.natural.0.is_spotless => LEAST_ODDS,
                _ => LEAST_ODDS_AFTER_BREACH,
            }
    }

    /// The moves that the conventions allow, each with its score less the harm that it would do beside a stranger.
    fn careful_scores(&self, view: &View) -> ArrayVec<(Move, f64), MAX_MOVES> {
        let mut features = MoveFeatures::default();
        self.natural.0.describe(view, &mut features);
        let scores = features.moves().iter().copied().zip(self.natural.0.network(view).scores(&features));
        let own_kind = self.own_kind(view);
        if own_kind >= SURE {
            return scores.collect();
        }
        // The cost grows with the odds against its own kind, up to a bound.
        let (cost, assessment) = (
            CARE[view.players() - 2] * (1.0 - own_kind) / (own_kind + 0.1),
            self.strangers.0.assess_as_strangers(view),
        );
        let harm = |action| match action {
            Move::Clue { to, clue } => {
                let forecasts = assessment.forecasts(view, to.into(), clue);
                let [now, after] = forecasts.map(harm_of);
                after - now
            }
            _ => 0.0,
        };
        scores.map(|(action, score)| (action, score - f64::from(cost * harm(action)))).collect()
    }
}

impl Policy for Adaptive {
    fn start(&mut self, view: &View) {
        let told = || view.others(view.seat()).map(|seat| self.strangers.0.told[seat]);
        self.is_told_own_kind = told().all(|model| model.is_some_and(|model| model.is_own_kind()));
        let attention = match told().flatten().any(|model| !model.is_own_kind()) {
            _ if self.is_told_own_kind => Attention::Off,
            true => Attention::Full,
            false => Attention::Watching,
        };
        self.history.restart(view);
        self.restart(view, attention, if attention == Attention::Full { partners::strangers() } else { &FEW_MODELS });
    }

    #[inline]
    fn observe(&mut self, event: &Event, view: &View) {
        self.history.push(event);
        if self.attention == Attention::Off {
            self.natural.observe(event, view);
            if !(self.natural.0.is_spotless || self.is_told_own_kind) {
                self.read_again(view, Attention::Watching, &FEW_MODELS);
            }
        } else {
            self.read(event, view);
        }
        if self.attention == Attention::Watching && view.to_move() == view.seat() && !view.is_over() {
            if !self.keeps_conventions(view) {
                self.read_again(view, Attention::Full, partners::strangers());
            } else if self.natural.0.is_spotless && self.own_kind(view) >= SURE {
                self.attention = Attention::Off;
            }
        }
    }

    #[inline]
    fn choose(&self, view: &View, rng: &mut SplitMix) -> Move {
        if self.attention == Attention::Off {
            self.natural.choose(view, rng)
        } else if self.keeps_conventions(view) {
            let scores = self.careful_scores(view);
            scores.iter().fold(scores[0], |best, &other| if other.1 > best.1 { other } else { best }).0
        } else {
            self.strangers.choose(view, rng)
        }
    }

    fn likelihood(&self, view: &View, action: Move) -> f64 {
        f64::from(self.choose(view, &mut SplitMix::new(0, 0)) == action)
    }

    fn candidates(&self, view: &View, rng: &mut SplitMix) -> Vec<Candidate> {
        if self.keeps_conventions(view) {
            Candidate::from_scores(view, self.careful_scores(view))
        } else {
            self.strangers.candidates(view, rng)
        }
    }

    fn rank(&self, view: &View, rng: &mut SplitMix) -> Vec<RankedMove> {
        if !self.keeps_conventions(view) {
            return self.strangers.rank(view, rng);
        }
        let doubt = 1.0 - self.own_kind(view);
        let as_strangers = (doubt > 0.0).then(|| self.strangers.0.assess_as_strangers(view));
        rank_by_gaps(view, self.candidates(view, rng), |action| {
            let warning = as_strangers.as_ref().and_then(|assessment| assessment.warning(view, action, doubt));
            self.natural.0.explain(view, action).into_iter().chain(warning).collect()
        })
    }

    fn reading(&self, view: &View) -> Option<TableReading> {
        let reader = self.attentive(view).strangers.0;
        let by_conventions = PrivateBeliefs::new(&self.natural.0, view).believed;
        Some(reader.table_reading(view, &by_conventions))
    }

    fn scenarios(&self, view: &View, count: usize, rng: &mut SplitMix) -> Vec<Scenario> {
        if self.own_kind(view) >= SURE_FOR_SEARCH {
            return vec![Scenario::self_play(&self.natural)];
        }
        match view.turns_left() {
            Some(1) => vec![scenarios::last_move(&self.attentive(view), view)],
            _ => scenarios::draw(&self.attentive(view), view, count, rng),
        }
    }

    fn is_unproven(&self, view: &View) -> bool {
        // They know about as much of it as it does of them.
        self.own_kind(view) < SURE && self.keeps_conventions(view)
    }

    fn belief(&self, view: &View, index: usize) -> CardSet {
        self.natural.belief(view, index)
    }

    fn remembers_hands(&self) -> bool {
        true
    }
}
