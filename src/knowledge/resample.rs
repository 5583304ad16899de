//! Drawing the cards that a seat cannot see.

use arrayvec::ArrayVec;

use crate::game::{Card, CardId, InvalidInput, MAX_CARDS, MAX_HAND, SplitMix, State, seat_name};

/// After so many hands that take one card twice, it pays to count the hands that do not.
const MOST_CLASHES: usize = 16;

/// By [`Card::index`].
pub type CardWeights = [f64; 32];

/// Draws the unseen cards of a state, of which those in a hand are all one seat's.
///
/// Every deal of physical cards that fits the clues is as likely as the product of its held cards' weights.
pub struct Resampler {
    state: State,
    held: ArrayVec<CardId, MAX_HAND>,
    undrawn: ArrayVec<CardId, MAX_CARDS>,
    /// The physical cards, in order.
    pool: ArrayVec<Card, MAX_CARDS>,
    /// For each held card and identity, the weight of one copy.
    weights: ArrayVec<CardWeights, MAX_HAND>,
    /// For each held card, the weights of the pool's cards, summed up to each.
    sums: ArrayVec<ArrayVec<f64, MAX_CARDS>, MAX_HAND>,
    /// Empty until it is needed. For a place in the pool and a set of held cards: the weight of all their deals from there on.
    ways: Vec<[f64; 1 << MAX_HAND]>,
}

impl Resampler {
    /// `odds` has a row for each unseen card of the hand, and an identity's odds are shared among its unseen copies. With
    /// none, every copy weighs the same, which is counting.
    pub fn new(state: State, odds: Option<&[CardWeights]>) -> Result<Resampler, InvalidInput> {
        let (table, variant) = (state.table(), state.table().variant());
        let is_unseen = |id: &CardId| state.card(*id).is_none();
        let mut holders = (0..table.players()).filter(|&seat| table.hand(seat).iter().any(is_unseen));
        let held = match (holders.next(), holders.next()) {
            (Some(one), Some(other)) => {
                let (one, other) = (seat_name(one), seat_name(other));
                return Err(InvalidInput(format!("it hides cards of both {one} and {other}; give one seat's view")));
            }
            (holder, _) => ArrayVec::from_iter(holder.iter().flat_map(|&it| table.hand(it)).copied().filter(is_unseen)),
        };
        let (ids, mut copies) = (0..variant.deck().len() as CardId, *variant.all_copies());
        ids.clone().filter_map(|id| state.card(id)).for_each(|card| copies[card.index()] -= 1);
        let (mut pool, mut left) = (ArrayVec::<Card, MAX_CARDS>::new(), copies);
        for &card in variant.deck() {
            if left[card.index()] > 0 {
                left[card.index()] -= 1;
                pool.push(card);
            }
        }
        let (mut weights, mut sums) = (ArrayVec::new(), ArrayVec::new());
        for (index, &id) in held.iter().enumerate() {
            let mut row = [0.0; 32];
            for card in table.possible(id).iter().map(Card::index) {
                row[card] = odds.map_or(1.0, |odds| odds[index][card] / f64::from(copies[card].max(1)));
            }
            let running = |sum: &mut f64, card: &Card| {
                *sum += row[card.index()];
                Some(*sum)
            };
            sums.push(pool.iter().scan(0.0, running).collect());
            weights.push(row);
        }
        let undrawn = ids.skip(table.drawn()).filter(is_unseen).collect();
        Ok(Resampler { state, held, undrawn, pool, weights, sums, ways: Vec::new() })
    }

    /// `None` if no hand has any weight.
    pub fn draw(&mut self, rng: &mut SplitMix) -> Option<State> {
        let tries = if self.ways.is_empty() { MOST_CLASHES } else { 0 };
        let hand = (0..tries).find_map(|_| self.hand_by_chance(rng)).or_else(|| self.hand_by_ways(rng))?;
        Some(self.with_places(&hand, rng))
    }

    /// A state with this hand, which the unseen cards allow, and the other cards shuffled.
    pub fn with_hand(&self, hand: &[Card], rng: &mut SplitMix) -> State {
        let place = |(index, card): (usize, &Card)| {
            self.pool.partition_point(|other| other < card) + hand[..index].iter().filter(|&it| it == card).count()
        };
        self.with_places(&ArrayVec::<_, MAX_HAND>::from_iter(hand.iter().enumerate().map(place)), rng)
    }

    fn with_places(&self, hand: &[usize], rng: &mut SplitMix) -> State {
        let (mut state, mut taken) = (self.state, 0u64);
        for (&id, &place) in self.held.iter().zip(hand) {
            state.suppose(id, self.pool[place]);
            taken |= 1 << place;
        }
        let mut deck = self.pool.clone();
        // From the back, so that the places still to go stay where they are.
        while let Some(place) = taken.checked_ilog2() {
            deck.swap_remove(place as usize);
            taken ^= 1 << place;
        }
        rng.shuffle(&mut deck);
        self.undrawn.iter().zip(deck).for_each(|(&id, card)| state.suppose(id, card));
        state
    }

    /// Draws each card by itself. `None` if two are the same.
    fn hand_by_chance(&self, rng: &mut SplitMix) -> Option<ArrayVec<usize, MAX_HAND>> {
        let mut hand = ArrayVec::new();
        for sums in &self.sums {
            let point = rng.unit() * sums.last()?;
            let place = sums.partition_point(|&sum| sum <= point);
            if place == sums.len() || hand.contains(&place) {
                return None;
            }
            hand.push(place);
        }
        Some(hand)
    }

    /// Gives each card of the pool in turn to a slot that is still empty, or to the deck.
    fn hand_by_ways(&mut self, rng: &mut SplitMix) -> Option<ArrayVec<usize, MAX_HAND>> {
        let all = (1 << self.held.len()) - 1;
        if self.ways.is_empty() {
            self.ways = vec![[0.0; 1 << MAX_HAND]; self.pool.len() + 1];
            self.ways[self.pool.len()][0] = 1.0;
            for (place, slots) in (0..self.pool.len()).rev().flat_map(|place| (0..=all).map(move |it| (place, it))) {
                self.ways[place][slots] = self.choices(place, slots).map(|(_, weight)| weight).sum();
            }
        }
        if self.ways[0][all] == 0.0 {
            return None;
        }
        let (mut hand, mut slots) = (ArrayVec::from_iter(self.held.iter().map(|_| 0)), all);
        for place in 0..self.pool.len() {
            let (mut left, mut taker) = (rng.unit() * self.ways[place][slots], None);
            for (choice, weight) in self.choices(place, slots).filter(|&(_, weight)| weight > 0.0) {
                (left, taker) = (left - weight, choice);
                if left < 0.0 {
                    break;
                }
            }
            if let Some(index) = taker {
                (hand[index], slots) = (place, slots ^ 1 << index);
            }
        }
        Some(hand)
    }

    /// The deck and each of `slots`, with the weight of the deals in which it takes the card at `place`.
    fn choices(&self, place: usize, slots: usize) -> impl Iterator<Item = (Option<usize>, f64)> {
        let (later, card) = (&self.ways[place + 1], self.pool[place].index());
        let takers = self.weights.iter().enumerate().filter(move |(index, _)| slots >> index & 1 != 0);
        let takers = takers.map(move |(index, weights)| (Some(index), weights[card] * later[slots ^ 1 << index]));
        std::iter::once((None, later[slots])).chain(takers)
    }
}
