use crate::game::{CardSet, Clue, ClueType, MAX_SUITS, RANKS};

/// A set of clues. It yields the colours and then the ranks.
// A bit for each colour comes first, and from bit `MAX_SUITS` on one for each rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClueSet(pub(super) u32);

impl ClueSet {
    pub(super) const EMPTY: ClueSet = ClueSet(0);
    /// One more than there are clues, so that a table of them fills whole vector registers.
    pub(super) const PLACES: usize = MAX_SUITS + RANKS + 1;

    pub(super) const fn all(colours: usize) -> ClueSet {
        ClueSet(((1 << colours) - 1) | ((1 << RANKS) - 1) << MAX_SUITS)
    }

    #[inline]
    pub(super) fn touching(touched: &[CardSet; ClueSet::PLACES], cards: CardSet) -> ClueSet {
        ClueSet((0..ClueSet::PLACES).fold(0, |bits, place| bits | u32::from(touched[place].intersects(cards)) << place))
    }

    /// A clue that no variant has gets the last place, which is always empty.
    #[inline]
    pub(super) fn place(clue: Clue) -> usize {
        match clue {
            Clue::Colour(colour) if usize::from(colour) < MAX_SUITS => colour.into(),
            Clue::Colour(_) => MAX_SUITS + RANKS,
            Clue::Rank(rank) => MAX_SUITS + usize::from(rank.wrapping_sub(1)).min(RANKS),
        }
    }

    #[inline]
    pub fn has(self, clue: Clue) -> bool {
        self.0 >> ClueSet::place(clue) & 1 != 0
    }

    #[inline]
    pub(in crate::game) fn without(self, kind: Option<ClueType>) -> ClueSet {
        // A table, so that listing moves takes no branch.
        const KEPT: [u32; 3] = [ClueSet::all(0).0, ClueSet::all(MAX_SUITS).0 - ClueSet::all(0).0, u32::MAX];
        ClueSet(self.0 & KEPT[kind.map_or(2, |kind| kind as usize)])
    }

    #[inline]
    pub fn colours(self) -> ClueSet {
        ClueSet(self.colour_bits())
    }

    #[inline]
    pub fn ranks(self) -> ClueSet {
        ClueSet(self.0 - self.colour_bits())
    }

    /// Bit `i` stands for colour `i`.
    #[inline]
    pub fn colour_bits(self) -> u32 {
        self.0 & ((1 << MAX_SUITS) - 1)
    }

    /// Bit `r - 1` stands for rank `r`.
    #[inline]
    pub fn rank_bits(self) -> u32 {
        self.0 >> MAX_SUITS
    }
}

impl Iterator for ClueSet {
    type Item = Clue;

    #[inline]
    fn next(&mut self) -> Option<Clue> {
        let place = (self.0 != 0).then(|| self.0.trailing_zeros() as u8)?;
        self.0 &= self.0 - 1;
        Some(place.checked_sub(MAX_SUITS as u8).map_or(Clue::Colour(place), |rank| Clue::Rank(rank + 1)))
    }
}
