//! The question that a coded move asks about one hand. It follows from the public table alone.
//!
//! The answers are a range of numbers. Each yes-or-no question splits the range by its odds, so a likely
//! answer leaves room for further questions, and none of the range is wasted.
//!
//! It asks first for a playable card, then for trash, and then halves a useful card's identities.

use std::hint::select_unpredictable;

use crate::agent::cards::lowest_rank;
use crate::agent::conventions::masks::{HandMasks, PLACES};
use crate::game::{Card, CardSet, SlotSet};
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
pub fn encode(masks: &mut HandMasks, face: impl Fn(usize) -> Option<Card>, basis: &QuestionBasis) -> u32 {
    ask(masks, basis, |index, yes, _| face(index).is_some_and(|face| yes.contains(face)))
}

/// Narrows `masks` by an answer. Gives the answer that such a hand has, which differs if none has this one.
#[inline]
pub fn decode(masks: &mut HandMasks, answer: u32, basis: &QuestionBasis) -> u32 {
    ask(masks, basis, |_, _, first_no| answer < first_no)
}

/// Odds are in 256ths.
const SURE: u32 = 256;

/// What is still open in a hand. Each list has a key for each open card: a figure, and below it the card's age.
#[derive(Default)]
struct OpenCards {
    /// The odds of being playable, unless that is sure.
    playable: [u16; PLACES],
    trash: [u16; PLACES],
    /// Higher for a card that is likely to be needed, and soon, and is nearly known.
    interest: [u16; PLACES],
    sure_plays: SlotSet,
    sure_trash: SlotSet,
}

impl OpenCards {
    #[inline(always)]
    fn of(masks: &HandMasks, basis: &QuestionBasis) -> OpenCards {
        let (sure_plays, sure_trash) = (masks.within(basis.playable), masks.within(basis.trash));
        let mut open = OpenCards { sure_plays, sure_trash, ..OpenCards::default() };
        for index in (masks.slots() - masks.exact() - sure_trash).iter() {
            open.update(index, masks[index], basis);
        }
        open
    }

    #[inline(always)]
    fn update(&mut self, index: usize, mask: CardSet, basis: &QuestionBasis) {
        let is_open = !mask.is_subset(basis.trash) & (mask.len() > 1);
        let total = basis.free.count(mask).max(1);
        let share = |set| SURE * basis.free.count(mask & set) / total;
        let (playable, trash) = (share(basis.playable), share(basis.trash));
        let interest = 1 + (SURE - trash) / 2 + playable / 2 + SURE / 2 / (mask - basis.trash).len().max(1) as u32;
        let key = |figure: u32| (figure as u16 * PLACES as u16 + (PLACES - 1 - index) as u16) * u16::from(is_open);
        (self.playable[index], self.trash[index], self.interest[index]) =
            (key(playable % SURE), key(trash), key(interest));
        let card = SlotSet::of(index);
        let sure = |share, set| card.only_if(select_unpredictable(is_open, share == SURE, mask.is_subset(set)));
        self.sure_plays = (self.sure_plays - card) | sure(playable, basis.playable);
        self.sure_trash = (self.sure_trash - card) | sure(trash, basis.trash);
    }

    /// The card to ask about, the identities that answer yes, and their odds.
    ///
    /// A hand first needs a play, then something safe to discard, and then to know its useful cards.
    #[inline(always)]
    fn next_question(&self, masks: &[CardSet], basis: &QuestionBasis) -> Option<(usize, CardSet, u32)> {
        let (play_weight, trash_weight) = if self.sure_plays.is_empty() { (32, 4) } else { (4, 1) };
        let trash_weight = trash_weight * usize::from(self.sure_trash.is_empty());
        // The need, the card and the kind of question in one number, so that no branch picks the greatest.
        let greatest = |keys: &[u16; PLACES], weight: usize, kind: usize| {
            let key = usize::from(keys.iter().fold(0, |greatest, &key| key.max(greatest)));
            (key / PLACES * weight * PLACES + key % PLACES) << 2 | (2 - kind)
        };
        let best = greatest(&self.playable, play_weight, 0).max(greatest(&self.trash, trash_weight, 1));
        let best = best.max(greatest(&self.interest, 1, 2));
        let (need, index, kind) = ((best >> 2) / PLACES, PLACES - 1 - (best >> 2) % PLACES, 2 - (best & 3));
        let figure = |keys: &[u16; PLACES]| u32::from(keys[index]) / PLACES as u32;
        (need > 0).then(|| match kind {
            0 => (index, basis.playable, figure(&self.playable)),
            2 if figure(&self.trash) == 0 => {
                let half = lower_half(masks[index]);
                (index, half, SURE * basis.free.count(half) / basis.free.count(masks[index]).max(1))
            }
            _ => (index, basis.trash, figure(&self.trash)),
        })
    }
}

#[inline]
fn ask(masks: &mut HandMasks, basis: &QuestionBasis, is_yes: impl Fn(usize, CardSet, u32) -> bool) -> u32 {
    let (mut open, mut first, mut count) = (OpenCards::of(masks, basis), 0, basis.answers);
    while count > 1 {
        let Some((index, yes, share)) = open.next_question(masks, basis) else { break };
        let yes_count = ((count * share + SURE / 2) / SURE).clamp(1, count - 1);
        let is_yes = is_yes(index, yes, first + yes_count);
        masks[index] &= yes.or_complement(is_yes);
        (first, count) = select_unpredictable(is_yes, (first, yes_count), (first + yes_count, count - yes_count));
        if count > 1 {
            open.update(index, masks[index], basis);
        }
    }
    first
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
