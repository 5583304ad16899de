//! The open environments. They live in memory only.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, atomic::AtomicBool},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::Mutex as AsyncMutex;

use super::{Caller, Effort, Reservation, Runtime, digest};
use crate::request::{ErrorCode, NewEnvironment, Refusal, ResetCards, Result};
use crate::{
    agent::AgentSpec,
    arena::environment::{Batch, Environment, Inspection, Setup, StepActions, World},
    game::Seed,
    store::Hash,
    text::excerpt,
};

/// An environment keeps its profiles in memory, even deleted ones, so each counts as so many seats that read partners.
const READERS_A_PROFILE: usize = 32;

/// Up to so many games without partners step in under a millisecond, which is not worth a change of thread.
const QUICK_GAMES: usize = 2048;

/// An environment, and what makes its last step safe to repeat.
struct Stepper {
    environment: Environment,
    /// The number that the next step must name.
    step: u64,
    /// The actions that led to `batch`; `None` after a reset.
    actions: Option<StepActions>,
    /// `None` while the last step or reset is unfinished, because its caller left.
    batch: Option<Batch>,
}

impl Stepper {
    /// Finishes the last step or reset. Every call does this first, so none sees half of one.
    fn finish(&mut self) -> Result<&Batch> {
        if self.batch.is_none() {
            self.batch = self.environment.finish().map_err(|cause| match self.actions {
                Some(_) => Refusal::internal(cause),
                None => Refusal::new(ErrorCode::InvalidRequest, cause),
            })?;
        }
        self.batch.as_ref().ok_or_else(|| Refusal::new(ErrorCode::ServerBusy, "the work was stopped; call again"))
    }

    fn reset(&mut self, seed: Option<Seed>, openings: Vec<World>) {
        self.environment.begin_reset(seed, openings);
        // A number is skipped, so that a step which was sent before the reset is not taken for one after it.
        (self.step, self.actions, self.batch) = (self.step + 1, None, None);
    }

    fn stepped(&mut self) -> Result<Stepped> {
        Ok((self.finish()?.clone(), self.step))
    }

    fn step(&mut self, step: u64, actions: StepActions) -> Result<()> {
        let next = self.step;
        match &self.actions {
            Some(last) if step == next - 1 && *last == actions => return Ok(()),
            Some(_) if step == next - 1 => {
                let message = format!("step {step} was made with other actions; the next step is {next}");
                return Err(Refusal::new(ErrorCode::TurnAlreadyPlayed, message));
            }
            _ if step != next => {
                return Err(Refusal::new(
                    ErrorCode::WrongTurn,
                    format!("`step` is {step}, but the next step is {next}"),
                ));
            }
            _ => {}
        }
        self.environment.begin_step(&actions).map_err(ErrorCode::IllegalMove.wrap())?;
        (self.step, self.actions, self.batch) = (next + 1, Some(actions), None);
        Ok(())
    }
}

struct OpenEnvironment {
    owner: String,
    request_hash: Hash,
    _claims: [Reservation; 2],
    /// `None` if it steps on the caller's own thread.
    effort: Option<Effort>,
    used: Instant,
    stepper: Arc<AsyncMutex<Stepper>>,
}

/// The games, and the number of the next step.
pub type Stepped = (Batch, u64);

pub struct Environments {
    pub runtime: Arc<Runtime>,
    /// Keeps ids that come from request ids unguessable.
    salt: Seed,
    open: Mutex<HashMap<String, OpenEnvironment>>,
}

impl Environments {
    pub fn new(runtime: Arc<Runtime>) -> Result<Self> {
        Ok(Self { runtime, salt: secret()?, open: Mutex::default() })
    }

    /// Opens an environment, or finds the one that the same request opened. Gives its id.
    pub async fn create(&self, caller: &Caller, new: NewEnvironment, request_hash: Hash) -> Result<(String, Stepped)> {
        new.check(&self.runtime.limits)?;
        let setup = &new.setup;
        let name = new.request_id.clone().map_or_else(|| secret().map(|secret| secret.text().to_owned()), Ok)?;
        let id = hex::encode(&digest(&[self.salt.text(), &caller.name, &name].map(str::as_bytes))[..16]);
        if self.is_new(&mut self.open.lock(), &id, request_hash)? {
            let (claims, effort) = (self.claim(&caller.name, setup)?, effort_of(setup));
            let deal = |stop: &Arc<AtomicBool>| {
                let mut stepper = Stepper { environment: new.undealt()?, step: 1, actions: None, batch: None };
                stepper.environment.stop_on(stop);
                stepper.finish()?;
                Ok(Arc::new(AsyncMutex::new(stepper)))
            };
            let stepper = self.run(caller, effort.unwrap_or(Effort::Quick), deal).await?;
            let mut open = self.open.lock();
            // The same request may have come in while this one was dealt.
            if self.is_new(&mut open, &id, request_hash)? {
                let (owner, used) = (caller.name.clone(), Instant::now());
                open.insert(
                    id.clone(),
                    OpenEnvironment { owner, request_hash, _claims: claims, effort, used, stepper },
                );
            }
        }
        let stepped = self.with_stepper(caller, &id, Stepper::stepped).await?;
        Ok((id, stepped))
    }

    pub async fn reset(
        &self,
        caller: &Caller,
        id: &str,
        seed: Option<Seed>,
        cards: Option<ResetCards>,
    ) -> Result<Stepped> {
        let runtime = self.runtime.clone();
        runtime.limits.check_text("seed", seed.as_ref().map_or("", Seed::text))?;
        let reset = move |stepper: &mut Stepper| {
            let openings = cards.map(|cards| cards.openings(stepper.environment.setup(), &runtime.limits));
            stepper.reset(seed, openings.transpose()?.unwrap_or_default());
            stepper.stepped()
        };
        self.with_stepper(caller, id, reset).await
    }

    pub async fn step(&self, caller: &Caller, id: &str, step: u64, actions: StepActions) -> Result<Stepped> {
        self.with_stepper(caller, id, move |stepper| stepper.step(step, actions).and_then(|()| stepper.stepped())).await
    }

    pub async fn inspect(&self, caller: &Caller, id: &str, game: usize, finished: bool) -> Result<Inspection> {
        let inspect = move |stepper: &mut Stepper| {
            stepper.environment.inspect(game, finished).map_err(ErrorCode::InvalidRequest.wrap())
        };
        self.with_stepper(caller, id, inspect).await
    }

    /// Closing one that is not there is no error, so that the call is safe to repeat.
    pub fn close(&self, owner: &str, id: &str) {
        let mut open = self.open.lock();
        if open.get(id).is_some_and(|entry| entry.owner == owner) {
            open.remove(id);
        }
    }

    /// Each one's owner and id.
    pub fn list(&self) -> Vec<(String, String)> {
        self.open.lock().iter().map(|(id, entry)| (entry.owner.clone(), id.clone())).collect()
    }

    fn claim(&self, key: &str, setup: &Setup) -> Result<[Reservation; 2]> {
        let (quotas, readers) = (&self.runtime.quotas, setup.seats_of(AgentSpec::reads_partners));
        let profiles =
            HashSet::<_>::from_iter(setup.agents().filter_map(|(agent, _)| Some(agent.profile_file()?.id())));
        let readers = setup.games * readers + READERS_A_PROFILE * profiles.len();
        Ok([quotas.env_games.claim(key, setup.games)?, quotas.env_readers.claim(key, readers)?])
    }

    async fn run<T: Send + 'static>(
        &self,
        caller: &Caller,
        effort: Effort,
        job: impl FnOnce(&Arc<AtomicBool>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.runtime.unless_stopping(self.runtime.steps.run(&caller.sharer(), effort, job)).await
    }

    /// Also closes the idle environments, to make room.
    fn is_new(&self, open: &mut HashMap<String, OpenEnvironment>, id: &str, request_hash: Hash) -> Result<bool> {
        open.retain(|_, entry| entry.used.elapsed() < self.runtime.limits.env_idle);
        if open.get(id).is_some_and(|entry| entry.request_hash != request_hash) {
            let message = "this `request_id` was used for a different request; use a new one for each environment";
            return Err(Refusal::new(ErrorCode::RequestIdReused, message));
        }
        Ok(!open.contains_key(id))
    }

    async fn with_stepper<T: Send + 'static>(
        &self,
        caller: &Caller,
        id: &str,
        work: impl FnOnce(&mut Stepper) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (stepper, effort) = {
            let mut open = self.open.lock();
            let entry = open.get_mut(id).filter(|entry| entry.owner == caller.name);
            let entry = entry.ok_or_else(|| not_found(id, self.runtime.limits.env_idle))?;
            entry.used = Instant::now();
            (entry.stepper.clone(), entry.effort)
        };
        let mut stepper = stepper.lock_owned().await;
        let job = move |stop: &Arc<AtomicBool>| {
            stepper.environment.stop_on(stop);
            stepper.finish()?;
            work(&mut stepper)
        };
        match effort {
            Some(effort) => self.run(caller, effort, job).await,
            None => job(&Arc::default()),
        }
    }
}

fn effort_of(setup: &Setup) -> Option<Effort> {
    let decisions = setup.games * setup.seats_of(|_| true);
    let of_agents = setup.agents().map(|(agent, _)| Effort::of(agent, decisions)).max();
    of_agents.or((setup.games > QUICK_GAMES || setup.every_turn).then_some(Effort::Quick))
}

fn secret() -> Result<Seed> {
    Seed::secret().map_err(Refusal::internal)
}

fn not_found(id: &str, idle: Duration) -> Refusal {
    let (id, seconds) = (excerpt(id), idle.as_secs());
    let message = format!("there is no environment {id}; one lasts until a close, a restart or {seconds} idle seconds");
    Refusal::new(ErrorCode::EnvNotFound, message)
}
