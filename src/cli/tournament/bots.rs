//! Keeping a roster's commands running, and asking for its other bots.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use anyhow::{Result, bail};

use crate::{
    arena::tournament::{BotSource, Format, Roster},
    cli::{
        programs::{Program, Programs, RunEnd},
        show::plain,
    },
    client::Target,
};

/// The run cannot go on, and none of its games is worth keeping.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NeverWorked(String);

/// The run cannot go on with a bot that has played.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BotFailed(pub String);

pub struct RosterBots<'a> {
    pub programs: Programs,
    roster: &'a Roster,
    /// What to tell those who start their bots themselves.
    public_address: String,
    /// By place in the roster: the copies of a command that are not started yet.
    unstarted: HashMap<usize, Vec<Program>>,
    asked_for: HashSet<usize>,
    has_connected: HashSet<usize>,
    given_up: HashSet<usize>,
    heard: HashSet<String>,
}

impl<'a> RosterBots<'a> {
    pub fn new(roster: &'a Roster, programs: Programs, public_address: String) -> Self {
        let (unstarted, asked_for, has_connected, given_up, heard) = Default::default();
        Self { programs, roster, public_address, unstarted, asked_for, has_connected, given_up, heard }
    }

    /// Gives each command its own key, and never that of `target`.
    pub fn prepare(&mut self, target: &Target, keys: &HashMap<String, String>, patience: Duration) {
        for (place, bot) in self.roster.bots.iter().enumerate() {
            let BotSource::Command(command) = &bot.source else { continue };
            let server = Target { address: target.address.clone(), key: keys.get(&bot.name).cloned() };
            let mut program = Program::new(&bot.name, command.clone(), server, self.roster.start_time, patience);
            program.hides_key = target.key.as_ref().is_none_or(|key| key.trim().is_empty());
            program.copies = self.roster.connections(place) as u32;
            let copies = (1..=program.copies).rev().map(|copy| program.numbered(copy));
            self.unstarted.insert(place, copies.collect());
        }
    }

    /// Starts the commands that are `wanted`. Gives what to tell the user about the other bots.
    pub fn summon(&mut self, wanted: &[String]) -> Vec<String> {
        let mut notes = Vec::new();
        for (place, bot) in self.roster.bots.iter().enumerate() {
            let missing = wanted.iter().filter(|name| **name == bot.name).count();
            if missing == 0 {
                self.has_connected.insert(place);
            } else if let Some(copies) = self.unstarted.get_mut(&place) {
                // Each waits until the one before has connected, since a command may build its bot first.
                let is_next = missing <= copies.len();
                copies.pop_if(|_| is_next).into_iter().for_each(|program| self.programs.start(program));
            } else if self.asked_for.insert(place) {
                let note = format!("Waiting for {} to connect to {}.", plain(&bot.name), self.public_address);
                notes.extend(std::iter::repeat_n(note, missing));
            }
        }
        notes
    }

    /// Gives what is new among the server's sentences on bots of another version. Only an entrant whom someone else runs
    /// may yet be replaced by the right one.
    pub fn hear_of(&mut self, turned_away: &HashMap<String, String>) -> Result<Vec<String>> {
        let outside = Vec::from_iter(self.roster.bots.iter().filter(|bot| bot.agent().is_none()));
        let mut own = outside.iter().filter(|bot| bot.source != BotSource::Remote || outside.len() == 1);
        if let Some(sentence) = own.find_map(|bot| turned_away.get(&bot.name)) {
            bail!("{}", plain(sentence));
        }
        let news = turned_away.values().filter(|&sentence| self.heard.insert(sentence.clone()));
        Ok(news.map(|sentence| format!("{}, so it gets no game.", plain(sentence))).collect())
    }

    /// Whether a bot that someone else runs has connected, and is now among the `wanted`.
    pub fn has_lost_remote(&self, wanted: &[String]) -> bool {
        let mut known = self.has_connected.iter().map(|&place| &self.roster.bots[place]);
        known.any(|bot| bot.source == BotSource::Remote && wanted.contains(&bot.name))
    }

    /// Starts a program again, or gives it up. Gives what to tell the user.
    pub fn go_on(&mut self, program: Program, end: RunEnd) -> Result<Option<String>> {
        let subject = format!("command of {}", plain(&program.bot));
        match end {
            RunEnd::Done => Ok(None),
            RunEnd::AsksForPause => bail!("the {subject} asks for a pause"),
            RunEnd::Exited(what) | RunEnd::Stalled(what) => {
                self.programs.start(program);
                Ok(Some(format!("The {subject} {what}; starting it again.")))
            }
            RunEnd::Broken(what) => {
                let place = self.roster.bots.iter().position(|bot| bot.name == program.bot).unwrap_or_default();
                let is_news = self.given_up.insert(place);
                if !self.has_others_to_rank() {
                    let message = format!("the {subject} {what}");
                    return Err(if program.has_answered {
                        BotFailed(message).into()
                    } else {
                        NeverWorked(message).into()
                    });
                }
                let unstarted = self.unstarted.insert(place, Vec::new()).unwrap_or_default();
                for copy in unstarted.iter().chain([&program]).map(|it| it.copy) {
                    self.programs.stand_in(program.numbered(copy), what.clone());
                }
                Ok(is_news.then(|| format!("The {subject} {what}. It forfeits its games, and the other bots play on.")))
            }
        }
    }

    fn has_others_to_rank(&self) -> bool {
        let mut ranked = self.roster.lineups().into_iter().filter(|lineup| lineup.ranked);
        self.roster.format != Format::Versus && ranked.any(|it| it.bots().all(|bot| !self.given_up.contains(&bot)))
    }
}
