use arrayvec::ArrayVec;

use crate::game::{MAX_MOVES, Move, View};

/// A row of a [`Network`](super::Network).
pub type Feature = u16;

/// A grid of features, of which a move or a situation has a few.
#[derive(Clone, Copy)]
pub struct FeatureGrid {
    pub first: usize,
    pub rows: usize,
    pub columns: usize,
}

impl FeatureGrid {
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

/// How many features a network has, and a hash of their names and shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FeatureLayout {
    pub count: usize,
    pub hash: u64,
}

impl FeatureLayout {
    pub const EMPTY: FeatureLayout = FeatureLayout { count: 0, hash: 0 };

    /// This layout with one more grid.
    pub const fn then(self, name: &str, rows: usize, columns: usize) -> FeatureLayout {
        let shape = self.hash.rotate_left(7) ^ ((rows as u64) << 32 | columns as u64);
        let hash = xxhash_rust::const_xxh3::xxh3_64_with_seed(name.as_bytes(), shape);
        FeatureLayout { count: self.count + rows * columns, hash }
    }
}

/// Lays out grids of features, written `NAME[rows, columns]`, after those of another layout. Defines `LAYOUT`.
macro_rules! features {
    (after $before:expr;) => {
        pub const LAYOUT: $crate::agent::scoring::FeatureLayout = $before;
    };
    (after $before:expr; $(#[$doc:meta])* $name:ident[$rows:expr, $columns:expr]; $($rest:tt)*) => {
        $(#[$doc])*
        pub const $name: $crate::agent::scoring::FeatureGrid =
            $crate::agent::scoring::FeatureGrid { first: $before.count, rows: $rows, columns: $columns };
        features!(after $before.then(stringify!($name), $rows, $columns); $($rest)*);
    };
}
pub(crate) use features;

/// The features of a situation, and of each move on offer in it.
#[derive(Clone, Default)]
pub struct MoveFeatures {
    situation: ArrayVec<Feature, 192>,
    moves: ArrayVec<Move, MAX_MOVES>,
    /// Where each move's features start.
    starts: ArrayVec<u16, MAX_MOVES>,
    features: ArrayVec<Feature, 3072>,
}

impl MoveFeatures {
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

    /// The conventions may allow nothing, but a move must be made.
    #[inline]
    pub fn offer_any_if_none(&mut self, view: &View) {
        if self.moves.is_empty() {
            self.offer(view.legal_moves().last().copied().unwrap_or(Move::Play(0)));
        }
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
