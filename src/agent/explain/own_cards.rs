//! What the mover believes of a card that it plays or discards.

use super::{MOST_NAMED, believes, one_of, one_of_formula, percent};
use crate::agent::partners::HandOdds;
use crate::agent::{HeldNotes, Reason, Stance};
use crate::game::{Card, CardSet, Move, View, capitalised, seat_name, who};
use crate::knowledge::{Fact, known_masks};

/// A smaller change in a probability is not worth a sentence.
const WORTH_SAYING: f32 = 0.05;
/// Many a good discard is playable at lower odds.
const WORTH_A_WARNING: f32 = 0.35;

/// The mover's notes on its own hand.
pub struct OwnNotes<'a> {
    pub view: &'a View<'a>,
    /// As `B` names them.
    pub conventions: &'a str,
    pub notes: HeldNotes,
}

impl OwnNotes<'_> {
    /// What the conventions add to knowledge. `basis` gives the start of a sentence on why, for a hand index.
    pub fn explain(&self, action: Move, basis: impl FnOnce(usize) -> String) -> Option<Reason> {
        let (Move::Play(index) | Move::Discard(index)) = action else { return None };
        let (view, index, is_play) = (self.view, usize::from(index), matches!(action, Move::Play(_)));
        let (cards, slot) = (self.notes[index].cards, view.slot(view.seat(), index));
        let spare = self.why_spare(index).filter(|_| !is_play);
        let claim = one_of_formula(view.variant(), view.seat(), index, cards);
        let formula = format!("{} {claim}", believes(view, view.seat(), Some(self.conventions)));
        if known_masks(view)[index].is_subset(cards) {
            let text = format!("{} is spare, since {}.", capitalised(slot), spare?);
            return Some(Reason::believed(text, formula).taking(Stance::For));
        }
        let (quality, stance) = match () {
            () if cards.is_subset(view.playable()) => (Some("playable now"), Stance::for_if(is_play)),
            () if cards.is_subset(view.trash()) => (Some("no longer needed"), Stance::for_if(!is_play)),
            () if is_play && !cards.intersects(view.playable()) => (Some("not playable yet"), Stance::Against),
            () if cards.is_subset(view.critical()) && !is_play => (Some("critical"), Stance::Against),
            () if !cards.intersects(view.trash()) && !is_play => (Some("still needed"), Stance::Against),
            () => (None, Stance::Neutral),
        };
        let named = (cards.len() <= MOST_NAMED).then(|| one_of(view.variant(), cards));
        let (what, stance) = match (named, quality, spare) {
            (Some(named), _, Some(spare)) => (format!("{named}. It is spare, since {spare}"), Stance::For),
            (Some(named), Some(quality), None) => (format!("{named}, which is {quality}"), stance),
            (Some(named), None, None) => (named, stance),
            (None, quality, _) => (quality?.to_owned(), stance),
        };
        Some(Reason::believed(format!("{}, so {slot} should be {what}.", basis(index)), formula).taking(stance))
    }

    /// Where the other copies are, if the team has one of every useful card that this one may be.
    fn why_spare(&self, index: usize) -> Option<String> {
        let view = self.view;
        let copy_of = |card: Card| {
            let is_copy = |&(other, note): &(usize, _)| other != index && note == CardSet::of(card);
            let own = self.notes.iter().map(|note| note.cards).enumerate().find(is_copy);
            let own = own.map(|(other, _)| format!("{} should be a second copy", view.slot(view.seat(), other)));
            let held = view.others(view.seat()).flat_map(|seat| view.cards(seat).map(move |(id, it)| (seat, id, it)));
            let held = held.filter(|&(.., face)| face == card).max_by_key(|&(_, id, _)| view.is_touched(id));
            let how = |id| if view.is_touched(id) { ", and it is clued" } else { "" };
            own.or(held.map(|(seat, id, _)| format!("{} holds a second copy{}", who(seat), how(id))))
        };
        let useful = self.notes[index].cards & view.useful();
        let copies: Vec<String> = useful.iter().map(copy_of).collect::<Option<_>>()?;
        match (copies.len(), self.notes[index].cards.len()) {
            (0, _) => None,
            (_, 1) => copies.into_iter().next(),
            _ => Some("the team holds another copy of every useful card that it may be".to_owned()),
        }
    }

    /// For a discard: whether it is the card that partners expect to go.
    pub fn explain_chop(&self, action: Move, is_unwarned: bool) -> Option<Reason> {
        let (view, Move::Discard(index)) = (self.view, action) else { return None };
        let (index, name) = (usize::from(index), seat_name(view.seat()));
        let Some(chop) = self.notes.iter().position(|note| !note.is_kept) else {
            return Some(Reason::opinion(Stance::Neutral, "Every card is protected, so there is no chop to discard."));
        };
        let is_moved = view.own_hand()[..chop].iter().any(|&id| !view.is_touched(id));
        let slot = view.slot(view.seat(), chop);
        let what = if is_moved { "the oldest card that nothing protects" } else { "the oldest unclued card" };
        let cards = self.notes[index].cards;
        let (text, stance) = match () {
            () if chop != index && (cards.is_subset(view.trash()) || self.why_spare(index).is_some()) => return None,
            () if chop != index => {
                (format!("Partners watch only the chop, {slot}, and expect it to go first."), Stance::Against)
            }
            () if is_unwarned => {
                (format!("{slot} is the chop, {what}, and a partner with a token saw no need to save it."), Stance::For)
            }
            () => (format!("{slot} is the chop, {what}, which partners save when they must."), Stance::For),
        };
        let formula = format!("{}({name},{})", if is_moved { "!clued" } else { "chop" }, chop + 1);
        Some(Reason::believed(capitalised(text), formula).taking(stance))
    }
}

/// What the readings of the partners do to the odds of a card that is played or discarded.
pub fn by_odds(view: &View, counted: &HandOdds, believed: &HandOdds, action: Move) -> Vec<Reason> {
    let (index, facts): (u8, &[Fact]) = match action {
        Move::Play(index) => (index, &[Fact::Playable]),
        Move::Discard(index) => (index, &[Fact::Critical, Fact::Playable]),
        _ => return Vec::new(),
    };
    let (index, variant, believes) = (usize::from(index), view.variant(), believes(view, view.seat(), None));
    let reason = |&fact: &Fact| {
        let [counted, believed] = [counted, believed].map(|odds| odds.chance(index, fact.cards(view)));
        let (slot, what, odds) = (view.slot(view.seat(), index), fact.text(variant), percent(believed.into()));
        let only = if believed < counted { "only " } else { "" };
        let text = format!("As the partners' moves are read, {slot} is {what} with probability {only}{odds}.");
        let stance = match action {
            Move::Play(_) => Stance::for_if(believed > counted),
            _ if fact == Fact::Playable && believed < counted.max(WORTH_A_WARNING) => return None,
            _ => Stance::for_if(believed < counted),
        };
        // It is believed if the odds are high enough, and else at least its opposite is not.
        let (holds, fails) = if believed >= 0.5 { ("", "!") } else { ("!", "") };
        let atom = fact.formula(variant, view.seat(), index);
        let reason = Reason::believed(text, format!("{believes} {holds}{atom}")).taking(stance);
        ((believed - counted).abs() >= WORTH_SAYING).then(|| reason.or_else(format!("!{believes} {fails}{atom}")))
    };
    facts.iter().filter_map(reason).collect()
}
