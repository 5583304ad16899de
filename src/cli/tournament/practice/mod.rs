//! Learning bots from unscored games with them.
//!
//! Each batch of real games is a tournament, on a server in this process. Training repeats exactly, so a run that was stopped
//! asks for the same batches again, and finds them in its database.

mod classroom;
mod partner;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use classroom::Classroom;
use partner::{OtherSettings, OutsidePartner};
use tokio::task::block_in_place;

use super::{
    Venue,
    bots::{BotFailed, NeverWorked},
};
use crate::{
    agent::profile::Profile,
    arena::tournament::{BotSource, Entrant, Format, Pairing, PracticeBudgets, Roster},
    cli::{block_on, learn::report::ProgressLines, programs::Programs, show::plain},
    game::Seed,
    learn::{DEFAULT_EFFORT, DEFAULT_GAMES},
    request::Course,
};

/// What becomes of the bots once they are learnt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Afterwards {
    Dismiss,
    /// Those that others have started come back for the scored games.
    Play,
    /// The same, and a bot that fails is not learnt, since it must not stop the others' games.
    Compete,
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
/// A profile is missing only with [`Afterwards::Compete`].
pub fn practise(
    venue: &mut Venue,
    roster: &Roster,
    folder: &Path,
    bots: &[&Entrant],
    budgets: PracticeBudgets,
    afterwards: Afterwards,
) -> Result<(Vec<Option<Profile>>, Seed)> {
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
        return Ok((vec![Some(profile)], course.seed));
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
                Err(error)
                    if afterwards == Afterwards::Compete && (error.is::<BotFailed>() || error.is::<NeverWorked>()) =>
                {
                    eprintln!(
                        "{} could not be learnt, so epistemic will have no profile of it: {error:#}",
                        plain(&bot.name)
                    );
                    profiles.push(None);
                    continue;
                }
                Err(error) => {
                    is_worthless = matches!(classroom.scored_games().await, Ok(0));
                    return Err(if is_worthless || error.is::<OtherSettings>() {
                        error
                    } else {
                        venue.with_way_on(error, &alone)
                    });
                }
            };
            profiles.push(Some(profile));
            programs = running;
        }
        let Classroom { host, client, .. } = classroom;
        drop(client);
        // With port 0, the next server would be where those bots do not look.
        venue.listen = has_remote.then(|| host.bound.to_string()).or(venue.listen.take());
        match afterwards {
            Afterwards::Dismiss => host.close(&mut programs).await,
            Afterwards::Play | Afterwards::Compete => host.stop().await,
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
        scores_to_beat: Default::default(),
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
