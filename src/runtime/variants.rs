//! Whose share pays for a new custom variant.
//!
//! A variant is parsed deep inside files, rosters and observations, so the payer goes with the task and not as an
//! argument. The store reads outside any call's task, and so a stored game always opens.

use std::sync::Arc;

use super::{Caller, Runtime, quota::Quota};
use crate::game::ADMIT_CUSTOM;

#[derive(Clone)]
struct Payer {
    quota: Arc<Quota>,
    key: String,
}

tokio::task_local! {
    static PAYER: Payer;
}

impl Runtime {
    /// Runs `call`, and counts the variants that it brings in against the caller's key.
    pub async fn charging_variants<T>(&self, caller: &Caller, call: impl Future<Output = T>) -> T {
        ADMIT_CUSTOM.get_or_init(|| admit);
        // The bots that a key starts call as `KEY/bots`.
        let key = caller.name.split('/').next().unwrap_or_default().to_owned();
        PAYER.scope(Payer { quota: self.quotas.custom_variants.clone(), key }, call).await
    }
}

/// `job`, which will be charged as this task is on whichever thread it runs.
pub(super) fn with_payer<T>(job: impl FnOnce() -> T) -> impl FnOnce() -> T {
    let payer = PAYER.try_with(Payer::clone).ok();
    move || match payer {
        Some(payer) => PAYER.sync_scope(payer, job),
        None => job(),
    }
}

fn admit() -> Result<(), String> {
    let Ok(claim) = PAYER.try_with(|payer| payer.quota.claim(&payer.key, 1)) else { return Ok(()) };
    // A variant is never let go, so neither is its place.
    claim.map(std::mem::forget).map_err(|refusal| refusal.message)
}
