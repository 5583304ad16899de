//! The refusals that only a server gives.

use std::{
    fmt::Display,
    sync::atomic::{AtomicI64, Ordering},
};

use crate::{
    logic,
    request::{ErrorCode, Refusal},
    store::{StoreError, now_ms},
};

impl Refusal {
    pub fn shutting_down() -> Self {
        Self::new(ErrorCode::ShuttingDown, "the server is shutting down; repeat the call once it is back")
    }

    pub fn key_required() -> Self {
        let message = "this server needs an API key; set HANABI_API_KEY, or send `authorization: Bearer KEY`";
        Self::new(ErrorCode::KeyRequired, message)
    }

    pub fn wrong_key() -> Self {
        Self::new(ErrorCode::WrongKey, "the API key is not one of this server's, or has been revoked")
    }

    /// A fault of ours. The cause may describe hidden cards, so it goes to the log alone.
    pub fn internal(cause: impl Display) -> Self {
        tracing::error!(%cause, "internal error");
        Self::new(ErrorCode::Internal, "the server failed; its log has the cause")
    }
}

impl From<StoreError> for Refusal {
    fn from(cause: StoreError) -> Self {
        if matches!(cause, StoreError::Damaged(_)) {
            return Self::internal(cause);
        }
        if matches!(cause, StoreError::Duplicate) {
            return Self::new(ErrorCode::RequestIdReused, "another call has just used this `request_id`");
        }
        // Every call fails alike, and the log may share the full disk.
        static LAST_LOGGED: AtomicI64 = AtomicI64::new(0);
        let second = now_ms() / 1000;
        if LAST_LOGGED.swap(second, Ordering::Relaxed) != second {
            tracing::error!(%cause, "the database failed");
        }
        Self::new(ErrorCode::StorageFailed, format!("the database failed: {cause}"))
    }
}

impl From<tokio::task::JoinError> for Refusal {
    fn from(cause: tokio::task::JoinError) -> Self {
        Self::internal(cause)
    }
}

impl From<logic::ProofError> for Refusal {
    fn from(cause: logic::ProofError) -> Self {
        match cause {
            logic::ProofError::Syntax(_) => Self::new(ErrorCode::InvalidFormula, cause),
            logic::ProofError::Stopped(_) => Self::new(ErrorCode::BudgetExhausted, cause),
            _ => Self::internal(cause),
        }
    }
}
