//! Fitting the reader that moves towards a partner: the gradient through its heads and traits, back to the evidence.

use multiversion::multiversion;

use super::RealGame;
use super::reading::Hindsight;
use crate::agent::conventions::learnt::{HEAD_ROWS, HandReading, HandWorkings, Head, OUTPUTS, Reader, Step};
use crate::agent::identities::dot;
use crate::agent::partners::habits::Habits;
use crate::agent::partners::impression::*;
use crate::agent::partners::witness::TraitEvidence;
use crate::agent::scoring::BLOCK_UNITS;
use crate::agent::scoring::float::{FloatNetwork, FloatRow, ZEROS, scatter};
use crate::game::MAX_PLAYERS;

/// The weight of naming a partner's habits, against foreseeing its moves.
const NAMING: f32 = 0.2;

/// What a seat knows of its partners when a game starts.
pub enum Start {
    /// Their habits.
    Told,
    /// The evidence from earlier games.
    Knowing(Box<BySeat<FloatRow>>),
}

impl Start {
    pub fn sums(&self, adapter: Adapter, habits: &BySeat<Option<Habits>>) -> BySeat<FloatRow> {
        match self {
            Start::Told => habits.map(|habits| habits.map_or(ZEROS, |it| adapter.told(&it))),
            Start::Knowing(sums) => **sums,
        }
    }
}

struct Tape<'a> {
    adapter: Adapter<'a>,
    hindsight: Hindsight<'a>,
    habits: &'a BySeat<Option<Habits>>,
    /// Of the reader, and of the traits' network.
    gradients: &'a mut [FloatNetwork; 2],
    /// Since the last fit: the gradient of each head, and what it was made of.
    heads: BySeat<Head>,
    fit: Vec<PartnerFit>,
    /// For each fit, the gradient of each partner's sum.
    slopes: Vec<BySeat<FloatRow>>,
    /// Each with the number of the first fit that it bears on.
    evidence: Vec<(usize, TraitEvidence)>,
}

struct PartnerFit {
    partner: usize,
    traits: FloatRow,
    on_others: FloatRow,
    chances: FloatRow,
}

impl Watch for Tape<'_> {
    fn read(&mut self, reader: Reader, reading: (&Step, &HandReading, &HandWorkings)) {
        self.hindsight.learn(reader, reading, &mut self.heads[reader.partner_in(reading.0)], &mut self.gradients[0]);
    }

    fn found(&mut self, evidence: &TraitEvidence) {
        self.evidence.push((self.slopes.len(), evidence.clone()));
    }

    fn fitted(&mut self, impression: &Impression) {
        self.close_fit();
        self.slopes.push(Default::default());
        self.fit.extend(impression.partners().map(|partner| PartnerFit {
            partner,
            traits: impression.fit.traits[partner],
            on_others: impression.on_others(partner),
            chances: impression.fit.habits[partner],
        }));
    }
}

impl Tape<'_> {
    /// Takes the heads' gradients back to the sums that they were made from.
    fn close_fit(&mut self) {
        let (Some(slopes), [of_reader, of_traits]) = (self.slopes.last_mut(), &mut *self.gradients) else { return };
        let (rows, alike) = (&self.adapter.traits.rows, place(ALIKE, 0).start);
        for PartnerFit { partner, traits, on_others, chances } in self.fit.drain(..) {
            let (head, mut slope) = (std::mem::replace(&mut self.heads[partner], [ZEROS; HEAD_ROWS]), ZEROS);
            of_reader.rows.iter_mut().zip(&head[..OUTPUTS]).for_each(|(sum, row)| sum.add(row));
            let heads = place(HEADS, 0).start..place(HEADS, HEADED).start;
            through(&head, &traits, &rows[heads.clone()], &mut of_traits.rows[heads], &mut slope);
            if let Some(habits) = &self.habits[partner] {
                let (errors, first) =
                    (FloatRow(habits.errors(&chances).0.map(|it| NAMING * it)), place(HABITS, 0).start);
                let named = first..first + BLOCK_UNITS;
                through(&[errors], &traits, &rows[named.clone()], &mut of_traits.rows[named], &mut slope);
                of_traits.rows[first + BLOCK_UNITS].add(&errors);
            }
            for (lane, slope) in slope.0.iter().enumerate() {
                let slope = slope * (1.0 - traits.0[lane].abs()).powi(2);
                of_traits.rows[alike].0[lane] += slope * on_others.0[lane];
                for (seat, slopes) in slopes.iter_mut().enumerate() {
                    slopes.0[lane] += slope * if seat == partner { 1.0 } else { rows[alike].0[lane] };
                }
            }
        }
    }
}

/// For a sum of `parts` that are weighed by `traits`, and whose gradient is `whole`: adds the gradients of both.
#[multiversion(targets("x86_64+avx2+avx512f", "x86_64+avx2"))]
fn through(
    whole: &[FloatRow],
    traits: &FloatRow,
    parts: &[FloatRow],
    of_parts: &mut [FloatRow],
    of_traits: &mut FloatRow,
) {
    let pairs = parts.chunks(whole.len()).zip(of_parts.chunks_mut(whole.len()));
    for ((part, of_part), (&weight, slope)) in pairs.zip(traits.0.iter().zip(&mut of_traits.0)) {
        let mut products = ZEROS;
        for ((row, of_row), of_whole) in part.iter().zip(of_part).zip(whole) {
            of_row.add_times(weight, of_whole);
            products
                .0
                .iter_mut()
                .zip(row.0.iter().zip(&of_whole.0))
                .for_each(|(sum, (one, other))| *sum += one * other);
        }
        let halves = products.0.as_chunks::<32>().0;
        *slope += dot(&std::array::from_fn(|it| halves[0][it] + halves[1][it]), &[1.0; 32]);
    }
}

/// Adds the gradient of a game's log likelihood, as `seat` saw it. Gives the evidence at its end.
pub fn add_gradient(
    adapter: Adapter,
    (example, seat): (&RealGame, usize),
    (start, habits): (&Start, &BySeat<Option<Habits>>),
    gradients: &mut [FloatNetwork; 2],
) -> BySeat<FloatRow> {
    let (hindsight, heads) = (Hindsight::of(example), [[ZEROS; HEAD_ROWS]; MAX_PLAYERS]);
    let (fit, slopes, evidence) = Default::default();
    let mut tape = Tape { adapter, hindsight, habits, gradients, heads, fit, slopes, evidence };
    let mut state = *example.game.start();
    let mut impression = Impression::new(adapter, &state.view(seat), start.sums(adapter, habits), &mut tape);
    for event in example.game.events() {
        state.redo(event);
        impression.observe(adapter, event, &state.view(seat), &mut tape);
    }
    tape.close_fit();
    // Evidence bears on every later fit.
    for later in (1..tape.slopes.len()).rev() {
        let slopes = tape.slopes[later];
        tape.slopes[later - 1].iter_mut().zip(&slopes).for_each(|(sum, slope)| sum.add(slope));
    }
    for (fit, evidence) in tape.evidence.iter().filter(|it| it.0 < tape.slopes.len()) {
        let mut change = ZEROS;
        change.add_times(evidence.weight * EVIDENCE_SCALE, &tape.slopes[*fit][evidence.partner]);
        scatter(&change, &mut tape.gradients[1].rows[place(EVIDENCE, evidence.kind)], &evidence.features);
    }
    for partner in impression.partners().filter(|_| matches!(start, Start::Told)) {
        for answer in habits[partner].iter().flat_map(Habits::places) {
            tape.gradients[1].rows[place(TOLD, answer).start].add(&tape.slopes[0][partner]);
        }
    }
    impression.sums
}
