//! The models of a partner: how it reads clues, how it gives them, and what is presumed of its other habits.

use std::sync::LazyLock;

use strum::VariantArray;

use super::habits::{DiscardHabit, DiscardOdds, GambleHabit, GambleOdds};
use crate::agent::AgentSpec;
use crate::agent::rules::family::{self, Gamble};
use crate::agent::rules::{ClueReading, DiscardRule, Focus, Obedience, Signals, Stall};

/// Shares of the prior. Own kind gets much, since its moves are the hardest to tell from slips of the others'.
const OWN_KIND_PRIOR: f32 = 0.4;
const H_GROUP_PRIOR: f32 = 0.05;
const FAMILY_PRIOR: f32 = 0.29;
const POPULAR_PRIOR: f32 = 0.03;
const UNKNOWN_PRIOR: f32 = 0.02;

/// No fewer than [`MODELS`] and one told model for each seat.
pub const MOST_MODELS: usize = 1024;

/// How a model chooses its clues.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClueStyle {
    /// By the conventions and the network of `epistemic`.
    OwnKind,
    /// By the conventions that people play.
    HGroup,
    /// As the `rules` family: whatever brings a play under its own reading.
    Signals,
    /// The unknown half of a playable card, the rank first.
    News,
    /// Anything that touches a playable card.
    Loose,
    /// No pattern that is of use.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PartnerModel {
    /// The built-in agent that it stands for, or `rules` for a setting of that family.
    pub name: &'static str,
    pub reading: ClueReading,
    pub style: ClueStyle,
    /// How likely it is to clue when a card in its sight is playable, for each such card.
    pub eagerness: f32,
    /// How likely it is to clue, and not discard, when it has nothing useful to tell.
    pub chatter: f32,
    pub discards: DiscardOdds,
    pub gambles: GambleOdds,
    pub prior: f32,
}

const LITERAL: ClueReading = ClueReading {
    focus: Focus::Literal,
    signals: Signals::All,
    obedience: Obedience::Possible,
    warnings: None,
    stall: Stall::Harmless,
    doubts: false,
};

impl PartnerModel {
    /// The model of an agent that the reader is told of.
    pub fn of(spec: &AgentSpec) -> PartnerModel {
        let name = match spec.info().name {
            "rules" => return PartnerModel::of_habits(family::habits(spec)),
            "modal" => "probability",
            "random" => "flawed",
            "epistemic" if spec.option("reasoning") != "conventions" => "probability",
            name => name,
        };
        *MODELS.iter().find(|model| model.name == name).unwrap_or(&strangers()[0])
    }

    /// With three or more, `epistemic` keeps the conventions of `h-group`.
    pub fn at_table(self, players: usize) -> PartnerModel {
        if players > 2 && self.is_own_kind() {
            PartnerModel { name: "h-group", style: ClueStyle::HGroup, ..self }
        } else {
            self
        }
    }

    pub fn is_own_kind(&self) -> bool {
        self.style == ClueStyle::OwnKind
    }

    pub fn is_h_group(&self) -> bool {
        self.style == ClueStyle::HGroup
    }

    /// Whether it keeps neither our own conventions nor those of `h-group`.
    pub fn is_stranger(&self) -> bool {
        !self.is_own_kind() && !self.is_h_group()
    }

    fn of_habits(habits: family::Habits) -> PartnerModel {
        let gamble = match habits.gamble {
            Gamble::Never => GambleHabit::Never,
            Gamble::Late => GambleHabit::Late,
            Gamble::Desperate => GambleHabit::Desperate,
            Gamble::AtOdds(0.7..) => GambleHabit::Sure,
            Gamble::AtOdds(0.52..) => GambleHabit::Likely,
            Gamble::AtOdds(_) => GambleHabit::Bold,
        };
        let (discards, gambles) = (DiscardOdds::mostly(habits.discard.into()), GambleOdds::mostly(gamble));
        PartnerModel { discards, gambles, ..PartnerModel::of_family(habits.reading, 0.0) }
    }

    /// A setting of the family, of which only the reading is known.
    pub fn of_family(reading: ClueReading, prior: f32) -> PartnerModel {
        let eagerness = match reading.focus {
            _ if reading.has_plain_clues() => 0.85,
            Focus::All => 0.6,
            Focus::Possible => 0.85,
            _ => 0.8,
        };
        PartnerModel {
            name: "rules",
            reading,
            style: ClueStyle::Signals,
            eagerness,
            chatter: 0.01,
            discards: reading.warnings.map_or(DiscardOdds::PRIOR, |rule| DiscardOdds::mostly(rule.into())),
            gambles: GambleOdds::PRIOR,
            prior,
        }
    }
}

/// Own kind comes first, and `h-group` next. Neighbours in the list read clues alike, so that a run of unlikely ones can be merged.
pub static MODELS: LazyLock<Vec<PartnerModel>> = LazyLock::new(|| models(simplest));

/// As [`MODELS`], with only the family's broad kinds.
pub static FEW_MODELS: LazyLock<Vec<PartnerModel>> = LazyLock::new(|| {
    models(|reading| ClueReading {
        focus: reading.focus,
        warnings: reading.warnings.and(Some(DiscardRule::Chop)),
        ..LITERAL
    })
});

/// `merge` gives the reading that stands for a reading of the family.
fn models(merge: fn(ClueReading) -> ClueReading) -> Vec<PartnerModel> {
    use {ClueStyle::*, DiscardHabit as D, GambleHabit as G};
    let literal = |name, style, eagerness, chatter, discards, gambles, prior| PartnerModel {
        name,
        reading: LITERAL,
        style,
        eagerness,
        chatter,
        discards: DiscardOdds::mostly(discards),
        gambles: GambleOdds::mostly(gambles),
        prior,
    };
    let own_kind = PartnerModel {
        reading: ClueReading { focus: Focus::Chop, warnings: Some(DiscardRule::Chop), ..LITERAL },
        ..literal("epistemic", OwnKind, 0.4, 0.0, D::Chop, G::Late, OWN_KIND_PRIOR)
    };
    // Until it shows otherwise, a partner that fits no model may take any touched card for a play.
    let unknown = PartnerModel {
        reading: ClueReading { focus: Focus::All, doubts: true, ..LITERAL },
        discards: DiscardOdds::PRIOR,
        gambles: GambleOdds::PRIOR,
        ..literal("unknown", Unknown, 0.0, 0.5, D::Random, G::Never, UNKNOWN_PRIOR)
    };
    let mut models = vec![
        own_kind,
        PartnerModel { name: "h-group", style: HGroup, prior: H_GROUP_PRIOR, ..own_kind },
        unknown,
        literal("iggi", News, 0.95, 0.02, D::Oldest, G::Never, 0.03),
        literal("piers", News, 0.95, 0.25, D::Oldest, G::Likely, 0.03),
        literal("outer", News, 0.95, 0.85, D::Random, G::Never, 0.03),
        literal("van-den-bergh", News, 0.95, 0.85, D::Useless, G::Likely, 0.03),
        literal("internal", Loose, 0.95, 0.85, D::Random, G::Never, 0.03),
        literal("probability", Loose, 0.4, 0.8, D::Safest, G::Sure, 0.04),
        literal("flawed", Unknown, 0.0, 0.9, D::Oldest, G::Reckless, 0.01),
    ];
    let family = family_readings(merge);
    let total: f32 = family.iter().map(|(_, weight)| weight).sum();
    models.extend(
        family.iter().map(|&(reading, weight)| PartnerModel::of_family(reading, FAMILY_PRIOR * weight / total)),
    );
    // Settings near well-known public bots are met far more often than their share of the family.
    let popular = |focus, obedience, warnings, discards, gambles| {
        let reading = ClueReading { focus, obedience, warnings, stall: Stall::Oldest, doubts: true, ..LITERAL };
        let (discards, gambles) = (DiscardOdds::mostly(discards), GambleOdds::mostly(gambles));
        PartnerModel { discards, gambles, ..PartnerModel::of_family(reading, POPULAR_PRIOR) }
    };
    models.extend([
        popular(Focus::All, Obedience::Blind, None, D::Oldest, G::Never),
        popular(Focus::All, Obedience::Blind, Some(DiscardRule::Oldest), D::Oldest, G::Desperate),
        popular(Focus::Possible, Obedience::Possible, Some(DiscardRule::Trash), D::Trash, G::Late),
    ]);
    models
}

/// The models that are left once it has given up its own conventions, as a partner of its own kind then has too.
pub fn other_kinds(players: usize) -> &'static [PartnerModel] {
    // People stray from `h-group` and go on with it.
    &MODELS[usize::from(players == 2)..]
}

/// The models that keep no conventions of ours. That of a partner which fits no other comes first.
pub fn strangers() -> &'static [PartnerModel] {
    &MODELS[2..]
}

/// Every reading of the `rules` family that differs from the others, weighed by how common such bots are.
fn family_readings(merge: fn(ClueReading) -> ClueReading) -> Vec<(ClueReading, f32)> {
    let warnings = [
        (None, 0.5),
        (Some(DiscardRule::Chop), 0.2),
        (Some(DiscardRule::Oldest), 0.12),
        (Some(DiscardRule::Trash), 0.12),
        (Some(DiscardRule::Newest), 0.06),
    ];
    let mut readings = Vec::new();
    for &focus in Focus::VARIANTS {
        for (signals, common) in
            [(Signals::All, 0.6), (Signals::NotFives, 0.1), (Signals::Ranks, 0.1), (Signals::Colours, 0.2)]
        {
            for &obedience in Obedience::VARIANTS {
                for (warnings, share) in warnings {
                    for (doubts, stall) in
                        [false, true].into_iter().flat_map(|it| Stall::VARIANTS.iter().map(move |&stall| (it, stall)))
                    {
                        let reading = ClueReading { focus, signals, obedience, warnings, stall, doubts };
                        let same = merge(reading);
                        match readings.iter_mut().rev().find(|(other, _)| *other == same) {
                            Some((_, weight)) => *weight += common * share,
                            None => readings.push((same, common * share)),
                        }
                    }
                }
            }
        }
    }
    readings
}

/// Drops the habits that make no difference, or too little to be worth a model.
fn simplest(reading: ClueReading) -> ClueReading {
    match reading.focus {
        Focus::Literal => ClueReading { warnings: reading.warnings, stall: reading.stall, ..LITERAL },
        Focus::Possible => ClueReading { obedience: Obedience::Possible, doubts: false, ..reading },
        // Only a bot that is told of several cards at once often has one to doubt.
        Focus::All => reading,
        _ => ClueReading { doubts: false, ..reading },
    }
}
