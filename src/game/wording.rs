//! Sentences that name players and slots as their reader wants them.

use std::fmt;

use super::{Table, parse_seat, seat_name};

/// Text in which [`who`] and [`slot_number`] have left their marks. It displays with seats' letters, oldest card first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrase(pub(crate) String);

impl<T: Into<String>> From<T> for Phrase {
    fn from(text: T) -> Phrase {
        Phrase(text.into())
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Wording::default().say(self))
    }
}

/// The mark for a seat's player.
pub fn who(seat: usize) -> String {
    format!("{{{}}}", seat_name(seat))
}

/// The mark for the number of the card at `index` in a hand of `held`.
pub fn slot_number(index: usize, held: usize) -> String {
    format!("{{{}|{}}}", index + 1, held.saturating_sub(index))
}

impl Table {
    /// `slot 2`, for a [`Phrase`].
    #[doc(hidden)]
    pub fn slot(&self, seat: usize, index: usize) -> String {
        format!("slot {}", slot_number(index, self.hand(seat).len()))
    }
}

/// `text` with a capital, unless it starts with a name.
pub fn capitalised(mut text: String) -> String {
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

#[derive(Clone, Debug, Default)]
pub struct Wording {
    /// By seat. A seat with none goes by its letter.
    names: Vec<String>,
    /// Whether slot 1 is the newest card, as on hanab.live.
    pub newest_first: bool,
}

impl Wording {
    /// A name that could mean another seat gets its own seat's letter too.
    pub fn new(names: &[String], newest_first: bool) -> Wording {
        let name = |(seat, name): (usize, &String)| {
            let is_shared = names.iter().filter(|other| other.trim() == name.trim()).count() > 1;
            match (name.trim(), seat_name(seat).to_string()) {
                (name, letter) if name.is_empty() || name == letter => letter,
                (name, letter) if is_shared || parse_seat(name).is_ok() => format!("{name} ({letter})"),
                (name, _) => name.to_owned(),
            }
        };
        Wording { names: names.iter().enumerate().map(name).collect(), newest_first }
    }

    /// The same with seats' letters, as moves are typed.
    pub fn without_names(&self) -> Wording {
        Wording::new(&[], self.newest_first)
    }

    pub fn name(&self, seat: usize) -> String {
        self.names.get(seat).cloned().unwrap_or_else(|| seat_name(seat).to_string())
    }

    /// It goes through the phrase once, so that a name stays text whatever it holds.
    pub fn say(&self, phrase: &Phrase) -> String {
        let mut parts = phrase.0.split(['{', '}']);
        let mut text = parts.next().unwrap_or_default().to_owned();
        while let (Some(mark), Some(rest)) = (parts.next(), parts.next()) {
            match mark.split_once('|') {
                Some((oldest, newest)) => text += if self.newest_first { newest } else { oldest },
                None => text += &parse_seat(mark).map_or(mark.to_owned(), |seat| self.name(seat)),
            }
            text += rest;
        }
        text
    }
}
