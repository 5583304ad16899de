//! A Rust client: a connection to a server, and whole games played over it.

mod bot;
mod evaluation;
mod lines;
mod log;
mod profiles;
mod relay;
mod retry;
mod trust;

use std::{env, sync::Arc, time::Duration};

use tonic::{
    Request, Status,
    metadata::AsciiMetadataValue,
    service::{Interceptor, interceptor::InterceptedService},
    transport::{Channel, ClientTlsConfig, Endpoint, Uri},
};

use crate::{
    text::excerpt,
    wire::{
        REASON_KEY,
        pb::{
            admin_service_client::AdminServiceClient, advisor_service_client::AdvisorServiceClient,
            arena_service_client::ArenaServiceClient, env_service_client::EnvServiceClient,
            game_service_client::GameServiceClient, profile_service_client::ProfileServiceClient,
        },
    },
};

pub use bot::run_bot;
pub use lines::{LinePipes, LinesEnd};
pub use log::ProgramLog;
pub use relay::ProgramRun;
pub use retry::Patience;
use trust::{AUTHORITY_VARIABLE, FileVerifier};

pub const KEY_VARIABLE: &str = "HANABI_API_KEY";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Pings find a server that has gone without a word, and keep routers from forgetting the connection.
const PING_INTERVAL: Duration = Duration::from_secs(15);
const PING_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("{0} is not a server's address; write host:port, or a URL such as https://host:port")]
    Address(String),
    #[error("cannot reach a server at {address}: {cause}; {}", remedy(.cause))]
    Unreachable { address: String, cause: String },
    #[error("{KEY_VARIABLE} holds a character that no key has; copy the key again")]
    Key,
    #[error("cannot read the file that {AUTHORITY_VARIABLE} names: {0}")]
    Authority(String),
    #[error("{}", describe(.0))]
    Refused(Status),
    #[error(transparent)]
    Agent(#[from] crate::agent::AgentError),
    #[error("the server's reply makes no sense")]
    Reply(#[from] crate::request::Refusal),
}

impl From<Status> for ClientError {
    fn from(status: Status) -> Self {
        Self::Refused(status)
    }
}

fn remedy(cause: &str) -> &'static str {
    if cause.contains("certificate") {
        "use a name that it holds, and set HANABI_TLS_CA to its PEM file or its issuer's"
    } else if cause.contains("corrupt message") {
        "if it speaks no TLS, leave out `https://`"
    } else {
        "start one with `hanabi serve`"
    }
}

fn describe(status: &Status) -> String {
    let failed = format!("the call to the server failed ({:?}): {}", status.code(), status.message());
    match (reason(status), std::error::Error::source(status)) {
        (Some(_), _) => status.message().to_owned(),
        // Only a status that the connection caused has a source.
        (None, Some(_)) => format!("{failed}; it may have stopped, or need `https://` before its address"),
        (None, None) => failed,
    }
}

/// The machine-readable reason of a refusal, such as `ILLEGAL_MOVE`.
pub fn reason(status: &Status) -> Option<&str> {
    status.metadata().get(REASON_KEY)?.to_str().ok()
}

/// A server, and the API key for it.
#[derive(Clone)]
pub struct Target {
    /// `host:port` or a URL.
    pub address: String,
    pub key: Option<String>,
}

impl Target {
    /// With the key from the environment, if there is one.
    pub fn new(address: &str) -> Self {
        Self { address: address.to_owned(), key: env::var(KEY_VARIABLE).ok() }
    }

    pub async fn connect(&self) -> Result<Client, ClientError> {
        let address = self.address.trim();
        let unreachable = |error: tonic::transport::Error| ClientError::Unreachable {
            address: excerpt(address),
            cause: anyhow::Error::new(error).root_cause().to_string(),
        };
        let mut endpoint = endpoint(address)?.http2_keep_alive_interval(PING_INTERVAL).keep_alive_timeout(PING_TIMEOUT);
        if endpoint.uri().scheme_str() == Some("https") {
            let secured = match FileVerifier::from_environment()? {
                Some(verifier) => endpoint.tls_config_with_verifier(ClientTlsConfig::new(), Arc::new(verifier)),
                None => endpoint.tls_config(ClientTlsConfig::new().with_native_roots()),
            };
            endpoint = secured.map_err(unreachable)?;
        }
        let key = self.key.as_deref().map(str::trim).filter(|key| !key.is_empty());
        let bearer = Bearer(key.map(header).transpose()?);
        Ok(Client { channel: endpoint.connect_timeout(CONNECT_TIMEOUT).connect().await.map_err(unreachable)?, bearer })
    }
}

pub fn endpoint(address: &str) -> Result<Endpoint, ClientError> {
    let is_url = address.contains("://");
    let endpoint = Endpoint::from_shared(if is_url { address.to_owned() } else { format!("http://{address}") });
    // A port that is missing or mistyped would be taken for the scheme's own.
    let is_whole = |uri: &Uri| uri.port().is_some() || (is_url && uri.authority().is_some_and(|it| it == it.host()));
    endpoint.ok().filter(|it| is_whole(it.uri())).ok_or_else(|| ClientError::Address(excerpt(address)))
}

fn header(key: &str) -> Result<AsciiMetadataValue, ClientError> {
    let mut value = AsciiMetadataValue::try_from(format!("Bearer {key}")).map_err(|_| ClientError::Key)?;
    value.set_sensitive(true);
    Ok(value)
}

/// Adds the key to each call.
#[derive(Clone)]
pub struct Bearer(Option<AsciiMetadataValue>);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(value) = &self.0 {
            request.metadata_mut().insert("authorization", value.clone());
        }
        Ok(request)
    }
}

pub type KeyedChannel = InterceptedService<Channel, Bearer>;

/// One connection, which clones share.
#[derive(Clone)]
pub struct Client {
    channel: Channel,
    bearer: Bearer,
}

impl Client {
    /// Connects to `host:port` or a URL, with the key from the environment.
    pub async fn connect(address: &str) -> Result<Self, ClientError> {
        Target::new(address).connect().await
    }

    /// The bare connection, whose calls carry no key.
    pub fn channel(&self) -> Channel {
        self.channel.clone()
    }

    fn keyed(&self) -> KeyedChannel {
        InterceptedService::new(self.channel(), self.bearer.clone())
    }

    pub fn games(&self) -> GameServiceClient<KeyedChannel> {
        GameServiceClient::new(self.keyed())
    }

    pub fn arena(&self) -> ArenaServiceClient<KeyedChannel> {
        ArenaServiceClient::new(self.keyed()).max_decoding_message_size(usize::MAX)
    }

    pub fn advisor(&self) -> AdvisorServiceClient<KeyedChannel> {
        AdvisorServiceClient::new(self.keyed()).max_decoding_message_size(usize::MAX)
    }

    pub fn envs(&self) -> EnvServiceClient<KeyedChannel> {
        EnvServiceClient::new(self.keyed()).max_decoding_message_size(usize::MAX)
    }

    pub fn profiles(&self) -> ProfileServiceClient<KeyedChannel> {
        ProfileServiceClient::new(self.keyed()).max_decoding_message_size(usize::MAX)
    }

    pub fn admin(&self) -> AdminServiceClient<KeyedChannel> {
        AdminServiceClient::new(self.keyed())
    }
}
