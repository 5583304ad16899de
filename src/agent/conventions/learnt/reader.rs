//! The reader's pass over one hand.

use arrayvec::ArrayVec;
use multiversion::multiversion;

use super::signs::{CardFeatures, HandSigns};
use super::{CardReading, HandReading, Step};
use crate::agent::cards::successors;
use crate::agent::partners::{PerIdentity, dot, indicator};
use crate::agent::scoring::BLOCK_UNITS;
use crate::agent::scoring::float::{FloatNetwork, FloatRow, ZEROS};
use crate::game::{Card, CardSet, MAX_HAND, RANKS, Table};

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

/// No reading rules out what the clues allow.
const LEAST_WEIGHT: f32 = 1e-6;
const LARGEST_OUTPUT: f32 = 12.0;

/// By identity, the place of its class among the outputs.
pub type Identities = [u8; 32];

/// The tables around a move, and what the reading of every hand needs of them.
pub struct ReaderTable<'a> {
    pub before: &'a Table,
    pub now: &'a Table,
    /// As the mover saw them.
    pub classes: Identities,
    /// The copies in hands and in the deck, and the identities that have any.
    pub left: PerIdentity,
    pub alive: CardSet,
    playable: PerIdentity,
    trash: PerIdentity,
}

impl<'a> ReaderTable<'a> {
    pub fn new(before: &'a Table, now: &'a Table) -> ReaderTable<'a> {
        let (playable, next, critical) = (before.playable(), successors(before.playable()), before.critical());
        let mut classes = [0; 32];
        for card in before.useful().iter() {
            let wait = if playable.contains(card) { 0 } else { 2 - u8::from(next.contains(card)) };
            classes[card.index()] = 1 + 2 * wait + u8::from(critical.contains(card));
        }
        let alive = CardSet(now.all_left().iter().rev().fold(0, |bits, &left| bits << 1 | u32::from(left > 0)));
        let (left, playable, trash) =
            (now.all_left().map(f32::from), indicator(now.playable()), indicator(now.trash()));
        ReaderTable { before, now, classes, left, alive, playable, trash }
    }
}

/// How a reading came about, which is what training needs.
#[derive(Default)]
pub struct HandWorkings {
    pub shared: CardFeatures,
    pub cards: [CardWorkings; MAX_HAND],
}

#[derive(Default)]
pub struct CardWorkings {
    pub features: CardFeatures,
    pub hidden: FloatRow,
}

/// `earlier` are the notes on the hand's present cards. Each sum has a fixed order, so wider vectors change no bit.
#[multiversion(targets("x86_64+avx2+avx512f+avx512bw+avx512vl+bmi1+bmi2+lzcnt", "x86_64+avx2+bmi1+bmi2+lzcnt"))]
pub fn read_hand(
    reader: &FloatNetwork,
    step: &Step,
    earlier: &[CardReading],
    workings: &mut HandWorkings,
) -> HandReading {
    let (signs, tables, rows) = (HandSigns::new(step, earlier), step.tables, &reader.rows[1..]);
    workings.shared.clear();
    signs.of_move(step, earlier, &mut workings.shared);
    let mut shared = ZEROS;
    workings.shared.iter().for_each(|&feature| shared.add(&rows[usize::from(feature)]));
    let (mut hand, mut totals) = (ArrayVec::new(), [1.0; 2]);
    for (index, (earlier, CardWorkings { features, hidden })) in earlier.iter().zip(&mut workings.cards).enumerate() {
        let allowed = indicator(signs.allowed[index]);
        let copies = product(&allowed, &tables.left);
        features.clear();
        signs.of_card(
            step,
            index,
            earlier,
            dot(&copies, &tables.playable) / dot(&allowed, &tables.left).max(1.0),
            features,
        );
        let mut sum = shared;
        for &feature in features.iter() {
            sum.add(&rows[usize::from(feature)]);
        }
        *hidden = sum;
        let odds = odds_of(&reader.rows[..OUTPUTS], &sum);

        let mut weights = earlier.weights;
        // A mover cannot see its own cards, so its move says nothing of them.
        if step.mover.is_some_and(|mover| mover != step.holder) {
            for (identity, weight) in weights.iter_mut().enumerate() {
                *weight *=
                    odds[usize::from(tables.classes[identity]) % OUTPUTS] * odds[Output::RANK + identity % RANKS];
            }
            weights[step.shown.map_or(31, Card::index)] *= odds[Output::TWIN];
        }
        let scale = 1.0 / dot(&weights, &copies).max(LEAST_WEIGHT * LEAST_WEIGHT);
        for (weight, copies) in weights.iter_mut().zip(&copies) {
            *weight = if *copies > 0.0 { (*weight * scale).max(LEAST_WEIGHT) } else { LEAST_WEIGHT };
        }
        let (chances, touch) = (product(&weights, &copies), signs.touch(index));
        totals = [totals[0] + odds[Output::NEXT_PLAY], totals[1] + odds[Output::CHOP]];
        hand.push(CardReading {
            weights,
            playable: dot(&chances, &tables.playable),
            trash: dot(&chances, &tables.trash),
            next_play: odds[Output::NEXT_PLAY],
            queued: odds[Output::QUEUED] / (1.0 + odds[Output::QUEUED]),
            chop: odds[Output::CHOP],
            last_touch: touch.unwrap_or(earlier.last_touch),
            clues_since: if touch.is_some() { 0 } else { (earlier.clues_since + u8::from(step.clue.is_some())).min(2) },
            moves_since: if step.clue.is_some() {
                0
            } else {
                (earlier.moves_since + u8::from(step.mover == Some(step.holder))).min(3)
            },
            is_new: false,
        });
    }
    // The cards compete with each other, and with there being none.
    for card in &mut hand {
        (card.next_play, card.chop) = (card.next_play / totals[0], card.chop / totals[1]);
    }
    hand
}

#[inline(always)]
fn product(one: &PerIdentity, other: &PerIdentity) -> PerIdentity {
    let mut product = *one;
    product.iter_mut().zip(other).for_each(|(one, other)| *one *= other);
    product
}

/// Each unit's weights for all outputs lie side by side in `rows`, so that no sum runs across a vector.
#[inline(always)]
fn odds_of(rows: &[FloatRow], hidden: &FloatRow) -> [f32; OUTPUTS] {
    let mut parts = [[0.0; OUTPUTS]; UNITS_A_ROW];
    for (row, units) in rows.iter().zip(hidden.0.as_chunks::<UNITS_A_ROW>().0) {
        // Hidden from the compiler, which would otherwise work on many rows at once, through slow gathers.
        let row = std::hint::black_box(row).0.as_chunks::<OUTPUTS>().0;
        for ((sums, weights), &unit) in parts.iter_mut().zip(row).zip(units) {
            let active = if unit > 0.0 { unit } else { 0.0 };
            sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += active * weight);
        }
    }
    let mut sums = parts[0];
    parts[1..].iter().for_each(|part| sums.iter_mut().zip(part).for_each(|(sum, part)| *sum += part));
    sums.iter_mut().for_each(|sum| *sum = exp(sum.clamp(-LARGEST_OUTPUT, LARGEST_OUTPUT)));
    sums
}

/// Those whose sums are above 0.
#[inline(always)]
pub fn active_units(hidden: &FloatRow) -> impl Iterator<Item = usize> + use<> {
    let mut units = hidden.0.iter().enumerate().fold(0u64, |bits, (unit, &sum)| bits | u64::from(sum > 0.0) << unit);
    std::iter::from_fn(move || {
        let unit = (units != 0).then(|| units.trailing_zeros() as usize % BLOCK_UNITS);
        units &= units.wrapping_sub(1);
        unit
    })
}

/// Within a percent, in operations that every processor rounds alike.
#[inline(always)]
fn exp(power: f32) -> f32 {
    let small = power / 64.0;
    (0..6).fold(1.0 + small * (1.0 + small * (0.5 + small / 6.0)), |root, _| root * root)
}
