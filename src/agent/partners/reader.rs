//! Keeps the odds of each model of each partner. Every move is evidence.

use std::cell::RefCell;

use arrayvec::ArrayVec;

use super::h_group::HGroupMove;
use super::habits::index_at;
use super::likelihood::{MoveLikelihood, ObservedMove, ShownHabits};
use super::model::{ClueStyle, PartnerModel};
use super::own_hand::{CardEvidence, HandEvidence, HandOdds, HandWeights};
use super::own_kind::OwnKindMove;
use crate::agent::conventions::natural::CommonBeliefs;
use crate::agent::identities::indicator;
use crate::agent::rules::{ClueFacts, ClueReading, HandFacts, Marks};
use crate::game::{Event, MAX_PLAYERS, Move, Outcome, SlotSet, State, View};

/// The prior probability that all partners are of one model.
const ALIKE: f32 = 0.7;
/// A model is dropped once its odds among the strangers have fallen to this share of its prior, for every partner.
const HOPELESS: f32 = 0.004;
/// No model is ruled out for one partner while it is kept for another, which also keeps the numbers in range.
const LEAST_LIKELIHOOD: f32 = 1e-12;

/// A model, and what it makes of the clues so far. That is public, so one copy serves for all partners.
#[derive(Clone, Copy)]
pub struct TrackedModel {
    pub model: PartnerModel,
    pub marks: [Marks; MAX_PLAYERS],
}

impl TrackedModel {
    /// Whether the two make the same of the coming move, as most neighbours in the list do.
    #[inline]
    fn is_twin_of(&self, other: &TrackedModel, may_be_stall: bool) -> bool {
        let (own, theirs) = (self.model.reading, other.model.reading);
        let stall = if may_be_stall { own.stall } else { theirs.stall };
        (self.model.style, other.model.style) == (ClueStyle::Signals, ClueStyle::Signals)
            && ClueReading { stall, doubts: theirs.doubts, ..own } == theirs
            && self.marks == other.marks
    }
}

/// How one model fits one partner.
#[derive(Clone, Copy)]
pub struct ModelFit {
    /// The likelihood of the partner's moves, apart from what [`HandWeights`] holds.
    likelihood: f32,
    /// An index into [`PartnerFits::hands`]. Models that have drawn the same conclusions share one.
    pub hand: u16,
    pub shown: ShownHabits,
}

#[derive(Clone, Default)]
pub struct PartnerFits {
    /// By model.
    pub fits: Vec<ModelFit>,
    pub hands: Vec<HandWeights>,
    /// The index of the model that the reader was told, if it was.
    told: Option<usize>,
    pub misplays: u8,
    /// How well the models have foreseen its last few moves: their probability, averaged with a decay.
    pub foresight: f32,
}

/// A hand's weights, and the evidence that made them from those of `parent`.
#[derive(Clone, Copy)]
struct HandConclusion {
    hand: HandEvidence,
    card: Option<CardEvidence>,
    /// Another conclusion from the same weights.
    sibling: Option<u16>,
}

/// Working space for one move. It is the thread's, since a server may hold thousands of readers.
#[derive(Default)]
struct ReaderBuffers {
    hands: Vec<HandWeights>,
    conclusions: Vec<HandConclusion>,
    children: Vec<Option<u16>>,
}

thread_local! {
    static BUFFERS: RefCell<ReaderBuffers> = RefCell::default();
}

/// Gives back the room of the models that have been dropped.
fn trim<T>(items: &mut Vec<T>) {
    if items.capacity() > 2 * items.len() + 8 {
        items.shrink_to_fit();
    }
}

/// By seat and then by model, the probability that the seat plays by that model.
#[derive(Clone, Default)]
pub struct ModelOdds {
    pub seats: [Vec<f32>; MAX_PLAYERS],
    /// For each seat, the probability of its moves under its own evidence alone.
    totals: [f32; MAX_PLAYERS],
    hands: Vec<f32>,
}

/// A move as the two sets of conventions read it, which the reader does not follow itself.
#[derive(Clone, Copy, Default)]
pub struct ByConventions<'a> {
    /// The common beliefs of its own kind, before the move and after it.
    pub own_kind: Option<[&'a CommonBeliefs; 2]>,
    pub h_group: Option<HGroupMove>,
}

/// By seat, the model of the agent that the reader is told sits there.
pub type ToldModels = [Option<PartnerModel>; MAX_PLAYERS];

#[derive(Clone, Default)]
pub struct PartnerReader {
    /// What a seat may be of which the reader is told nothing.
    pub possible: &'static [PartnerModel],
    pub told: ToldModels,
    /// The models that are still likely.
    pub models: Vec<TrackedModel>,
    pub partners: [PartnerFits; MAX_PLAYERS],
    /// These stand as of the last move of a partner, and so are up to date on the reader's turn.
    pub odds: ModelOdds,
    pub counted: HandOdds,
    likeliest: usize,
    /// The reader's state before the coming move.
    before: Option<State>,
}

impl PartnerReader {
    pub fn new(possible: &'static [PartnerModel], told: ToldModels) -> PartnerReader {
        PartnerReader { possible, told, ..PartnerReader::default() }
    }

    pub fn start(&mut self, view: &View) {
        let track = |model: PartnerModel, prior| TrackedModel {
            model: PartnerModel { prior, ..model.at_table(view.players()) },
            marks: Default::default(),
        };
        self.models.clear();
        self.likeliest = 0;
        if view.others(view.seat()).any(|seat| self.told[seat].is_none()) {
            // At a larger table its own kind is `h-group`, so one model stands for both.
            let merges = view.players() > 2 && self.possible[0].is_own_kind();
            let possible = self.possible.iter().filter(|model| !(merges && model.is_h_group()));
            let total: f32 = possible.clone().map(|model| model.prior).sum();
            self.models.extend(possible.map(|&model| track(model, model.prior / total)));
        }
        for seat in view.others(view.seat()) {
            self.partners[seat].told = self.told[seat].map(|model| {
                self.models.push(track(model, 0.0));
                self.models.len() - 1
            });
        }
        for seat in view.others(view.seat()) {
            let fit = |it: &TrackedModel| ModelFit { likelihood: 1.0, hand: 0, shown: ShownHabits::new(&it.model) };
            let partner = &mut self.partners[seat];
            partner.fits.clear();
            partner.fits.extend(self.models.iter().map(fit));
            partner.hands.clear();
            partner.hands.push(HandWeights::EVEN);
            (partner.misplays, partner.foresight) = (0, 0.3);
        }
        (self.before, self.counted) = (Some(view.to_state()), HandOdds::by_counting(view));
        self.work_out_odds(view);
    }

    /// The probability that the partner which is least likely to keep the natural conventions does so.
    pub fn natural(&self, view: &View) -> f32 {
        self.all_of_style(view, ClueStyle::OwnKind)
    }

    /// The same for `h-group`.
    pub fn h_group(&self, view: &View) -> f32 {
        self.all_of_style(view, ClueStyle::HGroup)
    }

    fn all_of_style(&self, view: &View, style: ClueStyle) -> f32 {
        view.others(view.seat()).map(|seat| self.odds_of_style(seat, style)).fold(1.0, f32::min)
    }

    /// The models of conventions come first in the list, unless the reader was told of one.
    fn odds_of_style(&self, seat: usize, style: ClueStyle) -> f32 {
        let places = self.partners[seat].told.map_or(0..self.models.len().min(2), |told| told..told + 1);
        places.filter(|&place| self.models[place].model.style == style).map(|place| self.odds.seats[seat][place]).sum()
    }

    /// The model of `seat` at which the running sum of the odds passes `point`.
    pub fn model_at(&self, seat: usize, point: f32) -> usize {
        index_at(&self.odds.seats[seat], point)
    }

    /// Whether the likeliest model of a partner takes a card in some hand for a play.
    pub fn is_told_to_play(&self, seat: usize, index: usize) -> bool {
        self.models[self.likeliest].marks[seat].told.contains(index)
    }

    /// A reader that is sure of one of these models for each partner, and keeps what that model has concluded.
    pub fn sure_of(&self, view: &View, models: &[usize; MAX_PLAYERS]) -> PartnerReader {
        let chosen: ArrayVec<usize, MAX_PLAYERS> = view.others(view.seat()).map(|seat| models[seat]).collect();
        let mut sure = PartnerReader { before: self.before, counted: self.counted, ..PartnerReader::default() };
        sure.models.extend(chosen.iter().map(|&model| self.models[model]));
        for (place, seat) in view.others(view.seat()).enumerate() {
            let partner = &self.partners[seat];
            let fit = partner.fits[models[seat]];
            sure.partners[seat] = PartnerFits {
                fits: vec![ModelFit { likelihood: 1.0, hand: 0, ..fit }; chosen.len()],
                hands: vec![partner.hands[usize::from(fit.hand)]],
                told: Some(place),
                ..*partner
            };
        }
        sure.work_out_odds(view);
        sure
    }

    /// Follows a move. A model of conventions that `read` leaves out is taken for a rule-based bot.
    pub fn observe(&mut self, event: &Event, view: &View, read: ByConventions) {
        let Some(state) = self.before.replace(view.to_state()).filter(|_| !view.is_over()) else { return };
        let before = state.view(view.seat());
        if event.seat != view.seat() {
            let odds = self.odds_of_style(event.seat, ClueStyle::OwnKind);
            let own_kind = read.own_kind.map(|beliefs| OwnKindMove { beliefs, before: &state, event, view, odds });
            BUFFERS.with_borrow_mut(|buffers| self.weigh(event, own_kind, read.h_group, &before, view, buffers));
        } else if let (Move::Play(index) | Move::Discard(index), Some((_, card))) = (event.action, event.revealed()) {
            let hands = self.partners.iter_mut().flat_map(|partner| &mut partner.hands);
            hands.for_each(|hand| hand.reveal(index.into(), card));
        }
        self.mark(event, &before, view);
    }

    fn weigh(
        &mut self,
        event: &Event,
        own_kind: Option<OwnKindMove>,
        h_group: Option<HGroupMove>,
        before: &View,
        view: &View,
        ReaderBuffers { hands, conclusions, children }: &mut ReaderBuffers,
    ) {
        let (observed, playable) = (ObservedMove::new(before, event), indicator(before.playable()));
        self.counted = HandOdds::by_counting(view);
        let partner = &mut self.partners[event.seat];
        hands.clear();
        conclusions.clear();
        children.clear();
        children.resize(partner.hands.len(), None);
        let mut last: Option<(&TrackedModel, ModelFit, ModelFit)> = None;
        for (index, (tracked, fit)) in self.models.iter().zip(&mut partner.fits).enumerate() {
            if partner.told.is_some_and(|told| told != index) {
                fit.hand = 0;
                continue;
            }
            if let Some((twin, was, is)) = &last
                && tracked.is_twin_of(twin, !before.may_discard())
                && (fit.hand, fit.shown) == (was.hand, was.shown)
            {
                *fit = ModelFit { likelihood: fit.likelihood * (is.likelihood / was.likelihood), ..*is };
                continue;
            }
            let was = *fit;
            let by_rules = observed.likelihood(&tracked.model, &tracked.marks, &mut fit.shown);
            let own_kind = own_kind.as_ref().filter(|_| tracked.model.is_own_kind());
            let h_group = h_group.filter(|_| tracked.model.is_h_group()).map(|it| it.evidence(by_rules));
            let MoveLikelihood { factor, hand, card } =
                own_kind.map(|it| it.evidence(by_rules)).or(h_group).unwrap_or(by_rules);
            let parent = usize::from(fit.hand);
            let mut siblings = std::iter::successors(children[parent], |&it| conclusions[usize::from(it)].sibling);
            let same = siblings
                .find(|&it| conclusions[usize::from(it)].hand == hand && conclusions[usize::from(it)].card == card);
            fit.likelihood *= factor;
            fit.hand = same.unwrap_or_else(|| {
                let made = hands.len() as u16;
                conclusions.push(HandConclusion { hand, card, sibling: children[parent].replace(made) });
                hands.push(partner.hands[parent]);
                hands[usize::from(made)].update(&self.counted, &playable, &hand, card);
                made
            });
            if let Some(own_kind) = own_kind {
                fit.likelihood *= own_kind.plausibility(&self.counted, &hands[usize::from(fit.hand)]);
            }
            last = Some((tracked, was, *fit));
        }
        partner.hands.clear();
        partner.hands.reserve_exact(hands.len());
        partner.hands.extend_from_slice(hands);
        trim(&mut partner.hands);
        partner.misplays += u8::from(matches!(event.outcome, Outcome::Misplayed { .. }));
        self.normalise(event.seat, view);
    }

    /// Scales the mover's likelihoods back to a total of 1, and drops the models that no partner can be.
    fn normalise(&mut self, mover: usize, view: &View) {
        self.work_out_odds(view);
        let odds = &mut self.odds;
        let partner = &mut self.partners[mover];
        partner.foresight += 0.2 * (odds.totals[mover].min(1.0) - partner.foresight);
        for fit in &mut partner.fits {
            let settled = partner.hands[usize::from(fit.hand)].settled;
            fit.likelihood = (fit.likelihood * settled / odds.totals[mover]).max(LEAST_LIKELIHOOD);
        }
        partner.hands.iter_mut().for_each(|hand| hand.settled = 1.0);

        let mut least = [0.0; MAX_PLAYERS];
        for seat in view.others(view.seat()) {
            let strangers = self.models.iter().zip(&odds.seats[seat]).filter(|it| it.0.model.is_stranger());
            least[seat] = HOPELESS * strangers.map(|(_, &odds)| odds).sum::<f32>();
        }
        let (mut kept, seats) = (0, view.others(view.seat()).collect::<ArrayVec<_, MAX_PLAYERS>>());
        for index in 0..self.models.len() {
            let is_likely =
                seats.iter().any(|&seat| odds.seats[seat][index] > least[seat] * self.models[index].model.prior);
            if is_likely || matches!(self.models[index].model.style, ClueStyle::Unknown | ClueStyle::HGroup) {
                kept += 1;
                if kept > index {
                    continue;
                }
                let kept = kept - 1;
                self.models[kept] = self.models[index];
                for seat in view.others(view.seat()) {
                    let partner = &mut self.partners[seat];
                    partner.fits[kept] = partner.fits[index];
                    odds.seats[seat][kept] = odds.seats[seat][index];
                    partner.told = partner.told.map(|told| if told == index { kept } else { told });
                }
            }
        }
        self.models.truncate(kept);
        trim(&mut self.models);
        for partner in &mut self.partners {
            partner.fits.truncate(kept);
            trim(&mut partner.fits);
        }
        odds.seats.iter_mut().for_each(|odds| odds.truncate(kept));
        self.likeliest = (0..kept).max_by(|&a, &b| odds.seats[mover][a].total_cmp(&odds.seats[mover][b])).unwrap_or(0);
    }

    fn work_out_odds(&mut self, view: &View) {
        let (odds, counting) = (&mut self.odds, &self.counted);
        for seat in view.others(view.seat()) {
            let (partner, ratios) = (&self.partners[seat], &mut odds.seats[seat]);
            odds.hands.clear();
            odds.hands.extend(partner.hands.iter().map(|hand| hand.likelihood(counting)));
            ratios.clear();
            ratios.extend(partner.fits.iter().map(|fit| fit.likelihood * odds.hands[usize::from(fit.hand)]));
            let by_prior = || self.models.iter().zip(&*ratios).map(|(it, ratio)| it.model.prior * ratio).sum();
            let total = partner.told.map_or_else(by_prior, |told| ratios[told]).max(f32::MIN_POSITIVE);
            ratios.iter_mut().for_each(|ratio| *ratio /= total);
            odds.totals[seat] = total;
        }
        // What one partner shows is evidence on the others, as far as they may all be alike.
        let unknown: ArrayVec<usize, MAX_PLAYERS> =
            view.others(view.seat()).filter(|&it| self.partners[it].told.is_none()).collect();
        let mut totals = [0.0; MAX_PLAYERS];
        for (index, tracked) in self.models.iter().enumerate() {
            let together = unknown.iter().map(|&seat| odds.seats[seat][index]).product::<f32>().min(1e30);
            for &seat in &unknown {
                let own = &mut odds.seats[seat][index];
                *own = tracked.model.prior * (ALIKE * together + (1.0 - ALIKE) * *own);
                totals[seat] += *own;
            }
        }
        for seat in view.others(view.seat()) {
            let (told, scale) = (self.partners[seat].told, 1.0 / totals[seat].max(f32::MIN_POSITIVE));
            for (index, odds) in odds.seats[seat].iter_mut().enumerate() {
                *odds = told.map_or(*odds * scale, |told| f32::from(told == index));
            }
        }
    }

    /// Lets each model read the move.
    fn mark(&mut self, event: &Event, before: &View, view: &View) {
        let mover = event.seat;
        if let Outcome::Clued { to, clue, touched } = event.outcome {
            let hand = HandFacts::new(before, to);
            let clue = ClueFacts::new(before, &hand, to, clue, touched);
            for TrackedModel { model: PartnerModel { reading, .. }, marks } in &mut self.models {
                marks[to] = reading.read(&hand, marks[to], reading.endangered(&hand, marks[to]), &clue);
            }
        }
        let (Move::Play(index) | Move::Discard(index)) = event.action else { return };
        // A partner that discards has no play in mind, whatever a model thought that it was told.
        let has_no_play = mover != view.seat() && matches!(event.action, Move::Discard(_));
        let mut copies = [SlotSet::EMPTY; MAX_PLAYERS];
        if let Outcome::Played { card, .. } = event.outcome {
            (0..view.players()).for_each(|seat| copies[seat] = view.may_be(seat, card));
        }
        let obeyed = HandFacts::new(before, mover);
        for TrackedModel { model, marks } in &mut self.models {
            let ignored = model.reading.plays(&obeyed, marks[mover]).only_if(has_no_play);
            marks[mover] = Marks { told: marks[mover].told - ignored, ..marks[mover] }.after_removing(index.into());
            marks.iter_mut().zip(copies).for_each(|(marks, copies)| *marks = model.reading.after_play(*marks, copies));
        }
    }
}
