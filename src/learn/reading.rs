//! Fitting the reader: what the partner's moves say of cards, and what it then does with its own.

use multiversion::multiversion;

use super::RealGame;
use crate::agent::conventions::learnt::{
    BIAS, HEAD_ROWS, HandReading, HandWorkings, Head, LearntNotes, OUTPUTS, Output, Reader, Step, UNITS_A_ROW,
    active_units, role_values, set_bits,
};
use crate::agent::identities::{PerIdentity, dot, indicator};
use crate::agent::scoring::float::{FloatNetwork, FloatRow, ZEROS};
use crate::game::{CardId, CardSet, MAX_PLAYERS, Outcome, RANKS};

/// What a seat did next, up to its next discard or the next clue that it got.
#[derive(Clone, Copy, Default)]
struct Sequel {
    /// A bit for each card that it played.
    played: u64,
    first_play: Option<CardId>,
    discard: Option<CardId>,
}

/// For each number of moves made, each seat's sequel.
fn sequels(example: &RealGame) -> Vec<[Sequel; MAX_PLAYERS]> {
    let events = example.game.events();
    let mut sequels = vec![[Sequel::default(); MAX_PLAYERS]; events.len() + 1];
    for (number, event) in events.iter().enumerate().rev() {
        sequels[number] = sequels[number + 1];
        let own = &mut sequels[number][event.seat];
        match event.outcome {
            Outcome::Played { id, .. } | Outcome::Misplayed { id, .. } => {
                (own.played, own.first_play) = (own.played | 1 << id, Some(id))
            }
            Outcome::Discarded { id, .. } => *own = Sequel { discard: Some(id), ..Sequel::default() },
            Outcome::Clued { to, .. } => sequels[number][to] = Sequel::default(),
        }
    }
    sequels
}

/// What became of each card and seat in a game, which is what the reader should have foreseen.
pub struct Hindsight<'a> {
    example: &'a RealGame,
    sequels: Vec<[Sequel; MAX_PLAYERS]>,
}

impl<'a> Hindsight<'a> {
    pub fn of(example: &'a RealGame) -> Hindsight<'a> {
        Hindsight { example, sequels: sequels(example) }
    }

    /// Adds the gradient of one reading's log likelihood to those of the head and of the network's other rows.
    pub fn learn(
        &self,
        reader: Reader,
        (step, hand, workings): (&Step, &HandReading, &HandWorkings),
        head: &mut Head,
        gradient: &mut FloatNetwork,
    ) {
        let (example, made) = (self.example, step.tables.now.turn() - self.example.game.start().table().turn());
        let (ids, sequel) = (step.tables.now.hand(step.holder), self.sequels[made][step.holder]);
        let tells = step.mover.is_some_and(|mover| mover != step.holder && example.is_partner(mover));
        let acts = example.is_partner(step.holder) && (sequel.first_play.is_some() || sequel.discard.is_some());
        if !(tells || acts) {
            return;
        }
        let (mut shared, values) = (ZEROS, role_values(step));
        for (index, (&id, card)) in ids.iter().zip(hand).enumerate() {
            let mut slopes = [0.0; OUTPUTS];
            if let Some(face) = example.game.state().card(id).filter(|_| tells) {
                let chances: PerIdentity = std::array::from_fn(|it| card.weights[it] * step.tables.left[it]);
                let shown = step.shown.map_or(CardSet::EMPTY, CardSet::of);
                let sets = step.tables.classes.into_iter().chain((1..=RANKS).map(CardSet::of_rank)).chain([shown]);
                for (slope, cards) in slopes.iter_mut().zip(sets) {
                    *slope = f32::from(cards.contains(face)) - dot(&chances, &indicator(cards));
                }
            }
            if acts {
                let is_played = sequel.played >> id & 1 != 0;
                slopes[Output::NEXT_PLAY] = f32::from(sequel.first_play == Some(id)) - card.next_play;
                // Where a clue cut the sequel short, only the cards that it did play are known to have been queued.
                let is_known = is_played || sequel.discard.is_some();
                slopes[Output::QUEUED] = f32::from(is_known) * (f32::from(is_played) - card.queued);
                slopes[Output::CHOP] =
                    f32::from(sequel.discard.is_some()) * (f32::from(sequel.discard == Some(id)) - card.chop);
            }
            let change = back(reader.head(step).0, &workings.hidden[index], &slopes, head);
            gradient.spread(&[change, ZEROS], &workings.features[index]);
            shared.add(&change);
            let of_roles: [f32; OUTPUTS] = std::array::from_fn(|it| slopes[it] * values[it]);
            for role in set_bits(workings.roles[index]) {
                let sums = &mut head[OUTPUTS + role / UNITS_A_ROW].0.as_chunks_mut::<OUTPUTS>().0[role % UNITS_A_ROW];
                sums.iter_mut().zip(of_roles).for_each(|(sum, slope)| *sum += slope);
            }
        }
        gradient.spread(&[shared, ZEROS], &workings.shared);
        head[BIAS].add(&shared);
    }
}

/// Adds the gradient of the game's log likelihood.
pub fn add_gradient(network: &FloatNetwork, example: &RealGame, gradient: &mut FloatNetwork) {
    let (reader, hindsight, mut head) = (Reader::of(network), Hindsight::of(example), [ZEROS; HEAD_ROWS]);
    let mut learn = |step: &Step, hand: &HandReading, workings: &HandWorkings| {
        hindsight.learn(reader, (step, hand, workings), &mut head, gradient);
    };
    let (mut state, mut notes) = (*example.game.start(), LearntNotes::blank(example.game.start().table()));
    notes.follow(reader, None, state.table(), &mut learn);
    for event in example.game.events() {
        state.redo(event);
        notes.follow(reader, Some(event), state.table(), &mut learn);
    }
    gradient.rows.iter_mut().zip(&head[..OUTPUTS]).for_each(|(sum, row)| sum.add(row));
}

/// Gives the gradient of the hidden sums.
#[multiversion(targets("x86_64+avx2+avx512f", "x86_64+avx2"))]
fn back(outputs: &[FloatRow], hidden: &FloatRow, slopes: &[f32; OUTPUTS], gradient: &mut Head) -> FloatRow {
    let mut change = ZEROS;
    for unit in active_units(hidden) {
        let weights = &outputs[unit / UNITS_A_ROW].0.as_chunks::<OUTPUTS>().0[unit % UNITS_A_ROW];
        let sums = &mut gradient[unit / UNITS_A_ROW].0.as_chunks_mut::<OUTPUTS>().0[unit % UNITS_A_ROW];
        sums.iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += slope * hidden.0[unit]);
        let halves: [f32; 8] = std::array::from_fn(|it| weights[it] * slopes[it] + weights[it + 8] * slopes[it + 8]);
        let quarters: [f32; 4] = std::array::from_fn(|it| halves[it] + halves[it + 4]);
        change.0[unit] = (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
    }
    change
}
