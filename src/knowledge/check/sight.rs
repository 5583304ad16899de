//! Arguments that turn on what one seat must see in another's hand to know a fact about its own.
//!
//! If a seat has any hand in mind that refutes a true fact, it has one that differs from its real hand by a single
//! card, in some order. So it knows the fact exactly when it sees every spare copy of each such card.

use super::AskError;
use super::checker::{WIDENING_COST, WORLD_COST};
use super::grounds::SlotFact;
use super::question::Question;
use crate::game::{Card, CardSet, seat_name};
use crate::knowledge::reasons::list;
use crate::knowledge::{Copies, Masks, fill, narrow};
use crate::logic::{Node, NodeId, Stopped};

/// A claim that the holder of a card does, or does not, know a true fact about it.
struct OwnKnowledge {
    fact: SlotFact,
    knows: bool,
}

/// A card of which the holder must see all spare copies in the watcher's hand, and why.
#[derive(Clone)]
struct MustSee {
    card: Card,
    copies: u32,
    why: String,
}

impl Question<'_, '_> {
    /// For `K[a] !K[b] f`, and for `K[a] g` after it is announced whether `K[b] f`.
    pub fn argument_from_sight(&mut self, truth: bool) -> Result<Option<Vec<String>>, AskError> {
        let (formula, core, space) = (self.vocabulary.formula, self.compiled.core, self.checker.terms.space);
        let (&Node::Knows(watcher, body), true) = (&formula.nodes()[core], truth) else { return Ok(None) };
        let (watcher, goal) = (self.vocabulary.seat(watcher)?, self.literal(body, true)?);
        let claim = match formula.nodes()[formula.root()] {
            Node::After(announced, after) if after == core => self.own_knowledge(announced)?,
            Node::After(..) => None,
            _ => self.own_knowledge(body)?,
        };
        let sees_holder =
            |claim: &OwnKnowledge| claim.fact.seat != watcher && self.asker.is_none_or(|it| it.seat == watcher);
        let Some(OwnKnowledge { fact, knows }) = claim.filter(sees_holder) else { return Ok(None) };
        self.checker.meter.spend(2 * WIDENING_COST)?;
        let (needs, unseen) = (self.must_see(&fact, watcher), space.unseen(&self.world, watcher));
        let mut masks = space.masks[watcher].clone();
        narrow(&mut masks, unseen);
        let (name, holder) = (seat_name(watcher), seat_name(fact.seat));
        let known = format!("that {} is {}", fact.slot(), fact.words);

        // What the watcher would have to hold leaves it no hand, or none that refutes the goal.
        let mut doubted = masks.clone();
        match (&goal, knows) {
            (Some(goal), _) if goal.seat == watcher && core != formula.root() => doubted[goal.index] -= goal.cards,
            (None, false) if core == formula.root() => {}
            _ => return Ok(None),
        }
        if let (Some(goal), false) = (&goal, knows) {
            let is_given_away = |need: &&MustSee| need.copies == 1 && doubted[goal.index] == CardSet::of(need.card);
            return Ok(needs.first().filter(is_given_away).filter(|_| needs.len() == 1).map(|need| {
                let code = self.code(need.card);
                vec![
                    format!(
                        "If {name} held {}, {holder} would see it, and so know {known}.",
                        self.copies(need.card, 1)
                    ),
                    format!("The announcement says that {holder} does not, so {name} holds no {code}."),
                    format!("Nothing else kept {name} from knowing that {} is {}.", goal.slot(), goal.words),
                ]
            }));
        }
        let Some(needs) = self.fewest_unmet(needs, &doubted, unseen)? else { return Ok(None) };
        let mut sentences = Vec::from_iter(needs.iter().map(|need| need.why.clone()));
        let cards = list(needs.iter().map(|need| self.copies(need.card, need.copies)), "and");
        let places = Vec::from_iter(needs.iter().map(|need| self.places(need.card, &masks))).join("; ");
        let places = format!("By its clues and what it sees, {name} can hold {places}.");
        sentences.extend(match goal {
            Some(goal) => vec![
                format!("So the announcement tells {name} that it holds {cards}."),
                places,
                format!(
                    "No such hand leaves room for {} in {}, so {name} knows that it is {}.",
                    list(doubted[goal.index].iter().map(|card| self.code(card)), "or"),
                    goal.slot(),
                    goal.words
                ),
            ],
            None if needs.is_empty() => return Ok(None),
            None => vec![
                places,
                format!("So {name} knows that it does not hold {cards}, and that {holder} does not know {known}."),
            ],
        });
        Ok(Some(sentences))
    }

    fn own_knowledge(&self, node: NodeId) -> Result<Option<OwnKnowledge>, AskError> {
        let (node, truth) = self.unnegated(node, true);
        let (seat, fact, knows) = match self.vocabulary.formula.nodes()[node] {
            Node::Knows(seat, body) => (seat, self.literal(body, true)?, truth),
            Node::Possible(seat, body) => (seat, self.literal(body, false)?, !truth),
            _ => return Ok(None),
        };
        let seat = self.vocabulary.seat(seat)?;
        let is_own_and_true = |fact: &SlotFact| fact.seat == seat && fact.cards.contains(self.world[seat][fact.index]);
        Ok(fact.filter(is_own_and_true).map(|fact| OwnKnowledge { fact, knows }))
    }

    fn must_see(&self, fact: &SlotFact, watcher: usize) -> Vec<MustSee> {
        let space = self.checker.terms.space;
        let (spare, mut masks) = (space.unseen(&self.world, watcher), space.masks[fact.seat].clone());
        masks[fact.index] -= fact.cards;
        let need = |card: Card| {
            let (mut cards, mut other) = (Copies::default(), self.world);
            space.hand(&self.world, fact.seat).iter().chain([&card]).for_each(|&card| cards.add(card));
            other[fact.seat][fact.index] = card;
            let is_rival =
                masks[fact.index].contains(card) || fill(&masks, cards, &mut other[fact.seat][..masks.len()]);
            is_rival.then(|| {
                let (name, holder, copies) = (seat_name(watcher), seat_name(fact.seat), spare.of(card));
                let (held, hand) = (self.copies(card, copies), self.hand(&other, fact.seat));
                MustSee {
                    card,
                    copies,
                    why: format!("Unless {name} holds {held}, {holder} cannot rule out holding {hand}."),
                }
            })
        };
        spare.cards().iter().filter_map(need).collect()
    }

    /// Some of `needs` that no hand of `masks` meets together, none of them idle.
    fn fewest_unmet(
        &mut self,
        mut needs: Vec<MustSee>,
        masks: &Masks,
        unseen: Copies,
    ) -> Result<Option<Vec<MustSee>>, Stopped> {
        let cards =
            |needs: &[MustSee]| Vec::from_iter(needs.iter().flat_map(|need| vec![need.card; need.copies as usize]));
        if self.can_hold(&cards(&needs), masks, 0, unseen)? {
            return Ok(None);
        }
        for index in (0..needs.len()).rev() {
            let need = needs.remove(index);
            if self.can_hold(&cards(&needs), masks, 0, unseen)? {
                needs.insert(index, need);
            }
        }
        Ok(Some(needs))
    }

    /// Whether a hand of `masks` has all of `cards`, in slots that are not among the bits of `taken`.
    fn can_hold(&mut self, cards: &[Card], masks: &Masks, taken: u8, unseen: Copies) -> Result<bool, Stopped> {
        self.checker.meter.spend(WORLD_COST)?;
        let Some((&card, rest)) = cards.split_first() else { return Ok(narrow(&mut masks.clone(), unseen)) };
        let has_room = cards.len() + taken.count_ones() as usize <= masks.len();
        for index in
            (0..masks.len()).filter(|&index| has_room && taken >> index & 1 == 0 && masks[index].contains(card))
        {
            let mut placed = masks.clone();
            placed[index] = CardSet::of(card);
            if self.can_hold(rest, &placed, taken | 1 << index, unseen)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Such as "Y5 only in slot 1 or 2".
    fn places(&self, card: Card, masks: &Masks) -> String {
        let slots = (1..).zip(masks).filter(|(_, mask)| mask.contains(card)).map(|(slot, _)| slot.to_string());
        match list(slots, "or") {
            none if none.is_empty() => format!("{} in no slot", self.code(card)),
            slots => format!("{} only in slot {slots}", self.code(card)),
        }
    }
}
