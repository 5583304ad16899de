//! A ladder: entries that arrive one at a time, each a tournament of one bot with the pool.

use serde::Serialize;

use super::ranking::ranks;
use super::report::TournamentState;
use super::rounds::RoundScores;
use super::{Entrant, Roster, STANDARD_POOL, check_new_name};
use crate::arena::ArenaError;
use crate::game::{Rules, Seed};
use crate::stats::Estimate;

/// An entry keeps a byte for each game.
const MAX_DEALS: u32 = 100_000;
/// An entry that is given up before any game ends does not count, so its bot may see only a few.
const OPEN_GAMES: u32 = 64;
/// By default the final has this many times the deals, which halves its intervals.
const FINAL_LENGTH: u32 = 4;

#[derive(Serialize)]
pub struct LadderSettings {
    pub title: String,
    /// Games with each partner.
    pub deals: u32,
    /// The most versions of one name.
    pub submissions: u32,
    pub move_seconds: f64,
}

impl Default for LadderSettings {
    fn default() -> Self {
        LadderSettings { title: "Ladder".to_owned(), deals: 100, submissions: 5, move_seconds: 10.0 }
    }
}

#[derive(Clone)]
pub struct Ladder {
    /// Each entry plays this, in the first bot's place.
    pub roster: Roster,
    pub submissions: u32,
    /// Set once it is closed.
    pub final_round: Option<FinalRound>,
    /// Oldest first.
    pub entries: Vec<LadderEntry>,
}

#[derive(Clone)]
pub struct FinalRound {
    pub seed: Seed,
    pub deals: u32,
}

#[derive(Clone)]
pub struct Submission {
    pub name: String,
    /// From 1. In the final, that of the name's last entry.
    pub version: u32,
    pub is_final: bool,
    /// Set for a built-in agent.
    pub agent: Option<String>,
}

/// A submission, and what its tournament has come to.
#[derive(Clone)]
pub struct LadderEntry {
    pub submission: Submission,
    pub tournament_id: String,
    pub owner: String,
    pub created_ms: i64,
    /// The day of that time in UTC, as `2025-03-31`.
    pub date: String,
    pub state: TournamentState,
    pub games: u32,
    /// Once it is over: those of its games in order, with `None` for a forfeit.
    pub scores: Vec<Option<u8>>,
}

impl LadderEntry {
    /// One that was given up before it scored has shown no luck. In the final, it may have seen the deals.
    pub fn counts(&self) -> bool {
        self.submission.is_final
            || matches!(self.state, TournamentState::Running | TournamentState::Finished)
            || self.scores.iter().any(Option::is_some)
    }

    pub fn is_of(&self, name: &str) -> bool {
        self.submission.name.to_lowercase() == name.to_lowercase()
    }
}

/// As `Ladder` in the protocol, which describes each field.
#[derive(Serialize)]
pub struct LadderStandings {
    #[serde(flatten)]
    pub settings: LadderSettings,
    pub pool: &'static str,
    pub rules: Rules,
    pub entries: Vec<Rung>,
    pub final_deals: Option<u32>,
    pub final_entries: Vec<Rung>,
}

#[derive(Serialize)]
pub struct Rung {
    pub rank: Option<u32>,
    pub name: String,
    /// The version that stands.
    #[serde(flatten)]
    pub standing: VersionResult,
    pub history: Vec<VersionResult>,
}

#[derive(Clone, Serialize)]
pub struct VersionResult {
    pub version: u32,
    pub state: TournamentState,
    pub mean: Option<Estimate>,
    pub games: u32,
    pub forfeits: u32,
    pub agent: Option<String>,
    pub tournament_id: String,
    #[serde(skip)]
    pub created_ms: i64,
    pub date: String,
}

fn check_deals(deals: u32) -> Result<u32, ArenaError> {
    let refusal = || ArenaError(format!("`deals` is {deals}; a ladder plays 1 to {MAX_DEALS}"));
    (1..=MAX_DEALS).contains(&deals).then_some(deals).ok_or_else(refusal)
}

impl Ladder {
    pub fn new(settings: LadderSettings, rules: Rules) -> Result<Ladder, ArenaError> {
        let LadderSettings { title, deals, submissions, move_seconds } = settings;
        let name = check_new_name(&title).map_err(|cause| ArenaError(format!("`title` is wrong: {cause}")))?;
        // As in a file, which checks each value.
        let roster = Roster::parse(&format!(
            "mode = 'untrusted'\nconcurrency = {OPEN_GAMES}\nmove_seconds = '{move_seconds}'\n\
             pool = '{STANDARD_POOL}'\nbot = [{{ name = 'entry' }}]"
        ))?;
        let roster =
            Roster { name, rules, deals: check_deals(deals)?, ..roster.clone() }.with_pool(roster.bots[0].clone())?;
        Ok(Ladder { roster, submissions, final_round: None, entries: Vec::new() })
    }

    /// On fresh secret deals.
    pub fn draw_final(&self, deals: Option<u32>) -> Result<FinalRound, ArenaError> {
        let deals = check_deals(deals.unwrap_or((FINAL_LENGTH * self.roster.deals).min(MAX_DEALS)))?;
        Ok(FinalRound { seed: Seed::secret().map_err(|cause| ArenaError(cause.to_string()))?, deals })
    }

    /// What `bot` plays. Before the final it has no seed, so that each entry gets a fresh one.
    pub fn roster_for(&self, bot: Entrant) -> Result<Roster, ArenaError> {
        let mut roster = self.roster.clone();
        if let Some(FinalRound { seed, deals }) = self.final_round.clone() {
            (roster.seed, roster.deals) = (Some(seed), deals);
        }
        roster.with_pool(bot)
    }

    /// Those that count, oldest first.
    pub fn entries_of(&self, name: &str) -> Vec<&LadderEntry> {
        self.entries.iter().filter(|entry| entry.is_of(name) && entry.counts()).collect()
    }

    pub fn standings(&self) -> LadderStandings {
        let Roster { name, deals, move_time, rules, .. } = &self.roster;
        LadderStandings {
            settings: LadderSettings {
                title: name.clone(),
                deals: *deals,
                submissions: self.submissions,
                move_seconds: move_time.as_secs_f64(),
            },
            pool: STANDARD_POOL,
            rules: *rules,
            entries: self.rungs(false),
            final_deals: self.final_round.as_ref().map(|it| it.deals),
            final_entries: self.rungs(true),
        }
    }

    /// A name stands by its newest version that is over, and never by its best, which would reward luck.
    fn rungs(&self, is_final: bool) -> Vec<Rung> {
        let mut entries =
            Vec::from_iter(self.entries.iter().filter(|it| it.counts() && it.submission.is_final == is_final));
        entries.sort_by_cached_key(|entry| entry.submission.name.to_lowercase());
        let mut rungs = Vec::new();
        for versions in entries.chunk_by(|one, other| one.is_of(&other.submission.name)) {
            let (history, mut scores): (Vec<_>, Vec<_>) = versions.iter().map(|entry| self.result(entry)).unzip();
            let place = history.iter().rposition(|it| it.state != TournamentState::Running).unwrap_or(0);
            let (name, standing) = (versions[place].submission.name.clone(), history[place].clone());
            rungs.push((Rung { rank: None, name, standing, history }, scores.swap_remove(place)));
        }
        let mean = |rung: &Rung| rung.standing.mean.map_or(-1.0, |mean| mean.value);
        rungs.sort_by(|(one, _), (other, _)| mean(other).total_cmp(&mean(one)));
        let (mut rungs, scores): (Vec<_>, Vec<_>) = rungs.into_iter().unzip();

        let scores = Vec::from_iter(scores.into_iter().flatten());
        let clearly_better = |place: usize| {
            scores[..place].iter().filter(|upper| upper.lead(&scores[place], is_final).low > 0.0).count() as u32
        };
        let means = Vec::from_iter(rungs.iter().map(mean).take(scores.len()));
        let ranks = ranks(&means, &Vec::from_iter((0..scores.len()).map(clearly_better)));
        rungs.iter_mut().zip(ranks).for_each(|(rung, rank)| rung.rank = Some(rank));
        rungs
    }

    /// Only a finished entry has scores, since its entrant may have stopped another at a lucky moment.
    fn result(&self, entry: &LadderEntry) -> (VersionResult, Option<RoundScores>) {
        let scores = Vec::from_iter(entry.scores.iter().map(|score| score.unwrap_or(0)));
        let (partners, most) = (self.roster.bots.len() - 1, self.roster.rules.variant.max_score());
        let scores =
            RoundScores::of(&scores, partners, most, true).filter(|_| entry.state == TournamentState::Finished);
        let result = VersionResult {
            version: entry.submission.version,
            state: entry.state,
            mean: scores.as_ref().map(RoundScores::mean),
            games: entry.games,
            forfeits: entry.scores.iter().filter(|score| score.is_none()).count() as u32,
            agent: entry.submission.agent.clone(),
            tournament_id: entry.tournament_id.clone(),
            created_ms: entry.created_ms,
            date: entry.date.clone(),
        };
        (result, scores)
    }
}
