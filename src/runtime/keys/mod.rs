//! The API keys that a running server accepts, and what each may use.

pub mod file;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use parking_lot::RwLock;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::request::{ErrorCode, Refusal, Result};
use crate::{
    store::{Hash, Store},
    text::excerpt,
};
use file::KeyEntry;

const RELOAD_EVERY: Duration = Duration::from_secs(1);

/// Whoever has a key.
#[derive(Clone)]
pub struct KeyHolder {
    pub name: String,
    pub revoked: CancellationToken,
}

pub struct Keys {
    path: PathBuf,
    /// The process's own key, which is in no file and has no name.
    own: Option<Hash>,
    holders: RwLock<HashMap<Hash, KeyHolder>>,
    by_name: RwLock<file::KeyEntries>,
}

impl Keys {
    pub fn load(path: &Path, own: Option<Hash>) -> anyhow::Result<Arc<Self>> {
        let keys = Self { path: path.to_owned(), own, holders: RwLock::default(), by_name: RwLock::default() };
        keys.reload()?;
        Ok(Arc::new(keys))
    }

    /// Follows the file for ever. While it cannot be read, the last keys hold.
    pub async fn follow(self: Arc<Self>) {
        let mut failed = false;
        loop {
            sleep(RELOAD_EVERY).await;
            let keys = self.clone();
            let Ok(reloaded) = tokio::task::spawn_blocking(move || keys.reload()).await else { return };
            if let (Err(error), false) = (&reloaded, failed) {
                tracing::error!(error = format!("{error:#}"), "keeping the keys as they were");
            }
            failed = reloaded.is_err();
        }
    }

    fn reload(&self) -> anyhow::Result<()> {
        let mut entries = file::read(&self.path)?;
        entries.extend(self.own.map(|hash| (String::new(), KeyEntry { hash, organiser: true, operator: true })));
        let mut holders = self.holders.write();
        let mut former = std::mem::take(&mut *holders);
        for (name, KeyEntry { hash, .. }) in &entries {
            let revoked = former.remove(hash).map(|holder| holder.revoked).unwrap_or_default();
            holders.insert(*hash, KeyHolder { name: name.clone(), revoked });
        }
        // First, so that a tournament pauses before it can find its bots forbidden.
        for holder in former.into_values() {
            tracing::info!(name = holder.name, "a key was revoked");
            holder.revoked.cancel();
        }
        *self.by_name.write() = entries;
        Ok(())
    }

    /// Looks up a hash, so the time taken says nothing of any key.
    pub fn holder(&self, key: &[u8]) -> Option<KeyHolder> {
        self.holders.read().get(&file::hash(key)).cloned()
    }

    fn has(&self, name: &str) -> bool {
        self.by_name.read().contains_key(name)
    }

    /// Whether what `owner` made has lost its key. What was made without keys is the operator's, and never has.
    pub fn is_revoked(&self, owner: &str) -> bool {
        !owner.is_empty() && !self.has(owner)
    }

    /// What is cancelled when the key of `owner` is revoked, if it has one.
    pub fn revocation(&self, owner: &str) -> Option<CancellationToken> {
        self.holders.read().values().find(|holder| holder.name == owner).map(|holder| holder.revoked.clone())
    }

    /// Waits until `owner` has a key, and gives its [`Keys::revocation`].
    pub async fn until_held(&self, owner: &str) -> CancellationToken {
        loop {
            if let Some(revoked) = self.revocation(owner) {
                return revoked;
            }
            sleep(RELOAD_EVERY).await;
        }
    }

    /// Whether a tournament of `owner` may seat a bot that `holder` connects. Its clocks and its load would
    /// reach the bot's other games, so a stranger's may not.
    pub fn may_seat(&self, owner: &str, holder: &str) -> bool {
        owner == holder || owner.is_empty() || self.is_organiser(owner)
    }

    pub fn is_organiser(&self, name: &str) -> bool {
        self.by_name.read().get(name).is_some_and(|entry| entry.organiser)
    }

    pub fn is_operator(&self, name: &str) -> bool {
        self.by_name.read().get(name).is_some_and(|entry| entry.operator)
    }

    /// A bot's name belongs to the key of that name, or else to the first key that used it, while that lasts.
    pub async fn claim_bot_name(&self, store: &Store, holder: &str, bot: &str) -> Result<()> {
        let name = bot.to_lowercase();
        let stored = store.bot_owner(name.clone()).await?;
        let owner = match self.owner_of(&name, &stored) {
            None => {
                store.give_bot_name(name.clone(), holder.to_owned(), stored).await?;
                store.bot_owner(name).await?
            }
            owner => owner,
        };
        if owner.as_deref() == Some(holder) { Ok(()) } else { Err(name_taken(bot)) }
    }

    /// The bot names that belong to `holder`, in lower case.
    pub async fn bot_names(&self, store: &Store, holder: &str) -> Result<Vec<String>> {
        let mut names = store.bot_names_of(holder.to_owned()).await?;
        names.retain(|name| !self.has(name));
        names.push(holder.to_owned());
        Ok(names)
    }

    fn owner_of(&self, name: &str, stored: &Option<String>) -> Option<String> {
        [name].into_iter().chain(stored.as_deref()).find(|key| self.has(key)).map(str::to_owned)
    }

    /// Ends once a new key of the bot's name has taken the name from `holder`.
    pub async fn until_name_is_lost(&self, holder: &str, bot: &str) -> Refusal {
        let name = bot.to_lowercase();
        while name == holder || !self.has(&name) {
            sleep(RELOAD_EVERY).await;
        }
        name_taken(bot)
    }

    /// Refuses a bot that a tournament of `owner` would wait for in vain. Gives the key whose bot it is, if any.
    pub async fn check_seats(&self, store: &Store, owner: &str, bot: &str) -> Result<Option<String>> {
        let name = bot.to_lowercase();
        let holder = self.owner_of(&name, &store.bot_owner(name.clone()).await?);
        if holder.as_ref().is_some_and(|holder| !self.may_seat(owner, holder)) {
            let message =
                format!("the bot {} belongs to another key; only an organiser's key may seat it", excerpt(bot));
            return Err(Refusal::new(ErrorCode::NotOwner, message));
        }
        Ok(holder)
    }
}

fn name_taken(bot: &str) -> Refusal {
    Refusal::new(
        ErrorCode::NotOwner,
        format!("the bot name {} belongs to another key; choose another name", excerpt(bot)),
    )
}
