//! The `h-group` agent: the conventions allow some moves, and a network chooses among them.

mod clues;
mod hands;
mod layout;
mod own_cards;

pub use layout::LAYOUT;
use layout::*;

use super::{MoveFeatures, Network, clock, critic, rank_by_gaps, shipped};
use crate::agent::cards::pace;
use crate::agent::conventions::h_group::{HGroupNotes, Sight};
use crate::agent::{Candidate, CardNote, HeldNotes, Policy, RankedMove, Reason};
use crate::game::{CardSet, Event, Move, SplitMix, State, View};

/// `None` until a game starts.
#[derive(Clone, Default)]
pub struct HGroup(pub Option<HGroupNotes>);

fn network(view: &View) -> &'static Network {
    if view.variant().is_named() { shipped!("h-group", LAYOUT) } else { shipped!("h-group-variants", LAYOUT) }
}

fn note(sight: &Sight, features: &mut MoveFeatures) {
    let (notes, view) = (sight.notes, sight.notes.view());
    let (hand, plays) = (notes.hand(notes.seat), notes.plays(notes.seat));
    clock::note(&view, features);
    let last = notes.last_signal.map_or(usize::MAX, |signal| signal as usize);
    features.note(LAST_SIGNAL.cell(last, notes.is_early_game.into()));
    features.note(OWN_PLAYS.cell(plays.len(), sight.duty().is_some().into()));
    let has_trash = !notes.believed_within(hand, view.trash()).is_empty();
    features.note(OWN_PROTECTED.cell((hand - notes.unprotected(notes.seat)).len(), has_trash.into()));
    features.note(OWN_QUEUED.at(((hand & notes.on_their_way()) - plays).len()));
    let ungotten = view.useful() - sight.holdings.clued;
    let missing = ungotten - sight.in_sight;
    let steps = |count: usize| if count < 5 { count } else { 4 + count / 5 };
    features.note(MISSING.cell(steps(missing.len()), (missing & view.playable()).len()));
    features.note(UNGOTTEN.cell(ungotten.len() / 2, (view.clue_tokens() + pace(&view).max(0) as usize) / 2));
    hands::note(sight, features);
}

impl HGroup {
    /// Lists the moves that the conventions allow, at least one, with their features.
    pub fn describe(&self, view: &View, features: &mut MoveFeatures) {
        if let Some(notes) = &self.0 {
            let sight = Sight::new(notes);
            note(&sight, features);
            own_cards::offer_plays(&sight, features);
            own_cards::offer_discards(&sight, features);
            clues::offer(&sight, features);
        }
        features.offer_any_if_none(view);
    }

    pub fn explain(&self, action: Move) -> Vec<Reason> {
        self.0.as_ref().map(|notes| Sight::new(notes).explain(action)).unwrap_or_default()
    }

    /// What the holder of a card takes it for, as far as this seat can tell.
    pub fn note_on(&self, view: &View, seat: usize, index: usize) -> CardSet {
        let id = view.hand(seat)[index];
        self.0.as_ref().map_or(view.possible(id), |notes| notes.believed[id])
    }
}

impl Policy for HGroup {
    fn start(&mut self, view: &View) {
        self.0 = Some(HGroupNotes::new(view));
    }

    fn observe(&mut self, event: &Event, view: &View) {
        if let Some(notes) = &mut self.0 {
            notes.observe(event, view);
        }
    }

    fn choose(&self, view: &View, _rng: &mut SplitMix) -> Move {
        let mut features = MoveFeatures::default();
        self.describe(view, &mut features);
        network(view).best(&features)
    }

    fn likelihood(&self, view: &View, action: Move) -> f64 {
        f64::from(self.choose(view, &mut SplitMix::new(0, 0)) == action)
    }

    fn candidates(&self, view: &View, _rng: &mut SplitMix) -> Vec<Candidate> {
        let mut features = MoveFeatures::default();
        self.describe(view, &mut features);
        Candidate::from_scores(view, features.moves().iter().copied().zip(network(view).scores(&features)))
    }

    fn rank(&self, view: &View, rng: &mut SplitMix) -> Vec<RankedMove> {
        rank_by_gaps(view, self.candidates(view, rng), |action| self.explain(action))
    }

    fn notes(&self, view: &View, holder: usize) -> HeldNotes {
        self.0.as_ref().map_or_else(|| CardNote::of_hand(view, holder, |_, clues| clues), |it| it.held_notes(holder))
    }

    fn outlook(&self, world: &State) -> Option<f64> {
        let (view, mut features) = (world.view(world.table().to_move()), MoveFeatures::default());
        note(&Sight::new(self.0.as_ref()?), &mut features);
        let network = shipped!("h-group-critic", critic::layout(LAYOUT));
        critic::judge(network, LAYOUT, world, features, &[], |seat, index| self.note_on(&view, seat, index))
    }

    fn remembers_hands(&self) -> bool {
        true
    }
}
