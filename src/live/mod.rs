//! A client of a hanab.live server, which sits down when a player asks it to.

mod bot;
mod chat;
mod game;
mod lobby;
mod messages;
mod notes;
mod outbox;
mod site;

use std::time::Duration;

use anyhow::{Result, anyhow};
use futures_util::{SinkExt, StreamExt};
use tokio::time::{Instant, interval_at, sleep, sleep_until, timeout};
use tokio_util::sync::CancellationToken;
use tokio_websockets::Message;

pub use bot::{LiveBot, Mover};
pub use game::FinishedGame;
use lobby::SiteLobby;
pub use site::{Account, PASSWORD_VARIABLE, Site};
use site::{SiteError, Socket};

/// A connection that is silent for two of these is taken for lost.
const PING_TIME: Duration = Duration::from_secs(30);
/// In gaps between messages: the first pause before connecting again, and the longest.
const FIRST_PAUSE: u32 = 5;
const LONGEST_PAUSE: u32 = 300;

pub struct Visit {
    pub account: Account,
    pub bot: LiveBot,
    /// The least time between two messages. The pauses after trouble are multiples of it.
    pub gap: Duration,
    /// Cancelled to leave as soon as no game is running.
    pub leaving: CancellationToken,
}

impl Visit {
    /// Plays until it is told to leave, and gives each game to `keep`.
    ///
    /// # Errors
    /// If the first connection fails, if the site refuses the account, or if `keep` fails.
    pub async fn run(self, mut keep: impl FnMut(FinishedGame) -> Result<()>) -> Result<()> {
        let Visit { account, bot, gap, leaving } = self;
        let (mut lobby, mut pause) = (SiteLobby::new(bot, gap), FIRST_PAUSE);
        let mut socket = Ok(account.connect().await?);
        loop {
            let since = Instant::now();
            let ended = match socket {
                Ok(socket) => attend(socket, &mut lobby, &leaving, &mut keep).await,
                Err(error) => Err(error),
            };
            lobby.disconnect();
            lobby.finished.drain(..).try_for_each(&mut keep)?;
            let Err(SiteError::Lost(cause)) = ended else { return Ok(ended?) };
            if leaving.is_cancelled() && lobby.leave() {
                return Ok(());
            }
            pause = if since.elapsed() > gap * LONGEST_PAUSE { FIRST_PAUSE } else { pause };
            eprintln!("No connection to the site: {cause}. Trying again in {:?}.", gap * pause);
            sleep(gap * pause).await;
            (socket, pause) = (account.connect().await, LONGEST_PAUSE.min(2 * pause));
        }
    }
}

/// Runs one connection.
async fn attend(
    mut socket: Socket,
    lobby: &mut SiteLobby,
    leaving: &CancellationToken,
    keep: &mut impl FnMut(FinishedGame) -> Result<()>,
) -> Result<(), SiteError> {
    let (mut pings, mut has_heard) = (interval_at(Instant::now() + PING_TIME, PING_TIME), true);
    pings.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        lobby.finished.drain(..).try_for_each(&mut *keep).map_err(SiteError::Fatal)?;
        if leaving.is_cancelled() && lobby.leave() {
            let _ = timeout(PING_TIME, socket.close()).await;
            return Ok(());
        }
        let outgoing = tokio::select! {
            heard = socket.next() => {
                let heard = heard.ok_or_else(|| SiteError::lost("it was closed"))?.map_err(SiteError::lost)?;
                has_heard = true;
                if let Some((table, message)) = heard.as_text().and_then(messages::parse) {
                    lobby.hear(table, message).map_err(|cause| SiteError::Fatal(anyhow!(cause)))?;
                }
                continue;
            }
            text = lobby.outbox.next() => Message::text(text),
            choice = game::thought(&mut lobby.game) => {
                lobby.make(choice);
                continue;
            }
            () = sleep_until(lobby.due) => {
                lobby.wake();
                continue;
            }
            () = leaving.cancelled(), if !leaving.is_cancelled() => continue,
            _ = pings.tick() => match std::mem::take(&mut has_heard) {
                true => Message::ping(""),
                false => return Err(SiteError::lost("it has gone silent")),
            },
        };
        timeout(PING_TIME, socket.send(outgoing)).await.map_err(SiteError::lost)?.map_err(SiteError::lost)?;
    }
}
