//! A propositional solver that learns from conflicts, and remembers what each learnt clause rests on.

use rustc_hash::FxHashSet;

use crate::logic::proof::Proposition;
use crate::logic::{Meter, Signed, Stopped};

/// Bounds memory whatever the budget. A clause takes a unit for each literal and each source, and some for itself.
const MOST_UNITS: usize = 12_000_000;
const CLAUSE_UNITS: usize = 16;

pub type ClauseId = usize;

enum ClauseSource {
    /// The truth table of a connective.
    Meaning,
    Step(usize),
    Learnt(Vec<ClauseId>),
}

/// Why some assumptions cannot all hold.
pub struct Clash {
    /// Those that are needed.
    pub assumptions: FxHashSet<Signed>,
    pub clauses: Vec<ClauseId>,
}

/// Every clause is valid, so only assumptions can clash.
#[derive(Default)]
pub struct Solver {
    /// The first two literals of each are watched.
    clauses: Vec<(Vec<Signed>, ClauseSource)>,
    units: usize,
    /// These two are by literal.
    watchers: Vec<Vec<ClauseId>>,
    is_true: Vec<bool>,
    /// By proposition: the number of choices before it was set, and the clause that forced it.
    causes: Vec<(usize, Option<ClauseId>)>,
    trail: Vec<Signed>,
    propagated: usize,
    /// Where each choice starts in the trail.
    choices: Vec<usize>,
}

impl Solver {
    /// Takes in the meanings of the propositions that are new at the end of the list.
    pub fn define(&mut self, propositions: &[Proposition]) {
        let known = self.causes.len();
        self.causes.resize(propositions.len(), (0, None));
        self.watchers.resize(2 * propositions.len(), Vec::new());
        self.is_true.resize(2 * propositions.len(), false);
        for (id, proposition) in propositions.iter().enumerate().skip(known) {
            let it = Signed::affirming(id);
            let conjunction = |whole: Signed, parts: Vec<Signed>| {
                let all_hold = parts.iter().map(|&part| !part).chain([whole]).collect();
                parts.into_iter().map(|part| vec![!whole, part]).chain([all_hold]).collect()
            };
            let clauses = match *proposition {
                Proposition::True => conjunction(it, Vec::new()),
                Proposition::And(ref parts) => conjunction(it, parts.clone()),
                Proposition::Or(ref parts) => conjunction(!it, parts.iter().map(|&part| !part).collect()),
                Proposition::Implies([left, right]) => conjunction(!it, vec![left, !right]),
                Proposition::Iff([l, r]) => vec![vec![!it, !l, r], vec![!it, l, !r], vec![it, l, r], vec![it, !l, !r]],
                _ => Vec::new(),
            };
            clauses.into_iter().for_each(|clause| self.add(clause, ClauseSource::Meaning));
        }
    }

    pub fn add_step(&mut self, step: usize, given: &[Signed], conclusion: Signed) {
        self.add(given.iter().map(|&it| !it).chain([conclusion]).collect(), ClauseSource::Step(step));
    }

    fn add(&mut self, mut literals: Vec<Signed>, source: ClauseSource) {
        self.undo_to(0);
        literals.sort_unstable_by_key(|&literal| (self.holds(!literal), literal));
        literals.dedup();
        self.attach(literals, source);
    }

    /// The literals that are not false come first, and then the one that became false last.
    fn attach(&mut self, literals: Vec<Signed>, source: ClauseSource) {
        let id = self.clauses.len();
        if let [first, second, ..] = literals[..] {
            self.watchers[first.index()].push(id);
            self.watchers[second.index()].push(id);
        }
        if !self.holds(literals[0]) && literals.get(1).is_none_or(|&second| self.holds(!second)) {
            self.set(literals[0], Some(id));
        }
        self.units += CLAUSE_UNITS + literals.len();
        self.clauses.push((literals, source));
    }

    /// In the assignment that was found last.
    pub fn holds(&self, literal: Signed) -> bool {
        self.is_true[literal.index()]
    }

    /// Finds an assignment, with each of `preferred` true if those before it allow, or says why there is none.
    pub fn solve(
        &mut self,
        assumptions: &[Signed],
        preferred: &[Signed],
        meter: &mut Meter,
    ) -> Result<Option<Clash>, Stopped> {
        self.undo_to(0);
        let mut next = 0;
        loop {
            if self.units > MOST_UNITS {
                return Err(Stopped::OutOfRoom);
            }
            if let Some(conflict) = self.propagate(meter)? {
                self.learn(conflict, meter)?;
                next = 0;
                continue;
            }
            // Each assumption counts as a choice, even if it holds already.
            let choice = match (assumptions.get(self.choices.len()), preferred.get(next)) {
                (Some(&assumed), _) if self.holds(!assumed) => return self.blame(assumed, meter).map(Some),
                (Some(&assumed), _) => assumed,
                (None, Some(&wish)) => {
                    next += 1;
                    if self.holds(!wish) { !wish } else { wish }
                }
                (None, None) => return Ok(None),
            };
            meter.spend(1)?;
            self.choices.push(self.trail.len());
            if !self.holds(choice) {
                self.set(choice, None);
            }
        }
    }

    fn set(&mut self, literal: Signed, cause: Option<ClauseId>) {
        self.is_true[literal.index()] = true;
        self.causes[literal.term()] = (self.choices.len(), cause);
        self.trail.push(literal);
    }

    fn undo_to(&mut self, choices: usize) {
        let Some(&start) = self.choices.get(choices) else { return };
        self.trail.drain(start..).for_each(|literal| self.is_true[literal.index()] = false);
        self.choices.truncate(choices);
        self.propagated = start;
    }

    /// Sets all that is forced. Returns a clause that fails, if one does.
    fn propagate(&mut self, meter: &mut Meter) -> Result<Option<ClauseId>, Stopped> {
        while let Some(failed) = self.trail.get(self.propagated).map(|&literal| !literal) {
            self.propagated += 1;
            let mut place = 0;
            while let Some(&id) = self.watchers[failed.index()].get(place) {
                let literals = &mut self.clauses[id].0;
                meter.spend(1 + literals.len() / 32)?;
                if literals[0] == failed {
                    literals.swap(0, 1);
                }
                let other = literals[0];
                if self.is_true[other.index()] {
                    place += 1;
                } else if let Some(open) = (2..literals.len()).find(|&at| !self.is_true[(!literals[at]).index()]) {
                    literals.swap(1, open);
                    self.watchers[literals[1].index()].push(id);
                    self.watchers[failed.index()].swap_remove(place);
                } else if self.holds(!other) {
                    return Ok(Some(id));
                } else {
                    self.set(other, Some(id));
                }
            }
        }
        Ok(None)
    }

    /// Resolves a conflict until one literal of the latest choice is left, and goes back to where that is forced.
    fn learn(&mut self, conflict: ClauseId, meter: &mut Meter) -> Result<(), Stopped> {
        let (mut sources, mut learnt, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        let (mut cause, mut open, mut trail) = (Some(conflict), 0, self.trail.iter().rev());
        while let Some(id) = cause {
            meter.spend(2 * self.clauses[id].0.len())?;
            sources.push(id);
            for &literal in self.clauses[id].0.iter().filter(|literal| seen.insert(literal.term())) {
                if self.causes[literal.term()].0 == self.choices.len() { open += 1 } else { learnt.push(literal) }
            }
            let latest = *trail.find(|literal| seen.contains(&literal.term())).expect("the latest choice has a part");
            open -= 1;
            cause = self.causes[latest.term()].1.filter(|_| open > 0);
            learnt.extend(cause.is_none().then_some(!latest));
        }
        learnt.sort_by_key(|literal| std::cmp::Reverse(self.causes[literal.term()].0));
        self.undo_to(learnt.get(1).map_or(0, |second| self.causes[second.term()].0));
        self.units += sources.len();
        self.attach(learnt, ClauseSource::Learnt(sources));
        Ok(())
    }

    /// What made an assumption false.
    fn blame(&mut self, assumed: Signed, meter: &mut Meter) -> Result<Clash, Stopped> {
        let mut clash = Clash { assumptions: FxHashSet::from_iter([assumed]), clauses: Vec::new() };
        let (mut pending, mut seen) = (vec![assumed], FxHashSet::from_iter([assumed.term()]));
        while let Some(failed) = pending.pop() {
            let Some(id) = self.causes[failed.term()].1 else {
                clash.assumptions.insert(!failed);
                continue;
            };
            meter.spend(2 * self.clauses[id].0.len())?;
            clash.clauses.push(id);
            pending.extend(self.clauses[id].0.iter().filter(|literal| seen.insert(literal.term())));
        }
        self.units += clash.clauses.len();
        Ok(clash)
    }

    /// The steps that some clauses rest on, and the learnt clauses in between, oldest first.
    pub fn grounds(&self, clauses: &[ClauseId], meter: &mut Meter) -> Result<(Vec<usize>, Vec<Vec<Signed>>), Stopped> {
        let (mut pending, mut needed) = (clauses.to_vec(), std::collections::BTreeSet::new());
        while let Some(id) = pending.pop() {
            meter.spend(2)?;
            if let (true, ClauseSource::Learnt(sources)) = (needed.insert(id), &self.clauses[id].1) {
                pending.extend(sources);
            }
        }
        let (mut steps, mut learnt) = (Vec::new(), Vec::new());
        for (literals, source) in needed.into_iter().map(|id| &self.clauses[id]) {
            match *source {
                ClauseSource::Meaning => {}
                ClauseSource::Step(step) => steps.push(step),
                ClauseSource::Learnt(_) => learnt.push(literals.clone()),
            }
        }
        Ok((steps, learnt))
    }
}
