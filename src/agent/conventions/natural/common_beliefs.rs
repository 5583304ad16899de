//! The beliefs that the whole table shares. They follow from public events alone.

use super::Reasoning;
use super::announcements::{Announcement, ClueContext, ClueMeaning, ReceivedClue, read_clue};
use super::notes::HandNotes;
use super::signals::Signals;
use crate::agent::cards::{GAMBLING_DECK, reach};
use crate::agent::conventions::special_suits::untouchable;
use crate::game::{ById, CardId, CardSet, Event, MAX_PLAYERS, Move, Outcome, SlotSet, Table};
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
    /// By card id, the identities that a partner would most likely have clued by now.
    pub(super) passed_over: ById<CardSet>,
    /// Whether each seat has played a card on a partner's word.
    has_trusted: [bool; MAX_PLAYERS],
    /// Whether no seat has broken the conventions. Only public evidence counts, so all seats agree on it.
    pub is_spotless: bool,
    /// Whether the last life is staked only on a card that is known to play.
    pub is_wary: bool,
    /// For each seat, the cards that it is expected to play, now or once others have been.
    pub queued: [SlotSet; MAX_PLAYERS],
    /// How a clue by the seat to move would be read.
    pub context: ClueContext,
    pub last_event: Option<Event>,
}

impl CommonBeliefs {
    /// The beliefs before any card is dealt.
    pub fn new(reasoning: Reasoning) -> CommonBeliefs {
        CommonBeliefs {
            reasoning,
            notes: Default::default(),
            claims: [None; 64],
            passed_over: ById([CardSet::EMPTY; 64]),
            has_trusted: Default::default(),
            is_spotless: true,
            is_wary: false,
            queued: Default::default(),
            context: ClueContext::default(),
            last_event: None,
        }
    }

    /// Notes the hands of a deal or of a bare position, whose clues have no history to be read by.
    pub(super) fn take_at_face_value(&mut self, table: &Table) {
        for seat in 0..table.players() {
            table.hand(seat).iter().for_each(|&id| self.notes[seat].masks.push(table.possible(id)));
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

    #[inline]
    fn follow_clue(&mut self, giver: usize, to: usize, received: ReceivedClue, table: &Table) {
        let (hand, context) = (table.hand(to), self.context);
        let (after, announcement) = read_clue(&self.notes[to], hand, |id| table.possible(id), received, &context);
        self.notes[to] = after;
        if let Some(announcement) = announcement.filter(|_| context.binding) {
            self.keep_claim(giver, hand, announcement, table);
        }
    }

    #[inline]
    fn keep_claim(&mut self, giver: usize, hand: &[CardId], announcement: Announcement, table: &Table) {
        let (Announcement { meaning, index, cards }, turn) = (announcement, table.turn() as u16 - 1);
        self.claims[usize::from(hand[index])] = Some(Claim { meaning, cards, giver: giver as u8, turn });
    }

    #[inline]
    fn follow_card(&mut self, event: &Event, index: usize, table: &Table) {
        let Some((id, card)) = event.revealed() else { return };
        let (seat, next) = (event.seat, table.seat_after(event.seat, 1));
        let is_discard = matches!(event.action, Move::Discard(_));
        let scream = self.context.scream(&self.notes[seat], index, &self.notes[next]).filter(|_| is_discard);
        match event.outcome {
            Outcome::Discarded { .. } if scream.is_none() && self.is_odd_discard(seat, index) => {
                self.is_spotless = false
            }
            Outcome::Misplayed { .. } if self.is_odd_gamble(seat, index, table) => self.is_spotless = false,
            _ => {}
        }
        if let Some(claim) = self.claims[usize::from(id)].take() {
            self.is_spotless &= claim.cards.contains(card);
            self.has_trusted[seat] |= !is_discard && claim.meaning.calls_for_play();
        }
        self.notes[seat].remove(index);
        if event.drawn.is_some() {
            self.notes[seat].masks.push(table.variant().cards());
        }
        match scream {
            Some(scream) => {
                self.notes[next].accept(scream);
                self.keep_claim(seat, table.hand(next), scream, table);
            }
            None if self.context.could_clue && self.context.binding => self.note_silence(next, is_discard, table),
            None => {}
        }
    }

    /// A partner with a token would have saved a critical chop, and would have clued a playable card rather than discard.
    #[inline]
    fn note_silence(&mut self, holder: usize, is_discard: bool, table: &Table) {
        let (notes, hand) = (&mut self.notes[holder], table.hand(holder));
        let Some(chop) = notes.chop() else { return };
        notes.unwarned |= SlotSet::of(chop);
        self.passed_over[hand[chop]] |= self.context.critical;
        for index in notes.untouched().only_if(is_discard).iter() {
            self.passed_over[hand[index]] |= self.context.playable;
        }
    }

    /// A seat that follows the conventions discards no unclued card but its chop, and not that while a promise waits.
    #[inline]
    pub(super) fn is_odd_discard(&self, seat: usize, index: usize) -> bool {
        let (notes, context) = (&self.notes[seat], &self.context);
        if notes.touched.contains(index) || notes.masks[index].is_subset(context.trash) {
            return false;
        }
        let waiting = notes.promised & notes.plays(context.playable, context.trash);
        notes.chop() != Some(index) || (context.could_clue && !waiting.is_empty())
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
        let (mut waiting, mover) = (false, table.to_move());
        for (seat, notes) in self.notes.iter_mut().enumerate().take(table.players()) {
            notes.masks.narrow(SlotSet::EMPTY, alive, alive);
            for index in notes.masks.within(CardSet::EMPTY).iter() {
                notes.forget(index, table.possible(table.hand(seat)[index]) & alive);
            }
            self.queued[seat] = notes.plays(playable, trash);
            waiting |= !(self.queued[seat] | notes.promised).is_empty();
        }
        let has_play = !self.queued[mover].is_empty();
        let (links, pinned) = self.link_up(table, waiting);
        let has_all_trust = self.has_trusted[..table.players()].iter().all(|&it| it);
        let has_signals = self.is_binding() && self.is_spotless && Signals::are_in_use(table, has_all_trust);
        let worth_saving = if has_signals { table.useful() } else { table.critical() | CardSet::of_rank(2) };
        self.context = ClueContext {
            playable,
            trash,
            ready: reach(playable, links) - pinned,
            critical: table.critical(),
            precious: worth_saving - trash - pinned,
            signals: if has_signals { Signals::of(table, &self.notes[mover], has_play) } else { Signals::default() },
            forced: !table.may_discard(),
            could_clue: table.clue_tokens() > 0,
            has_tempo_clues: !table.variant().is_plain_but_for_rainbows(),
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
