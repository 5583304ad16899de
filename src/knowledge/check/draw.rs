//! A drawing of the few worlds that decide an answer, and of some that are ruled out.
//!
//! It starts from the question's own world, which holds nothing that the asker cannot see.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashSet;

use super::checker::WORLD_COST;
use super::doubt::Doubt;
use super::question::Question;
use super::terms::members;
use super::worlds::{Space, World};
use super::{AskError, GraphWorld, Value, WorldGraph};
use crate::game::{Card, CardSet, seat_name};
use crate::knowledge::atoms::CardClaim;
use crate::knowledge::fits;
use crate::logic::{Node, NodeId, Signed, Stopped};

/// Examples stop at the first of these numbers of worlds, and all else at the second.
const MOST_WITH_EXAMPLES: usize = 9;
const MOST_WORLDS: usize = 16;
/// For one doubt: examples of the worlds that it keeps, and of those that are ruled out.
const MOST_KEPT: usize = 2;
const MOST_RULED_OUT: usize = 3;
/// Subformulas named at one world.
const MOST_NOTES: usize = 4;

/// The worlds as they were before a supposed clue.
pub struct Unclued<'t> {
    pub clue: &'t str,
    pub space: Space,
}

struct DrawnWorld {
    world: World,
    ruled_out: Option<String>,
    notes: Vec<(NodeId, bool)>,
}

#[derive(Default)]
struct Drawing {
    worlds: Vec<DrawnWorld>,
    /// Two worlds, and a seat that cannot tell them apart.
    edges: BTreeSet<(usize, usize, usize)>,
    /// Subformulas to account for, each at a world.
    pending: VecDeque<(NodeId, usize)>,
    /// Whether a seat has more worlds in mind than are drawn, or the drawing stops early.
    has_examples: bool,
    is_cut: bool,
}

impl Drawing {
    fn join(&mut self, from: usize, seat: usize, world: World) -> usize {
        let to = self.worlds.iter().position(|drawn| drawn.world == world).unwrap_or_else(|| {
            self.worlds.push(DrawnWorld { world, ruled_out: None, notes: Vec::new() });
            self.worlds.len() - 1
        });
        self.edges.extend((from != to).then_some((from.min(to), from.max(to), seat)));
        to
    }
}

impl Question<'_, '_> {
    pub fn draw(&mut self, value: Value, unclued: &[Unclued]) -> Result<WorldGraph, AskError> {
        let (formula, mut drawing) = (self.vocabulary.formula, Drawing::default());
        let atoms =
            formula.nodes().iter().filter_map(|node| if let Node::Atom(atom) = node { Some(atom) } else { None });
        let mut seen = FxHashSet::default();
        let mut claims = atoms.map(|atom| self.vocabulary.claim(atom)).collect::<Result<Vec<_>, _>>()?;
        claims.retain(|&claim| seen.insert(claim));
        let is_odds = matches!(formula.nodes()[self.compiled.core], Node::Probability(..));
        let (top, mut start) = (if is_odds { self.compiled.core } else { formula.root() }, self.world);
        if let Some(asker) = self.asker {
            let is_open = !is_odds && matches!(value, Value::Unknown(_));
            start = self
                .checker
                .find(asker.seat, if is_open { asker.holds } else { asker.announced }, &start)?
                .unwrap_or(start);
        }
        drawing.join(0, 0, start);
        drawing.pending.push_back((top, 0));
        let is_askers_own = |seat: usize| self.doubts.get(&self.compiled.core).is_some_and(|it| it.seats == 1 << seat);
        match self.asker.filter(|_| !is_odds) {
            Some(asker) if matches!(value, Value::Unknown(_)) || !is_askers_own(asker.seat) => {
                let goal = if value == Value::False { asker.holds } else { asker.fails };
                let doubt = Doubt { seats: 1 << asker.seat, repeats: false, path: asker.given, goal, body: top };
                self.draw_doubt(doubt, Signed::TRUE, 0, &claims, unclued, &mut drawing)?;
            }
            _ => {}
        }
        let mut done = FxHashSet::default();
        while let Some((node, at)) = drawing.pending.pop_front() {
            self.checker.meter.spend(WORLD_COST)?;
            if !done.insert((node, at)) {
                continue;
            }
            let (world, term) = (drawing.worlds[at].world, self.compiled.terms[node]);
            let doubt = self.doubts.get(&node).copied();
            if let Some(doubt) = doubt.filter(|_| is_odds && node == top) {
                // Odds take a world where it holds, as well as one where it fails.
                self.draw_doubt(Doubt { goal: term, ..doubt }, doubt.path, at, &[], &[], &mut drawing)?;
            } else {
                drawing.worlds[at].notes.push((node, self.checker.holds(term, &world)?));
            }
            match doubt {
                Some(doubt) => {
                    self.draw_doubt(doubt, self.compiled.announced[node], at, &claims, unclued, &mut drawing)?
                }
                None => drawing.pending.extend(self.deciding_parts(node, &world)?.into_iter().map(|part| (part, at))),
            }
        }
        Ok(self.graph(drawing, value))
    }

    /// One operand that settles a connective, or else all.
    fn deciding_parts(&mut self, node: NodeId, world: &World) -> Result<Vec<NodeId>, Stopped> {
        let settling: Vec<(NodeId, bool)> = match self.vocabulary.formula.nodes()[node] {
            Node::Not(body) | Node::Distributed(_, body) => return Ok(vec![body]),
            Node::Iff(left, right) => return Ok(vec![left, right]),
            Node::And(ref parts) => parts.iter().map(|&part| (part, false)).collect(),
            Node::Or(ref parts) => parts.iter().map(|&part| (part, true)).collect(),
            Node::Implies(left, right) => vec![(left, false), (right, true)],
            Node::After(announced, body) => {
                return Ok(vec![if self.checker.holds(self.compiled.terms[announced], world)? {
                    body
                } else {
                    announced
                }]);
            }
            _ => Vec::new(),
        };
        for &(part, truth) in &settling {
            if self.checker.holds(self.compiled.terms[part], world)? == truth {
                return Ok(vec![part]);
            }
        }
        Ok(settling.into_iter().map(|(part, _)| part).collect())
    }

    /// Draws the way to a world that settles the doubt or, if none does, examples of those that do not.
    fn draw_doubt(
        &mut self,
        doubt: Doubt,
        announced: Signed,
        at: usize,
        claims: &[CardClaim],
        unclued: &[Unclued],
        drawing: &mut Drawing,
    ) -> Result<(), AskError> {
        let (world, space) = (drawing.worlds[at].world, self.checker.terms.space);
        let trail = self.settle(doubt, &world)?;
        match &trail {
            Some(trail) if drawing.worlds.len() + trail.len() > MOST_WORLDS => drawing.is_cut = true,
            Some(trail) => {
                let end = trail.iter().fold(at, |from, &(seat, to)| drawing.join(from, seat, to));
                drawing.pending.push_back((doubt.body, end));
            }
            None => drawing.has_examples = true,
        }
        drawing.pending.extend(trail.is_none().then_some((doubt.body, at)));
        for seat in members(doubt.seats) {
            let (mut kept, mut ruled_out) = (if trail.is_some() { MOST_KEPT } else { 0 }, 0);
            let widest = unclued.first().map_or(space, |first| &first.space);
            // A believer may find nothing near this world credible.
            let is_lost = trail.is_none() && !self.checker.holds(doubt.path, &world)?;
            let credible = if is_lost { self.checker.find(seat, doubt.path, &world)? } else { None };
            let changes =
                changes(widest, &world, seat, claims).filter_map(|change| nearest(widest, &world, seat, change));
            for other in changes.chain(credible) {
                self.checker.meter.spend(4 * WORLD_COST + claims.len() + unclued.len())?;
                if drawing.worlds.len() >= MOST_WITH_EXAMPLES || (kept, ruled_out) == (MOST_KEPT, MOST_RULED_OUT) {
                    break;
                }
                if drawing.worlds.iter().any(|drawn| drawn.world == other) {
                    continue;
                }
                let fits =
                    |space: &Space| space.masks[seat].iter().zip(other[seat]).all(|(mask, card)| mask.contains(card));
                let cause = match unclued.iter().rfind(|before| fits(&before.space)).filter(|_| !fits(space)) {
                    Some(before) => Some(format!("removed by {}", before.clue)),
                    None if self.checker.holds(doubt.path, &other)? => None,
                    None if doubt.path == announced || !self.checker.holds(announced, &other)? => {
                        Some("removed by the announcement".to_owned())
                    }
                    None if self.asker.is_some_and(|asker| asker.given == doubt.path) => continue,
                    None => Some(format!("not credible to {}", seat_name(seat))),
                };
                match cause {
                    None if kept < MOST_KEPT => {
                        kept += 1;
                        let to = drawing.join(at, seat, other);
                        drawing.pending.push_back((doubt.body, to));
                    }
                    Some(_) if ruled_out < MOST_RULED_OUT => {
                        ruled_out += 1;
                        let to = drawing.join(at, seat, other);
                        let body = self.literal(doubt.body, true)?;
                        let note = body.map(|body| (doubt.body, body.cards.contains(other[body.seat][body.index])));
                        drawing.worlds[to] = DrawnWorld { world: other, ruled_out: cause, notes: Vec::from_iter(note) };
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn graph(&self, drawing: Drawing, value: Value) -> WorldGraph {
        let (table, space) = (self.state.table(), self.checker.terms.space);
        let remarks = [
            self.asker.map(|asker| format!("Each hand of {} is supposed, since it is unseen.", seat_name(asker.seat))),
            drawing.has_examples.then(|| "Where all of a seat's worlds agree, only examples are drawn.".to_owned()),
            drawing.is_cut.then(|| "The chain of doubts goes on beyond these worlds.".to_owned()),
        ];
        let world = |DrawnWorld { world, ruled_out, notes }| GraphWorld {
            hands: (0..table.players()).map(|seat| space.hand(&world, seat).to_vec()).collect(),
            facts: notes.into_iter().take(MOST_NOTES).map(|(node, truth)| (self.briefly(node), truth)).collect(),
            ruled_out,
        };
        WorldGraph {
            title: format!("{}\nis {value}", self.vocabulary.formula),
            variant: table.variant(),
            worlds: drawing.worlds.into_iter().map(world).collect(),
            starts_at_actual: self.asker.is_none(),
            edges: drawing.edges.into_iter().collect(),
            remarks: remarks.into_iter().flatten().collect(),
        }
    }
}

/// Other cards for the seat's slots, the most telling first: those that change an atom, then those in a slot that an
/// atom names, then those that take or free a copy that such a slot could hold.
fn changes(space: &Space, world: &World, seat: usize, claims: &[CardClaim]) -> impl Iterator<Item = (usize, Card)> {
    let contested = claims.iter().fold(CardSet::EMPTY, |cards, claim| cards | space.masks[claim.seat][claim.index]);
    let slots = space.masks[seat].iter().zip(world[seat]).enumerate();
    let others =
        slots.flat_map(|(index, (&mask, held))| (mask - CardSet::of(held)).iter().map(move |card| (index, card)));
    let mut changes = Vec::from_iter(others);
    changes.sort_by_cached_key(|&(index, card)| {
        let (mut named, held) =
            (claims.iter().filter(|claim| (claim.seat, claim.index) == (seat, index)), world[seat][index]);
        let is_named = named.clone().next().is_some();
        let flips = named.any(|claim| claim.cards.contains(card) != claim.cards.contains(held));
        (
            Reverse((flips, is_named, contested.contains(card) || contested.contains(held))),
            space.masks[seat][index].len(),
        )
    });
    changes.into_iter()
}

/// `world` with one of the seat's cards changed, and as few others as it takes.
fn nearest(space: &Space, world: &World, seat: usize, (changed, card): (usize, Card)) -> Option<World> {
    let (mut masks, unseen) = (space.masks[seat].clone(), space.unseen(world, seat));
    masks[changed] = CardSet::of(card);
    for index in (0..masks.len()).filter(|&index| index != changed) {
        let open = std::mem::replace(&mut masks[index], CardSet::of(world[seat][index]));
        if !fits(&masks, unseen) {
            masks[index] = open;
        }
    }
    space.refill(world, seat, &masks)
}
