//! Why a seat knows something about one of its cards, in a sentence and as a formula.

use super::{Copies, clue_masks, known_masks};
use crate::game::{
    Card, CardGroup, CardSet, Move, Phrase, RANKS, Table, Variant, View, capitalised, seat_name, slot_number, who,
};

/// A longer list of cards is summed up, not named.
const MOST_NAMED: usize = 4;

/// Something that may be true of a card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    Playable,
    Unplayable,
    Trash,
    Critical,
    NotCritical,
    Is(Card),
    Suit(usize),
    Rank(usize),
}

impl Fact {
    /// The identities of which it is true.
    pub fn cards(self, table: &Table) -> CardSet {
        let all = table.variant().cards();
        all & match self {
            Fact::Playable => table.playable(),
            Fact::Unplayable => all - table.playable(),
            Fact::Trash => table.trash(),
            Fact::Critical => table.critical(),
            Fact::NotCritical => all - table.critical(),
            Fact::Is(card) => CardSet::of(card),
            Fact::Suit(suit) => CardSet::of_suit(suit),
            Fact::Rank(rank) => CardSet::of_rank(rank),
        }
    }

    /// Suits, ranks and identities that together make up `cards`.
    pub fn covering(variant: Variant, cards: CardSet) -> Vec<Fact> {
        cards
            .groups(variant.cards())
            .map(|group| match group {
                CardGroup::Suit(suit) => Fact::Suit(suit),
                CardGroup::Rank(rank) => Fact::Rank(rank),
                CardGroup::Single(card) => Fact::Is(card),
            })
            .collect()
    }

    /// The fact about a seat's card at a hand index, such as `playable(a,1)`.
    pub fn formula(self, variant: Variant, seat: usize, index: usize) -> String {
        let place = format!("{},{}", seat_name(seat), index + 1);
        match self {
            Fact::Playable => format!("playable({place})"),
            Fact::Unplayable => format!("!playable({place})"),
            Fact::Trash => format!("trash({place})"),
            Fact::Critical => format!("critical({place})"),
            Fact::NotCritical => format!("!critical({place})"),
            Fact::Is(card) => format!("is({place},{})", variant.card_code(card)),
            Fact::Suit(suit) => format!("colour({place},{})", variant.suit_letter(suit)),
            Fact::Rank(rank) => format!("rank({place},{rank})"),
        }
    }

    /// What follows "slot 1 is".
    pub fn text(self, variant: Variant) -> String {
        match self {
            Fact::Playable => "playable".to_owned(),
            Fact::Unplayable => "not playable".to_owned(),
            Fact::Trash => "trash".to_owned(),
            Fact::Critical => "critical".to_owned(),
            Fact::NotCritical => "not critical".to_owned(),
            Fact::Is(card) => format!("the {}", variant.card_name(card)),
            Fact::Suit(suit) => variant.suit_name(suit).to_owned(),
            Fact::Rank(rank) => format!("a {rank}"),
        }
    }
}

/// A fact that a seat knows about one of its own cards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Known {
    pub fact: Fact,
    /// One sentence on why.
    pub text: Phrase,
    /// Such as `K[a] playable(a,3)`; true when asked from that seat.
    pub formula: String,
}

/// Whichever of playable, trash and critical the seat knows of its card at `index`; failing those, its identity.
pub fn known_facts(view: &View, index: usize) -> Vec<Known> {
    let mut facts: Vec<Known> =
        [Fact::Playable, Fact::Trash, Fact::Critical].into_iter().filter_map(|fact| known(view, index, fact)).collect();
    if facts.is_empty() {
        let identity = known_masks(view).get(index).and_then(|mask| mask.single());
        facts.extend(identity.and_then(|card| known(view, index, Fact::Is(card))));
    }
    facts
}

/// The known fact that makes a move a proved error: it plays a card known not to play, or discards one
/// known to be critical or playable. A move is none if every legal move would be one.
pub fn broken_fact(view: &View, action: Move) -> Option<Fact> {
    let masks = known_masks(view);
    let broken = |action| {
        let (index, facts) = match action {
            Move::Play(index) => (index, [Fact::Trash, Fact::Unplayable]),
            Move::Discard(index) => (index, [Fact::Critical, Fact::Playable]),
            _ => return None,
        };
        let exact = masks.get(usize::from(index)).filter(|exact| !exact.is_empty())?;
        facts.into_iter().find(|fact| exact.is_subset(fact.cards(view)))
    };
    broken(action).filter(|_| view.legal_moves().iter().any(|&other| broken(other).is_none()))
}

/// The proof of [`broken_fact`].
pub fn proved_error(view: &View, action: Move) -> Option<Known> {
    let (Move::Play(index) | Move::Discard(index)) = action else { return None };
    known(view, index.into(), broken_fact(view, action)?)
}

/// Why the seat knows `fact` of its card at `index`, if it does.
pub fn known(view: &View, index: usize, fact: Fact) -> Option<Known> {
    let text = why_known(view, index, fact, true)?;
    let formula = format!("K[{}] {}", seat_name(view.seat()), fact.formula(view.variant(), view.seat(), index));
    Some(Known { fact, text: Phrase(capitalised(text) + "."), formula })
}

/// The clauses on why the seat knows that `fact` is true, or false, of its card at `index`.
pub(super) fn why_known(view: &View, index: usize, fact: Fact, truth: bool) -> Option<String> {
    let (variant, exact) = (view.variant(), *known_masks(view).get(index)?);
    let target = if truth { fact.cards(view) } else { variant.cards() - fact.cards(view) };
    if exact.is_empty() || !exact.is_subset(target) {
        return None;
    }
    let id = view.own_hand()[index];
    let (clued, slot) = (view.possible(id), view.slot(view.seat(), index));
    let mut grounds = Vec::new();
    if clued != variant.cards() {
        let source = if view.is_touched(id) { "clues" } else { "negative clues" };
        grounds.push(format!("{source} show that {slot} is {}", describe(variant, clued)));
    }
    let identity = exact.single().filter(|_| !clued.is_subset(target)).map(Fact::Is);
    let ruled_out = clued - identity.map_or(target, |_| exact);
    let copies = Copies::new(&view.unseen());
    grounds.extend(in_sight(view, ruled_out - copies.cards()));
    grounds.extend(used_up(view, index, ruled_out & copies.cards(), copies));

    let claim = format!("{}{}", if truth { "" } else { "not " }, fact.text(variant));
    let conclusion = match identity {
        Some(identity) if identity != fact => format!("{}, which is {claim}", identity.text(variant)),
        _ => claim,
    };
    Some(match &grounds[..] {
        [] => format!("whatever {slot} is, it is {conclusion}"),
        [only] if ruled_out.is_empty() && describe(variant, clued) == conclusion => only.clone(),
        [only] if ruled_out.is_empty() => format!("{only}, so it is {conclusion}"),
        _ => format!("{}, so {slot} is {conclusion}", grounds.join("; ")),
    })
}

/// Says where the copies of identities that the seat sees in full are.
fn in_sight(view: &View, cards: CardSet) -> Vec<String> {
    if cards.len() > MOST_NAMED {
        return vec!["every other card that would fit is played, discarded or in another hand".to_owned()];
    }
    let whereabouts = |card: Card| {
        let mut places = Vec::new();
        places.extend(view.played().contains(card).then(|| "played".to_owned()));
        places.extend((view.discarded(card) > 0).then(|| "discarded".to_owned()));
        let holders = view.others(view.seat()).filter(|&seat| view.cards(seat).any(|(_, held)| held == card));
        places.extend(holders.map(|seat| format!("in {}'s hand", who(seat))));
        let which = if view.variant().copies(card) == 1 { "the only" } else { "every" };
        format!("{which} {} is {}", view.variant().card_name(card), list(places, "or"))
    };
    cards.iter().map(whereabouts).collect()
}

/// Names the smallest groups of other slots that use up every unseen copy of `cards`.
fn used_up(view: &View, index: usize, mut cards: CardSet, copies: Copies) -> Vec<String> {
    let masks = clue_masks(view, view.seat());
    let mut groups: Vec<u32> = (1..1 << masks.len()).filter(|group| group >> index & 1 == 0).collect();
    groups.sort_by_key(|group| group.count_ones());
    let mut clauses = Vec::new();
    for group in groups {
        let slots: Vec<usize> = (0..masks.len()).filter(|slot| group >> slot & 1 != 0).collect();
        let union = slots.iter().fold(CardSet::EMPTY, |union, &slot| union | masks[slot]) & copies.cards();
        if copies.count(union) != group.count_ones() || !union.intersects(cards) {
            continue;
        }
        cards -= union;
        let name = |card: Card| match (copies.of(card), view.variant().copies(card), view.variant().card_name(card)) {
            (1, 1, name) => format!("the {name}"),
            (1, _, name) => format!("the last unseen {name}"),
            (2, _, name) => format!("both unseen {name}s"),
            (_, _, name) => format!("all three {name}s"),
        };
        let numbers = list(slots.iter().map(|&slot| slot_number(slot, masks.len())), "and");
        let names = list(union.iter().map(name), "and");
        clauses.push(match (slots.len(), union.len()) {
            (1, _) => format!("slot {numbers} is {names}"),
            (_, 1) => format!("slots {numbers} are {names}"),
            _ => format!("slots {numbers} are {names} between them"),
        });
    }
    clauses
}

/// What clues leave: `red`, `a 1 or 2`, `a red or blue 5`, or where the suits differ, `a red or blue 5, or pink`.
pub(super) fn describe(variant: Variant, cards: CardSet) -> String {
    Vec::from_iter(cards.products().map(|product| describe_product(variant, product))).join(", or ")
}

fn describe_product(variant: Variant, cards: CardSet) -> String {
    let suits = list(cards.suits().map(|suit| variant.suit_name(suit).to_owned()), "or");
    let ranks = list(cards.ranks().map(|rank| rank.to_string()), "or");
    match cards.single() {
        Some(card) => Fact::Is(card).text(variant),
        None if cards.ranks().count() == RANKS => suits,
        None if cards.suits().count() == variant.suits() => format!("a {ranks}"),
        None => format!("a {suits} {ranks}"),
    }
}

/// `x`, `x or y`, `x, y or z`.
pub(super) fn list(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
