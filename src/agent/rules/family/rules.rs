//! The rules of the `rules` family.

use super::{Gamble, Notes, Preference};
use crate::agent::rules::inputs::RuleInputs;
use crate::agent::rules::{Choices, ClueFacts, DiscardRule, HandFacts, Stall, one};
use crate::game::{CardSet, MAX_HAND, Move, SlotSet};

/// Another seat's hand, and what its holder makes of it.
struct Receiver {
    seat: usize,
    faces: [CardSet; MAX_HAND],
    facts: HandFacts,
    plays: SlotSet,
    endangered: Option<usize>,
}

/// What a clue would do.
#[derive(Clone, Copy)]
struct Prospect {
    action: Move,
    /// Cards that would now be played with success, and that no other card is about to duplicate.
    plays: usize,
    /// Cards that would now be played in vain.
    misplays: usize,
    /// Whether it is news about a playable card that is not yet on its way.
    helps: bool,
    /// What breaks a tie.
    appeal: usize,
}

impl Receiver {
    #[inline]
    fn new(turn: &RuleInputs, notes: &Notes, seat: usize) -> Receiver {
        let (facts, marks, reading) = (HandFacts::new(turn.view, seat), notes.marks[seat], &notes.habits.reading);
        let mut faces = [CardSet::EMPTY; MAX_HAND];
        faces.iter_mut().zip(turn.view.cards(seat)).for_each(|(face, (_, card))| *face = CardSet::of(card));
        Receiver {
            seat,
            faces,
            facts,
            plays: reading.plays(&facts, marks),
            endangered: reading.endangered(&facts, marks),
        }
    }

    #[inline]
    fn cards(&self, slots: SlotSet) -> CardSet {
        slots.iter().fold(CardSet::EMPTY, |cards, index| cards | self.faces[index])
    }

    #[inline]
    fn holding(&self, cards: CardSet) -> SlotSet {
        SlotSet::matching(MAX_HAND, |index| self.faces[index].intersects(cards))
    }

    /// Every clue to this hand. `wanted` is what is playable and not yet on its way.
    #[inline]
    fn prospects<'a>(
        &'a self,
        turn: &'a RuleInputs,
        notes: &'a Notes,
        clues: CardSet,
        wanted: CardSet,
    ) -> impl Iterator<Item = Prospect> + 'a {
        let (view, habits) = (turn.view, &notes.habits);
        view.clues_touching(self.cards(self.facts.all) & clues).map(move |clue| {
            let touched = self.holding(view.variant().touched_by(clue));
            let facts = ClueFacts::new(view, &self.facts, self.seat, clue, touched);
            let marks = habits.reading.read(&self.facts, notes.marks[self.seat], self.endangered, &facts);
            let new = habits.reading.plays(&facts.after, marks) - self.plays;
            let plays = (self.cards(new) & wanted).len();
            let narrowed = SlotSet::matching(MAX_HAND, |index| facts.after.masks[index] != self.facts.masks[index]);
            let ruled_out = |index: usize| (self.facts.masks[index] - facts.after.masks[index]).len();
            let appeal = match habits.preference {
                Preference::News => narrowed.iter().map(ruled_out).sum(),
                preference => usize::from(facts.is_rank == (preference == Preference::Rank)),
            };
            Prospect {
                action: Move::Clue { to: self.seat as u8, clue },
                plays,
                // A proved card is played only while it still is playable, so a second copy does no harm.
                misplays: (new - facts.after.playable).len() - (self.cards(new - facts.after.playable) & wanted).len(),
                helps: self.cards(narrowed & touched).intersects(wanted),
                appeal,
            }
        })
    }
}

/// The playable identities that no other seat is about to play.
#[inline]
fn wanted(turn: &RuleInputs, notes: &Notes) -> CardSet {
    let view = turn.view;
    let mut wanted = view.playable();
    for seat in view.others(view.seat()) {
        for (index, (id, card)) in view.cards(seat).enumerate() {
            let is_coming = notes.marks[seat].told.contains(index) || view.possible(id).is_subset(view.playable());
            wanted -= CardSet::of(card).only_if(is_coming);
        }
    }
    wanted
}

/// Of the clues that touch a wanted card and lead to no misplay, the first that `worth` rates highest, if above zero.
#[inline]
fn best_clue(turn: &RuleInputs, notes: &Notes, seats: usize, worth: impl Fn(&Prospect) -> usize) -> Option<Move> {
    let wanted = if turn.view.clue_tokens() > 0 { wanted(turn, notes) } else { CardSet::EMPTY };
    let holds_any = |&seat: &usize| turn.view.cards(seat).any(|(_, card)| wanted.contains(card));
    let mut best = ((0, usize::MAX), None);
    for seat in turn.receivers().take(seats).filter(holds_any) {
        let receiver = Receiver::new(turn, notes, seat);
        for prospect in receiver.prospects(turn, notes, wanted, wanted).filter(|prospect| prospect.misplays == 0) {
            if (worth(&prospect), prospect.appeal) > best.0 {
                best = ((worth(&prospect), prospect.appeal), Some(prospect.action));
            }
        }
    }
    best.1
}

/// A play clue keeps the seat busy, and so serves as well as a warning.
pub fn warn_next_seat(turn: &RuleInputs, notes: &Notes) -> Choices {
    if notes.habits.reading.warnings.is_none() || turn.view.clue_tokens() == 0 {
        return Choices::new();
    }
    let next = turn.next_seat();
    let endangered = notes.habits.reading.endangered(&HandFacts::new(turn.view, next), notes.marks[next]);
    let held = endangered.and_then(|index| turn.card(next, index));
    let critical = held.filter(|held| turn.view.critical().contains(held.card));
    one(critical.and_then(|held| best_clue(turn, notes, 1, |it| it.plays).or_else(|| turn.tell_rank(held))))
}

/// Known cards go before told ones, and then the oldest goes first.
pub fn play_known_or_told(turn: &RuleInputs, notes: &Notes) -> Choices {
    let view = turn.view;
    let told = notes.marks[view.seat()].told;
    let could_play = |&index: &usize| turn.own[index].intersects(view.playable());
    let obeyed = told.iter().find(|index| notes.habits.reading.is_blind() || could_play(index));
    one(turn.play(turn.surely(view.playable()).oldest().or(obeyed)))
}

pub fn give_play_clue(turn: &RuleInputs, notes: &Notes) -> Choices {
    one(best_clue(turn, notes, usize::MAX, |prospect| prospect.plays))
}

pub fn gamble(turn: &RuleInputs, notes: &Notes) -> Choices {
    one(notes.habits.gamble.play(turn))
}

impl Gamble {
    #[inline]
    pub(in crate::agent::rules) fn play(self, turn: &RuleInputs) -> Option<Move> {
        let least = match self {
            Gamble::Desperate if turn.view.deck_left() <= 1 => 0.0,
            _ if turn.view.lives_left() == 1 => return None,
            Gamble::Late if turn.view.deck_left() == 0 => 0.0,
            Gamble::AtOdds(odds) => odds,
            _ => return None,
        };
        turn.play(turn.likeliest(0..turn.own.len(), turn.view.playable(), least.max(f64::MIN_POSITIVE)))
    }
}

/// A bot that takes every clue as an order has no use for halves.
pub fn give_half_clue(turn: &RuleInputs, notes: &Notes) -> Choices {
    let has_plain_clues = notes.habits.reading.has_plain_clues();
    one(has_plain_clues.then(|| best_clue(turn, notes, usize::MAX, |prospect| prospect.helps.into())).flatten())
}

pub fn discard(turn: &RuleInputs, notes: &Notes) -> Choices {
    let (view, rule) = (turn.view, notes.habits.discard);
    let usual = || rule.choose(&HandFacts::new(view, view.seat()), notes.marks[view.seat()]);
    match turn.surely(view.trash()).oldest().or_else(usual) {
        None if rule == DiscardRule::Random => (0..turn.own.len()).filter_map(|it| turn.discard(Some(it))).collect(),
        index => one(turn.discard(index.or(SlotSet::all(turn.own.len()).newest()))),
    }
}

pub fn stall(turn: &RuleInputs, notes: &Notes) -> Choices {
    let Some(previous) = turn.receivers().last() else { return Choices::new() };
    if notes.habits.reading.stall == Stall::Oldest {
        return one(turn.card(previous, 0).and_then(|held| turn.tell_rank(held)));
    }
    let (wanted, any) = (wanted(turn, notes), turn.view.variant().cards());
    let least_harmful = |seat| {
        let receiver = Receiver::new(turn, notes, seat);
        receiver.prospects(turn, notes, any, wanted).min_by_key(|it| (it.misplays, usize::MAX - it.appeal))
    };
    one(turn.receivers().filter_map(least_harmful).min_by_key(|it| it.misplays).map(|it| it.action))
}
