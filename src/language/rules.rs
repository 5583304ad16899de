//! The rules of one game, for a reader who has never played.

use crate::game::{Card, CardSet, Clue, RANKS, Rules, Variant, seat_name};

use super::allowed_text;

/// Also explains the notation of [`view_text`](super::view_text).
pub fn rules_text(rules: &Rules) -> String {
    let Rules { variant, players, hand_size, max_clue_tokens, lives, .. } = *rules;
    let seats = Vec::from_iter((0..players.into()).map(|seat| seat_name(seat).to_string())).join(", ");
    let only = |condition: bool, text: &'static str| if condition { text } else { "" };
    [
        format!(
            "Hanabi is a cooperative card game. The players, {seats}, move in turn. Each holds up to {hand_size} cards, \
             and sees every hand but their own. Together they build a stack for each suit, from rank 1 up to {RANKS}, \
             and score a point for each card on a stack."
        ),
        format!("A card is written as its suit's letter and its rank. The suits are {}.", suits(variant)),
        format!("The deck has {} cards: {}.", variant.deck().len(), copies(variant)),
        "A move is one of these:".to_owned(),
        format!(
            "- `play N` plays the card in your slot N. If it is not next on its stack, it is discarded and costs one \
             of the {lives} lives. Playing a {RANKS} returns a clue token."
        ),
        format!(
            "- `discard N` discards the card in your slot N, and returns a clue token.{}",
            only(!rules.discard_at_max, " It is not allowed while the team holds every token.")
        ),
        format!(
            "- `clue SEAT COLOUR` or `clue SEAT RANK` spends one of the {max_clue_tokens} clue tokens, and touches \
             every card of that colour or rank in another player's hand.{}{}",
            only(!rules.empty_clues, " It must touch a card."),
            odd_clues(variant)
        ) + only(rules.deck_plays, "\n- `play deck` plays the deck's last card unseen, when only one is left.")
            + &variant.clue_rule().text().map(|rule| format!("\nThis variant changes one rule. {rule}")).unwrap_or_default(),
        format!(
            "After a play or a discard, the newer cards move down a slot, and the player draws into the last slot. \
             Once the deck is empty, each player has one more turn. Losing the last life ends the game{}.",
            only(!rules.keep_score, " with a score of 0")
        ),
        "A card is playable if it is next on its stack. It is trash if it is on its stack already, or if every copy of \
         a lower rank that its stack needs is discarded. It is critical if it is not trash, and no other copy is left."
            .to_owned(),
        "In a hand, `??` is a card that is hidden from you. The brackets after a card hold the suits and ranks that \
         its clues allow, counting the clues that missed it; every player knows these. `*` marks a card that a clue \
         has touched."
            .to_owned(),
    ]
    .join("\n")
}

fn suits(variant: Variant) -> String {
    let suit = |suit| format!("{} ({})", variant.suit_letter(suit), variant.suit_name(suit));
    Vec::from_iter((0..variant.suits()).map(suit)).join(", ")
}

fn copies(variant: Variant) -> String {
    let of_suit = |suit| Vec::from_iter((1..=RANKS).map(|rank| variant.copies(Card::new(suit, rank)).to_string()));
    let suits = Vec::from_iter(0..variant.suits());
    let alike = suits.chunk_by(|&one, &next| of_suit(one) == of_suit(next)).map(|suits| {
        let letters = Vec::from_iter(suits.iter().map(|&suit| variant.suit_letter(suit).to_string())).join(", ");
        format!("for {letters}, the ranks 1 to {RANKS} have {} copies", of_suit(suits[0]).join(", "))
    });
    Vec::from_iter(alike).join("; ")
}

/// Says what each clue touches, where that is not just its own suit or rank.
fn odd_clues(variant: Variant) -> String {
    let usual = |clue| match clue {
        Clue::Colour(colour) => {
            let named = |&suit: &usize| variant.suit_name(suit) == variant.colour_name(colour.into());
            (0..variant.suits()).find(named).map_or(CardSet::EMPTY, CardSet::of_suit)
        }
        Clue::Rank(rank) => CardSet::of_rank(rank.into()) & variant.cards(),
    };
    if variant.clues().count() == variant.suits() + RANKS
        && variant.clues().all(|it| variant.touched_by(it) == usual(it))
    {
        return String::new();
    }
    let touches =
        |clue: Clue| format!("{} touches [{}]", clue.text(variant), allowed_text(variant, variant.touched_by(clue)));
    format!(" In this variant there are only these clues: {}.", Vec::from_iter(variant.clues().map(touches)).join("; "))
}
