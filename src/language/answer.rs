//! Finding the move in a free answer. Where two readings are possible, it refuses rather than guesses.

use std::collections::VecDeque;

use crate::game::{Clue, Move, RANKS, View, seat_name};
use crate::text::excerpt;

/// What follows the last of these is the answer, if it holds a move.
const MARKERS: [&str; 7] = ["move:", "move\":", "move**:", "answer:", "action:", "<answer>", "\\boxed"];
const FILLERS: [&str; 13] =
    ["my", "the", "card", "slot", "in", "number", "position", "at", "from", "of", "own", "no", "text"];
const NUMBERS: [&str; 6] = ["one", "two", "three", "four", "five", "six"];
const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
/// A clue's description ends at one of these, or after so many words.
const CLAUSE_ENDS: [&str; 7] = ["because", "since", "so", "as", "which", "touching", "touches"];
const CLUE_WORDS: usize = 10;
/// Earlier in its clause, one of these makes a move a thought about a move.
const HEDGES: [&str; 16] = [
    "not", "never", "cannot", "if", "unless", "whether", "could", "might", "may", "maybe", "perhaps", "probably",
    "you", "he", "she", "they",
];
/// A hedge does not reach past these.
const CLAUSE_STARTS: [&str; 5] = ["so", "but", "therefore", "instead", "then"];

/// The legal move of the seat to move that `answer` names. The error is a sentence for whoever wrote it.
pub fn read_move(answer: &str, view: &View) -> Result<Move, String> {
    let action = find(answer, view)?;
    view.check(action).map_err(|cause| format!("`{}` is illegal: {cause}", action.text(view.variant())))?;
    Ok(action)
}

/// What a reply says after its `<think>` block. One that was cut off may never close the block.
pub fn without_thoughts(reply: &str) -> &str {
    reply.rsplit("</think>").next().and_then(|rest| rest.split("<think>").next()).unwrap_or_default()
}

/// Whether `answer` names one move, legal or not.
pub fn names_move(answer: &str, view: &View) -> bool {
    find(answer, view).is_ok()
}

fn find(answer: &str, view: &View) -> Result<Move, String> {
    if let Ok(action) = Move::parse(answer, view.variant()) {
        return Ok(action);
    }
    let lower = answer.to_lowercase();
    let said = without_thoughts(&lower);
    let marked = MARKERS.iter().filter_map(|marker| Some(said.rfind(marker)? + marker.len())).max();
    let after_marker = marked.and_then(|start| said[start..].lines().find_map(|line| moves_in(line, view).pop_front()));
    if let Some(action) = after_marker {
        return Ok(action);
    }
    let last_line = said.lines().rev().map(|line| moves_in(line, view)).find(|moves| !moves.is_empty());
    let Some(moves) = last_line else {
        let other = seat_name(view.seat_after(view.seat(), 1));
        let forms = format!("`play SLOT`, `discard SLOT`, `clue {other} COLOUR` or `clue {other} RANK`");
        return Err(format!("{} names no move; write {forms}", excerpt(answer.trim())));
    };
    match moves.iter().find(|&&other| other != moves[0]) {
        None => Ok(moves[0]),
        Some(other) => {
            let [one, other] = [moves[0], *other].map(|action| action.text(view.variant()));
            Err(format!("the answer names both `{one}` and `{other}`; end it with `Move:` and one move"))
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verb {
    Play,
    Discard,
    Clue,
}

fn verb(word: &str) -> Option<Verb> {
    match word {
        "play" | "plays" | "playing" => Some(Verb::Play),
        "discard" | "discards" | "discarding" => Some(Verb::Discard),
        "clue" | "clues" | "cluing" | "hint" | "hints" | "hinting" | "tell" | "tells" | "reveal" => Some(Verb::Clue),
        _ => None,
    }
}

fn moves_in(line: &str, view: &View) -> VecDeque<Move> {
    let mut moves = VecDeque::new();
    for sentence in line.split(['.', ';', '!', '?']) {
        let words = sentence.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty());
        let words = Vec::from_iter(words.map(|word| word.trim_matches('\'').trim_end_matches("'s")));
        for (place, verb) in words.iter().enumerate().filter_map(|(place, word)| Some((place, verb(word)?))) {
            let rest = &words[place + 1..];
            moves.extend(match verb {
                _ if !is_own_choice(&words[..place], view) => None,
                Verb::Play if rest.iter().find(|word| !FILLERS.contains(word)) == Some(&"deck") => Some(Move::PlayDeck),
                Verb::Play => index(rest, view).map(Move::Play),
                Verb::Discard => index(rest, view).map(Move::Discard),
                // "A red clue to b" puts the value first.
                Verb::Clue => {
                    clue(rest, view).or_else(|| clue(&[&words[place.saturating_sub(1)..place], rest].concat(), view))
                }
            });
        }
    }
    moves
}

/// Whether the words before a verb leave it the mover's own, settled move.
fn is_own_choice(before: &[&str], view: &View) -> bool {
    let clause = before.rsplit(|word| CLAUSE_STARTS.contains(word)).next().unwrap_or_default();
    let own = clause.rsplit(|word| ["i", "i'll", "i'd"].contains(word)).next().unwrap_or_default();
    let is_hedge = |word: &&str| HEDGES.contains(word) || word.ends_with("n't");
    let is_other = |word: &str| view.others(view.seat()).any(|seat| word == seat_name(seat).to_string());
    let is_about_other =
        own.windows(2).any(|pair| is_other(pair[0]) && ["will", "would", "can", "should", "to"].contains(&pair[1]));
    // "If I play 3" keeps its hedge, and "They can't, I play 3" does not.
    let opening = &clause[..clause.len() - own.len()];
    let is_supposed = opening.iter().rev().nth(1).is_some_and(is_hedge);
    !(own.iter().any(is_hedge) || is_about_other || is_supposed)
}

fn number(word: &str) -> Option<u8> {
    let spelt = NUMBERS.iter().position(|&it| it == word).map(|place| place as u8 + 1);
    word.parse().ok().or(spelt)
}

fn index(words: &[&str], view: &View) -> Option<u8> {
    let place = words.iter().take(FILLERS.len()).position(|word| !FILLERS.contains(word))?;
    match words[place] {
        "oldest" => Some(0),
        "newest" | "last" => (view.own_hand().len() as u8).checked_sub(1),
        // "Play my 1" names a rank.
        word if number(word).is_some() && place > 0 && ["my", "the"].contains(&words[place - 1]) => None,
        // "Play one of my cards" names no slot.
        word if place == 0 && NUMBERS.contains(&word) && words.len() > 1 => None,
        word => {
            let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)?.parse().ok());
            let ordinal = ORDINALS.iter().position(|&it| it == word).map(|place| place as u8 + 1);
            number(word).or(digits).or(ordinal)?.checked_sub(1)
        }
    }
}

fn clue(words: &[&str], view: &View) -> Option<Move> {
    let variant = view.variant();
    let words = words.iter().take(CLUE_WORDS).take_while(|word| verb(word).is_none() && !CLAUSE_ENDS.contains(word));
    let (mut seats, mut values, mut before) = (Vec::new(), Vec::new(), "");
    for &word in words {
        let seat = (0..view.players()).find(|&seat| word == seat_name(seat).to_string());
        let singular = word.strip_suffix('s').unwrap_or(word);
        let colour = (0..variant.colours()).find(|&colour| {
            let name = variant.colour_name(colour);
            [word, singular].contains(&name) || word.len() == 1 && name.starts_with(word)
        });
        match (seat, number(singular), colour) {
            // "a" may be the article, and a second "b" is blue.
            (Some(seat), ..) if seats.iter().all(|&seat| seat == 0) => seats.push(seat),
            (_, Some(_), _) if ["slot", "slots", "player", "seat", "card", "position"].contains(&before) => continue,
            (_, Some(rank), _) if usize::from(rank) <= RANKS => values.push(Clue::Rank(rank)),
            (.., Some(colour)) => values.push(Clue::Colour(colour as u8)),
            _ => {}
        }
        before = word;
    }
    values.dedup();
    let only_partner = (view.players() == 2).then(|| view.seat_after(view.seat(), 1));
    let to = seats.last().copied().filter(|&seat| seat != 0 || view.seat() != 0).or(only_partner)?;
    if let [clue] = values[..] { Some(Move::Clue { to: to as u8, clue }) } else { None }
}
