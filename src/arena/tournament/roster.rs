//! The TOML file that describes a tournament.

use std::time::Duration;

use toml::{Table, Value};

use super::keys::Keys;
use crate::agent::AgentSpec;
use crate::arena::ArenaError;
use crate::formats::parse_toml;
use crate::game::{Rules, Seed, parse_seat};
use crate::stats::TestSettings;
use crate::text::excerpt;

const MAX_BOTS: usize = 64;
const MAX_NAME_CHARS: usize = 64;
/// A shorter seed could be found from the cards that a bot sees.
const MIN_SECRET_CHARS: usize = 32;

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "name", "format", "players", "deals", "first_deal", "seed", "mode", "advice_allowed", "move_seconds",
    "reconnect_seconds", "concurrency", "margin", "alpha", "beta", "variant", "hand_size", "max_clue_tokens", "lives",
    "first_seat", "empty_clues", "discard_at_max", "keep_score", "deck_plays", "bot",
];
const BOT_KEYS: &[&str] = &["name", "agent", "command", "partner"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    SelfPlay,
    CrossPlay,
    Pool,
    Versus,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Format::SelfPlay => "self-play",
            Format::CrossPlay => "cross-play",
            Format::Pool => "pool",
            Format::Versus => "versus",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Every line-up plays the same deals.
    Trusted,
    /// No deal is played twice, and no connection holds two seats of a game.
    Untrusted,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Mode::Trusted => "trusted",
            Mode::Untrusted => "untrusted",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum BotSource {
    Agent(AgentSpec),
    Remote,
    /// A program and its arguments. To a server this is a remote bot.
    Command(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entrant {
    pub name: String,
    pub source: BotSource,
    /// A member of the pool, which is not ranked.
    pub partner: bool,
}

impl Entrant {
    pub fn agent(&self) -> Option<&AgentSpec> {
        if let BotSource::Agent(spec) = &self.source { Some(spec) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Roster {
    pub name: String,
    pub format: Format,
    pub rules: Rules,
    /// Games for each line-up.
    pub deals: u32,
    pub first_deal: u32,
    pub seed: Option<Seed>,
    pub mode: Mode,
    pub advice: bool,
    pub move_time: Duration,
    pub reconnect_time: Duration,
    /// The most games with outside bots that are open at once.
    pub concurrency: u32,
    pub test: TestSettings,
    pub bots: Vec<Entrant>,
}

impl Roster {
    /// Stored rosters are read with this too, so it must go on accepting whatever `to_toml` has written.
    pub fn parse(text: &str) -> Result<Roster, ArenaError> {
        let table = parse_toml(text.trim_start_matches('\u{feff}')).map_err(|error| ArenaError(error.to_string()))?;
        let keys = Keys::new(table, KEYS, String::new())?;
        let formats = [Format::SelfPlay, Format::CrossPlay, Format::Pool, Format::Versus].map(|it| (it.name(), it));
        let modes = [Mode::Trusted, Mode::Untrusted].map(|it| (it.name(), it));
        let mode = keys.choice("mode", &modes)?.unwrap_or(Mode::Trusted);
        let seconds = |key, least, default| {
            Ok::<_, ArenaError>(Duration::from_secs_f64(keys.number(key, least..=86_400.0)?.unwrap_or(default)))
        };
        let usual = TestSettings::default();
        let roster = Roster {
            name: keys.parse("name", check_name)?.unwrap_or_else(|| "Tournament".to_owned()),
            format: keys.choice("format", &formats)?.unwrap_or(Format::SelfPlay),
            rules: rules(&keys)?,
            deals: keys.number("deals", 1..=u32::MAX)?.unwrap_or(1000),
            first_deal: keys.number("first_deal", 0..=u32::MAX)?.unwrap_or(0),
            seed: keys.text("seed")?.filter(|seed| !seed.is_empty()).map(Seed::new),
            mode,
            advice: keys.flag("advice_allowed")?.unwrap_or(mode == Mode::Trusted),
            move_time: seconds("move_seconds", 0.01, 10.0)?,
            reconnect_time: seconds("reconnect_seconds", 0.0, 30.0)?,
            concurrency: keys.number("concurrency", 1..=4096)?.unwrap_or(512),
            test: TestSettings {
                margin: keys.number("margin", 0.001..=5.0)?.unwrap_or(usual.margin),
                alpha: keys.number("alpha", 1e-9..=0.5)?.unwrap_or(usual.alpha),
                beta: keys.number("beta", 1e-9..=0.5)?.unwrap_or(usual.beta),
            },
            bots: bots(&keys)?,
        };
        roster.check(&keys)?;
        Ok(roster)
    }

    fn check(&self, keys: &Keys) -> Result<(), ArenaError> {
        let partners = self.bots.iter().filter(|bot| bot.partner).count();
        let need = match (self.format, self.bots.len() - partners, partners) {
            (Format::SelfPlay | Format::CrossPlay, _, 1..) => Some("has no partners; use \"pool\", or drop `partner`"),
            (Format::CrossPlay, 1, _) => Some("needs two bots or more"),
            (Format::Pool, 0, _) | (Format::Pool, _, 0) => Some("needs a bot with `partner = true`, and one without"),
            (Format::Versus, 0 | 1 | 3.., _) => Some("needs exactly two bots, besides any with `partner = true`"),
            _ => None,
        };
        if let Some(need) = need {
            return Err(keys.error("format", format!("is \"{}\", which {need}", self.format.name())));
        }
        let of_test = ["margin", "alpha", "beta"].into_iter().find(|key| keys.has(key));
        if let Some(key) = of_test.filter(|_| self.format != Format::Versus) {
            return Err(keys.error(key, "is for the sequential test; add format = \"versus\", or drop it"));
        }
        let guessable = self.seed.as_ref().is_some_and(|seed| seed.text().chars().count() < MIN_SECRET_CHARS);
        if guessable && self.mode == Mode::Untrusted {
            let fix = format!("drop it to get a secret one, or give {MIN_SECRET_CHARS} random characters or more");
            return Err(keys.error("seed", format!("is short enough for an untrusted bot to guess; {fix}")));
        }
        let games = (u64::from(self.first_deal) + u64::from(self.deals)) * self.lineups().len() as u64;
        if games > u32::MAX.into() {
            return Err(keys.error("deals", format!("leads to game {games}, but the last is {}; play fewer", u32::MAX)));
        }
        Ok(())
    }

    /// The roster with every default spelt out, so that it means the same in any release.
    pub fn to_toml(&self) -> String {
        let rules = &self.rules;
        let mut settings: Vec<(&str, Value)> = vec![
            ("name", self.name.as_str().into()),
            ("format", self.format.name().into()),
            ("mode", self.mode.name().into()),
            ("advice_allowed", self.advice.into()),
            ("deals", self.deals.into()),
            ("first_deal", self.first_deal.into()),
            ("move_seconds", self.move_time.as_secs_f64().into()),
            ("reconnect_seconds", self.reconnect_time.as_secs_f64().into()),
            ("concurrency", self.concurrency.into()),
            ("variant", rules.variant.id().into()),
            ("players", rules.players.into()),
            ("hand_size", rules.hand_size.into()),
            ("max_clue_tokens", rules.max_clue_tokens.into()),
            ("lives", rules.lives.into()),
            ("first_seat", rules.first_seat.into()),
            ("empty_clues", rules.empty_clues.into()),
            ("discard_at_max", rules.discard_at_max.into()),
            ("keep_score", rules.keep_score.into()),
            ("deck_plays", rules.deck_plays.into()),
        ];
        settings.extend(self.seed.iter().map(|seed| ("seed", seed.text().into())));
        if self.format == Format::Versus {
            let TestSettings { margin, alpha, beta } = self.test;
            settings.extend([("margin", margin.into()), ("alpha", alpha.into()), ("beta", beta.into())]);
        }
        let line = |key: &str, value: Value| format!("{key} = {value}\n");
        let mut text: String = settings.into_iter().map(|(key, value)| line(key, value)).collect();
        for bot in &self.bots {
            text += "\n[[bot]]\n";
            text += &line("name", bot.name.as_str().into());
            match &bot.source {
                BotSource::Agent(spec) => text += &line("agent", spec.to_string().into()),
                BotSource::Command(words) => text += &line("command", words.clone().into()),
                BotSource::Remote => {}
            }
            if bot.partner {
                text += &line("partner", true.into());
            }
        }
        text
    }
}

/// A name that shows as it is in a terminal, trimmed.
pub fn check_name(name: &str) -> Result<String, String> {
    let name = name.trim();
    let steers = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if name.contains(steers) {
        return Err("it holds a control character; use printable ones".to_owned());
    }
    match name.chars().count() {
        1..=MAX_NAME_CHARS => Ok(name.to_owned()),
        count => Err(format!("it has {count} characters; use 1 to {MAX_NAME_CHARS}")),
    }
}

fn rules(keys: &Keys) -> Result<Rules, ArenaError> {
    let variant = keys.parse("variant", str::parse)?.unwrap_or_default();
    let mut rules = Rules::new(variant, keys.number("players", 2..=6)?.unwrap_or(2));
    for (key, count) in [
        ("hand_size", &mut rules.hand_size),
        ("max_clue_tokens", &mut rules.max_clue_tokens),
        ("lives", &mut rules.lives),
    ] {
        *count = keys.number(key, 1..=u8::MAX)?.unwrap_or(*count);
    }
    rules.first_seat = keys.parse("first_seat", parse_seat)?.unwrap_or(0) as u8;
    rules.empty_clues = keys.flag("empty_clues")?.unwrap_or(false);
    rules.discard_at_max = keys.flag("discard_at_max")?.unwrap_or(false);
    rules.keep_score = keys.flag("keep_score")?.unwrap_or(false);
    rules.deck_plays = keys.flag("deck_plays")?.unwrap_or(false);
    rules.validate()?;
    Ok(rules)
}

fn bots(keys: &Keys) -> Result<Vec<Entrant>, ArenaError> {
    let shape = || keys.error("bot", "must list the bots: for each, a line [[bot]] and then its `agent` or `name`");
    let listed = keys.get("bot").and_then(Value::as_array).filter(|listed| !listed.is_empty()).ok_or_else(shape)?;
    if listed.len() > MAX_BOTS {
        return Err(keys.error("bot", format!("lists {} bots; the limit is {MAX_BOTS}", listed.len())));
    }
    let mut bots: Vec<Entrant> = Vec::new();
    for (number, table) in (1..).zip(listed) {
        let bot = entrant(table.as_table().ok_or_else(shape)?, format!("bot {number}: "))?;
        if bots.iter().any(|other| other.name.to_lowercase() == bot.name.to_lowercase()) {
            let name = excerpt(&bot.name);
            return Err(ArenaError(format!("bot {number}: an earlier bot is called {name}; give it another `name`")));
        }
        bots.push(bot);
    }
    Ok(bots)
}

fn entrant(table: &Table, place: String) -> Result<Entrant, ArenaError> {
    if let Some(key) = table.keys().find(|key| KEYS[1..].contains(&key.to_lowercase().as_str())) {
        return Err(ArenaError(format!("{place}`{key}` is for the whole tournament; move it above the first [[bot]]")));
    }
    let keys = Keys::new(table.clone(), BOT_KEYS, place)?;
    let agent = keys.parse("agent", |text| text.parse().and_then(|spec: AgentSpec| spec.build().map(|_| spec)))?;
    let name = keys.parse("name", check_name)?.or(agent.as_ref().map(AgentSpec::to_string));
    let source = match (agent, command(&keys)?) {
        (Some(_), Some(_)) => return Err(keys.error("agent", "and `command` are both given; keep one")),
        (Some(spec), None) => BotSource::Agent(spec),
        (None, Some(words)) => BotSource::Command(words),
        (None, None) => BotSource::Remote,
    };
    let name = name.ok_or_else(|| keys.error("name", "is missing; only a built-in `agent` may do without"))?;
    Ok(Entrant { name, source, partner: keys.flag("partner")?.unwrap_or(false) })
}

fn command(keys: &Keys) -> Result<Option<Vec<String>>, ArenaError> {
    let words = match keys.get("command") {
        None => return Ok(None),
        Some(Value::String(line)) => shell_words::split(line).ok(),
        Some(Value::Array(words)) => words.iter().map(|word| word.as_str().map(str::to_owned)).collect(),
        Some(_) => None,
    };
    let shape = "must be a line with its quotes closed, or a list of strings such as [\"python3\", \"bot.py\"]";
    words.filter(|words| !words.is_empty()).map(Some).ok_or_else(|| keys.error("command", shape))
}
