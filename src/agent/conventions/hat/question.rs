//! The question that a coded move asks about one hand. It follows from the public table alone.
//!
//! The answers are a range of numbers. Each yes-or-no question splits the range by its odds, so a likely
//! answer leaves room for further questions, and none of the range is wasted.

use crate::agent::cards::lowest_rank;
use crate::game::{Card, CardSet, MAX_HAND};
use crate::knowledge::Copies;

/// What all questions of one move are based on.
#[derive(Clone, Copy)]
pub struct QuestionBasis {
    pub playable: CardSet,
    pub trash: CardSet,
    /// The copies that no card is publicly known to be.
    pub free: Copies,
    /// The number of answers.
    pub answers: u32,
}

/// The answer for a hand in sight. Narrows `masks` by it.
#[inline]
pub fn encode(masks: &mut [CardSet], faces: &[Card], basis: &QuestionBasis) -> u32 {
    ask(masks, basis, |index, yes, _| yes.contains(faces[index]))
}

/// Narrows `masks` by an answer. Gives the answer that such a hand has, which differs if none has this one.
#[inline]
pub fn decode(masks: &mut [CardSet], answer: u32, basis: &QuestionBasis) -> u32 {
    ask(masks, basis, |_, _, first_no| answer < first_no)
}

/// A card's odds of being playable and of being trash, in 256ths.
#[derive(Clone, Copy, Default)]
struct Shares {
    playable: u32,
    trash: u32,
    /// Higher for a card that is likely to be needed, and soon, and is nearly known; 0 if nothing is left to learn.
    interest: u32,
}

const SURE: u32 = 256;

impl Shares {
    #[inline]
    fn of(mask: CardSet, basis: &QuestionBasis) -> Shares {
        if mask.is_subset(basis.trash) || mask.single().is_some() {
            let sure = |set| SURE * u32::from(mask.is_subset(set));
            return Shares { playable: sure(basis.playable), trash: sure(basis.trash), interest: 0 };
        }
        let total = basis.free.count(mask).max(1);
        let share = |set| SURE * basis.free.count(mask & set) / total;
        let (playable, trash) = (share(basis.playable), share(basis.trash));
        let interest = 1 + (SURE - trash) / 2 + playable / 2 + SURE / 2 / (mask - basis.trash).len() as u32;
        Shares { playable, trash, interest }
    }
}

#[inline]
fn ask(masks: &mut [CardSet], basis: &QuestionBasis, is_yes: impl Fn(usize, CardSet, u32) -> bool) -> u32 {
    let mut odds = [Shares::default(); MAX_HAND];
    odds.iter_mut().zip(masks.iter()).for_each(|(odds, &mask)| *odds = Shares::of(mask, basis));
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
        if count > 1 {
            odds[index] = Shares::of(masks[index], basis);
        }
    }
    first
}

/// The card to ask about, the identities that answer yes, and their odds.
///
/// A hand first needs a play, then something safe to discard, and then to know its useful cards.
#[inline]
fn next_question(masks: &[CardSet], odds: &[Shares], basis: &QuestionBasis) -> Option<(usize, CardSet, u32)> {
    let has_play = odds.iter().any(|odds| odds.playable == SURE);
    let has_trash = odds.iter().any(|odds| odds.trash == SURE);
    let (play_weight, trash_weight) = if has_play { (4, 1) } else { (32, 4) };
    let trash_weight = if has_trash { 0 } else { trash_weight };
    // The need, the card and the kind of question in one number, so that no branch picks the greatest.
    let best = odds.iter().zip((0..8u32).rev()).fold(0, |best, (odds, place)| {
        let key = |need: u32, kind: u32| (need * u32::from(odds.interest > 0)) << 5 | place << 2 | (2 - kind);
        let play = key(odds.playable % SURE * play_weight, 0);
        best.max(play).max(key(odds.trash * trash_weight, 1)).max(key(odds.interest, 2))
    });
    let (need, index, kind) = (best >> 5, 7 - (best >> 2 & 7) as usize, 2 - (best & 3));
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
