//! A bot's connection as messages.

use prost::Message;

use super::{decode, encode, encoded, pb, tournament};
use crate::{
    formats::hle,
    game::Game,
    runtime::tournament::{BotAnswer, BotBatch, BotChoice, GameOver, Turn},
};

pub fn answer(given: pb::BotAnswer) -> BotAnswer {
    let choice = match given.choice {
        Some(pb::bot_answer::Choice::HleAction(number)) => Ok(BotChoice::HleAction(number)),
        Some(pb::bot_answer::Choice::Move(action)) => decode::action(Some(action)).map(BotChoice::Move),
        None => decode::required("move` or `hle_action", None),
    };
    BotAnswer { turn_id: given.turn_id, choice: choice.unwrap_or_else(|error| BotChoice::Malformed(error.message)) }
}

pub fn batch(batch: BotBatch, encoding: pb::BotEncoding) -> encoded::ConnectResponse {
    encoded::ConnectResponse {
        turns: batch.turns.iter().map(|it| turn(it, encoding)).collect(),
        games_over: batch.games_over.iter().map(game_over).collect(),
        warnings: batch.warnings,
    }
}

/// An encoded `BotTurn`.
fn turn(turn: &Turn, encoding: pb::BotEncoding) -> Vec<u8> {
    let seat = turn.game.table().to_move();
    let mut bytes = pb::BotTurn {
        turn_id: turn.id,
        game_id: turn.game_id.to_string(),
        seat: Some(seat as u32),
        move_seconds: turn.move_time.as_secs_f64(),
        advice_allowed: turn.advice_allowed,
        observation: None,
        hle: (encoding == pb::BotEncoding::Hle).then(|| hle_turn(&turn.game, seat)),
    }
    .encode_to_vec();
    if encoding != pb::BotEncoding::Hle {
        let brief = encoding == pb::BotEncoding::Brief;
        let seat = Some((seat, turn.agent_seed));
        let observation = encoded::observation(&turn.observations, &turn.game_id, &turn.game, seat, brief);
        prost::encoding::bytes::encode(encoded::BOT_TURN_OBSERVATION, &observation, &mut bytes);
    }
    bytes
}

fn hle_turn(game: &Game, seat: usize) -> pb::HleTurn {
    let (view, bits) = (game.state().view(seat), hle::observation_bits(game.rules()));
    let mut packed = vec![0; bits.div_ceil(8)];
    hle::Encoder::after(game).write(&view, &mut packed);
    pb::HleTurn {
        vector: hle::unpack(&packed, bits).map(u8::from).collect(),
        legal_actions: hle::legal_actions(&view).map(|number| number as u32).collect(),
    }
}

fn game_over(over: &GameOver) -> pb::BotGameOver {
    pb::BotGameOver {
        game_id: over.game_id.to_string(),
        result: encode::result(&over.game),
        forfeit: over.forfeit.as_ref().map(|forfeit| tournament::forfeit(over.number, forfeit)),
    }
}
