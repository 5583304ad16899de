//! Which table the bot is at, and what it answers to players. It sits at one table at a time.

use std::{collections::BTreeMap, time::Duration};

use serde_json::json;
use tokio::time::Instant;

use super::{
    bot::LiveBot,
    chat::{ChatCommand, HELP},
    game::{FinishedGame, SiteGame, Thought},
    messages::{ChatLine, GameStart, SiteMessage, SiteTable, cut, quoted},
    outbox::Outbox,
};
use crate::{
    agent::conventions::h_group::LEVEL,
    formats::hanab_live::table_options,
    text::{excerpt, printable},
};

/// After so many gaps between messages with no progress, it asks again or gives up.
const QUIET_GAPS: u32 = 50;
/// Or a player who sends it in and out could pile up commands without end.
const MOST_BACKLOG: usize = 3;
/// The players whose level is remembered.
const MOST_LEVELS: usize = 1000;
/// In the error with which the site ends the earlier of two connections.
const SECOND_LOGIN: &str = "somewhere else";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Whereabouts {
    Lobby,
    /// It has asked for a seat, or for its old one.
    Arriving(u64),
    Seated(u64),
    Starting(u64),
    Playing(u64),
    /// It stays with the replay's leader, whose Restart button needs every player there.
    Replay(u64),
}

struct Invitation {
    player: String,
    password: String,
}

pub struct SiteLobby {
    pub outbox: Outbox,
    /// It outlasts a connection.
    pub game: Option<SiteGame>,
    pub finished: Vec<FinishedGame>,
    /// When to [`SiteLobby::wake`] it.
    pub due: Instant,
    bot: LiveBot,
    name: String,
    user_id: Option<u64>,
    tables: BTreeMap<u64, SiteTable>,
    place: Whereabouts,
    /// Until its game starts, since a lost connection also loses the seat.
    invitation: Option<Invitation>,
    /// Running games of this account that it has yet to return to.
    unattended: Vec<u64>,
    replay_leader: String,
    /// What players have set, newest first.
    levels: Vec<(String, &'static str)>,
}

impl SiteLobby {
    pub fn new(bot: LiveBot, gap: Duration) -> SiteLobby {
        SiteLobby {
            outbox: Outbox::new(gap),
            game: None,
            finished: Vec::new(),
            due: Instant::now(),
            bot,
            name: String::new(),
            user_id: None,
            tables: BTreeMap::new(),
            place: Whereabouts::Lobby,
            invitation: None,
            unattended: Vec::new(),
            replay_leader: String::new(),
            levels: Vec::new(),
        }
    }

    fn table(&self) -> Option<u64> {
        use Whereabouts::*;
        match self.place {
            Lobby => None,
            Arriving(table) | Seated(table) | Starting(table) | Playing(table) | Replay(table) => Some(table),
        }
    }

    fn go(&mut self, place: Whereabouts) {
        (self.place, self.due) = (place, Instant::now() + self.outbox.gap * QUIET_GAPS);
    }

    /// # Errors
    /// If another login has taken the account. Connecting again would start a tug of war.
    pub fn hear(&mut self, table: Option<u64>, message: SiteMessage) -> Result<(), String> {
        use Whereabouts::*;
        let is_here = table.is_some() && table == self.table();
        if let (SiteMessage::TableGone {}, Some(table)) = (&message, table) {
            self.tables.remove(&table);
        }
        match (message, self.place, table) {
            (SiteMessage::Welcome { username, user_id, playing_at_tables }, ..) => {
                eprintln!("Logged in. To seat it, a player types: /pm {} /join", printable(&cut(&username)));
                (self.name, self.user_id, self.unattended) = (username, user_id, playing_at_tables.unwrap_or_default());
                self.resume();
            }
            (SiteMessage::Error { error }, ..) if error.contains(SECOND_LOGIN) => {
                return Err("this account has logged in elsewhere; give each bot a --user of its own".to_owned());
            }
            (SiteMessage::Warning { warning: words } | SiteMessage::Error { error: words }, ..) => self.warned(&words),
            (SiteMessage::Chat(line), ..) => self.answer(line),
            (SiteMessage::TableList(tables), ..) => {
                self.tables = tables.into_iter().map(|table| (table.id, table)).collect();
                if let Some(Invitation { player, password }) = self.invitation.take_if(|_| self.place == Lobby) {
                    self.join(player, password);
                }
            }
            (SiteMessage::Table(changed), ..) => {
                self.tables.insert(changed.id, changed);
                self.check_seat();
            }
            (SiteMessage::Joined {}, Lobby | Arriving(_) | Replay(_), Some(table)) => {
                eprintln!("Seated at table {table}.");
                self.go(Seated(table));
                self.check_seat();
            }
            (SiteMessage::TableStart {}, Lobby | Arriving(_) | Seated(_) | Replay(_), Some(table)) => {
                self.invitation = None;
                self.outbox.send("getGameInfo1", table);
                self.go(Starting(table));
            }
            (SiteMessage::Init(start), Starting(table), _) => self.start(table, &start),
            _ if !is_here => {}
            // The people have left, and a table that it owns would never start.
            (SiteMessage::Game { owner }, Seated(_), _) if Some(owner) == self.user_id => self.get_up(),
            (SiteMessage::Spectators { spectators }, Replay(_), _)
                if spectators.iter().all(|it| it.name != self.replay_leader) =>
            {
                self.get_up()
            }
            (SiteMessage::Left {} | SiteMessage::TableGone {}, Seated(_) | Starting(_) | Replay(_), _)
            | (SiteMessage::Boot {}, ..) => self.move_on(),
            (message, Playing(table), _) => self.follow(table, message),
            _ => {}
        }
        Ok(())
    }

    fn warned(&mut self, words: &str) {
        eprintln!("The site says: {}", quoted(words));
        match (self.place, &mut self.game) {
            (Whereabouts::Playing(_), Some(game)) => game.warned(&mut self.outbox),
            (Whereabouts::Arriving(_), _) if self.outbox.backlog() == 0 => {
                self.tell_host(&format!("I could not join. The site says: {words}"));
                self.move_on();
            }
            _ => {}
        }
    }

    /// Nothing has happened for a while.
    pub fn wake(&mut self) {
        self.go(self.place);
        match (self.place, &mut self.game) {
            (Whereabouts::Arriving(_), _) => self.move_on(),
            (Whereabouts::Starting(table), _) => self.outbox.send("getGameInfo1", table),
            (Whereabouts::Playing(_), Some(game)) if !game.is_over() => game.wake(&mut self.outbox),
            (Whereabouts::Playing(_), _) => self.get_up(),
            _ => {}
        }
    }

    pub fn make(&mut self, thought: Thought) {
        if let Some(game) = &mut self.game {
            game.make(thought, &mut self.outbox);
        }
        self.go(self.place);
    }

    pub fn disconnect(&mut self) {
        if self.game.as_ref().is_some_and(SiteGame::is_over) {
            self.conclude();
        }
        self.game.iter_mut().for_each(SiteGame::suspend);
        self.outbox.clear();
        self.go(Whereabouts::Lobby);
    }

    /// Gets up unless a game is running, and says whether the connection may now be closed.
    pub fn leave(&mut self) -> bool {
        self.unattended.clear();
        if self.game.is_none() {
            self.get_up();
        }
        self.game.is_none() && self.outbox.backlog() == 0
    }

    /// Returns to a running game, the one that it was playing first.
    fn resume(&mut self) {
        let own = self.game.as_ref().and_then(|game| self.unattended.iter().position(|&table| table == game.table));
        if own.is_none() {
            self.conclude();
        }
        if self.unattended.is_empty() {
            return self.go(Whereabouts::Lobby);
        }
        let table = self.unattended.remove(own.unwrap_or_default());
        self.outbox.send("tableReattend", table);
        self.go(Whereabouts::Arriving(table));
    }

    /// It is no longer at its table.
    fn move_on(&mut self) {
        self.invitation = None;
        self.resume();
    }

    fn get_up(&mut self) {
        let Some(table) = self.table() else { return };
        let is_unstarted = matches!(self.place, Whereabouts::Arriving(_) | Whereabouts::Seated(_));
        self.outbox.send(if is_unstarted { "tableLeave" } else { "tableUnattend" }, table);
        eprintln!("Leaving table {table}.");
        self.move_on();
    }

    fn conclude(&mut self) {
        match self.game.take().map(SiteGame::conclude) {
            Some(Ok(finished)) => self.finished.push(finished),
            Some(Err(cause)) => eprintln!("The game cannot be saved: {cause}."),
            None => {}
        }
    }

    fn players(&self, table: u64) -> &[String] {
        self.tables.get(&table).map_or(&[], |table| &table.players)
    }

    /// The last that any of them has set.
    fn level(&self, players: &[String]) -> Option<&'static str> {
        self.levels.iter().find(|(player, _)| players.contains(player)).map(|set| set.1)
    }

    /// The player who asked it in, or else the first at its table.
    fn tell_host(&mut self, text: &str) {
        let first = || self.players(self.table()?).iter().find(|player| **player != self.name);
        if let Some(host) = self.invitation.as_ref().map(|it| &it.player).or_else(first).cloned() {
            self.outbox.tell(&host, text);
        }
    }

    /// The owner may change the options at any time before the start.
    fn check_seat(&mut self) {
        let Whereabouts::Seated(table) = self.place else { return };
        let unstarted = self.tables.get(&table).filter(|table| !table.running);
        if let Some(Err(cause)) = unstarted.map(|table| table_options(&table.options)) {
            self.tell_host(&format!("I have left your table: {cause}."));
            self.get_up();
        }
    }

    fn start(&mut self, table: u64, start: &GameStart) {
        let earlier = self.game.take_if(|game| game.table == table).map(Ok);
        match earlier.unwrap_or_else(|| SiteGame::new(table, start, &self.bot, self.level(&start.player_names))) {
            Ok(mut game) => {
                let names = Vec::from_iter(start.player_names.iter().map(|name| excerpt(name))).join(", ");
                eprintln!("Playing at table {table}: {names}.");
                game.load(start, &mut self.outbox);
                self.game = Some(game);
                self.go(Whereabouts::Playing(table));
            }
            Err(cause) => {
                eprintln!("It cannot play at table {table}: {cause}.");
                for player in start.player_names.iter().filter(|player| **player != self.name) {
                    self.outbox.tell(player, &format!("I cannot play this game: {cause}. Please terminate it."));
                }
                self.get_up();
            }
        }
    }

    fn follow(&mut self, table: u64, message: SiteMessage) {
        let Some(game) = &mut self.game else { return };
        let has_advanced = game.hear(message, &mut self.outbox);
        if game.is_complete() {
            self.replay_leader = game.finish.as_ref().map(|finish| finish.leader.clone()).unwrap_or_default();
            self.conclude();
            self.go(Whereabouts::Replay(table));
            if [&self.name, ""].contains(&&*self.replay_leader) || !self.unattended.is_empty() {
                self.get_up();
            }
        } else if has_advanced {
            self.go(self.place);
        }
    }

    /// No answer depends on a game's cards or moves.
    fn answer(&mut self, ChatLine { msg, who, recipient, room }: ChatLine) {
        let is_at_table = self.table().is_some_and(|table| self.players(table).contains(&who));
        let is_table_chat = is_at_table && self.table().is_some_and(|table| room == format!("table{table}"));
        let is_private = recipient == self.name;
        let is_for_it = (is_private || is_table_chat) && who != self.name;
        let Some(command) = ChatCommand::parse(&msg, is_private).filter(|_| is_for_it) else { return };
        let is_playing = matches!(self.place, Whereabouts::Starting(_) | Whereabouts::Playing(_));
        let reply = match command {
            ChatCommand::Help => HELP.to_owned(),
            ChatCommand::Join(password) => return self.join(who, password),
            ChatCommand::Leave if !is_at_table => "I am not at your table.".to_owned(),
            ChatCommand::Leave if is_playing => {
                "The site lets nobody leave a running game; terminate it first.".to_owned()
            }
            ChatCommand::Leave => return self.get_up(),
            _ if self.bot.at_level(LEVEL.values[0]).is_none() => "This bot has no H-Group level to set.".to_owned(),
            ChatCommand::SetLevel(None) => format!("I play the H-Group conventions. A level is {}.", LEVEL.expected()),
            ChatCommand::SetLevel(Some(level)) => {
                self.levels.retain(|set| set.0 != who);
                self.levels.truncate(MOST_LEVELS - 1);
                self.levels.insert(0, (who.clone(), level));
                format!("From your next game on, my H-Group level is {level}.")
            }
            ChatCommand::ShowLevel => {
                let players = self.table().filter(|_| is_at_table).map(|table| self.players(table));
                match self.level(players.unwrap_or(std::slice::from_ref(&who))) {
                    Some(level) => format!("My H-Group level for your next game is {level}."),
                    None => "You have set no H-Group level. Send /settings 5 for level 5.".to_owned(),
                }
            }
        };
        self.outbox.tell(&who, &reply);
    }

    fn join(&mut self, player: String, password: String) {
        let is_theirs = |table: &&SiteTable| !table.running && !table.shared_replay && table.players.contains(&player);
        let found = self.tables.values().rfind(is_theirs).map(|table| (table.id, table_options(&table.options)));
        let refusal = match (found, self.place) {
            (None, _) => "You are at no table that has yet to start. Create or join one, then send /join.".to_owned(),
            (Some((table, _)), _) if Some(table) == self.table() => "I am at your table already.".to_owned(),
            (Some((_, Err(cause))), _) => format!("I cannot play at your table: {cause}."),
            _ if self.outbox.backlog() > MOST_BACKLOG => "I am busy. Please ask again in a moment.".to_owned(),
            (Some((table, Ok(_))), Whereabouts::Lobby | Whereabouts::Replay(_)) => {
                self.get_up();
                self.outbox.send_with("tableJoin", table, json!({ "password": cut(&password) }));
                self.invitation = Some(Invitation { player, password });
                return self.go(Whereabouts::Arriving(table));
            }
            _ => "I am at another table. Please ask again later.".to_owned(),
        };
        self.outbox.tell(&player, &refusal);
    }
}
