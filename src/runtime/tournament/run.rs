//! Playing a tournament to its end, through pauses and its bots' absences.

use std::{collections::HashSet, mem, sync::Arc, time::Duration};

use tokio::{
    sync::{mpsc, oneshot, watch},
    time::{Instant, MissedTickBehavior, interval, sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{
    Snapshot, Tournament, context::TournamentContext, create::check_agents, find, ledger::Ledger,
    scheduler::GameScheduler,
};
use crate::{
    arena::tournament::{
        Played,
        report::{TournamentState, TournamentStatus},
    },
    request::{ErrorCode, Refusal, Result},
    runtime::Runtime,
    store::SavedTournament,
};

/// How often games are stored and watchers told.
const SAVE_EVERY: Duration = Duration::from_millis(250);
/// How often a tournament looks whether its bots have come.
const CHECK_BOTS_EVERY: Duration = Duration::from_millis(20);
/// Once an outside bot's game has been missing for this long, the games after it are stored without it.
const LONG_GAP: Duration = Duration::from_secs(1);

/// What its owner asks of a running tournament.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Instruction {
    Pause,
    Resume,
    ReplayForfeits,
}

/// The sender is told once the instruction is carried out and stored.
pub(super) type Instructed = (Instruction, oneshot::Sender<()>);

/// Why play, or a wait, is broken off.
enum Interruption {
    Cancelled,
    Instructed(Instructed),
    Failed(Refusal),
}

impl From<Refusal> for Interruption {
    fn from(error: Refusal) -> Self {
        Self::Failed(error)
    }
}

type Uninterrupted<T> = std::result::Result<T, Interruption>;

struct Interruptions {
    stopping: CancellationToken,
    cancel: CancellationToken,
    instructions: mpsc::Receiver<Instructed>,
}

impl Interruptions {
    async fn next(&mut self) -> Interruption {
        tokio::select! {
            biased;
            () = self.stopping.cancelled() => Refusal::shutting_down().into(),
            () = self.cancel.cancelled() => Interruption::Cancelled,
            Some(instructed) = self.instructions.recv() => Interruption::Instructed(instructed),
        }
    }

    /// Waits as long as a tournament may be `idle`.
    async fn wait<T>(&mut self, idle: Duration, what: &str, wait: impl Future<Output = T>) -> Uninterrupted<T> {
        let message = || format!("it waited {} seconds for {what}", idle.as_secs());
        tokio::select! {
            biased;
            interruption = self.next() => Err(interruption),
            waited = timeout(idle, wait) => Ok(waited.map_err(|_| Refusal::new(ErrorCode::LimitExceeded, message()))?),
        }
    }
}

pub(super) struct Run {
    context: Arc<TournamentContext>,
    status: TournamentStatus,
    ledger: Ledger,
    /// Taken from the ledger, and not yet on disk.
    unsaved: Vec<Played>,
    /// The keys whose bots are known to play, each with its bot's place.
    entrants: HashSet<(String, usize)>,
    now: watch::Sender<Snapshot>,
}

impl Run {
    pub fn start(runtime: Arc<Runtime>, saved: SavedTournament, ledger: Ledger) -> Tournament {
        let (record, same_agents) = (saved.record.clone(), check_agents(&saved));
        let context = Arc::new(TournamentContext::new(runtime.clone(), record.clone()));
        let (results, mut status) = (Arc::new(ledger.results()), saved.status);
        for (bot, version) in context.bots.iter().zip(&mut status.versions.bots).filter(|(bot, _)| bot.needs > 0) {
            match status.games {
                0 => version.clear(),
                _ if version.is_empty() => {}
                _ => _ = bot.version.set(version.clone()),
            }
        }
        let waiting_for = if ledger.wanted().is_some() { context.missing() } else { Vec::new() };
        let (sender, now) =
            watch::channel(Snapshot { status: status.clone(), results, waiting_for, turned_away: Default::default() });
        let ((instruct, instructions), cancel) = (mpsc::channel(1), CancellationToken::new());
        let tournament = Tournament { record, now, cancel: cancel.clone(), instruct, weaknesses: Arc::default() };
        let place = runtime.quotas.tournaments.force(&tournament.record.owner, 1);
        runtime.tournaments.running.write().insert(tournament.record.id.clone(), (tournament.clone(), place));
        let run = Self { context, status, ledger, unsaved: Vec::new(), entrants: HashSet::new(), now: sender };
        let interruptions = Interruptions { stopping: runtime.stopping.clone(), cancel, instructions };
        tokio::spawn(run.run_to_end(same_agents, interruptions));
        tournament
    }

    async fn run_to_end(mut self, same_agents: Result<()>, mut interruptions: Interruptions) {
        let ended = match same_agents {
            Ok(()) => self.follow_instructions(&mut interruptions).await,
            Err(changed) => Err(changed),
        };
        (self.status.state, self.status.failure) = match ended {
            Ok(state) => (state, String::new()),
            Err(error) if error.reason == ErrorCode::ShuttingDown => (TournamentState::Running, String::new()),
            Err(error) => (TournamentState::Failed, error.message),
        };
        self.status.paused &= self.status.state == TournamentState::Running;
        // If this fails, the server is stopping, and the tournament resumes from its last save.
        let saved = self.store(self.context.has_outside_bots()).await;
        // First, so that whoever sees it end finds its place free.
        self.context.runtime.tournaments.running.write().remove(&self.context.record.id);
        if saved.is_ok() {
            self.show();
        }
    }

    async fn follow_instructions(&mut self, interruptions: &mut Interruptions) -> Result<TournamentState> {
        loop {
            match self.play(interruptions).await {
                Ok(()) => return self.drop_surplus().await.map(|()| TournamentState::Finished),
                Err(Interruption::Cancelled) => return Ok(TournamentState::Cancelled),
                Err(Interruption::Failed(error)) => return Err(error),
                Err(Interruption::Instructed((instruction, done))) => {
                    self.status.paused = instruction == Instruction::Pause;
                    self.store(self.context.has_outside_bots()).await?;
                    if instruction == Instruction::ReplayForfeits {
                        let TournamentContext { runtime, record, .. } = &*self.context;
                        runtime.until_stored(|| async { Ok(runtime.store.drop_forfeits(record.key).await?) }).await?;
                        let saved = find(&runtime.store, &record.id).await?;
                        (self.ledger, self.status) = (Ledger::load(&runtime.store, &saved).await?, saved.status);
                    }
                    self.show();
                    let _ = done.send(());
                }
            }
        }
    }

    /// With forfeited games played again, a sequential test may decide sooner than it did.
    async fn drop_surplus(&mut self) -> Result<()> {
        self.store(false).await?;
        let (TournamentContext { runtime, record, .. }, end) = (&*self.context, self.ledger.end());
        let counted = end - record.schedule.games().start;
        if mem::replace(&mut self.status.games, counted) > counted {
            runtime.until_stored(|| async { Ok(runtime.store.drop_games_from(record.key, end).await?) }).await?;
        }
        Ok(())
    }

    async fn play(&mut self, interruptions: &mut Interruptions) -> Uninterrupted<()> {
        let context = self.context.clone();
        let idle = context.runtime.limits.tournament_idle;
        while let Some(first) = self.ledger.wanted() {
            if self.status.paused {
                interruptions.wait(idle, "someone to resume it", self.wait_for_bots()).await?;
            }
            let revoked = interruptions.wait(idle, "its revoked key to be replaced", context.until_owned()).await?;
            interruptions.wait(idle, "its bots to connect", self.wait_for_bots()).await?;
            self.play_from(first, interruptions, &revoked).await?;
            self.store(context.has_outside_bots()).await?;
        }
        Ok(())
    }

    /// Plays to the end, or until the key is revoked. Games that are open when it stops are not counted.
    async fn play_from(
        &mut self,
        first: u32,
        interruptions: &mut Interruptions,
        revoked: &CancellationToken,
    ) -> Uninterrupted<()> {
        let context = self.context.clone();
        let (mut scheduler, mut oldest) = (GameScheduler::new(context.clone(), first), (first, Instant::now()));
        let mut saves = interval(SAVE_EVERY);
        saves.set_missed_tick_behavior(MissedTickBehavior::Delay);
        self.note_bots().await?;
        while let Some(wanted) = self.ledger.wanted() {
            if wanted != oldest.0 {
                oldest = (wanted, Instant::now());
            }
            scheduler.start_games(&self.ledger);
            tokio::select! {
                // A server that stops, or a revoked key, drops bots, which is no fault of theirs.
                biased;
                interruption = interruptions.next() => match interruption {
                    Interruption::Instructed((Instruction::Resume, done)) => _ = done.send(()),
                    interruption => return Err(interruption),
                },
                () = revoked.cancelled() => break,
                _ = saves.tick() => {
                    self.note_bots().await?;
                    self.unsaved = self.ledger.take_unsaved(context.has_outside_bots() && oldest.1.elapsed() >= LONG_GAP);
                    if !self.unsaved.is_empty() {
                        self.store(false).await?;
                        self.show();
                    }
                }
                finished = scheduler.finished() => {
                    finished?.into_iter().for_each(|played| self.ledger.add(played));
                    self.ledger.read_on(&context.runtime.store).await?;
                }
                () = context.more_room.notified() => {}
            }
        }
        Ok(())
    }

    /// Keeps showing who is missing, and in a pause does so for ever.
    async fn wait_for_bots(&self) {
        while self.show_missing() > 0 && !(self.status.games > 0 && self.context.may_go_on()) || self.status.paused {
            sleep(CHECK_BOTS_EVERY).await;
        }
    }

    /// Gives the number of connections that are missing.
    fn show_missing(&self) -> usize {
        let (missing, turned_away) = (self.context.missing(), self.context.turned_away());
        let count = missing.len();
        self.now.send_if_modified(|now| {
            let is_news = (&now.waiting_for, &now.turned_away) != (&missing, &turned_away);
            (now.waiting_for, now.turned_away) = (missing, turned_away);
            is_news
        });
        count
    }

    /// Notes who is here: each bot's version, and whose key it has.
    async fn note_bots(&mut self) -> Result<()> {
        self.show_missing();
        let (TournamentContext { runtime, record, .. }, mut entrants) = (&*self.context, Vec::new());
        for (bot, version) in self.status.versions.bots.iter_mut().enumerate() {
            let Some(link) = self.context.newest_link(bot) else { continue };
            if version.is_empty() && !link.hello.version.is_empty() {
                version.clone_from(self.context.bots[bot].version.get_or_init(|| link.hello.version.clone()));
            }
            let key = &link.holder.name;
            if link.only_for.is_none() && *key != record.owner && self.entrants.insert((key.clone(), bot)) {
                entrants.push((key.clone(), bot));
            }
        }
        if entrants.is_empty() {
            return Ok(());
        }
        runtime.until_stored(|| async { Ok(runtime.store.add_entrants(record.key, entrants.clone()).await?) }).await
    }

    /// Stores the status and the games so far. It waits out a database that fails.
    async fn store(&mut self, with_gaps: bool) -> Result<()> {
        let TournamentContext { runtime, record, .. } = &*self.context;
        self.unsaved.extend(self.ledger.take_unsaved(with_gaps));
        let games = Arc::new(mem::take(&mut self.unsaved));
        let status = TournamentStatus { games: self.status.games + games.len() as u32, ..self.status.clone() };
        let write = || async {
            let stored = runtime.store.update_tournament(record.key, status.clone(), games.clone()).await;
            stored.map_err(|error| {
                tracing::error!(tournament = record.id, %error, "cannot store results; trying again");
                Refusal::new(ErrorCode::StorageFailed, error)
            })
        };
        let stored = runtime.until_stored(write).await;
        match stored {
            Ok(()) => self.status = status,
            Err(_) => self.unsaved = Arc::unwrap_or_clone(games),
        }
        stored
    }

    /// Tells watchers what has just been stored.
    fn show(&self) {
        let is_running = self.status.state == TournamentState::Running;
        let (waiting_for, turned_away) =
            if is_running { (self.context.missing(), self.context.turned_away()) } else { Default::default() };
        let results = Arc::new(self.ledger.results());
        self.now.send_replace(Snapshot { status: self.status.clone(), results, waiting_for, turned_away });
    }
}
