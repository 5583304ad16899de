//! Advice and agents as messages.

use super::pb;
use crate::{
    agent::{
        AGENTS, Advice, AgentSpec, DEFAULT_ADVISER, DEFAULT_AGENT, OptionInfo, RankedMove, Reason, ReasonKind, Takes,
    },
    formats::hle,
    game::{Card, CardSet, Table},
};

pub fn recommendation(advice: Advice, table: &Table, agent: &AgentSpec) -> pb::RecommendResponse {
    pb::RecommendResponse {
        moves: advice.moves.into_iter().map(|ranked| ranked_move(ranked, table)).collect(),
        cards: cards(advice.odds, table),
        seat: Some(advice.seat as u32),
        turn: table.turn() as u32,
        agent: agent.to_string(),
        agent_version: agent.info().version,
    }
}

/// Drops all but the ranking, which is what a label needs.
pub fn without_reasons(mut advice: Advice) -> Advice {
    advice.odds.clear();
    advice.moves.iter_mut().for_each(|ranked| ranked.reasons.clear());
    advice
}

pub fn ranked_move(ranked: RankedMove, table: &Table) -> pb::RankedMove {
    pb::RankedMove {
        r#move: Some(ranked.action.into()),
        text: ranked.action.text(table.variant()),
        value: Some(ranked.value),
        reasons: ranked.reasons.into_iter().map(Into::into).collect(),
        expected_score: ranked.expected_score,
        std_error: ranked.std_error,
        hle_action: Some(hle::action_number(table.rules(), table.to_move(), ranked.action) as u32),
    }
}

pub fn cards(odds: Vec<Vec<(Card, f64)>>, table: &Table) -> Vec<pb::CardOdds> {
    (1..).zip(odds).map(|(slot, odds)| card_odds(slot, odds, table)).collect()
}

fn card_odds(slot: u32, mut odds: Vec<(Card, f64)>, table: &Table) -> pb::CardOdds {
    odds.sort_by(|a, b| b.1.total_cmp(&a.1));
    let weight = |set: CardSet| odds.iter().filter(|(card, _)| set.contains(*card)).fold(0.0, |sum, (_, p)| sum + p);
    // Dividing by the total makes a certainty exactly 1, whatever the rounding.
    let chance = |set| Some(weight(set) / weight(table.variant().cards()));
    let identity = |&(card, probability): &(Card, f64)| pb::IdentityOdds {
        identity: Some(card.into()),
        text: table.variant().card_code(card),
        probability,
    };
    pb::CardOdds {
        slot,
        playable: chance(table.playable()),
        trash: chance(table.trash()),
        critical: chance(table.critical()),
        identities: odds.iter().map(identity).collect(),
    }
}

impl From<Reason> for pb::Reason {
    fn from(reason: Reason) -> Self {
        let kind = match reason.kind {
            ReasonKind::Known => pb::ReasonKind::Known,
            ReasonKind::Probable => pb::ReasonKind::Probable,
            ReasonKind::Believed => pb::ReasonKind::Believed,
        };
        Self { kind: kind.into(), text: reason.text, formula: reason.formula.unwrap_or_default() }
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
