//! What can be asked about a position, as a formula and in English.

use serde::{Deserialize, Serialize};

use super::pairs::{ask, holds};
use crate::game::{CardSet, Move, SplitMix, State, seat_name};
use crate::knowledge::{Fact, Value, known_masks};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum QuestionKind {
    Knowledge,
    CommonKnowledge,
    Probability,
    /// What a move reveals.
    Revealed,
    FalseBelief,
}

/// Pairs take these kinds and orders in turn.
pub(super) const KINDS: [(QuestionKind, u8); 9] = [
    (QuestionKind::Knowledge, 1),
    (QuestionKind::Knowledge, 2),
    (QuestionKind::Knowledge, 3),
    (QuestionKind::FalseBelief, 1),
    (QuestionKind::Revealed, 2),
    (QuestionKind::CommonKnowledge, 3),
    (QuestionKind::Probability, 1),
    (QuestionKind::Probability, 2),
    (QuestionKind::Revealed, 1),
];

pub(super) struct Topic {
    pub formula: String,
    pub words: String,
    /// True in both positions of a pair. They fix the answers at the orders below.
    pub premises: Vec<String>,
    /// The answer that is worth a search for a twin, if only one is.
    pub natural: Option<Value>,
    /// What is asked about, if it must take sight of other hands in both positions. Else the brackets would give it away.
    subject: Option<Statement>,
}

impl Topic {
    pub fn fits(&self, state: &State) -> bool {
        self.subject.is_none_or(|subject| subject.needs_sight(state)) && self.premises.iter().all(|it| holds(state, it))
    }

    /// Why the holder knows what others are asked about, if it does. An answer of yes has said that already.
    pub fn ground(&self, state: &State) -> Vec<String> {
        let inner =
            self.subject.map(|subject| subject.known_along(&[subject.holder], state)).filter(|it| *it != self.formula);
        let answer = inner.and_then(|formula| ask(state, &formula)).filter(|answer| answer.value == Value::True);
        answer.map(|answer| answer.reasons).unwrap_or_default()
    }
}

/// Something about one held card.
#[derive(Clone, Copy)]
struct Statement {
    holder: usize,
    index: usize,
    fact: Fact,
    is_denied: bool,
}

impl Statement {
    fn cards(self, state: &State) -> CardSet {
        let cards = self.fact.cards(state.table());
        if self.is_denied { state.table().variant().cards() - cards } else { cards }
    }

    fn formula(self, state: &State) -> String {
        let atom = self.fact.formula(state.table().variant(), self.holder, self.index);
        if self.is_denied { format!("!{atom}") } else { atom }
    }

    fn words(self, state: &State) -> String {
        let (holder, slot, denial) = (seat_name(self.holder), self.index + 1, if self.is_denied { "not " } else { "" });
        format!("the card in {holder}'s slot {slot} is {denial}{}", self.fact.text(state.table().variant()))
    }

    /// Whether its card's clues, the stacks and the discards leave it open.
    fn needs_sight(self, state: &State) -> bool {
        let (table, cards) = (state.table(), self.cards(state));
        let possible = table.possible(table.hand(self.holder)[self.index]);
        (possible - cards).iter().any(|card| table.left(card) > 0)
    }

    fn is_known(self, state: &State) -> bool {
        known_masks(&state.view(self.holder))[self.index].is_subset(self.cards(state))
    }

    /// Such as `K[a] K[b] f`.
    fn known_along(self, seats: &[usize], state: &State) -> String {
        String::from_iter(seats.iter().map(|&seat| format!("K[{}] ", seat_name(seat)))) + &self.formula(state)
    }

    /// Such as "a knows that b knows that ...".
    fn words_along(self, seats: &[usize], state: &State) -> String {
        String::from_iter(seats.iter().map(|&seat| format!("{} knows that ", seat_name(seat)))) + &self.words(state)
    }
}

/// The true statements about a seat's cards that their clues alone do not settle.
fn open_statements(state: &State, holder: usize) -> Vec<Statement> {
    let (table, mut statements) = (state.table(), Vec::new());
    for (index, &id) in table.hand(holder).iter().enumerate() {
        let Some(card) = state.card(id) else { continue };
        let facts = [
            Fact::Playable,
            Fact::Trash,
            Fact::Critical,
            Fact::Is(card),
            Fact::Suit(card.suit()),
            Fact::Rank(card.rank()),
        ];
        // An unclued card has so many identities to deny that they would crowd out all else.
        let rivals = (table.possible(id) - CardSet::of(card)).only_if(table.is_touched(id));
        for fact in facts.into_iter().chain(rivals.iter().map(Fact::Is)) {
            let statement = Statement { holder, index, fact, is_denied: !fact.cards(table).contains(card) };
            statements.extend((!table.possible(id).is_subset(statement.cards(state))).then_some(statement));
        }
    }
    statements
}

/// Those that their holders know, and would not know without seeing the other hands.
fn deductions(state: &State) -> Vec<Statement> {
    let all = (0..state.table().players()).flat_map(|holder| open_statements(state, holder));
    all.filter(|statement| statement.needs_sight(state) && statement.is_known(state)).collect()
}

pub(super) fn topics(state: &State, kind: QuestionKind, order: u8, rng: &mut SplitMix) -> Vec<Topic> {
    let table = state.table();
    let mut other_than = |seat| table.seat_after(seat, 1 + rng.below(table.players() - 1));
    match (kind, order) {
        (QuestionKind::Revealed, 1) => clues(state).flat_map(|(to, clue)| after_clue(state, to, clue)).collect(),
        (QuestionKind::FalseBelief, _) => clues(state).filter_map(|(to, clue)| false_belief(state, to, clue)).collect(),
        (QuestionKind::Revealed, _) => {
            let own = deductions(state).into_iter().filter(|it| it.holder == table.to_move());
            own.flat_map(|it| after_play(state, it)).collect()
        }
        (QuestionKind::Probability, 1) => {
            let clued = |it: &Statement| table.is_touched(table.hand(it.holder)[it.index]) && !it.is_denied;
            let statements = open_statements(state, table.to_move()).into_iter().filter(clued);
            statements.map(|statement| probability(state, statement, &[statement.holder])).collect()
        }
        _ => Vec::from_iter(deductions(state).into_iter().map(|statement| {
            let mut chain = vec![statement.holder];
            (1..order).for_each(|_| chain.insert(0, other_than(chain[0])));
            match kind {
                QuestionKind::Probability => probability(state, statement, &chain),
                QuestionKind::CommonKnowledge => common_knowledge(state, statement, chain[1]),
                _ => knowledge(state, statement, &chain),
            }
        })),
    }
}

fn knowledge(state: &State, statement: Statement, chain: &[usize]) -> Topic {
    let lower = [&chain[1..], &chain[..chain.len() - 1]];
    Topic {
        formula: statement.known_along(chain, state),
        words: format!("Does {} know that {}?", seat_name(chain[0]), statement.words_along(&chain[1..], state)),
        premises: lower.iter().map(|seats| statement.known_along(seats, state)).collect(),
        natural: Some(if chain.len() == 1 { Value::True } else { Value::False }),
        subject: Some(statement),
    }
}

/// Each knows that the other knows, so only the third order or a higher one can decide it.
fn common_knowledge(state: &State, statement: Statement, other: usize) -> Topic {
    let pair = [statement.holder.min(other), statement.holder.max(other)];
    let [one, two] = pair.map(seat_name);
    Topic {
        formula: format!("C[{one},{two}] {}", statement.formula(state)),
        words: format!(
            "Something is common knowledge between two players if both know it, both know that both know it, and so on \
             without end. Is it common knowledge between {one} and {two} that {}?",
            statement.words(state)
        ),
        premises: [pair, [pair[1], pair[0]]].iter().map(|seats| statement.known_along(seats, state)).collect(),
        natural: Some(Value::False),
        subject: Some(statement),
    }
}

fn probability(state: &State, statement: Statement, chain: &[usize]) -> Topic {
    let (asked, inner) = (seat_name(chain[0]), statement.known_along(&chain[1..], state));
    Topic {
        formula: format!("P[{asked}] {inner}"),
        words: format!(
            "{asked} takes all ways to fill their own hand with cards that they cannot see, and that fit its brackets, as \
             equally likely. Copies count as different cards. For {asked}, what is the probability that {}?",
            statement.words_along(&chain[1..], state)
        ),
        premises: vec![inner],
        natural: None,
        subject: Some(statement),
    }
}

fn clues(state: &State) -> impl Iterator<Item = (usize, Move)> {
    state.legal_moves().into_iter().filter_map(|action| match action {
        Move::Clue { to, .. } => Some((to.into(), action)),
        _ => None,
    })
}

fn clue_words(state: &State, clue: Move) -> String {
    format!("{} now makes the move `{}`.", seat_name(state.table().to_move()), clue.text(state.table().variant()))
}

/// What the receiver knows after a clue, and only by counting.
fn after_clue(state: &State, to: usize, clue: Move) -> Vec<Topic> {
    let (mut after, text) = (*state, clue.text(state.table().variant()));
    let _ = after.apply(clue);
    let learnt = open_statements(&after, to).into_iter().filter(|it| it.is_known(&after) && !it.is_known(state));
    let topic = |statement: Statement| Topic {
        formula: format!("[{text}] {}", statement.known_along(&[to], state)),
        words: format!("{} Does {} then know that {}?", clue_words(state, clue), seat_name(to), statement.words(state)),
        premises: vec![statement.formula(state), format!("!{}", statement.known_along(&[to], state))],
        natural: Some(Value::True),
        subject: None,
    };
    learnt.map(topic).collect()
}

/// What others learn when a seat shows that it knows a card to be playable, or trash.
fn after_play(state: &State, shown: Statement) -> Vec<Topic> {
    let (mover, slot) = (seat_name(shown.holder), shown.index + 1);
    let (verb, known) = match (shown.fact, shown.is_denied) {
        (Fact::Playable, false) => ("play", "playable"),
        (Fact::Trash, false) => ("discard", "trash"),
        _ => return Vec::new(),
    };
    let announced = shown.known_along(&[shown.holder], state);
    let listeners = state.table().others(shown.holder);
    let surprised = listeners.filter(|&seat| !holds(state, &shown.known_along(&[seat, shown.holder], state)));
    let unknown = surprised.flat_map(|seat| open_statements(state, seat)).filter(|it| !it.is_known(state));
    let topic = |statement: Statement| {
        let (listener, learnt) = (seat_name(statement.holder), statement.known_along(&[statement.holder], state));
        Topic {
            formula: format!("[! {announced}] {learnt}"),
            words: format!(
                "{mover} reaches for their slot {slot} to {verb} it. It is common knowledge that {mover} does so exactly \
                 when they know that the card is {known}. Before the card moves, does {listener} then know that {}?",
                statement.words(state)
            ),
            premises: vec![announced.clone(), statement.formula(state), format!("!{learnt}")],
            natural: Some(Value::True),
            subject: Some(statement),
        }
    };
    unknown.map(topic).filter(|topic| holds(state, &topic.formula)).collect()
}

/// A card that does not play, which a clue may make its holder take for playable.
fn false_belief(state: &State, to: usize, clue: Move) -> Option<Topic> {
    let (table, Move::Clue { clue: named, .. }) = (state.table(), clue) else { return None };
    let index = (state.view(table.to_move()).touches(to, named) - table.touched(to)).newest()?;
    let (statement, receiver) =
        (Statement { holder: to, index, fact: Fact::Playable, is_denied: false }, seat_name(to));
    let (text, claim, slot) = (clue.text(table.variant()), statement.formula(state), index + 1);
    Some(Topic {
        formula: format!("[{text}] B[{receiver}:rules] {claim}"),
        words: format!(
            "{receiver} keeps one convention, for the next clue only. Of the cards that it touches and that have no `*` \
             yet, the one in the highest slot is playable. {receiver} believes this unless they know it to be false. {} \
             Does {receiver} then believe that {}?",
            clue_words(state, clue),
            statement.words(state)
        ),
        // The clue newly touches that card in both, so that the convention applies.
        premises: vec![format!("!{claim} & !clued({receiver},{slot})"), format!("[{text}] clued({receiver},{slot})")],
        natural: None,
        subject: None,
    })
}
