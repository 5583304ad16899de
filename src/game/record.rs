use serde::{Deserialize, Serialize};

use super::{Card, CardId, Clue, Event, IllegalMove, InvalidInput, Move, Rules, SlotSet, State, Table};

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum End {
    Perfect,
    Strikeout,
    /// Everyone had their turn after the last draw.
    FinalRound,
    /// A record stops where nothing more can be played.
    NoPlayableLeft,
    /// Abandoned, timed out or voted down. The score is 0.
    Terminated,
}

impl End {
    /// The word for it in JSON and in reports.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A starting state, from a deal or a position, and the moves since.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    start: State,
    state: State,
    events: Vec<Event>,
    stopped: Option<End>,
    terminator: Option<usize>,
}

impl Game {
    pub fn new(start: State) -> Game {
        Game { start, state: start, events: Vec::new(), stopped: None, terminator: None }
    }

    pub fn rules(&self) -> &Rules {
        self.table().rules()
    }

    /// The state before the first move.
    pub fn start(&self) -> &State {
        &self.start
    }

    /// The state after the last move.
    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn table(&self) -> &Table {
        self.state.table()
    }

    /// Move `T` is at index `T - 1`.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The whole deck, top card first, with `None` for an unseen card.
    pub fn deck(&self) -> Vec<Option<Card>> {
        (0..self.rules().variant.deck().len() as CardId).map(|id| self.start.card(id)).collect()
    }

    /// Whether the record starts at a fresh deal, and not at a position.
    pub fn starts_at_deal(&self) -> bool {
        State::from_deck(*self.rules(), &self.deck()).is_ok_and(|dealt| dealt == self.start)
    }

    /// Whether it starts at a deal, and shows every card of it.
    pub fn has_whole_deck(&self) -> bool {
        self.starts_at_deal() && !self.deck().contains(&None)
    }

    /// `None` while the game is unfinished.
    pub fn end(&self) -> Option<End> {
        self.table().end().or(self.stopped)
    }

    /// An unfinished game has no score.
    pub fn score(&self) -> Option<usize> {
        self.end().map(|end| if end == End::Terminated { 0 } else { self.table().score() })
    }

    /// Makes and records a move. A refused move changes nothing.
    pub fn apply(&mut self, action: Move) -> Result<Event, IllegalMove> {
        self.record(|state| state.apply(action))
    }

    /// Records a clue to a hand that may be unseen, as [`State::apply_clue`] does.
    pub fn apply_clue(&mut self, to: u8, clue: Clue, touched: SlotSet) -> Result<Event, IllegalMove> {
        self.record(|state| state.apply_clue(to, clue, touched))
    }

    /// Repeats an event that was recorded from the present state.
    pub fn redo(&mut self, event: &Event) {
        self.state.redo(event);
        self.events.push(*event);
    }

    fn record(&mut self, step: impl FnOnce(&mut State) -> Result<Event, IllegalMove>) -> Result<Event, IllegalMove> {
        if self.stopped.is_some() {
            return Err(IllegalMove::GameOver);
        }
        let event = step(&mut self.state)?;
        self.events.push(event);
        Ok(event)
    }

    /// Ends an unfinished game with a score of 0.
    pub fn terminate(&mut self) {
        self.stop(End::Terminated);
    }

    /// As [`Game::terminate`], and records the seat that did it, or that ran out of time.
    pub fn terminate_by(&mut self, seat: usize) {
        self.terminate();
        self.terminator = (self.stopped == Some(End::Terminated) && seat < self.table().players()).then_some(seat);
    }

    /// The seat that terminated the game, if it is known that one did.
    pub fn terminator(&self) -> Option<usize> {
        self.terminator
    }

    /// Takes the game as finished if nothing more can be played, as hanab.live does.
    pub fn finish_if_nothing_playable(&mut self) {
        if self.state.nothing_playable_left() {
            self.stop(End::NoPlayableLeft);
        }
    }

    /// Lets a game go on that only hanab.live would have stopped.
    pub fn play_on(&mut self) {
        self.stopped.take_if(|end| *end == End::NoPlayableLeft);
    }

    /// Gives an unseen card a face, from the start of the game on.
    pub fn suppose(&mut self, id: CardId, card: Card) {
        self.start.suppose(id, card);
        self.state.suppose(id, card);
    }

    fn stop(&mut self, end: End) {
        if self.end().is_none() {
            self.stopped = Some(end);
        }
    }

    /// Each move, with the state before it.
    pub fn steps(&self) -> impl Iterator<Item = (State, &Event)> {
        self.events.iter().scan(self.start, |state, event| {
            let before = *state;
            state.redo(event);
            Some((before, event))
        })
    }

    /// A fork: the game as it stood before move `turn`, which may be one past the last move.
    pub fn at_turn(&self, turn: usize) -> Result<Game, InvalidInput> {
        let last = self.events.len() + 1;
        if !(1..=last).contains(&turn) {
            let turns = match self.end() {
                Some(_) if last > 1 => format!("1 to {}, and {last} stands for its end", last - 1),
                _ => format!("1 to {last}"),
            };
            return Err(InvalidInput(format!("there is no turn {turn}; this game has turns {turns}")));
        }
        let mut fork = Game::new(self.start);
        fork.events = self.events[..turn - 1].to_vec();
        fork.events.iter().for_each(|event| fork.state.redo(event));
        Ok(fork)
    }

    /// The history of one seat, or with `None` of a spectator who sees no hand. All else is unseen.
    pub fn seen_by(&self, seat: Option<usize>) -> Game {
        let table = self.table();
        let mut seen = self.clone();
        seen.state.cards[table.drawn()..].fill(Card::UNSEEN);
        for holder in (0..table.players()).filter(|&holder| seat.is_none_or(|seat| seat == holder)) {
            for &id in table.hand(holder) {
                seen.state.suppose(id, Card::UNSEEN);
            }
        }
        seen.start.cards = seen.state.cards;
        seen
    }
}

impl State {
    /// Whether every stack's next card is gone, or no seat still to move in the final round can play.
    pub fn nothing_playable_left(&self) -> bool {
        let table = self.table();
        let may_play = |id: &CardId| self.card(*id).is_none_or(|card| table.playable().contains(card));
        let seat_may_play = |steps| table.hand(table.seat_after(table.to_move(), steps)).iter().any(may_play);
        table.useful().is_empty() || table.turns_left().is_some_and(|turns| !(0..turns).any(seat_may_play))
    }
}
