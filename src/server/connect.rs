//! Unary calls as plain HTTP, by the Connect protocol. Each passes the gate as it is, and then becomes a gRPC call.

use std::{collections::HashMap, sync::Arc};

use axum::{
    body::{Body, Bytes},
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, Uri, Version, header::CONTENT_TYPE},
    middleware::Next,
    response::Response,
};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use connectrpc::{
    CodecFormat, ConnectError, ConnectRpcService, Dispatcher, EncodedResponse, ErrorDetail, Payload, Protocol,
    RequestContext,
    dispatcher::{self, RequestStream, StreamingResult, UnaryResult},
};
use http_body_util::BodyExt;
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, FieldDescriptor, Kind, MessageDescriptor, MethodDescriptor};
use serde_json::json;
use serde_path_to_error::{Path, Segment};
use tonic::{Code, Status};
use tower::ServiceExt;

use super::room::{self, PREFIX_BYTES};
use crate::{
    request::{ErrorCode, Refusal, Result},
    runtime::Runtime,
    text::fold,
    wire::{DESCRIPTORS, REASON_KEY},
};

pub struct PlainCalls {
    runtime: Arc<Runtime>,
    /// By path.
    unary: HashMap<String, MethodDescriptor>,
}

impl PlainCalls {
    pub fn new(runtime: Arc<Runtime>) -> anyhow::Result<Self> {
        let mut pool = DescriptorPool::decode(DESCRIPTORS)?;
        pool.decode_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)?;
        let methods = pool.services().flat_map(|service| Vec::from_iter(service.methods()));
        let unary = methods.filter(|it| !it.is_client_streaming() && !it.is_server_streaming());
        let unary = unary.map(|it| (format!("/{}/{}", it.parent_service().full_name(), it.name()), it)).collect();
        Ok(Self { runtime, unary })
    }
}

/// Whether a call is neither gRPC nor gRPC-Web.
pub fn is_plain(headers: &HeaderMap) -> bool {
    headers.get(CONTENT_TYPE).is_none_or(|kind| !kind.as_bytes().starts_with(b"application/grpc"))
}

/// The layer for gRPC-Web refuses every other request in HTTP/1.
pub async fn let_through(mut request: Request) -> Request {
    if is_plain(request.headers()) {
        *request.version_mut() = Version::HTTP_2;
    }
    request
}

/// A refusal as JSON, with its HTTP status.
pub fn refused(error: impl Into<Status>) -> Response {
    response(translated(&error.into()))
}

fn response(error: ConnectError) -> Response {
    error.into_http_response(&HeaderMap::new()).map(Body::new)
}

fn translated(status: &Status) -> ConnectError {
    let code = connectrpc::ErrorCode::from_grpc_code(status.code() as u32).unwrap_or(connectrpc::ErrorCode::Unknown);
    let mut error = ConnectError::new(code, status.message());
    let reason = status.metadata().as_ref().get(REASON_KEY);
    if let Some(reason) = reason {
        error.response_headers_mut().insert(REASON_KEY, reason.clone());
    }
    for detail in tonic_types::pb::Status::decode(status.details()).unwrap_or_default().details {
        error = error.with_detail(ErrorDetail {
            type_url: detail.type_url.rsplit('/').next().unwrap_or_default().to_owned(),
            value: Some(BASE64_STANDARD_NO_PAD.encode(detail.value)),
            debug: reason.and_then(|it| Some(json!({ "reason": it.to_str().ok()? }))),
        });
    }
    error
}

pub async fn answer(State(calls): State<Arc<PlainCalls>>, request: Request, next: Next) -> Response {
    if !is_plain(request.headers()) {
        return next.run(request).await;
    }
    let Some(method) = calls.unary.get(request.uri().path()).cloned() else {
        let message = match calls.unary.keys().find(|it| fold(it) == fold(request.uri().path())) {
            Some(meant) => format!("there is no such unary call; did you mean `{meant}`?"),
            None => "there is no such unary call; a stream needs gRPC or gRPC-Web".to_owned(),
        };
        return response(ConnectError::unimplemented(message).with_http_status(StatusCode::NOT_FOUND));
    };
    if Protocol::detect(request.headers()).is_none_or(|it| it.is_streaming) {
        let message = "send a POST with the header `Content-Type: application/json`, or `application/proto`";
        return response(ConnectError::unsupported_media_type(message));
    }
    let bytes = room::limit(&calls.runtime.limits, request.uri().path()).bytes;
    let limits = connectrpc::Limits::default().with_max_request_body_size(bytes).with_max_message_size(bytes);
    let call = PlainCall { method, uri: request.uri().clone(), next };
    let Ok(reply) = ConnectRpcService::new(call).with_limits(limits).oneshot(request).await;
    let mut reply = reply.map(Body::new);
    // The library itself refuses a body that gave no length, once it has passed the limit.
    if reply.status() == StatusCode::TOO_MANY_REQUESTS {
        reply.headers_mut().entry(REASON_KEY).or_insert(HeaderValue::from_static(ErrorCode::LimitExceeded.name()));
    }
    reply
}

#[derive(Clone)]
struct PlainCall {
    method: MethodDescriptor,
    uri: Uri,
    next: Next,
}

impl PlainCall {
    async fn forward(
        self,
        context: RequestContext,
        mut message: Bytes,
        is_json: bool,
    ) -> std::result::Result<Bytes, Status> {
        let (input, output) = (self.method.input(), self.method.output());
        if is_json {
            message = aside(move || from_json(input, &message)).await?;
        }
        let mut request =
            Request::new(Body::from([&[0][..], &(message.len() as u32).to_be_bytes(), &message].concat()));
        (*request.uri_mut(), *request.extensions_mut()) = (self.uri, context.extensions().clone());
        request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));

        let (head, body) = self.next.run(request).await.into_parts();
        let body = body.collect().await.map_err(Refusal::internal)?;
        let status = Status::from_header_map(body.trailers().unwrap_or(&head.headers));
        if let Some(failure) = status.filter(|it| it.code() != Code::Ok) {
            return Err(failure);
        }
        let framed = body.to_bytes();
        let reply = framed.slice(PREFIX_BYTES.min(framed.len())..);
        Ok(if is_json { aside(move || to_json(output, reply)).await? } else { reply })
    }
}

/// Megabytes of JSON would hold up the other calls of this thread.
async fn aside(work: impl FnOnce() -> Result<Bytes> + Send + 'static) -> Result<Bytes> {
    tokio::task::spawn_blocking(work).await.map_err(Refusal::internal)?
}

fn from_json(kind: MessageDescriptor, text: &[u8]) -> Result<Bytes> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii_end();
    let mut json = serde_json::Deserializer::from_slice(if text.is_empty() { b"{}" } else { text });
    let mut place = serde_path_to_error::Track::new();
    let read = DynamicMessage::deserialize(kind.clone(), serde_path_to_error::Deserializer::new(&mut json, &mut place));
    read.and_then(|message| json.end().map(|()| message.encode_to_vec().into())).map_err(|cause| {
        let path = place.path();
        let at = if path.iter().len() > 0 { format!(" at `{path}`") } else { String::new() };
        let wanted = if cause.is_data() { format!(". {}", wanted_at(&kind, &path)) } else { String::new() };
        Refusal::new(ErrorCode::InvalidRequest, format!("the JSON is no {}{at}: {cause}{wanted}", kind.name()))
    })
}

/// Says what belongs at a place: a message's fields, or else a field's type and its comment in the protocol.
fn wanted_at(request: &MessageDescriptor, path: &Path) -> String {
    let mut message = request.clone();
    for key in path.iter().filter_map(|it| if let Segment::Map { key } = it { Some(key) } else { None }) {
        let Some(field) = message.get_field_by_json_name(key).or_else(|| message.get_field_by_name(key)) else { break };
        let Kind::Message(inner) = field.kind() else { return described(&field) };
        message = inner;
    }
    let fields = Vec::from_iter(message.fields().map(|it| format!("`{}`", it.json_name())));
    format!("{} is an object, with the fields {}", message.name(), fields.join(", "))
}

fn described(field: &FieldDescriptor) -> String {
    let (file, list) = (field.parent_file(), if field.is_list() { "a list of " } else { "" });
    let mut places = file.file_descriptor_proto().source_code_info.iter().flat_map(|it| &it.location);
    let comment = places.find(|it| it.path == field.path()).map_or("", |it| it.leading_comments());
    let comment = Vec::from_iter(comment.split_whitespace()).join(" ");
    format!("The type of `{}` is {list}{:?}. {comment}", field.json_name(), field.kind())
}

fn to_json(kind: MessageDescriptor, reply: Bytes) -> Result<Bytes> {
    let message = DynamicMessage::decode(kind, reply).map_err(Refusal::internal)?;
    serde_json::to_vec(&message).map(Bytes::from).map_err(Refusal::internal)
}

impl Dispatcher for PlainCall {
    fn lookup(&self, _: &str) -> Option<dispatcher::MethodDescriptor> {
        Some(dispatcher::MethodDescriptor::unary(false))
    }

    fn call_unary(&self, _: &str, context: RequestContext, request: Payload, format: CodecFormat) -> UnaryResult {
        let reply = self.clone().forward(context, request.bytes().clone(), format == CodecFormat::Json);
        Box::pin(async { reply.await.map(|it| EncodedResponse::new(it.into())).map_err(|status| translated(&status)) })
    }

    fn call_server_streaming(&self, path: &str, _: RequestContext, _: Bytes, _: CodecFormat) -> StreamingResult {
        dispatcher::unimplemented_streaming(path)
    }

    fn call_client_streaming(&self, path: &str, _: RequestContext, _: RequestStream, _: CodecFormat) -> UnaryResult {
        dispatcher::unimplemented_unary(path)
    }

    fn call_bidi_streaming(&self, path: &str, _: RequestContext, _: RequestStream, _: CodecFormat) -> StreamingResult {
        dispatcher::unimplemented_streaming(path)
    }
}
