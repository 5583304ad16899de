//! Limits on a question, counted in work so that results repeat.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Debug)]
pub struct Limits {
    /// How deeply operators, or brackets, may nest.
    pub depth: usize,
    /// Steps of work, each some tens of nanoseconds.
    pub work: u64,
    /// Set from another thread to stop the work.
    pub cancel: Option<Arc<AtomicBool>>,
}

impl Limits {
    pub const DEFAULT_DEPTH: usize = 1_000;
    pub const DEFAULT_WORK: u64 = 200_000_000;
}

impl Default for Limits {
    fn default() -> Self {
        Limits { depth: Self::DEFAULT_DEPTH, work: Self::DEFAULT_WORK, cancel: None }
    }
}

/// The work ended before there was an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stopped {
    #[error("out of budget: no exact answer within {0} steps; raise the limit formula_work, or ask something simpler")]
    OutOfBudget(u64),
    #[error("out of budget: an exact answer needs too many worlds in memory; ask something simpler")]
    OutOfRoom,
    #[error("out of budget: the proof is too long to print; ask for the verdict alone")]
    ProofTooLong,
    #[error("cancelled before there was an answer")]
    Cancelled,
}

/// Counts work against [`Limits`].
#[derive(Debug)]
pub struct Meter<'a> {
    limits: &'a Limits,
    spent: u64,
}

impl<'a> Meter<'a> {
    pub fn new(limits: &'a Limits) -> Self {
        Meter { limits, spent: 0 }
    }

    /// # Errors
    /// The budget is used up, or the caller has cancelled.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Stopped> {
        self.spent = self.spent.saturating_add(steps as u64);
        if self.spent > self.limits.work {
            return Err(Stopped::OutOfBudget(self.limits.work));
        }
        match &self.limits.cancel {
            Some(flag) if flag.load(Ordering::Relaxed) => Err(Stopped::Cancelled),
            _ => Ok(()),
        }
    }

    /// Does work that may be left undone, in at most `steps` of what remains. Nothing if that is too few.
    ///
    /// # Errors
    /// The caller has cancelled.
    pub fn attempt<T>(
        &mut self,
        steps: u64,
        work: impl FnOnce(&mut Meter<'_>) -> Result<T, Stopped>,
    ) -> Result<Option<T>, Stopped> {
        let limits = Limits { work: steps.min(self.limits.work.saturating_sub(self.spent)), ..self.limits.clone() };
        let mut meter = Meter::new(&limits);
        let done = work(&mut meter);
        self.spent += meter.spent.min(limits.work);
        if matches!(done, Err(Stopped::Cancelled)) { Err(Stopped::Cancelled) } else { Ok(done.ok()) }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }
}
