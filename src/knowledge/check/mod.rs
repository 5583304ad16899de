//! A model checker over Hanabi's possible worlds.
//!
//! | Shape | Method |
//! |---|---|
//! | `K[a]` of literals | One bipartite matching of slots to unseen copies |
//! | A hand's odds, `P[a]` of atoms | Inclusion-exclusion over the partitions of the hand |
//! | Nested `K`, with any Boolean goal | A search for a refuting chain of worlds, pruned by matching |
//! | `P[a] K[b]`, `K[a] M[b]` | One world for each multiset of `a`'s hand: about 110,000 at most on the standard deck |
//! | `C` | A short refuting chain; else a bound on what each slot can ever hold; else a walk over the worlds |
//! | `B` | Rewritten to `K` and `M`, once a policy has followed the game to get the notes |

mod answer;
mod argue;
mod belief;
mod checker;
mod compile;
mod doubt;
mod draw;
mod explain;
mod graph;
mod grounds;
mod question;
mod search;
mod sight;
mod suppose;
mod terms;
mod worlds;

pub use answer::{Answer, AskError, Fraction, Value};
pub use belief::Notebook;
pub use graph::{GraphWorld, WorldGraph};

use super::atoms::{CardClaim, Vocabulary};
use super::{Masks, clue_masks};
use crate::game::{CardSet, Game, InvalidInput, MAX_HAND, MAX_PLAYERS, Move, State, seat_name};
use crate::logic::{self, Limits, Meter, Signed, Stopped};
use belief::VisibleNotes;
use checker::Checker;
use draw::Unclued;
use question::{Asker, Question};
use terms::Terms;
use worlds::{BLANK, Space, World};

/// Terms up to this size and depth are checked on the caller's stack.
const SMALL: (usize, usize) = (100, 24);
const BASE_STACK: usize = 32 << 20;
const STACK_PER_LEVEL: usize = 16 << 10;

/// Credits no conventions, so that belief is knowledge.
struct NoConventions;

impl Notebook for NoConventions {
    fn notes(&mut self, game: &Game, _: Option<&str>, _: usize, holder: usize) -> Result<Masks, String> {
        Ok(clue_masks(game.table(), holder))
    }
}

/// As [`ask_about`], for a bare position at a table with no conventions.
pub fn ask(state: &State, seat: Option<usize>, text: &str, limits: &Limits) -> Result<Answer, AskError> {
    ask_about(&Game::new(*state), seat, text, limits, &mut NoConventions)
}

/// Answers a formula about a game's last position, from a seat or, with `None`, from above.
///
/// From a seat, nothing that the seat cannot see affects the result. From above, the cards of one
/// hand may be missing; the answer is then true or false only where it is so whatever they are.
///
/// # Errors
/// The formula does not parse or fit the table, needed cards are missing, or `limits` stopped the work.
pub fn ask_about(
    game: &Game,
    seat: Option<usize>,
    text: &str,
    limits: &Limits,
    notebook: &mut dyn Notebook,
) -> Result<Answer, AskError> {
    ask_with(game, seat, text, limits, notebook, AskOptions::default())
}

#[derive(Clone, Copy, Default)]
pub struct AskOptions<'a> {
    /// Adds a graph of the worlds that decide the answer.
    pub draws: bool,
    /// The players' names by seat, which the formula may use.
    pub names: &'a [String],
}

/// As [`ask_about`], with options.
///
/// # Errors
/// As [`ask_about`].
pub fn ask_with(
    game: &Game,
    seat: Option<usize>,
    text: &str,
    limits: &Limits,
    notebook: &mut dyn Notebook,
    AskOptions { draws, names }: AskOptions,
) -> Result<Answer, AskError> {
    let mut blind = blind_seat(game.state(), seat)?;
    let mut game = if seat.is_some() { game.seen_by(seat) } else { game.clone() };
    let formula = logic::parse(text, limits.depth)?;
    let mut unclued = Vec::new();
    for &action in &formula.supposed {
        unclued.extend(draws.then(|| Unclued { clue: action.text, space: Space::new(game.table()) }));
        let error = |message: String| formula.error_at_name(action, message);
        suppose::suppose(&mut game, action.text, names).map_err(|cause| error(cause.to_string()))?;
        // Worlds from before a card has moved are not worlds of these hands.
        if !game.events().last().is_some_and(|event| matches!(event.action, Move::Clue { .. })) {
            unclued.clear();
        }
        let unseen = "the mover would draw a card that is unseen, and only one hand may have such cards";
        blind = blind_seat(game.state(), seat).map_err(|_| error(unseen.to_owned()))?;
    }
    let state = *game.state();
    let vocabulary = Vocabulary { formula: &formula, table: state.table(), names };
    let space = Space::new(state.table());
    let (mut terms, mut meter) = (Terms::new(&space), Meter::new(limits));
    let compiled =
        compile::compile(&vocabulary, &mut VisibleNotes { notebook, game: &game, blind }, &mut terms, &mut meter)?;
    let (world, given) = starting_world(&state, blind, &mut terms)?;
    let (root, core) = (compiled.terms[formula.root()], compiled.core);
    let asker = blind.map(|blind| Asker {
        seat: blind,
        given,
        holds: terms.all([given, root]),
        fails: terms.all([given, !root]),
        announced: terms.all([given, compiled.announced[core]]),
    });
    let doubts = doubt::doubts(&vocabulary, &compiled, draws, &mut terms, &mut meter)?;
    let answer = || {
        let checker = Checker::new(&terms, meter);
        let mut question = Question { state: &state, vocabulary: &vocabulary, compiled, doubts, checker, world, asker };
        let answer = question.answer()?;
        Ok(Answer { graph: draws.then(|| question.draw(answer.value, &unclued)).transpose()?, ..answer })
    };
    let (size, depth) = terms.extent();
    if size <= SMALL.0 && depth <= SMALL.1 {
        return answer();
    }
    // The checker recurses as deep as the terms, so a large formula gets a stack of its own.
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(BASE_STACK + depth * STACK_PER_LEVEL);
        let thread = thread.spawn_scoped(scope, answer).map_err(|_| Stopped::OutOfRoom)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// The one seat, if any, whose cards the asker does not fully see.
fn blind_seat(state: &State, seat: Option<usize>) -> Result<Option<usize>, InvalidInput> {
    if let Some(seat) = seat {
        return state.check_shows(seat).map(|()| Some(seat));
    }
    let table = state.table();
    let mut hidden = (0..table.players()).filter(|&seat| table.hand(seat).iter().any(|&id| state.card(id).is_none()));
    match (hidden.next(), hidden.next()) {
        (Some(first), Some(second)) => Err(InvalidInput(format!(
            "cards of both seat {} and seat {} are not given; give all hands but one",
            seat_name(first),
            seat_name(second)
        ))),
        (only, _) => Ok(only),
    }
}

/// A world that fits all that the asker sees, and the term for what it sees of the blind seat's hand.
fn starting_world(state: &State, blind: Option<usize>, terms: &mut Terms) -> Result<(World, Signed), InvalidInput> {
    let (table, space) = (state.table(), terms.space);
    let mut world = [[BLANK; MAX_HAND]; MAX_PLAYERS];
    for (seat, cards) in world.iter_mut().enumerate().take(table.players()) {
        cards.iter_mut().zip(table.hand(seat)).for_each(|(card, &id)| *card = state.card(id).unwrap_or(BLANK));
    }
    let Some(seat) = blind else { return Ok((world, Signed::TRUE)) };
    let (mut masks, mut given) = (space.masks[seat].clone(), Vec::new());
    for (index, &id) in table.hand(seat).iter().enumerate() {
        if let Some(cards) = state.card(id).map(CardSet::of) {
            masks[index] = cards;
            given.push(terms.claim(CardClaim { seat, index, cards }));
        }
    }
    match space.refill(&world, seat, &masks) {
        Some(world) => Ok((world, terms.all(given))),
        None => Err(state.check_unseen_cards().err().unwrap_or(InvalidInput("no hand fits the clues".to_owned()))),
    }
}
