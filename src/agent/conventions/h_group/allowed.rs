//! The plays, discards and clues that the conventions allow the mover.

use super::level::Chapter;
use super::notes::{HGroupNotes, Signal};
use super::outcome::ClueOutcome;
use super::sight::Sight;
use crate::agent::cards::{EVEN_ODDS, GAMBLING_DECK, Guess, successors};
use crate::game::{CardId, CardIds, CardSet, Clue, Move};

impl HGroupNotes {
    /// The next seat's chop, if it is critical and would be discarded after the blind play of `seat`.
    pub(super) fn chop_to_save(&self, seat: usize) -> Option<CardId> {
        let (table, next) = (self.table(), self.table().seat_after(seat, 1));
        let chop = self.chop(next).filter(|&chop| self.shown[chop].intersects(table.critical()))?;
        let freed = successors(self.all_notes(self.hand(seat) & self.finessed));
        let will_discard =
            self.is_idle(next) && !self.all_notes(self.hand(next) & self.on_their_way()).intersects(freed);
        // At a table that bluffs, the giver answers for that chop.
        (will_discard && table.clue_tokens() > 0 && table.may_discard() && !self.level.is_sure_of(Chapter::Bluffs))
            .then_some(chop)
    }
}

impl Sight<'_> {
    /// The blind play that is due, of the oldest clue that asks for one.
    pub fn duty(&self) -> Option<CardId> {
        let notes = self.notes;
        let due = notes.believed_within(notes.hand(notes.seat) & notes.finessed, notes.table().playable());
        notes.links.iter().map(|link| link.id).find(|&id| due.contains(id))
    }

    /// Whether a save comes before the blind play that is due.
    pub(super) fn must_save(&self) -> bool {
        let (notes, next) = (self.notes, self.notes.table().seat_after(self.notes.seat, 1));
        let can_save = |chop| self.has_clue_on(next, chop, |it| self.is_urgent(it) && !self.misleads(it));
        self.duty().is_some() && notes.chop_to_save(notes.seat).is_some_and(can_save)
    }

    /// Whether a clue prevents a loss.
    fn is_urgent(&self, outcome: &ClueOutcome) -> bool {
        let chop = self.notes.chop(outcome.to).filter(|&chop| outcome.after.clued.contains(chop));
        let is_critical = chop.is_some_and(|chop| self.notes.shown[chop].intersects(self.notes.table().critical()));
        matches!(outcome.signal, Signal::SaveClue | Signal::FixClue)
            || (outcome.signal == Signal::PlayClue && is_critical)
    }

    /// What is believed playable. With a life to spare, also a clued card at even odds, and any card at the end.
    pub fn allowed_plays(&self) -> CardIds {
        let (notes, table) = (self.notes, self.notes.table());
        if let Some(id) = self.duty() {
            return if self.must_save() { CardIds::EMPTY } else { CardIds::of(id) };
        }
        let is_last_chance = table.deck_left() <= GAMBLING_DECK;
        let is_fair_gamble = |id| {
            let grade = Guess::new(notes.believed[id], self.unseen).grade(table.playable());
            if is_last_chance { grade > 0 } else { grade >= EVEN_ODDS && notes.is_ending() && notes.clued.contains(id) }
        };
        let anxious = notes.anxiety_play(notes.seat).filter(|_| notes.level.is_given);
        let gambles =
            notes.hand(notes.seat).matching(|id| table.lives_left() > 1 && (is_fair_gamble(id) || anxious == Some(id)));
        // A 1 is skipped only for the sake of a chop.
        let is_worth = |chop| notes.shown[chop].intersects(table.useful() - self.holdings.clued);
        let is_vain = |&id: &CardId| !notes.chop_moved_by_playing(notes.seat, id).is_some_and(is_worth);
        let plays = notes.plays(notes.seat);
        (plays - notes.ones_in_order(plays).skip(1).filter(is_vain).collect()) | gambles
    }

    /// The chop, and a card that is believed spare. With no chop, any card.
    pub fn allowed_discards(&self) -> CardIds {
        let (notes, hand) = (self.notes, self.notes.hand(self.notes.seat));
        if !notes.table().may_discard() || self.duty().is_some() {
            return CardIds::EMPTY;
        }
        let Some(chop) = notes.chop(notes.seat).map(CardIds::of) else { return hand };
        let is_spare =
            |id| [notes.known(notes.seat, id), notes.believed[id]].iter().any(|it| it.is_subset(self.spare(id)));
        let spare = (hand - chop).matching(is_spare);
        let positional = spare.matching(|id| notes.is_positional(notes.seat, id));
        match positional.matching(|id| notes.pointed_out_by_discarding(notes.seat, id).is_some()) {
            CardIds::EMPTY if self.is_needless_scream() || self.keeps_chop() => spare - positional,
            CardIds::EMPTY => chop | (spare - positional),
            pointing => pointing,
        }
    }

    /// Whether discarding the chop would scream at a seat that has a play, and so is in no danger of discarding.
    fn is_needless_scream(&self) -> bool {
        let (notes, next) = (self.notes, self.notes.table().seat_after(self.notes.seat, 1));
        let screams = |chop| notes.chop_moved_by_discarding(notes.seat, chop).is_some();
        !self.screams_freely && !notes.plays(next).is_empty() && notes.chop(notes.seat).is_some_and(screams)
    }

    /// Whether a clue has to be given before the chop may go: any, if a discard is unsafe; a good one, in the early game.
    fn keeps_chop(&self) -> bool {
        let notes = self.notes;
        let is_due = |it: &ClueOutcome| (notes.must_not_discard || self.prolongs_early_game(it)) && self.is_allowed(it);
        let may_be_due =
            |&(_, clue): &(usize, Clue)| notes.must_not_discard || notes.level.is_given || clue == Clue::Rank(5);
        (notes.must_not_discard || notes.is_early_game)
            && self.hopeful_clues().filter(may_be_due).any(|(to, clue)| self.try_clue(to, clue, is_due) == Some(true))
    }

    /// A first 5 stall, if that lets the next seat discard trash. At an agreed level, also a clean play clue or save, but
    /// for one to the seat that has just moved: that duty costs a tenth of a point at five seats.
    fn prolongs_early_game(&self, outcome: &ClueOutcome) -> bool {
        let (notes, table) = (self.notes, self.notes.table());
        let is_wanted = match outcome.signal {
            Signal::PlayClue | Signal::Prompt | Signal::Finesse | Signal::SaveClue => {
                notes.level.is_given && table.seat_after(outcome.to, 1) != notes.seat
            }
            Signal::Stall if outcome.clue == Clue::Rank(5) => {
                let next_chop = notes.chop(table.seat_after(notes.seat, 1));
                next_chop.is_some_and(|chop| notes.shown[chop].intersects(table.trash()))
                    && !notes.faces(notes.clued).intersects(CardSet::of_rank(5))
            }
            _ => false,
        };
        let fresh = notes.faces(outcome.after.clued - notes.gotten());
        is_wanted && !fresh.is_empty() && fresh.is_subset(table.useful()) && !self.touches_copy(outcome)
    }

    /// The partner's card that a discard, or a play that is known to fail, would point out.
    pub fn pointed_out(&self, action: Move) -> Option<CardId> {
        let notes = self.notes;
        let own = |index: u8| notes.hand(notes.seat).iter().nth(index.into());
        let fails = |&id: &CardId| !notes.known(notes.seat, id).intersects(notes.table().playable());
        match action {
            Move::Discard(index) => notes.pointed_out_by_discarding(notes.seat, own(index)?),
            Move::Play(index) => notes.pointed_out_by_misplaying(notes.seat, own(index).filter(fails)?),
            _ => None,
        }
    }

    /// Whether the conventions allow a legal move.
    pub fn allows(&self, action: Move) -> bool {
        let own = |index: u8| self.notes.view().own_hand()[usize::from(index)];
        match action {
            Move::Play(index) => self.allowed_plays().contains(own(index)),
            Move::Discard(index) => self.allowed_discards().contains(own(index)),
            Move::Clue { to, clue } => self.try_clue(to.into(), clue, |it| self.is_allowed(it)) == Some(true),
            Move::PlayDeck => false,
        }
    }

    /// A blind play may be put off only to prevent a loss.
    pub fn is_allowed(&self, outcome: &ClueOutcome) -> bool {
        let is_for_next = outcome.to == outcome.after.table().to_move();
        let is_in_turn = self.duty().is_none() || (self.is_urgent(outcome) && (is_for_next || !self.must_save()));
        is_in_turn && !self.misleads(outcome) && !self.has_cleaner_twin(outcome)
    }
}
