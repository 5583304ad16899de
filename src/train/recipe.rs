//! A recipe: the TOML file that states a network and its schedule.

use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::SHARES;
use super::partners::PartnerKind;
use crate::agent::scoring::{BLOCK_UNITS, MOST_BLOCKS};
use crate::arena::GameResult;
use crate::formats::{FormatError, toml_file};
use crate::game::{Rules, SplitMix, Variant};
use crate::text::fold;

/// Which features the network has, and which policy it plays in.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumString, strum::VariantNames,
)]
#[serde(try_from = "String")]
#[strum(serialize_all = "lowercase")]
pub enum NetworkKind {
    /// `epistemic` with its two-player conventions.
    #[default]
    Natural,
    /// `epistemic` with a `reasoning` below the conventions.
    Literal,
    /// `epistemic` beside partners that do not keep its conventions.
    Strangers,
    Hat,
    #[strum(to_string = "h-group", serialize = "hgroup")]
    HGroup,
}

impl TryFrom<String> for NetworkKind {
    type Error = String;

    fn try_from(text: String) -> Result<NetworkKind, String> {
        let known = <NetworkKind as strum::VariantNames>::VARIANTS;
        fold(&text).parse().map_err(|_| format!("there is no such network; {}", crate::text::suggest(&text, known)))
    }
}

/// The keys of the file, with their defaults.
#[derive(Clone, Debug, SmartDefault, Serialize, Deserialize)]
#[serde(default)]
pub struct Recipe {
    /// Which features and policy.
    pub network: NetworkKind,
    /// Fixes the deals, the first weights and every draw.
    #[default = "tuning"]
    pub seed: String,
    /// Each game draws one of these, and one of the `variants`. A value that is listed twice is drawn twice as often.
    #[default(vec![2])]
    players: Vec<u8>,
    #[default(vec![Variant::Standard])]
    variants: Vec<Variant>,
    /// The fraction of games that have only one life.
    one_life: f64,
    /// With none, the network plays every seat; with some, one.
    pub partners: Vec<PartnerKind>,
    /// The fraction of games in which each seat draws its own partner.
    #[default = 0.2]
    pub mixed_tables: f64,
    /// Rounded up to whole steps.
    #[default = 1_000_000]
    pub games: u64,
    /// The games in one step of the optimiser: a multiple of 16.
    #[default = 128]
    pub step_games: u64,
    /// 64 or 128, for the network and its critic. `strangers` does not use it.
    #[default(BLOCK_UNITS)]
    pub hidden_units: usize,
    /// The games between checkpoints. It does not change the result.
    #[default = 100_000]
    pub checkpoint_games: u64,
    /// Adam's first rate. It falls linearly to 0.
    #[default = 0.004]
    pub learning_rate: f32,
    /// The first weight of the entropy bonus. It falls likewise.
    #[default = 0.03]
    pub entropy_weight: f32,
    /// The points by which a strike-out counts as worse than its score of 0.
    pub strikeout_cost: f32,
}

impl Recipe {
    pub fn read(text: &str) -> Result<Recipe, FormatError> {
        let recipe: Recipe = toml_file::read(toml_file::parse(text)?)?;
        recipe.check().map_err(|(key, cause)| FormatError(format!("`{key}` is wrong: {cause}")))?;
        Ok(recipe)
    }

    fn check(&self) -> Result<(), (&'static str, String)> {
        let demands = [
            ("players", !self.players.is_empty(), "list at least one table size"),
            ("variants", !self.variants.is_empty(), "list at least one variant"),
            ("players", self.network != NetworkKind::Hat || !self.players.contains(&2), "the hat code needs 3 or more"),
            (
                "players",
                self.network != NetworkKind::Natural || self.players.iter().all(|&players| players == 2),
                "the network `natural` is for 2; larger tables play by `h-group`",
            ),
            ("partners", self.partners.iter().all(|kind| kind.weight > 0), "give each a weight of 1 or more"),
            ("partners", self.network != NetworkKind::Strangers || !self.partners.is_empty(), "list some strangers"),
            (
                "partners",
                self.partners.iter().all(|kind| (0.0..=1.0).contains(&kind.variation_rate)),
                "`variation_rate` is from 0 to 1",
            ),
            ("one_life", (0.0..=1.0).contains(&self.one_life), "give a fraction from 0 to 1"),
            ("mixed_tables", (0.0..=1.0).contains(&self.mixed_tables), "give a fraction from 0 to 1"),
            ("games", self.games > 0, "give 1 or more"),
            (
                "step_games",
                (1..=1 << 20).contains(&self.step_games) && self.step_games.is_multiple_of(SHARES),
                "give a multiple of 16, up to 1,048,576",
            ),
            ("hidden_units", (1..=MOST_BLOCKS).any(|it| it * BLOCK_UNITS == self.hidden_units), "give 64 or 128"),
            ("checkpoint_games", self.checkpoint_games > 0, "give 1 or more"),
            (
                "learning_rate",
                (f32::MIN_POSITIVE..=1.0).contains(&self.learning_rate),
                "give a number above 0, up to 1",
            ),
            ("entropy_weight", (0.0..=1.0).contains(&self.entropy_weight), "give a number from 0 to 1"),
            ("strikeout_cost", (-100.0..=100.0).contains(&self.strikeout_cost), "give a number from -100 to 100"),
        ];
        if let Some((key, _, fix)) = demands.iter().find(|demand| !demand.1) {
            return Err((key, (*fix).to_owned()));
        }
        for (&variant, &players) in self.variants.iter().flat_map(|it| std::iter::repeat(it).zip(&self.players)) {
            Rules::new(variant, players).validate().map_err(|cause| ("players", cause.to_string()))?;
        }
        for kind in &self.partners {
            for alternative in 0..=kind.agent.matches('|').count() {
                let spec = kind.with(|count| alternative.min(count - 1));
                spec.and_then(|spec| spec.policy()).map_err(|cause| ("partners", cause.to_string()))?;
            }
        }
        Ok(())
    }

    /// Tells a checkpoint of this recipe from another's.
    pub fn hash(&self) -> u64 {
        let settings = Recipe { checkpoint_games: 0, ..self.clone() };
        xxhash_rust::const_xxh3::xxh3_64(format!("{settings:?}").as_bytes())
    }

    pub fn rng(&self, stream: u64) -> SplitMix {
        SplitMix::new(xxhash_rust::const_xxh3::xxh3_64(self.seed.as_bytes()), stream)
    }

    pub fn is_checkpoint(&self, step: u64) -> bool {
        step.is_multiple_of(self.checkpoint_games.div_ceil(self.step_games))
    }

    pub fn reward(&self, result: &GameResult) -> f32 {
        f32::from(result.score) - self.strikeout_cost * f32::from(result.struck_out)
    }

    pub fn draw_rules(&self, rng: &mut SplitMix) -> Rules {
        let rules =
            Rules::new(self.variants[rng.below(self.variants.len())], self.players[rng.below(self.players.len())]);
        if self.one_life > 0.0 && rng.unit() < self.one_life { Rules { lives: 1, ..rules } } else { rules }
    }
}
