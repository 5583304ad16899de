//! A bot that reads clues in ways which no model covers and no training has met.

use hanabi_arena::{Agent, CardId, Clue, Event, Move, Outcome, SlotSet, View};

/// The hand index that a clue says to play, given the indexes that it touches and the size of the hand.
pub type Reading = fn(Clue, SlotSet, usize) -> Option<usize>;

pub const READINGS: &[(&str, Reading)] = &[
    ("A colour points at its oldest card, a rank at its newest", |clue, touched, _| match clue {
        Clue::Colour(_) => touched.iter().next(),
        _ => touched.iter().last(),
    }),
    ("A colour points at the card after the newest that it touches", |clue, touched, held| {
        touched.iter().last().filter(|_| matches!(clue, Clue::Colour(_))).map(|newest| (newest + 1) % held)
    }),
];

pub struct Unmodelled {
    reading: Reading,
    /// The cards, in any hand, that a clue has said to play.
    told: Vec<CardId>,
}

impl Unmodelled {
    pub fn new(reading: Reading) -> Unmodelled {
        Unmodelled { reading, told: Vec::new() }
    }

    /// The card that a move would have another seat play, unless clues rule that out.
    fn pointed_at(&self, view: &View, action: Move) -> Option<CardId> {
        let Move::Clue { to, clue } = action else { return None };
        let hand = view.hand(to.into());
        let id = hand[(self.reading)(clue, view.touches(to.into(), clue), hand.len())?];
        view.possible(id).intersects(view.playable()).then_some(id)
    }
}

impl Agent for Unmodelled {
    fn start(&mut self, _view: &View, _seed: u64) {
        self.told.clear();
    }

    fn observe(&mut self, event: &Event, view: &View) {
        if let Outcome::Clued { to, clue, touched } = event.outcome {
            let hand = view.hand(to);
            let pointed = (self.reading)(clue, touched, hand.len()).map(|index| hand[index]);
            self.told.extend(pointed.filter(|&id| view.possible(id).intersects(view.playable())));
        }
    }

    fn act(&mut self, view: &View) -> Move {
        let (hand, playable, legal) = (view.own_hand(), view.playable(), view.legal_moves());
        let plays = |id: &CardId| {
            view.possible(*id).is_subset(playable) || self.told.contains(id) && view.possible(*id).intersects(playable)
        };
        let held = view.others(view.seat()).flat_map(|seat| view.cards(seat));
        let coming: Vec<_> = held.filter(|(id, _)| plays(id)).map(|(_, card)| card).collect();
        let helps = |action: &&Move| {
            let card = self.pointed_at(view, **action).and_then(|id| view.card(id));
            card.is_some_and(|card| playable.contains(card) && !coming.contains(&card))
        };
        let is_idle = |action: &&Move| matches!(action, Move::Clue { .. }) && self.pointed_at(view, **action).is_none();
        let chop = hand.iter().position(|&id| !view.is_touched(id)).unwrap_or(0);
        (hand.iter().position(plays).map(|index| Move::Play(index as u8)))
            .or_else(|| legal.iter().find(helps).copied())
            .or_else(|| view.may_discard().then_some(Move::Discard(chop as u8)))
            .or_else(|| legal.iter().find(is_idle).copied())
            .unwrap_or(legal[legal.len() - 1])
    }
}
