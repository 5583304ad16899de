//! Starting a tournament, or taking one up again.

use std::sync::Arc;

use super::{Instruction, PAGE, Tournament, find, ledger::Ledger, run::Run};
use crate::{
    arena::tournament::{
        BotSource, Roster, Schedule,
        report::{TournamentState, TournamentStatus, Versions, read_game},
    },
    game::Seed,
    request::{ErrorCode, Refusal, Result},
    runtime::{Caller, Runtime, access::random_bytes, digest, now_ms},
    store::{SavedTournament, TournamentFilter, TournamentRecord},
};

#[derive(Clone)]
pub struct NewTournament {
    pub roster: Roster,
    pub request_id: Option<String>,
    /// Prefers an unfinished tournament with the same roster to a new one.
    pub resume: bool,
    /// Wants the newest tournament with the same roster, over or not, with its forfeited games played again.
    pub replay_forfeits: bool,
    /// Where the caller starts the roster's commands, if it does.
    pub commands_folder: Option<String>,
}

impl NewTournament {
    pub fn of(roster: Roster) -> Self {
        Self { roster, request_id: None, resume: false, replay_forfeits: false, commands_folder: None }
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
            let instruction = if new.replay_forfeits { Instruction::ReplayForfeits } else { Instruction::Resume };
            let (goes_on, last_deleted) =
                (new.resume || new.replay_forfeits, runtime.tournaments.creating.lock().await);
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

    /// Stores games that slices of `roster` played elsewhere, in the tournament that `resume` finds,
    /// which must not be playing. `lines` come in order, each after its place for messages.
    pub async fn import_games(
        &self,
        caller: &Caller,
        roster: Roster,
        lines: impl Iterator<Item = Result<(String, String)>>,
    ) -> Result<()> {
        if roster.seed.is_none() {
            return Err(Refusal::new(ErrorCode::InvalidRoster, "slices can be merged only if the roster has a `seed`"));
        }
        let mut last_deleted = self.tournaments.creating.lock().await;
        let new = NewTournament { resume: true, ..NewTournament::of(roster) };
        let (saved, found) = self.find_or_store(caller, new, *last_deleted).await?;
        let imported = self.import_into(&saved, lines).await;
        if imported.is_err() && !found {
            // The next server to open the database would play it unasked.
            *last_deleted = saved.record.key;
            self.forget(saved.record.key).await?;
        }
        imported
    }

    async fn import_into(
        &self,
        saved: &SavedTournament,
        lines: impl Iterator<Item = Result<(String, String)>>,
    ) -> Result<()> {
        let (record, mut status) = (&saved.record, saved.status.clone());
        let (mut lines, mut ledger) = (lines.peekable(), Ledger::load(&self.store, saved).await?);
        let mut unsaved = 0;
        while let Some(wanted) = ledger.wanted() {
            let Some((place, line)) = lines.next().transpose()? else { break };
            let refused =
                |cause: &dyn ToString| Refusal::new(ErrorCode::InvalidRequest, place.clone() + &cause.to_string());
            let played = read_game(&record.schedule, &line).map_err(|cause| refused(&cause))?;
            if played.game > wanted && ledger.lacks(played.game) {
                let last = played.game - 1;
                return Err(refused(&format!("games {wanted} to {last} are in no file; give every slice")));
            } else if played.game == wanted {
                ledger.add(played);
                ledger.read_on(&self.store).await?;
                unsaved += 1;
            }
            if unsaved >= 16 * PAGE || lines.peek().is_none() || ledger.wanted().is_none() {
                status.games += std::mem::take(&mut unsaved);
                self.store.update_tournament(record.key, status.clone(), Arc::new(ledger.take_unsaved(false))).await?;
            }
        }
        Ok(())
    }

    /// Gives the other keys whose bots it names, each with that bot's place.
    async fn check_roster(&self, caller: &Caller, new: &NewTournament) -> Result<Vec<(String, usize)>> {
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
    async fn find_or_store(
        &self,
        caller: &Caller,
        new: NewTournament,
        last_deleted: i64,
    ) -> Result<(SavedTournament, bool)> {
        let entrants = self.check_roster(caller, &new).await?;
        let NewTournament { roster, request_id, resume, replay_forfeits, commands_folder } = new;
        let commands_folder = commands_folder.map(|folder| digest(&[b"folder", folder.as_bytes()]));
        self.limits.check_text("request_id", request_id.as_deref().unwrap_or_default())?;
        let same_roster = |saved: &SavedTournament| saved.record.schedule.roster.to_toml() == roster.to_toml();
        let request_key = request_id.map(|id| digest(&[b"tournament", caller.name.as_bytes(), id.as_bytes()]));
        if let Some(key) = request_key
            && let Some(saved) = self.store.tournaments(TournamentFilter::Request(key)).await?.pop()
        {
            let message = "this `request_id` was used for a different roster; use a new one for each tournament";
            return if same_roster(&saved) {
                Ok((saved, true))
            } else {
                Err(Refusal::new(ErrorCode::RequestIdReused, message))
            };
        }
        // The same words may start another program in another folder.
        let same_folder =
            |it: &SavedTournament| it.record.commands_folder.zip(commands_folder).is_none_or(|(a, b)| a == b);
        let fits = |it: &SavedTournament| it.record.owner == caller.name && same_roster(it) && same_folder(it);
        if replay_forfeits {
            let owner = Some(caller.name.clone());
            let own = TournamentFilter::Page { owner, with_entered: false, before_key: i64::MAX, limit: u32::MAX };
            let message = "no tournament has been run with this roster, so there are no forfeits to play again";
            let newest = self.store.tournaments(own).await?.into_iter().find(fits);
            return Ok((newest.ok_or_else(|| Refusal::new(ErrorCode::TournamentNotFound, message))?, true));
        } else if resume {
            let mut unfinished = self.store.tournaments(TournamentFilter::Running).await?.into_iter();
            if let Some(saved) = unfinished.find(|it| fits(it) && same_agents(it)) {
                return Ok((saved, true));
            }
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
        self.store.insert_tournament(saved.clone()).await?;
        if !entrants.is_empty() {
            // If this fails, they are noted when their bots connect.
            let _ = self.store.add_entrants(saved.record.key, entrants).await;
        }
        Ok((saved, false))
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
            if !same_agents(&saved) {
                let message = "a built-in agent has changed since the tournament began; run a new one";
                return Err(Refusal::new(ErrorCode::InvalidAgent, message));
            }
            self.quotas.tournaments.claim(&saved.record.owner, 1)?;
            self.store.drop_forfeits(saved.record.key).await?;
            self.tournaments.remembered.lock().retain(|it| it.record.id != id);
        }
        self.take_up(id).await
    }
}

/// Whether this release's agents make the moves of those that began the tournament.
pub(super) fn same_agents(saved: &SavedTournament) -> bool {
    let now = Versions::of(&saved.record.schedule.roster).bots;
    now.iter().zip(&saved.status.versions.bots).all(|(now, then)| now.is_empty() || now == then)
}
