use std::fmt;
use std::ops::Deref;

use super::{Card, CardId, Clue, IllegalMove, Move, MoveList, SlotSet, State, Table};

/// What one seat sees: the [`Table`], to which it dereferences, and the faces in the other hands.
///
/// No method depends on the seat's own cards or on the deck.
#[derive(Clone, Copy)]
pub struct View<'a> {
    state: &'a State,
    seat: usize,
}

impl<'a> View<'a> {
    #[inline]
    pub(super) fn new(state: &'a State, seat: usize) -> View<'a> {
        View { state, seat }
    }

    /// Whose view it is.
    #[inline]
    pub fn seat(&self) -> usize {
        self.seat
    }

    #[doc(hidden)]
    #[inline]
    pub fn table(&self) -> &'a Table {
        &self.state.table
    }

    /// The ids of the seat's own cards, oldest first.
    #[inline]
    pub fn own_hand(&self) -> &'a [CardId] {
        self.table().hand(self.seat)
    }

    /// The face of a card in another hand, on a stack or among the discards.
    #[inline]
    pub fn card(&self, id: CardId) -> Option<Card> {
        if usize::from(id) >= self.drawn() || self.own_hand().contains(&id) { None } else { self.state.card(id) }
    }

    /// The ids and faces of another seat's hand, oldest first. Empty for the seat's own hand.
    #[inline]
    pub fn cards(&self, seat: usize) -> impl Iterator<Item = (CardId, Card)> + Clone + use<'a> {
        let state = self.state;
        let hand = if seat == self.seat { &[] } else { self.table().hand(seat) };
        hand.iter().filter_map(move |&id| Some((id, state.card(id)?)))
    }

    /// The face at a hand index of another seat.
    #[doc(hidden)]
    #[inline]
    pub fn face(&self, seat: usize, index: usize) -> Option<Card> {
        self.state.card(self.hand(seat)[index]).filter(|_| seat != self.seat)
    }

    /// Copies that may be in the seat's own hand or in the deck, by [`Card::index`].
    #[doc(hidden)]
    #[inline]
    pub fn unseen(&self) -> [u8; 32] {
        let mut unseen = *self.all_left();
        for other in self.others(self.seat) {
            for (_, card) in self.cards(other) {
                unseen[card.index()] -= 1;
            }
        }
        unseen
    }

    /// The hand indexes of another seat that a clue would touch.
    #[inline]
    pub fn touches(&self, to: usize, clue: Clue) -> SlotSet {
        if to == self.seat { SlotSet::EMPTY } else { self.state.touches(to, clue) }
    }

    /// The seat's legal moves. Empty on another seat's turn, whose legal clues would reveal this seat's hand.
    #[inline]
    pub fn legal_moves(&self) -> MoveList {
        if self.to_move() == self.seat { self.state.legal_moves() } else { MoveList::default() }
    }

    /// Checks a move of this seat.
    #[inline]
    pub fn check(&self, action: Move) -> Result<(), IllegalMove> {
        if self.to_move() == self.seat { self.state.check(action) } else { Err(IllegalMove::OutOfTurn) }
    }

    /// A copy of the state in which every card that this seat cannot see is unseen.
    #[doc(hidden)]
    #[inline]
    pub fn to_state(&self) -> State {
        let mut state = *self.state;
        state.cards[self.drawn()..].fill(Card::UNSEEN);
        for &id in self.own_hand() {
            state.suppose(id, Card::UNSEEN);
        }
        state
    }
}

impl Deref for View<'_> {
    type Target = Table;

    #[inline]
    fn deref(&self) -> &Table {
        self.table()
    }
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View").field("seat", &self.seat).field("state", &self.to_state()).finish()
    }
}
