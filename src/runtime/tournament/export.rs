//! A tournament as a file, a piece at a time.

use std::sync::Arc;

use super::{PAGE, ShownTournament, Snapshot};
use crate::{
    arena::{
        ArenaError,
        tournament::{
            Played, Versions,
            analysis::Analysis,
            findings::Weaknesses,
            report::{GameFormat, Report, TournamentState},
        },
    },
    request::{ErrorCode, Refusal, Result},
    runtime::{Effort, Pool},
    store::{Store, StoreError, TournamentRecord},
};

/// Bytes in a piece, well under the 4 MiB that clients accept.
const PIECE_BYTES: usize = 1 << 20;
/// Games that are analysed at once, on all cores.
const ANALYSED_AT_ONCE: u32 = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    Table,
    Json,
    Html,
    Latex,
    Csv,
    Jsonl,
    HanabLive,
    Roster,
}

/// What to write of a tournament.
#[derive(Clone, Copy)]
pub struct ExportOptions {
    pub format: ExportFormat,
    /// The one game that a list of games should have.
    pub only: Option<u32>,
    pub for_site: bool,
    /// Whether the reader holds the database, and so the seed: finished games then need not wait for the end.
    pub holds_database: bool,
}

/// So many stored games are still to be written, from number `first` on.
struct GamesLeft {
    format: GameFormat,
    first: u32,
    count: u32,
}

/// Whose threads an export works on.
pub struct ExportThreads {
    pub pool: Arc<Pool>,
    pub caller: String,
}

impl ExportThreads {
    async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> std::result::Result<T, ArenaError> + Send + 'static,
    ) -> Result<T> {
        self.pool.run(&self.caller, Effort::Medium, |_| job().map_err(Refusal::internal)).await
    }
}

pub struct Export {
    threads: ExportThreads,
    record: Arc<TournamentRecord>,
    /// Written and not yet handed out.
    text: String,
    games: Option<GamesLeft>,
    /// With an entrant's bots, only their games are written.
    entered: Option<Vec<usize>>,
    versions: Versions,
    left_out: usize,
    first_left_out: Option<String>,
}

impl Export {
    pub async fn new(
        store: &Store,
        threads: ExportThreads,
        shown: ShownTournament,
        options: ExportOptions,
    ) -> Result<Self> {
        let (ShownTournament { tournament, entered }, ExportOptions { format, only, for_site, holds_database }) =
            (shown, options);
        if for_site && format != ExportFormat::HanabLive {
            return Err(Refusal::new(ErrorCode::InvalidRequest, "an export for the site needs the format hanab-live"));
        }
        let (record, now) = (tournament.record.clone(), tournament.snapshot());
        let (status, is_over) = (&now.status, now.status.state != TournamentState::Running);
        let is_report =
            matches!(format, ExportFormat::Table | ExportFormat::Json | ExportFormat::Html | ExportFormat::Latex);
        let analysis = match is_report && only.is_none() {
            true => analyse(store, &threads, &record, &now).await?,
            false => Analysis::new(&record.schedule),
        };
        let weaknesses = match is_report && only.is_none() && is_over && format != ExportFormat::Latex {
            true => tournament.weaknesses.get_or_try_init(|| find_weaknesses(store, &threads, &record)).await?,
            false => &Weaknesses::default(),
        };
        let shown_results = entered.as_ref().map(|_| now.results.without_logs());
        let (id, schedule, results) = (&record.id, &record.schedule, shown_results.as_ref().unwrap_or(&now.results));
        let report =
            Report { id, schedule, status, results, analysis: &analysis, weaknesses, entered: entered.as_deref() };
        let hidden =
            || Refusal::new(ErrorCode::CardsHidden, "that shows the cards, so it waits until the tournament is over");
        let (text, listed) = match format {
            ExportFormat::Table => (report.table(), None),
            ExportFormat::Json => (report.json(), None),
            ExportFormat::Html => (report.html(), None),
            ExportFormat::Latex => (report.latex(), None),
            ExportFormat::Roster if entered.is_some() => {
                return Err(Refusal::new(ErrorCode::NotOwner, "the roster holds the seed, so only its owner gets it"));
            }
            ExportFormat::Roster => (report.roster().ok_or_else(hidden)?, None),
            ExportFormat::Csv => (GameFormat::Csv.header().to_owned(), Some(GameFormat::Csv)),
            ExportFormat::Jsonl => (String::new(), Some(GameFormat::Jsonl { moves: is_over || holds_database })),
            ExportFormat::HanabLive if is_over || holds_database => {
                (String::new(), Some(GameFormat::HanabLive { for_site }))
            }
            ExportFormat::HanabLive => return Err(hidden()),
        };
        let first = record.schedule.games().start;
        let games = listed.map(|format| GamesLeft { format, first, count: status.games });
        let versions = status.versions.clone();
        let mut export = Self { threads, record, text, games, entered, versions, left_out: 0, first_left_out: None };
        if let Some(game) = only {
            export.narrow_to(store, game, status.games).await?;
        }
        Ok(export)
    }

    async fn narrow_to(&mut self, store: &Store, game: u32, stored: u32) -> Result<()> {
        let found = store.tournament_games(self.record.key, game, 1).await?.pop().filter(|it| it.game == game);
        let is_shown = found.map(|played| self.shows(&played));
        let Some(games) = &mut self.games else {
            return Err(Refusal::new(ErrorCode::InvalidRequest, "one game needs the format csv, jsonl or hanab-live"));
        };
        let missing = format!("there is no game {game}; {stored} are stored, numbered from {}", games.first);
        if !is_shown.ok_or_else(|| Refusal::new(ErrorCode::GameNotFound, missing))? {
            return Err(Refusal::new(ErrorCode::NotOwner, format!("no bot of yours played in game {game}")));
        }
        (games.first, games.count) = (game, 1);
        Ok(())
    }

    fn shows(&self, played: &Played) -> bool {
        let mut seated = self.record.schedule.outside_bots(played.game);
        self.entered.as_ref().is_none_or(|own| seated.any(|bot| own.contains(&bot)))
    }

    /// Games that the site cannot load are left out, and refused after the last piece.
    pub async fn next_piece(&mut self, store: &Store) -> Result<Option<String>> {
        while let Some(games) = self.games.as_mut().filter(|games| games.count > 0 && self.text.is_empty()) {
            let mut played = store.tournament_games(self.record.key, games.first, games.count.min(PAGE)).await?;
            let missing = || StoreError::Damaged(format!("tournament {}: games have been deleted", self.record.key));
            games.first = played.last().ok_or_else(missing)?.game + 1;
            games.count -= played.len() as u32;
            let (format, record) = (games.format, self.record.clone());
            played.retain(|played| self.shows(played));
            if let Some(own) = &self.entered {
                played.iter_mut().for_each(|played| record.schedule.keep_to_entrant(played, own));
            }
            // The roster is not for an entrant.
            let versions = self.entered.is_none().then(|| self.versions.clone());
            let (text, left_out) =
                self.threads.run(move || format.write(&record.schedule, versions.as_ref(), &played)).await?;
            self.text = text;
            self.left_out += left_out.len();
            self.first_left_out = self.first_left_out.take().or(left_out.into_iter().next());
        }
        if let Some(cause) = self.first_left_out.take_if(|_| self.text.is_empty()) {
            let count =
                if self.left_out > 1 { format!("; {} games are left out", self.left_out) } else { String::new() };
            return Err(Refusal::new(ErrorCode::InvalidRules, cause + &count));
        }
        let rest = self.text.split_off(self.text.floor_char_boundary(PIECE_BYTES));
        Ok(Some(std::mem::replace(&mut self.text, rest)).filter(|piece| !piece.is_empty()))
    }
}

async fn find_weaknesses(store: &Store, threads: &ExportThreads, record: &Arc<TournamentRecord>) -> Result<Weaknesses> {
    let (record, schedule) = (record.clone(), &record.schedule);
    let games = store.tournament_games(record.key, schedule.games().start, Weaknesses::games_wanted(schedule)).await?;
    let find =
        move |cancelled: &Arc<_>| Weaknesses::find(&record.schedule, &games, cancelled).map_err(Refusal::internal);
    threads.pool.run(&threads.caller, Effort::Long, find).await
}

/// Goes over as many stored games as `now` counts. The next of them are read while the last are analysed.
async fn analyse(
    store: &Store,
    threads: &ExportThreads,
    record: &Arc<TournamentRecord>,
    now: &Snapshot,
) -> Result<Analysis> {
    let read = |first, left: u32| store.tournament_games(record.key, first, left.min(ANALYSED_AT_ONCE));
    let (mut analysis, mut left) = (Analysis::new(&record.schedule), now.status.games);
    let mut games = read(record.schedule.games().start, left).await?;
    while let Some(next) = games.last().map(|last| last.game + 1) {
        left -= games.len() as u32;
        let record = record.clone();
        let adding = threads.run(move || analysis.add(&record.schedule, &games).map(|()| analysis));
        let (added, later) = tokio::join!(adding, read(next, left));
        (analysis, games) = (added?, later?);
    }
    Ok(analysis)
}
