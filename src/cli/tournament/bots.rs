//! Keeping a roster's commands running, and asking for its other bots.

use std::{
    collections::{HashMap, HashSet},
    process::ExitStatus,
};

use anyhow::{Result, ensure};
use tokio::task::JoinSet;

use crate::{
    arena::tournament::{BotSource, Roster},
    cli::{
        programs::{Program, Programs},
        show::plain,
    },
    client::{Client, Target},
};

/// How often one program is started again after it has exited.
const MAX_RESTARTS: u32 = 20;
/// With this, which is `EX_TEMPFAIL`, a program says that it cannot play for now.
const PAUSE_STATUS: i32 = 75;

#[derive(Debug, thiserror::Error)]
#[error("the command of {0} asks for a pause; the same command resumes the run")]
pub struct PauseAsked(String);

pub struct RosterBots<'a> {
    pub programs: Programs,
    roster: &'a Roster,
    /// What to tell those who start their bots themselves.
    public_address: String,
    /// By name, the commands that have not been wanted yet.
    unstarted: HashMap<&'a str, Program>,
    asked_for: HashSet<&'a str>,
    has_connected: HashSet<&'a str>,
    relays: JoinSet<()>,
}

impl<'a> RosterBots<'a> {
    pub fn new(roster: &'a Roster, programs: Programs, public_address: String) -> Self {
        let (unstarted, asked_for, has_connected) = Default::default();
        Self { programs, roster, public_address, unstarted, asked_for, has_connected, relays: JoinSet::new() }
    }

    /// Gives each command its own key, and never that of `target`.
    pub async fn prepare(&mut self, target: &Target, client: &Client, keys: &HashMap<String, String>) -> Result<()> {
        let has_key = target.key.as_ref().is_some_and(|key| !key.trim().is_empty());
        for bot in &self.roster.bots {
            let BotSource::Command(command) = &bot.source else { continue };
            ensure!(keys.contains_key(&bot.name) || !has_key, "this server has no keys for commands; upgrade it");
            let mut server = Target { address: target.address.clone(), key: keys.get(&bot.name).cloned() };
            // Where no key is needed, a bot need not know how to send one.
            if let Some(key) = server.key.take_if(|_| !has_key) {
                let (address, relay) = client.relay(&key).await?;
                self.relays.spawn(relay);
                server.address = address.to_string();
            }
            self.unstarted.insert(&bot.name, Program::new(&bot.name, command.clone(), server));
        }
        Ok(())
    }

    /// Starts the commands that are `wanted` for the first time. Gives what to tell the user about the other bots.
    pub fn summon(&mut self, wanted: &[String]) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        for (place, bot) in self.roster.bots.iter().enumerate() {
            let (name, missing) = (bot.name.as_str(), wanted.iter().filter(|name| **name == bot.name).count());
            if missing == 0 {
                self.has_connected.insert(name);
            } else if let Some(program) = self.unstarted.remove(name) {
                (0..self.roster.connections(place)).try_for_each(|_| self.programs.start(program.clone()))?;
            } else if bot.source == BotSource::Remote && self.asked_for.insert(name) {
                let note = format!("Waiting for {} to connect to {}.", plain(name), self.public_address);
                notes.extend(std::iter::repeat_n(note, missing));
            }
        }
        Ok(notes)
    }

    /// Starts a program again, or gives it up. Gives what to tell the user.
    pub fn restart(&mut self, program: Program, status: ExitStatus) -> Result<String> {
        let (bot, restarts) = (plain(&program.bot), program.restarts + 1);
        ensure!(status.code() != Some(PAUSE_STATUS), PauseAsked(bot));
        ensure!(
            !program.command.jsonl || program.has_answered || restarts == 1,
            "the command of {bot} ended ({status}) without answering a turn"
        );
        // The news that it connected may still be on its way, so it gets a second try.
        ensure!(
            self.has_connected.contains(program.bot.as_str()) || restarts == 1,
            "the command of {bot} ended ({status}) without connecting; try it with `hanabi check-bot`, and if it reads \
             lines of JSON, add --jsonl, or in a roster jsonl = true"
        );
        if restarts > MAX_RESTARTS {
            let seconds = self.roster.absent_time.as_secs_f64();
            let fate = format!("Its games wait {seconds} seconds (absent_seconds), and are then forfeited");
            return Ok(format!("The command of {bot} ended ({status}); giving it up. {fate}."));
        }
        self.programs.start(Program { restarts, ..program })?;
        Ok(format!("The command of {bot} ended ({status}); starting it again."))
    }
}
