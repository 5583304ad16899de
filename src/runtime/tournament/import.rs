//! Storing the games that slices of a tournament played elsewhere.

use std::sync::Arc;

use super::{NewTournament, PAGE, ledger::Ledger};
use crate::{
    arena::tournament::report::TournamentStatus,
    request::{ErrorCode, Refusal, Result},
    runtime::{Caller, Runtime},
    store::SavedTournament,
};

/// Games that are written at once.
const BATCH: u32 = 16 * PAGE;

impl Runtime {
    /// The tournament that `new` finds must not be playing. `lines` come in order, each after its place for messages.
    pub async fn import_games(
        &self,
        caller: &Caller,
        new: NewTournament,
        lines: impl Iterator<Item = Result<(String, String)>>,
    ) -> Result<()> {
        if new.roster.seed.is_none() {
            return Err(Refusal::new(ErrorCode::InvalidRoster, "slices can be merged only if the roster has a `seed`"));
        }
        let mut last_deleted = self.tournaments.creating.lock().await;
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
        let (mut ledger, mut unsaved) = (Ledger::load(&self.store, saved).await?, 0);
        let save = async |ledger: &mut Ledger, status: &mut TournamentStatus| {
            let games = Arc::new(ledger.take_unsaved(false));
            status.games += games.len() as u32;
            if games.is_empty() {
                Ok(())
            } else {
                self.store.update_tournament(record.key, status.clone(), games).await
            }
        };
        for line in lines {
            let (place, line) = line?;
            let refused = |cause: String| Refusal::new(ErrorCode::InvalidRequest, place.clone() + &cause);
            let read = record.schedule.read_game(&line, &status.versions).map_err(|cause| refused(cause.0))?;
            let Some(played) = read else { continue };
            let game = played.game;
            if !ledger.lacks(game) {
                save(&mut ledger, &mut status).await?;
                let known = self.store.tournament_games(record.key, game, 1).await?;
                if known.iter().any(|known| (&known.moves, known.end_name()) != (&played.moves, played.end_name())) {
                    let fix = "they are not of one run, or a bot does not repeat its moves, so give only one of them";
                    return Err(refused(format!("game {game} went otherwise in an earlier slice; {fix}")));
                }
            } else if let Some(wanted) = ledger.wanted() {
                if game > wanted {
                    return Err(refused(format!("games {wanted} to {} are in no file; give every slice", game - 1)));
                }
                ledger.add(played);
                ledger.read_on(&self.store).await?;
                unsaved = (unsaved + 1) % BATCH;
                if unsaved == 0 {
                    save(&mut ledger, &mut status).await?;
                }
            }
        }
        Ok(save(&mut ledger, &mut status).await?)
    }
}
