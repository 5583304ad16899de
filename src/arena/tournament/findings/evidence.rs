//! What a bot's real games show of one fault.

use super::imitation::BotImitation;
use super::mends::Mend;
use super::{FaultNature, FaultyTurn, RealTurn};
use crate::game::Rules;
use crate::text::percent;

const EXAMPLES: usize = 3;
/// A smaller share of the faults is not worth a word.
const WORTH_SAYING: f64 = 0.05;
const NEARLY_ALWAYS: f64 = 0.9;

pub struct MendEvidence<'a> {
    pub mend: &'a Mend,
    pub nature: FaultNature,
    /// The turns on which the bot had that choice.
    pub cases: usize,
    pub turns: &'a [RealTurn<'a>],
    /// The places in `turns` of the faults, in order.
    faults: Vec<usize>,
}

impl<'a> MendEvidence<'a> {
    pub fn of(mend: &'a Mend, turns: &'a [RealTurn<'a>]) -> MendEvidence<'a> {
        let faults = (0..turns.len()).filter(|&place| mend.applies(&turns[place].choices, turns[place].made));
        let faults = Vec::from_iter(faults);
        let cases = faults.len() + turns.iter().filter(|it| mend.is_avoided(&it.choices, it.made)).count();
        let nature = match mend.exception {
            Some(_) => FaultNature::Bug,
            None if mend.is_omission() && faults.len() as f64 >= NEARLY_ALWAYS * cases as f64 => FaultNature::Idea,
            None if mend.kind.is_risk() => FaultNature::Risk,
            None => FaultNature::Habit,
        };
        MendEvidence { mend, nature, cases, turns, faults }
    }

    fn faults(&self) -> impl Iterator<Item = &RealTurn<'a>> {
        self.faults.iter().map(|&place| &self.turns[place])
    }

    pub fn count(&self) -> usize {
        self.faults.len()
    }

    /// The share of its faults that are the other's too.
    pub fn share_in(&self, other: &MendEvidence) -> f64 {
        let shared = self.faults.iter().filter(|place| other.faults.binary_search(place).is_ok());
        shared.count() as f64 / self.count().max(1) as f64
    }

    fn share(&self, holds: impl Fn(&RealTurn) -> bool) -> f64 {
        self.faults().filter(|it| holds(it)).count() as f64 / self.count().max(1) as f64
    }

    /// The fault, what sets it apart, what came of it, and the fix.
    pub fn sentences(&self, rules: &Rules) -> Vec<String> {
        let (mend, count, cases) = (self.mend, self.count(), self.cases);
        let is_usual = |rival: &_| self.share(|it| it.choices.moves[it.made].is(*rival)) >= WORTH_SAYING;
        let instead = Vec::from_iter(mend.rivals.iter().copied().filter(is_usual));
        let deeds = Vec::from_iter(instead.iter().map(|&rival| mend.instead(rival))).join(" or ");
        let deeds = if deeds.is_empty() { deeds } else { format!(": it {deeds} instead") };
        let mut sentences =
            vec![mend.fault(rules), format!("That happens in {count} of the {cases} turns on which it could{deeds}.")];
        if mend.exception.is_some() {
            let whole = Mend { conditions: Vec::new(), ..mend.clone() };
            let whole = MendEvidence::of(&whole, self.turns);
            let share = (whole.count() - count) as f64 / (whole.cases - cases).max(1) as f64;
            sentences.push(format!(
                "Outside those cases it happens in {} of such turns, so this may be a bug.",
                percent(share)
            ));
        }
        let harm = self.share(|it| it.harm > 0.0);
        if harm >= WORTH_SAYING && (!mend.is_omission() || instead == [mend.kind.action]) {
            sentences.push(format!("A life or a last copy was lost at once in {} of those turns.", percent(harm)));
        }
        sentences.push(mend.fix().to_owned());
        sentences
    }

    /// From different games, and first those that did harm.
    pub fn examples(&self, imitation: &BotImitation) -> Vec<FaultyTurn> {
        let mut examples: Vec<FaultyTurn> = Vec::new();
        for real in self.faults().filter(|it| it.harm > 0.0).chain(self.faults()) {
            let RealTurn { played, turn, seat, ref choices, made, .. } = *real;
            if examples.len() < EXAMPLES
                && examples.iter().all(|it| it.played.game != played.game)
                && let Some(better) = self.mend.replace(choices, &imitation.scores(choices), made)
            {
                let (played, made, better) = (played.clone(), choices.moves[made].action, choices.moves[better].action);
                examples.push(FaultyTurn { played, turn, seat, made, better });
            }
        }
        examples
    }
}
