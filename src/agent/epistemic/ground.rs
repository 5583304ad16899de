//! The beliefs that the whole table shares. They follow from public events alone.

use super::Reasoning;
use super::conventions::{Announcement, Convention, Hint, Setting, finesse_card, read_clue};
use super::notes::Notes;
use super::trust::Trust;
use crate::agent::playbook::cards::{indexes, reach, successors};
use crate::agent::playbook::common::LAST_DRAWS;
use crate::game::{Card, CardId, CardSet, Event, MAX_PLAYERS, Move, Outcome, Table};
use crate::knowledge::Copies;

/// An announcement, kept until its card is shown so that its giver can be held to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    pub convention: Convention,
    pub cards: CardSet,
    pub giver: u8,
    pub turn: u16,
    /// Whether the clue alone left room for the claim to be false.
    pub risky: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ground {
    pub(super) reasoning: Reasoning,
    pub(super) notes: [Notes; MAX_PLAYERS],
    /// By card id.
    pub(super) claims: [Option<Claim>; 64],
    pub(super) trust: Trust,
    /// For each seat, the card of a play clue given since its last turn, which may be a finesse.
    pub(super) fresh_promise: [Option<CardId>; MAX_PLAYERS],
    /// For each seat, the cards that it is expected to play, now or once others have been.
    pub(super) queued: [u8; MAX_PLAYERS],
    /// How a clue by the seat to move would be read.
    pub(super) setting: Setting,
    pub(super) last_event: Option<Event>,
    /// Seats that lost their trust in the move being followed.
    doubted: u8,
}

impl Ground {
    /// Starts from a deal or from a bare position, whose clued cards are taken at face value.
    pub fn new(table: &Table, reasoning: Reasoning) -> Ground {
        let mut ground = Ground {
            reasoning,
            notes: Default::default(),
            claims: [None; 64],
            trust: Trust::new(reasoning == Reasoning::Conventions),
            fresh_promise: [None; MAX_PLAYERS],
            queued: [0; MAX_PLAYERS],
            setting: Setting::default(),
            last_event: None,
            doubted: 0,
        };
        for seat in 0..table.players() {
            for (index, &id) in table.hand(seat).iter().enumerate() {
                ground.notes[seat].push(table.possible(id));
                ground.notes[seat].touched |= u8::from(table.is_touched(id)) << index;
            }
        }
        ground.settle(table);
        ground
    }

    /// Follows a move; `table` is the table after it.
    #[inline]
    pub fn follow(&mut self, event: &Event, table: &Table) {
        match (event.outcome, event.action) {
            (Outcome::Clued { to, clue, touched }, _) => {
                self.follow_clue(
                    event.seat,
                    to,
                    Hint { clue, fitting: table.variant().touched_by(clue), touched },
                    table,
                );
            }
            (_, Move::Play(index) | Move::Discard(index)) => self.follow_card(event, index.into(), table),
            _ => {}
        }
        self.fresh_promise[event.seat] = None;
        self.last_event = Some(*event);
        self.settle(table);
    }

    #[inline]
    pub(super) fn setting_for(&self, giver: usize, to: usize) -> Setting {
        Setting { binding: self.trust.holds(giver) && self.trust.holds(to), ..self.setting }
    }

    #[inline]
    fn follow_clue(&mut self, giver: usize, to: usize, hint: Hint, table: &Table) {
        let (hand, setting) = (table.hand(to), self.setting_for(giver, to));
        let (after, announcement) = read_clue(&self.notes[to], hand, |id| table.possible(id), hint, &setting);
        self.notes[to] = after;
        // A clue to a seat that ignores the conventions is not meant to follow them.
        if let Some(Announcement { convention, index, cards }) = announcement.filter(|_| self.trust.holds(to)) {
            let id = hand[index];
            let risky = !(table.possible(id) - table.trash()).is_subset(cards);
            self.claims[usize::from(id)] =
                Some(Claim { convention, cards, giver: giver as u8, turn: table.turn() as u16 - 1, risky });
            if convention == Convention::PlayClue && setting.binding && table.players() > 2 {
                self.fresh_promise[to] = Some(id);
            }
        }
    }

    #[inline]
    fn follow_card(&mut self, event: &Event, index: usize, table: &Table) {
        let Some((id, card)) = event.revealed() else { return };
        let seat = event.seat;
        match event.outcome {
            Outcome::Played { .. } if table.players() > 2 => self.follow_finesse(seat, index, card, table),
            Outcome::Discarded { .. } if self.is_odd_discard(seat, index) => self.breach(seat),
            Outcome::Misplayed { .. } if self.is_odd_gamble(seat, index, table) => self.breach(seat),
            _ => {}
        }
        self.notes[seat].remove(index);
        if event.drawn.is_some() {
            self.notes[seat].push(table.variant().cards());
        }
        if let Some(claim) = self.claims[usize::from(id)].take() {
            match claim.cards.contains(card) {
                true if claim.risky => self.trust.confirm(claim.giver.into()),
                true => {}
                false => self.breach(claim.giver.into()),
            }
        }
        let next = &mut self.notes[table.seat_after(seat, 1)];
        if let (true, Some(chop)) = (self.setting.could_clue && self.trust.holds(seat), next.chop()) {
            next.unwarned |= 1 << chop;
        }
    }

    /// A seat that follows the conventions discards no unclued card but its chop, and not that while a promise waits.
    #[inline]
    pub(super) fn is_odd_discard(&self, seat: usize, index: usize) -> bool {
        let (notes, setting) = (&self.notes[seat], &self.setting);
        if notes.touched >> index & 1 != 0 || notes.masks[index].is_subset(setting.trash) {
            return false;
        }
        let waits = |index| notes.belief(index, setting.trash).is_subset(setting.playable);
        notes.chop() != Some(index) || (setting.could_clue && indexes(notes.promised).any(waits))
    }

    /// Before the last draws, a seat that follows the conventions risks no unclued card, unless for a finesse.
    fn is_odd_gamble(&self, seat: usize, index: usize, table: &Table) -> bool {
        let notes = &self.notes[seat];
        let finesse = notes.newest_untouched() == Some(index) && self.fresh_promise.iter().any(Option::is_some);
        notes.touched >> index & 1 == 0 && !finesse && table.deck_left() > LAST_DRAWS
    }

    /// A play of a finesse card, between a play clue and its receiver's turn, says that the clued card comes next.
    fn follow_finesse(&mut self, seat: usize, index: usize, card: Card, table: &Table) {
        let (played, setting) = (CardSet::of(card), self.setting);
        if finesse_card(&self.notes[seat], played, setting.playable, setting.trash) != Some(index) {
            return;
        }
        let blind = self.notes[seat].touched >> index & 1 == 0;
        for to in table.others(seat) {
            let Some(id) = self.fresh_promise[to] else { continue };
            let next = successors(played) & table.possible(id);
            let place = table.hand(to).iter().position(|&held| held == id);
            if let (false, Some(place), Some(claim)) = (next.is_empty(), place, &mut self.claims[usize::from(id)]) {
                // A clued card may have been played for its own sake, so the plain reading stays open.
                let notes = &mut self.notes[to];
                notes.masks[place] =
                    if blind && table.deck_left() > LAST_DRAWS { next } else { notes.masks[place] | next };
                notes.promised |= 1 << place;
                claim.cards |= next;
                claim.convention = Convention::Finesse;
            }
        }
    }

    /// Notes that `seat` broke the conventions. Once it is no longer trusted, beliefs that involve it are dropped.
    #[cold]
    fn breach(&mut self, seat: usize) {
        self.trust.breach(seat);
        if self.trust.holds(seat) {
            return;
        }
        self.fresh_promise = [None; MAX_PLAYERS];
        self.doubted |= 1 << seat;
    }

    /// Brings the beliefs in line with the stacks and discards, and works out what is expected to be played.
    #[inline]
    fn settle(&mut self, table: &Table) {
        let (playable, trash) = (table.playable(), table.trash());
        let alive = Copies::new(table.all_left()).cards();
        if self.doubted != 0 {
            self.drop_doubted_beliefs(table);
        }
        let mut waiting = false;
        for (seat, notes) in self.notes.iter_mut().enumerate().take(table.players()) {
            notes.masks.iter_mut().for_each(|mask| *mask &= alive);
            self.queued[seat] = 0;
            for (index, &id) in table.hand(seat).iter().enumerate() {
                if notes.masks[index].is_empty() {
                    notes.forget(index, table.possible(id) & alive);
                }
                let plays = notes.belief(index, trash).is_subset(playable);
                self.queued[seat] |= u8::from(plays) << index;
                waiting |= plays;
            }
            waiting |= notes.promised != 0;
        }
        let (links, pinned) = self.link_up(table, waiting);
        self.setting = Setting {
            playable,
            trash,
            ready: reach(playable, links) - pinned,
            precious: (table.critical() | CardSet::of_rank(2)) - trash - pinned,
            forced: !table.may_discard(),
            could_clue: table.clue_tokens() > 0,
            binding: false,
        };
    }

    /// Queues the cards that follow on queued cards, and narrows each promise to what can still follow.
    ///
    /// Gives the identities on which the mover can build a play clue, and those that a clued card is believed to be.
    #[inline]
    fn link_up(&mut self, table: &Table, any_queued: bool) -> (CardSet, CardSet) {
        let (playable, trash, mover) = (table.playable(), table.trash(), table.to_move());
        let (mut links, mut mover_links, mut pinned) = (CardSet::EMPTY, CardSet::EMPTY, CardSet::EMPTY);
        let mut linked = [0u8; MAX_PLAYERS];
        // A promise that is vague about the rank waits until the plain links are in.
        let mut narrowing = false;
        loop {
            let (mut grew, mut vague) = (false, false);
            for (seat, notes) in self.notes.iter_mut().enumerate().take(table.players()) {
                for index in indexes((notes.touched | self.queued[seat]) & !linked[seat]) {
                    let (mut belief, ahead) = (notes.belief(index, trash), reach(playable, links));
                    let exact = belief.single().is_some();
                    pinned |= if exact { belief } else { CardSet::EMPTY };
                    if !belief.is_subset(ahead) {
                        if notes.promised >> index & 1 == 0 || !belief.intersects(ahead) {
                            continue;
                        }
                        if !narrowing {
                            vague = true;
                            continue;
                        }
                        belief &= ahead;
                        notes.masks[index] &= ahead | trash;
                        narrowing = false;
                    }
                    linked[seat] |= 1 << index;
                    grew |= !belief.is_subset(links);
                    links |= belief;
                    mover_links |= if exact || seat != mover { belief } else { CardSet::EMPTY };
                }
            }
            if !any_queued || !(grew || vague) {
                break;
            }
            narrowing = !grew;
        }
        self.queued = linked;
        (mover_links, pinned)
    }

    fn drop_doubted_beliefs(&mut self, table: &Table) {
        let doubted = std::mem::take(&mut self.doubted);
        for seat in 0..table.players() {
            self.notes[seat].presumed = 0;
            self.notes[seat].unwarned = 0;
            for (index, &id) in table.hand(seat).iter().enumerate() {
                let giver = self.claims[usize::from(id)].map_or(seat, |claim| claim.giver.into());
                if doubted & (1 << giver | 1 << seat) != 0 {
                    self.notes[seat].forget(index, table.possible(id));
                }
            }
        }
    }
}
