//! A number for each identity of a card, in a form that suits vector instructions.

use wide::f32x4;

use crate::game::CardSet;

/// By [`Card::index`](crate::game::Card::index).
pub type PerIdentity = [f32; 32];

/// Each identity's bit in a [`CardSet`].
pub const BITS: [u32; 32] = {
    let (mut bits, mut index) = ([0; 32], 0);
    while index < 32 {
        bits[index] = 1 << index;
        index += 1;
    }
    bits
};

/// The order of the sums is fixed, so that every processor gives the same bits.
#[inline(always)]
pub fn dot(a: &PerIdentity, b: &PerIdentity) -> f32 {
    let product = |part: usize| f32x4::from_array(a.as_chunks().0[part]) * f32x4::from_array(b.as_chunks().0[part]);
    let half = |first: usize| product(first) + product(first + 2) + product(first + 4) + product(first + 6);
    let lanes = (half(0) + half(1)).to_array();
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}

/// 1 for the members of `set`, and 0 for the rest.
#[inline(always)]
pub fn indicator(set: CardSet) -> PerIdentity {
    let mut members = [0.0; 32];
    members.iter_mut().zip(&BITS).for_each(|(member, bit)| *member = f32::from(set.0 & bit != 0));
    members
}
