//! Refusals as gRPC statuses.

use std::collections::HashMap;

use tonic::{
    Code, Status,
    metadata::{MetadataMap, MetadataValue},
};
use tonic_types::{ErrorDetails, StatusExt};

use crate::{
    runtime::{Error, Reason},
    wire::REASON_KEY,
};

/// Clients match on these names, so they never change.
pub fn describe(reason: Reason) -> (Code, &'static str) {
    match reason {
        Reason::InvalidRequest => (Code::InvalidArgument, "INVALID_REQUEST"),
        Reason::InvalidRules => (Code::InvalidArgument, "INVALID_RULES"),
        Reason::InvalidDeck => (Code::InvalidArgument, "INVALID_DECK"),
        Reason::InvalidAgent => (Code::InvalidArgument, "INVALID_AGENT"),
        Reason::InvalidSituation => (Code::InvalidArgument, "INVALID_SITUATION"),
        Reason::InvalidFormula => (Code::InvalidArgument, "INVALID_FORMULA"),
        Reason::InvalidRoster => (Code::InvalidArgument, "INVALID_ROSTER"),
        Reason::TournamentNotFound => (Code::NotFound, "TOURNAMENT_NOT_FOUND"),
        Reason::AdviceForbidden => (Code::PermissionDenied, "ADVICE_FORBIDDEN"),
        Reason::BotDropped => (Code::Unavailable, "BOT_DROPPED"),
        Reason::IllegalMove => (Code::InvalidArgument, "ILLEGAL_MOVE"),
        Reason::GameNotFound => (Code::NotFound, "GAME_NOT_FOUND"),
        Reason::EnvNotFound => (Code::NotFound, "ENV_NOT_FOUND"),
        Reason::KeyRequired => (Code::Unauthenticated, "KEY_REQUIRED"),
        Reason::WrongKey => (Code::Unauthenticated, "WRONG_KEY"),
        Reason::NotOwner => (Code::PermissionDenied, "NOT_OWNER"),
        Reason::HostForbidden => (Code::PermissionDenied, "HOST_FORBIDDEN"),
        Reason::RateLimited => (Code::ResourceExhausted, "RATE_LIMITED"),
        Reason::StreamStalled => (Code::Unavailable, "STREAM_STALLED"),
        Reason::TokenRequired => (Code::Unauthenticated, "TOKEN_REQUIRED"),
        Reason::WrongToken => (Code::PermissionDenied, "WRONG_TOKEN"),
        Reason::CardsHidden => (Code::PermissionDenied, "CARDS_HIDDEN"),
        Reason::NotYourTurn => (Code::FailedPrecondition, "NOT_YOUR_TURN"),
        Reason::WrongTurn => (Code::FailedPrecondition, "WRONG_TURN"),
        Reason::TurnAlreadyPlayed => (Code::Aborted, "TURN_ALREADY_PLAYED"),
        Reason::GameOver => (Code::FailedPrecondition, "GAME_OVER"),
        Reason::RequestIdReused => (Code::AlreadyExists, "REQUEST_ID_REUSED"),
        Reason::LimitExceeded => (Code::ResourceExhausted, "LIMIT_EXCEEDED"),
        Reason::BudgetExhausted => (Code::ResourceExhausted, "BUDGET_EXHAUSTED"),
        Reason::ServerBusy => (Code::ResourceExhausted, "SERVER_BUSY"),
        Reason::ShuttingDown => (Code::Unavailable, "SHUTTING_DOWN"),
        Reason::StorageFailed => (Code::Unavailable, "STORAGE_FAILED"),
        Reason::Internal => (Code::Internal, "INTERNAL"),
    }
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        let (code, reason) = describe(error.reason);
        // The trailer serves clients that have no library for rich statuses.
        let mut metadata = MetadataMap::new();
        metadata.insert(REASON_KEY, MetadataValue::from_static(reason));
        let details = ErrorDetails::with_error_info(reason, "hanabi.v1", HashMap::new());
        Status::with_error_details_and_metadata(code, error.message, details, metadata)
    }
}
