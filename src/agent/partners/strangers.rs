//! The networks that play with partners who keep no conventions of ours. They are a profile's, fitted to the table.

use std::sync::{Arc, LazyLock};

use super::habits::{ANSWERS, questions};
use super::impression::{self, Adapter, Fit, Impression};
use crate::agent::conventions::learnt::{self, LearntNotes, Reader, coarse, greatest};
use crate::agent::profile::critic::{CRITIC_LAYOUT, describe_for_critic};
use crate::agent::profile::{LearntPartner, Profiled, features as moves};
use crate::agent::scoring::float::FloatNetwork;
use crate::agent::scoring::{Feature, FeatureLayout, MoveFeatures, Network, WeightRow, critic, read_weights};
use crate::game::{State, View};

/// A habit that is not unlikely, by its [`coarse`] probability.
const GRADED: usize = 3 * ANSWERS;
const POLICY: FeatureLayout = moves::LAYOUT.then("HABIT", GRADED, 1);
/// The critic is also told which habits are true.
const CRITIC: FeatureLayout = CRITIC_LAYOUT.then("HABIT", GRADED, 1).then("TRUE_HABIT", ANSWERS, 1);

/// The files in `weights`, and their features.
pub const FILES: [(&str, FeatureLayout); 5] = [
    ("reader.bin", learnt::LAYOUT),
    ("traits.bin", impression::LAYOUT),
    ("imitation.bin", POLICY),
    ("response.bin", POLICY),
    ("critic.bin", CRITIC),
];

fn shipped(file: usize) -> Vec<WeightRow> {
    let files: [&[u8]; 5] = [
        include_bytes!("weights/reader.bin"),
        include_bytes!("weights/traits.bin"),
        include_bytes!("weights/imitation.bin"),
        include_bytes!("weights/response.bin"),
        include_bytes!("weights/critic.bin"),
    ];
    read_weights(files[file], FILES[file].1).expect("the tests check that each fits its features")
}

static READING: LazyLock<[FloatNetwork; 2]> =
    LazyLock::new(|| [0, 1].map(|file| FloatNetwork::of_rows(&shipped(file), FILES[file].1)));
static SCORING: LazyLock<[Network; 3]> = LazyLock::new(|| [2, 3, 4].map(|it| Network::new(&shipped(it), FILES[it].1)));

pub fn adapter() -> Adapter<'static> {
    Adapter { reader: &READING[0], traits: &READING[1] }
}

impl Fit {
    /// The partner whose habits bear on a move: the mover, or else the next seat.
    fn partner_at(&self, view: &View) -> usize {
        view.seat_after(view.seat(), usize::from(view.seat() == self.seat))
    }

    fn graded_habits(&self, view: &View) -> impl Iterator<Item = usize> + use<'_> {
        let chances = self.habits[self.partner_at(view)].0[..ANSWERS].iter().enumerate();
        chances.filter_map(|(answer, &chance)| Some(3 * answer + coarse(chance).checked_sub(1)?))
    }

    /// The critic's features, from the `situation` of a profile's policies and the `true_habits` of the next seat.
    pub fn describe_for_critic(
        &self,
        (world, notes): (&State, &LearntNotes),
        situation: &[Feature],
        true_habits: impl Iterator<Item = usize>,
        features: &mut Vec<Feature>,
    ) {
        features.extend(situation.iter().filter(|&&feature| usize::from(feature) < moves::LAYOUT.count));
        describe_for_critic(world, notes, features);
        let habits = self.graded_habits(&world.view(self.seat)).chain(true_habits.map(|answer| GRADED + answer));
        features.extend(habits.map(|habit| (CRITIC_LAYOUT.count + habit) as Feature));
    }
}

impl LearntPartner for Fit {
    fn reader(&self) -> Reader<'_> {
        self.reader(adapter())
    }

    fn policies(&self) -> [&Network; 2] {
        [&SCORING[0], &SCORING[1]]
    }

    fn note_habits(&self, view: &View, features: &mut MoveFeatures) {
        self.graded_habits(view).for_each(|habit| features.note((moves::LAYOUT.count + habit) as Feature));
    }

    fn outlook(&self, world: &State, notes: &LearntNotes) -> Option<f64> {
        let (view, mut offered, mut features) = (world.view(self.seat), MoveFeatures::default(), Vec::new());
        moves::describe_situation(self.reader(adapter()), notes, &view, &mut offered);
        let chances = &self.habits[self.partner_at(&view)].0;
        let likeliest = questions().map(|answers| answers.start + greatest(&chances[answers], |&it| it));
        self.describe_for_critic((world, notes), offered.situation(), likeliest, &mut features);
        critic::expected_score(&SCORING[2], world, &features)
    }
}

impl Impression {
    /// The best response to the partners as they seem now. In the other seats it imitates them.
    pub fn response(&self) -> Profiled<Fit> {
        Profiled::resumed(Arc::clone(&self.fit), self.notes.clone(), self.fit.seat)
    }
}
