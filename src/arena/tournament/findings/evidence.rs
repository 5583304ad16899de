//! What a bot's real games show of one kind of turn.

use super::choices::{MoveChoice, MoveFact::*, TurnChoices};
use super::imitation::BotImitation;
use super::mends::Mend;
use super::{FaultyTurn, RealTurn};
use crate::text::percent;

const EXAMPLES: usize = 3;
/// Fewer turns show no pattern.
const FEWEST_TURNS: usize = 10;
/// A circumstance is named if it holds for this share of the faults, and for at most that share of the other turns.
const NEARLY_ALL: f64 = 0.93;
const MOST_OTHERS: f64 = 0.6;

/// A turn on which the bot had both a faulty move and a better one, and made one of them.
struct MendCase<'a> {
    real: &'a RealTurn<'a>,
    made: &'a MoveChoice,
    better: &'a MoveChoice,
    is_fault: bool,
}

type Circumstance = (String, Box<dyn Fn(&TurnChoices, &MoveChoice) -> bool>);

pub struct MendEvidence<'a>(Vec<MendCase<'a>>);

impl<'a> MendEvidence<'a> {
    pub fn of(mend: &Mend, turns: &'a [RealTurn<'a>], imitation: &BotImitation) -> MendEvidence<'a> {
        let case = |real: &'a RealTurn<'a>| {
            let (turn, made) = (&real.choices, real.made);
            let (is_fault, mut places) = (mend.faults(turn, made), 0..turn.moves.len());
            let better = match is_fault {
                true => mend.best_offer(turn, &imitation.scores(turn))?,
                false => Some(made).filter(|_| {
                    mend.offers(turn, made) && (mend.topic.is_omission() || places.any(|it| mend.faults(turn, it)))
                })?,
            };
            Some(MendCase { real, made: &turn.moves[made], better: &turn.moves[better], is_fault })
        };
        MendEvidence(turns.iter().filter_map(case).collect())
    }

    fn faults(&self) -> impl Iterator<Item = &MendCase<'a>> {
        self.0.iter().filter(|case| case.is_fault)
    }

    pub fn count(&self) -> usize {
        self.faults().count()
    }

    pub fn cases(&self) -> usize {
        self.0.len()
    }

    /// The share of the faults, or of the other cases, for which something holds. `None` if they are too few.
    fn share(&self, of_faults: bool, holds: impl Fn(&MendCase) -> bool) -> Option<f64> {
        let cases = || self.0.iter().filter(|case| case.is_fault == of_faults);
        let (all, some) = (cases().count(), cases().filter(|case| holds(case)).count());
        (all >= FEWEST_TURNS).then(|| some as f64 / all as f64)
    }

    /// What sets the faults apart, and what came of them.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        let harm = self.share(true, |case| case.real.did_harm).filter(|&share| share >= 0.05);
        let harm = harm.map(|share| format!("A life or a last copy was lost at once in {} of them.", percent(share)));
        [self.manner(), self.circumstance(), harm].into_iter().flatten()
    }

    fn manner(&self) -> Option<String> {
        let manners = [
            ("The card is its newest", [IsDiscard, Newest]),
            ("The card is its newest unclued one", [IsDiscard, NewestUntouched]),
            ("The card is its oldest", [IsDiscard, Oldest]),
            ("The card is its newest", [IsPlay, Newest]),
            ("The card is its oldest", [IsPlay, Oldest]),
            ("The card is its likeliest to play", [IsPlay, LikeliestPlay]),
            ("The card is the oldest that the clue touched", [IsPlay, OldestTouched]),
            ("The clue is a colour", [IsClue, OfColour]),
            ("The clue is a rank", [IsClue, OfRank]),
        ];
        manners.into_iter().find_map(|(words, facts)| {
            let share = self.share(true, |case| facts.iter().all(|&fact| case.made.is(fact)))?;
            (share >= NEARLY_ALL).then(|| format!("{words} in {} of them.", percent(share)))
        })
    }

    fn circumstance(&self) -> Option<String> {
        let telling = circumstances().into_iter().filter_map(|(words, holds)| {
            let [faults, others] = [true, false].map(|side| self.share(side, |it| holds(&it.real.choices, it.better)));
            faults.zip(others).filter(|it| it.0 >= NEARLY_ALL && it.1 <= MOST_OTHERS).map(|shares| (words, shares))
        });
        let (words, (faults, others)) = telling.min_by(|one, other| one.1.1.total_cmp(&other.1.1))?;
        Some(format!("In {} of them {words}, against {} of the others.", percent(faults), percent(others)))
    }

    /// From different games, and first those that did harm.
    pub fn examples(&self) -> Vec<FaultyTurn> {
        let mut examples: Vec<FaultyTurn> = Vec::new();
        for case in self.faults().filter(|case| case.real.did_harm).chain(self.faults()) {
            let RealTurn { played, turn, seat, .. } = *case.real;
            if examples.len() < EXAMPLES && examples.iter().all(|it| it.played.game != played.game) {
                let (played, made, better) = (played.clone(), case.made.action, case.better.action);
                examples.push(FaultyTurn { played, turn, seat, made, better });
            }
        }
        examples
    }
}

/// Each is asked of a turn and its better move.
fn circumstances() -> Vec<Circumstance> {
    fn of(words: impl Into<String>, holds: impl Fn(&TurnChoices, &MoveChoice) -> bool + 'static) -> Circumstance {
        (words.into(), Box::new(holds))
    }
    let mut all = vec![
        of("one life is left", |turn, _| turn.lives == 1),
        of("no token is left", |turn, _| turn.tokens == 0),
        of("the card to play is a 5", |_, it| it.is(IsPlay) && it.is(Five)),
        of("the proof needs a clue that missed the card", |_, it| it.is(ProvedByClues) && !it.is(ProvedByTouches)),
        of("the card was clued before its last turn", |_, it| it.is(IsPlay) && !it.is(Fresh)),
        of("the better clue is a rank", |_, it| it.is(IsClue) && it.is(OfRank)),
        of("the better clue is a colour", |_, it| it.is(IsClue) && it.is(OfColour)),
        of("the clue that it got was a rank", |_, it| it.is(IsPlay) && it.is(OfRank)),
        of("the clue that it got was a colour", |_, it| it.is(IsPlay) && it.is(OfColour)),
    ];
    for count in 1..8 {
        all.push(of(format!("the tokens are {count} or fewer"), move |turn, _| turn.tokens <= count));
        all.push(of(format!("the tokens are {count} or more"), move |turn, _| turn.tokens >= count));
    }
    for size in [5, 10, 15, 20, 25, 30] {
        all.push(of(format!("the deck has {size} cards or fewer"), move |turn, _| turn.deck <= size));
        all.push(of(format!("the deck has over {size} cards"), move |turn, _| turn.deck > size));
    }
    all
}
