//! Keeping other sites' pages out. Such a page either names its own origin, or reaches this server
//! under a name of its own that it has pointed here.

use std::{net::IpAddr, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{
        StatusCode,
        header::{CONTENT_TYPE, HOST, ORIGIN},
        uri::Authority,
    },
    middleware::Next,
    response::{IntoResponse, Response},
};
use tonic::Status;

use crate::{
    request::{ErrorCode, Refusal, Result},
    text::excerpt,
};

/// A name of this server, in the form in which it is compared. It may be given as a URL.
pub fn host_name(text: &str) -> std::result::Result<String, String> {
    let text = text.trim().trim_end_matches('/');
    let name = host(without_scheme(text)).filter(|name| !name.contains('*'));
    name.ok_or_else(|| "write one name, such as hanabi.example.org".to_owned())
}

fn without_scheme(url: &str) -> &str {
    url.split_once("://").map_or(url, |(_, rest)| rest)
}

fn host(authority: &str) -> Option<String> {
    Some(authority.parse::<Authority>().ok()?.host().trim_end_matches('.').to_ascii_lowercase())
}

pub(super) async fn guard(State(names): State<Arc<[String]>>, request: Request, next: Next) -> Response {
    let Err(error) = check(&names, &request) else { return next.run(request).await };
    let kind = request.headers().get(CONTENT_TYPE).map_or(&[][..], |kind| kind.as_bytes());
    if kind.starts_with(b"application/json") || kind.starts_with(b"application/proto") {
        return super::connect::refused(error);
    }
    let mut response = if kind.starts_with(b"application/grpc") && !kind.starts_with(b"application/grpc-web") {
        Status::from(error.clone()).into_http()
    } else {
        (StatusCode::FORBIDDEN, format!("{error}\n")).into_response()
    };
    let _ = Status::from(error).add_header(response.headers_mut());
    response
}

fn check(names: &[String], request: &Request) -> Result<()> {
    let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    let target = request.uri().authority().map(Authority::as_str).or_else(|| header(HOST));
    // No site can point an address, or `localhost`, anywhere else.
    let fixed = |name: &str| name == "localhost" || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    let refusal = |what: &str, text: &str| {
        let message = format!("this server does not answer {what} {}; see its --allow-host", excerpt(text));
        Err(Refusal::new(ErrorCode::HostForbidden, message))
    };
    if let Some(target) = target
        && !host(target).is_some_and(|name| fixed(&name) || names.contains(&name))
    {
        return refusal("to the name", target);
    }
    if let Some(origin) = header(ORIGIN)
        && !target.is_some_and(|target| target.eq_ignore_ascii_case(without_scheme(origin)))
        && !host(without_scheme(origin)).is_some_and(|name| names.contains(&name))
    {
        return refusal("a page from", origin);
    }
    Ok(())
}
