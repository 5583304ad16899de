//! The partner's habits in words. They are counted in the real games, so that a reader can check them.

use super::RealGame;
use crate::agent::profile::CountedHabit;
use crate::game::{Clue, Event, MAX_HAND, Move, Outcome, SlotSet, State, Table, Variant};

/// A habit is named only from so many cases, and if it holds in this share of them.
const FEWEST_CASES: u32 = 15;
const LEAST_SHARE: f64 = 0.6;
/// A habit of one colour or rank is named if it holds this much more often than that of its kind.
const CLEARER: f64 = 0.25;
/// Colour and rank clues share a habit that holds for each nearly as often as its own best.
const NEAR: f64 = 0.1;

/// The card that a clue may point at, from the touched cards, the newly touched and the size of the hand.
type Pointer = fn(SlotSet, SlotSet, usize) -> Option<usize>;

const POINTERS: [(&str, Pointer); 8 + MAX_HAND - 2] = [
    ("the newest card that it touched", |touched, _, _| touched.newest()),
    ("the oldest card that it touched", |touched, _, _| touched.oldest()),
    ("the newest newly touched card", |_, new, _| new.newest()),
    ("the oldest newly touched card", |_, new, _| new.oldest()),
    ("the card after the newest touched one", |touched, _, held| Some((touched.newest()? + 1) % held)),
    ("the card before the oldest touched one", |touched, _, held| Some((touched.oldest()? + held - 1) % held)),
    ("the newest card, touched or not", |_, _, held| held.checked_sub(1)),
    ("the oldest card, touched or not", |_, _, _| Some(0)),
    ("slot 2, touched or not", |_, _, _| Some(1)),
    ("slot 3, touched or not", |_, _, _| Some(2)),
    ("slot 4, touched or not", |_, _, _| Some(3)),
    ("slot 5, touched or not", |_, _, _| Some(4)),
];

/// The card that a seat may discard by habit, from its untouched cards and the size of its hand.
type Chop = fn(SlotSet, usize) -> Option<usize>;

const CHOPS: [(&str, Chop); 4] = [
    ("its oldest untouched card", |untouched, _| untouched.oldest()),
    ("its newest untouched card", |untouched, _| untouched.newest()),
    ("its oldest card", |_, _| Some(0)),
    ("its newest card", |_, held| held.checked_sub(1)),
];

#[derive(Clone, Copy, Default)]
struct Share {
    count: u32,
    cases: u32,
}

impl Share {
    fn add(&mut self, holds: bool) {
        (self.count, self.cases) = (self.count + u32::from(holds), self.cases + 1);
    }

    fn rate(self) -> f64 {
        f64::from(self.count) / f64::from(self.cases.max(1))
    }

    fn finding(self, habit: &str) -> Option<CountedHabit> {
        let Share { count, cases } = self;
        (cases >= FEWEST_CASES).then(|| CountedHabit {
            text: format!("{habit} in {count} of {cases} cases."),
            count,
            cases,
        })
    }
}

/// The first of the habits that holds most often, if it holds often enough.
fn clearest(shares: &[Share]) -> Option<(usize, Share)> {
    let best = shares.iter().copied().enumerate().rev().max_by_key(|(_, share)| share.count)?;
    (best.1.cases >= FEWEST_CASES && best.1.rate() >= LEAST_SHARE).then_some(best)
}

/// A clue that proved no card playable, and what followed from it for each of [`POINTERS`].
struct ClueCase {
    clue: Clue,
    holds: [bool; POINTERS.len()],
    plays: bool,
}

#[derive(Default)]
struct HabitCounts {
    /// Whether it played that card at once, and whether that card was playable when it gave the clue.
    received: Vec<ClueCase>,
    given: Vec<ClueCase>,
    chops: [Share; CHOPS.len()],
    /// Whether it clued the next seat, when that seat's oldest untouched card was no last copy, and when it was.
    warnings: [Share; 2],
    misplays: Share,
    late_gambles: Share,
}

pub fn findings<'a>(examples: impl Iterator<Item = &'a RealGame>, variant: Variant) -> Vec<CountedHabit> {
    let mut counts = HabitCounts::default();
    for example in examples {
        let mut last: Option<(State, &Event)> = None;
        for (state, event) in example.game.steps() {
            if example.is_partner(event.seat) {
                counts.add(&state, event, last.as_ref());
            }
            last = Some((state, event));
        }
    }
    let mut findings =
        by_clue(&counts.received, variant, |clue, card| format!("After {clue} that proves no play, it plays {card}"));
    if findings.is_empty() {
        let mut plays = Share::default();
        counts.received.iter().for_each(|case| plays.add(case.plays));
        findings.extend(plays.finding("After a clue that proves no play, it plays some card"));
    }
    findings.extend(by_clue(&counts.given, variant, |clue, card| {
        format!("When it gives {clue} that proves no play, {card} is playable")
    }));
    let chop = clearest(&counts.chops)
        .and_then(|(it, share)| share.finding(&format!("With no proved trash, it discards {}", CHOPS[it].0)));
    let [usually, at_risk] = counts.warnings;
    let warning = format!(
        "With a token, it clues the next seat in {} of {} turns as a rule; but if that seat's oldest untouched card is a last copy,",
        usually.count, usually.cases
    );
    let others = [
        (if at_risk.rate() > usually.rate() + CLEARER { at_risk } else { Share::default() }, warning.as_str()),
        (counts.late_gambles, "In the final round, with no proved play, it plays a card all the same"),
        (counts.misplays, "When it plays a card, it misplays"),
    ];
    findings.extend(chop.into_iter().chain(others.into_iter().filter_map(|(share, habit)| share.finding(habit))));
    findings
}

/// The habits of colour clues and of rank clues, or of all clues if those are one, and of each clue that differs.
fn by_clue(cases: &[ClueCase], variant: Variant, words: impl Fn(&str, &str) -> String) -> Vec<CountedHabit> {
    let shares = |counts: &dyn Fn(Clue) -> bool| {
        let mut shares = [Share::default(); POINTERS.len()];
        for case in cases.iter().filter(|case| counts(case.clue)) {
            shares.iter_mut().zip(case.holds).for_each(|(share, holds)| share.add(holds));
        }
        shares
    };
    let is_rank = |clue| matches!(clue, Clue::Rank(_));
    let kinds = [false, true].map(|rank| clearest(&shares(&|clue| is_rank(clue) == rank)));
    let is_near = |pointer: usize, rank: bool| {
        kinds[usize::from(rank)]
            .is_some_and(|(_, best)| shares(&|it| is_rank(it) == rank)[pointer].rate() > best.rate() - NEAR)
    };
    let mut habits = match clearest(&shares(&|_| true)) {
        Some((pointer, share)) if is_near(pointer, false) && is_near(pointer, true) => {
            vec![("a clue".to_owned(), pointer, share)]
        }
        _ => ["a colour clue", "a rank clue"]
            .into_iter()
            .zip(kinds)
            .filter_map(|(clue, it)| Some((clue.to_owned(), it?.0, it?.1)))
            .collect(),
    };
    for clue in variant.clues() {
        let own = shares(&|it| it == clue);
        let usual = kinds[usize::from(is_rank(clue))].map_or(0.0, |(pointer, _)| own[pointer].rate());
        let clearer = clearest(&own).filter(|(_, share)| share.rate() > usual + CLEARER);
        let name = if is_rank(clue) {
            format!("a clue of {}s", clue.text(variant))
        } else {
            format!("a {} clue", clue.text(variant))
        };
        habits.extend(clearer.map(|(pointer, share)| (name, pointer, share)));
    }
    habits.into_iter().filter_map(|(clue, pointer, share)| share.finding(&words(&clue, POINTERS[pointer].0))).collect()
}

fn proved(table: &Table, seat: usize, cards: crate::game::CardSet) -> bool {
    table.hand(seat).iter().any(|&id| table.possible(id).is_subset(cards))
}

impl HabitCounts {
    /// `last` is the move before, with the state before that.
    fn add(&mut self, state: &State, event: &Event, last: Option<&(State, &Event)>) {
        let (table, seat) = (state.table(), event.seat);
        let (has_play, played) = (proved(table, seat, table.playable()), matches!(event.action, Move::Play(_)));
        if let Some((before, Event { outcome: Outcome::Clued { to, clue, touched }, .. })) = last
            && *to == seat
            && !has_play
        {
            let (new, held) = (*touched - before.table().touched(seat), table.hand(seat).len());
            let holds = POINTERS.map(|(_, pointer)| {
                pointer(*touched, new, held).is_some_and(|it| event.action == Move::Play(it as u8))
            });
            self.received.push(ClueCase { clue: *clue, holds, plays: played });
        }
        match event.outcome {
            // With all the tokens, a clue may be forced.
            Outcome::Clued { to, clue, touched } if table.may_discard() => {
                let (mut after, hand) = (*state, table.hand(to));
                after.redo(event);
                let plays = |index: usize| {
                    hand.get(index).and_then(|&id| state.card(id)).is_some_and(|it| table.playable().contains(it))
                };
                let holds = POINTERS
                    .map(|(_, pointer)| pointer(touched, touched - table.touched(to), hand.len()).is_some_and(plays));
                self.given.extend((!proved(after.table(), to, table.playable())).then_some(ClueCase {
                    clue,
                    holds,
                    plays: false,
                }));
            }
            Outcome::Clued { .. } => {}
            Outcome::Discarded { .. } if proved(table, seat, table.trash()) => {}
            Outcome::Discarded { .. } => {
                let held = table.hand(seat).len();
                for (share, (_, chop)) in self.chops.iter_mut().zip(CHOPS) {
                    share.add(
                        chop(SlotSet::all(held) - table.touched(seat), held)
                            .is_some_and(|it| event.action == Move::Discard(it as u8)),
                    );
                }
            }
            outcome => self.misplays.add(matches!(outcome, Outcome::Misplayed { .. })),
        }
        let next = table.seat_after(seat, 1);
        let chop = table.hand(next).iter().find(|&&id| !table.is_touched(id)).and_then(|&id| state.card(id));
        if let Some(card) = chop.filter(|_| table.clue_tokens() > 0 && table.may_discard()) {
            self.warnings[usize::from(table.critical().contains(card))]
                .add(matches!(event.outcome, Outcome::Clued { to, .. } if to == next));
        }
        if table.turns_left().is_some() && !has_play {
            self.late_gambles.add(played);
        }
    }
}
