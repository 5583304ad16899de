//! A prover that takes `C` and `D`, and says why: the elimination of Hintikka sets, made on demand.
//!
//! A candidate world gives a truth value to every part of the formula, and obeys all that is proved so far. A group
//! cannot tell apart candidates that agree on what it, and each part of it, knows. Whatever a candidate says is not
//! known needs another to show it. Where there can be none, the reason is a new theorem, which eliminates the
//! candidate. There are finitely many, so the search ends: with candidates that meet each other's needs, or with a
//! proof.

mod common;
mod solver;
mod theory;
mod unfold;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::proof::{Proposition, Propositions};
use super::{Derivation, Formula, Inference, Meter, Model, Signed, Stopped};
use theory::Theory;

/// Bounds the bytes that candidates take, whatever the budget.
const MOST_BYTES: usize = 64 << 20;
/// And that each takes for itself, and for a group.
const CANDIDATE_BYTES: usize = 128;
/// Steps of work that setting up a proposition costs.
const PROPOSITION_COST: usize = 20;

type CandidateId = usize;
type GroupId = usize;
type ClassId = usize;
/// A group's doubt, and the candidate to which it leads.
type Link = (GroupId, CandidateId);

struct CandidateWorld {
    /// By proposition.
    truths: Vec<bool>,
    /// By group.
    classes: Vec<ClassId>,
    is_eliminated: bool,
}

impl CandidateWorld {
    fn holds(&self, signed: Signed) -> bool {
        self.truths[signed.term()] == signed.is_affirmed()
    }
}

struct Knowers<'t> {
    agents: Vec<&'t str>,
    /// Each proposition that says that a part of the group knows something, with that thing.
    knowledge: Vec<(Signed, Signed)>,
}

impl Knowers<'_> {
    fn includes(&self, agents: &[&str]) -> bool {
        agents.iter().all(|agent| self.agents.binary_search(agent).is_ok())
    }
}

/// A modal part of the formula. Where it is false, other worlds must show it.
#[derive(Clone)]
enum Need {
    Knows { group: GroupId, body: Signed },
    Common { members: Vec<GroupId>, among: Signed, body: Signed },
}

pub struct Elimination<'t> {
    theory: Theory<'t>,
    whole: Signed,
    /// The number of propositions that candidates give values to.
    width: usize,
    groups: Vec<Knowers<'t>>,
    needs: Vec<(Signed, Need)>,
    candidates: Vec<CandidateWorld>,
    class_ids: FxHashMap<(GroupId, Vec<bool>), ClassId>,
    /// By class, the candidates that are left.
    members: Vec<Vec<CandidateId>>,
    bytes: usize,
}

/// A derivation that the formula has this truth value everywhere, if it does.
///
/// # Errors
/// The meter stopped the work.
pub fn derive<'t>(formula: &Formula<'t>, truth: bool, meter: &mut Meter) -> Result<Option<Derivation<'t>>, Stopped> {
    let mut search = Elimination::new(formula, meter)?;
    match search.satisfy(!truth, meter)? {
        Some(_) => Ok(None),
        None => search.theory.derivation(meter).map(Some),
    }
}

/// The candidates that the first one leads to, each with the links that meet its needs.
struct Reached {
    order: Vec<CandidateId>,
    links: FxHashMap<CandidateId, Vec<Link>>,
    /// A `C`, and a candidate from which the links lead to a refutation of it.
    refuted: FxHashSet<(Signed, CandidateId)>,
}

impl Reached {
    fn link(&mut self, from: CandidateId, link: Link) {
        self.links_from(from).push(link);
        self.links_from(link.1);
    }

    fn links_from(&mut self, candidate: CandidateId) -> &mut Vec<Link> {
        self.links.entry(candidate).or_insert_with(|| {
            self.order.push(candidate);
            Vec::new()
        })
    }
}

impl<'t> Elimination<'t> {
    pub fn new(formula: &Formula<'t>, meter: &mut Meter) -> Result<Self, Stopped> {
        meter.spend(PROPOSITION_COST * formula.nodes().len())?;
        let (propositions, whole) = Propositions::of(formula);
        let theory = Theory::new(propositions);
        let (mut ids, mut groups, mut needs) = (BTreeMap::new(), Vec::new(), Vec::new());
        let mut id_of = |agents: &[&'t str]| {
            *ids.entry(agents.to_vec()).or_insert_with(|| {
                groups.push(Knowers { agents: agents.to_vec(), knowledge: Vec::new() });
                groups.len() - 1
            })
        };
        for (id, proposition) in theory.propositions.list.iter().enumerate() {
            let (Proposition::Knows(agents, _) | Proposition::Common(agents, _)) = proposition else { continue };
            let members = agents.iter().map(|&agent| id_of(&[agent])).collect();
            let need = match *proposition.operands() {
                [among, body] => Need::Common { members, among, body },
                _ => Need::Knows { group: id_of(agents), body: proposition.operands()[0] },
            };
            needs.push((Signed::affirming(id), need));
        }
        for (known, need) in &needs {
            let Need::Knows { group, body } = *need else { continue };
            let agents = groups[group].agents.clone();
            meter.spend(PROPOSITION_COST * groups.len() + agents.len())?;
            let wider = groups.iter_mut().filter(|wider| wider.includes(&agents));
            wider.for_each(|wider| wider.knowledge.push((*known, body)));
        }
        let (width, class_ids) = (theory.propositions.list.len(), FxHashMap::default());
        let (candidates, members) = (Vec::new(), Vec::new());
        Ok(Elimination { theory, whole, width, groups, needs, candidates, class_ids, members, bytes: 0 })
    }

    /// A model in which the formula has this truth value at world 0, if there is one.
    pub fn model_where(&mut self, truth: bool, meter: &mut Meter) -> Result<Option<Model>, Stopped> {
        self.satisfy(truth, meter)?.map(|reached| self.unfold(&reached, meter)).transpose()
    }

    /// Where there is nothing, the theory's last step says so.
    fn satisfy(&mut self, truth: bool, meter: &mut Meter) -> Result<Option<Reached>, Stopped> {
        let goal = if truth { self.whole } else { !self.whole };
        loop {
            if let Some(clash) = self.theory.refute(&[goal], meter)? {
                self.theory.step_from(clash, Vec::new(), !goal);
                return Ok(None);
            }
            let first = self.keep_assignment(meter)?;
            while !self.candidates[first].is_eliminated {
                if let Some(reached) = self.explore(first, meter)? {
                    return Ok(Some(reached));
                }
            }
        }
    }

    /// Meets every need from `first` on, or stops once it has eliminated a candidate.
    fn explore(&mut self, first: CandidateId, meter: &mut Meter) -> Result<Option<Reached>, Stopped> {
        let links = FxHashMap::from_iter([(first, Vec::new())]);
        let (mut reached, mut next) = (Reached { order: vec![first], links, refuted: FxHashSet::default() }, 0);
        while let Some(&from) = reached.order.get(next) {
            next += 1;
            meter.spend(4 + self.needs.len() / 4)?;
            for index in 0..self.needs.len() {
                let modal = self.needs[index].0;
                if self.candidates[from].holds(modal) {
                    continue;
                }
                match self.needs[index].1.clone() {
                    Need::Knows { body, .. } if !self.candidates[from].holds(body) => {}
                    Need::Knows { group, body } => match self.witness(from, group, modal, body, &reached, meter)? {
                        Some(to) => reached.link(from, (group, to)),
                        None => return Ok(None),
                    },
                    Need::Common { members, among, body } => {
                        let chain = common::Chain { common: modal, members, among, body };
                        if !self.refute_common(from, &chain, &mut reached, meter)? {
                            return Ok(None);
                        }
                    }
                }
            }
        }
        Ok(Some(reached))
    }

    /// A candidate without `body` that the group cannot tell from `from`. Failing that, it proves that `known` holds
    /// there.
    fn witness(
        &mut self,
        from: CandidateId,
        group: GroupId,
        known: Signed,
        body: Signed,
        reached: &Reached,
        meter: &mut Meter,
    ) -> Result<Option<CandidateId>, Stopped> {
        let class = &self.members[self.candidates[from].classes[group]];
        meter.spend(2 + class.len())?;
        let suitable = class.iter().copied().filter(|&other| !self.candidates[other].holds(body));
        if let Some(other) = suitable.min_by_key(|other| !reached.links.contains_key(other)) {
            return Ok(Some(other));
        }
        // What is known goes before the knowing of it, so that a proof uses introspection only where it must.
        let facts = self.groups[group].knowledge.iter().filter(|(known, _)| self.candidates[from].holds(*known));
        let outlook = self.outlook(from, group).into_iter().map(|own| (own, own));
        let certain = Vec::from_iter(facts.copied().chain(outlook));
        let assumptions = Vec::from_iter([!body].into_iter().chain(certain.iter().map(|pair| pair.1)));
        let Some(mut clash) = self.theory.refute(&assumptions, meter)? else {
            return self.keep_assignment(meter).map(Some);
        };
        let (mut given, there): (Vec<_>, Vec<_>) =
            certain.into_iter().filter(|(_, there)| clash.assumptions.remove(there)).unzip();
        let introspects = given.iter().zip(&there).any(|(here, there)| here == there);
        let premise = self.theory.step_from(clash, there, body);
        let mut seen = FxHashSet::default();
        given.retain(|&condition| seen.insert(condition));
        self.eliminate(&given, known, meter)?;
        let rule = if introspects { Inference::Introspection } else { Inference::Distribution };
        self.theory.establish(given, known, rule, vec![premise]);
        Ok(None)
    }

    /// What the group knows at a candidate, and then what it does not.
    fn outlook(&self, at: CandidateId, group: GroupId) -> Vec<Signed> {
        let propositions = self.groups[group].knowledge.iter().map(|pair| pair.0);
        let (known, unknown): (Vec<_>, Vec<_>) = propositions.partition(|&known| self.candidates[at].holds(known));
        known.into_iter().chain(unknown.into_iter().map(|known| !known)).collect()
    }

    /// Makes a candidate of the solver's assignment, unless there is one.
    fn keep_assignment(&mut self, meter: &mut Meter) -> Result<CandidateId, Stopped> {
        let truths = Vec::from_iter((0..self.width).map(|id| self.theory.solver.holds(Signed::affirming(id))));
        let mut classes = Vec::new();
        for (id, group) in self.groups.iter().enumerate() {
            meter.spend(4 + group.knowledge.len())?;
            self.bytes += CANDIDATE_BYTES + group.knowledge.len();
            let outlook = group.knowledge.iter().map(|(known, _)| truths[known.term()]).collect();
            classes.push(*self.class_ids.entry((id, outlook)).or_insert_with(|| {
                self.members.push(Vec::new());
                self.members.len() - 1
            }));
        }
        let alike = classes.first().map_or(&[][..], |&class| &self.members[class]);
        meter.spend(alike.len() + self.width / 4)?;
        if let Some(&same) = alike.iter().find(|&&other| self.candidates[other].truths == truths) {
            return Ok(same);
        }
        self.bytes += CANDIDATE_BYTES + self.width;
        if self.bytes > MOST_BYTES {
            return Err(Stopped::OutOfRoom);
        }
        classes.iter().for_each(|&class| self.members[class].push(self.candidates.len()));
        self.candidates.push(CandidateWorld { truths, classes, is_eliminated: false });
        Ok(self.candidates.len() - 1)
    }

    /// Removes the candidates where `given` holds without `conclusion`.
    fn eliminate(&mut self, given: &[Signed], conclusion: Signed, meter: &mut Meter) -> Result<(), Stopped> {
        meter.spend(self.candidates.len() * (1 + given.len() / 8))?;
        for (id, candidate) in self.candidates.iter_mut().enumerate().filter(|(_, it)| !it.is_eliminated) {
            if !candidate.holds(conclusion) && given.iter().all(|&condition| candidate.holds(condition)) {
                candidate.is_eliminated = true;
                for &class in &candidate.classes {
                    meter.spend(1 + self.members[class].len() / 8)?;
                    self.members[class].retain(|&member| member != id);
                }
            }
        }
        Ok(())
    }
}
