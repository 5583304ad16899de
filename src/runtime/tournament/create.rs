//! Starting a tournament, or taking one up again.

use std::sync::Arc;

use super::{PAGE, Tournament, find, run::Run, scoreboard};
use crate::{
    arena::tournament::{
        Roster, Schedule,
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
            let last_deleted = runtime.tournaments.creating.lock().await;
            let (saved, found) = runtime.find_or_store(&caller, new, *last_deleted).await?;
            Ok((runtime.take_up(&saved.record.id).await?, found))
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
        let new = NewTournament { roster, request_id: None, resume: true };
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
        let (record, mut board) = (&saved.record, scoreboard(&self.store, saved).await?);
        let (mut lines, mut games) = (lines.peekable(), Vec::new());
        while let Some(wanted) = board.wanted(&record.schedule) {
            let Some((place, line)) = lines.next().transpose()? else { break };
            let refused =
                |cause: &dyn ToString| Refusal::new(ErrorCode::InvalidRequest, place.clone() + &cause.to_string());
            let played = read_game(&record.schedule, &line).map_err(|cause| refused(&cause))?;
            if played.game > wanted {
                let last = played.game - 1;
                return Err(refused(&format!("games {wanted} to {last} are in no file; give every slice")));
            } else if played.game == wanted {
                board.add(&record.schedule, &played);
                games.push(played);
            }
            if games.len() >= 16 * PAGE as usize || lines.peek().is_none() || board.wanted(&record.schedule).is_none() {
                let status = TournamentStatus { games: board.games(&record.schedule), ..saved.status.clone() };
                self.store.update_tournament(record.key, status, Arc::new(std::mem::take(&mut games))).await?;
            }
        }
        Ok(())
    }

    async fn check_roster(&self, caller: &Caller, roster: &Roster) -> Result<()> {
        self.limits.check_text("seed", roster.seed.as_ref().map_or("", Seed::text))?;
        let (games, limit) = (u64::from(roster.deals) * roster.lineups().len() as u64, self.limits.tournament_games);
        if games > limit {
            let message =
                format!("the roster has {games} games, and the limit tournament_games is {limit}; lower `deals`");
            return Err(Refusal::new(ErrorCode::LimitExceeded, message));
        }
        for bot in &roster.bots {
            match (bot.agent(), &self.keys) {
                (Some(agent), _) => self.limits.check_search(agent, 1)?,
                (None, Some(keys)) => keys.check_seats(&self.store, &caller.name, &bot.name).await?,
                (None, None) => {}
            }
        }
        Ok(())
    }

    /// Also says whether it was found.
    async fn find_or_store(
        &self,
        caller: &Caller,
        new: NewTournament,
        last_deleted: i64,
    ) -> Result<(SavedTournament, bool)> {
        let NewTournament { roster, request_id, resume } = new;
        self.limits.check_text("request_id", request_id.as_deref().unwrap_or_default())?;
        self.check_roster(caller, &roster).await?;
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
        if resume {
            let mut unfinished = self.store.tournaments(TournamentFilter::Running).await?.into_iter();
            let fits = |it: &SavedTournament| it.record.owner == caller.name && same_roster(it) && same_agents(it);
            if let Some(saved) = unfinished.find(fits) {
                return Ok((saved, true));
            }
        }
        let running = self.tournaments.running.read().len();
        if running >= self.limits.open_tournaments {
            let message = format!("{running} tournaments are running, which is the limit; cancel some, or wait");
            return Err(Refusal::new(ErrorCode::LimitExceeded, message));
        }
        let status = TournamentStatus {
            state: TournamentState::Running,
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
        };
        let saved = SavedTournament { record: Arc::new(record), status };
        self.store.insert_tournament(saved.clone()).await?;
        Ok((saved, false))
    }

    /// Makes a stored tournament play, unless it does or is over. The caller holds `creating`.
    pub(super) async fn take_up(self: &Arc<Self>, id: &str) -> Result<Tournament> {
        let running = self.tournaments.running.read().get(id).cloned();
        if let Some(tournament) = running {
            return Ok(tournament);
        }
        let saved = find(&self.store, id).await?;
        if saved.status.state != TournamentState::Running {
            return self.stored_tournament(saved).await;
        }
        let board = scoreboard(&self.store, &saved).await?;
        Ok(Run::start(self.clone(), saved, board))
    }
}

/// Whether this release's agents make the moves of those that began the tournament.
pub(super) fn same_agents(saved: &SavedTournament) -> bool {
    let now = Versions::of(&saved.record.schedule.roster).bots;
    now.iter().zip(&saved.status.versions.bots).all(|(now, then)| now.is_empty() || now == then)
}
