//! Sending profiles to a server, which opens no file.

use std::{collections::BTreeMap, sync::Arc};

use super::{Client, ClientError, Patience};
use crate::{agent::ProfileFile, wire::pb};

impl Client {
    /// Stores each without a name, so that calls can name it by its id.
    pub async fn send_profiles(&self, files: impl IntoIterator<Item = &Arc<ProfileFile>>) -> Result<(), ClientError> {
        for file in BTreeMap::from_iter(files.into_iter().map(|file| (file.id(), file))).into_values() {
            let request = || pb::PutProfileRequest { name: String::new(), data: file.bytes().to_vec() };
            Patience::default().repeat(|| async { Ok(self.profiles().put_profile(request()).await?) }).await?;
        }
        Ok(())
    }
}
