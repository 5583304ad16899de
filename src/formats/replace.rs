//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

fn temporary(path: &Path) -> PathBuf {
    path.with_added_extension(format!("{}.tmp", std::process::id()))
}

/// Whoever reads `path` meanwhile, or after a crash, gets the old bytes or the new. The file keeps its permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let write = || {
        let mut file = File::create(temporary(path))?;
        if let Ok(old) = path.metadata() {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(temporary(path), path)
    };
    write().inspect_err(|_| _ = fs::remove_file(temporary(path)))
}

/// Tries the folder, before long work is spent on what the file is to hold.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    File::create(temporary(path))?;
    fs::remove_file(temporary(path))
}
