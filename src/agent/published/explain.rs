//! Reasons for a move. What they call known or probable is exact, whatever the agent itself counts.

use super::simulate::Lookahead;
use crate::agent::explain::{decisive_fact, mover_knows};
use crate::agent::{Reason, Stance};
use crate::game::{Clue, Move, View, capitalised, seat_name, who};
use crate::knowledge::{Fact, Odds};

pub fn reasons(view: &View, lookahead: &Lookahead, action: Move) -> Vec<Reason> {
    match action {
        Move::Play(index) => own_card(view, lookahead, action, index.into(), Fact::Playable),
        Move::Discard(index) => own_card(view, lookahead, action, index.into(), Fact::Critical),
        Move::Clue { to, clue } => clue_effects(view, lookahead, to, clue),
        Move::PlayDeck => {
            vec![Reason::opinion(Stance::Neutral, "The deck's last card is weighed like any unseen card.")]
        }
    }
}

/// The first decisive fact that is known, or else the odds of the fact at stake.
fn own_card(view: &View, lookahead: &Lookahead, action: Move, index: usize, at_stake: Fact) -> Vec<Reason> {
    let (variant, seat, cards) = (view.variant(), view.seat(), at_stake.cards(view));
    let (odds, name, atom) = (Odds::of(view), seat_name(seat), at_stake.formula(variant, seat, index));
    let exact = (odds.weight(index, cards) * 1_000 / odds.total().max(1)) as u32;
    let (slot, what) = (capitalised(view.slot(seat, index)), at_stake.text(variant));
    let mut reasons = vec![match decisive_fact(view, action) {
        Some((_, known)) => known,
        None => Reason::probable(
            format!("{slot} is {what} with probability {}.", percent(exact)),
            format!("P[{name}] {atom}"),
        ),
    }];
    let alone = lookahead.mind(seat).odds(index, cards, 1_000);
    if alone.abs_diff(exact) >= 50 {
        let text = format!("This agent counts the card alone, and so takes it for {what} at {}.", percent(alone));
        reasons.push(Reason::believed(text, format!("M[{name}] {atom}")).or_else(format!("K[{name}] !{atom}")));
    }
    reasons
}

fn percent(thousandths: u32) -> String {
    format!("{}.{}%", thousandths / 10, thousandths % 10)
}

fn clue_effects(view: &View, lookahead: &Lookahead, to: u8, clue: Clue) -> Vec<Reason> {
    let (variant, seat) = (view.variant(), usize::from(to));
    let (before, (_, after)) = (lookahead.mind(seat), lookahead.after_clue(Move::Clue { to, clue }, seat));
    let (name, announced) = (who(seat), announcement(view, seat, clue));
    let mut reasons = Vec::new();
    for (index, (old, new)) in before.masks.iter().zip(&after.masks).enumerate() {
        let is_news = |fact: &Fact| new.is_subset(fact.cards(view)) && !old.is_subset(fact.cards(view));
        let (was, is) = (before.odds(index, view.playable(), 1_000), after.odds(index, view.playable(), 1_000));
        if let Some(fact) = [Fact::Playable, Fact::Trash, Fact::Critical].into_iter().find(is_news) {
            let text =
                format!("After this clue, {name} knows that {} is {}.", view.slot(seat, index), fact.text(variant));
            let formula = format!("[! {announced}] K[{}] {}", seat_name(seat), fact.formula(variant, seat, index));
            reasons.push(Reason::known(text, formula).taking(Stance::For));
        } else if is > was && view.playable().contains(after.faces[index]) {
            let (slot, was, is) = (capitalised(view.slot(seat, index)), percent(was), percent(is));
            let text = format!("{slot} is playable, and {name}'s odds of that should rise from about {was} to {is}.");
            reasons.push(Reason::believed(text, mover_knows(view, Fact::Playable, seat, index)).taking(Stance::For));
        }
    }
    if before.masks == after.masks {
        reasons.push(Reason::opinion(Stance::For, format!("It tells {name} nothing new, but passes the turn.")));
    } else if reasons.is_empty() {
        let added = after.formulas.saturating_sub(before.formulas);
        let plural = if added == 1 { "" } else { "s" };
        let text = format!(
            "It adds {added} formula{plural} to {name}'s knowledge base, but shows no playable, trash or critical card."
        );
        reasons.push(Reason::opinion(Stance::For, text));
    }
    reasons
}

/// What a clue says of each card of the hand, as a formula.
fn announcement(view: &View, seat: usize, clue: Clue) -> String {
    let (variant, touched) = (view.variant(), view.touches(seat, clue));
    let facts = Fact::covering(variant, variant.touched_by(clue));
    let literal = |index: usize| {
        let atoms: Vec<String> = facts.iter().map(|fact| fact.formula(variant, seat, index)).collect();
        let sign = if touched.contains(index) { "" } else { "!" };
        if atoms.len() == 1 { format!("{sign}{}", atoms[0]) } else { format!("{sign}({})", atoms.join(" | ")) }
    };
    (0..view.hand(seat).len()).map(literal).collect::<Vec<_>>().join(" & ")
}
