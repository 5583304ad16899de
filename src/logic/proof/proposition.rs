//! The language of derivations, and the definitions that write a formula in it. Nothing is simplified but `!!`.

use rustc_hash::FxHashMap;

use crate::logic::{Announced, Formula, Name, Node, Signed};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Proposition<'t> {
    True,
    Atom(String),
    And(Vec<Signed>),
    Or(Vec<Signed>),
    Implies([Signed; 2]),
    Iff([Signed; 2]),
    /// `K` of one agent, or `D` of several. Groups are sorted.
    Knows(Vec<&'t str>, Signed),
    /// The second holds at the end of every chain of the group's doubts that steps only to worlds where the first does.
    Common(Vec<&'t str>, [Signed; 2]),
}

impl Proposition<'_> {
    pub fn operands(&self) -> &[Signed] {
        match self {
            Proposition::True | Proposition::Atom(_) => &[],
            Proposition::And(parts) | Proposition::Or(parts) => parts,
            Proposition::Implies(pair) | Proposition::Iff(pair) | Proposition::Common(_, pair) => pair,
            Proposition::Knows(_, body) => std::slice::from_ref(body),
        }
    }
}

/// Holds each proposition once, after its operands.
#[derive(Default)]
pub struct Propositions<'t> {
    pub list: Vec<Proposition<'t>>,
    index: FxHashMap<Proposition<'t>, Signed>,
}

impl<'t> Propositions<'t> {
    /// A formula's parts, and the whole. `M`, `E` and `B` are written out, and the reduction axioms take
    /// announcements away. `P` has no truth value, and so stands as an atom.
    pub fn of(formula: &Formula<'t>) -> (Self, Signed) {
        let (mut table, mut done) = (Propositions::default(), Vec::<Signed>::new());
        let mut scopes = Announced::new(formula, table.add(Proposition::True));
        for (id, node) in formula.nodes().iter().enumerate() {
            let among = *scopes.enter(node);
            let each = |parts: &[usize]| parts.iter().map(|&part| done[part]).collect();
            let signed = match *node {
                Node::Constant(true) => Signed::TRUE,
                Node::Constant(false) => !Signed::TRUE,
                Node::Atom(_) | Node::Probability(..) => table.add(Proposition::Atom(formula.part(id).to_string())),
                Node::Not(body) => !done[body],
                Node::And(ref parts) => table.all(each(parts)),
                Node::Or(ref parts) => table.any(each(parts)),
                Node::Implies(left, right) | Node::After(left, right) => {
                    table.add(Proposition::Implies([done[left], done[right]]))
                }
                Node::Iff(left, right) => table.add(Proposition::Iff([done[left], done[right]])),
                Node::Knows(agent, body) => table.knows(vec![agent.text], among, done[body]),
                Node::Possible(agent, body) => !table.knows(vec![agent.text], among, !done[body]),
                Node::Believes(believer, body) => {
                    let fits = table.add(Proposition::Atom(believer.fitting_atom()));
                    let [where_fitting, none_fits, known] = [table.wherever(fits, done[body]), !fits, done[body]]
                        .map(|body| table.knows(vec![believer.agent.text], among, body));
                    let fallback = table.wherever(none_fits, known);
                    table.all(vec![where_fitting, fallback])
                }
                Node::Everyone(ref group, body) => {
                    let parts = group.iter().map(|agent| table.knows(vec![agent.text], among, done[body])).collect();
                    table.all(parts)
                }
                Node::Distributed(ref group, body) => table.knows(sorted(group), among, done[body]),
                Node::Common(ref group, body) => table.add(Proposition::Common(sorted(group), [among, done[body]])),
            };
            done.push(signed);
            scopes.leave(id, |&among| if among == Signed::TRUE { signed } else { table.all(vec![among, signed]) });
        }
        (table, done[formula.root()])
    }

    pub fn add(&mut self, proposition: Proposition<'t>) -> Signed {
        *self.index.entry(proposition).or_insert_with_key(|proposition| {
            self.list.push(proposition.clone());
            Signed::affirming(self.list.len() - 1)
        })
    }

    pub fn all(&mut self, parts: Vec<Signed>) -> Signed {
        if parts.len() > 1 { self.add(Proposition::And(parts)) } else { parts.first().map_or(Signed::TRUE, |&it| it) }
    }

    pub fn any(&mut self, parts: Vec<Signed>) -> Signed {
        if parts.len() > 1 { self.add(Proposition::Or(parts)) } else { parts.first().map_or(!Signed::TRUE, |&it| it) }
    }

    pub fn wherever(&mut self, condition: Signed, body: Signed) -> Signed {
        if condition == Signed::TRUE { body } else { self.add(Proposition::Implies([condition, body])) }
    }

    /// Knowledge once only the worlds of `among` are left.
    pub fn knows(&mut self, group: Vec<&'t str>, among: Signed, body: Signed) -> Signed {
        let body = self.wherever(among, body);
        self.add(Proposition::Knows(group, body))
    }
}

fn sorted<'t>(group: &[Name<'t>]) -> Vec<&'t str> {
    let mut names = Vec::from_iter(group.iter().map(|name| name.text));
    names.sort_unstable();
    names.dedup();
    names
}
