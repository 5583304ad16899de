//! A program that reads a line of JSON for each turn, and writes its move as a line.

use std::{collections::HashSet, time::Duration};

use serde_json::{Value, json};
use tokio::{
    io::AsyncWriteExt,
    process::{ChildStdin, ChildStdout},
    sync::Mutex,
    time::timeout,
};
use tokio_stream::StreamExt;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

use super::{Client, ClientError, Patience, Target};
use crate::{
    game::{CardId, Event, Game, Outcome, Variant},
    language::names_move,
    request::Result,
    text::excerpt,
    wire::{decode, history, pb},
};

/// A longer line is no answer, and ends the program's turn at the table.
const LONGEST_LINE: usize = 1 << 16;
/// A line that names no move is taken for a log line if another follows this soon.
const STRAY_TIME: Duration = Duration::from_millis(50);
/// After so many such waits in vain, the program's answers are just wrong, and are passed on at once.
const MOST_WAITS: u32 = 20;
/// A first answer that takes this long may be stuck in a buffer.
const FIRST_ANSWER_TIME: Duration = Duration::from_secs(3);

pub struct LinePipes {
    name: String,
    pub has_answered: bool,
    has_strayed: bool,
    waits_in_vain: u32,
    input: ChildStdin,
    output: FramedRead<ChildStdout, AnyDelimiterCodec>,
    /// The games that it has been sent a turn of, and not yet the end.
    open_games: HashSet<String>,
    finished_games: Vec<String>,
}

impl LinePipes {
    pub fn new(name: &str, input: ChildStdin, output: ChildStdout) -> Self {
        let lines = AnyDelimiterCodec::new_with_max_length(b"\n".to_vec(), Vec::new(), LONGEST_LINE);
        let (has_answered, has_strayed, waits_in_vain, open_games, finished_games) = Default::default();
        let (name, output) = (name.to_owned(), FramedRead::new(output, lines));
        Self { name, has_answered, has_strayed, waits_in_vain, input, output, open_games, finished_games }
    }

    /// Plays until the server needs it no more, or the program stops answering.
    pub async fn play(&mut self, server: &Target, patience: &Patience) -> std::result::Result<(), ClientError> {
        let pipes = Mutex::new(self);
        patience.repeat(|| async { pipes.lock().await.play_on(&server.connect().await?, patience).await }).await
    }

    async fn play_on(&mut self, client: &Client, patience: &Patience) -> std::result::Result<(), ClientError> {
        let (answers, mut incoming) = client.join(&self.name, String::new()).await?;
        patience.renew();
        while let Some(message) = incoming.message().await? {
            for turn in message.turns.into_iter().take_while(|_| answers.are_wanted()) {
                self.open_games.insert(turn.game_id.clone());
                let (line, game) = turn_line(&turn, std::mem::take(&mut self.finished_games))?;
                let Some(answer) = self.ask(line, &game).await else { return Ok(()) };
                answers.send(turn.turn_id, pb::bot_answer::Choice::Text(answer));
            }
            self.finished_games
                .extend(message.games_over.iter().filter_map(|over| self.open_games.take(&over.game_id)));
        }
        Ok(())
    }

    /// One line too many would shift every later answer to the wrong turn, so such lines are skipped.
    async fn ask(&mut self, line: Value, game: &Game) -> Option<String> {
        while let Ok(surplus) = timeout(Duration::ZERO, self.read()).await {
            self.skip(&surplus?);
        }
        self.input.write_all(format!("{line}\n").as_bytes()).await.ok()?;
        let mut answer = if self.has_answered { self.read().await? } else { self.read_first().await? };
        while self.waits_in_vain < MOST_WAITS && !names_move(&answer, &game.state().view(game.table().to_move())) {
            let Ok(next) = timeout(STRAY_TIME, self.read()).await else {
                self.waits_in_vain += 1;
                break;
            };
            self.skip(&std::mem::replace(&mut answer, next?));
        }
        self.has_answered = true;
        Some(answer)
    }

    async fn read(&mut self) -> Option<String> {
        Some(String::from_utf8_lossy(&self.output.next().await?.ok()?).trim().to_owned())
    }

    async fn read_first(&mut self) -> Option<String> {
        if let Ok(line) = timeout(FIRST_ANSWER_TIME, self.read()).await {
            return line;
        }
        eprintln!(
            "{} has not answered its first turn yet. It must flush each line that it writes.",
            excerpt(&self.name)
        );
        self.read().await
    }

    fn skip(&mut self, line: &str) {
        if !std::mem::replace(&mut self.has_strayed, true) {
            let (name, line) = (excerpt(&self.name), excerpt(line));
            eprintln!("{name} wrote {line} besides its moves. Such lines are skipped; send logs to standard error.");
        }
    }
}

fn turn_line(turn: &pb::BotTurn, finished_games: Vec<String>) -> Result<(Value, Game)> {
    let observation = decode::required("observation", turn.observation.as_ref())?;
    let game: Game = history::from_observation(observation)?;
    let (view, variant) = (game.state().view(game.table().to_move()), game.rules().variant);
    let held = |&id: &CardId| {
        json!({
            "id": id,
            "card": view.card(id).map(|card| variant.card_code(card)),
            "possible": Vec::from_iter(view.possible(id).iter().map(|card| variant.card_code(card))),
            "touched": view.is_touched(id),
        })
    };
    let stacks = (0..variant.suits()).map(|suit| (variant.suit_letter(suit).to_string(), json!(view.stacks()[suit])));
    let line = json!({
        "legal_moves": Vec::from_iter(view.legal_moves().into_iter().map(|action| action.text(variant))),
        "game_id": turn.game_id,
        "seat": view.seat(),
        "turn": view.turn(),
        "clue_tokens": view.clue_tokens(),
        "strikes": view.strikes(),
        "deck_size": view.deck_left(),
        "turns_left": view.turns_left(),
        "stacks": Value::Object(stacks.collect()),
        "playable": Vec::from_iter(view.playable().iter().map(|card| variant.card_code(card))),
        "discards": Vec::from_iter(view.discards().map(|card| variant.card_code(card))),
        "hands": Vec::from_iter((0..view.players()).map(|seat| Vec::from_iter(view.hand(seat).iter().map(held)))),
        "moves": Vec::from_iter(game.events().iter().map(|event| past_move(event, variant))),
        "rules": game.rules(),
        "agent_seed": observation.agent_seed,
        "refusal": Some(&turn.refusal).filter(|refusal| !refusal.is_empty()),
        "finished_games": finished_games,
    });
    Ok((line, game))
}

fn past_move(event: &Event, variant: Variant) -> Value {
    let mut line = json!({ "seat": event.seat, "move": event.action.text(variant) });
    if let Outcome::Clued { touched, .. } = event.outcome {
        line["touched_slots"] = touched.iter().map(|index| index + 1).collect();
    } else {
        line["card"] = json!(event.revealed().map(|(_, card)| variant.card_code(card)));
        line["misplayed"] = matches!(event.outcome, Outcome::Misplayed { .. }).into();
    }
    line
}
