//! Hanabi's atoms. Each says that one card is in a set of identities.

use super::Fact;
use crate::game::{CardSet, RANKS, Table, find_seat, seat_name};
use crate::logic::{Atom, Formula, Name, SyntaxError};
use crate::text::{excerpt, suggest};

/// Each atom's name, with an example of its arguments.
const ATOMS: [(&str, &str); 9] = [
    ("is", "a,1,R5"),
    ("colour", "a,1,R"),
    ("color", "a,1,R"),
    ("rank", "a,1,5"),
    ("playable", "a,1"),
    ("trash", "a,1"),
    ("critical", "a,1"),
    ("clued", "a,1"),
    ("chop", "a,1"),
];

/// The card at a seat's hand index is one of `cards`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CardClaim {
    pub seat: usize,
    pub index: usize,
    pub cards: CardSet,
}

/// What an atom says of its card.
#[derive(Clone, Copy)]
pub enum AtomMeaning {
    Identity(Fact),
    /// Something that every seat sees to be so, or not to be.
    Public(bool),
}

/// Reads the names in a formula against a table.
pub struct Vocabulary<'a> {
    pub formula: &'a Formula<'a>,
    pub table: &'a Table,
    /// The players' names by seat, or none.
    pub names: &'a [String],
}

impl Vocabulary<'_> {
    pub fn seat(&self, name: Name<'_>) -> Result<usize, SyntaxError> {
        match find_seat(name.text, self.names) {
            Ok(seat) if seat < self.table.players() => Ok(seat),
            Err(invalid) if self.names.iter().any(|name| name.chars().nth(1).is_some()) => {
                Err(self.error(name, invalid.to_string()))
            }
            _ => {
                let last = seat_name(self.table.players() - 1);
                Err(self.error(name, format!("{} is no seat at this table; use a to {last}", excerpt(name.text))))
            }
        }
    }

    pub fn claim(&self, atom: &Atom<'_>) -> Result<CardClaim, SyntaxError> {
        let (seat, index, meaning) = self.meaning(atom)?;
        let cards = match meaning {
            AtomMeaning::Identity(fact) => fact.cards(self.table),
            AtomMeaning::Public(truth) => self.table.variant().cards().only_if(truth),
        };
        Ok(CardClaim { seat, index, cards })
    }

    /// The seat and hand index that an atom speaks of, and what it says.
    pub fn meaning(&self, atom: &Atom<'_>) -> Result<(usize, usize, AtomMeaning), SyntaxError> {
        let Some((name, example)) = ATOMS.into_iter().find(|(name, _)| atom.name.text.eq_ignore_ascii_case(name))
        else {
            let hint = suggest(atom.name.text, &ATOMS.map(|(name, _)| name));
            return Err(self.error(atom.name, format!("{} is no atom of Hanabi; {hint}", excerpt(atom.name.text))));
        };
        let arity = example.split(',').count();
        if atom.arguments.len() != arity {
            return Err(self.error(atom.name, format!("`{name}` takes {arity} arguments, as in `{name}({example})`")));
        }
        let seat = self.seat(atom.arguments[0])?;
        let slot =
            self.number(atom.arguments[1], self.table.hand(seat).len(), &format!("slot of seat {}", seat_name(seat)))?;
        let (variant, last) = (self.table.variant(), atom.arguments[arity - 1]);
        let mut unclued = (1..).zip(self.table.hand(seat)).filter(|&(_, &id)| !self.table.is_touched(id));
        let public = |truth| Ok((seat, slot - 1, AtomMeaning::Public(truth)));
        let fact = match name {
            "clued" => return public(unclued.all(|(other, _)| other != slot)),
            "chop" => return public(unclued.next().is_some_and(|(oldest, _)| oldest == slot)),
            "is" => variant.parse_card(last.text).map(Fact::Is),
            "colour" | "color" => variant.parse_suit(last.text).map(Fact::Suit),
            "rank" => Ok(Fact::Rank(self.number(last, RANKS, "rank")?)),
            "playable" => Ok(Fact::Playable),
            "trash" => Ok(Fact::Trash),
            _ => Ok(Fact::Critical),
        };
        Ok((seat, slot - 1, AtomMeaning::Identity(fact.map_err(|invalid| self.error(last, invalid.to_string()))?)))
    }

    fn number(&self, name: Name<'_>, most: usize, what: &str) -> Result<usize, SyntaxError> {
        let number = name.text.parse().ok().filter(|number| (1..=most).contains(number));
        number.ok_or_else(|| self.error(name, format!("{} is no {what}; use 1 to {most}", excerpt(name.text))))
    }

    fn error(&self, name: Name<'_>, message: String) -> SyntaxError {
        self.formula.error_at_name(name, message)
    }
}
