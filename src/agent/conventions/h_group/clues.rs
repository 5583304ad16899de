//! What a clue means.

use super::beliefs::Chains;
use super::level::Chapter;
use super::notes::{HGroupNotes, NoteSource, Signal};
use super::promise::Promise;
use crate::agent::cards::{reach, successors};
use crate::agent::conventions::special_suits::{focusable, untouchable};
use crate::game::{ById, CardId, CardIds, CardSet, Clue, Event, SlotSet, View};

/// A clue, and how things stood before it.
struct GivenClue {
    giver: usize,
    to: usize,
    clue: Clue,
    touched: CardIds,
    /// Touched for the first time.
    fresh: CardIds,
    source: NoteSource,
    /// Whether it adds to what clues say of any card that it touches.
    informs: bool,
    /// Whether the giver had nothing else to do.
    is_forced: bool,
    /// Cards that a giver in its place may save, whatever they are.
    savable: CardIds,
    unprotected: CardIds,
    finessed: CardIds,
    plays: CardIds,
    on_their_way: CardIds,
    believed: ById<CardSet>,
}

impl HGroupNotes {
    pub(super) fn read_clue(&mut self, event: &Event, to: usize, clue: Clue, slots: SlotSet, view: &View) -> Signal {
        let (table, playable, giver) = (self.table(), view.playable(), event.seat);
        let touched: CardIds = slots.iter().map(|index| view.hand(to)[index]).collect();
        let given = GivenClue {
            giver,
            to,
            clue,
            touched,
            fresh: touched - self.clued,
            source: self.source(Signal::PlayClue),
            informs: touched.iter().any(|id| table.possible(id) != view.possible(id)),
            is_forced: self.may_stall(giver),
            savable: self.savable_by_stall(giver, to),
            unprotected: self.unprotected(to),
            finessed: self.finessed,
            plays: self.plays(to),
            on_their_way: self.on_their_way(),
            believed: self.believed,
        };
        let is_fix = given.fixes(self, view);
        if !is_fix && !self.promises.is_empty() && !self.may_put_off_blind_play(&given, view) {
            self.note_pass(giver, playable);
        }
        for id in (self.hand(to) & self.finessed).iter() {
            if !self.believed[id].intersects(view.possible(id)) {
                self.give_up_promises_through(id);
            }
        }
        self.state.redo(event);
        (self.clued, self.stopped) = (self.clued | touched, self.stopped - touched);
        self.work_out_beliefs();
        match self.focus(&given) {
            _ if is_fix => Signal::FixClue,
            Some(focus) => self.read_fresh_clue(&given, focus),
            None => self.read_repeated_clue(&given),
        }
    }

    /// A seat may put off a blind play to prevent a loss, or for a clue that builds on that very card.
    fn may_put_off_blind_play(&self, given: &GivenClue, view: &View) -> bool {
        let is_at_stake =
            |chop| self.shown[chop].intersects(view.critical()) || !self.saves(given, chop, view).is_empty();
        let blind = self.finessed & self.hand(given.giver);
        given.unprotected.oldest().is_some_and(|chop| given.touched.contains(chop) && is_at_stake(chop))
            || successors(self.faces(blind) | self.exact_notes(blind)).intersects(self.faces(given.fresh))
    }

    /// The chop if it is touched, and else the newest card that was not protected before.
    fn focus(&self, given: &GivenClue) -> Option<CardId> {
        let unprotected = given.fresh & given.unprotected;
        let chop = given.unprotected.oldest().filter(|&chop| unprotected.contains(chop));
        let first_one = || self.ones_in_order(unprotected).next();
        chop.or_else(first_one).or(unprotected.newest()).or((given.fresh - given.finessed).newest())
    }

    /// What a clue on the chop may be meant to keep: a critical card, or by its rank, a 5 or a 2.
    fn saves(&self, given: &GivenClue, chop: CardId, view: &View) -> CardSet {
        let twos = (CardSet::of_rank(2) & view.useful()) - self.gotten_elsewhere(given.giver, given.to, chop);
        let kept = match given.clue {
            Clue::Rank(2) => view.critical() | twos,
            Clue::Rank(_) => view.critical(),
            Clue::Colour(_) => view.critical() - CardSet::of_rank(5),
        };
        let fitting = view.possible(chop) & self.uncounted[given.to] & focusable(view.variant(), given.clue);
        ((kept & fitting) - view.playable()).only_if(given.touched.contains(chop))
    }

    fn read_fresh_clue(&mut self, given: &GivenClue, focus: CardId) -> Signal {
        let (table, is_on_chop) = (self.table(), given.unprotected.oldest() == Some(focus));
        // In the end-game, a copy of a clued card shares out the plays.
        let may_be_copy = self.level.is_sure_of(Chapter::EndGame) && self.is_ending();
        let spare = table.trash() | self.exact_notes(self.gotten() - given.fresh).only_if(!may_be_copy);
        let older = given.unprotected.older_than(given.fresh.oldest().unwrap_or(focus));
        let moves_chop = NoteSource { signal: Signal::ChopMove, chapter: Some(Chapter::ChopMoves), ..given.source };
        if self.known(given.to, focus).is_subset(spare) {
            let is_tempo = self.level.has(Chapter::TempoClues) && !self.hastened(given).is_empty();
            let moved = if is_tempo || !self.may_move_chop(Chapter::ChopMoves) { CardIds::EMPTY } else { older };
            given.fresh.iter().for_each(|id| self.say(id, spare, NoteSource { chapter: None, ..moves_chop }));
            self.move_chop(moved, moves_chop);
            self.work_out_beliefs();
            return match () {
                () if is_tempo => self.read_tempo(given, Signal::FillIn),
                () if moved.is_empty() => Signal::Stall,
                () => Signal::ChopMove,
            };
        }
        if given.clue == Clue::Rank(5) && !is_on_chop && !self.believed[focus].is_subset(table.playable()) {
            if given.is_forced || (self.is_early_game && self.level.has(Chapter::Finesses)) {
                return Signal::Stall;
            }
            if older.len() == 1 && self.may_move_chop(Chapter::ChopMoves) {
                self.move_chop(older, moves_chop);
                return Signal::ChopMove;
            }
        }
        let mut saves = self.saves(given, focus, &self.view()).only_if(is_on_chop);
        let known = self.known(given.to, focus);
        if given.savable.contains(focus) && !known.intersects(table.playable()) {
            saves |= known & (table.useful() - table.playable());
        }
        if is_on_chop {
            self.focused_on_chop |= CardIds::of(focus);
        }
        self.read_play_clue(given, focus, saves)
    }

    /// The cards, clued before, that a clue lets their holder play.
    fn hastened(&self, given: &GivenClue) -> CardIds {
        let queued = self.faces(given.on_their_way) | self.exact_notes(given.on_their_way);
        let old = (self.hand(given.to) & self.clued) - given.fresh - given.on_their_way;
        self.believed_within(old, reach(self.table().playable(), queued)) | (old & self.told)
    }

    /// A clue that only hastens one card is not worth its token, and so also moves the chop.
    fn read_tempo(&mut self, given: &GivenClue, signal: Signal) -> Signal {
        let hastened = self.hastened(given);
        let (Some(id), Some(chop)) = (hastened.oldest(), self.chop(given.to)) else { return signal };
        // A prompt would have had a newer card played in its place.
        let newer = (self.hand(given.to) & self.clued) - given.fresh - given.on_their_way - hastened;
        let is_hidden = !self.believed[id].is_subset(CardSet::of_rank(5))
            && newer.iter().any(|other| other > id && given.believed[other].intersects(self.believed[id]));
        let is_tempo = given.touched.contains(id) && matches!(signal, Signal::FillIn | Signal::PlayClue);
        let is_valuable = hastened.len() > 1 || is_hidden;
        if is_tempo && !is_valuable && !given.is_forced && self.may_move_chop(Chapter::TempoClues) {
            self.hint_at_chop(chop, NoteSource { chapter: Some(Chapter::TempoClues), ..given.source });
        }
        signal
    }

    /// A clue that touches no new card.
    fn read_repeated_clue(&mut self, given: &GivenClue) -> Signal {
        let (table, hand) = (self.table(), self.hand(given.to));
        let shows_trash =
            |id| self.believed[id].is_subset(table.trash()) && !given.believed[id].is_subset(table.trash());
        if !(self.plays(given.to) - given.plays).is_empty() || hand.iter().any(shows_trash) {
            return self.read_tempo(given, Signal::FillIn);
        }
        if given.is_forced || self.is_ending() {
            return Signal::Stall;
        }
        let may_be_trash = (given.touched & given.plays).matching(|id| table.possible(id).intersects(table.trash()));
        let others = |id| self.all_notes(self.gotten() - CardIds::of(id));
        let may_be_copy = (given.touched & given.plays).matching(|id| table.possible(id).intersects(others(id)));
        let stopped = self.ones_in_order(may_be_trash).chain(self.ones_in_order(may_be_copy)).next();
        if let Some(stopped) = stopped.filter(|_| !given.informs) {
            self.stopped |= CardIds::of(stopped) - may_be_trash;
            self.promises.retain(|promise| promise.focus != stopped);
            self.say(stopped, self.table().trash(), NoteSource { signal: Signal::FixClue, ..given.source });
            self.told -= CardIds::of(stopped);
            self.work_out_beliefs();
            return Signal::FixClue;
        }
        if let Some(signal) = self.read_call_for_chop(given) {
            return signal;
        }
        // A tempo clue: it asks for a card that was clued before, and calls on no other.
        match (given.touched - given.on_their_way).newest() {
            Some(focus) => {
                let signal = self.read_play_clue(given, focus, CardSet::EMPTY);
                self.read_tempo(given, signal)
            }
            None => Signal::Stall,
        }
    }

    /// A clue that says nothing new is about a chop that no clue can touch, if that could play.
    fn read_call_for_chop(&mut self, given: &GivenClue) -> Option<Signal> {
        let (table, chop) = (self.table(), given.unprotected.oldest().filter(|_| !given.informs)?);
        let cards = untouchable(table.variant()) & table.playable();
        if cards.is_empty() {
            return None;
        }
        self.moved |= CardIds::of(chop);
        self.say(chop, cards, given.source);
        self.work_out_beliefs();
        Some(if self.face(chop).is_none_or(|face| cards.contains(face)) { Signal::PlayClue } else { Signal::OddClue })
    }

    fn read_play_clue(&mut self, given: &GivenClue, focus: CardId, saves: CardSet) -> Signal {
        self.promises.retain(|promise| promise.focus != focus);
        let callable = if given.fresh.is_empty() { CardIds::EMPTY } else { self.held() };
        let mut promise = Promise {
            focus,
            receiver: given.to,
            source: given.source,
            clued: callable & self.clued,
            unclued: callable - self.clued,
            on_their_way: self.on_their_way(),
            focusable: focusable(self.table().variant(), given.clue),
            readings: CardSet::EMPTY,
            saves,
            is_on_receiver: false,
            is_senseless: false,
            passed: Default::default(),
            declined: Default::default(),
        };
        let mut chains = Chains::new();
        let truth = self.first_reading(&mut promise, &mut chains);
        promise.readings = chains.iter().map(|chain| chain.reading).collect();
        if given.fresh.is_empty() && promise.readings.is_empty() {
            return Signal::Stall;
        }
        if saves.is_empty() {
            self.told |= CardIds::of(focus);
        }
        self.note_chains(promise, &chains, truth.as_ref());
        self.presume_good_touch();
        let as_received = if saves.is_empty() { Signal::PlayClue } else { Signal::SaveClue };
        self.sources[focus] = Some(NoteSource { signal: as_received, ..given.source });
        let is_understood = |face| (promise.readings | saves).contains(face);
        match (self.face(focus), truth) {
            (None, _) if (promise.readings | saves).is_empty() => Signal::OddClue,
            (None, _) if promise.is_on_receiver => Signal::Finesse,
            (None, _) => as_received,
            (Some(face), _) if saves.contains(face) => Signal::SaveClue,
            (Some(face), Some(truth)) if truth.is_bluff || is_understood(face) => {
                // The receiver may hesitate between its own cards, and then plays none of them.
                let is_called = (truth.called() - self.prompted - self.finessed).is_empty();
                if is_called { truth.signal() } else { Signal::OddClue }
            }
            _ => Signal::OddClue,
        }
    }
}

impl GivenClue {
    /// Whether it shows that a clued card is not what its holder was about to play, or is a copy.
    fn fixes(&self, notes: &HGroupNotes, view: &View) -> bool {
        let clued = notes.hand(self.to) & notes.clued;
        let pending = if self.fresh.is_empty() { clued } else { clued & (self.plays | notes.told) };
        let is_refuted = |id| !self.believed[id].intersects(view.possible(id));
        let shows_copy = |id| {
            let is_news = notes.table().possible(id) != view.possible(id);
            let copies = notes.exact_notes(notes.clued - CardIds::of(id));
            is_news && view.possible(id).single().is_some_and(|card| (copies - view.trash()).contains(card))
        };
        pending.iter().any(is_refuted) || (clued & self.touched).iter().any(shows_copy)
    }
}
