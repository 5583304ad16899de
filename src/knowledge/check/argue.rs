//! Arguments for nested knowledge, by counting copies.
//!
//! Each operator widens the identities that slots may have, since a seat's doubt changes its own hand. If the fact holds
//! within the last bounds, we work back: an identity is ruled out because other slots use up its copies, and what those
//! slots hold is known at an earlier operator in turn. Each such step is a sentence that is true by itself.

use std::collections::BTreeMap;

use super::AskError;
use super::checker::WIDENING_COST;
use super::compile::group;
use super::question::Question;
use super::terms::{Group, members};
use super::worlds::SlotBounds;
use crate::game::{Card, CardSet, seat_name};
use crate::knowledge::Fact;
use crate::knowledge::atoms::{AtomMeaning, CardClaim};
use crate::knowledge::reasons::{describe, list};
use crate::logic::{Node, NodeId, SyntaxError};

/// A longer argument would not be read. This also bounds the recursion.
const MOST_VISITED: usize = 24;

/// That a slot holds one of `cards`, and what follows "is" to say so.
pub struct SlotFact {
    pub seat: usize,
    pub index: usize,
    pub cards: CardSet,
    pub words: String,
}

impl SlotFact {
    pub fn slot(&self) -> String {
        slot(self.seat, self.index)
    }
}

fn slot(seat: usize, index: usize) -> String {
    format!("{}'s slot {}", seat_name(seat), index + 1)
}

fn names(seats: Group) -> String {
    list(members(seats).map(|seat| seat_name(seat).to_string()), "and")
}

/// `K` of one seat or `C` of several, and bounds on the worlds that it and those before it lead to.
struct Knower {
    seats: Group,
    bounds: SlotBounds,
}

/// Such as "a knows that b knows that ".
fn known_along(chain: &[Knower]) -> String {
    String::from_iter(chain.iter().map(|knower| match names(knower.seats) {
        name if knower.seats.is_power_of_two() => format!("{name} knows that "),
        names => format!("it is common knowledge between {names} that "),
    }))
}

/// Identities, and slots that use up all their copies.
type UsedUp = (CardSet, Vec<CardClaim>);

#[derive(Default)]
struct Argument {
    chain: Vec<Knower>,
    sentences: Vec<String>,
    visited: usize,
}

impl Question<'_, '_> {
    /// Why the formula has this truth, if counting shows it. What it shows to be known stays so after any announcement.
    pub fn argument(&mut self, truth: bool) -> Result<Option<Vec<String>>, AskError> {
        let (core, mut argument) = (self.compiled.core, Argument::default());
        let is_argued = match self.asker {
            Some(asker) => self.argue_within(1 << asker.seat, core, truth, &mut argument)?,
            None => self.argue(core, truth, &mut argument)?,
        };
        let mut sentences = Vec::new();
        for sentence in argument.sentences.into_iter().filter(|_| is_argued) {
            sentences.extend((!sentences.contains(&sentence)).then_some(sentence));
        }
        Ok(is_argued.then_some(sentences))
    }

    /// What it means for an atom about a card's identity, under any `!`, to have this truth.
    pub fn literal(&self, node: NodeId, truth: bool) -> Result<Option<SlotFact>, SyntaxError> {
        let ((node, truth), table) = (self.unnegated(node, truth), self.state.table());
        let Node::Atom(atom) = &self.vocabulary.formula.nodes()[node] else { return Ok(None) };
        let (seat, index, AtomMeaning::Identity(fact)) = self.vocabulary.meaning(atom)? else { return Ok(None) };
        let cards = if truth { fact.cards(table) } else { table.variant().cards() - fact.cards(table) };
        let words =
            if let Fact::Is(card) = fact { table.variant().card_code(card) } else { fact.text(table.variant()) };
        Ok(Some(SlotFact { seat, index, cards, words: if truth { words } else { format!("not {words}") } }))
    }

    fn argue(&mut self, node: NodeId, truth: bool, argument: &mut Argument) -> Result<bool, AskError> {
        let ((node, truth), vocabulary) = (self.unnegated(node, truth), self.vocabulary);
        argument.visited += 1;
        if argument.visited > MOST_VISITED {
            return Ok(false);
        }
        if let Some(fact) = self.literal(node, truth)? {
            return Ok(self.conclude(&fact, argument));
        }
        let (parts, needs_all): (Vec<_>, _) = match (&vocabulary.formula.nodes()[node], truth) {
            (&Node::Knows(seat, body), true) | (&Node::Possible(seat, body), false) => {
                return self.argue_within(1 << vocabulary.seat(seat)?, body, truth, argument);
            }
            (Node::Common(names, body), true) => {
                return self.argue_within(group(vocabulary, names)?, *body, true, argument);
            }
            (Node::Everyone(names, body), true) => {
                for seat in members(group(vocabulary, names)?) {
                    if !self.argue_within(1 << seat, *body, true, argument)? {
                        return Ok(false);
                    }
                }
                return Ok(true);
            }
            (Node::Atom(atom), _) if vocabulary.claim(atom)?.cards.is_empty() != truth => {
                argument.sentences.push("Every seat sees which cards are clued.".to_owned());
                return Ok(true);
            }
            (Node::And(parts), _) => (parts.iter().map(|&part| (part, truth)).collect(), truth),
            (Node::Or(parts), _) => (parts.iter().map(|&part| (part, truth)).collect(), !truth),
            (&Node::Implies(left, right), _) => (vec![(left, !truth), (right, truth)], !truth),
            _ => return Ok(false),
        };
        let term = if truth { self.compiled.terms[node] } else { !self.compiled.terms[node] };
        if let Some(CardClaim { seat, index, cards }) = self.checker.terms.as_claim(term) {
            return Ok(
                self.conclude(&SlotFact { seat, index, cards, words: self.one_of(seat, index, cards) }, argument)
            );
        }
        let start = argument.sentences.len();
        for (part, truth) in parts {
            let is_argued = self.argue(part, truth, argument)?;
            if !is_argued {
                argument.sentences.truncate(start);
            }
            if is_argued != needs_all {
                return Ok(is_argued);
            }
        }
        Ok(needs_all)
    }

    fn argue_within(
        &mut self,
        seats: Group,
        node: NodeId,
        truth: bool,
        argument: &mut Argument,
    ) -> Result<bool, AskError> {
        let (space, last) = (self.checker.terms.space, argument.chain.last());
        if last.is_some_and(|last| last.seats == seats) {
            return self.argue(node, truth, argument);
        }
        self.checker.meter.spend(WIDENING_COST * seats.count_ones() as usize)?;
        let mut bounds = last.map_or_else(|| space.exactly(&self.world), |last| last.bounds.clone());
        space.widen(&mut bounds, seats, &self.world);
        argument.chain.push(Knower { seats, bounds });
        let is_argued = self.argue(node, truth, argument);
        argument.chain.pop();
        is_argued
    }

    /// Adds the sentences that lead to the fact, if it holds within the chain's last bounds.
    fn conclude(&self, fact: &SlotFact, Argument { chain, sentences, .. }: &mut Argument) -> bool {
        let (&SlotFact { seat, index, cards, .. }, slot) = (fact, fact.slot());
        let card = self.world[seat][index];
        if !chain.last().map_or(CardSet::of(card), |last| last.bounds[seat][index]).is_subset(cards) {
            return false;
        }
        let is_doubted = chain.iter().any(|knower| knower.seats >> seat & 1 != 0);
        if !is_doubted {
            let seen = if chain.is_empty() { "" } else { ", and every other seat sees it" };
            sentences.push(format!("The card in {slot} is {}{seen}.", self.code(card)));
        } else if self.checker.terms.space.masks[seat][index].is_subset(cards) {
            sentences.push(format!(
                "Every seat can tell that {slot} is {}: {}.",
                fact.words,
                self.grounds(seat, index, cards, &[])
            ));
        } else {
            let start = sentences.len();
            let mut needed = BTreeMap::from([((seat, index), cards)]);
            for length in (1..=chain.len()).rev() {
                sentences.splice(start..start, self.steps(&chain[..length], &mut needed));
            }
        }
        let conclusion = format!("{}{slot} is {}", known_along(chain), fact.words);
        if !chain.is_empty() && !sentences.last().is_some_and(|last| last.starts_with(&format!("Seat {conclusion}:"))) {
            sentences.push(format!("So {conclusion}."));
        }
        true
    }

    /// Why the last knower keeps its slots within `needed`, which becomes what the knowers before must keep.
    fn steps(&self, chain: &[Knower], needed: &mut BTreeMap<(usize, usize), CardSet>) -> Vec<String> {
        let (Some((knower, earlier)), space) = (chain.split_last(), self.checker.terms.space) else {
            return Vec::new();
        };
        let mut shown = BTreeMap::new();
        // What one member of a group relies on, another may have to keep.
        while let Some((&(seat, index), &cards)) = needed.iter().find(|&(slot, cards)| {
            knower.seats >> slot.0 & 1 != 0 && shown.get(slot).is_none_or(|(kept, _)| kept != cards)
        }) {
            let used_up = self.used_up(&knower.bounds, seat, index, space.masks[seat][index] - cards);
            for (cards, slots) in &used_up {
                let others =
                    slots.iter().filter(|it| it.seat != seat && !space.masks[it.seat][it.index].is_subset(*cards));
                others.for_each(|other| *needed.entry((other.seat, other.index)).or_insert(*cards) &= *cards);
            }
            shown.insert((seat, index), (cards, self.grounds(seat, index, cards, &used_up)));
        }
        let claim = |seat, index, cards| format!("{} is {}", slot(seat, index), self.one_of(seat, index, cards));
        let each =
            shown.iter().map(|(&(seat, index), (cards, why))| (seat_name(seat), claim(seat, index, *cards), why));
        if knower.seats.is_power_of_two() || shown.is_empty() {
            needed.retain(|slot, _| !shown.contains_key(slot));
            let start = if chain[0].seats.is_power_of_two() { "Seat" } else { "Then" };
            return each.map(|(_, claim, why)| format!("{start} {}{claim}: {why}.", known_along(chain))).collect();
        }
        let safe = list(needed.iter().map(|(&(seat, index), &cards)| claim(seat, index, cards)), "and");
        let mut sentences =
            vec![format!("Call a world safe if {safe}. Then {}this world is safe.", known_along(earlier))];
        sentences.extend(each.map(|(name, claim, why)| format!("In a safe world, {name} knows that {claim}: {why}.")));
        let seats = names(knower.seats);
        sentences
            .push(format!("Each sees the other hands, so no chain of doubts of {seats} leads out of the safe worlds."));
        sentences
    }

    /// The slots that use up the copies of each of `cards`, which a slot cannot hold within `bounds`.
    fn used_up(&self, bounds: &SlotBounds, seat: usize, index: usize, cards: CardSet) -> Vec<UsedUp> {
        let (space, mut found) = (self.checker.terms.space, Vec::<UsedUp>::new());
        for card in cards.iter() {
            if found.iter().any(|(cards, _)| cards.contains(card)) {
                continue;
            }
            let holders = |cards: CardSet| {
                space
                    .rivals(bounds, seat, index)
                    .filter(move |rival| cards.contains(self.world[rival.seat][rival.index]))
            };
            let (mut cards, mut last) = (CardSet::of(card), CardSet::EMPTY);
            while std::mem::replace(&mut last, cards) != cards {
                holders(last).for_each(|holder| cards |= holder.cards);
            }
            found.retain(|(smaller, _)| !smaller.is_subset(cards));
            found.push((cards, holders(cards).collect()));
        }
        found
    }

    /// Why a slot holds one of `cards`: its clues, the cards that are gone, and those that are used up.
    fn grounds(&self, seat: usize, index: usize, cards: CardSet, used_up: &[UsedUp]) -> String {
        let (table, space) = (self.state.table(), self.checker.terms.space);
        let (clued, mut grounds) = (table.possible(table.hand(seat)[index]), Vec::new());
        if clued != table.variant().cards() {
            grounds.push(format!("clues show that it is {}", describe(table.variant(), clued)));
        }
        let gone = clued - cards - space.left.cards();
        grounds.extend((!gone.is_empty()).then(|| format!("every {} is played or discarded", self.codes(gone, "and"))));
        for (cards, slots) in used_up {
            let copies = list(cards.iter().map(|card| self.copies(card, space.left.of(card))), "and");
            let places = list(slots.iter().map(|it| slot(it.seat, it.index)), "and");
            grounds.push(match slots.len() {
                _ if slots.iter().all(|it| it.seat != seat) => format!("{} sees {copies} in {places}", seat_name(seat)),
                1 => format!("{places} is {copies}"),
                _ => format!("{places} hold {copies} between them"),
            });
        }
        if grounds.is_empty() { "any card would be".to_owned() } else { grounds.join("; ") }
    }

    /// What follows "is", by the shorter of what a slot may be and what it may not.
    pub fn one_of(&self, seat: usize, index: usize, cards: CardSet) -> String {
        let possible = self.checker.terms.space.masks[seat][index];
        let (within, without) = (possible & cards, possible - cards);
        if within.len() <= without.len().max(2) || without.is_empty() {
            return self.codes(within, "or");
        }
        format!("not {}", self.codes(without, "or"))
    }

    /// Such as "the only Y5" or "both G3s", for all the copies that are in question.
    pub fn copies(&self, card: Card, count: u32) -> String {
        match (count, self.state.table().variant().copies(card), self.code(card)) {
            (1, 1, code) => format!("the only {code}"),
            (1, _, code) => format!("the last {code}"),
            (2, 2, code) => format!("both {code}s"),
            (2, _, code) => format!("the last two {code}s"),
            (_, _, code) => format!("all three {code}s"),
        }
    }

    fn codes(&self, cards: CardSet, conjunction: &str) -> String {
        list(cards.iter().map(|card| self.code(card)), conjunction)
    }

    pub fn code(&self, card: Card) -> String {
        self.state.table().variant().card_code(card)
    }
}
