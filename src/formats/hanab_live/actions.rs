//! The site's actions, in all three shapes, as our moves.

use crate::formats::FormatError;
use crate::formats::json::JsonNode;
use crate::game::{CardId, Clue, Game, IllegalMove, Move, SlotSet, Table, seat_name};
use crate::text::excerpt;

/// How a file numbers its actions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Numbering {
    Today,
    /// Until early 2020: 0 is a clue, 1 a play and 2 a discard; and a clue's type is 0 for a rank.
    Old,
}

impl Numbering {
    /// An old game has an old clue, or else starts with a play, whose number today is that of an illegal discard.
    pub fn of(root: &JsonNode) -> Numbering {
        let list = |key| root.get(&[key]).and_then(|list| list.items().ok()).into_iter().flatten();
        let number = |action: &JsonNode| action.get(&["type"])?.integer().ok();
        let has_old_clue = list("actions").any(|action| number(&action) == Some(0) && action.get(&["clue"]).is_some());
        let has_old_cards = list("deck").any(|card| card.get(&["suit"]).is_some());
        let starts_with_1 = list("actions").next().is_some_and(|first| number(&first) == Some(1));
        if has_old_clue || has_old_cards && starts_with_1 { Numbering::Old } else { Numbering::Today }
    }
}

/// Makes the move that `action` describes.
pub fn replay(action: &JsonNode, numbering: Numbering, game: &mut Game) -> Result<(), FormatError> {
    let kind = action.require(&["type"])?;
    let name = match (kind.integer(), numbering) {
        (Ok(0), Numbering::Old) => "clue".to_owned(),
        // 3 was a play from the deck.
        (Ok(1 | 3), Numbering::Old) => "play".to_owned(),
        (Ok(2), Numbering::Old) => "discard".to_owned(),
        _ => kind.word()?,
    };
    match name.as_str() {
        "0" | "play" => replay_card(action, game, true),
        "1" | "discard" => replay_card(action, game, false),
        "2" => replay_clue(action, game, Clue::Colour(read_colour(&action.get(&["value"]), game)?)),
        "3" => replay_clue(action, game, Clue::Rank(action.require(&["value"])?.byte()?)),
        "clue" => replay_clue(action, game, read_clue(&action.require(&["clue"])?, numbering, game)?),
        "4" | "5" | "gameover" | "endgame" | "endgamebyvote" => {
            let why = action.get(&["value", "endCondition"]).and_then(|why| why.word().ok());
            let seat = action.get(&["target", "playerIndex"]).and_then(|seat| seat.byte().ok());
            match (why.as_deref(), seat) {
                (Some("1" | "normal"), _) => {}
                (Some("3" | "4"), Some(seat)) => game.terminate_by(seat.into()),
                _ => game.terminate(),
            }
            Ok(())
        }
        _ => {
            Err(kind
                .error(format!("{} is no kind of action; use 0 to 5, play, discard or clue", excerpt(&kind.text()?))))
        }
    }
}

fn read_clue(clue: &JsonNode, numbering: Numbering, game: &Game) -> Result<Clue, FormatError> {
    let kind = clue.require(&["type"])?;
    match (kind.word()?.as_str(), numbering) {
        ("0", Numbering::Today) | ("1", Numbering::Old) | ("color" | "colour", _) => {
            Ok(Clue::Colour(read_colour(&clue.get(&["value", "color", "colour"]), game)?))
        }
        ("0" | "1" | "rank", _) => Ok(Clue::Rank(clue.require(&["value", "rank"])?.byte()?)),
        _ => Err(kind.error("a clue's type is `color` or `rank`")),
    }
}

/// The site leaves out a value of 0.
fn read_colour(value: &Option<JsonNode>, game: &Game) -> Result<u8, FormatError> {
    let Some(value) = value else { return Ok(0) };
    value.byte().or_else(|_| game.rules().variant.parse_colour(&value.text()?).map_err(|invalid| value.error(invalid)))
}

fn replay_card(action: &JsonNode, game: &mut Game, is_play: bool) -> Result<(), FormatError> {
    let id = action.require(&["target", "order"])?.integer()?;
    let table = game.table();
    let hand = table.hand(table.to_move());
    let action = match hand.iter().position(|&held| i64::from(held) == id) {
        Some(index) if is_play => Move::Play(index as u8),
        Some(index) => Move::Discard(index as u8),
        None if game.end().is_some() => {
            return Err(FormatError(format!("move {} comes after the end of the game", table.turn())));
        }
        None if is_play && table.deck_left() == 1 && id == table.drawn() as i64 => Move::PlayDeck,
        None => return Err(not_held(table, id)),
    };
    game.apply(action).map(drop).map_err(|illegal| refused(game.table(), action, illegal))
}

fn not_held(table: &Table, id: i64) -> FormatError {
    let seat = table.to_move();
    FormatError(format!(
        "move {} uses card {id}, which seat {} does not hold; it holds cards {:?}. A target is an index into the deck, \
         not a slot; if hands were not of {} cards, set the option oneExtraCard or oneLessCard",
        table.turn(),
        seat_name(seat),
        table.hand(seat),
        table.rules().hand_size,
    ))
}

fn replay_clue(action: &JsonNode, game: &mut Game, clue: Clue) -> Result<(), FormatError> {
    let to = action.require(&["target", "receiverIndex"])?.byte()?;
    let clue_move = Move::Clue { to, clue };
    let result = match action.get(&["touched"]) {
        Some(touched) if to < game.rules().players => {
            let touched = read_touched(&touched, game.table().hand(to.into()))?;
            game.apply_clue(to, clue, touched)
        }
        _ => game.apply(clue_move),
    };
    result.map(drop).map_err(|illegal| refused(game.table(), clue_move, illegal))
}

fn read_touched(touched: &JsonNode, hand: &[CardId]) -> Result<SlotSet, FormatError> {
    touched.items()?.try_fold(SlotSet::EMPTY, |slots, id| {
        let wanted = id.byte()?;
        let index = hand.iter().position(|&held| held == wanted);
        let index = index.ok_or_else(|| id.error(format!("the clued seat holds cards {hand:?}, not card {wanted}")))?;
        Ok(slots | SlotSet::of(index))
    })
}

fn refused(table: &Table, action: Move, illegal: IllegalMove) -> FormatError {
    let fix = match (illegal, action) {
        (IllegalMove::UnseenCard, Move::Clue { .. }) => "; list the deck indexes that the clue `touched`",
        (IllegalMove::UnseenCard, _) => "; give that card in `deck`",
        (IllegalMove::EmptyClue, _) => " (in a file: options.emptyClues)",
        (IllegalMove::NoDeckPlay, _) => " (in a file: options.deckPlays)",
        (IllegalMove::DiscardAtMax { .. }, _) => " (in a file: hanabiArena.rules.discard_at_max)",
        _ => "",
    };
    let (turn, seat, action) = (table.turn(), seat_name(table.to_move()), action.text(table.variant()));
    FormatError(format!("move {turn} ({seat}: {action}) is illegal: {illegal}{fix}"))
}
