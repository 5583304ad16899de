//! The `h-group` agent: the conventions allow some moves, and a network chooses among them.

mod clues;
mod hands;
mod layout;
mod own_cards;
mod turn_order;

use arrayvec::ArrayVec;
pub use layout::LAYOUT;
use layout::*;

use super::{MoveFeatures, Network, clock, critic, rank_by_gaps, shipped};
use crate::agent::cards::pace;
use crate::agent::conventions::h_group::{HGroupNotes, Sight};
use crate::agent::search::SearchGuide;
use crate::agent::{Adviser, Candidate, CardNote, HeldNotes, MoveDistribution, Policy, RankedMove, Reason};
use crate::game::{CardSet, Event, MAX_MOVES, Move, SplitMix, State, View};

#[derive(Clone, Default)]
pub struct HGroup {
    /// `None` until a game starts.
    pub notes: Option<HGroupNotes>,
    /// Whether it is told that every partner is `epistemic`.
    pub is_among_own_kind: bool,
}

/// The lives that would be left, had the game begun with at least `fewest`.
///
/// Training reaches the last life only after two misplays, so the network takes it for a sign that the notes are wrong.
fn lives_as_trained(view: &View, fewest: usize) -> usize {
    view.lives_left().max(fewest.saturating_sub(view.strikes()))
}

fn note(sight: &Sight, features: &mut MoveFeatures) {
    let (notes, view) = (sight.notes, sight.notes.view());
    let (hand, plays) = (notes.hand(notes.seat), notes.plays(notes.seat));
    clock::note_with_lives(&view, lives_as_trained(&view, 2), features);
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
    /// `h-group` also stands for people, so pure self-play has a stronger network of its own, for the standard deck.
    fn is_pure_self_play(&self, view: &View) -> bool {
        self.is_among_own_kind && view.variant().is_like_standard()
    }

    fn network(&self, view: &View) -> &'static Network {
        match view.variant() {
            _ if self.is_pure_self_play(view) => shipped!("larger-tables", LAYOUT),
            variant if variant.is_plain_but_for_rainbows() => shipped!("h-group", LAYOUT),
            _ => shipped!("h-group-variants", LAYOUT),
        }
    }

    /// The allowed moves with their scores.
    fn scored_moves(&self, view: &View) -> ArrayVec<(Move, f64), MAX_MOVES> {
        let mut features = MoveFeatures::default();
        self.describe(view, &mut features);
        let mut moves: ArrayVec<_, MAX_MOVES> =
            features.moves().iter().copied().zip(self.network(view).scores(&features)).collect();
        if let Some(notes) = self.notes.as_ref().filter(|_| self.is_pure_self_play(view))
            && let Some(ending) = turn_order::ending(notes, view)
        {
            moves.iter_mut().for_each(|(action, score)| *score -= turn_order::cost(notes, &ending, *action));
        }
        moves
    }

    /// Lists the moves that the conventions allow, at least one, with their features.
    pub fn describe(&self, view: &View, features: &mut MoveFeatures) {
        if let Some(notes) = &self.notes {
            let sight = Sight::new(notes);
            note(&sight, features);
            own_cards::offer_plays(&sight, features);
            own_cards::offer_discards(&sight, features);
            clues::offer(&sight, features);
        }
        features.offer_any_if_none(view);
    }

    pub fn explain(&self, action: Move) -> Vec<Reason> {
        self.notes.as_ref().map(|notes| Sight::new(notes).explain(action)).unwrap_or_default()
    }

    /// What the holder of a card takes it for, as far as this seat can tell.
    pub fn note_on(&self, view: &View, seat: usize, index: usize) -> CardSet {
        let id = view.hand(seat)[index];
        self.notes.as_ref().map_or(view.possible(id), |notes| notes.believed[id])
    }
}

impl Policy for HGroup {
    fn start(&mut self, view: &View) {
        self.notes = Some(HGroupNotes::new(view));
    }

    fn observe(&mut self, event: &Event, view: &View) {
        if let Some(notes) = &mut self.notes {
            notes.observe(event, view);
        }
    }

    fn distribution(&self, view: &View) -> MoveDistribution {
        MoveDistribution::certain(self.choose(view, &mut SplitMix::new(0, 0)))
    }

    fn choose(&self, view: &View, _rng: &mut SplitMix) -> Move {
        let moves = self.scored_moves(view);
        moves.iter().fold(moves[0], |best, &next| if next.1 > best.1 { next } else { best }).0
    }

    fn adviser(&self) -> Option<&dyn Adviser> {
        Some(self)
    }

    fn guide(&self) -> &dyn SearchGuide {
        self
    }
}

impl Adviser for HGroup {
    fn candidates(&self, view: &View, _rng: &mut SplitMix) -> Vec<Candidate> {
        Candidate::from_scores(view, self.scored_moves(view))
    }

    fn rank(&self, view: &View, rng: &mut SplitMix) -> Vec<RankedMove> {
        rank_by_gaps(view, self.candidates(view, rng), |action| self.explain(action))
    }

    fn notes(&self, view: &View, holder: usize) -> HeldNotes {
        self.notes
            .as_ref()
            .map_or_else(|| CardNote::of_hand(view, holder, |_, clues| clues), |it| it.held_notes(holder))
    }
}

impl SearchGuide for HGroup {
    fn outlook(&self, world: &State) -> Option<f64> {
        let (view, mut features) = (world.view(world.table().to_move()), MoveFeatures::default());
        note(&Sight::new(self.notes.as_ref()?), &mut features);
        let network = shipped!("h-group-critic", critic::layout(LAYOUT));
        critic::judge(network, LAYOUT, world, features, &[], |seat, index| self.note_on(&view, seat, index))
    }

    fn remembers_hands(&self) -> bool {
        true
    }
}
