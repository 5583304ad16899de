//! Who is connected under each name.

use std::{
    collections::HashMap,
    sync::{
        Arc, Weak,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{
    clock,
    link::{BotIntroduction, Connection, Link},
};
use crate::{
    arena::tournament::{Fault, check_new_name},
    request::{ErrorCode, Refusal, Result},
    runtime::{Reservation, keys::KeyHolder},
};

#[derive(Default)]
pub struct Lobby {
    /// Cancelled to tell every bot that it is no longer needed.
    pub dismissed: CancellationToken,
    /// By name in lower case. A name is kept while a connection or a tournament holds it.
    names: Mutex<HashMap<String, Weak<BotConnections>>>,
}

impl Lobby {
    pub fn connected(&self, name: &str) -> Arc<BotConnections> {
        let (mut names, name) = (self.names.lock(), name.to_lowercase());
        names.get(&name).and_then(Weak::upgrade).unwrap_or_else(|| {
            names.retain(|_, connected| connected.strong_count() > 0);
            let connected = Arc::default();
            names.insert(name, Arc::downgrade(&connected));
            connected
        })
    }

    /// Lets a bot in. It is there until the connection is dropped.
    pub fn admit(
        &self,
        name: &str,
        hello: BotIntroduction,
        holder: KeyHolder,
        only_for: Option<i64>,
        place: Reservation,
    ) -> Result<Connection> {
        let checked = |field, text| {
            check_new_name(text)
                .map_err(|cause| Refusal::new(ErrorCode::InvalidRequest, format!("`hello.{field}`: {cause}")))
        };
        let name = checked("name", name)?;
        let version = if hello.version.trim().is_empty() { String::new() } else { checked("version", &hello.version)? };
        Ok(Connection::new(self.connected(&name), BotIntroduction { version, ..hello }, holder, only_for, place))
    }
}

#[derive(Default)]
pub(super) struct LinkList {
    pub links: Vec<Arc<Link>>,
    /// When a connection last ended, and what its games are charged with if none takes its place.
    pub left: Option<(Duration, Fault)>,
    /// Whether the newest connection's program is started again when it fails.
    pub is_kept_running: bool,
}

/// The connections of one name.
#[derive(Default)]
pub struct BotConnections {
    pub(super) list: watch::Sender<LinkList>,
    pub(super) stray_answers: AtomicUsize,
    picks: AtomicUsize,
}

impl BotConnections {
    pub fn connections(&self) -> usize {
        self.list.borrow().links.len()
    }

    pub(super) fn count(&self, mut eligible: impl FnMut(&Link) -> bool) -> usize {
        self.list.borrow().links.iter().filter(|link| eligible(link)).count()
    }

    /// The turns that its connections have said they can work on at once.
    pub(super) fn parallel_turns(&self, eligible: impl Fn(&Link) -> bool) -> u32 {
        let list = self.list.borrow();
        list.links
            .iter()
            .filter(|link| eligible(link))
            .fold(0, |sum, link| link.hello.parallel_turns.saturating_add(sum))
    }

    /// The answers so far that came twice, late, or to no turn.
    pub fn stray_answers(&self) -> usize {
        self.stray_answers.load(Ordering::Relaxed)
    }

    /// Ends every connection as a network failure would, to see whether the bot comes back.
    pub fn interrupt(&self) {
        self.list.send_modify(|list| list.links.drain(..).for_each(|link| link.interrupted.cancel()));
    }

    pub(super) fn newest(&self, eligible: impl Fn(&Link) -> bool) -> Option<Arc<Link>> {
        self.list.borrow().links.iter().rfind(|link| eligible(link)).cloned()
    }

    pub(super) fn is_kept_running(&self) -> bool {
        self.list.borrow().is_kept_running
    }

    /// Why the last connection ended.
    pub(super) fn last_fault(&self) -> Fault {
        self.list.borrow().left.map_or(Fault::Disconnect, |(_, fault)| fault)
    }

    /// Takes each `eligible` connection in turn. The wait for one ends `patience` after the last one left,
    /// so a bot that is gone holds up a tournament once, and not in every game.
    pub(super) async fn pick(
        &self,
        eligible: impl Fn(&Arc<Link>) -> bool,
        patience: Duration,
    ) -> std::result::Result<Arc<Link>, Fault> {
        let mut list = self.list.subscribe();
        loop {
            let (left, fault) = {
                let list = list.borrow_and_update();
                let links: Vec<_> = list.links.iter().filter(|link| eligible(link)).collect();
                if !links.is_empty() {
                    return Ok(links[self.picks.fetch_add(1, Ordering::Relaxed) % links.len()].clone());
                }
                list.left.unwrap_or((clock::now(), Fault::Disconnect))
            };
            tokio::select! {
                biased;
                _ = list.changed() => {}
                () = clock::until(Some(left + patience)) => return Err(fault),
            }
        }
    }
}
