//! Simulated games of a bot's imitation beside its partners, with and without a mend.

use std::collections::HashMap;

use rayon::prelude::*;

use super::choices::{ClueMarks, TurnChoices};
use super::imitation::{BotImitation, MoveScores, draw};
use super::mends::Mend;
use crate::agent::lineup::{Lineup, Occupant, Seats};
use crate::arena::ArenaError;
use crate::arena::tournament::{Pairing, Schedule};
use crate::game::{Move, Seed, SplitMix};
use crate::stats::Moments;

pub struct MendTrial<'a> {
    pub schedule: &'a Schedule,
    pub bot: usize,
    pub lineups: &'a [Pairing],
    /// By place in the roster. Any other bot is built in, and plays itself.
    pub imitations: &'a HashMap<usize, BotImitation>,
}

/// What a mend adds to the score, deal by deal.
pub struct MendGain {
    pub mend: &'static Mend,
    pub overall: Moments,
    pub by_lineup: Vec<Moments>,
}

impl MendTrial<'_> {
    /// Gives the mean score without a mend, and each mend's gain on the same deals. Each `stage` has its own deals.
    pub fn run(&self, stage: usize, games: usize, mends: &[&'static Mend]) -> Result<(f64, Vec<MendGain>), ArenaError> {
        let seed = Seed::new(format!("findings {stage}"));
        let of_game = |game: usize| {
            // By mend, the number of moves before it first applies.
            let mut firsts = vec![None; mends.len()];
            let plain = self.play(&seed, game, &[], |moves, turn, scores, made| {
                for (first, mend) in firsts.iter_mut().zip(mends) {
                    *first = first.or_else(|| mend.replace(turn, scores, made).map(|_| moves));
                }
                made
            })?;
            let gain = |(mend, first): (&&Mend, Option<usize>)| {
                let Some(first) = first else { return Ok(0.0) };
                let mended = |_, turn: &_, scores: &_, made| mend.replace(turn, scores, made).unwrap_or(made);
                Ok(self.play(&seed, game, &plain.1[..first], mended)?.0 - plain.0)
            };
            Ok((plain.0, mends.iter().zip(firsts).map(gain).collect::<Result<Vec<f64>, ArenaError>>()?))
        };
        let games = 0..games.next_multiple_of(self.lineups.len());
        let played: Vec<_> = games.into_par_iter().map(of_game).collect::<Result<_, ArenaError>>()?;
        let gain = |(place, &mend): (usize, &&'static Mend)| {
            let (mut overall, mut by_lineup) = (Moments::default(), vec![Moments::default(); self.lineups.len()]);
            for (game, (_, gains)) in played.iter().enumerate() {
                overall.add(gains[place]);
                by_lineup[game % self.lineups.len()].add(gains[place]);
            }
            MendGain { mend, overall, by_lineup }
        };
        let mean = played.iter().map(|game| game.0).sum::<f64>() / played.len() as f64;
        Ok((mean, mends.iter().enumerate().map(gain).collect()))
    }

    /// Gives the score and the moves. After the `opening`, `settle` has the last word on each move of the bot; it is told
    /// how many moves have been made.
    fn play(
        &self,
        seed: &Seed,
        game: usize,
        opening: &[Move],
        mut settle: impl FnMut(usize, &TurnChoices, &MoveScores, usize) -> usize,
    ) -> Result<(f64, Vec<Move>), ArenaError> {
        let (roster, lineup) = (&self.schedule.roster, self.lineups[game % self.lineups.len()]);
        let (players, deal) = (usize::from(roster.rules.players), seed.deal(roster.rules, game as u64)?);
        let seated = |seat: usize| lineup.seated((seat + game / self.lineups.len()) % players);
        let occupant = |bot: usize| match roster.agent_in(bot, lineup) {
            Some(agent) if !self.imitations.contains_key(&bot) => Occupant::fair(&agent),
            _ => Ok(Occupant::Caller),
        };
        let mut seats: Seats = (0..players).map(seated).map(occupant).collect::<Result<_, _>>()?;
        let (mut state, mut marks, mut turn) = (seats.start(&deal), ClueMarks::default(), TurnChoices::default());
        let mut moves = Vec::new();
        while !state.table().is_over() {
            let (before, seat) = (*state.table(), state.table().to_move());
            let action = opening.get(moves.len()).copied().or_else(|| seats.choose(&state)).unwrap_or_else(|| {
                turn.describe(&state.view(seat), &marks);
                let scores = self.imitations[&seated(seat)].scores(&turn);
                let made = draw(&scores, SplitMix::new(deal.agent_seed(seat), before.turn() as u64));
                turn.moves[if seated(seat) == self.bot { settle(moves.len(), &turn, &scores, made) } else { made }]
                    .action
            });
            marks.observe(&before, &seats.make(&mut state, action)?);
            moves.push(action);
        }
        Ok((state.table().score() as f64, moves))
    }
}
