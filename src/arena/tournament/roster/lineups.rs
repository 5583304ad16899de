//! Who sits with whom.

use serde::{Deserialize, Deserializer, Serialize};
use toml::{Table, Value};

use super::values::{Given, flag};
use super::{BotSource, Entrant, Format, Mode, Roster, key_error};
use crate::arena::ArenaError;
use crate::formats::toml_file;
use crate::game::MAX_PLAYERS;
use crate::text::{excerpt, suggest};

/// As many as the largest cross-play has.
const MAX_LINEUPS: usize = 4096;

/// A line-up: a bot, and its partners in turn order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pairing {
    /// Places in the roster. The last partner also fills the entries beyond the table's size.
    seats: [u8; MAX_PLAYERS],
    /// Whether its games count for the bot's rank.
    pub ranked: bool,
}

impl Pairing {
    /// The last of `bots` fills the seats that are left.
    pub fn new(bots: &[usize], ranked: bool) -> Pairing {
        Pairing { seats: std::array::from_fn(|steps| bots[steps.min(bots.len() - 1)] as u8), ranked }
    }

    pub fn bot(self) -> usize {
        self.seated(0)
    }

    /// The bot that moves `steps` turns after the line-up's own.
    pub fn seated(self, steps: usize) -> usize {
        self.seats[steps].into()
    }

    /// The bot in all the other seats, if there is one.
    pub fn only_partner(self) -> Option<usize> {
        self.seats[1..].iter().all(|&bot| bot == self.seats[1]).then(|| self.seated(1))
    }

    pub fn is_self_play(self) -> bool {
        self.only_partner() == Some(self.bot())
    }

    /// Its bots, each once, its own first.
    pub fn bots(self) -> impl Iterator<Item = usize> {
        let is_new = move |&steps: &usize| !self.seats[..steps].contains(&self.seats[steps]);
        (0..MAX_PLAYERS).filter(is_new).map(move |steps| self.seated(steps))
    }
}

impl Roster {
    /// Unless they are listed, they come row by row: a row for each ranked bot, all equally long.
    pub fn lineups(&self) -> Vec<Pairing> {
        if self.format == Format::Lineups {
            return self.listed.clone();
        }
        let (pool, ranked): (Vec<usize>, Vec<usize>) = (0..self.bots.len()).partition(|&bot| self.bots[bot].partner);
        let partners = |bot| match self.format {
            Format::CrossPlay => ranked.clone(),
            _ if pool.is_empty() => vec![bot],
            _ => pool.clone(),
        };
        let row = |&bot| partners(bot).into_iter().map(move |partner| Pairing::new(&[bot, partner], true));
        ranked.iter().flat_map(row).collect()
    }

    /// The names of a line-up's partners: one, or if they differ, one for each seat.
    pub fn partners(&self, lineup: Pairing) -> Vec<&str> {
        let end = if lineup.only_partner().is_some() { 2 } else { self.rules.players.into() };
        (1..end).map(|steps| self.bots[lineup.seated(steps)].name.as_str()).collect()
    }

    pub fn partner_label(&self, lineup: Pairing) -> String {
        self.partners(lineup).join(" + ")
    }

    pub fn seats_of(&self, bot: usize, lineup: Pairing) -> usize {
        (0..self.rules.players.into()).filter(|&steps| lineup.seated(steps) == bot).count()
    }

    /// Whether the bot's command is started once for each seat that it holds in a game.
    pub fn has_copies(&self, bot: usize) -> bool {
        self.mode != Mode::Trusted && self.bots[bot].is_command()
    }

    /// Whether each of the bot's seats in a game needs a connection of its own.
    pub fn keeps_seats_apart(&self, bot: usize) -> bool {
        self.mode == Mode::Untrusted || self.has_copies(bot)
    }

    /// How many connections a bot must have for its games.
    pub fn connections(&self, bot: usize) -> usize {
        match self.bots[bot].source {
            BotSource::Agent(_) => 0,
            _ if !self.keeps_seats_apart(bot) => 1,
            _ => self.lineups().into_iter().map(|lineup| self.seats_of(bot, lineup)).max().unwrap_or(1),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct LineupFile {
    #[serde(deserialize_with = "names")]
    seats: Option<Vec<String>>,
    #[serde(deserialize_with = "flag")]
    ranked: Option<bool>,
}

impl LineupFile {
    pub fn of(roster: &Roster, lineup: Pairing) -> LineupFile {
        let names = std::iter::once(roster.bots[lineup.bot()].name.as_str()).chain(roster.partners(lineup));
        LineupFile { seats: Some(names.map(str::to_owned).collect()), ranked: Some(lineup.ranked) }
    }

    fn read(table: Table, bots: &[Entrant], players: usize) -> Result<Pairing, ArenaError> {
        let file: LineupFile = toml_file::read(table).map_err(|error| ArenaError(error.to_string()))?;
        let names = file.seats.unwrap_or_default();
        if !(1..=players).contains(&names.len()) {
            return Err(key_error(
                "seats",
                format!("names {} bots; give 1 to {players}, or set `players`", names.len()),
            ));
        }
        let place = |name: &String| {
            bots.iter().position(|bot| bot.name.to_lowercase() == name.trim().to_lowercase()).ok_or_else(|| {
                let hint = suggest(name, &Vec::from_iter(bots.iter().map(|bot| bot.name.as_str())));
                key_error("seats", format!("names {}, which is no [[bot]]; {hint}", excerpt(name)))
            })
        };
        Ok(Pairing::new(&names.iter().map(place).collect::<Result<Vec<_>, _>>()?, file.ranked.unwrap_or(true)))
    }
}

fn names<'de, D: Deserializer<'de>>(value: D) -> Given<'de, Vec<String>, D> {
    let shape = |_| serde::de::Error::custom("it must be a list of names, such as [\"mine\", \"piers\"]");
    Value::deserialize(value)?.try_into().map(Some).map_err(shape)
}

/// Reads the value of `lineup`.
pub(super) fn listed(given: Value, bots: &[Entrant], players: usize) -> Result<Vec<Pairing>, ArenaError> {
    let shape = |_| key_error("lineup", "must list the line-ups: for each, a line [[lineup]] and then its `seats`");
    let (tables, mut lineups): (Vec<Table>, Vec<Pairing>) = (given.try_into().map_err(shape)?, Vec::new());
    if tables.len() > MAX_LINEUPS {
        return Err(key_error("lineup", format!("lists {} line-ups; the limit is {MAX_LINEUPS}", tables.len())));
    }
    for (number, table) in (1..).zip(tables) {
        let failed = |cause: &dyn std::fmt::Display| ArenaError(format!("lineup {number}: {cause}"));
        let lineup = LineupFile::read(table, bots, players).map_err(|cause| failed(&cause))?;
        if lineups.iter().any(|earlier| earlier.seats == lineup.seats) {
            return Err(failed(&"an earlier one has the same seats; drop it"));
        }
        lineups.push(lineup);
    }
    let is_idle = |&bot: &usize| !lineups.iter().flat_map(|lineup| lineup.bots()).any(|seated| seated == bot);
    if let Some(bot) = (0..bots.len()).find(is_idle) {
        return Err(key_error(
            "lineup",
            format!("never seats {}; seat it, or drop its [[bot]]", excerpt(&bots[bot].name)),
        ));
    } else if !lineups.iter().any(|lineup| lineup.ranked) {
        return Err(key_error("ranked", "is false in every line-up; drop it from one"));
    }
    Ok(lineups)
}
