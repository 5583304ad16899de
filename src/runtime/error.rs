//! Why a call was refused.

use std::{
    fmt::Display,
    sync::atomic::{AtomicI64, Ordering},
};

use crate::{
    logic,
    store::{StoreError, now_ms},
};

/// Clients refuse long statuses, and a message may quote what the caller sent.
const MAX_MESSAGE_CHARS: usize = 600;

/// The machine-readable cause of a refusal. `server::status` gives each its name and gRPC code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    InvalidRequest,
    InvalidRules,
    InvalidDeck,
    InvalidAgent,
    InvalidSituation,
    InvalidFormula,
    InvalidRoster,
    IllegalMove,
    TournamentNotFound,
    AdviceForbidden,
    BotDropped,
    GameNotFound,
    EnvNotFound,
    KeyRequired,
    WrongKey,
    NotOwner,
    HostForbidden,
    RateLimited,
    StreamStalled,
    TokenRequired,
    WrongToken,
    CardsHidden,
    NotYourTurn,
    WrongTurn,
    TurnAlreadyPlayed,
    GameOver,
    RequestIdReused,
    LimitExceeded,
    BudgetExhausted,
    ServerBusy,
    ShuttingDown,
    StorageFailed,
    Internal,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub reason: Reason,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(reason: Reason, message: impl Display) -> Self {
        let mut message = message.to_string();
        if let Some((end, _)) = message.char_indices().nth(MAX_MESSAGE_CHARS) {
            message.truncate(end);
            message.push('…');
        }
        Self { reason, message }
    }

    pub fn shutting_down() -> Self {
        Self::new(Reason::ShuttingDown, "the server is shutting down; repeat the call once it is back")
    }

    pub fn key_required() -> Self {
        let message = "this server needs an API key; set HANABI_API_KEY, or send `authorization: Bearer KEY`";
        Self::new(Reason::KeyRequired, message)
    }

    pub fn wrong_key() -> Self {
        Self::new(Reason::WrongKey, "the API key is not one of this server's, or has been revoked")
    }

    /// A fault of ours. The cause may describe hidden cards, so it goes to the log alone.
    pub fn internal(cause: impl Display) -> Self {
        tracing::error!(%cause, "internal error");
        Self::new(Reason::Internal, "the server failed; its log has the cause")
    }
}

impl Reason {
    /// For `map_err`: turns any error into a refusal with this reason.
    pub fn wrap<E: Display>(self) -> impl Fn(E) -> Error {
        move |cause| Error::new(self, cause)
    }
}

impl From<StoreError> for Error {
    fn from(cause: StoreError) -> Self {
        if matches!(cause, StoreError::Damaged(_)) {
            return Self::internal(cause);
        }
        if matches!(cause, StoreError::Duplicate) {
            return Self::new(Reason::RequestIdReused, "another call has just used this `request_id`");
        }
        // Every call fails alike, and the log may share the full disk.
        static LAST_LOGGED: AtomicI64 = AtomicI64::new(0);
        let second = now_ms() / 1000;
        if LAST_LOGGED.swap(second, Ordering::Relaxed) != second {
            tracing::error!(%cause, "the database failed");
        }
        Self::new(Reason::StorageFailed, format!("the database failed: {cause}"))
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(cause: tokio::task::JoinError) -> Self {
        Self::internal(cause)
    }
}

impl From<logic::Error> for Error {
    fn from(cause: logic::Error) -> Self {
        match cause {
            logic::Error::Syntax(_) => Self::new(Reason::InvalidFormula, cause),
            logic::Error::Stopped(_) => Self::new(Reason::BudgetExhausted, cause),
            _ => Self::internal(cause),
        }
    }
}
