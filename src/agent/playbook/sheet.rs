use arrayvec::ArrayVec;

use crate::game::{Move, MoveList};

/// A row of a [`Network`](super::Network).
pub type Feature = u16;

/// A grid of features, of which a move or a situation has a few.
#[derive(Clone, Copy)]
pub struct Family {
    pub first: usize,
    pub rows: usize,
    pub columns: usize,
}

impl Family {
    /// The last row stands for all larger values too.
    #[inline]
    pub fn at(self, row: usize) -> Feature {
        self.cell(row, 0)
    }

    #[inline]
    pub fn cell(self, row: usize, column: usize) -> Feature {
        (self.first + row.min(self.rows - 1) * self.columns + column.min(self.columns - 1)) as Feature
    }
}

/// Lays out families of features, written `NAME[rows, columns]`, from a first index. Defines `FEATURES` as their end.
macro_rules! features {
    (from $first:expr;) => {
        /// One past the last feature.
        pub const FEATURES: usize = $first;
    };
    (from $first:expr; $(#[$doc:meta])* $name:ident[$rows:expr, $columns:expr]; $($rest:tt)*) => {
        $(#[$doc])*
        pub const $name: Family = Family { first: $first, rows: $rows, columns: $columns };
        features!(from $name.first + $name.rows * $name.columns; $($rest)*);
    };
}
pub(crate) use features;

/// The features of a situation, and of each move on offer in it.
#[derive(Clone, Default)]
pub struct Sheet {
    situation: ArrayVec<Feature, 128>,
    moves: MoveList,
    /// Where each move's features start.
    starts: ArrayVec<u16, 72>,
    features: ArrayVec<Feature, 2048>,
}

impl Sheet {
    pub fn clear(&mut self) {
        self.situation.clear();
        self.moves.clear();
        self.starts.clear();
        self.features.clear();
    }

    /// Adds a feature of the situation.
    #[inline]
    pub fn note(&mut self, feature: Feature) {
        self.situation.push(feature);
    }

    /// Offers a move; the features that follow are its own.
    #[inline]
    pub fn offer(&mut self, action: Move) {
        self.moves.push(action);
        self.starts.push(self.features.len() as u16);
    }

    #[inline]
    pub fn add(&mut self, feature: Feature) {
        self.features.push(feature);
    }

    #[inline]
    pub fn situation(&self) -> &[Feature] {
        &self.situation
    }

    #[inline]
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The features of the move at `index`.
    #[inline]
    pub fn features(&self, index: usize) -> &[Feature] {
        let end = self.starts.get(index + 1).map_or(self.features.len(), |&start| start.into());
        &self.features[self.starts[index].into()..end]
    }
}
