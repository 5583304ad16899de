//! What the conventions say about a move, in sentences.

use super::level::Chapter;
use super::notes::{HGroupNotes, NoteSource, Signal};
use super::outcome::ClueOutcome;
use super::sight::{NoteStatus, Sight};
use crate::agent::conventions::GOOD_TOUCH;
use crate::agent::explain::{ClueAim, ClueStory, OwnNotes, believes, in_sight, one_of};
use crate::agent::{CardNote, HeldNotes, Reason, Stance};
use crate::game::{CardId, CardSet, Move, capitalised, who};
use crate::knowledge::Fact;

impl HGroupNotes {
    pub fn held_notes(&self, holder: usize) -> HeldNotes {
        let note = |id| CardNote {
            cards: self.belief(holder, id),
            is_called: (self.told | self.prompted | self.finessed).contains(id),
            is_kept: !self.unprotected(holder).contains(id),
        };
        self.hand(holder).iter().map(note).collect()
    }

    /// For the play of a card that these notes call playable, and the `trusted` ones do not.
    pub fn why_distrusted(&self, trusted: &HGroupNotes, action: Move) -> Option<Reason> {
        let (view, Move::Play(index)) = (self.view(), action) else { return None };
        let (index, id) = (usize::from(index), view.own_hand()[usize::from(index)]);
        let slot = view.slot(self.seat, index);
        let text = format!("The conventions say that {slot} plays, but this table bends them, so it may cost a life.");
        let formula = format!(
            "{} {}",
            believes(&view, self.seat, Some(&self.level.agent())),
            Fact::Playable.formula(view.variant(), self.seat, index)
        );
        (self.plays(self.seat) - trusted.plays(self.seat))
            .contains(id)
            .then(|| Reason::believed(text, formula).taking(Stance::Against))
    }

    /// The start of a sentence on why an own card has its note.
    fn basis(&self, id: CardId) -> String {
        let clue = |source: NoteSource| format!("{}'s clue on turn {}", who(source.mover.into()), source.turn);
        if let Some((source, _)) = self.called_by(id) {
            let kind = if self.finessed.contains(id) { "finesse" } else { "prompt" };
            let is_open = !self.belief(self.seat, id).is_subset(self.believed[id]);
            let doubt = if is_open { ", or calls for another playable card first" } else { "" };
            let card = one_of(self.table().variant(), self.believed[id]);
            return format!("{} was a {kind} for {card}{doubt}", clue(source));
        }
        let Some(source) = self.sources[id].filter(|_| !self.known(self.seat, id).is_subset(self.said[id])) else {
            return GOOD_TOUCH.to_owned();
        };
        match source.signal {
            Signal::Finesse | Signal::Bluff => {
                let kind = if source.signal == Signal::Bluff { "bluff" } else { "finesse or a prompt" };
                format!("The play that answered {} showed it to be a {kind}", clue(source))
            }
            Signal::SarcasticDiscard => {
                let aim = if source.chapter == Some(Chapter::EndGame) { "point at this slot" } else { "show its copy" };
                format!("{} gave up a card on turn {} to {aim}", who(source.mover.into()), source.turn)
            }
            signal => format!("{} was {}", clue(source), signal.kind().map_or("about it", |kind| kind.0)),
        }
    }
}

impl Signal {
    /// For a clue.
    fn kind(self) -> Option<(&'static str, ClueAim)> {
        Some(match self {
            Signal::PlayClue => ("a play clue", ClueAim::Play),
            Signal::Prompt => ("a prompt", ClueAim::Play),
            Signal::Finesse => ("a finesse", ClueAim::Play),
            Signal::Bluff => ("a bluff", ClueAim::Play),
            Signal::SaveClue => ("a save clue", ClueAim::Keep),
            Signal::ChopMove => ("a chop move", ClueAim::MoveChop),
            Signal::FixClue => ("a fix clue", ClueAim::Fix),
            _ => return None,
        })
    }
}

impl Sight<'_> {
    pub fn explain(&self, action: Move) -> Vec<Reason> {
        let (notes, view) = (self.notes, &self.notes.view());
        let name = &notes.level.agent();
        let mut reasons = match action {
            Move::Clue { to, clue } => self.try_clue(to.into(), clue, |it| self.about_clue(it)).unwrap_or_default(),
            _ => {
                let own = OwnNotes { view, conventions: name, notes: notes.held_notes(notes.seat) };
                let note = own.explain(action, |index| notes.basis(view.own_hand()[index]));
                let plain = note.into_iter().chain(own.explain_chop(action, false));
                self.about_signal(action).unwrap_or_else(|| plain.collect())
            }
        };
        if self.must_save() && !self.allows(action) {
            let next = who(view.seat_after(notes.seat, 1));
            let text = format!("{next} is about to discard a critical card, and that save comes before a blind play.");
            reasons.push(Reason::opinion(Stance::Against, capitalised(text)));
        } else if let Some(due) = self.duty().filter(|_| !self.allows(action)) {
            let index = notes.hand(notes.seat).older_than(due).len();
            let text = format!("{} is finessed, and that blind play comes first.", view.slot(notes.seat, index));
            let playable = Fact::Playable.formula(view.variant(), notes.seat, index);
            let formula = format!("{} {playable}", believes(view, notes.seat, Some(name)));
            reasons.push(Reason::believed(capitalised(text), formula).taking(Stance::Against));
        }
        reasons
    }

    /// For a play or a discard that points out a partner's card.
    fn about_signal(&self, action: Move) -> Option<Vec<Reason>> {
        let (notes, view, id) = (self.notes, self.notes.view(), self.pointed_out(action)?);
        let holder = view.others(notes.seat).find(|&seat| notes.hand(seat).contains(id))?;
        let (index, face) = (notes.hand(holder).older_than(id).len(), notes.face(id)?);
        let kind = match action {
            Move::Discard(index) if notes.gotten().contains(view.own_hand()[usize::from(index)]) => match () {
                () if notes.clued.contains(id) => "sarcastic discard",
                () if view.playable().contains(face) => "gentleman's discard",
                () => "baton discard",
            },
            Move::Discard(_) => "positional discard",
            _ => "positional misplay",
        };
        let name = Reason::opinion(Stance::For, format!("It is a {kind}, a signal to {}.", who(holder)));
        Some([name].into_iter().chain(in_sight(&view, holder, index)).collect())
    }

    fn about_clue(&self, outcome: &ClueOutcome) -> Vec<Reason> {
        let (view, &ClueOutcome { to, clue, signal, after, .. }) = (&self.notes.view(), outcome);
        let misleads = self.misleads(outcome);
        if let Some(id) = (after.stopped - self.notes.stopped).oldest() {
            let skipped = in_sight(view, to, after.hand(to).older_than(id).len());
            let (lead, stance) =
                if misleads { ("It would mislead", Stance::Against) } else { ("It is a fix clue", Stance::For) };
            let text = format!("{lead}: it tells {} to skip a 1, as a copy of another.", who(to));
            return [Reason::opinion(stance, text)].into_iter().chain(skipped).collect();
        }
        let notes_of = |seat: usize| {
            let mut later = after.held_notes(seat);
            // A blind play will show the receiver what it holds before it acts.
            for (note, (id, face)) in later.iter_mut().zip(self.cards(seat)) {
                let is_layer = after.finessed.contains(id) && after.status(id, face) == NoteStatus::Queued;
                let is_shown = is_layer || after.links.iter().any(|link| link.focus == id && link.reading == face);
                note.cards |= CardSet::of(face).only_if(is_shown && !misleads);
            }
            (seat, [self.notes.held_notes(seat), later])
        };
        let blind = after.finessed - self.notes.finessed;
        let first_blind = view.others(view.seat()).position(|seat| !(blind & after.hand(seat)).is_empty());
        let receiver = view.others(view.seat()).position(|seat| seat == to);
        let kind = match signal {
            Signal::Finesse if first_blind == receiver => Some(("a self-finesse", ClueAim::Play)),
            Signal::Finesse if first_blind > receiver => Some(("a reverse finesse", ClueAim::Play)),
            signal => signal.kind(),
        };
        let notes = view.others(view.seat()).map(notes_of).collect();
        ClueStory { view, to, clue, conventions: &self.notes.level.agent(), kind, misleads, notes }.reasons()
    }
}
