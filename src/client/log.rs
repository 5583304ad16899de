//! The end of what a bot's program has written besides its moves.

use std::collections::VecDeque;

use parking_lot::Mutex;

/// More than a report quotes.
const KEPT_BYTES: usize = 2048;

#[derive(Default)]
pub struct ProgramLog(Mutex<Written>);

#[derive(Default)]
struct Written {
    errors: VecDeque<u8>,
    /// Its last line of output since its last move, quoted.
    stray: Option<String>,
    changes: u64,
}

impl ProgramLog {
    /// Takes what it has written to standard error.
    pub fn add(&self, bytes: &[u8]) {
        let Written { errors, changes, .. } = &mut *self.0.lock();
        errors.extend(bytes);
        errors.drain(..errors.len().saturating_sub(KEPT_BYTES));
        *changes += 1;
    }

    pub(super) fn set_stray(&self, line: Option<String>) {
        let mut written = self.0.lock();
        written.changes += u64::from(written.stray != line);
        written.stray = line;
    }

    pub fn stray(&self) -> Option<String> {
        self.0.lock().stray.clone()
    }

    /// It ends in a line break, and so is never empty.
    pub fn text(&self) -> String {
        let Written { errors, stray, .. } = &mut *self.0.lock();
        let stray = stray.as_ref().map(|line| format!("\nOn standard output, and not a move: {line}"));
        format!("{}{}\n", String::from_utf8_lossy(errors.make_contiguous()).trim_end(), stray.unwrap_or_default())
    }

    /// `seen` is what the last call left there, or 0.
    pub(super) fn text_if_newer(&self, seen: &mut u64) -> Option<String> {
        let changes = self.0.lock().changes;
        (std::mem::replace(seen, changes) != changes).then(|| self.text())
    }
}
