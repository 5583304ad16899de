//! A partner's habits of discarding and gambling, which are learnt apart from its reading of clues.

use std::marker::PhantomData;

use strum::{EnumCount, VariantArray};

use crate::agent::rules::family::Gamble;
use crate::agent::rules::{DiscardRule, HandFacts, Marks};
use crate::game::{CardSet, MAX_HAND, SlotSet, SplitMix, Table};
use crate::knowledge::Copies;

/// The prior share of the habit that a model is named for.
const USUAL: f32 = 0.88;
/// Odds this close count as a tie, since the partner also counts the cards that are hidden from us.
const TIE: f32 = 0.03;

/// Where the running sum of `odds` passes `point`. Rounding may leave it short, and then the likeliest is taken.
pub fn index_at(odds: &[f32], point: f32) -> usize {
    let mut left = point;
    let passes = |odds: &f32| {
        left -= odds;
        left < 0.0
    };
    odds.iter().position(passes).or_else(|| (0..odds.len()).max_by(|&a, &b| odds[a].total_cmp(&odds[b]))).unwrap_or(0)
}

/// The probability of each of the `N` habits `H`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HabitOdds<H, const N: usize>(pub [f32; N], PhantomData<H>);

pub type DiscardOdds = HabitOdds<DiscardHabit, { DiscardHabit::COUNT }>;
pub type GambleOdds = HabitOdds<GambleHabit, { GambleHabit::COUNT }>;

impl<H: VariantArray + Copy, const N: usize> HabitOdds<H, N> {
    pub const NONE: Self = HabitOdds([0.0; N], PhantomData);

    fn favouring(habit: usize) -> Self {
        HabitOdds(
            std::array::from_fn(|other| if other == habit { USUAL } else { (1.0 - USUAL) / (N - 1) as f32 }),
            PhantomData,
        )
    }

    #[inline]
    pub fn mean(&self, values: &[f32; N]) -> f32 {
        self.0.iter().zip(values).map(|(odds, value)| odds * value).sum()
    }

    /// Takes in a move with these likelihoods, which are above 0, and gives its probability.
    #[inline]
    pub fn update(&mut self, likelihoods: &[f32; N]) -> f32 {
        let total = self.mean(likelihoods);
        // No habit is ruled out for good, which also keeps the numbers from turning denormal.
        self.0
            .iter_mut()
            .zip(likelihoods)
            .for_each(|(odds, likelihood)| *odds = (*odds * likelihood / total).max(1e-5));
        total
    }

    #[inline]
    pub fn add(&mut self, other: &Self, weight: f32) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, odds)| *sum += weight * odds);
    }

    pub fn likeliest(&self) -> H {
        H::VARIANTS[(0..N).fold(0, |best, habit| if self.0[habit] > self.0[best] { habit } else { best })]
    }

    pub fn draw(&self, rng: &mut SplitMix) -> H {
        H::VARIANTS[index_at(&self.0, rng.unit() as f32)]
    }
}

/// The rules of the family, and two by which bots that count choose among ties in ways that we do not follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray)]
pub enum DiscardHabit {
    Chop,
    Oldest,
    Newest,
    Trash,
    Random,
    /// Any card with the best odds of being trash.
    Useless,
    /// Any card with the least odds of doing harm.
    Safest,
}

impl From<DiscardRule> for DiscardHabit {
    fn from(rule: DiscardRule) -> DiscardHabit {
        DiscardHabit::VARIANTS[rule as usize]
    }
}

impl DiscardHabit {
    /// The nearest rule of the family.
    pub fn rule(self) -> DiscardRule {
        DiscardRule::VARIANTS.get(self as usize).copied().unwrap_or(DiscardRule::Trash)
    }
}

impl DiscardOdds {
    pub const PRIOR: DiscardOdds = HabitOdds([0.3, 0.25, 0.1, 0.15, 0.1, 0.05, 0.05], PhantomData);

    pub fn mostly(habit: DiscardHabit) -> DiscardOdds {
        HabitOdds::favouring(habit as usize)
    }
}

/// When a card is played that is not known or told to be playable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray)]
pub enum GambleHabit {
    Never,
    /// At any odds, once the deck is nearly out.
    Late,
    /// Likewise, and on the last life too.
    Desperate,
    Sure,
    Likely,
    Bold,
    /// On the last life too.
    Reckless,
}

impl GambleHabit {
    /// The least odds that it takes in mid-game.
    pub fn least_odds(self) -> Option<f32> {
        match self {
            GambleHabit::Never | GambleHabit::Late | GambleHabit::Desperate => None,
            GambleHabit::Sure => Some(0.8),
            GambleHabit::Likely => Some(0.6),
            GambleHabit::Bold => Some(0.45),
            GambleHabit::Reckless => Some(0.25),
        }
    }

    /// The nearest setting of the family.
    pub fn rule(self) -> Gamble {
        match self {
            GambleHabit::Late => Gamble::Late,
            GambleHabit::Desperate => Gamble::Desperate,
            habit => habit.least_odds().map_or(Gamble::Never, |odds| Gamble::AtOdds(odds.into())),
        }
    }

    /// For each habit, how likely it is to play a card of these odds. The step is soft, as our odds are not quite its.
    #[inline]
    pub fn chances(odds: f32, table: &Table) -> [f32; GambleHabit::COUNT] {
        std::array::from_fn(|index| match (GambleHabit::VARIANTS[index], table.lives_left()) {
            (GambleHabit::Desperate, _) if odds > 0.0 && table.deck_left() <= 1 => 0.85,
            (habit, 1) if habit != GambleHabit::Reckless => 0.0,
            (GambleHabit::Late, _) if odds > 0.0 => {
                [0.85, 0.2, 0.2, 0.2].get(table.deck_left()).copied().unwrap_or(0.0)
            }
            (habit, _) => habit.least_odds().map_or(0.0, |least| (0.5 + (odds - least) * 4.0 / least).clamp(0.0, 0.9)),
        })
    }
}

impl GambleOdds {
    pub const PRIOR: GambleOdds = HabitOdds([0.38, 0.27, 0.05, 0.1, 0.13, 0.06, 0.01], PhantomData);

    pub fn mostly(habit: GambleHabit) -> GambleOdds {
        HabitOdds::favouring(habit as usize)
    }
}

/// What a partner can count out about its hand, as far as we see the cards that it sees.
#[derive(Clone, Copy)]
pub struct CountedHand {
    pub playable: [f32; MAX_HAND],
    /// Cards that counting proves playable, or trash.
    pub sure_plays: SlotSet,
    pub sure_trash: SlotSet,
    /// For each habit, the cards that it may discard when none is known to be trash.
    pub discards: [SlotSet; DiscardHabit::COUNT],
}

impl CountedHand {
    /// `unseen` are the copies that are in neither a third hand nor the open.
    #[inline]
    pub fn new(hand: &HandFacts, unseen: Copies, table: &Table) -> CountedHand {
        let (mut playable, mut trash, mut safety) = ([0.0; MAX_HAND], [0.0; MAX_HAND], [0.0; MAX_HAND]);
        for index in hand.all.iter() {
            let total = unseen.count(hand.masks[index]).max(1) as f32;
            let chance = |set: CardSet| unseen.count(hand.masks[index] & set) as f32 / total;
            (playable[index], trash[index]) = (chance(table.playable()), chance(table.trash()));
            safety[index] = 0.5 * trash[index] - chance(table.critical());
        }
        let near = |odds: &[f32; MAX_HAND], least: f32| SlotSet::matching(MAX_HAND, |it| odds[it] >= least) & hand.all;
        let best = |odds| near(odds, hand.all.iter().map(|index| odds[index]).fold(f32::MIN, f32::max) - TIE);
        let by_habit = |index| match DiscardHabit::VARIANTS[index] {
            DiscardHabit::Useless => best(&trash),
            DiscardHabit::Safest => best(&safety),
            habit => habit.rule().choose(hand, Marks::default()).map_or(hand.all, SlotSet::of),
        };
        let discards = std::array::from_fn(by_habit);
        CountedHand { playable, sure_plays: near(&playable, 1.0), sure_trash: near(&trash, 1.0), discards }
    }

    /// The cards with the best odds of playing, and those odds.
    #[inline]
    pub fn boldest(&self) -> (SlotSet, f32) {
        let best = self.playable.iter().copied().fold(0.0, f32::max);
        (SlotSet::matching(MAX_HAND, |index| self.playable[index] >= (best - 0.005).max(f32::MIN_POSITIVE)), best)
    }
}
