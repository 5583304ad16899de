//! What public moves ask of each hand under a generated convention.

use arrayvec::ArrayVec;

use super::{Carrier, Convention, Demand, DiscardMeaning, Pointer, Trust};
use crate::agent::rules::{ClueFacts, HandFacts, Marks, Memory, Stall};
use crate::game::{Card, Clue, Event, MAX_HAND, MAX_PLAYERS, Move, Outcome, SlotSet, Table};

/// What has been asked of one hand.
#[derive(Clone, Default)]
pub struct Demands {
    /// The hand indexes to play, in order.
    pub calls: ArrayVec<usize, MAX_HAND>,
    /// Called cards that wait until their holder has moved once.
    waiting: SlotSet,
    kept: SlotSet,
    /// To be discarded.
    pub spare: SlotSet,
}

impl Demands {
    pub fn called(&self) -> SlotSet {
        self.calls.iter().fold(SlotSet::EMPTY, |set, &index| set | SlotSet::of(index))
    }

    /// The cards that the usual discard passes over.
    pub fn protected(&self) -> SlotSet {
        self.kept | self.called()
    }

    fn call(&mut self, index: usize) {
        if !self.calls.contains(&index) {
            self.calls.push(index);
        }
        self.spare -= SlotSet::of(index);
    }

    fn remove(&mut self, index: usize) {
        self.calls.retain(|called| *called != index);
        self.calls.iter_mut().for_each(|called| *called -= usize::from(*called > index));
        (self.kept, self.spare) = (self.kept.after_removing(index), self.spare.after_removing(index));
    }
}

/// The oldest unclued card that nothing protects.
pub fn chop(hand: &HandFacts, demands: &Demands) -> Option<usize> {
    (hand.all - hand.touched - demands.protected()).oldest()
}

impl Convention {
    /// The called card that its holder plays on its next turn.
    pub(super) fn due(&self, hand: &HandFacts, demands: &Demands) -> Option<usize> {
        let obeyed = if self.trust == Trust::Blind { hand.all } else { hand.maybe_playable };
        demands.calls.iter().copied().find(|&index| (obeyed - demands.waiting).contains(index))
    }

    /// The discard of a hand with no known trash, unless it is random.
    pub(super) fn usual_discard(&self, hand: &HandFacts, demands: &Demands) -> Option<usize> {
        let marks = Marks { told: SlotSet::EMPTY, warned: demands.protected() };
        (demands.spare - hand.critical).oldest().or_else(|| self.discard.choose(hand, marks))
    }

    /// The next discard of a hand that has no play and no known trash.
    pub(super) fn endangered(&self, hand: &HandFacts, demands: &Demands) -> Option<usize> {
        let is_idle = (hand.playable | hand.trash).is_empty() && self.due(hand, demands).is_none();
        is_idle.then(|| self.usual_discard(hand, demands))?
    }

    /// What is asked of a hand after a clue.
    pub(super) fn read(&self, hand: &HandFacts, before: &Demands, clue: Clue, facts: &ClueFacts) -> Demands {
        let mut demands = before.clone();
        if self.stall == Stall::Oldest && facts.may_be_stall {
            return demands;
        }
        demands.spare -= facts.touched;
        let endangered = self.warns.then(|| self.endangered(hand, before)).flatten();
        let warned = endangered.map_or(SlotSet::EMPTY, SlotSet::of) & facts.touched & facts.after.maybe_critical;
        let proves_play = !(facts.after.playable - hand.playable).is_empty();
        if !self.is_signal(hand, clue, facts, warned) {
            demands.kept |= warned;
        } else if !(self.proof_suffices && proves_play) {
            self.demand_of(self.pointed(hand, facts), &facts.after, &mut demands);
        }
        demands
    }

    fn is_signal(&self, hand: &HandFacts, clue: Clue, facts: &ClueFacts, warned: SlotSet) -> bool {
        match (self.carrier, clue) {
            (Carrier::All, _) => true,
            (Carrier::Colours, _) => !facts.is_rank,
            (Carrier::Ranks, _) => facts.is_rank,
            (Carrier::Certain, Clue::Colour(colour)) => self.certain[0] >> (colour % 5) & 1 != 0,
            (Carrier::Certain, Clue::Rank(rank)) => self.certain[1] >> (rank - 1) & 1 != 0,
            (Carrier::NotFives, _) => !facts.is_five,
            (Carrier::NotWarnings, _) => !facts.is_rank || warned.is_empty(),
            (Carrier::Stale, _) => (facts.touched - hand.touched).is_empty(),
        }
    }

    /// The cards that a signal points at.
    pub(super) fn pointed(&self, hand: &HandFacts, facts: &ClueFacts) -> SlotSet {
        let (touched, fresh, held) = (facts.touched, facts.touched - hand.touched, hand.all.len());
        let index = match self.pointer {
            Pointer::Nothing => None,
            Pointer::NewestTouched => touched.newest(),
            Pointer::OldestTouched => touched.oldest(),
            Pointer::NewestFresh => fresh.newest().or(touched.newest()),
            Pointer::OldestFresh => fresh.oldest().or(touched.oldest()),
            Pointer::Chop => {
                let chop = (hand.all - hand.touched).oldest().filter(|&chop| touched.contains(chop));
                chop.or(fresh.newest()).or(touched.newest())
            }
            Pointer::AllAtOnce | Pointer::AllInSequence => return touched,
            Pointer::Place => held.checked_sub(1 + self.places[usize::from(facts.is_rank)]),
            Pointer::AfterNewest => touched.newest().map(|index| (index + 1) % held),
            Pointer::BeforeOldest => touched.oldest().map(|index| (index + held - 1) % held),
        };
        index.map_or(SlotSet::EMPTY, SlotSet::of)
    }

    fn demand_of(&self, pointed: SlotSet, hand: &HandFacts, demands: &mut Demands) {
        match self.demand {
            Demand::Keep => (demands.kept, demands.spare) = (demands.kept | pointed, demands.spare - pointed),
            Demand::Discard => demands.spare |= pointed - hand.playable,
            Demand::PlayNow | Demand::PlayLater => {
                let is_doubted = self.trust == Trust::WhilePossible && !self.allows_chains();
                let called = pointed & if is_doubted { hand.maybe_playable } else { hand.all };
                demands.waiting |= (called - demands.called()).only_if(self.demand == Demand::PlayLater);
                match self.pointer {
                    Pointer::AllInSequence => called.newest_first().for_each(|index| demands.call(index)),
                    _ => called.iter().for_each(|index| demands.call(index)),
                }
            }
        }
    }
}

/// A bot's convention, and what that has asked of each hand.
#[derive(Clone)]
pub struct DemandBook {
    pub convention: Convention,
    pub hands: [Demands; MAX_PLAYERS],
    /// The table before the coming move, against which it is read.
    table: Option<Table>,
}

impl DemandBook {
    pub fn new(convention: Convention) -> DemandBook {
        DemandBook { convention, hands: Default::default(), table: None }
    }

    fn read_discard(&mut self, before: &Table, seat: usize, index: usize, card: Card) {
        let next = before.seat_after(seat, 1);
        match self.convention.discard_meaning {
            DiscardMeaning::ChopIsSafe if before.clue_tokens() > 0 => {
                let chop = chop(&HandFacts::new(before, next), &self.hands[next]);
                self.hands[next].spare |= chop.map_or(SlotSet::EMPTY, SlotSet::of);
            }
            DiscardMeaning::Twin if before.playable().contains(card) => {
                let was_due = (HandFacts::new(before, seat).playable | self.hands[seat].called()).contains(index);
                if let Some(twin) = before.may_be(next, card).newest().filter(|_| was_due) {
                    self.hands[next].call(twin);
                }
            }
            _ => {}
        }
    }

    /// Only a call whose turn has come is tested, since a later one may follow it on its stack.
    fn drop_refuted_calls(&mut self, table: &Table) {
        for (seat, demands) in self.hands.iter_mut().enumerate().filter(|(_, demands)| !demands.calls.is_empty()) {
            let possible = HandFacts::new(table, seat).maybe_playable;
            let refuted = demands.calls.iter().take_while(|&&index| !possible.contains(index)).count();
            demands.calls.drain(..refuted);
        }
    }
}

impl Memory for DemandBook {
    fn start(&mut self, table: &Table) {
        (self.hands, self.table) = (Default::default(), Some(*table));
    }

    fn observe(&mut self, event: &Event, table: &Table) {
        let Some(before) = self.table.replace(*table) else { return };
        match (event.outcome, event.action) {
            (Outcome::Clued { to, clue, touched }, _) => {
                let hand = HandFacts::new(&before, to);
                let facts = ClueFacts::new(&before, &hand, to, clue, touched);
                self.hands[to] = self.convention.read(&hand, &self.hands[to], clue, &facts);
            }
            (Outcome::Discarded { card, .. }, Move::Discard(index)) => {
                self.read_discard(&before, event.seat, index.into(), card);
            }
            _ => {}
        }
        if let Move::Play(index) | Move::Discard(index) = event.action {
            self.hands[event.seat].remove(index.into());
        }
        self.hands[event.seat].waiting = SlotSet::EMPTY;
        if self.convention.trust == Trust::WhilePossible {
            self.drop_refuted_calls(table);
        }
    }
}
