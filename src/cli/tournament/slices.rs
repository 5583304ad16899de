//! The files of `--merge`.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{
    cli::{input, limits},
    request::{self, ErrorCode},
};

/// The lines of the files, each after its place, with the files in the order of their first games.
pub fn slices(paths: &[PathBuf]) -> Result<impl Iterator<Item = request::Result<(String, String)>>> {
    let mut files = Vec::new();
    for path in paths {
        let first = lines(path)?.next().and_then(|line| serde_json::from_str::<serde_json::Value>(&line.ok()?).ok());
        files.push((first.and_then(|game| game["game"].as_u64()), input::name(path), lines(path)?));
    }
    files.sort_by_key(|(first, ..)| *first);
    let numbered = files.into_iter().flat_map(|(_, name, lines)| {
        (1..).zip(lines).map(move |(number, line)| {
            let place = format!("{name}, line {number}: ");
            let line = line.map_err(|cause| format!("{place}{cause}")).map_err(ErrorCode::InvalidRequest.wrap())?;
            Ok((place, line))
        })
    });
    Ok(numbered.filter(|line| !matches!(line, Ok((_, line)) if line.trim().is_empty())))
}

/// The file may be of any size, but each line is held whole, and so has a file's limit.
fn lines(path: &Path) -> Result<impl Iterator<Item = io::Result<String>> + use<>> {
    let (file, limit) = (File::open(path).with_context(|| input::name(path))?, limits::get().file_bytes);
    let mut reader = BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(file));
    Ok(std::iter::from_fn(move || {
        let mut line = String::new();
        match reader.by_ref().take(limit as u64 + 1).read_line(&mut line) {
            Ok(0) => None,
            Ok(bytes) if bytes > limit => Some(Err(io::Error::other(format!(
                "it is over the limit of {limit} bytes (file_bytes), so it is no game"
            )))),
            read => Some(read.map(|_| line)),
        }
    }))
}
