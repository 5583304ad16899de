//! `AdminService`.

use std::{collections::BTreeMap, sync::Arc};

use tokio::task::JoinSet;
use tonic::{Request, Response};

use super::{Reply, accept, streams::Streams};
use crate::{
    request::{ErrorCode, Refusal, Result},
    runtime::{Caller, Runtime, environments::Environments},
    store::Abandoner,
    text::excerpt,
    wire::pb,
};

/// Enough endings at once to share the store's commits, and few enough that others' moves do not wait long.
const ENDINGS_AT_ONCE: usize = 64;

pub struct Admin {
    pub runtime: Arc<Runtime>,
    pub environments: Arc<Environments>,
    pub streams: Streams,
}

impl Admin {
    /// The key that a call is about, or `None` for all.
    fn subject(&self, caller: &Caller, named: Option<String>) -> Result<Option<String>> {
        let named = named.map(|name| name.trim().to_lowercase());
        let message = match &self.runtime.keys {
            Some(keys) if keys.is_operator(&caller.name) => {
                // A revoked key may still hold things open.
                let is_slip = |name: &&String| keys.is_revoked(name) && !self.open_things().contains_key(*name);
                let Some(name) = named.as_ref().filter(is_slip) else { return Ok(named) };
                let message = format!("there is no key {}, and nothing is open under that name", excerpt(name));
                return Err(Refusal::new(ErrorCode::InvalidRequest, message));
            }
            Some(_) if named.as_ref().is_none_or(|name| *name == caller.name) => return Ok(Some(caller.name.clone())),
            Some(_) => "only an operator's key may ask about another key; see `hanabi keys add --operator`",
            None if caller.peer.is_some_and(|peer| peer.ip().to_canonical().is_loopback()) => return Ok(named),
            None => "a server without keys answers this only to its own machine, on loopback",
        };
        Err(Refusal::new(ErrorCode::NotOwner, message))
    }

    /// By key name, with all their ids.
    fn open_things(&self) -> BTreeMap<String, pb::OpenThings> {
        let (mut keys, quotas) = (BTreeMap::<String, pb::OpenThings>::new(), &self.runtime.quotas);
        for record in self.runtime.open_tables().iter().map(|access| &access.table.record) {
            keys.entry(record.owner.clone()).or_default().game_ids.push(record.id.clone());
        }
        for (owner, id) in self.environments.list() {
            keys.entry(owner).or_default().env_ids.push(id);
        }
        for record in self.runtime.tournaments.open().iter().map(|tournament| &tournament.record) {
            keys.entry(record.owner.clone()).or_default().tournament_ids.push(record.id.clone());
        }
        for (key, streams) in quotas.streams.by_key().into_iter().chain(quotas.bot_connections.by_key()) {
            *keys.entry(key.to_string()).or_default().streams.get_or_insert(0) += streams as u32;
        }
        keys
    }
}

/// Gives how many there were.
async fn end_all<F: Future<Output = Result<()>> + Send + 'static>(endings: Vec<F>) -> Result<u32> {
    let (count, mut running) = (endings.len() as u32, JoinSet::new());
    for ending in endings {
        if running.len() == ENDINGS_AT_ONCE {
            running.join_next().await.transpose()?.transpose()?;
        }
        running.spawn(ending);
    }
    running.join_all().await.into_iter().collect::<Result<()>>().map(|()| count)
}

#[tonic::async_trait]
impl pb::admin_service_server::AdminService for Admin {
    async fn list_open(&self, request: Request<pb::ListOpenRequest>) -> Reply<pb::ListOpenResponse> {
        let (caller, request) = accept(request);
        let most_ids = if request.key_name.is_some() { self.runtime.limits.page_size as usize } else { 0 };
        let subject = self.subject(&caller, request.key_name)?;
        let counted = |(key_name, mut things): (String, pb::OpenThings)| {
            let [games, environments, tournaments] =
                [&mut things.game_ids, &mut things.env_ids, &mut things.tournament_ids].map(|ids| {
                    let count = ids.len() as u32;
                    ids.sort_unstable();
                    ids.truncate(most_ids);
                    Some(count)
                });
            pb::OpenThings { key_name, games, environments, tournaments, streams: Some(things.streams()), ..things }
        };
        let shown = self.open_things().into_iter().filter(|(key, _)| subject.as_ref().is_none_or(|only| key == only));
        Ok(Response::new(pb::ListOpenResponse { keys: shown.map(counted).collect() }))
    }

    async fn clear(&self, request: Request<pb::ClearRequest>) -> Reply<pb::ClearResponse> {
        let (caller, pb::ClearRequest { key_name, games, environments, tournaments, streams }) = accept(request);
        let key = self.subject(&caller, key_name)?.unwrap_or(caller.name);
        if !(games || environments || tournaments || streams) {
            let message = "say what to clear: any of `games`, `environments`, `tournaments` and `streams`";
            return Err(Refusal::new(ErrorCode::InvalidRequest, message).into());
        }
        let held = self.open_things().remove(&key).unwrap_or_default();
        // Tournaments go before their bots' streams, or their games would be forfeited.
        let own = self.runtime.tournaments.open().into_iter().filter(|it| tournaments && it.record.owner == key);
        let tournaments = end_all(own.map(|it| async move { it.stop().await.map(drop) }).collect()).await?;
        if streams {
            self.streams.clear(&key);
        }
        let env_ids = if environments { &held.env_ids[..] } else { &[] };
        env_ids.iter().for_each(|id| self.environments.close(&key, id));
        let own = self.runtime.open_tables().into_iter().filter(|it| games && it.table.record.owner == key);
        let gone_already = |error: Refusal| if error.reason == ErrorCode::GameNotFound { Ok(()) } else { Err(error) };
        let abandoned =
            own.map(|it| async move { it.abandon_as(Abandoner::Admin).await.map(drop).or_else(gone_already) });
        let cleared = pb::OpenThings {
            games: Some(end_all(abandoned.collect()).await?),
            environments: Some(env_ids.len() as u32),
            tournaments: Some(tournaments),
            streams: Some(if streams { held.streams() } else { 0 }),
            key_name: key,
            ..Default::default()
        };
        tracing::info!(?cleared, "cleared");
        Ok(Response::new(pb::ClearResponse { cleared: Some(cleared) }))
    }
}
