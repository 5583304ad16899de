//! Files that people and other tools write: hanab.live games, the AH2AC2 challenge's games, positions, bots' lines and HLE vectors.

mod ah2ac2;
pub mod decks;
pub mod hanab_live;
pub mod hle;
mod json;
pub mod position;
mod replace;
mod text;
pub mod toml_file;
pub mod turn_line;

use std::collections::BTreeMap;

pub use replace::{check_replaceable, replace};
pub use text::{MAX_FILE_BYTES, check_letters, decode};

use crate::game::{Game, InvalidInput};
use crate::text::excerpt;

const NO_KNOWN_KIND: &str = "this is none of the kinds that can be read: a hanab.live game in JSON, a share link, an AH2AC2 \
    safetensors file, or a position, which has a line such as hands = [\"? ? ?\", \"R1 G2 B3\"]";

/// A game or a position, as read from a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The players' names, by seat. A position has the seats' letters.
    pub names: Vec<String>,
    pub game: Game,
    /// The turn at which it opens, if it is a share link that names one after `#`.
    pub turn: Option<usize>,
    pub trace: BotTrace,
}

/// What bots said of their moves, by turn.
pub type MoveNotes = BTreeMap<usize, String>;

/// What a record keeps for its bots' authors.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BotTrace {
    pub notes: MoveNotes,
    /// By seat. With its seed, a bot repeats its random choices.
    pub agent_seeds: BTreeMap<usize, u64>,
}

impl Record {
    pub fn new(names: Vec<String>, game: Game) -> Record {
        Record { names, game, turn: None, trace: BotTrace::default() }
    }
}

/// The games of a file, each good or bad by itself. Each is read in its turn, since a game takes far more memory than its text.
pub type Records<'a> = Box<dyn ExactSizeIterator<Item = Result<Record, FormatError>> + 'a>;

/// A file that cannot be read or written. The message names the place and the cause, but not the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FormatError(pub(crate) String);

impl From<InvalidInput> for FormatError {
    fn from(invalid: InvalidInput) -> FormatError {
        FormatError(invalid.to_string())
    }
}

/// Puts the place of an error before its cause.
fn at<T, E: std::fmt::Display>(place: impl std::fmt::Display, result: Result<T, E>) -> Result<T, FormatError> {
    result.map_err(|cause| FormatError(format!("{place}: {cause}")))
}

/// The games of one file. A bad one among several is named by its number, and does not spoil the rest.
fn numbered<'a>(
    games: impl ExactSizeIterator<Item = Result<Record, FormatError>> + 'a,
) -> Result<Records<'a>, FormatError> {
    match games.len() {
        0 => Err(FormatError("the file holds no game".to_owned())),
        1 => Ok(Box::new(games)),
        _ => Ok(Box::new(games.enumerate().map(|(index, game)| at(format_args!("game {index}"), game)))),
    }
}

/// Reads a hanab.live game, a share link, a bot's line or a position, whichever `text` is. [`decode`] turns bytes into text.
pub fn read(text: &str) -> Result<Record, FormatError> {
    let mut records = read_all(text)?;
    let count = records.len();
    let only = if count == 1 { records.next() } else { None };
    only.ok_or_else(|| FormatError(format!("the file holds {count} games, but one is needed here")))?
}

/// As [`read`], but the file may hold many games: as a JSON list, as JSON Lines, or as links.
pub fn read_all(text: &str) -> Result<Records<'static>, FormatError> {
    let text = text::unwrapped(text);
    if text.trim().is_empty() {
        Err(FormatError("the file is empty; give a hanab.live game or a position".to_owned()))
    } else if is_json(text) {
        let read =
            |value| if turn_line::is_meant(&value) { turn_line::read(&value) } else { hanab_live::read_game(&value) };
        numbered(json::split(text)?.into_iter().map(move |game| read(json::parse(&game)?)))
    } else if text.lines().any(|line| hanab_live::is_link(line.split('#').next().unwrap_or_default())) {
        hanab_live::read_links(text)
    } else if position::is_meant(text) {
        let game = Game::new(position::read(text)?);
        numbered(std::iter::once(Ok(Record::new(seat_letters(&game), game))))
    } else {
        Err(FormatError(format!("{NO_KNOWN_KIND}. It starts with {}", excerpt(text.trim()))))
    }
}

/// As [`read_all`], for a file that need not be text.
pub fn read_bytes(bytes: &[u8]) -> Result<Records<'_>, FormatError> {
    if ah2ac2::is_safetensors(bytes) {
        return ah2ac2::read_all(bytes);
    }
    read_all(&decode(bytes).map_err(|cause| FormatError(format!("{NO_KNOWN_KIND}; {cause}")))?)
}

fn is_json(text: &str) -> bool {
    let start: String = text.chars().filter(|c| !c.is_whitespace()).take(2).collect();
    ["{", "//", "/*", "[{", "[/", "[]"].iter().any(|opening| start.starts_with(opening))
}

/// Names for a game whose players have none.
pub fn seat_letters(game: &Game) -> Vec<String> {
    (0..game.table().players()).map(|seat| crate::game::seat_name(seat).to_string()).collect()
}
