//! How conventions stretch to variants whose clues touch more, or less, than their own suit or rank.

use crate::game::{CardSet, Clue, Variant};

/// What the card that a clue is about may be. A card that several ranks touch, such as a pink one, is named by its own.
#[inline(always)]
pub fn focusable(variant: Variant, clue: Clue) -> CardSet {
    let others = match clue {
        Clue::Rank(rank) => variant.coverage().by_own_rank - CardSet::of_rank(rank.into()),
        _ => CardSet::EMPTY,
    };
    variant.touched_by(clue) - others
}

/// What no clue touches, such as a null card. A clue that says nothing new calls for such a card on the chop.
#[inline]
pub fn untouchable(variant: Variant) -> CardSet {
    variant.cards() - variant.coverage().by_any_clue
}
