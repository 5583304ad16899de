//! Why a formula is true or false: a deduction, or the worlds that refute it.

use super::compile::{Compiled, group};
use super::question::Question;
use super::terms::{Group, Terms};
use super::worlds::World;
use super::{Answer, AskError, Value};
use crate::game::{Phrase, seat_name};
use crate::knowledge::atoms::{AtomMeaning, Vocabulary};
use crate::knowledge::narrow;
use crate::knowledge::reasons::why_known;
use crate::logic::{Node, NodeId, Signed, Stopped, SyntaxError};

/// A refutation is spelt out to this many steps.
const MOST_STEPS: usize = 6;

/// What would refute one operator of a chain such as `K[a] K[b] C[a,b] f`.
#[derive(Clone, Copy)]
pub enum Doubt {
    Seat { seat: usize, goal: Signed },
    Group { group: Group, path: Signed, goal: Signed },
}

/// The doubts for the formula's outermost `K`, `B` and `C` operators.
pub fn doubts(vocabulary: &Vocabulary, compiled: &Compiled, terms: &mut Terms) -> Result<Vec<Doubt>, SyntaxError> {
    let (mut node, mut doubts) = (compiled.core, Vec::new());
    while doubts.len() < MOST_STEPS {
        let path = compiled.announced[node];
        let (doubt, body) = match vocabulary.formula.nodes()[node] {
            Node::Knows(seat, body) => {
                (Doubt::Seat { seat: vocabulary.seat(seat)?, goal: terms.all([path, !compiled.terms[body]]) }, body)
            }
            Node::Believes(_, body) => {
                let belief = &compiled.beliefs[&node];
                let credible = belief.credible(path, terms);
                (Doubt::Seat { seat: belief.seat, goal: terms.all([credible, !compiled.terms[body]]) }, body)
            }
            Node::Common(ref names, body) => {
                (Doubt::Group { group: group(vocabulary, names)?, path, goal: !compiled.terms[body] }, body)
            }
            _ => break,
        };
        doubts.push(doubt);
        node = body;
    }
    Ok(doubts)
}

impl Question<'_, '_> {
    /// The answer for a formula that has this truth at `world`, and wherever else the asker may be.
    pub fn explained(&mut self, truth: bool, world: &World) -> Result<Answer, AskError> {
        let value = if truth { Value::True } else { Value::False };
        let mut answer = Answer { value, reasons: Vec::new(), counterexample: None };
        match self.explain(truth, world, &mut answer) {
            // The value is exact already.
            Err(AskError::Stopped(Stopped::OutOfBudget(_) | Stopped::OutOfRoom)) => {
                answer.reasons.push("The budget ran out before the explanation was complete.".to_owned());
            }
            other => other?,
        }
        Ok(answer)
    }

    fn explain(&mut self, truth: bool, world: &World, answer: &mut Answer) -> Result<(), AskError> {
        let (core, nodes) = (self.compiled.core, self.vocabulary.formula.nodes());
        let announced = self.compiled.announced[core];
        let can_be_announced = match self.asker {
            Some(asker) => self.checker.find(asker.seat, asker.announced, world)?.is_some(),
            None => self.checker.holds(announced, world)?,
        };
        if !can_be_announced {
            answer.reasons.push("What is announced is false, so anything holds after it.".to_owned());
            return Ok(());
        }
        if self.compiled.beliefs.contains_key(&core) {
            answer.reasons.push(self.notes_in_words(core, world)?);
        }
        if !truth && !self.doubts.is_empty() {
            return Ok(self.refute(world, answer)?);
        }
        let after = if announced == Signed::TRUE { "" } else { " after the announcement" };
        let reason = match nodes[core] {
            Node::Knows(seat, body) => {
                let seat = self.vocabulary.seat(seat)?;
                let generic = || format!("It holds in every world that {} considers possible{after}.", seat_name(seat));
                Some(self.deduction(seat, body, true)?.unwrap_or_else(generic))
            }
            Node::Possible(seat, body) if !truth => {
                let seat = self.vocabulary.seat(seat)?;
                let generic = || format!("It holds in no world that {} considers possible{after}.", seat_name(seat));
                Some(self.deduction(seat, body, false)?.unwrap_or_else(generic))
            }
            Node::Believes(..) => {
                let name = seat_name(self.compiled.beliefs[&core].seat);
                Some(format!("It holds in every world that {name} then finds credible{after}."))
            }
            Node::Common(..) => {
                Some(format!("It holds in every world that any chain of these seats' doubts leads to{after}."))
            }
            _ => match self.asker {
                Some(asker) => self.deduction(asker.seat, core, truth)?,
                None => None,
            },
        };
        answer.reasons.extend(reason);
        Ok(())
    }

    /// What the conventions add to a believer's clues.
    fn notes_in_words(&mut self, node: NodeId, world: &World) -> Result<String, Stopped> {
        let (belief, variant) = (&self.compiled.beliefs[&node], self.state.table().variant());
        let (name, space) = (seat_name(belief.seat), self.checker.terms.space);
        let clues = &mut space.masks[belief.seat].clone();
        narrow(clues, space.unseen(world, belief.seat));
        let noted = belief.masks.iter().zip(&*clues).enumerate().filter(|(_, (note, clues))| !clues.is_subset(**note));
        let notes: Vec<String> = noted
            .map(|(index, (&note, &clues))| {
                let codes: Vec<String> = (note & clues).iter().map(|card| variant.card_code(card)).collect();
                format!("slot {} for {}", index + 1, codes.join(" or "))
            })
            .collect();
        Ok(match self.checker.find(belief.seat, belief.fitting, world)? {
            None => format!("No world fits the notes of {name}, so its belief falls back to knowledge."),
            Some(_) if notes.is_empty() => format!("The conventions add nothing to what {name} knows."),
            Some(_) => format!("By the conventions, {name} takes {}.", notes.join("; ")),
        })
    }

    /// Why the seat knows that a literal has this truth, if sight and counting show it and the asker sees what the seat sees.
    fn deduction(&self, knower: usize, mut node: NodeId, mut truth: bool) -> Result<Option<String>, SyntaxError> {
        let nodes = self.vocabulary.formula.nodes();
        while let Node::Not(body) = nodes[node] {
            (node, truth) = (body, !truth);
        }
        let Node::Atom(atom) = &nodes[node] else { return Ok(None) };
        if atom.arguments.is_empty() || self.asker.is_some_and(|asker| asker.seat != knower) {
            return Ok(None);
        }
        let (seat, index, AtomMeaning::Identity(fact)) = self.vocabulary.meaning(atom)? else {
            return Ok(Some("Every seat sees which cards are clued.".to_owned()));
        };
        let (view, name) = (self.state.view(knower), seat_name(knower));
        if seat == knower {
            return Ok(why_known(&view, index, fact, truth).map(|why| format!("For {name}, {}.", Phrase(why))));
        }
        let card = view.variant().card_name(self.world[seat][index]);
        Ok(Some(format!("Seat {name} sees that slot {} of {} is the {card}.", index + 1, seat_name(seat))))
    }

    /// Follows the chain of doubts from `world`, a sentence a step.
    fn refute(&mut self, world: &World, answer: &mut Answer) -> Result<(), Stopped> {
        let (space, mut world) = (self.checker.terms.space, *world);
        let seats = 0..space.masks.len();
        // The hand filled in for the asker is a supposition; only the asker's own doubt does not start from it.
        if let Some(asker) =
            self.asker.filter(|asker| !matches!(self.doubts[0], Doubt::Seat { seat, .. } if seat == asker.seat))
        {
            let (name, hand) = (seat_name(asker.seat), self.hand(&world, asker.seat));
            answer.reasons.push(format!("It is false whatever {name} holds; suppose {hand}."));
        }
        for step in 0..self.doubts.len() {
            let found = match self.doubts[step] {
                Doubt::Seat { seat, goal } => self.checker.find(seat, goal, &world)?,
                Doubt::Group { group, path, goal } => self.checker.reach(group, path, goal, &world)?,
            };
            let Some(found) = found else { break };
            let (start, seat_word) = if step == 0 { ("The", "Seat") } else { ("From there, the", "There,") };
            answer.reasons.push(match self.doubts[step] {
                Doubt::Seat { seat, .. } => {
                    format!("{seat_word} {} cannot rule out holding {}.", seat_name(seat), self.hand(&found, seat))
                }
                Doubt::Group { .. } => {
                    let hands: Vec<String> = seats
                        .clone()
                        .map(|seat| format!("{} holds {}", seat_name(seat), self.hand(&found, seat)))
                        .collect();
                    format!("{start} seats' doubts lead to a world where {}.", hands.join(", "))
                }
            });
            answer
                .counterexample
                .get_or_insert_with(|| seats.clone().map(|seat| space.hand(&found, seat).to_vec()).collect());
            world = found;
        }
        Ok(())
    }
}
