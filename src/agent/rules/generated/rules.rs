//! The rules of a generated bot. One that its convention lacks yields no move.

use std::cmp::Reverse;

use super::clues::{ClueResult, effects};
use super::reading::{DemandBook, chop};
use super::{Demand, DiscardMeaning, Noise};
use crate::agent::rules::inputs::RuleInputs;
use crate::agent::rules::{Choices, DiscardRule, HandFacts, Rule, Stall, one};
use crate::game::SlotSet;

pub const RULES: &[Rule<DemandBook>] = &[
    Rule { text: "keep the next seat from discarding a critical card", apply: save_next_seat },
    Rule { text: "discard a playable card whose twin the next seat holds", apply: pass_play_to_twin },
    Rule { text: "play a card that is called or known to be playable", apply: play_called_or_known },
    Rule { text: "give the clue that brings most plays", apply: give_play_clue },
    Rule { text: "point again at a called card", apply: repeat_clue },
    Rule { text: "gamble a life on the likeliest card", apply: gamble },
    Rule { text: "tell half of a playable card", apply: give_half_clue },
    Rule { text: "point at trash", apply: point_at_trash },
    Rule { text: "give a clue, since a discard would call a critical chop safe", apply: withhold_discard },
    Rule { text: "discard known trash, or else the usual card", apply: discard },
    Rule { text: "pass the turn with a clue, since it may not discard", apply: stall },
];

/// Of the harmless clues that are `wanted`, the first that gains most.
fn best(effects: impl Iterator<Item = ClueResult>, wanted: impl Fn(&ClueResult) -> bool) -> Choices {
    let fitting = effects.filter(|effect| effect.harm == 0 && wanted(effect));
    one(fitting.min_by_key(|effect| Reverse((effect.gain, effect.helps, effect.news))).map(|effect| effect.action))
}

fn holders_of_playable_cards<'a>(turn: &'a RuleInputs) -> impl Iterator<Item = usize> + 'a {
    turn.receivers().filter(|&seat| turn.view.cards(seat).any(|(_, card)| turn.view.playable().contains(card)))
}

/// The next seat, if the card that `pick` takes from its hand is critical.
fn next_seat_at_risk(turn: &RuleInputs, pick: impl Fn(&HandFacts, usize) -> Option<usize>) -> Option<usize> {
    let next = turn.receivers().next()?;
    let held = turn.card(next, pick(&HandFacts::new(turn.view, next), next)?)?;
    turn.view.critical().contains(held.card).then_some(next)
}

fn save_next_seat(turn: &RuleInputs, book: &DemandBook) -> Choices {
    if !book.convention.warns && book.convention.demand != Demand::Keep {
        return Choices::new();
    }
    let seat = next_seat_at_risk(turn, |hand, seat| book.convention.endangered(hand, &book.hands[seat]));
    best(effects(turn, book, seat.into_iter()), |effect| effect.leaves_safe)
}

fn next_play(turn: &RuleInputs, book: &DemandBook) -> Option<usize> {
    let (view, demands) = (turn.view, &book.hands[turn.view.seat()]);
    let due = (!demands.calls.is_empty()).then(|| book.convention.due(&HandFacts::new(view, view.seat()), demands));
    due.flatten().or(turn.surely(view.playable()).oldest())
}

fn pass_play_to_twin(turn: &RuleInputs, book: &DemandBook) -> Choices {
    if book.convention.discard_meaning != DiscardMeaning::Twin {
        return Choices::new();
    }
    let (view, next) = (turn.view, turn.next_seat());
    // The next seat has to see that the card was due, and to have a turn left for the twin.
    let due = HandFacts::new(view, view.seat()).playable | book.hands[view.seat()].called();
    let has_twin = |&index: &usize| {
        let card = (turn.own[index] & view.playable()).single();
        card.is_some_and(|card| view.may_be(next, card).newest().and_then(|twin| view.face(next, twin)) == Some(card))
    };
    one(turn
        .discard(next_play(turn, book).filter(|&index| due.contains(index) && view.deck_left() > 0).filter(has_twin)))
}

fn play_called_or_known(turn: &RuleInputs, book: &DemandBook) -> Choices {
    one(turn.play(next_play(turn, book)))
}

fn give_play_clue(turn: &RuleInputs, book: &DemandBook) -> Choices {
    best(effects(turn, book, holders_of_playable_cards(turn)), |effect| effect.gain > 0)
}

fn repeat_clue(turn: &RuleInputs, book: &DemandBook) -> Choices {
    let repeats = book.convention.noise == Noise::RepeatedClues;
    let seats = turn.receivers().filter(|&seat| repeats && !book.hands[seat].calls.is_empty());
    best(effects(turn, book, seats), |effect| effect.repeats)
}

fn gamble(turn: &RuleInputs, book: &DemandBook) -> Choices {
    one(book.convention.gamble.play(turn))
}

fn give_half_clue(turn: &RuleInputs, book: &DemandBook) -> Choices {
    best(effects(turn, book, holders_of_playable_cards(turn)), |effect| effect.helps)
}

fn point_at_trash(turn: &RuleInputs, book: &DemandBook) -> Choices {
    let has_tokens_to_spare = book.convention.demand == Demand::Discard && turn.view.clue_tokens() > 2;
    let seats = turn.receivers().filter(|&seat| has_tokens_to_spare && book.hands[seat].spare.is_empty());
    best(effects(turn, book, seats), |effect| effect.clears_trash)
}

fn withhold_discard(turn: &RuleInputs, book: &DemandBook) -> Choices {
    if book.convention.discard_meaning != DiscardMeaning::ChopIsSafe {
        return Choices::new();
    }
    let seat = next_seat_at_risk(turn, |hand, seat| chop(hand, &book.hands[seat]));
    let saving = best(effects(turn, book, seat.into_iter()), |effect| effect.leaves_safe);
    if saving.is_empty() { best(effects(turn, book, seat.into_iter()), |_| true) } else { saving }
}

fn discard(turn: &RuleInputs, book: &DemandBook) -> Choices {
    let (view, demands, all) = (turn.view, &book.hands[turn.view.seat()], SlotSet::all(turn.own.len()));
    let usual = || book.convention.usual_discard(&HandFacts::new(view, view.seat()), demands);
    let free = all - demands.protected();
    match turn.surely(view.trash()).oldest().or_else(usual) {
        None if book.convention.discard == DiscardRule::Random && !free.is_empty() => {
            free.iter().filter_map(|index| turn.discard(Some(index))).collect()
        }
        index => one(turn.discard(index.or((all - demands.called()).newest()).or(all.newest()))),
    }
}

fn stall(turn: &RuleInputs, book: &DemandBook) -> Choices {
    let wasted = || turn.tell_rank(turn.card(turn.receivers().last()?, 0)?);
    let least_harmful = || {
        let effects = effects(turn, book, turn.receivers());
        effects.min_by_key(|effect| (effect.harm, Reverse(effect.news))).map(|effect| effect.action)
    };
    one((book.convention.stall == Stall::Oldest).then(wasted).flatten().or_else(least_harmful))
}
