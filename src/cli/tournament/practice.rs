//! Learning bots from unscored games with them.
//!
//! Each batch of real games is a tournament, on a server in this process. Training repeats exactly, so a run that was stopped
//! asks for the same batches again, and finds them in its database.

use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use tokio::{runtime::Handle, task::block_in_place};
use tokio_util::sync::CancellationToken;

use super::{
    PROGRAM_PATIENCE, Venue,
    bots::{NeverWorked, RosterBots},
    follow, unless,
};
use crate::{
    agent::{AgentSpec, profile::Profile},
    arena::tournament::{BotSource, Entrant, Format, Pairing, PracticeBudgets, Roster, report::TournamentState},
    cli::{
        block_on, host::Host, input, learn::report::ProgressLines, programs::Programs, show::plain,
        signals::stop_signal,
    },
    client::{Client, Patience},
    game::Seed,
    learn::{DEFAULT_EFFORT, DEFAULT_GAMES, LearnError, Partner, RealGame, learn},
    request::{Course, ErrorCode},
    runtime::{
        Caller,
        tournament::{EarlierRun, Instruction, NewTournament, Tournament, bot_keys},
    },
    store::TournamentFilter,
    wire::tournament::whole,
};

/// What becomes of the bots once they are learnt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Afterwards {
    Dismiss,
    /// Those that others have started come back for the scored games.
    Play,
}

impl Venue {
    /// Where the real games are kept until what they were for is done.
    fn practice_db(&self) -> PathBuf {
        if self.db == Path::new(":memory:") { self.db.clone() } else { self.db.with_added_extension("games") }
    }

    pub fn drop_practice(&self) {
        for suffix in ["", "-wal", "-shm", "-lock"].iter().filter(|_| self.db != Path::new(":memory:")) {
            let mut path = self.practice_db().into_os_string();
            path.push(suffix);
            let _ = fs::remove_file(path);
        }
    }
}

/// Learns each of `bots`, with the rules, clocks and seed of `roster`. Commands run in `folder`. Also gives the seed.
pub fn practise(
    venue: &mut Venue,
    roster: &Roster,
    folder: &Path,
    bots: &[&Entrant],
    budgets: PracticeBudgets,
    afterwards: Afterwards,
) -> Result<(Vec<Profile>, Seed)> {
    let course = |seed| Course {
        games: budgets.games.unwrap_or(DEFAULT_GAMES),
        effort: budgets.effort.unwrap_or(DEFAULT_EFFORT),
        seed,
    };
    if let [bot] = bots
        && let Some(agent) = bot.agent()
    {
        let (course, mut lines) =
            (course(roster.seed.clone().map_or_else(Seed::secret, Ok)?), ProgressLines::default());
        let profile = course.learn_agent(agent, &bot.name, roster.rules, &mut |progress| {
            lines.show(progress);
            true
        })?;
        return Ok((vec![profile], course.seed));
    }
    let has_remote = bots.iter().any(|bot| bot.source == BotSource::Remote);
    let fix = "learn it with `hanabi learn --name`, and give the roster its `profile`";
    ensure!(!has_remote || venue.server.is_none(), "with --server, a remote bot never connects to this command; {fix}");
    let mut is_worthless = false;
    let learnt = block_on(async {
        let classroom = Classroom::open(venue, has_remote).await?;
        let seed = classroom.earlier_seed().await?;
        let course = course(roster.seed.clone().or(seed).map_or_else(Seed::secret, Ok)?);
        let (mut profiles, mut programs) = (Vec::new(), Programs::new(folder)?);
        for (number, bot) in bots.iter().enumerate() {
            let alone = self_play(roster, bot, &course);
            let partner = OutsidePartner::new(&classroom, number, &alone, folder);
            let learnt = block_in_place(|| partner.learn(&course));
            let (profile, running) = match learnt {
                Ok(learnt) => learnt,
                Err(error) => {
                    is_worthless = matches!(classroom.scored_games().await, Ok(0));
                    return Err(if is_worthless || error.is::<OtherSettings>() {
                        error
                    } else {
                        venue.with_way_on(error, &alone)
                    });
                }
            };
            profiles.push(profile);
            programs = running;
        }
        let Classroom { host, client, .. } = classroom;
        drop(client);
        // With port 0, the next server would be where those bots do not look.
        venue.listen = has_remote.then(|| host.bound.to_string()).or(venue.listen.take());
        match afterwards {
            Afterwards::Dismiss => host.close(&mut programs).await,
            Afterwards::Play => host.stop().await,
        }
        Ok((profiles, course.seed))
    });
    if is_worthless {
        venue.drop_practice();
    }
    learnt
}

/// The roster of a bot's games with itself. Its name holds the budgets, so that no run goes on with other ones.
fn self_play(roster: &Roster, bot: &Entrant, course: &Course) -> Roster {
    Roster {
        name: format!("Practice, with {} games and effort {}", course.games, course.effort),
        format: Format::Lineups,
        seed: Some(course.real_seed()),
        decks: Default::default(),
        bots: vec![Entrant::new(&bot.name, bot.source.clone())],
        listed: vec![Pairing::new(&[0], true)],
        practice: None,
        ..roster.clone()
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the real games in {0} are of a run with other settings, or of another release; give those again, or add --fresh to drop them"
)]
struct OtherSettings(String);

struct Classroom<'a> {
    venue: &'a Venue,
    host: Host,
    client: Client,
    stop: CancellationToken,
}

impl<'a> Classroom<'a> {
    async fn open(venue: &'a Venue, has_remote: bool) -> Result<Self> {
        let (signal, stop) = (stop_signal()?, CancellationToken::new());
        let stopper = stop.clone();
        tokio::spawn(async move {
            signal.await;
            stopper.cancel();
        });
        let listen = venue.listen.as_deref().unwrap_or(if has_remote { "127.0.0.1:50051" } else { "127.0.0.1:0" });
        let host = Host::start(listen, &venue.access, &venue.practice_db()).await?;
        Ok(Self { venue, client: host.local.connect().await?, host, stop })
    }

    fn all() -> TournamentFilter {
        TournamentFilter::Page { owner: None, with_entered: false, before_key: i64::MAX, limit: u32::MAX }
    }

    async fn scored_games(&self) -> Result<usize> {
        let (store, mut count) = (&self.host.runtime.store, 0);
        for batch in store.tournaments(Self::all()).await? {
            let games = store.tournament_games(batch.record.key, 0, u32::MAX).await?;
            count += games.iter().filter(|played| played.score().is_some()).count();
        }
        Ok(count)
    }

    /// Drops or takes up the games of an earlier run. Gives its seed, if it goes on.
    async fn earlier_seed(&self) -> Result<Option<Seed>> {
        let (runtime, earlier) = (&self.host.runtime, self.venue.earlier);
        let (batches, games) = (runtime.store.tournaments(Self::all()).await?, self.scored_games().await?);
        if earlier.fresh || games == 0 {
            for batch in batches {
                runtime.delete_tournament(&Caller::default(), &batch.record.id).await?;
            }
            if earlier.resume {
                eprintln!("No real games were kept, so it starts anew.");
            }
            return Ok(None);
        }
        ensure!(
            earlier.resume,
            "{} holds {games} real games of an unfinished run. If no bot has changed since, add --resume to go on with them; to \
             start anew, add --fresh",
            input::name(&self.venue.practice_db())
        );
        eprintln!("Resuming with {games} real games. The training on them is done again.");
        Ok(batches.first().and_then(|batch| Course::seed_behind(&batch.record.schedule.seed)))
    }
}

struct OutsidePartner<'a> {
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
    fn new(classroom: &'a Classroom<'a>, number: usize, alone: &'a Roster, folder: &'a Path) -> Self {
        Self { classroom, number, alone, folder, bots: None, version: String::new(), failure: None }
    }

    fn name(&self) -> String {
        plain(&self.alone.bots[0].name)
    }

    /// Also gives the bot's programs, which still run.
    fn learn(mut self, course: &Course) -> Result<(Profile, Programs)> {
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
            ensure!(lost < all, "{name} forfeited all of {all} games; in the first, {}", first.detail);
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
