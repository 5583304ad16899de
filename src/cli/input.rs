//! Files named on the command line, where `-` is standard input.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};

use super::{limits, show::plain};
use crate::{
    formats::{self, Record},
    runtime::advisor::Situation,
    store::{self, Store},
    text::excerpt,
};

/// A moment in a game or position on disk.
#[derive(clap::Args)]
pub struct FileTurn {
    /// A hanab.live game or a position; `-` is standard input
    pub file: PathBuf,
    /// The position before this move, from 1 [default: after the last move]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u32).range(1..))]
    pub turn: Option<u32>,
}

impl FileTurn {
    pub fn situation(&self, record: &Record) -> Result<Situation> {
        Situation::new(&record.game, None, self.turn.map(|turn| turn as usize)).with_context(|| name(&self.file))
    }
}

/// A link may be given in place of a file.
fn link(path: &Path) -> Option<&str> {
    path.to_str().filter(|text| formats::hanab_live::is_link(text) && !path.exists())
}

/// How messages refer to a file.
pub fn name(path: &Path) -> String {
    match link(path) {
        Some(link) => excerpt(link),
        None if path == Path::new("-") => "standard input".to_owned(),
        None => plain(&path.to_string_lossy()),
    }
}

pub fn text(path: &Path) -> Result<String> {
    if let Some(link) = link(path) {
        return Ok(link.to_owned());
    }
    let read = || -> Result<String> {
        let source: Box<dyn Read> =
            if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let (mut bytes, limit) = (Vec::new(), limits::get().file_bytes);
        source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        let size = if limit % (1 << 20) == 0 { format!("{} MB", limit >> 20) } else { format!("{limit} bytes") };
        ensure!(bytes.len() <= limit, "the file is over the limit of {size}; raise it with --limit file_bytes=N");
        Ok(formats::decode(&bytes)?)
    };
    read().with_context(|| name(path))
}

/// Opens a database that exists.
pub fn database(path: &Path, open: fn(&Path) -> store::Result<Store>) -> Result<Store> {
    open(path).map_err(|cause| anyhow!("cannot read the database {}: {cause}; name it with --db", name(path)))
}

pub fn record(path: &Path) -> Result<Record> {
    formats::read(&text(path)?).with_context(|| name(path))
}

/// Calls `each` on every game, with its number if its file has several. A bad one is reported, and the rest are read.
pub fn each_record(paths: &[PathBuf], mut each: impl FnMut(&Path, Option<usize>, &Record) -> Result<()>) -> Result<()> {
    let mut refused = 0;
    for path in paths {
        match text(path).and_then(|text| formats::read_all(&text).with_context(|| name(path))) {
            Ok(records) => {
                let (many, mut whole) = (records.len() > 1, true);
                for (index, record) in records.into_iter().enumerate() {
                    let record = record.with_context(|| name(path));
                    match record.and_then(|record| each(path, many.then_some(index), &record)) {
                        Err(error) if (many || paths.len() > 1) && !error.is::<io::Error>() => {
                            super::report(&error);
                            whole = false;
                        }
                        written => written?,
                    }
                }
                refused += usize::from(!whole);
            }
            Err(error) if paths.len() == 1 => return Err(error),
            Err(error) => {
                super::report(&error);
                refused += 1;
            }
        }
    }
    ensure!(refused == 0, "{refused} of {} files were refused, whole or in part", paths.len());
    Ok(())
}
