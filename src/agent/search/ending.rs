//! Endings that the team is sure to finish, solved exactly.
//!
//! The solver is given a [`Table`], which holds no hidden card, and counts on no draw. So every seat can find the same line.
//!
//! An ending that needs a lucky draw, or more than one further clue, is left to the rollouts.

use arrayvec::ArrayVec;
use rustc_hash::FxHashSet;

use crate::agent::cards::successors;
use crate::game::{CardSet, MAX_HAND, MAX_PLAYERS, Move, RANKS, State, Table, View};
use crate::knowledge::{Copies, known_masks};

/// With more cards in the deck, a line is seldom sure and slow to look for.
pub const MOST_DRAWS: usize = 5;

/// How a simulated game is finished.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    /// Every move is played out, since the partners' policies are known and solve nothing.
    PlayedOut,
    /// A sure ending counts as won.
    Solved,
    /// The partners may be bots that throw a won game away, so that counts for half, and the game played out for half.
    Doubted,
    /// A sure ending counts as won, and the game stops once nothing more can be played, as on hanab.live.
    AsPeopleDo,
}

impl Finish {
    /// The finish for the figures of advice, which say what a position is worth to partners who keep their heads.
    pub fn for_figures(self) -> Finish {
        if self == Finish::Doubted { Finish::AsPeopleDo } else { self }
    }

    /// The final score, if it is settled.
    #[inline]
    pub fn score(self, world: &State) -> Option<usize> {
        match self {
            Finish::PlayedOut => None,
            Finish::AsPeopleDo if world.nothing_playable_left() => Some(world.table().score()),
            _ => sure_score(world.table()),
        }
    }

    /// Whether after `action` the team is sure of [`best_score`], whatever the mover holds.
    pub fn is_sure(self, view: &View, action: Move) -> bool {
        let wins =
            |mut state: State| state.apply(action).is_ok() && sure_score(state.table()) == Some(best_score(view));
        match action {
            _ if self == Finish::PlayedOut || view.deck_left() > MOST_DRAWS => false,
            Move::Play(index) | Move::Discard(index) => known_masks(view)[usize::from(index)].iter().all(|card| {
                let mut state = view.to_state();
                state.suppose(view.own_hand()[usize::from(index)], card);
                wins(state)
            }),
            _ => wins(view.to_state()),
        }
    }
}

/// The score if a card is played on every turn that can have one. No line does better.
pub fn best_score(table: &Table) -> usize {
    table.stack_sum() + table.useful().len().min(table.turns_left().unwrap_or(table.deck_left() + table.players()))
}

/// [`best_score`], if the team can make it by playing only cards that everyone knows to be playable.
pub fn sure_score(table: &Table) -> Option<usize> {
    if table.is_over() || table.deck_left() > MOST_DRAWS {
        return table.is_over().then(|| table.score());
    }
    let (cards, needed) = (known_useful(table), best_score(table) - table.stack_sum());
    let start = EndingStep {
        playable: table.playable(),
        used_up: CardSet::EMPTY,
        gone: 0,
        needed,
        seat: table.to_move(),
        halves: table.token_halves(),
        deck: table.deck_left(),
        turns: table.turns_left().unwrap_or(table.players()),
    };
    (cards.len() >= needed && EndingSolver::new(table, &cards).wins(start)).then(|| best_score(table))
}

/// Cards in hands, each with its seat and the identities that it may have.
type KnownCards = ArrayVec<(usize, CardSet), { MAX_PLAYERS * MAX_HAND }>;

/// The cards that clues and the count of the copies show to be useful.
fn known_useful(table: &Table) -> KnownCards {
    let mut left = Copies::new(table.all_left());
    let held = (0..table.players()).flat_map(|seat| table.hand(seat).iter().map(move |&id| (seat, table.possible(id))));
    let (mut open, mut known) = (KnownCards::from_iter(held), KnownCards::new());
    // A card of one identity takes a copy, which may settle another card.
    while let Some((place, card)) =
        open.iter().enumerate().find_map(|(place, (_, cards))| Some((place, (*cards & left.cards()).single()?)))
    {
        known.push((open.swap_remove(place).0, CardSet::of(card)));
        left.remove(card);
    }
    known.extend(open.into_iter().map(|(seat, cards)| (seat, cards & left.cards())));
    known.retain(|(_, cards)| !cards.is_empty() && cards.is_subset(table.useful()));
    known
}

/// A point in a line of play.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct EndingStep {
    playable: CardSet,
    /// Identities whose only copy the line has played.
    used_up: CardSet,
    /// A bit for each known card that has left its hand.
    gone: u64,
    /// The plays still to make.
    needed: usize,
    seat: usize,
    /// Of clue tokens.
    halves: usize,
    deck: usize,
    /// The turns that are left once the deck is empty.
    turns: usize,
}

struct EndingSolver<'a> {
    table: &'a Table,
    cards: &'a KnownCards,
    /// Whether a token always buys a turn. In some variants a hand may allow no clue.
    can_stall: bool,
    lost: FxHashSet<EndingStep>,
}

impl<'a> EndingSolver<'a> {
    fn new(table: &'a Table, cards: &'a KnownCards) -> EndingSolver<'a> {
        let can_stall =
            (0..table.players()).all(|seat| table.hand(seat).len() > 1) && table.rules().is_any_card_cluable();
        EndingSolver { table, cards, can_stall, lost: FxHashSet::default() }
    }

    fn wins(&mut self, step: EndingStep) -> bool {
        if step.needed == 0 || step.needed > step.deck + step.turns || self.lost.contains(&step) {
            return step.needed == 0;
        }
        let wins = self.wins_by_play(step) || self.wins_by_clue(step) || self.wins_by_discard(step);
        if !wins {
            self.lost.insert(step);
        }
        wins
    }

    /// The mover's known cards, each as its bit and its identities.
    fn hand(&self, step: EndingStep) -> impl Iterator<Item = (u64, CardSet)> + Clone + use<'a> {
        let own = self.cards.iter().enumerate().filter(move |(_, (seat, _))| *seat == step.seat);
        own.map(move |(place, (_, cards))| (1 << place, *cards - step.used_up)).filter(move |it| step.gone & it.0 == 0)
    }

    /// The line must go on whichever identity the card turns out to have.
    fn wins_by_play(&mut self, step: EndingStep) -> bool {
        let mut plays = self.hand(step).filter(|(_, cards)| !cards.is_empty() && cards.is_subset(step.playable));
        plays.any(|(bit, cards)| {
            cards.iter().all(|card| {
                let (played, mut next) = (CardSet::of(card), self.pass(step, true));
                next.playable = (step.playable - played) | successors(played);
                next.used_up |= played & self.table.critical();
                next.halves = if card.rank() == RANKS { self.regained(step) } else { step.halves };
                self.wins(EndingStep { gone: step.gone | bit, needed: step.needed - 1, ..next })
            })
        })
    }

    fn wins_by_clue(&mut self, step: EndingStep) -> bool {
        self.can_stall
            && step.halves >= 2
            && self.wins(EndingStep { halves: step.halves - 2, ..self.pass(step, false) })
    }

    /// The line needs none but the known cards, so any other may go.
    fn wins_by_discard(&mut self, step: EndingStep) -> bool {
        let next = EndingStep { halves: self.regained(step), ..self.pass(step, true) };
        match self.hand(step) {
            _ if step.halves == next.halves && !self.table.rules().discard_at_max => false,
            known if known.clone().count() < self.table.hand(step.seat).len() => self.wins(next),
            mut known => known.any(|(bit, _)| self.wins(EndingStep { gone: step.gone | bit, ..next })),
        }
    }

    fn pass(&self, step: EndingStep, draws: bool) -> EndingStep {
        let (deck, turns) = match step.deck {
            0 => (0, step.turns - 1),
            deck => (deck - usize::from(draws), step.turns),
        };
        EndingStep { deck, turns, seat: self.table.seat_after(step.seat, 1), ..step }
    }

    fn regained(&self, step: EndingStep) -> usize {
        (step.halves + self.table.halves_returned()).min(2 * usize::from(self.table.rules().max_clue_tokens))
    }
}
