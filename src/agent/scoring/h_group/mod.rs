//! The `h-group` agent: the conventions allow some moves, and a network chooses among them.

mod clues;
mod hands;
mod layout;
mod own_cards;
mod turn_order;

pub use layout::LAYOUT;
use layout::*;

use super::{
    FeatureLayout, MoveFeatures, Network, Scored, ScoredMoves, clock, critic, first_best, scored_by_network, shared,
    shipped,
};
use crate::agent::cards::pace;
use crate::agent::conventions::Conventions;
use crate::agent::conventions::h_group::{HGroup, Sight};
use crate::game::{Move, State, Variant, View};

/// The lives that would be left, had the game begun with at least `fewest`.
///
/// Training reaches the last life only after two misplays, so the network takes it for a sign that the notes are wrong.
fn lives_as_trained(view: &View, fewest: usize) -> usize {
    view.lives_left().max(fewest.saturating_sub(view.strikes()))
}

fn note(sight: &Sight, features: &mut MoveFeatures) -> hands::SeenCards {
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
    features.note(shared::missing(MISSING, &view, sight.in_sight, sight.holdings.clued));
    features.note(UNGOTTEN.cell(ungotten.len() / 2, (view.clue_tokens() + pace(&view).max(0) as usize) / 2));
    hands::note(sight, features)
}

/// `h-group` also stands for people, so pure self-play has a stronger network of its own, for the standard deck.
fn is_pure_self_play(agent: &HGroup, variant: Variant) -> bool {
    agent.is_among_own_kind && variant.is_like_standard()
}

impl Scored for HGroup {
    const LAYOUT: FeatureLayout = LAYOUT;

    fn describe(&self, view: &View, features: &mut MoveFeatures) {
        if let Some(notes) = &self.notes {
            let sight = Sight { screams_freely: is_pure_self_play(self, view.variant()), ..Sight::new(notes) };
            let seen = note(&sight, features);
            own_cards::offer_plays(&sight, &seen, features);
            own_cards::offer_discards(&sight, &seen, features);
            clues::offer(&sight, &seen, features);
        }
        features.offer_any_if_none(view);
    }

    fn network(&self, variant: Variant) -> &'static Network {
        match variant {
            _ if is_pure_self_play(self, variant) => shipped!("larger-tables", LAYOUT),
            _ if variant.is_plain_but_for_rainbows() => shipped!("h-group", LAYOUT),
            _ => shipped!("h-group-variants", LAYOUT),
        }
    }

    fn outlook(&self, world: &State) -> Option<f64> {
        let mut features = MoveFeatures::default();
        note(&Sight::new(self.notes.as_ref()?), &mut features);
        let network = shipped!("h-group-critic", critic::layout(LAYOUT));
        critic::judge(network, LAYOUT, world, features, |seat, index| self.belief(seat, index))
    }

    fn scored_moves(&self, view: &View) -> ScoredMoves {
        let mut moves = scored_by_network(self, view);
        if let Some(notes) = self.notes.as_ref().filter(|_| is_pure_self_play(self, view.variant()))
            && let Some(ending) = turn_order::ending(notes, view)
        {
            turn_order::mark_down(notes, &ending, &mut moves);
        }
        moves
    }

    fn best_move(&self, view: &View) -> Move {
        first_best(&self.scored_moves(view))
    }
}
