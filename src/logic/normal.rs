//! The tableau's form of a formula: a shared graph of atoms, conjunctions and `K`, with signs.

use std::borrow::Cow;
use std::ops::Not;

use rustc_hash::FxHashMap;

use super::{Announced, Formula, Node, NodeId, SyntaxError};

/// Wider conjunctions stay nested: merging them at every level would take quadratic room.
const WIDEST_MERGED: usize = 32;

/// A term or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signed(u32);

impl Signed {
    /// The empty conjunction.
    pub const TRUE: Signed = Signed(0);

    pub fn affirming(term: usize) -> Signed {
        Signed(term as u32 * 2)
    }

    pub fn term(self) -> usize {
        self.0 as usize / 2
    }

    /// Numbers the terms and their negations from 0.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_affirmed(self) -> bool {
        self.0 & 1 == 0
    }
}

impl Not for Signed {
    type Output = Signed;

    fn not(self) -> Signed {
        Signed(self.0 ^ 1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NormalTerm {
    Atom(usize),
    All(Vec<Signed>),
    Knows { agent: usize, body: Signed },
}

#[derive(Default)]
pub struct Graph<'t> {
    pub terms: Vec<NormalTerm>,
    /// For each term, the conjunctions that hold it, and with which sign.
    pub parents: Vec<Vec<(usize, Signed)>>,
    /// Each atom's text, and a node of the formula that is that atom.
    pub atoms: Vec<(String, NodeId)>,
    pub agents: Vec<&'t str>,
    index: FxHashMap<NormalTerm, Signed>,
}

pub fn normalise<'t>(formula: &Formula<'t>) -> Result<(Graph<'t>, Signed), SyntaxError> {
    let mut graph = Graph::default();
    graph.intern(NormalTerm::All(Vec::new()));
    let mut atoms = FxHashMap::default();
    let mut agents = FxHashMap::default();
    let mut done: Vec<Signed> = Vec::with_capacity(formula.nodes().len());
    let mut scopes = Announced::new(formula, Signed::TRUE);
    for (id, node) in formula.nodes().iter().enumerate() {
        let announced = *scopes.enter(node);
        let mut atom = |graph: &mut Graph<'t>, text: Cow<'t, str>| {
            *atoms.entry(text).or_insert_with_key(|text| {
                graph.atoms.push((text.to_string(), id));
                graph.intern(NormalTerm::Atom(graph.atoms.len() - 1))
            })
        };
        let mut knows = |graph: &mut Graph<'t>, name: &'t str, body: Signed| {
            let agent = *agents.entry(name).or_insert_with(|| {
                graph.agents.push(name);
                graph.agents.len() - 1
            });
            let doubt = graph.all([announced, !body]);
            graph.knows(agent, !doubt)
        };
        let signed = match node {
            Node::Constant(true) => Signed::TRUE,
            Node::Constant(false) => !Signed::TRUE,
            Node::Atom(written) => atom(&mut graph, written.text()),
            Node::Not(body) => !done[*body],
            Node::And(parts) => graph.all(parts.iter().map(|&part| done[part])),
            Node::Or(parts) => !graph.all(parts.iter().map(|&part| !done[part])),
            Node::Implies(left, right) | Node::After(left, right) => !graph.all([done[*left], !done[*right]]),
            Node::Iff(left, right) => {
                let (left, right) = (done[*left], done[*right]);
                let both_ways = [!graph.all([left, !right]), !graph.all([!left, right])];
                graph.all(both_ways)
            }
            Node::Knows(agent, body) => knows(&mut graph, agent.text, done[*body]),
            Node::Possible(agent, body) => !knows(&mut graph, agent.text, !done[*body]),
            Node::Believes(believer, body) => {
                let (agent, fits) = (believer.agent.text, atom(&mut graph, believer.fitting_atom().into()));
                let counterexample = graph.all([fits, !done[*body]]);
                let [where_fitting, none_fits, known] =
                    [!counterexample, !fits, done[*body]].map(|body| knows(&mut graph, agent, body));
                let fails_anyway = graph.all([none_fits, !known]);
                graph.all([where_fitting, !fails_anyway])
            }
            Node::Everyone(group, body) => {
                let each = Vec::from_iter(group.iter().map(|agent| knows(&mut graph, agent.text, done[*body])));
                graph.all(each)
            }
            Node::Distributed(..) | Node::Common(..) | Node::Probability(..) => {
                return Err(formula.error_at(id, "the tableau does not take D, C or P"));
            }
        };
        done.push(signed);
        scopes.leave(id, |&announced| graph.all([announced, signed]));
    }
    Ok((graph, done[formula.root()]))
}

impl Graph<'_> {
    fn intern(&mut self, term: NormalTerm) -> Signed {
        *self.index.entry(term).or_insert_with_key(|term| {
            let id = self.terms.len();
            if let NormalTerm::All(parts) = term {
                for &part in parts {
                    self.parents[part.term()].push((id, part));
                }
            }
            self.terms.push(term.clone());
            self.parents.push(Vec::new());
            Signed::affirming(id)
        })
    }

    fn all(&mut self, given: impl IntoIterator<Item = Signed>) -> Signed {
        let mut parts = Vec::new();
        for part in given {
            match &self.terms[part.term()] {
                NormalTerm::All(inner) if part.is_affirmed() && inner.len() <= WIDEST_MERGED => parts.extend(inner),
                _ => parts.push(part),
            }
        }
        parts.sort_unstable();
        parts.dedup();
        if parts.first() == Some(&!Signed::TRUE) || parts.windows(2).any(|pair| pair[0] == !pair[1]) {
            return !Signed::TRUE;
        }
        match parts[..] {
            [only] => only,
            _ => self.intern(NormalTerm::All(parts)),
        }
    }

    fn knows(&mut self, agent: usize, body: Signed) -> Signed {
        // By T, 4 and 5, an agent knows what it knows and what it does not.
        let introspective = matches!(self.terms[body.term()], NormalTerm::Knows { agent: inner, .. } if inner == agent);
        if introspective || body.term() == Signed::TRUE.term() {
            return body;
        }
        self.intern(NormalTerm::Knows { agent, body })
    }
}
