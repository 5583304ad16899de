//! Training the networks that play with strangers. They start from the foundation, and meet a new partner in most games.
//!
//! The reader and its traits are fitted to what partners did, and to what cards turned out to be. The response is then
//! trained by actor-critic, and the imitation by behaviour cloning. Some tables play several games, each from the last
//! one's prior, so the recipe's `games` counts tables.

use std::path::Path;

use rayon::prelude::*;

use super::adapting::{self, Start};
use super::practice::SHARES;
use super::{Foundation, RealGame};
use crate::agent::blunders::sound_moves;
use crate::agent::conventions::learnt::LearntNotes;
use crate::agent::lineup::{Lineup, Occupant, Seats};
use crate::agent::partners::habits::Habits;
use crate::agent::partners::impression::{ALIKE, Adapter, BySeat, CARRIED, Impression, place};
use crate::agent::partners::strangers::FILES;
use crate::agent::profile::LearntPartner;
use crate::agent::profile::features::describe;
use crate::agent::scoring::float::{FloatNetwork, FloatRow, ZEROS};
use crate::agent::scoring::{BLOCK_UNITS, MoveFeatures, read_weights, write_weights};
use crate::agent::{AgentSpec, Policy};
use crate::arena::{EvaluationError, GameResult, Summary, Tally};
use crate::game::{Deal, Game, Move, Seed, SplitMix, State};
use crate::train::{Decision, DrawnPartner, Episode, Gradients, Learner, PartnerKind, Recipe, TrainError, checkpoint};

/// For this share of the steps only the reader learns, from games that are quick since no network plays in them.
const WATCHING: f32 = 0.3;
/// The reader learns from one table in so many, and the imitation from one in so many.
const READ_EVERY: u64 = 4;
const IMITATED_EVERY: u64 = 23;
/// The first rates of the reader, the traits, the imitation and the critic, for a recipe whose rate is [`USUAL_RATE`].
const RATES: [f32; 4] = [0.003, 0.002, 0.003, 0.0025];
const USUAL_RATE: f32 = 0.002;
/// The steps for which the critic learns before the response does, which would follow its errors.
const WARM_UP: u64 = 60;
/// The chances that the seat is told its partners' habits, and that a table plays one more game.
const TOLD: f64 = 0.08;
const AGAIN: f64 = 0.12;
/// `epistemic` opens by its own conventions. These are the chances that the first move is by them, and each further one.
const OPENING: [f64; 2] = [0.7, 0.55];
/// Roughly the share of the expected score that rests on the last life, on the one before, and on any other.
const LIFE_SHARES: [f32; 3] = [0.85, 0.2, 0.08];
/// The percentage of random moves by an agent that takes the trainee's seat.
const SLIPS: u8 = 20;

/// In the order of [`FILES`].
type Learners = [Learner; 5];

/// One thread's buffers and gradients.
struct Workspace {
    episode: Episode,
    of_reading: [FloatNetwork; 2],
    of_imitation: FloatNetwork,
    of_playing: Gradients,
}

/// One step of a run.
struct Round<'a> {
    recipe: &'a Recipe,
    learners: &'a Learners,
    is_watching: bool,
    /// Whether proofs bind the response, as they do in play. A first run is free, so that it learns what errors cost.
    is_bound: bool,
    /// The share of the response's training that is still to come.
    left: f32,
}

/// Who sits at a table.
struct Company {
    own_seat: usize,
    /// By seat. The trainee's own stands in for it while it is only watching.
    partners: Vec<DrawnPartner>,
    habits: BySeat<Option<Habits>>,
}

fn first_learners(rng: &mut SplitMix) -> Learners {
    let Foundation([reader, imitation, response, critic]) = Foundation::shipped();
    let mut traits = FloatNetwork::random(FILES[1].1.count, BLOCK_UNITS, rng);
    let alike = place(ALIKE, 0).start;
    traits.rows[..alike].fill(ZEROS);
    traits.rows.iter_mut().flat_map(|row| &mut row.0).for_each(|weight| *weight *= 0.3);
    traits.rows[alike] = FloatRow([0.5; BLOCK_UNITS]);
    let networks = [reader, traits, imitation, response, critic];
    std::array::from_fn(|it| Learner::of(networks[it].resized(FILES[it].1.count)))
}

/// Reads the networks that an earlier run wrote.
fn earlier_learners(folder: &Path) -> Result<Learners, TrainError> {
    let read = |&(name, layout): &(&str, _)| {
        let refusal = |cause: &dyn ToString| TrainError::Start { path: folder.join(name), cause: cause.to_string() };
        let bytes = std::fs::read(folder.join(name)).map_err(|cause| refusal(&cause))?;
        Ok(Learner::of(FloatNetwork::of_rows(&read_weights(&bytes, layout).map_err(|cause| refusal(&cause))?, layout)))
    };
    let learners = FILES.iter().map(read).collect::<Result<Vec<_>, TrainError>>()?;
    Ok(learners.try_into().ok().expect("there is one for each file"))
}

/// Runs a recipe whose network is `strangers`, on from the folder of an `earlier` run if there is one, or goes on from
/// `checkpoint` if that file exists. At each checkpoint, `report` is given the games so far, their recent scores and each
/// file after its name. It returns whether to go on.
pub fn train_strangers(
    recipe: &Recipe,
    earlier: Option<&Path>,
    checkpoint: &Path,
    mut report: impl FnMut(u64, Summary, [(&'static str, Vec<u8>); 5]) -> bool,
) -> Result<(), TrainError> {
    let mut learners = earlier.map_or_else(|| Ok(first_learners(&mut recipe.rng(u64::MAX))), earlier_learners)?;
    let layouts = FILES.iter().map(|file| file.1.hash);
    let identity = layouts.fold(recipe.hash() ^ u64::from(earlier.is_some()), |hash, it| hash.rotate_left(1) ^ it);
    checkpoint::load(checkpoint, identity, &mut learners)?;
    let zeroed = |it: usize| learners[it].model.zeroed();
    let new_share = |_| Workspace {
        episode: Episode::default(),
        of_reading: [0, 1].map(zeroed),
        of_imitation: zeroed(2),
        of_playing: Gradients([3, 4].map(zeroed)),
    };
    let (mut shares, mut tally): ([Workspace; SHARES], _) = (std::array::from_fn(new_share), Tally::default());
    let steps = recipe.games.div_ceil(recipe.step_games);
    let watching = if earlier.is_some() { 0 } else { (WATCHING * steps as f32) as u64 };
    loop {
        let step = learners[0].steps;
        if step < steps {
            let left = ((steps - step) as f32 / (steps - watching) as f32).min(1.0);
            let round =
                Round { recipe, learners: &learners, is_watching: step < watching, is_bound: earlier.is_some(), left };
            // Runs of tables go to the shares in turn, so that each has as many that the reader learns from.
            let play = |(own, share): (usize, &mut Workspace)| {
                let is_own = |place: &u64| (place / READ_EVERY) as usize % SHARES == own;
                let numbers = (0..recipe.step_games).filter(is_own).map(|place| step * recipe.step_games + place);
                numbers.map(|it| round.play_table(it, share)).try_fold(Tally::default(), |all, it| Ok(all.merged(it?)))
            };
            let played: Result<Vec<_>, EvaluationError> = shares.par_iter_mut().enumerate().map(play).collect();
            tally = played?.into_iter().fold(tally, Tally::merged);
            // An optimiser's first steps are large, and would spoil networks that are trained already.
            let ramp = if earlier.is_some() { (step as f32 / WARM_UP as f32).min(1.0) } else { 1.0 };
            let pace = ramp * recipe.learning_rate / USUAL_RATE;
            let [reader, traits, imitation, critic] = RATES.map(|rate| pace * rate * (left + 0.02));
            let response = ramp * recipe.learning_rate * left * f32::from(step > watching + WARM_UP.min(watching));
            learners[0].step(reader, shares.iter_mut().map(|it| &mut it.of_reading[0]));
            learners[1].step(traits, shares.iter_mut().map(|it| &mut it.of_reading[1]));
            learners[2].step(imitation, shares.iter_mut().map(|it| &mut it.of_imitation));
            learners[3].step(response, shares.iter_mut().map(|it| &mut it.of_playing.0[0]));
            learners[4].step(critic, shares.iter_mut().map(|it| &mut it.of_playing.0[1]));
        }
        let step = learners[0].steps;
        if step == steps || recipe.is_checkpoint(step) {
            checkpoint::save(checkpoint, identity, &learners)?;
            let file = |it: usize| (FILES[it].0, write_weights(&learners[it].model.quantised(), FILES[it].1));
            let summary = std::mem::take(&mut tally).summary();
            if !report(step * recipe.step_games, summary, std::array::from_fn(file)) || step == steps {
                return Ok(());
            }
        }
    }
}

impl Round<'_> {
    fn adapter(&self) -> Adapter<'_> {
        Adapter { reader: &self.learners[0].model, traits: &self.learners[1].model }
    }

    /// Plays the games of the table with this number, and learns from them.
    fn play_table(&self, number: u64, share: &mut Workspace) -> Result<Tally, EvaluationError> {
        let (recipe, mut tally, is_read) = (self.recipe, Tally::default(), number.is_multiple_of(READ_EVERY));
        if self.is_watching && !is_read {
            return Ok(tally);
        }
        let rng = &mut recipe.rng(number);
        let rules = recipe.draw_rules(rng);
        let (own_seat, is_mixed) = (rng.below(rules.players.into()), rng.unit() < recipe.mixed_tables);
        let mut partners = vec![PartnerKind::draw(&recipe.partners, rng)?; rules.players.into()];
        for (seat, partner) in partners.iter_mut().enumerate() {
            // The stand-in's clues are of another convention half of the time.
            if is_mixed || seat == own_seat && rng.unit() < 0.5 {
                *partner = PartnerKind::draw(&recipe.partners, rng)?;
            }
        }
        let habits = std::array::from_fn(|seat| partners.get(seat).map(|it| Habits::of(&it.spec)));
        let company = Company { own_seat, partners, habits };
        let mut start = if rng.unit() < TOLD { Start::Told } else { Start::Knowing(Default::default()) };
        for repeat in 0.. {
            let deal = Seed::new(format!("{} {repeat}", recipe.seed)).deal(rules, number)?;
            let may_open = repeat == 0 && matches!(start, Start::Knowing(_));
            let sums = start.sums(self.adapter(), &company.habits);
            let imitates = number.is_multiple_of(IMITATED_EVERY);
            let (game, mut sums) = match self.is_watching {
                true => (company.seats(true)?.record(&deal)?, sums),
                false => self.play(&deal, &company, sums, (may_open, imitates), rng, share)?,
            };
            if !self.is_watching {
                tally.add(&GameResult::of(game.table()));
            }
            if is_read {
                let example = RealGame { game, own_seat: Some(own_seat) };
                sums = adapting::add_gradient(
                    self.adapter(),
                    (&example, own_seat),
                    (&start, &company.habits),
                    &mut share.of_reading,
                );
            }
            start = Start::Knowing(Box::new(sums.map(|sum| FloatRow(sum.0.map(|it| CARRIED * it)))));
            if rng.unit() >= if repeat == 0 { AGAIN } else { 0.4 } {
                break;
            }
        }
        Ok(tally)
    }

    /// Plays one game with the response, and adds its gradients. Gives the game, and the evidence at its end.
    fn play(
        &self,
        deal: &Deal,
        company: &Company,
        sums: BySeat<FloatRow>,
        (may_open, imitates): (bool, bool),
        rng: &mut SplitMix,
        Workspace { episode, of_imitation, of_playing, .. }: &mut Workspace,
    ) -> Result<(Game, BySeat<FloatRow>), EvaluationError> {
        let ([_, _, imitation, playing @ ..], adapter, own) = (self.learners, self.adapter(), company.own_seat);
        let mut seats = company.seats(false)?;
        let mut state = seats.start(deal);
        let (mut game, mut impression) = (Game::new(state), Impression::new(adapter, &state.view(own), sums, &mut ()));
        let opens = may_open && rng.unit() < OPENING[0];
        let mut opener: Option<Box<dyn Policy>> =
            opens.then(|| AgentSpec::default().with_partner(AgentSpec::default()).policy()).transpose()?;
        opener.iter_mut().for_each(|opener| opener.start(&state.view(own)));
        episode.clear();
        while !state.table().is_over() {
            let (view, Impression { notes, fit, .. }) = (state.view(state.table().to_move()), &impression);
            let offer = |offered: &mut MoveFeatures| {
                describe(fit.as_ref().reader(adapter), notes, &view, offered);
                fit.note_habits(&view, offered);
            };
            let action = match (seats.choose(&state), &opener) {
                (Some(action), _) if imitates => {
                    let mut decision = Decision::default();
                    offer(&mut decision.offered);
                    decision.imitate(action, &imitation.model, Some(of_imitation));
                    action
                }
                (Some(action), _) => action,
                (None, Some(policy)) => {
                    let action = policy.choose(&view, rng);
                    opener = opener.filter(|_| rng.unit() < OPENING[1]);
                    action
                }
                (None, None) => {
                    episode.decide(&state, playing, rng, |Decision { offered, barred, critic_features, .. }| {
                        offer(offered);
                        let is_sound = sound_moves(&view, notes, offered.moves().iter().copied());
                        barred.extend(offered.moves().iter().filter(|&&it| self.is_bound && !is_sound(it)));
                        let habits = company.habits[view.seat_after(own, 1)].iter().flat_map(Habits::places);
                        fit.describe_for_critic((&state, notes), offered.situation(), habits, critic_features);
                    })
                }
            };
            if view.seat() != own {
                episode.make_up_for(bad_luck(&state, own, notes, action));
            }
            let event = seats.make(&mut state, action)?;
            game.redo(&event);
            impression.observe(adapter, &event, &state.view(own), &mut ());
            opener.iter_mut().for_each(|opener| opener.observe(&event, &state.view(own)));
        }
        let entropy_weight = self.recipe.entropy_weight * self.left;
        episode.learn(self.recipe.reward(&GameResult::of(state.table())), entropy_weight, playing, of_playing);
        Ok((game, impression.sums))
    }
}

/// The share of the score that a partner's move loses by a misplay, less what the notes expected it to. Misplays are most
/// of the noise in a game's score, so the response learns far faster from their odds.
fn bad_luck(state: &State, own: usize, notes: &LearntNotes, action: Move) -> f32 {
    let (table, seat) = (state.table(), state.table().to_move());
    let fails = |index: usize| state.card(table.hand(seat)[index]).is_some_and(|card| !table.playable().contains(card));
    let expected = notes.misplay_odds(&state.view(own), seat);
    let surprise = match action {
        Move::Play(index) => f32::from(fails(index.into())) - expected,
        Move::Discard(_) => -expected,
        Move::Clue { .. } | Move::PlayDeck => 0.0,
    };
    surprise * LIFE_SHARES[table.lives_left().min(LIFE_SHARES.len()) - 1]
}

impl Company {
    fn seats(&self, has_stand_in: bool) -> Result<Seats, EvaluationError> {
        let occupant = |(seat, partner): (usize, &DrawnPartner)| match seat == self.own_seat {
            true if has_stand_in => Occupant::fair(&partner.spec.clone().with_slips(SLIPS)),
            true => Ok(Occupant::Caller),
            false => partner.occupant(),
        };
        Ok(self.partners.iter().enumerate().map(occupant).collect::<Result<_, _>>()?)
    }
}
