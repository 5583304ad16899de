//! The Hanabi calculus: the S5 tableau, with every branch closed whose world breaks the game's rules.

use super::atoms::{CardClaim, Vocabulary};
use super::{Copies, Masks, fits};
use crate::game::{CardSet, View, seat_name};
use crate::logic::{self, Limits, Node, NodeId, ProofResult};

/// How far the calculus counts copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    /// Each card needs an unseen copy, as in the published examples.
    Card,
    /// All the cards of the hand need distinct unseen copies.
    Hand,
}

/// The rules for the worlds of one hand: each card has exactly one identity, of which its holder
/// does not see every copy.
#[derive(Clone, Copy, Debug)]
pub struct Calculus {
    pub unseen: Copies,
    pub counting: Counting,
}

impl Calculus {
    /// The closing rule. A branch's literals are given as the identities that they leave to each card.
    #[inline]
    pub fn closes(&self, branch: &[CardSet]) -> bool {
        match self.counting {
            Counting::Card => branch.iter().any(|cards| !cards.intersects(self.unseen.cards())),
            Counting::Hand => !fits(branch, self.unseen),
        }
    }

    /// Adds every necessity that follows from an open branch, by refutation: a card is not `x` if
    /// assuming so closes the branch. Literals need no other tableau rule.
    #[inline]
    pub fn derive(&self, branch: &mut [CardSet]) {
        branch.iter_mut().for_each(|cards| *cards &= self.unseen.cards());
        if self.counting == Counting::Card {
            return;
        }
        let contested = self.contested(branch);
        for index in 0..branch.len() {
            let mut cards = branch[index];
            if cards.single().is_some() {
                continue;
            }
            for card in (cards & contested).iter() {
                branch[index] = CardSet::of(card);
                if self.closes(branch) {
                    cards -= CardSet::of(card);
                }
            }
            branch[index] = cards;
        }
    }

    /// The only identities worth assuming: those of `n` cards that have at most `n` copies each to choose from.
    #[inline]
    fn contested(&self, branch: &[CardSet]) -> CardSet {
        let mut by_supply = [(0, CardSet::EMPTY); crate::game::MAX_HAND];
        for &cards in branch {
            if let Some((count, union)) = by_supply.get_mut(self.unseen.count(cards) as usize) {
                *count += 1;
                *union |= cards;
            }
        }
        let (mut scarce, mut wanted, mut contested) = (0, CardSet::EMPTY, CardSet::EMPTY);
        for (supply, (count, union)) in by_supply.into_iter().enumerate() {
            scarce += count;
            wanted |= union;
            if scarce >= supply {
                contested = wanted;
            }
        }
        contested
    }

    /// Decides any formula about the seat's own hand with the full tableau. Clues are no part of the
    /// rules: give them as premises.
    ///
    /// # Errors
    /// As [`logic::prove`], and for an atom that is not about a card of this hand.
    pub fn decide(
        view: &View,
        counting: Counting,
        text: &str,
        limits: &Limits,
    ) -> Result<ProofResult, logic::ProofError> {
        let formula = logic::parse(text, limits.depth)?;
        let vocabulary = Vocabulary { formula: &formula, table: view, names: &[] };
        let mut claims = vec![None; formula.nodes().len()];
        for (id, node) in formula.nodes().iter().enumerate() {
            let Node::Atom(atom) = node else { continue };
            let claim = vocabulary.claim(atom)?;
            if claim.seat != view.seat() {
                let message = format!("this calculus is about the hand of {}", seat_name(view.seat()));
                return Err(formula.error_at(id, message).into());
            }
            claims[id] = Some(claim);
        }
        let calculus = Calculus { unseen: Copies::new(&view.unseen()), counting };
        let blank = view.own_hand().iter().map(|_| view.variant().cards()).collect();
        logic::decide(&formula, &HandRules { calculus, claims, blank }, limits)
    }
}

struct HandRules {
    calculus: Calculus,
    /// By node of the formula.
    claims: Vec<Option<CardClaim>>,
    blank: Masks,
}

impl logic::WorldRules for HandRules {
    fn broken_by(&self, literals: impl Iterator<Item = (NodeId, bool)>) -> bool {
        let mut branch = self.blank.clone();
        for (claim, truth) in literals.filter_map(|(node, truth)| Some((self.claims[node]?, truth))) {
            let cards = &mut branch[claim.index];
            *cards = if truth { *cards & claim.cards } else { *cards - claim.cards };
        }
        self.calculus.closes(&branch)
    }
}
