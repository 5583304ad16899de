//! Arguments for nested knowledge, which follow the form of the formula.
//!
//! Each operator widens the identities that slots may have, since a seat's doubt changes its own hand. A fact that
//! holds within the last bounds is known all along the chain. Where bounds on single slots are too loose, we argue by
//! cases.

use super::AskError;
use super::checker::WIDENING_COST;
use super::compile::group;
use super::grounds::{Knower, SlotFact, known_along};
use super::question::Question;
use super::terms::{Group, members};
use super::worlds::decides;
use crate::game::CardSet;
use crate::knowledge::atoms::CardClaim;
use crate::knowledge::reasons::list;
use crate::logic::{Node, NodeId, Signed};

/// A longer argument would not be read.
const MOST_SENTENCES: usize = 30;
const MOST_CASES: usize = 4;
/// These bound the work and the recursion.
const MOST_TRIES: usize = 150;
const DEEPEST: usize = 10;

#[derive(Default)]
struct Argument {
    chain: Vec<Knower>,
    sentences: Vec<String>,
    tries: usize,
    depth: usize,
}

impl Argument {
    /// Says nothing twice. False if there is nothing to say.
    fn add(&mut self, sentences: Option<Vec<String>>) -> bool {
        let Some(mut sentences) = sentences else { return false };
        sentences.retain(|sentence| !self.sentences.contains(sentence));
        self.sentences.extend(sentences);
        true
    }
}

impl Question<'_, '_> {
    /// Why the formula has this truth, if counting shows it. What it shows to be known stays so after any announcement.
    pub fn argument(&mut self, truth: bool) -> Result<Option<Vec<String>>, AskError> {
        let (core, mut argument) = (self.compiled.core, Argument::default());
        let is_argued = match self.asker {
            Some(asker) => self.argue_within(1 << asker.seat, core, truth, &mut argument)?,
            None => self.argue(core, truth, &mut argument)?,
        };
        Ok(is_argued.then_some(argument.sentences))
    }

    /// Adds to the argument, or leaves its sentences as they were.
    fn argue(&mut self, node: NodeId, truth: bool, argument: &mut Argument) -> Result<bool, AskError> {
        let (start, (node, truth)) = (argument.sentences.len(), self.unnegated(node, truth));
        (argument.tries, argument.depth) = (argument.tries + 1, argument.depth + 1);
        let is_argued = argument.tries <= MOST_TRIES
            && argument.depth <= DEEPEST
            && self.argue_by_form(node, truth, argument)?
            && argument.sentences.len() <= MOST_SENTENCES;
        argument.depth -= 1;
        if !is_argued {
            argument.sentences.truncate(start);
        }
        Ok(is_argued)
    }

    fn argue_by_form(&mut self, node: NodeId, truth: bool, argument: &mut Argument) -> Result<bool, AskError> {
        let vocabulary = self.vocabulary;
        if let Some(fact) = self.literal(node, truth)? {
            return Ok(argument.add(self.why_sure(&fact, &argument.chain)));
        }
        let (parts, needs_all): (Vec<_>, _) = match (&vocabulary.formula.nodes()[node], truth) {
            (&Node::Knows(seat, body), true) | (&Node::Possible(seat, body), false) => {
                return self.argue_within(1 << vocabulary.seat(seat)?, body, truth, argument);
            }
            (Node::Common(names, body), true) => {
                return self.argue_within(group(vocabulary, names)?, *body, true, argument);
            }
            (Node::Everyone(names, body), true) => {
                for seat in members(group(vocabulary, names)?) {
                    if !self.argue_within(1 << seat, *body, true, argument)? {
                        return Ok(false);
                    }
                }
                return Ok(true);
            }
            (Node::Atom(atom), _) if vocabulary.claim(atom)?.cards.is_empty() != truth => {
                return Ok(argument.add(Some(vec!["Every seat sees which cards are clued.".to_owned()])));
            }
            (Node::And(parts), _) => (parts.iter().map(|&part| (part, truth)).collect(), truth),
            (Node::Or(parts), _) => (parts.iter().map(|&part| (part, truth)).collect(), !truth),
            (&Node::Implies(left, right), _) => (vec![(left, !truth), (right, truth)], !truth),
            _ => return Ok(false),
        };
        let term = if truth { self.compiled.terms[node] } else { !self.compiled.terms[node] };
        if let Some(CardClaim { seat, index, cards }) = self.checker.terms.as_claim(term) {
            let fact = SlotFact { seat, index, cards, words: self.one_of(seat, index, cards) };
            return Ok(argument.add(self.why_sure(&fact, &argument.chain)));
        }
        if term == Signed::TRUE && !needs_all {
            let sentence =
                format!("Every seat can tell that `{}` is {truth}, whatever the hands hold.", self.briefly(node));
            return Ok(argument.add(Some(vec![sentence])));
        }
        for (part, truth) in parts.into_iter().take(MOST_TRIES + 1) {
            if self.argue(part, truth, argument)? != needs_all {
                return Ok(!needs_all);
            }
        }
        Ok(needs_all)
    }

    fn argue_within(
        &mut self,
        seats: Group,
        node: NodeId,
        truth: bool,
        argument: &mut Argument,
    ) -> Result<bool, AskError> {
        let (space, last) = (self.checker.terms.space, argument.chain.last());
        if last.is_some_and(|last| last.seats == seats && last.case.is_none()) {
            return self.argue(node, truth, argument);
        }
        let (bounds, world) =
            last.map_or_else(|| (space.exactly(&self.world), self.world), |it| (it.bounds.clone(), it.world));
        let mut knower = Knower { seats, case: None, space: space.clone(), bounds, world };
        space.widen(&mut knower.bounds, seats, &world);
        if self.argue_as(knower.clone(), node, truth, argument)? {
            return Ok(true);
        }
        let is_in_case = argument.chain.iter().any(|earlier| earlier.case.is_some());
        if is_in_case || !seats.is_power_of_two() || self.literal(node, truth)?.is_some() {
            return Ok(false);
        }
        let (seat, start) = (seats.trailing_zeros() as usize, argument.sentences.len());
        for cases in self.splits(&knower, seat, node)? {
            if self.argue_by_cases(&knower, &cases, node, truth, argument)? {
                return Ok(true);
            }
            argument.sentences.truncate(start);
        }
        Ok(false)
    }

    /// Ways to cover the seat's hands by cases: whether an atom holds, which of a few identities a slot has, or which
    /// slot has a card that the hand cannot do without.
    fn splits(&mut self, knower: &Knower, seat: usize, node: NodeId) -> Result<Vec<Vec<CardClaim>>, AskError> {
        let (bounds, masks) = (&knower.bounds[seat], &knower.space.masks[seat]);
        let (claims, work) = self.checker.terms.claims_on(&[self.compiled.terms[node]], seat);
        self.checker.meter.spend(work + WIDENING_COST)?;
        let open = claims.into_iter().filter(|&claim| decides(bounds, claim).is_none()).take(MOST_CASES);
        let mut splits = Vec::from_iter(open.map(|it| vec![it, CardClaim { cards: masks[it.index] - it.cards, ..it }]));
        let is = |index, card| CardClaim { seat, index, cards: CardSet::of(card) };
        let few = bounds.iter().enumerate().filter(|(_, cards)| cards.len() <= MOST_CASES);
        splits.extend(few.map(|(index, cards)| cards.iter().map(|card| is(index, card)).collect()));
        for &card in knower.space.hand(&knower.world, seat).iter().filter(|&&card| !bounds.contains(&CardSet::of(card)))
        {
            let mut without = knower.bounds.clone();
            without[seat].iter_mut().for_each(|cards| *cards -= CardSet::of(card));
            let places = (0..bounds.len()).filter(|&index| bounds[index].contains(card)).map(|index| is(index, card));
            splits.extend(knower.space.any_within(&without).is_none().then(|| places.collect()));
        }
        splits.retain(|cases| cases.len() > 1);
        splits.sort_by_key(|cases| (cases.len(), cases[0].index));
        Ok(splits)
    }

    fn argue_by_cases(
        &mut self,
        knower: &Knower,
        cases: &[CardClaim],
        node: NodeId,
        truth: bool,
        argument: &mut Argument,
    ) -> Result<bool, AskError> {
        let (seat, chain) = (cases[0].seat, [&argument.chain[..], std::slice::from_ref(knower)].concat());
        let is_by_place = cases[0].index != cases[1].index;
        let all = cases.iter().fold(CardSet::EMPTY, |all, case| all | case.cards);
        for &CardClaim { index, .. } in cases {
            let cards = if is_by_place { knower.bounds[seat][index] } else { all };
            if cards != knower.space.masks[seat][index] {
                argument.add(
                    self.why_sure(&SlotFact { seat, index, cards, words: self.one_of(seat, index, cards) }, &chain),
                );
            }
        }
        if is_by_place {
            let places = list(cases.iter().map(|case| self.claim(seat, case.index, case.cards)), "or");
            argument
                .sentences
                .push(format!("Too few other cards are left for that hand, so {}{places}.", known_along(&chain)));
        }
        for &CardClaim { index, cards, .. } in cases {
            let mut case = Knower { case: Some(self.claim(seat, index, cards)), ..knower.clone() };
            case.space.masks[seat][index] = cards;
            case.bounds[seat] = case.space.masks[seat].clone();
            let Some(world) = case.space.any_within(&case.bounds) else { return Ok(false) };
            case.world = world;
            case.space.widen(&mut case.bounds, case.seats, &world);
            if !self.argue_as(case, node, truth, argument)? {
                return Ok(false);
            }
        }
        let part = self.briefly(node);
        argument.sentences.push(format!("These are all the cases, so {}`{part}` is {truth}.", known_along(&chain)));
        Ok(true)
    }

    fn argue_as(
        &mut self,
        knower: Knower,
        node: NodeId,
        truth: bool,
        argument: &mut Argument,
    ) -> Result<bool, AskError> {
        self.checker.meter.spend(WIDENING_COST * knower.seats.count_ones() as usize)?;
        argument.chain.push(knower);
        let is_argued = self.argue(node, truth, argument);
        argument.chain.pop();
        is_argued
    }
}
