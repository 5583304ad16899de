//! Hanabi's possible worlds: every hand filled so that it fits its clues and the card counts.

use arrayvec::ArrayVec;

use super::terms::{Group, members};
use crate::game::{Card, CardSet, MAX_HAND, MAX_PLAYERS, Table};
use crate::knowledge::atoms::CardClaim;
use crate::knowledge::{Copies, Masks, clue_masks, fill, fits};

pub const BLANK: Card = Card::from_index(0);

/// By seat and hand index; [`BLANK`] past the end of a hand.
pub type World = [[Card; MAX_HAND]; MAX_PLAYERS];

/// By seat, the identities that each slot may have.
pub type SlotBounds = ArrayVec<Masks, MAX_PLAYERS>;

/// Seats' doubts in turn, each with the world to which it leads.
pub type Trail = Vec<(usize, World)>;

/// What is the same in all worlds.
#[derive(Clone)]
pub struct Space {
    pub masks: SlotBounds,
    /// The copies in hands or in the deck.
    pub left: Copies,
}

impl Space {
    pub fn new(table: &Table) -> Space {
        let left = Copies::new(table.all_left());
        let masks = |seat| clue_masks(table, seat).iter().map(|&cards| cards & left.cards()).collect();
        Space { masks: (0..table.players()).map(masks).collect(), left }
    }

    pub fn hand<'w>(&self, world: &'w World, seat: usize) -> &'w [Card] {
        &world[seat][..self.masks[seat].len()]
    }

    #[inline]
    pub fn unseen(&self, world: &World, seat: usize) -> Copies {
        let mut unseen = self.left;
        for other in (0..self.masks.len()).filter(|&other| other != seat) {
            self.hand(world, other).iter().for_each(|&card| unseen.remove(card));
        }
        unseen
    }

    /// The bounds that only `world` fits.
    pub fn exactly(&self, world: &World) -> SlotBounds {
        let masks = |seat| self.hand(world, seat).iter().map(|&card| CardSet::of(card)).collect();
        (0..self.masks.len()).map(masks).collect()
    }

    /// A world that fits `bounds`, if there is one.
    pub fn any_within(&self, bounds: &SlotBounds) -> Option<World> {
        let (masks, mut world) = (bounds.concat(), [[BLANK; MAX_HAND]; MAX_PLAYERS]);
        let mut cards = vec![BLANK; masks.len()];
        fill(&masks, self.left, &mut cards).then(|| {
            let slots = world.iter_mut().zip(bounds).flat_map(|(hand, masks)| &mut hand[..masks.len()]);
            slots.zip(cards).for_each(|(slot, card)| *slot = card);
            world
        })
    }

    /// Widens `bounds`, which `world` fits, to cover every world to which any chain of the seats' doubts leads from
    /// them.
    pub fn widen(&self, bounds: &mut SlotBounds, seats: Group, world: &World) {
        loop {
            let before = bounds.clone();
            for seat in members(seats) {
                let own = (0..self.masks[seat].len()).map(|index| {
                    // A card is to be had if a copy is spare, or if the slot that holds one can take another that is.
                    let (mut to_be_had, mut last) = (self.spare(world, seat, index), CardSet::EMPTY);
                    while std::mem::replace(&mut last, to_be_had) != to_be_had {
                        let rivals = self.rivals(bounds, seat, index).filter(|rival| rival.cards.intersects(last));
                        rivals.for_each(|rival| to_be_had |= CardSet::of(world[rival.seat][rival.index]));
                    }
                    self.masks[seat][index] & to_be_had
                });
                bounds[seat] = own.collect();
            }
            if seats.is_power_of_two() || *bounds == before {
                return;
            }
        }
    }

    /// The identities with a copy that no other slot holds in `world`.
    fn spare(&self, world: &World, seat: usize, index: usize) -> CardSet {
        let mut unseen = self.unseen(world, seat);
        let others = self.hand(world, seat).iter().enumerate().filter(|&(other, _)| other != index);
        others.for_each(|(_, &card)| unseen.remove(card));
        unseen.cards()
    }

    /// The slots that compete with one for copies: its holder's as the clues leave them, and the rest within `bounds`.
    pub fn rivals<'a>(
        &'a self,
        bounds: &'a SlotBounds,
        seat: usize,
        index: usize,
    ) -> impl Iterator<Item = CardClaim> + 'a {
        let hands =
            bounds.iter().enumerate().map(move |(at, masks)| (at, if at == seat { &self.masks[at] } else { masks }));
        let slots = hands
            .flat_map(|(seat, masks)| (0..).zip(masks).map(move |(index, &cards)| CardClaim { seat, index, cards }));
        slots.filter(move |slot| (slot.seat, slot.index) != (seat, index))
    }

    /// `world` with the seat's hand changed to one that fits `masks`, if there is one.
    #[inline]
    pub fn refill(&self, world: &World, seat: usize, masks: &[CardSet]) -> Option<World> {
        let mut changed = *world;
        fill(masks, self.unseen(world, seat), &mut changed[seat][..masks.len()]).then_some(changed)
    }
}

/// Splits the hands of `masks` into those where `claim` holds and those where it fails.
pub fn split(masks: Masks, claim: CardClaim) -> [Masks; 2] {
    let mut halves = [masks.clone(), masks];
    halves[0][claim.index] &= claim.cards;
    halves[1][claim.index] -= claim.cards;
    halves
}

/// Whether `claim` holds in all the hands of `masks`, or in none; nothing if they differ.
pub fn decides(masks: &[CardSet], claim: CardClaim) -> Option<bool> {
    let cards = masks[claim.index];
    if cards.is_subset(claim.cards) { Some(true) } else { (!cards.intersects(claim.cards)).then_some(false) }
}

/// One step of [`Multisets`]: the cards chosen so far.
#[derive(Clone)]
struct Prefix {
    chosen: Copies,
    /// Identities still to be tried as the next card.
    untried: CardSet,
    /// Ways to pick physical copies of the chosen cards.
    picks: u64,
    /// For each set of slots, the ways to put the chosen cards into them.
    placings: [u16; 1 << MAX_HAND],
    /// Bits of the sets of slots that have a placing.
    placeable: u64,
}

/// The worlds that a seat cannot tell apart, one for each multiset that its hand may be. To the
/// other seats' reasoning, the order within that hand matters only where an atom speaks of it.
pub struct Multisets {
    world: World,
    seat: usize,
    masks: Masks,
    unseen: Copies,
    prefixes: Vec<Prefix>,
}

impl Multisets {
    pub fn new(space: &Space, world: &World, seat: usize, masks: Masks) -> Multisets {
        let unseen = space.unseen(world, seat);
        let untried = masks.iter().fold(CardSet::EMPTY, |union, &cards| union | cards) & unseen.cards();
        let empty = Prefix { chosen: Copies::default(), untried, picks: 1, placings: [1; 1 << MAX_HAND], placeable: 1 };
        Multisets { world: *world, seat, masks, unseen, prefixes: vec![empty] }
    }

    #[inline]
    fn extend(&self, prefix: &Prefix, card: Card) -> Prefix {
        let (mut chosen, copies) = (prefix.chosen, self.unseen.of(card));
        chosen.add(card);
        let taken = chosen.of(card);
        let mut longer = Prefix {
            chosen,
            untried: if taken < copies { prefix.untried | CardSet::of(card) } else { prefix.untried },
            picks: prefix.picks * u64::from(copies - taken + 1) / u64::from(taken),
            placings: [0; 1 << MAX_HAND],
            placeable: 0,
        };
        let slots_of = |cards: CardSet| {
            self.masks.iter().rev().fold(0, |bits, mask| bits << 1 | u64::from(mask.intersects(cards)))
        };
        let fitting = slots_of(CardSet::of(card));
        // Cards come in rising order, so a slot that fits no later card must be filled by now.
        let overdue = ((1 << self.masks.len()) - 1) & !slots_of(longer.untried);
        for filled in bits(prefix.placeable) {
            for slots in bits(fitting & !filled).map(|slot| filled | 1 << slot).filter(|slots| overdue & !slots == 0) {
                longer.placings[slots as usize] += prefix.placings[filled as usize];
                longer.placeable |= 1 << slots;
            }
        }
        longer
    }
}

fn bits(mut rest: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = (rest != 0).then(|| rest.trailing_zeros().into());
        rest &= rest.wrapping_sub(1);
        lowest
    })
}

impl Iterator for Multisets {
    /// A world, and the number of deals that it stands for.
    type Item = (World, u64);

    fn next(&mut self) -> Option<(World, u64)> {
        let size = self.masks.len();
        if size == 0 {
            return self.prefixes.pop().map(|_| (self.world, 1));
        }
        loop {
            let prefix = self.prefixes.last_mut()?;
            let Some(card) = prefix.untried.iter().next() else {
                self.prefixes.pop();
                continue;
            };
            prefix.untried -= CardSet::of(card);
            let longer = self.extend(self.prefixes.last()?, card);
            if longer.placeable == 0 {
                continue;
            }
            if self.prefixes.len() == size {
                fill(&self.masks, longer.chosen, &mut self.world[self.seat][..size]);
                return Some((self.world, longer.picks * u64::from(longer.placings[(1 << size) - 1])));
            }
            self.prefixes.push(longer);
        }
    }
}

/// The worlds that a seat cannot tell apart, one for each multiset and each way to decide `claims`.
pub fn representatives<'a>(
    space: &'a Space,
    world: World,
    seat: usize,
    claims: &'a [CardClaim],
) -> impl Iterator<Item = World> + 'a {
    let mut cases = vec![space.masks[seat].clone()];
    let unseen = space.unseen(&world, seat);
    let next_case = move || {
        loop {
            let masks = cases.pop()?;
            match claims.iter().find(|&&claim| decides(&masks, claim).is_none()) {
                Some(&claim) => cases.extend(split(masks, claim).into_iter().filter(|half| fits(half, unseen))),
                None => return Some(masks),
            }
        }
    };
    std::iter::from_fn(next_case)
        .flat_map(move |masks| Multisets::new(space, &world, seat, masks))
        .map(|(world, _)| world)
}
