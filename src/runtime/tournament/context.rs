//! What the games of a tournament share.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, OnceLock},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use super::{BotConnections, link::Link, pace::Pace};
use crate::{
    arena::tournament::Mode,
    runtime::{Pool, Runtime, builtin::searches, keys::KeyHolder},
    store::TournamentRecord,
    text::excerpt,
};

pub(super) struct TournamentContext {
    pub runtime: Arc<Runtime>,
    pub record: Arc<TournamentRecord>,
    /// By place in the roster. A built-in agent's is not used.
    pub bots: Vec<OutsideBot>,
    pub searching: bool,
    /// Told when a bot may have more games.
    pub more_room: Notify,
}

pub(super) struct OutsideBot {
    pub connected: Arc<BotConnections>,
    /// The connections that it must have.
    pub needs: usize,
    pub pace: Mutex<Pace>,
    /// The version that its games are of, once it has stated one.
    pub version: OnceLock<String>,
}

impl TournamentContext {
    pub fn new(runtime: Arc<Runtime>, record: Arc<TournamentRecord>) -> Self {
        let roster = &record.schedule.roster;
        let bot = |place: usize| OutsideBot {
            connected: runtime.tournaments.lobby.connected(&roster.bots[place].name),
            needs: roster.connections(place),
            pace: Mutex::default(),
            version: OnceLock::new(),
        };
        Self {
            bots: (0..roster.bots.len()).map(bot).collect(),
            searching: roster.bots.iter().filter_map(|bot| bot.agent()).any(searches),
            more_room: Notify::new(),
            runtime,
            record,
        }
    }

    pub fn pool(&self) -> &Pool {
        if self.searching { &self.runtime.tournaments.searches } else { &self.runtime.tournaments.moves }
    }

    /// Waits until the tournament's owner has a key, if one is needed. Gives what is cancelled when it is revoked.
    pub async fn until_owned(&self) -> CancellationToken {
        match &self.runtime.keys {
            Some(keys) if !self.record.owner.is_empty() => keys.until_held(&self.record.owner).await,
            _ => CancellationToken::new(),
        }
    }

    /// Whether `link` may play the roster's `bot`, whose name it has.
    pub fn may_seat(&self, bot: usize, link: &Link) -> bool {
        self.is_entitled(bot, link) && !self.is_other_version(bot, link)
    }

    fn is_other_version(&self, bot: usize, link: &Link) -> bool {
        let stated = &link.hello.version;
        !stated.is_empty() && self.bots[bot].version.get().is_some_and(|version| version != stated)
    }

    /// By name, a sentence for each missing bot that is here in another version than its games are of.
    pub fn turned_away(&self) -> HashMap<String, String> {
        let missing = (0..self.bots.len()).filter(|&bot| self.connections(bot) < self.bots[bot].needs);
        let sentence = |bot: usize| {
            let (name, OutsideBot { connected, version, .. }) =
                (&self.record.schedule.roster.bots[bot].name, &self.bots[bot]);
            let link = connected.newest(|link| self.is_entitled(bot, link) && self.is_other_version(bot, link))?;
            let [now, then] = [&link.hello.version, version.get()?].map(|it| excerpt(it));
            Some((
                name.clone(),
                format!("{name} has connected as version {now}, but its games in this run are of version {then}"),
            ))
        };
        missing.filter_map(sentence).collect()
    }

    fn is_entitled(&self, bot: usize, link: &Link) -> bool {
        let (record, KeyHolder { name, revoked }) = (&self.record, &link.holder);
        match (link.only_for, &self.runtime.keys) {
            (Some(tournament), _) => tournament == record.key,
            _ if !record.takes_any_connection(bot) => false,
            // A revoked key's connection takes a moment to end.
            (None, Some(keys)) => !revoked.is_cancelled() && keys.may_seat(&record.owner, name),
            (None, None) => true,
        }
    }

    /// Whether the bot's program is taken to be started again when it fails. A stranger's word for that is not enough.
    pub fn is_kept_running(&self, bot: usize) -> bool {
        self.is_command(bot)
            || self.record.schedule.roster.mode != Mode::Untrusted && self.bots[bot].connected.is_kept_running()
    }

    fn is_command(&self, bot: usize) -> bool {
        self.record.schedule.roster.bots[bot].is_command()
    }

    /// Whether a tournament that has begun may go on. One bot is enough, since another may be gone for good. If there are
    /// commands, it must be one of those: until then nobody is there to start them, and they would forfeit every game.
    pub fn may_go_on(&self) -> bool {
        let has_commands = (0..self.bots.len()).any(|bot| self.is_command(bot));
        let mut awaited = (0..self.bots.len()).filter(|&bot| self.is_command(bot) == has_commands);
        awaited.any(|bot| (1..=self.connections(bot)).contains(&self.bots[bot].needs))
    }

    /// What the bot gets on top of the time for its first answer, and for coming back.
    pub fn start_time(&self, bot: usize) -> Duration {
        if self.is_kept_running(bot) { self.record.schedule.roster.start_time } else { Duration::ZERO }
    }

    /// Which copy of the bot's command has this connection, if it has copies.
    pub fn copy(&self, bot: usize, link: &Link) -> Option<u32> {
        link.hello.program.as_ref().filter(|_| self.record.schedule.roster.has_copies(bot)).map(|it| it.copy)
    }

    /// Those of one copy count as one.
    pub fn connections(&self, bot: usize) -> usize {
        let mut copies = HashSet::new();
        let counts = |link: &Link| self.may_seat(bot, link) && self.copy(bot, link).is_none_or(|it| copies.insert(it));
        self.bots[bot].connected.count(counts)
    }

    pub fn newest_link(&self, bot: usize) -> Option<Arc<Link>> {
        self.bots[bot].connected.newest(|link| self.bots[bot].needs > 0 && self.may_seat(bot, link))
    }

    /// A bot's name for each connection that it lacks.
    pub fn missing(&self) -> Vec<String> {
        let names = self.record.schedule.roster.bots.iter().enumerate().flat_map(|(place, bot)| {
            std::iter::repeat_n(&bot.name, self.bots[place].needs.saturating_sub(self.connections(place)))
        });
        names.cloned().collect()
    }

    pub fn has_outside_bots(&self) -> bool {
        self.bots.iter().any(|bot| bot.needs > 0)
    }
}
