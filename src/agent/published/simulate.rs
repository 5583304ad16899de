//! Simulated moves: a real move, with a card assumed in the slot and a card assumed to be drawn.

use arrayvec::ArrayVec;

use super::Method;
use super::utility::{self, SeatKnowledge};
use crate::game::{Card, CardId, CardSet, MAX_PLAYERS, Move, State, Table, View};
use crate::knowledge::Copies;

/// The present state as the mover sees it, from which each move is simulated.
pub struct Lookahead {
    method: Method,
    seat: usize,
    state: State,
    /// By seat. Another seat's mind leaves out what it sees in the mover's hand.
    minds: ArrayVec<SeatKnowledge, MAX_PLAYERS>,
    utility: i64,
}

impl Lookahead {
    pub fn new(view: &View, method: Method) -> Lookahead {
        let unseen = Copies::new(&view.unseen());
        let mind = |seat| {
            let faces: ArrayVec<Card, _> = view.cards(seat).map(|(_, card)| card).collect();
            let mut unseen = unseen;
            faces.iter().for_each(|&card| unseen.add(card));
            SeatKnowledge::new(view, seat, unseen, faces, method)
        };
        let minds: ArrayVec<SeatKnowledge, MAX_PLAYERS> = (0..view.players()).map(mind).collect();
        let utility = utility::of(view, minds.iter(), method);
        Lookahead { method, seat: view.seat(), state: view.to_state(), minds, utility }
    }

    pub fn mind(&self, seat: usize) -> &SeatKnowledge {
        &self.minds[seat]
    }

    /// The expected gain in utility, in points. Sums are whole numbers up to one last division, so
    /// equal moves tie exactly, on every platform.
    pub fn value(&self, action: Move) -> f64 {
        let (table, own) = (self.state.table(), self.mind(self.seat));
        let (sum, weight) = match action {
            Move::Play(index) | Move::Discard(index) => {
                let index = usize::from(index);
                self.simulate(action, table.hand(self.seat)[index], own.masks[index])
            }
            Move::PlayDeck => self.simulate(action, table.drawn() as CardId, own.unseen.cards()),
            Move::Clue { to, .. } => {
                let (state, mind) = self.after_clue(action, to.into());
                (self.gain(state.table(), to.into(), &mind), 1)
            }
        };
        sum as f64 / (weight.max(1) * utility::POINT) as f64
    }

    /// The state after a clue, and its receiver's mind.
    pub fn after_clue(&self, action: Move, to: usize) -> (State, SeatKnowledge) {
        let mut state = self.state;
        state.apply(action).expect("a legal clue touches only cards in sight");
        let before = self.mind(to);
        (state, SeatKnowledge::new(state.table(), to, before.unseen, before.faces.clone(), self.method))
    }

    /// Weighs each card that `id` may be, and each that may be drawn, by its unseen copies.
    /// Returns the weighted sum of the gains, and the sum of the weights.
    fn simulate(&self, action: Move, id: CardId, cards: CardSet) -> (i64, i64) {
        let unseen = self.mind(self.seat).unseen;
        let draws = self.state.table().deck_left() > 0 && action != Move::PlayDeck;
        let (mut sum, mut total) = (0, 0);
        for card in cards.iter() {
            let mut state = self.state;
            state.suppose(id, card);
            state.apply(action).expect("a legal move stays legal whatever the card is");
            let (table, mut rest) = (state.table(), unseen);
            rest.remove(card);
            let gain =
                self.gain(table, self.seat, &SeatKnowledge::new(table, self.seat, rest, ArrayVec::new(), self.method));
            // The mover does not see the drawn card, so it changes one term alone, summed here over all draws.
            let (draw_sum, ways) =
                if draws { (utility::of_draws(table, rest), rest.count(rest.cards())) } else { (0, 1) };
            let weight = i64::from(unseen.of(card));
            sum += weight * (gain * i64::from(ways) + draw_sum);
            total += weight * i64::from(ways);
        }
        (sum, total)
    }

    fn gain(&self, table: &Table, changed: usize, mind: &SeatKnowledge) -> i64 {
        let minds = self.minds.iter().enumerate().map(|(seat, before)| if seat == changed { mind } else { before });
        utility::of(table, minds, self.method) - self.utility
    }
}
