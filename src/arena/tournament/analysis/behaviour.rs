//! How a bot plays, counted move by move.

use std::ops::{Index, IndexMut};

use serde::Serialize;
use strum::EnumCount;

use super::{add_up, ratio};
use crate::game::{CardSet, Clue, MAX_HAND, MAX_PLAYERS, MAX_SUITS, Move, RANKS, Rules, SlotSet, View};
use crate::knowledge::Copies;

/// A discard or a play of each slot, a clue of each colour and rank, and one more: as a move, the deck's card, and as the
/// move before, that or a clue to another seat.
const CLASSES: usize = 2 * MAX_HAND + MAX_SUITS + RANKS + 1;
const OTHER: usize = CLASSES - 1;
/// A clue leaves a hand in doubt if no card then plays at these odds, which no careful bot would gamble on.
const GAMBLING_ODDS: f64 = 0.4;

#[derive(Clone, Copy, EnumCount)]
pub(super) enum Counter {
    Moves,
    TurnsWithToken,
    Clues,
    Plays,
    /// Of the colour and the rank of each played card, those that its clues settle.
    FactsPlayed,
    /// Plays of a card that no clue touched, and that is not proved.
    BlindPlays,
    /// Discards from a hand with an unclued card and no proved trash, and those of each kind.
    FreeDiscards,
    OfOldest,
    OfChop,
    OfNewestUnclued,
    /// Turns after a clue that leaves its hand in doubt, though each touched card could play; and those on which it plays one.
    OpenColours,
    ColoursObeyed,
    OpenRanks,
    RanksObeyed,
    /// Such plays among several newly touched cards, and those of each kind.
    Choices,
    NewestChosen,
    OldestChosen,
}

/// What a bot could be responding to, in one game.
#[derive(Default)]
pub(super) struct Watcher {
    previous: Option<Move>,
    /// By seat, the last clue that it got since its last turn.
    fresh_clues: [Option<FreshClue>; MAX_PLAYERS],
}

#[derive(Clone, Copy)]
struct FreshClue {
    clue: Clue,
    touched: SlotSet,
    /// Of those, the cards that no earlier clue had touched.
    new: SlotSet,
}

impl Watcher {
    /// `view` is the mover's, before a legal move.
    #[inline]
    pub fn observe(&mut self, view: &View, action: Move) {
        (self.previous, self.fresh_clues[view.seat()]) = (Some(action), None);
        if let Move::Clue { to, clue } = action {
            let (to, touched) = (usize::from(to), view.touches(to.into(), clue));
            self.fresh_clues[to] = Some(FreshClue { clue, touched, new: touched - view.touched(to) });
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Behaviour {
    counts: [u64; Counter::COUNT],
    /// By the class of the move before, and then of its own.
    responses: [[u64; CLASSES]; CLASSES],
}

impl Index<Counter> for Behaviour {
    type Output = u64;

    fn index(&self, counter: Counter) -> &u64 {
        &self.counts[counter as usize]
    }
}

impl IndexMut<Counter> for Behaviour {
    fn index_mut(&mut self, counter: Counter) -> &mut u64 {
        &mut self.counts[counter as usize]
    }
}

/// The action-response matrix: `counts[i][j]` is how often the bot made move `j` straight after move `i`.
#[derive(Clone, Debug, Serialize)]
pub struct Responses {
    pub previous: Vec<String>,
    pub moves: Vec<String>,
    pub counts: Vec<Vec<u64>>,
}

fn class(action: Move) -> usize {
    match action {
        Move::Discard(index) => index.into(),
        Move::Play(index) => MAX_HAND + usize::from(index),
        Move::Clue { clue: Clue::Colour(colour), .. } => 2 * MAX_HAND + usize::from(colour),
        Move::Clue { clue: Clue::Rank(rank), .. } => 2 * MAX_HAND + MAX_SUITS + usize::from(rank) - 1,
        Move::PlayDeck => OTHER,
    }
}

/// For each card of the mover's hand, the odds by counting that it is one of `cards`.
#[inline]
fn odds<'a>(view: &'a View, cards: CardSet) -> impl Iterator<Item = f64> + 'a {
    let unseen = Copies::new(&view.unseen());
    let of_card =
        move |possible: CardSet| f64::from(unseen.count(possible & cards)) / f64::from(unseen.count(possible));
    view.own_hand().iter().map(move |&id| of_card(view.possible(id)))
}

impl Behaviour {
    #[inline]
    fn count(&mut self, counter: Counter, happened: bool) {
        self[counter] += u64::from(happened);
    }

    /// `action` is legal for `view`.
    #[inline]
    pub(super) fn add(&mut self, watcher: &Watcher, view: &View, action: Move) {
        let seat = view.seat();
        self.count(Counter::Moves, true);
        self.count(Counter::TurnsWithToken, view.clue_tokens() > 0);
        if let Some(previous) = watcher.previous {
            let is_for_another = matches!(previous, Move::Clue { to, .. } if usize::from(to) != seat);
            self.responses[if is_for_another { OTHER } else { class(previous) }][class(action)] += 1;
        }
        if let Some(clue) = watcher.fresh_clues[seat] {
            self.add_response(view, clue, action);
        }
        match action {
            Move::Play(index) => self.add_play(view, index.into()),
            Move::Discard(index) => self.add_discard(view, index.into()),
            Move::Clue { .. } => self.count(Counter::Clues, true),
            Move::PlayDeck => {}
        }
    }

    fn add_response(&mut self, view: &View, FreshClue { clue, touched, new }: FreshClue, action: Move) {
        let is_open = |(index, odds): (usize, f64)| odds < GAMBLING_ODDS && (odds > 0.0 || !touched.contains(index));
        if touched.is_empty() || !odds(view, view.playable()).enumerate().all(is_open) {
            return;
        }
        let chosen = if let Move::Play(index) = action { Some(usize::from(index)) } else { None };
        let obeys = chosen.is_some_and(|index| touched.contains(index));
        let [open, obeyed] = match clue {
            Clue::Colour(_) => [Counter::OpenColours, Counter::ColoursObeyed],
            Clue::Rank(_) => [Counter::OpenRanks, Counter::RanksObeyed],
        };
        self.count(open, true);
        self.count(obeyed, obeys);
        if new.len() > 1 && chosen.is_some_and(|index| new.contains(index)) {
            self.count(Counter::Choices, true);
            self.count(Counter::NewestChosen, chosen == new.newest());
            self.count(Counter::OldestChosen, chosen == new.oldest());
        }
    }

    fn add_play(&mut self, view: &View, index: usize) {
        let id = view.own_hand()[index];
        let possible = view.possible(id);
        let first_suit = possible.iter().next().map_or(CardSet::EMPTY, |card| CardSet::of_suit(card.suit()));
        self.count(Counter::Plays, true);
        self.count(Counter::FactsPlayed, possible.is_subset(first_suit));
        self.count(Counter::FactsPlayed, possible.rank_bits().is_power_of_two());
        self.count(Counter::BlindPlays, !view.is_touched(id) && odds(view, view.playable()).nth(index) < Some(1.0));
    }

    fn add_discard(&mut self, view: &View, index: usize) {
        let unclued = SlotSet::all(view.own_hand().len()) - view.touched(view.seat());
        if !unclued.is_empty() && odds(view, view.trash()).all(|odds| odds < 1.0) {
            self.count(Counter::FreeDiscards, true);
            self.count(Counter::OfOldest, index == 0);
            self.count(Counter::OfChop, Some(index) == unclued.oldest());
            self.count(Counter::OfNewestUnclued, Some(index) == unclued.newest());
        }
    }

    pub(super) fn merge(&mut self, other: &Behaviour) {
        add_up(&mut self.counts, &other.counts);
        add_up(self.responses.as_flattened_mut(), other.responses.as_flattened());
    }

    pub fn moves(&self) -> u64 {
        self[Counter::Moves]
    }

    /// The share of its turns with a token on which it gives a clue.
    pub fn communicativeness(&self) -> Option<f64> {
        ratio(self[Counter::Clues], self[Counter::TurnsWithToken])
    }

    /// How much of the colour and the rank of a card that it plays its clues had settled, from 0 to 1.
    pub fn information_per_play(&self) -> Option<f64> {
        ratio(self[Counter::FactsPlayed], 2 * self[Counter::Plays])
    }

    pub fn responses(&self, rules: &Rules) -> Responses {
        let slots = || 0..rules.hand_size;
        let clues = rules.variant.clues().map(|clue| Move::Clue { to: 0, clue });
        let moves = Vec::from_iter(slots().map(Move::Discard).chain(slots().map(Move::Play)).chain(clues));
        let label = |&action: &Move| match action {
            Move::Clue { clue, .. } => (format!("clue {}", clue.text(rules.variant)), class(action)),
            _ => (action.text(rules.variant), class(action)),
        };
        let with = |extra: Option<&str>| -> (Vec<String>, Vec<usize>) {
            moves.iter().map(label).chain(extra.map(|text| (text.to_owned(), OTHER))).unzip()
        };
        let other = if rules.players > 2 { Some("clue to another") } else { rules.deck_plays.then_some("play deck") };
        let ((previous, rows), (moves, columns)) = (with(other), with(rules.deck_plays.then_some("play deck")));
        let counts = rows.iter().map(|&row| columns.iter().map(|&column| self.responses[row][column]).collect());
        Responses { previous, moves, counts: counts.collect() }
    }
}
