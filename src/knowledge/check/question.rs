//! The value of a question, from above or for someone who cannot see one hand.

use super::checker::{Checker, WORLD_COST};
use super::compile::Compiled;
use super::doubt::Doubts;
use super::worlds::{World, representatives};
use super::{Answer, AskError, Fraction, Value};
use crate::game::{State, seat_name};
use crate::knowledge::atoms::Vocabulary;
use crate::logic::{Node, NodeId, Signed, Stopped};

/// Characters of a subformula that a sentence or a drawing quotes.
const LONGEST_QUOTED: usize = 48;

/// Someone who cannot see all of one seat's hand.
#[derive(Clone, Copy)]
pub struct Asker {
    pub seat: usize,
    /// What the asker does see of that hand. The terms below include it.
    pub given: Signed,
    pub holds: Signed,
    pub fails: Signed,
    /// The formula's outermost announcements.
    pub announced: Signed,
}

pub struct Question<'a, 'm> {
    pub state: &'a State,
    pub vocabulary: &'a Vocabulary<'a>,
    pub compiled: Compiled,
    pub doubts: Doubts,
    pub checker: Checker<'a, 'm>,
    /// The actual world or, with an asker, one that the asker cannot tell from it.
    pub world: World,
    pub asker: Option<Asker>,
}

impl Question<'_, '_> {
    pub fn answer(&mut self) -> Result<Answer, AskError> {
        let (formula, world) = (self.vocabulary.formula, self.world);
        if let Node::Probability(seat, _) = formula.nodes()[self.compiled.core] {
            return self.probability(self.vocabulary.seat(seat)?);
        }
        let Some(asker) = self.asker else {
            let truth = self.checker.holds(self.compiled.terms[formula.root()], &world)?;
            return self.explained(truth, &world);
        };
        let Some(failing) = self.checker.find(asker.seat, asker.fails, &world)? else {
            return self.explained(true, &world);
        };
        let Some(holding) = self.checker.find(asker.seat, asker.holds, &world)? else {
            return self.explained(false, &world);
        };
        let (name, holding, failing) =
            (seat_name(asker.seat), self.hand(&holding, asker.seat), self.hand(&failing, asker.seat));
        let mut reasons = vec![format!("It is true if {name} holds {holding}, and false if {name} holds {failing}.")];
        let chance = match self.deals(asker.seat, asker.holds, asker.given, &world) {
            Ok((part, whole)) => Fraction::new(part, whole),
            Err(Stopped::Cancelled) => return Err(Stopped::Cancelled.into()),
            Err(_) => None,
        };
        reasons.extend(chance.is_none().then(|| "The budget ran out before its probability was counted.".to_owned()));
        Ok(Answer::new(Value::Unknown(chance), reasons))
    }

    fn deals(&mut self, seat: usize, part: Signed, whole: Signed, world: &World) -> Result<(u64, u64), Stopped> {
        Ok((self.checker.count(seat, part, world)?, self.checker.count(seat, whole, world)?))
    }

    fn probability(&mut self, seat: usize) -> Result<Answer, AskError> {
        let (formula, core) = (self.vocabulary.formula, self.compiled.core);
        let (event, announced, start) = (self.compiled.terms[core], self.compiled.announced[core], self.world);
        let world = match self.asker {
            Some(asker) => self.checker.find(asker.seat, asker.announced, &start)?,
            None => self.checker.holds(announced, &start)?.then_some(start),
        };
        let untrue = || {
            formula
                .error_at(formula.root(), "P can follow only true announcements, and what is announced here is false")
        };
        let world = world.ok_or_else(untrue)?;
        let (part, whole) = self.deals(seat, event, announced, &world)?;
        let (chance, name) = (Fraction::new(part, whole).ok_or_else(untrue)?, seat_name(seat));
        let Some(asker) = self.asker.filter(|asker| asker.seat != seat) else {
            let reason =
                format!("It holds in {part} of the {whole} deals of {name}'s hand that {name} considers possible.");
            return Ok(Answer::new(Value::Probability(chance), vec![reason]));
        };
        // The seat sees the hand that the asker cannot, so its odds may turn on that hand.
        let (terms, blind) = (self.checker.terms, seat_name(asker.seat));
        let claims = terms.claims_on(&[event, announced, asker.announced], asker.seat).0;
        for other in representatives(terms.space, world, asker.seat, &claims) {
            self.checker.meter.spend(WORLD_COST + claims.len())?;
            if !self.checker.holds(asker.announced, &other)? {
                continue;
            }
            let (part, whole) = self.deals(seat, event, announced, &other)?;
            if let Some(differing) = Fraction::new(part, whole).filter(|&differing| differing != chance) {
                let (first, second) = (self.hand(&world, asker.seat), self.hand(&other, asker.seat));
                let reason = format!(
                    "For {name} it is {chance} if {blind} holds {first}, but {differing} if {blind} holds {second}."
                );
                return Ok(Answer::new(Value::Unknown(None), vec![reason]));
            }
        }
        let reason = format!("For {name} it is {chance}, whatever {blind} holds.");
        Ok(Answer::new(Value::Probability(chance), vec![reason]))
    }

    /// The start of a subformula.
    pub fn briefly(&self, node: NodeId) -> String {
        let text = self.vocabulary.formula.part(node).to_string();
        text.char_indices().nth(LONGEST_QUOTED).map(|(end, _)| format!("{}...", &text[..end])).unwrap_or(text)
    }

    /// Such as `R1 R1 B5`.
    pub fn hand(&self, world: &World, seat: usize) -> String {
        let variant = self.state.table().variant();
        let codes: Vec<String> =
            self.checker.terms.space.hand(world, seat).iter().map(|&card| variant.card_code(card)).collect();
        codes.join(" ")
    }
}
