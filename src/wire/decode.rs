//! Requests as the game's own types. Nothing past here sees an unchecked field.

use prost::Message;

use super::{pb, rules};
use crate::{
    agent::ProfileFinder,
    formats,
    game::{Card, Clue, Deck, Move, Seed, Variant},
    request::{
        ErrorCode, Refusal, Result,
        fields::{agent, given, small},
    },
    runtime::{Cards, NewGame, NewSeat, digest},
};

/// An enum's value, unless a later release added it.
pub fn known<T: TryFrom<i32>>(field: &str, value: i32) -> Result<T> {
    let unknown =
        |_| Refusal::new(ErrorCode::InvalidRequest, format!("`{field}` is {value}, which this server does not know"));
    T::try_from(value).map_err(unknown)
}

pub fn required<T>(field: &str, value: Option<T>) -> Result<T> {
    value.ok_or_else(|| Refusal::new(ErrorCode::InvalidRequest, format!("`{field}` is missing")))
}

/// Turns count from 1, so 0 is a turn that was not given.
pub fn turn(turn: u32) -> Option<usize> {
    (turn != 0).then_some(turn as usize)
}

/// An unset suit is suit 0, since many encoders leave out a zero.
pub fn card(identity: &pb::Identity, variant: Variant) -> std::result::Result<Card, String> {
    let (suit, rank) = (identity.suit(), identity.rank);
    variant.card(suit as usize, rank as usize).ok_or_else(|| {
        let last = variant.suits() - 1;
        format!("{variant} has no card of suit {suit} and rank {rank}; suits are 0 to {last}, and ranks 1 to 5")
    })
}

pub fn action(given: Option<pb::Move>) -> Result<Move> {
    use pb::r#move::Kind;
    let small = |field, value| small(ErrorCode::IllegalMove, field, value);
    let index = |field, slot| {
        let none = || Refusal::new(ErrorCode::IllegalMove, "there is no slot 0; slots count from 1, oldest card first");
        small(field, slot)?.checked_sub(1).ok_or_else(none)
    };
    Ok(match required("move", given.and_then(|given| given.kind))? {
        Kind::Play(slot) => Move::Play(index("move.play", slot)?),
        Kind::Discard(slot) => Move::Discard(index("move.discard", slot)?),
        Kind::DeckPlay(_) => Move::PlayDeck,
        Kind::Clue(given) => Move::Clue {
            to: small("move.clue.seat", required("move.clue.seat", given.seat)?)?,
            clue: match required("move.clue.colour` or `move.clue.rank", given.kind)? {
                pb::clue::Kind::Colour(colour) => Clue::Colour(small("move.clue.colour", colour)?),
                pb::clue::Kind::Rank(rank) => Clue::Rank(small("move.clue.rank", rank)?),
            },
        },
    })
}

/// The text of a hanab.live game or of a position.
pub fn new_game(request: pb::CreateGameRequest, find: ProfileFinder) -> Result<NewGame> {
    use pb::create_game_request::Cards as Given;
    let request_hash = digest(&[b"create", &request.encode_to_vec()]);
    let rules = || rules::decode(&request.rules.clone().unwrap_or_default(), request.seats.len());
    let cards = match request.cards {
        None => Cards::Shuffled(rules()?),
        Some(Given::Deck(deck)) => {
            let rules = rules()?;
            let card = |(index, identity)| {
                card(identity, rules.variant)
                    .map_err(|cause| Refusal::new(ErrorCode::InvalidDeck, format!("`deck.cards[{index}]`: {cause}")))
            };
            let deck = match deck.text.as_str() {
                "" => Deck::new(rules.variant, deck.cards.iter().enumerate().map(card).collect::<Result<_>>()?),
                _ if !deck.cards.is_empty() => {
                    return Err(Refusal::new(ErrorCode::InvalidDeck, "`deck` has both `cards` and `text`; give one"));
                }
                text => Deck::parse(text, rules.variant),
            };
            Cards::Deck(rules, deck.map_err(ErrorCode::InvalidDeck.wrap())?)
        }
        Some(Given::Fork(_)) if request.rules.is_some() => {
            return Err(Refusal::new(
                ErrorCode::InvalidRules,
                "a fork keeps its original's rules; leave `rules` unset",
            ));
        }
        Some(Given::Fork(fork)) => match required("fork.game_id` or `fork.file_text", fork.source)? {
            pb::fork::Source::GameId(game_id) => {
                Cards::ForkOfGame { game_id, token: fork.token, turn: turn(fork.turn) }
            }
            pb::fork::Source::FileText(text) => {
                let record = formats::read(&text).map_err(ErrorCode::InvalidSituation.wrap())?;
                Cards::ForkOfRecord { game: Box::new(record.game), turn: turn(fork.turn).or(record.turn) }
            }
        },
    };
    let seat = |player: pb::Player| Ok(NewSeat { agent: agent(&player.agent, find)?, name: given(player.name) });
    Ok(NewGame {
        request_id: given(request.request_id),
        request_hash,
        seats: request.seats.into_iter().map(seat).collect::<Result<_>>()?,
        seed: given(request.seed).map(Seed::new),
        deal: request.deal.unwrap_or_default(),
        cards,
    })
}
