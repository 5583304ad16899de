//! The model checker's form of a formula: a shared graph, simplified by what the table shows.

use rustc_hash::{FxHashMap, FxHashSet};

use super::worlds::Space;
use crate::game::{CardSet, MAX_HAND, MAX_PLAYERS};
use crate::knowledge::Masks;
use crate::knowledge::atoms::CardClaim;
use crate::logic::Signed;

/// Wider connectives are left as they are, so that rewriting stays linear.
const WIDEST_REWRITTEN: usize = 8;

/// Seats as bits.
pub type Group = u8;

pub fn members(group: Group) -> impl Iterator<Item = usize> + Clone {
    (0..MAX_PLAYERS).filter(move |seat| group >> seat & 1 != 0)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    CardClaim(CardClaim),
    All(Vec<Signed>),
    Same(Signed, Signed),
    /// The seat considers `body` possible.
    May {
        seat: usize,
        body: Signed,
    },
    /// The group's doubts lead, through worlds where `path` holds, to one where `goal` does.
    Reach {
        group: Group,
        path: Signed,
        goal: Signed,
    },
}

impl Term {
    fn operands(&self) -> Vec<Signed> {
        match *self {
            Term::CardClaim(_) => Vec::new(),
            Term::All(ref parts) => parts.clone(),
            Term::Same(left, right) | Term::Reach { path: left, goal: right, .. } => vec![left, right],
            Term::May { body, .. } => vec![body],
        }
    }
}

struct TermEntry {
    term: Term,
    /// The seats whose hands may change its truth.
    depends: Group,
    /// Whether it, and whether its negation, only ever asks for worlds to exist.
    existential: [bool; 2],
    /// Nodes when written out as a tree.
    size: usize,
    depth: usize,
}

pub struct Terms<'s> {
    pub space: &'s Space,
    entries: Vec<TermEntry>,
    index: FxHashMap<Term, Signed>,
}

impl<'s> Terms<'s> {
    pub fn new(space: &'s Space) -> Terms<'s> {
        let mut terms = Terms { space, entries: Vec::new(), index: FxHashMap::default() };
        terms.intern(Term::All(Vec::new()));
        terms
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn get(&self, signed: Signed) -> &Term {
        &self.entries[signed.term()].term
    }

    pub fn depends_on(&self, signed: Signed, seat: usize) -> bool {
        self.entries[signed.term()].depends >> seat & 1 != 0
    }

    pub fn is_existential(&self, signed: Signed) -> bool {
        self.entries[signed.term()].existential[usize::from(!signed.is_affirmed())]
    }

    pub fn size(&self, signed: Signed) -> usize {
        self.entries[signed.term()].size
    }

    /// The greatest size and depth of any term.
    pub fn extent(&self) -> (usize, usize) {
        self.entries.iter().fold((0, 0), |(size, depth), entry| (size.max(entry.size), depth.max(entry.depth)))
    }

    /// A literal as the identities that it allows.
    #[inline]
    pub fn as_claim(&self, signed: Signed) -> Option<CardClaim> {
        let Term::CardClaim(claim) = *self.get(signed) else { return None };
        let cards =
            if signed.is_affirmed() { claim.cards } else { self.space.masks[claim.seat][claim.index] - claim.cards };
        Some(CardClaim { cards, ..claim })
    }

    /// A conjunction of literals on the seat's own cards, as the masks that it leaves.
    #[inline]
    pub fn as_masks(&self, signed: Signed, seat: usize) -> Option<Masks> {
        let mut masks = self.space.masks[seat].clone();
        for &part in self.conjuncts(&signed) {
            let claim = self.as_claim(part).filter(|claim| claim.seat == seat)?;
            masks[claim.index] &= claim.cards;
        }
        Some(masks)
    }

    fn conjuncts<'a>(&'a self, signed: &'a Signed) -> &'a [Signed] {
        match self.get(*signed) {
            Term::All(parts) if signed.is_affirmed() => parts,
            _ => std::slice::from_ref(signed),
        }
    }

    /// The atoms under `roots` that may be read off the seat's present hand, and the work of finding them.
    pub fn claims_on(&self, roots: &[Signed], seat: usize) -> (Vec<CardClaim>, usize) {
        let (mut pending, mut seen, mut claims) = (roots.to_vec(), FxHashSet::default(), Vec::new());
        while let Some(signed) = pending.pop() {
            if self.depends_on(signed, seat) && seen.insert(signed.term()) {
                claims.extend(self.as_claim(signed));
                pending.extend(self.get(signed).operands());
            }
        }
        (claims, seen.len())
    }

    pub fn claim(&mut self, claim: CardClaim) -> Signed {
        let possible = self.space.masks[claim.seat][claim.index];
        // Of a claim and its negation, the one that holds for the lowest identity is the negated one.
        let negated = possible.iter().next().is_some_and(|lowest| claim.cards.contains(lowest));
        let cards = if negated { possible - claim.cards } else { possible & claim.cards };
        let signed =
            if cards.is_empty() { !Signed::TRUE } else { self.intern(Term::CardClaim(CardClaim { cards, ..claim })) };
        if negated { !signed } else { signed }
    }

    pub fn all(&mut self, given: impl IntoIterator<Item = Signed>) -> Signed {
        let mut parts = Vec::new();
        let mut by_slot = [[None; MAX_HAND]; MAX_PLAYERS];
        for part in given {
            let inner = self.conjuncts(&part);
            for &part in if inner.len() <= WIDEST_REWRITTEN { inner } else { std::slice::from_ref(&part) } {
                match self.as_claim(part) {
                    Some(claim) => by_slot[claim.seat][claim.index].get_or_insert(claim).cards &= claim.cards,
                    None => parts.push(part),
                }
            }
        }
        parts.extend(by_slot.into_iter().flatten().flatten().map(|claim| self.claim(claim)));
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [first, ..] if first == !Signed::TRUE => first,
            [only] => only,
            _ if parts.windows(2).any(|pair| pair[0] == !pair[1]) => !Signed::TRUE,
            _ => self.intern(Term::All(parts)),
        }
    }

    pub fn same(&mut self, left: Signed, right: Signed) -> Signed {
        match (left.min(right), left.max(right)) {
            (Signed::TRUE, other) => other,
            (constant, other) if constant == !Signed::TRUE => !other,
            (low, high) if low == high => Signed::TRUE,
            (low, high) if low == !high => !Signed::TRUE,
            (low, high) => self.intern(Term::Same(low, high)),
        }
    }

    /// Distributes over a disjunction, since each alternative may have a fast path of its own.
    pub fn may(&mut self, seat: usize, body: Signed) -> Signed {
        let denials = self.conjuncts(&!body).to_vec();
        if !(2..=WIDEST_REWRITTEN).contains(&denials.len()) || !self.depends_on(body, seat) {
            return self.may_conjunction(seat, body);
        }
        let impossible: Vec<Signed> = denials.into_iter().map(|denial| !self.may_conjunction(seat, !denial)).collect();
        !self.all(impossible)
    }

    /// Moves out what the seat can see or introspect.
    fn may_conjunction(&mut self, seat: usize, body: Signed) -> Signed {
        if !self.depends_on(body, seat) {
            return body;
        }
        let conjuncts = Some(self.conjuncts(&body)).filter(|parts| parts.len() <= WIDEST_REWRITTEN);
        let (hidden, mut seen): (Vec<Signed>, Vec<Signed>) =
            conjuncts.unwrap_or(std::slice::from_ref(&body)).iter().partition(|&&part| self.depends_on(part, seat));
        let body = self.all(hidden);
        if !self.as_masks(body, seat).is_some_and(|masks| self.fits_in_every_world(seat, &masks)) {
            seen.push(self.intern(Term::May { seat, body }));
        }
        self.all(seen)
    }

    /// Hall's condition, as if the other hands held as many of the wanted cards as they could.
    /// Sets of slots that `masks` does not narrow meet it in any world.
    fn fits_in_every_world(&self, seat: usize, masks: &[CardSet]) -> bool {
        let Space { masks: all_masks, left } = self.space;
        let others = all_masks.iter().enumerate().filter(|&(other, _)| other != seat).flat_map(|(_, masks)| masks);
        (1..1u32 << masks.len()).all(|slots| {
            let members = (0..masks.len()).filter(|index| slots >> index & 1 != 0);
            let union = members.clone().fold(CardSet::EMPTY, |union, index| union | masks[index]);
            members.clone().all(|index| masks[index] == all_masks[seat][index])
                || left.count(union)
                    >= slots.count_ones() + others.clone().filter(|cards| cards.intersects(union)).count() as u32
        })
    }

    pub fn reach(&mut self, group: Group, path: Signed, goal: Signed) -> Signed {
        if group.is_power_of_two() {
            let body = self.all([path, goal]);
            return self.may(group.trailing_zeros() as usize, body);
        }
        if self.entries[goal.term()].depends & group == 0 {
            return goal;
        }
        self.intern(Term::Reach { group, path, goal })
    }

    fn intern(&mut self, term: Term) -> Signed {
        if let Some(&signed) = self.index.get(&term) {
            return signed;
        }
        let operands = term.operands();
        let entries = operands.iter().map(|operand| &self.entries[operand.term()]);
        let affirmed = operands.iter().all(|&operand| self.is_existential(operand));
        let denied = operands.iter().all(|&operand| self.is_existential(!operand));
        let inherited = entries.clone().fold(0, |depends, entry| depends | entry.depends);
        let (depends, existential) = match term {
            Term::CardClaim(claim) => (1 << claim.seat, [true; 2]),
            Term::All(_) => (inherited, [affirmed, denied]),
            Term::Same(..) => (inherited, [affirmed && denied; 2]),
            Term::May { seat, .. } => (!(1 << seat), [affirmed, false]),
            // What is common knowledge in a group is the same in all worlds that a member cannot tell apart.
            Term::Reach { group, path: Signed::TRUE, .. } => (!group, [false; 2]),
            Term::Reach { .. } => (Group::MAX, [false; 2]),
        };
        let size = entries.clone().fold(1, |size: usize, entry| size.saturating_add(entry.size));
        let depth = 1 + entries.map(|entry| entry.depth).max().unwrap_or(0);
        let signed = Signed::affirming(self.entries.len());
        self.index.insert(term.clone(), signed);
        self.entries.push(TermEntry { term, depends, existential, size, depth });
        signed
    }
}
