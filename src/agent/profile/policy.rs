//! Playing by a profile.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::features::describe;
use super::{About, Profile, reasons};
use crate::agent::blunders::sound_moves;
use crate::agent::cards::prefer;
use crate::agent::conventions::learnt::{LearntNotes, Reader};
use crate::agent::identities::PerIdentity;
use crate::agent::partners::{HandOdds, index_at};
use crate::agent::scoring::{MoveFeatures, Network, ScoredMoves, first_best, rank_by_gaps};
use crate::agent::search::{PROFILE, Scenario, SearchGuide};
use crate::agent::{
    Candidate, CardNote, Explainer, HeldNotes, MoveDistribution, Policy, RankedMove, Reading, TableReading, explain,
};
use crate::game::{CardSet, Event, MAX_MOVES, Move, Phrase, SplitMix, State, View, who};

/// The imitation's scores are multiplied by this, since most of its doubt is its own, and not the partner's.
const SHARPNESS: f32 = 1.3;
/// A clue is strange beyond this gap in the imitation's scores, and a cautious response pays so much for each further unit.
const STRANGE_GAP: f64 = 3.0;
const STRANGE_PRICE: f64 = 3.0;
/// A note leaves out the least likely identities, up to this much probability.
const DOUBT: f32 = 0.1;

/// What has been learnt of a table's partners.
pub trait LearntPartner: Send + Sync + 'static {
    fn reader(&self) -> Reader<'_>;

    /// The imitation and the response.
    fn policies(&self) -> [&Network; 2];

    /// Adds what the policies are told besides a profile's features.
    fn note_habits(&self, _view: &View, _features: &mut MoveFeatures) {}

    /// As [`SearchGuide::outlook`], if there is a critic.
    fn outlook(&self, _world: &State, _notes: &LearntNotes) -> Option<f64> {
        None
    }

    /// `None` unless it is a profile.
    fn about(&self) -> Option<&About> {
        None
    }
}

/// Follows a game with learnt notes. One value serves every seat, so a simulated table needs only one.
pub struct Profiled<P = Profile> {
    profile: Arc<P>,
    /// Whether the seat in which it starts makes the best response. All others imitate the partner.
    responds: bool,
    /// With the seat in which it started.
    notes: Option<(LearntNotes, usize)>,
}

impl<P> Clone for Profiled<P> {
    fn clone(&self) -> Self {
        Profiled { profile: self.profile.clone(), responds: self.responds, notes: self.notes.clone() }
    }
}

impl<P: LearntPartner> Profiled<P> {
    pub fn imitation(profile: Arc<P>) -> Self {
        Profiled { profile, responds: false, notes: None }
    }

    pub fn response(profile: Arc<P>) -> Self {
        Profiled { profile, responds: true, notes: None }
    }

    /// The response of `seat`, in the middle of a game.
    pub fn resumed(profile: Arc<P>, notes: LearntNotes, seat: usize) -> Self {
        Profiled { profile, responds: true, notes: Some((notes, seat)) }
    }

    fn learnt_notes(&self) -> &LearntNotes {
        &self.notes.as_ref().expect("a policy is started before it is asked").0
    }

    fn is_responding(&self, view: &View) -> bool {
        self.responds && self.notes.as_ref().is_some_and(|(_, seat)| *seat == view.seat())
    }

    pub fn scored_moves(&self, view: &View) -> ScoredMoves {
        let (mut offered, [imitation, response]) = (MoveFeatures::default(), self.profile.policies());
        describe(self.profile.reader(), self.learnt_notes(), view, &mut offered);
        self.profile.note_habits(view, &mut offered);
        let scored = |network: &Network| offered.moves().iter().copied().zip(network.scores(&offered)).collect();
        let mut moves = match self.is_responding(view) {
            false => return scored(imitation),
            true if self.profile.about().is_some_and(|about| about.is_cautious) => {
                without_strange_clues(scored(response), &scored(imitation))
            }
            true => scored(response),
        };
        let is_sound = sound_moves(view, self.learnt_notes(), offered.moves().iter().copied());
        moves.retain(|it| is_sound(it.0));
        moves
    }

    /// The misplays that a clue is expected to add.
    pub fn misplays_after(&self, view: &View, action: Move) -> f32 {
        reasons::added_misplays(self.profile.reader(), self.learnt_notes(), view, action)
    }

    /// The odds of the cards of `holder`, by the notes and by what both it and the seat of `view` can count.
    pub fn odds(&self, view: &View, holder: usize) -> HandOdds {
        let mut counts = view.unseen();
        view.cards(holder).for_each(|(_, card)| counts[card.index()] += 1);
        HandOdds { held: view.hand(holder).len(), cards: self.learnt_notes().hand_odds(holder, &counts) }
    }
}

/// Marks down the clues that the partner would like far less than its best clue or discard.
fn without_strange_clues(mut moves: ScoredMoves, imitated: &ScoredMoves) -> ScoredMoves {
    let signals = imitated.iter().filter(|it| matches!(it.0, Move::Clue { .. } | Move::Discard(_)));
    let best = signals.map(|it| it.1).fold(f64::MIN, f64::max);
    for ((_, score), (_, liking)) in moves.iter_mut().zip(imitated).filter(|it| matches!(it.1.0, Move::Clue { .. })) {
        *score -= STRANGE_PRICE * (best - liking - STRANGE_GAP).max(0.0);
    }
    moves
}

fn chances(scores: impl Iterator<Item = f64>) -> ArrayVec<f32, MAX_MOVES> {
    let mut chances: ArrayVec<f32, MAX_MOVES> = scores.map(|it| it as f32 * SHARPNESS).collect();
    let best = chances.iter().copied().fold(f32::MIN, f32::max);
    chances.iter_mut().for_each(|score| *score = if *score < best - 12.0 { 0.0 } else { libm::expf(*score - best) });
    let total: f32 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= total);
    chances
}

/// The move of an imitation.
pub fn sample(network: &Network, offered: &MoveFeatures, rng: &mut SplitMix) -> Move {
    offered.moves()[index_at(&chances(network.scores(offered)), rng.unit() as f32)]
}

/// The identities that a card is believed to be among: playable ones, trash, or else all but the least likely.
fn believed(view: &View, odds: &PerIdentity, allowed: CardSet) -> CardSet {
    let chance = |cards: CardSet| cards.iter().map(|card| odds[card.index()]).sum::<f32>();
    let class = [view.playable(), view.trash()].into_iter().find(|&cards| chance(cards) >= 1.0 - 2.0 * DOUBT);
    let mut cards = Vec::from_iter(prefer(allowed, class.unwrap_or(allowed)).iter());
    let best = cards.iter().map(|card| odds[card.index()]).fold(0.0, f32::max);
    cards.retain(|card| odds[card.index()] >= DOUBT * DOUBT * best);
    cards.into_iter().fold(CardSet::EMPTY, |set, card| set | CardSet::of(card))
}

impl<P: LearntPartner> Policy for Profiled<P> {
    fn start(&mut self, view: &View) {
        self.notes = Some((LearntNotes::new(self.profile.reader(), view), view.seat()));
    }

    fn observe(&mut self, event: &Event, view: &View) {
        self.notes.iter_mut().for_each(|(notes, _)| notes.observe(self.profile.reader(), event, view));
    }

    fn distribution(&self, view: &View) -> MoveDistribution {
        let moves = self.scored_moves(view);
        if self.is_responding(view) {
            return MoveDistribution::certain(first_best(&moves));
        }
        let chances = chances(moves.iter().map(|it| it.1));
        MoveDistribution::of(moves.iter().zip(chances).map(|(it, chance)| (it.0, chance.into())))
    }

    fn explainer(&self) -> Option<&dyn Explainer> {
        Some(self)
    }

    fn guide(&self) -> &dyn SearchGuide {
        self
    }
}

impl<P: LearntPartner> Explainer for Profiled<P> {
    fn candidates(&self, view: &View, rng: &mut SplitMix) -> Vec<Candidate> {
        let mut candidates = Candidate::from_scores(view, self.scored_moves(view));
        if !self.is_responding(view) {
            let choice = self.choose(view, rng);
            candidates.sort_by_key(|it| it.action != choice);
        }
        candidates
    }

    fn rank(&self, view: &View, rng: &mut SplitMix) -> Vec<RankedMove> {
        let (counted, believed) = (HandOdds::by_counting(view), self.odds(view, view.seat()));
        rank_by_gaps(view, self.candidates(view, rng), |action| {
            let mut reasons = explain::by_odds(view, &counted, &believed, action);
            reasons.extend(reasons::for_partner(self.profile.reader(), self.learnt_notes(), view, action));
            reasons
        })
    }

    fn notes(&self, view: &View, holder: usize) -> HeldNotes {
        let (odds, hand) = (self.odds(view, holder), &self.learnt_notes().hands[holder]);
        let mut notes = CardNote::of_hand(view, holder, |index, allowed| believed(view, &odds.cards[index], allowed));
        notes.iter_mut().zip(hand).for_each(|(note, reading)| note.is_called = reading.queued > 0.5);
        notes
    }

    fn reading(&self, view: &View) -> Option<TableReading> {
        let (about, odds) = (self.profile.about()?, self.odds(view, view.seat()));
        let habits = Vec::from_iter(about.findings.iter().take(2).map(|it| it.text.as_str())).join(" ");
        let reading = |seat| {
            let text = format!("{} plays as the profile of {} has it. {habits}", who(seat), about.partner);
            Reading { model: "profile".to_owned(), probability: 1.0, text: Phrase(text.trim().to_owned()) }
        };
        Some(TableReading {
            partners: view.others(view.seat()).map(|seat| (seat, vec![reading(seat)])).collect(),
            believed: odds.listed(view),
            sloppiness: about.agreement.map_or(0.5, |agreement| 1.0 - agreement),
            prior: None,
        })
    }
}

impl<P: LearntPartner> SearchGuide for Profiled<P> {
    fn scenarios(&self, view: &View, _count: usize, _rng: &mut SplitMix) -> Vec<Scenario> {
        let hand = &self.learnt_notes().hands[view.seat()];
        let hand_weights = Some(std::array::from_fn(|index| hand.get(index).map_or([1.0; 32], |card| card.weights)));
        vec![Scenario { hand_weights, params: Some(&PROFILE), ..Scenario::self_play(self) }]
    }

    fn outlook(&self, world: &State) -> Option<f64> {
        self.profile.outlook(world, self.learnt_notes())
    }
}
