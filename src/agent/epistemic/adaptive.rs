//! Keeps its conventions while every partner is likely enough to keep them too, and else plays by its reading of each.

use super::{caution, scenarios};
use crate::agent::conventions::Conventions;
use crate::agent::conventions::h_group::{HGroup, Level};
use crate::agent::conventions::natural::{CommonBeliefs, PrivateBeliefs, Reasoning};
use crate::agent::explain::by_odds;
use crate::agent::partners::{
    self, ByConventions, FEW_MODELS, HGroupReading, HandOdds, MODELS, PartnerModel, PartnerReader, TableReading,
    ToldModels,
};
use crate::agent::scoring::{BesideStrangers, LEAST_ODDS_ON_LAST_LIFE, Learned, rank_by_gaps};
use crate::agent::search::{Scenario, SearchGuide};
use crate::agent::{Candidate, Explainer, HeldNotes, History, MoveDistribution, Policy, RankedMove};
use crate::game::{Event, Move, SplitMix, View};

/// The odds of its own kind below which it leaves the conventions. Its own kind would follow, and both would lose
/// three points, so the bar is low. It is higher once they have been broken. These are for two players, and for more.
const LEAST_ODDS: [[f32; 2]; 2] = [[0.01, 0.5], [0.01, 0.1]];
/// A move that the network scores so far below its best is not the agent's. Near the end, a search may make any.
const FOREIGN_GAP: f64 = 3.0;
const SEARCHED_DECK: usize = 10;
/// The odds above which it stops reading, and above which a search plays out self-play alone.
const SURE: f32 = 0.99;
const SURE_FOR_SEARCH: f32 = 0.9;
/// From these odds until it is sure, a search keeps this close to the network's best, or they would take it for a stranger.
const UNPROVEN: f32 = 0.2;
const UNPROVEN_GAP: f64 = 0.5;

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

/// Its own conventions are the natural ones with two players, and those of `h-group` with more.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Manner {
    Natural,
    HGroup,
    Strangers,
}

#[derive(Clone)]
pub struct Adaptive {
    /// It follows the game only at a table of two.
    pub(super) natural: Learned<CommonBeliefs>,
    pub(super) strangers: BesideStrangers,
    /// `None` at a table of two while it pays no attention.
    pub(super) h_group: Option<Box<HGroupReading>>,
    pub(super) history: History,
    attention: Attention,
    is_told_own_kind: bool,
    /// Of the H-Group conventions, when a game starts.
    level: Level,
}

impl Adaptive {
    pub fn new(told: ToldModels, level: Level) -> Adaptive {
        Adaptive {
            natural: Learned(CommonBeliefs::new(Reasoning::Conventions)),
            strangers: BesideStrangers(PartnerReader::new(&MODELS, told)),
            h_group: None,
            history: History::default(),
            attention: Attention::Full,
            is_told_own_kind: false,
            level,
        }
    }

    fn restart(&mut self, view: &View, attention: Attention, models: &'static [PartnerModel]) {
        (self.attention, self.strangers.0.possible) = (attention, models);
        self.natural.start(view);
        if attention != Attention::Off {
            self.strangers.start(view);
        }
        let reading = (attention != Attention::Off || view.players() > 2)
            .then(|| HGroupReading::new(view, self.level, self.is_told_own_kind));
        match (&mut self.h_group, reading) {
            (Some(kept), Some(reading)) => **kept = reading,
            (kept, reading) => *kept = reading.map(Box::new),
        }
    }

    fn read(&mut self, event: &Event, view: &View) {
        if event.seat == view.seat() && self.is_foreign(event.action) {
            self.h_group.iter_mut().for_each(|reading| reading.has_strayed = true);
        }
        let before = (view.players() == 2).then_some(self.natural.0);
        if before.is_some() {
            self.natural.observe(event, view);
        }
        let h_group = self.h_group.as_mut().map(|reading| reading.observe(event, view));
        let own_kind = before.as_ref().map(|before| [before, &self.natural.0]);
        self.strangers.0.observe(event, view, ByConventions { own_kind, h_group });
    }

    /// Whether its own seat's coming move is the first that it would never have made under `h-group`.
    fn is_foreign(&self, action: Move) -> bool {
        let Some(view) = self.h_group.as_ref().filter(|it| !it.has_strayed).map(|it| it.notes.view()) else {
            return false;
        };
        let gap = || self.candidates(&view, &mut SplitMix::new(0, 0)).iter().find(|it| it.action == action)?.gap;
        view.deck_left() > SEARCHED_DECK
            && self.manner(&view) == Manner::HGroup
            && gap().is_none_or(|gap| gap > FOREIGN_GAP)
    }

    #[cold]
    fn read_again(&mut self, view: &View, attention: Attention, models: &'static [PartnerModel]) {
        let history = std::mem::take(&mut self.history);
        let replay = history.replay(view);
        self.restart(&replay.view(), attention, models);
        replay.finish(|event, view| self.read(event, view));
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

    /// The probability that every partner plays in a manner with conventions.
    fn odds(&self, view: &View, manner: Manner) -> f32 {
        match manner {
            _ if self.attention == Attention::Off => f32::from(manner == own_manner(view)),
            Manner::Natural => self.strangers.0.natural(view),
            _ => self.strangers.0.h_group(view),
        }
    }

    pub(super) fn h_group_odds(&self, view: &View) -> f32 {
        self.odds(view, Manner::HGroup)
    }

    fn own_kind(&self, view: &View) -> f32 {
        self.odds(view, own_manner(view))
    }

    /// Whether no partner has broken its own conventions.
    fn is_spotless(&self, view: &View) -> bool {
        match own_manner(view) {
            Manner::Natural => self.natural.0.is_spotless,
            _ => self.h_group.as_ref().is_none_or(|reading| reading.is_spotless()),
        }
    }

    /// A partner of its own kind that was not told so may leave the natural conventions after a breach, or on the last life.
    fn may_be_doubted(&self, view: &View) -> bool {
        !self.is_told_own_kind && (!self.natural.0.is_spotless || is_down_to_last_life(view))
    }

    fn keeps_conventions(&self, view: &View) -> bool {
        let [least, after_breach] = LEAST_ODDS[usize::from(own_manner(view) == Manner::HGroup)];
        self.own_kind(view)
            >= match () {
                () if is_down_to_last_life(view) => LEAST_ODDS_ON_LAST_LIFE,
                () if self.is_spotless(view) => least,
                () => after_breach,
            }
    }

    /// The `h-group` agent, with the notes that this table's moves make trustworthy.
    pub(super) fn as_h_group(&self, view: &View) -> Learned<HGroup> {
        let notes = |reading: &HGroupReading| match self.attention {
            Attention::Off => reading.notes.clone(),
            _ => reading.trusted_notes(&HandOdds::by_counting(view)),
        };
        Learned(HGroup {
            notes: self.h_group.as_deref().map(notes),
            level: self.level,
            is_among_own_kind: self.is_told_own_kind,
        })
    }

    fn manner(&self, view: &View) -> Manner {
        let (natural, h_group) = (self.odds(view, Manner::Natural), self.odds(view, Manner::HGroup));
        match () {
            () if h_group > natural.max(1.0 - natural - h_group) => Manner::HGroup,
            () if self.keeps_conventions(view) => own_manner(view),
            () => Manner::Strangers,
        }
    }

    /// The probability that some partner does not keep the conventions of `manner`, unless that is too small to heed.
    fn doubt(&self, view: &View, manner: Manner) -> Option<f32> {
        Some(self.odds(view, manner)).filter(|&odds| odds < SURE).map(|odds| 1.0 - odds)
    }
}

#[inline]
fn own_manner(view: &View) -> Manner {
    if view.players() == 2 { Manner::Natural } else { Manner::HGroup }
}

/// A game of one life does not count: no partner could be known well enough before its first move.
fn is_down_to_last_life(view: &View) -> bool {
    view.lives_left() == 1 && view.strikes() > 0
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
        let models = if attention == Attention::Full { partners::other_kinds(view.players()) } else { &FEW_MODELS };
        self.restart(view, attention, models);
    }

    #[inline]
    fn observe(&mut self, event: &Event, view: &View) {
        self.history.push(event);
        if self.attention != Attention::Off {
            self.read(event, view);
        } else if let Some(reading) = self.h_group.as_mut().filter(|_| view.players() > 2) {
            reading.observe(event, view);
        } else {
            self.natural.observe(event, view);
        }
        if self.attention == Attention::Off && !self.is_told_own_kind && !self.is_spotless(view) {
            self.read_again(view, Attention::Watching, &FEW_MODELS);
        }
        if self.attention == Attention::Watching && view.to_move() == view.seat() && !view.is_over() {
            if !self.keeps_conventions(view) {
                self.read_again(view, Attention::Full, partners::other_kinds(view.players()));
            } else if self.is_spotless(view) && self.own_kind(view) >= SURE {
                self.attention = Attention::Off;
            }
        }
    }

    fn distribution(&self, view: &View) -> MoveDistribution {
        MoveDistribution::certain(self.choose(view, &mut SplitMix::new(0, 0)))
    }

    #[inline]
    fn choose(&self, view: &View, rng: &mut SplitMix) -> Move {
        match self.manner(view) {
            Manner::Strangers => self.strangers.choose(view, rng),
            manner if self.doubt(view, manner).is_some() => self.candidates(view, rng)[0].action,
            Manner::Natural => self.natural.choose(view, rng),
            Manner::HGroup => self.as_h_group(view).choose(view, rng),
        }
    }

    fn explainer(&self) -> Option<&dyn Explainer> {
        Some(self)
    }

    fn guide(&self) -> &dyn SearchGuide {
        self
    }
}

impl Explainer for Adaptive {
    fn candidates(&self, view: &View, rng: &mut SplitMix) -> Vec<Candidate> {
        let manner = self.manner(view);
        let candidates = match manner {
            Manner::Natural => self.natural.candidates(view, rng),
            Manner::HGroup => self.as_h_group(view).candidates(view, rng),
            Manner::Strangers => return self.strangers.candidates(view, rng),
        };
        match self.doubt(view, manner) {
            Some(doubt) => caution::with_care(view, candidates, &self.strangers.0.assess_as_strangers(view), doubt),
            None => candidates,
        }
    }

    fn rank(&self, view: &View, rng: &mut SplitMix) -> Vec<RankedMove> {
        let manner = self.manner(view);
        if manner == Manner::Strangers {
            return self.strangers.rank(view, rng);
        }
        let doubt = self.doubt(view, manner).map(|doubt| (doubt, self.strangers.0.assess_as_strangers(view)));
        let (counted, h_group) =
            (HandOdds::by_counting(view), self.h_group.as_ref().filter(|_| manner == Manner::HGroup));
        let h_group = h_group.map(|reading| (reading, self.as_h_group(view).0, reading.believed(&counted)));
        rank_by_gaps(view, self.candidates(view, rng), |action| {
            let mut reasons = match &h_group {
                Some((reading, policy, believed)) => {
                    let distrust =
                        policy.notes.as_ref().and_then(|trusted| reading.notes.why_distrusted(trusted, action));
                    [policy.explain(view, action), Vec::from_iter(distrust), by_odds(view, &counted, believed, action)]
                        .concat()
                }
                None => self.natural.0.explain(view, action),
            };
            reasons.extend(doubt.as_ref().and_then(|(doubt, assessment)| assessment.warning(view, action, *doubt)));
            reasons
        })
    }

    fn notes(&self, view: &View, holder: usize) -> HeldNotes {
        match self.manner(view) {
            Manner::Natural => self.natural.notes(view, holder),
            Manner::HGroup => self.as_h_group(view).notes(view, holder),
            Manner::Strangers => {
                let mut reader = self.attentive(view).strangers.0;
                // The reader counts only after its partners' moves, and this may be any turn.
                reader.counted = HandOdds::by_counting(view);
                reader.assess(view).notes(view, holder)
            }
        }
    }

    fn reading(&self, view: &View) -> Option<TableReading> {
        let Adaptive { strangers: BesideStrangers(reader), h_group, .. } = self.attentive(view);
        let natural = (view.players() == 2).then(|| PrivateBeliefs::new(&self.natural.0, view).believed);
        let mut reading = reader.table_reading(view, &natural.unwrap_or_default(), &*h_group?);
        if natural.is_some() && self.may_be_doubted(view) {
            reading.sloppiness = reading.sloppiness.max(reader.natural(view).into());
        }
        Some(reading)
    }
}

impl SearchGuide for Adaptive {
    fn scenarios(&self, view: &View, count: usize, rng: &mut SplitMix) -> Vec<Scenario> {
        if self.odds(view, Manner::Natural) >= SURE_FOR_SEARCH {
            let mut natural = self.natural;
            natural.0.is_wary = self.may_be_doubted(view);
            // The critic has seen only partners that trust each other.
            let can_judge = scenarios::can_judge(view) && !natural.0.is_wary;
            return vec![Scenario { can_judge, ..Scenario::self_play(&natural) }];
        }
        match view.turns_left() {
            _ if self.odds(view, Manner::HGroup) >= SURE_FOR_SEARCH => vec![scenarios::h_group(self, view)],
            Some(1) => vec![scenarios::last_move(&self.attentive(view), view)],
            _ => scenarios::draw(&self.attentive(view), view, count, rng),
        }
    }

    fn leeway(&self, view: &View) -> f64 {
        // They know about as much of it as it does of them.
        let is_unproven = (UNPROVEN..SURE).contains(&self.own_kind(view));
        match self.manner(view) {
            manner if manner == own_manner(view) && is_unproven => UNPROVEN_GAP,
            Manner::HGroup => FOREIGN_GAP,
            _ => f64::INFINITY,
        }
    }

    fn remembers_hands(&self) -> bool {
        true
    }
}
