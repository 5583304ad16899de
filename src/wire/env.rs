//! Environments as messages. The Python extension compiles this file too, so it uses nothing from `store` up.

use super::{pb, rules};
use crate::{
    agent::ProfileFinder,
    arena::{
        environment::{Batch, EnvPartner, Inspection, Setup},
        tournament::agents_of,
    },
    formats::hle,
    game::Seed,
    request::{ErrorCode, NewEnvironment, Refusal, ResetCards, Result, fields},
};

pub fn seed(text: String) -> Option<Seed> {
    fields::given(text).map(Seed::new)
}

/// A caller in this process may seat so many `policies` of its own, by their [names](EnvPartner::name).
pub fn new_environment(request: pb::CreateEnvRequest, find: ProfileFinder, policies: u8) -> Result<NewEnvironment> {
    let partner = |name: &str| match (0..policies).map(EnvPartner::Policy).find(|it| it.name() == name) {
        None => Ok::<_, Refusal>(fields::agent(name, find)?.map(|agent| EnvPartner::BuiltIn(Box::new(agent)))),
        policy => Ok(policy),
    };
    let seats = if request.seats.is_empty() && !request.pool.is_empty() { 2 } else { request.seats.len() };
    let rules = rules::decode(&request.rules.unwrap_or_default(), seats)?;
    let nameless = || Refusal::new(ErrorCode::InvalidAgent, "`pool` holds an empty name; give a built-in agent's");
    let pool = request.pool.iter().flat_map(|name| agents_of(name));
    let pool = pool.map(|name| partner(name)?.ok_or_else(nameless)).collect::<Result<_>>()?;
    let partners = match request.seats.as_slice() {
        [] => vec![None; rules.players.into()],
        seats => seats.iter().map(|player| partner(&player.agent)).collect::<Result<_>>()?,
    };
    Ok(NewEnvironment {
        setup: Setup {
            rules,
            partners,
            pool,
            games: request.games.max(1) as usize,
            all_seats: request.all_seats,
            every_turn: request.every_turn,
            true_state: request.true_state,
            teacher: fields::agent(&request.teacher, find)?,
            shuffle_colours: request.shuffle_colours,
            greedy_input: request.greedy_input,
        },
        seed: seed(request.seed),
        request_id: fields::given(request.request_id),
    })
}

pub fn reset_cards(request: &pb::ResetRequest) -> Result<Option<ResetCards>> {
    use pb::reset_request::Cards;
    match (request.cards.clone(), request.turn) {
        (Some(Cards::FileText(file_text)), turn) => {
            Ok(Some(ResetCards::Recorded { file_text, turn: turn.max(1) as usize }))
        }
        (_, 1..) => {
            Err(Refusal::new(ErrorCode::InvalidRequest, "`turn` is a turn of a recorded game; give the game too"))
        }
        (Some(Cards::Deck(text)), _) => Ok(Some(ResetCards::Deck(text))),
        (Some(Cards::Decks(pb::EnvDecks { texts, cards })), _) => Ok(Some(ResetCards::Decks { texts, cards })),
        (None, _) => Ok(None),
    }
}

pub fn inspection(Inspection { text, file_text }: Inspection) -> pb::InspectEnvResponse {
    pb::InspectEnvResponse { text, file_text }
}

pub fn created(env_id: String, setup: &Setup, stepped: (Batch, u64)) -> pb::CreateEnvResponse {
    pb::CreateEnvResponse { env_id, batch: Some(batch(stepped)), ..described(setup) }
}

/// The rules and sizes of an environment.
pub fn described(setup: &Setup) -> pb::CreateEnvResponse {
    pb::CreateEnvResponse {
        rules: Some(setup.rules.into()),
        observation_size: setup.observation_bits() as u32,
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
        earlier_observations: batch.earlier_observations,
        earlier_counts: batch.earlier_counts,
        true_states: batch.true_states,
        teacher_actions: batch.teacher_actions,
        partners: batch.partners,
    }
}
