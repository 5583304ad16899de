//! The tables that a search plays out: one model for each partner, drawn by the odds.

use super::adaptive::Adaptive;
use crate::agent::lineup::Policies;
use crate::agent::partners::HandOdds;
use crate::agent::random::Random;
use crate::agent::rules::Obedience;
use crate::agent::rules::family::Habits;
use crate::agent::scoring::BesideStrangers;
use crate::agent::search::{H_GROUP, PEOPLE, Scenario};
use crate::agent::{AgentSpec, Policy};
use crate::game::{MAX_PLAYERS, Rules, SplitMix, Variant, View};

/// What stands in for a partner that fits no model.
const ERRATIC: &str = "rules:clue=all:slips=30";

/// The share of a family's draws that lack one of the model's safeguards.
const GULLIBLE_SHARE: f64 = 0.6;

/// For the game's last move. No partner moves again, so all models together need only weigh the own hand.
pub fn last_move(agent: &Adaptive, view: &View) -> Scenario {
    let policies = Policies::BySeat(vec![Box::new(Random); view.players()]);
    let hand_weights = match &agent.h_group {
        Some(reading) if agent.h_group_odds(view) > 0.5 => reading.hand_weights(&agent.strangers.0.counted),
        _ => agent.strangers.0.hand_weights(view),
    };
    Scenario { policies, hand_weights: Some(hand_weights), ..Scenario::self_play(&Random) }
}

/// Every seat plays `h-group`. Each partner's copy goes through the game again, in each world.
pub fn h_group(agent: &Adaptive, view: &View) -> Scenario {
    let policies = Policies::BySeat(vec![Box::new(agent.as_h_group(view)); view.players()]);
    let params =
        Some(if agent.h_group.as_ref().is_some_and(|reading| reading.has_strayed) { &PEOPLE } else { &H_GROUP });
    let hand_weights = agent.h_group.as_ref().map(|reading| reading.hand_weights(&HandOdds::by_counting(view)));
    Scenario { policies, hand_weights, can_judge: can_judge(view), params, ..Scenario::self_play(&Random) }
}

/// The critics know too little of other games than the standard one.
pub fn can_judge(view: &View) -> bool {
    let essentials = |it: &Rules| (it.hand_size, it.max_clue_tokens, it.lives, it.keep_score);
    view.variant().is_like_standard()
        && essentials(view.rules()) == essentials(&Rules::new(Variant::Standard, view.rules().players))
}

/// Up to `count` scenarios, whose shares add up to `count`.
pub fn draw(agent: &Adaptive, view: &View, count: usize, rng: &mut SplitMix) -> Vec<Scenario> {
    let (reader, offset) = (&agent.strangers.0, rng.unit() as f32);
    // Each draw of the family has habits of its own.
    let is_of_family = |models: &[usize; MAX_PLAYERS]| {
        view.others(view.seat()).any(|seat| reader.models[models[seat]].model.name == "rules")
    };
    let mut tables: Vec<([usize; MAX_PLAYERS], usize)> = Vec::new();
    for number in 0..count {
        // Even steps through the odds miss no likely model, and one point for all seats keeps partners alike.
        let mut models = [0; MAX_PLAYERS];
        let point = (number as f32 + offset) / count as f32;
        view.others(view.seat()).for_each(|seat| models[seat] = reader.model_at(seat, point));
        match tables.last_mut() {
            Some((last, share)) if *last == models && !is_of_family(&models) => *share += 1,
            _ => tables.push((models, 1)),
        }
    }
    tables.iter().map(|(models, share)| Scenario { share: *share, ..scenario(agent, view, models, rng) }).collect()
}

fn scenario(agent: &Adaptive, view: &View, models: &[usize; MAX_PLAYERS], rng: &mut SplitMix) -> Scenario {
    let reader = &agent.strangers.0;
    if view.others(view.seat()).all(|seat| reader.models[models[seat]].model.is_own_kind()) {
        return Scenario::self_play(&agent.natural);
    }
    if view.others(view.seat()).all(|seat| reader.models[models[seat]].model.is_h_group()) {
        return h_group(agent, view);
    }
    let partner = |seat: usize| -> (String, Box<dyn Policy>) {
        let tracked = &reader.models[models[seat]];
        let name = match tracked.model.name {
            name if tracked.model.is_own_kind() => return (name.to_owned(), Box::new(agent.natural)),
            "rules" => {
                let habits = reader.partners[seat].fits[models[seat]].shown.draw(tracked.model.reading, rng);
                return (habits.to_string(), more_gullible(habits, rng).policy_with(tracked.marks, view));
            }
            "unknown" => ERRATIC,
            name => name,
        };
        let policy = name.parse().and_then(|spec: AgentSpec| spec.policy());
        let mut policy = policy.expect("the tests check that every model names an agent");
        agent.history.replay(view).feed(&mut *policy);
        (name.to_owned(), policy)
    };
    let (names, mut policies): (Vec<_>, Vec<_>) = view.others(view.seat()).map(partner).unzip();
    let sure = reader.sure_of(view, models);
    let hand_weights = Some(sure.hand_weights(view));
    let resembled = std::array::from_fn(|seat| {
        seat != view.seat() && ["rules", "unknown"].contains(&reader.models[models[seat]].model.name)
    });
    policies.insert(0, Box::new(BesideStrangers(sure).with_critic(&names)));
    policies.rotate_right(view.seat());
    Scenario {
        policies: Policies::BySeat(policies),
        hand_weights,
        resembled,
        can_judge: can_judge(view),
        ..Scenario::self_play(&Random)
    }
}

/// A real bot is never quite its model, and a search would find the clues that are harmless only in the model.
fn more_gullible(mut habits: Habits, rng: &mut SplitMix) -> Habits {
    if rng.unit() < GULLIBLE_SHARE {
        (habits.reading.doubts, habits.reading.obedience) = (false, Obedience::Blind);
    }
    habits
}
