//! `AdvisorService`.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::{Duration, Instant},
};

use prost::Message;
use tonic::{Request, Response, Status};

use super::{Reply, accept};
use crate::{
    agent::{review::SECOND_LOOKS, search::SearchBudget},
    formats, logic,
    request::{ErrorCode, Refusal, Result, fields},
    runtime::{
        Caller, Runtime,
        advisor::{Situation, default_adviser},
    },
    wire::{REASON_KEY, advice, decode, history, pb, review},
};

/// A long call gives up its thread this often, so that short ones get their turn.
const SLICE: Duration = Duration::from_millis(50);

pub struct Advisor(pub Arc<Runtime>);

/// A situation that is small enough to wait in a queue. A decoded message can be 100 times its size.
enum Pending {
    Ready(Box<Situation>),
    Game { id: String, token: String, turn: Option<usize> },
    File { text: String, turn: Option<usize> },
}

impl Advisor {
    fn pending(&self, caller: &Caller, given: Option<pb::Situation>) -> Result<Pending> {
        use pb::situation::Source;
        let given = decode::required("situation", given)?;
        if !matches!(given.source, Some(Source::GameId(_))) {
            caller.check_key()?;
        }
        let turn = decode::turn(given.turn);
        Ok(match decode::required("situation.game_id`, `observation` or `file_text", given.source)? {
            Source::GameId(id) => Pending::Game { id, token: given.token, turn },
            Source::FileText(text) => Pending::File { text, turn },
            Source::Observation(seen) => {
                self.0.tournaments.check_advice(&seen.game_id)?;
                let (game, seat) = (history::from_observation(&seen)?, seen.seat.map(|seat| seat as usize));
                Pending::Ready(Box::new(Situation::new(&game, seat, turn)?))
            }
        })
    }

    async fn settle(&self, caller: &Caller, pending: Result<Pending>) -> Result<Situation> {
        match pending? {
            Pending::Ready(situation) => Ok(*situation),
            Pending::Game { id, token, turn } => Situation::of_visit(&self.0.access(caller, &id, &token).await?, turn),
            Pending::File { text, turn } => {
                let read = move || formats::read(&text).map_err(ErrorCode::InvalidSituation.wrap());
                self.0.think(move |_| Situation::of_record(&read()?, turn)).await
            }
        }
    }

    async fn situation(&self, caller: &Caller, given: Option<pb::Situation>) -> Result<Situation> {
        self.settle(caller, self.pending(caller, given)).await
    }

    /// Does `work` on each of `items`, in order, a slice of time at a go. Stops if the results outgrow a reply.
    async fn each<I: Send + 'static, T: Message + 'static>(
        &self,
        items: Vec<I>,
        work: impl Fn(I, &Arc<AtomicBool>) -> Result<T> + Send + Sync + 'static,
    ) -> Result<Vec<T>> {
        let (work, limit) = (Arc::new(work), self.0.limits.reply_bytes);
        let (mut items, mut results, mut bytes) = (items.into_iter(), Vec::new(), 0);
        while items.len() > 0 {
            let work = work.clone();
            let slice = self.0.think(move |cancelled| {
                let (started, mut done) = (Instant::now(), Vec::new());
                while let Some(item) = (done.is_empty() || started.elapsed() < SLICE).then(|| items.next()).flatten() {
                    done.push(work(item, cancelled)?);
                }
                Ok((done, items))
            });
            let done: Vec<T>;
            (done, items) = slice.await?;
            bytes += done.iter().map(Message::encoded_len).sum::<usize>();
            if bytes > limit {
                let message = format!("the reply would be over {limit} bytes; ask for fewer positions in a call");
                return Err(Refusal::new(ErrorCode::LimitExceeded, message));
            }
            results.extend(done);
        }
        Ok(results)
    }

    fn check_batch(&self, positions: usize) -> Result<()> {
        let limit = self.0.limits.batch_positions;
        if positions > limit {
            let message = format!("the batch has {positions} positions or more, and the limit is {limit}; split it");
            return Err(Refusal::new(ErrorCode::LimitExceeded, message));
        }
        Ok(())
    }
}

fn refusal(error: Refusal) -> pb::Refusal {
    let status = Status::from(error);
    let reason = status.metadata().get(REASON_KEY).and_then(|reason| reason.to_str().ok());
    pb::Refusal { reason: reason.unwrap_or_default().to_owned(), message: status.message().to_owned() }
}

#[tonic::async_trait]
impl pb::advisor_service_server::AdvisorService for Advisor {
    async fn recommend(&self, request: Request<pb::RecommendRequest>) -> Reply<pb::RecommendResponse> {
        let (caller, request) = accept(request);
        let agent = fields::agent(&request.agent)?.unwrap_or_else(default_adviser);
        self.0.limits.check_search(&agent, 1)?;
        // A guest may search no more than the default adviser does.
        if SearchBudget::of(&agent).0 > SearchBudget::of(&default_adviser()).0 {
            caller.check_key()?;
        }
        let situation = self.situation(&caller, request.situation).await?;
        let agent = situation.tell(agent, &request.partners)?;
        let reply = self.0.think(move |cancelled| {
            let advice = situation.recommend(&agent, &request.seed, cancelled)?;
            Ok(advice::recommendation(advice, situation.game().table(), &agent))
        });
        Ok(Response::new(reply.await?))
    }

    async fn batch_recommend(&self, request: Request<pb::BatchRecommendRequest>) -> Reply<pb::BatchRecommendResponse> {
        use pb::batch_result::Outcome;
        let (caller, request) = accept(request);
        let agent = fields::agent(&request.agent)?.unwrap_or_default();
        self.check_batch(request.situations.len())?;
        let mut positions = Vec::new();
        let waiting: Vec<_> = request.situations.into_iter().map(|given| self.pending(&caller, Some(given))).collect();
        for (index, pending) in (0..).zip(waiting) {
            match self.settle(&caller, pending).await.map(Arc::new) {
                Err(error) if matches!(error.reason, ErrorCode::ServerBusy | ErrorCode::ShuttingDown) => {
                    return Err(error.into());
                }
                Ok(whole) if request.every_turn && !whole.game().events().is_empty() => {
                    positions.extend(whole.turns_seen().map(|(turn, _)| (index, Ok(whole.clone()), Some(turn))));
                }
                situation => positions.push((index, situation, None)),
            }
            self.check_batch(positions.len())?;
        }
        self.0.limits.check_search(&agent, positions.len())?;
        let results = self.each(positions, move |(index, situation, turn), cancelled| {
            let label = |whole: Arc<Situation>| {
                let situation = turn.map_or(Ok(whole.clone()), |turn| whole.at_turn(turn).map(Arc::new))?;
                let ask = if request.with_reasons { Situation::recommend } else { Situation::label };
                let advice = ask(&situation, &agent, &request.seed, cancelled)?;
                Ok(Outcome::Advice(advice::recommendation(advice, situation.game().table(), &agent)))
            };
            let outcome = situation.and_then(label).unwrap_or_else(|error| Outcome::Refusal(refusal(error)));
            Ok(pb::BatchResult { situation: Some(index), outcome: Some(outcome) })
        });
        Ok(Response::new(pb::BatchRecommendResponse { results: results.await? }))
    }

    async fn review(&self, request: Request<pb::ReviewRequest>) -> Reply<pb::ReviewResponse> {
        let (caller, request) = accept(request);
        let agent = fields::agent(&request.agent)?.unwrap_or_else(default_adviser);
        let situation = Arc::new(self.situation(&caller, request.situation).await?);
        let agent = situation.tell(agent, &request.partners)?;
        let mut turns = situation.turns_to_review(request.seat.map(|seat| seat as usize))?;
        let last = situation.game().events().len();
        if let Some(turn) = request.turns.iter().find(|&&turn| !(1..=last).contains(&(turn as usize))) {
            let message = format!("`turns` has {turn}, but the game's moves are those of turns 1 to {last}");
            return Err(Refusal::new(ErrorCode::InvalidSituation, message).into());
        }
        turns.retain(|&turn| request.turns.is_empty() || request.turns.contains(&(turn as u32)));
        self.0.limits.check_search(&agent, turns.len() * (1 + SECOND_LOOKS as usize))?;
        let (whole, adviser) = (situation.clone(), agent.clone());
        let moves = self.each(turns, move |turn, cancelled| {
            review::reviewed_move(whole.judge(turn, &adviser, &request.seed, cancelled)?, whole.game(), turn)
        });
        let mut reply = review::review(&situation, &agent, moves.await?);
        if request.with_tables {
            reply.tables = review::tables(&situation);
        }
        Ok(Response::new(reply))
    }

    async fn ask(&self, request: Request<pb::AskRequest>) -> Reply<pb::AskResponse> {
        let ((caller, request), runtime) = (accept(request), self.0.clone());
        let seat = request.seat.map(|seat| seat as usize);
        let situation = self.situation(&caller, request.situation).await?.seen_from(seat)?;
        let answer =
            self.0.think(move |cancelled| situation.ask(&request.formula, &runtime.limits.for_formula(cancelled)));
        Ok(Response::new(answer.await?.into()))
    }

    async fn prove(&self, request: Request<pb::ProveRequest>) -> Reply<pb::ProveResponse> {
        let (formula, runtime) = (request.into_inner().formula, self.0.clone());
        let verdict =
            self.0.think(move |cancelled| Ok(logic::prove(&formula, &runtime.limits.for_formula(cancelled))?));
        Ok(Response::new(verdict.await?.into()))
    }

    async fn list_agents(&self, _request: Request<pb::ListAgentsRequest>) -> Reply<pb::ListAgentsResponse> {
        Ok(Response::new(advice::agents()))
    }
}
