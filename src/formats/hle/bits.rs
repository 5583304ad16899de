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
