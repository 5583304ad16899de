use arrayvec::ArrayVec;

use crate::game::{Card, CardSet, Clue, ClueSet, MAX_HAND, Move, SlotSet, View};
use crate::knowledge::Copies;

/// What a rule has to go by: the view, and each own card's odds taken alone.
pub struct RuleInputs<'a> {
    pub view: &'a View<'a>,
    unseen: Copies,
    /// For each own card, the unseen identities that fit its clues.
    pub own: ArrayVec<CardSet, MAX_HAND>,
}

impl<'a> RuleInputs<'a> {
    #[inline]
    pub fn new(view: &'a View<'a>) -> RuleInputs<'a> {
        let unseen = Copies::new(&view.unseen());
        RuleInputs { view, unseen, own: view.own_hand().iter().map(|&id| view.possible(id) & unseen.cards()).collect() }
    }

    /// The own cards that are surely in `set`.
    #[inline]
    pub fn surely(&self, set: CardSet) -> SlotSet {
        SlotSet::matching(self.own.len(), |index| self.own[index].is_subset(set))
    }

    #[inline]
    pub fn chance(&self, index: usize, set: CardSet) -> f64 {
        f64::from(self.unseen.count(self.own[index] & set)) / f64::from(self.unseen.count(self.own[index]).max(1))
    }

    /// Of the own cards at `indexes`, the last with the best odds of being in `set`, if they reach `least`.
    #[inline]
    pub fn likeliest(&self, indexes: impl Iterator<Item = usize>, set: CardSet, least: f64) -> Option<usize> {
        let best = indexes.map(|index| (self.chance(index, set), index)).max_by(|a, b| a.0.total_cmp(&b.0));
        best.filter(|best| best.0 >= least).map(|best| best.1)
    }

    pub fn next_seat(&self) -> usize {
        self.view.seat_after(self.view.seat(), 1)
    }

    /// The other seats in turn order, or none if no token is left to clue them.
    #[inline]
    pub fn receivers(&self) -> impl Iterator<Item = usize> + '_ {
        self.view.others(self.view.seat()).filter(|_| self.view.clue_tokens() > 0)
    }

    pub fn play(&self, index: Option<usize>) -> Option<Move> {
        index.map(|index| Move::Play(index as u8))
    }

    /// `None` if the tokens allow no discard.
    pub fn discard(&self, index: Option<usize>) -> Option<Move> {
        index.filter(|_| self.view.may_discard()).map(|index| Move::Discard(index as u8))
    }

    /// Another seat's card, and what its clues allow it to be.
    #[inline]
    pub fn card(&self, seat: usize, index: usize) -> Option<HeldFace> {
        let id = *self.view.hand(seat).get(index)?;
        Some(HeldFace { seat, card: self.view.card(id)?, possible: self.view.possible(id) })
    }

    /// A clue of one kind that touches a card. Where several do, it is one that narrows the card down, if any does.
    fn tell(&self, held: HeldFace, kind: fn(ClueSet) -> ClueSet) -> Option<Move> {
        let mut clues = kind(self.view.clues_touching(CardSet::of(held.card)));
        let usual = { clues }.next();
        clues.find(|&clue| self.is_news(held, clue)).or(usual).map(|clue| Move::Clue { to: held.seat as u8, clue })
    }

    fn is_news(&self, held: HeldFace, clue: Clue) -> bool {
        !held.possible.is_subset(self.view.variant().touched_by(clue))
    }

    pub fn tell_rank(&self, held: HeldFace) -> Option<Move> {
        self.tell(held, ClueSet::ranks)
    }

    pub fn tell_colour(&self, held: HeldFace) -> Option<Move> {
        self.tell(held, ClueSet::colours)
    }

    /// A colour that narrows down a card whose suit its holder does not know.
    pub fn tell_suit(&self, held: HeldFace) -> Option<Move> {
        self.tell_colour(held).filter(|&action| known_suit(held.possible).is_none() && self.tells_news(held, action))
    }

    fn tells_news(&self, held: HeldFace, action: Move) -> bool {
        matches!(action, Move::Clue { clue, .. } if self.is_news(held, clue))
    }

    /// The half of a card that its holder does not know, the rank first.
    pub fn tell_news(&self, held: HeldFace) -> Option<Move> {
        self.tell_rank(held).filter(|&action| self.tells_news(held, action)).or_else(|| self.tell_suit(held))
    }
}

#[derive(Clone, Copy)]
pub struct HeldFace {
    pub seat: usize,
    pub card: Card,
    pub possible: CardSet,
}

/// The one rank that clues leave, if they leave one.
#[inline]
pub fn known_rank(possible: CardSet) -> Option<usize> {
    possible.iter().next().map(Card::rank).filter(|&rank| possible.is_subset(CardSet::of_rank(rank)))
}

/// The one suit that clues leave, if they leave one.
#[inline]
pub fn known_suit(possible: CardSet) -> Option<usize> {
    possible.iter().next().map(Card::suit).filter(|&suit| possible.is_subset(CardSet::of_suit(suit)))
}
