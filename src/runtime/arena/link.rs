//! One connection of a bot: its queue of turns, their batches and their clock.

use std::{
    collections::VecDeque,
    mem,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use tokio::{
    sync::{OwnedSemaphorePermit, mpsc, oneshot},
    time::{Instant, sleep_until},
};
use tokio_stream::{Stream, StreamExt};
use tokio_util::sync::CancellationToken;

use super::Presence;
use crate::{
    arena::tournament::{Fault, Forfeit},
    game::{Game, Move},
    request::{ErrorCode, Refusal, Result},
    runtime::{ObservationCache, keys::Holder},
};

/// Turns in one message, which keeps it well under the 4 MiB that clients accept.
const MAX_BATCH: usize = 256;
/// Timeouts in a row, with no answer between them, after which a connection is given up.
const STALLED_AFTER: u32 = 3;
/// What waits for a bot that does not read. Anything more is dropped.
const MAX_GAMES_OVER: usize = 8192;
const MAX_WARNINGS: usize = 64;

/// A request for the move of the seat to move. `game` holds every card: the wire shows the seat its part.
pub struct Turn {
    pub id: u64,
    pub game_id: Arc<str>,
    pub game: Arc<Game>,
    pub observations: Arc<ObservationCache>,
    pub agent_seed: u64,
    pub move_time: Duration,
    pub advice_allowed: bool,
}

pub struct GameOver {
    pub game_id: Arc<str>,
    pub number: u32,
    pub game: Arc<Game>,
    pub forfeit: Option<Forfeit>,
}

/// One message to a bot.
#[derive(Default)]
pub struct Batch {
    pub turns: Vec<Turn>,
    pub games_over: Vec<GameOver>,
    pub warnings: Vec<String>,
}

pub struct Answer {
    pub turn_id: u64,
    pub choice: Choice,
}

pub enum Choice {
    Move(Move),
    HleAction(u32),
    /// Not a move at all, for this reason.
    Malformed(String),
}

pub(super) enum Outcome {
    Answered(Choice),
    TimedOut,
    /// The connection ended, while the bot had the turn or before.
    Lost {
        sent: bool,
    },
}

struct Ask {
    turn: Turn,
    /// To be the only open turn, so that a crash can be laid to it.
    alone: bool,
    reply: oneshot::Sender<Outcome>,
}

enum Order {
    Ask(Ask),
    Over(GameOver),
}

/// The games' end of a connection.
pub(super) struct Link {
    pub version: String,
    /// Of the key that made the connection.
    pub holder: Holder,
    pub interrupted: CancellationToken,
    /// Unbounded in type only: a game has one turn open, and a tournament bounds its games.
    orders: mpsc::UnboundedSender<Order>,
}

impl Link {
    pub async fn ask(&self, turn: Turn, alone: bool) -> Outcome {
        let (reply, outcome) = oneshot::channel();
        let _ = self.orders.send(Order::Ask(Ask { turn, alone, reply }));
        outcome.await.unwrap_or(Outcome::Lost { sent: false })
    }

    pub fn tell(&self, over: GameOver) {
        let _ = self.orders.send(Order::Over(over));
    }
}

struct OpenTurn {
    id: u64,
    move_time: Duration,
    alone: bool,
    reply: oneshot::Sender<Outcome>,
}

/// The bot's end. Dropping it takes the connection off the roll.
pub struct Connection {
    presence: Arc<Presence>,
    link: Arc<Link>,
    orders: mpsc::UnboundedReceiver<Order>,
    queued: VecDeque<Ask>,
    /// Sent and not settled, oldest first. Only the oldest is on the clock.
    open: VecDeque<OpenTurn>,
    clock_started: Instant,
    timeouts_in_a_row: u32,
    unsent: Batch,
    _place: OwnedSemaphorePermit,
}

impl Connection {
    pub(super) fn new(presence: Arc<Presence>, version: String, holder: Holder, place: OwnedSemaphorePermit) -> Self {
        let (sender, orders) = mpsc::unbounded_channel();
        let link = Arc::new(Link { version, holder, interrupted: CancellationToken::new(), orders: sender });
        presence.roll.send_modify(|roll| roll.links.push(link.clone()));
        Self {
            presence,
            link,
            orders,
            queued: VecDeque::new(),
            open: VecDeque::new(),
            clock_started: Instant::now(),
            timeouts_in_a_row: 0,
            unsent: Batch::default(),
            _place: place,
        }
    }

    /// Trades turns for answers until the bot leaves, or is `dismissed` and has been told all.
    pub async fn serve(
        mut self,
        mut incoming: impl Stream<Item = Result<Vec<Answer>>> + Unpin,
        outgoing: &mpsc::Sender<Result<Batch>>,
        dismissed: &CancellationToken,
    ) -> Result<()> {
        let (mut orders, interrupted) = (Vec::new(), self.link.interrupted.clone());
        loop {
            self.open_turns();
            let deadline = self.open.front().map(|oldest| self.clock_started + oldest.move_time);
            let Batch { turns, games_over, warnings } = &self.unsent;
            let has_news = !(turns.is_empty() && games_over.is_empty() && warnings.is_empty());
            tokio::select! {
                // An answer that has arrived is in time, even if the server was slow to look.
                biased;
                () = interrupted.cancelled() => {
                    return Err(Refusal::new(ErrorCode::BotDropped, "the connection was dropped as a test; connect again"));
                }
                room = outgoing.reserve(), if has_news => {
                    let Ok(room) = room else { return Ok(()) };
                    room.send(Ok(mem::take(&mut self.unsent)));
                }
                answers = incoming.next() => {
                    let Some(answers) = answers else { return Ok(()) };
                    let settled = answers?.into_iter().fold(false, |settled, answer| self.take(answer) | settled);
                    // A flood of other messages must not stop the clock.
                    if !settled && deadline.is_some_and(|deadline| deadline < Instant::now()) {
                        self.time_out()?;
                    }
                }
                _ = self.orders.recv_many(&mut orders, 4 * MAX_BATCH) => {
                    orders.drain(..).for_each(|order| self.note(order));
                }
                () = async { sleep_until(deadline.unwrap_or_else(Instant::now)).await }, if deadline.is_some() => {
                    self.time_out()?;
                }
                () = dismissed.cancelled() => return Ok(()),
                () = outgoing.closed() => return Ok(()),
            }
        }
    }

    fn note(&mut self, order: Order) {
        match order {
            Order::Ask(ask) => self.queued.push_back(ask),
            Order::Over(over) if self.unsent.games_over.len() < MAX_GAMES_OVER => self.unsent.games_over.push(over),
            Order::Over(_) => {}
        }
    }

    /// An idle bot gets turns at once. A busy one gets its next batch when that is as large as what it has.
    fn open_turns(&mut self) {
        if self.open.is_empty() {
            self.clock_started = Instant::now();
            self.unsent.turns.clear();
        } else if self.open[0].alone || self.open.len() > self.queued.len().min(MAX_BATCH) {
            return;
        }
        while self.unsent.turns.len() < MAX_BATCH {
            let idle = self.open.is_empty();
            let Some(Ask { turn, alone, reply }) = self.queued.pop_front_if(|ask| idle || !ask.alone) else { break };
            if !reply.is_closed() {
                self.open.push_back(OpenTurn { id: turn.id, move_time: turn.move_time, alone, reply });
                self.unsent.turns.push(turn);
                if alone {
                    break;
                }
            }
        }
    }

    /// Returns whether the answer was to an open turn.
    fn take(&mut self, answer: Answer) -> bool {
        let Some(place) = self.open.iter().position(|turn| turn.id == answer.turn_id) else {
            self.presence.stray_answers.fetch_add(1, Ordering::Relaxed);
            let id = answer.turn_id;
            self.warn(format!(
                "an answer to turn {id} is ignored: that turn is answered, timed out, or was never sent"
            ));
            return false;
        };
        self.timeouts_in_a_row = 0;
        self.settle(place, Outcome::Answered(answer.choice));
        true
    }

    fn time_out(&mut self) -> Result<()> {
        self.settle(0, Outcome::TimedOut);
        self.timeouts_in_a_row += 1;
        if self.timeouts_in_a_row >= STALLED_AFTER {
            let message = format!("{STALLED_AFTER} turns in a row timed out; connect again to go on");
            return Err(Refusal::new(ErrorCode::BotDropped, message));
        }
        Ok(())
    }

    fn settle(&mut self, place: usize, outcome: Outcome) {
        if place == 0 {
            self.clock_started = Instant::now();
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
        let fault = if self.timeouts_in_a_row >= STALLED_AFTER { Fault::Timeout } else { Fault::Disconnect };
        // First, so that no game picks this connection again.
        self.presence.roll.send_modify(|roll| {
            roll.links.retain(|link| !Arc::ptr_eq(link, &self.link));
            roll.left = Some((Instant::now(), fault));
        });
        // A stall has had its timeouts, and is no sign that these turns crash the bot.
        for turn in self.open.drain(..) {
            let _ = turn.reply.send(Outcome::Lost { sent: fault == Fault::Disconnect });
        }
    }
}
