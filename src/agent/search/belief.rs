//! The worlds that the searching seat considers possible, and how well each explains its partners' moves.

use arrayvec::ArrayVec;

use crate::agent::playbook::Playbook;
use crate::agent::playbook::cards::prefer;
use crate::game::{Card, CardId, CardSet, MAX_CARDS, MAX_HAND, Move, SplitMix, State, View};
use crate::knowledge::{Copies, Masks, clue_masks, fill, narrow};

/// How likely a partner is to leave the playbook's move, as one that searches too sometimes does.
const STRAY_CHANCE: f64 = 0.03;
/// Hands tried for one sample before the best of them has to do.
const MOST_HANDS: usize = 40;
/// Draws that take one card twice before a hand is filled in any way that fits.
const MOST_CLASHES: usize = 2000;

/// A partner's move, and all that came before it as the searcher saw it.
#[derive(Clone, Copy)]
pub struct Decision<P> {
    pub playbook: P,
    pub state: State,
    pub action: Move,
}

pub struct Belief<'a, P> {
    /// The present, with the own hand and the deck unseen.
    state: State,
    own_ids: &'a [CardId],
    masks: Masks,
    unseen: Copies,
    /// Every unseen physical card.
    pool: ArrayVec<Card, MAX_CARDS>,
    /// For each own card, the places in `pool` that it may be.
    fitting: ArrayVec<ArrayVec<u8, MAX_CARDS>, MAX_HAND>,
    /// Newest first.
    evidence: Vec<Decision<P>>,
}

impl<'a, P: Playbook> Belief<'a, P> {
    pub fn new(playbook: &P, view: &View<'a>, past: &[Decision<P>]) -> Belief<'a, P> {
        let (unseen, known) = (Copies::new(&view.unseen()), clue_masks(view, view.seat()));
        let believed = |(index, &known)| prefer(known, playbook.belief(view.seat(), index));
        let mut masks: Masks = known.iter().enumerate().map(believed).collect();
        // The last move is all that is searched beside a stranger, and it must not rest on a belief.
        let on_knowledge = !playbook.is_reliable() && view.turns_left() == Some(1);
        if on_knowledge || !narrow(&mut masks, unseen) {
            masks = known;
        }
        let pool: ArrayVec<Card, MAX_CARDS> =
            unseen.cards().iter().flat_map(|card| std::iter::repeat_n(card, unseen.of(card) as usize)).collect();
        let places =
            |mask: &CardSet| (0..pool.len() as u8).filter(|&place| mask.contains(pool[usize::from(place)])).collect();
        let with_hindsight = |decision: &Decision<P>| Decision {
            state: State::supposing(decision.state.table(), |id| view.card(id)),
            ..*decision
        };
        // A stranger's moves say nothing that this playbook can read.
        let past = if playbook.is_reliable() { past } else { &[] };
        Belief {
            state: view.to_state(),
            own_ids: view.own_hand(),
            fitting: masks.iter().map(places).collect(),
            evidence: past.iter().rev().map(with_hindsight).collect(),
            masks,
            unseen,
            pool,
        }
    }

    /// For each recent move of a partner, newest first, whether the playbook makes it when the own hand is `hand`.
    fn explained<'b>(&'b self, hand: &'b [Card]) -> impl Iterator<Item = bool> + 'b {
        self.evidence.iter().map(move |decision| {
            let mut state = decision.state;
            self.own_ids.iter().zip(hand).for_each(|(&id, &card)| state.suppose(id, card));
            decision.playbook.choose(&state.view(state.table().to_move())) == decision.action
        })
    }

    /// Draws a world. `work` counts the moves that were simulated to weigh it.
    pub fn sample(&self, dice: &mut SplitMix, work: &mut u64) -> State {
        let mut best = (0, ArrayVec::new());
        for _ in 0..MOST_HANDS {
            let hand = self.draw_hand(dice);
            let passed = self.explained(&hand).take_while(|&explained| explained || dice.unit() < STRAY_CHANCE).count();
            *work += self.evidence.len().min(passed + 1) as u64;
            if passed >= best.0 {
                best = (passed, hand);
            }
            if passed == self.evidence.len() {
                break;
            }
        }
        let mut deck = self.pool.clone();
        for card in &best.1 {
            if let Some(place) = deck.iter().position(|other| other == card) {
                deck.swap_remove(place);
            }
        }
        dice.shuffle(&mut deck);
        self.world(best.1.into_iter().chain(deck))
    }

    /// Every deal of physical cards that fits the masks is equally likely.
    fn draw_hand(&self, dice: &mut SplitMix) -> ArrayVec<Card, MAX_HAND> {
        for _ in 0..MOST_CLASHES {
            let mut taken = 0u64;
            let draw = |places: &ArrayVec<u8, MAX_CARDS>| {
                let place = *places.get(dice.below(places.len().max(1)))?;
                let clash = taken >> place & 1 != 0;
                taken |= 1 << place;
                (!clash).then(|| self.pool[usize::from(place)])
            };
            if let Some(hand) = self.fitting.iter().map(draw).collect() {
                return hand;
            }
        }
        let mut hand: ArrayVec<Card, MAX_HAND> = self.pool.iter().copied().take(self.masks.len()).collect();
        fill(&self.masks, self.unseen, &mut hand);
        hand
    }

    /// The world whose own hand and then deck are `cards`.
    fn world(&self, cards: impl Iterator<Item = Card>) -> State {
        let mut state = self.state;
        let ids = self.own_ids.iter().copied().chain(state.table().drawn() as CardId..);
        ids.zip(cards).for_each(|(id, card)| state.suppose(id, card));
        state
    }

    /// Every order of the own hand and the deck with its weight, unless there are more than `most`.
    pub fn orders(&self, most: usize) -> Option<Vec<(Vec<Card>, f64)>> {
        let mut orders = vec![(Vec::new(), self.unseen, 1.0)];
        for place in 0..self.pool.len() {
            let mut longer = Vec::new();
            for (cards, left, weight) in &orders {
                for card in self.masks.get(place).map_or(left.cards(), |&mask| mask & left.cards()).iter() {
                    let mut rest = *left;
                    rest.remove(card);
                    longer.push(([&cards[..], &[card]].concat(), rest, weight * f64::from(left.of(card))));
                }
                if longer.len() > most {
                    return None;
                }
            }
            orders = longer;
        }
        Some(orders.into_iter().map(|(cards, _, weight)| (cards, weight)).collect())
    }

    /// The world of one of the [`Belief::orders`], and how much of its weight the partners' moves leave it.
    pub fn weigh(&self, cards: &[Card]) -> (State, f64) {
        let likelihood = self.explained(cards).map(|explained| if explained { 1.0 } else { STRAY_CHANCE }).product();
        (self.world(cards.iter().copied()), likelihood)
    }

    pub fn evidence(&self) -> usize {
        self.evidence.len()
    }
}
