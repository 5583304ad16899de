//! Single fields of a request.

use super::{ErrorCode, Refusal, Result};
use crate::{
    agent::{AgentSpec, ProfileFinder},
    game::Variant,
};

/// An empty text is one that was not given.
pub fn given(text: String) -> Option<String> {
    (!text.is_empty()).then_some(text)
}

pub fn small(reason: ErrorCode, field: &str, value: u32) -> Result<u8> {
    u8::try_from(value).map_err(|_| Refusal::new(reason, format!("`{field}` is {value}, which is far too large")))
}

/// The default variant for an empty name.
pub fn variant(name: &str) -> Result<Variant> {
    if name.is_empty() { Ok(Variant::default()) } else { name.parse().map_err(ErrorCode::InvalidRules.wrap()) }
}

/// An agent that can play from a seat's view, or `None` for an empty name.
pub fn agent(text: &str, find: ProfileFinder) -> Result<Option<AgentSpec>> {
    if text.is_empty() {
        return Ok(None);
    }
    let spec = AgentSpec::parse_with(text, find).map_err(ErrorCode::InvalidAgent.wrap())?;
    spec.build().map_err(ErrorCode::InvalidAgent.wrap())?;
    Ok(Some(spec))
}
