//! What a bot should fix first.
//!
//! An imitation is fitted to the bot's moves. It then plays beside the bot's partners, with and without each mend of a list.
//! A finding is a mend that gains, with the turns of the real games to which it applies.

mod choices;
mod evidence;
mod imitation;
mod mends;
mod trial;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Pairing, Played, Schedule};
use crate::agent::AgentSpec;
use crate::agent::search::SearchBudget;
use crate::arena::ArenaError;
use crate::game::{Event, Move, Outcome, State};
use crate::stats::Estimate;
use choices::{ClueMarks, TurnChoices};
use evidence::MendEvidence;
use imitation::BotImitation;
use mends::{MENDS, Mend, MendTopic};
use trial::{MendGain, MendTrial};

/// The most games of a bot that are studied.
const STUDIED_GAMES: usize = 1500;
/// The most simulated games that measure a finding, and how many bots may each have that many.
const MOST_GAMES: usize = 2400;
const FULL_STUDIES: usize = 4;
/// They are this many times fewer beside an agent with a network.
const SLOW_PARTNER: usize = 8;
/// Before that, the mends are sifted: on that share of so many games, down to the most promising so many.
const SIFTINGS: [(usize, usize); 2] = [(8, 14), (4, 6)];
/// A narrower mend is preferred if it has this share of a wider one's gain.
const AS_GOOD: f64 = 0.85;
/// An imitation is not the bot, nor will its author mend it in just this way. So a gain may be off by this share, besides what the two differ in score.
const IMITATION_ERROR: f64 = 0.25;
/// A gain is clear if it is beyond its sampling error, and this share of its whole margin.
const CLEAR: f64 = 0.6;
const LEAST_POINTS: f64 = 0.1;

/// One thing to fix.
#[derive(Clone, Debug, Default)]
pub struct Weakness {
    pub kind: &'static str,
    pub text: String,
    /// What mending it alone gains a game, over the bot's ranked line-ups.
    pub gain: Option<Estimate>,
    /// The same beside each partner.
    pub partners: Vec<(String, f64)>,
    /// The real turns of this kind, and those on which the bot had that choice.
    pub count: usize,
    pub cases: usize,
    pub examples: Vec<FaultyTurn>,
}

#[derive(Clone, Debug)]
pub struct FaultyTurn {
    pub played: Played,
    pub turn: usize,
    pub seat: usize,
    pub made: Move,
    pub better: Move,
}

struct RealTurn<'a> {
    played: &'a Played,
    turn: usize,
    seat: usize,
    choices: TurnChoices,
    made: usize,
    /// Whether it lost a life or a last copy, or was a clue whose receiver then did.
    did_harm: bool,
}

/// By place in the roster, largest gain first.
#[derive(Debug, Default)]
pub struct Weaknesses(HashMap<usize, Vec<Weakness>>);

impl Weaknesses {
    /// How many of a tournament's first games [`Weaknesses::find`] should get.
    pub fn games_wanted(schedule: &Schedule) -> u32 {
        (STUDIED_GAMES * studied_bots(schedule).len().min(16)) as u32
    }

    /// Once `cancelled` is set, the result is void.
    pub fn find(schedule: &Schedule, games: &[Played], cancelled: &AtomicBool) -> Result<Weaknesses, ArenaError> {
        let bots = studied_bots(schedule);
        let most_games = MOST_GAMES * FULL_STUDIES / bots.len().max(FULL_STUDIES);
        let mut study = WeaknessSearch { schedule, games, imitations: HashMap::new(), most_games };
        let bots = bots.into_iter().take_while(|_| !cancelled.load(Ordering::Relaxed));
        bots.map(|bot| Ok((bot, study.of_bot(bot)?))).collect::<Result<_, _>>().map(Weaknesses)
    }

    pub fn of(&self, bot: usize) -> &[Weakness] {
        self.0.get(&bot).map_or(&[], Vec::as_slice)
    }
}

/// Nobody can mend a built-in agent, so one is studied only if the whole run is about it, as an assessment is.
fn studied_bots(schedule: &Schedule) -> Vec<usize> {
    let (mut ranked, bots) = (schedule.ranked_bots(), &schedule.roster.bots);
    let is_assessed = ranked.len() == 1 && bots.len() > 1;
    ranked.retain(|&bot| is_assessed || bots[bot].agent().is_none());
    ranked
}

fn is_slow(agent: &AgentSpec) -> bool {
    matches!(agent.info().name, "epistemic" | "h-group" | "hat" | "profile" | "probability" | "modal")
}

struct WeaknessSearch<'a> {
    schedule: &'a Schedule,
    games: &'a [Played],
    imitations: HashMap<usize, BotImitation>,
    most_games: usize,
}

impl WeaknessSearch<'_> {
    fn games_of(&self, bot: usize) -> impl Iterator<Item = &Played> {
        let is_its = move |played: &&Played| self.schedule.lineup(played.game).bots().any(|it| it == bot);
        self.games.iter().filter(is_its).take(STUDIED_GAMES)
    }

    fn turns<'a>(&self, bot: usize, games: impl Iterator<Item = &'a Played>) -> Result<Vec<RealTurn<'a>>, ArenaError> {
        let mut turns: Vec<RealTurn> = Vec::new();
        for played in games {
            let (game, mut marks) = (played.game, ClueMarks::default());
            let replay = self.schedule.replay(game, played.actions())?;
            let is_loss = |(before, event): (State, &Event)| match event.outcome {
                Outcome::Discarded { card, .. } => before.table().critical().contains(card),
                outcome => matches!(outcome, Outcome::Misplayed { .. }),
            };
            let losses = Vec::from_iter(replay.steps().map(is_loss));
            for (index, (before, event)) in replay.steps().enumerate() {
                let (turn, seat, players) = (index + 1, event.seat, before.table().players());
                if self.schedule.seated(game, seat) == bot && !played.corrections.replaced.contains(&(turn as u8)) {
                    let mut choices = TurnChoices::default();
                    choices.describe(&before.view(seat), &marks);
                    let wait = if let Outcome::Clued { to, .. } = event.outcome { to + players - seat } else { 0 };
                    let did_harm = losses.get(index + wait % players) == Some(&true);
                    let made = choices.moves.iter().position(|choice| choice.action == event.action);
                    turns.extend(made.map(|made| RealTurn { played, turn, seat, choices, made, did_harm }));
                }
                marks.observe(before.table(), event);
            }
        }
        Ok(turns)
    }

    fn imitate(&mut self, bot: usize) -> Result<(), ArenaError> {
        if !self.imitations.contains_key(&bot) {
            let turns = self.turns(bot, self.games_of(bot))?;
            self.imitations.insert(bot, BotImitation::fit(turns.into_iter().map(|it| (it.choices, it.made)).collect()));
        }
        Ok(())
    }

    fn of_bot(&mut self, bot: usize) -> Result<Vec<Weakness>, ArenaError> {
        let (schedule, roster) = (self.schedule, &self.schedule.roster);
        let counts = |lineup: Pairing| lineup.ranked && lineup.bot() == bot;
        let real = self.games_of(bot).filter(|it| counts(schedule.lineup(it.game)) && it.score().is_some());
        let real = Vec::from_iter(real.cloned());
        let has_games = |lineup: &Pairing| real.iter().any(|played| schedule.lineup(played.game) == *lineup);
        let lineups = Vec::from_iter(schedule.lineups.iter().copied().filter(has_games));
        let turns = self.turns(bot, real.iter())?;
        if turns.is_empty() {
            return Ok(Vec::new());
        }
        let mut games = self.most_games.min(2 * real.len());
        for other in lineups.iter().flat_map(|lineup| lineup.bots()) {
            match roster.bots[other].agent().filter(|agent| other != bot && SearchBudget::of(agent).0 == 0) {
                Some(agent) if is_slow(agent) => games = games.min(self.most_games / SLOW_PARTNER),
                Some(_) => {}
                None => self.imitate(other)?,
            }
        }
        let trial = MendTrial { schedule, bot, lineups: &lineups, imitations: &self.imitations };
        let (mut mends, mut totals) =
            (Vec::from_iter(MENDS.iter().filter(|mend| is_seen(mend, &turns))), HashMap::new());
        for (stage, (share, kept)) in SIFTINGS.into_iter().enumerate() {
            mends = most_promising(&trial.run(stage, games.div_ceil(share), &mends)?.1, &mut totals, kept);
        }
        // The figures come from fresh deals, since choosing the best of many also chooses the luckiest.
        let (imitated, measured) = trial.run(SIFTINGS.len(), games, &mends)?;
        let mean = real.iter().filter_map(Played::score).map(f64::from).sum::<f64>() / real.len() as f64;
        let labels = Vec::from_iter(lineups.iter().map(|&lineup| roster.partner_label(lineup)));
        let weakness = |gain: &MendGain| {
            weakness(gain, imitated - mean, &MendEvidence::of(gain.mend, &turns, &self.imitations[&bot]), &labels)
        };
        let mut found = Vec::from_iter(one_a_topic(&measured).filter_map(weakness));
        found.sort_by(|one, other| other.points().total_cmp(&one.points()));
        if found.is_empty() {
            let text = format!(
                "No change that was tried gains clearly. They were tried on an imitation of the bot, which scores \
                 {imitated:.1} against its {mean:.1}. More deals make a closer imitation, and show smaller gains."
            );
            found.push(Weakness { kind: "none", text, ..Weakness::default() });
        }
        Ok(found)
    }
}

/// A bot is said not to know a kind of proof only if it hardly ever acts on one.
fn is_seen(mend: &Mend, turns: &[RealTurn]) -> bool {
    let has_offer = |it: &&RealTurn| (0..it.choices.moves.len()).any(|place| mend.offers(&it.choices, place));
    let faults = turns.iter().filter(|it| mend.faults(&it.choices, it.made)).filter(has_offer).count();
    let others = || turns.iter().filter(|it| mend.offers(&it.choices, it.made)).count();
    faults > 0 && (mend.topic != MendTopic::Proofs || 10 * others() <= faults)
}

/// The mends that have gained most so far, in the order of their list. `totals` holds their gains by kind.
fn most_promising(gains: &[MendGain], totals: &mut HashMap<&str, f64>, count: usize) -> Vec<&'static Mend> {
    for gain in gains {
        *totals.entry(gain.mend.kind).or_default() += gain.overall.mean() * gain.overall.count() as f64;
    }
    let total = |gain: &MendGain| totals[gain.mend.kind];
    let ahead = |gain: &MendGain| gains.iter().filter(|other| total(other) > total(gain)).count();
    gains.iter().filter(|gain| ahead(gain) < count && total(gain) != 0.0).map(|gain| gain.mend).collect()
}

fn one_a_topic(gains: &[MendGain]) -> impl Iterator<Item = &MendGain> {
    gains.chunk_by(|one, other| one.mend.topic == other.mend.topic).filter_map(|topic| {
        let most = topic.iter().map(|gain| gain.overall.mean()).fold(0.0, f64::max);
        topic.iter().find(|gain| gain.overall.mean() >= AS_GOOD * most)
    })
}

/// `None` unless the gain is clear. `misfit` is the imitation's score less the bot's.
fn weakness(gain: &MendGain, misfit: f64, evidence: &MendEvidence, labels: &[String]) -> Option<Weakness> {
    let (Estimate { value, high, .. }, mend) = (gain.overall.estimate()?, gain.mend);
    let margin = [high - value, misfit, IMITATION_ERROR * value].map(|error| error * error).iter().sum::<f64>().sqrt();
    let (count, cases) = (evidence.count(), evidence.cases());
    if value < (high - value).max(CLEAR * margin).max(LEAST_POINTS) || count == 0 {
        return None;
    }
    let partners = Vec::from_iter(labels.iter().cloned().zip(gain.by_lineup.iter().map(|gains| gains.mean())));
    let most = partners.iter().max_by(|one, other| one.1.total_cmp(&other.1)).filter(|most| most.1 > 1.5 * value);
    let mut sentences = vec![format!("{}: in {count} of the {cases} turns with that choice.", mend.fault)];
    sentences.extend(evidence.sentences().chain([mend.fix.to_owned()]));
    sentences.extend(most.map(|(partner, points)| format!("That gains most beside {partner}: about {points:.0}.")));
    Some(Weakness {
        kind: mend.kind,
        text: sentences.join(" "),
        gain: Some(Estimate { value, low: value - margin, high: value + margin }),
        partners,
        count,
        cases,
        examples: evidence.examples(),
    })
}

impl Weakness {
    pub fn points(&self) -> f64 {
        self.gain.map_or(0.0, |gain| gain.value)
    }

    /// The gain in words, to stand before the text.
    pub fn headline(&self) -> String {
        let words = |Estimate { value, low, high }| format!("{value:.1} points a game ({low:.1} to {high:.1}). ");
        self.gain.map(words).unwrap_or_default().replace("-0.0", "0.0")
    }
}
