//! What a clue would do, and whether it would be misread.

use arrayvec::ArrayVec;

use super::notes::{HGroupNotes, Signal};
use super::promise::{ChainLink, Promise};
use super::sight::{NoteStatus, Sight};
use crate::agent::cards::{reach, successors};
use crate::game::{CardId, CardIds, CardSet, Clue, Move};

pub struct ClueOutcome<'a> {
    pub to: usize,
    pub clue: Clue,
    pub signal: Signal,
    /// The giver's notes after it.
    pub after: &'a HGroupNotes,
    /// The cards in other hands whose status may have changed.
    pub changed: CardIds,
}

impl Sight<'_> {
    /// Lends a clue's outcome, which is too large to move about. `None` for a clue that is not legal.
    #[inline]
    pub fn try_clue<T>(&self, to: usize, clue: Clue, judge: impl FnOnce(&ClueOutcome) -> T) -> Option<T> {
        let mut state = self.notes.state;
        let event = state.apply(Move::Clue { to: to as u8, clue }).ok()?;
        // A clone would copy the lists' unused places too, and twice.
        let mut after = HGroupNotes { promises: ArrayVec::new(), links: ArrayVec::new(), ..*self.notes };
        after.promises.try_extend_from_slice(&self.notes.promises).ok()?;
        after.links.try_extend_from_slice(&self.notes.links).ok()?;
        let signal = after.observe(&event, &state.view(self.notes.seat));
        Some(judge(&ClueOutcome { to, clue, signal, after: &after, changed: after.changed_from(self.notes) }))
    }

    /// Each legal clue that touches a card, with its receiver.
    pub fn clues(&self) -> impl Iterator<Item = (usize, Clue)> {
        let (notes, table) = (self.notes, self.notes.table());
        let clues_to = move |to| table.clues_touching(notes.faces(notes.hand(to))).map(move |clue| (to, clue));
        table.others(notes.seat).filter(|_| table.clue_tokens() > 0).flat_map(clues_to)
    }

    /// Those clues, less the many that a quick test shows to mislead.
    pub fn hopeful_clues(&self) -> impl Iterator<Item = (usize, Clue)> {
        let (notes, table) = (self.notes, self.notes.table());
        let next_hand = notes.faces(notes.hand(table.seat_after(notes.seat, 1)) - notes.clued);
        let bluffs = reach(successors(table.playable()), self.holdings.clued);
        let linked = reach(table.playable(), self.in_sight | self.holdings.clued);
        let plays = (linked | bluffs.only_if(next_hand.intersects(table.playable()))) & table.useful();
        let may_save_any = !table.may_discard() || notes.chop(notes.seat).is_none();
        self.clues().filter(move |&(to, clue)| may_save_any || self.may_make_sense(to, clue, plays))
    }

    /// Whether a clue may be a fix or a stall, or its focus be among `plays`, be saved, or be shown as trash.
    fn may_make_sense(&self, to: usize, clue: Clue, plays: CardSet) -> bool {
        let (notes, table, chop) = (self.notes, self.notes.table(), self.notes.chop(to));
        let fitting = table.variant().touched_by(clue);
        let fresh = notes.unprotected(to).matching(|id| notes.shown[id].intersects(fitting));
        let Some(focus) = chop.filter(|&chop| fresh.contains(chop)).or(fresh.newest()) else { return true };
        let saves = table.critical() | CardSet::of_rank(2).only_if(clue == Clue::Rank(2));
        let faces = if clue == Clue::Rank(1) { notes.faces(fresh) } else { notes.shown[focus] };
        let needs_fix = |id| !notes.believed[id].intersects(notes.shown[id] - self.holdings.clued_twice);
        faces.intersects(plays | saves.only_if(chop == Some(focus)))
            || clue == Clue::Rank(5)
            || (notes.known(to, focus) & fitting).is_subset(table.trash() | self.holdings.clued)
            || (notes.hand(to) & notes.clued).iter().any(needs_fix)
    }

    /// Whether some clue that touches a card of the seat `to` passes `test`.
    pub(super) fn has_clue_on(&self, to: usize, id: CardId, test: impl Fn(&ClueOutcome) -> bool) -> bool {
        let clues = self.notes.table().clues_touching(self.notes.shown[id]);
        clues.into_iter().any(|clue| self.try_clue(to, clue, &test) == Some(true))
    }

    /// Whether a clue would have a partner try a card that does not play, now or later, or stop a 1 that is needed.
    fn endangers(&self, outcome: &ClueOutcome) -> bool {
        let (before, after) = (self.notes, outcome.after);
        let is_harmed = |id| match before.face(id).map(|face| (after.status(id, face), face)) {
            Some((NoteStatus::WillMisplay, face)) => before.status(id, face) != NoteStatus::WillMisplay,
            Some((NoteStatus::Trash, face)) if after.stopped.contains(id) => {
                !before.stopped.contains(id) && !self.holdings.clued_twice.contains(face)
            }
            Some((NoteStatus::Mistaken, _)) => (after.told - before.told).contains(id),
            _ => false,
        };
        outcome.changed.iter().any(is_harmed)
    }

    /// Whether a clue would be misread, or well might.
    pub fn misleads(&self, outcome: &ClueOutcome) -> bool {
        outcome.signal == Signal::OddClue
            || self.is_doubtful_fix(outcome)
            || self.touches_unseen_finesse(outcome)
            || self.is_ambiguous(outcome)
            || self.endangers(outcome)
    }

    /// Seats that see no mistake to fix would take a clue with a new card for a play clue.
    fn is_doubtful_fix(&self, outcome: &ClueOutcome) -> bool {
        let (notes, fresh) = (self.notes, outcome.after.clued - self.notes.clued);
        let will_misplay = |(id, face)| notes.status(id, face) == NoteStatus::WillMisplay;
        outcome.signal == Signal::FixClue
            && notes.faces(fresh).intersects(notes.table().useful() - notes.table().playable())
            && !self.cards(outcome.to).any(will_misplay)
    }

    /// A holder that knows a card to be finessed looks for the focus among its other cards, and will play that card
    /// even if a copy is clued.
    fn touches_unseen_finesse(&self, outcome: &ClueOutcome) -> bool {
        let (before, fresh) = (self.notes, outcome.after.clued - self.notes.clued);
        let unseen = before.maybe_finessed(CardId::MAX) - before.finessed;
        !unseen.is_empty() && before.faces(unseen).intersects(before.faces(fresh))
    }

    /// Whether a seat that the clue calls on could take some other card to be meant.
    fn is_ambiguous(&self, outcome: &ClueOutcome) -> bool {
        let (before, after) = (self.notes, outcome.after);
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
            let unclued = hand - after.clued - before.finessed;
            let layers = unclued.newest_first().take_while(|&id| before.shown[id].intersects(table.playable()));
            let tried = (hand & after.clued) | unclued.newest_first().take(layers.count() + 1).collect();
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
        let (before, after, next) = (self.notes, outcome.after, outcome.after.table().to_move());
        let blind = |seat| (after.finessed - before.finessed) & after.hand(seat);
        if outcome.signal == Signal::Bluff {
            let connects = |link: &ChainLink| blind(next).contains(link.id) && after.face(link.id) == Some(link.card);
            // A bluff has to show at once, so no save may come first.
            return after.links.iter().any(connects) || after.chop_to_save(next).is_some();
        }
        let is_target = |it: &Promise| after.bluff_targets(it).intersects(after.known(outcome.to, it.focus));
        let are_both_blind = next != outcome.to && !blind(next).is_empty() && !blind(outcome.to).is_empty();
        are_both_blind && after.promises.last().is_some_and(is_target)
    }

    /// Whether a clue newly touches a copy of a card that the team has, or two copies of one.
    pub(super) fn touches_copy(&self, outcome: &ClueOutcome) -> bool {
        let (notes, fresh) = (self.notes, outcome.after.clued - self.notes.gotten());
        let useful = fresh.matching(|id| notes.shown[id].intersects(notes.table().useful()));
        notes.faces(useful).intersects(self.holdings.clued) || notes.faces(useful).len() < useful.len()
    }

    /// Whether it touches a copy, though another clue gets the same focus and touches none.
    pub(super) fn has_cleaner_twin(&self, outcome: &ClueOutcome) -> bool {
        let focus_of = |it: &ClueOutcome| {
            let is_focus = |&id: &CardId| it.after.sources[id] != self.notes.sources[id];
            (it.after.clued - self.notes.clued).iter().find(is_focus).filter(|_| it.signal != Signal::ChopMove)
        };
        let is_cleaner = |twin: &ClueOutcome| !self.touches_copy(twin) && !self.misleads(twin);
        let has_twin = |focus| self.has_clue_on(outcome.to, focus, |it| focus_of(it) == Some(focus) && is_cleaner(it));
        self.touches_copy(outcome) && focus_of(outcome).is_some_and(has_twin)
    }
}
