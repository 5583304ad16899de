//! `EnvService`.

use std::sync::Arc;

use prost::Message;
use tonic::{Request, Response};

use super::{Reply, accept};
use crate::{
    arena::environment::StepActions,
    runtime::{digest, environments::Environments},
    wire::{env, pb},
};

pub struct Envs(pub Arc<Environments>);

#[tonic::async_trait]
impl pb::env_service_server::EnvService for Envs {
    async fn create_env(&self, request: Request<pb::CreateEnvRequest>) -> Reply<pb::CreateEnvResponse> {
        let (caller, request) = accept(request);
        let request_hash = digest(&[b"env", &request.encode_to_vec()]);
        let agents = request.seats.iter().map(|seat| &seat.agent).chain(&request.pool).chain([&request.teacher]);
        let profiles = self.0.runtime.profiles_in(&caller, Vec::from_iter(agents)).await?;
        let new = env::new_environment(request, &|name| profiles.find(name), 0)?;
        let setup = new.setup.clone();
        let (id, stepped) = self.0.create(&caller, new, request_hash).await?;
        Ok(Response::new(env::created(id, &setup, stepped)))
    }

    async fn reset(&self, request: Request<pb::ResetRequest>) -> Reply<pb::ResetResponse> {
        let (caller, request) = accept(request);
        let cards = env::reset_cards(&request)?;
        let stepped = self.0.reset(&caller, &request.env_id, env::seed(request.seed), cards).await?;
        Ok(Response::new(pb::ResetResponse { batch: Some(env::batch(stepped)) }))
    }

    async fn step(&self, request: Request<pb::StepRequest>) -> Reply<pb::StepResponse> {
        let (caller, request) = accept(request);
        let actions = StepActions { actions: request.actions, greedy: request.greedy_actions, held: request.held };
        let stepped = self.0.step(&caller, &request.env_id, request.step, actions).await?;
        Ok(Response::new(pb::StepResponse { batch: Some(env::batch(stepped)) }))
    }

    async fn inspect_env(&self, request: Request<pb::InspectEnvRequest>) -> Reply<pb::InspectEnvResponse> {
        let (caller, request) = accept(request);
        Ok(Response::new(env::inspection(
            self.0.inspect(&caller, &request.env_id, request.game() as usize, request.finished).await?,
        )))
    }

    async fn close_env(&self, request: Request<pb::CloseEnvRequest>) -> Reply<pb::CloseEnvResponse> {
        let (caller, request) = accept(request);
        self.0.close(&caller.name, &request.env_id);
        Ok(Response::new(pb::CloseEnvResponse {}))
    }
}
