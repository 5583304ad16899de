//! The semantics as written, by listing worlds: what the fast paths are tested and timed against.

use std::collections::{HashMap, HashSet};

use hanabi_arena::game::{Card, CardSet, State, Table, parse_seat};
use hanabi_arena::logic::{Atom, Formula, Node, NodeId};

pub type World = Vec<Vec<Card>>;

pub struct Enumeration<'a> {
    table: &'a Table,
    formula: &'a Formula<'a>,
    remembered: HashMap<(NodeId, World), bool>,
    /// By seat, what it believes of each card. A seat with no notes believes what it knows.
    pub notes: Vec<Vec<CardSet>>,
}

pub fn actual_world(state: &State) -> World {
    let hand = |seat| state.table().hand(seat).iter().map(|&id| state.card(id).unwrap()).collect();
    (0..state.table().players()).map(hand).collect()
}

/// Calls `visit` with every world that the seat cannot tell from `world` and its number of deals, until it returns false.
pub fn each_alternative(table: &Table, world: &World, seat: usize, visit: &mut dyn FnMut(&World, u64) -> bool) -> bool {
    fn deal(
        table: &Table,
        world: &mut World,
        seat: usize,
        left: &mut [u8; 32],
        deals: u64,
        visit: &mut dyn FnMut(&World, u64) -> bool,
    ) -> bool {
        let Some(&id) = table.hand(seat).get(world[seat].len()) else { return visit(world, deals) };
        table.possible(id).iter().all(|card| {
            let copies = left[card.index()];
            if copies == 0 {
                return true;
            }
            left[card.index()] -= 1;
            world[seat].push(card);
            let go_on = deal(table, world, seat, left, deals * u64::from(copies), visit);
            world[seat].pop();
            left[card.index()] += 1;
            go_on
        })
    }
    let (mut world, mut left) = (world.clone(), *table.all_left());
    world[seat].clear();
    world.iter().flatten().for_each(|card| left[card.index()] -= 1);
    deal(table, &mut world, seat, &mut left, 1, visit)
}

impl<'a> Enumeration<'a> {
    pub fn new(table: &'a Table, formula: &'a Formula<'a>) -> Self {
        Enumeration { table, formula, remembered: HashMap::new(), notes: vec![Vec::new(); table.players()] }
    }

    /// The deals of the seat's hand in which `node` holds, and all that survive the announcements.
    pub fn deals(&mut self, seat: usize, node: NodeId, world: &World, announced: &[NodeId]) -> (u64, u64) {
        let (mut part, mut whole) = (0, 0);
        each_alternative(self.table, world, seat, &mut |other, deals| {
            if self.survives(other, announced) {
                whole += deals;
                part += deals * u64::from(self.holds(node, other, announced));
            }
            true
        });
        (part, whole)
    }

    fn survives(&mut self, world: &World, announced: &[NodeId]) -> bool {
        (0..announced.len()).all(|count| self.holds(announced[count], world, &announced[..count]))
    }

    pub fn holds(&mut self, node: NodeId, world: &World, announced: &[NodeId]) -> bool {
        let (table, formula) = (self.table, self.formula);
        match &formula.nodes()[node] {
            Node::Constant(truth) => *truth,
            Node::Atom(atom) => self.atom(atom, world),
            Node::Not(body) => !self.holds(*body, world, announced),
            Node::And(parts) => parts.iter().all(|&part| self.holds(part, world, announced)),
            Node::Or(parts) => parts.iter().any(|&part| self.holds(part, world, announced)),
            Node::Implies(left, right) => !self.holds(*left, world, announced) || self.holds(*right, world, announced),
            Node::Iff(left, right) => self.holds(*left, world, announced) == self.holds(*right, world, announced),
            Node::After(first, body) => {
                !self.holds(*first, world, announced) || self.holds(*body, world, &[announced, &[*first]].concat())
            }
            modal @ (Node::Knows(name, body) | Node::Possible(name, body)) => {
                let (seat, wanted) = (parse_seat(name.text).unwrap(), matches!(modal, Node::Knows(..)));
                let mut key = (node, world.clone());
                key.1[seat].clear();
                let all = self.remembered.get(&key).copied().unwrap_or_else(|| {
                    each_alternative(table, world, seat, &mut |other, _| {
                        !self.survives(other, announced) || self.holds(*body, other, announced) == wanted
                    })
                });
                self.remembered.insert(key, all);
                all == wanted
            }
            Node::Everyone(names, body) => names.iter().all(|name| {
                each_alternative(table, world, parse_seat(name.text).unwrap(), &mut |other, _| {
                    !self.survives(other, announced) || self.holds(*body, other, announced)
                })
            }),
            Node::Distributed(names, body) => {
                let seats = Vec::from_iter(names.iter().map(|name| parse_seat(name.text).unwrap()));
                each_alternative(table, world, seats[0], &mut |other, _| {
                    let sees_change = |&seat: &usize| (0..world.len()).any(|at| at != seat && other[at] != world[at]);
                    seats.iter().any(sees_change)
                        || !self.survives(other, announced)
                        || self.holds(*body, other, announced)
                })
            }
            Node::Believes(believer, body) => {
                let (seat, mut possible) = (parse_seat(believer.agent.text).unwrap(), Vec::new());
                let mut key = (node, world.clone());
                key.1[seat].clear();
                if let Some(&truth) = self.remembered.get(&key) {
                    return truth;
                }
                each_alternative(table, world, seat, &mut |other, _| {
                    possible.extend(self.survives(other, announced).then(|| other.clone()));
                    true
                });
                let fits =
                    |other: &World| self.notes[seat].iter().zip(&other[seat]).all(|(note, &card)| note.contains(card));
                if possible.iter().any(fits) {
                    possible.retain(fits);
                }
                let truth = possible.iter().all(|other| self.holds(*body, other, announced));
                self.remembered.insert(key, truth);
                truth
            }
            Node::Common(names, body) => {
                if let Some(&truth) = self.remembered.get(&(node, world.clone())) {
                    return truth;
                }
                let (mut reached, mut classes, mut pending) =
                    (HashSet::from([world.clone()]), HashSet::new(), vec![world.clone()]);
                while let Some(from) = pending.pop() {
                    for seat in names.iter().map(|name| parse_seat(name.text).unwrap()) {
                        let mut class = from.clone();
                        class[seat].clear();
                        if classes.insert((seat, class)) {
                            each_alternative(table, &from, seat, &mut |other, _| {
                                if self.survives(other, announced) && reached.insert(other.clone()) {
                                    pending.push(other.clone());
                                }
                                true
                            });
                        }
                    }
                }
                let truth = reached.iter().all(|other| self.holds(*body, other, announced));
                self.remembered.extend(reached.into_iter().map(|other| ((node, other), truth)));
                truth
            }
            Node::Probability(..) => panic!("a probability has no truth"),
        }
    }

    fn atom(&self, atom: &Atom, world: &World) -> bool {
        let (argument, variant) = (|index: usize| atom.arguments[index].text, self.table.variant());
        let (seat, slot) = (parse_seat(argument(0)).unwrap(), argument(1).parse::<usize>().unwrap() - 1);
        let (card, is_clued) = (world[seat][slot], |slot: usize| self.table.is_touched(self.table.hand(seat)[slot]));
        match atom.name.text {
            "is" => card == variant.parse_card(argument(2)).unwrap(),
            "colour" => card.suit() == variant.parse_suit(argument(2)).unwrap(),
            "rank" => argument(2).parse() == Ok(card.rank()),
            "playable" => self.table.playable().contains(card),
            "trash" => self.table.trash().contains(card),
            "critical" => self.table.critical().contains(card),
            "clued" => is_clued(slot),
            "chop" => (0..=slot).all(|older| is_clued(older) == (older < slot)),
            other => panic!("no atom {other}"),
        }
    }
}
