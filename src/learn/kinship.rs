//! Fitting what each sign says of a partner's kind: logistic regression, on games of `epistemic` as it plays by the fit.

use std::sync::Arc;

use rayon::prelude::*;

use crate::agent::epistemic::Mixture;
use crate::agent::lineup::{Lineup, Occupant, Seats};
use crate::agent::partners::kinship::{Kind, LAYOUT};
use crate::agent::scoring::float::FloatNetwork;
use crate::agent::scoring::{BLOCK_UNITS, Feature, write_weights};
use crate::agent::{AgentSpec, Player, Policy};
use crate::arena::EvaluationError;
use crate::game::Seed;
use crate::train::{Learner, PartnerKind, Recipe, TrainError};

/// One game for so many of the recipe's.
const GAMES_A_GAME: u64 = 40;
const GAMES_A_STEP: u64 = 32;
const RATE: f32 = 0.08;
/// The shares of tables of its own kind and of `h-group`, which are the prior odds. The rest are the recipe's strangers.
const OWN_KIND: f64 = 0.38;
const H_GROUP: f64 = 0.08;
/// The share of games in which the seat is only advised, and its moves are by one of its partners' kind.
const ADVISED: f64 = 0.3;
/// People slip more often than bots do. These are percentages, for tables that it plays at and for those that it advises.
const SLIPS: [[u8; 4]; 2] = [[0, 0, 3, 6], [3, 6, 10, 15]];
/// Later turns count for less, since the first decide how it plays.
const EARLY_TURNS: f32 = 16.0;

/// A feature, and the slope for each kind.
type Slope = (Feature, [f32; 3]);

/// Gives the weights file. It plays beside the recipe's partners, with the networks for strangers that are shipped.
pub fn fit_kinship(recipe: &Recipe) -> Result<Vec<u8>, TrainError> {
    let mut learner = Learner::of(FloatNetwork::random(LAYOUT.count, BLOCK_UNITS, &mut recipe.rng(0)).zeroed());
    let (steps, mut gradient) = ((recipe.games / GAMES_A_GAME).div_ceil(GAMES_A_STEP), learner.model.zeroed());
    for step in 0..steps {
        let (weights, numbers) = (Arc::new(learner.model.clone()), step * GAMES_A_STEP..(step + 1) * GAMES_A_STEP);
        let games: Vec<_> = numbers.into_par_iter().map(|it| play(recipe, it, &weights)).collect::<Result<_, _>>()?;
        for (feature, slopes) in games.into_iter().flatten() {
            gradient.rows[usize::from(feature) + 1].0.iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += slope);
        }
        learner.step(RATE * (1.02 - step as f32 / steps as f32), [&mut gradient].into_iter());
    }
    Ok(write_weights(&learner.model.quantised(), LAYOUT))
}

fn play(recipe: &Recipe, number: u64, weights: &Arc<FloatNetwork>) -> Result<Vec<Slope>, EvaluationError> {
    let (rng, plain) = (&mut recipe.rng(u64::MAX - 1 - number), AgentSpec::default());
    let rules = recipe.draw_rules(rng);
    let (players, is_advised) = (usize::from(rules.players), rng.unit() < ADVISED);
    let (own, lot, slips) = (rng.below(players), rng.unit(), SLIPS[usize::from(is_advised)][rng.below(4)]);
    // Those whom it advises are seldom of its own kind.
    let own_kind = if is_advised { OWN_KIND / 4.0 } else { OWN_KIND };
    let drawn = PartnerKind::draw(&recipe.partners, rng)?;
    let h_group: AgentSpec = "h-group".parse()?;
    let (partner, kind) = match lot {
        _ if lot < own_kind => (None, Kind::own(players)),
        _ if lot < OWN_KIND + H_GROUP => (Some(h_group.with_slips(slips)), Kind::HGroup),
        _ => (Some(drawn.spec.clone()), Kind::of(&drawn.spec, players)),
    };
    let occupant = |seat| match &partner {
        _ if seat == own && !is_advised => Ok(Occupant::Caller),
        None => Ok(Occupant::Agent(Box::new(Player::new(Box::new(Mixture::new(&plain, weights.clone())), None)))),
        Some(_) if kind == Kind::Stranger => drawn.occupant(),
        Some(partner) => Occupant::fair(partner),
    };
    let mut seats: Seats = (0..players).map(occupant).collect::<Result<_, _>>()?;
    let (mut state, mut agent) =
        (seats.start(&Seed::new("kinship").deal(rules, number)?), Mixture::new(&plain, weights.clone()));
    let mut slopes = Vec::new();
    agent.start(&state.view(own));
    while !state.table().is_over() && state.table().turn() < 3 * EARLY_TURNS as usize {
        let view = state.view(own);
        for seat in view.others(own).filter(|_| view.to_move() == own) {
            let (odds, truth) = (agent.kinship.odds(weights, seat, players), kind.certain());
            let weight = (EARLY_TURNS / (view.turn() + 1) as f32).min(1.0).powi(2);
            let slope = |value: f32| std::array::from_fn(|kind| weight * value * (truth[kind] - odds[kind]));
            slopes.extend(agent.kinship.features(seat).map(|(feature, value)| (feature, slope(value))));
        }
        let action = seats.choose(&state).unwrap_or_else(|| agent.choose(&view, rng));
        let event = seats.make(&mut state, action)?;
        agent.observe(&event, &state.view(own));
    }
    Ok(slopes)
}
