//! Reasons for a move. What they call known or probable is exact, whatever the agent itself counts.

use super::simulate::Lookahead;
use crate::agent::Reason;
use crate::game::{Clue, Move, View, seat_name};
use crate::knowledge::{Fact, Odds, known};

pub fn reasons(view: &View, lookahead: &Lookahead, action: Move) -> Vec<Reason> {
    match action {
        Move::Play(index) => {
            own_card(view, lookahead, index.into(), Fact::Playable, &[Fact::Playable, Fact::Unplayable])
        }
        Move::Discard(index) => {
            let decisive = [Fact::Trash, Fact::Critical, Fact::Playable, Fact::NotCritical];
            own_card(view, lookahead, index.into(), Fact::Critical, &decisive)
        }
        Move::Clue { to, clue } => clue_effects(view, lookahead, to, clue),
        Move::PlayDeck => vec![Reason::believed("The deck's last card is weighed like any unseen card.", None)],
    }
}

/// The first decisive fact that is known, or else the odds of the fact at stake.
fn own_card(view: &View, lookahead: &Lookahead, index: usize, at_stake: Fact, decisive: &[Fact]) -> Vec<Reason> {
    let (variant, seat, cards) = (view.variant(), view.seat(), at_stake.cards(view));
    let odds = Odds::of(view);
    let exact = (odds.weight(index, cards) * 1_000 / odds.total().max(1)) as u32;
    let mut reasons = vec![match decisive.iter().find_map(|&fact| known(view, index, fact)) {
        Some(known) => Reason::known(known.text, known.formula),
        None => Reason::probable(
            format!("Slot {} is {} with probability {}.", index + 1, at_stake.text(variant), percent(exact)),
            Some(format!("P[{}] {}", seat_name(seat), at_stake.formula(variant, seat, index))),
        ),
    }];
    let alone = lookahead.mind(seat).odds(index, cards, 1_000);
    if alone.abs_diff(exact) >= 50 {
        let text = format!(
            "This agent counts the card alone, and so takes it for {} at {}.",
            at_stake.text(variant),
            percent(alone)
        );
        reasons.push(Reason::believed(text, None));
    }
    reasons
}

fn percent(thousandths: u32) -> String {
    format!("{}.{}%", thousandths / 10, thousandths % 10)
}

fn clue_effects(view: &View, lookahead: &Lookahead, to: u8, clue: Clue) -> Vec<Reason> {
    let (variant, seat) = (view.variant(), usize::from(to));
    let (before, (_, after)) = (lookahead.mind(seat), lookahead.after_clue(Move::Clue { to, clue }, seat));
    let (name, announced) = (seat_name(seat), announcement(view, seat, clue));
    let mut reasons = Vec::new();
    for (index, (old, new)) in before.masks.iter().zip(&after.masks).enumerate() {
        let is_news = |fact: &Fact| new.is_subset(fact.cards(view)) && !old.is_subset(fact.cards(view));
        let (was, is) = (before.odds(index, view.playable(), 1_000), after.odds(index, view.playable(), 1_000));
        if let Some(fact) = [Fact::Playable, Fact::Trash, Fact::Critical].into_iter().find(is_news) {
            reasons.push(Reason::known(
                format!("After this clue, {name} knows that slot {} is {}.", index + 1, fact.text(variant)),
                format!("[! {announced}] K[{name}] {}", fact.formula(variant, seat, index)),
            ));
        } else if is > was && view.playable().contains(after.faces[index]) {
            let (slot, was, is) = (index + 1, percent(was), percent(is));
            let text =
                format!("Slot {slot} is playable, and {name}'s odds of that should rise from about {was} to {is}.");
            reasons.push(Reason::believed(text, None));
        }
    }
    if before.masks == after.masks {
        reasons.push(Reason::believed(format!("It tells {name} nothing new, but passes the turn."), None));
    } else if reasons.is_empty() {
        let added = after.formulas.saturating_sub(before.formulas);
        let plural = if added == 1 { "" } else { "s" };
        let text = format!(
            "It adds {added} formula{plural} to {name}'s knowledge base, but shows no playable, trash or critical card."
        );
        reasons.push(Reason::believed(text, None));
    }
    reasons
}

/// What a clue says of each card of the hand, as a formula.
fn announcement(view: &View, seat: usize, clue: Clue) -> String {
    let (variant, touched) = (view.variant(), view.touches(seat, clue));
    let facts: Vec<Fact> = match clue {
        Clue::Rank(rank) => vec![Fact::Rank(rank.into())],
        Clue::Colour(_) => variant.touched_by(clue).suits().map(Fact::Suit).collect(),
    };
    let literal = |index: usize| {
        let atoms: Vec<String> = facts.iter().map(|fact| fact.formula(variant, seat, index)).collect();
        let sign = if touched.contains(index) { "" } else { "!" };
        if atoms.len() == 1 { format!("{sign}{}", atoms[0]) } else { format!("{sign}({})", atoms.join(" | ")) }
    };
    (0..view.hand(seat).len()).map(literal).collect::<Vec<_>>().join(" & ")
}
