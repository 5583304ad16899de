//! Before a request is read, it is held to its limit, and a large one takes its room in memory.

use axum::{
    body::{Body, Bytes, HttpBody},
    extract::Request,
};
use tokio_stream::StreamExt;

use super::{
    connect,
    gate::{ADVISOR, CREATE_TOURNAMENT, PROFILES},
};
use crate::{
    request::{ErrorCode, Refusal, Result, ServiceLimits},
    runtime::{Caller, Reservation, Runtime},
};

/// A gRPC message starts with a flag and its length.
pub const PREFIX_BYTES: usize = 5;
/// Requests up to this size are bounded by their number alone, so that quick work is never refused for room.
const SMALL_BYTES: usize = 16 << 10;
/// What a byte of a request takes while its call lasts: the buffer, and the games that it becomes.
const BYTES_A_BYTE: usize = 16;
/// How much of a refused request is read and thrown away.
const MOST_DISCARDED: usize = 64 << 20;

/// How large a call's request may be, and the words for refusing a larger one.
pub struct RequestLimit {
    pub bytes: usize,
    what: &'static str,
    name: &'static str,
    fix: &'static str,
}

pub fn limit(limits: &ServiceLimits, path: &str) -> RequestLimit {
    let (what, name, bytes, fix) = match path {
        CREATE_TOURNAMENT => ("roster, with its decks,", "roster_bytes", limits.roster_bytes, "give fewer decks"),
        _ if path.starts_with(ADVISOR) => ("request", "advice_request_bytes", limits.advice_request_bytes, "send less"),
        _ if path.starts_with(PROFILES) => {
            ("request", "profile_request_bytes", limits.profile_request_bytes, "send less")
        }
        _ => ("request", "request_bytes", limits.request_bytes, "send less"),
    };
    RequestLimit { bytes, what, name, fix }
}

fn check_length(RequestLimit { bytes: limit, what, name, fix }: RequestLimit, length: usize) -> Result<()> {
    if length > limit {
        let message = format!(
            "the {what} takes {length} bytes, and the limit is {limit}; {fix}, or give the command that runs the server \
             --limit {name}=N"
        );
        return Err(Refusal::new(ErrorCode::LimitExceeded, message));
    }
    Ok(())
}

/// For a call with one request. The claim must be held until it is answered.
pub async fn claim(runtime: &Runtime, caller: &Caller, request: Request) -> Result<(Request, Option<Reservation>)> {
    let (parts, body) = request.into_parts();
    let (limit, is_plain) = (limit(&runtime.limits, parts.uri.path()), connect::is_plain(&parts.headers));
    let stated = body.size_hint().exact().map(|length| usize::try_from(length).unwrap_or(usize::MAX));
    let (mut rest, mut start) = (body.into_data_stream(), Vec::new());
    while start.len() < if is_plain { SMALL_BYTES } else { PREFIX_BYTES }
        && let Some(Ok(bytes)) = rest.next().await
    {
        start.extend_from_slice(&bytes);
    }
    let length = match is_plain {
        // A large body that gives no length may take all of its limit.
        true => stated.unwrap_or(if start.len() < SMALL_BYTES { start.len() } else { limit.bytes }),
        false => {
            start.first_chunk().map_or(0, |[_, length @ ..]: &[u8; PREFIX_BYTES]| u32::from_be_bytes(*length) as usize)
        }
    };
    let claim = check_length(limit, length).and_then(|()| {
        (length >= SMALL_BYTES).then(|| runtime.quotas.waiting(&caller.sharer(), BYTES_A_BYTE * length)).transpose()
    });
    if claim.is_err() {
        // A client that is still sending would see its stream reset, and not why.
        let mut read = start.len();
        while read < PREFIX_BYTES + length.min(MOST_DISCARDED)
            && let Some(Ok(bytes)) = rest.next().await
        {
            read += bytes.len();
        }
    }
    let body = Body::from_stream(tokio_stream::once(Ok(Bytes::from(start))).chain(rest));
    Ok((Request::from_parts(parts, body), claim?))
}
