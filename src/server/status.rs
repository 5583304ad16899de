//! Refusals as gRPC statuses.

use std::collections::HashMap;

use tonic::{
    Code, Status,
    metadata::{MetadataMap, MetadataValue},
};
use tonic_types::{ErrorDetails, StatusExt};

use crate::{request::Refusal, wire::REASON_KEY};

impl From<Refusal> for Status {
    fn from(error: Refusal) -> Self {
        let (code, reason) = (Code::from_i32(error.reason.grpc_code() as i32), error.reason.name());
        // The trailer serves clients that have no library for rich statuses.
        let mut metadata = MetadataMap::new();
        metadata.insert(REASON_KEY, MetadataValue::from_static(reason));
        let details = ErrorDetails::with_error_info(reason, "hanabi.v1", HashMap::new());
        Status::with_error_details_and_metadata(code, error.message, details, metadata)
    }
}
