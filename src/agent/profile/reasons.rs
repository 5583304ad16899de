//! What a profile foresees of the partner after a move, in words.

use crate::agent::conventions::learnt::{CardReading, HandWorkings, LearntNotes, ReaderTable, greatest, pending_play};
use crate::agent::explain::percent;
use crate::agent::scoring::float::FloatNetwork;
use crate::agent::{Reason, Stance};
use crate::game::{Move, View, who};

/// A smaller chance, or change in one, is not worth a sentence.
const WORTH_SAYING: f32 = 0.3;

pub fn for_partner(reader: &FloatNetwork, notes: &LearntNotes, view: &View, action: Move) -> Vec<Reason> {
    let next = view.seat_after(view.seat(), 1);
    let Move::Clue { to, clue } = action else {
        return Vec::from_iter(danger(view, next, &notes.hands[next], "Left alone"));
    };
    let (to, tables) = (usize::from(to), ReaderTable::new(view, view));
    let (before, tried) = (&notes.hands[to], (to, clue, view.touches(to, clue)));
    let after = notes.after_clue(reader, &tables, tried, &mut HandWorkings::default());
    let mut reasons = Vec::new();
    for (index, (_, card)) in
        view.cards(to).enumerate().filter(|(it, _)| after[*it].queued > before[*it].queued + WORTH_SAYING)
    {
        let (slot, name, chance) =
            (view.slot(to, index), view.variant().card_name(card), percent(after[index].queued.into()));
        let is_good = view.playable().contains(card);
        let fate = if is_good { "" } else { ", which is not playable now" };
        let text = format!(
            "By its profile, {} then plays {slot} before its next discard, with probability {chance}: the {name}{fate}.",
            who(to)
        );
        reasons.push(Reason::opinion(Stance::for_if(is_good), text));
    }
    match (danger(view, to, before, "Without it"), danger(view, to, &after, "After it")) {
        (_, Some(left)) => reasons.push(left),
        (averted, None) => reasons.extend(averted.map(|reason| reason.taking(Stance::For))),
    }
    reasons
}

/// That a seat discards a last copy at its next turn.
fn danger(view: &View, seat: usize, hand: &[CardReading], when: &str) -> Option<Reason> {
    let index = greatest(hand, |card| card.chop);
    let chance = hand.get(index)?.chop * (1.0 - pending_play(hand));
    let card = view.face(seat, index).filter(|&card| view.critical().contains(card) && chance > WORTH_SAYING)?;
    let (name, chance) = (view.variant().card_name(card), percent(chance.into()));
    let text = format!(
        "{when}, the next discard of {} is the last {name}, with probability {chance} by its profile.",
        who(seat)
    );
    Some(Reason::opinion(Stance::Against, text))
}
