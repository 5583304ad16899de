//! What a bot should fix first.
//!
//! Its real games suggest mends. An imitation, which is fitted to its moves, then plays beside its partners with and without each.
//! A finding is a mend that gains, with the real turns to which it applies.

mod choices;
mod conditions;
mod evidence;
mod imitation;
mod mends;
mod suspects;
mod trial;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Pairing, Played, Schedule};
use crate::agent::AgentSpec;
use crate::agent::search::SearchBudget;
use crate::arena::ArenaError;
use crate::game::{Event, Move, Outcome, Rules, State};
use crate::stats::{Estimate, Moments};
use choices::{ClueMarks, TurnChoices};
use evidence::MendEvidence;
use imitation::BotImitation;
use mends::Mend;
use trial::{MendGain, MendTrial, TrialScores};

/// The most games of a bot that are studied, and the fewest.
const STUDIED_GAMES: usize = 1500;
const FEWEST_GAMES: u64 = 100;
/// A finding is measured on as many simulated games as were studied. So many bots may each have the most.
const FULL_STUDIES: usize = 4;
/// The most is this many times less beside an agent with a network.
const SLOW_PARTNER: usize = 8;
/// Before that, the mends are sifted: on that share of so many games, down to the most promising so many.
const SIFTINGS: [(usize, usize); 3] = [(12, 14), (6, 8), (3, 4)];
/// Two mends are one if each has this share of the other's faults. They overlap if either has that share.
const SAME: f64 = 0.9;
const OVERLAP: f64 = 0.5;
/// Of mends that overlap, one that changes half as many turns counts for 2 to this power more.
const NARROWNESS: f64 = 0.08;
/// Roughly the points that a life or a last copy is worth. It only guides the search for conditions.
const LOSS: f64 = 2.0;
/// An imitation is not the bot, nor will its author mend it in just this way. So the real gain may be less by the first share, or
/// more by the second, besides what the two differ in score.
const IMITATION_ERROR: [f64; 2] = [0.3, 0.5];
/// A gain is clear if it is beyond its sampling error, and this share of its whole margin.
const CLEAR: f64 = 0.6;
const LEAST_POINTS: f64 = 0.1;
/// Self-play gets one simulated game for so many ranked ones.
const RANKED_FOR_ONE_ALONE: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum FaultNature {
    /// An exception to the bot's own rule, for no reason.
    Bug,
    #[default]
    Habit,
    /// A gamble, which its author may well have meant.
    Risk,
    /// A good move that it never makes.
    Idea,
}

impl FaultNature {
    /// What gains count for, beside partners and in self-play. A bug is quick to mend, and an idea takes new code and may not suit
    /// other partners. Many a fault in a bot's conventions costs little beside partners that keep others.
    fn urgency(self, points: f64, alone: f64) -> f64 {
        let weight: f64 = match self {
            FaultNature::Bug => 3.0,
            FaultNature::Habit => 1.0,
            FaultNature::Risk => 0.6,
            FaultNature::Idea => 0.4,
        };
        weight * points + weight.min(1.0) * alone.max(0.0)
    }
}

/// One thing to fix.
#[derive(Clone, Debug, Default)]
pub struct Weakness {
    pub kind: &'static str,
    pub text: String,
    pub nature: FaultNature,
    /// What mending it alone gains a game, over the bot's ranked line-ups.
    pub gain: Option<Estimate>,
    /// The same in self-play, if that is not ranked and the change is clear. It may be a loss.
    pub gain_alone: Option<Estimate>,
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
    /// The points of a life or a last copy that it lost, or that the receiver of this clue then did.
    harm: f64,
}

/// By place in the roster, the most urgent first.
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
        let most_games = STUDIED_GAMES * FULL_STUDIES / bots.len().max(FULL_STUDIES);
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
            let loss = |(before, event): (State, &Event)| match event.outcome {
                Outcome::Discarded { card, .. } if before.table().critical().contains(card) => LOSS,
                Outcome::Misplayed { .. } if before.table().lives_left() == 1 => LOSS + before.table().score() as f64,
                Outcome::Misplayed { .. } => LOSS,
                _ => 0.0,
            };
            let losses = Vec::from_iter(replay.steps().map(loss));
            for (index, (before, event)) in replay.steps().enumerate() {
                let (turn, seat, players) = (index + 1, event.seat, before.table().players());
                if self.schedule.seated(game, seat) == bot && !played.corrections.replaced.contains(&(turn as u8)) {
                    let mut choices = TurnChoices::default();
                    choices.describe(&before.view(seat), &marks);
                    let wait = if let Outcome::Clued { to, .. } = event.outcome { to + players - seat } else { 0 };
                    let harm = losses.get(index + wait % players).copied().unwrap_or_default();
                    let made = choices.moves.iter().position(|choice| choice.action == event.action);
                    turns.extend(made.map(|made| RealTurn { played, turn, seat, choices, made, harm }));
                }
                marks.observe(before.table(), event);
            }
        }
        Ok(turns)
    }

    fn imitate(&mut self, bot: usize) -> Result<(), ArenaError> {
        if !self.imitations.contains_key(&bot) {
            let turns = self.turns(bot, self.games_of(bot))?;
            self.imitations.insert(bot, imitation(&turns));
        }
        Ok(())
    }

    fn of_bot(&mut self, bot: usize) -> Result<Vec<Weakness>, ArenaError> {
        let (schedule, roster) = (self.schedule, &self.schedule.roster);
        let counts = |lineup: Pairing| (lineup.ranked || lineup.is_self_play()) && lineup.bot() == bot;
        let real = self.games_of(bot).filter(|it| counts(schedule.lineup(it.game)) && it.score().is_some());
        let real = Vec::from_iter(real.cloned());
        let has_games = |lineup: &Pairing| real.iter().any(|played| schedule.lineup(played.game) == *lineup);
        let (ranked, alone): (Vec<_>, Vec<_>) =
            schedule.lineups.iter().copied().filter(has_games).partition(|it| it.ranked);
        let lineups = [&ranked[..], &alone.repeat(ranked.len().div_ceil(RANKED_FOR_ONE_ALONE))].concat();
        let mut scores = TrialScores::default();
        real.iter().for_each(|it| scores.add(schedule.lineup(it.game), it.score().map_or(0.0, f64::from)));
        if ranked.is_empty() {
            return Ok(Vec::new());
        } else if scores.ranked.count() < FEWEST_GAMES {
            return Ok(no_finding(format!(
                "It takes {FEWEST_GAMES} completed games to find a fault. Play more deals."
            )));
        }
        let turns = self.turns(bot, real.iter())?;
        self.imitations.entry(bot).or_insert_with(|| imitation(&turns));
        let mut games = self.most_games.min(real.len());
        for other in lineups.iter().flat_map(|lineup| lineup.bots()) {
            match roster.bots[other].agent().filter(|agent| other != bot && SearchBudget::of(agent).0 == 0) {
                Some(agent) if is_slow(agent) => games = games.min(self.most_games / SLOW_PARTNER),
                Some(_) => {}
                None => self.imitate(other)?,
            }
        }
        let suspects = suspects::suspects(&turns, real.len());
        let trial = MendTrial { schedule, bot, lineups: &lineups, imitations: &self.imitations };
        let (imitated, measured) = measure(&trial, games, distinct(&suspects, &turns))?;
        let labels = Vec::from_iter(ranked.iter().map(|&lineup| roster.partner_label(lineup)));
        let misfits = [imitated.ranked.mean() - scores.ranked.mean(), imitated.alone.mean() - scores.alone.mean()];
        let mut found: Vec<(Weakness, &MendEvidence)> = Vec::new();
        for (evidence, gain) in &measured {
            let overlaps = |other: &MendEvidence| evidence.share_in(other).max(other.share_in(evidence)) >= OVERLAP;
            if !found.iter().any(|it| overlaps(it.1))
                && let Some(weakness) = weakness(evidence, gain, misfits, &labels, &roster.rules)
            {
                found.push((Weakness { examples: evidence.examples(&self.imitations[&bot]), ..weakness }, evidence));
            }
        }
        if found.is_empty() {
            let (imitated, mean) = (imitated.ranked.mean(), scores.ranked.mean());
            return Ok(no_finding(format!(
                "No change that was tried gains clearly. They were tried on an imitation of the bot, which scores \
                 {imitated:.1} against its {mean:.1}. More deals make a closer imitation, and show smaller gains."
            )));
        }
        found.sort_by(|one, other| other.0.urgency().total_cmp(&one.0.urgency()));
        Ok(found.into_iter().map(|it| it.0).collect())
    }
}

fn imitation(turns: &[RealTurn]) -> BotImitation {
    BotImitation::fit(turns.iter().map(|it| (&it.choices, it.made)).collect())
}

fn no_finding(text: String) -> Vec<Weakness> {
    vec![Weakness { kind: "none", text, ..Weakness::default() }]
}

/// Leaves out each mend that does to the same turns what an earlier one does.
fn distinct<'a>(mends: &'a [Mend], turns: &'a [RealTurn]) -> Vec<MendEvidence<'a>> {
    let mut kept: Vec<MendEvidence> = Vec::new();
    for new in mends.iter().map(|mend| MendEvidence::of(mend, turns)) {
        let effect = |it: &Mend| (it.kind.action, it.is_omission().then_some(it.kind.name));
        let is_same = |old: &MendEvidence| {
            effect(old.mend) == effect(new.mend) && new.share_in(old) >= SAME && old.share_in(&new) >= SAME
        };
        if !kept.iter().any(is_same) {
            kept.push(new);
        }
    }
    kept
}

/// The imitation's own scores, and the gains of the most promising mends on so many `games`, the best first.
fn measure<'a>(
    trial: &MendTrial,
    games: usize,
    mends: Vec<MendEvidence<'a>>,
) -> Result<(TrialScores, Vec<(MendEvidence<'a>, MendGain)>), ArenaError> {
    let (mut mends, mut played) = (Vec::from_iter(mends.into_iter().map(|it| (it, MendGain::default()))), 0);
    let mut run = |mends: &mut Vec<(MendEvidence, MendGain)>, games: usize| {
        let first = played;
        played += games.next_multiple_of(trial.lineups.len());
        trial.run(first..played, mends)
    };
    let merit = |(evidence, gain): &(MendEvidence, MendGain), figure: fn(&Moments) -> f64| {
        // The sharper an exception, the nearer its words are to the bot's own rule.
        let sharpness = |otherwise: f64| (1.0 - otherwise).powi(2);
        let narrowness = || libm::pow(evidence.turns.len() as f64 / evidence.count() as f64, NARROWNESS);
        let urgency = evidence.nature.urgency(figure(&gain.points.ranked), figure(&gain.points.alone));
        urgency * evidence.mend.exception.map_or_else(narrowness, sharpness)
    };
    for (share, kept) in SIFTINGS {
        run(&mut mends, games.div_ceil(share))?;
        let hope = |gains: &Moments| gains.estimate().map_or(0.0, |it| it.value.midpoint(it.high));
        mends.retain(|(_, gain)| hope(&gain.points.ranked).max(hope(&gain.points.alone)) >= LEAST_POINTS);
        mends.sort_by(|one, other| merit(other, hope).total_cmp(&merit(one, hope)));
        mends.truncate(kept);
    }
    // The figures come from fresh deals, since choosing the best of many also chooses the luckiest.
    mends.iter_mut().for_each(|it| it.1 = MendGain::default());
    let imitated = run(&mut mends, games)?;
    mends.sort_by(|one, other| merit(other, Moments::mean).total_cmp(&merit(one, Moments::mean)));
    Ok((imitated, mends))
}

/// A gain or a loss with its whole margin, and whether it is clear. `misfit` is the imitation's score less the bot's.
fn with_margin(gains: &Moments, misfit: f64) -> Option<(Estimate, bool)> {
    let Estimate { value, high, .. } = gains.estimate()?;
    let margin = |share: f64| [high - value, misfit, share * value].map(|it| it * it).iter().sum::<f64>().sqrt();
    let [below, above] = IMITATION_ERROR.map(margin);
    let is_clear = value.abs() >= (high - value).max(CLEAR * below).max(LEAST_POINTS);
    Some((Estimate { value, low: value - below, high: value + above }, is_clear))
}

/// Without its examples. `None` unless it gains clearly, over the ranked line-ups or in self-play, which the `misfits` are of.
fn weakness(
    evidence: &MendEvidence,
    gain: &MendGain,
    misfits: [f64; 2],
    labels: &[String],
    rules: &Rules,
) -> Option<Weakness> {
    let (gained, is_clear) = with_margin(&gain.points.ranked, misfits[0])?;
    let gain_alone = with_margin(&gain.points.alone, misfits[1]).filter(|it| it.1).map(|it| it.0);
    let deciding = if is_clear { gained } else { gain_alone? };
    if deciding.value < 0.0 {
        return None;
    }
    let partners = Vec::from_iter(labels.iter().cloned().zip(gain.by_lineup.iter().map(|gains| gains.mean())));
    let most = partners.iter().max_by(|one, other| one.1.total_cmp(&other.1));
    let most = most.filter(|most| most.1 > (1.5 * gained.value).max(1.0));
    let mut sentences = evidence.sentences(rules);
    sentences.extend(most.map(|(partner, points)| format!("That gains most beside {partner}: about {points:.0}.")));
    Some(Weakness {
        kind: evidence.mend.kind.name,
        text: sentences.join(" "),
        nature: evidence.nature,
        gain: Some(gained),
        gain_alone,
        partners,
        count: evidence.count(),
        cases: evidence.cases,
        examples: Vec::new(),
    })
}

impl Weakness {
    pub fn points(&self) -> f64 {
        self.gain.map_or(0.0, |gain| gain.value)
    }

    /// What findings are ordered by.
    pub fn urgency(&self) -> f64 {
        self.nature.urgency(self.points(), self.gain_alone.map_or(0.0, |gain| gain.value))
    }

    /// The gain in words, to stand before the text.
    pub fn headline(&self) -> String {
        let Some(Estimate { value, low, high }) = self.gain else { return String::new() };
        let alone = |Estimate { value, low, high }| format!(", and {value:.1} in self-play ({low:.1} to {high:.1})");
        let alone = self.gain_alone.map(alone).unwrap_or_default();
        format!("{value:.1} points a game ({low:.1} to {high:.1}){alone}. ").replace("-0.0", "0.0")
    }
}
