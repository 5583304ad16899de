//! A game with every card known, which is quick to copy, and the games that a seat cannot tell from it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::agent::AgentSpec;
use crate::agent::search::believed_hands;
use crate::arena::ArenaError;
use crate::arena::tournament::Played;
use crate::formats::hle::{Colouring, Encoder};
use crate::formats::{self, FormatError, decks};
use crate::game::{Card, CardId, Deck, Event, Game, IllegalMove, Move, RANKS, Rules, SplitMix, State, Table};
use crate::knowledge::{CardWeights, Resampler};

/// A position file's text, and its table.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct StartPosition(Arc<(String, Table)>);

impl TryFrom<String> for StartPosition {
    type Error = FormatError;

    fn try_from(text: String) -> Result<StartPosition, FormatError> {
        let table = *formats::read(&text)?.game.start().table();
        Ok(StartPosition(Arc::new((text, table))))
    }
}

impl From<StartPosition> for String {
    fn from(position: StartPosition) -> String {
        position.0.0.clone()
    }
}

/// All of a game but its cards. Pickles hold this, so a new field needs a default.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Past {
    /// Unless it starts at a deal.
    position: Option<StartPosition>,
    pub moves: Vec<u8>,
    /// Where a seat's greedy move was not its move: that move's index, and the greedy one.
    pub greedy: Vec<(u8, u8)>,
    /// The caller's seat, and the partner's place in the pool.
    pub drawn: Option<(u8, u8)>,
    /// By seat, if colours are shuffled.
    pub colourings: Vec<Colouring>,
}

impl Past {
    /// Goes back to where `other` starts, or to a deal, and keeps its memory.
    #[inline]
    pub fn restart(&mut self, other: Option<&Past>) {
        self.position = other.and_then(|other| other.position.clone());
        self.moves.clear();
        self.greedy.clear();
    }

    pub fn starts_at_deal(&self) -> bool {
        self.position.is_none()
    }

    /// The state before the first move, with the cards of `now`.
    pub fn start(&self, now: &State) -> State {
        self.position.as_ref().map_or_else(|| now.at_deal(), |it| State::supposing(&it.0.1, |id| now.card(id)))
    }

    /// Each move, with its seat's greedy one.
    pub fn actions(&self) -> impl Iterator<Item = [Move; 2]> {
        self.moves.iter().enumerate().map(|(index, &made)| {
            let greedy = self.greedy.iter().find(|it| usize::from(it.0) == index).map_or(made, |it| it.1);
            [made, greedy].map(Played::unpack)
        })
    }

    /// Makes a move in the state that this leads to, and keeps it.
    #[inline]
    pub fn make(
        &mut self,
        state: &mut State,
        encoder: &mut Encoder,
        [action, greedy]: [Move; 2],
    ) -> Result<Event, IllegalMove> {
        let before = if greedy == action { None } else { Some(*state) };
        let event = state.apply(action)?;
        encoder.observe(&event, state.table());
        if let Some(before) = before {
            encoder.observe_greedy(before, greedy);
            self.greedy.push((self.moves.len() as u8, Played::pack(greedy)));
        }
        self.moves.push(Played::pack(action));
        Ok(event)
    }

    #[inline]
    pub fn colouring(&self, seat: usize) -> Option<Colouring> {
        self.colourings.get(seat).copied()
    }
}

/// What a seat's hand is drawn by.
#[derive(Clone, Copy)]
pub enum HandSource<'a> {
    Counting,
    /// For each slot, the odds of each identity, in the seat's own colours.
    Odds(&'a [CardWeights]),
    /// What the moves mean, if this agent plays the other seats.
    Beliefs(&'a AgentSpec),
}

#[derive(Clone)]
pub struct World {
    pub(super) state: State,
    pub(super) encoder: Encoder,
    pub(super) past: Arc<Past>,
}

impl World {
    /// `state` is a fresh deal.
    pub fn dealt(state: State) -> World {
        World { encoder: Encoder::new(state.table()), state, past: Arc::default() }
    }

    pub fn of_deck(rules: Rules, deck: &Deck) -> Result<World, ArenaError> {
        Ok(World::dealt(State::from_deck(rules, &Vec::from_iter(deck.cards().iter().copied().map(Some)))?))
    }

    /// A recorded game or a position, which was read from `text`. Its unseen cards are drawn by counting.
    pub fn of_record(game: &Game, text: &str, rng: &mut SplitMix) -> Result<World, ArenaError> {
        let whole = Resampler::new(*game.state(), None)?.draw(rng);
        let whole = whole.ok_or_else(|| ArenaError("no cards are left that fit the clues".to_owned()))?;
        let position =
            (!game.starts_at_deal()).then(|| StartPosition(Arc::new((text.to_owned(), *game.start().table()))));
        let moves = game.events().iter().map(|event| Played::pack(event.action)).collect();
        World::replayed(&whole, &Past { position, moves, ..Past::default() })
    }

    /// `game` before move `turn`, under `rules`. It needs the whole deck.
    pub fn under_rules(game: &Game, turn: usize, rules: Rules) -> Result<World, ArenaError> {
        let deck = decks::of_game(game, rules.variant).map_err(|cause| ArenaError(cause.to_string()))?;
        let moves = Vec::from_iter(game.at_turn(turn)?.events().iter().map(|event| Played::pack(event.action)));
        let seating = |rules: &Rules| (rules.players, rules.hand_size, rules.first_seat);
        if !moves.is_empty() && seating(game.rules()) != seating(&rules) {
            let (players, hand_size, first) = seating(game.rules());
            let its = format!("{players} players, hands of {hand_size} and first seat {first}");
            return Err(ArenaError(format!("the game has {its}; give the environment the same rules")));
        }
        let made = moves.len();
        let world = World::replayed(&World::of_deck(rules, &deck)?.state, &Past { moves, ..Past::default() })?;
        if world.state.table().is_over() {
            return Err(ArenaError(format!("the game is over by then; give a `turn` from 1 to {made}")));
        }
        Ok(world)
    }

    /// `deck` has each card's [`Card::index`].
    pub fn of_indexes(rules: Rules, deck: &[u8]) -> Result<World, ArenaError> {
        let card = |(number, &index): (usize, &u8)| {
            let last = rules.variant.max_score() - 1;
            let unknown = || ArenaError(format!("card {number} is {index}, but they are 0 to {last}"));
            rules.variant.card(usize::from(index) / RANKS, usize::from(index) % RANKS + 1).ok_or_else(unknown)
        };
        World::of_deck(rules, &Deck::new(rules.variant, (1..).zip(deck).map(card).collect::<Result<_, _>>()?)?)
    }

    /// `past`, with the cards of `cards`.
    pub(super) fn replayed(cards: &State, past: &Past) -> Result<World, ArenaError> {
        let (mut state, mut again) = (past.start(cards), past.clone());
        let mut encoder = Encoder::new(state.table());
        again.restart(Some(past));
        for (turn, moves) in (1..).zip(past.actions()) {
            let illegal = |cause| ArenaError(format!("under these rules, move {turn} is illegal: {cause}"));
            again.make(&mut state, &mut encoder, moves).map_err(illegal)?;
        }
        Ok(World { state, encoder, past: Arc::new(again) })
    }

    /// All that [`World::restored`] needs.
    pub fn saved(&self) -> Vec<u8> {
        let deck = Vec::from_iter(deck_of(&self.state).map(|card| card.index() as u8));
        serde_json::to_vec(&(self.state.table().rules(), deck, &*self.past)).expect("JSON has these types")
    }

    pub fn restored(saved: &[u8]) -> Result<World, ArenaError> {
        let (rules, deck, past): (Rules, Vec<u8>, Past) =
            serde_json::from_slice(saved).map_err(|_| ArenaError("the saved game is damaged".to_owned()))?;
        World::replayed(&World::of_indexes(rules, &deck)?.state, &past)
    }

    #[inline]
    pub fn state(&self) -> &State {
        &self.state
    }

    #[inline]
    pub fn encoder(&self) -> &Encoder {
        &self.encoder
    }

    pub fn make(&mut self, action: Move) -> Result<Event, IllegalMove> {
        Arc::make_mut(&mut self.past).make(&mut self.state, &mut self.encoder, [action; 2])
    }

    /// The same game in true colours, whichever a seat was shown.
    pub fn without_colourings(mut self) -> World {
        if !self.past.colourings.is_empty() {
            Arc::make_mut(&mut self.past).colourings.clear();
        }
        self
    }

    pub fn record(&self) -> Game {
        let mut game = Game::new(self.past.start(&self.state));
        self.past.actions().for_each(|[action, _]| _ = game.apply(action));
        game
    }

    /// Appends `count` games in which `seat` has seen the same, with its hand and the deck drawn anew.
    pub fn resample(
        &self,
        seat: usize,
        source: HandSource,
        count: usize,
        rng: &mut SplitMix,
        worlds: &mut Vec<World>,
    ) -> Result<(), ArenaError> {
        let (table, seen) = (self.state.table(), self.state.view(seat).to_state());
        let world = |state| World { state, encoder: self.encoder, past: self.past.clone() };
        let odds = match source {
            HandSource::Counting => None,
            HandSource::Odds(odds) => Some(Vec::from_iter(odds.iter().map(|row| self.in_true_colours(seat, row)))),
            HandSource::Beliefs(_) if table.is_over() || seat != table.to_move() => {
                return Err(ArenaError(
                    "`beliefs` are those of the seat to move, in a game that is not over".to_owned(),
                ));
            }
            HandSource::Beliefs(partner) => {
                let (hands, resampler) =
                    (believed_hands(&self.record(), partner, count, rng)?, Resampler::new(seen, None)?);
                worlds.extend(hands.iter().map(|hand| world(resampler.with_hand(hand, rng))));
                return Ok(());
            }
        };
        let mut resampler = Resampler::new(seen, odds.as_deref())?;
        let impossible = || ArenaError("the odds allow no hand that fits the clues and the unseen cards".to_owned());
        for _ in 0..count {
            worlds.push(world(resampler.draw(rng).ok_or_else(impossible)?));
        }
        Ok(())
    }

    fn in_true_colours(&self, seat: usize, shown: &CardWeights) -> CardWeights {
        let mut odds = *shown;
        if let Some(colouring) = self.past.colouring(seat) {
            let cards = self.state.table().variant().cards();
            cards.iter().for_each(|card| odds[card.index()] = shown[colouring.card(card).index()]);
        }
        odds
    }
}

/// Top card first. After a position, the cards that were gone by then come first, and then the hands.
pub fn deck_of(state: &State) -> impl Iterator<Item = Card> {
    (0..state.table().variant().deck().len() as CardId).filter_map(|id| state.card(id))
}

/// Each hand from the mover's on, and then the deck, all padded to their sizes at the deal.
pub fn true_state(state: &State, colouring: Option<Colouring>) -> impl Iterator<Item = u8> {
    let (table, rules) = (state.table(), state.table().rules());
    let size = rules.variant.deck().len();
    let hands = (0..table.players()).map(|steps| table.hand(table.seat_after(table.to_move(), steps)));
    let held = hands.flat_map(|hand| (0..rules.hand_size.into()).map(|index: usize| hand.get(index).copied()));
    let ids = held.chain((table.drawn()..size).map(|id| Some(id as CardId))).chain(std::iter::repeat(None)).take(size);
    let shown = move |card| colouring.map_or(card, |it| it.card(card)).index() as u8;
    ids.map(move |id| id.and_then(|id| state.card(id)).map_or(u8::MAX, shown))
}
