//! One game at the site: keeping in step with it, and moving once on each own turn.

use std::{collections::BTreeSet, future::pending, time::Duration};

use serde_json::{Value, json};
use tokio_util::task::AbortOnDropHandle;

use super::{
    bot::{LiveBot, LiveChoice, SeatedBot},
    messages::{GameFinish, GameStart, SiteMessage},
    notes::SiteNotes,
    outbox::Outbox,
};
use crate::{
    formats::{
        BotTrace, FormatError,
        hanab_live::{self, ActionFeed},
    },
    game::{CardId, Game, State},
};

/// A move may take one part in so many of what is left on the clock, and its notes as much again.
const CLOCK_PARTS: u32 = 4;

pub type Thought = Result<LiveChoice, String>;

enum LiveStep {
    /// The list of all actions has been asked for, and will hold any that come before it.
    Fetching,
    Watching,
    Thinking(Box<State>, AbortOnDropHandle<Thought>),
    Moved,
    /// The site's list makes no game. It is fetched again after a pause.
    Baffled,
}

pub struct SiteGame {
    pub table: u64,
    seat: usize,
    bot: SeatedBot,
    level: Option<&'static str>,
    feed: ActionFeed,
    step: LiveStep,
    /// The moves that had been made when the bot was last asked, and when the site last refused its move.
    asked_after: usize,
    refused_after: Option<usize>,
    is_loaded: bool,
    is_paused: bool,
    is_gone: bool,
    is_timed: bool,
    time_left: Option<Duration>,
    notes: SiteNotes,
    trace: BotTrace,
    stand_ins: BTreeSet<usize>,
    refusals: usize,
    deck: Option<Vec<Value>>,
    pub finish: Option<GameFinish>,
}

pub struct FinishedGame {
    pub table: u64,
    /// Its number in the site's history.
    pub id: Option<u64>,
    pub names: Vec<String>,
    pub seat: usize,
    pub game: Game,
    /// In the site's format, with the notes.
    pub file: Value,
    /// The turns on which the bot gave no move.
    pub stand_ins: usize,
    /// The moves that the site refused.
    pub refusals: usize,
}

/// Waits for the bot's move, for ever if none is asked for.
pub async fn thought(game: &mut Option<SiteGame>) -> Thought {
    let Some(SiteGame { step: LiveStep::Thinking(_, task), .. }) = game else { return pending().await };
    task.await.map_err(|cause| cause.to_string())?
}

impl SiteGame {
    pub fn new(table: u64, start: &GameStart, bot: &LiveBot, level: Option<&'static str>) -> Result<Self, FormatError> {
        let (feed, seat) = (ActionFeed::new(&start.player_names, &start.options)?, start.our_player_index);
        if seat >= start.player_names.len() {
            return Err(FormatError("the site gives me no seat".to_owned()));
        }
        let seconds = start.options["timeBase"].as_u64();
        Ok(SiteGame {
            table,
            seat,
            bot: bot.sit(table, seat, &start.player_names),
            level,
            notes: SiteNotes::new(feed.game(None)?.deck().len()),
            feed,
            step: LiveStep::Fetching,
            asked_after: 0,
            refused_after: None,
            is_loaded: false,
            is_paused: false,
            is_gone: false,
            is_timed: start.options["timed"] == true,
            time_left: seconds.map(Duration::from_secs),
            trace: BotTrace::default(),
            stand_ins: BTreeSet::new(),
            refusals: 0,
            deck: None,
            finish: None,
        })
    }

    /// On each connection.
    pub fn load(&mut self, start: &GameStart, out: &mut Outbox) {
        (self.is_loaded, self.is_paused) = (false, start.paused);
        self.ask_for_list(out);
    }

    pub fn suspend(&mut self) {
        self.step = LiveStep::Fetching;
    }

    pub fn is_over(&self) -> bool {
        self.feed.is_over() || self.is_gone
    }

    /// Whether the site has sent all that there is to save.
    pub fn is_complete(&self) -> bool {
        self.finish.is_some() && !matches!(self.step, LiveStep::Fetching)
    }

    fn ask_for_list(&mut self, out: &mut Outbox) {
        self.step = LiveStep::Fetching;
        out.send("getGameInfo2", self.table);
    }

    /// With two lists on their way, the first could show a turn as open that has been answered.
    fn catch_up(&mut self, out: &mut Outbox) {
        if !matches!(self.step, LiveStep::Fetching | LiveStep::Baffled) {
            self.ask_for_list(out);
        }
    }

    /// After a silence, in which a message may have been lost either way.
    pub fn wake(&mut self, out: &mut Outbox) {
        if !matches!(self.step, LiveStep::Thinking(..)) {
            self.ask_for_list(out);
        }
    }

    /// A warning does not say what it is about. A move that is refused again waits for [`SiteGame::wake`].
    pub fn warned(&mut self, out: &mut Outbox) {
        if matches!(self.step, LiveStep::Moved) && out.backlog() == 0 {
            self.refusals += 1;
            if self.refused_after.replace(self.asked_after) != Some(self.asked_after) {
                self.catch_up(out);
            }
        }
    }

    /// Says whether the game has come further.
    pub fn hear(&mut self, message: SiteMessage, out: &mut Outbox) -> bool {
        let is_in_step = !matches!(self.step, LiveStep::Fetching | LiveStep::Baffled);
        match message {
            // The site sends no action before `loaded`, so only a list from after it is sure to be whole.
            SiteMessage::GameActionList { .. } if !self.is_loaded => {
                self.is_loaded = true;
                out.send("loaded", self.table);
                self.ask_for_list(out);
            }
            SiteMessage::GameActionList { list } if !is_in_step => {
                if let Err(cause) = self.feed.take_all(&list).and_then(|()| self.look(out)) {
                    eprintln!("The site's list of actions makes no game: {cause}.");
                    self.step = LiveStep::Baffled;
                }
                return true;
            }
            SiteMessage::GameAction { action } if is_in_step => {
                let taken = self.feed.take(&action);
                let is_asked = !matches!(self.step, LiveStep::Watching) && self.feed.moves() == self.asked_after;
                let is_new = |closes_turn| self.feed.is_over() || closes_turn && !is_asked;
                if let Err(cause) = taken.map(is_new).and_then(|is_new| if is_new { self.look(out) } else { Ok(()) }) {
                    eprintln!("Out of step with the site: {cause}. Fetching the game again.");
                    self.catch_up(out);
                }
                return true;
            }
            SiteMessage::Clock { times, active_player_index } => {
                self.time_left = times.get(self.seat).map(|&left| Duration::from_millis(left.max(0) as u64));
                let is_idle = matches!(self.step, LiveStep::Watching) && !self.is_paused && !self.is_over();
                if is_idle && active_player_index == self.seat as i64 {
                    self.catch_up(out);
                }
            }
            SiteMessage::Pause { active } => {
                self.is_paused = active;
                out.withdraw("action");
                self.catch_up(out);
            }
            SiteMessage::NoteListPlayer { notes } => self.notes.restore(&notes),
            SiteMessage::CardIdentities { card_identities } => self.deck = Some(card_identities),
            SiteMessage::TableGone {} => self.is_gone = true,
            SiteMessage::FinishOngoingGame(finish) => {
                self.finish = Some(finish);
                if !self.feed.is_over() {
                    self.catch_up(out);
                }
            }
            _ => {}
        }
        false
    }

    /// Asks the bot, if it is its turn.
    fn look(&mut self, out: &mut Outbox) -> Result<(), FormatError> {
        self.step = LiveStep::Watching;
        if self.feed.is_over() {
            ["note", "action"].iter().for_each(|command| out.withdraw(command));
            return Ok(());
        }
        let mut game = self.feed.game(None)?.seen_by(Some(self.seat));
        game.play_on();
        game.state().check_shows(self.seat)?;
        match (self.notes.level(), self.level) {
            (None, Some(level)) => {
                self.notes.set_level(level);
                self.send_note(0, out);
            }
            (noted, _) => self.level = noted,
        }
        if game.table().to_move() == self.seat && game.end().is_none() && !self.is_paused {
            let state = Box::new(*game.state());
            let task = tokio::spawn(self.bot.clone().choose(game, self.level, self.clock_share()));
            (self.step, self.asked_after) =
                (LiveStep::Thinking(state, AbortOnDropHandle::new(task)), self.feed.moves());
        }
        Ok(())
    }

    fn clock_share(&self) -> Option<Duration> {
        self.time_left.filter(|_| self.is_timed).map(|left| left / CLOCK_PARTS)
    }

    fn send_note(&self, card: CardId, out: &mut Outbox) {
        out.send_with("note", self.table, json!({ "order": card, "note": self.notes.by_card[usize::from(card)] }));
    }

    /// The notes go first: after the move the game may end at any moment, and the site then refuses them.
    pub fn make(&mut self, thought: Thought, out: &mut Outbox) {
        let LiveStep::Thinking(state, _) = std::mem::replace(&mut self.step, LiveStep::Moved) else { return };
        let LiveChoice { action, reason, beliefs, is_stand_in } = match thought {
            Ok(choice) => choice,
            Err(what) => return eprintln!("The stand-in {what}."),
        };
        let (turn, mut changed) = (state.table().turn(), Vec::new());
        self.stand_ins.extend(is_stand_in.then_some(turn));
        for (card, belief) in beliefs {
            changed.extend(self.notes.believe(card, turn, belief).then_some(card));
        }
        if !reason.is_empty() && self.trace.notes.insert(turn, reason.clone()).as_ref() != Some(&reason) {
            let card = hanab_live::noted_card(&state, action);
            self.notes.add(card, turn, &reason);
            changed.retain(|&other| other != card);
            changed.insert(0, card);
        }
        let affordable = self.clock_share().map_or(usize::MAX, |share| share.div_duration_f64(out.gap) as usize);
        changed.iter().take(affordable).for_each(|&card| self.send_note(card, out));
        out.send_with("action", self.table, hanab_live::write_move(state.table(), action));
    }

    /// With the cards that it has seen, if the site has not shown the deck.
    pub fn conclude(mut self) -> Result<FinishedGame, FormatError> {
        let game = self.feed.game(self.deck.as_deref()).or_else(|_| self.feed.game(None))?;
        self.bot.finish(&game);
        let (names, id) = (self.feed.names().to_vec(), self.finish.and_then(|finish| finish.id));
        let mut file = hanab_live::write(&game, &names)?;
        self.trace.agent_seeds.insert(self.seat, self.bot.seed());
        hanab_live::add_trace(&mut file, &game, &self.trace);
        let mut notes = vec![vec![String::new(); game.deck().len()]; names.len()];
        notes[self.seat] = self.notes.by_card;
        file["notes"] = json!(notes);
        if let Some(id) = id {
            file["id"] = id.into();
        }
        let (table, seat, stand_ins, refusals) = (self.table, self.seat, self.stand_ins.len(), self.refusals);
        Ok(FinishedGame { table, id, names, seat, game, file, stand_ins, refusals })
    }
}
