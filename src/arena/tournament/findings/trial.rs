//! Simulated games of a bot's imitation beside its partners, with and without a mend.

use std::collections::HashMap;
use std::ops::Range;

use rayon::prelude::*;

use super::choices::{ClueMarks, TurnChoices};
use super::evidence::MendEvidence;
use super::imitation::{BotImitation, MoveScores, draw};
use crate::agent::lineup::{Lineup, Occupant, Seats};
use crate::arena::ArenaError;
use crate::arena::tournament::{Pairing, Schedule};
use crate::game::{Deal, Move, Seed, SplitMix};
use crate::stats::Moments;

pub struct MendTrial<'a> {
    pub schedule: &'a Schedule,
    pub bot: usize,
    /// They take turns, so one that is listed twice gets twice the games.
    pub lineups: &'a [Pairing],
    /// By place in the roster. Any other bot is built in, and plays itself.
    pub imitations: &'a HashMap<usize, BotImitation>,
}

/// Points a game: over the ranked line-ups, and in self-play where that is not one of them.
#[derive(Clone, Default)]
pub struct TrialScores {
    pub ranked: Moments,
    pub alone: Moments,
}

impl TrialScores {
    pub fn add(&mut self, lineup: Pairing, points: f64) {
        if lineup.ranked { &mut self.ranked } else { &mut self.alone }.add(points);
    }
}

/// What a mend adds to the score, deal by deal.
#[derive(Clone, Default)]
pub struct MendGain {
    pub points: TrialScores,
    pub by_lineup: Vec<Moments>,
}

/// A deal and its players, for playing it many times.
struct TrialTable<'a> {
    deal: Deal,
    seats: Seats,
    /// By seat: the imitation that sits there, if any, and whether it is the bot's.
    imitations: Vec<(Option<&'a BotImitation>, bool)>,
    turn: TurnChoices,
}

impl MendTrial<'_> {
    /// Adds to each mend's gain that on the deals of these numbers, and gives their scores without a mend.
    pub fn run(&self, games: Range<usize>, mends: &mut [(MendEvidence, MendGain)]) -> Result<TrialScores, ArenaError> {
        let seed = Seed::new("findings");
        let of_game = |game: usize| {
            // By mend, the number of moves before it first applies.
            let (mut table, mut firsts) = (self.table(&seed, game)?, vec![None; mends.len()]);
            let plain = table.play(&[], |moves, turn, scores, made| {
                for (first, (MendEvidence { mend, .. }, _)) in firsts.iter_mut().zip(&*mends) {
                    *first = first.or_else(|| mend.replace(turn, scores, made).map(|_| moves));
                }
                made
            })?;
            let gain = |((MendEvidence { mend, .. }, _), first): (&(MendEvidence, _), Option<usize>)| {
                let Some(first) = first else { return Ok(0.0) };
                let mended = |_, turn: &_, scores: &_, made| mend.replace(turn, scores, made).unwrap_or(made);
                Ok(table.play(&plain.1[..first], mended)?.0 - plain.0)
            };
            Ok((plain.0, mends.iter().zip(firsts).map(gain).collect::<Result<Vec<f64>, ArenaError>>()?))
        };
        let played: Vec<_> = games.clone().into_par_iter().map(of_game).collect::<Result<_, ArenaError>>()?;
        let mut scores = TrialScores::default();
        mends.iter_mut().for_each(|(_, gain)| gain.by_lineup.resize(self.lineups.len(), Moments::default()));
        for (game, (score, gains)) in games.zip(played) {
            let lineup = game % self.lineups.len();
            scores.add(self.lineups[lineup], score);
            for ((_, gain), points) in mends.iter_mut().zip(gains) {
                gain.points.add(self.lineups[lineup], points);
                gain.by_lineup[lineup].add(points);
            }
        }
        Ok(scores)
    }

    fn table(&self, seed: &Seed, game: usize) -> Result<TrialTable<'_>, ArenaError> {
        let (roster, lineup) = (&self.schedule.roster, self.lineups[game % self.lineups.len()]);
        let players = usize::from(roster.rules.players);
        let bots = (0..players).map(|seat| lineup.seated((seat + game / self.lineups.len()) % players));
        let occupant = |bot: usize| match roster.agent_in(bot, lineup) {
            Some(agent) if !self.imitations.contains_key(&bot) => Occupant::fair(&agent),
            _ => Ok(Occupant::Caller),
        };
        Ok(TrialTable {
            deal: seed.deal(roster.rules, game as u64)?,
            seats: bots.clone().map(occupant).collect::<Result<_, _>>()?,
            imitations: bots.map(|bot| (self.imitations.get(&bot), bot == self.bot)).collect(),
            turn: TurnChoices::default(),
        })
    }
}

impl TrialTable<'_> {
    /// Gives the score and the moves. After the `opening`, `settle` has the last word on each move of the bot; it is told
    /// how many moves have been made.
    fn play(
        &mut self,
        opening: &[Move],
        mut settle: impl FnMut(usize, &TurnChoices, &MoveScores, usize) -> usize,
    ) -> Result<(f64, Vec<Move>), ArenaError> {
        let TrialTable { deal, seats, imitations, turn } = self;
        let (mut state, mut marks, mut moves) = (seats.start(deal), ClueMarks::default(), Vec::new());
        while !state.table().is_over() {
            let (before, seat) = (*state.table(), state.table().to_move());
            let imitate = || {
                let (imitation, is_bot) = imitations[seat];
                turn.describe(&state.view(seat), &marks);
                let scores = imitation?.scores(turn);
                let made = draw(&scores, SplitMix::new(deal.agent_seed(seat), before.turn() as u64));
                Some(turn.moves[if is_bot { settle(moves.len(), turn, &scores, made) } else { made }].action)
            };
            let Some(action) = opening.get(moves.len()).copied().or_else(|| seats.choose(&state)).or_else(imitate)
            else {
                break;
            };
            marks.observe(&before, &seats.make(&mut state, action)?);
            moves.push(action);
        }
        Ok((state.table().score() as f64, moves))
    }
}
