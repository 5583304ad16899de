//! The mends that a bot's own games suggest.
//!
//! For each kind of move, it looks for the conditions that set the turns on which the bot errs apart from those on which it
//! does not, and for those under which a gamble does most harm. Each is the best split of a regression tree.

use super::RealTurn;
use super::choices::MoveChoice;
use super::conditions::{MoveCondition, MoveFact, MoveScale};
use super::mends::{KINDS, Mend};

/// So many faults, and so many other turns, stand for all.
const SAMPLE: usize = 600;
/// Fewer turns show no pattern.
const FEWEST_TURNS: usize = 10;
/// A fault that is rarer than this, a game, costs too little.
const RAREST: f64 = 0.02;
/// The most patterns that are sought among a kind's faults, and among the harms.
const PATTERNS: usize = 3;
const HARMS: usize = 2;
/// The share of the variance that a split must explain: a first condition, a second one, and one for harm.
const EXPLAINS: [f64; 3] = [0.08, 0.25, 0.02];
/// A condition that keeps this share of the faults only describes them better.
const NEARLY_ALL: f64 = 0.9;
/// A pattern is an exception if the bot errs at least this often under it, and at most that often where none holds.
const EXCEPTION: (f64, f64) = (0.85, 0.3);

/// A turn, with the moves of it that are in question: for each, which conditions hold.
#[derive(Clone)]
struct SplitCase<'a> {
    moves: Vec<&'a [bool]>,
    value: f64,
    /// The turns that it stands for.
    weight: f64,
}

impl SplitCase<'_> {
    /// With only the moves that meet the condition at `place`, if any does.
    fn under(&self, place: usize) -> Option<Self> {
        let moves = Vec::from_iter(self.moves.iter().copied().filter(|holds| holds[place]));
        (!moves.is_empty()).then_some(SplitCase { moves, ..*self })
    }
}

fn total(cases: &[SplitCase]) -> f64 {
    cases.iter().map(|it| it.weight * it.value).sum()
}

fn weight(cases: &[SplitCase]) -> f64 {
    cases.iter().map(|it| it.weight).sum()
}

fn mean(cases: &[SplitCase]) -> f64 {
    total(cases) / weight(cases).max(1.0)
}

/// The place of the condition under which the values stand out most, if it explains that share of their variance.
fn best_split(cases: &[SplitCase], explains: f64) -> Option<usize> {
    let (mean, all) = (mean(cases), weight(cases));
    let places = cases.first()?.moves[0].len();
    let (mut weights, mut excesses, mut counts) = (vec![0.0; places], vec![0.0; places], vec![0; places]);
    let mut met = vec![false; places];
    for case in cases {
        met.fill(false);
        case.moves.iter().for_each(|holds| met.iter_mut().zip(*holds).for_each(|(met, holds)| *met |= holds));
        for place in 0..places {
            let weight = f64::from(met[place]) * case.weight;
            weights[place] += weight;
            excesses[place] += weight * (case.value - mean);
            counts[place] += usize::from(met[place]);
        }
    }
    let variance: f64 = cases.iter().map(|it| it.weight * (it.value - mean).powi(2)).sum();
    let is_clear =
        |&place: &usize| excesses[place] > 0.0 && counts[place].min(cases.len() - counts[place]) >= FEWEST_TURNS;
    let explained = |place: usize| excesses[place].powi(2) * all / (weights[place] * (all - weights[place]));
    // The first of equals is the plainest.
    let best = (0..places).rev().filter(is_clear).max_by(|&one, &other| explained(one).total_cmp(&explained(other)))?;
    (variance > 0.0 && explained(best) >= explains * variance).then_some(best)
}

/// Takes out the cases that meet all the conditions at `places`.
fn remove(cases: &mut Vec<SplitCase>, places: &[usize]) {
    cases.retain(|case| !case.moves.iter().any(|holds| places.iter().all(|&place| holds[place])));
}

/// The patterns among faults, whose value is 1: the conditions of each, and its cases. They are taken out of `cases`.
fn patterns<'a>(cases: &mut Vec<SplitCase<'a>>) -> Vec<(Vec<usize>, Vec<SplitCase<'a>>)> {
    let under = |cases: &[SplitCase<'a>], place| Vec::from_iter(cases.iter().filter_map(|it| it.under(place)));
    let next = || {
        let first = best_split(cases, EXPLAINS[0])?;
        let wide = under(cases, first);
        let second = best_split(&wide, EXPLAINS[1]).map(|second| (vec![first, second], under(&wide, second)));
        let pattern = second.filter(|it| total(&it.1) >= NEARLY_ALL * total(&wide)).unwrap_or((vec![first], wide));
        // The first condition may only have stood in for the second.
        let alone = pattern.0.get(1).map(|&second| (vec![second], under(cases, second)));
        let pattern = alone.filter(|it| mean(&it.1) >= NEARLY_ALL * mean(&pattern.1)).unwrap_or(pattern);
        remove(cases, &pattern.0);
        Some(pattern)
    };
    std::iter::from_fn(next).take(PATTERNS).collect()
}

/// `whole` and its narrower forms.
fn narrowed(whole: Mend, turns: &[RealTurn], fewest: f64) -> Vec<Mend> {
    let faults = Vec::from_iter(turns.iter().filter(|it| whole.applies(&it.choices, it.made)));
    if (faults.len() as f64) < fewest {
        return Vec::new();
    }
    let others = Vec::from_iter(turns.iter().filter(|it| whole.is_avoided(&it.choices, it.made)));
    let all = MoveCondition::all(whole.kind.action == MoveFact::IsClue);
    let mut sampled = Vec::new();
    for (turns, is_fault) in [(&faults, true), (&others, false)] {
        let step = turns.len().div_ceil(SAMPLE).max(1);
        for turn in turns.iter().step_by(step) {
            let moves = &turn.choices.moves;
            let moves = if is_fault == whole.is_omission() { moves } else { &moves[turn.made..=turn.made] };
            let holds = |choice: &MoveChoice| Vec::from_iter(all.iter().map(|it| it.holds(choice)));
            let holds = Vec::from_iter(moves.iter().filter(|it| whole.kind.has(it)).map(holds));
            sampled.push((holds, is_fault, turn.harm, step as f64));
        }
    }
    let is_gamble = whole.kind.action == MoveFact::IsPlay && !whole.is_omission();
    let (mut cases, mut harms) = (Vec::new(), Vec::new());
    for &(ref holds, is_fault, harm, weight) in &sampled {
        let case = SplitCase { moves: holds.iter().map(Vec::as_slice).collect(), value: is_fault.into(), weight };
        harms.extend((is_fault && is_gamble).then(|| SplitCase { value: harm, ..case.clone() }));
        cases.push(case);
    }
    let narrow = |places: &[usize], exception| Mend {
        conditions: places.iter().map(|&place| all[place]).collect(),
        exception,
        ..whole.clone()
    };
    let (all_faults, all_turns, found) = (total(&cases), weight(&cases), patterns(&mut cases));
    let exception = |places: &[usize], under: &[SplitCase]| {
        let is_sharp = mean(under) >= EXCEPTION.0 && mean(&cases) <= EXCEPTION.1 && !all[places[0]].is_a_reason();
        // A bot with every token has to stall. Its bug is then the good clue that it passes over.
        let is_full = |&place: &usize| matches!(all[place], MoveCondition::Within(MoveScale::Tokens, 8, _));
        let is_stall = whole.kind.action == MoveFact::IsClue && !whole.is_omission() && places.iter().any(is_full);
        (is_sharp && !is_stall).then(|| (all_faults - total(under)) / (all_turns - weight(under)))
    };
    let common = found.iter().filter(|it| total(&it.1) >= fewest);
    let mut mends = Vec::from_iter(common.map(|(places, under)| narrow(places, exception(places, under))));
    // A bad move's patterns may each be a part of one fault, but a good move is passed over for separate causes.
    let totals = found.iter().map(|it| total(&it.1));
    let covered = if whole.is_omission() { totals.sum() } else { totals.fold(0.0, f64::max) };
    if covered < NEARLY_ALL * all_faults {
        mends.push(whole.clone());
    }
    for _ in 0..HARMS {
        let Some(place) = best_split(&harms, EXPLAINS[2]) else { break };
        mends.push(narrow(&[place], None));
        remove(&mut harms, &[place]);
    }
    mends
}

/// `turns` are those of so many `games`.
pub fn suspects(turns: &[RealTurn], games: usize) -> Vec<Mend> {
    let wholes = KINDS.iter().flat_map(|kind| {
        kind.rivals.iter().map(move |rivals| Mend { kind, rivals, conditions: Vec::new(), exception: None })
    });
    wholes.flat_map(|whole| narrowed(whole, turns, (RAREST * games as f64).max(FEWEST_TURNS as f64))).collect()
}
