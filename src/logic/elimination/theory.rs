//! What has been proved so far, as steps for a derivation and as clauses for the solver.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::solver::{Clash, ClauseId, Solver};
use crate::logic::proof::{Proposition, Propositions};
use crate::logic::{Derivation, Inference, Meter, ProofStep, Signed, Stopped};

/// Bounds the literals in a derivation's hints, and so memory.
const MOST_HINTED: usize = 10_000_000;

pub struct Theory<'t> {
    pub propositions: Propositions<'t>,
    pub solver: Solver,
    /// The formula's atoms and modal parts, each with the value to try first.
    preferred: Vec<Signed>,
    /// A propositional step's premises and hints are worked out from its clauses, if it comes to be needed.
    steps: Vec<(ProofStep, Vec<ClauseId>)>,
}

impl<'t> Theory<'t> {
    /// Starts from the axioms on each modal part.
    pub fn new(propositions: Propositions<'t>) -> Self {
        let mut theory = Theory { propositions, solver: Solver::default(), preferred: Vec::new(), steps: Vec::new() };
        let mut id = 0;
        while let Some(proposition) = theory.propositions.list.get(id).cloned() {
            let it = Signed::affirming(id);
            id += 1;
            match proposition {
                Proposition::Knows(_, body) => theory.establish(vec![it], body, Inference::Truth, Vec::new()),
                Proposition::Common(group, [among, body]) => {
                    let both = theory.propositions.add(Proposition::And(vec![body, it]));
                    for agent in group {
                        let known = theory.propositions.knows(vec![agent], among, both);
                        theory.establish(vec![it], known, Inference::FixedPoint, Vec::new());
                    }
                }
                Proposition::Atom(_) => {}
                _ => continue,
            }
            // What is known needs no further world to show it.
            let is_atom = matches!(theory.propositions.list[it.term()], Proposition::Atom(_));
            theory.preferred.push(if is_atom { !it } else { it });
        }
        theory
    }

    /// Why the assumptions cannot all hold; or nothing, and the solver then has an assignment where they do.
    pub fn refute(&mut self, assumptions: &[Signed], meter: &mut Meter) -> Result<Option<Clash>, Stopped> {
        meter.spend(assumptions.len())?;
        self.solver.define(&self.propositions.list);
        self.solver.solve(assumptions, &self.preferred, meter)
    }

    /// Records a step that only other steps use, and gives its number.
    pub fn step(&mut self, given: Vec<Signed>, conclusion: Signed, rule: Inference, premises: Vec<usize>) -> usize {
        self.steps.push((ProofStep { given, conclusion, rule, premises, hints: Vec::new() }, Vec::new()));
        self.steps.len() - 1
    }

    /// As [`Theory::step`], for what a clash between `given` and the denial of `conclusion` shows.
    pub fn step_from(&mut self, clash: Clash, given: Vec<Signed>, conclusion: Signed) -> usize {
        let step = self.step(given, conclusion, Inference::Propositional, Vec::new());
        self.steps[step].1 = clash.clauses;
        step
    }

    /// Records a step, and has the solver obey it from now on.
    pub fn establish(&mut self, given: Vec<Signed>, conclusion: Signed, rule: Inference, premises: Vec<usize>) {
        self.solver.define(&self.propositions.list);
        self.solver.add_step(self.steps.len(), &given, conclusion);
        self.step(given, conclusion, rule, premises);
    }

    /// The last step, and those that it needs.
    pub fn derivation(self, meter: &mut Meter) -> Result<Derivation<'t>, Stopped> {
        let (mut pending, mut needed, mut hinted) = (vec![self.steps.len() - 1], BTreeMap::new(), 0);
        while let Some(id) = pending.pop() {
            if needed.contains_key(&id) {
                continue;
            }
            let (mut step, (premises, hints)) =
                (self.steps[id].0.clone(), self.solver.grounds(&self.steps[id].1, meter)?);
            hinted += hints.iter().map(Vec::len).sum::<usize>();
            if hinted > MOST_HINTED {
                return Err(Stopped::ProofTooLong);
            }
            step.premises.extend(premises);
            step.hints = hints;
            pending.extend(&step.premises);
            needed.insert(id, step);
        }
        // An axiom reads best just before its first use.
        let inferred = needed.iter().filter(|(_, step)| !matches!(step.rule, Inference::Truth | Inference::FixedPoint));
        let (mut steps, mut numbers) = (Vec::new(), FxHashMap::default());
        for id in inferred.flat_map(|(id, step)| step.premises.iter().chain([id])) {
            if !numbers.contains_key(id) {
                let premises = needed[id].premises.iter().map(|premise| numbers[premise]).collect();
                numbers.insert(id, steps.len());
                steps.push(ProofStep { premises, ..needed[id].clone() });
            }
        }
        Ok(Derivation { propositions: self.propositions.list, steps })
    }
}
