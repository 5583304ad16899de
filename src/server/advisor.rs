//! `AdvisorService`.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::{Duration, Instant},
};

use prost::Message;
use tokio::{
    task::yield_now,
    time::{sleep_until, timeout},
};
use tonic::{Request, Response, Status};

use super::{Reply, accept, deadline::Deadline, page};
use crate::{
    agent::{AgentSpec, review::SEARCHES_A_MOVE, search::SearchBudget},
    formats,
    game::MAX_PLAYERS,
    language::{self, Detail, TEXT_VERSION},
    logic,
    request::{ErrorCode, Refusal, Result, fields},
    runtime::{
        Caller, CancelOnDrop, Effort, FoundProfiles, Reservation, Runtime,
        advisor::{Situation, default_adviser},
    },
    wire::{REASON_KEY, advice, decode, history, pb, pb::situation::Source, review},
};

/// A batch or a review gives up its thread this often, so that its caller's shorter calls get their turn.
const SLICE: Duration = Duration::from_millis(50);
/// What a position of a batch or a review holds until the call is answered: its game, and its advice.
const POSITION_BYTES: usize = 4 << 10;
/// About the positions in a whole game.
const USUAL_TURNS: usize = 64;
/// How long a formula may work among quick calls.
const QUICK_TIME: Duration = Duration::from_millis(50);

pub struct Advisor(pub Arc<Runtime>);

/// A situation that is small enough to wait in a queue. A decoded message can be 100 times its size.
enum Pending {
    Ready(Box<Situation>),
    Game { id: String, token: String, turn: Option<usize> },
    File { text: String, turn: Option<usize>, opens_at_link_turn: bool },
}

impl Pending {
    /// For calls about all turns of a game, which a share link's turn does not cut short.
    fn whole(self) -> Pending {
        match self {
            Pending::File { text, turn, .. } => Pending::File { text, turn, opens_at_link_turn: false },
            other => other,
        }
    }
}

impl Advisor {
    fn pending(&self, caller: &Caller, given: Option<pb::Situation>) -> Result<Pending> {
        if let Some(Source::Observation(seen)) = given.as_ref().and_then(|given| given.source.as_ref()) {
            self.0.tournaments.check_advice(&seen.game_id)?;
        }
        Self::pending_without_advice(caller, given)
    }

    /// For calls that tell a seat nothing but what it sees.
    fn pending_without_advice(caller: &Caller, given: Option<pb::Situation>) -> Result<Pending> {
        let given = decode::required("situation", given)?;
        if !matches!(given.source, Some(Source::GameId(_))) {
            caller.check_key()?;
        }
        let turn = decode::turn(given.turn);
        Ok(match decode::required("situation.game_id`, `observation` or `file_text", given.source)? {
            Source::GameId(id) => Pending::Game { id, token: given.token, turn },
            Source::FileText(text) => Pending::File { text, turn, opens_at_link_turn: true },
            Source::Observation(seen) => {
                let (game, seat) = (history::from_observation(&seen)?, seen.seat.map(|seat| seat as usize));
                Pending::Ready(Box::new(Situation::new(&game, seat, turn)?))
            }
        })
    }

    async fn settle(&self, caller: &Caller, pending: Result<Pending>) -> Result<Situation> {
        match pending? {
            Pending::Ready(situation) => Ok(*situation),
            Pending::Game { id, token, turn } => Situation::of_visit(&self.0.access(caller, &id, &token).await?, turn),
            Pending::File { text, turn, opens_at_link_turn } => {
                let read = move |_: &_| {
                    let record = formats::read(&text).map_err(ErrorCode::InvalidSituation.wrap())?;
                    Situation::of_record(&record, turn.or(record.turn.filter(|_| opens_at_link_turn)))
                };
                self.0.think(caller, Effort::Quick, read).await
            }
        }
    }

    async fn situation(&self, caller: &Caller, given: Option<pb::Situation>) -> Result<Situation> {
        self.settle(caller, self.pending(caller, given)).await
    }

    async fn profiles(&self, caller: &Caller, agent: Option<&String>, partners: &[String]) -> Result<FoundProfiles> {
        self.0.profiles_in(caller, Vec::from_iter(partners.iter().take(MAX_PLAYERS).chain(agent))).await
    }

    /// Does `work` on each of `items`, in order, a slice of time at a go. Stops if the results outgrow a reply.
    async fn each<I: Send + 'static, T: Message + 'static>(
        &self,
        caller: &Caller,
        agent: &AgentSpec,
        items: Vec<I>,
        work: impl Fn(I, &Arc<AtomicBool>) -> Result<T> + Send + Sync + 'static,
    ) -> Result<Vec<T>> {
        let (work, limit) = (Arc::new(work), self.0.limits.reply_bytes);
        // Its size is that of one position, since it goes a slice at a time.
        let effort = Effort::of(agent, items.len()).min(Effort::of(agent, 1).max(Effort::Medium));
        let (mut items, mut results, mut bytes) = (items.into_iter(), Vec::new(), 0);
        while items.len() > 0 {
            let work = work.clone();
            let slice = self.0.think(caller, effort, move |cancelled| {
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

    /// A formula's cost is known only by trying, so one that turns out long starts again among long calls.
    async fn reason<T: Send + 'static>(
        &self,
        caller: &Caller,
        work: impl Fn(&logic::Limits) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        let work = Arc::new(work);
        let attempt = |effort| {
            let (work, runtime) = (work.clone(), self.0.clone());
            self.0.think(caller, effort, move |cancelled| work(&runtime.limits.for_formula(cancelled)))
        };
        match timeout(QUICK_TIME, attempt(Effort::Quick)).await {
            Ok(answered) => answered,
            Err(_) => attempt(Effort::Long).await,
        }
    }

    /// Near the deadline, a search stops and answers with what it has.
    async fn advise_in_time(
        &self,
        caller: &Caller,
        effort: Effort,
        deadline: Option<Deadline>,
        advise: impl Fn(&Arc<AtomicBool>) -> Result<pb::RecommendResponse> + Send + Sync + 'static,
    ) -> Result<pb::RecommendResponse> {
        let (advise, searching) = (Arc::new(advise), CancelOnDrop::default());
        let stop = searching.0.clone();
        let attempt = |effort| {
            let (advise, stop) = (advise.clone(), stop.clone());
            self.0.think(caller, effort, move |_| advise(&stop))
        };
        let mut whole = std::pin::pin!(attempt(effort));
        let Some(Deadline { at, wrap_up }) = deadline else { return whole.await };
        tokio::select! {
            biased;
            advice = &mut whole => return advice,
            () = sleep_until(wrap_up) => drop(searching),
        }
        // It may still be waiting behind the caller's other searches.
        let unsearched = async {
            sleep_until(wrap_up + (at - wrap_up) / 3).await;
            attempt(Effort::Quick).await
        };
        let advice = tokio::select! {
            advice = whole => advice?,
            advice = unsearched => advice?,
        };
        Ok(pb::RecommendResponse { cut_short: true, ..advice })
    }

    fn room(&self, caller: &Caller, positions: usize) -> Result<Reservation> {
        self.0.quotas.waiting(&caller.sharer(), positions * POSITION_BYTES)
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

fn tell(situation: &Situation, agent: AgentSpec, partners: &[String], profiles: &FoundProfiles) -> Result<AgentSpec> {
    situation.tell(agent, partners.iter().map(|partner| profiles.agent(partner.trim())))
}

fn refusal(error: Refusal) -> pb::Refusal {
    let status = Status::from(error);
    let reason = status.metadata().get(REASON_KEY).and_then(|reason| reason.to_str().ok());
    pb::Refusal { reason: reason.unwrap_or_default().to_owned(), message: status.message().to_owned() }
}

#[tonic::async_trait]
impl pb::advisor_service_server::AdvisorService for Advisor {
    async fn recommend(&self, request: Request<pb::RecommendRequest>) -> Reply<pb::RecommendResponse> {
        let (deadline, (caller, request)) = (request.extensions().get::<Deadline>().copied(), accept(request));
        let profiles = self.profiles(&caller, Some(&request.agent), &request.partners).await?;
        let agent = profiles.agent(&request.agent)?.unwrap_or_else(default_adviser);
        self.0.limits.check_text("seed", &request.seed)?;
        self.0.limits.check_search(&agent, 1)?;
        // A guest may search no more than the default adviser does.
        if SearchBudget::of(&agent).0 > SearchBudget::of(&default_adviser()).0 {
            caller.check_key()?;
        }
        let situation = self.situation(&caller, request.situation).await?;
        let agent = tell(&situation, agent, &request.partners, &profiles)?;
        let deadline = deadline.filter(|_| SearchBudget::of(&agent).0 > 0);
        let (max_moves, brief) = (request.max_moves, request.brief);
        let reply = self.advise_in_time(&caller, Effort::of(&agent, 1), deadline, move |cancelled| {
            let advice = situation.recommend(&agent, &request.seed, cancelled)?;
            Ok(advice::recommendation(
                advice,
                situation.game().table(),
                &agent,
                &situation.wording(request.newest_first),
            ))
        });
        let mut reply = reply.await?;
        if max_moves > 0 {
            reply.moves.truncate(max_moves as usize);
        }
        if brief {
            (reply.cards, reply.partners) = Default::default();
        }
        Ok(Response::new(reply))
    }

    async fn batch_recommend(&self, request: Request<pb::BatchRecommendRequest>) -> Reply<pb::BatchRecommendResponse> {
        use pb::batch_result::Outcome;
        let (caller, request) = accept(request);
        let agent = self.profiles(&caller, Some(&request.agent), &[]).await?.agent(&request.agent)?.unwrap_or_default();
        self.0.limits.check_text("seed", &request.seed)?;
        self.check_batch(request.situations.len())?;
        let most = request.situations.len() * if request.every_turn { USUAL_TURNS } else { 1 };
        let (_room, mut positions) = (self.room(&caller, most.min(self.0.limits.batch_positions))?, Vec::new());
        let waiting: Vec<_> = request.situations.into_iter().map(|given| self.pending(&caller, Some(given))).collect();
        for (index, pending) in (0..).zip(waiting) {
            let pending = if request.every_turn { pending.map(Pending::whole) } else { pending };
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
            yield_now().await;
        }
        self.0.limits.check_search(&agent, positions.len())?;
        let adviser = agent.clone();
        let results = self.each(&caller, &adviser, positions, move |(index, situation, turn), cancelled| {
            let label = |whole: Arc<Situation>| {
                let situation = turn.map_or(Ok(whole.clone()), |turn| whole.at_turn(turn).map(Arc::new))?;
                let ask = if request.with_reasons { Situation::recommend } else { Situation::label };
                let advice = ask(&situation, &agent, &request.seed, cancelled)?;
                Ok(Outcome::Advice(advice::recommendation(
                    advice,
                    situation.game().table(),
                    &agent,
                    &whole.wording(false),
                )))
            };
            let outcome = situation.and_then(label).unwrap_or_else(|error| Outcome::Refusal(refusal(error)));
            Ok(pb::BatchResult { situation: Some(index), outcome: Some(outcome) })
        });
        Ok(Response::new(pb::BatchRecommendResponse { results: results.await? }))
    }

    async fn review(&self, request: Request<pb::ReviewRequest>) -> Reply<pb::ReviewResponse> {
        let (caller, request) = accept(request);
        let profiles = self.profiles(&caller, Some(&request.agent), &request.partners).await?;
        let agent = profiles.agent(&request.agent)?.unwrap_or_else(default_adviser);
        self.0.limits.check_text("seed", &request.seed)?;
        let situation =
            Arc::new(self.settle(&caller, self.pending(&caller, request.situation).map(Pending::whole)).await?);
        let agent = tell(&situation, agent, &request.partners, &profiles)?;
        let mut turns = situation.turns_to_review(request.seat.map(|seat| seat as usize))?;
        let last = situation.game().events().len();
        if let Some(turn) = request.turns.iter().find(|&&turn| !(1..=last).contains(&(turn as usize))) {
            let message = format!("`turns` has {turn}, but the game's moves are those of turns 1 to {last}");
            return Err(Refusal::new(ErrorCode::InvalidSituation, message).into());
        }
        turns.retain(|&turn| request.turns.is_empty() || request.turns.contains(&(turn as u32)));
        self.0.limits.check_search(&agent, turns.len() * SEARCHES_A_MOVE as usize)?;
        let (_room, whole, adviser) = (self.room(&caller, turns.len())?, situation.clone(), agent.clone());
        let moves = self.each(&caller, &agent, turns, move |turn, cancelled| {
            let judgement = whole.judge(turn, &adviser, &request.seed, cancelled)?;
            review::reviewed_move(judgement, &whole, turn, request.newest_first)
        });
        let (moves, whole) = (moves.await?, situation.clone());
        let mut reply =
            self.0.think(&caller, Effort::Medium, move |_| Ok(review::review(&whole, &agent, moves))).await?;
        if request.with_tables {
            reply.tables = review::tables(&situation);
        }
        Ok(Response::new(reply))
    }

    async fn read_games(&self, request: Request<pb::ReadGamesRequest>) -> Reply<pb::ReadGamesResponse> {
        let (caller, request) = accept(request);
        let (size, mut room) = (page("", request.page_size)?.1.min(self.0.limits.page_size), self.0.limits.reply_bytes);
        let read = move |_: &_| {
            let records = formats::read_all(&request.file_text).map_err(ErrorCode::InvalidSituation.wrap())?;
            let total = records.len() as u32;
            let games = records.skip(request.first() as usize).take(size as usize).map(|record| {
                let game = record.map_err(ErrorCode::InvalidSituation.wrap()).and_then(review::file_game);
                game.unwrap_or_else(|error| pb::FileGame { refusal: Some(refusal(error)), ..Default::default() })
            });
            let fitting =
                games.take_while(|game| room.checked_sub(game.encoded_len()).map(|left| room = left).is_some());
            Ok(pb::ReadGamesResponse { games: fitting.collect(), total })
        };
        Ok(Response::new(self.0.think(&caller, Effort::Medium, read).await?))
    }

    async fn ask(&self, request: Request<pb::AskRequest>) -> Reply<pb::AskResponse> {
        let (caller, request) = accept(request);
        let seat = request.seat.map(|seat| seat as usize);
        let situation = self.situation(&caller, request.situation).await?.seen_from(seat)?;
        let profiles = self.profiles(&caller, None, &request.partners).await?;
        let reader = tell(&situation, AgentSpec::default(), &request.partners, &profiles)?;
        let (dot, graph) = (request.with_dot, request.with_graph);
        let answer = self.reason(&caller, move |limits| situation.ask(&request.formula, &reader, dot || graph, limits));
        let mut answer = answer.await?;
        let dot = answer.graph.as_ref().filter(|_| dot).map(ToString::to_string).unwrap_or_default();
        answer.graph.take_if(|_| !graph);
        Ok(Response::new(pb::AskResponse { dot, ..answer.into() }))
    }

    async fn prove(&self, request: Request<pb::ProveRequest>) -> Reply<pb::ProveResponse> {
        let (caller, request) = accept(request);
        let evidence = logic::Evidence { small_models: true, proof: request.with_proof };
        let verdict = self.reason(&caller, move |limits| Ok(logic::prove_with(&request.formula, evidence, limits)?));
        Ok(Response::new(verdict.await?.into()))
    }

    async fn describe(&self, request: Request<pb::DescribeRequest>) -> Reply<pb::DescribeResponse> {
        let (caller, request) = accept(request);
        if request.version > TEXT_VERSION {
            let message = format!("`version` is {}, but this server's newest is {TEXT_VERSION}", request.version);
            return Err(Refusal::new(ErrorCode::InvalidRequest, message).into());
        }
        let (history, legal_moves, deductions) =
            (request.with_history, request.with_legal_moves, request.with_deductions);
        let pending = match deductions {
            true => self.pending(&caller, request.situation),
            false => Self::pending_without_advice(&caller, request.situation),
        };
        let situation = self.settle(&caller, pending).await?;
        let seat =
            request.seat.map(|seat| seat as usize).or(situation.seat()).unwrap_or(situation.game().table().to_move());
        let situation = situation.seen_from(Some(seat))?;
        Ok(Response::new(pb::DescribeResponse {
            text: language::view_text(situation.game(), seat, Detail { history, legal_moves, deductions }),
            rules_text: language::rules_text(situation.game().rules()),
            version: TEXT_VERSION,
        }))
    }

    async fn parse_move(&self, request: Request<pb::ParseMoveRequest>) -> Reply<pb::ParseMoveResponse> {
        let (caller, request) = accept(request);
        let situation = self.settle(&caller, Self::pending_without_advice(&caller, request.situation)).await?;
        let variant = situation.game().rules().variant;
        let action = self.0.think(&caller, Effort::Quick, move |_| situation.read_move(&request.text)).await?;
        Ok(Response::new(pb::ParseMoveResponse { r#move: Some(action.into()), text: action.text(variant) }))
    }

    async fn list_agents(&self, _request: Request<pb::ListAgentsRequest>) -> Reply<pb::ListAgentsResponse> {
        Ok(Response::new(advice::agents()))
    }

    async fn get_variant(&self, request: Request<pb::GetVariantRequest>) -> Reply<pb::GetVariantResponse> {
        let variant = fields::variant(&request.get_ref().variant)?;
        Ok(Response::new(pb::GetVariantResponse { variant: Some(variant.into()) }))
    }
}
