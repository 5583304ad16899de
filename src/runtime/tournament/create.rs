//! Starting a tournament, or taking one up again.

use std::sync::Arc;

use super::{Instruction, Tournament, find, ledger::Ledger, run::Run};
use crate::{
    arena::tournament::{
        BotSource, Roster, Schedule, Submission, Versions,
        report::{TournamentState, TournamentStatus},
    },
    game::Seed,
    request::{ErrorCode, Refusal, Result},
    runtime::{Caller, Runtime, access::random_bytes, digest, now_ms},
    store::{SavedTournament, TournamentFilter, TournamentRecord},
};

/// What becomes of the caller's newest tournament with the same roster.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EarlierRun {
    Ignore,
    /// It goes on, if it is unfinished.
    Resume,
    /// The same, but one with games of outside bots is refused, since those bots may have changed.
    ResumeIfBuiltIn,
    /// Its forfeited games are played again, even if it is over.
    ReplayForfeits,
}

#[derive(Clone)]
pub struct NewTournament {
    pub roster: Roster,
    pub request_id: Option<String>,
    pub earlier: EarlierRun,
    /// Where the caller starts the roster's commands, if it does.
    pub commands_folder: Option<String>,
    /// Set if it is an entry of the ladder.
    pub submission: Option<Submission>,
}

impl NewTournament {
    pub fn of(roster: Roster) -> Self {
        Self { roster, request_id: None, earlier: EarlierRun::Ignore, commands_folder: None, submission: None }
    }
}

impl Runtime {
    /// Also says whether it was there already.
    pub async fn create_tournament(
        self: &Arc<Self>,
        caller: &Caller,
        new: NewTournament,
    ) -> Result<(Tournament, bool)> {
        let (runtime, caller) = (self.clone(), caller.clone());
        // In a task of its own, so that a cancelled call cannot leave a stored tournament unattended.
        let creating = async move {
            let instruction = if new.earlier == EarlierRun::ReplayForfeits {
                Instruction::ReplayForfeits
            } else {
                Instruction::Resume
            };
            let (goes_on, last_deleted) =
                (new.earlier != EarlierRun::Ignore, runtime.tournaments.creating.lock().await);
            let (saved, found) = runtime.find_or_store(&caller, new, *last_deleted).await?;
            let tournament = runtime.take_up(&saved.record.id).await?;
            drop(last_deleted);
            match found && goes_on {
                true => Ok((runtime.instruct(&caller, &saved.record.id, instruction).await?, true)),
                false => Ok((tournament, found)),
            }
        };
        tokio::spawn(creating).await?
    }

    /// Plays on every unfinished tournament in the store.
    pub async fn resume_tournaments(self: &Arc<Self>) -> Result<()> {
        let _creating = self.tournaments.creating.lock().await;
        for saved in self.store.tournaments(TournamentFilter::Running).await? {
            if let Err(error) = self.take_up(&saved.record.id).await {
                tracing::error!(tournament = saved.record.id, %error, "cannot resume");
            }
        }
        Ok(())
    }

    /// Gives the other keys whose bots it names, each with that bot's place.
    pub(super) async fn check_roster(&self, caller: &Caller, new: &NewTournament) -> Result<Vec<(String, usize)>> {
        let (roster, mut entrants) = (&new.roster, Vec::new());
        self.limits.check_text("seed", roster.seed.as_ref().map_or("", Seed::text))?;
        let (games, limit) = (u64::from(roster.deals) * roster.lineups().len() as u64, self.limits.tournament_games);
        if games > limit {
            let message =
                format!("the roster has {games} games, and the limit tournament_games is {limit}; lower `deals`");
            return Err(Refusal::new(ErrorCode::LimitExceeded, message));
        }
        for (place, bot) in roster.bots.iter().enumerate() {
            match (&bot.source, &self.keys) {
                (BotSource::Agent(agent), _) => self.limits.check_search(agent, 1)?,
                (BotSource::Command(_), _) if new.commands_folder.is_some() => {}
                (_, Some(keys)) => {
                    let holder = keys.check_seats(&self.store, &caller.name, &bot.name).await?;
                    entrants.extend(holder.filter(|holder| *holder != caller.name).map(|holder| (holder, place)));
                }
                (_, None) => {}
            }
        }
        Ok(entrants)
    }

    /// Also says whether it was found.
    pub(super) async fn find_or_store(
        &self,
        caller: &Caller,
        new: NewTournament,
        last_deleted: i64,
    ) -> Result<(SavedTournament, bool)> {
        let entrants = self.check_roster(caller, &new).await?;
        let NewTournament { roster, request_id, earlier, commands_folder, submission } = new;
        let commands_folder = commands_folder.map(|folder| digest(&[b"folder", folder.as_bytes()]));
        self.limits.check_text("request_id", request_id.as_deref().unwrap_or_default())?;
        let text = roster.to_toml();
        let request_key = request_id.map(|id| digest(&[b"tournament", caller.name.as_bytes(), id.as_bytes()]));
        if let Some(key) = request_key
            && let Some(saved) = self.store.tournaments(TournamentFilter::Request(key)).await?.pop()
        {
            let message = "this `request_id` was used for a different roster; use a new one for each tournament";
            return if saved.record.schedule.roster.to_toml() == text {
                Ok((saved, true))
            } else {
                Err(Refusal::new(ErrorCode::RequestIdReused, message))
            };
        }
        let fits = |SavedTournament { record, .. }: &SavedTournament| {
            // A manifest also has the seed that was drawn for a roster with none.
            let stored = &record.schedule;
            let seed = roster.seed.as_ref().and(Some(stored.seed.clone())).or(stored.roster.seed.clone());
            // The same words may start another program in another folder.
            let same_folder = record.commands_folder.zip(commands_folder).is_none_or(|(a, b)| a == b);
            record.owner == caller.name && same_folder && Roster { seed, ..stored.roster.clone() }.to_toml() == text
        };
        if let Some(saved) = self.earlier_run(caller, earlier, fits).await? {
            return Ok((saved, true));
        }
        roster.check_new().map_err(ErrorCode::InvalidRoster.wrap())?;
        // Only tried: `creating` keeps the place free until the tournament is taken up.
        self.quotas.tournaments.claim(&caller.name, 1)?;
        let status = TournamentStatus {
            state: TournamentState::Running,
            paused: false,
            failure: String::new(),
            games: 0,
            versions: Versions::of(&roster),
        };
        let seed = roster.seed.clone().map_or_else(Seed::secret, Ok).map_err(Refusal::internal)?;
        let record = TournamentRecord {
            key: self.store.last_tournament_key().await?.max(last_deleted) + 1,
            id: hex::encode(random_bytes::<8>()?),
            owner: caller.name.clone(),
            created_ms: now_ms(),
            request_key,
            schedule: Schedule::new(roster, seed),
            commands_folder,
            commands_secret: random_bytes()?,
        };
        let saved = SavedTournament { record: Arc::new(record), status };
        self.store.insert_tournament(saved.clone(), submission).await?;
        if !entrants.is_empty() {
            // If this fails, they are noted when their bots connect.
            let _ = self.store.add_entrants(saved.record.key, entrants).await;
        }
        Ok((saved, false))
    }

    /// The tournament to go on with, if any. A newer run takes the place of an unfinished one, whose bot it may have replaced.
    async fn earlier_run(
        &self,
        caller: &Caller,
        earlier: EarlierRun,
        fits: impl Fn(&SavedTournament) -> bool,
    ) -> Result<Option<SavedTournament>> {
        let replays = earlier == EarlierRun::ReplayForfeits;
        // Few are unfinished, so most calls need not read the others.
        if earlier == EarlierRun::Ignore
            || !replays && !self.store.tournaments(TournamentFilter::Running).await?.iter().any(&fits)
        {
            return Ok(None);
        }
        let owner = Some(caller.name.clone());
        let own = TournamentFilter::Page { owner, with_entered: false, before_key: i64::MAX, limit: u32::MAX };
        let newest = self.store.tournaments(own).await?.into_iter().find(fits);
        let Some(saved) = newest.filter(|it| replays || it.status.state == TournamentState::Running) else {
            let message = "no tournament has been run with this roster, so there are no forfeits to play again";
            return if replays { Err(Refusal::new(ErrorCode::TournamentNotFound, message)) } else { Ok(None) };
        };
        check_agents(&saved)?;
        let (schedule, games) = (&saved.record.schedule, saved.status.games);
        if earlier == EarlierRun::ResumeIfBuiltIn
            && games > 0
            && schedule.roster.bots.iter().any(|bot| bot.agent().is_none())
        {
            let message = format!(
                "an unfinished run with these settings is there, with {games} of {} games",
                schedule.games().len()
            );
            return Err(Refusal::new(ErrorCode::TournamentUnfinished, message));
        }
        Ok(Some(saved))
    }

    /// Makes a stored tournament play, unless it does or is over. The caller holds `creating`.
    pub(super) async fn take_up(self: &Arc<Self>, id: &str) -> Result<Tournament> {
        if let Some(tournament) = self.tournaments.running(id) {
            return Ok(tournament);
        }
        let saved = find(&self.store, id).await?;
        if saved.status.state != TournamentState::Running {
            return self.stored_tournament(saved).await;
        }
        let ledger = Ledger::load(&self.store, &saved).await?;
        Ok(Run::start(self.clone(), saved, ledger))
    }

    /// Has the forfeited games of a tournament that is over played again.
    pub(super) async fn reopen(self: &Arc<Self>, id: &str) -> Result<Tournament> {
        let _creating = self.tournaments.creating.lock().await;
        let saved = find(&self.store, id).await?;
        if saved.status.state != TournamentState::Running {
            check_agents(&saved)?;
            self.quotas.tournaments.claim(&saved.record.owner, 1)?;
            self.store.drop_forfeits(saved.record.key).await?;
            self.tournaments.remembered.lock().retain(|it| it.record.id != id);
        }
        self.take_up(id).await
    }
}

/// Refuses a tournament that was begun by agents whose moves this release's do not make.
pub(super) fn check_agents(saved: &SavedTournament) -> Result<()> {
    let Some(changes) = saved.status.versions.changes(&saved.record.schedule.roster) else { return Ok(()) };
    Err(Refusal::new(ErrorCode::InvalidAgent, format!("tournament {} cannot go on, since {changes}", saved.record.id)))
}
