//! The networks of the natural conventions, and the features of the situation.

mod clues;
mod hands;
mod layout;
mod own_cards;

use hands::PartnerHands;
use layout::*;

use super::ending::LastDraws;
use super::{Feature, FeatureLayout, MoveFeatures, Network, Scored, clock, critic, shared, shipped};
use crate::agent::cards::lowest_rank;
use crate::agent::conventions::Conventions;
use crate::agent::conventions::natural::{CommonBeliefs, PrivateBeliefs};
use crate::game::{CardSet, Outcome, SlotSet, State, Variant, View};

impl Scored for CommonBeliefs {
    const LAYOUT: FeatureLayout = LAYOUT;

    #[inline]
    fn describe(&self, view: &View, features: &mut MoveFeatures) {
        let beliefs = &PrivateBeliefs::new(self, view);
        let hands = PartnerHands::new(beliefs);
        let ending = ending_of(beliefs);
        let ending = ending.as_ref();
        note_situation(beliefs, &hands, ending, features);
        own_cards::offer_plays(beliefs, ending, features);
        own_cards::offer_discards(beliefs, &hands, ending, features);
        if view.clue_tokens() > 0 {
            clues::offer(beliefs, &hands, ending, features);
        }
        features.offer_any_if_none(view);
    }

    #[inline]
    fn network(&self, variant: Variant) -> &'static Network {
        match (self.is_followed(), variant.is_plain_but_for_rainbows()) {
            (true, true) => shipped!("two", LAYOUT),
            (true, false) => shipped!("two-variants", LAYOUT),
            (false, _) => shipped!("literal", LAYOUT),
        }
    }

    fn outlook(&self, world: &State) -> Option<f64> {
        let (view, mut features) = (world.view(world.table().to_move()), MoveFeatures::default());
        let beliefs = &PrivateBeliefs::new(self, &view);
        note_situation(beliefs, &PartnerHands::new(beliefs), ending_of(beliefs).as_ref(), &mut features);
        self.describe_mover(world, |feature| features.note(feature));
        let network = shipped!("two-critic", critic::layout(LAYOUT));
        critic::judge(network, LAYOUT, world, features, |seat, index| self.belief(seat, index))
    }

    fn describe_mover(&self, state: &State, mut add: impl FnMut(Feature)) {
        let mover = state.table().to_move();
        let (view, notes) = (state.view(state.table().seat_after(mover, 1)), &self.notes[mover]);
        let classes = PartnerHands::new(&PrivateBeliefs::new(self, &view)).0[mover];
        for index in 0..notes.held() {
            add(MOVER_CARD.cell(classes.worths[index] as usize, classes.statuses[index] as usize));
        }
        add(classes.summary(MOVER_HAND, notes, 0));
    }
}

#[inline]
fn ending_of<'a>(beliefs: &PrivateBeliefs<'a>) -> Option<LastDraws<'a>> {
    let own = || beliefs.believed.iter().filter_map(|cards| cards.single()).collect();
    LastDraws::of(beliefs.view, |seat| if seat == beliefs.view.seat() { own() } else { beliefs.hands[seat].cards })
}

#[inline]
fn note_situation(
    beliefs: &PrivateBeliefs,
    hands: &PartnerHands,
    ending: Option<&LastDraws>,
    features: &mut MoveFeatures,
) {
    let (view, notes) = (beliefs.view, beliefs.own_notes());
    clock::note(view, features);
    features.note(shared::missing(MISSING, view, beliefs.in_sight, beliefs.clued));
    let last_move = match beliefs.common.last_event.map(|event| event.outcome) {
        Some(Outcome::Clued { to, .. }) if to == view.seat() => LastMove::ClueToMover,
        Some(Outcome::Clued { .. }) => LastMove::ClueToAnother,
        Some(Outcome::Discarded { .. }) if view.clue_tokens() > 1 => LastMove::Discard,
        Some(Outcome::Discarded { .. }) => LastMove::DiscardForOnlyToken,
        Some(_) if view.clue_tokens() > 0 => LastMove::Play,
        Some(_) => LastMove::PlayWithoutTokens,
        None => LastMove::None,
    };
    features.note(LAST_MOVE.at(last_move as usize));
    let within = |set: CardSet| SlotSet::matching(notes.held(), |index| beliefs.believed[index].is_subset(set));
    let (plays, queued) = (within(view.playable()), beliefs.common.queued[view.seat()]);
    features.note(OWN_PLAYS.cell(plays.len(), usize::from(!(plays - queued).is_empty())));
    features.note(OWN_CLUED.cell(notes.touched.len(), usize::from(!within(view.trash()).is_empty())));
    features.note(OWN_QUEUED.at((queued - plays).len()));
    for cards in notes.touched.iter().map(|index| beliefs.believed[index] & view.useful()) {
        if !cards.is_empty() {
            features.note(OWN_CARD.cell(lowest_rank(cards), cards.len().div_ceil(2) - usize::from(cards.len() == 1)));
        }
    }
    let signals = beliefs.common.context.signals;
    let chop_moves = usize::from(signals.moves_chop) + 2 * usize::from(signals.screams);
    features.note(SIGNALS.at(usize::from(signals.pushes) + 2 * chop_moves));
    hands.note(beliefs, features);
    if let Some(ending) = ending {
        ending.note(features);
    }
}
