//! The keys of a roster's commands. Each plays one bot in one tournament, for as long as that runs.

use std::collections::HashMap;

use super::{Tournament, Tournaments};
use crate::{runtime::digest, store::TournamentRecord};

/// No key from `hanabi keys` starts like this.
const PREFIX: &str = "hanabi-bot_";

/// What a command's key stands for.
#[derive(Clone)]
pub struct StartedBot {
    pub tournament: Tournament,
    pub name: String,
}

/// By bot name.
pub fn bot_keys(record: &TournamentRecord) -> HashMap<String, String> {
    let commands = record.schedule.roster.bots.iter().filter(|bot| bot.is_command());
    let key = |name: &str| {
        let hash = digest(&[b"bot", &record.commands_secret, name.as_bytes()]);
        format!("{PREFIX}{}_{}", record.id, hex::encode(&hash[..24]))
    };
    commands.map(|bot| (bot.name.clone(), key(&bot.name))).collect()
}

pub fn is_bot_key(key: &[u8]) -> bool {
    key.starts_with(PREFIX.as_bytes())
}

impl Tournaments {
    pub fn started_bot(&self, key: &[u8]) -> Option<StartedBot> {
        let (id, _) = str::from_utf8(key).ok()?.strip_prefix(PREFIX)?.split_once('_')?;
        let tournament = self.running(id)?;
        // Comparing hashes, not keys, so the time taken says nothing of use.
        let is_it = |(_, own): &(String, String)| digest(&[own.as_bytes()]) == digest(&[key]);
        let (name, _) = bot_keys(&tournament.record).into_iter().find(is_it)?;
        Some(StartedBot { tournament, name })
    }
}
