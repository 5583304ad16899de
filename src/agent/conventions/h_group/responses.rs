//! What plays and discards mean, and what they show of the clues before them.

use super::notes::{HGroupNotes, NoteSource, Signal};
use super::promise::{ChainLink, LinkKind, Promise};
use crate::agent::cards::{prefer, successors};
use crate::game::{Card, CardId, CardIds, CardSet, View};

impl HGroupNotes {
    /// A seat that lets its turn pass was not finessed for anything that was playable.
    pub(super) fn note_pass(&mut self, seat: usize, playable: CardSet) {
        // A receiver that waits for others has not yet looked at its own hand.
        let is_asked = |promise: &&mut Promise| promise.receiver != seat || promise.is_on_receiver;
        self.promises.iter_mut().filter(is_asked).for_each(|promise| promise.passed[seat] |= playable);
    }

    pub(super) fn read_play(&mut self, seat: usize, id: CardId, card: Card, view: &View) -> Signal {
        let playable = self.table().playable();
        let (was_foreseen, is_blind) = (self.believed[id].is_subset(playable), !self.clued.contains(id));
        let is_called = self.links.iter().any(|link| link.id == id);
        let answers = (is_called || (is_blind && !was_foreseen)) && self.read_response(seat, id, card);
        if !answers && !is_blind && !self.is_on_path(seat, id) {
            self.note_pass(seat, playable);
        }
        self.read_order_of_ones(seat, id);
        self.look_at(view);
        self.work_out_beliefs();
        match () {
            () if answers && is_blind => Signal::BlindPlay,
            () if answers || was_foreseen => Signal::Play,
            () => Signal::OddPlay,
        }
    }

    /// Whether the mover may have played the card to see if it is the one that a promise needs.
    fn is_on_path(&self, seat: usize, id: CardId) -> bool {
        let needs = |promise: &Promise| {
            let focus = self.face(promise.focus).map_or(promise.readings, CardSet::of);
            promise.focus != id && promise.giver() != seat && successors(self.believed[id]).intersects(focus)
        };
        self.promises.iter().any(needs)
    }

    /// Narrows the promise that a play answers, if there is one.
    fn read_response(&mut self, seat: usize, id: CardId, card: Card) -> bool {
        let table = *self.table();
        let next = successors(CardSet::of(card));
        let linked = self.links.iter().find(|link| link.id == id).map(|link| link.focus);
        let is_right_after = |promise: &Promise| promise.age(table.turn()) == 0;
        let may_explain = |promise: &Promise| {
            let focus = self.face(promise.focus).map_or(table.possible(promise.focus), CardSet::of);
            promise.giver() != seat
                && promise.unclued.contains(id)
                && (is_right_after(promise) || next.intersects(focus))
        };
        let place = match linked {
            Some(focus) => self.promises.iter().position(|promise| promise.focus == focus),
            None => self.promises.iter().rposition(may_explain),
        };
        let Some(place) = place else { return false };
        let promise = self.promises[place];
        let links = self.links.iter().filter(|link| link.id == id && link.focus == promise.focus);
        let through: CardSet = links.clone().map(|link| link.reading).collect();
        let mut expected: CardSet = links.filter(|link| link.card == card).map(|link| link.reading).collect();
        let is_blind_at_once = is_right_after(&promise) && !self.clued.contains(id);
        if is_blind_at_once && seat != promise.receiver {
            // A bluff is a simpler reading than one that asks the receiver for a blind play too.
            let by_receiver = |link: &&ChainLink| {
                link.focus == promise.focus
                    && link.kind == LinkKind::Finesse
                    && self.hand(promise.receiver).contains(link.id)
            };
            expected -= self.links.iter().filter(by_receiver).map(|link| link.reading).collect();
        }
        let known = self.known(promise.receiver, promise.focus);
        let readings = match () {
            () if !expected.is_empty() => expected,
            () if through.is_empty() && known.intersects(next) => next,
            () if is_blind_at_once => {
                let one_away = prefer(known & (table.useful() - table.playable()), successors(table.playable()));
                self.promises.remove(place);
                self.told -= CardIds::of(promise.focus);
                self.say(promise.focus, one_away, NoteSource { signal: Signal::Bluff, ..promise.source });
                return true;
            }
            () => through,
        };
        self.promises[place] = Promise { readings, saves: CardSet::EMPTY, ..promise };
        self.told |= CardIds::of(promise.focus);
        self.say(promise.focus, readings, NoteSource { signal: Signal::Finesse, ..promise.source });
        true
    }

    /// Skipping one of several 1s moves the next seat's chop, skipping two that of the seat after, and so on.
    fn read_order_of_ones(&mut self, seat: usize, id: CardId) {
        if let Some(chop) = self.chop_moved_by_playing(seat, id) {
            self.move_chop(CardIds::of(chop), self.source(Signal::ChopMove));
        }
    }

    pub fn chop_moved_by_playing(&self, seat: usize, id: CardId) -> Option<CardId> {
        let skipped = self.ones_in_order(self.plays(seat)).position(|one| one == id)?;
        let is_signal = (1..self.table().players()).contains(&skipped) && !self.is_ending();
        is_signal.then(|| self.chop(self.table().seat_after(seat, skipped))).flatten()
    }

    pub(super) fn read_misplay(&mut self, id: CardId, view: &View) -> Signal {
        self.give_up_promises_through(id);
        self.look_at(view);
        self.work_out_beliefs();
        Signal::OddPlay
    }

    /// Their foci keep their notes, but nobody goes on looking for the missing card.
    pub(super) fn give_up_promises_through(&mut self, id: CardId) {
        let links = &self.links;
        self.promises.retain(|promise| !links.iter().any(|link| link.id == id && link.focus == promise.focus));
    }

    pub(super) fn read_discard(&mut self, seat: usize, id: CardId, card: Card, view: &View) -> Signal {
        let table = *self.table();
        let (is_chop, belief) = (self.chop(seat) == Some(id), self.believed[id]);
        let spare = table.trash()
            | self.faces(self.gotten() - self.hand(seat))
            | self.exact_notes(self.gotten() - CardIds::of(id));
        let is_expected = is_chop || belief.is_subset(spare) || self.is_locked(seat);
        let is_deliberate = self.clued.contains(id) && belief.single() == Some(card) && view.useful().contains(card);
        if let Some(chop) = self.chop_moved_by_discarding(seat, id) {
            self.move_chop(CardIds::of(chop), self.source(Signal::ChopMove));
        }
        if !is_chop && !is_expected && self.unprotected(seat).contains(id) {
            // The mover saw a chop move that these notes missed.
            self.move_chop(self.unprotected(seat).older_than(id), self.source(Signal::ChopMove));
        }
        self.is_early_game &= !is_chop;
        self.note_pass(seat, table.playable());
        self.promises.iter_mut().for_each(|promise| promise.declined[seat] |= table.playable());
        if self.clued.contains(id) && view.useful().contains(card) {
            // A promise that counted on the card is off.
            self.promises.retain(|promise| !successors(CardSet::of(card)).intersects(promise.readings));
        }
        let copy = is_deliberate.then(|| self.copy_shown_by_discard(seat, card)).flatten();
        if let Some(copy) = copy {
            self.say(copy, CardSet::of(card), self.source(Signal::SarcasticDiscard));
        }
        self.look_at(view);
        self.work_out_beliefs();
        match () {
            () if copy.is_some() => Signal::SarcasticDiscard,
            () if is_expected => Signal::Discard,
            () => Signal::OddDiscard,
        }
    }

    /// With no token to warn by, a seat that discards its chop in place of a play moves the next seat's chop.
    pub fn chop_moved_by_discarding(&self, seat: usize, id: CardId) -> Option<CardId> {
        let table = self.table();
        let has_play = !(self.plays(seat) & self.clued).is_empty();
        let is_signal = table.clue_tokens() == 0 && self.chop(seat) == Some(id) && has_play && !self.is_ending();
        is_signal.then(|| self.chop(table.seat_after(seat, 1))).flatten()
    }

    /// A seat throws a known useful card away only if a partner's clued card is the same, or its newest and playable.
    fn copy_shown_by_discard(&self, seat: usize, card: Card) -> Option<CardId> {
        let table = self.table();
        let only = |holder: usize| {
            let fitting =
                (self.hand(holder) & self.clued).matching(|id| (self.known(holder, id) & self.said[id]).contains(card));
            fitting.oldest().filter(|_| fitting.len() == 1)
        };
        let newest = |holder: usize| {
            let fitting = |id| table.playable().contains(card) && table.possible(id).contains(card);
            (self.hand(holder) - self.gotten()).newest().filter(|&id| fitting(id))
        };
        let is_copy = |id: &CardId| self.face(*id) == Some(card);
        let holder = table.others(seat).find(|&other| (self.hand(other) & self.clued).iter().any(|id| is_copy(&id)));
        match holder {
            Some(holder) => only(holder),
            None => table.others(seat).filter_map(newest).find(is_copy).or_else(|| {
                let is_in_sight = self.faces(self.held() - self.hand(seat)).contains(card);
                let may_be_clued =
                    (self.hand(self.seat) & self.clued).iter().any(|id| table.possible(id).contains(card));
                let own = if may_be_clued { only(self.seat) } else { newest(self.seat) };
                own.filter(|_| seat != self.seat && !is_in_sight)
            }),
        }
    }
}
