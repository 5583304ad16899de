//! A convention that is learnt: a network, the reader, turns each public move into notes on every card.
//!
//! The reader sees no card's face, so every seat has the same notes, and a clue's giver can try each clue on it.

mod reader;
mod roles;
mod signs;

use arrayvec::ArrayVec;

pub use reader::{
    BIAS, HEAD_ROWS, HandWorkings, Head, OUTPUTS, Output, Reader, ReaderTable, UNITS_A_ROW, active_units, read_hand,
    role_values, set_bits,
};
use roles::Parts;
pub use roles::ROLE_BITS;
pub use signs::{CardFeatures, LAYOUT, Step, bits, clue_number};

use crate::agent::identities::{PerIdentity, dot, indicator};
use crate::game::{CardSet, Clue, Event, MAX_HAND, MAX_PLAYERS, Move, SlotSet, Table, View};

/// What the partner's convention makes of one card, whoever holds it.
#[derive(Clone, Copy)]
pub struct CardReading {
    /// How much more likely the moves so far have made each identity.
    pub weights: PerIdentity,
    /// The chances that it is playable and that it is trash, for one who sees no hand.
    pub playable: f32,
    pub trash: f32,
    /// The chance that it is its holder's next play, with no discard before.
    pub next_play: f32,
    /// The chance that it is played before its holder's next discard.
    pub queued: f32,
    /// The chance that it is its holder's next discard.
    pub chop: f32,
    /// The part that it had in the last clue that touched it, or 0.
    pub last_touch: u8,
    parts: Parts,
    /// The clues that its holder has had since, up to a few.
    pub clues_since: u8,
    /// The moves that its holder has made since its last clue, likewise.
    pub moves_since: u8,
    pub is_new: bool,
    /// The first clue that could have called it, and the one that did so most strongly.
    pub calls: [Call; 2],
}

/// A clue, taken as a call to play a card. A partner may hold to that long after it has proved wrong.
#[derive(Clone, Copy)]
pub struct Call {
    /// The card's identities that were playable then.
    pub cards: CardSet,
    /// The [`coarse`] chance that the card was then queued.
    pub force: u8,
}

impl CardReading {
    const NEW: CardReading = CardReading {
        weights: [1.0; 32],
        playable: 0.0,
        trash: 0.0,
        next_play: 0.0,
        queued: 0.0,
        chop: 0.0,
        last_touch: 0,
        parts: Parts::NONE,
        clues_since: 0,
        moves_since: 0,
        is_new: true,
        calls: [Call { cards: CardSet::EMPTY, force: 0 }; 2],
    };
}

/// By hand index.
pub type HandReading = ArrayVec<CardReading, MAX_HAND>;

/// The notes on every hand.
#[derive(Clone)]
pub struct LearntNotes {
    /// As it stands before the coming move.
    pub table: Table,
    pub hands: ArrayVec<HandReading, MAX_PLAYERS>,
    pub last_event: Option<Event>,
}

impl LearntNotes {
    /// At a deal or a bare position.
    pub fn new(reader: Reader, table: &Table) -> LearntNotes {
        let mut notes = LearntNotes::blank(table);
        notes.follow(reader, None, table, |_, _, _| {});
        notes
    }

    /// Before anything is read, even the deal.
    pub fn blank(table: &Table) -> LearntNotes {
        let hands = (0..table.players()).map(|seat| table.hand(seat).iter().map(|_| CardReading::NEW).collect());
        LearntNotes { table: *table, hands: hands.collect(), last_event: None }
    }

    /// `now` is the table after the move.
    pub fn observe(&mut self, reader: Reader, event: &Event, now: &Table) {
        self.follow(reader, Some(event), now, |_, _, _| {});
    }

    /// Reads a move, or with none the deal. `watch` is shown each hand's reading, and how it came about.
    pub fn follow(
        &mut self,
        reader: Reader,
        event: Option<&Event>,
        now: &Table,
        mut watch: impl FnMut(&Step, &HandReading, &HandWorkings),
    ) {
        let mut gone = None;
        if let Some(&Event { seat, action: Move::Play(index) | Move::Discard(index), drawn, .. }) = event {
            gone = Some(self.hands[seat].remove(index.into()));
            self.hands[seat].extend(drawn.map(|_| CardReading::NEW));
        }
        let cause = event.map(|event| (event, gone.as_ref()));
        let (tables, mut workings) = (ReaderTable::new(&self.table, now), HandWorkings::default());
        let mover_had = cause
            .map_or(0.0, |(event, gone)| pending_play(&self.hands[event.seat]) + gone.map_or(0.0, |it| it.next_play));
        for (holder, hand) in self.hands.iter_mut().enumerate() {
            let step = Step::of_event(&tables, holder, cause, mover_had);
            read_hand(reader, &step, hand, &mut workings);
            watch(&step, hand, &workings);
        }
        (self.table, self.last_event) = (*now, event.copied());
    }

    /// The notes on the hand of `to`, were the seat to move to give this clue. `tables` are of the present.
    #[inline]
    pub fn after_clue(
        &self,
        reader: Reader,
        tables: &ReaderTable,
        (to, clue, touched): (usize, Clue, SlotSet),
        workings: &mut HandWorkings,
    ) -> HandReading {
        let step = Step::of_clue(tables, to, clue, touched, pending_play(&self.hands[self.table.to_move()]));
        let mut hand = self.hands[to].clone();
        read_hand(reader, &step, &mut hand, workings);
        hand
    }

    /// The notes on the next seat's hand, were the seat to move to play or discard as in `event`, which leads to `now`.
    pub fn after_card(&self, reader: Reader, event: &Event, now: &Table, workings: &mut HandWorkings) -> HandReading {
        let (tables, own) = (ReaderTable::new(&self.table, now), &self.hands[event.seat]);
        let gone = match event.action {
            Move::Play(index) | Move::Discard(index) => own.get(usize::from(index)),
            Move::Clue { .. } | Move::PlayDeck => None,
        };
        let next = now.seat_after(event.seat, 1);
        let mut hand = self.hands[next].clone();
        read_hand(reader, &Step::of_event(&tables, next, Some((event, gone)), pending_play(own)), &mut hand, workings);
        hand
    }

    /// The chance that another seat's next play is of a card that `view` shows not to be playable.
    pub fn misplay_odds(&self, view: &View, holder: usize) -> f32 {
        let cards = self.hands[holder].iter().zip(view.cards(holder));
        cards.filter(|(_, held)| !view.playable().contains(held.1)).map(|it| it.0.next_play).sum()
    }

    /// The probability of each identity of each card of a hand, for a seat that cannot see `unseen` copies of each.
    #[inline(always)]
    pub fn hand_odds(&self, holder: usize, unseen: &[u8; 32]) -> [PerIdentity; MAX_HAND] {
        let (mut all_odds, unseen, mut taken) = ([[0.0; 32]; MAX_HAND], unseen.map(f32::from), [0.0; 32]);
        let odds_among = |index: usize, copies: &PerIdentity| -> PerIdentity {
            let allowed = indicator(self.table.possible(self.table.hand(holder)[index]));
            let weights: PerIdentity = std::array::from_fn(|it| self.hands[holder][index].weights[it] * allowed[it]);
            let scale = 1.0 / dot(&weights, copies).max(f32::MIN_POSITIVE);
            std::array::from_fn(|it| weights[it] * copies[it] * scale)
        };
        // A copy that one card surely is cannot be another too. The square leaves out mere guesses.
        let hand = &mut all_odds[..self.hands[holder].len()];
        for (index, odds) in hand.iter_mut().enumerate() {
            *odds = odds_among(index, &unseen);
            taken.iter_mut().zip(&*odds).for_each(|(taken, chance)| *taken += chance * chance);
        }
        for (index, odds) in hand.iter_mut().enumerate() {
            let free = std::array::from_fn(|it| (unseen[it] - taken[it] + odds[it] * odds[it]).max(0.01 * unseen[it]));
            *odds = odds_among(index, &free);
        }
        all_odds
    }
}

/// The chance that the holder plays before it discards.
#[inline]
pub fn pending_play(hand: &[CardReading]) -> f32 {
    hand.iter().map(|card| card.next_play).sum()
}

/// How many values [`grade`] and [`coarse`] have.
pub const GRADES: usize = 10;
pub const COARSE: usize = 4;

/// A probability on a scale that is finer at its ends.
#[inline]
pub fn grade(chance: f32) -> usize {
    [0.005, 0.03, 0.1, 0.25, 0.45, 0.65, 0.82, 0.93, 0.985].iter().map(|&step| usize::from(chance > step)).sum()
}

#[inline]
pub fn coarse(chance: f32) -> usize {
    usize::from(chance > 0.1) + usize::from(chance > 0.45) + usize::from(chance > 0.82)
}

/// The first of the places at which `value` is greatest.
#[inline]
pub fn greatest<T>(items: &[T], value: impl Fn(&T) -> f32) -> usize {
    (1..items.len()).fold(0, |best, it| if value(&items[it]) > value(&items[best]) { it } else { best })
}
