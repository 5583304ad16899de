//! The limits of this process, from `HANABI_LIMITS` and `--limit`.

use std::{env, sync::OnceLock};

use anyhow::{Context, Error, Result};

use crate::request::ServiceLimits;

const VARIABLE: &str = "HANABI_LIMITS";

static LIMITS: OnceLock<ServiceLimits> = OnceLock::new();

/// A flag overrides the variable for its own limit alone.
pub fn load(flags: &[String]) -> Result<()> {
    let variable = env::var_os(VARIABLE).unwrap_or_default().to_string_lossy().into_owned();
    let mut limits = ServiceLimits::default();
    for (place, list) in [(VARIABLE, &variable)].into_iter().chain(flags.iter().map(|flag| ("--limit", flag))) {
        for setting in list.split(',').filter(|setting| !setting.trim().is_empty()) {
            limits.set(setting).map_err(Error::msg).context(place)?;
        }
    }
    LIMITS.get_or_init(|| limits);
    Ok(())
}

pub fn get() -> &'static ServiceLimits {
    LIMITS.get_or_init(ServiceLimits::default)
}
