//! One connection of a bot: its queue of turns, their batches and their clock.

use std::{
    collections::VecDeque,
    mem,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};
use tokio_stream::{Stream, StreamExt};
use tokio_util::sync::CancellationToken;

use super::{BotConnections, clock};
use crate::{
    arena::tournament::{Fault, Forfeit},
    formats::hle,
    game::{Game, Move, View},
    language::read_move,
    request::{ErrorCode, Refusal, Result},
    runtime::{ObservationCache, Reservation, keys::KeyHolder},
};

/// Turns in one message, which keeps it well under the 4 MiB that clients accept.
const MAX_BATCH: usize = 256;
/// The same for the turns whose vectors come with them, and for the ends of games.
const MAX_VECTORS: usize = 1536;
const MAX_ENDS: usize = 32;
/// What waits for a bot that does not read. Anything more is dropped.
const MAX_GAMES_OVER: usize = 8192;
const MAX_WARNINGS: usize = 64;

/// A game for one seat. `game` holds every card: the wire shows the seat its part.
pub struct SeatView {
    pub game_id: Arc<str>,
    pub game: Arc<Game>,
    pub observations: Arc<ObservationCache>,
    pub seat: usize,
    pub agent_seed: u64,
    /// The seat's last turn that this connection got, or 0.
    pub last_turn_sent: usize,
}

impl SeatView {
    /// This one included.
    fn unsent_turns(&self) -> usize {
        self.game.table().turn() - self.last_turn_sent
    }
}

/// A request for the move of the seat to move.
pub struct Turn {
    pub id: u64,
    pub view: SeatView,
    pub move_time: Duration,
    /// What it gets on top, if the connection has not answered before.
    pub start_time: Duration,
    /// How long the next turn's clock waits for the answer to this one, should it time out.
    pub grace: Duration,
    pub advice_allowed: bool,
    /// Why the last answer to it was illegal, if it was.
    pub refusal: String,
}

pub struct GameOver {
    pub number: u32,
    /// One for each of the connection's seats, so at least one.
    pub views: Vec<SeatView>,
    pub forfeit: Option<Forfeit>,
}

/// One message to a bot.
#[derive(Default)]
pub struct BotBatch {
    pub turns: Vec<Turn>,
    pub games_over: Vec<GameOver>,
    pub warnings: Vec<String>,
}

/// As `BotHello` in the protocol.
pub struct BotIntroduction {
    pub version: String,
    /// At least 1.
    pub parallel_turns: u32,
    pub program: Option<KeptProgram>,
}

/// As `BotProgram` in the protocol.
pub struct KeptProgram {
    pub copy: u32,
    pub last_run: String,
    pub reports_failures: bool,
}

/// One message from a bot.
pub struct BotMessage {
    pub answers: Vec<BotAnswer>,
    /// Empty if it has not changed.
    pub log: String,
}

pub struct BotAnswer {
    pub turn_id: u64,
    pub choice: BotChoice,
    pub note: String,
}

pub enum BotChoice {
    Move(Move),
    HleAction(u32),
    Text(String),
    /// Not a move at all, for this reason.
    Malformed(String),
    /// The bot gives the game up, for this reason.
    Failure(String),
}

impl BotChoice {
    /// The move that it names, or why that is no legal one for the seat to move.
    pub(super) fn legal_move(self, view: &View) -> std::result::Result<Move, String> {
        let action = match self {
            BotChoice::Move(action) => action,
            BotChoice::HleAction(number) => {
                hle::action(view.rules(), view.seat(), number as usize).ok_or_else(|| {
                    format!("there is no HLE action {number}; they are 0 to {}", hle::action_count(view.rules()) - 1)
                })?
            }
            BotChoice::Text(text) => read_move(&text, view)?,
            BotChoice::Malformed(cause) | BotChoice::Failure(cause) => return Err(cause),
        };
        view.check(action)
            .map(|()| action)
            .map_err(|cause| format!("`{}` is illegal: {cause}", action.text(view.variant())))
    }
}

pub(super) enum TurnOutcome {
    Answered(BotAnswer),
    /// It had this long.
    TimedOut(Duration),
    /// The connection ended, while the bot had the turn or before.
    Lost {
        sent: bool,
    },
}

struct TurnRequest {
    turn: Turn,
    /// To be the only open turn, so that a crash can be laid to it.
    alone: bool,
    reply: oneshot::Sender<TurnOutcome>,
}

enum LinkCommand {
    TurnRequest(TurnRequest),
    Over(GameOver),
}

/// The games' end of a connection.
pub(super) struct Link {
    pub hello: BotIntroduction,
    pub log: Mutex<String>,
    /// Of the key that made the connection.
    pub holder: KeyHolder,
    /// The key of the one tournament that it plays in, if it is a started command's.
    pub only_for: Option<i64>,
    pub interrupted: CancellationToken,
    /// Unbounded in type only: a game has one turn open, and a tournament bounds its games.
    commands: mpsc::UnboundedSender<LinkCommand>,
}

impl Link {
    pub async fn ask(&self, turn: Turn, alone: bool) -> TurnOutcome {
        let (reply, outcome) = oneshot::channel();
        let _ = self.commands.send(LinkCommand::TurnRequest(TurnRequest { turn, alone, reply }));
        outcome.await.unwrap_or(TurnOutcome::Lost { sent: false })
    }

    pub fn tell(&self, over: GameOver) {
        let _ = self.commands.send(LinkCommand::Over(over));
    }
}

struct OpenTurn {
    id: u64,
    move_time: Duration,
    start_time: Duration,
    grace: Duration,
    alone: bool,
    reply: oneshot::Sender<TurnOutcome>,
}

/// The bot's end. Dropping it ends the connection.
pub struct Connection {
    connected: Arc<BotConnections>,
    link: Arc<Link>,
    commands: mpsc::UnboundedReceiver<LinkCommand>,
    queued: VecDeque<TurnRequest>,
    /// Sent and not settled, oldest first. Only the oldest is on the clock.
    open: VecDeque<OpenTurn>,
    clock_started: Duration,
    has_answered: bool,
    /// Set from a timeout to the next answer. Until this time, the bot is taken to be still thinking.
    overdue_until: Option<Duration>,
    unsent: BotBatch,
    _place: Reservation,
}

impl Connection {
    pub(super) fn new(
        connected: Arc<BotConnections>,
        hello: BotIntroduction,
        holder: KeyHolder,
        only_for: Option<i64>,
        place: Reservation,
    ) -> Self {
        let (sender, commands) = mpsc::unbounded_channel();
        let link = Arc::new(Link {
            hello,
            log: Mutex::default(),
            holder,
            only_for,
            interrupted: CancellationToken::new(),
            commands: sender,
        });
        connected.list.send_modify(|list| {
            list.links.push(link.clone());
            list.is_kept_running = link.hello.program.is_some();
        });
        Self {
            connected,
            link,
            commands,
            queued: VecDeque::new(),
            open: VecDeque::new(),
            clock_started: clock::now(),
            has_answered: false,
            overdue_until: None,
            unsent: BotBatch::default(),
            _place: place,
        }
    }

    /// Trades turns for answers until the bot leaves, or is `dismissed` and has been told all.
    pub async fn serve(
        mut self,
        mut incoming: impl Stream<Item = Result<BotMessage>> + Unpin,
        outgoing: &mpsc::Sender<Result<BotBatch>>,
        dismissed: &CancellationToken,
    ) -> Result<()> {
        let (mut commands, interrupted) = (Vec::new(), self.link.interrupted.clone());
        loop {
            self.open_turns();
            let deadline = self.deadline();
            let BotBatch { turns, games_over, warnings } = &self.unsent;
            let has_news = !(turns.is_empty() && games_over.is_empty() && warnings.is_empty());
            tokio::select! {
                // An answer that has arrived is in time, even if the server was slow to look.
                biased;
                () = interrupted.cancelled() => {
                    return Err(Refusal::new(ErrorCode::BotDropped, "the connection was dropped as a test; connect again"));
                }
                room = outgoing.reserve(), if has_news => {
                    let Ok(room) = room else { return Ok(()) };
                    let games_over = self.unsent.games_over.split_off(MAX_ENDS.min(self.unsent.games_over.len()));
                    room.send(Ok(mem::replace(&mut self.unsent, BotBatch { games_over, ..BotBatch::default() })));
                }
                message = incoming.next() => {
                    let Some(BotMessage { answers, log }) = message.transpose()? else { return Ok(()) };
                    if !log.is_empty() {
                        *self.link.log.lock() = log;
                    }
                    let settled = answers.into_iter().fold(false, |settled, answer| self.take(answer) | settled);
                    // A flood of other messages must not stop the clock.
                    if !settled && deadline.is_some_and(|deadline| deadline < clock::now()) {
                        self.time_out()?;
                    }
                }
                _ = self.commands.recv_many(&mut commands, 4 * MAX_BATCH) => {
                    commands.drain(..).for_each(|command| self.note(command));
                }
                () = clock::until(deadline) => self.time_out()?,
                () = dismissed.cancelled() => return Ok(()),
                () = outgoing.closed() => return Ok(()),
            }
        }
    }

    /// What the oldest open turn has.
    fn time_allowed(&self) -> Option<Duration> {
        self.open.front().map(|it| it.move_time + if self.has_answered { Duration::ZERO } else { it.start_time })
    }

    fn deadline(&self) -> Option<Duration> {
        match self.overdue_until {
            // Such a program is better started again than waited for.
            Some(until) if self.link.hello.program.is_some() => Some(until),
            until => Some(self.clock_started.max(until.unwrap_or_default()) + self.time_allowed()?),
        }
    }

    fn note(&mut self, command: LinkCommand) {
        match command {
            LinkCommand::TurnRequest(ask) => self.queued.push_back(ask),
            LinkCommand::Over(over) if self.unsent.games_over.len() < MAX_GAMES_OVER => {
                self.unsent.games_over.push(over)
            }
            LinkCommand::Over(_) => {}
        }
    }

    /// An idle bot gets turns at once, as does one that works in parallel. A busy one gets its next batch when that is as large as what it has.
    fn open_turns(&mut self) {
        if self.open.is_empty() {
            self.clock_started = clock::now();
            self.unsent.turns.clear();
        } else if self.open[0].alone
            || self.link.hello.parallel_turns == 1 && self.open.len() > self.queued.len().min(MAX_BATCH)
        {
            return;
        }
        let mut vectors: usize = self.unsent.turns.iter().map(|turn| turn.view.unsent_turns()).sum();
        while self.unsent.turns.len() < MAX_BATCH && vectors < MAX_VECTORS {
            let idle = self.open.is_empty();
            let Some(TurnRequest { turn, alone, reply }) = self.queued.pop_front_if(|ask| idle || !ask.alone) else {
                break;
            };
            if !reply.is_closed() {
                let Turn { id, move_time, start_time, grace, .. } = turn;
                self.open.push_back(OpenTurn { id, move_time, start_time, grace, alone, reply });
                vectors += turn.view.unsent_turns();
                self.unsent.turns.push(turn);
                if alone {
                    break;
                }
            }
        }
    }

    /// Returns whether the answer changed the clock.
    fn take(&mut self, answer: BotAnswer) -> bool {
        self.has_answered = true;
        let was_overdue = self.overdue_until.take().is_some();
        if was_overdue {
            self.clock_started = clock::now();
        }
        let Some(place) = self.open.iter().position(|turn| turn.id == answer.turn_id) else {
            self.connected.stray_answers.fetch_add(1, Ordering::Relaxed);
            let id = answer.turn_id;
            self.warn(format!(
                "an answer to turn {id} is ignored: that turn is answered, timed out, or was never sent"
            ));
            return was_overdue;
        };
        self.settle(place, TurnOutcome::Answered(answer));
        true
    }

    /// One long thought costs one game: the turns behind it wait, and go with the connection if the bot stays silent.
    fn time_out(&mut self) -> Result<()> {
        if self.overdue_until.is_some() {
            let message = "a turn timed out, and no answer has come since; connect again to go on";
            let reason = if self.link.hello.program.is_some() { ErrorCode::BotStalled } else { ErrorCode::BotDropped };
            return Err(Refusal::new(reason, message));
        }
        self.overdue_until = self.open.front().map(|oldest| clock::now() + oldest.grace);
        self.settle(0, TurnOutcome::TimedOut(self.time_allowed().unwrap_or_default()));
        Ok(())
    }

    fn settle(&mut self, place: usize, outcome: TurnOutcome) {
        if place == 0 {
            self.clock_started = clock::now();
        }
        if let Some(turn) = self.open.remove(place) {
            let _ = turn.reply.send(outcome);
        }
    }

    fn warn(&mut self, warning: String) {
        if self.unsent.warnings.len() < MAX_WARNINGS {
            self.unsent.warnings.push(warning);
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let fault = if self.overdue_until.is_some() { Fault::Timeout } else { Fault::Disconnect };
        // First, so that no game picks this connection again.
        self.connected.list.send_modify(|list| {
            list.links.retain(|link| !Arc::ptr_eq(link, &self.link));
            list.left = Some((clock::now(), fault));
        });
        // A stall has had its timeout, and is no sign that these turns crash the bot.
        for turn in self.open.drain(..) {
            let _ = turn.reply.send(TurnOutcome::Lost { sent: fault == Fault::Disconnect });
        }
    }
}
