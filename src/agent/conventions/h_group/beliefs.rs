//! Works out what each seat takes its cards for, from what was said, from the promises, and from good touch.

use arrayvec::ArrayVec;

use super::links::Linker;
use super::notes::{HGroupNotes, NoteSource};
use super::promise::{LinkKind, PlayChain, Promise};
use crate::agent::cards::{avoid, prefer};
use crate::game::{Card, CardId, CardIds, CardSet, IDENTITIES, MAX_PLAYERS};

pub(super) type Chains = ArrayVec<PlayChain, IDENTITIES>;

/// The identities that are in some of several sets, and in more than one.
#[derive(Default)]
struct Repeats {
    once: CardSet,
    twice: CardSet,
}

impl Repeats {
    #[inline]
    fn add(&mut self, cards: CardSet) {
        self.twice |= self.once & cards;
        self.once |= cards;
    }
}

impl HGroupNotes {
    pub(super) fn work_out_beliefs(&mut self) {
        (self.prompted, self.finessed) = (CardIds::EMPTY, CardIds::EMPTY);
        self.links.clear();
        self.recall_notes();
        self.presume_good_touch();
        if !self.promises.is_empty() {
            for _ in 0..self.promises.len() {
                let promise = self.promises.remove(0);
                self.follow_up(promise);
            }
            self.presume_good_touch();
        }
    }

    fn recall_notes(&mut self) {
        self.presumed_spare = [None; MAX_PLAYERS];
        for seat in 0..self.table().players() {
            for id in self.hands[seat].iter() {
                let known = self.known(seat, id);
                // A note that a clue contradicts is forgotten.
                if !known.intersects(self.said[id]) {
                    (self.said[id], self.sources[id]) = (known, None);
                    self.told -= CardIds::of(id);
                }
                self.believed[id] = known & self.said[id];
            }
        }
    }

    /// The identities of those of `ids` that are in sight.
    #[inline]
    pub fn faces(&self, ids: CardIds) -> CardSet {
        ids.iter().fold(CardSet::EMPTY, |cards, id| cards | self.shown[id])
    }

    /// The identities of those of `ids` that their holders know exactly.
    #[inline]
    pub(super) fn exact_notes(&self, ids: CardIds) -> CardSet {
        ids.iter().fold(CardSet::EMPTY, |cards, id| cards | self.believed[id].only_if(self.believed[id].len() == 1))
    }

    /// Every identity that the holders of `ids` take one of them for.
    #[inline]
    pub(super) fn all_notes(&self, ids: CardIds) -> CardSet {
        ids.iter().fold(CardSet::EMPTY, |cards, id| cards | self.believed[id])
    }

    /// A clued card is presumed to be useful, and to be no copy of another that is clued.
    pub(super) fn presume_good_touch(&mut self) {
        let (players, gotten) = (self.table().players(), self.gotten());
        let (mut shown, mut in_hands) = ([CardSet::EMPTY; MAX_PLAYERS], Repeats::default());
        for (seat, shown) in shown.iter_mut().enumerate().take(players) {
            let ids = self.hands[seat] & gotten;
            *shown = if seat == self.seat { self.exact_notes(ids) } else { self.faces(ids) };
            in_hands.add(*shown);
        }
        for (seat, shown) in shown.into_iter().enumerate().take(players) {
            let spare = self.table().trash() | in_hands.twice | (in_hands.once - shown);
            // Cards that are called on, or gotten with no clue, may narrow further each time.
            let unsettled = self.hands[seat] & (self.prompted | self.finessed | (gotten - self.clued));
            let is_same = self.presumed_spare[seat].replace(spare) == Some(spare) && unsettled.is_empty();
            if !is_same && !(self.hands[seat] & gotten).is_empty() {
                self.narrow_hand(seat, spare);
            }
        }
    }

    /// Good touch in one hand, whose clued cards are presumed not to be `spare`.
    #[inline]
    fn narrow_hand(&mut self, seat: usize, spare: CardSet) {
        let (hand, called) = (self.hands[seat], self.prompted | self.finessed);
        let (gotten, clued) = (hand & self.gotten(), (hand & self.clued) - self.finessed);
        let is_firm = |id| (self.said[id].len() == 1) | (self.table().possible(id).len() == 1);
        let firm = gotten.matching(is_firm) | (hand & called);
        let (open, taken, mut inferred) = (clued - firm, self.exact_notes(firm), Repeats::default());
        for id in open.iter() {
            self.believed[id] = avoid(avoid(self.known(seat, id) & self.said[id], taken), spare | taken);
            inferred.add(self.exact_notes(CardIds::of(id)));
        }
        let mut exact = taken | (inferred.once - inferred.twice) | self.exact_notes(gotten - firm - open);
        if !inferred.twice.is_empty() {
            // Two cards cannot both be the one useful identity that is left, and nothing says which is.
            let contested = open.matching(|id| self.exact_notes(CardIds::of(id)).intersects(inferred.twice));
            contested.iter().for_each(|id| self.believed[id] = self.known(seat, id) & self.said[id]);
            exact |= self.exact_notes(contested);
        }
        for (ids, taken) in [(clued, exact), (hand - clued, exact & self.table().critical())] {
            if !taken.is_empty() {
                ids.iter().for_each(|id| self.believed[id] = avoid(self.believed[id], taken));
            }
        }
    }

    /// Finds a promise's chains anew, drops the readings that have none, and notes the cards that it calls on.
    fn follow_up(&mut self, mut promise: Promise) {
        let (focus, table) = (promise.focus, self.table());
        let known = self.known(promise.receiver, focus);
        let (open, meant) = (promise.readings & known, promise.readings | promise.saves);
        promise.saves &= known;
        let is_void = !meant.is_empty() && (meant & known).is_subset(table.trash());
        if is_void || !self.hands[promise.receiver].contains(focus) {
            return;
        }
        let mut chains = Chains::new();
        let mut truth = self.find_chains(&Linker::new(self, &promise), open - table.trash(), &mut chains);
        if chains.is_empty() && !open.is_empty() && promise.saves.is_empty() && !promise.is_on_receiver {
            truth = self.first_reading(&mut promise, &mut chains);
        }
        self.note_chains(promise, &chains, truth.as_ref());
    }

    /// Narrows a promise's focus to the readings that have a chain, and keeps the promise while it may matter.
    pub(super) fn note_chains(&mut self, mut promise: Promise, chains: &[PlayChain], truth: Option<&PlayChain>) {
        let (focus, is_recent) = (promise.focus, promise.age(self.table().turn()) < self.table().players());
        promise.readings = chains.iter().map(|chain| chain.reading).collect();
        promise.is_senseless |= truth.is_none();
        let meant = promise.readings | promise.saves;
        if meant.is_empty() {
            self.told -= CardIds::of(focus);
        } else if self.said[focus] != meant || !self.believed[focus].is_subset(meant) {
            (self.said[focus], self.believed[focus]) = (meant, prefer(meant, self.believed[focus]));
            self.presumed_spare[promise.receiver] = None;
        }
        let has_links = chains.iter().chain(truth).any(|chain| !chain.links.is_empty());
        if has_links {
            self.call_on_links(&promise, chains, truth);
            let links = chains.iter().chain(truth).flat_map(|chain| &chain.links);
            // With no room, a blind play is only recognised later.
            links.filter(|link| link.kind != LinkKind::Queued).for_each(|&link| _ = self.links.try_push(link));
        }
        if is_recent || has_links {
            // With no room, the focus just keeps its note.
            let _ = self.promises.try_push(promise);
        }
    }

    /// Puts the receiver's chains for `readings` in `chains`. Gives the true chain, if this seat can see the focus.
    fn find_chains(&self, linker: &Linker, readings: CardSet, chains: &mut Chains) -> Option<PlayChain> {
        let (promise, truth) = (linker.promise, linker.as_onlooker());
        // The receiver sees this seat's hand, and so sees a true chain that leads through it.
        let in_own_hand = truth.as_ref().filter(|truth| {
            let is_through = |seat: usize| truth.links.iter().any(|link| self.hands[seat].contains(link.id));
            is_through(self.seat) && (truth.called() & self.hands[promise.receiver]).is_empty()
        });
        let chain = |reading| match in_own_hand {
            Some(truth) if truth.reading == reading => Some(truth.clone()),
            _ => linker.as_receiver(reading, promise.is_on_receiver),
        };
        let in_reach = linker.in_reach(readings) | in_own_hand.map(|truth| truth.reading).into_iter().collect();
        chains.clear();
        (readings & in_reach).iter().filter_map(chain).for_each(|chain| chains.push(chain));
        truth
    }

    /// The simplest readings of a clue. The receiver looks in its own hand only if it finds none elsewhere.
    pub(super) fn first_reading(&self, promise: &mut Promise, chains: &mut Chains) -> Option<PlayChain> {
        let (receiver, table) = (promise.receiver, self.table());
        let known = self.known(receiver, promise.focus) & table.useful() & promise.focusable;
        let readings = avoid(known, self.gotten_elsewhere(promise.giver(), receiver, promise.focus)) - promise.saves;
        let linker = Linker::new(self, promise);
        // A reading that only later moves have opened is not what the giver meant.
        let is_late = promise.age(table.turn()) > 0 && promise.saves.is_empty();
        let is_simple = |&reading: &Card| linker.as_receiver(reading, false).is_some();
        let simple = || linker.in_reach(readings).iter().filter(is_simple);
        let has_simple = || readings.intersects(table.playable()) || simple().next().is_some();
        if !promise.saves.is_empty() || (!is_late && has_simple()) {
            return self.find_chains(&linker, readings, chains);
        }
        let harder = if is_late { avoid(readings, simple().collect()) } else { readings };
        let (on_receiver, hand) = (Promise { is_on_receiver: true, ..*promise }, self.hands[receiver]);
        let truth = self.find_chains(&Linker { promise: &on_receiver, ..linker }, harder, chains);
        // The receiver does find a simpler reading, in this seat's hand.
        if truth.as_ref().is_some_and(|truth| !truth.is_bluff && (truth.called() & hand).is_empty()) {
            return self.find_chains(&linker, readings, chains);
        }
        let least = chains.iter().map(|chain| chain.effort(hand)).min();
        chains.retain(|chain| Some(chain.effort(hand)) == least);
        *promise = on_receiver;
        truth
    }

    /// The identities that a giver and a receiver both know to be gotten, apart from the card `except`.
    pub(super) fn gotten_elsewhere(&self, giver: usize, receiver: usize, except: CardId) -> CardSet {
        self.known_to_both(self.gotten() - CardIds::of(except), giver, receiver)
    }

    /// The identities of those of `ids` that both seats can see or know.
    pub(super) fn known_to_both(&self, ids: CardIds, giver: usize, receiver: usize) -> CardSet {
        let held = ids & self.held();
        let unshared = self.hands[giver] | self.hands[receiver] | self.hands[self.seat];
        self.faces(held - unshared) | self.exact_notes(held & unshared)
    }

    /// The receiver acts on the links that all its readings share, and the other seats on those of the true chain.
    fn call_on_links(&mut self, promise: &Promise, chains: &[PlayChain], truth: Option<&PlayChain>) {
        // A bluff on another seat shows before the receiver moves.
        let is_forestalled = truth.is_some_and(|truth| truth.is_bluff) && self.table().to_move() != promise.receiver;
        let shared = chains.iter().map(PlayChain::called).reduce(|a, b| a & b);
        let shared = shared.filter(|_| promise.saves.is_empty() && !is_forestalled);
        let by_receiver = if self.seat == promise.receiver { self.held() } else { self.hands[promise.receiver] };
        let (shared, by_others) = (shared.unwrap_or_default() & by_receiver, self.held() - by_receiver);
        let of_receiver = chains.iter().flat_map(|chain| &chain.links).filter(|link| shared.contains(link.id));
        let of_others = truth.into_iter().flat_map(|chain| &chain.links).filter(|link| by_others.contains(link.id));
        let mut called = CardIds::EMPTY;
        for link in of_receiver.chain(of_others).filter(|link| link.kind != LinkKind::Queued) {
            let (id, is_blind) = (link.id, link.kind == LinkKind::Finesse);
            self.believed[id] = self.believed[id].only_if(called.contains(id)) | CardSet::of(link.card);
            called |= CardIds::of(id);
            *if is_blind { &mut self.finessed } else { &mut self.prompted } |= CardIds::of(id);
        }
    }

    /// These notes, had nothing been said of an own card, and had no clue called on it.
    pub fn forget(&mut self, id: CardId) {
        let ids = CardIds::of(id);
        self.believed[id] = self.known(self.seat, id);
        (self.told, self.prompted, self.finessed) = (self.told - ids, self.prompted - ids, self.finessed - ids);
    }

    /// What the holder of a card believes of it. A blind play that is due may be a bluff, and so any playable card.
    pub fn belief(&self, seat: usize, id: CardId) -> CardSet {
        let (playable, believed) = (self.table().playable(), self.believed[id]);
        let is_due = self.finessed.contains(id) && believed.is_subset(playable);
        believed | (playable & self.known(seat, id)).only_if(is_due)
    }

    /// The cards that are finessed on some reading of some clue, other than the one on `except`.
    #[inline]
    pub(super) fn maybe_finessed(&self, except: CardId) -> CardIds {
        let links = self.links.iter().filter(|link| link.kind == LinkKind::Finesse && link.focus != except);
        links.map(|link| link.id).collect()
    }

    /// The clue that calls on a prompted or finessed card, and that clue's focus.
    pub fn called_by(&self, id: CardId) -> Option<(NoteSource, CardId)> {
        let link = self.links.iter().find(|link| link.id == id && (self.prompted | self.finessed).contains(id))?;
        self.promises.iter().find(|promise| promise.focus == link.focus).map(|promise| (promise.source, promise.focus))
    }
}
