use std::fmt;
use std::sync::Arc;

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

use super::{Card, Deck, InvalidInput, MAX_PLAYERS, Rules};

/// Any text. With a deal number it fixes a deck and the agents' seeds, so it is as secret as the deck.
#[derive(Clone, PartialEq, Eq)]
pub struct Seed {
    text: String,
    key: [u8; 32],
    /// If there are any, they take the place of the shuffles.
    decks: Arc<[Deck]>,
}

impl Seed {
    /// The seed whose key is the SHA-256 of `text`.
    pub fn new(text: impl Into<String>) -> Seed {
        let text = text.into();
        Seed { key: Sha256::digest(&text).into(), text, decks: Arc::default() }
    }

    /// The same seeds for the agents, with deck `n` of these as deal `n`.
    pub fn with_decks(self, decks: Arc<[Deck]>) -> Seed {
        Seed { decks, ..self }
    }

    pub fn decks(&self) -> &[Deck] {
        &self.decks
    }

    /// 256 bits from the operating system, as 64 hexadecimal digits.
    pub fn secret() -> std::io::Result<Seed> {
        let mut bits = [0; 32];
        getrandom::fill(&mut bits).map_err(|error| std::io::Error::other(error.to_string()))?;
        Ok(Seed::new(hex::encode(bits)))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Shuffles deal `number`.
    ///
    /// The words are those of ChaCha20 under the seed's key, with `number` as the 64-bit nonce. The first
    /// twelve make the six agent seeds, low word first. The rest drive a Fisher-Yates shuffle of
    /// [the sorted deck](super::Variant::deck): for `i` from the last index down to 1, card `i` swaps with
    /// card `word * (i + 1) >> 32`. A word is skipped if that product's low half is below `2^32 mod (i + 1)`.
    ///
    /// # Errors
    /// If the rules are out of range, or the seed has decks and too few.
    #[inline]
    pub fn deal(&self, rules: Rules, number: u64) -> Result<Deal, InvalidInput> {
        rules.validate()?;
        let mut words = ChaCha20Rng::from_seed(self.key);
        words.set_stream(number);
        let agent_seeds = std::array::from_fn(|_| words.next_u64());
        let sorted = rules.variant.deck();
        let mut cards = [Card::UNSEEN; 64];
        cards[..sorted.len()].copy_from_slice(sorted);
        for i in (1..sorted.len()).rev() {
            cards.swap(i, below(i as u32 + 1, || words.next_u32()));
        }
        let deal = Deal { rules, cards, agent_seeds };
        match self.decks.get(number as usize) {
            Some(deck) => Ok(deal.with_deck(deck)),
            None if self.decks.is_empty() => Ok(deal),
            None => Err(InvalidInput(format!("there is no deal {number}, since {} decks are given", self.decks.len()))),
        }
    }
}

impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Seed(hidden)")
    }
}

/// A uniform number below `bound`, by Lemire's method.
#[inline]
fn below(bound: u32, mut word: impl FnMut() -> u32) -> usize {
    loop {
        let product = u64::from(word()) * u64::from(bound);
        let low = product as u32;
        if low >= bound || low >= bound.wrapping_neg() % bound {
            return (product >> 32) as usize;
        }
    }
}

/// A shuffled deck, and a seed for each seat's agent from which the deck cannot be worked out.
#[derive(Clone, Copy)]
pub struct Deal {
    pub(super) rules: Rules,
    pub(super) cards: [Card; 64],
    agent_seeds: [u64; MAX_PLAYERS],
}

impl Deal {
    /// `deck` is of the same variant.
    pub fn with_deck(mut self, deck: &Deck) -> Deal {
        self.cards[..deck.cards().len()].copy_from_slice(deck.cards());
        self
    }

    /// Top card first.
    pub fn deck(&self) -> &[Card] {
        &self.cards[..self.rules.variant.deck().len()]
    }

    pub fn agent_seed(&self, seat: usize) -> u64 {
        self.agent_seeds[seat]
    }
}

/// The SplitMix64 generator, for agents' choices. It is ours so that no library update changes a game.
#[derive(Clone, Copy, Debug)]
pub struct SplitMix(u64);

impl SplitMix {
    /// An independent generator for each `stream`, such as a turn's number.
    #[inline]
    pub fn new(seed: u64, stream: u64) -> SplitMix {
        SplitMix(seed ^ SplitMix(stream).next_u64())
    }

    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    /// A uniform number below `bound`, which is at least 1.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        below(bound as u32, || (self.next_u64() >> 32) as u32)
    }

    /// A uniform number in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for i in (1..items.len()).rev() {
            items.swap(i, self.below(i + 1));
        }
    }
}
