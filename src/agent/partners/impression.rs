//! A reader that moves towards each partner within a game.
//!
//! Evidence on a partner adds up to its traits: numbers from -1 to 1, whose meaning is learnt. Each trait has a head, and
//! the partner's moves are read by the reader's own head plus those, weighed by its traits.

use std::ops::Range;
use std::sync::Arc;

use multiversion::multiversion;

use super::HandOdds;
use super::habits::{ANSWERS, Habits, chances};
use super::witness::{KINDS, TraitEvidence, Witness};
use crate::agent::conventions::learnt::{
    self, HEAD_ROWS, HandReading, HandWorkings, Head, LearntNotes, OUTPUTS, ROLE_BITS, Reader, Step,
};
use crate::agent::scoring::float::{FloatNetwork, FloatRow, ZEROS, gather};
use crate::agent::scoring::{BLOCK_UNITS, FeatureGrid, FeatureLayout, features};
use crate::game::{Event, MAX_PLAYERS, Move, View};

/// So many of the traits have a head. The rest only help to name habits.
pub const HEADED: usize = 32;
/// Scales all evidence down, so that its weights are of a size that suits training and storing.
pub const EVIDENCE_SCALE: f32 = 0.0625;
/// The share of the evidence that the next game with the same partner starts from.
pub const CARRIED: f32 = 0.5;
/// A play that the notes gave less than this chance is not explained by them: for an unclued card, and a clued one.
const ODD_PLAY: [f32; 2] = [0.6, 0.03];

features! {
    after FeatureLayout::EMPTY;
    /// What a feature adds to each trait.
    EVIDENCE[KINDS, learnt::LAYOUT.count + ROLE_BITS];
    /// What it adds to be told of a habit.
    TOLD[ANSWERS, 1];
    /// How much the evidence on the other partners counts, for each trait.
    ALIKE[1, 1];
    HEADS[HEADED, HEAD_ROWS];
    /// What each trait says of each habit, and then the habits' own log odds.
    HABITS[BLOCK_UNITS + 1, 1];
}

/// Where a row of a grid lies among a network's rows.
#[inline]
pub fn place(grid: FeatureGrid, row: usize) -> Range<usize> {
    let first = 1 + grid.first + row * grid.columns;
    first..first + grid.columns
}

pub type BySeat<T> = [T; MAX_PLAYERS];

/// The reader, and the network of [`LAYOUT`] that fits it to a partner.
#[derive(Clone, Copy)]
pub struct Adapter<'a> {
    pub reader: &'a FloatNetwork,
    pub traits: &'a FloatNetwork,
}

impl Adapter<'_> {
    /// The evidence that it is worth to be told of a partner's habits.
    pub fn told(&self, habits: &Habits) -> FloatRow {
        let mut sum = ZEROS;
        habits.places().for_each(|answer| sum.add(&self.traits.rows[place(TOLD, answer).start]));
        sum
    }

    /// The probability of each habit.
    fn habits(&self, traits: &FloatRow) -> FloatRow {
        let rows = &self.traits.rows[place(HABITS, 0).start..];
        let mut scores = rows[BLOCK_UNITS];
        rows.iter().zip(traits.0).for_each(|(row, weight)| scores.add_times(weight, row));
        chances(&scores)
    }

    fn add(&self, evidence: &TraitEvidence, sums: &mut BySeat<FloatRow>, watch: &mut impl Watch) {
        let mut sum = ZEROS;
        gather(&mut sum, &self.traits.rows[place(EVIDENCE, evidence.kind)], &evidence.features);
        sums[evidence.partner].add_times(evidence.weight * EVIDENCE_SCALE, &sum);
        watch.found(evidence);
    }
}

/// What training is shown.
pub trait Watch {
    fn read(&mut self, _reader: Reader, _reading: (&Step, &HandReading, &HandWorkings)) {}
    fn found(&mut self, _evidence: &TraitEvidence) {}
    /// The fit has been worked out anew.
    fn fitted(&mut self, _impression: &Impression) {}
}

impl Watch for () {}

/// What one seat took each partner to be like at its own last turn. All but `seat` are by seat.
#[derive(Clone)]
pub struct Fit {
    pub seat: usize,
    pub traits: BySeat<FloatRow>,
    /// The probability of each answer of [`QUESTIONS`](super::habits::QUESTIONS).
    pub habits: BySeat<FloatRow>,
    heads: Vec<Head>,
}

impl Fit {
    pub fn reader<'a>(&'a self, adapter: Adapter<'a>) -> Reader<'a> {
        Reader { network: adapter.reader, heads: &self.heads, own_seat: self.seat }
    }
}

/// What one seat makes of its partners.
#[derive(Clone)]
pub struct Impression {
    pub notes: LearntNotes,
    /// The evidence on each seat.
    pub sums: BySeat<FloatRow>,
    /// It is shared with the games that a search simulates, in which it stands still.
    pub fit: Arc<Fit>,
    witness: Witness,
    /// The partners' moves, and the plays among them that the notes do not explain.
    pub moves: u16,
    pub odd_moves: u16,
}

impl Impression {
    /// `sums` are what is known of each seat beforehand.
    pub fn new(adapter: Adapter, view: &View, sums: BySeat<FloatRow>, watch: &mut impl Watch) -> Impression {
        let heads = vec![[ZEROS; HEAD_ROWS]; view.players()];
        let fit = Fit { seat: view.seat(), traits: Default::default(), habits: Default::default(), heads }.into();
        let mut new = Impression {
            notes: LearntNotes::blank(view),
            sums,
            fit,
            witness: Witness::default(),
            moves: 0,
            odd_moves: 0,
        };
        new.refit(adapter, watch);
        new.read(adapter, None, view, watch);
        new
    }

    /// Follows a move. `view` is the seat's view after it.
    pub fn observe(&mut self, adapter: Adapter, event: &Event, view: &View, watch: &mut impl Watch) {
        self.read(adapter, Some(event), view, watch);
        if view.to_move() == view.seat() {
            self.refit(adapter, watch);
        }
    }

    fn read(&mut self, adapter: Adapter, event: Option<&Event>, view: &View, watch: &mut impl Watch) {
        let Impression { notes, sums, fit, witness, moves, odd_moves } = self;
        if let Some(event) = event.filter(|event| event.seat != fit.seat) {
            let (hand, clued) = (&notes.hands[event.seat], notes.table.touched(event.seat));
            let is_odd = |index: usize| hand[index].next_play < ODD_PLAY[usize::from(clued.contains(index))];
            *moves += 1;
            *odd_moves += u16::from(matches!(event.action, Move::Play(index) if is_odd(index.into())));
            witness.judge_move(event, &notes.hands[event.seat], &mut |it| adapter.add(&it, sums, watch));
        }
        notes.follow(fit.reader(adapter), event, view, |step, hand, workings| {
            watch.read(fit.reader(adapter), (step, hand, workings));
            witness.watch(fit.seat, (step, hand, workings), &mut |it| adapter.add(&it, sums, watch));
        });
        witness.judge_claims(view, &mut |it| adapter.add(&it, sums, watch));
    }

    pub fn own_odds(&self, view: &View) -> HandOdds {
        HandOdds { held: view.own_hand().len(), cards: self.notes.hand_odds(view.seat(), &view.unseen()) }
    }

    pub fn partners(&self) -> impl Iterator<Item = usize> + use<> {
        let own = self.fit.seat;
        (0..self.notes.hands.len()).filter(move |&seat| seat != own)
    }

    /// The probability of each habit, by this partner's moves alone.
    pub fn own_habits(&self, adapter: Adapter, partner: usize) -> FloatRow {
        adapter.habits(&traits_of(self.sums[partner].0))
    }

    /// The evidence on all partners but this one.
    pub fn on_others(&self, partner: usize) -> FloatRow {
        let mut total = ZEROS;
        self.partners().filter(|&other| other != partner).for_each(|other| total.add(&self.sums[other]));
        total
    }

    fn refit(&mut self, adapter: Adapter, watch: &mut impl Watch) {
        let alike = &adapter.traits.rows[place(ALIKE, 0).start];
        for partner in self.partners() {
            let (own, others) = (&self.sums[partner], self.on_others(partner));
            let sums: [f32; BLOCK_UNITS] = std::array::from_fn(|it| own.0[it] + alike.0[it] * others.0[it]);
            let (traits, fit) = (traits_of(sums), Arc::make_mut(&mut self.fit));
            (fit.traits[partner], fit.habits[partner]) = (traits, adapter.habits(&traits));
            blend(adapter, &traits, &mut fit.heads[partner]);
        }
        watch.fitted(self);
    }
}

fn traits_of(sums: [f32; BLOCK_UNITS]) -> FloatRow {
    FloatRow(sums.map(|sum| sum / (1.0 + sum.abs())))
}

#[multiversion(targets("x86_64+avx2+avx512f", "x86_64+avx2"))]
fn blend(adapter: Adapter, traits: &FloatRow, head: &mut Head) {
    let heads = adapter.traits.rows[place(HEADS, 0).start..].as_chunks::<HEAD_ROWS>().0;
    for (row, blended) in head.iter_mut().enumerate() {
        let mut sum = if row < OUTPUTS { adapter.reader.rows[row] } else { ZEROS };
        for (head, &weight) in heads[..HEADED].iter().zip(&traits.0) {
            sum.add_times(weight, &head[row]);
        }
        *blended = sum;
    }
}
