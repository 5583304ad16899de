//! The proof checker. It trusts the parser and the definitions in `proposition.rs`, and nothing that the provers do.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Derivation, Inference, ProofStep, Proposition, Propositions};
use crate::logic::{Formula, Meter, Signed, Stopped};

impl<'t> Derivation<'t> {
    /// Whether every step follows by its rule, and the last says that the formula has this truth value everywhere.
    ///
    /// # Errors
    /// The meter stopped the work.
    pub fn proves(&self, formula: &Formula<'t>, truth: bool, meter: &mut Meter) -> Result<bool, Stopped> {
        let (parts, whole) = Propositions::of(formula);
        let is_goal = |step: &ProofStep| step.given.is_empty() && step.conclusion == if truth { whole } else { !whole };
        let is_founded =
            |(id, proposition): (usize, &Proposition)| proposition.operands().iter().all(|part| part.term() < id);
        if !(self.propositions.starts_with(&parts.list)
            && self.propositions.iter().enumerate().all(is_founded)
            && self.steps.last().is_some_and(is_goal))
        {
            return Ok(false);
        }
        for (number, step) in self.steps.iter().enumerate() {
            let mut mentioned = step.given.iter().chain([&step.conclusion]).chain(step.hints.iter().flatten());
            if !(mentioned.all(|signed| signed.term() < self.propositions.len())
                && step.premises.iter().all(|&premise| premise < number)
                && self.follows(step, meter)?)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn follows(&self, step: &ProofStep, meter: &mut Meter) -> Result<bool, Stopped> {
        meter.spend(1 + step.given.len() + step.premises.len())?;
        let premises = Vec::from_iter(step.premises.iter().map(|&premise| &self.steps[premise]));
        Ok(match (step.rule, &step.given[..], self.affirmed(step.conclusion), &premises[..]) {
            (Inference::Propositional, ..) => self.by_truth_tables(step, &premises, meter)?,
            (Inference::Truth, &[known], _, []) => {
                matches!(self.affirmed(known), Some(&Proposition::Knows(_, body)) if body == step.conclusion)
            }
            (Inference::FixedPoint, &[common], _, []) => match self.affirmed(common) {
                Some(Proposition::Common(group, pair)) => {
                    self.passer(step.conclusion, *pair, common).is_some_and(|agent| group.contains(&agent))
                }
                _ => false,
            },
            (Inference::Induction, &[invariant], Some(Proposition::Common(group, pair)), _) => {
                let kept = premises.iter().filter(|premise| premise.given == [invariant]);
                kept.map(|premise| self.passer(premise.conclusion, *pair, invariant))
                    .eq(group.iter().copied().map(Some))
            }
            (
                Inference::Distribution | Inference::Introspection,
                given,
                Some(Proposition::Knows(group, body)),
                [from],
            ) => {
                // What holds in every world that the group cannot tell from one where `given` does.
                let mut certain = FxHashSet::default();
                for &condition in given {
                    certain.extend(self.affirmed(condition).and_then(|proposition| known_within(proposition, group)));
                    if step.rule == Inference::Introspection {
                        let parts = self.boolean_parts(vec![condition], meter)?;
                        let is_own =
                            |proposition| is_connective(proposition) || known_within(proposition, group).is_some();
                        certain.extend(parts.iter().all(|&id| is_own(&self.propositions[id])).then_some(condition));
                    }
                }
                from.conclusion == *body && from.given.iter().all(|condition| certain.contains(condition))
            }
            _ => false,
        })
    }

    fn affirmed(&self, signed: Signed) -> Option<&Proposition<'t>> {
        signed.is_affirmed().then(|| &self.propositions[signed.term()])
    }

    /// The agent, if `known` is `K[agent] (among -> body & carried)`, less an `among` that is `true`.
    fn passer(&self, known: Signed, [among, body]: [Signed; 2], carried: Signed) -> Option<&'t str> {
        let Proposition::Knows(group, inner) = self.affirmed(known)? else { return None };
        let both = match *self.affirmed(*inner)? {
            Proposition::Implies([condition, both]) if condition == among => both,
            _ if among == Signed::TRUE => *inner,
            _ => return None,
        };
        (group.len() == 1 && *self.affirmed(both)? == Proposition::And(vec![body, carried])).then(|| group[0])
    }

    /// The propositions that `pending` is built of, down to atoms and modal operators.
    fn boolean_parts(&self, mut pending: Vec<Signed>, meter: &mut Meter) -> Result<FxHashSet<usize>, Stopped> {
        let mut parts = FxHashSet::default();
        while let Some(signed) = pending.pop() {
            meter.spend(1)?;
            if parts.insert(signed.term()) && is_connective(&self.propositions[signed.term()]) {
                pending.extend(self.propositions[signed.term()].operands());
            }
        }
        Ok(parts)
    }

    /// Each hint, and then the step, must follow from the premises, the connectives' meanings and the hints before it.
    fn by_truth_tables(&self, step: &ProofStep, premises: &[&ProofStep], meter: &mut Meter) -> Result<bool, Stopped> {
        let disjunction = |step: &ProofStep| negated(&step.given).chain([step.conclusion]).collect::<Vec<_>>();
        let granted = Vec::from_iter(premises.iter().map(|premise| disjunction(premise)));
        let claims = [&step.hints[..], &[disjunction(step)]].concat();
        let mut known = Disjunctions::default();
        for id in self.boolean_parts(granted.iter().chain(&claims).flatten().copied().collect(), meter)? {
            let whole = Signed::affirming(id);
            match self.propositions[id] {
                Proposition::True => known.grant(vec![whole]),
                Proposition::Or(ref parts) => known.define(whole, parts.clone()),
                Proposition::And(ref parts) => known.define(!whole, negated(parts).collect()),
                Proposition::Implies([left, right]) => known.define(whole, vec![!left, right]),
                Proposition::Iff([l, r]) => {
                    let rows = [[l, r, whole], [!l, !r, whole], [l, !r, !whole], [!l, r, !whole]];
                    rows.into_iter().for_each(|row| known.grant(row.to_vec()));
                }
                Proposition::Atom(_) | Proposition::Knows(..) | Proposition::Common(..) => {}
            }
        }
        granted.into_iter().for_each(|premise| known.grant(premise));
        for claim in claims {
            if !known.refute(negated(&claim).collect(), meter)? {
                return Ok(false);
            }
            known.grant(claim);
        }
        Ok(true)
    }
}

fn is_connective(proposition: &Proposition) -> bool {
    !matches!(proposition, Proposition::Atom(_) | Proposition::Knows(..) | Proposition::Common(..))
}

/// What is known, if `proposition` says that some part of the group knows something.
fn known_within(proposition: &Proposition, group: &[&str]) -> Option<Signed> {
    let Proposition::Knows(knowers, body) = proposition else { return None };
    knowers.iter().all(|knower| group.binary_search(knower).is_ok()).then_some(*body)
}

fn negated(parts: &[Signed]) -> impl Iterator<Item = Signed> {
    parts.iter().map(|&part| !part)
}

#[derive(Default)]
struct Disjunctions {
    list: Vec<Vec<Signed>>,
    holding: FxHashMap<Signed, Vec<usize>>,
    facts: Vec<Signed>,
}

impl Disjunctions {
    fn grant(&mut self, mut parts: Vec<Signed>) {
        parts.sort_unstable();
        parts.dedup();
        self.facts.extend(parts.first().filter(|_| parts.len() == 1));
        parts.iter().for_each(|&part| self.holding.entry(part).or_default().push(self.list.len()));
        self.list.push(parts);
    }

    /// Grants that `whole` holds exactly when one of `parts` does.
    fn define(&mut self, whole: Signed, parts: Vec<Signed>) {
        parts.iter().for_each(|&part| self.grant(vec![!part, whole]));
        self.grant([parts, vec![!whole]].concat());
    }

    /// Whether `supposed` leads to a contradiction, by taking the last alternative of a disjunction again and again.
    fn refute(&self, mut supposed: Vec<Signed>, meter: &mut Meter) -> Result<bool, Stopped> {
        let (mut true_now, mut failures) = (FxHashSet::default(), FxHashMap::<usize, usize>::default());
        supposed.extend(&self.facts);
        while let Some(fact) = supposed.pop() {
            meter.spend(1)?;
            if true_now.contains(&!fact) {
                return Ok(true);
            }
            for &id in self.holding.get(&!fact).filter(|_| true_now.insert(fact)).into_iter().flatten() {
                meter.spend(1)?;
                let failed = failures.entry(id).or_default();
                *failed += 1;
                if *failed + 1 == self.list[id].len() {
                    supposed.extend(self.list[id].iter().find(|&&part| !true_now.contains(&!part)));
                }
            }
            true_now.insert(fact);
        }
        Ok(false)
    }
}
