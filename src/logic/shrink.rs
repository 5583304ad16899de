//! Makes a model small enough to read. The evaluator confirms every change.

use super::{Elimination, Formula, Meter, Model, Stopped};

/// Steps of work for each way of trying. What is not done by then is left undone.
const EFFORT: u64 = 4_000_000;

impl Model {
    /// Keeps the formula's truth value at world 0, with as few worlds as can be found quickly.
    pub(super) fn shrink(&mut self, formula: &Formula, truth: bool, meter: &mut Meter) -> Result<(), Stopped> {
        // A tableau's tree repeats worlds that elimination shares.
        let other = |meter: &mut Meter| Elimination::new(formula, meter)?.model_where(truth, meter);
        if self.worlds.len() > 2
            && let Some(Some(mut other)) = meter.attempt(EFFORT, other)?
        {
            let confirmed = meter.attempt(EFFORT, |meter| other.evaluate(formula, meter))? == Some(Some(truth));
            meter.attempt(EFFORT, |meter| other.drop_worlds(formula, truth, meter))?;
            meter.attempt(EFFORT, |meter| self.drop_worlds(formula, truth, meter))?;
            if confirmed && other.worlds.len() < self.worlds.len() {
                *self = other;
            }
            return Ok(());
        }
        meter.attempt(EFFORT, |meter| self.drop_worlds(formula, truth, meter)).map(drop)
    }

    /// Drops worlds, or merges them into others, until none can go.
    fn drop_worlds(&mut self, formula: &Formula, truth: bool, meter: &mut Meter) -> Result<(), Stopped> {
        // Often the atoms alone can tell worlds apart, and one check shows it.
        let mut merged = self.clone();
        for gone in (1..self.worlds.len()).rev() {
            meter.spend(merged.size())?;
            if let Some(heir) = self.worlds[..gone].iter().position(|atoms| *atoms == self.worlds[gone]) {
                merged = merged.without(gone, Some(heir));
            }
        }
        if merged.worlds.len() < self.worlds.len() && merged.evaluate(formula, meter)? == Some(truth) {
            *self = merged;
        }
        loop {
            let before = self.worlds.len();
            for gone in (1..before).rev() {
                let others = (0..self.worlds.len()).filter(|&heir| heir != gone);
                let (alike, unlike): (Vec<_>, Vec<_>) =
                    others.partition(|&heir| self.worlds[heir] == self.worlds[gone]);
                for heir in [None].into_iter().chain(alike.into_iter().chain(unlike).map(Some)) {
                    meter.spend(self.size())?;
                    let smaller = self.without(gone, heir);
                    if smaller.evaluate(formula, meter)? == Some(truth) {
                        *self = smaller;
                        break;
                    }
                }
            }
            if self.worlds.len() == before {
                return Ok(());
            }
        }
    }

    fn size(&self) -> usize {
        self.worlds
            .iter()
            .map(|atoms| 1 + self.classes.len() + atoms.iter().map(|atom| 1 + atom.len() / 64).sum::<usize>())
            .sum()
    }

    /// The model less one world. An heir takes its place, which joins their classes.
    fn without(&self, gone: usize, heir: Option<usize>) -> Model {
        let mut model = self.clone();
        model.worlds.remove(gone);
        for classes in model.classes.values_mut() {
            let mut take = |world| classes.extract_if(.., |class| class.contains(&world)).next().unwrap_or(vec![world]);
            let joined = heir.map(|heir| [take(gone), take(heir)].concat());
            classes.extend(joined);
            for class in classes {
                class.retain(|&world| world != gone);
                class.iter_mut().for_each(|world| *world -= usize::from(*world > gone));
            }
        }
        model.tidied()
    }

    /// With classes in order, and none that says nothing.
    pub(super) fn tidied(mut self) -> Model {
        for classes in self.classes.values_mut() {
            for class in classes.iter_mut() {
                class.sort_unstable();
                class.dedup();
            }
            classes.retain(|class| class.len() > 1);
            classes.sort_unstable();
        }
        self.classes.retain(|_, classes| !classes.is_empty());
        self
    }
}
