//! The search for a position, and a twin with the other answer.

use super::topics::{QuestionKind, Topic, topics};
use crate::agent::lineup::{Occupant, Seats};
use crate::agent::{self, AgentSpec};
use crate::game::{Card, Game, HeldCard, InvalidInput, Position, Rules, Seed, SplitMix, State, seat_name};
use crate::knowledge::{Answer, Value};
use crate::language::allowed_text;
use crate::logic::Limits;

/// Their games make the positions. Those that give many literal clues leave most to reason about.
const PLAYERS: [&str; 5] = ["outer", "piers", "van-den-bergh", "iggi", "rules"];
/// Far more than any kind of question needs.
const GAMES_A_PAIR: u64 = 1 << 16;
const POSITIONS_A_GAME: usize = 6;
const TOPICS_A_POSITION: usize = 12;
/// A question that takes more is passed over, which keeps the search quick.
const WORK: u64 = 150_000;
const LARGEST_DENOMINATOR: u64 = 60;

/// A position, and its answer to some topic.
pub(super) struct Case {
    pub position: Position,
    pub state: State,
    pub answer: Answer,
}

pub(super) fn ask(state: &State, formula: &str) -> Option<Answer> {
    agent::ask(&Game::new(*state), None, formula, &Limits { work: WORK, ..Limits::default() }).ok()
}

pub(super) fn holds(state: &State, formula: &str) -> bool {
    ask(state, formula).is_some_and(|answer| answer.value == Value::True)
}

impl Case {
    /// `None` unless the position is possible, its answer is `wanted`, and it fits the topic.
    fn new(position: Position, topic: &Topic, wanted: impl Fn(Value) -> bool) -> Option<Case> {
        let state = position.to_state().ok()?;
        let answer = ask(&state, &topic.formula).filter(|answer| is_telling(answer.value) && wanted(answer.value))?;
        topic.fits(&state).then_some(Case { position, state, answer })
    }

    /// A sentence for its twin's proof, on the card in which they differ.
    fn as_alternative(&self, seat: usize, index: usize) -> String {
        let (variant, held) = (self.position.rules.variant, self.position.hands[seat][index]);
        let face = held.card.map(|card| variant.card_code(card)).unwrap_or_default();
        let (holder, slot, allowed) = (seat_name(seat), index + 1, allowed_text(variant, held.possible));
        format!("With {face} [{allowed}] in {holder}'s slot {slot}, the answer would be {}.", self.answer.value)
    }
}

/// Odds of 0 or 1 would be a question of knowledge, and a long fraction one of arithmetic.
fn is_telling(value: Value) -> bool {
    value.probability().is_none_or(|odds| (2..=LARGEST_DENOMINATOR).contains(&odds.denominator))
}

/// A case whose answer is not true comes first.
pub(super) fn find_pair(
    rules: Rules,
    seed: &Seed,
    number: u64,
    kind: QuestionKind,
    order: u8,
) -> Result<(Topic, [Case; 2]), InvalidInput> {
    let failed = |cause: &dyn ToString| InvalidInput(cause.to_string());
    for attempt in 0..GAMES_A_PAIR {
        let deal = seed.deal(rules, number * GAMES_A_PAIR + attempt)?;
        let mut rng = SplitMix::new(deal.agent_seed(0), u64::MAX);
        let agent: AgentSpec = PLAYERS[rng.below(PLAYERS.len())].parse().map_err(|cause| failed(&cause))?;
        let seats: Result<Seats, _> = (0..rules.players).map(|_| Occupant::fair(&agent)).collect();
        let game = seats.map_err(|cause| failed(&cause))?.record(&deal).map_err(|cause| failed(&cause))?;
        let mut states =
            Vec::from_iter(game.steps().map(|(state, _)| state).filter(|state| state.table().deck_left() > 0));
        rng.shuffle(&mut states);
        for state in states.iter().take(POSITIONS_A_GAME) {
            let (position, mut topics) = (Position::of(state), topics(state, kind, order, &mut rng));
            rng.shuffle(&mut topics);
            for topic in topics.into_iter().take(TOPICS_A_POSITION) {
                if let Some(cases) = with_twin(&position, &topic, &mut rng) {
                    return Ok((topic, cases));
                }
            }
        }
    }
    Err(InvalidInput(format!(
        "no position of {GAMES_A_PAIR} games makes a question of order {order}; try another table size"
    )))
}

fn with_twin(position: &Position, topic: &Topic, rng: &mut SplitMix) -> Option<[Case; 2]> {
    let mut natural = Case::new(position.clone(), topic, |value| topic.natural.is_none_or(|wanted| value == wanted))?;
    let (mut twin, seat, index) = changes(position, rng).into_iter().find_map(|(seat, index, held)| {
        let mut twin = position.clone();
        twin.hands[seat][index] = held;
        Some((Case::new(twin, topic, |value| value != natural.answer.value)?, seat, index))
    })?;
    let [if_twin, if_natural] = [&twin, &natural].map(|case| case.as_alternative(seat, index));
    for (case, alternative) in [(&mut natural, if_twin), (&mut twin, if_natural)] {
        let ground = if case.answer.value == Value::True { Vec::new() } else { topic.ground(&case.state) };
        case.answer.reasons = [ground, std::mem::take(&mut case.answer.reasons), vec![alternative]].concat();
    }
    Some(if natural.answer.value == Value::True { [twin, natural] } else { [natural, twin] })
}

/// Ways to change one held card: to another that its clues allow, and then to another with clues that allow as much.
/// Narrower clues in one twin would give its answer away.
fn changes(position: &Position, rng: &mut SplitMix) -> Vec<(usize, usize, HeldCard)> {
    let (all, mut faces, mut both) = (position.rules.variant.cards(), Vec::new(), Vec::new());
    for (seat, hand) in position.hands.iter().enumerate() {
        for (index, &held) in hand.iter().enumerate() {
            let others = held.possible.iter().filter(|&other| Some(other) != held.card);
            faces.extend(others.map(|other| (seat, index, HeldCard { card: Some(other), ..held })));
            let swapped = (all - held.possible).iter().filter_map(|other| swapped(held, other));
            both.extend(swapped.map(|held| (seat, index, held)));
        }
    }
    rng.shuffle(&mut faces);
    rng.shuffle(&mut both);
    [faces, both].concat()
}

/// The card with another face, and with its clues changed to match, as if two suits and two ranks had changed places.
fn swapped(held: HeldCard, face: Card) -> Option<HeldCard> {
    let old = held.card?;
    let swap = |value, [one, other]: [usize; 2]| {
        if value == one {
            other
        } else if value == other {
            one
        } else {
            value
        }
    };
    let image = |card: Card| {
        Card::new(swap(card.suit(), [old.suit(), face.suit()]), swap(card.rank(), [old.rank(), face.rank()]))
    };
    Some(HeldCard { card: Some(face), possible: held.possible.iter().map(image).collect(), ..held })
}
