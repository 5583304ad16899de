//! The profiles that a roster names.

use std::{path::Path, sync::Arc};

use anyhow::Result;

use super::Venue;
use crate::{agent::ProfileFile, cli::block_on, client::Client, store::Store, wire::pb};

/// A file in the roster's `folder`. The profile of a manifest may also be where its tournament is stored.
pub fn find(folder: &Path, name: &str, venue: &Venue) -> Result<Arc<ProfileFile>, String> {
    ProfileFile::open(folder, name).or_else(|cause| {
        let stored = ProfileFile::is_id(name).then(|| block_on(stored(name, venue)).ok().flatten());
        stored.flatten().ok_or(cause)
    })
}

async fn stored(id: &str, venue: &Venue) -> Result<Option<Arc<ProfileFile>>> {
    let Some(address) = &venue.server else {
        return Ok(Store::open_to_read(&venue.db)?.profile(String::new(), id.to_owned()).await?);
    };
    let request = pb::GetProfileRequest { name: id.to_owned() };
    let reply = Client::connect(address).await?.profiles().get_profile(request).await?;
    Ok(Some(ProfileFile::read(reply.into_inner().data)?))
}
