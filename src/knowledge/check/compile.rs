//! From a parsed formula to terms. Announcements vanish by the reduction axioms.

use rustc_hash::FxHashMap;

use super::AskError;
use super::belief::{Belief, VisibleNotes};
use super::terms::{Group, Terms, members};
use crate::knowledge::atoms::Vocabulary;
use crate::logic::{Announced, Meter, Name, Node, NodeId, Signed, Stopped, SyntaxError};

/// Bounds memory whatever the budget.
const MOST_TERMS: usize = 250_000;
/// Steps of work that a node costs.
const NODE_COST: usize = 20;
/// And that looking up notes does, which may mean going through the game.
const NOTES_COST: usize = 100_000;

/// For each node of a formula, its term, and the term for all that was announced around it.
pub struct Compiled {
    pub terms: Vec<Signed>,
    pub announced: Vec<Signed>,
    pub beliefs: FxHashMap<NodeId, Belief>,
    /// The first node under the outermost announcements.
    pub core: NodeId,
}

pub fn group(vocabulary: &Vocabulary, names: &[Name<'_>]) -> Result<Group, SyntaxError> {
    names.iter().try_fold(0, |group, &name| Ok(group | 1 << vocabulary.seat(name)?))
}

pub fn compile(
    vocabulary: &Vocabulary,
    notes: &mut VisibleNotes,
    terms: &mut Terms,
    meter: &mut Meter,
) -> Result<Compiled, AskError> {
    let formula = vocabulary.formula;
    let nodes = formula.nodes();
    let mut core = formula.root();
    while let Node::After(_, body) = nodes[core] {
        core = body;
    }
    let mut compiled = Compiled { terms: Vec::new(), announced: Vec::new(), beliefs: FxHashMap::default(), core };
    let mut scopes = Announced::new(formula, Signed::TRUE);
    for (id, node) in nodes.iter().enumerate() {
        meter.spend(NODE_COST)?;
        if terms.count() > MOST_TERMS {
            return Err(Stopped::OutOfRoom.into());
        }
        let (done, announced) = (&compiled.terms, *scopes.enter(node));
        let term = match node {
            Node::Constant(true) => Signed::TRUE,
            Node::Constant(false) => !Signed::TRUE,
            Node::Atom(atom) => terms.claim(vocabulary.claim(atom)?),
            Node::Not(body) => !done[*body],
            Node::And(parts) => terms.all(parts.iter().map(|&part| done[part])),
            Node::Or(parts) => !terms.all(parts.iter().map(|&part| !done[part])),
            Node::Implies(left, right) | Node::After(left, right) => !terms.all([done[*left], !done[*right]]),
            Node::Iff(left, right) => terms.same(done[*left], done[*right]),
            Node::Knows(seat, body) => {
                let doubt = terms.all([announced, !done[*body]]);
                !terms.may(vocabulary.seat(*seat)?, doubt)
            }
            Node::Possible(seat, body) => {
                let case = terms.all([announced, done[*body]]);
                terms.may(vocabulary.seat(*seat)?, case)
            }
            Node::Believes(believer, body) => {
                meter.spend(NOTES_COST)?;
                let belief = notes.belief(vocabulary, *believer, announced, terms)?;
                compiled.beliefs.entry(id).or_insert(belief).term(done[*body], announced, notes.blind, terms)
            }
            Node::Everyone(names, body) | Node::Distributed(names, body) => {
                let (seats, doubt) = (group(vocabulary, names)?, terms.all([announced, !done[*body]]));
                if matches!(node, Node::Distributed(..)) && !seats.is_power_of_two() {
                    // Any two seats see every hand between them.
                    !doubt
                } else {
                    let each = Vec::from_iter(members(seats).map(|seat| !terms.may(seat, doubt)));
                    terms.all(each)
                }
            }
            Node::Common(names, body) => !terms.reach(group(vocabulary, names)?, announced, !done[*body]),
            Node::Probability(_, body) if id == core => terms.all([announced, done[*body]]),
            Node::Probability(..) => {
                let message =
                    "P must be outermost, or follow only announcements; bracket its formula, as in `P[a] (f & g)`";
                return Err(formula.error_at(id, message).into());
            }
        };
        compiled.terms.push(term);
        compiled.announced.push(announced);
        scopes.leave(id, |&announced| terms.all([announced, term]));
    }
    Ok(compiled)
}
