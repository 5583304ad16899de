//! The file of API keys. It has a line for each: its name, its hash, and its roles if it has any. It is apart
//! from the database so that it can change while a server runs.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    path::Path,
};

use anyhow::{Context, Result, anyhow, ensure};

use crate::{
    formats,
    runtime::{digest, random_bytes},
    store::Hash,
};

const MAX_NAME_BYTES: usize = 40;
const HEADING: &str = "# The API keys of a hanabi server, as names and hashes. `hanabi keys` changes them.\n";

/// By name.
pub type KeyEntries = BTreeMap<String, KeyEntry>;

#[derive(Clone, Copy)]
pub struct KeyEntry {
    pub hash: Hash,
    /// Whether its tournaments may seat the bots of other keys.
    pub organiser: bool,
    /// Whether it may list and clear what other keys hold open.
    pub operator: bool,
}

impl KeyEntry {
    /// What ends the key's line, in the file and in a list.
    pub fn roles(&self) -> String {
        let words = [self.organiser.then_some(" organiser"), self.operator.then_some(" operator")];
        words.into_iter().flatten().collect()
    }
}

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
pub fn generate() -> Result<(String, Hash)> {
    let key = format!("hanabi_{}", hex::encode(random_bytes::<24>()?));
    let hash = hash(key.as_bytes());
    Ok((key, hash))
}

/// A key has 192 random bits, so its hash needs no salt and need not be slow.
pub(super) fn hash(key: &[u8]) -> Hash {
    digest(&[b"key", key])
}

pub fn read(path: &Path) -> Result<KeyEntries> {
    let bytes = fs::read(path).map_err(|cause| anyhow!("{cause}; `hanabi keys add NAME` makes the file"));
    let entries = bytes.and_then(|bytes| parse(&formats::decode(&bytes)?));
    entries.with_context(|| format!("cannot read the keys in {}", path.display()))
}

fn parse(text: &str) -> Result<KeyEntries> {
    let mut entries = KeyEntries::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('#').next().unwrap_or_default().trim();
        if line.is_empty() {
            continue;
        }
        // It is not quoted, since someone may have pasted a key there.
        let (name, entry) =
            parse_line(line).with_context(|| format!("line {number} is not a name and a hash; remove it"))?;
        ensure!(entries.insert(name, entry).is_none(), "line {number} repeats a name; remove one of the two");
    }
    Ok(entries)
}

fn parse_line(line: &str) -> Option<(String, KeyEntry)> {
    let [name, hash, roles @ ..] = &line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let [organiser, operator] =
        ["organiser", "operator"].map(|role| roles.iter().any(|it| it.eq_ignore_ascii_case(role)));
    let entry = KeyEntry { hash: hex::decode(hash).ok()?.try_into().ok()?, organiser, operator };
    (roles.len() == usize::from(organiser) + usize::from(operator)).then_some((key_name(name).ok()?, entry))
}

/// Changes the file, which need not exist, whole or not at all.
pub fn edit(path: &Path, change: impl FnOnce(&mut KeyEntries) -> Result<()>) -> Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut lock = path.clone().into_os_string();
    lock.push("-lock");
    let failed = || format!("cannot write the keys to {}", path.display());
    let lock = File::create(lock).with_context(failed)?;
    lock.lock().with_context(failed)?;
    let mut entries = if path.exists() { read(&path)? } else { KeyEntries::new() };
    change(&mut entries)?;
    let lines = entries.iter().map(|(name, it)| format!("{name} {}{}\n", hex::encode(it.hash), it.roles()));
    formats::replace(&path, (HEADING.to_owned() + &String::from_iter(lines)).as_bytes()).with_context(failed)
}
