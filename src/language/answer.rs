//! The move that a reply states.

use super::stated::{AnswerForm, Unread, Words, final_answer, is_among, is_comment, past};
use crate::game::{Clue, Move, View, seat_name};
use crate::text::excerpt;

const NUMBERS: [&str; 6] = ["one", "two", "three", "four", "five", "six"];
const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
const BEFORE_SLOT: &str = "my the own card slot in at from number position ( : =";
const AFTER_MOVE: &str = "card cards slot in from my their his her the hand now";
const IN_CLUE: &str = "give giving a an to about on of for with that they have has their his her the all player seat \
    partner my colour color rank number value suit card cards ( : = ,";

/// The legal move of the seat to move that `reply` states. The error is a sentence for whoever wrote it.
pub fn read_move(reply: &str, view: &View) -> Result<Move, String> {
    let action = find(reply, view)?;
    view.check(action).map_err(|cause| format!("`{}` is illegal: {cause}", action.text(view.variant())))?;
    Ok(action)
}

fn find(reply: &str, view: &View) -> Result<Move, String> {
    let variant = view.variant();
    Move::parse(reply, variant).or_else(|_| final_answer(reply, &MoveForm(view))).map_err(|unread| {
        let other = seat_name(view.seat_after(view.seat(), 1));
        let forms = format!("`play SLOT`, `discard SLOT`, `clue {other} COLOUR` or `clue {other} RANK`");
        let no_move = |text: &str| format!("{} names no move; write {forms}", excerpt(text.trim()));
        match unread {
            Unread::Unclear(said) if !said.is_empty() => {
                Move::parse(&said, variant).err().map_or_else(|| no_move(&said), |cause| cause.0)
            }
            Unread::Unclear(_) | Unread::Unstated => no_move(reply),
            Unread::Both(one, other) => {
                let [one, other] = [one, other].map(|action| action.text(variant));
                format!("the answer names both `{one}` and `{other}`; end it with `Move:` and one move")
            }
        }
    })
}

struct MoveForm<'v, 'g>(&'v View<'g>);

impl AnswerForm for MoveForm<'_, '_> {
    type Answer = Move;
    const LABELS: &'static [&'static str] = &["move", "answer", "action", "decision", "choice"];
    const IS_EVERYDAY: bool = false;

    fn read<'a>(&self, words: Words<'a>) -> Option<(Move, Words<'a>)> {
        let words = match words {
            ["yes" | "no", ",", rest @ ..] => past(rest, "i i'll will"),
            [seat, ":" | "will", rest @ ..] if self.seat(seat) == Some(self.0.seat()) => rest,
            _ => words,
        };
        let (action, rest) = match words {
            ["play" | "playing", rest @ ..] => match past(rest, BEFORE_SLOT) {
                ["deck", rest @ ..] => (Move::PlayDeck, rest),
                _ => self.slot(rest).map(|(slot, rest)| (Move::Play(slot), rest))?,
            },
            ["discard" | "discarding", rest @ ..] => self.slot(rest).map(|(slot, rest)| (Move::Discard(slot), rest))?,
            _ => self.clue(words)?,
        };
        Some((action, past(rest, AFTER_MOVE)))
    }
}

impl MoveForm<'_, '_> {
    fn seat(&self, word: &str) -> Option<usize> {
        (0..self.0.players()).find(|&seat| word.trim_end_matches("'s").chars().eq([seat_name(seat)]))
    }

    /// Counts from 0.
    fn slot<'a>(&self, words: Words<'a>) -> Option<(u8, Words<'a>)> {
        let (word, rest) = past(words, BEFORE_SLOT).split_first()?;
        let slot = match (&words[..words.len() - rest.len() - 1], *word) {
            (_, "oldest") => 1,
            (_, "newest" | "last") => self.0.own_hand().len() as u8,
            // "Play my 1" names a rank, and "play one card" no slot.
            ([.., "my" | "the"], _) => ordinal(word)?,
            ([], "one") if !is_comment(rest) => return None,
            _ => number(word).or_else(|| ordinal(word))?,
        };
        // In "play 1 (slot 3)", the 1 may be a rank.
        let is_other = matches!(past(rest, "card ( , in from my"), ["slot", other, ..] if number(other) != Some(slot));
        let is_list = matches!(rest, ["," | "-", next, more @ ..] if number(next).is_some() && (is_comment(more) || more[0] == "or"));
        slot.checked_sub(1).filter(|_| !is_other && !is_list).map(|slot| (slot, rest))
    }

    /// A verb, a seat and a value, in any order, as in "give a red clue to b".
    fn clue<'a>(&self, words: Words<'a>) -> Option<(Move, Words<'a>)> {
        let (mut has_verb, mut to, mut value, mut end) = (false, None, None, 0);
        for (place, &word) in words.iter().enumerate() {
            let before = if place == 0 { "" } else { words[place - 1] };
            let is_article = word == "a" && !has_verb && words.get(place + 1) != Some(&"a");
            let is_wanted = to.is_none() || to == Some(0) && is_among(before, "to player seat");
            if is_among(word, "clue cluing clueing hint hinting tell telling reveal") && !has_verb {
                has_verb = true;
            } else if !has_verb && !is_among(words[0], "give giving") {
                return None;
            } else if let Some(seat) = self.seat(word).filter(|_| is_wanted && !is_article) {
                to = Some(seat);
            } else if let Some(named) = self.value(word).filter(|_| !is_article && !is_among(before, "player seat")) {
                if value.replace(named).is_some() {
                    return None;
                }
            } else if is_among(word, IN_CLUE) && !(value.is_some() && has_verb && is_among(word, ", ( :")) {
                continue;
            } else {
                break;
            }
            end = place + 1;
        }
        let rest = match past(&words[end..], "card cards in") {
            ["slot" | "slots", slots @ ..] => {
                &slots
                    [slots.iter().take_while(|it| it.starts_with(char::is_numeric) || is_among(it, ", and")).count()..]
            }
            _ => &words[end..],
        };
        let only_partner = (self.0.players() == 2).then(|| self.0.seat_after(self.0.seat(), 1));
        let action = Move::Clue { to: to.or(only_partner)? as u8, clue: value? };
        has_verb.then_some((action, rest))
    }

    fn value(&self, word: &str) -> Option<Clue> {
        let named = |word: &str| match number(word) {
            Some(rank) => Some(Clue::Rank(rank)),
            None => self.0.variant().parse_colour(word).ok().map(Clue::Colour),
        };
        // "As" is not the plural of a colour's letter.
        let singular = word.strip_suffix('s').filter(|it| it.len() > 1 || number(it).is_some());
        named(word).or_else(|| named(singular?))
    }
}

fn number(word: &str) -> Option<u8> {
    let spelt = NUMBERS.iter().position(|&it| it == word).map(|place| place as u8 + 1);
    word.parse().ok().or(spelt)
}

fn ordinal(word: &str) -> Option<u8> {
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)?.parse().ok());
    digits.or(ORDINALS.iter().position(|&it| it == word).map(|place| place as u8 + 1))
}
