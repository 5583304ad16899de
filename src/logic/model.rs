//! Kripke models, and an evaluator that shares no code with the tableau.

use std::collections::BTreeMap;
use std::fmt;

use rustc_hash::FxHashMap;

use super::{Formula, Meter, Node, Stopped};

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
    /// The formula's truth at world 0, or nothing if it uses `C`, `P` or an announcement.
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
        // Each node is the operand of one other, which takes its row and so frees the room.
        let mut rows: Vec<Vec<bool>> = Vec::with_capacity(formula.nodes().len());
        for node in formula.nodes() {
            meter.spend(1 + size)?;
            let mut take = |id: &usize| std::mem::take(&mut rows[*id]);
            let row = match node {
                Node::Constant(truth) => vec![*truth; size],
                Node::Atom(atom) => {
                    let mut row = vec![false; size];
                    for &world in holders.get(atom.to_string().as_str()).into_iter().flatten() {
                        row[world] = true;
                    }
                    row
                }
                Node::Not(body) => take(body).into_iter().map(|truth| !truth).collect(),
                Node::And(parts) => {
                    parts.iter().map(take).reduce(|l, r| combine(l, &r, |l, r| l && r)).unwrap_or_default()
                }
                Node::Or(parts) => {
                    parts.iter().map(take).reduce(|l, r| combine(l, &r, |l, r| l || r)).unwrap_or_default()
                }
                Node::Implies(left, right) => combine(take(left), &take(right), |l, r| !l || r),
                Node::Iff(left, right) => combine(take(left), &take(right), |l, r| l == r),
                Node::Knows(agent, body) => self.spread(agent.text, take(body), false),
                Node::Possible(agent, body) => self.spread(agent.text, take(body), true),
                Node::Common(..) | Node::After(..) | Node::Probability(..) => return Ok(None),
            };
            rows.push(row);
        }
        Ok(rows[formula.root()].first().copied())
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
