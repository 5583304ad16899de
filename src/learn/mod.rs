//! Learning a partner: rounds of real games, fitting its imitation to them, and training a response beside that.
//!
//! The same settings and the same real games give the same profile, on any processor and at any thread count.

mod adapting;
mod findings;
mod foundation;
mod imitation;
mod kinship;
mod practice;
mod reading;
mod strangers;
mod student;
mod trial;

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use crate::agent::AgentSpec;
use crate::agent::lineup::{Occupant, Seats};
use crate::agent::profile::{About, Profile, TableKind};
use crate::game::{Game, Rules, Seed};
pub use foundation::Foundation;
pub use kinship::fit_kinship;
pub use strangers::train_strangers;
use student::{Caution, Student};
use trial::{RealBatch, trial};

pub const DEFAULT_GAMES: u32 = 4000;
/// Up to about so many seconds of one core.
pub const DEFAULT_EFFORT: u32 = 100;
/// Fewer real games would leave none for some of their uses.
pub const FEWEST_GAMES: u32 = 40;

/// The shares of the real games: of the partner with itself, of probing it, of all rounds, and of the trial's two sides.
const ALONE: f32 = 0.15;
const PROBING: f32 = 0.1;
const IN_ROUNDS: f32 = 0.5;
const TRIAL: [f32; 2] = [0.15, 0.1];
/// The percentages of random moves in the probing games, and in the rounds'.
const SLIPS: [u8; 2] = [15, 2];
const ROUNDS: usize = 5;
/// The shares of the effort: of the first fit, of the rounds' fits, and of their training.
const FIRST_FIT: f32 = 0.03;
const FITS: f32 = 0.25;
const TRAINING: f32 = 1.0 - FIRST_FIT - FITS;

#[derive(Clone)]
pub struct Lesson {
    /// The partner's name, for the profile.
    pub partner: String,
    pub rules: Rules,
    /// The most real games to play.
    pub games: u32,
    pub effort: u32,
    /// Fixes the simulated games. The partner deals the real ones.
    pub seed: Seed,
}

/// A real game.
#[derive(Clone)]
pub struct RealGame {
    pub game: Game,
    /// The one seat that the partner did not hold, if any.
    pub own_seat: Option<usize>,
}

impl RealGame {
    fn is_partner(&self, seat: usize) -> bool {
        self.own_seat != Some(seat)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum LearnError {
    #[error("it was stopped")]
    Stopped,
    #[error("{0}")]
    Failed(String),
}

/// Whoever is being learnt.
pub trait Partner {
    /// Plays the deals of these numbers, none of which is asked for twice. `beside` takes one seat, which moves on by one
    /// with each deal, and with `None` the partner has them all. A game that the partner forfeits is left out.
    fn play(&mut self, beside: Option<&AgentSpec>, deals: Range<u32>) -> Result<Vec<RealGame>, LearnError>;
}

/// A built-in agent as the partner. It plays on all threads.
pub struct BuiltInPartner {
    pub agent: AgentSpec,
    pub rules: Rules,
    pub seed: Seed,
}

impl Partner for BuiltInPartner {
    fn play(&mut self, beside: Option<&AgentSpec>, deals: Range<u32>) -> Result<Vec<RealGame>, LearnError> {
        let players = usize::from(self.rules.players);
        let example = |number: u32| -> Result<RealGame, Box<dyn std::error::Error + Send + Sync>> {
            let own = beside.zip(Some(number as usize % players));
            let agent = |seat| own.filter(|own| own.1 == seat).map_or(&self.agent, |own| own.0);
            let mut seats: Seats = (0..players).map(|seat| Occupant::fair(agent(seat))).collect::<Result<_, _>>()?;
            Ok(RealGame {
                game: seats.record(&self.seed.deal(self.rules, number.into())?)?,
                own_seat: own.map(|own| own.1),
            })
        };
        deals
            .into_par_iter()
            .map(example)
            .collect::<Result<_, _>>()
            .map_err(|cause| LearnError::Failed(cause.to_string()))
    }
}

/// How far a lesson has come.
#[derive(Clone, Copy)]
pub struct LessonProgress {
    /// From 0 to 1, of the effort.
    pub done: f64,
    pub doing: &'static str,
    /// The mean score of the last real games.
    pub score: Option<f64>,
}

/// Learns from `recorded` games under the lesson's rules, from games with the `partner` itself, or from both. `watch` returns
/// whether to go on.
pub fn learn(
    lesson: &Lesson,
    recorded: Vec<RealGame>,
    partner: Option<&mut dyn Partner>,
    watch: &mut dyn FnMut(LessonProgress) -> bool,
) -> Result<Profile, LearnError> {
    let mut student = Student::new(lesson, &Foundation::shipped(), recorded, watch);
    let Some(partner) = partner else { return from_recordings(student) };
    if lesson.games < FEWEST_GAMES {
        return Err(LearnError::Failed(format!("{} games are too few; allow {FEWEST_GAMES} or more", lesson.games)));
    }
    let mut dealt = 0;
    let mut play = |beside: Option<AgentSpec>, share: f32| {
        let deals = dealt..lesson.games.min(dealt + (lesson.games as f32 * share) as u32);
        dealt = deals.end;
        let games = partner.play(beside.as_ref(), deals.clone())?;
        if games.is_empty() {
            Err(LearnError::Failed("the partner forfeited every game".to_owned()))
        } else {
            Ok(RealBatch { forfeits: (deals.len() - games.len()) as u32, games })
        }
    };

    let alone = play(None, ALONE)?;
    let alone_score = alone.mean_score(&lesson.rules);
    student.add(alone.games);
    student.fit(FIRST_FIT)?;
    // Its own games never show what the partner makes of other clues.
    student.add(play(Some(student.explorer(SLIPS[0])), PROBING)?.games);
    for round in 1..=ROUNDS {
        student.fit(FITS / ROUNDS as f32)?;
        student.practise(TRAINING / ROUNDS as f32)?;
        if round < ROUNDS {
            student.add(play(Some(student.explorer(SLIPS[1])), IN_ROUNDS / (ROUNDS - 1) as f32)?.games);
        }
    }

    let untried = Arc::new(student.profile(about(lesson, &student, None)));
    student.report("trying it on fresh games")?;
    let learnt = play(Some(AgentSpec::default().with_partner(AgentSpec::of_profile(untried))), TRIAL[0])?;
    let plain = play(Some(AgentSpec::default()), TRIAL[1])?;
    let trial = trial(&lesson.rules, &learnt, &plain, alone_score);
    Ok(student.profile(About { trial: Some(trial), ..about(lesson, &student, Some(&learnt.games)) }))
}

fn from_recordings(mut student: Student) -> Result<Profile, LearnError> {
    if student.examples.iter().all(|it| it.game.events().is_empty()) {
        return Err(LearnError::Failed("there is no move to learn from".to_owned()));
    }
    student.caution = Caution::without_partner(student.examples.len());
    student.fit(FITS)?;
    student.practise(1.0 - FITS)?;
    Ok(student.profile(About { is_cautious: true, ..about(student.lesson, &student, None) }))
}

fn about(lesson: &Lesson, student: &Student, fresh: Option<&[RealGame]>) -> About {
    About {
        partner: lesson.partner.clone(),
        table: TableKind::of(&lesson.rules),
        games: student.examples.len() as u32,
        agreement: fresh.map(|fresh| student.agreement(fresh)),
        findings: findings::findings(student.examples.iter(), lesson.rules.variant),
        is_cautious: false,
        trial: None,
    }
}
