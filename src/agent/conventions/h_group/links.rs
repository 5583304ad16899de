//! Finds the cards that lead up to a clue's focus: those on their way, then prompts, then finesses.

use arrayvec::ArrayVec;

use super::level::Chapter;
use super::notes::HGroupNotes;
use super::promise::{ChainLink, LinkKind, PlayChain, Promise};
use crate::agent::cards::{reach, successors};
use crate::game::{Card, CardId, CardIds, CardSet, MAX_HAND};

/// A seat does not believe in a clue that asks it for more blind plays.
const MOST_BLIND_PLAYS: usize = 2;

pub struct Linker<'a> {
    pub notes: &'a HGroupNotes,
    pub promise: &'a Promise,
    pub on_their_way: CardIds,
}

/// Through whose eyes a chain is sought.
#[derive(Clone, Copy)]
struct Eyes {
    seat: usize,
    /// The seats whose cards may be prompted or finessed, if they show the right card.
    may_call_on_receiver: bool,
    /// Whether the seat may suppose the missing card to be in its own hand.
    may_suppose: bool,
}

type Walk = ArrayVec<(CardId, LinkKind), MAX_HAND>;

impl<'a> Linker<'a> {
    #[inline]
    pub fn new(notes: &'a HGroupNotes, promise: &'a Promise) -> Linker<'a> {
        Linker { notes, promise, on_their_way: (notes.on_their_way() & notes.held()) - CardIds::of(promise.focus) }
    }

    /// Rules out at once most of the `readings` to which the receiver has no chain.
    #[inline]
    pub fn in_reach(&self, readings: CardSet) -> CardSet {
        let (notes, promise, playable) = (self.notes, self.promise, self.notes.table().playable());
        if promise.is_on_receiver || readings.is_subset(playable) {
            return readings;
        }
        let unseen = notes.hand(promise.receiver) | self.on_their_way.matching(|id| notes.shown[id].is_empty());
        let in_sight = (notes.held() - notes.hand(promise.giver())) | self.on_their_way;
        readings & reach(playable, notes.faces(in_sight - unseen) | notes.all_notes(self.on_their_way & unseen))
    }

    /// The chain by which the receiver would take the focus for `reading`.
    #[inline]
    pub fn as_receiver(&self, reading: Card, may_suppose: bool) -> Option<PlayChain> {
        self.chain(reading, Eyes { seat: self.promise.receiver, may_call_on_receiver: false, may_suppose })
    }

    /// The chain that the keeper of the notes finds to a focus that it can see.
    pub fn as_onlooker(&self) -> Option<PlayChain> {
        let (notes, promise) = (self.notes, self.promise);
        let face = notes.face(promise.focus).filter(|&face| (notes.table().useful() - promise.saves).contains(face))?;
        let eyes = Eyes { seat: notes.seat, may_call_on_receiver: promise.is_on_receiver, may_suppose: false };
        let supposing =
            (notes.seat != promise.giver() && !promise.is_senseless).then_some(Eyes { may_suppose: true, ..eyes });
        self.chain(face, eyes).or_else(|| self.bluff(face)).or_else(|| self.chain(face, supposing?))
    }

    #[inline]
    fn chain(&self, reading: Card, eyes: Eyes) -> Option<PlayChain> {
        let chain = PlayChain { reading, links: ArrayVec::new(), is_bluff: false };
        if self.notes.table().playable().contains(reading) { Some(chain) } else { self.linked(chain, eyes) }
    }

    /// Adds the links to a chain that has none yet.
    fn linked(&self, mut chain: PlayChain, eyes: Eyes) -> Option<PlayChain> {
        let reading = chain.reading;
        let mut used = CardIds::of(self.promise.focus);
        for rank in usize::from(self.notes.table().stacks()[reading.suit()]) + 1..reading.rank() {
            let card = Card::new(reading.suit(), rank);
            for (id, kind) in self.find(card, used, eyes)? {
                chain.links.try_push(ChainLink { focus: self.promise.focus, reading, id, card, kind }).ok()?;
                used |= CardIds::of(id);
            }
        }
        let (hands, most) = match self.notes.level.has(Chapter::Finesses) {
            true => (self.notes.hand(eyes.seat), MOST_BLIND_PLAYS),
            false => (self.notes.held(), 1),
        };
        (chain.count(LinkKind::Finesse, hands) <= most).then_some(chain)
    }

    fn find(&self, card: Card, used: CardIds, eyes: Eyes) -> Option<Walk> {
        let one = |link| Walk::from_iter([link]);
        let queued = |id| one((id, LinkKind::Queued));
        self.on_its_way(card, used, eyes)
            .map(queued)
            .or_else(|| self.called_in_sight(card, used, eyes))
            .or_else(|| self.maybe_on_its_way(card, used, eyes).map(queued))
            .or_else(|| self.kept_by_giver(card, eyes).map(queued))
            .or_else(|| self.candidates(eyes.seat, card, used).next().filter(|_| eyes.may_suppose).map(one))
    }

    #[inline]
    fn seen(&self, id: CardId, eyes: Eyes) -> Option<Card> {
        self.notes.face(id).filter(|_| !self.notes.hand(eyes.seat).contains(id))
    }

    fn on_its_way(&self, card: Card, used: CardIds, eyes: Eyes) -> Option<CardId> {
        let notes = self.notes;
        (self.on_their_way - used).iter().find(|&id| match self.seen(id, eyes) {
            Some(face) => face == card && (notes.believed[id].contains(card) || notes.finessed.contains(id)),
            None => notes.believed[id].single() == Some(card),
        })
    }

    /// An own card that will be played anyway, and may turn out to be `card`.
    fn maybe_on_its_way(&self, card: Card, used: CardIds, eyes: Eyes) -> Option<CardId> {
        let notes = self.notes;
        // Two cards must not wait for each other, so one that was told later counts only once it can be played.
        let ready = (self.promise.on_their_way | notes.plays(eyes.seat)) & self.on_their_way & notes.hand(eyes.seat);
        (ready - used)
            .iter()
            .find(|&id| notes.believed[id].contains(card))
            .filter(|_| eyes.seat != self.promise.giver())
    }

    /// A giver may know more of its clued cards than the notes show, so nobody is finessed for a copy of one.
    fn kept_by_giver(&self, card: Card, eyes: Eyes) -> Option<CardId> {
        let clued = self.notes.hand(self.promise.giver()) & self.promise.clued;
        clued.iter().find(|&id| eyes.may_suppose && self.seen(id, eyes) == Some(card))
    }

    /// A prompt or a finesse on a hand in sight. Prompts come first.
    fn called_in_sight(&self, card: Card, used: CardIds, eyes: Eyes) -> Option<Walk> {
        let (notes, promise) = (self.notes, self.promise);
        let seats = notes.table().others(promise.giver()).filter(|&seat| {
            seat != eyes.seat && seat != notes.seat && (seat != promise.receiver || eyes.may_call_on_receiver)
        });
        let holders = seats.filter(|&seat| notes.faces(notes.hand(seat)).contains(card));
        holders.filter_map(|seat| self.walk(seat, card, used)).min_by_key(|walk| walk[0].1 == LinkKind::Finesse)
    }

    /// The cards that `seat` would try for `card`, in order: clued ones newest first, and then unclued ones.
    fn candidates(&self, seat: usize, card: Card, used: CardIds) -> impl Iterator<Item = (CardId, LinkKind)> {
        let (notes, promise) = (self.notes, self.promise);
        let free = notes.hand(seat) - used - self.on_their_way;
        let has_declined = seat != notes.seat && promise.declined[seat].contains(card);
        let prompts = (free & promise.clued).matching(|id| !has_declined && notes.believed[id].contains(card));
        let is_between =
            || notes.table().others(promise.giver()).take_while(|&it| it != promise.receiver).any(|it| it == seat);
        let is_spared = promise.passed[seat].contains(card) || !(notes.level.has(Chapter::Finesses) || is_between());
        let finesses = (free & promise.unclued).matching(|id| !is_spared && notes.table().possible(id).contains(card));
        let of_kind = |ids: CardIds, kind| ids.newest_first().map(move |id| (id, kind));
        of_kind(prompts, LinkKind::Prompt).chain(of_kind(finesses, LinkKind::Finesse))
    }

    /// The cards that `seat` would play until it comes to `card`, if all of them play. More than one is a layered finesse.
    fn walk(&self, seat: usize, card: Card, used: CardIds) -> Option<Walk> {
        let (mut walk, mut playable) = (Walk::new(), self.notes.table().playable());
        for (id, kind) in self.candidates(seat, card, used) {
            let face = self.notes.face(id)?;
            walk.push((id, kind));
            if face == card {
                return Some(walk);
            }
            // A seat that moves right after the clue would take a wrong card for a bluff, and stop.
            let ends_as_bluff = kind == LinkKind::Finesse && walk.len() == 1 && self.is_bluff_seat(seat);
            if ends_as_bluff || !self.notes.level.has(Chapter::Layers) || !self.is_fresh_play(id, face, playable) {
                return None;
            }
            playable = (playable - CardSet::of(face)) | successors(CardSet::of(face));
        }
        None
    }

    /// Whether a card plays, and no copy of it is about to.
    fn is_fresh_play(&self, id: CardId, face: Card, playable: CardSet) -> bool {
        let notes = self.notes;
        let is_copy = |other| notes.face(other).or(notes.believed[other].single()) == Some(face);
        playable.contains(face) && !(self.on_their_way - CardIds::of(id)).iter().any(is_copy)
    }

    fn is_bluff_seat(&self, seat: usize) -> bool {
        let table = self.notes.table();
        self.notes.level.has(Chapter::Bluffs) && self.promise.age(table.turn()) == 0 && seat == table.to_move()
    }

    /// The next seat expects to hold the one missing card, and holds another that plays.
    fn bluff(&self, reading: Card) -> Option<PlayChain> {
        let (notes, promise) = (self.notes, self.promise);
        let (table, seat) = (notes.table(), notes.table().to_move());
        let may_be_called = self.is_bluff_seat(seat) && (seat != promise.receiver || promise.is_on_receiver);
        if !may_be_called || !(notes.bluff_targets(promise)).contains(reading) {
            return None;
        }
        let card = Card::new(reading.suit(), usize::from(table.stacks()[reading.suit()]) + 1);
        let is_distracted = !(notes.hand(seat) & notes.maybe_finessed(promise.focus)).is_empty()
            || (notes.hand(seat) & self.on_their_way).iter().any(|id| notes.believed[id].contains(card));
        let (id, kind) = self.candidates(seat, card, CardIds::of(promise.focus)).next()?;
        let face = notes
            .face(id)
            .filter(|&face| kind == LinkKind::Finesse && self.is_fresh_play(id, face, table.playable()))?;
        // The receiver would take the focus for the card after the one played.
        let seems_to_connect = successors(CardSet::of(face)).intersects(table.possible(promise.focus));
        let links = ArrayVec::from_iter([ChainLink { focus: promise.focus, reading, id, card, kind }]);
        (!is_distracted && !seems_to_connect).then_some(PlayChain { reading, links, is_bluff: true })
    }
}
