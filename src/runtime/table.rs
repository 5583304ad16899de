//! One game on the server. Readers get the last stored state and never wait for a writer.

use std::sync::Arc;

use tokio::sync::{Mutex, OwnedMutexGuard, watch};

use super::{ObservationCache, Role, Runtime, not_found};
use crate::request::{ErrorCode, Refusal, Result};
use crate::{
    game::{Deal, Game, Move, seat_name},
    store::{Abandoner, GameRecord, SavedGame},
};

pub struct LiveTable {
    pub record: Arc<GameRecord>,
    pub observations: ObservationCache,
    /// Only the agents' seeds are used: the deck may have come from elsewhere.
    deal: Deal,
    /// `None` once the game is deleted.
    stored: watch::Sender<Option<Arc<Game>>>,
    /// Held from reading the state until the next one is stored and published.
    writer: Arc<Mutex<()>>,
}

impl LiveTable {
    pub(super) fn new(SavedGame { record, game }: SavedGame) -> Result<Arc<Self>> {
        let deal = record.seed.deal(*game.rules(), record.deal).map_err(ErrorCode::InvalidRules.wrap())?;
        Ok(Arc::new(Self {
            record,
            observations: ObservationCache::default(),
            deal,
            stored: watch::Sender::new(Some(game)),
            writer: Arc::default(),
        }))
    }

    pub fn agent_seed(&self, seat: usize) -> u64 {
        self.deal.agent_seed(seat)
    }

    /// The game with every card known. What is sent of it must depend on the receiver's role.
    pub fn game(&self) -> Result<Arc<Game>> {
        self.stored.borrow().clone().ok_or_else(|| not_found(&self.record.id))
    }

    /// Waits until the game is `ready` or over.
    pub(super) async fn until(&self, ready: impl Fn(&Game) -> bool) -> Result<Arc<Game>> {
        let mut changes = self.stored.subscribe();
        let settled = changes.wait_for(|game| game.as_ref().is_none_or(|game| game.end().is_some() || ready(game)));
        settled.await.ok().and_then(|game| game.clone()).ok_or_else(|| not_found(&self.record.id))
    }
}

/// A caller at a table.
#[derive(Clone)]
pub struct GameAccess {
    pub(super) runtime: Arc<Runtime>,
    pub table: Arc<LiveTable>,
    pub role: Role,
}

impl GameAccess {
    /// Waits until the game is `ready` or over.
    pub async fn until(&self, ready: impl Fn(&Game) -> bool) -> Result<Arc<Game>> {
        self.runtime.unless_stopping(self.table.until(ready)).await
    }

    pub(super) fn seat(&self) -> Result<usize> {
        self.role.seat().ok_or_else(|| self.role.lacks("a seat's token"))
    }

    pub async fn until_own_turn(&self) -> Result<Arc<Game>> {
        let seat = self.seat()?;
        self.until(|game| game.table().to_move() == seat).await
    }

    /// Makes the move of `turn`, or finds it made, and returns the game just after it.
    pub async fn act(&self, turn: usize, action: Move) -> Result<Arc<Game>> {
        let seat = self.seat()?;
        if turn == 0 {
            return Err(Refusal::new(ErrorCode::InvalidRequest, "`turn` is missing; copy it from the observation"));
        }
        let writer = self.table.writer.clone().lock_owned().await;
        let game = self.table.game()?;
        let variant = game.rules().variant;
        if let Some(made) = game.events().get(turn - 1) {
            if (made.seat, made.action) == (seat, action) {
                return rewound(&game, turn + 1);
            }
            let (mover, made) = (seat_name(made.seat), made.action.text(variant));
            let message = format!("turn {turn} is past: seat {mover} made the move `{made}`; observe again");
            return Err(Refusal::new(ErrorCode::TurnAlreadyPlayed, message));
        }
        check_turn(&game, seat, turn)?;
        let mut next = Game::clone(&game);
        if let Err(cause) = next.apply(action) {
            let message = format!("`{}` is illegal on turn {turn}: {cause}", action.text(variant));
            return Err(Refusal::new(ErrorCode::IllegalMove, message));
        }
        let next = Arc::new(next);
        self.commit(writer, Some(next.clone()), None).await?;
        Ok(next)
    }

    /// The game when the mover of `turn` is next to move, or at its end if that comes first.
    pub async fn until_turn_after(&self, turn: usize) -> Result<Arc<Game>> {
        let next = turn + self.table.record.seats.len();
        let game = self.until(|game| game.table().turn() >= next).await?;
        let turn = game.table().turn();
        if turn < next || (turn == next && game.end().is_none()) { Ok(game) } else { rewound(&game, next) }
    }

    pub async fn abandon(&self) -> Result<Arc<Game>> {
        match self.role {
            Role::Spectator => Err(self.role.lacks("the host's token or a seat's")),
            Role::Seat(seat) => self.abandon_as(Abandoner::Seat(seat)).await,
            Role::Host => self.abandon_as(Abandoner::Host).await,
        }
    }

    /// Whatever the role, so the caller must have checked the right to.
    pub async fn abandon_as(&self, by: Abandoner) -> Result<Arc<Game>> {
        let writer = self.table.writer.clone().lock_owned().await;
        let mut game = self.table.game()?;
        if game.end().is_none() {
            Arc::make_mut(&mut game).terminate();
            self.commit(writer, Some(game.clone()), Some(by)).await?;
        }
        Ok(game)
    }

    pub async fn delete(&self) -> Result<()> {
        if self.role != Role::Host {
            return Err(self.role.lacks("the host's token"));
        }
        self.commit(self.table.writer.clone().lock_owned().await, None, None).await
    }

    /// The game, if this caller may know all of its cards.
    pub fn face_up(&self) -> Result<Arc<Game>> {
        let game = self.table.game()?;
        if game.end().is_some() || (self.role == Role::Host && self.table.record.supplied) {
            return Ok(game);
        }
        let message = "the cards are secret until the game is over, except from a host who supplied them; \
                       until then, a seat's token gives that seat's view, in `Observe`, `Recommend` and `Ask`";
        Err(Refusal::new(ErrorCode::CardsHidden, message))
    }

    /// Whether a caller who may know the cards may know the seed too. A supplied seed may fix
    /// other games that are not over.
    pub fn may_know_seed(&self) -> bool {
        self.role == Role::Host || !self.table.record.supplied
    }

    /// Stores `next`, or with `None` deletes the game, and only then shows it. This runs in a task
    /// of its own, so that a cancelled call cannot leave the disk ahead of memory.
    async fn commit(&self, writer: OwnedMutexGuard<()>, next: Option<Arc<Game>>, by: Option<Abandoner>) -> Result<()> {
        let (runtime, table) = (self.runtime.clone(), self.table.clone());
        let stored = table.game()?.events().len();
        tokio::spawn(async move {
            let _writer = writer;
            match &next {
                Some(game) => runtime.store.update_game(table.record.key, game.clone(), stored, by).await?,
                None => runtime.store.delete_game(table.record.key).await?,
            }
            if let Some(by) = by {
                table.record.abandoner.get_or_init(|| by);
            }
            if next.as_ref().is_none_or(|game| game.end().is_some()) {
                runtime.open.write().remove(&table.record.id);
                tracing::debug!(game = table.record.id, "closed");
            }
            table.stored.send_replace(next);
            Ok(())
        })
        .await?
    }
}

fn rewound(game: &Game, turn: usize) -> Result<Arc<Game>> {
    game.at_turn(turn).map(Arc::new).map_err(Refusal::internal)
}

fn check_turn(game: &Game, seat: usize, turn: usize) -> Result<()> {
    let (current, mover) = (game.table().turn(), game.table().to_move());
    if let Some(end) = game.end() {
        Err(Refusal::new(ErrorCode::GameOver, format!("the game is over ({})", end.name())))
    } else if turn != current {
        Err(Refusal::new(
            ErrorCode::WrongTurn,
            format!("the move names turn {turn}, but the game is at turn {current}"),
        ))
    } else if seat != mover {
        Err(not_your_turn(game, seat))
    } else {
        Ok(())
    }
}

pub(super) fn not_your_turn(game: &Game, seat: usize) -> Refusal {
    let (turn, mover, seat) = (game.table().turn(), seat_name(game.table().to_move()), seat_name(seat));
    Refusal::new(ErrorCode::NotYourTurn, format!("turn {turn} is seat {mover}'s, and this is seat {seat}"))
}
