//! What the games of a tournament share.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use super::{BotConnections, link::Link};
use crate::{
    runtime::{Pool, Runtime, builtin::searches, keys::KeyHolder},
    store::TournamentRecord,
};

pub(super) struct TournamentContext {
    pub runtime: Arc<Runtime>,
    pub record: Arc<TournamentRecord>,
    /// By place in the roster. A built-in agent's is not used.
    pub bots: Vec<Arc<BotConnections>>,
    /// The connections that each must have.
    needs: Vec<usize>,
    pub searching: bool,
}

impl TournamentContext {
    pub fn new(runtime: Arc<Runtime>, record: Arc<TournamentRecord>) -> Self {
        let roster = &record.schedule.roster;
        Self {
            bots: roster.bots.iter().map(|bot| runtime.tournaments.lobby.connected(&bot.name)).collect(),
            needs: (0..roster.bots.len()).map(|bot| roster.connections(bot)).collect(),
            searching: roster.bots.iter().filter_map(|bot| bot.agent()).any(searches),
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

    pub fn may_seat(&self, link: &Link) -> bool {
        // A revoked key's connection takes a moment to end.
        let KeyHolder { name, revoked } = &link.holder;
        self.runtime.keys.as_ref().is_none_or(|keys| !revoked.is_cancelled() && keys.may_seat(&self.record.owner, name))
    }

    /// A bot's name for each connection that it lacks.
    pub fn missing(&self) -> Vec<String> {
        let bots = self.record.schedule.roster.bots.iter().zip(&self.bots).zip(&self.needs);
        let names = bots.flat_map(|((bot, connected), needs)| {
            std::iter::repeat_n(&bot.name, needs.saturating_sub(connected.count(|link| self.may_seat(link))))
        });
        names.cloned().collect()
    }
}
