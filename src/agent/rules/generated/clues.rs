//! What each clue would bring about, if its receiver reads it as the giver would.

use super::reading::{DemandBook, Demands};
use super::{Convention, Trust};
use crate::agent::cards::successors;
use crate::agent::rules::inputs::RuleInputs;
use crate::agent::rules::{ClueFacts, HandFacts};
use crate::game::{CardSet, Clue, MAX_HAND, Move, SlotSet, View};

#[derive(Clone, Copy)]
pub struct ClueResult {
    pub action: Move,
    /// The successful plays that it adds, and the blunders that it prevents.
    pub gain: usize,
    /// The misplays, and the discards of needed cards, that it asks for.
    pub harm: usize,
    /// Whether it is news about a playable card that is not yet on its way.
    pub helps: bool,
    /// Whether the receiver's next discard is then no critical card.
    pub leaves_safe: bool,
    /// Whether it has trash discarded that was not known as such.
    pub clears_trash: bool,
    /// Whether it points at a card that is called already.
    pub repeats: bool,
    /// The identities that it rules out, which breaks ties.
    pub news: usize,
}

/// What a hand will do with what is asked of it.
#[derive(Clone, Copy, Default)]
struct FollowUp {
    played: CardSet,
    blunders: usize,
}

/// Another seat's hand, as a giver sees it.
struct Addressee<'a> {
    view: &'a View<'a>,
    convention: &'a Convention,
    seat: usize,
    faces: [CardSet; MAX_HAND],
    facts: HandFacts,
    demands: &'a Demands,
    /// The identities that other hands may be about to play.
    taken: CardSet,
}

impl<'a> Addressee<'a> {
    fn new(turn: &'a RuleInputs, book: &'a DemandBook, seat: usize) -> Addressee<'a> {
        let (view, mut faces) = (turn.view, [CardSet::EMPTY; MAX_HAND]);
        faces.iter_mut().zip(view.cards(seat)).for_each(|(face, (_, card))| *face = CardSet::of(card));
        let mut taken = CardSet::EMPTY;
        for other in view.others(seat) {
            for (index, &id) in view.hand(other).iter().enumerate() {
                let is_coming =
                    book.hands[other].calls.contains(&index) || view.possible(id).is_subset(view.playable());
                let cards = view.face(other, index).map_or(view.possible(id) & view.playable(), CardSet::of);
                taken |= cards.only_if(is_coming);
            }
        }
        let (convention, demands) = (&book.convention, &book.hands[seat]);
        Addressee { view, convention, seat, faces, facts: HandFacts::new(view, seat), demands, taken }
    }

    fn cards(&self, slots: SlotSet) -> CardSet {
        slots.iter().fold(CardSet::EMPTY, |cards, index| cards | self.faces[index])
    }

    fn holding(&self, cards: CardSet) -> SlotSet {
        SlotSet::matching(MAX_HAND, |index| self.faces[index].intersects(cards))
    }

    fn follow_up(&self, hand: &HandFacts, demands: &Demands) -> FollowUp {
        let (mut follow_up, mut playable) = (FollowUp::default(), self.view.playable());
        let allowed = if self.convention.allows_chains() { self.view.useful() } else { playable } - self.taken;
        for &index in &demands.calls {
            let face = self.faces[index];
            if face.intersects(playable & allowed) {
                follow_up.played |= face;
                playable = (playable - face) | successors(face);
            } else if self.convention.trust != Trust::WhilePossible || hand.masks[index].intersects(playable) {
                follow_up.blunders += 1;
            }
        }
        follow_up.played |= self.cards(hand.playable) - self.taken;
        let needed = self.holding(self.view.critical() | self.view.playable());
        follow_up.blunders += ((demands.spare & needed) - hand.critical - hand.playable).len();
        follow_up
    }

    fn effect(&self, before: FollowUp, clue: Clue) -> ClueResult {
        let (view, convention, hand) = (self.view, self.convention, &self.facts);
        let facts = ClueFacts::new(view, hand, self.seat, clue, self.holding(view.variant().touched_by(clue)));
        let demands = convention.read(hand, self.demands, clue, &facts);
        let after = self.follow_up(&facts.after, &demands);
        let ruled_out = |index: usize| (hand.masks[index] - facts.after.masks[index]).len();
        let narrowed = SlotSet::matching(MAX_HAND, |index| ruled_out(index) > 0);
        let endangered = convention.endangered(&facts.after, &demands);
        ClueResult {
            action: Move::Clue { to: self.seat as u8, clue },
            gain: (after.played - before.played).len() + before.blunders.saturating_sub(after.blunders),
            harm: after.blunders.saturating_sub(before.blunders),
            helps: self.cards(narrowed & facts.touched).intersects(view.playable() - self.taken - before.played),
            leaves_safe: endangered.is_none_or(|index| !self.faces[index].intersects(view.critical())),
            clears_trash: self.cards(demands.spare - self.demands.spare - hand.trash).intersects(view.trash()),
            repeats: !(convention.pointed(hand, &facts) & self.demands.called()).is_empty(),
            news: narrowed.iter().map(ruled_out).sum(),
        }
    }
}

/// The effect of every clue that touches a card of one of `seats`.
pub fn effects<'a>(
    turn: &'a RuleInputs,
    book: &'a DemandBook,
    seats: impl Iterator<Item = usize> + 'a,
) -> impl Iterator<Item = ClueResult> + 'a {
    seats.flat_map(move |seat| {
        let addressee = Addressee::new(turn, book, seat);
        let before = addressee.follow_up(&addressee.facts, addressee.demands);
        let clues = turn.view.clues_touching(addressee.cards(addressee.facts.all));
        clues.map(move |clue| addressee.effect(before, clue))
    })
}
