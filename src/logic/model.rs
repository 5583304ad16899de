//! Kripke models, and an evaluator that shares no rule with the provers.

use std::collections::BTreeMap;
use std::fmt;

use rustc_hash::FxHashMap;

use super::{Announced, Formula, Meter, Name, Node, Stopped};

/// A model of S5. World 0 is the actual one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Model {
    /// The atoms that are true at each world; all others are false there.
    pub worlds: Vec<Vec<String>>,
    /// For each agent, disjoint sets of worlds that it cannot tell apart. It can tell a world that
    /// is in none of them from all others.
    pub classes: BTreeMap<String, Vec<Vec<usize>>>,
}

impl Model {
    /// The formula's truth at world 0, or nothing if it uses `P`.
    ///
    /// # Errors
    /// The meter stopped the work.
    pub fn evaluate(&self, formula: &Formula<'_>, meter: &mut Meter<'_>) -> Result<Option<bool>, Stopped> {
        let size = self.worlds.len();
        let mut holders: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (world, atoms) in self.worlds.iter().enumerate() {
            for atom in atoms {
                holders.entry(atom).or_default().push(world);
            }
        }
        let row_of = |atom: &str| {
            let mut row = vec![false; size];
            holders.get(atom).into_iter().flatten().for_each(|&world| row[world] = true);
            row
        };
        // Each node is the operand of one other, which takes its row and so frees the room.
        let mut rows: Vec<Vec<bool>> = Vec::with_capacity(formula.nodes().len());
        let mut scopes = Announced::new(formula, vec![true; size]);
        for (id, node) in formula.nodes().iter().enumerate() {
            meter.spend(1 + size)?;
            let left = scopes.enter(node);
            let mut take = |id: &usize| std::mem::take(&mut rows[*id]);
            let in_all = |agent, row, among| self.spread(agent, combine(row, among, |row, among| row || !among), false);
            let in_some = |agent, row| self.spread(agent, combine(row, left, |row, left| row && left), true);
            let row = match node {
                Node::Constant(truth) => vec![*truth; size],
                Node::Atom(atom) => row_of(&atom.text()),
                Node::Not(body) => take(body).into_iter().map(|truth| !truth).collect(),
                Node::And(parts) => {
                    parts.iter().map(take).reduce(|l, r| combine(l, &r, |l, r| l && r)).unwrap_or_default()
                }
                Node::Or(parts) => {
                    parts.iter().map(take).reduce(|l, r| combine(l, &r, |l, r| l || r)).unwrap_or_default()
                }
                Node::Implies(first, then) | Node::After(first, then) => {
                    combine(take(first), &take(then), |l, r| !l || r)
                }
                Node::Iff(left, right) => combine(take(left), &take(right), |l, r| l == r),
                Node::Knows(agent, body) => in_all(agent.text, take(body), left),
                Node::Possible(agent, body) => in_some(agent.text, take(body)),
                Node::Believes(believer, body) => {
                    let (agent, fits) = (believer.agent.text, row_of(&believer.fitting_atom()));
                    let credible = combine(in_some(agent, fits.clone()), &fits, |some, fits| fits || !some);
                    let credible = combine(credible, left, |credible, left| credible && left);
                    self.spread(agent, combine(take(body), &credible, |body, credible| body || !credible), false)
                }
                Node::Everyone(group, body) => {
                    meter.spend(size * group.len())?;
                    let body = take(body);
                    let each = group.iter().map(|agent| in_all(agent.text, body.clone(), left));
                    each.reduce(|l, r| combine(l, &r, |l, r| l && r)).unwrap_or_default()
                }
                Node::Distributed(group, body) => {
                    meter.spend(size * group.len())?;
                    self.pooled(group, &combine(take(body), left, |body, left| body || !left))
                }
                Node::Common(group, body) => {
                    let mut row = take(body);
                    loop {
                        meter.spend(size * group.len())?;
                        let next = group.iter().fold(row.clone(), |row, agent| in_all(agent.text, row, left));
                        if std::mem::replace(&mut row, next) == row {
                            break row;
                        }
                    }
                }
                Node::Probability(..) => return Ok(None),
            };
            scopes.leave(id, |left| combine(row.clone(), left, |row, left| row && left));
            rows.push(row);
        }
        Ok(rows[formula.root()].first().copied())
    }

    /// Where `row` holds in all the worlds that no member of the group can tell apart.
    fn pooled(&self, group: &[Name<'_>], row: &[bool]) -> Vec<bool> {
        // Each world's cell is named by its first world, and each member splits the cells further.
        let mut cells = vec![0; row.len()];
        for agent in group {
            let mut split = Vec::from_iter(0..row.len());
            for class in self.classes.get(agent.text).into_iter().flatten() {
                let mut firsts = FxHashMap::default();
                class.iter().for_each(|&world| split[world] = *firsts.entry(cells[world]).or_insert(world));
            }
            cells = split;
        }
        let mut holds = vec![true; row.len()];
        cells.iter().zip(row).for_each(|(&cell, &truth)| holds[cell] &= truth);
        cells.into_iter().map(|cell| holds[cell]).collect()
    }

    /// Gives `value` to every class in which some world has it.
    fn spread(&self, agent: &str, mut row: Vec<bool>, value: bool) -> Vec<bool> {
        for class in self.classes.get(agent).into_iter().flatten() {
            if class.iter().any(|&world| row[world] == value) {
                class.iter().for_each(|&world| row[world] = value);
            }
        }
        row
    }
}

fn combine(mut left: Vec<bool>, right: &[bool], connective: fn(bool, bool) -> bool) -> Vec<bool> {
    left.iter_mut().zip(right).for_each(|(l, &r)| *l = connective(*l, r));
    left
}

/// One line, such as `w0 {p}, w1 {}; a: w0~w1`.
impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (world, atoms) in self.worlds.iter().enumerate() {
            write!(f, "{}w{world} {{{}}}", if world == 0 { "" } else { ", " }, atoms.join(" "))?;
        }
        for (agent, classes) in &self.classes {
            write!(f, "; {agent}:")?;
            for class in classes {
                let members: Vec<String> = class.iter().map(|world| format!("w{world}")).collect();
                write!(f, " {}", members.join("~"))?;
            }
        }
        Ok(())
    }
}
