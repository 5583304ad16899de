//! The features of the last draws, when turn order decides which cards are played.

use super::forecast::{Forecast, HORIZON};
use super::{Feature, MoveFeatures, clock, features};
use crate::game::{Card, CardSet, MAX_PLAYERS, View};

features! {
    after clock::LAYOUT;
    /// A useful card at each distance, the mover's first: its rank, by how many cards must be played first.
    HELD_CARD[MAX_PLAYERS * 5, 3];
    /// A useful identity that is not in sight: its rank, by its copies.
    MISSING_CARD[5, 2];
    /// Cards that a forecast leaves unplayed after a move if the draws are blanks, by the draws to spare.
    STRANDED[4, 4];
    /// The same if the draws bring the missing cards.
    STRANDED_IF_LUCKY[4, 4];
}

/// Where the useful cards are, as far as the mover knows.
#[derive(Clone, Copy)]
pub struct LastDraws<'a> {
    view: &'a View<'a>,
    useful: [CardSet; MAX_PLAYERS],
    missing: CardSet,
}

impl<'a> LastDraws<'a> {
    /// `None` while turn order does not matter yet. `held` gives the identities that a seat is known to hold.
    #[inline]
    pub fn of(view: &'a View<'a>, held: impl Fn(usize) -> CardSet) -> Option<LastDraws<'a>> {
        (view.deck_left() <= HORIZON).then(|| {
            let useful = std::array::from_fn(|seat| held(seat) & view.useful());
            LastDraws { view, useful, missing: useful.iter().fold(view.useful(), |missing, &held| missing - held) }
        })
    }

    pub fn note(&self, features: &mut MoveFeatures) {
        let view = self.view;
        let wait = |card: Card| card.rank() - 1 - usize::from(view.stacks()[card.suit()]);
        for distance in 0..view.players() {
            for card in self.useful[view.seat_after(view.seat(), distance)].iter() {
                features.note(HELD_CARD.cell(distance * 5 + card.rank() - 1, wait(card)));
            }
        }
        for card in self.missing.iter() {
            features.note(MISSING_CARD.cell(card.rank() - 1, usize::from(view.left(card)) - 1));
        }
    }

    /// The cards that stay unplayed after the move that `first` makes, if the draws are `drawn`, and the turns to spare.
    #[inline]
    fn finish(&self, first: impl Fn(Forecast) -> Forecast, drawn: CardSet) -> (usize, usize) {
        let (stranded, spare) = first(Forecast::new(self.view, self.useful).drawing(drawn)).finish();
        (stranded.len(), spare)
    }

    /// Those cards, with blanks for draws and with what is missing.
    pub fn stranded(&self, first: impl Fn(Forecast) -> Forecast) -> [usize; 2] {
        [CardSet::EMPTY, self.missing].map(|drawn| self.finish(&first, drawn).0)
    }

    /// Adds how the game may end after the move that `first` makes, if the end is near.
    #[inline]
    pub fn foresee(ending: Option<&LastDraws>, first: impl Fn(Forecast) -> Forecast, mut add: impl FnMut(Feature)) {
        let Some(ending) = ending else { return };
        let draws = [(STRANDED, CardSet::EMPTY), (STRANDED_IF_LUCKY, ending.missing)];
        for (grid, drawn) in draws.into_iter().take(1 + usize::from(!ending.missing.is_empty())) {
            let (stranded, spare) = ending.finish(&first, drawn);
            add(grid.cell(stranded, spare));
        }
    }
}
