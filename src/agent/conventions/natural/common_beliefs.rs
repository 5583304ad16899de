//! The beliefs that the whole table shares. They follow from public events alone.

use super::Reasoning;
use super::announcements::{Announcement, ClueContext, ClueMeaning, ReceivedClue, read_clue};
use super::notes::HandNotes;
use crate::agent::cards::{GAMBLING_DECK, reach};
use crate::agent::conventions::special_suits::untouchable;
use crate::game::{CardId, CardSet, Event, MAX_PLAYERS, Move, Outcome, SlotSet, Table};
use crate::knowledge::Copies;

/// An announcement, kept until its card is shown so that its giver can be held to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    pub meaning: ClueMeaning,
    pub cards: CardSet,
    pub giver: u8,
    pub turn: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CommonBeliefs {
    pub reasoning: Reasoning,
    pub notes: [HandNotes; MAX_PLAYERS],
    /// By card id.
    pub(super) claims: [Option<Claim>; 64],
    /// Whether no seat has broken the conventions. Only public evidence counts, so all seats agree on it.
    pub is_spotless: bool,
    /// For each seat, the cards that it is expected to play, now or once others have been.
    pub queued: [SlotSet; MAX_PLAYERS],
    /// How a clue by the seat to move would be read.
    pub(super) context: ClueContext,
    pub last_event: Option<Event>,
}

impl CommonBeliefs {
    /// The beliefs before any card is dealt.
    pub fn new(reasoning: Reasoning) -> CommonBeliefs {
        CommonBeliefs {
            reasoning,
            notes: Default::default(),
            claims: [None; 64],
            is_spotless: true,
            queued: Default::default(),
            context: ClueContext::default(),
            last_event: None,
        }
    }

    /// Notes the hands of a deal or of a bare position, whose clues have no history to be read by.
    pub(super) fn take_at_face_value(&mut self, table: &Table) {
        for seat in 0..table.players() {
            table.hand(seat).iter().for_each(|&id| self.notes[seat].push(table.possible(id)));
            self.notes[seat].touched = table.touched(seat);
        }
        self.settle(table);
    }

    /// Follows a move; `table` is the table after it.
    #[inline]
    pub fn follow(&mut self, event: &Event, table: &Table) {
        match (event.outcome, event.action) {
            (Outcome::Clued { to, clue, touched }, _) => {
                self.follow_clue(event.seat, to, ReceivedClue::new(table.variant(), clue, touched), table);
            }
            (_, Move::Play(index) | Move::Discard(index)) => self.follow_card(event, index.into(), table),
            _ => {}
        }
        self.last_event = Some(*event);
        self.settle(table);
    }

    /// Whether clues mean more than they say.
    #[inline]
    pub fn is_binding(&self) -> bool {
        self.reasoning == Reasoning::Conventions
    }

    /// What the move before `table` announced about a card of `seat`: its hand index, and what it may be.
    pub fn latest_announcement(&self, table: &Table, seat: usize) -> Option<(usize, CardSet)> {
        let latest = |&id: &CardId| self.claims[usize::from(id)].filter(|it| usize::from(it.turn) + 1 == table.turn());
        table.hand(seat).iter().enumerate().find_map(|(index, id)| Some((index, latest(id)?.cards)))
    }

    #[inline]
    fn follow_clue(&mut self, giver: usize, to: usize, received: ReceivedClue, table: &Table) {
        let (hand, context) = (table.hand(to), self.context);
        let (after, announcement) = read_clue(&self.notes[to], hand, |id| table.possible(id), received, &context);
        self.notes[to] = after;
        if let Some(Announcement { meaning, index, cards }) = announcement.filter(|_| context.binding) {
            let id = hand[index];
            self.claims[usize::from(id)] =
                Some(Claim { meaning, cards, giver: giver as u8, turn: table.turn() as u16 - 1 });
        }
    }

    #[inline]
    fn follow_card(&mut self, event: &Event, index: usize, table: &Table) {
        let Some((id, card)) = event.revealed() else { return };
        let seat = event.seat;
        match event.outcome {
            Outcome::Discarded { .. } if self.is_odd_discard(seat, index) => self.is_spotless = false,
            Outcome::Misplayed { .. } if self.is_odd_gamble(seat, index, table) => self.is_spotless = false,
            _ => {}
        }
        self.notes[seat].remove(index);
        if event.drawn.is_some() {
            self.notes[seat].push(table.variant().cards());
        }
        if self.claims[usize::from(id)].take().is_some_and(|claim| !claim.cards.contains(card)) {
            self.is_spotless = false;
        }
        let next = &mut self.notes[table.seat_after(seat, 1)];
        if let (true, Some(chop)) = (self.context.could_clue && self.context.binding, next.chop()) {
            next.unwarned |= SlotSet::of(chop);
        }
    }

    /// A seat that follows the conventions discards no unclued card but its chop, and not that while a promise waits.
    #[inline]
    pub(super) fn is_odd_discard(&self, seat: usize, index: usize) -> bool {
        let (notes, context) = (&self.notes[seat], &self.context);
        if notes.touched.contains(index) || notes.masks[index].is_subset(context.trash) {
            return false;
        }
        let waits = |index| notes.belief(index, context.trash).is_subset(context.playable);
        notes.chop() != Some(index) || (context.could_clue && notes.promised.iter().any(waits))
    }

    /// Before the last draws, a seat that follows the conventions risks no unclued card.
    fn is_odd_gamble(&self, seat: usize, index: usize, table: &Table) -> bool {
        !self.notes[seat].touched.contains(index) && table.deck_left() > GAMBLING_DECK
    }

    /// Brings the beliefs in line with the stacks and discards, and works out what is expected to be played.
    #[inline]
    fn settle(&mut self, table: &Table) {
        let (playable, trash) = (table.playable(), table.trash());
        let alive = Copies::new(table.all_left()).cards();
        let mut waiting = false;
        for (seat, notes) in self.notes.iter_mut().enumerate().take(table.players()) {
            notes.masks.iter_mut().for_each(|mask| *mask &= alive);
            self.queued[seat] = SlotSet::EMPTY;
            for (index, &id) in table.hand(seat).iter().enumerate() {
                if notes.masks[index].is_empty() {
                    notes.forget(index, table.possible(id) & alive);
                }
                let plays = notes.belief(index, trash).is_subset(playable);
                self.queued[seat] |= SlotSet::of(index).only_if(plays);
                waiting |= plays;
            }
            waiting |= !notes.promised.is_empty();
        }
        let (links, pinned) = self.link_up(table, waiting);
        self.context = ClueContext {
            playable,
            trash,
            ready: reach(playable, links) - pinned,
            precious: (table.critical() | CardSet::of_rank(2)) - trash - pinned,
            forced: !table.may_discard(),
            could_clue: table.clue_tokens() > 0,
            has_tempo_clues: !table.variant().is_named(),
            untouchable: untouchable(table.variant()),
            binding: self.is_binding(),
        };
    }

    /// Queues the cards that follow on queued cards, and narrows each promise to what can still follow.
    ///
    /// Gives the identities on which the mover can build a play clue, and those that a clued card is believed to be.
    #[inline]
    fn link_up(&mut self, table: &Table, any_queued: bool) -> (CardSet, CardSet) {
        let (playable, trash, mover) = (table.playable(), table.trash(), table.to_move());
        let (mut links, mut mover_links, mut pinned) = (CardSet::EMPTY, CardSet::EMPTY, CardSet::EMPTY);
        let mut linked = [SlotSet::EMPTY; MAX_PLAYERS];
        // A promise that is vague about the rank waits until the plain links are in.
        let mut narrowing = false;
        loop {
            let (mut grew, mut vague) = (false, false);
            for (seat, notes) in self.notes.iter_mut().enumerate().take(table.players()) {
                for index in ((notes.touched | self.queued[seat]) - linked[seat]).iter() {
                    let (mut belief, ahead) = (notes.belief(index, trash), reach(playable, links));
                    let exact = belief.single().is_some();
                    pinned |= belief.only_if(exact);
                    if !belief.is_subset(ahead) {
                        if !notes.promised.contains(index) || !belief.intersects(ahead) {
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
                    linked[seat] |= SlotSet::of(index);
                    grew |= !belief.is_subset(links);
                    links |= belief;
                    mover_links |= belief.only_if(exact || seat != mover);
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
}
