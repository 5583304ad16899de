//! Requests to learn a partner. The command line and the server share this, so that one seed gives both the same profile.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use crate::agent::AgentSpec;
use crate::agent::profile::{Profile, TableKind};
use crate::game::{Game, Rules, Seed};
use crate::learn::{BuiltInPartner, LearnError, Lesson, LessonProgress, Partner, RealGame, learn};

/// Games with a built-in agent between two looks at whether to go on.
const GAMES_AT_ONCE: u32 = 16;
const REAL: &str = "/real games";
const SIMULATED: &str = "/simulated games";

/// Is told of progress, and returns whether to go on.
pub type Watch<'a> = &'a mut dyn FnMut(LessonProgress) -> bool;

/// A lesson's budgets, and the seed as its user knows it. No game is dealt from that seed itself, so an evaluation or a
/// tournament with it meets new deals.
#[derive(Clone)]
pub struct Course {
    pub games: u32,
    pub effort: u32,
    pub seed: Seed,
}

impl Course {
    pub fn real_seed(&self) -> Seed {
        Seed::new(self.seed.text().to_owned() + REAL)
    }

    /// The seed whose [`Course::real_seed`] this is.
    pub fn seed_behind(real: &Seed) -> Option<Seed> {
        real.text().strip_suffix(REAL).map(Seed::new)
    }

    pub fn lesson(&self, partner: &str, rules: Rules) -> Lesson {
        let seed = Seed::new(self.seed.text().to_owned() + SIMULATED);
        Lesson { partner: partner.to_owned(), rules, games: self.games, effort: self.effort, seed }
    }

    pub fn learn_agent(
        &self,
        agent: &AgentSpec,
        name: &str,
        rules: Rules,
        watch: Watch,
    ) -> Result<Profile, LearnError> {
        let usable = agent.check_rules(&rules).and_then(|()| agent.build());
        usable.map_err(|cause| LearnError::Failed(cause.to_string()))?;
        let last = Cell::new(LessonProgress { done: 0.0, doing: "", score: None });
        let watch = RefCell::new(watch);
        let goes_on = || watch.borrow_mut()(last.get());
        let partner = BuiltInPartner { agent: agent.clone(), rules, seed: self.real_seed() };
        let mut partner = WatchedAgent { partner, goes_on: &goes_on };
        learn(&self.lesson(name, rules), Vec::new(), Some(&mut partner), &mut |progress| {
            last.set(progress);
            goes_on()
        })
    }

    pub fn learn_recordings(&self, recordings: Recordings, watch: Watch) -> Result<Profile, LearnError> {
        let rules =
            recordings.rules().ok_or_else(|| LearnError::Failed("there is no game to learn from".to_owned()))?;
        learn(&self.lesson("the recorded players", rules), recordings.examples, None, watch)
    }
}

/// A built-in partner that can be stopped within a batch.
struct WatchedAgent<'a> {
    partner: BuiltInPartner,
    goes_on: &'a dyn Fn() -> bool,
}

impl Partner for WatchedAgent<'_> {
    fn play(&mut self, beside: Option<&AgentSpec>, deals: Range<u32>) -> Result<Vec<RealGame>, LearnError> {
        let mut examples = Vec::new();
        for first in deals.clone().step_by(GAMES_AT_ONCE as usize) {
            if !(self.goes_on)() {
                return Err(LearnError::Stopped);
            }
            examples.extend(self.partner.play(beside, first..deals.end.min(first + GAMES_AT_ONCE))?);
        }
        Ok(examples)
    }
}

/// Recorded games under one set of rules, with the partner in every seat.
#[derive(Default)]
pub struct Recordings {
    examples: Vec<RealGame>,
}

impl Recordings {
    /// Says why not, if the game cannot be learnt from beside the others. One with no move, such as an early forfeit, is passed over.
    pub fn add(&mut self, game: &Game) -> Result<(), String> {
        if !game.starts_at_deal() {
            return Err("it is a position; give games from their deal on".to_owned());
        }
        if game.events().is_empty() {
            return Ok(());
        }
        if (0..game.table().players()).any(|seat| game.state().check_shows(seat).is_err()) {
            return Err("it hides a card that was dealt; give games that show every hand".to_owned());
        }
        let own = TableKind::of(game.rules());
        if let Some(earlier) = self.rules().map(|rules| TableKind::of(&rules)).filter(|earlier| *earlier != own) {
            return Err(format!(
                "it is for {own}, but the games before it are for {earlier}; learn each kind by itself"
            ));
        }
        self.examples.push(RealGame { game: game.clone(), own_seat: None });
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.examples.len()
    }

    pub fn rules(&self) -> Option<Rules> {
        self.examples.first().map(|example| *example.game.rules())
    }
}
