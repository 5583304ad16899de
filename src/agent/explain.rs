//! The reasons for a move that hold under any conventions: what is known, and what counting makes probable.

use super::Reason;
use crate::game::{CardSet, Move, Variant, View, seat_name};
use crate::knowledge::{Fact, Odds, known};

/// What is known of a move, what is `believed` of it unless knowledge settles the matter, and the odds.
pub fn reasons(view: &View, odds: &Odds, action: Move, believed: Vec<Reason>) -> Vec<Reason> {
    let (index, facts, doubt): (u8, &[Fact], Fact) = match action {
        Move::Play(index) => (index, &[Fact::Playable, Fact::Trash, Fact::Unplayable], Fact::Playable),
        Move::Discard(index) => {
            (index, &[Fact::Trash, Fact::Critical, Fact::Playable, Fact::NotCritical], Fact::Critical)
        }
        Move::Clue { .. } => return believed,
        Move::PlayDeck => return vec![Reason::believed("The deck's last card is a blind guess.", None)],
    };
    let index = usize::from(index);
    let fact = facts.iter().find_map(|&fact| known(view, index, fact));
    let settled = fact.as_ref().is_some_and(|known| known.fact != Fact::NotCritical);
    let mut reasons: Vec<Reason> = fact.map(|known| Reason::known(known.text, known.formula)).into_iter().collect();
    if !settled {
        reasons.extend(believed);
    }
    let chance = odds.chance(index, doubt.cards(view));
    if chance > 0.0 && chance < 1.0 {
        let (odds, variant) = (percent(chance), view.variant());
        let text = format!("By counting alone, slot {} is {} with probability {odds}.", index + 1, doubt.text(variant));
        let formula = format!("P[{}] {}", seat_name(view.seat()), doubt.formula(variant, view.seat(), index));
        reasons.push(Reason::probable(text, Some(formula)));
    }
    reasons
}

/// A probability that is no certainty, and so is never shown as 0% or 100%.
pub fn percent(chance: f64) -> String {
    format!("{:.0}%", (100.0 * chance).clamp(1.0, 99.0))
}

/// From 0 to 1, how likely counting makes a move to do harm. It orders the moves that the weights do not score.
pub fn risk(view: &View, odds: &Odds, action: Move) -> f64 {
    match action {
        Move::Play(index) => 1.0 - odds.chance(index.into(), view.playable()),
        Move::Discard(index) => odds.chance(index.into(), view.critical()),
        Move::Clue { .. } => 0.5,
        Move::PlayDeck => 1.0,
    }
}

/// Says what the mover sees at another seat's hand index, if the card is playable, trash or critical.
pub fn in_sight(view: &View, seat: usize, index: usize) -> Option<Reason> {
    let (variant, card) = (view.variant(), view.card(view.hand(seat)[index])?);
    let fact =
        [Fact::Playable, Fact::Trash, Fact::Critical].into_iter().find(|fact| fact.cards(view).contains(card))?;
    let (holder, name) = (seat_name(seat), variant.card_name(card));
    Some(Reason::known(
        format!("{holder}'s slot {} is the {name}, which is {}.", index + 1, fact.text(variant)),
        format!("K[{}] {}", seat_name(view.seat()), fact.formula(variant, seat, index)),
    ))
}

/// `the red 2`, `the red 2 or the blue 3`, or `one of R2, Y1, B3`.
pub fn one_of(variant: Variant, cards: CardSet) -> String {
    if cards.len() <= 2 {
        return cards.iter().map(|card| format!("the {}", variant.card_name(card))).collect::<Vec<_>>().join(" or ");
    }
    format!("one of {}", cards.iter().map(|card| variant.card_code(card)).collect::<Vec<_>>().join(", "))
}

/// The formula that a seat's card at a hand index is one of `cards`.
pub fn one_of_formula(variant: Variant, seat: usize, index: usize, cards: CardSet) -> Option<String> {
    let cases: Vec<String> = cards.iter().map(|card| Fact::Is(card).formula(variant, seat, index)).collect();
    (!cases.is_empty()).then(|| cases.join(" | "))
}
