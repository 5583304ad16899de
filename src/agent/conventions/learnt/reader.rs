//! The reader's pass over one hand.

use std::hint::select_unpredictable;

use multiversion::multiversion;

use super::signs::{CardFeatures, HandSigns};
use super::{Call, CardReading, ROLE_BITS, Step, coarse};
use crate::agent::cards::successors;
use crate::agent::identities::{BITS, PerIdentity, dot, indicator};
use crate::agent::scoring::BLOCK_UNITS;
use crate::agent::scoring::float::{FloatNetwork, FloatRow, ZEROS};
use crate::game::{CardSet, MAX_HAND, RANKS, Table};
use crate::knowledge::Copies;

/// The reader's first rows are its outputs, each the logarithm of some odds.
pub const OUTPUTS: usize = 16;

pub const UNITS_A_ROW: usize = BLOCK_UNITS / OUTPUTS;

/// The places of the outputs. The first [`Output::RANK`] are for an identity's class: trash, and then playable, next after
/// playable, and later, each also critical. A move multiplies an identity's odds by those of its class and of its rank.
pub struct Output;

impl Output {
    pub const RANK: usize = 7;
    /// For the identity that the move has shown.
    pub const TWIN: usize = 12;
    pub const NEXT_PLAY: usize = 13;
    pub const QUEUED: usize = 14;
    pub const CHOP: usize = 15;
}

/// The reader's last layer: the outputs' weights for each hidden unit, and for each role. Then a bias for the hidden units.
pub type Head = [FloatRow; HEAD_ROWS];
pub const BIAS: usize = OUTPUTS + ROLE_BITS / UNITS_A_ROW;
pub const HEAD_ROWS: usize = BIAS + 1;

/// The network that reads moves.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub network: &'a FloatNetwork,
    /// By seat, a head that is fitted to that partner. With none, the network's own serves for all.
    pub heads: &'a [Head],
    /// The one seat that is no partner.
    pub own_seat: usize,
}

impl<'a> Reader<'a> {
    pub fn of(network: &'a FloatNetwork) -> Reader<'a> {
        Reader { network, heads: &[], own_seat: 0 }
    }

    /// The partner by whose habits a step is read: the hand's holder, or else the mover, or else the previous seat.
    #[inline(always)]
    pub fn partner_in(&self, step: &Step) -> usize {
        let previous = step.tables.now.seat_after(self.own_seat, step.tables.now.players() - 1);
        [step.holder].into_iter().chain(step.mover).find(|&seat| seat != self.own_seat).unwrap_or(previous)
    }

    /// The weights and the bias for a step. The network's own have no roles.
    #[inline(always)]
    pub fn head(&self, step: &Step) -> (&'a [FloatRow], &'a FloatRow) {
        match self.heads.get(self.partner_in(step)) {
            Some([outputs @ .., bias]) => (outputs, bias),
            None => (&self.network.rows[..OUTPUTS], &ZEROS),
        }
    }
}

/// What a role counts for, beside a hidden unit.
const ROLE_VALUE: f32 = 8.0;
/// No reading rules out what the clues allow.
const LEAST_WEIGHT: f32 = 1e-6;
const LARGEST_OUTPUT: f32 = 12.0;

/// The tables around a move, and what the reading of every hand needs of them.
pub struct ReaderTable<'a> {
    pub before: &'a Table,
    pub now: &'a Table,
    /// The identities of each class, as the mover saw them.
    pub classes: [CardSet; Output::RANK],
    /// The copies in hands and in the deck.
    pub copies: Copies,
    pub left: PerIdentity,
    playable: PerIdentity,
    trash: PerIdentity,
    critical: PerIdentity,
}

impl<'a> ReaderTable<'a> {
    #[inline]
    pub fn new(before: &'a Table, now: &'a Table) -> ReaderTable<'a> {
        let (useful, critical) = (before.useful(), before.critical());
        let (playable, next) = (before.playable() & useful, successors(before.playable()) & useful);
        let later = useful - playable - next;
        let classes = std::array::from_fn(|class| match class {
            0 => CardSet(!useful.0),
            _ => [playable, next, later][(class - 1) / 2] & critical.or_complement(class % 2 == 0),
        });
        let (left, playable, trash) =
            (now.all_left().map(f32::from), indicator(now.playable()), indicator(now.trash()));
        ReaderTable {
            before,
            now,
            classes,
            copies: Copies::new(now.all_left()),
            left,
            playable,
            trash,
            critical: indicator(now.critical()),
        }
    }

    /// The chances that a card is playable, trash and critical.
    #[inline(always)]
    pub fn chances(&self, weights: &PerIdentity, allowed: CardSet) -> [f32; 3] {
        let allowed = indicator(allowed);
        let chances: PerIdentity = std::array::from_fn(|it| weights[it] * self.left[it] * allowed[it]);
        let chances = std::hint::black_box(&chances);
        let scale = 1.0 / dot(chances, &[1.0; 32]).max(f32::MIN_POSITIVE);
        [&self.playable, &self.trash, &self.critical].map(|cards| dot(chances, cards) * scale)
    }
}

/// How a reading came about, which is what training needs.
#[derive(Default)]
pub struct HandWorkings {
    pub shared: CardFeatures,
    pub features: [CardFeatures; MAX_HAND],
    pub roles: [u64; MAX_HAND],
    /// No unit is below 0.
    pub hidden: [FloatRow; MAX_HAND],
}

/// Brings the notes on a hand's present cards up to date. Each sum has a fixed order, so wider vectors change no bit.
#[multiversion(targets("x86_64+avx2+avx512f+avx512bw+avx512vl+bmi1+bmi2+lzcnt", "x86_64+avx2+bmi1+bmi2+lzcnt"))]
pub fn read_hand(reader: Reader, step: &Step, hand: &mut [CardReading], workings: &mut HandWorkings) {
    let signs = HandSigns::new(step, hand);
    workings.shared.clear();
    signs.of_move(step, hand, &mut workings.shared);
    for (index, (earlier, features)) in hand.iter().zip(&mut workings.features).enumerate() {
        features.clear();
        signs.of_card(step, index, earlier, features);
    }
    if !reader.heads.is_empty() {
        hand.iter_mut().enumerate().for_each(|(index, card)| workings.roles[index] = signs.roles(step, index, card));
    }
    let (mut all_odds, mut totals) = ([[0.0; OUTPUTS]; MAX_HAND], [1.0; 2]);
    run(reader.network, reader.head(step), &role_values(step), hand.len(), workings, &mut all_odds);
    // The cards compete with each other, and with there being none.
    for odds in &all_odds[..hand.len()] {
        totals = [totals[0] + odds[Output::NEXT_PLAY], totals[1] + odds[Output::CHOP]];
    }
    // A mover cannot see its own cards, so its move says nothing of them.
    let tells = step.mover.is_some_and(|mover| mover != step.holder);
    for (index, (card, odds)) in hand.iter_mut().zip(&all_odds).enumerate() {
        let odds_of_identities = if tells { odds } else { &[1.0; OUTPUTS] };
        [card.playable, card.trash] = weigh(&mut card.weights, odds_of_identities, step, signs.allowed[index]);
        card.next_play = odds[Output::NEXT_PLAY] / totals[0];
        card.queued = odds[Output::QUEUED] / (1.0 + odds[Output::QUEUED]);
        card.chop = odds[Output::CHOP] / totals[1];
        let (touch, is_clued) = (signs.touch(index), step.clue.is_some());
        card.last_touch = touch.unwrap_or(card.last_touch);
        card.clues_since = if touch.is_some() { 0 } else { (card.clues_since + u8::from(is_clued)).min(2) };
        card.moves_since =
            if is_clued { 0 } else { (card.moves_since + u8::from(step.mover == Some(step.holder))).min(3) };
        card.is_new = false;
        let call = Call { cards: signs.allowed[index] & step.tables.now.playable(), force: coarse(card.queued) as u8 };
        if is_clued && !call.cards.is_empty() {
            let [first, strongest] = &mut card.calls;
            *first = if touch.is_some() && first.cards.is_empty() { call } else { *first };
            *strongest = if call.force > strongest.force { call } else { *strongest };
        }
    }
}

/// For each output. Roles last for several steps, but tell of a card's identity only at a clue.
#[inline(always)]
pub fn role_values(step: &Step) -> [f32; OUTPUTS] {
    std::array::from_fn(|output| if step.clue.is_some() || output >= Output::NEXT_PLAY { ROLE_VALUE } else { 0.0 })
}

/// The network's pass over the first `held` cards. It is out of line, where the compiler finds the wide vectors.
#[multiversion(targets("x86_64+avx2+avx512f", "x86_64+avx2"), attrs(inline(never)))]
fn run(
    network: &FloatNetwork,
    head: (&[FloatRow], &FloatRow),
    role_values: &[f32; OUTPUTS],
    held: usize,
    workings: &mut HandWorkings,
    odds: &mut [[f32; OUTPUTS]; MAX_HAND],
) {
    let (outputs, mut shared, rows) = (head.0, *head.1, &network.rows[1..]);
    workings.shared.iter().for_each(|&feature| shared.add(&rows[usize::from(feature)]));
    for (features, hidden) in workings.features[..held].iter().zip(&mut workings.hidden) {
        let mut sum = shared;
        for &feature in features.iter() {
            sum.add(&rows[usize::from(feature)]);
        }
        hidden.0.iter_mut().zip(&sum.0).for_each(|(unit, &sum)| *unit = if sum > 0.0 { sum } else { 0.0 });
    }
    // Each unit's weights for all outputs lie side by side, so that no sum runs across a vector.
    for ((hidden, &roles), odds) in workings.hidden[..held].iter().zip(&workings.roles).zip(odds.iter_mut()) {
        let mut parts = [[0.0; OUTPUTS]; UNITS_A_ROW];
        for role in set_bits(roles) {
            let weights = &outputs[OUTPUTS + role / UNITS_A_ROW].0.as_chunks::<OUTPUTS>().0[role % UNITS_A_ROW];
            parts[0].iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
        }
        parts[0].iter_mut().zip(role_values).for_each(|(sum, value)| *sum *= value);
        for (row, units) in outputs[..OUTPUTS].iter().zip(hidden.0.as_chunks::<UNITS_A_ROW>().0) {
            // Hidden from the compiler, which would otherwise work on many rows at once, through slow gathers.
            let row = std::hint::black_box(row).0.as_chunks::<OUTPUTS>().0;
            for ((sums, weights), &unit) in parts.iter_mut().zip(row).zip(units) {
                sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += unit * weight);
            }
        }
        *odds = std::array::from_fn(|it| (parts[0][it] + parts[1][it]) + (parts[2][it] + parts[3][it]));
    }
    odds.as_flattened_mut().iter_mut().for_each(|sum| *sum = exp(sum.clamp(-LARGEST_OUTPUT, LARGEST_OUTPUT)));
}

/// Multiplies a card's weights by the odds of each identity. Gives the chances that it is playable and that it is trash.
#[multiversion(targets("x86_64+avx2+avx512f", "x86_64+avx2"), attrs(inline(never)))]
fn weigh(weights: &mut PerIdentity, odds: &[f32; OUTPUTS], step: &Step, allowed: CardSet) -> [f32; 2] {
    let (tables, mut chances) = (step.tables, [0.0; 32]);
    let (allowed, shown) = (allowed & tables.copies.cards(), step.shown.map_or(CardSet::EMPTY, CardSet::of));
    for identity in 0..32 {
        let pick = |cards: CardSet, inside: f32, outside: f32| {
            select_unpredictable(cards.0 & BITS[identity] != 0, inside, outside)
        };
        let class = (1..Output::RANK).fold(odds[0], |other, class| pick(tables.classes[class], odds[class], other));
        let rank =
            (0..RANKS).fold(1.0, |other, rank| pick(CardSet::of_rank(rank + 1), odds[Output::RANK + rank], other));
        weights[identity] *= pick(allowed, class * rank * pick(shown, odds[Output::TWIN], 1.0), 0.0);
        chances[identity] = weights[identity] * tables.left[identity];
    }
    let chances = std::hint::black_box(&chances);
    let scale = 1.0 / dot(chances, &[1.0; 32]).max(LEAST_WEIGHT * LEAST_WEIGHT * LEAST_WEIGHT);
    weights
        .iter_mut()
        .for_each(|weight| *weight = if *weight * scale > LEAST_WEIGHT { *weight * scale } else { LEAST_WEIGHT });
    [&tables.playable, &tables.trash].map(|cards| dot(chances, cards) * scale)
}

/// Those whose sums are above 0.
#[inline(always)]
pub fn active_units(hidden: &FloatRow) -> impl Iterator<Item = usize> + use<> {
    set_bits(hidden.0.iter().enumerate().fold(0u64, |bits, (unit, &sum)| bits | u64::from(sum > 0.0) << unit))
}

#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize % BLOCK_UNITS);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// Within a percent, in operations that every processor rounds alike.
#[inline(always)]
fn exp(power: f32) -> f32 {
    let small = power / 64.0;
    (0..6).fold(1.0 + small * (1.0 + small * (0.5 + small / 6.0)), |root, _| root * root)
}
