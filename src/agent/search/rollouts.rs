//! Plays candidate moves out in the same worlds.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use arrayvec::ArrayVec;
use rayon::prelude::*;

use super::ending::{Finish, best_score};
use super::params::{HANDS_FOR_FATAL_ODDS, STRIDE, SearchParams, TO_BE_PLAYED};
use super::stats::MoveStats;
use super::worlds::Worlds;
use crate::agent::lineup::{IllegalChoice, Lineup, Policies, Simulation};
use crate::game::{Card, Event, Game, MAX_HAND, Move, SplitMix, State, Table};

pub struct Rollouts<'a> {
    /// By scenario.
    pub worlds: Vec<Worlds<'a>>,
    /// The scenarios, each as often as its share.
    pub turns: Vec<usize>,
    pub table: &'a Table,
    pub params: &'static SearchParams,
    /// Roughly the work of trying one move in one world, and that of setting a sampled hand up.
    pub cost: u64,
    pub setup: u64,
    /// The decks that each sampled hand is played with.
    pub decks: u64,
    pub seed: u64,
    pub finish: Finish,
    /// On the last life, the odds that each own card would misplay.
    pub fatal_odds: Option<[f64; MAX_HAND]>,
    pub cancel: Option<&'a AtomicBool>,
}

/// The moves' scores in one world.
struct WorldScores {
    scores: Result<Vec<f64>, IllegalChoice>,
    weight: f64,
    work: u64,
}

/// What a run of sampled worlds leaves besides the moves' statistics.
pub struct SampledWorlds {
    pub work: u64,
    /// For each world, its scenario and the first move's score.
    pub first_scores: Vec<(usize, f64)>,
}

impl Rollouts<'_> {
    /// Hands are far cheaper than games, unless the partners' policies have to weigh them.
    pub fn with_fatal_odds(mut self, mut rng: SplitMix) -> Self {
        if self.table.lives_left() == 1 && self.worlds.iter().all(|worlds| worlds.evidence() == 0) {
            let mut misplays = [0.0; MAX_HAND];
            for number in 0..HANDS_FOR_FATAL_ODDS {
                let hand = self.sample_hand(number, &mut rng);
                misplays.iter_mut().zip(hand).for_each(|(count, card)| *count += self.misplays(card));
            }
            self.fatal_odds = Some(misplays.map(|count| count / HANDS_FOR_FATAL_ODDS as f64));
        }
        self
    }

    /// An own hand, in the scenario of the world of this number.
    pub fn sample_hand(&self, number: u64, rng: &mut SplitMix) -> ArrayVec<Card, MAX_HAND> {
        self.worlds[self.turn(number)].sample_hand(rng, &mut 0)
    }

    fn misplays(&self, card: Card) -> f64 {
        f64::from(!self.table.playable().contains(card))
    }

    /// Roughly the points that a move throws away by losing the last life: on average, or with a given hand.
    fn fatal_loss(&self, action: Move, hand: Option<&[Card]>) -> f64 {
        let (Move::Play(index), Some(odds)) = (action, self.fatal_odds) else { return 0.0 };
        let (made, index) = (self.table.stack_sum() as f64, usize::from(index));
        let worth = made - self.kept() + TO_BE_PLAYED * (best_score(self.table) as f64 - made);
        worth * hand.map_or(odds[index], |hand| self.misplays(hand[index]))
    }

    /// The most that a move can score on average, given its odds of losing the last life.
    pub fn ceiling(&self, action: Move) -> f64 {
        let odds = match (action, self.fatal_odds) {
            (Move::Play(index), Some(odds)) => odds[usize::from(index)],
            _ => 0.0,
        };
        odds * self.kept() + (1.0 - odds) * best_score(self.table) as f64
    }

    /// The score after a strike-out.
    fn kept(&self) -> f64 {
        if self.table.rules().keep_score { self.table.stack_sum() as f64 } else { 0.0 }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// The sampled worlds in which `allowance` pays for so many moves.
    pub fn worlds_for(&self, allowance: u64, moves: usize) -> u64 {
        (allowance / (moves as u64 * self.cost * self.decks + self.setup).max(1)).min(self.params.most_worlds)
    }

    /// Plays the moves in as many worlds as `allowance` pays for, and at least in `fewest`. Gives the work.
    pub fn try_evenly(&self, allowance: u64, fewest: u64, moves: &mut [MoveStats]) -> u64 {
        let worlds = self.worlds_for(allowance, moves.len()).max(fewest);
        self.solve(allowance, moves).unwrap_or_else(|| self.sample(0..worlds, moves).work)
    }

    /// The moves that `allowance` pays for in so many worlds.
    pub fn moves_for(&self, allowance: u64, worlds: u64) -> usize {
        ((allowance / worlds).saturating_sub(self.setup) / (self.cost * self.decks).max(1)) as usize
    }

    /// Plays every move in the sampled worlds of these numbers.
    pub fn sample(&self, numbers: Range<u64>, moves: &mut [MoveStats]) -> SampledWorlds {
        let play = |number| {
            let (mut rng, mut work) = (SplitMix::new(self.seed, number), 0);
            let worlds = &self.worlds[self.turn(number)];
            let hand = worlds.sample_hand(&mut rng, &mut work);
            let deals = (0..self.decks as usize).map(|_| (worlds.deal(&hand, &mut rng), rng.next_u64()));
            let mut played = self.play_all(worlds, deals, moves, 1.0, work);
            // A few worlds may all miss a fatal misplay, or all meet it. Its odds are known, so that luck is taken out.
            for (score, stats) in played.scores.iter_mut().flatten().zip(&*moves) {
                *score += self.fatal_loss(stats.action, Some(&hand)) - self.fatal_loss(stats.action, None);
            }
            (self.turn(number), played)
        };
        let (turns, games): (Vec<_>, Vec<_>) =
            numbers.into_par_iter().filter(|_| !self.is_cancelled()).map(play).unzip();
        let first_loss = self.fatal_loss(moves[0].action, None);
        for stats in &mut *moves {
            stats.stake = self.fatal_loss(stats.action, None) - first_loss;
            stats.point = 1.0 / self.decks as f64 + stats.stake.abs();
        }
        let first_score = |(turn, world): (usize, &WorldScores)| Some((turn, world.scores.as_ref().ok()?[0]));
        let first_scores = turns.into_iter().zip(&games).filter_map(first_score).collect();
        SampledWorlds { work: tally(moves, &games), first_scores }
    }

    /// What it adds to the error of a mean score that the scenarios disagree. More worlds do not take that away.
    pub fn error_of_reading(&self, scores: &[(usize, f64)]) -> f64 {
        let mut by_scenario = vec![(0.0, 0.0); self.worlds.len()];
        for &(scenario, score) in scores {
            by_scenario[scenario] = (by_scenario[scenario].0 + 1.0, by_scenario[scenario].1 + score);
        }
        let count = scores.len().max(1) as f64;
        let mean = scores.iter().map(|(_, score)| score).sum::<f64>() / count;
        let met = by_scenario.iter().filter(|(worlds, _)| *worlds > 0.0);
        let squares: f64 = met.map(|(worlds, sum)| worlds * (sum / worlds - mean) * (sum / worlds - mean)).sum();
        (squares / count / self.turns.len() as f64).sqrt()
    }

    /// Plays the moves in every world, if the deck is nearly out, `allowance` pays for it, and the partners are known or
    /// have no move left. Gives the work, if so.
    pub fn solve(&self, allowance: u64, moves: &mut [MoveStats]) -> Option<u64> {
        let is_known = self.worlds.len() == 1 || self.table.turns_left() == Some(1);
        let orders = |worlds: &Worlds| {
            let cost = moves.len() as u64 * self.cost + self.setup + worlds.evidence() as u64;
            let most = (allowance / cost.max(1)).min(self.params.most_worlds) as usize;
            (is_known && self.table.deck_left() <= self.params.ending_deck).then(|| worlds.orders(most)).flatten()
        };
        let (orders, mut work) = (self.worlds.iter().map(orders).collect::<Option<Vec<_>>>()?, 0);
        for (scenario, (worlds, orders)) in self.worlds.iter().zip(orders).enumerate() {
            let play = |(number, (cards, weight)): (usize, &(Vec<Card>, f64))| {
                let (world, likelihood) = worlds.weigh(cards);
                let seed = SplitMix::new(self.seed, number as u64).next_u64();
                self.play_all(worlds, [(world, seed)].into_iter(), moves, weight * likelihood, 0)
            };
            let games: Vec<_> = orders.par_iter().enumerate().filter(|_| !self.is_cancelled()).map(play).collect();
            let mut at_this_table = Vec::from_iter(moves.iter().map(|stats| MoveStats::new(stats.action, 0.0)));
            work += tally(&mut at_this_table, &games);
            let scores = at_this_table.iter().map(|stats| Some(stats.score()?.0)).collect::<Option<_>>();
            let weight = self.turns.iter().filter(|&&it| it == scenario).count() as f64;
            tally(moves, scores.map(|scores| WorldScores { scores: Ok(scores), weight, work: 0 }).as_slice());
        }
        moves.iter_mut().for_each(|stats| stats.exact = !self.is_cancelled());
        Some(work)
    }

    /// The games after two moves in the sampled world of a number, up to the turn `stop`.
    pub fn record(&self, number: u64, moves: [Move; 2], stop: Option<usize>) -> Option<[Game; 2]> {
        let (mut rng, worlds) = (SplitMix::new(self.seed, number), &self.worlds[self.turn(number)]);
        let world = worlds.deal(&worlds.sample_hand(&mut rng, &mut 0), &mut rng);
        let (policies, seed) = (worlds.policies_in(&world), rng.next_u64());
        let [first, second] = moves.map(|action| {
            let (mut game, mut table) = (Game::new(world), self.simulation(&policies, seed, stop));
            table.play_from(&mut { world }, action, |event| game.redo(event)).ok().map(|()| game)
        });
        Some([first?, second?])
    }

    /// The scenario of a world. The stride spreads even a few worlds over all of them.
    fn turn(&self, number: u64) -> usize {
        self.turns[(number * STRIDE % self.turns.len() as u64) as usize]
    }

    fn simulation(&self, policies: &Policies, seed: u64, stop: Option<usize>) -> Rollout {
        Rollout { seats: Simulation { policies: policies.clone(), seed, stop }, finish: self.finish, score: None }
    }

    /// Each move's mean score over some deals of one hand, each with the seed of its policies.
    fn play_all(
        &self,
        worlds: &Worlds,
        deals: impl ExactSizeIterator<Item = (State, u64)>,
        moves: &[MoveStats],
        weight: f64,
        mut work: u64,
    ) -> WorldScores {
        let (count, mut means, mut policies) = (deals.len() as f64, vec![0.0; moves.len()], None);
        let play = |(world, seed): (State, u64)| {
            let policies = policies.get_or_insert_with(|| worlds.policies_in(&world));
            for (stats, mean) in moves.iter().zip(&mut means) {
                let (mut state, mut table) = (world, self.simulation(policies, seed, worlds.horizon));
                table.play_from(&mut state, stats.action, |_| work += worlds.work_of_a_move)?;
                *mean += table.value(&state) / count;
            }
            Ok(())
        };
        let played = { deals }.try_for_each(play);
        WorldScores { scores: played.map(|()| means), weight, work: work + worlds.setup }
    }
}

/// A simulated game, which stops once its score is settled.
struct Rollout {
    seats: Simulation,
    finish: Finish,
    score: Option<usize>,
}

impl Rollout {
    fn play_from(
        &mut self,
        state: &mut State,
        first: Move,
        mut on_move: impl FnMut(&Event),
    ) -> Result<(), IllegalChoice> {
        on_move(&self.make(state, first)?);
        self.play(state, |event, _| on_move(event))
    }

    /// The final score, or what the critic expects where the game was cut short.
    fn value(&self, end: &State) -> f64 {
        let table = end.table();
        let outlook = || self.seats.policies.of(table.to_move()).guide().outlook(end);
        let played = || (!table.is_over()).then(outlook).flatten().unwrap_or(table.score() as f64);
        match self.score {
            Some(score) if self.finish == Finish::Doubted => played().midpoint(score as f64),
            Some(score) => score as f64,
            None => played(),
        }
    }
}

impl Lineup for Rollout {
    #[inline]
    fn choose(&mut self, state: &State) -> Option<Move> {
        self.score = self.score.or_else(|| self.finish.score(state));
        if self.score.is_some() && self.finish != Finish::Doubted { None } else { self.seats.choose(state) }
    }

    #[inline]
    fn observe(&mut self, event: &Event, state: &State) {
        self.seats.observe(event, state);
    }
}

/// A world in which a policy moved illegally has no final score, so it counts for no move.
fn tally(moves: &mut [MoveStats], worlds: &[WorldScores]) -> u64 {
    for world in worlds {
        let Ok(scores) = &world.scores else { continue };
        for (stats, &score) in moves.iter_mut().zip(scores) {
            stats.add(score, scores[0], world.weight);
        }
    }
    worlds.iter().map(|world| world.work).sum()
}
