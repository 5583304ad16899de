//! Truth at a world: by a fast path where one fits, else by enumeration under the budget.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::search::{SearchOutcome, WorldSearch};
use super::terms::{Group, Term, Terms, members};
use super::worlds::{BLANK, Multisets, Trail, World, decides, representatives, split};
use crate::game::MAX_HAND;
use crate::knowledge::atoms::CardClaim;
use crate::knowledge::{Masks, count_hands, fits};
use crate::logic::{Meter, Signed, Stopped};

/// Bounds the worlds remembered, and so memory, whatever the budget.
const MOST_REMEMBERED: usize = 200_000;
/// Steps of work that listing a world, or matching a hand, costs.
pub const WORLD_COST: usize = 5;
/// And that widening bounds does, for each seat.
pub const WIDENING_COST: usize = 200;
/// Rounds of doubt in which to look for a quick refutation of common knowledge.
const SHORT_ROUNDS: usize = 3;

/// What a set of one seat's hands makes of a term.
#[derive(Clone, Copy)]
enum TermValue {
    Settled(bool),
    /// It turns on this atom.
    Split(CardClaim),
    /// It turns on what the other seats see in the hand.
    Open,
}

pub struct Checker<'a, 'm> {
    pub terms: &'a Terms<'a>,
    pub meter: Meter<'m>,
    claims: FxHashMap<(usize, usize), Vec<CardClaim>>,
    remembered: FxHashMap<(usize, World), bool>,
}

impl<'a, 'm> Checker<'a, 'm> {
    pub fn new(terms: &'a Terms<'a>, meter: Meter<'m>) -> Self {
        Checker { terms, meter, claims: FxHashMap::default(), remembered: FxHashMap::default() }
    }

    pub fn holds(&mut self, signed: Signed, world: &World) -> Result<bool, Stopped> {
        self.meter.spend(1)?;
        let terms = self.terms;
        let truth = match *terms.get(signed) {
            Term::CardClaim(claim) => claim.cards.contains(world[claim.seat][claim.index]),
            Term::All(ref parts) => {
                for &part in parts {
                    if !self.holds(part, world)? {
                        return Ok(!signed.is_affirmed());
                    }
                }
                true
            }
            Term::Same(left, right) => self.holds(left, world)? == self.holds(right, world)?,
            Term::May { seat, body } => match terms.as_masks(body, seat) {
                Some(masks) => {
                    self.meter.spend(WORLD_COST)?;
                    fits(&masks, terms.space.unseen(world, seat))
                }
                None => self.remember(signed, without(world, seat), |checker| checker.find(seat, body, world))?,
            },
            Term::Reach { group, path, goal } => {
                self.remember(signed, *world, |checker| checker.reach(group, path, goal, world))?
            }
        };
        Ok(truth == signed.is_affirmed())
    }

    fn remember<T>(
        &mut self,
        signed: Signed,
        key: World,
        find: impl FnOnce(&mut Self) -> Result<Option<T>, Stopped>,
    ) -> Result<bool, Stopped> {
        self.meter.spend(WORLD_COST)?;
        if let Some(&found) = self.remembered.get(&(signed.term(), key)) {
            return Ok(found);
        }
        let found = find(self)?.is_some();
        if self.remembered.len() >= MOST_REMEMBERED {
            self.remembered.clear();
        }
        self.remembered.insert((signed.term(), key), found);
        Ok(found)
    }

    /// A world that the seat cannot tell from `world`, where `body` holds.
    pub fn find(&mut self, seat: usize, body: Signed, world: &World) -> Result<Option<World>, Stopped> {
        if !self.terms.depends_on(body, seat) {
            return Ok(self.holds(body, world)?.then_some(*world));
        }
        let start = self.terms.space.exactly(world);
        match WorldSearch::new(self.terms, &mut self.meter, world, &start).run(&[seat], Signed::TRUE, body)? {
            SearchOutcome::Found(found) => Ok(Some(found)),
            SearchOutcome::Impossible => Ok(None),
            SearchOutcome::GaveUp => Ok(self.enumerate(seat, body, world, true)?.1),
        }
    }

    /// The number of deals of the seat's hand under which `body` holds.
    pub fn count(&mut self, seat: usize, body: Signed, world: &World) -> Result<u64, Stopped> {
        Ok(self.enumerate(seat, body, world, false)?.0)
    }

    /// Splits the seat's hands on atoms until `body` is settled, or else lists their multisets.
    fn enumerate(
        &mut self,
        seat: usize,
        body: Signed,
        world: &World,
        first_only: bool,
    ) -> Result<(u64, Option<World>), Stopped> {
        let space = self.terms.space;
        let unseen = space.unseen(world, seat);
        let (mut cases, mut deals) = (vec![space.masks[seat].clone()], 0);
        while let Some(masks) = cases.pop() {
            self.meter.spend(2 * WORLD_COST)?;
            match self.settle(body, seat, &masks, world)? {
                TermValue::Settled(false) => {}
                TermValue::Settled(true) if first_only => return Ok((0, space.refill(world, seat, &masks))),
                TermValue::Settled(true) => deals += count_hands(&masks, unseen),
                TermValue::Split(claim) => {
                    cases.extend(split(masks, claim).into_iter().filter(|half| fits(half, unseen)))
                }
                TermValue::Open => {
                    for (other, weight) in Multisets::new(space, world, seat, masks) {
                        self.meter.spend(WORLD_COST)?;
                        match self.holds(body, &other)? {
                            true if first_only => return Ok((0, Some(other))),
                            true => deals += weight,
                            false => {}
                        }
                    }
                }
            }
        }
        Ok((deals, None))
    }

    fn settle(&mut self, signed: Signed, seat: usize, masks: &Masks, world: &World) -> Result<TermValue, Stopped> {
        self.meter.spend(1)?;
        let terms = self.terms;
        if !terms.depends_on(signed, seat) {
            return Ok(TermValue::Settled(self.holds(signed, world)?));
        }
        let verdict = match *terms.get(signed) {
            Term::CardClaim(claim) => decides(masks, claim).map_or(TermValue::Split(claim), TermValue::Settled),
            Term::All(ref parts) => {
                let mut verdict = TermValue::Settled(true);
                for &part in parts {
                    verdict = match self.settle(part, seat, masks, world)? {
                        TermValue::Settled(false) => return Ok(TermValue::Settled(!signed.is_affirmed())),
                        other => less_settled(verdict, other),
                    };
                }
                verdict
            }
            Term::Same(left, right) => {
                match (self.settle(left, seat, masks, world)?, self.settle(right, seat, masks, world)?) {
                    (TermValue::Settled(left), TermValue::Settled(right)) => TermValue::Settled(left == right),
                    (left, right) => less_settled(left, right),
                }
            }
            Term::May { .. } | Term::Reach { .. } => {
                let mut work = 0;
                let claims = self.claims.entry((signed.term(), seat)).or_insert_with(|| {
                    let (claims, visited) = terms.claims_on(&[signed], seat);
                    work = visited;
                    claims
                });
                self.meter.spend(WORLD_COST * work + claims.len())?;
                claims
                    .iter()
                    .find(|&&claim| decides(masks, claim).is_none())
                    .map_or(TermValue::Open, |&claim| TermValue::Split(claim))
            }
        };
        Ok(match verdict {
            TermValue::Settled(truth) => TermValue::Settled(truth == signed.is_affirmed()),
            unsettled => unsettled,
        })
    }

    /// Doubts of the group that lead to a world where `goal` holds, through worlds where `path` does.
    pub fn reach(&mut self, group: Group, path: Signed, goal: Signed, world: &World) -> Result<Option<Trail>, Stopped> {
        if self.holds(goal, world)? {
            return Ok(Some(Vec::new()));
        }
        let seats = Vec::from_iter(members(group));
        let start = self.terms.space.exactly(world);
        for rounds in 1..=SHORT_ROUNDS {
            let mut search = WorldSearch::new(self.terms, &mut self.meter, world, &start);
            if let SearchOutcome::Found(_) = search.run(&seats.repeat(rounds), path, goal)? {
                return Ok(Some(search.steps()));
            }
        }
        let mut bound = start;
        self.meter.spend(WIDENING_COST * seats.len())?;
        self.terms.space.widen(&mut bound, group, world);
        let mut search = WorldSearch::new(self.terms, &mut self.meter, world, &bound);
        search.assume_at_start(path);
        match search.run(&[], Signed::TRUE, goal)? {
            SearchOutcome::Impossible => Ok(None),
            _ => self.explore(&seats, path, goal, world),
        }
    }

    /// Breadth-first search over the seats' classes of worlds.
    fn explore(
        &mut self,
        seats: &[usize],
        path: Signed,
        goal: Signed,
        world: &World,
    ) -> Result<Option<Trail>, Stopped> {
        let terms = self.terms;
        let claims: Vec<Vec<CardClaim>> =
            (0..terms.space.masks.len()).map(|seat| terms.claims_on(&[path, goal], seat).0).collect();
        self.meter.spend(terms.count())?;
        let mut queue: VecDeque<(usize, World)> = seats.iter().map(|&seat| (seat, without(world, seat))).collect();
        // For each class, the doubt that first led into it.
        let mut seen: FxHashMap<_, Option<(u8, World)>> = queue.iter().map(|&class| (class, None)).collect();
        while let Some((seat, class)) = queue.pop_front() {
            for other in representatives(terms.space, class, seat, &claims[seat]) {
                self.meter.spend(WORLD_COST * seats.len() + claims[seat].len())?;
                if !self.holds(path, &other)? {
                    continue;
                }
                if self.holds(goal, &other)? {
                    let earlier = |&(seat, to): &(usize, World)| {
                        seen[&(seat, without(&to, seat))].map(|(by, at)| (by.into(), at))
                    };
                    let mut trail = Vec::from_iter(std::iter::successors(Some((seat, other)), earlier));
                    trail.reverse();
                    return Ok(Some(trail));
                }
                for class in seats.iter().map(|&next| (next, without(&other, next))) {
                    seen.entry(class).or_insert_with(|| {
                        queue.push_back(class);
                        Some((seat as u8, other))
                    });
                }
                if seen.len() > 2 * MOST_REMEMBERED {
                    return Err(Stopped::OutOfRoom);
                }
            }
        }
        Ok(None)
    }
}

/// An atom to split on comes first, since it may settle the whole term.
fn less_settled(first: TermValue, second: TermValue) -> TermValue {
    match (first, second) {
        (TermValue::Split(_), _) | (_, TermValue::Settled(_)) => first,
        _ => second,
    }
}

/// The same for all worlds that the seat cannot tell apart.
fn without(world: &World, seat: usize) -> World {
    let mut key = *world;
    key[seat] = [BLANK; MAX_HAND];
    key
}
