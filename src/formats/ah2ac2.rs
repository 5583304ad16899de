//! The games of the Ad-Hoc Human-AI Coordination Challenge: a safetensors file of decks and HLE's action numbers.

use std::ops::Range;

use safetensors::tensor::{Dtype, Metadata};

use super::{FormatError, Record, Records, at, hle, numbered, seat_letters};
use crate::game::{Game, Rules, State, Variant};
use crate::text::excerpt;

/// The challenge's headers take a few hundred bytes.
const MOST_HEADER_BYTES: usize = 64 << 10;
/// No standard game lasts a tenth of this.
const MOST_TURNS: usize = 1000;

/// Such a file starts with the length of its header in eight bytes, and the header is a JSON object.
pub fn is_safetensors(bytes: &[u8]) -> bool {
    matches!(bytes, [_, _, _, _, 0, 0, 0, 0, b'{', ..])
}

/// The header and the data that it describes. The library's own reader overflows on sizes that add up to 2^64.
fn open(bytes: &[u8]) -> Result<(Metadata, &[u8]), String> {
    let (length, rest) = bytes.split_first_chunk().ok_or("it is cut short")?;
    let length = u64::from_le_bytes(*length);
    if length > MOST_HEADER_BYTES as u64 {
        return Err(format!("its header claims {length} bytes, and the limit is {MOST_HEADER_BYTES}"));
    }
    let (header, data) = rest.split_at_checked(length as usize).ok_or("it ends within its header")?;
    let header: Metadata =
        serde_json::from_slice(header).map_err(|cause| cause.to_string().chars().take(200).collect::<String>())?;
    if header.data_len() != data.len() {
        return Err(format!("its header promises {} bytes of data, but it has {}", header.data_len(), data.len()));
    }
    Ok((header, data))
}

struct Tensor<'a> {
    shape: Vec<usize>,
    data: &'a [u8],
    /// Bytes in a number.
    width: usize,
    is_signed: bool,
}

impl<'a> Tensor<'a> {
    fn read(header: &Metadata, data: &'a [u8], name: &str) -> Result<Tensor<'a>, FormatError> {
        let missing = || FormatError(format!("there is no tensor `{name}`, so these are not the games of AH2AC2"));
        let info = header.info(name).ok_or_else(missing)?;
        let is_signed = match info.dtype {
            Dtype::I8 | Dtype::I16 | Dtype::I32 | Dtype::I64 => true,
            Dtype::U8 | Dtype::U16 | Dtype::U32 | Dtype::U64 => false,
            other => return Err(FormatError(format!("`{name}` holds {other}, but needs whole numbers"))),
        };
        let data = &data[info.data_offsets.0..info.data_offsets.1];
        Ok(Tensor { shape: info.shape.clone(), data, width: info.dtype.bitsize() / 8, is_signed })
    }

    fn values(&self, places: Range<usize>) -> Vec<i64> {
        let number = |bytes: &[u8]| {
            let mut wide = [if self.is_signed && bytes[bytes.len() - 1] > 127 { u8::MAX } else { 0 }; 8];
            wide[..bytes.len()].copy_from_slice(bytes);
            i64::from_le_bytes(wide)
        };
        self.data[places.start * self.width..places.end * self.width].chunks(self.width).map(number).collect()
    }
}

pub fn read_all(bytes: &[u8]) -> Result<Records<'_>, FormatError> {
    let (header, data) = at("the safetensors file is damaged", open(bytes))?;
    let [decks, actions, lengths] = ["decks", "actions", "num_actions"].map(|name| Tensor::read(&header, data, name));
    let (decks, actions, lengths) = (decks?, actions?, lengths?);
    let (games, cards) = (lengths.data.len() / lengths.width, Variant::Standard.deck().len());
    let (turns, players) = match actions.shape[..] {
        [count, turns @ 1..=MOST_TURNS, players @ 2..=5] if count == games && decks.shape == [games, cards, 2] => {
            (turns, players)
        }
        _ => {
            let [decks, actions] = [decks, actions].map(|tensor| excerpt(&format!("{:?}", tensor.shape)));
            return Err(FormatError(format!(
                "`decks` and `actions` have the shapes {decks} and {actions}, but need [{games}, {cards}, 2] and \
                 [{games}, up to {MOST_TURNS} turns, 2 to 5 players]"
            )));
        }
    };
    let rules = Rules::new(Variant::Standard, players as u8);
    numbered((0..games).map(move |game| {
        let row = |tensor: &Tensor, size: usize| tensor.values(game * size..(game + 1) * size);
        let length = row(&lengths, 1)[0];
        let played = usize::try_from(length).ok().filter(|&length| length <= turns);
        let played =
            played.ok_or_else(|| FormatError(format!("`num_actions` is {length}, but there are {turns} turns")))?;
        read_game(rules, &row(&decks, 2 * cards), &row(&actions, turns * players)[..played * players])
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
    Ok(Record::new(seat_letters(&game), game))
}
