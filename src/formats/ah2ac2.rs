//! The games of the Ad-Hoc Human-AI Coordination Challenge: a safetensors file of decks and HLE's action numbers.

use safetensors::{Dtype, SafeTensors};

use super::{FormatError, Record, Records, at, hle, numbered, seat_letters};
use crate::game::{Game, Rules, State, Variant};

/// Such a file starts with the length of its header in eight bytes, and the header is a JSON object.
pub fn is_safetensors(bytes: &[u8]) -> bool {
    matches!(bytes, [_, _, _, 0, 0, 0, 0, 0, b'{', ..])
}

struct Tensor {
    shape: Vec<usize>,
    values: Vec<i64>,
}

impl Tensor {
    fn read(file: &SafeTensors, name: &str) -> Result<Tensor, FormatError> {
        let missing = |_| FormatError(format!("there is no tensor `{name}`, so these are not the games of AH2AC2"));
        let tensor = file.tensor(name).map_err(missing)?;
        let is_signed = match tensor.dtype() {
            Dtype::I8 | Dtype::I16 | Dtype::I32 | Dtype::I64 => true,
            Dtype::U8 | Dtype::U16 | Dtype::U32 | Dtype::U64 => false,
            other => return Err(FormatError(format!("`{name}` holds {other}, but needs whole numbers"))),
        };
        let number = |bytes: &[u8]| {
            let mut wide = [if is_signed && bytes[bytes.len() - 1] > 127 { u8::MAX } else { 0 }; 8];
            wide[..bytes.len()].copy_from_slice(bytes);
            i64::from_le_bytes(wide)
        };
        let values = tensor.data().chunks_exact(tensor.dtype().bitsize() / 8).map(number).collect();
        Ok(Tensor { shape: tensor.shape().to_vec(), values })
    }
}

pub fn read_all(bytes: &[u8]) -> Result<Records, FormatError> {
    let file = at("the safetensors file is damaged", SafeTensors::deserialize(bytes))?;
    let [decks, actions, lengths] = ["decks", "actions", "num_actions"].map(|name| Tensor::read(&file, name));
    let (decks, actions, lengths) = (decks?, actions?, lengths?);
    let (games, cards) = (lengths.values.len(), Variant::Standard.deck().len());
    let (turns, players) = match actions.shape[..] {
        [count, turns @ (1..), players @ 2..=5] if count == games && decks.shape == [games, cards, 2] => {
            (turns, players)
        }
        _ => {
            return Err(FormatError(format!(
                "`decks` and `actions` have the shapes {:?} and {:?}, but need [{games}, {cards}, 2] and [{games}, turns, players]",
                decks.shape, actions.shape
            )));
        }
    };
    let rules = Rules::new(Variant::Standard, players as u8);
    let rows = decks.values.chunks(2 * cards).zip(actions.values.chunks(turns * players)).zip(lengths.values);
    numbered(rows.map(|((deck, actions), length)| {
        let played = usize::try_from(length).ok().filter(|&length| length <= turns);
        let played =
            played.ok_or_else(|| FormatError(format!("`num_actions` is {length}, but there are {turns} turns")))?;
        read_game(rules, deck, &actions[..played * players])
    }))
}

/// Each turn has a number for every seat, and only the mover's counts.
fn read_game(rules: Rules, deck: &[i64], actions: &[i64]) -> Result<Record, FormatError> {
    let card = |(index, pair): (usize, &[i64])| {
        let [suit, rank] = [pair[0], pair[1]].map(|number| u8::try_from(number).map_or(usize::MAX - 1, usize::from));
        let wrong = || FormatError(format!("card {index} is {pair:?}, but a colour and a rank are each from 0 to 4"));
        rules.variant.card(suit, rank + 1).map(Some).ok_or_else(wrong)
    };
    let deck: Vec<_> = deck.chunks(2).enumerate().map(card).collect::<Result<_, _>>()?;
    let mut game = Game::new(State::from_deck(rules, &deck)?);
    for (turn, numbers) in (1..).zip(actions.chunks(rules.players.into())) {
        let seat = game.table().to_move();
        let action = usize::try_from(numbers[seat]).ok().and_then(|number| hle::action(&rules, seat, number));
        let action =
            action.ok_or_else(|| FormatError(format!("move {turn} is {}, which is no action", numbers[seat])))?;
        at(format_args!("move {turn} ({}) is illegal", action.text(rules.variant)), game.apply(action))?;
    }
    game.finish_if_nothing_playable();
    Ok(Record { names: seat_letters(&game), game })
}
