//! A site's address, its login and its websocket.

use std::{fmt, net::IpAddr, str::FromStr, time::Duration};

use anyhow::anyhow;
use http_body_util::{BodyExt, Limited};
use hyper::{
    Request, StatusCode, Uri,
    client::conn::http1,
    header::{CONTENT_TYPE, COOKIE, HOST, HeaderValue, SET_COOKIE},
};
use hyper_util::rt::TokioIo;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tokio::{net::TcpStream, time::timeout};
use tokio_util::task::AbortOnDropHandle;
use tokio_websockets::{ClientBuilder, Connector, Limits, MaybeTlsStream, WebSocketStream};

use super::messages::quoted;

pub const PASSWORD_VARIABLE: &str = "HANABI_LIVE_PASSWORD";
const SESSION_COOKIE: &str = "hanabi.sid=";
const CONNECT_TIME: Duration = Duration::from_secs(30);
/// The longest message is the list of tables, at about 1 kB each.
const MOST_BYTES: usize = 4 << 20;

pub type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

#[derive(Debug, thiserror::Error)]
pub enum SiteError {
    /// Worth another try.
    #[error("cannot reach the site: {0}; check --site, which is https unless it starts with http://")]
    Lost(String),
    #[error(transparent)]
    Fatal(anyhow::Error),
}

impl SiteError {
    pub fn lost(cause: impl fmt::Display) -> SiteError {
        SiteError::Lost(cause.to_string())
    }
}

#[derive(Clone)]
pub struct Site {
    is_secure: bool,
    /// As in a URL, with any port.
    authority: String,
    host: String,
    port: u16,
}

impl Site {
    /// Whether the password would cross a network unencrypted.
    pub fn is_exposed(&self) -> bool {
        !self.is_secure && self.host != "localhost" && !self.host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }

    async fn open(&self) -> anyhow::Result<MaybeTlsStream<TcpStream>> {
        let stream = TcpStream::connect((self.host.as_str(), self.port)).await?;
        stream.set_nodelay(true)?;
        let connector = if self.is_secure { Connector::new()? } else { Connector::Plain };
        Ok(connector.wrap(&self.host, stream).await?)
    }
}

impl FromStr for Site {
    type Err = String;

    /// No message repeats the text, which may hold a password.
    fn from_str(text: &str) -> Result<Site, String> {
        let wrong = || "--site is no address of a site; write one such as https://example.org".to_owned();
        let (scheme, rest) = text.trim().split_once("://").unwrap_or(("https", text.trim()));
        let is_secure = match scheme.to_lowercase().as_str() {
            "https" | "wss" => true,
            "http" | "ws" => false,
            _ => return Err(wrong()),
        };
        let uri: Uri = format!("http://{rest}").parse().map_err(|_| wrong())?;
        let authority = uri.authority().filter(|it| !it.host().is_empty()).ok_or_else(wrong)?;
        let port = match authority.port_u16() {
            _ if rest.contains('@') => {
                return Err(format!("--site holds a login; give --user, and the password in {PASSWORD_VARIABLE}"));
            }
            Some(port) => port,
            None if authority.as_str() != authority.host() => return Err(wrong()),
            None if is_secure => 443,
            None => 80,
        };
        let host = authority.host().trim_matches(['[', ']']).to_owned();
        Ok(Site { is_secure, authority: authority.to_string(), host, port })
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}", if self.is_secure { "https" } else { "http" }, self.authority)
    }
}

pub struct Account {
    pub site: Site,
    pub user: String,
    pub password: String,
}

impl Account {
    pub(super) async fn connect(&self) -> Result<Socket, SiteError> {
        let connected = timeout(CONNECT_TIME, async { self.open_socket(self.log_in().await?).await }).await;
        connected.map_err(SiteError::lost)?.map_err(|error| error.downcast().unwrap_or_else(SiteError::lost))
    }

    /// Gives the session's cookie.
    async fn log_in(&self) -> anyhow::Result<HeaderValue> {
        let (mut sender, connection) = http1::handshake(TokioIo::new(self.site.open().await?)).await?;
        let _driven = AbortOnDropHandle::new(tokio::spawn(connection));
        let [user, password] = [&self.user, &self.password].map(|text| utf8_percent_encode(text, NON_ALPHANUMERIC));
        let request = Request::post("/login")
            .header(HOST, &self.site.authority)
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
            .body(format!("username={user}&password={password}&version=bot"))?;
        let (reply, body) = sender.send_request(request).await?.into_parts();
        if reply.status == StatusCode::UNAUTHORIZED {
            let body = Limited::new(body, MOST_BYTES).collect().await.map(|body| body.to_bytes()).unwrap_or_default();
            let cause = quoted(&String::from_utf8_lossy(&body));
            let refusal = anyhow!("the site refuses the login: {cause}; check --user and {PASSWORD_VARIABLE}");
            return Err(SiteError::Fatal(refusal).into());
        }
        let cookies = reply.headers.get_all(SET_COOKIE);
        let cookie = cookies
            .iter()
            .filter_map(|it| it.to_str().ok()?.split(';').next())
            .rfind(|it| it.starts_with(SESSION_COOKIE));
        Ok(cookie.ok_or_else(|| anyhow!("its login answers with {} and no session", reply.status))?.parse()?)
    }

    async fn open_socket(&self, cookie: HeaderValue) -> anyhow::Result<Socket> {
        let builder = ClientBuilder::new().uri(&format!("ws://{}/ws", self.site.authority))?;
        let builder = builder.limits(Limits::default().max_payload_len(Some(MOST_BYTES))).add_header(COOKIE, cookie)?;
        Ok(builder.connect_on(self.site.open().await?).await?.0)
    }
}
