//! The networks of one lesson, and the work that is spent on them.

use std::sync::Arc;

use rayon::prelude::*;

use super::foundation::Foundation;
use super::practice::{Drill, Partners, Practice, PracticeTable, SHARES};
use super::{LearnError, Lesson, LessonProgress, RealGame, imitation, reading, trial::scores};
use crate::agent::AgentSpec;
use crate::agent::conventions::learnt::Reader;
use crate::agent::profile::{About, Profile, TableKind, features};
use crate::agent::scoring::Network;
use crate::game::SplitMix;
use crate::train::Learner;

/// What a unit of effort pays for with two players: real games that the reader and the imitation are fitted to, or
/// simulated games.
const FITS_AN_EFFORT: f32 = 600.0;
const GAMES_AN_EFFORT: f32 = 400.0;

/// A share of a step of a fit has so many games.
const GAMES_A_SHARE: usize = 2;
const IMITATION_RATE: f32 = 0.006;
/// By the end of a lesson, the fits' rates have fallen by this share.
const RATE_FALL: f32 = 0.6;
const DRILL: Drill = Drill { games_a_step: 32, rate: 0.002, entropy_weight: 0.03 };

/// How hard a lesson works its real games.
pub struct Caution {
    reader_rate: f32,
    /// Weight decay, which makes the fits general, at some cost in detail.
    decay: f32,
    /// A fit goes over each real game so many times at most. More would learn the games by heart.
    most_epochs: f32,
    /// The most simulated games for each real one.
    most_practice: f32,
}

impl Caution {
    /// More real games will come, and show up the imitation's faults.
    const WITH_PARTNER: Caution =
        Caution { reader_rate: 0.006, decay: 0.1, most_epochs: 3.0, most_practice: f32::INFINITY };

    /// For one fit to so many recorded games.
    pub fn without_partner(games: usize) -> Caution {
        let decay = (0.1 + 60.0 / games as f32).min(0.7);
        Caution { reader_rate: 0.013, decay, most_epochs: 10.0, most_practice: 20.0 }
    }
}

pub struct Student<'a> {
    pub caution: Caution,
    pub lesson: &'a Lesson,
    pub examples: Vec<RealGame>,
    pub reader: Learner,
    pub imitation: Learner,
    practice: Practice,
    rng: SplitMix,
    progress: LessonProgress,
    watch: &'a mut dyn FnMut(LessonProgress) -> bool,
}

impl<'a> Student<'a> {
    pub fn new(
        lesson: &'a Lesson,
        start: &Foundation,
        examples: Vec<RealGame>,
        watch: &'a mut dyn FnMut(LessonProgress) -> bool,
    ) -> Self {
        let rng = SplitMix::new(xxhash_rust::const_xxh3::xxh3_64(lesson.seed.text().as_bytes()), 0);
        let [reader, imitation] = [0, 1].map(|it| Learner::of(start.0[it].clone()));
        let practice = Practice::new(start, &lesson.seed, DRILL);
        let progress = LessonProgress { done: 0.0, doing: "", score: None };
        Student { caution: Caution::WITH_PARTNER, lesson, examples, reader, imitation, practice, rng, progress, watch }
    }

    pub fn add(&mut self, examples: Vec<RealGame>) {
        self.progress.score = Some(scores(&examples).mean());
        self.examples.extend(examples);
    }

    pub fn report(&mut self, doing: &'static str) -> Result<(), LearnError> {
        self.progress.doing = doing;
        if (self.watch)(self.progress) { Ok(()) } else { Err(LearnError::Stopped) }
    }

    /// A game at a larger table is more work.
    fn effort(&self, share: f32) -> f32 {
        share * self.lesson.effort as f32 * 4.0 / f32::from(self.lesson.rules.players + 2)
    }

    /// Spends a `share` of the effort on the reader, and then on the imitation.
    pub fn fit(&mut self, share: f32) -> Result<(), LearnError> {
        let most = self.caution.most_epochs * self.examples.len() as f32;
        let steps = ((self.effort(share) * FITS_AN_EFFORT).min(most) as usize).div_ceil(SHARES * GAMES_A_SHARE);
        let (rate, decay) = (1.0 - RATE_FALL * self.progress.done as f32, self.caution.decay);
        for is_reader in [true, false] {
            let fitted = if is_reader { &self.reader } else { &self.imitation };
            let mut gradients = vec![fitted.model.zeroed(); SHARES];
            for step in 0..steps {
                let draw = |_| &self.examples[self.rng.below(self.examples.len())];
                let games: [_; SHARES * GAMES_A_SHARE] = std::array::from_fn(draw);
                let (reader, policy) = (&self.reader.model, &self.imitation.model);
                gradients.par_iter_mut().zip(games.par_chunks(GAMES_A_SHARE)).for_each(|(gradient, games)| {
                    for example in games {
                        match is_reader {
                            true => reading::add_gradient(reader, example, gradient),
                            false => _ = imitation::follow(Reader::of(reader), policy, example, Some(gradient)),
                        }
                    }
                });
                let fitted = if is_reader { &mut self.reader } else { &mut self.imitation };
                let rate = rate
                    * (if is_reader { self.caution.reader_rate } else { IMITATION_RATE })
                    * (1.02 - step as f32 / steps as f32);
                fitted.step(rate, gradients.iter_mut());
                fitted.model.rows.iter_mut().flat_map(|row| &mut row.0).for_each(|it| *it *= 1.0 - rate * decay);
                self.progress.done += f64::from(share) / (2 * steps) as f64;
                self.report("fitting its imitation")?;
            }
        }
        Ok(())
    }

    /// Spends a `share` of the effort on training the response beside the imitation.
    pub fn practise(&mut self, share: f32) -> Result<(), LearnError> {
        let imitation = Network::new(&self.imitation.model.quantised(), features::LAYOUT);
        let partners = Partners::Imitation(imitation);
        let table =
            PracticeTable { rules: self.lesson.rules, reader: self.reader.model.clone(), partners, label: None };
        let most = self.caution.most_practice * self.examples.len() as f32;
        let games = (self.effort(share) * GAMES_AN_EFFORT).min(most) as u64;
        let left = 1.0 - self.progress.done as f32;
        self.progress.doing = "training beside its imitation";
        let mut watch = |part: f64| {
            self.progress.done += f64::from(share) * part;
            if (self.watch)(self.progress) { Ok(()) } else { Err(LearnError::Stopped) }
        };
        self.practice.train(&[table], games, [left, (left - share).max(0.0)], &mut watch).map(drop)
    }

    /// An agent that draws its moves from the response, and makes a percentage of them at random.
    pub fn explorer(&self, slips: u8) -> AgentSpec {
        let (partner, table) = (self.lesson.partner.clone(), TableKind::of(&self.lesson.rules));
        let about =
            About { partner, table, games: 0, agreement: None, findings: Vec::new(), is_cautious: false, trial: None };
        let policy = &self.practice.learners[0];
        let weights = [&self.reader, policy, policy].map(|it| it.model.quantised());
        AgentSpec::of_profile(Arc::new(Profile::new(about, weights))).with_slips(slips)
    }

    pub fn profile(&self, about: About) -> Profile {
        Profile::new(about, [&self.reader, &self.imitation, &self.practice.learners[0]].map(|it| it.model.quantised()))
    }

    /// The share of the partner's moves that the imitation foresees.
    pub fn agreement(&self, examples: &[RealGame]) -> f64 {
        const ENOUGH_GAMES: usize = 200;
        let follow = |example| imitation::follow(Reader::of(&self.reader.model), &self.imitation.model, example, None);
        let counts = examples.iter().take(ENOUGH_GAMES).map(follow);
        let (foreseen, moves) = counts.fold((0, 0), |sums, counts| (sums.0 + counts.0, sums.1 + counts.1));
        f64::from(foreseen) / f64::from(moves.max(1))
    }
}
