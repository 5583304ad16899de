//! The rules of the classic agents. "First" and "last" are by [`SlotOrder`], not by age.

use super::SlotOrder;
use crate::agent::rules::inputs::{HeldFace, RuleInputs, known_rank, known_suit};
use crate::agent::rules::{Choices, one};
use crate::game::{CardSet, Move, RANKS, SlotSet, Table};

const LIKELY: f64 = 0.6;
const RECKLESS: f64 = 0.25;
/// With fewer tokens, Piers points out trash.
const FEW_TOKENS: usize = 4;

fn first_own(turn: &RuleInputs, order: &SlotOrder, test: impl Fn(usize, CardSet) -> bool) -> Option<usize> {
    let view = turn.view;
    order.of(view.seat()).find(|&index| test(index, view.possible(view.own_hand()[index])))
}

fn cards<'a>(turn: &'a RuleInputs, order: &'a SlotOrder, seat: usize) -> impl Iterator<Item = HeldFace> + 'a {
    order.of(seat).filter_map(move |index| turn.card(seat, index))
}

/// The next seat's cards, or none if no token is left.
fn next_cards<'a>(turn: &'a RuleInputs, order: &'a SlotOrder) -> impl Iterator<Item = HeldFace> + 'a {
    turn.receivers().take(1).flat_map(|seat| cards(turn, order, seat))
}

fn lowest_stack(table: &Table) -> usize {
    table.stacks().iter().copied().min().unwrap_or(0).into()
}

fn is_complete(table: &Table, suit: usize) -> bool {
    usize::from(table.stacks()[suit]) == RANKS
}

pub fn play_known(turn: &RuleInputs, order: &SlotOrder) -> Choices {
    let is_known = |_, possible: CardSet| possible.single().is_some() && possible.is_subset(turn.view.playable());
    one(turn.play(first_own(turn, order, is_known)))
}

pub fn play_safe(turn: &RuleInputs, order: &SlotOrder) -> Choices {
    one(turn.play(first_own(turn, order, |index, _| turn.own[index].is_subset(turn.view.playable()))))
}

pub fn play_likely_with_a_life_to_spare(turn: &RuleInputs, order: &SlotOrder) -> Choices {
    let slots = order.of(turn.view.seat()).filter(|_| turn.view.lives_left() > 1);
    one(turn.play(turn.likeliest(slots, turn.view.playable(), LIKELY)))
}

pub fn play_recklessly(turn: &RuleInputs, order: &SlotOrder) -> Choices {
    one(turn.play(turn.likeliest(order.of(turn.view.seat()), turn.view.playable(), RECKLESS)))
}

pub fn discard_trash(turn: &RuleInputs, order: &SlotOrder) -> Choices {
    let view = turn.view;
    let by_clues = |_, possible: CardSet| {
        known_suit(possible).is_some_and(|suit| is_complete(view, suit))
            || known_rank(possible).is_some_and(|rank| rank <= lowest_stack(view))
            || possible.single().is_some() && possible.is_subset(view.trash())
    };
    let beyond_reach = |index: usize, possible| {
        known_suit(possible).is_some() && turn.own[index].is_subset(view.trash() - view.played())
    };
    one(turn.discard(first_own(turn, order, by_clues).or_else(|| first_own(turn, order, beyond_reach))))
}

pub fn discard_surely_useless(turn: &RuleInputs, order: &SlotOrder) -> Choices {
    one(turn.discard(turn.likeliest(order.of(turn.view.seat()), turn.view.trash(), 1.0)))
}

pub fn discard_likeliest_useless(turn: &RuleInputs, order: &SlotOrder) -> Choices {
    one(turn.discard(turn.likeliest(order.of(turn.view.seat()), turn.view.trash(), 0.0)))
}

pub fn discard_oldest(turn: &RuleInputs, _: &SlotOrder) -> Choices {
    one(turn.discard(SlotSet::all(turn.own.len()).oldest()))
}

pub fn discard_random(turn: &RuleInputs, _: &SlotOrder) -> Choices {
    (0..turn.own.len()).filter_map(|index| turn.discard(Some(index))).collect()
}

pub fn tell_playable(turn: &RuleInputs, order: &SlotOrder) -> Choices {
    let playable = next_cards(turn, order).find(|held| turn.view.playable().contains(held.card));
    playable.into_iter().flat_map(|held| [turn.tell_rank(held), turn.tell_colour(held)]).flatten().collect()
}

fn playable_news(turn: &RuleInputs, cards: impl Iterator<Item = HeldFace>) -> Choices {
    one(cards.filter(|held| turn.view.playable().contains(held.card)).find_map(|held| turn.tell_news(held)))
}

pub fn tell_playable_news(turn: &RuleInputs, order: &SlotOrder) -> Choices {
    playable_news(turn, next_cards(turn, order))
}

pub fn tell_anyone_useful(turn: &RuleInputs, order: &SlotOrder) -> Choices {
    playable_news(turn, turn.receivers().flat_map(|seat| cards(turn, order, seat)))
}

pub fn tell_unknown(turn: &RuleInputs, order: &SlotOrder) -> Choices {
    let news = |held| turn.tell_suit(held).or_else(|| turn.tell_news(held));
    one(next_cards(turn, order).find_map(news))
}

pub fn tell_random(turn: &RuleInputs, order: &SlotOrder) -> Choices {
    next_cards(turn, order).flat_map(|held| [turn.tell_rank(held), turn.tell_colour(held)]).flatten().collect()
}

/// The other seats by number, or none if no token is left.
fn receivers_by_number<'a>(turn: &'a RuleInputs) -> impl Iterator<Item = usize> + 'a {
    (0..turn.view.players()).filter(|&seat| seat != turn.view.seat() && turn.view.clue_tokens() > 0)
}

pub fn tell_dispensable(turn: &RuleInputs, order: &SlotOrder) -> Choices {
    let view = turn.view;
    let point_out = |held: HeldFace| match (known_suit(held.possible), known_rank(held.possible)) {
        (None, _) if is_complete(view, held.card.suit()) => turn.tell_colour(held),
        (_, None) if held.card.rank() <= lowest_stack(view) => turn.tell_rank(held),
        (None, Some(_)) | (Some(_), None) if view.played().contains(held.card) => turn.tell_news(held),
        _ => None,
    };
    let seats = receivers_by_number(turn).filter(|_| view.clue_tokens() < FEW_TOKENS);
    one(seats.flat_map(|seat| cards(turn, order, seat)).find_map(point_out))
}

pub fn tell_most_new(turn: &RuleInputs, order: &SlotOrder) -> Choices {
    let (variant, clues) = (turn.view.variant(), turn.view.clues_touching(turn.view.variant().cards()));
    let mut best = (0, None);
    for seat in receivers_by_number(turn) {
        for clue in clues.ranks().chain(clues.colours()) {
            let fitting = variant.touched_by(clue);
            let is_news = |held: &HeldFace| fitting.contains(held.card) && !held.possible.is_subset(fitting);
            let news = cards(turn, order, seat).filter(is_news).count();
            if news > best.0 {
                best = (news, Some(Move::Clue { to: seat as u8, clue }));
            }
        }
    }
    one(best.1)
}
