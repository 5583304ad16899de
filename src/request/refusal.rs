//! Why a call was refused.

use std::fmt::Display;

/// Clients refuse long statuses, and a message may quote what the caller sent.
const MAX_MESSAGE_CHARS: usize = 600;

/// The machine-readable cause of a refusal. Clients match on these names, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum ErrorCode {
    InvalidRequest,
    InvalidRules,
    InvalidDeck,
    InvalidAgent,
    InvalidSituation,
    InvalidFormula,
    InvalidRoster,
    InvalidProfile,
    IllegalMove,
    TournamentNotFound,
    TournamentUnfinished,
    LadderNotFound,
    LadderClosed,
    AdviceForbidden,
    BotDropped,
    BotStalled,
    GameNotFound,
    EnvNotFound,
    ProfileNotFound,
    KeyRequired,
    WrongKey,
    NotOwner,
    HostForbidden,
    RateLimited,
    StreamStalled,
    StreamCleared,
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
    DeadlineExceeded,
    ShuttingDown,
    StorageFailed,
    Internal,
}

/// gRPC's status codes, with its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GrpcCode {
    InvalidArgument = 3,
    DeadlineExceeded = 4,
    NotFound = 5,
    AlreadyExists = 6,
    PermissionDenied = 7,
    ResourceExhausted = 8,
    FailedPrecondition = 9,
    Aborted = 10,
    Internal = 13,
    Unavailable = 14,
    Unauthenticated = 16,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub reason: ErrorCode,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Refusal>;

impl Refusal {
    pub fn new(reason: ErrorCode, message: impl Display) -> Self {
        let mut message = message.to_string();
        if let Some((end, _)) = message.char_indices().nth(MAX_MESSAGE_CHARS) {
            message.truncate(end);
            message.push('…');
        }
        Self { reason, message }
    }
}

impl ErrorCode {
    /// Such as `ILLEGAL_MOVE`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn grpc_code(self) -> GrpcCode {
        match self {
            Self::InvalidRequest
            | Self::InvalidRules
            | Self::InvalidDeck
            | Self::InvalidAgent
            | Self::InvalidSituation
            | Self::InvalidFormula
            | Self::InvalidRoster
            | Self::InvalidProfile
            | Self::IllegalMove => GrpcCode::InvalidArgument,
            Self::TournamentNotFound
            | Self::LadderNotFound
            | Self::GameNotFound
            | Self::EnvNotFound
            | Self::ProfileNotFound => GrpcCode::NotFound,
            Self::RequestIdReused => GrpcCode::AlreadyExists,
            Self::AdviceForbidden | Self::NotOwner | Self::HostForbidden | Self::WrongToken | Self::CardsHidden => {
                GrpcCode::PermissionDenied
            }
            Self::RateLimited | Self::LimitExceeded | Self::BudgetExhausted | Self::ServerBusy => {
                GrpcCode::ResourceExhausted
            }
            Self::NotYourTurn | Self::WrongTurn | Self::GameOver | Self::TournamentUnfinished | Self::LadderClosed => {
                GrpcCode::FailedPrecondition
            }
            Self::TurnAlreadyPlayed | Self::StreamCleared => GrpcCode::Aborted,
            Self::DeadlineExceeded => GrpcCode::DeadlineExceeded,
            Self::Internal => GrpcCode::Internal,
            Self::BotDropped | Self::BotStalled | Self::StreamStalled | Self::ShuttingDown | Self::StorageFailed => {
                GrpcCode::Unavailable
            }
            Self::KeyRequired | Self::WrongKey | Self::TokenRequired => GrpcCode::Unauthenticated,
        }
    }

    /// For `map_err`: turns any error into a refusal with this reason.
    pub fn wrap<E: Display>(self) -> impl Fn(E) -> Refusal {
        move |cause| Refusal::new(self, cause)
    }
}
