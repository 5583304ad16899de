//! A tournament as a file, a piece at a time.

use std::{ops::Range, sync::Arc};

use super::{PAGE, Tournament};
use crate::{
    arena::tournament::report::{GameFormat, Report},
    request::{ErrorCode, Refusal, Result},
    store::{Store, TournamentRecord},
};

/// Bytes in a piece, well under the 4 MiB that clients accept.
const PIECE_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    Table,
    Json,
    Html,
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
}

pub struct Export {
    record: Arc<TournamentRecord>,
    /// Written and not yet handed out.
    text: String,
    /// Still to be written.
    games: Option<(GameFormat, Range<u32>)>,
    left_out: usize,
    first_left_out: Option<String>,
}

impl Export {
    pub fn new(tournament: &Tournament, ExportOptions { format, only, for_site }: ExportOptions) -> Result<Self> {
        if for_site && format != ExportFormat::HanabLive {
            return Err(Refusal::new(ErrorCode::InvalidRequest, "an export for the site needs the format hanab-live"));
        }
        let (record, now) = (tournament.record.clone(), tournament.snapshot());
        let report = Report { id: &record.id, schedule: &record.schedule, status: &now.status, results: &now.results };
        let hidden =
            || Refusal::new(ErrorCode::CardsHidden, "that shows the cards, so it waits until the tournament is over");
        let (text, listed) = match format {
            ExportFormat::Table => (report.table(), None),
            ExportFormat::Json => (report.json(), None),
            ExportFormat::Html => (report.html(), None),
            ExportFormat::Roster => (report.roster().ok_or_else(hidden)?, None),
            ExportFormat::Csv => (GameFormat::Csv.header().to_owned(), Some(GameFormat::Csv)),
            ExportFormat::Jsonl => (String::new(), Some(GameFormat::Jsonl { moves: report.seed().is_some() })),
            ExportFormat::HanabLive => {
                report.seed().map(|_| (String::new(), Some(GameFormat::HanabLive { for_site }))).ok_or_else(hidden)?
            }
        };
        let (first, count) = (record.schedule.games().start, now.status.games);
        let games = match only {
            None => first..first + count,
            Some(_) if listed.is_none() => {
                return Err(Refusal::new(
                    ErrorCode::InvalidRequest,
                    "one game needs the format csv, jsonl or hanab-live",
                ));
            }
            Some(game) if (first..first + count).contains(&game) => game..game + 1,
            Some(game) => {
                let message = format!("there is no game {game}; {count} are stored, numbered from {first}");
                return Err(Refusal::new(ErrorCode::GameNotFound, message));
            }
        };
        Ok(Self { record, text, games: listed.map(|format| (format, games)), left_out: 0, first_left_out: None })
    }

    /// Games that the site cannot load are left out, and refused after the last piece.
    pub async fn next_piece(&mut self, store: &Store) -> Result<Option<String>> {
        while let Some((format, games)) = self.games.as_mut().filter(|(_, games)| !games.is_empty())
            && self.text.is_empty()
        {
            let end = games.end.min(games.start.saturating_add(PAGE));
            let played = store.tournament_games(self.record.key, games.start..=end - 1).await?;
            let (format, record) = (*format, self.record.clone());
            let writing = tokio::task::spawn_blocking(move || format.write(&record.schedule, &played));
            let (text, left_out) = writing.await?.map_err(Refusal::internal)?;
            self.text = text;
            self.left_out += left_out.len();
            self.first_left_out = self.first_left_out.take().or(left_out.into_iter().next());
            games.start = end;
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
