//! The question that a coded move asks about one hand. It follows from the public table alone.
//!
//! The answers are a range of numbers. Each yes-or-no question splits the range by its odds, so a likely
//! answer leaves room for further questions, and none of the range is wasted.

use crate::agent::playbook::cards::lowest_rank;
use crate::game::{Card, CardSet, MAX_HAND};
use crate::knowledge::Copies;

/// What all questions of one move are based on.
#[derive(Clone, Copy)]
pub struct Basis {
    pub playable: CardSet,
    pub trash: CardSet,
    /// The copies that no card is publicly known to be.
    pub free: Copies,
    /// The number of answers.
    pub answers: u32,
}

/// The answer for a hand in sight. Narrows `masks` by it.
#[inline]
pub fn encode(masks: &mut [CardSet], faces: &[Card], basis: &Basis) -> u32 {
    ask(masks, basis, |index, yes, _| yes.contains(faces[index]))
}

/// Narrows `masks` by an answer. Gives the answer that such a hand has, which differs if none has this one.
#[inline]
pub fn decode(masks: &mut [CardSet], answer: u32, basis: &Basis) -> u32 {
    ask(masks, basis, |_, _, first_no| answer < first_no)
}

/// A card's odds of being playable and of being trash, in 256ths.
#[derive(Clone, Copy, Default)]
struct Odds {
    playable: u32,
    trash: u32,
    /// Whether more can be learnt that matters.
    open: bool,
}

const SURE: u32 = 256;

impl Odds {
    #[inline]
    fn of(mask: CardSet, basis: &Basis) -> Odds {
        if mask.is_subset(basis.trash) || mask.single().is_some() {
            let sure = |set| SURE * u32::from(mask.is_subset(set));
            return Odds { playable: sure(basis.playable), trash: sure(basis.trash), open: false };
        }
        let total = basis.free.count(mask).max(1);
        let share = |set| SURE * basis.free.count(mask & set) / total;
        Odds { playable: share(basis.playable), trash: share(basis.trash), open: true }
    }
}

#[inline]
fn ask(masks: &mut [CardSet], basis: &Basis, is_yes: impl Fn(usize, CardSet, u32) -> bool) -> u32 {
    let mut odds = [Odds::default(); MAX_HAND];
    odds.iter_mut().zip(masks.iter()).for_each(|(odds, &mask)| *odds = Odds::of(mask, basis));
    let (mut first, mut count) = (0, basis.answers);
    while count > 1 {
        let Some((index, yes, share)) = next_question(masks, &odds[..masks.len()], basis) else { break };
        let yes_count = ((count * share + SURE / 2) / SURE).clamp(1, count - 1);
        if is_yes(index, yes, first + yes_count) {
            masks[index] &= yes;
            count = yes_count;
        } else {
            masks[index] -= yes;
            first += yes_count;
            count -= yes_count;
        }
        odds[index] = Odds::of(masks[index], basis);
    }
    first
}

/// The card to ask about, the identities that answer yes, and their odds.
///
/// A hand first needs a play, then something safe to discard, and then to know its useful cards.
#[inline]
fn next_question(masks: &[CardSet], odds: &[Odds], basis: &Basis) -> Option<(usize, CardSet, u32)> {
    let has_play = odds.iter().any(|odds| odds.playable == SURE);
    let has_trash = odds.iter().any(|odds| odds.trash == SURE);
    let (play_weight, trash_weight) = if has_play { (4, 1) } else { (32, 4) };
    let mut best = (0, 0, 0);
    for (index, odds) in odds.iter().enumerate().filter(|(_, odds)| odds.open) {
        let needs = [
            if odds.playable < SURE { odds.playable * play_weight } else { 0 },
            if has_trash { 0 } else { odds.trash * trash_weight },
            // Of the rest, a card that is likely to be needed, and soon, and is nearly known.
            1 + (SURE - odds.trash) / 2 + odds.playable / 2 + SURE / 2 / (masks[index] - basis.trash).len() as u32,
        ];
        for (kind, need) in needs.into_iter().enumerate() {
            if need > best.0 {
                best = (need, index, kind);
            }
        }
    }
    let (need, index, kind) = best;
    (need > 0).then(|| match kind {
        0 => (index, basis.playable, odds[index].playable),
        2 if odds[index].trash == 0 => {
            let half = lower_half(masks[index]);
            (index, half, SURE * basis.free.count(half) / basis.free.count(masks[index]).max(1))
        }
        _ => (index, basis.trash, odds[index].trash),
    })
}

/// Half of the identities, lowest ranks first, since those are needed soonest.
#[inline]
fn lower_half(mask: CardSet) -> CardSet {
    let mut half = CardSet::EMPTY;
    for _ in 0..mask.len() / 2 {
        let rest = mask - half;
        let lowest = (rest & CardSet::of_rank(lowest_rank(rest) + 1)).0;
        half.0 |= lowest & lowest.wrapping_neg();
    }
    half
}
