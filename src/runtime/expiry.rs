//! Ending the games that nobody plays any more.

use std::{collections::HashMap, sync::Arc, time::Duration};

use tokio::time::{Instant, sleep};

use super::Runtime;
use crate::store::Abandoner;

/// The longest time between two looks at the games.
const SWEEP_EVERY: Duration = Duration::from_secs(600);

impl Runtime {
    /// Abandons each game that stays at one turn for too long, until the server stops. The clock
    /// starts anew with the process, so that the time a server is down costs nobody a game.
    pub async fn expire_idle_games(self: Arc<Self>) {
        let idle = self.limits.game_idle;
        let mut first_seen: HashMap<(i64, usize), Instant> = HashMap::new();
        while self.stopping.run_until_cancelled(sleep((idle / 4).min(SWEEP_EVERY))).await.is_some() {
            let earlier = std::mem::take(&mut first_seen);
            for access in self.open_tables() {
                let Ok(game) = access.table.game() else { continue };
                let turn = (access.table.record.key, game.table().turn());
                let since = earlier.get(&turn).copied().unwrap_or_else(Instant::now);
                first_seen.insert(turn, since);
                // After a failure, which the store logs, the next sweep tries again.
                if since.elapsed() >= idle && access.abandon_as(Abandoner::Idleness).await.is_ok() {
                    tracing::info!(game = access.table.record.id, "abandoned an idle game");
                }
            }
        }
    }
}
