//! What the learnt notes foretell of another seat, for one who sees its cards.

use crate::agent::cards::{predecessors, successors};
use crate::agent::conventions::learnt::{CardReading, LearntNotes};
use crate::agent::partners::PerIdentity;
use crate::game::{Card, CardSet, MAX_HAND, MAX_PLAYERS, View};

/// Trash; playable: plainly, as a last copy, or called in another hand; next after playable, and later, each also as a
/// last copy; a 5; a second copy in sight.
pub const CLASSES: usize = 10;

/// The cards that the mover sees.
pub struct Faces {
    cards: [[CardSet; MAX_HAND]; MAX_PLAYERS],
    classes: [[u8; MAX_HAND]; MAX_PLAYERS],
    /// By seat, the identities that other seats are about to play.
    called_elsewhere: [CardSet; MAX_PLAYERS],
    playable: CardSet,
    critical: CardSet,
    /// Useful, and in no second place.
    single: CardSet,
    pub in_sight: CardSet,
    /// Those in sight that are about to be played.
    pub called: CardSet,
}

/// What a seat would do at its next turns. All are chances, or expected numbers of cards.
#[derive(Clone, Copy, Default)]
pub struct Prospects {
    /// That its next card plays, and that it misplays.
    pub good: f32,
    pub bad: f32,
    /// That it next discards a last copy; that its chop is one; that its chop is useful.
    pub loss: f32,
    pub chop_loss: f32,
    pub waste: f32,
    /// Its queue: cards that play now, that play after others that are called, and the rest.
    pub plays: f32,
    pub links: f32,
    pub misplays: f32,
}

impl Faces {
    /// `own` are the odds of the mover's cards.
    #[inline(always)]
    pub fn new<'a>(view: &View, notes: &LearntNotes, own: impl Iterator<Item = &'a PerIdentity>) -> Faces {
        let (mut cards, mut called) = ([[CardSet::EMPTY; MAX_HAND]; MAX_PLAYERS], [CardSet::EMPTY; MAX_PLAYERS]);
        let (mut in_sight, mut doubled) = (CardSet::EMPTY, CardSet::EMPTY);
        for seat in view.others(view.seat()) {
            for (index, (_, card)) in view.cards(seat).enumerate() {
                cards[seat][index] = CardSet::of(card);
                doubled |= in_sight & CardSet::of(card);
                in_sight |= CardSet::of(card);
                called[seat] |= CardSet::of(card).only_if(notes.hands[seat][index].queued > 0.5);
            }
        }
        let called_in_sight = called.iter().fold(CardSet::EMPTY, |all, &cards| all | cards);
        for odds in own {
            let likely = CardSet(odds.iter().rev().fold(0, |bits, &chance| bits << 1 | u32::from(chance > 0.6)));
            (called[view.seat()], doubled) =
                (called[view.seat()] | likely & view.playable(), doubled | likely & in_sight);
        }
        let elsewhere =
            |seat| (0..view.players()).filter(|&it| it != seat).fold(CardSet::EMPTY, |all, it| all | called[it]);
        let (playable, critical, called_elsewhere) = (view.playable(), view.critical(), std::array::from_fn(elsewhere));
        let class = |seat: usize, card: Card| match u8::from(critical.contains(card)) {
            _ if view.trash().contains(card) => 0,
            _ if playable.contains(card) && CardSet::contains(called_elsewhere[seat], card) => 3,
            last if playable.contains(card) => 1 + last,
            _ if doubled.contains(card) => 9,
            last if successors(playable).contains(card) => 4 + last,
            _ if card.rank() == 5 => 8,
            last => 6 + last,
        };
        let mut classes = [[0; MAX_HAND]; MAX_PLAYERS];
        for seat in view.others(view.seat()) {
            view.cards(seat).enumerate().for_each(|(index, (_, card))| classes[seat][index] = class(seat, card));
        }
        let single = view.useful() - doubled;
        Faces { cards, classes, called_elsewhere, playable, critical, single, in_sight, called: called_in_sight }
    }

    #[inline(always)]
    pub fn class(&self, seat: usize, index: usize) -> usize {
        self.classes[seat][index].into()
    }

    /// How many playable identities of a hand nobody is about to play.
    #[inline(always)]
    pub fn uncalled_plays(&self, seat: usize, hand: &[CardReading]) -> usize {
        let held = self.cards[seat][..hand.len()].iter().fold(CardSet::EMPTY, |all, &card| all | card);
        ((held & self.playable) - self.called - self.called_elsewhere[seat]).len()
    }

    #[inline(always)]
    pub fn prospects(&self, seat: usize, hand: &[CardReading]) -> Prospects {
        let (mut sums, cards) = (Prospects::default(), &self.cards[seat]);
        let queued = hand.iter().zip(cards).filter(|it| it.0.queued > 0.5);
        let coming = queued.fold(self.called_elsewhere[seat], |all, (_, &card)| all | card) & self.playable;
        for (index, (reading, &card)) in hand.iter().zip(cards).enumerate() {
            *(if card.intersects(self.playable) { &mut sums.good } else { &mut sums.bad }) += reading.next_play;
            sums.chop_loss += reading.chop * f32::from(card.intersects(self.critical));
            sums.waste += reading.chop * f32::from(card.intersects(self.single));
            // Of two copies, the second to be played is a misplay.
            let is_ahead = |other: usize| cards[other] == card && (hand[other].queued, other) > (reading.queued, index);
            let is_second = card.intersects(self.called_elsewhere[seat]) || (0..hand.len()).any(is_ahead);
            *match () {
                () if is_second => &mut sums.misplays,
                () if card.intersects(self.playable) => &mut sums.plays,
                () if predecessors(card).intersects(coming) => &mut sums.links,
                () => &mut sums.misplays,
            } += reading.queued;
        }
        Prospects { loss: sums.chop_loss * (1.0 - sums.good - sums.bad), ..sums }
    }
}
