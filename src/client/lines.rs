//! A program that reads a line of JSON for each turn, and writes its move as a line.

use std::{
    collections::HashSet,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{ChildStdin, ChildStdout},
    sync::mpsc,
    time::timeout,
};
use tokio_util::task::AbortOnDropHandle;
use tonic::Streaming;

use super::{Client, ClientError, Patience, ProgramRun, Target, bot::Answers};
use crate::{
    formats::turn_line::{LineContext, TurnWriter},
    game::{Variant, parse_seat},
    text::excerpt,
    wire::{
        decode, history,
        pb::{self, bot_answer::Choice},
    },
};

/// A longer line is read in pieces of this size. Only a note may reach beyond the first, and is cut there.
const LONGEST_LINE: u64 = 1 << 12;
/// What stands between a move and its note.
const NOTE_SIGN: char = '#';
/// When a program that has never answered is told why that may be. It changes nothing in the game.
const HINT_TIME: Duration = Duration::from_secs(5);

/// Why a program plays no more.
pub enum LinesEnd {
    /// The server needs it no more.
    Dismissed,
    /// It has closed its output, in this turn if it had read one.
    Closed(Option<UnansweredTurn>),
    /// It wrote this move when no turn waited for one, so its answers cannot be matched to their turns.
    Surplus(String),
}

pub struct UnansweredTurn {
    id: u64,
    answers: Answers,
    incoming: Box<Streaming<pb::ConnectResponse>>,
}

impl UnansweredTurn {
    /// Forfeits the turn's game, and waits until the server has taken that in.
    pub async fn fail(mut self, cause: String) {
        self.answers.send(self.id, Choice::Failure(cause));
        hang_up(self.answers, &mut self.incoming).await;
    }
}

/// Waits until the server has the last answer, which would be lost with a connection that is just dropped.
async fn hang_up(answers: Answers, incoming: &mut Streaming<pb::ConnectResponse>) {
    drop(answers);
    while let Ok(Some(_)) = incoming.message().await {}
}

pub struct LinePipes {
    name: String,
    run: Arc<ProgramRun>,
    input: ChildStdin,
    moves: mpsc::Receiver<String>,
    /// That of the last turn.
    variant: Arc<Mutex<Variant>>,
    /// The games that it has been sent a turn of, and not yet the end.
    open_games: HashSet<String>,
    finished_games: Vec<String>,
    _reading: AbortOnDropHandle<()>,
}

impl LinePipes {
    pub fn new(name: &str, input: ChildStdin, output: ChildStdout, run: Arc<ProgramRun>) -> Self {
        let ((sender, moves), variant) = (mpsc::channel(2), Arc::<Mutex<Variant>>::default());
        let _reading = AbortOnDropHandle::new(tokio::spawn(read_moves(output, variant.clone(), sender, run.clone())));
        let (open_games, finished_games) = Default::default();
        Self { name: name.to_owned(), run, input, moves, variant, open_games, finished_games, _reading }
    }

    /// Ends the program's input when it returns, which tells the program to exit.
    pub async fn play(self, server: &Target, patience: &Patience) -> Result<LinesEnd, ClientError> {
        let pipes = tokio::sync::Mutex::new(self);
        patience.repeat(|| async { pipes.lock().await.play_on(&server.connect().await?, patience).await }).await
    }

    async fn play_on(&mut self, client: &Client, patience: &Patience) -> Result<LinesEnd, ClientError> {
        let (answers, mut incoming) =
            client.join(pb::BotHello { name: self.name.clone(), ..Default::default() }).await?;
        patience.renew();
        let mut writer = TurnWriter::default();
        loop {
            let message = tokio::select! {
                biased;
                unasked = self.moves.recv() => {
                    let Some(line) = unasked else { break };
                    return Ok(LinesEnd::Surplus(line));
                }
                message = incoming.message() => message?,
            };
            let Some(message) = message else { return Ok(LinesEnd::Dismissed) };
            for turn in message.turns {
                if !answers.are_wanted() {
                    break;
                }
                self.open_games.insert(turn.game_id.clone());
                let observation = decode::required("observation", turn.observation.as_ref())?;
                let (game, finished_games) =
                    (history::from_observation(observation)?, &std::mem::take(&mut self.finished_games));
                let (game_id, agent_seed, refusal) = (&turn.game_id, &observation.agent_seed, &turn.refusal);
                let line = writer.write(&game, &LineContext { game_id, agent_seed, refusal, finished_games });
                *self.variant.lock() = game.rules().variant;
                if self.input.write_all(line).await.is_err() {
                    return Ok(LinesEnd::Closed(None));
                }
                let Some(answer) = self.answer().await else {
                    let turn = UnansweredTurn { id: turn.turn_id, answers, incoming: Box::new(incoming) };
                    return Ok(LinesEnd::Closed((unread_bytes(&self.input) < line.len()).then_some(turn)));
                };
                if let Ok(second) = self.moves.try_recv() {
                    return Ok(LinesEnd::Surplus(second));
                }
                let (action, note) = answer.split_once(NOTE_SIGN).unwrap_or((&answer, ""));
                answers.send_with_note(turn.turn_id, Choice::Text(action.trim().to_owned()), note.trim().to_owned());
            }
            self.finished_games
                .extend(message.games_over.iter().filter_map(|over| self.open_games.take(&over.game_id)));
        }
        hang_up(answers, &mut incoming).await;
        Ok(LinesEnd::Closed(None))
    }

    async fn answer(&mut self) -> Option<String> {
        if !self.run.has_answered.load(Ordering::Relaxed) && self.run.program.last_run.is_empty() {
            if let Ok(answer) = timeout(HINT_TIME, self.moves.recv()).await {
                return answer;
            }
            let wrote =
                self.run.log.stray().map(|line| format!(" Its last line, {line}, is not a move.")).unwrap_or_default();
            let rule = "It must write just the move on a line, such as `play 1`, and flush it.";
            let rule = format!("{rule} A bot that speaks gRPC takes no --jsonl. The wait ends after `start_seconds`.");
            eprintln!("Waiting for the first move of {}.{wrote} {rule}", excerpt(&self.name));
        }
        self.moves.recv().await
    }
}

/// Reads all the time, so that no log fills the pipe.
async fn read_moves(
    output: ChildStdout,
    variant: Arc<Mutex<Variant>>,
    moves: mpsc::Sender<String>,
    run: Arc<ProgramRun>,
) {
    let (mut output, mut piece, mut starts_line) = (BufReader::new(output), Vec::new(), true);
    while let Ok(bytes @ 1..) = (&mut output).take(LONGEST_LINE).read_until(b'\n', &mut piece).await {
        let ends_line = piece.ends_with(b"\n") || bytes < LONGEST_LINE as usize;
        let text = String::from_utf8_lossy(&piece);
        let line = text.trim_start_matches('\u{feff}').trim();
        let variant = *variant.lock();
        let action = line.split_once(NOTE_SIGN).map(|(action, _)| action).or(ends_line.then_some(line));
        if starts_line && action.is_some_and(|action| is_move(action, variant)) {
            run.log.set_stray(None);
            let _ = moves.send(line.to_owned()).await;
        } else if starts_line && !line.is_empty() {
            run.log.set_stray(Some(excerpt(line)));
        }
        starts_line = ends_line;
        piece.clear();
    }
}

/// Whether the line has the form of a move and nothing more. The move may be illegal.
fn is_move(line: &str, variant: Variant) -> bool {
    let is_number = |word: &str| word.parse::<i64>().is_ok();
    let is_colour =
        |word| [variant, Variant::Standard, Variant::SixSuits].iter().any(|it| it.parse_colour(word).is_ok());
    match Vec::from_iter(line.to_lowercase().split_whitespace().take(4))[..] {
        ["play", "deck"] => true,
        ["play" | "discard", slot] => is_number(slot),
        ["clue", seat, value] => parse_seat(seat).is_ok() && (is_number(value) || is_colour(value)),
        _ => false,
    }
}

/// 0 where the system does not say.
fn unread_bytes(_input: &ChildStdin) -> usize {
    #[cfg(unix)]
    if let Ok(bytes) = rustix::io::ioctl_fionread(_input) {
        return bytes as usize;
    }
    0
}
