//! The profiles that each key has stored, and learning new ones.

use std::{
    collections::HashMap,
    sync::{Arc, atomic::Ordering},
};

use super::{Caller, Effort, Runtime};
use crate::{
    agent::{AgentSpec, ProfileFile, profile::Profile},
    formats,
    game::Rules,
    learn::{FEWEST_GAMES, LearnError},
    request::{Course, ErrorCode, Recordings, Refusal, Result, Watch, fields},
    text::excerpt,
};

const MOST_NAME_CHARS: usize = 64;
/// The most that a profile's partner and variant may take, since a list repeats them.
const MOST_DESCRIPTION_BYTES: usize = 2048;
/// About the decisions in a game.
const USUAL_TURNS: usize = 64;
/// What a real game takes in memory until its lesson ends.
const GAME_BYTES: usize = 4 << 10;

/// The caller's profiles that one request names.
pub struct FoundProfiles(HashMap<String, Arc<ProfileFile>>);

impl FoundProfiles {
    pub fn find(&self, name: &str) -> std::result::Result<Arc<ProfileFile>, String> {
        self.0.get(name).cloned().ok_or_else(|| not_found(name).message)
    }

    /// As [`fields::agent`].
    pub fn agent(&self, text: &str) -> Result<Option<AgentSpec>> {
        fields::agent(text, &|name| self.find(name))
    }
}

pub struct NewLesson {
    /// Empty to store the profile without a name.
    pub name: String,
    pub subject: Subject,
    pub course: Course,
}

/// Whom to learn.
pub enum Subject {
    Agent(AgentSpec, Rules),
    /// The texts of files of games.
    Recorded(Vec<String>),
}

impl Runtime {
    /// Fetches the profiles that these agents' texts name.
    pub async fn profiles_in(&self, caller: &Caller, agents: Vec<&String>) -> Result<FoundProfiles> {
        let mut found = HashMap::new();
        for agent in agents {
            if let Some(name) = AgentSpec::profile_named(agent).filter(|&name| !found.contains_key(name)) {
                found.insert(name.to_owned(), self.profile(caller, name).await?);
            }
        }
        Ok(FoundProfiles(found))
    }

    /// Another key's profile is refused just as one that does not exist.
    pub async fn profile(&self, caller: &Caller, name: &str) -> Result<Arc<ProfileFile>> {
        caller.check_key()?;
        self.store.profile(caller.name.clone(), name.to_owned()).await?.ok_or_else(|| not_found(name))
    }

    /// Stores a profile's file under `name`, which may be empty.
    pub async fn put_profile(&self, caller: &Caller, name: &str, bytes: Vec<u8>) -> Result<Arc<ProfileFile>> {
        check_name(name)?;
        let read = move |_: &_| ProfileFile::read(bytes).map_err(ErrorCode::InvalidProfile.wrap());
        let file = self.think(caller, Effort::Quick, read).await?;
        let about = &file.profile.about;
        if about.partner.len() + about.table.variant.len() > MOST_DESCRIPTION_BYTES {
            let message =
                format!("the names of the profile's partner and variant are over {MOST_DESCRIPTION_BYTES} bytes");
            return Err(Refusal::new(ErrorCode::InvalidProfile, message));
        }
        let name = if name.is_empty() { file.id() } else { name };
        let _storing = self.storing_profile.lock().await;
        self.check_room_for_profile(caller, name).await?;
        self.store.put_profile(caller.name.clone(), name.to_owned(), file.clone()).await?;
        Ok(file)
    }

    pub async fn learn_profile(self: &Arc<Self>, caller: &Caller, new: NewLesson) -> Result<Arc<ProfileFile>> {
        let NewLesson { name, subject, course } = new;
        check_name(&name)?;
        self.check_lesson(&subject, &course)?;
        self.check_room_for_profile(caller, &name).await?;
        let (runtime, sharer) = (self.clone(), caller.sharer().into_owned());
        let learning = self.lessons.run(&caller.name, Effort::Long, move |cancelled| {
            runtime.learn(&sharer, subject, &course, &mut |_| !cancelled.load(Ordering::Relaxed)).map(|it| it.bytes())
        });
        self.put_profile(caller, &name, self.unless_stopping(learning).await?).await
    }

    fn check_lesson(&self, subject: &Subject, course: &Course) -> Result<()> {
        self.limits.check_text("seed", course.seed.text())?;
        check_limit("`effort`", course.effort as usize, "learn_effort", self.limits.learn_effort)?;
        let Subject::Agent(agent, rules) = subject else { return Ok(()) };
        check_limit("`games`", course.games as usize, "learn_games", self.limits.learn_games)?;
        if course.games < FEWEST_GAMES {
            let message = format!("`games` is {}, which is too few; allow {FEWEST_GAMES} or more", course.games);
            return Err(Refusal::new(ErrorCode::InvalidRequest, message));
        }
        agent.check_rules(rules).map_err(ErrorCode::InvalidAgent.wrap())?;
        self.limits.check_search(agent, course.games as usize * USUAL_TURNS)
    }

    fn learn(&self, sharer: &str, subject: Subject, course: &Course, watch: Watch) -> Result<Profile> {
        let room = |games: usize| self.quotas.waiting(sharer, games * GAME_BYTES);
        let learnt = match subject {
            Subject::Agent(agent, rules) => {
                let _room = room(course.games as usize)?;
                course.learn_agent(&agent, &agent.bot_name(), rules, watch)
            }
            Subject::Recorded(texts) => {
                let recordings = self.recordings(&texts)?;
                let _room = room(recordings.count())?;
                course.learn_recordings(recordings, watch)
            }
        };
        learnt.map_err(|cause: LearnError| Refusal::new(ErrorCode::InvalidRequest, cause))
    }

    fn recordings(&self, texts: &[String]) -> Result<Recordings> {
        let mut recordings = Recordings::default();
        for (index, text) in texts.iter().enumerate() {
            let refused = |cause| Refusal::new(ErrorCode::InvalidSituation, format!("`file_texts[{index}]`: {cause}"));
            let records = formats::read_all(text).map_err(|cause| refused(cause.to_string()))?;
            check_limit(
                "the number of games",
                recordings.count() + records.len(),
                "learn_games",
                self.limits.learn_games,
            )?;
            for (number, record) in records.enumerate() {
                let game = record.map_err(|cause| refused(cause.to_string()))?.game;
                recordings.add(&game).map_err(|cause| refused(format!("game {number}: {cause}")))?;
            }
        }
        Ok(recordings)
    }

    async fn check_room_for_profile(&self, caller: &Caller, name: &str) -> Result<()> {
        let (own, total) = self.store.count_profiles(caller.name.clone(), name.to_owned()).await?;
        self.quotas.profiles.check(&caller.name, own as usize, total as usize, 1)
    }
}

fn check_limit(what: &str, value: usize, name: &str, limit: u32) -> Result<()> {
    if value > limit as usize {
        let message = format!("{what} is {value}, and the limit {name} is {limit}; lower it, or use `hanabi learn`");
        return Err(Refusal::new(ErrorCode::LimitExceeded, message));
    }
    Ok(())
}

fn check_name(name: &str) -> Result<()> {
    let cause =
        if name.len() > MOST_NAME_CHARS || name.contains(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c)) {
            format!("use up to {MOST_NAME_CHARS} of A to Z, a to z, 0 to 9, `.`, `_` and `-`")
        } else if ProfileFile::is_id(name) {
            "it has the form of an id, so choose another".to_owned()
        } else {
            return Ok(());
        };
    Err(Refusal::new(ErrorCode::InvalidRequest, format!("{} cannot name a profile; {cause}", excerpt(name))))
}

fn not_found(name: &str) -> Refusal {
    let message = format!("you have no profile {}; a server opens no file, so store it with PutProfile", excerpt(name));
    Refusal::new(ErrorCode::ProfileNotFound, message)
}
