//! What a profile foresees of the partner after a move, in words.

use crate::agent::conventions::learnt::{
    CardReading, HandReading, HandWorkings, LearntNotes, Reader, ReaderTable, greatest, pending_play,
};
use crate::agent::explain::{believes, mover_knows, percent};
use crate::agent::{Reason, Stance};
use crate::game::{Clue, Move, View, who};
use crate::knowledge::Fact;

/// A smaller chance, or change in one, is not worth a sentence.
const WORTH_SAYING: f32 = 0.3;

pub fn for_partner(reader: Reader, notes: &LearntNotes, view: &View, action: Move) -> Vec<Reason> {
    let next = view.seat_after(view.seat(), 1);
    let Move::Clue { to, clue } = action else {
        return Vec::from_iter(danger(view, next, &notes.hands[next], "Left alone"));
    };
    let to = usize::from(to);
    let (before, after) = (&notes.hands[to], after_clue(reader, notes, view, to, clue));
    let mut reasons = Vec::new();
    for (index, (_, card)) in
        view.cards(to).enumerate().filter(|(it, _)| after[*it].queued > before[*it].queued + WORTH_SAYING)
    {
        let (slot, name, chance) =
            (view.slot(to, index), view.variant().card_name(card), percent(after[index].queued.into()));
        let is_good = view.playable().contains(card);
        let fate = if is_good { "" } else { ", which is not playable now" };
        let text = format!(
            "As its moves are read, {} then plays {slot} before its next discard, with probability {chance}: the {name}{fate}.",
            who(to)
        );
        let (belief, atom) = (believes(view, to, None), Fact::Playable.formula(view.variant(), to, index));
        let reason = Reason::believed(text, format!("[{}] {belief} {atom}", action.text(view.variant())));
        reasons.push(reason.taking(Stance::for_if(is_good)).or_else(mover_knows(view, Fact::Is(card), to, index)));
    }
    match (danger(view, to, before, "Without it"), danger(view, to, &after, "After it")) {
        (_, Some(left)) => reasons.push(left),
        (averted, None) => reasons.extend(averted.map(|reason| reason.taking(Stance::For))),
    }
    reasons
}

/// How the hand of `to` would be read.
fn after_clue(reader: Reader, notes: &LearntNotes, view: &View, to: usize, clue: Clue) -> HandReading {
    let tried = (to, clue, view.touches(to, clue));
    notes.after_clue(reader, &ReaderTable::new(view, view), tried, &mut HandWorkings::default())
}

/// The misplays that a clue is expected to add at its receiver's next turns. Any other move adds none.
pub fn added_misplays(reader: Reader, notes: &LearntNotes, view: &View, action: Move) -> f32 {
    let Move::Clue { to, clue } = action else { return 0.0 };
    let to = usize::from(to);
    let misplays = |hand: &[CardReading]| {
        let cards = view.cards(to).map(|it| it.1).zip(hand);
        let has_twin =
            |&(card, reading): &(_, &CardReading)| cards.clone().any(|it| it.0 == card && it.1.queued > reading.queued);
        cards.clone().filter(|it| !view.playable().contains(it.0) || has_twin(it)).map(|it| it.1.queued).sum::<f32>()
    };
    misplays(&after_clue(reader, notes, view, to, clue)) - misplays(&notes.hands[to])
}

/// That a seat discards a last copy at its next turn.
fn danger(view: &View, seat: usize, hand: &[CardReading], when: &str) -> Option<Reason> {
    let index = greatest(hand, |card| card.chop);
    let chance = hand.get(index)?.chop * (1.0 - pending_play(hand));
    let card = view.face(seat, index).filter(|&card| view.critical().contains(card) && chance > WORTH_SAYING)?;
    let (name, chance) = (view.variant().card_name(card), percent(chance.into()));
    let text = format!("{when}, the next discard of {} is the last {name}, with probability {chance}.", who(seat));
    Some(Reason::opinion(Stance::Against, text))
}
