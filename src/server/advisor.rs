//! `AdvisorService`.

use std::sync::{Arc, atomic::AtomicBool};

use tonic::{Request, Response};

use super::{Reply, accept};
use crate::{
    logic,
    runtime::{Caller, Result, Runtime, advisor::Situation},
    wire::{advice, decode, history, pb},
};

pub struct Advisor(pub Arc<Runtime>);

impl Advisor {
    async fn situation(&self, caller: &Caller, given: Option<pb::Situation>) -> Result<Situation> {
        use pb::situation::Source;
        let given = decode::required("situation", given)?;
        let turn = decode::turn(given.turn);
        match decode::required("situation.game_id`, `observation` or `file_text", given.source)? {
            Source::GameId(id) => Situation::of_visit(&self.0.visit(caller, &id, &given.token).await?, turn),
            Source::Observation(seen) => {
                Situation::new(&history::from_observation(&seen)?, seen.seat.map(|seat| seat as usize), turn)
            }
            Source::FileText(text) => self.compute(move |_| Situation::new(&decode::file(&text)?, None, turn)).await,
        }
    }

    async fn compute<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Arc<AtomicBool>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.0.unless_stopping(self.0.advice.run(job)).await
    }
}

#[tonic::async_trait]
impl pb::advisor_service_server::AdvisorService for Advisor {
    async fn recommend(&self, request: Request<pb::RecommendRequest>) -> Reply<pb::RecommendResponse> {
        let (caller, request) = accept(request);
        let agent = decode::agent(&request.agent)?.unwrap_or_default();
        let situation = self.situation(&caller, request.situation).await?;
        let reply = self.compute(move |cancelled| {
            let advice = situation.recommend(&agent, &request.seed, cancelled)?;
            Ok(advice::recommendation(advice, situation.game().table(), &agent))
        });
        Ok(Response::new(reply.await?))
    }

    async fn ask(&self, request: Request<pb::AskRequest>) -> Reply<pb::AskResponse> {
        let ((caller, request), runtime) = (accept(request), self.0.clone());
        let seat = request.seat.map(|seat| seat as usize);
        let situation = self.situation(&caller, request.situation).await?.seen_from(seat)?;
        let answer =
            self.compute(move |cancelled| situation.ask(&request.formula, &runtime.limits.for_formula(cancelled)));
        Ok(Response::new(answer.await?.into()))
    }

    async fn prove(&self, request: Request<pb::ProveRequest>) -> Reply<pb::ProveResponse> {
        let (formula, runtime) = (request.into_inner().formula, self.0.clone());
        let verdict =
            self.compute(move |cancelled| Ok(logic::prove(&formula, &runtime.limits.for_formula(cancelled))?));
        Ok(Response::new(verdict.await?.into()))
    }

    async fn list_agents(&self, _request: Request<pb::ListAgentsRequest>) -> Reply<pb::ListAgentsResponse> {
        Ok(Response::new(advice::agents()))
    }
}
