//! The networks that every lesson starts from, and their training on built-in partners.
//!
//! The reader and the imitation are averaged over lessons, as in Reptile. One response then learns to play with all the
//! partners, through the reader of each. It is mostly told which partner it has, so that it learns each manner of play and
//! not only their mean.

use rayon::prelude::*;

use super::practice::{Drill, Partners, Practice, PracticeTable};
use super::student::Student;
use super::{BuiltInPartner, LearnError, Lesson, Partner};
use crate::agent::AgentSpec;
use crate::agent::conventions::learnt::{self, OUTPUTS};
use crate::agent::profile::critic::CRITIC_LAYOUT;
use crate::agent::profile::features;
use crate::agent::rules::generated;
use crate::agent::scoring::float::FloatNetwork;
use crate::agent::scoring::{BLOCK_UNITS, FeatureLayout, MOST_BLOCKS, read_weights, write_weights};
use crate::game::{Rules, Seed, SplitMix, Variant};

/// The files in `src/learn/weights`, in the order of [`Foundation`].
const NAMES: [&str; 4] = ["reader.bin", "imitation.bin", "response.bin", "critic.bin"];
const LAYOUTS: [FeatureLayout; 4] = [learnt::LAYOUT, features::LAYOUT, features::LAYOUT, CRITIC_LAYOUT];

/// One partner in [`OTHERS_EVERY`] is of these, and the rest are generated.
const OTHER_PARTNERS: [&str; 14] = [
    "piers",
    "epistemic:partner=epistemic",
    "iggi",
    "rules:clue=chop:warnings=on:gamble=desperate",
    "van-den-bergh",
    "epistemic:partner=epistemic",
    "outer",
    "epistemic:reasoning=nested",
    "h-group",
    "rules:clue=newest:warnings=on",
    "probability",
    "rules:clue=all:warnings=on:gamble=late",
    "h-group",
    "rules:clue=oldest:warnings=on:discard=trash",
];
const OTHERS_EVERY: usize = 5;
/// The table sizes, in turn.
const PLAYERS: [u8; 11] = [2, 3, 2, 4, 2, 3, 2, 5, 2, 4, 3];
/// The real games of each kind for one partner's reader, and more effort than they can take.
const GAMES_A_PARTNER: u32 = 300;
const EFFORT_A_PARTNER: u32 = 100;
/// So many partners are fitted at once, and the average then moves this far towards each: at first, and at the end.
const AT_ONCE: usize = 2;
const PULLS: [f32; 2] = [0.25, 0.03];
const DRILL: Drill = Drill { games_a_step: 192, rate: 0.003, entropy_weight: 0.07 };

/// The reader, the imitation, the response and its critic.
#[derive(Clone)]
pub struct Foundation(pub [FloatNetwork; 4]);

impl Foundation {
    /// What the shipped one was trained with.
    pub const PARTNERS: usize = 160;
    pub const GAMES: u64 = 1_500_000;

    pub fn shipped() -> Foundation {
        let files: [&[u8]; 4] = [
            include_bytes!("weights/reader.bin"),
            include_bytes!("weights/imitation.bin"),
            include_bytes!("weights/response.bin"),
            include_bytes!("weights/critic.bin"),
        ];
        let rows =
            |it: usize| read_weights(files[it], LAYOUTS[it]).expect("the tests check that each fits its features");
        Foundation(std::array::from_fn(|it| FloatNetwork::of_rows(&rows(it), LAYOUTS[it])))
    }

    /// Each after its name.
    pub fn files(&self) -> [(&'static str, Vec<u8>); 4] {
        std::array::from_fn(|it| (NAMES[it], write_weights(&self.0[it].quantised(), LAYOUTS[it])))
    }

    fn random(rng: &mut SplitMix) -> Foundation {
        let units = [1, 1, MOST_BLOCKS, MOST_BLOCKS].map(|blocks| blocks * BLOCK_UNITS);
        let mut networks: [_; 4] = std::array::from_fn(|it| FloatNetwork::random(LAYOUTS[it].count, units[it], rng));
        let outputs = networks[0].rows[..OUTPUTS].iter_mut().flat_map(|row| &mut row.0);
        outputs.for_each(|weight| *weight = 0.3 * (rng.unit() as f32 - 0.5));
        Foundation(networks)
    }

    /// Trains on so many `partners`, none of them held out, with the response playing so many `games`. `report` is given
    /// the games so far and their recent mean score.
    pub fn train(partners: usize, games: u64, mut report: impl FnMut(u64, f32)) -> Result<Foundation, LearnError> {
        let (mut foundation, mut tables) = (Foundation::random(&mut SplitMix::new(0, 0)), Vec::new());
        for lessons in lessons(partners).chunks(AT_ONCE) {
            let fitted: Vec<_> = lessons.par_iter().map(|it| foundation.fitted_to(it)).collect::<Result<_, _>>()?;
            // The first are taken whole, since they start from nothing.
            let pull = PULLS[0] + (PULLS[1] - PULLS[0]) * tables.len() as f32 / partners as f32;
            let pull = pull.max(1.0 / (AT_ONCE + tables.len() / 4) as f32);
            for (network, average) in foundation.0[..2].iter_mut().enumerate() {
                let weights = average
                    .rows
                    .iter_mut()
                    .enumerate()
                    .flat_map(|(row, it)| it.0.iter_mut().enumerate().map(move |it| (row, it)));
                for (row, (unit, weight)) in weights {
                    *weight += pull * fitted.iter().map(|it| it[network].rows[row].0[unit] - *weight).sum::<f32>();
                }
            }
            for ((Lesson { rules, .. }, agent), [reader, _]) in lessons.iter().zip(fitted) {
                let (partners, label) = (Partners::Agent(agent.clone()), Some(tables.len()));
                tables.push(PracticeTable { rules: *rules, reader, partners, label });
            }
        }
        let [_, imitation, response, _] = &mut foundation.0;
        // The imitation's one block is a far better start than chance.
        response.rows[..features::LAYOUT.count + 1].clone_from_slice(&imitation.rows);
        response.rows[0].0.iter_mut().for_each(|weight| *weight /= 2.0);
        (2..4).for_each(|it| foundation.0[it] = foundation.0[it].resized(LAYOUTS[it].count + partners));
        let mut practice = Practice::new(&foundation, &Seed::new("foundation"), DRILL);
        const PARTS: u64 = 40;
        for part in 0..PARTS {
            let left = [part, part + 1].map(|done| 1.0 - done as f32 / PARTS as f32);
            let score = practice.train(&tables, games / PARTS, left, &mut |_| Ok(()))?;
            report(games / PARTS * (part + 1), score);
        }
        let [reader, imitation, ..] = foundation.0;
        let [response, critic] = [0, 1].map(|it| practice.learners[it].model.resized(LAYOUTS[2 + it].count));
        Ok(Foundation([reader, imitation, response, critic]))
    }

    /// The reader and the imitation.
    fn fitted_to(&self, (lesson, agent): &(Lesson, AgentSpec)) -> Result<[FloatNetwork; 2], LearnError> {
        let mut partner = BuiltInPartner { agent: agent.clone(), rules: lesson.rules, seed: lesson.seed.clone() };
        let mut examples = partner.play(None, 0..GAMES_A_PARTNER)?;
        examples.extend(partner.play(Some(&agent.clone().with_slips(30)), GAMES_A_PARTNER..2 * GAMES_A_PARTNER)?);
        let mut watch = |_| true;
        let mut student = Student::new(lesson, self, examples, &mut watch);
        student.fit(1.0)?;
        Ok([student.reader.model, student.imitation.model])
    }
}

fn lessons(count: usize) -> Vec<(Lesson, AgentSpec)> {
    let mut numbers = (0..).filter(|&number| !generated::is_held_out(number));
    let lesson = |place: usize| {
        let partner = match place % OTHERS_EVERY {
            0 => OTHER_PARTNERS[place / OTHERS_EVERY % OTHER_PARTNERS.len()].to_owned(),
            _ => format!("generated:number={}", numbers.next().unwrap_or_default()),
        };
        let (rules, seed) =
            (Rules::new(Variant::Standard, PLAYERS[place % PLAYERS.len()]), Seed::new(format!("foundation {place}")));
        let agent = partner.parse().expect("each is a built-in agent");
        (Lesson { partner, rules, games: 0, effort: EFFORT_A_PARTNER, seed }, agent)
    };
    (0..count).map(lesson).collect()
}
