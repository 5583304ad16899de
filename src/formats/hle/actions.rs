//! Action numbers: discards, plays, colour clues by seat offset, rank clues by seat offset, and
//! last, under `deck_plays` only, the deck's card.

use super::Colouring;
use crate::game::{CardSet, Clue, Move, RANKS, Rules, View};

/// Where each kind of action starts. Discards start at 0.
struct Starts {
    play: usize,
    colour: usize,
    rank: usize,
    deck: usize,
}

impl Starts {
    #[inline]
    fn of(rules: &Rules) -> Starts {
        let (hand, others) = (usize::from(rules.hand_size), usize::from(rules.players) - 1);
        let rank = 2 * hand + others * rules.variant.colours();
        Starts { play: hand, colour: 2 * hand, rank, deck: rank + others * RANKS }
    }
}

/// How many action numbers there are.
#[inline]
pub fn action_count(rules: &Rules) -> usize {
    Starts::of(rules).deck + usize::from(rules.deck_plays)
}

/// The number of a legal move of `seat`.
#[inline]
pub fn action_number(rules: &Rules, seat: usize, action: Move) -> usize {
    let (starts, players) = (Starts::of(rules), usize::from(rules.players));
    match action {
        Move::Discard(index) => index.into(),
        Move::Play(index) => starts.play + usize::from(index),
        Move::Clue { to, clue } => {
            let skipped = (usize::from(to) + players - seat - 1) % players;
            match clue {
                Clue::Colour(colour) => starts.colour + skipped * rules.variant.colours() + usize::from(colour),
                Clue::Rank(rank) => starts.rank + skipped * RANKS + usize::from(rank) - 1,
            }
        }
        Move::PlayDeck => starts.deck,
    }
}

/// The move that `seat` means by `number`, legal or not; `None` if there is no such number.
#[inline]
pub fn action(rules: &Rules, seat: usize, number: usize) -> Option<Move> {
    let (starts, colours) = (Starts::of(rules), rules.variant.colours());
    let clue =
        |skipped: usize, clue| Move::Clue { to: ((seat + skipped + 1) % usize::from(rules.players)) as u8, clue };
    Some(match number {
        n if n < starts.play => Move::Discard(n as u8),
        n if n < starts.colour => Move::Play((n - starts.play) as u8),
        n if n < starts.rank => {
            clue((n - starts.colour) / colours, Clue::Colour(((n - starts.colour) % colours) as u8))
        }
        n if n < starts.deck => clue((n - starts.rank) / RANKS, Clue::Rank(((n - starts.rank) % RANKS + 1) as u8)),
        n if n == starts.deck && rules.deck_plays => Move::PlayDeck,
        _ => return None,
    })
}

/// The numbers of the seat's legal moves, in order. There are none on another seat's turn.
pub fn legal_actions(view: &View) -> impl Iterator<Item = usize> + use<> {
    let legal = legal_set(view, None);
    (0..action_count(view.rules())).filter(move |number| legal >> number & 1 != 0)
}

/// Packs a bit for each action into `out`, which has `action_count(rules).div_ceil(8)` bytes.
#[inline]
pub fn write_legal_actions(view: &View, out: &mut [u8]) {
    write_set(legal_set(view, None), out);
}

/// The same for a [`legal_set`].
#[inline]
pub fn write_set(legal: u128, out: &mut [u8]) {
    out.iter_mut().zip(legal.to_le_bytes()).for_each(|(byte, bits)| *byte = bits.reverse_bits());
}

/// Bit `n` is set if action `n` is legal. Going through `View::legal_moves` takes several times as long.
#[inline]
pub fn legal_set(view: &View, colouring: Option<Colouring>) -> u128 {
    if view.is_over() || view.to_move() != view.seat() {
        return 0;
    }
    let (rules, variant) = (view.rules(), view.variant());
    let starts = Starts::of(rules);
    let slots = (1 << view.own_hand().len()) - 1;
    let mut legal = slots << starts.play | if view.may_discard() { slots } else { 0 };
    if view.clue_tokens() > 0 {
        for (skipped, other) in view.others(view.seat()).enumerate() {
            let hand: CardSet = view.cards(other).map(|(_, card)| card).collect();
            let clues = view.legal_clues(hand);
            let colours = colouring.map_or(clues.colour_bits(), |it| it.groups(clues.colour_bits(), 1));
            legal |= u128::from(colours) << (starts.colour + skipped * variant.colours());
            legal |= u128::from(clues.rank_bits()) << (starts.rank + skipped * RANKS);
        }
    }
    legal | u128::from(rules.deck_plays && view.deck_left() == 1) << starts.deck
}
