//! From candidates to a model.
//!
//! Two candidates may look alike to each member of a group and yet differ in what the group knows, which no model
//! allows. So a number that tells such classes apart is shared out among the members, as in secret sharing: each sees
//! its own share, and only all the shares together, by exclusive or, give the number. Without `D`, worlds are just
//! candidates.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{CandidateId, Elimination, GroupId, Reached};
use crate::logic::proof::Proposition;
use crate::logic::{Meter, Model, Stopped};

/// Bounds worlds times what each holds, and so memory.
const LARGEST_MODEL: usize = 2_000_000;

/// By group and member, where it is not 0.
type Shares<'t> = BTreeMap<(GroupId, &'t str), usize>;

impl<'t> Elimination<'t> {
    pub(super) fn unfold(&self, reached: &Reached, meter: &mut Meter) -> Result<Model, Stopped> {
        let agents = self.groups.iter().enumerate().filter(|(_, group)| group.agents.len() == 1);
        let agents = BTreeMap::from_iter(agents.map(|(id, group)| (group.agents[0], id)));
        let text = self
            .theory
            .propositions
            .list
            .iter()
            .map(|it| if let Proposition::Atom(text) = it { text.len() } else { 0 });
        let size =
            self.width + text.sum::<usize>() / 16 + self.groups.iter().map(|group| group.agents.len()).sum::<usize>();
        meter.spend(size * reached.order.len())?;
        let secrets = self.secrets(reached, &agents);
        let mut worlds = vec![(reached.order[0], Shares::new())];
        let (mut seen, mut next) = (FxHashSet::from_iter(worlds.clone()), 0);
        while let Some((from, shares)) = worlds.get(next).cloned() {
            next += 1;
            for &(doubters, to) in &reached.links[&from] {
                meter.spend(size)?;
                let mut shares = shares.clone();
                for (id, group) in self.groups.iter().enumerate() {
                    let change = secrets[&from][id] ^ secrets[&to][id];
                    // Where the doubters are all of the group, its number is the same.
                    let outsider = group.agents.iter().find(|&&agent| !self.groups[doubters].includes(&[agent]));
                    outsider.into_iter().for_each(|&agent| *shares.entry((id, agent)).or_default() ^= change);
                }
                shares.retain(|_, share| *share != 0);
                if seen.insert((to, shares.clone())) {
                    worlds.push((to, shares));
                }
            }
            if worlds.len() * size > LARGEST_MODEL {
                return Err(Stopped::OutOfRoom);
            }
        }
        let mut model =
            Model { worlds: worlds.iter().map(|world| self.true_atoms(world.0)).collect(), ..Model::default() };
        for (agent, id) in agents {
            let mut classes = BTreeMap::<_, Vec<usize>>::new();
            for (world, (candidate, shares)) in worlds.iter().enumerate() {
                let own = Vec::from_iter(shares.iter().filter(|((_, holder), _)| *holder == agent));
                classes.entry((self.candidates[*candidate].classes[id], own)).or_default().push(world);
            }
            model.classes.insert(agent.to_owned(), classes.into_values().collect());
        }
        Ok(model.tidied())
    }

    /// For each candidate and group, its class's number among those that look the same to every member.
    fn secrets(&self, reached: &Reached, agents: &BTreeMap<&str, GroupId>) -> FxHashMap<CandidateId, Vec<usize>> {
        let mut alike = FxHashMap::<_, FxHashMap<_, _>>::default();
        let mut secret = |classes: &[usize], group: GroupId| {
            let looks = Vec::from_iter(self.groups[group].agents.iter().map(|agent| classes[agents[agent]]));
            let numbers = alike.entry(looks).or_default();
            let next = numbers.len();
            *numbers.entry(classes[group]).or_insert(next)
        };
        let mut of =
            |at: CandidateId| (0..self.groups.len()).map(|id| secret(&self.candidates[at].classes, id)).collect();
        reached.order.iter().map(|&at| (at, of(at))).collect()
    }

    fn true_atoms(&self, at: CandidateId) -> Vec<String> {
        let valued = self.theory.propositions.list.iter().zip(&self.candidates[at].truths);
        let mut atoms = Vec::from_iter(valued.filter_map(|pair| match pair {
            (Proposition::Atom(text), true) => Some(text.clone()),
            _ => None,
        }));
        atoms.sort_unstable();
        atoms
    }
}
