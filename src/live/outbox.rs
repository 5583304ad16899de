//! Every message leaves through here, one for each gap, since the site bans an address that sends 100 a second.

use std::{collections::VecDeque, future::pending, time::Duration};

use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};

use super::messages::cut;

/// Further replies are dropped, so that a flood of questions is soon forgotten.
const MOST_REPLIES: usize = 16;
const MOST_REPLIES_TO_ONE: usize = 4;

pub struct Outbox {
    pub gap: Duration,
    free_at: Instant,
    commands: VecDeque<(&'static str, Value)>,
    /// They wait for the commands.
    replies: VecDeque<Value>,
}

impl Outbox {
    pub fn new(gap: Duration) -> Outbox {
        Outbox { gap, free_at: Instant::now(), commands: VecDeque::new(), replies: VecDeque::new() }
    }

    pub fn send(&mut self, command: &'static str, table: u64) {
        self.send_with(command, table, json!({}));
    }

    pub fn send_with(&mut self, command: &'static str, table: u64, mut data: Value) {
        data["tableID"] = table.into();
        self.commands.push_back((command, data));
    }

    /// In private.
    pub fn tell(&mut self, player: &str, text: &str) {
        let reply = json!({ "msg": cut(text), "recipient": cut(player), "room": "lobby" });
        let waiting = self.replies.iter().filter(|other| other["recipient"] == reply["recipient"]).count();
        if self.replies.len() < MOST_REPLIES && waiting < MOST_REPLIES_TO_ONE {
            self.replies.push_back(reply);
        }
    }

    pub fn withdraw(&mut self, command: &str) {
        self.commands.retain(|queued| queued.0 != command);
    }

    pub fn clear(&mut self) {
        (self.commands, self.replies) = Default::default();
    }

    /// The commands that have yet to go.
    pub fn backlog(&self) -> usize {
        self.commands.len()
    }

    /// Waits until there is a message, and it may go. Nothing is lost if the wait is dropped.
    pub async fn next(&mut self) -> String {
        sleep_until(self.free_at).await;
        let next = self.commands.pop_front().or_else(|| Some(("chatPM", self.replies.pop_front()?)));
        let Some((command, data)) = next else { return pending().await };
        self.free_at = Instant::now() + self.gap;
        format!("{command} {data}")
    }
}
