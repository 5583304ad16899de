//! Common knowledge is refuted by a chain of doubts, and proved by an invariant that no doubt leads out of.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{CandidateId, Elimination, GroupId, Reached};
use crate::logic::proof::Proposition;
use crate::logic::{Inference, Meter, Signed, Stopped};

/// What would refute `common`: steps of `members`, each to a world of `among`, that end without `body`.
pub struct Chain {
    pub common: Signed,
    pub members: Vec<GroupId>,
    pub among: Signed,
    pub body: Signed,
}

/// One member's outlook at a candidate that a chain can reach.
struct Outlook {
    member: GroupId,
    at: CandidateId,
    /// As much of the outlook as has been needed to keep the member's doubts within the invariant.
    needed: BTreeSet<Signed>,
}

impl Elimination<'_> {
    /// Links `from` to a refutation. Failing that, it proves that the common knowledge holds there.
    pub(super) fn refute_common(
        &mut self,
        from: CandidateId,
        chain: &Chain,
        reached: &mut Reached,
        meter: &mut Meter,
    ) -> Result<bool, Stopped> {
        while !self.link_chain(from, chain, reached, meter)? {
            if let Some(outlooks) = self.invariant(from, chain, meter)? {
                self.induce(chain, &outlooks, meter)?;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Links the shortest chain among the candidates that there are.
    fn link_chain(
        &self,
        from: CandidateId,
        chain: &Chain,
        reached: &mut Reached,
        meter: &mut Meter,
    ) -> Result<bool, Stopped> {
        let (mut queue, mut classes, mut before) = (VecDeque::from([from]), FxHashSet::default(), FxHashMap::default());
        while let Some(mut at) = queue.pop_front() {
            let here = &self.candidates[at];
            if here.holds(chain.among) && !here.holds(chain.body) || reached.refuted.contains(&(chain.common, at)) {
                while let Some(&(earlier, member)) = before.get(&at) {
                    reached.link(earlier, (member, at));
                    reached.refuted.insert((chain.common, earlier));
                    at = earlier;
                }
                return Ok(true);
            }
            meter.spend(chain.members.len())?;
            for &member in chain.members.iter().filter(|&&member| classes.insert(here.classes[member])) {
                for &other in &self.members[here.classes[member]] {
                    meter.spend(2)?;
                    if other != from && self.candidates[other].holds(chain.among) && !before.contains_key(&other) {
                        before.insert(other, (at, member));
                        queue.push_back(other);
                    }
                }
            }
        }
        Ok(false)
    }

    /// Outlooks, first those at `from`, under which each member is sure of the body and that every other member has one
    /// of them. Or nothing, once new candidates make a chain.
    fn invariant(
        &mut self,
        from: CandidateId,
        chain: &Chain,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Outlook>>, Stopped> {
        let start = |member, at| Outlook { member, at, needed: BTreeSet::new() };
        let mut outlooks = Vec::from_iter(chain.members.iter().map(|&member| start(member, from)));
        let (mut next, mut unchanged) = (0, 0);
        while unchanged < outlooks.len() {
            let Outlook { member, at, .. } = outlooks[next];
            let (own, before) = (self.outlook(at, member), (outlooks.len(), outlooks[next].needed.len()));
            for other in [None].into_iter().chain(chain.members.iter().filter(|&&it| it != member).map(Some)) {
                let sure = other.map_or(Ok(chain.body), |&other| self.one_of(&outlooks, other, meter))?;
                if let Some(clash) = self.theory.refute(&[&[chain.among, !sure], &own[..]].concat(), meter)? {
                    outlooks[next].needed.extend(own.iter().filter(|part| clash.assumptions.contains(part)));
                    continue;
                }
                let found = self.keep_assignment(meter)?;
                let Some(&other) = other else { return Ok(None) };
                outlooks.push(start(other, found));
            }
            unchanged = if before == (outlooks.len(), outlooks[next].needed.len()) { unchanged + 1 } else { 0 };
            next = (next + 1) % outlooks.len();
        }
        Ok(Some(outlooks))
    }

    /// That the member has one of these outlooks.
    fn one_of(&mut self, outlooks: &[Outlook], member: GroupId, meter: &mut Meter) -> Result<Signed, Stopped> {
        let own = BTreeSet::from_iter(outlooks.iter().filter(|it| it.member == member).map(|it| &it.needed));
        meter.spend(outlooks.len() + own.len() * own.iter().map(|needed| needed.len()).sum::<usize>())?;
        let weakest = own.iter().filter(|&needed| !own.iter().any(|other| other != needed && other.is_subset(needed)));
        let cases = weakest.map(|needed| self.theory.propositions.all(needed.iter().copied().collect())).collect();
        Ok(self.theory.propositions.any(cases))
    }

    /// Records the proof by induction.
    fn induce(&mut self, chain: &Chain, outlooks: &[Outlook], meter: &mut Meter) -> Result<(), Stopped> {
        let parts = chain.members.iter().map(|&member| self.one_of(outlooks, member, meter));
        let parts = parts.collect::<Result<Vec<_>, _>>()?;
        let theory = &mut self.theory;
        let invariant = theory.propositions.all(parts.iter().copied().filter(|&part| part != Signed::TRUE).collect());
        let both = theory.propositions.add(Proposition::And(vec![chain.body, invariant]));
        let (kept, mut premises) = (theory.propositions.wherever(chain.among, both), Vec::new());
        for (&member, &part) in chain.members.iter().zip(&parts) {
            let clash =
                theory.refute(&[part, !kept], meter)?.expect("each outlook has been shown to keep the invariant");
            let known = theory.propositions.knows(self.groups[member].agents.clone(), chain.among, both);
            let holds = theory.step_from(clash, vec![part], kept);
            let is_known = theory.step(vec![part], known, Inference::Introspection, vec![holds]);
            premises.push(theory.step(vec![invariant], known, Inference::Propositional, vec![is_known]));
        }
        theory.establish(vec![invariant], chain.common, Inference::Induction, premises);
        let at_start = outlooks[..parts.len()].iter().flat_map(|outlook| &outlook.needed);
        self.eliminate(&Vec::from_iter(at_start.copied()), chain.common, meter)
    }
}
