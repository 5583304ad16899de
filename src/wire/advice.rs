//! Advice and agents as messages.

use super::pb;
use crate::{
    agent::{
        AGENTS, Advice, AgentSpec, DEFAULT_ADVISER, DEFAULT_AGENT, OptionInfo, RankedMove, Reading, Reason, ReasonKind,
        Stance, Takes,
    },
    formats::hle,
    game::{Card, CardSet, Table, Wording},
};

pub fn recommendation(advice: Advice, table: &Table, agent: &AgentSpec, wording: &Wording) -> pb::RecommendResponse {
    let prior = advice.reading.as_ref().and_then(|reading| reading.prior);
    pb::RecommendResponse {
        cards: cards(&advice, table),
        partners: partners(&advice, wording),
        moves: advice.moves.into_iter().map(|ranked| ranked_move(ranked, table, wording)).collect(),
        seat: Some(advice.seat as u32),
        turn: table.turn() as u32,
        agent: agent.to_string(),
        agent_version: agent.info().version,
        cut_short: false,
        prior: prior.map(|it| it.to_string()).unwrap_or_default(),
    }
}

pub fn ranked_move(ranked: RankedMove, table: &Table, wording: &Wording) -> pb::RankedMove {
    pb::RankedMove {
        r#move: Some(ranked.action.into()),
        text: wording.without_names().say(&ranked.action.phrase(table)),
        value: Some(ranked.value),
        reasons: ranked.reasons.into_iter().map(|it| reason(it, wording)).collect(),
        expected_score: ranked.expected_score,
        std_error: ranked.std_error,
        probability: ranked.probability,
        hle_action: Some(hle::action_number(table.rules(), table.to_move(), ranked.action) as u32),
    }
}

pub fn partners(advice: &Advice, wording: &Wording) -> Vec<pb::PartnerReadings> {
    let reading =
        |Reading { model, probability, text }| pb::PartnerReading { model, probability, text: wording.say(&text) };
    let partner = |(seat, readings): &(usize, Vec<Reading>)| pb::PartnerReadings {
        seat: Some(*seat as u32),
        readings: readings.iter().cloned().map(reading).collect(),
    };
    advice.reading.iter().flat_map(|reading| &reading.partners).map(partner).collect()
}

pub fn cards(advice: &Advice, table: &Table) -> Vec<pb::CardOdds> {
    let card = |(index, odds): (usize, &Vec<_>)| {
        let pb::BelievedOdds { playable, trash, critical, identities } = summed(odds.clone(), table);
        let believed = advice.reading.as_ref().map(|reading| summed(reading.believed[index].clone(), table));
        pb::CardOdds { slot: index as u32 + 1, playable, trash, critical, identities, believed }
    };
    advice.odds.iter().enumerate().map(card).collect()
}

fn summed(mut odds: Vec<(Card, f64)>, table: &Table) -> pb::BelievedOdds {
    odds.sort_by(|a, b| b.1.total_cmp(&a.1));
    let weight = |set: CardSet| odds.iter().filter(|(card, _)| set.contains(*card)).fold(0.0, |sum, (_, p)| sum + p);
    // Dividing by the total makes a certainty exactly 1, whatever the rounding.
    let chance = |set| Some(weight(set) / weight(table.variant().cards()));
    let identity = |&(card, probability): &(Card, f64)| pb::IdentityOdds {
        identity: Some(card.into()),
        text: table.variant().card_code(card),
        probability,
    };
    pb::BelievedOdds {
        playable: chance(table.playable()),
        trash: chance(table.trash()),
        critical: chance(table.critical()),
        identities: odds.iter().map(identity).collect(),
    }
}

pub fn reason(reason: Reason, wording: &Wording) -> pb::Reason {
    let kind = match reason.kind {
        ReasonKind::Known => pb::ReasonKind::Known,
        ReasonKind::Probable => pb::ReasonKind::Probable,
        ReasonKind::Believed => pb::ReasonKind::Believed,
    };
    pb::Reason {
        kind: kind.into(),
        text: wording.say(&reason.text),
        formula: reason.formula.unwrap_or_default(),
        against: reason.stance == Stance::Against,
    }
}

/// The agents that can take a seat.
pub fn agents() -> pb::ListAgentsResponse {
    let option = |option: &OptionInfo| pb::AgentOption {
        name: option.key.to_owned(),
        description: option.summary.to_owned(),
        values: option.values.iter().map(|&value| value.to_owned()).collect(),
        takes_number: matches!(option.takes, Takes::Number { .. }),
    };
    let seated = AGENTS.iter().filter(|info| info.name.parse().is_ok_and(|spec: AgentSpec| !spec.has_full_sight()));
    let agents = seated.map(|info| pb::AgentInfo {
        name: info.name.to_owned(),
        version: info.version,
        description: info.summary.to_owned(),
        options: info.options.iter().map(option).collect(),
    });
    pb::ListAgentsResponse {
        agents: agents.collect(),
        default_agent: DEFAULT_AGENT.to_owned(),
        default_adviser: DEFAULT_ADVISER.to_owned(),
    }
}
