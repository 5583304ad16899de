//! What the site sends. Only the fields listed here are kept, so a game's seed and a table's name, which may hold the
//! seed, go no further.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::text::printable;

/// The most that the site keeps of a note or of a line of chat.
pub const TEXT_BYTES: usize = 300;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum SiteMessage {
    Welcome {
        username: String,
        #[serde(rename = "userID")]
        user_id: Option<u64>,
        playing_at_tables: Option<Vec<u64>>,
    },
    Warning {
        warning: String,
    },
    Error {
        error: String,
    },
    Chat(ChatLine),
    TableList(Vec<SiteTable>),
    Table(SiteTable),
    TableGone {},
    Joined {},
    /// An unstarted table of ours has changed.
    Game {
        owner: u64,
    },
    Left {},
    Boot {},
    TableStart {},
    Init(GameStart),
    GameActionList {
        list: Vec<Value>,
    },
    GameAction {
        action: Value,
    },
    NoteListPlayer {
        notes: Vec<String>,
    },
    Clock {
        times: Vec<i64>,
        active_player_index: i64,
    },
    Pause {
        active: bool,
    },
    CardIdentities {
        card_identities: Vec<Value>,
    },
    FinishOngoingGame(GameFinish),
    Spectators {
        spectators: Vec<Spectator>,
    },
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ChatLine {
    pub msg: String,
    pub who: String,
    /// Empty unless it is private.
    pub recipient: String,
    pub room: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SiteTable {
    pub id: u64,
    pub players: Vec<String>,
    pub running: bool,
    pub shared_replay: bool,
    pub options: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GameStart {
    pub player_names: Vec<String>,
    pub our_player_index: usize,
    pub options: Value,
    #[serde(default)]
    pub paused: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GameFinish {
    #[serde(rename = "databaseID")]
    pub id: Option<u64>,
    #[serde(rename = "sharedReplayLeader")]
    pub leader: String,
}

#[derive(Deserialize)]
pub struct Spectator {
    pub name: String,
}

/// A message with the table that it is about. `None` for one that is unknown or malformed.
pub fn parse(text: &str) -> Option<(Option<u64>, SiteMessage)> {
    let (command, data) = text.split_once(' ')?;
    let data: Value = serde_json::from_str(data).ok()?;
    let table = data["tableID"].as_u64().or(data["TableID"].as_u64());
    Some((table, serde_json::from_value(json!({ command: data })).ok()?))
}

/// As much of `text` as the site keeps, on one line.
pub fn cut(text: &str) -> String {
    let line = Vec::from_iter(text.split_whitespace()).join(" ");
    line[..line.floor_char_boundary(TEXT_BYTES)].to_owned()
}

/// The site's words, for a terminal.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(&cut(text)))
}
