//! What players type to a bot, in the words that other bots on the site have taught them.

use crate::{agent::conventions::h_group::LEVEL, text::fold};

pub const HELP: &str = "Send me /join to seat me at your table, or /join PASSWORD; /leave to send me away; /settings 5 \
    for H-Group level 5. In the table's chat, /setall 5 and /leaveall do the same.";

pub enum ChatCommand {
    /// With the table's password.
    Join(String),
    Leave,
    ShowLevel,
    /// One of the values of [`LEVEL`], if what was typed is one.
    SetLevel(Option<&'static str>),
    Help,
}

impl ChatCommand {
    /// Only a command gets an answer, and no answer is a command, so two bots cannot keep each other talking.
    pub fn parse(line: &str, is_private: bool) -> Option<ChatCommand> {
        let (word, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        Some(match (word.strip_prefix('/')?.to_lowercase().as_str(), is_private) {
            ("join", true) => ChatCommand::Join(unescaped(rest.trim())),
            ("leave", true) | ("leaveall", _) => ChatCommand::Leave,
            ("settings" | "level", true) | ("setall", _) => match fold(rest).replace("level", "").as_str() {
                "" | "hgroup" => ChatCommand::ShowLevel,
                words => ChatCommand::SetLevel(level(words.trim_start_matches("hgroup"))),
            },
            (_, true) => ChatCommand::Help,
            (_, false) => return None,
        })
    }
}

pub fn level(text: &str) -> Option<&'static str> {
    LEVEL.values.iter().copied().find(|&level| level == text)
}

/// The site escapes these five in every line of chat.
fn unescaped(text: &str) -> String {
    let escapes = [("&lt;", "<"), ("&gt;", ">"), ("&#39;", "'"), ("&#34;", "\""), ("&amp;", "&")];
    escapes.iter().fold(text.to_owned(), |text, (escape, sign)| text.replace(escape, sign))
}
