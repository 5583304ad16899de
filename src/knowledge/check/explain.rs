//! Why a formula is true or false: a deduction, or the worlds that refute it.

use super::compile::group;
use super::doubt::MOST_FOLLOWED;
use super::question::Question;
use super::terms::members;
use super::worlds::World;
use super::{Answer, AskError, Value};
use crate::game::{Phrase, seat_name};
use crate::knowledge::atoms::AtomMeaning;
use crate::knowledge::narrow;
use crate::knowledge::reasons::why_known;
use crate::logic::{Node, NodeId, Signed, Stopped, SyntaxError};

impl Question<'_, '_> {
    /// The answer for a formula that has this truth at `world`, and wherever else the asker may be.
    pub fn explained(&mut self, truth: bool, world: &World) -> Result<Answer, AskError> {
        let value = if truth { Value::True } else { Value::False };
        let mut answer = Answer::new(value, Vec::new());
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
        if !truth && self.doubts.contains_key(&core) && !matches!(nodes[core], Node::Possible(..)) {
            return self.refute(world, answer);
        }
        let deduction = match (&nodes[core], self.asker) {
            (&Node::Knows(seat, body), _) => self.deduction(self.vocabulary.seat(seat)?, body, true)?,
            (&Node::Possible(seat, body), _) if !truth => self.deduction(self.vocabulary.seat(seat)?, body, false)?,
            (_, Some(asker)) => self.deduction(asker.seat, core, truth)?,
            _ => None,
        };
        let argument = match deduction {
            Some(deduction) => Some(vec![deduction]),
            None => self.argument(truth)?.map_or_else(|| self.argument_from_sight(truth), |found| Ok(Some(found)))?,
        };
        match argument {
            Some(sentences) => answer.reasons.extend(sentences),
            None => answer.reasons.extend(self.meaning(truth)?),
        }
        Ok(())
    }

    /// What the checker has established, where no shorter argument shows it.
    fn meaning(&self, truth: bool) -> Result<Option<String>, SyntaxError> {
        let core = self.compiled.core;
        let after = if self.compiled.announced[core] == Signed::TRUE { "" } else { " after the announcement" };
        let seats = self.doubts.get(&core).into_iter().flat_map(|doubt| members(doubt.seats));
        let names = Vec::from_iter(seats.map(|seat| seat_name(seat).to_string())).join(" or ");
        Ok(Some(match self.vocabulary.formula.nodes()[core] {
            Node::Distributed(ref names, _) if !group(self.vocabulary, names)?.is_power_of_two() => {
                "Between them, these seats see every hand, so together they know exactly what is true.".to_owned()
            }
            Node::Knows(..) | Node::Everyone(..) | Node::Distributed(..) => {
                format!("It holds in every world that {names} considers possible{after}.")
            }
            Node::Possible(..) if !truth => format!("It holds in no world that {names} considers possible{after}."),
            Node::Believes(..) => format!("It holds in every world that {names} then finds credible{after}."),
            Node::Common(..) => {
                format!("It holds in every world that any chain of these seats' doubts leads to{after}.")
            }
            _ => return Ok(None),
        }))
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
    fn deduction(&self, knower: usize, node: NodeId, truth: bool) -> Result<Option<String>, SyntaxError> {
        let (node, truth) = self.unnegated(node, truth);
        let Node::Atom(atom) = &self.vocabulary.formula.nodes()[node] else { return Ok(None) };
        if self.asker.is_some_and(|asker| asker.seat != knower) {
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

    /// The node under any `!`, and the truth that it then has.
    pub fn unnegated(&self, mut node: NodeId, mut truth: bool) -> (NodeId, bool) {
        while let Node::Not(body) = self.vocabulary.formula.nodes()[node] {
            (node, truth) = (body, !truth);
        }
        (node, truth)
    }

    /// Follows the chain of doubts from `world`, a sentence a step.
    fn refute(&mut self, world: &World, answer: &mut Answer) -> Result<(), AskError> {
        let (space, mut world, mut node) = (self.checker.terms.space, *world, self.compiled.core);
        // The hand filled in for the asker is a supposition; only the asker's own doubt does not start from it.
        if let Some(asker) = self.asker.filter(|asker| self.doubts[&node].seats != 1 << asker.seat) {
            let (name, hand) = (seat_name(asker.seat), self.hand(&world, asker.seat));
            answer.reasons.push(format!("It is false whatever {name} holds; suppose {hand}."));
        }
        let mut steps = 0;
        for _ in 0..MOST_FOLLOWED {
            let is_claim = !matches!(self.vocabulary.formula.nodes()[node], Node::Possible(..));
            let Some(&doubt) = self.doubts.get(&node).filter(|_| is_claim) else { break };
            let Some(trail) = self.settle(doubt, &world)? else { break };
            for (seat, found) in trail {
                let start = if steps == 0 { "Seat" } else { "There," };
                let hand = self.hand(&found, seat);
                let is_announced = steps == 0 && self.compiled.announced[node] != Signed::TRUE;
                let still = if is_announced { ", with which the announcement is true as well" } else { "" };
                answer.reasons.push(format!("{start} {} cannot rule out holding {hand}{still}.", seat_name(seat)));
                (world, steps) = (found, steps + 1);
            }
            let hands = || (0..space.masks.len()).map(|seat| space.hand(&world, seat).to_vec()).collect();
            answer.counterexample.get_or_insert_with(hands);
            node = doubt.body;
        }
        // After one step, the hand speaks for itself.
        match self.literal(node, false)? {
            _ if steps == 1 => {}
            Some(literal) => {
                let (start, code) =
                    (if steps == 0 { "In fact," } else { "There," }, self.code(world[literal.seat][literal.index]));
                let so = if literal.words == code { String::new() } else { format!(", so it is {}", literal.words) };
                answer.reasons.push(format!("{start} {} is {code}{so}.", literal.slot()));
            }
            None if steps == 0 => answer.reasons.push("What they would have to know is false.".to_owned()),
            None => {}
        }
        Ok(())
    }
}
