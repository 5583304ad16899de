//! The fast path for formulas that only ask for worlds to exist, such as the denial of `K[a] K[b] f`.
//!
//! Each `M` makes a frame: a world in which one hand is new. Atoms narrow the slots, and every frame
//! must be fillable from the copies left. Matching and propagation almost always settle that at once.

use arrayvec::ArrayVec;

use super::terms::{Term, Terms};
use super::worlds::{Trail, World};
use crate::game::{CardSet, MAX_HAND, MAX_PLAYERS};
use crate::knowledge::{Masks, fits};
use crate::logic::{Meter, Signed, Stopped};

/// Larger formulas are enumerated; this bounds the recursion here.
const LARGEST_SEARCHED: usize = 4_096;
/// Guesses fail in numbers only where cards are scarce, and there enumeration is quick.
const MOST_WRONG_GUESSES: usize = 12;

pub enum SearchOutcome {
    Found(World),
    Impossible,
    GaveUp,
}

/// For each seat, an index into `Search::hands`.
type Frame = ArrayVec<usize, MAX_PLAYERS>;

#[derive(Clone, Copy)]
struct Mark {
    hands: usize,
    frames: usize,
    trail: usize,
    choices: usize,
}

pub struct WorldSearch<'a, 'm> {
    terms: &'a Terms<'a>,
    meter: &'a mut Meter<'m>,
    /// Guessed first, so that a world found differs little from it.
    actual: &'a World,
    /// Each with its seat.
    hands: Vec<(usize, Masks)>,
    frames: Vec<Frame>,
    /// A hand, an index, and the mask that it had.
    trail: Vec<(usize, usize, CardSet)>,
    /// Hands that have changed since their frames were checked.
    changed: Vec<usize>,
    /// Disjunctions, each with its frame.
    choices: Vec<(usize, Signed)>,
    wrong_guesses: usize,
    /// The steps of the run, each a seat and its frame.
    steps: Vec<(usize, usize)>,
}

impl<'a, 'm> WorldSearch<'a, 'm> {
    /// Starts from any world whose hands fit `start`.
    pub fn new(terms: &'a Terms<'a>, meter: &'a mut Meter<'m>, actual: &'a World, start: &[Masks]) -> Self {
        WorldSearch {
            terms,
            meter,
            actual,
            hands: start.iter().cloned().enumerate().collect(),
            frames: vec![(0..start.len()).collect()],
            trail: Vec::new(),
            changed: vec![0],
            choices: Vec::new(),
            wrong_guesses: 0,
            steps: Vec::new(),
        }
    }

    /// Looks for the world at the end of `steps`, each a seat's doubt, with `path` true all along and `goal` there.
    pub fn run(&mut self, steps: &[usize], path: Signed, goal: Signed) -> Result<SearchOutcome, Stopped> {
        let size = self.terms.size(path).saturating_mul(steps.len()).saturating_add(self.terms.size(goal));
        if !self.terms.is_existential(path) || !self.terms.is_existential(goal) || size > LARGEST_SEARCHED {
            return Ok(SearchOutcome::GaveUp);
        }
        self.meter.spend(20 + size)?;
        let (mut frame, mut open) = (0, true);
        for &seat in steps {
            frame = self.step(frame, seat);
            self.steps.push((seat, frame));
            open &= self.assume(frame, path);
        }
        if !(open && self.assume(frame, goal) && self.choose(0)?) {
            return Ok(if self.gave_up() { SearchOutcome::GaveUp } else { SearchOutcome::Impossible });
        }
        Ok(SearchOutcome::Found(self.world_at(frame)))
    }

    /// How the run came to the world that it found.
    pub fn steps(&self) -> Trail {
        self.steps.iter().map(|&(seat, frame)| (seat, self.world_at(frame))).collect()
    }

    fn world_at(&self, frame: usize) -> World {
        let mut world = *self.actual;
        for (cards, &hand) in world.iter_mut().zip(&self.frames[frame]) {
            cards
                .iter_mut()
                .zip(self.hands[hand].1.iter().filter_map(|mask| mask.single()))
                .for_each(|(card, found)| *card = found);
        }
        world
    }

    /// Demands `signed` of the starting world too, if it is of a kind that the search can use.
    pub fn assume_at_start(&mut self, signed: Signed) {
        if self.terms.is_existential(signed) && self.terms.size(signed) <= LARGEST_SEARCHED && !self.assume(0, signed) {
            self.choices.push((0, !Signed::TRUE));
        }
    }

    fn gave_up(&self) -> bool {
        self.wrong_guesses > MOST_WRONG_GUESSES
    }

    fn step(&mut self, from: usize, seat: usize) -> usize {
        let mut frame = self.frames[from].clone();
        frame[seat] = self.hands.len();
        self.changed.push(self.hands.len());
        self.hands.push((seat, self.terms.space.masks[seat].clone()));
        self.frames.push(frame);
        self.frames.len() - 1
    }

    /// Applies all that needs no choice. False on a contradiction.
    fn assume(&mut self, frame: usize, signed: Signed) -> bool {
        let terms = self.terms;
        if let Some(claim) = terms.as_claim(signed) {
            return self.restrict(self.frames[frame][claim.seat], claim.index, claim.cards);
        }
        match terms.get(signed) {
            Term::All(parts) if signed.is_affirmed() => parts.iter().all(|&part| self.assume(frame, part)),
            &Term::May { seat, body } => {
                let next = self.step(frame, seat);
                self.assume(next, body)
            }
            _ => {
                self.choices.push((frame, signed));
                true
            }
        }
    }

    fn restrict(&mut self, hand: usize, index: usize, cards: CardSet) -> bool {
        let mask = &mut self.hands[hand].1[index];
        if !mask.is_subset(cards) {
            self.trail.push((hand, index, *mask));
            *mask &= cards;
            if !self.changed.contains(&hand) {
                self.changed.push(hand);
            }
        }
        !mask.is_empty()
    }

    /// Tries the alternatives of each disjunction from `next` on, then fills the slots.
    fn choose(&mut self, next: usize) -> Result<bool, Stopped> {
        if !self.propagate()? {
            return Ok(false);
        }
        let Some(&(frame, signed)) = self.choices.get(next) else { return self.guess() };
        self.meter.spend(self.terms.size(signed))?;
        let alternatives: Vec<[Signed; 2]> = match *self.terms.get(signed) {
            Term::All(ref parts) if parts.iter().any(|&part| self.entails(frame, !part)) => vec![[Signed::TRUE; 2]],
            Term::All(ref parts) => parts.iter().map(|&part| [!part, Signed::TRUE]).collect(),
            Term::Same(left, right) if signed.is_affirmed() => vec![[left, right], [!left, !right]],
            Term::Same(left, right) => vec![[left, !right], [!left, right]],
            _ => unreachable!("an existential term has no other choice"),
        };
        let mark = self.mark();
        for both in alternatives {
            if both.into_iter().all(|part| self.assume(frame, part)) && self.choose(next + 1)? {
                return Ok(true);
            }
            self.undo(mark);
            if self.gave_up() {
                break;
            }
        }
        Ok(false)
    }

    fn entails(&self, frame: usize, signed: Signed) -> bool {
        let mask = |seat: usize, index: usize| self.hands[self.frames[frame][seat]].1[index];
        self.terms.as_claim(signed).is_some_and(|claim| mask(claim.seat, claim.index).is_subset(claim.cards))
    }

    /// Fills the open slots, the one with the fewest identities first.
    fn guess(&mut self) -> Result<bool, Stopped> {
        self.meter.spend(self.hands.len())?;
        let slots = self
            .hands
            .iter()
            .enumerate()
            .flat_map(|(hand, (_, masks))| masks.iter().enumerate().map(move |(index, &mask)| (hand, index, mask)));
        let Some((hand, index, mask)) =
            slots.filter(|(.., mask)| mask.single().is_none()).min_by_key(|(.., mask)| mask.len())
        else {
            return Ok(true);
        };
        let (mark, actual) = (self.mark(), CardSet::of(self.actual[self.hands[hand].0][index]));
        for card in (mask & actual).iter().chain((mask - actual).iter()) {
            self.restrict(hand, index, CardSet::of(card));
            if self.propagate()? {
                if self.guess()? {
                    return Ok(true);
                }
                self.wrong_guesses += 1;
            }
            self.undo(mark);
            if self.gave_up() {
                break;
            }
        }
        Ok(false)
    }

    fn propagate(&mut self) -> Result<bool, Stopped> {
        while let Some(hand) = self.changed.pop() {
            self.meter.spend(1 + self.frames.len() / 16)?;
            let seat = self.hands[hand].0;
            for frame in 0..self.frames.len() {
                if self.frames[frame][seat] == hand && !self.check(frame)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Takes the frame's settled cards from its open slots, and matches those to the copies that remain.
    fn check(&mut self, frame: usize) -> Result<bool, Stopped> {
        self.meter.spend(8)?;
        let mut free = self.terms.space.left;
        let mut open = ArrayVec::<(usize, usize), { MAX_HAND * MAX_PLAYERS }>::new();
        let mut masks = ArrayVec::<CardSet, { MAX_HAND * MAX_PLAYERS }>::new();
        for &hand in &self.frames[frame] {
            for (index, &mask) in self.hands[hand].1.iter().enumerate() {
                match mask.single() {
                    Some(card) if free.of(card) == 0 => return Ok(false),
                    Some(card) => free.remove(card),
                    None => {
                        open.push((hand, index));
                        masks.push(mask);
                    }
                }
            }
        }
        Ok(fits(&masks, free) && open.into_iter().all(|(hand, index)| self.restrict(hand, index, free.cards())))
    }

    fn mark(&self) -> Mark {
        Mark {
            hands: self.hands.len(),
            frames: self.frames.len(),
            trail: self.trail.len(),
            choices: self.choices.len(),
        }
    }

    fn undo(&mut self, mark: Mark) {
        for (hand, index, mask) in self.trail.drain(mark.trail..).rev() {
            self.hands[hand].1[index] = mask;
        }
        self.hands.truncate(mark.hands);
        self.frames.truncate(mark.frames);
        self.choices.truncate(mark.choices);
        self.changed.clear();
    }
}
