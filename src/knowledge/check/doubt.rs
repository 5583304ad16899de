//! The worlds that settle a modal operator: those that refute `K`, `B`, `E` or `C`, or bear out `M`.

use rustc_hash::FxHashMap;

use super::AskError;
use super::checker::WORLD_COST;
use super::compile::{Compiled, group};
use super::question::Question;
use super::terms::{Group, Terms, members};
use super::worlds::{Trail, World};
use crate::knowledge::atoms::Vocabulary;
use crate::logic::{Meter, Node, NodeId, Signed, Stopped};

/// An explanation follows a chain such as `K[a] K[b] C[a,b] f` through this many operators.
pub const MOST_FOLLOWED: usize = 6;

#[derive(Clone, Copy)]
pub struct Doubt {
    pub seats: Group,
    /// Whether one seat's doubt may follow another's, as for `C`.
    pub repeats: bool,
    /// The worlds that count.
    pub path: Signed,
    /// Those of them that settle it.
    pub goal: Signed,
    pub body: NodeId,
}

pub type Doubts = FxHashMap<NodeId, Doubt>;

/// The doubts of the outermost chain of operators, or of all.
pub fn doubts(
    vocabulary: &Vocabulary,
    compiled: &Compiled,
    of_all: bool,
    terms: &mut Terms,
    meter: &mut Meter,
) -> Result<Doubts, AskError> {
    let (mut doubts, mut node) = (Doubts::default(), compiled.core);
    while let Some(doubt) = doubt(vocabulary, compiled, node, terms)?.filter(|_| doubts.len() < MOST_FOLLOWED) {
        doubts.insert(node, doubt);
        node = doubt.body;
    }
    for node in (0..vocabulary.formula.nodes().len()).filter(|_| of_all) {
        meter.spend(WORLD_COST)?;
        doubts.extend(doubt(vocabulary, compiled, node, terms)?.map(|doubt| (node, doubt)));
    }
    Ok(doubts)
}

fn doubt(
    vocabulary: &Vocabulary,
    compiled: &Compiled,
    id: NodeId,
    terms: &mut Terms,
) -> Result<Option<Doubt>, AskError> {
    let (node, mut path) = (&vocabulary.formula.nodes()[id], compiled.announced[id]);
    let (seats, body) = match *node {
        Node::Knows(seat, body) | Node::Possible(seat, body) | Node::Probability(seat, body) => {
            (1 << vocabulary.seat(seat)?, body)
        }
        Node::Believes(_, body) => {
            path = compiled.beliefs[&id].credible(path, terms);
            (1 << compiled.beliefs[&id].seat, body)
        }
        Node::Everyone(ref names, body) | Node::Common(ref names, body) => (group(vocabulary, names)?, body),
        Node::Distributed(ref names, body) if group(vocabulary, names)?.is_power_of_two() => {
            (group(vocabulary, names)?, body)
        }
        _ => return Ok(None),
    };
    let (repeats, holds) = (matches!(node, Node::Common(..)), compiled.terms[body]);
    let goal = match node {
        Node::Common(..) => !holds,
        Node::Possible(..) => terms.all([path, holds]),
        _ => terms.all([path, !holds]),
    };
    Ok(Some(Doubt { seats, repeats, path, goal, body }))
}

impl Question<'_, '_> {
    /// The way from `world` to one that settles the doubt.
    pub fn settle(&mut self, doubt: Doubt, world: &World) -> Result<Option<Trail>, Stopped> {
        if doubt.repeats {
            let (trail, mut last) = (self.checker.reach(doubt.seats, doubt.path, doubt.goal, world)?, *world);
            let moves_on = move |step: &(usize, World)| std::mem::replace(&mut last, step.1) != step.1;
            return Ok(trail.map(|trail| trail.into_iter().filter(moves_on).collect()));
        }
        for seat in members(doubt.seats) {
            if let Some(found) = self.checker.find(seat, doubt.goal, world)? {
                return Ok(Some(vec![(seat, found)]));
            }
        }
        Ok(None)
    }
}
