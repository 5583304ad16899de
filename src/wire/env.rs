//! Environments as messages. The Python extension compiles this file too, so it uses nothing from `store` up.

use super::{pb, rules};
use crate::{
    arena::environment::{Batch, Setup},
    formats::hle,
    game::Seed,
    request::{NewEnvironment, Result, fields},
};

pub fn seed(text: String) -> Option<Seed> {
    fields::given(text).map(Seed::new)
}

pub fn new_environment(request: pb::CreateEnvRequest) -> Result<NewEnvironment> {
    let rules = rules::decode(&request.rules.unwrap_or_default(), request.seats.len())?;
    let partners = match request.seats.as_slice() {
        [] => vec![None; rules.players.into()],
        seats => seats.iter().map(|player| fields::agent(&player.agent)).collect::<Result<_>>()?,
    };
    Ok(NewEnvironment {
        setup: Setup { rules, partners, games: request.games.max(1) as usize, all_seats: request.all_seats },
        seed: seed(request.seed),
        request_id: fields::given(request.request_id),
    })
}

pub fn created(env_id: String, setup: &Setup, stepped: (Batch, u64)) -> pb::CreateEnvResponse {
    pb::CreateEnvResponse { env_id, batch: Some(batch(stepped)), ..described(setup) }
}

/// The rules and sizes of an environment.
pub fn described(setup: &Setup) -> pb::CreateEnvResponse {
    pb::CreateEnvResponse {
        rules: Some(setup.rules.into()),
        observation_size: hle::observation_bits(&setup.rules) as u32,
        action_count: hle::action_count(&setup.rules) as u32,
        own_seats: setup.own_seats().map(|seat| seat as u32).collect(),
        ..Default::default()
    }
}

pub fn batch((batch, next_step): (Batch, u64)) -> pb::EnvBatch {
    pb::EnvBatch {
        next_step,
        observations: batch.observations,
        legal_actions: batch.legal_actions,
        to_move: batch.to_move,
        rewards: batch.rewards,
        done: batch.done,
        final_observations: batch.final_observations,
        final_scores: batch.final_scores,
        final_stack_sums: batch.final_stack_sums,
        skipped_games: Some(batch.skipped_games),
    }
}
