//! What a discard means.

use super::level::Chapter;
use super::notes::{HGroupNotes, Signal};
use crate::agent::cards::successors;
use crate::game::{Card, CardId, CardIds, CardSet, View};

impl HGroupNotes {
    pub(super) fn read_discard(&mut self, seat: usize, id: CardId, card: Card, view: &View) -> Signal {
        let table = *self.table();
        let (is_chop, belief) = (self.chop(seat) == Some(id), self.believed[id]);
        let spare = table.trash()
            | self.faces(self.gotten() - self.hand(seat))
            | self.exact_notes(self.gotten() - CardIds::of(id));
        let is_expected = is_chop || belief.is_subset(spare) || self.is_locked(seat);
        let (moved, is_positional) = (self.chop_moved_by_discarding(seat, id), self.is_positional(seat, id));
        let hinted = self.chop_screamed_for(seat, id);
        let pointed = self.pointed_out_by_discarding(seat, id).filter(|_| is_positional || belief == CardSet::of(card));
        if !self.is_ending() {
            self.weigh_level_by_discard(seat, id, is_expected);
        }
        if let Some(chop) = hinted {
            self.hint_at_chop(chop, self.source_in(Chapter::EmergencyDiscards, Signal::ChopMove));
            self.moved |= moved.into_iter().collect();
        }
        if !is_chop && !is_expected && !is_positional && self.unprotected(seat).contains(id) {
            // The mover saw a chop move that these notes missed.
            self.move_chop(self.unprotected(seat).older_than(id), self.source(Signal::ChopMove));
        }
        self.is_early_game &= !is_chop;
        self.note_pass(seat, table.playable());
        self.promises.iter_mut().for_each(|promise| promise.declined[seat] |= table.playable());
        if self.clued.contains(id) && view.useful().contains(card) && pointed.is_none() {
            // A promise that counted on the card is off.
            self.promises.retain(|promise| !successors(CardSet::of(card)).intersects(promise.readings));
        }
        match pointed {
            Some(slot) if is_positional => self.point_out(slot, self.ungotten_plays(), Chapter::EndGame),
            Some(copy) => self.point_out(copy, belief, Chapter::SpecialDiscards),
            None => {}
        }
        self.look_at(view);
        self.work_out_beliefs();
        self.must_not_discard = moved.is_some() || self.risks_double_discard(card);
        match () {
            () if pointed.is_some() => Signal::SarcasticDiscard,
            () if is_expected => Signal::Discard,
            () => Signal::OddDiscard,
        }
    }

    /// A seat shows whether it knows of a chop move, of a card that was pointed out to it, and of bluffs.
    fn weigh_level_by_discard(&mut self, seat: usize, id: CardId, is_expected: bool) {
        let (unclued, is_chop) = (self.hand(seat) - self.clued, self.chop(seat) == Some(id));
        let pointed = unclued & self.told & self.plays(seat);
        let (card, weight) = match (pointed.oldest(), (unclued & self.moved).oldest()) {
            (Some(pointed), _) => (Some(pointed), -1),
            (None, Some(moved)) if moved == id && !is_expected => (Some(id), -1),
            _ if !is_expected && self.unprotected(seat).iter().nth(1) == Some(id) => (self.chop(seat), 1),
            (None, moved) => (moved.filter(|_| is_chop), 1),
        };
        if let Some(chapter) = card.and_then(|card| self.sources[card]?.chapter) {
            self.level.weigh(chapter, weight);
        }
        if weight < 0 && card == Some(id) {
            self.moved -= unclued;
        }
        if !(self.next_layers & unclued).is_empty() {
            self.level.weigh(Chapter::Bluffs, 1);
        }
    }

    /// Says what a card is, with no clue. It then counts as clued.
    pub(super) fn point_out(&mut self, id: CardId, cards: CardSet, chapter: Chapter) {
        self.say(id, cards, self.source_in(chapter, Signal::SarcasticDiscard));
        self.told |= CardIds::of(id) - self.clued;
    }

    /// A discard that passes over a play or over trash may be a slip, or rest on a note that its seat never made. Unless
    /// the table is known to scream, it counts only with no token left, and over trash only if clues show that.
    pub fn chop_moved_by_discarding(&self, seat: usize, id: CardId) -> Option<CardId> {
        let chop = self.chop_screamed_for(seat, id)?;
        let (table, clued) = (self.table(), self.hand(seat) & self.clued);
        let is_plain = self.chop(seat) == Some(id) && !(self.plays(seat) & clued).is_empty();
        let has_trash = table.clue_tokens() == 0 && clued.iter().any(|id| table.possible(id).is_subset(table.trash()));
        (is_plain || has_trash || self.level.is_sure_of(Chapter::EmergencyDiscards)).then_some(chop)
    }

    /// The next seat's chop, if the discard is a scream or a shout: it passes over a play, or over known trash.
    fn chop_screamed_for(&self, seat: usize, id: CardId) -> Option<CardId> {
        let (table, clued) = (self.table(), self.hand(seat) & self.clued);
        let (next, trash) = (table.seat_after(seat, 1), self.believed_within(clued, table.trash()));
        let has_play = !(self.plays(seat) & clued).is_empty();
        let is_last_resort = table.clue_tokens() == 0 || (table.clue_tokens() == 1 && self.is_locked(next));
        let is_scream = self.chop(seat) == Some(id) && if has_play { is_last_resort } else { !trash.is_empty() };
        let is_shout = has_play && trash.contains(id);
        let is_signal = (is_scream || is_shout) && self.may_move_chop(Chapter::EmergencyDiscards);
        self.chop(next).filter(|_| is_signal && !self.needs_token(seat))
    }

    /// Whether a discard only earns the token with which the next seat will save the chop of the seat after it.
    fn needs_token(&self, seat: usize) -> bool {
        let table = self.table();
        let [next, after] = [1, 2].map(|steps| table.seat_after(seat, steps));
        let is_worth = |seat, cards: CardSet| self.chop(seat).and_then(|id| self.face(id)).map(|it| cards.contains(it));
        // The seat after cannot see its chop, and so goes by whether the next seat's is worth a scream.
        let needs_save = is_worth(after, table.critical() | table.playable());
        let is_for_after = needs_save.unwrap_or(is_worth(next, table.useful()) == Some(false));
        table.clue_tokens() == 0 && after != seat && self.is_idle(after) && self.chop(after).is_some() && is_for_after
    }

    /// The partner's card that a discard points out.
    pub(super) fn pointed_out_by_discarding(&self, seat: usize, id: CardId) -> Option<CardId> {
        if self.is_positional(seat, id) {
            return self.in_same_slot(seat, id);
        }
        let is_deliberate = |&card: &Card| self.gotten().contains(id) && self.table().useful().contains(card);
        self.copy_shown_by_discard(seat, id, self.believed[id].single().filter(is_deliberate)?)
    }

    /// A misplay points at a slot as a discard does, unless the mover could have hoped for a play.
    pub(super) fn pointed_out_by_misplaying(&self, seat: usize, id: CardId) -> Option<CardId> {
        let table = self.table();
        let is_wanton =
            self.unprotected(seat).contains(id) && !self.faces(self.hand(seat)).intersects(table.playable());
        let is_affordable = table.lives_left() > 2 || table.deck_left() == 0;
        let is_positional = self.level.has(Chapter::EndGame) && table.deck_left() <= table.players();
        self.in_same_slot(seat, id).filter(|_| is_wanton && is_affordable && is_positional)
    }

    /// In the last draws, giving up an unclued card other than the chop points at the same slot of another hand.
    pub(super) fn is_positional(&self, seat: usize, id: CardId) -> bool {
        let (table, chop) = (self.table(), self.chop(seat));
        let is_plain_trash = |id| table.possible(id).is_subset(table.trash());
        self.level.has(Chapter::EndGame)
            && table.deck_left() <= table.players()
            && self.unprotected(seat).contains(id)
            && chop.is_some_and(|chop| chop != id && (is_plain_trash(chop) || !is_plain_trash(id)))
    }

    /// The playable identities that no seat is about to play.
    pub(super) fn ungotten_plays(&self) -> CardSet {
        self.table().playable() - self.faces(self.on_their_way()) - self.exact_notes(self.clued & self.hand(self.seat))
    }

    /// The card in the same slot as `id`, from the newest: the last one in turn order that plays, or else the own.
    fn in_same_slot(&self, seat: usize, id: CardId) -> Option<CardId> {
        let (table, slot) = (self.table(), self.hand(seat).newest_first().position(|held| held == id)?);
        let wanted = self.ungotten_plays();
        let in_slot = |holder: usize| self.hand(holder).newest_first().nth(slot);
        let plays = |id: &CardId| self.face(*id).is_some_and(|face| wanted.contains(face));
        let own = in_slot(self.seat).filter(|&id| seat != self.seat && self.believed[id].intersects(wanted));
        table.others(seat).filter_map(in_slot).filter(plays).last().or(own)
    }

    /// A seat throws a known useful card away only if a partner holds its copy: as a clued card, or else as the newest
    /// unclued one. A card that plays may also lie behind others that do.
    fn copy_shown_by_discard(&self, seat: usize, id: CardId, card: Card) -> Option<CardId> {
        let (table, plays) = (self.table(), self.table().playable().contains(card));
        let holds = |ids: CardIds| self.faces(ids - CardIds::of(id)).contains(card);
        let only = |holder: usize| {
            let fitting =
                (self.hand(holder) & self.clued).matching(|id| (self.known(holder, id) & self.said[id]).contains(card));
            fitting.oldest().filter(|_| fitting.len() == 1 && self.level.has(Chapter::Repairs))
        };
        // A seat with no chop may have had to give up a card that does not play.
        let is_sure = table.possible(id).len() == 1 || self.level.is_given;
        let may_be_unclued = self.level.has(Chapter::SpecialDiscards) && (plays || (is_sure && !self.is_locked(seat)));
        let fitting = |holder| (self.hand(holder) - self.gotten()).matching(|id| table.possible(id).contains(card));
        let newest = |holder: usize| fitting(holder).newest().filter(|_| may_be_unclued);
        let leads_to_copy = |&holder: &usize| {
            let is_layer = |face: &Card| *face != card && plays && table.playable().contains(*face);
            fitting(holder).newest_first().filter_map(|id| self.face(id)).find(|face| !is_layer(face)) == Some(card)
        };
        if let Some(holder) = table.others(seat).find(|&other| holds(self.hand(other) & self.clued)) {
            return only(holder);
        }
        let may_be_clued = (self.hand(self.seat) & self.clued).iter().any(|id| table.possible(id).contains(card));
        match table.others(seat).find(leads_to_copy) {
            Some(holder) => newest(holder),
            None if seat == self.seat || holds(self.held()) => None,
            None if may_be_clued => only(self.seat),
            None => newest(self.seat),
        }
    }
}
