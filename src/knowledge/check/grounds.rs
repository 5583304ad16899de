//! Why knowers in a chain can be sure of one slot.
//!
//! We work back from the fact. An identity is ruled out because other slots use up its copies, and what those slots
//! hold is known at an earlier operator in turn. Each such step is a sentence that is true by itself.

use std::collections::BTreeMap;

use super::question::Question;
use super::terms::{Group, members};
use super::worlds::{SlotBounds, Space, World};
use crate::game::{Card, CardSet, seat_name};
use crate::knowledge::Fact;
use crate::knowledge::atoms::{AtomMeaning, CardClaim};
use crate::knowledge::reasons::{describe, list};
use crate::logic::{Node, NodeId, SyntaxError};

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

/// `K` of one seat or `C` of several, and the worlds that it and those before it lead to.
#[derive(Clone)]
pub struct Knower {
    pub seats: Group,
    /// In an argument by cases, what one of the seat's slots is taken to hold. `space` then says the same.
    pub case: Option<String>,
    pub space: Space,
    pub bounds: SlotBounds,
    /// One that fits the bounds.
    pub world: World,
}

/// Such as "a knows that b knows that ".
pub fn known_along(chain: &[Knower]) -> String {
    String::from_iter(chain.iter().map(|knower| match (names(knower.seats), &knower.case) {
        (name, Some(case)) => format!("{name} knows that if {case}, then "),
        (name, None) if knower.seats.is_power_of_two() => format!("{name} knows that "),
        (names, None) => format!("it is common knowledge between {names} that "),
    }))
}

/// Identities, and slots that use up all their copies.
type UsedUp = (CardSet, Vec<CardClaim>);

/// For some slots, each a seat and an index, the identities that the argument needs it to keep within.
type Needed = BTreeMap<(usize, usize), CardSet>;

impl Knower {
    fn doubts(&self, seat: usize) -> bool {
        self.seats >> seat & 1 != 0
    }

    /// The slots that use up the copies of all that a slot's clues allow besides `cards`.
    fn used_up(&self, seat: usize, index: usize, cards: CardSet) -> Vec<UsedUp> {
        let mut found = Vec::<UsedUp>::new();
        for card in (self.space.masks[seat][index] - cards).iter() {
            if found.iter().any(|(cards, _)| cards.contains(card)) {
                continue;
            }
            let holders = |cards: CardSet| {
                let rivals = self.space.rivals(&self.bounds, seat, index);
                rivals.filter(move |rival| cards.contains(self.world[rival.seat][rival.index]))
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
}

impl Question<'_, '_> {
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

    /// The sentences that lead to the fact, if it holds within the chain's last bounds.
    pub fn why_sure(&self, fact: &SlotFact, chain: &[Knower]) -> Option<Vec<String>> {
        let (&SlotFact { seat, index, cards, .. }, place) = (fact, fact.slot());
        let card = self.world[seat][index];
        if !chain.last().map_or(CardSet::of(card), |last| last.bounds[seat][index]).is_subset(cards) {
            return None;
        }
        let mut sentences = Vec::new();
        if chain.iter().any(|knower| knower.doubts(seat)) {
            let (mut needed, mut public) = (Needed::from([((seat, index), cards)]), Needed::new());
            for length in (1..=chain.len()).rev() {
                sentences.splice(..0, self.steps(&chain[..length], &mut needed, &mut public));
            }
            let told = public.into_iter().map(|(at, kept)| {
                let is_fact = (at, kept) == ((seat, index), cards);
                let claim = if is_fact { format!("{place} is {}", fact.words) } else { self.claim(at.0, at.1, kept) };
                format!("Every seat can tell that {claim}: {}.", self.grounds(at.0, at.1, kept, &[]))
            });
            sentences.splice(..0, told);
        } else {
            let seen = if chain.is_empty() { "" } else { ", and every other seat sees it" };
            sentences.push(format!("The card in {place} is {}{seen}.", self.code(card)));
        }
        let conclusion = format!("{}{place} is {}", known_along(chain), fact.words);
        if !chain.is_empty() && !sentences.last().is_some_and(|last| last.starts_with(&format!("Seat {conclusion}:"))) {
            sentences.push(format!("So {conclusion}."));
        }
        Some(sentences)
    }

    /// Why the last knower keeps its slots as `needed`, which becomes what is needed of those before it. What takes no
    /// sight of other cards moves to `public`.
    fn steps(&self, chain: &[Knower], needed: &mut Needed, public: &mut Needed) -> Vec<String> {
        let Some((knower, earlier)) = chain.split_last() else { return Vec::new() };
        let (mut shown, masks) = (BTreeMap::new(), &self.checker.terms.space.masks);
        // What one member of a group relies on, another may have to keep.
        while let Some((&(seat, index), &cards)) = needed
            .iter()
            .find(|&(slot, cards)| knower.doubts(slot.0) && shown.get(slot).is_none_or(|(kept, _)| kept != cards))
        {
            if knower.space.masks[seat][index].is_subset(cards) {
                if masks[seat][index].is_subset(cards) {
                    *public.entry((seat, index)).or_insert(cards) &= cards;
                }
                needed.remove(&(seat, index));
                continue;
            }
            let used_up = knower.used_up(seat, index, cards);
            for (cards, slots) in &used_up {
                let others = slots.iter().filter(|other| other.seat != seat);
                others.for_each(|other| *needed.entry((other.seat, other.index)).or_insert(*cards) &= *cards);
            }
            shown.insert((seat, index), (cards, self.grounds(seat, index, cards, &used_up)));
        }
        let each =
            shown.iter().map(|(&(seat, index), (cards, why))| (seat_name(seat), self.claim(seat, index, *cards), why));
        if knower.seats.is_power_of_two() || shown.is_empty() {
            needed.retain(|slot, _| !shown.contains_key(slot));
            let start = if chain[0].seats.is_power_of_two() { "Seat" } else { "Then" };
            return each.map(|(_, claim, why)| format!("{start} {}{claim}: {why}.", known_along(chain))).collect();
        }
        let safe = list(needed.iter().map(|(&(seat, index), &cards)| self.claim(seat, index, cards)), "and");
        let (start, seats) = (known_along(earlier), names(knower.seats));
        let mut sentences = vec![format!("Call a world safe if {safe}. Then {start}this world is safe.")];
        sentences.extend(each.map(|(name, claim, why)| format!("In a safe world, {name} knows that {claim}: {why}.")));
        sentences
            .push(format!("Each sees the other hands, so from a safe world, {seats} can think only of safe ones."));
        sentences
    }

    /// Such as "a's slot 1 is Y5 or W5".
    pub fn claim(&self, seat: usize, index: usize, cards: CardSet) -> String {
        format!("{} is {}", slot(seat, index), self.one_of(seat, index, cards))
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
