//! The parts that a card can have in a clue, a bit for each. A fitted head weighs them directly, since they are what
//! conventions differ in most, and a small hidden layer cannot keep them all apart.

use super::{Step, bits, clue_number};
use crate::game::{Clue, MAX_SUITS, SlotSet};

pub const ROLE_BITS: usize = 64;
/// The bits of [`parts`].
const PARTS: usize = 13;

/// For the card at `index` of `held`. `may_play` are those that the clues allow to be playable.
#[inline(always)]
fn parts(index: usize, held: usize, [touched, was_touched, may_play]: [SlotSet; 3]) -> u16 {
    let fresh = if (touched - was_touched).is_empty() { touched } else { touched - was_touched };
    let is = |place: Option<usize>| place == Some(index);
    let flags: [bool; PARTS] = [
        touched.contains(index),
        is(touched.newest()),
        is(touched.oldest()),
        is(fresh.newest()),
        is(fresh.oldest()),
        is((touched & may_play).newest()),
        is((SlotSet::all(held) - was_touched).oldest()) && touched.contains(index),
        is(touched.newest().map(|it| (it + 1) % held)),
        is(touched.oldest().map(|it| (it + held - 1) % held)),
        index + 1 == held,
        index + 2 == held,
        index + 3 == held,
        index + 4 == held,
    ];
    bits(flags) as u16
}

/// A card's [`parts`] in colour clues, and after those its parts in rank clues.
#[derive(Clone, Copy)]
pub struct Parts {
    /// In the last clue, until its holder has moved.
    latest: u32,
    /// In the clues before, back to its holder's last discard: a seat that discards has no play left in mind.
    standing: u32,
}

impl Parts {
    pub const NONE: Parts = Parts { latest: 0, standing: 0 };

    /// Follows a step, and gives the card's roles: both sets of parts, then which clue this is, whether it touches no new
    /// card, and whether the card cannot play. `slots` are as for [`parts`].
    #[inline(always)]
    pub(super) fn follow(&mut self, step: &Step, index: usize, held: usize, slots: [SlotSet; 3]) -> u64 {
        let mut facts = u64::from(!slots[2].contains(index)) << 11;
        if step.clue.is_some() || step.mover == Some(step.holder) {
            self.standing = std::mem::take(&mut self.latest) | if step.is_own_discard() { 0 } else { self.standing };
        }
        if let Some((clue, _)) = step.clue {
            self.latest = u32::from(parts(index, held, slots)) << (PARTS * usize::from(matches!(clue, Clue::Rank(_))));
            // A sixth colour counts as the fifth.
            let number = clue_number(clue) - usize::from(clue_number(clue) >= MAX_SUITS - 1);
            facts |= 1 << number | u64::from((slots[0] - slots[1]).is_empty()) << 10;
        }
        u64::from(self.latest) | u64::from(self.standing) << (2 * PARTS) | facts << (4 * PARTS)
    }
}
