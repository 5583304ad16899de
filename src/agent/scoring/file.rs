//! The weights file: a header that names the features, then rows of little-endian integers.

use super::{BLOCK_UNITS, FeatureLayout, MOST_BLOCKS, WeightRow};

const MAGIC: &[u8; 8] = b"HANABIW1";
/// The magic, then the hidden units, the number of features and their hash, in eight bytes each.
const HEADER_BYTES: usize = 32;
const ROW_BYTES: usize = 2 * BLOCK_UNITS;

/// Why a weights file is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WeightsError {
    #[error("it does not start with the header of a weights file")]
    NoHeader,
    #[error("it has {found} hidden units, which no network has; train it again")]
    OtherWidth { found: u64 },
    #[error("it was trained on {found} features, but the network has {expected}; train it again")]
    OtherCount { found: u64, expected: usize },
    #[error("it was trained on features with other names or shapes; train it again")]
    OtherFeatures,
    #[error("it holds {found} bytes of weights, but its header promises {expected}")]
    WrongLength { found: usize, expected: usize },
}

/// For each block of hidden units, the output weights and then one row a feature.
pub fn read_weights(bytes: &[u8], layout: FeatureLayout) -> Result<Vec<WeightRow>, WeightsError> {
    let split = bytes.split_first_chunk::<HEADER_BYTES>().filter(|(header, _)| header.starts_with(MAGIC));
    let (header, body) = split.ok_or(WeightsError::NoHeader)?;
    let [_, width, count, hash] = std::array::from_fn(|word| u64::from_le_bytes(header.as_chunks().0[word]));
    let blocks = (1..=MOST_BLOCKS).find(|blocks| (blocks * BLOCK_UNITS) as u64 == width);
    let expected = blocks.ok_or(WeightsError::OtherWidth { found: width })? * (layout.count + 1) * ROW_BYTES;
    match body.len() {
        _ if count != layout.count as u64 => Err(WeightsError::OtherCount { found: count, expected: layout.count }),
        _ if hash != layout.hash => Err(WeightsError::OtherFeatures),
        found if found != expected => Err(WeightsError::WrongLength { found, expected }),
        _ => {
            let row = |row: &[u8; ROW_BYTES]| std::array::from_fn(|unit| i16::from_le_bytes(row.as_chunks().0[unit]));
            Ok(body.as_chunks().0.iter().map(row).collect())
        }
    }
}

pub fn write_weights(rows: &[WeightRow], layout: FeatureLayout) -> Vec<u8> {
    let width = rows.len() / (layout.count + 1) * BLOCK_UNITS;
    let header = [width as u64, layout.count as u64, layout.hash].into_iter().flat_map(u64::to_le_bytes);
    let body = rows.as_flattened().iter().flat_map(|weight| weight.to_le_bytes());
    MAGIC.iter().copied().chain(header).chain(body).collect()
}
