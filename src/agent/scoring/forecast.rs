//! A quick look at turn order as the deck runs out.

use crate::agent::cards::{lowest_rank, reach, successors};
use crate::game::{CardSet, MAX_PLAYERS, RANKS, Table};

/// With more cards in the deck than this, turn order does not matter yet.
pub const HORIZON: usize = 8;

/// The rest of a game in which everyone knows their useful cards, plays when they can, and else waits if they can.
#[derive(Clone, Copy)]
pub struct Forecast {
    hands: [CardSet; MAX_PLAYERS],
    /// Cards that the next draws bring, lowest rank first.
    coming: CardSet,
    playable: CardSet,
    seat: usize,
    players: usize,
    /// Of clue tokens: those in hand, and those that a discard returns.
    halves: u32,
    halves_returned: u32,
    deck: usize,
    turns_left: usize,
}

impl Forecast {
    /// `hands` holds each seat's useful identities, as far as the mover knows them.
    #[inline]
    pub fn new(table: &Table, hands: [CardSet; MAX_PLAYERS]) -> Forecast {
        Forecast {
            hands,
            coming: CardSet::EMPTY,
            playable: table.playable(),
            seat: table.to_move(),
            players: table.players(),
            halves: table.token_halves() as u32,
            halves_returned: table.halves_returned() as u32,
            deck: table.deck_left(),
            turns_left: table.turns_left().unwrap_or(table.players()),
        }
    }

    /// Supposes that the next draws bring `cards`.
    #[inline]
    pub fn drawing(self, cards: CardSet) -> Forecast {
        Forecast { coming: cards, ..self }
    }

    #[inline(always)]
    pub fn play(mut self, cards: CardSet) -> Forecast {
        let card = lowest(cards);
        self.playable = (self.playable - card) | successors(card);
        self.coming -= card;
        self.halves += self.halves_returned * u32::from(card.intersects(CardSet::of_rank(RANKS)));
        self.pass(true)
    }

    /// The hand loses a card only if it is known which.
    #[inline]
    pub fn discard(mut self, cards: CardSet) -> Forecast {
        self.hands[self.seat] -= cards.only_if(cards.single().is_some());
        self.halves += self.halves_returned;
        self.pass(true)
    }

    #[inline]
    pub fn clue(mut self) -> Forecast {
        self.halves -= 2;
        self.pass(false)
    }

    #[inline]
    fn pass(mut self, draws: bool) -> Forecast {
        if self.deck == 0 {
            self.turns_left -= 1;
        } else if draws {
            let card = lowest(self.coming);
            self.hands[self.seat] |= card;
            self.coming -= card;
            self.deck -= 1;
        }
        self.seat = if self.seat + 1 == self.players { 0 } else { self.seat + 1 };
        self
    }

    /// The identities that are unplayed at the end, in a suit whose next card is in a hand; and the turns to spare.
    #[inline]
    pub fn finish(mut self) -> (CardSet, usize) {
        let mut held = CardSet::EMPTY;
        while self.turns_left > 0 {
            held = self.hands.iter().fold(CardSet::EMPTY, |held, &hand| held | hand);
            let plays = self.hands[self.seat] & self.playable;
            let others_play = held.intersects(self.playable);
            if !others_play && self.coming.is_empty() {
                break;
            }
            self = match plays.is_empty() {
                false => self.play(plays),
                true if self.halves >= 2 && others_play => self.clue(),
                true => self.discard(CardSet::EMPTY),
            };
        }
        let stranded = reach(self.playable, held | self.coming) & (held | self.coming);
        (stranded, self.deck + usize::from(self.turns_left > 0))
    }
}

#[inline]
fn lowest(cards: CardSet) -> CardSet {
    let bits = (cards & CardSet::of_rank(lowest_rank(cards).min(RANKS - 1) + 1)).0;
    CardSet(bits & bits.wrapping_neg())
}
