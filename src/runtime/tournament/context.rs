//! What the games of a tournament share.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use super::{BotConnections, link::Link, pace::Pace};
use crate::{
    arena::tournament::BotSource,
    runtime::{Pool, Runtime, builtin::searches, keys::KeyHolder},
    store::TournamentRecord,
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
}

impl TournamentContext {
    pub fn new(runtime: Arc<Runtime>, record: Arc<TournamentRecord>) -> Self {
        let roster = &record.schedule.roster;
        let bot = |place: usize| OutsideBot {
            connected: runtime.tournaments.lobby.connected(&roster.bots[place].name),
            needs: roster.connections(place),
            pace: Mutex::default(),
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
        let (record, KeyHolder { name, revoked }) = (&self.record, &link.holder);
        let is_command = matches!(record.schedule.roster.bots[bot].source, BotSource::Command(_));
        match (link.only_for, &self.runtime.keys) {
            (Some(tournament), _) => tournament == record.key,
            _ if is_command && record.commands_folder.is_some() => false,
            // A revoked key's connection takes a moment to end.
            (None, Some(keys)) => !revoked.is_cancelled() && keys.may_seat(&record.owner, name),
            (None, None) => true,
        }
    }

    pub fn connections(&self, bot: usize) -> usize {
        self.bots[bot].connected.count(|link| self.may_seat(bot, link))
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
