//! A roster as a TOML file.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize};
use toml::{Table, Value};

use super::lineups::{self, LineupFile};
use super::pool::{check_pool_name, with_partners};
use super::values::{Given, choice, command, flag, from_text, number, parsed, variables};
use super::{
    BotCommand, BotSource, Entrant, Format, LONGEST_MOVE, Mode, PracticeBudgets, Roster, check_name, key_error,
};
use crate::agent::{AgentSpec, ProfileFinder};
use crate::arena::ArenaError;
use crate::formats::{FormatError, decks, toml_file};
use crate::game::{Deck, Rules, Seed, Variant, parse_seat};
use crate::stats::TestSettings;
use crate::text::{excerpt, fold};

const MAX_BOTS: usize = 64;
/// A turn's id has four bits for its attempt.
const MAX_RETRIES: u8 = 10;
const DAY_SECONDS: f64 = 86_400.0;
/// The default of `absent_seconds`, in units of `reconnect_seconds`.
const ABSENT_RECONNECTS: f64 = 10.0;

/// Users write these keys, and stored rosters hold them, so they never change.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct RosterFile {
    #[serde(deserialize_with = "name")]
    name: Option<String>,
    #[serde(deserialize_with = "choice")]
    format: Option<Format>,
    #[serde(deserialize_with = "choice")]
    mode: Option<Mode>,
    #[serde(deserialize_with = "flag")]
    advice_allowed: Option<bool>,
    #[serde(deserialize_with = "games::<_, 1, { u32::MAX }>")]
    deals: Option<u32>,
    #[serde(deserialize_with = "games::<_, 0, { u32::MAX }>")]
    first_deal: Option<u32>,
    #[serde(deserialize_with = "move_seconds")]
    move_seconds: Option<f64>,
    #[serde(deserialize_with = "waiting_seconds")]
    start_seconds: Option<f64>,
    #[serde(deserialize_with = "waiting_seconds")]
    reconnect_seconds: Option<f64>,
    #[serde(deserialize_with = "absent_seconds")]
    absent_seconds: Option<f64>,
    #[serde(deserialize_with = "games::<_, 1, 4096>")]
    concurrency: Option<u32>,
    #[serde(deserialize_with = "retries")]
    illegal_retries: Option<u8>,
    #[serde(deserialize_with = "flag")]
    replace_illegal: Option<bool>,
    #[serde(deserialize_with = "from_text")]
    variant: Option<Variant>,
    #[serde(deserialize_with = "players")]
    players: Option<u8>,
    #[serde(deserialize_with = "count")]
    hand_size: Option<u8>,
    #[serde(deserialize_with = "count")]
    max_clue_tokens: Option<u8>,
    #[serde(deserialize_with = "count")]
    lives: Option<u8>,
    #[serde(deserialize_with = "seat")]
    first_seat: Option<u8>,
    #[serde(deserialize_with = "flag")]
    empty_clues: Option<bool>,
    #[serde(deserialize_with = "flag")]
    discard_at_max: Option<bool>,
    #[serde(deserialize_with = "flag")]
    keep_score: Option<bool>,
    #[serde(deserialize_with = "flag")]
    deck_plays: Option<bool>,
    #[serde(deserialize_with = "from_text")]
    seed: Option<String>,
    #[serde(deserialize_with = "margin")]
    margin: Option<f64>,
    #[serde(deserialize_with = "error_rate")]
    alpha: Option<f64>,
    #[serde(deserialize_with = "error_rate")]
    beta: Option<f64>,
    #[serde(deserialize_with = "flag")]
    practice: Option<bool>,
    #[serde(deserialize_with = "games::<_, 40, 1_000_000>")]
    practice_games: Option<u32>,
    #[serde(deserialize_with = "games::<_, 1, 1_000_000>")]
    practice_effort: Option<u32>,
    #[serde(deserialize_with = "pool")]
    pool: Option<String>,
    scores_to_beat: Option<Vec<u8>>,
    /// A file's path, or the decks themselves.
    decks: Option<Value>,
    /// Read one by one, so that an error can give the bot's number.
    #[serde(skip_deserializing)]
    bot: Vec<BotFile>,
    #[serde(skip_deserializing)]
    lineup: Option<Vec<LineupFile>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct BotFile {
    #[serde(deserialize_with = "name")]
    name: Option<String>,
    #[serde(deserialize_with = "from_text")]
    agent: Option<String>,
    #[serde(deserialize_with = "command")]
    command: Option<Vec<String>>,
    #[serde(deserialize_with = "flag")]
    jsonl: Option<bool>,
    #[serde(deserialize_with = "from_text")]
    folder: Option<String>,
    #[serde(deserialize_with = "variables")]
    env: Option<BTreeMap<String, String>>,
    #[serde(deserialize_with = "flag")]
    partner: Option<bool>,
    #[serde(deserialize_with = "name")]
    group: Option<String>,
    #[serde(deserialize_with = "from_text")]
    profile: Option<String>,
}

/// Gives the text of a file that a roster names, or why it cannot.
pub type FileReader<'a> = &'a dyn Fn(&str) -> Result<String, String>;

impl Roster {
    pub fn parse(text: &str) -> Result<Roster, ArenaError> {
        Roster::parse_with_profiles(text, &|_| Err("no profile can be named here".to_owned()))
    }

    /// The agents and profiles that a roster's bots name, for a caller that must fetch profiles before it parses.
    pub fn agents_named(text: &str) -> Vec<String> {
        let listed = text.contains('@').then(|| split(text).ok()).flatten().and_then(|(_, [bots, _])| bots);
        let tables: Vec<Table> = listed.and_then(|listed| listed.try_into().ok()).unwrap_or_default();
        let files = tables.into_iter().take(MAX_BOTS).filter_map(|table| toml_file::read::<BotFile>(table).ok());
        files.flat_map(|file| file.profile_as_agent().into_iter().chain(file.agent)).collect()
    }

    /// Stored rosters are read with this too, so it must go on accepting whatever `to_toml` has written.
    pub fn parse_with_profiles(text: &str, find: ProfileFinder) -> Result<Roster, ArenaError> {
        let listed = "list the decks in the roster, or run it with `hanabi tournament`";
        Roster::parse_with_files(text, &|_| Err(format!("a server opens no file; {listed}")), find)
    }

    pub fn parse_with_files(text: &str, read_file: FileReader, find: ProfileFinder) -> Result<Roster, ArenaError> {
        let (file, [bots, listed]) = split(text).map_err(|error| ArenaError(error.to_string()))?;
        let unlisted_format = if file.pool.is_some() { Format::Pool } else { Format::SelfPlay };
        let usual_format = if listed.is_some() { Format::Lineups } else { unlisted_format };
        let format = file.format.unwrap_or(usual_format);
        let (usual, reconnect_seconds) = (TestSettings::default(), file.reconnect_seconds.unwrap_or(30.0));
        let (rules, bots, first_deal) = (file.rules()?, entrants(bots, find)?, file.first_deal.unwrap_or(0));
        let bots = if file.pool.is_some() { beside_pool(bots, format)? } else { bots };
        let decks = file.decks.map_or(Ok(Vec::new()), |given| read_decks(given, rules.variant, read_file))?;
        // Built-in agents remember nothing, so among them all line-ups can play the same deals.
        let usual_mode = if bots.iter().all(|bot| bot.agent().is_some()) { Mode::Trusted } else { Mode::Fair };
        let mode = file.mode.unwrap_or(usual_mode);
        let mut roster = Roster {
            rules,
            name: file.name.unwrap_or_else(|| "Tournament".to_owned()),
            format,
            deals: file.deals.unwrap_or(1000),
            first_deal,
            decks: decks.into(),
            seed: file.seed.filter(|seed| !seed.is_empty()).map(Seed::new),
            mode,
            advice: file.advice_allowed.unwrap_or(mode != Mode::Untrusted),
            move_time: Duration::from_secs_f64(file.move_seconds.unwrap_or(10.0)),
            start_time: Duration::from_secs_f64(file.start_seconds.unwrap_or(120.0)),
            reconnect_time: Duration::from_secs_f64(reconnect_seconds),
            absent_time: Duration::from_secs_f64(file.absent_seconds.unwrap_or(ABSENT_RECONNECTS * reconnect_seconds)),
            concurrency: file.concurrency.unwrap_or(512),
            illegal_retries: file.illegal_retries.unwrap_or(0),
            replace_illegal: file.replace_illegal.unwrap_or(false),
            test: TestSettings {
                margin: file.margin.unwrap_or(usual.margin),
                alpha: file.alpha.unwrap_or(usual.alpha),
                beta: file.beta.unwrap_or(usual.beta),
            },
            scores_to_beat: file.scores_to_beat.unwrap_or_default().into(),
            listed: listed.map_or(Ok(Vec::new()), |given| lineups::listed(given, &bots, rules.players.into()))?,
            bots,
            practice: (file.practice == Some(true))
                .then_some(PracticeBudgets { games: file.practice_games, effort: file.practice_effort }),
        };
        if file.deals.is_none() && !roster.decks.is_empty() {
            roster.deals = (roster.decks.len() as u32 / roster.deals_a_round()).saturating_sub(first_deal).max(1);
        }
        roster.check()?;
        roster.check_manifest(text)?;
        let mut of_test = [("margin", file.margin), ("alpha", file.alpha), ("beta", file.beta)].into_iter();
        if let Some((key, _)) = of_test.find(|(_, value)| value.is_some() && !roster.is_tested()) {
            return Err(key_error(key, "is for the sequential test; add format = \"versus\", or drop it"));
        }
        let mut budgets =
            [("practice_games", file.practice_games), ("practice_effort", file.practice_effort)].into_iter();
        if let Some((key, _)) = budgets.find(|(_, value)| value.is_some() && file.practice.is_none()) {
            return Err(key_error(key, "is for practice; add practice = true, or drop it"));
        }
        Ok(roster)
    }

    /// The roster with its defaults spelt out, so that it means the same in any release. A key that is off is left out.
    pub fn to_toml(&self) -> String {
        let (rules, test) = (&self.rules, self.is_tested().then_some(&self.test));
        let decks = Vec::from_iter(self.decks.iter().map(|deck| deck.text(rules.variant)));
        let listed = Vec::from_iter(self.listed.iter().map(|&lineup| LineupFile::of(self, lineup)));
        let file = RosterFile {
            name: Some(self.name.clone()),
            format: Some(self.format),
            mode: Some(self.mode),
            advice_allowed: Some(self.advice),
            deals: Some(self.deals),
            first_deal: Some(self.first_deal),
            move_seconds: Some(self.move_time.as_secs_f64()),
            start_seconds: Some(self.start_time.as_secs_f64()),
            reconnect_seconds: Some(self.reconnect_time.as_secs_f64()),
            absent_seconds: Some(self.absent_time.as_secs_f64()),
            concurrency: Some(self.concurrency),
            illegal_retries: Some(self.illegal_retries).filter(|&retries| retries > 0),
            replace_illegal: self.replace_illegal.then_some(true),
            variant: Some(rules.variant),
            players: Some(rules.players),
            hand_size: Some(rules.hand_size),
            max_clue_tokens: Some(rules.max_clue_tokens),
            lives: Some(rules.lives),
            first_seat: Some(rules.first_seat),
            empty_clues: Some(rules.empty_clues),
            discard_at_max: Some(rules.discard_at_max),
            keep_score: Some(rules.keep_score),
            deck_plays: Some(rules.deck_plays),
            seed: self.seed.as_ref().map(|seed| seed.text().to_owned()),
            margin: test.map(|test| test.margin),
            alpha: test.map(|test| test.alpha),
            beta: test.map(|test| test.beta),
            practice: self.practice.map(|_| true),
            practice_games: self.practice.and_then(|practice| practice.games),
            practice_effort: self.practice.and_then(|practice| practice.effort),
            pool: None,
            scores_to_beat: (!self.scores_to_beat.is_empty()).then(|| self.scores_to_beat.to_vec()),
            decks: (!decks.is_empty()).then(|| decks.into()),
            bot: self.bots.iter().map(BotFile::of).collect(),
            lineup: (!listed.is_empty()).then_some(listed),
        };
        toml::to_string(&file).expect("a roster holds only values that TOML has")
    }
}

/// The settings, and the values that should list the bots and the line-ups.
fn split(text: &str) -> Result<(RosterFile, [Option<Value>; 2]), FormatError> {
    let table = toml_file::parse(text.trim_start_matches('\u{feff}'))?;
    // `deal` is not `deals`, but either form names a list.
    let singular = |(key, value): (String, _)| match fold(&key).strip_suffix('s') {
        Some(list @ ("bot" | "lineup")) => (list.to_owned(), value),
        _ => (key, value),
    };
    let mut table = toml_file::respell::<RosterFile>(table.into_iter().map(singular))?;
    let lists = ["bot", "lineup"].map(|key| table.remove(key));
    Ok((toml_file::read(table)?, lists))
}

fn read_decks(given: Value, variant: Variant, read_file: FileReader) -> Result<Vec<Deck>, ArenaError> {
    let text = match given {
        Value::String(path) => read_file(path.trim()),
        list => list
            .try_into()
            .map(|decks: Vec<String>| decks.join("\n"))
            .map_err(|_| "it must be a file's path, or a list of decks such as \"R1 G3 B1\"".to_owned()),
    };
    let decks = text.and_then(|text| decks::read(&text, variant).map_err(|cause| cause.to_string()));
    decks.map_err(|cause| key_error("decks", format!("is wrong: {cause}")))
}

impl RosterFile {
    fn rules(&self) -> Result<Rules, ArenaError> {
        let usual = Rules::new(self.variant.unwrap_or_default(), self.players.unwrap_or(2));
        let rules = Rules {
            hand_size: self.hand_size.unwrap_or(usual.hand_size),
            max_clue_tokens: self.max_clue_tokens.unwrap_or(usual.max_clue_tokens),
            lives: self.lives.unwrap_or(usual.lives),
            first_seat: self.first_seat.unwrap_or(usual.first_seat),
            empty_clues: self.empty_clues.unwrap_or(usual.empty_clues),
            discard_at_max: self.discard_at_max.unwrap_or(usual.discard_at_max),
            keep_score: self.keep_score.unwrap_or(usual.keep_score),
            deck_plays: self.deck_plays.unwrap_or(usual.deck_plays),
            ..usual
        };
        rules.validate()?;
        Ok(rules)
    }
}

fn entrants(listed: Option<Value>, find: ProfileFinder) -> Result<Vec<Entrant>, ArenaError> {
    let shape = || key_error("bot", "must list the bots: for each, a line [[bot]] and then its `agent` or `name`");
    let listed: Option<Vec<Table>> = listed.and_then(|listed| listed.try_into().ok());
    let listed = listed.filter(|listed| !listed.is_empty()).ok_or_else(shape)?;
    if listed.len() > MAX_BOTS {
        return Err(key_error("bot", format!("lists {} bots; the limit is {MAX_BOTS}", listed.len())));
    }
    let mut bots: Vec<Entrant> = Vec::new();
    for (number, table) in (1..).zip(listed) {
        let bot = BotFile::read(table, find).map_err(|cause| ArenaError(format!("bot {number}: {cause}")))?;
        if bots.iter().any(|other| other.name.to_lowercase() == bot.name.to_lowercase()) {
            let name = excerpt(&bot.name);
            return Err(ArenaError(format!("bot {number}: an earlier bot is called {name}; give it another `name`")));
        }
        bots.push(bot);
    }
    Ok(bots)
}

fn beside_pool(bots: Vec<Entrant>, format: Format) -> Result<Vec<Entrant>, ArenaError> {
    let bots = with_partners(bots)?;
    if !matches!(format, Format::Pool | Format::Versus) {
        Err(key_error("pool", format!("gives partners, and \"{format}\" has none; use \"pool\" or \"versus\"")))
    } else if bots.len() > MAX_BOTS {
        Err(key_error("pool", format!("brings the bots to {}; the limit is {MAX_BOTS}", bots.len())))
    } else {
        Ok(bots)
    }
}

impl BotFile {
    fn of(bot: &Entrant) -> BotFile {
        let command = if let BotSource::Command(command) = &bot.source { Some(command) } else { None };
        BotFile {
            name: Some(bot.name.clone()),
            agent: bot.agent().map(AgentSpec::portable),
            command: command.map(|command| command.words.clone()),
            jsonl: command.and_then(|command| command.jsonl.then_some(true)),
            folder: command.and_then(|command| command.folder.clone()),
            env: command.map(|command| command.env.clone()).filter(|env| !env.is_empty()),
            partner: bot.partner.then_some(true),
            group: bot.group.clone(),
            profile: bot.profile.as_ref().map(AgentSpec::portable),
        }
    }

    fn profile_as_agent(&self) -> Option<String> {
        self.profile.as_deref().map(str::trim).map(|name| format!("@{}", name.strip_prefix('@').unwrap_or(name)))
    }

    fn read(table: Table, find: ProfileFinder) -> Result<Entrant, ArenaError> {
        let settings = toml_file::keys::<RosterFile>();
        if let Some(key) = table.keys().find(|key| fold(key) != "name" && settings.contains(&key.to_lowercase())) {
            return Err(key_error(key, "is for the whole tournament; move it above the first [[bot]]"));
        }
        let file: BotFile = toml_file::read(table).map_err(|error| ArenaError(error.to_string()))?;
        let parse = |key, text: Option<String>| {
            let spec = text.map(|text| AgentSpec::parse_with(&text, find).and_then(|spec| spec.build().map(|_| spec)));
            spec.transpose().map_err(|cause| key_error(key, format!("is wrong: {cause}")))
        };
        let (profile, agent) = (parse("profile", file.profile_as_agent())?, parse("agent", file.agent)?);
        if profile.is_some() && agent.is_some() {
            return Err(key_error(
                "profile",
                "is for an outside bot; to tell an agent, write \"epistemic:partner=@FILE\"",
            ));
        }
        let name = file.name.or(agent.as_ref().map(AgentSpec::bot_name));
        let source = match (agent, file.command) {
            (Some(_), Some(_)) => return Err(key_error("agent", "and `command` are both given; keep one")),
            (_, None) if file.jsonl == Some(true) => return Err(key_error("jsonl", "is for a `command`; give one")),
            (_, None) if file.folder.is_some() => return Err(key_error("folder", "is for a `command`; give one")),
            (_, None) if file.env.is_some() => return Err(key_error("env", "is for a `command`; give one")),
            (Some(spec), None) => BotSource::Agent(spec),
            (None, Some(words)) => {
                let (jsonl, env) = (file.jsonl.unwrap_or(false), file.env.unwrap_or_default());
                BotSource::Command(BotCommand { words, jsonl, folder: file.folder, env })
            }
            (None, None) => BotSource::Remote,
        };
        let name = name.ok_or_else(|| key_error("name", "is missing; only a built-in `agent` may do without"))?;
        Ok(Entrant { name, source, partner: file.partner.unwrap_or(false), group: file.group, profile })
    }
}

fn name<'de, D: Deserializer<'de>>(value: D) -> Given<'de, String, D> {
    parsed(value, check_name)
}

fn pool<'de, D: Deserializer<'de>>(value: D) -> Given<'de, String, D> {
    parsed(value, check_pool_name)
}

fn seat<'de, D: Deserializer<'de>>(value: D) -> Given<'de, u8, D> {
    parsed(value, |text| parse_seat(text).map(|seat| seat as u8))
}

fn games<'de, D: Deserializer<'de>, const LEAST: u32, const MOST: u32>(value: D) -> Given<'de, u32, D> {
    number(value, LEAST..=MOST)
}

fn players<'de, D: Deserializer<'de>>(value: D) -> Given<'de, u8, D> {
    number(value, 2..=6)
}

fn count<'de, D: Deserializer<'de>>(value: D) -> Given<'de, u8, D> {
    number(value, 1..=u8::MAX)
}

fn retries<'de, D: Deserializer<'de>>(value: D) -> Given<'de, u8, D> {
    number(value, 0..=MAX_RETRIES)
}

fn move_seconds<'de, D: Deserializer<'de>>(value: D) -> Given<'de, f64, D> {
    number(value, 0.01..=LONGEST_MOVE.as_secs_f64())
}

fn waiting_seconds<'de, D: Deserializer<'de>>(value: D) -> Given<'de, f64, D> {
    number(value, 0.0..=DAY_SECONDS)
}

fn absent_seconds<'de, D: Deserializer<'de>>(value: D) -> Given<'de, f64, D> {
    number(value, 0.0..=ABSENT_RECONNECTS * DAY_SECONDS)
}

fn margin<'de, D: Deserializer<'de>>(value: D) -> Given<'de, f64, D> {
    number(value, 0.001..=5.0)
}

fn error_rate<'de, D: Deserializer<'de>>(value: D) -> Given<'de, f64, D> {
    number(value, 1e-9..=0.5)
}
