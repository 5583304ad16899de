//! A Rust client: a connection to a server, and whole games played over it.

mod bot;
mod evaluation;

use std::time::Duration;

use tonic::{
    Status,
    transport::{Channel, ClientTlsConfig, Endpoint},
};

use crate::{
    text::excerpt,
    wire::{
        REASON_KEY,
        pb::{
            advisor_service_client::AdvisorServiceClient, arena_service_client::ArenaServiceClient,
            game_service_client::GameServiceClient,
        },
    },
};

pub use bot::run_bot;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("{0} is not a server's address; write host:port, or a URL such as https://host:port")]
    Address(String),
    #[error("cannot reach a server at {address}: {cause}; start one with `hanabi serve`")]
    Unreachable { address: String, cause: String },
    #[error("{}", describe(.0))]
    Refused(Status),
    #[error("the server's reply makes no sense")]
    Reply(#[from] crate::runtime::Error),
}

impl From<Status> for ClientError {
    fn from(status: Status) -> Self {
        Self::Refused(status)
    }
}

fn describe(status: &Status) -> String {
    match reason(status) {
        Some(_) => status.message().to_owned(),
        None => format!("the call to the server failed ({:?}): {}", status.code(), status.message()),
    }
}

/// The machine-readable reason of a refusal, such as `ILLEGAL_MOVE`.
pub fn reason(status: &Status) -> Option<&str> {
    status.metadata().get(REASON_KEY)?.to_str().ok()
}

/// One connection, which clones share.
#[derive(Clone)]
pub struct Client {
    channel: Channel,
}

impl Client {
    /// Connects to `host:port` or a URL.
    pub async fn connect(address: &str) -> Result<Self, ClientError> {
        let address = address.trim();
        let url = if address.contains("://") { address.to_owned() } else { format!("http://{address}") };
        let unreachable = |error: tonic::transport::Error| ClientError::Unreachable {
            address: excerpt(address),
            cause: anyhow::Error::new(error).root_cause().to_string(),
        };
        let mut endpoint = Endpoint::from_shared(url).map_err(|_| ClientError::Address(excerpt(address)))?;
        if endpoint.uri().scheme_str() == Some("https") {
            endpoint = endpoint.tls_config(ClientTlsConfig::new().with_native_roots()).map_err(unreachable)?;
        }
        Ok(Self { channel: endpoint.connect_timeout(CONNECT_TIMEOUT).connect().await.map_err(unreachable)? })
    }

    pub fn channel(&self) -> Channel {
        self.channel.clone()
    }

    pub fn games(&self) -> GameServiceClient<Channel> {
        GameServiceClient::new(self.channel())
    }

    pub fn arena(&self) -> ArenaServiceClient<Channel> {
        ArenaServiceClient::new(self.channel())
    }

    pub fn advisor(&self) -> AdvisorServiceClient<Channel> {
        AdvisorServiceClient::new(self.channel())
    }
}
