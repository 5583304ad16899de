//! `ProfileService`.

use std::sync::Arc;

use tonic::{Request, Response};

use super::{Reply, accept, page};
use crate::{
    agent::ProfileFile,
    request::Refusal,
    runtime::Runtime,
    wire::{pb, profile},
};

pub struct Profiles(pub Arc<Runtime>);

fn described(name: &str, file: &ProfileFile) -> Option<pb::Profile> {
    Some(profile::described(name, file.id(), &file.profile.about))
}

#[tonic::async_trait]
impl pb::profile_service_server::ProfileService for Profiles {
    async fn learn_profile(&self, request: Request<pb::LearnProfileRequest>) -> Reply<pb::LearnProfileResponse> {
        let (caller, request) = accept(request);
        let (name, profiles) = (request.name.clone(), self.0.profiles_in(&caller, vec![&request.agent]).await?);
        let file = self.0.learn_profile(&caller, profile::new_lesson(request, &profiles, &self.0.limits)?).await?;
        Ok(Response::new(pb::LearnProfileResponse { profile: described(&name, &file) }))
    }

    async fn put_profile(&self, request: Request<pb::PutProfileRequest>) -> Reply<pb::PutProfileResponse> {
        let (caller, request) = accept(request);
        let file = self.0.put_profile(&caller, &request.name, request.data).await?;
        Ok(Response::new(pb::PutProfileResponse { profile: described(&request.name, &file) }))
    }

    async fn get_profile(&self, request: Request<pb::GetProfileRequest>) -> Reply<pb::GetProfileResponse> {
        let (caller, request) = accept(request);
        let file = self.0.profile(&caller, &request.name).await?;
        Ok(Response::new(pb::GetProfileResponse {
            profile: described(&request.name, &file),
            data: file.bytes().to_vec(),
        }))
    }

    async fn list_profiles(&self, request: Request<pb::ListProfilesRequest>) -> Reply<pb::ListProfilesResponse> {
        let (caller, request) = accept(request);
        let (before, size) = page(&request.page_token, request.page_size)?;
        let size = size.min(self.0.limits.page_size);
        let listing = self.0.store.list_profiles(caller.name, before.unwrap_or(i64::MAX), size + 1);
        let mut listed = listing.await.map_err(Refusal::from)?;
        let has_more = listed.len() > size as usize;
        listed.truncate(size as usize);
        Ok(Response::new(pb::ListProfilesResponse {
            profiles: listed.iter().map(|it| profile::described(&it.name, &it.id, &it.about)).collect(),
            next_page_token: listed.last().filter(|_| has_more).map(|last| last.key.to_string()).unwrap_or_default(),
        }))
    }

    async fn delete_profile(&self, request: Request<pb::DeleteProfileRequest>) -> Reply<pb::DeleteProfileResponse> {
        let (caller, request) = accept(request);
        self.0.store.delete_profile(caller.name, request.name).await.map_err(Refusal::from)?;
        Ok(Response::new(pb::DeleteProfileResponse {}))
    }
}
