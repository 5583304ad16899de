//! `hanabi keys`.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};

use crate::runtime::keys::file::{self as keys, KeyEntry, key_name};

#[derive(clap::Args)]
pub struct KeysArgs {
    #[command(subcommand)]
    action: Action,
    /// The file of keys, which `hanabi serve --keys` reads
    #[arg(long, value_name = "FILE", env = "HANABI_KEYS", global = true)]
    keys: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make a key and print it, this once
    Add {
        /// Whose key it is. What the key makes belongs to this name
        #[arg(value_parser = key_name)]
        name: String,
        /// Let its tournaments seat the bots of other keys
        #[arg(long)]
        organiser: bool,
        /// Let it list and clear what other keys hold open, with `hanabi admin`
        #[arg(long)]
        operator: bool,
    },
    /// Print the keys' names, each with its roles
    List,
    /// Remove a key. A running server drops it within a second or two
    Revoke {
        #[arg(value_parser = key_name)]
        name: String,
    },
}

pub fn run(args: KeysArgs) -> Result<()> {
    let path = args.keys.context("name the file of keys, with --keys FILE or HANABI_KEYS")?;
    let mut out = io::stdout();
    match args.action {
        Action::Add { name, organiser, operator } => {
            let (key, hash) = keys::generate()?;
            keys::edit(&path, |entries| {
                let former = entries.insert(name.clone(), KeyEntry { hash, organiser, operator });
                ensure!(former.is_none(), "{name} has a key; to replace it, revoke it");
                Ok(())
            })?;
            Ok(writeln!(out, "{key}")?)
        }
        Action::List => {
            Ok(keys::read(&path)?.iter().try_for_each(|(name, it)| writeln!(out, "{name}{}", it.roles()))?)
        }
        Action::Revoke { name } => keys::edit(&path, |entries| {
            entries.remove(&name).map(drop).with_context(|| format!("{name} has no key; see `hanabi keys list`"))
        }),
    }
}
