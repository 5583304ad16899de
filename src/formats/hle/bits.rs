//! Bits in NumPy's order.

/// Appends fields to a byte string. Bit 0 of a field comes first.
pub struct Writer<'a> {
    out: &'a mut [u8],
    /// The bytes of `out` that are written.
    done: usize,
    word: u64,
    filled: usize,
}

impl<'a> Writer<'a> {
    #[inline]
    pub fn new(out: &'a mut [u8]) -> Writer<'a> {
        Writer { out, done: 0, word: 0, filled: 0 }
    }

    /// `field` has no bit at or above `width`, which is below 64.
    #[inline(always)]
    pub fn put(&mut self, field: u64, width: usize) {
        debug_assert!(width < 64 && field >> width == 0);
        self.word |= field << self.filled;
        self.filled += width;
        if self.filled >= 64 {
            self.out[self.done..self.done + 8].copy_from_slice(&self.word.reverse_bits().to_be_bytes());
            self.done += 8;
            self.filled -= 64;
            self.word = field >> (width - self.filled);
        }
    }

    /// One bit at `index`, or none.
    #[inline(always)]
    pub fn one_hot(&mut self, index: Option<usize>, width: usize) {
        self.put(index.map_or(0, |index| 1 << index), width);
    }

    /// The first `count` bits.
    #[inline(always)]
    pub fn thermometer(&mut self, count: usize, width: usize) {
        self.put((1 << count.min(width)) - 1, width);
    }

    /// Writes what is left, which must fill the string.
    #[inline]
    pub fn finish(self) {
        self.out[self.done..].copy_from_slice(&self.word.reverse_bits().to_be_bytes()[..self.filled.div_ceil(8)]);
    }
}

/// The first `count` bits of `bytes`.
pub fn unpack(bytes: &[u8], count: usize) -> impl Iterator<Item = bool> + '_ {
    (0..count).map(|index| bytes[index / 8] >> (7 - index % 8) & 1 != 0)
}

/// A type that can stand for one bit of a vector.
pub trait Entry: Copy + Default + Send + 'static {
    /// Writes rows of `width` bits, each padded to whole bytes, as an entry for each bit.
    fn unpack_rows(rows: &[u8], width: usize, out: &mut [Self]);
}

macro_rules! entries {
    ($($entry:ty: $clear:expr, $set:expr;)*) => {$(
        impl Entry for $entry {
            fn unpack_rows(rows: &[u8], width: usize, out: &mut [Self]) {
                static EIGHTS: [[$entry; 8]; 256] = spread($clear, $set);
                unpack_by(&EIGHTS, rows, width, out);
            }
        }
    )*};
}

entries! { u8: 0, 1; bool: false, true; f32: 0.0, 1.0; }

/// For each byte, its bits from the highest down.
const fn spread<T: Copy>(clear: T, set: T) -> [[T; 8]; 256] {
    let (mut table, mut index) = ([[clear; 8]; 256], 0);
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        if byte & (0x80 >> bit) != 0 {
            table[byte][bit] = set;
        }
        index += 1;
    }
    table
}

#[inline(always)]
fn unpack_by<T: Copy>(table: &[[T; 8]; 256], rows: &[u8], width: usize, out: &mut [T]) {
    for (row, start) in rows.chunks_exact(width.div_ceil(8)).zip((0..).step_by(width)) {
        // A row's padding spills into the next row, which overwrites it.
        let (eights, rest) = out[start..].as_chunks_mut();
        eights.iter_mut().zip(row).for_each(|(eight, &byte)| *eight = table[usize::from(byte)]);
        if let Some(&byte) = row.get(eights.len()) {
            rest.copy_from_slice(&table[usize::from(byte)][..rest.len()]);
        }
    }
}
