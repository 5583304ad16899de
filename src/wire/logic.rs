//! Proofs and answers as messages.

use super::pb;
use crate::logic::{Model, Status, Verdict};

impl From<Verdict> for pb::ProveResponse {
    fn from(verdict: Verdict) -> Self {
        let validity = match verdict.status {
            Status::Valid => pb::Validity::Valid,
            Status::Contingent => pb::Validity::Contingent,
            Status::Unsatisfiable => pb::Validity::Unsatisfiable,
        };
        Self {
            validity: validity.into(),
            model: verdict.witness.map(Into::into),
            countermodel: verdict.countermodel.map(Into::into),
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
