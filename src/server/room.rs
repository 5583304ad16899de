//! A large request takes its room in memory before it is read.

use axum::{
    body::{Body, Bytes},
    extract::Request,
};
use tokio_stream::StreamExt;

use crate::{
    request::Result,
    runtime::{Caller, Reservation, Runtime},
};

/// A gRPC message starts with a flag and its length.
const PREFIX_BYTES: usize = 5;
/// Requests up to this size are bounded by their number alone, so that quick work is never refused for room.
const SMALL_BYTES: usize = 16 << 10;
/// What a byte of a request takes while its call lasts: the buffer, and the games that it becomes.
const BYTES_A_BYTE: usize = 16;

/// For a call with one request. The claim must be held until it is answered.
pub async fn claim(runtime: &Runtime, caller: &Caller, request: Request) -> Result<(Request, Option<Reservation>)> {
    let (parts, body) = request.into_parts();
    let (mut rest, mut start) = (body.into_data_stream(), Vec::new());
    while start.len() < PREFIX_BYTES
        && let Some(Ok(bytes)) = rest.next().await
    {
        start.extend_from_slice(&bytes);
    }
    let length = start.first_chunk().map_or(0, |[_, length @ ..]: &[u8; PREFIX_BYTES]| u32::from_be_bytes(*length));
    let (length, limits) = (length as usize, &runtime.limits);
    // One over the limit is refused for that, unread.
    let is_large = (SMALL_BYTES..=limits.request_bytes.max(limits.advice_request_bytes)).contains(&length);
    let claim = is_large.then(|| runtime.quotas.waiting(&caller.sharer(), BYTES_A_BYTE * length)).transpose();
    if claim.is_err() {
        // A client that is still sending would see its stream reset, and not why.
        let mut read = start.len();
        while read < PREFIX_BYTES + length
            && let Some(Ok(bytes)) = rest.next().await
        {
            read += bytes.len();
        }
    }
    let body = Body::from_stream(tokio_stream::once(Ok(Bytes::from(start))).chain(rest));
    Ok((Request::from_parts(parts, body), claim?))
}
