//! A bot's connection as messages.

use prost::Message;

use super::{decode, encode, encoded, pb, tournament};
use crate::{
    formats::hle,
    runtime::tournament::{
        BotAnswer, BotBatch, BotChoice, BotIntroduction, BotMessage, GameOver, KeptProgram, SeatView, Turn,
    },
};

pub fn hello(given: &pb::BotHello) -> BotIntroduction {
    let program = given.program.clone().map(|pb::BotProgram { copy, last_run, reports_failures }| KeptProgram {
        copy,
        last_run,
        reports_failures,
    });
    BotIntroduction { version: given.version.clone(), parallel_turns: given.parallel_turns.max(1), program }
}

pub fn message(given: pb::ConnectRequest) -> BotMessage {
    BotMessage { answers: given.answers.into_iter().map(answer).collect(), log: given.log }
}

fn answer(given: pb::BotAnswer) -> BotAnswer {
    let choice = match given.choice {
        Some(pb::bot_answer::Choice::HleAction(number)) => Ok(BotChoice::HleAction(number)),
        Some(pb::bot_answer::Choice::Move(action)) => decode::action(Some(action)).map(BotChoice::Move),
        Some(pb::bot_answer::Choice::Text(text)) => Ok(BotChoice::Text(text)),
        Some(pb::bot_answer::Choice::Failure(cause)) => Ok(BotChoice::Failure(cause)),
        None => decode::required("move` or `hle_action", None),
    };
    let choice = choice.unwrap_or_else(|error| BotChoice::Malformed(error.message));
    BotAnswer { turn_id: given.turn_id, choice, note: given.note }
}

/// How a bot wants its turns.
#[derive(Clone, Copy)]
pub struct TurnFormat {
    pub encoding: pb::BotEncoding,
    pub every_turn: bool,
}

impl TurnFormat {
    pub fn batch(self, batch: BotBatch) -> encoded::ConnectResponse {
        encoded::ConnectResponse {
            turns: batch.turns.into_iter().map(|turn| self.turn(turn)).collect(),
            games_over: batch.games_over.iter().map(|over| self.game_over(over)).collect(),
            warnings: batch.warnings,
        }
    }

    fn turn(self, Turn { id, view, move_time, advice_allowed, refusal, .. }: Turn) -> Vec<u8> {
        let move_seconds = move_time.as_secs_f64();
        self.with_view(pb::BotTurn { turn_id: id, move_seconds, advice_allowed, refusal, ..Default::default() }, &view)
    }

    /// An encoded `BotTurn`.
    fn with_view(self, turn: pb::BotTurn, view: &SeatView) -> Vec<u8> {
        let hle = (self.encoding == pb::BotEncoding::Hle).then(|| self.hle_turn(view));
        let turn = pb::BotTurn { game_id: view.game_id.to_string(), seat: Some(view.seat as u32), hle, ..turn };
        let mut bytes = turn.encode_to_vec();
        if turn.hle.is_none() {
            let (brief, seat) = (self.encoding == pb::BotEncoding::Brief, Some((view.seat, view.agent_seed)));
            let observation = encoded::observation(&view.observations, &view.game_id, &view.game, seat, brief);
            prost::encoding::bytes::encode(encoded::BOT_TURN_OBSERVATION, &observation, &mut bytes);
        }
        bytes
    }

    fn hle_turn(self, SeatView { game, seat, last_turn_sent, .. }: &SeatView) -> pb::HleTurn {
        let (bits, turn) = (hle::observation_bits(game.rules()), game.table().turn());
        let first = if self.every_turn { turn.min(last_turn_sent + 1) } else { turn };
        let mut packed = Vec::new();
        hle::write_turns(
            *game.start(),
            game.events().iter().map(|event| event.action),
            *seat,
            first..turn + 1,
            &mut packed,
        );
        let unpacked = |row: &[u8]| hle::unpack(row, bits).map(u8::from).collect();
        let mut vectors: Vec<Vec<u8>> = packed.chunks(bits.div_ceil(8)).map(unpacked).collect();
        pb::HleTurn {
            vector: vectors.pop().unwrap_or_default(),
            legal_actions: hle::legal_actions(&game.state().view(*seat)).map(|number| number as u32).collect(),
            earlier_vectors: vectors,
            turn: turn as u32,
            rules: (self.every_turn && first == 1).then(|| (*game.rules()).into()),
        }
    }

    /// An encoded `BotGameOver`.
    fn game_over(self, over: &GameOver) -> Vec<u8> {
        let SeatView { game_id, game, .. } = &over.views[0];
        let forfeit = over.forfeit.as_ref().map(|forfeit| tournament::forfeit(over.number, forfeit));
        let (game_id, result) = (game_id.to_string(), encode::result(game));
        let mut bytes = pb::BotGameOver { game_id, result, forfeit, last_views: Vec::new() }.encode_to_vec();
        for view in over.views.iter().filter(|_| self.every_turn) {
            let view = self.with_view(pb::BotTurn::default(), view);
            prost::encoding::bytes::encode(encoded::GAME_OVER_VIEWS, &view, &mut bytes);
        }
        bytes
    }
}
