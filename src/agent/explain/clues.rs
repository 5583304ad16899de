//! What a clue does to the notes of the other seats.

use super::{MOST_NAMED, believes, in_sight, mover_knows, one_of, one_of_formula};
use crate::agent::cards::predecessors;
use crate::agent::{CardNote, HeldNotes, Reason, Stance};
use crate::game::{Card, CardSet, Clue, Event, Move, State, View, who};
use crate::knowledge::Fact;

/// A legal clue's event, and the state after it.
pub fn after_clue(view: &View, to: usize, clue: Clue) -> Option<(Event, State)> {
    let mut state = view.to_state();
    Some((state.apply(Move::Clue { to: to as u8, clue }).ok()?, state))
}

/// What a kind of clue is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClueAim {
    Play,
    Keep,
    /// To have a card kept that it does not touch.
    MoveChop,
    Fix,
}

/// A clue as some conventions read it.
pub struct ClueStory<'a> {
    pub view: &'a View<'a>,
    pub to: usize,
    pub clue: Clue,
    /// As `B` names them.
    pub conventions: &'a str,
    /// Such as `a play clue`, if the conventions have a name for it.
    pub kind: Option<(&'a str, ClueAim)>,
    /// Whether the conventions rule it out, as one that would be misread.
    pub misleads: bool,
    /// Each other seat, with its notes before the clue and after it.
    pub notes: Vec<(usize, [HeldNotes; 2])>,
}

/// What a holder makes of a card because of the clue, the weightiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ClueLesson {
    Misplays,
    WaitsInVain,
    Mistakes,
    PlaysBlind,
    Plays,
    PlaysLater,
    StopsMisplaying,
    Saves,
    Discards,
    Keeps,
    Learns,
    KeepsTrash,
    KeepsCopy,
}

struct CardChange {
    seat: usize,
    index: usize,
    face: Card,
    was: CardNote,
    note: CardNote,
    is_clued: bool,
    lesson: ClueLesson,
}

impl CardChange {
    /// What a clue to the seat `to` would be for, if this were its point. `None` for a harm or a side effect.
    fn aim(&self, to: usize) -> Option<ClueAim> {
        match self.lesson {
            ClueLesson::PlaysBlind | ClueLesson::Plays | ClueLesson::PlaysLater => Some(ClueAim::Play),
            _ if self.seat != to => None,
            ClueLesson::Saves | ClueLesson::Keeps => {
                Some(if self.is_clued { ClueAim::Keep } else { ClueAim::MoveChop })
            }
            ClueLesson::StopsMisplaying | ClueLesson::Discards => Some(ClueAim::Fix),
            ClueLesson::Learns if self.was_mistaken() => Some(ClueAim::Fix),
            _ => None,
        }
    }

    fn was_mistaken(&self) -> bool {
        !self.was.cards.contains(self.face) && (1..=MOST_NAMED).contains(&self.was.cards.len())
    }
}

impl ClueStory<'_> {
    pub fn reasons(&self) -> Vec<Reason> {
        let (view, mut changes) = (self.view, self.changes());
        if self.misleads {
            changes.retain(|change| change.lesson <= ClueLesson::Mistakes);
        }
        // The clue's name goes with a change that is its point, and they come first.
        let lead = match self.kind {
            _ if self.misleads => Some(("It would mislead".to_owned(), None)),
            kind => kind.map(|(kind, aim)| (format!("It is {kind}"), Some(aim))),
        };
        let is_point =
            |change: &CardChange| self.misleads || lead.as_ref().is_some_and(|lead| lead.1 == change.aim(self.to));
        changes.sort_by_key(|change| (!is_point(change), change.lesson));
        let mut reasons: Vec<Reason> = changes.iter().map(|change| self.reason(change)).collect();
        match (changes.first(), &lead) {
            (Some(first), Some((lead, _))) if is_point(first) => {
                reasons[0].text = format!("{lead}: {}", reasons[0].text.0).into()
            }
            (None, _) if self.misleads => {
                let text = "It would mislead: a partner could take it to call for a card that does not play.";
                reasons.push(Reason::opinion(Stance::Against, text));
            }
            (None, _) => {
                let text = format!("It tells {} little, and passes the turn without drawing a card.", who(self.to));
                reasons.push(Reason::opinion(Stance::For, text));
            }
            _ => {}
        }
        reasons.extend(view.touches(self.to, self.clue).iter().filter_map(|index| in_sight(view, self.to, index)));
        reasons
    }

    fn changes(&self) -> Vec<CardChange> {
        let (view, mut changes) = (self.view, Vec::new());
        let kept_before = |(seat, [before, _]): &(usize, [HeldNotes; 2])| -> CardSet {
            view.cards(*seat).zip(before).filter(|(_, note)| note.is_kept).map(|((_, face), _)| face).collect()
        };
        let mut kept = self.notes.iter().map(kept_before).fold(CardSet::EMPTY, |all, cards| all | cards);
        for (seat, [before, after]) in &self.notes {
            let chop = before.iter().position(|note| !note.is_kept);
            for (index, (id, face)) in view.cards(*seat).enumerate() {
                let ([was, note], seat) = ([before[index], after[index]], *seat);
                let is_clued =
                    view.is_touched(id) || (seat == self.to && view.touches(seat, self.clue).contains(index));
                let lesson = match self.lesson(face, was, note) {
                    Some(ClueLesson::Plays) if !is_clued => ClueLesson::PlaysBlind,
                    Some(ClueLesson::Keeps) if kept.contains(face) => ClueLesson::KeepsCopy,
                    Some(ClueLesson::Keeps) if chop == Some(index) => ClueLesson::Saves,
                    // A seat that the clue does not call on only draws its conclusions from the turn that has passed.
                    Some(ClueLesson::Mistakes | ClueLesson::StopsMisplaying) if seat != self.to && !note.is_called => {
                        continue;
                    }
                    Some(lesson) => lesson,
                    None => continue,
                };
                kept |= CardSet::of(face).only_if(note.is_kept);
                changes.push(CardChange { seat, index, face, was, note, is_clued, lesson });
            }
        }
        changes
    }

    fn lesson(&self, face: Card, was: CardNote, note: CardNote) -> Option<ClueLesson> {
        let (playable, trash) = (self.view.playable(), self.view.trash());
        let comes_to = |cards: CardSet| note.cards.is_subset(cards) && !was.cards.is_subset(cards);
        let (is_called, is_kept) = (note.is_called && !was.is_called, note.is_kept && !was.is_kept);
        Some(match () {
            () if comes_to(playable) && playable.contains(face) => ClueLesson::Plays,
            () if comes_to(playable) => ClueLesson::Misplays,
            () if was.cards.is_subset(playable) && !note.cards.is_subset(playable) && !playable.contains(face) => {
                ClueLesson::StopsMisplaying
            }
            () if comes_to(trash) && trash.contains(face) => ClueLesson::Discards,
            () if is_kept && !is_called && trash.contains(face) && !note.cards.is_subset(trash) => {
                ClueLesson::KeepsTrash
            }
            () if is_kept && !is_called && note.cards.len() > MOST_NAMED && !trash.contains(face) => ClueLesson::Keeps,
            () if !note.cards.contains(face) && was.cards.contains(face) && note.cards.len() <= MOST_NAMED => {
                ClueLesson::Mistakes
            }
            () if trash.contains(face) => return None,
            () if is_called && self.misleads && !playable.contains(face) => ClueLesson::WaitsInVain,
            () if is_called => ClueLesson::PlaysLater,
            () if is_kept => ClueLesson::Keeps,
            () if comes_to(CardSet::of(face)) => ClueLesson::Learns,
            () => return None,
        })
    }

    fn reason(&self, change: &CardChange) -> Reason {
        let &CardChange { seat, index, face, was, note, is_clued, lesson } = change;
        let (view, variant) = (self.view, self.view.variant());
        let (holder, slot, name) = (who(seat), view.slot(seat, index), variant.card_name(face));
        let (card, taken_for) = (format!("{slot}, the {name}"), one_of(variant, note.cards));
        let previous = one_of(variant, predecessors(CardSet::of(face)));
        let (text, stance) = match lesson {
            ClueLesson::Misplays => (format!("would misplay {card}, taking it for {taken_for}"), Stance::Against),
            ClueLesson::WaitsInVain => {
                (format!("would try {card}, too soon: {previous} is not on its way"), Stance::Against)
            }
            ClueLesson::Mistakes => (format!("would take {card}, for {taken_for}"), Stance::Against),
            ClueLesson::PlaysBlind => (format!("should play {card}, although no clue touches it"), Stance::For),
            ClueLesson::Plays => (format!("should play {card}"), Stance::For),
            ClueLesson::PlaysLater if view.playable().contains(face) => {
                (format!("should play {card}, once it is clear that no other card comes first"), Stance::For)
            }
            ClueLesson::PlaysLater => (format!("should hold {card}, and play it after {previous}"), Stance::For),
            ClueLesson::StopsMisplaying => (format!("should no longer misplay {card}"), Stance::For),
            ClueLesson::Saves => (format!("should keep {card}, which was next to be discarded"), Stance::For),
            ClueLesson::Discards => (format!("should see that {card}, can be discarded"), Stance::For),
            ClueLesson::Keeps if view.playable().contains(face) => {
                (format!("should keep {card}, until it is clear that it plays"), Stance::For)
            }
            ClueLesson::Keeps => (format!("should keep {card}, for later"), Stance::For),
            ClueLesson::Learns if change.was_mistaken() => {
                (format!("should see that {slot} is the {name}, and not {}", one_of(variant, was.cards)), Stance::For)
            }
            ClueLesson::Learns => (format!("should see that {slot} is the {name}"), Stance::For),
            ClueLesson::KeepsTrash => (format!("would hold on to {card}, which is no longer needed"), Stance::Against),
            ClueLesson::KeepsCopy => {
                (format!("would hold on to {card}, although another copy is kept"), Stance::Against)
            }
        };
        let how = match lesson {
            ClueLesson::Misplays | ClueLesson::WaitsInVain | ClueLesson::Mistakes if seat != self.to => {
                "would see a prompt or a finesse in it, and "
            }
            ClueLesson::KeepsTrash | ClueLesson::KeepsCopy if !is_clued => "would see a chop move in it, and ",
            _ => "",
        };
        let (action, believes) =
            (Move::Clue { to: self.to as u8, clue: self.clue }, believes(view, seat, Some(self.conventions)));
        let of = |fact: Fact| fact.formula(variant, seat, index);
        let claim = match lesson {
            ClueLesson::Misplays | ClueLesson::PlaysBlind | ClueLesson::Plays => {
                format!("{believes} {}", of(Fact::Playable))
            }
            ClueLesson::StopsMisplaying => format!("!{believes} {}", of(Fact::Playable)),
            ClueLesson::Discards => format!("{believes} {}", of(Fact::Trash)),
            _ if note.cards.len() > MOST_NAMED => format!("!{believes} {}", of(Fact::Trash)),
            _ => format!("{believes} {}", one_of_formula(variant, seat, index, note.cards)),
        };
        Reason::believed(format!("{holder} {how}{text}."), format!("[{}] {claim}", action.text(variant)))
            .or_else(mover_knows(view, Fact::Is(face), seat, index))
            .taking(stance)
    }
}
