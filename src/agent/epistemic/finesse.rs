//! Prompts and finesses: a play clue on a card one away from playable asks a seat in between for the missing card.

use super::conventions::finesse_card;
use super::outlook::Outlook;
use crate::agent::playbook::cards::predecessors;
use crate::game::{CardId, CardSet};

/// What a finesse in progress asks of the mover.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Duty {
    /// Play the own card at `index`, which must be `needed`, for the card that seat `to` was clued.
    Play { index: usize, needed: CardSet, to: usize },
    /// A later seat holds the missing card; give no clue that would change what it plays.
    Wait,
}

/// The last seat before `to` whose finesse card is `needed`, and that card's index.
#[inline]
pub fn responder(outlook: &Outlook, to: usize, needed: CardSet) -> Option<(usize, usize)> {
    let (view, ground) = (outlook.view, outlook.ground);
    let holds_it = |seat: usize| {
        let index = finesse_card(&ground.notes[seat], needed, view.playable(), view.trash())?;
        (ground.trust.is_spotless() && needed.contains(outlook.hands[seat].faces[index])).then_some((seat, index))
    };
    view.others(view.seat()).take_while(|&seat| seat != to).filter_map(holds_it).last()
}

/// Whether `responder` could think that another seat is meant, as at tables that also finesse out of turn.
#[inline]
pub fn is_ambiguous(outlook: &Outlook, [giver, responder, to]: [usize; 3], needed: CardSet) -> bool {
    let may_be_meant = |seat: usize| {
        let (hand, newest) = (&outlook.hands[seat], outlook.ground.notes[seat].newest_untouched());
        hand.clued.intersects(needed) || newest.is_some_and(|index| needed.contains(hand.faces[index]))
    };
    outlook.view.others(responder).filter(|&seat| seat != giver && seat != to).any(may_be_meant)
}

/// Looks for a play clue, since the mover's last turn, on a card that is not what the clue announced.
#[inline]
pub fn duty(outlook: &Outlook) -> Option<Duty> {
    let (view, ground) = (outlook.view, outlook.ground);
    let asks = |to: usize, id: CardId| {
        let (card, claim) = (view.card(id)?, ground.claims[usize::from(id)]?);
        let needed = predecessors(CardSet::of(card)) & view.playable();
        if claim.cards.contains(card) || needed.is_empty() || !ground.trust.is_spotless() {
            return None;
        }
        // The clue must have come from a seat that moves after its receiver; else the mover is not in between.
        if view.others(view.seat()).take_while(|&seat| seat != to).any(|seat| seat == usize::from(claim.giver)) {
            return None;
        }
        if responder(outlook, to, needed).is_some() {
            return Some(Duty::Wait);
        }
        let giver = usize::from(claim.giver);
        if outlook.misleaders >> giver & 1 != 0 || is_ambiguous(outlook, [giver, view.seat(), to], needed) {
            return None;
        }
        let index = finesse_card(outlook.own_notes(), needed, view.playable(), view.trash())?;
        outlook.known[index].intersects(needed).then_some(Duty::Play { index, needed, to })
    };
    view.others(view.seat()).find_map(|to| asks(to, ground.fresh_promise[to]?))
}
