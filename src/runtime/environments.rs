//! The open environments. They live in memory only.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::Mutex as AsyncMutex;

use super::{Caller, Runtime, digest};
use crate::request::{ErrorCode, NewEnvironment, Refusal, Result};
use crate::{
    arena::environment::{Batch, Environment},
    game::Seed,
    store::Hash,
    text::excerpt,
};

/// Up to so many games without partners step in under a millisecond, which is not worth a change of thread.
const QUICK_GAMES: usize = 2048;

/// An environment, and what makes its last step safe to repeat.
struct Stepper {
    environment: Environment,
    /// The number that the next step must name.
    step: u64,
    /// The actions that led to `batch`; `None` after a reset.
    actions: Option<Vec<u8>>,
    batch: Batch,
}

impl Stepper {
    fn reset(&mut self, seed: Option<Seed>) -> Result<()> {
        self.environment.reset(seed).map_err(ErrorCode::InvalidRequest.wrap())?;
        // A number is skipped, so that a step which was sent before the reset is not taken for one after it.
        (self.step, self.actions, self.batch) = (self.step + 1, None, self.environment.observe());
        Ok(())
    }

    fn step(&mut self, step: u64, actions: Vec<u8>) -> Result<()> {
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
        let moves = self.environment.check(&actions).map_err(ErrorCode::IllegalMove.wrap())?;
        self.batch = self.environment.step(moves).map_err(Refusal::internal)?;
        (self.step, self.actions) = (next + 1, Some(actions));
        Ok(())
    }
}

struct OpenEnvironment {
    owner: Caller,
    request_hash: Hash,
    games: usize,
    quick: bool,
    used: Instant,
    stepper: Arc<AsyncMutex<Stepper>>,
}

/// The games, and the number of the next step.
pub type Stepped = (Batch, u64);

pub struct Environments {
    runtime: Arc<Runtime>,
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
        let (games, quick) = (setup.games, setup.games <= QUICK_GAMES && !setup.has_partners());
        if self.admit(&mut self.open.lock(), &id, request_hash, games)? {
            let environment = self.run(|| new.deal()).await?;
            let stepper = Stepper { batch: environment.observe(), environment, step: 1, actions: None };
            let mut open = self.open.lock();
            // Others may have come in while this one was dealt.
            if self.admit(&mut open, &id, request_hash, games)? {
                let (owner, stepper) = (caller.clone(), Arc::new(AsyncMutex::new(stepper)));
                open.insert(
                    id.clone(),
                    OpenEnvironment { owner, request_hash, games, quick, used: Instant::now(), stepper },
                );
            }
        }
        let stepped = self.change(caller, &id, |_| Ok(())).await?;
        Ok((id, stepped))
    }

    pub async fn reset(&self, caller: &Caller, id: &str, seed: Option<Seed>) -> Result<Stepped> {
        self.runtime.limits.check_text("seed", seed.as_ref().map_or("", Seed::text))?;
        self.change(caller, id, |stepper| stepper.reset(seed)).await
    }

    pub async fn step(&self, caller: &Caller, id: &str, step: u64, actions: Vec<u8>) -> Result<Stepped> {
        self.change(caller, id, move |stepper| stepper.step(step, actions)).await
    }

    /// Closing one that is not there is no error, so that the call is safe to repeat.
    pub fn close(&self, caller: &Caller, id: &str) {
        let mut open = self.open.lock();
        if open.get(id).is_some_and(|entry| entry.owner == *caller) {
            open.remove(id);
        }
    }

    async fn run<T: Send + 'static>(&self, job: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        self.runtime.unless_stopping(self.runtime.steps.run(|_| job())).await
    }

    /// Whether `id` is new and has room. Idle environments go first.
    fn admit(
        &self,
        open: &mut HashMap<String, OpenEnvironment>,
        id: &str,
        request_hash: Hash,
        games: usize,
    ) -> Result<bool> {
        let limits = &self.runtime.limits;
        open.retain(|_, entry| entry.used.elapsed() < limits.env_idle);
        match open.get(id) {
            Some(entry) if entry.request_hash == request_hash => return Ok(false),
            Some(_) => {
                let message = "this `request_id` was used for a different request; use a new one for each environment";
                return Err(Refusal::new(ErrorCode::RequestIdReused, message));
            }
            None => {}
        }
        let held: usize = open.values().map(|entry| entry.games).sum();
        if held + games > limits.env_games {
            let message = format!("environments hold {held} games, and the limit is {}; close some", limits.env_games);
            return Err(Refusal::new(ErrorCode::LimitExceeded, message));
        }
        Ok(true)
    }

    /// Once `change` starts, it runs to its end, so a cancelled call never leaves half a step.
    async fn change(
        &self,
        caller: &Caller,
        id: &str,
        change: impl FnOnce(&mut Stepper) -> Result<()> + Send + 'static,
    ) -> Result<Stepped> {
        let (stepper, quick) = {
            let mut open = self.open.lock();
            let entry = open.get_mut(id).filter(|entry| entry.owner == *caller);
            let entry = entry.ok_or_else(|| not_found(id, self.runtime.limits.env_idle))?;
            entry.used = Instant::now();
            (entry.stepper.clone(), entry.quick)
        };
        let mut stepper = stepper.lock_owned().await;
        let job = move || change(&mut stepper).map(|()| (stepper.batch.clone(), stepper.step));
        if quick { job() } else { self.run(job).await }
    }
}

fn secret() -> Result<Seed> {
    Seed::secret().map_err(Refusal::internal)
}

fn not_found(id: &str, idle: Duration) -> Refusal {
    let (id, seconds) = (excerpt(id), idle.as_secs());
    let message = format!("there is no environment {id}; one lasts until a close, a restart or {seconds} idle seconds");
    Refusal::new(ErrorCode::EnvNotFound, message)
}
