//! What a partner will do with its hand, as it stands or after a clue, averaged over its readings.

use arrayvec::ArrayVec;

use super::assessment::{PartnerPicture, WeighedReading};
use super::habits::{CountedHand, GambleHabit};
use super::likelihood::unseen_by;
use crate::agent::cards::successors;
use crate::agent::rules::{ClueFacts, HandFacts, Marks};
use crate::game::{Card, CardSet, Clue, MAX_HAND, SlotSet, View};
use crate::knowledge::Copies;

#[derive(Clone, Copy)]
pub struct HandForecast {
    pub facts: HandFacts,
    pub counted: CountedHand,
    /// For each card, the probability that it is played with no further clue, and that it is the next discard.
    pub play: [f32; MAX_HAND],
    pub discard: [f32; MAX_HAND],
    /// The cards that are played with success under some reading.
    pub played: SlotSet,
    /// The expected number of plays that succeed, and of those that fail.
    pub plays: f32,
    pub misplays: f32,
    /// The probability that the next card played succeeds, that it fails, that two fail, and that a critical one does.
    pub plays_next: f32,
    pub misplays_next: f32,
    pub misplays_twice: f32,
    pub misplays_critical: f32,
    /// The expected number of cards that it was told to play in vain, and that only its own doubts hold back.
    pub held_back: f32,
}

/// How a set of intended plays comes out, one after another.
#[derive(Clone, Copy, Default)]
struct PlayRun {
    played: SlotSet,
    failed: SlotSet,
    first_fails: bool,
    held_back: SlotSet,
}

pub struct Forecaster<'a> {
    view: &'a View<'a>,
    picture: &'a PartnerPicture,
    pub seat: usize,
    pub faces: [Card; MAX_HAND],
    facts: HandFacts,
    unseen: Copies,
    /// For each reading, the card that a warning would be about.
    endangered: ArrayVec<Option<u8>, 128>,
}

impl<'a> Forecaster<'a> {
    pub fn new(view: &'a View<'a>, seat: usize, picture: &'a PartnerPicture) -> Forecaster<'a> {
        let (facts, mut faces) = (HandFacts::new(view, seat), [Card::from_index(0); MAX_HAND]);
        faces.iter_mut().zip(view.cards(seat)).for_each(|(face, (_, card))| *face = card);
        let endangered = |it: &WeighedReading| it.reading.endangered(&facts, it.marks).map(|index| index as u8);
        let endangered = picture.readings.iter().map(endangered).collect();
        Forecaster { view, picture, seat, faces, facts, unseen: unseen_by(view, seat), endangered }
    }

    /// The cards of the hand that are among `cards`.
    #[inline]
    pub fn holding(&self, cards: CardSet) -> SlotSet {
        SlotSet::matching(MAX_HAND, |index| cards.contains(self.faces[index])) & self.facts.all
    }

    #[inline]
    pub fn cards(&self, slots: SlotSet) -> CardSet {
        slots.iter().map(|index| self.faces[index]).collect()
    }

    pub fn as_it_stands(&self) -> HandForecast {
        self.forecast(&self.facts, |_, reading| reading.marks)
    }

    pub fn after(&self, clue: Clue) -> HandForecast {
        let touched = self.holding(self.view.variant().touched_by(clue));
        let clue = ClueFacts::new(self.view, &self.facts, self.seat, clue, touched);
        let read = |index: usize, it: &WeighedReading| {
            it.reading.read(&self.facts, it.marks, self.endangered[index].map(usize::from), &clue)
        };
        self.forecast(&clue.after, read)
    }

    #[inline]
    fn forecast(&self, facts: &HandFacts, marks: impl Fn(usize, &WeighedReading) -> Marks) -> HandForecast {
        let counted = CountedHand::new(facts, self.unseen, self.view);
        let mut forecast = HandForecast {
            facts: *facts,
            counted,
            play: [0.0; MAX_HAND],
            discard: [0.0; MAX_HAND],
            played: SlotSet::EMPTY,
            plays: 0.0,
            misplays: 0.0,
            plays_next: 0.0,
            misplays_next: 0.0,
            misplays_twice: 0.0,
            misplays_critical: 0.0,
            held_back: 0.0,
        };
        let (boldest, odds) = counted.boldest();
        let gamble = self.picture.gambles.mean(&GambleHabit::chances(odds, self.view));
        let (mut idle, mut by_habit) = (0.0, 0.0);
        let mut last_run = (None, PlayRun::default());
        for (index, weighed) in self.picture.readings.iter().enumerate() {
            let (reading, marks, weight) = (&weighed.reading, marks(index, weighed), weighed.weight);
            let mut intended = reading.plays(facts, marks) | counted.sure_plays;
            if weighed.is_feared {
                intended -= self.holding(self.view.playable()) - counted.sure_plays;
            }
            if intended.is_empty() {
                idle += weight;
                match reading
                    .warnings
                    .and_then(|rule| rule.choose(facts, marks))
                    .filter(|_| counted.sure_trash.is_empty())
                {
                    Some(index) => forecast.discard[index] += weight * (1.0 - gamble),
                    None => by_habit += weight * (1.0 - gamble),
                }
                continue;
            }
            if last_run.0 != Some((intended, reading.doubts)) {
                last_run =
                    (Some((intended, reading.doubts)), self.run(facts, intended, counted.sure_plays, reading.doubts));
            }
            self.add_run(&mut forecast, last_run.1, weight);
        }
        for index in boldest.only_if(gamble > 0.0).iter() {
            let run = self.run(facts, SlotSet::of(index), SlotSet::EMPTY, false);
            self.add_run(&mut forecast, run, idle * gamble / boldest.len() as f32);
        }
        for (cards, odds) in counted.discards.iter().zip(self.picture.discards.0) {
            let cards = if counted.sure_trash.is_empty() { *cards } else { counted.sure_trash };
            cards.iter().for_each(|index| forecast.discard[index] += by_habit * odds / cards.len() as f32);
        }
        forecast
    }

    /// Proved cards go first, and then told ones, oldest first. A proved card waits once its copy may have been played.
    #[inline]
    fn run(&self, facts: &HandFacts, mut intended: SlotSet, proved: SlotSet, doubts: bool) -> PlayRun {
        let (mut playable, mut run) = (self.view.playable(), PlayRun::default());
        while let Some(index) = (intended & proved).oldest().or(intended.oldest()) {
            let (slot, face) = (SlotSet::of(index), CardSet::of(self.faces[index]));
            intended -= slot;
            if playable.intersects(face) {
                run.played |= slot;
                playable = (playable - face) | successors(face);
                let copies = SlotSet::matching(MAX_HAND, |other| facts.masks[other].intersects(face));
                let is_stale = |other: usize| !facts.masks[other].is_subset(playable);
                let stale = (intended & copies & SlotSet::matching(MAX_HAND, is_stale))
                    .only_if(doubts || proved.contains(index));
                run.held_back |= stale - proved - self.holding(playable);
                intended -= stale;
            } else {
                run.first_fails |= run.played.is_empty();
                run.failed |= slot;
            }
        }
        run
    }

    #[inline]
    fn add_run(&self, forecast: &mut HandForecast, run: PlayRun, weight: f32) {
        (run.played | run.failed).iter().for_each(|index| forecast.play[index] += weight);
        forecast.played |= run.played;
        forecast.held_back += weight * run.held_back.len() as f32;
        forecast.plays += weight * run.played.len() as f32;
        if run.failed.is_empty() {
            forecast.plays_next += weight;
            return;
        }
        forecast.misplays += weight * run.failed.len() as f32;
        *(if run.first_fails { &mut forecast.misplays_next } else { &mut forecast.plays_next }) += weight;
        forecast.misplays_twice += weight * f32::from(run.failed.len() > 1);
        forecast.misplays_critical += weight * f32::from(self.cards(run.failed).intersects(self.view.critical()));
    }
}
