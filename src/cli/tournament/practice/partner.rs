//! An outside bot as a lesson's partner.

use std::{ops::Range, path::Path};

use anyhow::{Context, Result, anyhow, bail, ensure};
use tokio::runtime::Handle;

use super::Classroom;
use crate::{
    agent::{AgentSpec, profile::Profile},
    arena::tournament::{BotSource, Entrant, Pairing, Roster, report::TournamentState},
    cli::{
        input,
        learn::report::ProgressLines,
        programs::Programs,
        show::plain,
        tournament::{
            PROGRAM_PATIENCE,
            bots::{BotFailed, NeverWorked, RosterBots},
            follow, unless,
        },
    },
    client::Patience,
    learn::{LearnError, Partner, RealGame, learn},
    request::{Course, ErrorCode},
    runtime::{
        Caller,
        tournament::{EarlierRun, Instruction, NewTournament, Tournament, bot_keys},
    },
    wire::tournament::whole,
};

#[derive(Debug, thiserror::Error)]
#[error(
    "the real games in {0} are of a run with other settings (budgets, seed, rules, clocks or command), or of another release; give those again, or add --fresh to drop them"
)]
pub struct OtherSettings(String);

pub struct OutsidePartner<'a> {
    classroom: &'a Classroom<'a>,
    /// Among the bots that are learnt.
    number: usize,
    alone: &'a Roster,
    folder: &'a Path,
    /// Kept from batch to batch, with its programs running.
    bots: Option<RosterBots<'a>>,
    /// The version that the bot has stated.
    version: String,
    /// Why the last batch failed, which a lesson could pass on only as a text.
    failure: Option<anyhow::Error>,
}

impl<'a> OutsidePartner<'a> {
    pub fn new(classroom: &'a Classroom<'a>, number: usize, alone: &'a Roster, folder: &'a Path) -> Self {
        Self { classroom, number, alone, folder, bots: None, version: String::new(), failure: None }
    }

    fn name(&self) -> String {
        plain(&self.alone.bots[0].name)
    }

    /// Also gives the bot's programs, which still run.
    pub fn learn(mut self, course: &Course) -> Result<(Profile, Programs)> {
        eprintln!("Learning {} from up to {} real games.", self.name(), course.games);
        let (stop, mut lines) = (&self.classroom.stop, ProgressLines::default());
        let lesson = course.lesson(&self.alone.bots[0].name, self.alone.rules);
        let learnt = learn(&lesson, Vec::new(), Some(&mut self), &mut |progress| {
            lines.show(progress);
            !stop.is_cancelled()
        });
        match (learnt, self.failure) {
            (_, Some(failure)) => Err(failure),
            (Err(LearnError::Stopped), _) => bail!("interrupted"),
            (learnt, _) => {
                Ok((learnt?, self.bots.map_or_else(|| Programs::new(self.folder), |bots| Ok(bots.programs))?))
            }
        }
    }

    /// With one line-up, a game's number is that of its deal, and the line-up's first bot moves on by a seat with each.
    fn roster(&self, beside: Option<&AgentSpec>, deals: &Range<u32>) -> Roster {
        let mut roster = Roster { first_deal: deals.start, deals: deals.len() as u32, ..self.alone.clone() };
        if let Some(agent) = beside {
            let name = if roster.bots[0].name.to_lowercase() == "learner" { "epistemic" } else { "learner" };
            roster.bots.push(Entrant::new(name, BotSource::Agent(agent.clone())));
            roster.listed = vec![Pairing::new(&[1, 0], true)];
        }
        roster
    }

    async fn batch(&mut self, beside: Option<&AgentSpec>, deals: Range<u32>) -> Result<Vec<RealGame>> {
        let Classroom { venue, host, .. } = self.classroom;
        // On a server with keys, a command's key lasts for one tournament.
        let needs_key = host.local.key.is_some() && self.alone.bots[0].source != BotSource::Remote;
        let new = NewTournament {
            roster: self.roster(beside, &deals),
            request_id: Some(format!("{}/{}", self.number, deals.start)),
            earlier: EarlierRun::Resume,
            commands_folder: needs_key.then(|| self.folder.display().to_string()),
            submission: None,
        };
        let (batch, _) =
            host.runtime.create_tournament(&Caller::default(), new).await.map_err(|refusal| match refusal.reason {
                ErrorCode::RequestIdReused => OtherSettings(input::name(&venue.practice_db())).into(),
                _ => anyhow!(refusal),
            })?;
        if batch.snapshot().status.state == TournamentState::Running {
            self.play_out(&batch, needs_key).await?;
        }
        let examples = self.examples(&batch, beside.is_some()).await;
        if examples.is_err() {
            // Kept, it would stop every run that resumes.
            host.runtime.delete_tournament(&Caller::default(), &batch.record.id).await?;
        }
        examples
    }

    async fn check(&mut self, batch: &Tournament) -> Result<()> {
        let status = batch.until_over().await?.status;
        ensure!(status.state == TournamentState::Finished, "the real games failed: {}", plain(&status.failure));
        if let Some(now) = status.versions.bots.first().filter(|version| !version.is_empty()) {
            let then = std::mem::replace(&mut self.version, now.clone());
            ensure!(
                then.is_empty() || then == *now,
                "{} has changed from version {} to {}",
                self.name(),
                plain(&then),
                plain(now)
            );
        }
        Ok(())
    }

    async fn play_out(&mut self, batch: &Tournament, needs_key: bool) -> Result<()> {
        let Classroom { venue, host, client, stop } = self.classroom;
        let bots = match self.bots.take().filter(|_| !needs_key) {
            Some(bots) => bots,
            None => {
                let mut bots = RosterBots::new(self.alone, Programs::new(self.folder)?, host.public_address.clone());
                let keys = if needs_key { bot_keys(&batch.record) } else { Default::default() };
                bots.prepare(&host.local, &keys, PROGRAM_PATIENCE);
                bots
            }
        };
        let (mut now, patience) = (whole(&batch.record, batch.snapshot(), false), Patience::default());
        let following = follow(client, &patience, venue.stop_after_loss, &mut now, self.bots.insert(bots));
        let followed = unless(stop.cancelled(), following).await;
        if followed.as_ref().is_err_and(|error| !error.is::<NeverWorked>()) {
            // A pause also stores the games that have just ended.
            let _ = host.runtime.instruct(&Caller::default(), &batch.record.id, Instruction::Pause).await;
        }
        followed
    }

    async fn examples(&mut self, batch: &Tournament, has_own_seat: bool) -> Result<Vec<RealGame>> {
        self.check(batch).await?;
        let (store, schedule) = (&self.classroom.host.runtime.store, &batch.record.schedule);
        let games = store.tournament_games(batch.record.key, 0, u32::MAX).await?;
        let forfeits = Vec::from_iter(games.iter().filter_map(|played| played.forfeit()));
        if let Some(first) = forfeits.first() {
            let (name, lost, all) = (self.name(), forfeits.len(), games.len());
            ensure!(
                lost < all,
                BotFailed(format!("{name} forfeited all of {all} games; in the first, {}", first.detail))
            );
            eprintln!("{name} forfeited {lost} of {all} games, which are left out. In the first, {}", first.detail);
        }
        let examples = games.iter().filter(|played| played.score().is_some()).map(|played| {
            let game = schedule.replay(played.game, played.actions()).context("a real game is damaged")?;
            Ok(RealGame { game, own_seat: has_own_seat.then(|| schedule.lone_seat(played.game)) })
        });
        examples.collect()
    }
}

impl Partner for OutsidePartner<'_> {
    fn play(&mut self, beside: Option<&AgentSpec>, deals: Range<u32>) -> Result<Vec<RealGame>, LearnError> {
        if deals.is_empty() {
            return Ok(Vec::new());
        }
        Handle::current().block_on(self.batch(beside, deals)).map_err(|failure| {
            self.failure = Some(failure);
            LearnError::Stopped
        })
    }
}
