//! Reading partners: the odds of each model of each partner, and of the own hand, given the moves so far.

mod assessment;
mod forecast;
mod h_group;
mod habits;
mod likelihood;
mod model;
mod own_hand;
mod own_kind;
mod reader;
mod reasons;
mod words;

pub use assessment::{Assessment, PartnerPicture};
pub use forecast::{Forecaster, HandForecast};
pub use h_group::HGroupReading;
pub use habits::{DiscardHabit, GambleHabit, index_at};
pub use model::{FEW_MODELS, MODELS, MOST_MODELS, PartnerModel, other_kinds, strangers};
pub use own_hand::HandOdds;
pub use reader::{ByConventions, PartnerReader, ToldModels};
pub use words::{Reading, TableReading};
