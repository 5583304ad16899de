//! Whether a team that saw every hand and the order of the deck could complete every stack.
//!
//! A depth-first search over the engine's own moves. It passes over a move only where another is provably no worse.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use crate::game::{Card, CardId, CardSet, ClueRule, ClueSet, ClueType, End, MAX_HAND, MAX_PLAYERS, Move, RANKS, State};

/// The budget of a review, in positions searched.
pub const DEFAULT_POSITIONS: u32 = 200_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeckVerdict {
    /// These moves win.
    Winnable(Vec<Move>),
    NotWinnable,
    /// The budget ran out.
    Undecided,
}

/// `None` unless `state` shows every card in the hands and in the deck.
pub fn solve(state: &State, positions: u32) -> Option<DeckVerdict> {
    let (table, variant) = (state.table(), state.table().variant());
    let held = (0..table.players()).flat_map(|seat| table.hand(seat)).copied();
    held.chain(undrawn(state)).try_for_each(|id| state.card(id).map(drop))?;
    let mut solver = DeckSolver {
        positions_left: positions,
        lost: FxHashMap::default(),
        line: Vec::new(),
        is_any_card_cluable: table.rules().is_any_card_cluable(),
        are_fives_unique: (variant.cards() & CardSet::of_rank(RANKS)).is_subset(variant.unique()),
    };
    Some(match solver.wins(state) {
        Some(true) => DeckVerdict::Winnable(solver.line.into_iter().rev().collect()),
        Some(false) => DeckVerdict::NotWinnable,
        None => DeckVerdict::Undecided,
    })
}

/// All that decides a game in full sight, but for the strikes.
#[derive(PartialEq, Eq, Hash)]
struct PositionKey {
    /// Each hand's identities in sorted order, five bits a card.
    hands: [u32; MAX_PLAYERS],
    played: CardSet,
    /// The cards in the deck, the tokens, the mover, and the turns of the final round.
    counts: [u8; 4],
    barred_kind: Option<ClueType>,
}

struct DeckSolver {
    positions_left: u32,
    /// The fewest strikes with which each position was found lost.
    lost: FxHashMap<PositionKey, u8>,
    /// The winning moves, last first.
    line: Vec<Move>,
    /// If so, one trash card is as good as another. Otherwise it may decide whether a partner can pass with a clue.
    is_any_card_cluable: bool,
    /// If so, it makes no difference to the tokens which copy of a card is played.
    are_fives_unique: bool,
}

impl DeckSolver {
    /// `None` once the budget is spent.
    fn wins(&mut self, state: &State) -> Option<bool> {
        let table = state.table();
        if let Some(end) = table.end() {
            return Some(end == End::Perfect);
        }
        let (key, strikes) = (self.key(state), table.strikes() as u8);
        if self.lost.get(&key).is_some_and(|&fewest| fewest <= strikes) {
            return Some(false);
        }
        self.positions_left = self.positions_left.checked_sub(1)?;
        if let Some(arrivals) = Arrivals::in_time(state) {
            for (_, action) in self.moves(state, &arrivals) {
                let mut next = *state;
                if next.apply(action).is_ok() && self.wins(&next)? {
                    self.line.push(action);
                    return Some(true);
                }
            }
        }
        self.lost.insert(key, strikes);
        Some(false)
    }

    fn key(&self, state: &State) -> PositionKey {
        let table = state.table();
        let mut hands = [0; MAX_PLAYERS];
        for (seat, hand) in hands.iter_mut().enumerate().take(table.players()) {
            let mut codes: ArrayVec<u32, MAX_HAND> = faces(state, seat).map(|card| self.code(state, card)).collect();
            codes.sort_unstable();
            *hand = codes.iter().fold(0, |hand, code| hand << 5 | code);
        }
        let counts = [table.deck_left(), table.token_halves(), table.to_move(), table.turns_left().unwrap_or(0)];
        let barred_kind = table.barred_kind().filter(|_| !self.is_any_card_cluable);
        PositionKey { hands, played: table.played(), counts: counts.map(|count| count as u8), barred_kind }
    }

    /// From 1 to 31, and the same for cards that can take each other's place.
    fn code(&self, state: &State, card: Card) -> u32 {
        if self.is_any_card_cluable && state.table().trash().contains(card) { 31 } else { card.index() as u32 + 1 }
    }

    /// The moves worth trying, each after a number that puts the likeliest to win first.
    fn moves(&self, state: &State, arrivals: &Arrivals) -> ArrayVec<(i32, Move), { 2 * MAX_HAND + 3 }> {
        let (table, mover) = (state.table(), state.table().to_move());
        let elsewhere: CardSet = table.others(mover).flat_map(|seat| faces(state, seat)).collect();
        let has_spare_rule = self.is_any_card_cluable && self.are_fives_unique;
        let is_spare =
            |card| table.trash().contains(card) || faces(state, mover).filter(|&held| held == card).count() > 1;
        let spare = faces(state, mover).find(|&card| has_spare_rule && is_spare(card));
        let (mut moves, mut tried) = (ArrayVec::new(), 0u32);
        for (index, card) in (0..).zip(faces(state, mover)) {
            let (bit, plays) = (1 << self.code(state, card), table.playable().contains(card));
            if tried & bit != 0 {
                continue;
            }
            tried |= bit;
            if plays {
                moves.push((urgency(card, elsewhere), Move::Play(index)));
            }
            // Whatever another card could be given up for, a spare one can.
            if spare.is_some_and(|spare| spare != card) || table.critical().contains(card) {
                continue;
            }
            let is_free = is_spare(card) || elsewhere.contains(card);
            let cost = if is_free { i32::from(!is_spare(card)) } else { 2 + arrivals.delay(state, card) };
            if table.may_discard() {
                moves.push((cost, Move::Discard(index)));
            }
            // A misplay is a discard that costs a life and earns no token, so it is needed only when no discard is legal.
            let may_be_needed = !(table.may_discard() && has_spare_rule);
            if may_be_needed && !plays {
                moves.push((MISPLAY + cost, Move::Play(index)));
            }
        }
        // All clues are the same move, a pass, but for the kind that they bar. It comes before a discard if a partner can
        // use the turn.
        let pass = |kind: fn(ClueSet) -> ClueSet| {
            table.others(mover).filter(|_| table.clue_tokens() > 0).find_map(|to| {
                let clue = kind(table.legal_clues(faces(state, to).collect())).next()?;
                Some(Move::Clue { to: to as u8, clue })
            })
        };
        let passes = match table.variant().clue_rule() {
            ClueRule::Alternating => [pass(ClueSet::colours), pass(ClueSet::ranks)],
            _ => [pass(|all| all), None],
        };
        for pass in passes.into_iter().flatten() {
            moves.push((if elsewhere.intersects(table.playable()) { -1 } else { 2 }, pass));
        }
        if table.rules().deck_plays && table.deck_left() == 1 {
            moves.push((MISPLAY, Move::PlayDeck));
        }
        moves.sort_by_key(|&(order, _)| order);
        moves
    }
}

/// Puts a misplay after every discard.
const MISPLAY: i32 = 100;

/// By identity, the draws until it and every card below it have come into hands. 0 for those that are there.
struct Arrivals([u8; 32]);

impl Arrivals {
    /// `None` if some card is lost, or too many come too late to be played.
    fn in_time(state: &State) -> Option<Arrivals> {
        let table = state.table();
        if table.reachable_score() < table.variant().max_score() {
            return None;
        }
        let mut draws = [0; 32];
        let held: CardSet = (0..table.players()).flat_map(|seat| faces(state, seat)).collect();
        for id in undrawn(state).rev() {
            let card = state.card(id)?;
            draws[card.index()] = if held.contains(card) { 0 } else { id + 1 - table.drawn() as u8 };
        }
        let mut needed_after = [0u8; 64];
        for card in table.useful().iter() {
            if !table.playable().contains(card) {
                draws[card.index()] = draws[card.index()].max(draws[card.index() - 1]);
            }
            needed_after[usize::from(draws[card.index()])] += 1;
        }
        // Every play draws a card, and then there is one more round. The last card's holder has its last turn.
        let (deck, round) = (table.deck_left(), table.turns_left().unwrap_or(table.players()));
        let (deck_play, mut needed) = (usize::from(table.rules().deck_plays), 0);
        for drawn in (0..=deck).rev() {
            needed += usize::from(needed_after[drawn]);
            let turns = match () {
                () if drawn < deck || deck == 0 => deck - drawn + round,
                () => 1 + deck_play * round,
            };
            if needed > turns {
                return None;
            }
        }
        Some(Arrivals(draws))
    }

    /// How many draws later a held card could be played, were it discarded for its next copy.
    fn delay(&self, state: &State, card: Card) -> i32 {
        let next_copy = undrawn(state).position(|id| state.card(id) == Some(card)).unwrap_or_default();
        (next_copy as i32 + 1 - i32::from(self.0[card.index()])).max(0)
    }
}

/// Below any other move's number. Lowest for a play that lets a partner play.
fn urgency(card: Card, elsewhere: CardSet) -> i32 {
    let leads_on = card.rank() < RANKS && elsewhere.contains(Card::from_index(card.index() + 1));
    card.rank() as i32 - 20 - 10 * i32::from(leads_on) + 5 * i32::from(elsewhere.contains(card))
}

fn faces(state: &State, seat: usize) -> impl Iterator<Item = Card> {
    state.table().hand(seat).iter().filter_map(|&id| state.card(id))
}

fn undrawn(state: &State) -> std::ops::Range<CardId> {
    state.table().drawn() as CardId..state.table().variant().deck().len() as CardId
}
