//! A turn's legal moves, each with plain facts about it. They rest on the mover's view and the public moves alone.

use super::conditions::MoveFact::{self, *};
use super::conditions::MoveScale::{self, *};
use super::conditions::{DECK_SIZES, STACKED_STEP};
use crate::agent::cards::successors;
use crate::game::{CardSet, Clue, Event, MAX_HAND, MAX_PLAYERS, Move, Outcome, SlotSet, Table, View};
use crate::knowledge::Copies;

const PLAY_ODDS: [f32; 4] = [0.25, 0.5, 0.65, 0.75];
const TRASH_ODDS: [f32; 4] = [0.01, 0.25, 0.5, 0.75];

#[derive(Clone, Copy)]
pub struct MoveChoice {
    pub action: Move,
    pub facts: u64,
    /// The values of its own scales, and of its turn's.
    pub scales: u64,
    pub setting: u64,
    /// Further bits, which have no words. Only an imitation reads them.
    pub details: u64,
}

impl MoveChoice {
    #[inline]
    pub fn is(&self, fact: MoveFact) -> bool {
        self.facts >> fact as u32 & 1 != 0
    }
}

#[derive(Clone, Default)]
pub struct TurnChoices {
    /// Plays, then discards, then clues.
    pub moves: Vec<MoveChoice>,
    pub may_discard: bool,
}

#[inline]
fn facts<const N: usize>(list: [(MoveFact, bool); N]) -> u64 {
    list.iter().fold(0, |bits, &(fact, holds)| bits | u64::from(holds) << fact as u32)
}

#[inline]
fn scales<const N: usize>(list: [(MoveScale, Option<usize>); N]) -> u64 {
    list.iter().fold(0, |bits, &(scale, value)| bits | value.map_or(0, |value| scale.bit(value)))
}

/// Shifts more bits in.
#[inline]
fn with_bits(bits: u64, more: impl IntoIterator<Item = bool>) -> u64 {
    more.into_iter().fold(bits, |bits, holds| bits << 1 | u64::from(holds))
}

/// What the clues of a game did to each card, by its id, and the last moves.
pub struct ClueMarks {
    facts: [u64; 64],
    /// What the clues that touched it allow.
    told: [CardSet; 64],
    /// As values of [`OwnLastMove`] by seat, and of [`LastMove`].
    last_moves: [Option<usize>; MAX_PLAYERS],
    last_move: Option<usize>,
}

impl Default for ClueMarks {
    fn default() -> ClueMarks {
        ClueMarks { facts: [0; 64], told: [CardSet(u32::MAX); 64], last_moves: [None; MAX_PLAYERS], last_move: None }
    }
}

impl ClueMarks {
    #[inline]
    fn has(&self, id: u8, fact: MoveFact) -> bool {
        self.facts[usize::from(id)] >> fact as u32 & 1 != 0
    }

    /// `table` is before the event.
    pub fn observe(&mut self, table: &Table, event: &Event) {
        table.hand(event.seat).iter().for_each(|&id| self.facts[usize::from(id)] &= !facts([(Fresh, true)]));
        let kind = match event.outcome {
            Outcome::Played { .. } => 0,
            Outcome::Discarded { .. } => 1,
            Outcome::Clued { .. } => 2,
            _ => 3,
        };
        (self.last_move, self.last_moves[event.seat]) = (Some(kind), Some(kind % 3));
        match event.outcome {
            Outcome::Clued { to, clue, touched } => self.mark(table, to, clue, touched),
            Outcome::Played { card, .. } => {
                for &id in (0..table.players()).flat_map(|seat| table.hand(seat)) {
                    self.facts[usize::from(id)] |=
                        facts([(Stale, table.is_touched(id) && table.possible(id).contains(card))]);
                }
            }
            _ => {}
        }
    }

    fn mark(&mut self, table: &Table, to: usize, clue: Clue, touched: SlotSet) {
        let (hand, fitting, is_rank) =
            (table.hand(to), table.variant().touched_by(clue), matches!(clue, Clue::Rank(_)));
        let (new, chop) = (touched - table.touched(to), (SlotSet::all(hand.len()) - table.touched(to)).oldest());
        let after = |index: usize| table.possible(hand[index]) & fitting;
        let proves = touched.iter().any(|index| after(index).is_subset(table.playable()));
        for index in touched.iter() {
            let (id, place) = (hand[index], Some(index));
            let is_focus = place == new.newest().or(touched.newest());
            self.told[usize::from(id)] &= fitting;
            self.facts[usize::from(id)] = facts([
                (Called, self.has(id, Called) || is_focus && after(index).intersects(table.playable())),
                (Fresh, true),
                (OfRank, is_rank),
                (OfColour, !is_rank),
                (ProvesPlay, proves),
                (Focus, is_focus),
                (NewestTouched, place == touched.newest()),
                (OldestTouched, place == touched.oldest()),
                (OldestNew, place == new.oldest()),
                (OnlyTouched, touched.len() == 1),
                (Warned, is_rank && place == chop && after(index).intersects(table.critical())),
            ]);
        }
    }
}

impl TurnChoices {
    /// Lists the moves of the seat to move, whose `view` this is.
    pub fn describe(&mut self, view: &View, marks: &ClueMarks) {
        self.may_discard = view.may_discard();
        self.moves.clear();
        self.add_cards(view, marks);
        let setting = scales([
            (Tokens, Some(view.clue_tokens())),
            (Lives, view.lives_left().checked_sub(1)),
            (Deck, Some(DECK_SIZES.partition_point(|&size| size < view.deck_left()))),
            (Stacked, Some(view.stack_sum() / STACKED_STEP)),
            (OwnLastMove, marks.last_moves[view.seat()]),
            (LastMove, marks.last_move),
            (HoldsPlay, Some(self.moves.iter().any(|it| it.is(Proved)).into())),
            (HoldsUnclued, Some(self.moves.iter().any(|it| !it.is(Touched)).into())),
        ]);
        if view.clue_tokens() > 0 {
            let is_coming = |id| marks.has(id, Called) || view.possible(id).is_subset(view.playable());
            let seen = view.others(view.seat()).flat_map(|seat| view.cards(seat));
            let coming: CardSet = seen.filter(|held| is_coming(held.0)).map(|held| held.1).collect();
            view.others(view.seat()).for_each(|to| self.add_clues(view, marks, to, view.playable() - coming));
        }
        self.moves.iter_mut().for_each(|choice| choice.setting = setting);
    }

    fn add_cards(&mut self, view: &View, marks: &ClueMarks) {
        let (hand, unseen) = (view.own_hand(), Copies::new(&view.unseen()));
        let (held, untouched) = (hand.len(), SlotSet::all(hand.len()) - view.touched(view.seat()));
        let (mut plays, mut trash) = ([0.0; MAX_HAND], [0.0; MAX_HAND]);
        for (index, &id) in hand.iter().enumerate() {
            let odds =
                |cards| unseen.count(view.possible(id) & cards) as f32 / unseen.count(view.possible(id)).max(1) as f32;
            (plays[index], trash[index]) = (odds(view.playable()), odds(view.trash()));
        }
        let is_misplay_free = view.deck_left() == 0 && view.lives_left() > 1;
        let greatest = |odds: &[f32; MAX_HAND]| {
            let most = odds.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
            SlotSet::matching(held, |index| odds[index] >= most)
        };
        let (best_plays, best_trash) = (greatest(&plays), greatest(&trash));
        let called = SlotSet::matching(held, |index| marks.has(hand[index], Called) && plays[index] > 0.0);
        for (index, &id) in hand.iter().enumerate() {
            let (place, possible) = (Some(index), view.possible(id));
            let told = marks.told[usize::from(id)] & view.variant().cards();
            let (counted, card) = (possible & unseen.cards(), possible.iter().next());
            let rank = card.filter(|it| possible.is_subset(CardSet::of_rank(it.rank()))).map(|it| it.rank() - 1);
            let suit = card.map(|it| it.suit()).filter(|&it| possible.is_subset(CardSet::of_suit(it)));
            let is_just_called = marks.has(id, Fresh) && marks.has(id, Focus) && !marks.has(id, Warned);
            let known = marks.facts[usize::from(id)]
                | facts([
                    (Newest, index + 1 == held),
                    (Touched, !untouched.contains(index)),
                    (Chop, index == untouched.oldest().unwrap_or(0)),
                    (OffChop, index != untouched.oldest().unwrap_or(0) && trash[index] < 1.0),
                    (NewestUntouched, place == untouched.newest()),
                    (Proved, plays[index] == 1.0),
                    (ProvedByClues, possible.is_subset(view.playable())),
                    (ProvedByTouches, told.is_subset(view.playable())),
                    (Gamble, plays[index] < 1.0 && !is_misplay_free),
                    (CannotPlay, plays[index] == 0.0),
                    (Trash, trash[index] == 1.0),
                    (TrashByClues, possible.is_subset(view.trash())),
                    (Critical, counted.is_subset(view.critical())),
                    (MayBeCritical, counted.intersects(view.critical())),
                    (LikeliestPlay, best_plays.contains(index)),
                    (LikeliestTrash, best_trash.contains(index)),
                    (Identified, possible.len() == 1),
                    (KnowsRank, rank.is_some()),
                    (KnowsSuit, suit.is_some()),
                    (JustCalled, is_just_called && called.contains(index)),
                ]);
            let details = with_bits(0, PLAY_ODDS.map(|least| plays[index] >= least));
            let details = with_bits(details, TRASH_ODDS.map(|least| trash[index] >= least));
            let ends = [best_plays, best_trash, called].map(|set| [place == set.oldest(), place == set.newest()]);
            let details = with_bits(details, ends.into_iter().flatten());
            let clued = [
                told.len() == 1,
                !possible.intersects(view.playable()),
                !told.intersects(view.playable()),
                told.is_subset(view.trash()),
            ];
            let (details, tenths) = (with_bits(details, clued), Some((10.0 * plays[index]) as usize));
            let scales = scales([(Rank, rank), (Suit, suit), (Slot, place), (Tenths, tenths)]);
            let (action, facts) = (Move::Play(index as u8), known | facts([(IsPlay, true)]));
            self.moves.push(MoveChoice { action, facts, scales, setting: 0, details });
        }
        for index in (0..held).filter(|_| view.may_discard()) {
            let (action, play) = (Move::Discard(index as u8), self.moves[index]);
            self.moves.push(MoveChoice {
                action,
                facts: play.facts ^ facts([(IsPlay, true), (IsDiscard, true)]),
                ..play
            });
        }
    }

    /// `wanted` is what is playable, and not about to be played.
    fn add_clues(&mut self, view: &View, marks: &ClueMarks, to: usize, wanted: CardSet) {
        let (hand, variant) = (view.hand(to), view.variant());
        let (mut faces, mut before, mut about) =
            ([CardSet::EMPTY; MAX_HAND], [CardSet::EMPTY; MAX_HAND], [0; MAX_HAND]);
        for (index, (id, card)) in view.cards(to).enumerate() {
            (faces[index], before[index]) = (CardSet::of(card), view.possible(id));
            about[index] = Rank.bit(card.rank() - 1) | Suit.bit(card.suit()) | Slot.bit(index);
        }
        let all = SlotSet::all(hand.len());
        let holding = |sets: &[CardSet; MAX_HAND], cards: CardSet| {
            SlotSet::matching(MAX_HAND, |index| sets[index].intersects(cards))
        };
        let surely = |sets: &[CardSet; MAX_HAND], cards: CardSet| all - holding(sets, CardSet(!cards.0));
        let [playable, wanted, critical, trash, one_away] =
            [view.playable(), wanted, view.critical(), view.trash(), successors(view.playable())]
                .map(|cards| holding(&faces, cards));
        let (clued, proved) = (view.touched(to), surely(&before, view.playable()));
        let called = SlotSet::matching(hand.len(), |index| marks.has(hand[index], Called));
        let is_busy = !(proved | called & holding(&before, view.playable())).is_empty();
        let only = |index: Option<usize>| index.map_or(SlotSet::EMPTY, SlotSet::of);
        let meet = |one: SlotSet, other: SlotSet| !(one & other).is_empty();
        let (chop, first, mut sizes) = (only((all - clued).oldest()), self.moves.len(), [[0; 3]; 16]);
        let lowest = only(wanted.iter().min_by_key(|&index| faces[index].rank_bits()));
        let cards = faces.iter().fold(CardSet::EMPTY, |cards, &face| cards | face);
        for (clue, size) in view.legal_clues(cards).zip(&mut sizes) {
            let (fitting, is_rank) = (variant.touched_by(clue), matches!(clue, Clue::Rank(_)));
            let touched = holding(&faces, fitting);
            let after = std::array::from_fn(|index| before[index] & fitting.or_complement(touched.contains(index)));
            let (new, narrowed) = (touched - clued, SlotSet::matching(MAX_HAND, |it| after[it] != before[it]));
            let (focus, tempting) =
                (only(new.newest().or(touched.newest())), holding(&after, view.playable()) - playable);
            let (informed, saves) = ((touched & narrowed & playable) - proved, meet(touched, chop & critical));
            let proves = !(surely(&after, view.playable()) - proved).is_empty();
            let known = facts([
                (IsClue, true),
                (OfRank, is_rank),
                (OfColour, !is_rank),
                (ProvesPlay, proves),
                (ToNext, to == view.seat_after(view.seat(), 1)),
                (ToBusy, is_busy),
                (Idle, narrowed.is_empty()),
                (Wasted, informed.is_empty() && !meet(focus, wanted) && !saves && !proves),
                (Repeats, meet(focus, playable - wanted) && !proves),
                (TouchesNew, !new.is_empty()),
                (TouchesPlayable, meet(touched, playable)),
                (Helps, meet(touched & narrowed, wanted)),
                (Informs, !informed.is_empty()),
                (Finishes, meet(informed, clued)),
                (FocusPlays, meet(focus, playable)),
                (FocusWanted, meet(focus, wanted)),
                (FocusMisleads, meet(focus, tempting)),
                (AnyMisleads, meet(touched, tempting)),
                (TouchesChop, meet(touched, chop)),
                (SavesChop, saves),
                (Warns, saves && is_rank && informed.is_empty() && !is_busy && !meet(focus, tempting)),
                (TouchesOneAway, meet(touched, one_away)),
                (TouchesTrash, meet(touched, trash)),
            ]);
            let pointed = [touched.newest(), touched.oldest(), new.oldest()].map(only);
            let details = with_bits(0, pointed.iter().flat_map(|&it| [meet(it, playable), meet(it, tempting)]));
            let ends = [playable, wanted, playable - clued].map(|set| [set.oldest(), set.newest()].map(only));
            let marked =
                [lowest, only(Some(0)), only(all.newest()), new & playable, new & critical, all - trash, critical];
            let details = with_bits(details, ends.into_iter().flatten().chain(marked).map(|it| meet(touched, it)));
            let more = [
                (touched - playable).is_empty(),
                (new - playable).is_empty(),
                meet(focus, chop),
                meet(focus, trash),
                meet(touched & narrowed, all),
                meet(touched & narrowed, trash),
                meet(new, one_away),
                meet(surely(&after, view.trash()), narrowed),
                new.len() > 1,
                (new & wanted).len() > 1,
            ];
            let ruled_out = (0..MAX_HAND).map(|index| (before[index] - after[index]).len()).sum();
            *size = [touched.len(), new.len(), ruled_out];
            let action = Move::Clue { to: to as u8, clue };
            let named = match clue {
                Clue::Rank(rank) => NamedRank.bit(usize::from(rank) - 1),
                Clue::Colour(colour) => NamedColour.bit(colour.into()),
            };
            let named = named | scales([(Touches, touched.len().checked_sub(1))]);
            let scales =
                if informed.is_empty() { focus } else { informed }.iter().fold(named, |bits, it| bits | about[it]);
            self.moves.push(MoveChoice { action, facts: known, scales, setting: 0, details: with_bits(details, more) });
        }
        let (count, clues) = (self.moves.len() - first, &mut self.moves[first..]);
        let most = sizes.iter().fold([0; 3], |most, size| std::array::from_fn(|kind| most[kind].max(size[kind])));
        for (place, (choice, size)) in clues.iter_mut().zip(sizes).enumerate() {
            let standing = [size[1] == most[1], size[2] == most[2], place == 0, place + 1 == count];
            choice.details = with_bits(choice.details, standing);
            choice.facts |= facts([(TouchesMost, size[0] == most[0])]);
        }
    }
}
