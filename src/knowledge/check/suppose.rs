//! The moment after a supposed move.

use crate::game::{CardSet, Game, IllegalMove, InvalidInput, Move, seat_name};
use crate::knowledge::known_masks;
use crate::text::excerpt;

/// Makes a move such as `clue b red`, `play 1` or `discard 2 R5`. A card that `game` does not show has to be named.
pub fn suppose(game: &mut Game, text: &str, names: &[String]) -> Result<(), InvalidInput> {
    let (variant, mover) = (game.rules().variant, game.table().to_move());
    let with_card = text.rsplit_once(' ').and_then(|(action, card)| Some((Move::parse(action, variant).ok()?, card)));
    let (action, named) = match with_card {
        Some((action @ (Move::Play(_) | Move::Discard(_)), card)) => (action, Some(variant.parse_card(card)?)),
        _ => (Move::parse_among(text, variant, names)?, None),
    };
    let impossible = |cause: String| InvalidInput(format!("{} cannot be supposed: {cause}", excerpt(text)));
    let (state, mut hidden) = (*game.state(), None);
    match action {
        Move::Play(index) | Move::Discard(index) => {
            if let Some(&id) = state.table().hand(mover).get(usize::from(index)) {
                let known = || known_masks(&state.view(mover))[usize::from(index)];
                let possible = state.card(id).map_or_else(known, CardSet::of);
                match named.or(possible.single()) {
                    Some(card) if possible.contains(card) => game.suppose(id, card),
                    Some(card) => return Err(impossible(format!("that card is not the {}", variant.card_name(card)))),
                    None => hidden = Some(format!("say which card it is, as in `[{} R1]`", action.text(variant))),
                }
            }
        }
        Move::Clue { to, .. } => {
            hidden = Some(format!("what it touches turns on the hand of {}, which is unseen", seat_name(to.into())));
        }
        Move::PlayDeck => {}
    }
    game.play_on();
    game.apply(action).map(drop).map_err(|cause| match (cause, hidden) {
        (IllegalMove::UnseenCard, Some(why)) => impossible(why),
        _ => impossible(cause.to_string()),
    })
}
