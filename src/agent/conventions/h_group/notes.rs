//! One seat's notes on every card at the table.

use arrayvec::ArrayVec;
use strum::EnumCount;

use super::level::{Chapter, Level};
use super::promise::{ChainLink, Promise};
use crate::agent::cards::pace;
use crate::game::{ById, Card, CardId, CardIds, CardSet, Event, MAX_PLAYERS, Outcome, State, Table, View};
use crate::knowledge::Copies;

/// What a move is taken to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount)]
pub enum Signal {
    PlayClue,
    Prompt,
    Finesse,
    Bluff,
    SaveClue,
    FixClue,
    /// It touches no new card, and what it adds lets one be played or discarded.
    FillIn,
    ChopMove,
    Stall,
    /// A clue that the conventions do not explain.
    OddClue,
    Play,
    BlindPlay,
    /// A play that the notes did not foresee.
    OddPlay,
    Discard,
    /// It points out a partner's card: its copy, or one that plays.
    SarcasticDiscard,
    OddDiscard,
}

/// The move that gave a card its note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoteSource {
    pub turn: u16,
    pub mover: u8,
    pub signal: Signal,
    /// Set if what the holder does with the card shows whether it knows that chapter.
    pub chapter: Option<Chapter>,
}

#[derive(Clone)]
pub struct HGroupNotes {
    pub seat: usize,
    pub level: Level,
    /// The game as the seat sees it.
    pub(super) state: State,
    pub(super) hands: [CardIds; MAX_PLAYERS],
    /// Each card's identity, as a set. It is empty for an own card.
    pub(super) shown: ById<CardSet>,
    /// What moves have said of each card, beyond what its clues say.
    pub said: ById<CardSet>,
    pub sources: ById<Option<NoteSource>>,
    /// What its holder takes each card for, as far as this seat can tell.
    pub believed: ById<CardSet>,
    /// What each seat cannot rule out by counting, likewise.
    pub(super) uncounted: [CardSet; MAX_PLAYERS],
    /// By seat, the spare identities with which good touch was last presumed, if no note of that hand has changed since.
    pub(super) presumed_spare: [Option<CardSet>; MAX_PLAYERS],
    pub clued: CardIds,
    /// Unclued cards that a chop move protects.
    pub moved: CardIds,
    /// Cards that a clue or a discard has asked to be played.
    pub told: CardIds,
    pub(super) focused_on_chop: CardIds,
    /// 1s that a stop clue has shown to be copies. Each counts as trash, and is noted so once it can be.
    pub(super) stopped: CardIds,
    /// Cards that the promises call on, clued and unclued.
    pub prompted: CardIds,
    pub finessed: CardIds,
    /// Oldest first.
    pub(super) promises: ArrayVec<Promise, 12>,
    /// The prompts and finesses of every reading that is still open, in the order of the promises.
    pub(super) links: ArrayVec<ChainLink, 48>,
    /// Cards that a seat would play next, if it took a bluff for a layered finesse.
    pub(super) next_layers: CardIds,
    /// Whether the last move was a scream, or makes the next discard a risk.
    pub(super) must_not_discard: bool,
    /// It lasts until the first discard of a chop.
    pub is_early_game: bool,
    pub last_signal: Option<Signal>,
}

impl HGroupNotes {
    /// From a deal or a bare position.
    pub fn new(view: &View, level: Level) -> HGroupNotes {
        let (any, none) = (ById([view.variant().cards(); 64]), CardIds::EMPTY);
        let mut notes = HGroupNotes {
            seat: view.seat(),
            level,
            state: view.to_state(),
            hands: [none; MAX_PLAYERS],
            shown: ById([CardSet::EMPTY; 64]),
            said: any,
            sources: ById([None; 64]),
            believed: any,
            uncounted: [CardSet::EMPTY; MAX_PLAYERS],
            presumed_spare: [None; MAX_PLAYERS],
            clued: none,
            moved: none,
            told: none,
            focused_on_chop: none,
            stopped: none,
            prompted: none,
            finessed: none,
            promises: ArrayVec::new(),
            links: ArrayVec::new(),
            next_layers: none,
            must_not_discard: false,
            is_early_game: view.discards().next().is_none(),
            last_signal: None,
        };
        notes.look_at(view);
        notes.work_out_beliefs();
        notes
    }

    /// Follows a move. `view` is the seat's view after it.
    pub fn observe(&mut self, event: &Event, view: &View) -> Signal {
        let layers = self.next_layers & self.hand(event.seat);
        let signal = match event.outcome {
            Outcome::Clued { to, clue, touched } => self.read_clue(event, to, clue, touched, view),
            Outcome::Played { id, card } => self.read_play(event.seat, id, card, view),
            Outcome::Misplayed { id, card } => self.read_misplay(event.seat, id, card, view),
            Outcome::Discarded { id, card } => self.read_discard(event.seat, id, card, view),
        };
        self.next_layers -= layers;
        self.must_not_discard &= matches!(event.outcome, Outcome::Misplayed { .. } | Outcome::Discarded { .. });
        self.last_signal = Some(signal);
        signal
    }

    /// Takes in the hands after a card has left one.
    pub(super) fn look_at(&mut self, view: &View) {
        let (was_held, unseen) = (self.held(), Copies::new(&view.unseen()).cards());
        self.state = view.to_state();
        for seat in 0..view.players() {
            self.hands[seat] = view.hand(seat).iter().copied().collect();
            for id in (self.hands[seat] - was_held).iter() {
                self.shown[id] = view.card(id).into_iter().collect();
            }
            self.uncounted[seat] = unseen | self.faces(self.hands[seat]);
        }
        self.clued = self.held().matching(|id| view.is_touched(id));
        self.told &= self.held();
        let now_trash = self.stopped.matching(|id| view.possible(id).intersects(view.trash()));
        now_trash.iter().for_each(|id| self.said[id] = view.trash());
        self.stopped -= now_trash;
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        self.state.view(self.seat)
    }

    #[inline]
    pub fn table(&self) -> &Table {
        self.state.table()
    }

    /// `None` for an own card.
    #[inline]
    pub fn face(&self, id: CardId) -> Option<Card> {
        self.state.card(id)
    }

    #[inline]
    pub fn hand(&self, seat: usize) -> CardIds {
        self.hands[seat]
    }

    #[inline]
    pub(super) fn held(&self) -> CardIds {
        self.hands.iter().fold(CardIds::EMPTY, |all, &hand| all | hand)
    }

    /// The cards that will be kept and played: those clued, finessed or pointed out.
    #[inline]
    pub fn gotten(&self) -> CardIds {
        self.clued | self.finessed | self.told
    }

    /// The cards of a seat that nothing protects.
    #[inline]
    pub fn unprotected(&self, seat: usize) -> CardIds {
        self.hands[seat] - self.gotten() - self.moved
    }

    #[inline]
    pub fn chop(&self, seat: usize) -> Option<CardId> {
        self.unprotected(seat).oldest()
    }

    /// What clues and counting allow a card of `seat` to be.
    #[inline]
    pub fn known(&self, seat: usize, id: CardId) -> CardSet {
        self.table().possible(id) & self.uncounted[seat]
    }

    /// The cards of `ids` that their holders believe to be among `cards`.
    #[inline]
    pub fn believed_within(&self, ids: CardIds, cards: CardSet) -> CardIds {
        ids.matching(|id| self.believed[id].is_subset(cards))
    }

    #[inline]
    pub fn plays(&self, seat: usize) -> CardIds {
        self.believed_within(self.hands[seat] - self.stopped, self.table().playable())
    }

    /// Whether a seat knows of no card to play, and of no trash.
    pub(super) fn is_idle(&self, seat: usize) -> bool {
        (self.plays(seat) | self.believed_within(self.hands[seat], self.table().trash())).is_empty()
    }

    /// Whether a seat has no card to play or to discard.
    pub(super) fn is_locked(&self, seat: usize) -> bool {
        self.unprotected(seat).is_empty() && self.is_idle(seat)
    }

    /// Late in the game, seats give clues only to keep from drawing.
    pub fn is_ending(&self) -> bool {
        let table = self.table();
        table.deck_left() <= table.players() || pace(table) <= 1
    }

    /// Whether the chop moves of a chapter are in force. None is in the end-game, which has no later to keep a card for.
    pub(super) fn may_move_chop(&self, chapter: Chapter) -> bool {
        let is_end_game = self.level.has(Chapter::EndGame) && pace(self.table()) < self.table().players() as isize;
        self.level.has(chapter) && !is_end_game && !self.is_ending()
    }

    /// The cards that will be played with no further clue.
    #[inline]
    pub fn on_their_way(&self) -> CardIds {
        let playable = self.table().playable();
        let understood = |id| (self.believed[id].len() == 1) | self.believed[id].is_subset(playable);
        let called = self.told | self.prompted | self.finessed;
        called | (self.clued - called - self.stopped).matching(understood)
    }

    /// The 1s of unknown suit among `ids`, in the order in which they are played.
    pub fn ones_in_order(&self, ids: CardIds) -> impl Iterator<Item = CardId> + Clone + use<> {
        let table = self.table();
        let is_unknown_one = |id| table.possible(id).is_subset(CardSet::of_rank(1)) && table.possible(id).len() > 1;
        let ones = (ids & self.clued).matching(|id| self.level.has(Chapter::Repairs) && is_unknown_one(id));
        let dealt = ones.older_than(table.rules().players * table.rules().hand_size);
        let first = ones & self.focused_on_chop;
        first.iter().chain((ones - dealt - first).newest_first()).chain((dealt - first).iter())
    }

    /// Gives a card a note.
    pub(super) fn say(&mut self, id: CardId, cards: CardSet, source: NoteSource) {
        (self.said[id], self.sources[id]) = (cards, Some(source));
    }

    pub(super) fn move_chop(&mut self, ids: CardIds, source: NoteSource) {
        self.moved |= ids;
        ids.iter().for_each(|id| self.sources[id] = Some(NoteSource { signal: Signal::ChopMove, ..source }));
    }

    /// A chop move that many tables do without. Until this one has shown it, its holder's next discard will tell.
    pub(super) fn hint_at_chop(&mut self, chop: CardId, source: NoteSource) {
        self.move_chop(CardIds::of(chop), source);
        if !source.chapter.is_some_and(|chapter| self.level.is_sure_of(chapter)) {
            self.moved -= CardIds::of(chop);
        }
    }

    /// The source of notes that come from the move now being read.
    pub(super) fn source(&self, signal: Signal) -> NoteSource {
        NoteSource { turn: self.table().turn() as u16, mover: self.table().to_move() as u8, signal, chapter: None }
    }

    pub(super) fn source_in(&self, chapter: Chapter, signal: Signal) -> NoteSource {
        NoteSource { chapter: Some(chapter), ..self.source(signal) }
    }
}
