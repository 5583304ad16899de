//! The canonical observation: hands, board, discards, last move and card knowledge.

use std::ops::Range;

use super::bits::Writer;
use crate::game::{Card, CardId, Clue, Event, Move, Outcome, RANKS, Rules, State, Table, View};

/// Play, discard, colour clue and rank clue.
const MOVE_KINDS: usize = 4;

/// The length of the vector.
#[inline]
pub fn observation_bits(rules: &Rules) -> usize {
    let (players, hand) = (usize::from(rules.players), usize::from(rules.hand_size));
    let (identities, deck) = (rules.variant.max_score(), rules.variant.deck().len());
    let clues = rules.variant.colours() + RANKS;
    let hands = (players - 1) * hand * identities + players;
    let board = undealt(rules) + identities + usize::from(rules.max_clue_tokens) + usize::from(rules.lives);
    let last_move = 2 * players + MOVE_KINDS + clues + 2 * hand + identities + 2;
    hands + board + deck + last_move + players * hand * (identities + clues)
}

#[inline]
fn undealt(rules: &Rules) -> usize {
    rules.variant.deck().len().saturating_sub(rules.cards_dealt())
}

/// Makes legal `moves` from `state`, and appends what `seat` sees before each of `turns` to `rows`.
pub fn write_turns(
    mut state: State,
    moves: impl IntoIterator<Item = Move>,
    seat: usize,
    turns: Range<usize>,
    rows: &mut Vec<u8>,
) {
    let (mut encoder, mut moves) = (Encoder::new(state.table()), moves.into_iter());
    while state.table().turn() < turns.end {
        if state.table().turn() >= turns.start {
            encoder.push(&state.view(seat), rows);
        }
        let Some(Ok(event)) = moves.next().map(|action| state.apply(action)) else { break };
        encoder.observe(&event, state.table());
    }
}

/// Follows a game, for the parts of the vector that a [`View`] lacks. All it holds is public, so
/// one encoder serves every seat.
#[derive(Clone, Copy, Debug)]
pub struct Encoder {
    /// By card id, the clues that pointed at it: a bit for each colour, then for each rank.
    named: [u16; 64],
    last: Option<Event>,
    tokens: usize,
    gained_token: bool,
}

impl Encoder {
    /// Starts at a deal or a position. There, a touched card was told whichever of its colour and rank is settled.
    #[inline]
    pub fn new(table: &Table) -> Encoder {
        let mut encoder = Encoder { named: [0; 64], last: None, tokens: table.clue_tokens(), gained_token: false };
        let held = (0..table.players()).flat_map(|seat| table.hand(seat));
        for &id in held.filter(|&&id| table.is_touched(id)) {
            let fits = |&clue: &Clue| table.possible(id).is_subset(table.variant().touched_by(clue));
            table.variant().clues().filter(fits).for_each(|clue| encoder.name(table, id, clue));
        }
        encoder
    }

    /// Follows a move. `table` is the table after it.
    #[inline]
    pub fn observe(&mut self, event: &Event, table: &Table) {
        if let Outcome::Clued { to, clue, touched } = event.outcome {
            for (index, &id) in table.hand(to).iter().enumerate() {
                if touched.contains(index) {
                    self.name(table, id, clue);
                }
            }
        }
        self.gained_token = table.clue_tokens() > self.tokens;
        self.tokens = table.clue_tokens();
        self.last = Some(*event);
    }

    #[inline]
    fn name(&mut self, table: &Table, id: CardId, clue: Clue) {
        self.named[usize::from(id & 63)] |= 1 << clue_index(table, clue);
    }

    /// Appends the packed vector of `view` to `rows`.
    #[inline]
    pub fn push(&self, view: &View, rows: &mut Vec<u8>) {
        let start = rows.len();
        rows.resize(start + observation_bits(view.rules()).div_ceil(8), 0);
        self.write(view, &mut rows[start..]);
    }

    /// Packs the vector of `view` into `out`, which has `observation_bits(rules).div_ceil(8)` bytes.
    #[inline]
    pub fn write(&self, view: &View, out: &mut [u8]) {
        let mut writer = Writer::new(out);
        hands(view, &mut writer);
        board(view, &mut writer);
        discards(view, &mut writer);
        self.last_move(view, &mut writer);
        self.card_knowledge(view, &mut writer);
        writer.finish();
    }

    #[inline(always)]
    fn last_move(&self, view: &View, out: &mut Writer) {
        let (players, hand) = (view.players(), usize::from(view.rules().hand_size));
        let offset = |seat| view.seat_after(seat, players - view.seat());
        let (action, outcome) = self.last.map(|event| (event.action, event.outcome)).unzip();
        let (kind, slot) = match action {
            Some(Move::Play(index)) => (Some(0), Some(index.into())),
            Some(Move::PlayDeck) => (Some(0), None),
            Some(Move::Discard(index)) => (Some(1), Some(index.into())),
            Some(Move::Clue { clue: Clue::Colour(_), .. }) => (Some(2), None),
            Some(Move::Clue { clue: Clue::Rank(_), .. }) => (Some(3), None),
            None => (None, None),
        };
        let (target, clue, touched) = match outcome {
            Some(Outcome::Clued { to, clue, touched }) => (Some(offset(to)), Some(clue_index(view, clue)), touched.0),
            _ => (None, None, 0),
        };
        let scored = matches!(outcome, Some(Outcome::Played { .. }));
        out.one_hot(self.last.map(|event| offset(event.seat)), players);
        out.one_hot(kind, MOVE_KINDS);
        out.one_hot(target, players);
        out.one_hot(clue, view.variant().colours() + RANKS);
        out.put(touched.into(), hand);
        out.one_hot(slot, hand);
        out.one_hot(self.last.and_then(|event| Some(event.revealed()?.1.index())), view.variant().max_score());
        out.put(u64::from(scored) | u64::from(scored && self.gained_token) << 1, 2);
    }

    #[inline(always)]
    fn card_knowledge(&self, view: &View, out: &mut Writer) {
        let identities = view.variant().max_score();
        let width = identities + view.variant().colours() + RANKS;
        let known = |&id| u64::from(view.possible(id).0) | u64::from(self.named[usize::from(id & 63)]) << identities;
        for steps in 0..view.players() {
            let hand = view.hand(view.seat_after(view.seat(), steps));
            for index in 0..view.rules().hand_size.into() {
                out.put(hand.get(index).map_or(0, known), width);
            }
        }
    }
}

#[inline]
fn clue_index(table: &Table, clue: Clue) -> usize {
    match clue {
        Clue::Colour(colour) => colour.into(),
        Clue::Rank(rank) => table.variant().colours() + usize::from(rank) - 1,
    }
}

#[inline(always)]
fn hands(view: &View, out: &mut Writer) {
    let (size, identities) = (usize::from(view.rules().hand_size), view.variant().max_score());
    for other in view.others(view.seat()) {
        let mut cards = view.cards(other);
        for _ in 0..size {
            out.one_hot(cards.next().map(|(_, card)| card.index()), identities);
        }
    }
    for steps in 0..view.players() {
        out.put((view.hand(view.seat_after(view.seat(), steps)).len() < size).into(), 1);
    }
}

#[inline(always)]
fn board(table: &Table, out: &mut Writer) {
    let rules = table.rules();
    out.thermometer(table.deck_left(), undealt(rules));
    for &top in table.stacks() {
        out.put(1 << top >> 1, RANKS);
    }
    out.thermometer(table.clue_tokens(), rules.max_clue_tokens.into());
    out.thermometer(table.lives_left(), rules.lives.into());
}

#[inline(always)]
fn discards(table: &Table, out: &mut Writer) {
    let variant = table.variant();
    let (mut field, mut width) = (0, 0);
    for card in (0..variant.max_score()).map(Card::from_index) {
        field |= ((1 << table.discarded(card)) - 1) << width;
        width += usize::from(variant.copies(card));
    }
    out.put(field, width);
}
