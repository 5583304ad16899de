//! Proofs and answers as messages.

use super::pb;
use crate::{
    game::Card,
    knowledge::{Answer, GraphWorld, Value, WorldGraph},
    logic::{Model, Proof, ProofLine, ProofResult, Status},
};

impl From<Answer> for pb::AskResponse {
    fn from(answer: Answer) -> Self {
        let (truth, text) = match answer.value {
            Value::True => (pb::Truth::True, "true".to_owned()),
            Value::False => (pb::Truth::False, "false".to_owned()),
            Value::Unknown(_) => (pb::Truth::Unknown, "unknown".to_owned()),
            Value::Probability(chance) => (pb::Truth::Unspecified, chance.to_string()),
        };
        let probability = answer.value.probability();
        Self {
            text,
            truth: truth.into(),
            probability: probability
                .map(|chance| pb::Probability { fraction: chance.to_string(), value: Some(chance.to_f64()) }),
            explanation: answer.reasons,
            counterexample: answer.counterexample.into_iter().flatten().map(hand).collect(),
            dot: String::new(),
            graph: answer.graph.map(Into::into),
        }
    }
}

fn hand(cards: Vec<Card>) -> pb::Hand {
    let card = |(slot, card): (u32, Card)| pb::Card { slot, identity: Some(card.into()), ..Default::default() };
    pb::Hand { cards: (1..).zip(cards).map(card).collect() }
}

impl From<WorldGraph> for pb::WorldGraph {
    fn from(graph: WorldGraph) -> Self {
        let world = |GraphWorld { hands, facts, ruled_out }| pb::GraphWorld {
            hands: hands.into_iter().map(hand).collect(),
            facts: facts.into_iter().map(|(formula, holds)| pb::GraphFact { formula, holds }).collect(),
            ruled_out: ruled_out.unwrap_or_default(),
        };
        let edge = |(earlier, later, seat): (usize, usize, usize)| pb::GraphEdge {
            earlier: Some(earlier as u32),
            later: later as u32,
            seat: Some(seat as u32),
        };
        Self {
            worlds: graph.worlds.into_iter().map(world).collect(),
            edges: graph.edges.into_iter().map(edge).collect(),
            remarks: graph.remarks,
        }
    }
}

impl From<ProofResult> for pb::ProveResponse {
    fn from(verdict: ProofResult) -> Self {
        let validity = match verdict.status {
            Status::Valid => pb::Validity::Valid,
            Status::Contingent => pb::Validity::Contingent,
            Status::Unsatisfiable => pb::Validity::Unsatisfiable,
        };
        Self {
            validity: validity.into(),
            model: verdict.witness.map(Into::into),
            countermodel: verdict.countermodel.map(Into::into),
            proof: verdict.proof.map(Into::into),
        }
    }
}

impl From<Proof> for pb::Proof {
    fn from(proof: Proof) -> Self {
        let line = |ProofLine { formula, rule, premises, reason }| pb::ProofLine {
            formula,
            rule: rule.to_owned(),
            premises: premises.into_iter().map(|premise| premise as u32).collect(),
            reason,
        };
        Self {
            names: proof.names.into_iter().map(|(name, formula)| pb::ProofName { name, formula }).collect(),
            lines: proof.lines.into_iter().map(line).collect(),
        }
    }
}

impl From<Model> for pb::KripkeModel {
    fn from(model: Model) -> Self {
        let class =
            |worlds: Vec<usize>| pb::KripkeClass { worlds: worlds.into_iter().map(|world| world as u32).collect() };
        let relation = |(agent, classes): (String, Vec<_>)| pb::KripkeRelation {
            agent,
            classes: classes.into_iter().map(class).collect(),
        };
        Self {
            worlds: model.worlds.into_iter().map(|true_atoms| pb::KripkeWorld { true_atoms }).collect(),
            relations: model.classes.into_iter().map(relation).collect(),
        }
    }
}
