//! Fitting what each sign says of a partner's kind: logistic regression, on games of `epistemic` as it plays by the fit.

use std::sync::Arc;

use rayon::prelude::*;

use crate::agent::epistemic::Mixture;
use crate::agent::lineup::{Lineup, Occupant, Seats};
use crate::agent::partners::kinship::{FILES, Kind, KinshipWeights, LAYOUT, weights_for};
use crate::agent::scoring::float::FloatNetwork;
use crate::agent::scoring::{BLOCK_UNITS, Feature, write_weights};
use crate::agent::{AgentSpec, Player, Policy};
use crate::arena::EvaluationError;
use crate::game::{Game, Rules, Seed, Variant, View};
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
/// The share of those that are recorded games of people. With more, a seat that strays loses points beside bots that resemble them.
const PEOPLE: f64 = 0.06;
/// People slip more often than bots do. These are percentages, for tables that it plays at and for those that it advises.
const SLIPS: [[u8; 4]; 2] = [[0, 0, 3, 6], [3, 6, 10, 15]];
/// Later turns count for less, since the first decide how it plays.
const EARLY_TURNS: f32 = 16.0;
const FITTED_TURNS: usize = 47;

/// Which of the weights it is for, a feature, and the slope for each kind.
type Slope = (usize, Feature, [f32; 3]);

/// Gives the weights files, with their names. It plays beside the recipe's partners, with the networks for strangers that
/// are shipped. `people` are whole games of players who keep the H-Group conventions.
pub fn fit_kinship(recipe: &Recipe, people: &[Game]) -> Result<[(&'static str, Vec<u8>); 3], TrainError> {
    let zeros = FloatNetwork::random(LAYOUT.count, BLOCK_UNITS, &mut recipe.rng(0)).zeroed();
    let (mut learners, mut gradients) = (FILES.map(|_| Learner::of(zeros.clone())), FILES.map(|_| zeros.clone()));
    let steps = (recipe.games / GAMES_A_GAME).div_ceil(GAMES_A_STEP);
    let variants = Vec::from_iter(Variant::all().map(|it| it.0).filter(|it| !it.is_plain_but_for_rainbows()));
    for step in 0..steps {
        let weights = Arc::new(learners.each_ref().map(|learner| learner.model.clone()));
        let numbers = (step * GAMES_A_STEP..(step + 1) * GAMES_A_STEP).into_par_iter();
        let games = numbers.flat_map_iter(|it| [(it, &[][..]), (it + steps * GAMES_A_STEP, &variants)]);
        let games: Vec<_> =
            games.map(|(it, variants)| play(recipe, people, variants, it, &weights)).collect::<Result<_, _>>()?;
        for (which, feature, slopes) in games.into_iter().flatten() {
            let row = &mut gradients[which].rows[usize::from(feature) + 1];
            row.0.iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += slope);
        }
        for (learner, gradient) in learners.iter_mut().zip(&mut gradients) {
            learner.step(RATE * (1.02 - step as f32 / steps as f32), [gradient].into_iter());
        }
    }
    Ok([0, 1, 2].map(|which| (FILES[which], write_weights(&learners[which].model.quantised(), LAYOUT))))
}

/// What the agent's odds on its turn teach, if its partners are of this `kind`.
fn slopes(agent: &Mixture, weights: &KinshipWeights, view: &View, kind: Kind) -> Vec<Slope> {
    let (which, mut slopes) = (weights_for(view, agent.is_advising()), Vec::new());
    let weight = (EARLY_TURNS / (view.turn() + 1) as f32).min(1.0).powi(2);
    for seat in view.others(view.seat()).filter(|_| view.to_move() == view.seat()) {
        let (odds, truth) = (agent.kinship.odds(&weights[which], seat, view.players()), kind.certain());
        let slope = |value: f32| std::array::from_fn(|kind| weight * value * (truth[kind] - odds[kind]));
        slopes.extend(agent.kinship.features(seat).map(|(feature, value)| (which, feature, slope(value))));
    }
    slopes
}

fn advise_people(game: &Game, own: usize, weights: &Arc<KinshipWeights>) -> Vec<Slope> {
    let (mut agent, mut state, mut all) =
        (Mixture::new(&AgentSpec::default(), weights.clone()), *game.start(), Vec::new());
    agent.start(&state.view(own));
    for event in game.events().iter().take(FITTED_TURNS) {
        if agent.is_advising() {
            all.extend(slopes(&agent, weights, &state.view(own), Kind::HGroup));
        }
        state.redo(event);
        agent.observe(event, &state.view(own));
    }
    all
}

/// If there are `variants`, the agent plays one of those in place of the recipe's.
fn play(
    recipe: &Recipe,
    people: &[Game],
    variants: &[Variant],
    number: u64,
    weights: &Arc<KinshipWeights>,
) -> Result<Vec<Slope>, EvaluationError> {
    let (rng, plain) = (&mut recipe.rng(u64::MAX - 1 - number), AgentSpec::default());
    let mut rules = recipe.draw_rules(rng);
    if !variants.is_empty() {
        rules = Rules::new(variants[rng.below(variants.len())], rules.players.min(5));
    }
    let (players, is_advised) = (usize::from(rules.players), rng.unit() < ADVISED && variants.is_empty());
    if is_advised && !people.is_empty() && rng.unit() < PEOPLE {
        let game = &people[rng.below(people.len())];
        return Ok(advise_people(game, rng.below(game.table().players()), weights));
    }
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
    let mut all = Vec::new();
    agent.start(&state.view(own));
    while !state.table().is_over() && state.table().turn() <= FITTED_TURNS {
        let view = state.view(own);
        all.extend(slopes(&agent, weights, &view, kind));
        let action = seats.choose(&state).unwrap_or_else(|| agent.choose(&view, rng));
        let event = seats.make(&mut state, action)?;
        agent.observe(&event, &state.view(own));
    }
    Ok(all)
}
