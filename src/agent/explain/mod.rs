//! Reasons for a move: what is known, what counting makes probable, and what the notes of any conventions come to.

mod clues;
mod own_cards;

pub use clues::{ClueAim, ClueStory, after_clue};
pub use own_cards::{OwnNotes, by_odds};

use super::{RankedMove, Reason, Stance};
use crate::game::{CardSet, Move, Variant, View, seat_name, who};
use crate::knowledge::{Fact, Odds, known};

/// A longer list of identities tells a reader nothing.
const MOST_NAMED: usize = 5;

/// What is known of a move, what is `believed` of it unless knowledge settles the matter, and the odds.
pub fn reasons(view: &View, odds: &Odds, action: Move, mut believed: Vec<Reason>) -> Vec<Reason> {
    let (index, doubt) = match action {
        Move::Play(index) => (usize::from(index), Fact::Playable),
        Move::Discard(index) => (usize::from(index), Fact::Critical),
        Move::Clue { .. } => return believed,
        Move::PlayDeck => return vec![Reason::opinion(Stance::Neutral, "The deck's last card is a blind guess.")],
    };
    let mut reasons = Vec::new();
    if let Some((fact, known)) = decisive_fact(view, action) {
        // What still speaks for a move that is known to have a flaw says why it may be made all the same.
        let is_excuse = |reason: &Reason| (known.stance, reason.stance) == (Stance::Against, Stance::For);
        // A signal to a partner is news whatever the card is.
        let is_signal =
            |reason: &Reason| fact == Fact::Trash && reason.stance == Stance::For && reason.formula.is_none();
        believed.retain(|reason| fact == Fact::NotCritical || is_excuse(reason) || is_signal(reason));
        reasons.push(known);
    }
    reasons.extend(believed);
    let chance = odds.chance(index, doubt.cards(view));
    if chance > 0.0 && chance < 1.0 {
        let (slot, odds, variant) = (view.slot(view.seat(), index), percent(chance), view.variant());
        let text = format!("By counting alone, {slot} is {} with probability {odds}.", doubt.text(variant));
        let formula = format!("P[{}] {}", seat_name(view.seat()), doubt.formula(variant, view.seat(), index));
        reasons.push(Reason::probable(text, formula));
    }
    reasons
}

/// The weightiest thing that is known of the card that a move plays or discards.
pub fn decisive_fact(view: &View, action: Move) -> Option<(Fact, Reason)> {
    use Stance::{Against, For};
    let (index, facts): (u8, &[(Fact, Stance)]) = match action {
        Move::Play(index) => (index, &[(Fact::Playable, For), (Fact::Trash, Against), (Fact::Unplayable, Against)]),
        Move::Discard(index) => (
            index,
            &[(Fact::Trash, For), (Fact::Critical, Against), (Fact::Playable, Against), (Fact::NotCritical, For)],
        ),
        _ => return None,
    };
    facts.iter().find_map(|&(fact, stance)| Some((fact, Reason::from(known(view, index.into(), fact)?).taking(stance))))
}

/// The advised move's reasons start with why it is good. Another move's start with what is wrong with it.
pub fn arrange(view: &View, ranked: &mut RankedMove, is_advised: bool) {
    let reasons = &mut ranked.reasons;
    if reasons.is_empty() || (is_advised && reasons.iter().all(|reason| reason.stance != Stance::For)) {
        reasons.push(plain_merit(view, ranked.action));
    }
    reasons.sort_by_key(|reason| (!is_advised && reason.stance != Stance::Against, reason.stance));
}

/// What any move of its kind does for the team.
fn plain_merit(view: &View, action: Move) -> Reason {
    let is_news = |to: usize, clue| {
        let said = |index| view.variant().touched_by(clue).or_complement(view.touches(to, clue).contains(index));
        view.hand(to).iter().enumerate().any(|(index, &id)| !view.possible(id).is_subset(said(index)))
    };
    let text = match action {
        Move::Clue { to, clue } if is_news(to.into(), clue) => {
            format!("It adds to what {} knows, and passes the turn without drawing a card.", who(to.into()))
        }
        Move::Clue { .. } => "It passes the turn without drawing a card.".to_owned(),
        Move::Discard(_) if view.clue_tokens() < view.rules().max_clue_tokens.into() => {
            let (share, gain) = if view.halves_returned() == 1 { ("half ", 0.5) } else { ("", 1.0) };
            format!("It wins back {share}a clue token, so that the team has {}.", view.token_count() + gain)
        }
        Move::Discard(_) => "It passes the turn without spending a token.".to_owned(),
        _ if view.lives_left() > 1 => "It is a gamble for a point, and a misplay would not end the game.".to_owned(),
        _ => "It is a gamble for a point, with the last life at stake.".to_owned(),
    };
    Reason::opinion(Stance::For, text)
}

/// `B[b:h-group@a]`: that `holder` believes, by the notes that the mover keeps.
pub fn believes(view: &View, holder: usize, conventions: Option<&str>) -> String {
    let conventions = conventions.map(|name| format!(":{name}")).unwrap_or_default();
    let keeper = if holder == view.seat() { String::new() } else { format!("@{}", seat_name(view.seat())) };
    format!("B[{}{conventions}{keeper}]", seat_name(holder))
}

/// That the mover knows `fact` of a seat's card at a hand index.
pub fn mover_knows(view: &View, fact: Fact, seat: usize, index: usize) -> String {
    format!("K[{}] {}", seat_name(view.seat()), fact.formula(view.variant(), seat, index))
}

/// A probability that is no certainty, and so is never shown as 0% or 100%.
pub fn percent(chance: f64) -> String {
    crate::text::percent(chance.clamp(0.001, 0.999))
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
    let (holder, slot, name) = (who(seat), view.slot(seat, index), variant.card_name(card));
    let text = format!("{holder}'s {slot} is the {name}, which is {}.", fact.text(variant));
    Some(Reason::known(text, mover_knows(view, fact, seat, index)))
}

/// `the red 2`, `the red 2 or the blue 3`, or `one of R2, Y1, B3`.
pub fn one_of(variant: Variant, cards: CardSet) -> String {
    if cards.len() <= 2 {
        return cards.iter().map(|card| format!("the {}", variant.card_name(card))).collect::<Vec<_>>().join(" or ");
    }
    format!("one of {}", cards.iter().map(|card| variant.card_code(card)).collect::<Vec<_>>().join(", "))
}

/// The formula that a seat's card at a hand index is one of `cards`.
fn one_of_formula(variant: Variant, seat: usize, index: usize, cards: CardSet) -> String {
    let cases: Vec<String> = cards.iter().map(|card| Fact::Is(card).formula(variant, seat, index)).collect();
    if cases.len() == 1 { cases.concat() } else { format!("({})", cases.join(" | ")) }
}
