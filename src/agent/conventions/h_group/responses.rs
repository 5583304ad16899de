//! What a play means, and what it shows of the clues before it.

use super::level::Chapter;
use super::notes::{HGroupNotes, NoteSource, Signal};
use super::promise::{ChainLink, LinkKind, Promise};
use crate::agent::cards::{avoid, prefer, reach, successors};
use crate::game::{Card, CardId, CardIds, CardSet, View};

impl HGroupNotes {
    /// A seat that lets its turn pass was not finessed for anything that was playable.
    pub(super) fn note_pass(&mut self, seat: usize, playable: CardSet) {
        // A receiver that waits for others has not yet looked at its own hand.
        // Nor can one play blind while some reading of its card has yet to become playable.
        let is_waiting = !(self.hand(seat) & self.finessed).is_empty() && (self.plays(seat) & self.finessed).is_empty();
        let is_asked = |promise: &&mut Promise| promise.receiver != seat || (promise.is_on_receiver && !is_waiting);
        self.promises.iter_mut().filter(is_asked).for_each(|promise| promise.passed[seat] |= playable);
    }

    pub(super) fn read_play(&mut self, seat: usize, id: CardId, card: Card, view: &View) -> Signal {
        let playable = self.table().playable();
        let (was_foreseen, is_blind) = (self.believed[id].is_subset(playable), !self.clued.contains(id));
        let is_called = self.links.iter().any(|link| link.id == id);
        let is_anxious = self.anxiety_play(seat) == Some(id);
        self.weigh_level_by_play(id, is_called);
        if is_blind && self.told.contains(id) {
            self.read_layer(seat, id, card);
        }
        let answers = (is_called || (is_blind && !was_foreseen)) && self.read_response(seat, id, card);
        if !answers && !is_blind && !self.is_on_path(seat, id) {
            self.note_pass(seat, playable);
        }
        self.read_order_of_ones(seat, id);
        self.look_at(view);
        self.work_out_beliefs();
        match () {
            () if answers && is_blind => Signal::BlindPlay,
            () if answers || was_foreseen || is_anxious => Signal::Play,
            () => Signal::OddPlay,
        }
    }

    /// A blind play shows what its seat knows: of finesses, of discards that point out a card, and of bluffs.
    fn weigh_level_by_play(&mut self, id: CardId, is_called: bool) {
        match self.sources[id].and_then(|source| source.chapter) {
            _ if self.clued.contains(id) || self.is_ending() => {}
            Some(chapter) if self.told.contains(id) => self.level.weigh(chapter, 1),
            _ if is_called => self.level.weigh(Chapter::Finesses, 1),
            _ if self.next_layers.contains(id) => self.level.weigh(Chapter::Bluffs, -2),
            _ => {}
        }
    }

    /// A seat that was passed a card by a discard, and finds another in its place, goes on to the next.
    fn read_layer(&mut self, seat: usize, id: CardId, card: Card) {
        let (sought, source) = (self.said[id], self.sources[id]);
        let next = self.unprotected(seat).older_than(id).matching(|id| self.table().possible(id).intersects(sought));
        if let Some((next, source)) = next.newest().zip(source).filter(|_| !sought.contains(card)) {
            self.say(next, sought, source);
            self.told |= CardIds::of(next);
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
        let known = self.known(promise.receiver, promise.focus);
        let targets = known & self.bluff_targets(&promise);
        if is_blind_at_once && seat != promise.receiver && !targets.is_empty() {
            // A bluff is a simpler reading than one that asks the receiver for a blind play too.
            let by_receiver = |link: &&ChainLink| {
                link.focus == promise.focus
                    && link.kind == LinkKind::Finesse
                    && self.hand(promise.receiver).contains(link.id)
            };
            expected -= self.links.iter().filter(by_receiver).map(|link| link.reading).collect();
        }
        if is_blind_at_once && expected.is_empty() && !known.intersects(next) {
            self.next_layers |= self.unprotected(seat).older_than(id).newest().into_iter().collect();
        }
        let is_bluff =
            is_blind_at_once && self.level.has(Chapter::Bluffs) && (!targets.is_empty() || through.is_empty());
        let readings = match () {
            // A card that connects may also be a layer over one that connects in another suit.
            () if !expected.is_empty() => expected | through.only_if(!is_bluff && seat != promise.receiver),
            () if through.is_empty() && known.intersects(next) => next,
            () if is_bluff || (is_blind_at_once && through.is_empty()) => {
                let gotten = self.gotten_elsewhere(promise.giver(), promise.receiver, promise.focus);
                let one_away = prefer(known & (table.useful() - table.playable()), avoid(targets, gotten));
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

    /// What the focus of a bluff may be: one card away from playable, not counting those that are clued.
    pub(super) fn bluff_targets(&self, promise: &Promise) -> CardSet {
        let table = self.table();
        let clued = self.known_to_both(promise.clued - CardIds::of(promise.focus), promise.giver(), promise.receiver);
        (reach(successors(table.playable()), clued) & table.useful()).only_if(self.level.has(Chapter::Bluffs))
    }

    /// Skipping one of several 1s moves the next seat's chop, skipping two that of the seat after, and so on.
    fn read_order_of_ones(&mut self, seat: usize, id: CardId) {
        if let Some(chop) = self.chop_moved_by_playing(seat, id) {
            self.move_chop(CardIds::of(chop), self.source_in(Chapter::ChopMoves, Signal::ChopMove));
        }
    }

    pub fn chop_moved_by_playing(&self, seat: usize, id: CardId) -> Option<CardId> {
        let skipped = self.ones_in_order(self.plays(seat)).position(|one| one == id)?;
        let is_signal = (1..self.table().players()).contains(&skipped) && self.may_move_chop(Chapter::ChopMoves);
        is_signal.then(|| self.chop(self.table().seat_after(seat, skipped))).flatten()
    }

    pub(super) fn read_misplay(&mut self, seat: usize, id: CardId, card: Card, view: &View) -> Signal {
        if self.links.iter().any(|link| link.focus == id && link.reading == card && link.kind == LinkKind::Finesse) {
            // It did not wait for a blind play.
            self.level.weigh(Chapter::Finesses, -1);
        }
        if self.next_layers.contains(id) {
            self.weigh_level_by_play(id, self.finessed.contains(id));
        }
        if let Some(pointed) = self.pointed_out_by_misplaying(seat, id) {
            self.point_out(pointed, self.ungotten_plays(), Chapter::EndGame);
        }
        self.give_up_promises_through(id);
        self.look_at(view);
        self.work_out_beliefs();
        self.must_not_discard = self.risks_double_discard(card);
        Signal::OddPlay
    }

    /// Their foci keep their notes, but nobody goes on looking for the missing card.
    pub(super) fn give_up_promises_through(&mut self, id: CardId) {
        let links = &self.links;
        self.promises.retain(|promise| !links.iter().any(|link| link.id == id && link.focus == promise.focus));
    }
}
