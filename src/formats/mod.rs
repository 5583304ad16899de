//! Files that people and other tools write: hanab.live games, positions and HLE vectors.

pub mod decks;
pub mod hanab_live;
pub mod hle;
pub mod position;
mod text;
pub mod toml_file;

pub use text::{MAX_FILE_BYTES, decode};

use crate::game::{Game, Invalid};

/// A game or a position, as read from a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The players' names, by seat. A position has the seats' letters.
    pub names: Vec<String>,
    pub game: Game,
}

/// A file that cannot be read or written. The message names the place and the cause, but not the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FormatError(pub(crate) String);

impl From<Invalid> for FormatError {
    fn from(invalid: Invalid) -> FormatError {
        FormatError(invalid.to_string())
    }
}

/// Puts the place of an error before its cause.
fn at<T, E: std::fmt::Display>(place: impl std::fmt::Display, result: Result<T, E>) -> Result<T, FormatError> {
    result.map_err(|cause| FormatError(format!("{place}: {cause}")))
}

/// Reads a hanab.live game, a share link or a position, whichever `text` is. [`decode`] turns bytes into text.
pub fn read(text: &str) -> Result<Record, FormatError> {
    let text = text::unwrapped(text);
    if text.trim().is_empty() {
        Err(FormatError("the file is empty; give a hanab.live game or a position".to_owned()))
    } else if is_json(text) {
        hanab_live::read(text)
    } else if text.lines().any(|line| hanab_live::is_link(line.split('#').next().unwrap_or_default())) {
        hanab_live::read_link(text)
    } else {
        let game = Game::new(position::read(text)?);
        Ok(Record { names: seat_letters(&game), game })
    }
}

/// As [`read`], but the file may hold many games, as a JSON list or as JSON Lines. Each is good or bad by itself.
pub fn read_all(text: &str) -> Result<Vec<Result<Record, FormatError>>, FormatError> {
    let text = text::unwrapped(text);
    if is_json(text) { hanab_live::read_all(text) } else { Ok(vec![Ok(read(text)?)]) }
}

fn is_json(text: &str) -> bool {
    let start: String = text.chars().filter(|c| !c.is_whitespace()).take(2).collect();
    ["{", "//", "/*", "[{", "[/", "[]"].iter().any(|opening| start.starts_with(opening))
}

/// Names for a game whose players have none.
pub fn seat_letters(game: &Game) -> Vec<String> {
    (0..game.table().players()).map(|seat| crate::game::seat_name(seat).to_string()).collect()
}
