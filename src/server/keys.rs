//! API keys. Their file has a line for each: its name, and its hash. It is apart from the database
//! so that it can change while a server runs.

use std::{
    collections::{BTreeMap, HashMap},
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, ensure};
use parking_lot::RwLock;
use tokio_util::sync::CancellationToken;

use crate::{
    formats,
    runtime::{self, Error, Reason, digest, random_bytes},
    store::{Hash, Store},
    text::excerpt,
};

const MAX_NAME_BYTES: usize = 40;
const RELOAD_EVERY: Duration = Duration::from_secs(1);
const HEADING: &str = "# The API keys of a hanabi server, as names and hashes. `hanabi keys` changes them.\n";

/// The keys' hashes, by name.
pub type Entries = BTreeMap<String, Hash>;

/// A name in the form in which it is stored.
pub fn key_name(text: &str) -> Result<String> {
    let name = text.trim().to_lowercase();
    let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.@".contains(&byte));
    ensure!(
        plain && (1..=MAX_NAME_BYTES).contains(&name.len()),
        "a key's name is 1 to {MAX_NAME_BYTES} letters, digits or `-_.@`"
    );
    Ok(name)
}

/// A new key, and its hash.
pub fn mint() -> Result<(String, Hash)> {
    let key = format!("hanabi_{}", hex::encode(random_bytes::<24>()?));
    let hash = hash(key.as_bytes());
    Ok((key, hash))
}

/// A key has 192 random bits, so its hash needs no salt and need not be slow.
fn hash(key: &[u8]) -> Hash {
    digest(&[b"key", key])
}

pub fn read(path: &Path) -> Result<Entries> {
    let bytes = fs::read(path).map_err(|cause| anyhow!("{cause}; `hanabi keys add NAME` makes the file"));
    let entries = bytes.and_then(|bytes| parse(&formats::decode(&bytes)?));
    entries.with_context(|| format!("cannot read the keys in {}", path.display()))
}

fn parse(text: &str) -> Result<Entries> {
    let mut entries = Entries::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('#').next().unwrap_or_default().trim();
        if line.is_empty() {
            continue;
        }
        let entry = line.split_once(char::is_whitespace).and_then(|(name, hash)| {
            Some((key_name(name).ok()?, Hash::try_from(hex::decode(hash.trim()).ok()?).ok()?))
        });
        // It is not quoted, since someone may have pasted a key there.
        let (name, hash) = entry.with_context(|| format!("line {number} is not a name and a hash; remove it"))?;
        ensure!(entries.insert(name, hash).is_none(), "line {number} repeats a name; remove one of the two");
    }
    Ok(entries)
}

/// Changes the file, which need not exist, whole or not at all.
pub fn edit(path: &Path, change: impl FnOnce(&mut Entries) -> Result<()>) -> Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let beside = |suffix: &str| {
        let mut name = path.clone().into_os_string();
        name.push(suffix);
        name
    };
    let failed = || format!("cannot write the keys to {}", path.display());
    let lock = File::create(beside("-lock")).with_context(failed)?;
    lock.lock().with_context(failed)?;
    let mut entries = if path.exists() { read(&path)? } else { Entries::new() };
    change(&mut entries)?;
    let replace = || {
        let mut file = File::create(beside("-new"))?;
        if let Ok(old) = path.metadata() {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(HEADING.as_bytes())?;
        entries.iter().try_for_each(|(name, hash)| writeln!(file, "{name} {}", hex::encode(hash)))?;
        file.sync_all()?;
        fs::rename(beside("-new"), &path)
    };
    replace().with_context(failed)
}

/// Whoever has a key.
#[derive(Clone)]
pub(super) struct Holder {
    pub name: String,
    pub revoked: CancellationToken,
}

/// The keys that a server accepts.
pub struct Keys {
    path: PathBuf,
    /// The process's own key, which is in no file and has no name.
    own: Option<Hash>,
    holders: RwLock<HashMap<Hash, Holder>>,
}

impl Keys {
    pub fn load(path: &Path, own: Option<Hash>) -> Result<Arc<Self>> {
        let keys = Self { path: path.to_owned(), own, holders: RwLock::default() };
        keys.reload()?;
        Ok(Arc::new(keys))
    }

    /// Follows the file for ever. While it cannot be read, the last keys hold.
    pub async fn follow(self: Arc<Self>) {
        let mut failed = false;
        loop {
            tokio::time::sleep(RELOAD_EVERY).await;
            let keys = self.clone();
            let Ok(reloaded) = tokio::task::spawn_blocking(move || keys.reload()).await else { return };
            if let (Err(error), false) = (&reloaded, failed) {
                tracing::error!(error = format!("{error:#}"), "keeping the keys as they were");
            }
            failed = reloaded.is_err();
        }
    }

    fn reload(&self) -> Result<()> {
        let entries = read(&self.path)?.into_iter().chain(self.own.map(|hash| (String::new(), hash)));
        let mut holders = self.holders.write();
        let mut former = std::mem::take(&mut *holders);
        for (name, hash) in entries {
            let revoked = former.remove(&hash).map(|holder| holder.revoked).unwrap_or_default();
            holders.insert(hash, Holder { name, revoked });
        }
        for holder in former.into_values() {
            tracing::info!(name = holder.name, "a key was revoked");
            holder.revoked.cancel();
        }
        Ok(())
    }

    /// Looks up a hash, so the time taken says nothing of any key.
    pub(super) fn holder(&self, key: &[u8]) -> Option<Holder> {
        self.holders.read().get(&hash(key)).cloned()
    }

    fn has(&self, name: &str) -> bool {
        self.holders.read().values().any(|holder| holder.name == name)
    }

    /// A bot's name belongs to the key of that name, or else to the first key that used it, while that lasts.
    pub(super) async fn claim_bot_name(&self, store: &Store, holder: &str, bot: &str) -> runtime::Result<()> {
        let name = bot.to_lowercase();
        let owner = if self.has(&name) {
            Some(name)
        } else {
            match store.bot_owner(name.clone()).await? {
                Some(owner) if self.has(&owner) => Some(owner),
                former => {
                    store.give_bot_name(name.clone(), holder.to_owned(), former).await?;
                    store.bot_owner(name).await?
                }
            }
        };
        if owner.as_deref() == Some(holder) {
            return Ok(());
        }
        let message = format!("the bot name {} belongs to another key; choose another name", excerpt(bot));
        Err(Error::new(Reason::NotOwner, message))
    }
}
