//! A game that is over, in the few bytes that are kept of it.

use serde::{Deserialize, Serialize};

use super::Schedule;
use crate::arena::ArenaError;
use crate::formats::MoveNotes;
use crate::game::{Clue, End, Game, Move, State, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Fault {
    Timeout,
    Disconnect,
    IllegalMove,
}

impl Fault {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forfeit {
    pub seat: u8,
    pub fault: Fault,
    /// A sentence. Any further lines quote the bot's log, which may hold its secrets.
    pub detail: String,
}

impl Forfeit {
    pub fn drop_log(&mut self) {
        self.detail.truncate(self.detail.find('\n').unwrap_or(self.detail.len()));
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Scored { end: End, score: u8 },
    Forfeited(Forfeit),
}

/// The turns of the illegal answers that a roster let pass, once for each answer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Corrections {
    pub retried: Vec<u8>,
    pub replaced: Vec<u8>,
}

impl Corrections {
    pub fn is_empty(&self) -> bool {
        self.retried.is_empty() && self.replaced.is_empty()
    }
}

/// With its schedule, which gives the seats and the deck, this is a whole replay.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Played {
    pub game: u32,
    pub ending: Ending,
    pub stack_sum: u8,
    /// A byte a move, by [`Played::pack`].
    pub moves: Vec<u8>,
    pub corrections: Corrections,
    pub notes: MoveNotes,
}

impl Played {
    /// `table` is the game's last, which is over unless there is a forfeit.
    pub fn new(game: u32, table: &Table, moves: Vec<u8>, forfeit: Option<Forfeit>) -> Played {
        let scored = || Ending::Scored { end: table.end().unwrap_or(End::Terminated), score: table.score() as u8 };
        Played {
            game,
            ending: forfeit.map_or_else(scored, Ending::Forfeited),
            stack_sum: table.stack_sum() as u8,
            moves,
            corrections: Corrections::default(),
            notes: MoveNotes::new(),
        }
    }

    pub fn of(number: u32, game: &Game, forfeit: Option<Forfeit>) -> Played {
        let moves = game.events().iter().map(|event| Played::pack(event.action)).collect();
        Played::new(number, game.table(), moves, forfeit)
    }

    /// A legal move as it is stored, for good: the high half is the kind or the clued seat, the low half the rest.
    #[inline]
    pub fn pack(action: Move) -> u8 {
        match action {
            Move::Play(index) => index,
            Move::Discard(index) => 0x10 | index,
            Move::PlayDeck => 0x20,
            Move::Clue { to, clue: Clue::Colour(colour) } => 0x80 | to << 4 | colour,
            Move::Clue { to, clue: Clue::Rank(rank) } => 0x88 | to << 4 | rank,
        }
    }

    pub fn unpack(byte: u8) -> Move {
        let (to, low) = (byte >> 4 & 7, byte & 7);
        match byte {
            ..0x10 => Move::Play(byte),
            0x10..0x20 => Move::Discard(byte & 15),
            0x20..0x80 => Move::PlayDeck,
            _ if byte & 8 == 0 => Move::Clue { to, clue: Clue::Colour(low) },
            _ => Move::Clue { to, clue: Clue::Rank(low) },
        }
    }

    pub fn actions(&self) -> impl Iterator<Item = Move> {
        self.moves.iter().copied().map(Played::unpack)
    }

    /// A forfeited game has none.
    pub fn score(&self) -> Option<u8> {
        if let Ending::Scored { score, .. } = self.ending { Some(score) } else { None }
    }

    pub fn forfeit(&self) -> Option<&Forfeit> {
        if let Ending::Forfeited(forfeit) = &self.ending { Some(forfeit) } else { None }
    }

    /// The game's end, or the fault that cut it short.
    pub fn end_name(&self) -> &'static str {
        match &self.ending {
            Ending::Scored { end, .. } => end.name(),
            Ending::Forfeited(forfeit) => forfeit.fault.name(),
        }
    }
}

impl Schedule {
    /// Drops what an entrant with these bots may not read: any log, and the other bots' notes.
    pub fn keep_to_entrant(&self, played: &mut Played, own: &[usize]) {
        if let Ending::Forfeited(forfeit) = &mut played.ending {
            forfeit.drop_log();
        }
        let (first, players) = (usize::from(self.roster.rules.first_seat), usize::from(self.roster.rules.players));
        played.notes.retain(|turn, _| own.contains(&self.seated(played.game, (first + turn + players - 1) % players)));
    }

    /// Deals game `number` and makes `moves`.
    pub fn replay(&self, number: u32, moves: impl IntoIterator<Item = Move>) -> Result<Game, ArenaError> {
        let mut game = Game::new(State::from_deal(&self.deal(number)?));
        for (turn, action) in (1..).zip(moves) {
            let illegal = |cause| ArenaError(format!("move {turn} of game {number} is illegal: {cause}"));
            game.apply(action).map_err(illegal)?;
        }
        Ok(game)
    }
}
