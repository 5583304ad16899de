//! The plays, discards and clues that the conventions allow the mover.

use super::notes::{HGroupNotes, Signal};
use super::promise::ChainLink;
use super::sight::{NoteStatus, Sight};
use crate::agent::cards::{EVEN_ODDS, GAMBLING_DECK, Guess};
use crate::game::{CardId, CardIds, CardSet, Clue, Move};

/// What a clue would do.
pub struct ClueOutcome {
    pub to: usize,
    pub clue: Clue,
    pub signal: Signal,
    /// The giver's notes after it.
    pub after: HGroupNotes,
}

impl Sight<'_> {
    /// The blind play that is due, of the oldest clue that asks for one.
    pub fn duty(&self) -> Option<CardId> {
        let notes = self.notes;
        let due = notes.plays(notes.seat) & notes.finessed;
        notes.links.iter().map(|link| link.id).find(|&id| due.contains(id))
    }

    /// What is believed playable. With a life to spare, also a clued card at even odds, and any card at the end.
    pub fn allowed_plays(&self) -> CardIds {
        let (notes, table) = (self.notes, self.notes.table());
        if let Some(id) = self.duty() {
            return CardIds::of(id);
        }
        let is_last_chance = table.deck_left() <= GAMBLING_DECK;
        let is_fair_gamble = |id| {
            let grade = Guess::new(notes.believed[id], self.unseen).grade(table.playable());
            if is_last_chance { grade > 0 } else { grade >= EVEN_ODDS && notes.is_ending() && notes.clued.contains(id) }
        };
        notes.plays(notes.seat) | notes.hand(notes.seat).matching(|id| table.lives_left() > 1 && is_fair_gamble(id))
    }

    /// The chop, and a card that is believed spare. With no chop, or at the end, any card.
    pub fn allowed_discards(&self) -> CardIds {
        let (notes, table) = (self.notes, self.notes.table());
        let (hand, chop) = (notes.hand(notes.seat), notes.chop(notes.seat));
        let is_spare =
            |id| notes.known(notes.seat, id).is_subset(self.spare(id)) || notes.believed[id].is_subset(self.spare(id));
        match chop {
            _ if !table.may_discard() || self.duty().is_some() => CardIds::EMPTY,
            Some(chop) => CardIds::of(chop) | hand.matching(is_spare),
            None => hand,
        }
    }

    /// `None` for a clue that is not legal.
    pub fn outcome(&self, to: usize, clue: Clue) -> Option<ClueOutcome> {
        let (mut state, mut after) = (self.notes.state, self.notes.clone());
        let event = state.apply(Move::Clue { to: to as u8, clue }).ok()?;
        let signal = after.observe(&event, &state.view(after.seat));
        Some(ClueOutcome { to, clue, signal, after })
    }

    /// The outcome of each clue that touches a card.
    pub fn outcomes(&self) -> impl Iterator<Item = ClueOutcome> {
        let (notes, table) = (self.notes, self.notes.table());
        let clues_to =
            move |to| table.variant().clues_touching(notes.faces(notes.hand(to))).map(move |clue| (to, clue));
        table.others(notes.seat).flat_map(clues_to).filter_map(|(to, clue)| self.outcome(to, clue))
    }

    /// Whether a clue would have a partner try a card that does not play, now or later.
    pub fn endangers(&self, outcome: &ClueOutcome) -> bool {
        let (before, after) = (self.notes, &outcome.after);
        let is_harmed = |(id, face)| match after.status(id, face) {
            NoteStatus::WillMisplay => before.status(id, face) != NoteStatus::WillMisplay,
            NoteStatus::Mistaken => (after.told - before.told).contains(id),
            _ => false,
        };
        // The other seats would look for the missing cards in their own hands.
        let focus = (after.told - before.told).newest().or((after.clued - before.clued).newest());
        let is_useful = |id| before.face(id).is_some_and(|face| before.table().useful().contains(face));
        (outcome.signal == Signal::OddClue && focus.is_some_and(is_useful))
            || before.table().others(before.seat).flat_map(|seat| self.cards(seat)).any(is_harmed)
    }

    /// Whether a clue would be misread, or well might.
    pub fn misleads(&self, outcome: &ClueOutcome) -> bool {
        outcome.signal == Signal::OddClue
            || self.touches_unseen_finesse(outcome)
            || self.is_ambiguous(outcome)
            || self.endangers(outcome)
    }

    /// A holder that knows a card to be finessed looks for the focus among its other cards.
    fn touches_unseen_finesse(&self, outcome: &ClueOutcome) -> bool {
        let (before, fresh) = (self.notes, outcome.after.clued - self.notes.clued);
        !((before.maybe_finessed(CardId::MAX) - before.finessed) & fresh).is_empty()
    }

    /// Whether a seat that the clue calls on could take some other card to be meant.
    fn is_ambiguous(&self, outcome: &ClueOutcome) -> bool {
        let (before, after) = (self.notes, &outcome.after);
        let called = (after.prompted | after.finessed) - (before.prompted | before.finessed);
        let cards = called.iter().fold(CardSet::EMPTY, |cards, id| cards | after.believed[id]);
        if cards.is_empty() {
            return false;
        }
        let (table, on_their_way) = (before.table(), before.on_their_way());
        let may_be_meant = |id| before.believed[id].intersects(cards);
        let is_close = |id| may_be_meant(id) && (before.believed[id].len() <= 3 || on_their_way.contains(id));
        let has_rival = |seat| {
            let hand = before.hand(seat);
            let tried = (hand & after.clued) | (hand - after.clued - before.finessed).newest().into_iter().collect();
            if (hand & called).is_empty() {
                before.faces(tried).intersects(cards)
            } else {
                (hand & on_their_way).iter().any(may_be_meant)
            }
        };
        (before.hand(before.seat) & before.gotten()).iter().any(is_close)
            || table.others(before.seat).any(has_rival)
            || self.confuses_bluff_and_finesse(outcome)
    }

    /// Whether the receiver would take the next seat's blind play for the wrong one of the two.
    fn confuses_bluff_and_finesse(&self, outcome: &ClueOutcome) -> bool {
        let (before, after, next) = (self.notes, &outcome.after, outcome.after.table().to_move());
        let blind = |seat| (after.finessed - before.finessed) & after.hand(seat);
        let seems_a_bluff = next != outcome.to && !blind(next).is_empty() && !blind(outcome.to).is_empty();
        let connects = |link: &ChainLink| blind(next).contains(link.id) && after.face(link.id) == Some(link.card);
        seems_a_bluff || (outcome.signal == Signal::Bluff && after.links.iter().any(connects))
    }

    /// Whether the conventions allow a legal move.
    pub fn allows(&self, action: Move) -> bool {
        let own = |index: u8| self.notes.view().own_hand()[usize::from(index)];
        match action {
            Move::Play(index) => self.allowed_plays().contains(own(index)),
            Move::Discard(index) => self.allowed_discards().contains(own(index)),
            Move::Clue { to, clue } => self.outcome(to.into(), clue).is_some_and(|outcome| self.is_allowed(&outcome)),
            Move::PlayDeck => false,
        }
    }

    /// A blind play may be put off only to prevent a loss.
    pub fn is_allowed(&self, outcome: &ClueOutcome) -> bool {
        let is_urgent = matches!(outcome.signal, Signal::SaveClue | Signal::FixClue);
        (is_urgent || self.duty().is_none()) && !self.misleads(outcome)
    }
}
