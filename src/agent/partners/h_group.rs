//! What the moves at a table that plays `h-group` say of the own hand, and how far each note can be trusted.
//!
//! People bend the conventions, so no note is certain. The more odd moves a table makes, the less its notes count.
//! The figures here were fitted to recorded games of hanab.live.

use libm::powf;

use super::HandOdds;
use crate::agent::conventions::h_group::{HGroupNotes, Level, Sight, Signal};
use crate::agent::identities::{PerIdentity, dot, indicator};
use crate::game::{CardId, CardSet, Event, MAX_HAND, Move, Outcome, View};

/// The share of people's moves that the conventions do not explain, and how many moves that prior is worth.
const ODD_SHARE: f32 = 0.08;
const PRIOR_MOVES: f32 = 12.0;
/// To be told that the partners keep the conventions strictly is as good as seeing so many of their moves.
const STRICT_MOVES: f32 = 200.0;
/// A card that was hard to clue stays so. Silence takes no identity's weight below this.
const LEAST_AFTER_SILENCE: f32 = 0.08;
/// The weight of a clued card's spare identities at a table of people, and of a finessed card's other playable ones.
const BAD_TOUCH: f32 = 0.16;
const BLUFF: f32 = 0.1;
/// The odds below which a note is not played on: among agents, there on the last life, and among people.
const LEAST_ODDS: f32 = 0.55;
const LEAST_ODDS_ON_LAST_LIFE: f32 = 0.65;
const LEAST_ODDS_AMONG_PEOPLE: f32 = 0.93;
const LEAST_ODDS_OF_TRASH: f32 = 0.8;

/// The share of moves that a reading does not explain, against that at a usual table of people.
pub fn sloppiness(odd_moves: f32, moves: f32) -> f32 {
    (odd_moves + ODD_SHARE * PRIOR_MOVES) / (ODD_SHARE * (moves + PRIOR_MOVES))
}

#[derive(Clone, Copy)]
struct NotedCard {
    /// What it says of each identity that partners have left the card alone.
    silence: PerIdentity,
    /// How much likelier its note is to be wrong, for the turns on which its holder has passed it over.
    hesitation: f32,
    /// What its note allowed at first.
    first_note: CardSet,
}

impl NotedCard {
    const NEW: NotedCard = NotedCard { silence: [1.0; 32], hesitation: 1.0, first_note: CardSet::EMPTY };

    fn weigh(&mut self, cards: CardSet, factor: f32) {
        for card in cards.iter() {
            let weight = &mut self.silence[card.index()];
            *weight = LEAST_AFTER_SILENCE + (*weight - LEAST_AFTER_SILENCE) * factor;
        }
    }
}

#[derive(Clone)]
pub struct HGroupReading {
    pub notes: HGroupNotes,
    /// By hand index.
    cards: [NotedCard; MAX_HAND],
    moves: f32,
    odd_moves: f32,
    /// Whether the seat itself has made a move that the agent never would. Then it is advising a table of people.
    pub has_strayed: bool,
}

/// A move, as `h-group` reads it.
#[derive(Clone, Copy)]
pub struct HGroupMove {
    pub signal: Signal,
    /// Whether the notes gave the mover a card to play.
    pub had_play: bool,
    /// For an own card that is shown, and that a move had put a note on: whether the note was true.
    pub was_true: Option<bool>,
}

impl HGroupReading {
    pub fn new(view: &View, level: Level, is_strict: bool) -> HGroupReading {
        let (notes, moves) = (HGroupNotes::new(view, level), if is_strict { STRICT_MOVES } else { 0.0 });
        HGroupReading { notes, cards: [NotedCard::NEW; MAX_HAND], moves, odd_moves: 0.0, has_strayed: false }
    }

    /// Follows a move. `view` is the view after it.
    pub fn observe(&mut self, event: &Event, view: &View) -> HGroupMove {
        let (seat, had_play) = (view.seat(), !self.notes.plays(event.seat).is_empty());
        let noted = self.notes.told | self.notes.prompted | self.notes.finessed;
        if event.seat == seat {
            self.note_hesitation(event.action);
        } else if self.notes.table().clue_tokens() > 0 {
            self.note_silence(event);
        }
        let signal = self.notes.observe(event, view);
        let mut was_true = None;
        if let (true, Move::Play(index) | Move::Discard(index)) = (event.seat == seat, event.action) {
            let note = self.cards[usize::from(index)].first_note;
            was_true = event.revealed().filter(|_| !note.is_empty()).map(|(_, card)| note.contains(card));
            self.cards.copy_within(usize::from(index) + 1.., index.into());
            self.cards[MAX_HAND - 1] = NotedCard::NEW;
        }
        let notes = &self.notes;
        for (index, &id) in view.own_hand().iter().enumerate() {
            let is_called = (notes.prompted | notes.finessed).contains(id) && !noted.contains(id);
            let is_focus = notes.sources[id].is_some_and(|it| usize::from(it.turn) + 1 == view.turn());
            if is_called || (is_focus && notes.clued.contains(id)) {
                let cards = notes.belief(seat, id);
                self.cards[index] = NotedCard { hesitation: 1.0, first_note: cards, ..self.cards[index] };
            }
        }
        let is_odd = matches!(signal, Signal::OddClue | Signal::OddPlay | Signal::OddDiscard);
        if event.seat != seat || self.has_strayed {
            self.moves += 1.0;
            self.odd_moves += f32::from(is_odd && !notes.is_ending());
        }
        HGroupMove { signal, had_play, was_true }
    }

    /// The seat itself may know better than its notes, as it shows when it leaves a card that they call playable.
    fn note_hesitation(&mut self, action: Move) {
        let (hand, plays) = (self.notes.hand(self.notes.seat), self.notes.plays(self.notes.seat));
        for (card, _) in self.cards.iter_mut().zip(hand.iter()).filter(|(_, id)| plays.contains(*id)) {
            card.hesitation *= if matches!(action, Move::Discard(_)) { 20.0 } else { 1.5 };
        }
    }

    /// A partner with a token has not told the seat of a play, nor saved its chop.
    fn note_silence(&mut self, event: &Event) {
        let (notes, table) = (&self.notes, self.notes.table());
        let (seat, holdings) = (notes.seat, Sight::new(notes).holdings);
        // The odds of leaving alone a card that is playable, next in line, or clued and playable.
        let [untold, unqueued, unprompted] =
            if matches!(event.action, Move::Discard(_)) { [0.4, 0.69, 0.74] } else { [0.85, 0.94, 0.95] };
        let is_last_chance = table.seat_after(event.seat, 1) == seat && notes.plays(seat).is_empty();
        let unsaved = if is_last_chance { 0.45 } else { 0.7 };
        let worth_saving =
            table.critical() | (CardSet::of_rank(2) | table.playable()) & (table.useful() - holdings.clued);
        let is_touched = |index| matches!(event.outcome, Outcome::Clued { to, touched, .. } if to == seat && touched.contains(index));
        for (index, id) in notes.hand(seat).iter().enumerate().filter(|&(index, _)| !is_touched(index)) {
            let card = &mut self.cards[index];
            if !notes.gotten().contains(id) {
                card.weigh(table.playable() - holdings.clued, untold);
                card.weigh(holdings.ahead - table.playable() - holdings.clued, unqueued);
            } else if !notes.on_their_way().contains(id) {
                card.weigh(table.playable(), unprompted);
            }
            card.weigh(worth_saving.only_if(notes.chop(seat) == Some(id)), unsaved);
        }
    }

    /// Whether no seat has made a move that the conventions do not explain.
    pub fn is_spotless(&self) -> bool {
        self.odd_moves == 0.0 && !self.has_strayed
    }

    /// 1 for a usual table of people, and near 0 for one that keeps the conventions to the letter.
    pub fn sloppiness(&self) -> f32 {
        sloppiness(self.odd_moves, self.moves)
    }

    /// The odds that an own card is not what its note says.
    fn odds_of_error(&self, index: usize, id: CardId) -> f32 {
        let notes = &self.notes;
        let by_role = match notes.sources[id].map(|source| source.signal) {
            _ if notes.finessed.contains(id) => 0.15,
            _ if notes.prompted.contains(id) => 0.25,
            Some(Signal::Bluff) => 0.3,
            Some(Signal::SaveClue) => 0.06,
            Some(Signal::PlayClue) if notes.said[id] != self.cards[index].first_note => 0.2,
            Some(Signal::PlayClue) => 0.08,
            _ => 0.1,
        };
        by_role * self.sloppiness() * self.cards[index].hesitation * if notes.is_ending() { 3.0 } else { 1.0 }
    }

    /// For each own card and identity, how well it explains the partners' moves.
    pub fn hand_weights(&self, counted: &HandOdds) -> [PerIdentity; MAX_HAND] {
        let (notes, sight, mut weights) = (&self.notes, Sight::new(&self.notes), [[1.0; 32]; MAX_HAND]);
        let scale = |weights: &mut PerIdentity, cards: CardSet, factor: f32| {
            cards.iter().for_each(|card| weights[card.index()] *= factor);
        };
        for (index, id) in notes.hand(notes.seat).iter().enumerate() {
            let (card, weights) = (&self.cards[index], &mut weights[index]);
            let is_called = (notes.prompted | notes.finessed).contains(id);
            let note = if is_called { notes.belief(notes.seat, id) } else { notes.said[id] };
            let has_note = !notes.known(notes.seat, id).is_subset(note);
            if !has_note {
                *weights = card.silence;
            }
            if notes.clued.contains(id) {
                scale(weights, sight.spare(id), (BAD_TOUCH * powf(self.sloppiness(), 0.3) * card.hesitation).min(1.0));
            }
            scale(weights, (note - notes.believed[id]).only_if(notes.finessed.contains(id)), BLUFF);
            if has_note {
                // The note holds with its own probability, and counting has only half its usual say.
                let weighed: PerIdentity = std::array::from_fn(|it| weights[it] * counted.cards[index][it]);
                let (inside, all) = (dot(&weighed, &indicator(note)), dot(&weighed, &[1.0; 32]));
                let outside = self.odds_of_error(index, id) * (inside / (all - inside).max(1e-6)).sqrt();
                scale(weights, notes.table().variant().cards() - note, outside.clamp(1e-4, 1.0));
            }
        }
        weights
    }

    /// The own hand, given the notes.
    pub fn believed(&self, counted: &HandOdds) -> HandOdds {
        let (mut odds, weights) = (*counted, self.hand_weights(counted));
        (0..counted.held).for_each(|index| odds.weigh(index, &weights[index]));
        odds
    }

    /// The notes, without those that call a card playable or trash on too little evidence.
    pub fn trusted_notes(&self, counted: &HandOdds) -> HGroupNotes {
        let (mut notes, table, plays) = (self.notes.clone(), self.notes.table(), self.notes.plays(self.notes.seat));
        let trash = notes.believed_within(notes.hand(notes.seat), table.trash());
        if (plays | trash).is_empty() {
            return notes;
        }
        // Seats that keep the conventions see different cards, so one odd move may still be an agent's.
        let by_odd_moves = ((self.odd_moves - 1.0) / (ODD_SHARE * (self.moves + 4.0))).clamp(0.0, 1.0);
        let people = if self.has_strayed { 1.0 } else { by_odd_moves };
        let least = if table.lives_left() > 1 { LEAST_ODDS } else { LEAST_ODDS_ON_LAST_LIFE };
        let (least, believed) = (least + people * (LEAST_ODDS_AMONG_PEOPLE - least), self.believed(counted));
        for (index, id) in self.notes.hand(notes.seat).iter().enumerate() {
            if (plays.contains(id) && believed.chance(index, table.playable()) < least)
                || (trash.contains(id) && believed.chance(index, table.trash()) < least.min(LEAST_ODDS_OF_TRASH))
            {
                notes.forget(id);
            }
        }
        notes
    }
}
