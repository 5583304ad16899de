//! What the learnt notes foretell of another seat, for one who sees its cards.

use crate::agent::cards::{predecessors, successors};
use crate::agent::conventions::learnt::{CardReading, LearntNotes};
use crate::agent::identities::PerIdentity;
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
    costs: PerIdentity,
    pub in_sight: CardSet,
    pub touched: CardSet,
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
    /// The points that its next turn costs by a discard, and that its chop would.
    pub cost: f32,
    pub chop_cost: f32,
    /// Its queue: cards that play now, that play after others that are called, and the rest.
    pub plays: f32,
    pub links: f32,
    pub misplays: f32,
}

/// Roughly the points that losing a copy of each identity costs, if copies of `doubled` are in other hands.
#[inline(always)]
pub fn costs(view: &View, doubled: CardSet) -> PerIdentity {
    let mut costs = [0.0; 32];
    for card in view.useful().iter() {
        let at_stake = (view.useful() & CardSet::of_suit(card.suit())).0 >> card.index();
        let share = match view.left(card) {
            1 => 1.0,
            _ if doubled.contains(card) => 0.02,
            2 => 0.12,
            _ => 0.04,
        };
        costs[card.index()] = share * at_stake.count_ones() as f32;
    }
    costs
}

impl Faces {
    /// `own` are the identities that the mover probably holds.
    #[inline(always)]
    pub fn new(view: &View, notes: &LearntNotes, own: CardSet) -> Faces {
        let (mut cards, mut called) = ([[CardSet::EMPTY; MAX_HAND]; MAX_PLAYERS], [CardSet::EMPTY; MAX_PLAYERS]);
        let [mut in_sight, mut doubled, mut touched] = [CardSet::EMPTY; 3];
        for seat in view.others(view.seat()) {
            for (index, (id, card)) in view.cards(seat).enumerate() {
                touched |= CardSet::of(card).only_if(view.is_touched(id));
                cards[seat][index] = CardSet::of(card);
                doubled |= in_sight & CardSet::of(card);
                in_sight |= CardSet::of(card);
                called[seat] |= CardSet::of(card).only_if(notes.hands[seat][index].queued > 0.5);
            }
        }
        let called_in_sight = called.iter().fold(CardSet::EMPTY, |all, &cards| all | cards);
        (called[view.seat()], doubled) = (own & view.playable(), doubled | own & in_sight);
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
        Faces {
            touched,
            costs: costs(view, doubled),
            cards,
            classes,
            called_elsewhere,
            playable,
            critical,
            single,
            in_sight,
            called: called_in_sight,
        }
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
    pub fn prospects(&self, seat: usize, hand: &[CardReading], playable: CardSet) -> Prospects {
        let (mut sums, cards) = (Prospects::default(), &self.cards[seat]);
        let queued = hand.iter().zip(cards).filter(|it| it.0.queued > 0.5);
        let coming = queued.fold(self.called_elsewhere[seat], |all, (_, &card)| all | card) & playable;
        for (index, (reading, &card)) in hand.iter().zip(cards).enumerate() {
            *(if card.intersects(playable) { &mut sums.good } else { &mut sums.bad }) += reading.next_play;
            sums.chop_loss += reading.chop * f32::from(card.intersects(self.critical));
            sums.chop_cost += reading.chop * self.costs[card.0.trailing_zeros() as usize % 32];
            sums.waste += reading.chop * f32::from(card.intersects(self.single));
            // Of two copies, the second to be played is a misplay.
            let is_ahead = |other: usize| cards[other] == card && (hand[other].queued, other) > (reading.queued, index);
            let is_second = card.intersects(self.called_elsewhere[seat]) || (0..hand.len()).any(is_ahead);
            *match () {
                () if is_second => &mut sums.misplays,
                () if card.intersects(playable) => &mut sums.plays,
                () if predecessors(card).intersects(coming) => &mut sums.links,
                () => &mut sums.misplays,
            } += reading.queued;
        }
        Prospects {
            cost: sums.chop_cost * (1.0 - sums.good - sums.bad),
            loss: sums.chop_loss * (1.0 - sums.good - sums.bad),
            ..sums
        }
    }
}
