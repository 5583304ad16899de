//! The canonical observation: hands, board, discards, last move and card knowledge.

use std::ops::Range;

use super::Colouring;
use super::bits::Writer;
use crate::game::{
    Card, CardId, CardSet, Clue, ClueRule, Event, Move, Outcome, RANKS, Rules, State, Table, Variant, View,
};

/// Play, discard, colour clue and rank clue.
const MOVE_KINDS: usize = 4;

/// What the widths of a vector's fields follow from.
#[derive(Clone, Copy)]
struct VectorShape {
    players: usize,
    hand: usize,
    suits: usize,
    colours: usize,
    deck: usize,
    tokens: usize,
    lives: usize,
    /// The last bits: one for half a token, or two for the kind of the last clue, where the variant has such a rule.
    rule: usize,
}

impl VectorShape {
    #[inline]
    fn of(rules: &Rules) -> VectorShape {
        VectorShape {
            players: rules.players.into(),
            hand: rules.hand_size.into(),
            suits: rules.variant.suits(),
            colours: rules.variant.colours(),
            deck: rules.variant.deck().len(),
            tokens: rules.max_clue_tokens.into(),
            lives: rules.lives.into(),
            rule: match rules.variant.clue_rule() {
                ClueRule::Usual => 0,
                ClueRule::Starved => 1,
                ClueRule::Alternating => 2,
            },
        }
    }

    const fn standard(players: usize, hand: usize) -> VectorShape {
        VectorShape { players, hand, suits: 5, colours: 5, deck: 50, tokens: 8, lives: 3, rule: 0 }
    }

    const fn identities(self) -> usize {
        self.suits * RANKS
    }

    const fn clues(self) -> usize {
        self.colours + RANKS
    }

    const fn undealt(self) -> usize {
        self.deck.saturating_sub(self.players * self.hand)
    }

    const fn last_move(self) -> usize {
        2 * self.players + MOVE_KINDS + self.clues() + 2 * self.hand + self.identities() + 2
    }

    const fn seat_after(self, seat: usize, steps: usize) -> usize {
        if seat + steps >= self.players { seat + steps - self.players } else { seat + steps }
    }
}

/// The length of the vector.
#[inline]
pub fn observation_bits(rules: &Rules) -> usize {
    let shape = VectorShape::of(rules);
    let hands = (shape.players - 1) * shape.hand * shape.identities() + shape.players;
    let board = shape.undealt() + shape.identities() + shape.tokens + shape.lives;
    let knowledge = shape.players * shape.hand * (shape.identities() + shape.clues());
    hands + board + shape.deck + shape.last_move() + knowledge + shape.rule
}

/// What [`VectorStyle::with_greedy`] adds to that.
pub fn greedy_bits(rules: &Rules) -> usize {
    VectorShape::of(rules).last_move()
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

/// How a vector departs from HLE's.
#[derive(Clone, Copy, Default)]
pub struct VectorStyle {
    pub colouring: Option<Colouring>,
    /// SAD's extra input: the last mover's greedy move, written as the last move is.
    pub with_greedy: bool,
}

#[derive(Clone, Copy, Debug)]
struct EncodedMove {
    event: Event,
    gained_token: bool,
}

/// Follows a game, for the parts of the vector that a [`View`] lacks. One encoder serves every seat.
#[derive(Clone, Copy, Debug)]
pub struct Encoder {
    /// By card id, the clues that pointed at it: a bit for each colour, then for each rank.
    named: [u16; 64],
    discards: u64,
    tokens: usize,
    last: Option<EncodedMove>,
    /// Unless it is the move that was made.
    greedy: Option<EncodedMove>,
}

impl Encoder {
    /// Starts at a deal or a position. There, a touched card was told whichever of its colour and rank is settled.
    #[inline]
    pub fn new(table: &Table) -> Encoder {
        let discards = if table.all_left() == table.variant().all_copies() { 0 } else { discards(table, |card| card) };
        let mut encoder = Encoder { named: [0; 64], discards, tokens: table.clue_tokens(), last: None, greedy: None };
        let held = (0..table.players()).flat_map(|seat| table.hand(seat));
        for &id in held.filter(|&&id| table.is_touched(id)) {
            let fits = |&clue: &Clue| table.possible(id).is_subset(table.variant().touched_by(clue));
            let bits =
                table.variant().clues().filter(fits).map(|clue| 1 << clue_index(table.variant().colours(), clue));
            encoder.named[usize::from(id)] = bits.sum();
        }
        encoder
    }

    /// Follows a move. `table` is the table after it.
    #[inline]
    pub fn observe(&mut self, event: &Event, table: &Table) {
        match event.outcome {
            Outcome::Clued { to, clue, touched } => {
                let place = clue_index(table.variant().colours(), clue);
                for (index, &id) in table.hand(to).iter().enumerate() {
                    self.named[usize::from(id & 63)] |= u16::from(touched.contains(index)) << place;
                }
            }
            Outcome::Discarded { card, .. } | Outcome::Misplayed { card, .. } => {
                let first = table.variant().deck().partition_point(|&other| other < card);
                self.discards |= 1 << (first + usize::from(table.discarded(card)) - 1);
            }
            Outcome::Played { .. } => {}
        }
        self.last = Some(EncodedMove { event: *event, gained_token: table.clue_tokens() > self.tokens });
        (self.tokens, self.greedy) = (table.clue_tokens(), None);
    }

    /// After a move: its seat would rather have made `greedy` in the state `before` it. An illegal one counts for nothing.
    pub fn observe_greedy(&mut self, mut before: State, greedy: Move) {
        let tokens = before.table().clue_tokens();
        let event = before.apply(greedy).ok();
        self.greedy = event.map(|event| EncodedMove { event, gained_token: before.table().clue_tokens() > tokens });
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
        self.write_styled(view, VectorStyle::default(), out);
    }

    /// As [`Encoder::write`]. `out` has room for the greedy move, if that is wanted.
    pub fn write_styled(&self, view: &View, style: VectorStyle, out: &mut [u8]) {
        let (rules, plain) = (view.rules(), VectorStyle::default());
        let is_standard = matches!(rules.variant, Variant::Standard | Variant::NoVariant)
            && (rules.max_clue_tokens, rules.lives, style.colouring, style.with_greedy) == (8, 3, None, false);
        // Where the shape is a constant, so is the place of every field, which is several times as fast.
        match (is_standard, rules.players, rules.hand_size) {
            (true, 2, 5) => self.fields(view, VectorShape::standard(2, 5), plain, out),
            (true, 3, 5) => self.fields(view, VectorShape::standard(3, 5), plain, out),
            (true, 4, 4) => self.fields(view, VectorShape::standard(4, 4), plain, out),
            (true, 5, 4) => self.fields(view, VectorShape::standard(5, 4), plain, out),
            _ => self.fields(view, VectorShape::of(rules), style, out),
        }
    }

    #[inline(always)]
    fn fields(&self, view: &View, shape: VectorShape, style: VectorStyle, out: &mut [u8]) {
        let mut fields = VectorFields { view, shape, colouring: style.colouring, out: Writer::new(out) };
        fields.hands();
        fields.board();
        let shown = style.colouring.map(Colouring::inverse);
        fields.out.put(shown.map_or(self.discards, |shown| discards(view, |card| shown.card(card))), shape.deck);
        fields.last_move(self.last.as_ref());
        fields.card_knowledge(&self.named);
        if shape.rule > 0 {
            let kind = view.barred_kind().map(|kind| kind as usize);
            fields.out.one_hot(kind.or(view.has_half_token().then_some(0)), shape.rule);
        }
        if style.with_greedy {
            fields.last_move(self.greedy.as_ref().or(self.last.as_ref()));
        }
        fields.out.finish();
    }
}

#[inline(always)]
fn clue_index(colours: usize, clue: Clue) -> usize {
    match clue {
        Clue::Colour(colour) => colour.into(),
        Clue::Rank(rank) => colours + usize::from(rank) - 1,
    }
}

/// `behind` gives the identity whose discards stand in another's place.
fn discards(table: &Table, behind: impl Fn(Card) -> Card) -> u64 {
    let variant = table.variant();
    let (mut field, mut width) = (0, 0);
    for card in (0..variant.max_score()).map(Card::from_index) {
        field |= ((1 << table.discarded(behind(card))) - 1) << width;
        width += usize::from(variant.copies(card));
    }
    field
}

/// One vector, while it is written.
struct VectorFields<'a> {
    view: &'a View<'a>,
    shape: VectorShape,
    colouring: Option<Colouring>,
    out: Writer<'a>,
}

impl<'a> VectorFields<'a> {
    #[inline(always)]
    fn hand(&self, steps: usize) -> &'a [CardId] {
        self.view.table().hand(self.shape.seat_after(self.view.seat(), steps))
    }

    #[inline(always)]
    fn identity(&mut self, card: Option<Card>) {
        let shown = card.map(|card| self.colouring.map_or(card, |it| it.card(card)).index());
        self.out.one_hot(shown, self.shape.identities());
    }

    #[inline(always)]
    fn hands(&mut self) {
        for steps in 1..self.shape.players {
            let mut cards = self.view.cards(self.shape.seat_after(self.view.seat(), steps));
            for _ in 0..self.shape.hand {
                self.identity(cards.next().map(|(_, card)| card));
            }
        }
        for steps in 0..self.shape.players {
            self.out.put((self.hand(steps).len() < self.shape.hand).into(), 1);
        }
    }

    #[inline(always)]
    fn board(&mut self) {
        let (table, shape) = (self.view.table(), self.shape);
        self.out.thermometer(table.deck_left(), shape.undealt());
        // A top card is one whose next is not played. No suit goes on into the next.
        let played = self.colouring.map_or(table.played(), |it| it.cards(table.played()));
        let covered = (played - CardSet::of_rank(1)).0 >> 1;
        self.out.put((played.0 & !covered).into(), shape.identities());
        self.out.thermometer(table.clue_tokens(), shape.tokens);
        self.out.thermometer(table.lives_left(), shape.lives);
    }

    #[inline(always)]
    fn last_move(&mut self, last: Option<&EncodedMove>) {
        let (shape, own) = (self.shape, self.view.seat());
        let offset = |seat| shape.seat_after(seat, shape.players - own);
        let (action, outcome) = last.map(|it| (it.event.action, it.event.outcome)).unzip();
        let (kind, slot) = match action {
            Some(Move::Play(index)) => (Some(0), Some(index.into())),
            Some(Move::PlayDeck) => (Some(0), None),
            Some(Move::Discard(index)) => (Some(1), Some(index.into())),
            Some(Move::Clue { clue: Clue::Colour(_), .. }) => (Some(2), None),
            Some(Move::Clue { clue: Clue::Rank(_), .. }) => (Some(3), None),
            None => (None, None),
        };
        let (target, clue, touched) = match outcome {
            Some(Outcome::Clued { to, clue, touched }) => {
                let shown = self.colouring.map_or(clue, |it| it.clue(clue));
                (Some(offset(to)), Some(clue_index(shape.colours, shown)), touched.0)
            }
            _ => (None, None, 0),
        };
        let scored = matches!(outcome, Some(Outcome::Played { .. }));
        self.out.one_hot(last.map(|it| offset(it.event.seat)), shape.players);
        self.out.one_hot(kind, MOVE_KINDS);
        self.out.one_hot(target, shape.players);
        self.out.one_hot(clue, shape.clues());
        self.out.put(touched.into(), shape.hand);
        self.out.one_hot(slot, shape.hand);
        self.identity(last.and_then(|it| Some(it.event.revealed()?.1)));
        self.out.put(u64::from(scored) | u64::from(scored && last.is_some_and(|it| it.gained_token)) << 1, 2);
    }

    #[inline(always)]
    fn card_knowledge(&mut self, named: &[u16; 64]) {
        let (view, shape, colouring) = (self.view, self.shape, self.colouring);
        let known = |&id: &CardId| {
            let (mut possible, mut named) = (view.possible(id), u32::from(named[usize::from(id & 63)]));
            if let Some(colouring) = colouring {
                let colours = named & ((1 << shape.colours) - 1);
                (possible, named) = (colouring.cards(possible), named - colours + colouring.groups(colours, 1));
            }
            u64::from(possible.0) | u64::from(named) << shape.identities()
        };
        for steps in 0..shape.players {
            let hand = self.hand(steps);
            for index in 0..shape.hand {
                self.out.put(hand.get(index).map_or(0, known), shape.identities() + shape.clues());
            }
        }
    }
}
