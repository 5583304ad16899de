//! The ladder as rows. Its entries' games are their tournaments'.

use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{
    Result, Store, StoreError,
    tournaments::{Parsed, named},
};
use crate::{
    arena::tournament::{FinalRound, Ladder, LadderEntry, Roster, Submission},
    game::Seed,
};

/// In the place of a score.
const FORFEIT: u8 = u8::MAX;

impl Store {
    /// It reads no game and no entry's roster, so its time hardly grows with the entries.
    pub async fn ladder(&self) -> Result<Option<Ladder>> {
        self.read(|db| {
            let damaged = |cause| StoreError::Damaged(format!("the ladder: {cause}"));
            let found = db.query_row("SELECT * FROM ladder", [], |row| Ok(settings(row))).optional()?;
            let Some(ladder) = found.transpose().map_err(damaged)? else { return Ok(None) };
            let mut select = db.prepare_cached(
                "SELECT name, version, is_final, agent, scores, id, owner, created_ms, state, games,
                        date(created_ms / 1000, 'unixepoch') AS date
                 FROM ladder_entries JOIN tournaments ON key = tournament ORDER BY tournament",
            )?;
            let entries = select.query([])?.and_then(|row| entry(row).map_err(damaged)).collect::<Result<_>>()?;
            Ok(Some(Ladder { entries, ..ladder }))
        })
        .await
    }

    /// Stores all but its entries.
    pub async fn set_ladder(&self, ladder: &Ladder) -> Result<()> {
        let (roster, submissions) = (ladder.roster.to_toml(), ladder.submissions);
        let (seed, deals) = ladder.final_round.as_ref().map(|it| (it.seed.text().to_owned(), it.deals)).unzip();
        let sql = "INSERT OR REPLACE INTO ladder VALUES (1, ?, ?, ?, ?)";
        self.write(move |db| Ok(db.execute(sql, params![roster, submissions, seed, deals]).map(drop)?)).await
    }

    pub async fn is_on_ladder(&self, tournament: i64) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM ladder_entries WHERE tournament = ?)";
        self.read(move |db| Ok(db.query_row(sql, [tournament], |row| row.get(0))?)).await
    }

    /// The tournament stays.
    pub async fn take_off_ladder(&self, tournament: i64) -> Result<()> {
        let sql = "DELETE FROM ladder_entries WHERE tournament = ?";
        self.write(move |db| Ok(db.execute(sql, [tournament]).map(drop)?)).await
    }
}

pub(super) fn enter(db: &Connection, tournament: i64, submission: &Submission) -> Result<()> {
    let Submission { name, version, is_final, agent } = submission;
    let sql = "INSERT INTO ladder_entries VALUES (?, ?, ?, ?, ?, x'')";
    Ok(db.execute(sql, params![tournament, name, version, is_final, agent]).map(drop)?)
}

/// Copies the scores of a tournament that has just ended to its entry, if it is one.
pub(super) fn keep_scores(db: &Connection, tournament: i64) -> Result<()> {
    let mut select = db.prepare_cached(
        "SELECT coalesce(score, ?2) FROM ladder_entries CROSS JOIN tournament_games USING (tournament)
         WHERE tournament = ?1 ORDER BY game",
    )?;
    let scores = select.query_map(params![tournament, FORFEIT], |row| row.get::<_, u8>(0))?;
    let scores = scores.collect::<rusqlite::Result<Vec<_>>>()?;
    Ok(db
        .execute("UPDATE ladder_entries SET scores = ? WHERE tournament = ?", params![scores, tournament])
        .map(drop)?)
}

fn settings(row: &Row) -> Parsed<Ladder> {
    let (seed, deals): (Option<String>, Option<u32>) = (row.get("final_seed")?, row.get("final_deals")?);
    Ok(Ladder {
        roster: Roster::parse(row.get_ref("roster")?.as_str()?)?,
        submissions: row.get("submissions")?,
        final_round: seed.zip(deals).map(|(seed, deals)| FinalRound { seed: Seed::new(seed), deals }),
        entries: Vec::new(),
    })
}

fn entry(row: &Row) -> Parsed<LadderEntry> {
    Ok(LadderEntry {
        submission: Submission {
            name: row.get("name")?,
            version: row.get("version")?,
            is_final: row.get("is_final")?,
            agent: row.get("agent")?,
        },
        tournament_id: row.get("id")?,
        owner: row.get("owner")?,
        created_ms: row.get("created_ms")?,
        date: row.get("date")?,
        state: named(row.get_ref("state")?.as_str()?)?,
        games: row.get("games")?,
        scores: row.get_ref("scores")?.as_blob()?.iter().map(|&score| (score != FORFEIT).then_some(score)).collect(),
    })
}
