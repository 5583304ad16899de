//! What earlier games have shown of a table's partners, as a word that a caller passes on to the next game.

use std::fmt;
use std::str::FromStr;

use xxhash_rust::const_xxh3::xxh3_64;

use super::impression::{CARRIED, Impression};
use super::kinship::{Kind, KindOdds};
use crate::agent::scoring::BLOCK_UNITS;
use crate::agent::scoring::float::{FloatRow, ZEROS};

/// Rises when the traits are trained anew, and so mean something else. A prior of an unknown edition is refused.
const EDITION: u8 = 1;
const KINDS: usize = 3;
/// No kind of partner becomes less likely than by this many doublings, so that a caller's mistake can be found out.
const MOST_DOUBLINGS: f32 = 8.0;
/// One game can mistake a stranger for a keeper of conventions, and to trust that would lose many more.
const MOST_AGAINST_STRANGERS: f32 = 1.0;
/// A digit of a trait counts so many steps to 1.
const STEPS: f32 = 7.5;

/// In hexadecimal: a byte for its edition, a digit for each kind of partner and for each trait, and two bytes of a hash of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prior {
    digits: [u8; KINDS + BLOCK_UNITS],
}

impl Prior {
    /// It is of the partners together: their mean evidence, and the odds of the `kinds`.
    pub fn of(impression: &Impression, kinds: KindOdds) -> Prior {
        let (mut sums, share) = (ZEROS, 1.0 / impression.partners().count() as f32);
        impression.partners().for_each(|partner| sums.add_times(CARRIED * share, &impression.sums[partner]));
        let digit = |place: usize| match place.checked_sub(KINDS) {
            None => (-libm::log2f(kinds[place])).min(MOST_DOUBLINGS).round() as u8,
            Some(lane) => (STEPS * sums.0[lane] / (1.0 + sums.0[lane].abs()) + STEPS).round().clamp(1.0, 14.0) as u8,
        };
        Prior { digits: std::array::from_fn(digit) }
    }

    /// The evidence on each partner, and the log odds of each kind.
    pub fn evidence(&self) -> (FloatRow, KindOdds) {
        let sum = |lane: usize| {
            let value = f32::from(self.digits[KINDS + lane].clamp(1, 14)) / STEPS - 1.0;
            value / (1.0 - value.abs())
        };
        let mut doublings: KindOdds = std::array::from_fn(|kind| self.digits[kind].into());
        doublings[Kind::Stranger as usize] = doublings[Kind::Stranger as usize].min(MOST_AGAINST_STRANGERS);
        (FloatRow(std::array::from_fn(sum)), doublings.map(|it| -std::f32::consts::LN_2 * it))
    }
}

impl fmt::Display for Prior {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{EDITION:02x}")?;
        self.digits.iter().try_for_each(|digit| write!(f, "{digit:x}"))?;
        write!(f, "{:04x}", xxh3_64(&self.digits) as u16)
    }
}

impl FromStr for Prior {
    type Err = ();

    fn from_str(text: &str) -> Result<Prior, ()> {
        let digits: Option<Vec<u8>> = text.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect();
        let prior = digits.and_then(|it| Some(Prior { digits: *it.get(2..)?.first_chunk()? }));
        prior.filter(|it| it.to_string().eq_ignore_ascii_case(text)).ok_or(())
    }
}
