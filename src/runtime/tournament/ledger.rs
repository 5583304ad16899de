//! Which of a tournament's games are played, counted and stored.
//!
//! Games finish in any order, and are counted in the order of their numbers, so a run that is cut short anywhere
//! resumes to the same results.

use std::{collections::BTreeMap, mem, sync::Arc};

use super::PAGE;
use crate::{
    arena::tournament::{Played, Results, Scoreboard},
    request::Result,
    store::{SavedTournament, Store, StoreError, TournamentRecord},
};

/// How far play may run ahead of the oldest unfinished game, which bounds memory.
const MAX_AHEAD: u32 = 1 << 16;
/// The same under a sequential test, whose verdict wastes the games ahead.
const MAX_AHEAD_OF_TEST: u32 = 1 << 12;

pub(super) struct Ledger {
    record: Arc<TournamentRecord>,
    /// Of the games before the first gap.
    board: Scoreboard,
    /// Counted, and not yet stored.
    unsaved: Vec<Played>,
    /// The games after that gap, each with whether it is stored.
    ahead: BTreeMap<u32, (Played, bool)>,
    /// From this number on, the store may have games that are not in `ahead`.
    unread_from: Option<u32>,
}

impl Ledger {
    pub async fn load(store: &Store, saved: &SavedTournament) -> Result<Self> {
        let record = saved.record.clone();
        let (board, unread_from) = (Scoreboard::new(&record.schedule), Some(record.schedule.games().start));
        let mut ledger = Self { record, board, unsaved: Vec::new(), ahead: BTreeMap::new(), unread_from };
        ledger.read_on(store).await?;
        if ledger.unread_from.is_none() {
            let counted = ledger.board.end() - ledger.record.schedule.games().start;
            check_whole(saved, counted + ledger.ahead.len() as u32)?;
        }
        Ok(ledger)
    }

    /// Reads the stored games that have come within reach.
    pub async fn read_on(&mut self, store: &Store) -> Result<()> {
        while let Some(first) = self.unread_from.filter(|&first| first < self.reach()) {
            let games = store.tournament_games(self.record.key, first, PAGE).await?;
            self.unread_from = games.last().map(|last| last.game + 1).filter(|_| games.len() == PAGE as usize);
            games.into_iter().for_each(|played| self.note(played, true));
        }
        Ok(())
    }

    /// The oldest game that is missing, or `None` if the tournament needs no more.
    pub fn wanted(&self) -> Option<u32> {
        self.board.wanted(&self.record.schedule)
    }

    /// The number after that of the last game counted.
    pub fn end(&self) -> u32 {
        self.board.end()
    }

    fn reach(&self) -> u32 {
        let ahead = if self.is_tested() { MAX_AHEAD_OF_TEST } else { MAX_AHEAD };
        self.record.schedule.games().end.min(self.board.end().saturating_add(ahead))
    }

    fn is_tested(&self) -> bool {
        self.record.schedule.roster.is_tested()
    }

    /// The first game that may not start yet.
    pub fn horizon(&self) -> u32 {
        self.reach().min(self.unread_from.unwrap_or(u32::MAX))
    }

    pub fn lacks(&self, game: u32) -> bool {
        game >= self.board.end() && !self.ahead.contains_key(&game)
    }

    pub fn add(&mut self, played: Played) {
        self.note(played, false);
    }

    fn note(&mut self, played: Played, is_stored: bool) {
        self.ahead.insert(played.game, (played, is_stored));
        while let Some((played, is_stored)) = self.wanted().and_then(|wanted| self.ahead.remove(&wanted)) {
            self.board.add(&self.record.schedule, &played);
            self.unsaved.extend((!is_stored).then_some(played));
        }
    }

    /// The games to store next. Those after a gap are among them only `with_gaps`.
    pub fn take_unsaved(&mut self, with_gaps: bool) -> Vec<Played> {
        let mut games = mem::take(&mut self.unsaved);
        if with_gaps && !self.is_tested() {
            for (played, is_stored) in self.ahead.values_mut() {
                games.extend((!mem::replace(is_stored, true)).then(|| played.clone()));
            }
        }
        games
    }

    /// Of the games that are stored, once those from [`Ledger::take_unsaved`] are.
    pub fn results(&self) -> Results {
        let (mut board, schedule) = (self.board.clone(), &self.record.schedule);
        let stored = self.ahead.values().filter(|(_, is_stored)| *is_stored && !self.is_tested());
        stored.for_each(|(played, _)| board.add(schedule, played));
        board.results(schedule)
    }
}

/// The results of a tournament that nobody here plays, and the number of its games.
pub(super) async fn stored_results(store: &Store, saved: &SavedTournament) -> Result<(Results, u32)> {
    let TournamentRecord { key, schedule, .. } = &*saved.record;
    let (mut board, mut count) = (Scoreboard::new(schedule), 0);
    while let games @ [_, ..] = &store.tournament_games(*key, board.end(), PAGE).await?[..] {
        games.iter().for_each(|played| board.add(schedule, played));
        count += games.len() as u32;
    }
    check_whole(saved, count)?;
    Ok((board.results(schedule), count))
}

/// More games than it had are no fault, since another process may be playing on.
fn check_whole(saved: &SavedTournament, found: u32) -> Result<()> {
    if found < saved.status.games {
        let cause = format!("tournament {}: games are missing, unless it is being deleted", saved.record.key);
        return Err(StoreError::Damaged(cause).into());
    }
    Ok(())
}
