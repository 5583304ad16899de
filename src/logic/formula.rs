//! Formulas as flat lists, operands first, so that no depth of nesting needs recursion.

use std::borrow::Cow;
use std::fmt;

use super::SyntaxError;

pub type NodeId = usize;

/// A word of the formula, and the byte at which it stands.
#[derive(Clone, Copy, Debug)]
pub struct Name<'t> {
    pub text: &'t str,
    pub at: usize,
}

/// `p`, or `playable(a,1)`.
#[derive(Clone, Debug)]
pub struct Atom<'t> {
    pub name: Name<'t>,
    pub arguments: Vec<Name<'t>>,
}

impl<'t> Atom<'t> {
    /// As it displays. Most atoms are one word, which takes no copying.
    pub fn text(&self) -> Cow<'t, str> {
        if self.arguments.is_empty() { self.name.text.into() } else { self.to_string().into() }
    }
}

/// What stands in the brackets of `B[b:h-group@a]`.
#[derive(Clone, Copy, Debug)]
pub struct Believer<'t> {
    pub agent: Name<'t>,
    pub conventions: Option<Name<'t>>,
    /// Whose notes say what fits the conventions.
    pub keeper: Option<Name<'t>>,
}

impl Believer<'_> {
    /// In a model, the atom that marks the worlds which fit this believer's conventions.
    pub fn fitting_atom(&self) -> String {
        format!("fits({self})")
    }
}

#[derive(Clone, Debug)]
pub enum Node<'t> {
    Constant(bool),
    Atom(Atom<'t>),
    Not(NodeId),
    And(Vec<NodeId>),
    Or(Vec<NodeId>),
    Implies(NodeId, NodeId),
    Iff(NodeId, NodeId),
    Knows(Name<'t>, NodeId),
    Possible(Name<'t>, NodeId),
    Believes(Believer<'t>, NodeId),
    Everyone(Vec<Name<'t>>, NodeId),
    Distributed(Vec<Name<'t>>, NodeId),
    Common(Vec<Name<'t>>, NodeId),
    /// The announcement, then what holds after it.
    After(NodeId, NodeId),
    Probability(Name<'t>, NodeId),
}

/// A parsed formula, which borrows its text.
#[derive(Clone, Debug)]
pub struct Formula<'t> {
    pub(super) text: &'t str,
    /// The moves that are supposed before all else, as `[clue b red]` writes one.
    pub supposed: Vec<Name<'t>>,
    pub(super) nodes: Vec<Node<'t>>,
    /// The byte at which each node's operator stands.
    pub(super) places: Vec<usize>,
}

impl<'t> Formula<'t> {
    /// Every node, each after its operands.
    pub fn nodes(&self) -> &[Node<'t>] {
        &self.nodes
    }

    pub fn root(&self) -> NodeId {
        self.nodes.len() - 1
    }

    pub fn error_at(&self, node: NodeId, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.text, self.places[node], message)
    }

    pub fn error_at_name(&self, name: Name<'_>, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.text, name.at, message)
    }
}

impl Node<'_> {
    /// Higher binds tighter.
    fn binding(&self) -> u8 {
        match self {
            Node::Iff(..) => 0,
            Node::Implies(..) => 1,
            Node::Or(_) => 2,
            Node::And(_) => 3,
            _ => PREFIX,
        }
    }
}

const PREFIX: u8 = 4;

fn joined(names: &[Name<'_>]) -> String {
    names.iter().map(|name| name.text).collect::<Vec<_>>().join(",")
}

impl fmt::Display for Atom<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name.text)?;
        if !self.arguments.is_empty() {
            write!(f, "({})", joined(&self.arguments))?;
        }
        Ok(())
    }
}

impl fmt::Display for Believer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.agent.text)?;
        let parts = [(':', self.conventions), ('@', self.keeper)];
        parts.iter().try_for_each(|(sign, name)| name.map_or(Ok(()), |name| write!(f, "{sign}{}", name.text)))
    }
}

/// What is still to be printed.
enum Piece {
    Text(&'static str),
    /// A node, and the loosest binding that needs no brackets there.
    Node(NodeId, u8),
}

impl fmt::Display for Formula<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.supposed.iter().try_for_each(|action| write!(f, "[{}] ", action.text))?;
        self.write(self.root(), f)
    }
}

impl Formula<'_> {
    /// The subformula at a node.
    pub fn part(&self, node: NodeId) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(node, f))
    }

    fn write(&self, top: NodeId, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pending = vec![Piece::Node(top, 0)];
        while let Some(piece) = pending.pop() {
            let (node, loosest) = match piece {
                Piece::Text(text) => {
                    f.write_str(text)?;
                    continue;
                }
                Piece::Node(id, loosest) => (&self.nodes[id], loosest),
            };
            let binding = node.binding();
            if binding < loosest {
                f.write_str("(")?;
                pending.push(Piece::Text(")"));
            }
            let mut prefix = |text: fmt::Arguments<'_>, body: NodeId| {
                pending.push(Piece::Node(body, PREFIX));
                f.write_fmt(text)
            };
            match node {
                Node::Constant(truth) => write!(f, "{truth}")?,
                Node::Atom(atom) => write!(f, "{atom}")?,
                Node::Not(body) => prefix(format_args!("!"), *body)?,
                Node::Knows(agent, body) => prefix(format_args!("K[{}] ", agent.text), *body)?,
                Node::Possible(agent, body) => prefix(format_args!("M[{}] ", agent.text), *body)?,
                Node::Believes(believer, body) => prefix(format_args!("B[{believer}] "), *body)?,
                Node::Probability(agent, body) => prefix(format_args!("P[{}] ", agent.text), *body)?,
                Node::Everyone(group, body) => prefix(format_args!("E[{}] ", joined(group)), *body)?,
                Node::Distributed(group, body) => prefix(format_args!("D[{}] ", joined(group)), *body)?,
                Node::Common(group, body) => prefix(format_args!("C[{}] ", joined(group)), *body)?,
                Node::After(announced, body) => {
                    prefix(format_args!("[! "), *body)?;
                    pending.extend([Piece::Text("] "), Piece::Node(*announced, 0)]);
                }
                Node::And(parts) | Node::Or(parts) => {
                    let sign = if matches!(node, Node::And(_)) { " & " } else { " | " };
                    for &part in parts.iter().rev() {
                        pending.extend([Piece::Node(part, binding + 1), Piece::Text(sign)]);
                    }
                    pending.pop();
                }
                Node::Implies(left, right) | Node::Iff(left, right) => pending.extend([
                    Piece::Node(*right, binding),
                    Piece::Text(if matches!(node, Node::Iff(..)) { " <-> " } else { " -> " }),
                    Piece::Node(*left, binding + 1),
                ]),
            }
        }
        Ok(())
    }
}
