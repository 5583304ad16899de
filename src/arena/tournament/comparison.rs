//! Two assessments on the same deals: what a new version gains, and where it plays differently.

use serde::Serialize;

use super::rounds::RoundScores;
use super::{Mode, Played, Schedule, Versions};
use crate::arena::ArenaError;
use crate::game::Game;
use crate::stats::Estimate;

/// Games listed that lost most, and as many that gained most.
const LISTED_GAMES: usize = 5;

/// A finished assessment.
pub struct AssessedRun {
    pub tournament_id: String,
    pub schedule: Schedule,
    pub versions: Versions,
    /// Whole rounds, in order from game 0.
    pub games: Vec<Played>,
}

/// docs/assess.md describes each field.
#[derive(Serialize)]
pub struct BaselineReport {
    pub bot: String,
    pub tournament_id: String,
    pub deals: usize,
    #[serde(flatten)]
    pub pool: Change,
    pub self_play: Change,
    pub partners: Vec<PartnerChange>,
    pub changed_most: Vec<ChangedGame>,
}

#[derive(Serialize)]
pub struct Change {
    pub before: f64,
    pub after: f64,
    pub gain: Estimate,
    pub games: usize,
    /// Those in which any move differs.
    pub changed_games: usize,
}

#[derive(Serialize)]
pub struct PartnerChange {
    pub partner: String,
    pub unranked: bool,
    /// `None` if the partner itself has changed.
    #[serde(flatten)]
    pub change: Option<Change>,
}

#[derive(Serialize)]
pub struct ChangedGame {
    pub game: u32,
    pub partner: String,
    pub before: u8,
    pub after: u8,
    /// Of the first move that differs.
    pub turn: usize,
    pub seat: usize,
    pub move_before: String,
    pub move_after: String,
}

/// The partners are built in, so any forfeit is the bot's own.
fn score(played: &Played) -> u8 {
    played.score().unwrap_or(0)
}

impl AssessedRun {
    pub fn deals(&self) -> usize {
        self.games.len() / self.schedule.lineups.len()
    }

    /// Of each game of its first `deals`.
    pub fn scores(&self, deals: usize) -> Vec<u8> {
        self.games.iter().take(deals * self.schedule.lineups.len()).map(score).collect()
    }

    /// On the deals that both have played.
    pub fn compared_with(&self, baseline: &AssessedRun) -> Result<BaselineReport, ArenaError> {
        let (roster, lineups) = (&self.schedule.roster, &self.schedule.lineups);
        let pairs = Vec::from_iter(baseline.games.iter().zip(&self.games));
        let change = |places: &[usize]| {
            let games = pairs.iter().filter(|(it, _)| places.contains(&(it.game as usize % lineups.len())));
            let scores: (Vec<u8>, Vec<u8>) = games.clone().map(|(before, after)| (score(before), score(after))).unzip();
            let (most, independent) = (roster.rules.variant.max_score(), roster.mode != Mode::Trusted);
            let rounds = |scores| {
                let none = || ArenaError("the two runs have no deal in common".to_owned());
                RoundScores::of(scores, places.len(), most, independent).ok_or_else(none)
            };
            let (before, after) = (rounds(&scores.0)?, rounds(&scores.1)?);
            Ok::<_, ArenaError>(Change {
                before: before.mean().value,
                after: after.mean().value,
                gain: after.lead(&before, true),
                games: scores.0.len(),
                changed_games: games.filter(|(before, after)| before.moves != after.moves).count(),
            })
        };
        // Line-up `n` has the roster's bot `n` as its partner.
        let is_comparable =
            |place: usize| place == 0 || self.versions.bots.get(place) == baseline.versions.bots.get(place);
        let partner = |place: usize| {
            Ok(PartnerChange {
                partner: roster.partner_label(lineups[place]),
                unranked: !lineups[place].ranked,
                change: is_comparable(place).then(|| change(&[place])).transpose()?,
            })
        };

        let mut by_gain = pairs.clone();
        let gain = |(before, after): &(&Played, &Played)| i16::from(score(after)) - i16::from(score(before));
        by_gain.retain(|(it, _)| self.schedule.lineup(it.game).ranked);
        by_gain.sort_by_key(gain);
        let worse = by_gain.iter().take(LISTED_GAMES).filter(|pair| gain(pair) < 0);
        let better = by_gain.iter().rev().take(LISTED_GAMES).filter(|pair| gain(pair) > 0);
        let changed_most = worse.chain(better).map(|(before, after)| self.changed_game(before, after));
        Ok(BaselineReport {
            bot: baseline.schedule.roster.bots[0].name.clone(),
            tournament_id: baseline.tournament_id.clone(),
            deals: self.deals().min(baseline.deals()),
            pool: change(&Vec::from_iter((0..lineups.len()).filter(|&place| lineups[place].ranked)))?,
            self_play: change(&[0])?,
            partners: (1..lineups.len()).map(partner).collect::<Result<_, ArenaError>>()?,
            changed_most: changed_most.collect::<Result<_, _>>()?,
        })
    }

    fn changed_game(&self, before: &Played, after: &Played) -> Result<ChangedGame, ArenaError> {
        let (schedule, game) = (&self.schedule, after.game);
        let same = before.moves.iter().zip(&after.moves).take_while(|(one, other)| one == other).count();
        let describe = |played: &Played| {
            let replay = schedule.replay(game, played.actions())?;
            Ok::<_, ArenaError>(move_text(&replay, same).unwrap_or_else(|| format!("forfeit ({})", played.end_name())))
        };
        let rules = &schedule.roster.rules;
        Ok(ChangedGame {
            game,
            partner: schedule.roster.partner_label(schedule.lineup(game)),
            before: score(before),
            after: score(after),
            turn: same + 1,
            seat: (usize::from(rules.first_seat) + same) % usize::from(rules.players),
            move_before: describe(before)?,
            move_after: describe(after)?,
        })
    }
}

/// The move after `earlier` others, with the card that it showed.
fn move_text(game: &Game, earlier: usize) -> Option<String> {
    let (event, variant) = (game.events().get(earlier)?, game.rules().variant);
    let card = event.revealed().map(|(_, card)| format!(" ({})", variant.card_code(card)));
    Some(event.action.text(variant) + &card.unwrap_or_default())
}
