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
    store,
    text::excerpt,
};

/// One game or position on disk.
#[derive(clap::Args)]
pub struct FileGame {
    /// A hanab.live game, a share link, a bot's line or a position; `-` is standard input
    file: PathBuf,
    /// Which game of a file that holds several, from 0
    #[arg(long, value_name = "N")]
    game: Option<usize>,
}

impl FileGame {
    pub fn name(&self) -> String {
        name(&self.file)
    }

    /// The game, and a text of it for a server.
    pub fn read(&self) -> Result<(Record, String)> {
        let bytes = bytes(&self.file)?;
        let choose = || {
            let mut records = formats::read_bytes(&bytes)?;
            let count = records.len();
            let chosen = self.game.or((count == 1).then_some(0)).and_then(|game| records.nth(game));
            let last = count - 1;
            let record = chosen.with_context(|| format!("it holds games 0 to {last}; choose one with --game"))??;
            let text = match formats::decode(&bytes) {
                Ok(text) if count == 1 => text,
                _ => {
                    let mut file = formats::hanab_live::write(&record.game, &record.names)?;
                    formats::hanab_live::add_trace(&mut file, &record.game, &record.trace);
                    file.to_string()
                }
            };
            anyhow::Ok((record, text))
        };
        choose().with_context(|| self.name())
    }
}

/// A moment in a game or position on disk.
#[derive(clap::Args)]
pub struct FileTurn {
    #[command(flatten)]
    pub file: FileGame,
    /// The position before this move, from 1 [default: a share link's #turn, or else after the last move]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u32).range(1..))]
    turn: Option<u32>,
}

impl FileTurn {
    pub fn turn(&self, record: &Record) -> Option<u32> {
        self.turn.or(record.turn.map(|turn| turn as u32))
    }

    pub fn situation(&self, record: &Record) -> Result<Situation> {
        Situation::of_record(record, self.turn(record).map(|turn| turn as usize)).with_context(|| self.file.name())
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
    formats::decode(&bytes(path)?).with_context(|| name(path))
}

fn bytes(path: &Path) -> Result<Vec<u8>> {
    if let Some(link) = link(path) {
        return Ok(link.into());
    }
    let read = || -> Result<Vec<u8>> {
        if !path.exists() {
            formats::check_letters(path.to_str().unwrap_or_default())?;
        }
        let source: Box<dyn Read> =
            if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let (mut bytes, limit) = (Vec::new(), limits::get().file_bytes);
        source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        let size = if limit % (1 << 20) == 0 { format!("{} MB", limit >> 20) } else { format!("{limit} bytes") };
        ensure!(bytes.len() <= limit, "the file is over the limit of {size}; raise it with --limit file_bytes=N");
        Ok(bytes)
    };
    read().with_context(|| name(path))
}

/// Opens a database that exists.
pub fn database<T>(path: &Path, open: fn(&Path) -> store::Result<T>) -> Result<T> {
    open(path).map_err(|cause| anyhow!("cannot read the database {}: {cause}; name it with --db", name(path)))
}

/// Calls `each` on every game, with its number if its file has several. A bad one is reported, and the rest are read.
pub fn each_record(paths: &[PathBuf], mut each: impl FnMut(&Path, Option<usize>, &Record) -> Result<()>) -> Result<()> {
    let mut refused = 0;
    for path in paths {
        let mut content = Vec::new();
        let read = bytes(path).map(|bytes| content = bytes);
        match read.and_then(|()| formats::read_bytes(&content).with_context(|| name(path))) {
            Ok(records) => {
                let (many, mut whole) = (records.len() > 1, true);
                for (index, record) in records.enumerate() {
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
