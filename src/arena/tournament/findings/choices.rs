//! A turn's legal moves, each with plain facts about it. They rest on the mover's view and the public moves alone.

use strum::EnumCount;

use crate::game::{CardSet, Clue, Event, MAX_HAND, Move, Outcome, RANKS, SlotSet, Table, View};
use crate::knowledge::Copies;
use MoveFact::*;

/// A clue's *focus* is the newest card that it newly touches, or else the newest that it touches.
#[derive(Clone, Copy, EnumCount)]
pub enum MoveFact {
    IsPlay,
    IsDiscard,
    IsClue,

    // Of a card that is played or discarded.
    Oldest,
    Newest,
    Touched,
    /// The oldest untouched card, or else the oldest.
    Chop,
    NewestUntouched,
    /// By its clues and the cards in sight; by its clues alone; by the clues that touched it.
    Proved,
    ProvedByClues,
    ProvedByTouches,
    CannotPlay,
    Trash,
    TrashByClues,
    Critical,
    MayBeCritical,
    LikeliestPlay,
    LikeliestTrash,
    Five,
    /// Its clues leave one identity.
    Identified,
    /// It was some clue's focus when it could have been playable.
    Called,
    /// A clue has touched it since its holder last moved.
    Fresh,
    /// Since its last clue, a card that it could be has been played.
    Stale,

    // Of a clue, and of a card for the last clue that touched it.
    OfRank,
    OfColour,
    ProvesPlay,

    // Of a card, for that clue.
    Focus,
    NewestTouched,
    OldestTouched,
    OldestNew,
    OnlyTouched,
    /// It was the chop, and could have been a last copy.
    Warned,

    // Of a clue.
    ToNext,
    /// Its receiver already has a proved or a called card to play.
    ToBusy,
    Idle,
    TouchesNew,
    TouchesPlayable,
    /// It says something new of a playable card that nobody is about to play.
    Helps,
    /// The same of any playable card.
    Informs,
    /// The same of a playable card that has been clued before.
    Finishes,
    FocusPlays,
    FocusWanted,
    /// The focus is not playable, but its holder cannot tell.
    FocusMisleads,
    AnyMisleads,
    TouchesChop,
    SavesChop,
    SavesFive,
    TouchesTrash,
}

const _: () = assert!(MoveFact::COUNT <= 64);

const PLAY_ODDS: [f32; 9] = [0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8];
const TRASH_ODDS: [f32; 4] = [0.01, 0.25, 0.5, 0.75];
const DECK_SIZES: [usize; 9] = [0, 1, 3, 5, 10, 15, 20, 25, 30];

#[derive(Clone, Copy)]
pub struct MoveChoice {
    pub action: Move,
    pub facts: u64,
    /// Further bits, which only an imitation reads.
    pub details: u64,
    /// That the card is playable, by counting.
    pub odds: f32,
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
    pub tokens: usize,
    pub lives: usize,
    pub deck: usize,
    /// Those numbers and more, as bits.
    pub setting: u64,
}

#[inline]
fn facts<const N: usize>(list: [(MoveFact, bool); N]) -> u64 {
    list.iter().fold(0, |bits, &(fact, holds)| bits | u64::from(holds) << fact as u32)
}

/// Shifts more bits in.
#[inline]
fn with_bits(bits: u64, more: impl IntoIterator<Item = bool>) -> u64 {
    more.into_iter().fold(bits, |bits, holds| bits << 1 | u64::from(holds))
}

/// What the clues of a game did to each card, by its id.
pub struct ClueMarks {
    facts: [u64; 64],
    /// What the clues that touched it allow.
    told: [CardSet; 64],
}

impl Default for ClueMarks {
    fn default() -> ClueMarks {
        ClueMarks { facts: [0; 64], told: [CardSet(u32::MAX); 64] }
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
        (self.tokens, self.lives, self.deck) = (view.clue_tokens(), view.lives_left(), view.deck_left());
        let setting = with_bits(1, (1..8).map(|tokens| self.tokens > tokens).chain([!view.may_discard()]));
        let setting = with_bits(setting, [self.tokens == 0, self.lives == 1, self.lives == 2]);
        let setting = with_bits(setting, DECK_SIZES.map(|size| self.deck <= size));
        self.setting = with_bits(setting, [5, 10, 15, 20].map(|sum| view.stack_sum() >= sum));
        self.moves.clear();
        self.add_cards(view, marks);
        if self.tokens > 0 {
            let is_coming = |id| marks.has(id, Called) || view.possible(id).is_subset(view.playable());
            let seen = view.others(view.seat()).flat_map(|seat| view.cards(seat));
            let coming: CardSet = seen.filter(|held| is_coming(held.0)).map(|held| held.1).collect();
            view.others(view.seat()).for_each(|to| self.add_clues(view, marks, to, view.playable() - coming));
        }
    }

    fn add_cards(&mut self, view: &View, marks: &ClueMarks) {
        let (hand, unseen) = (view.own_hand(), Copies::new(&view.unseen()));
        let (held, untouched) = (hand.len(), SlotSet::all(hand.len()) - view.touched(view.seat()));
        let odds_of = |cards: CardSet| -> [f32; MAX_HAND] {
            std::array::from_fn(|index| {
                let possible = hand.get(index).map_or(CardSet::EMPTY, |&id| view.possible(id));
                unseen.count(possible & cards) as f32 / unseen.count(possible).max(1) as f32
            })
        };
        let [plays, trash, critical] = [view.playable(), view.trash(), view.critical()].map(odds_of);
        let greatest = |odds: &[f32; MAX_HAND]| {
            let most = odds.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
            SlotSet::matching(held, |index| odds[index] >= most)
        };
        let (best_plays, best_trash) = (greatest(&plays), greatest(&trash));
        let called = SlotSet::matching(held, |index| marks.has(hand[index], Called) && plays[index] > 0.0);
        for (index, &id) in hand.iter().enumerate() {
            let (place, possible) = (Some(index), view.possible(id));
            let told = marks.told[usize::from(id)] & view.variant().cards();
            let known = marks.facts[usize::from(id)]
                | facts([
                    (Oldest, index == 0),
                    (Newest, index + 1 == held),
                    (Touched, !untouched.contains(index)),
                    (Chop, index == untouched.oldest().unwrap_or(0)),
                    (NewestUntouched, place == untouched.newest()),
                    (Proved, plays[index] == 1.0),
                    (ProvedByClues, possible.is_subset(view.playable())),
                    (ProvedByTouches, told.is_subset(view.playable())),
                    (CannotPlay, plays[index] == 0.0),
                    (Trash, trash[index] == 1.0),
                    (TrashByClues, possible.is_subset(view.trash())),
                    (Critical, critical[index] == 1.0),
                    (MayBeCritical, critical[index] > 0.0),
                    (LikeliestPlay, best_plays.contains(index)),
                    (LikeliestTrash, best_trash.contains(index)),
                    (Identified, possible.len() == 1),
                    (Five, possible.is_subset(CardSet::of_rank(RANKS))),
                ]);
            let details = with_bits(0, PLAY_ODDS.map(|least| plays[index] >= least));
            let details = with_bits(details, TRASH_ODDS.map(|least| trash[index] >= least));
            let details = with_bits(details, (1..MAX_HAND).map(|slot| index == slot));
            let details = with_bits(details, (1..RANKS).map(|rank| possible.is_subset(CardSet::of_rank(rank))));
            let ends = [best_plays, best_trash, called].map(|set| [place == set.oldest(), place == set.newest()]);
            let details = with_bits(details, ends.into_iter().flatten());
            let clued = [
                told.len() == 1,
                !possible.intersects(view.playable()),
                !told.intersects(view.playable()),
                told.is_subset(view.trash()),
                untouched.is_empty(),
            ];
            let (details, odds) = (with_bits(details, clued), plays[index]);
            let (action, facts) = (Move::Play(index as u8), known | facts([(IsPlay, true)]));
            self.moves.push(MoveChoice { action, facts, details, odds });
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
        let (mut faces, mut before) = ([CardSet::EMPTY; MAX_HAND], [CardSet::EMPTY; MAX_HAND]);
        for (index, (id, card)) in view.cards(to).enumerate() {
            (faces[index], before[index]) = (CardSet::of(card), view.possible(id));
        }
        let all = SlotSet::all(hand.len());
        let holding = |sets: &[CardSet; MAX_HAND], cards: CardSet| {
            SlotSet::matching(MAX_HAND, |index| sets[index].intersects(cards))
        };
        let surely = |sets: &[CardSet; MAX_HAND], cards: CardSet| all - holding(sets, CardSet(!cards.0));
        let [playable, wanted, critical, trash, fives] =
            [view.playable(), wanted, view.critical(), view.trash(), CardSet::of_rank(RANKS)]
                .map(|cards| holding(&faces, cards));
        let (clued, proved) = (view.touched(to), surely(&before, view.playable()));
        let called = SlotSet::matching(hand.len(), |index| marks.has(hand[index], Called));
        let is_busy = !(proved | called & holding(&before, view.playable())).is_empty();
        let only = |index: Option<usize>| index.map_or(SlotSet::EMPTY, SlotSet::of);
        let meet = |one: SlotSet, other: SlotSet| !(one & other).is_empty();
        let (chop, first, mut sizes) = (only((all - clued).oldest()), self.moves.len(), [[0; 3]; 16]);
        let lowest = only(wanted.iter().min_by_key(|&index| faces[index].rank_bits()));
        let cards = faces.iter().fold(CardSet::EMPTY, |cards, &face| cards | face);
        for (clue, size) in variant.legal_clues(cards, view.rules().empty_clues).zip(&mut sizes) {
            let (fitting, is_rank) = (variant.touched_by(clue), matches!(clue, Clue::Rank(_)));
            let touched = holding(&faces, fitting);
            let after = std::array::from_fn(|index| before[index] & fitting.or_complement(touched.contains(index)));
            let (new, narrowed) = (touched - clued, SlotSet::matching(MAX_HAND, |it| after[it] != before[it]));
            let (focus, tempting) =
                (only(new.newest().or(touched.newest())), holding(&after, view.playable()) - playable);
            let known = facts([
                (IsClue, true),
                (OfRank, is_rank),
                (OfColour, !is_rank),
                (ProvesPlay, !(surely(&after, view.playable()) - proved).is_empty()),
                (ToNext, to == view.seat_after(view.seat(), 1)),
                (ToBusy, is_busy),
                (Idle, narrowed.is_empty()),
                (TouchesNew, !new.is_empty()),
                (TouchesPlayable, meet(touched, playable)),
                (Helps, meet(touched & narrowed, wanted)),
                (Informs, meet(touched & narrowed, playable - proved)),
                (Finishes, meet(touched & narrowed & clued, playable - proved)),
                (FocusPlays, meet(focus, playable)),
                (FocusWanted, meet(focus, wanted)),
                (FocusMisleads, meet(focus, tempting)),
                (AnyMisleads, meet(touched, tempting)),
                (TouchesChop, meet(touched, chop)),
                (SavesChop, meet(touched, chop & critical)),
                (SavesFive, meet(touched, chop & critical & fives)),
                (TouchesTrash, meet(touched, trash)),
            ]);
            let pointed = [touched.newest(), touched.oldest(), new.oldest()].map(only);
            let details = with_bits(0, pointed.iter().flat_map(|&it| [meet(it, playable), meet(it, tempting)]));
            let ends = [playable, wanted, playable - clued].map(|set| [set.oldest(), set.newest()].map(only));
            let marked =
                [lowest, only(Some(0)), only(all.newest()), new & playable, new & critical, all - trash, critical];
            let details = with_bits(details, ends.into_iter().flatten().chain(marked).map(|it| meet(touched, it)));
            let details = with_bits(details, (1..=RANKS).map(|rank| clue == Clue::Rank(rank as u8)));
            let more = [
                (touched - playable).is_empty(),
                (new - playable).is_empty(),
                meet(focus, chop),
                meet(focus, trash),
                meet(touched & narrowed, all),
                meet(surely(&after, view.trash()), narrowed),
                touched.len() > 1,
                touched.len() > 2,
                new.len() > 1,
                (new & wanted).len() > 1,
            ];
            let ruled_out = (0..MAX_HAND).map(|index| (before[index] - after[index]).len()).sum();
            *size = [touched.len(), new.len(), ruled_out];
            let action = Move::Clue { to: to as u8, clue };
            self.moves.push(MoveChoice { action, facts: known, details: with_bits(details, more), odds: 0.0 });
        }
        let (count, clues) = (self.moves.len() - first, &mut self.moves[first..]);
        for (place, (choice, size)) in clues.iter_mut().zip(sizes).enumerate() {
            let is_most = |kind: usize| sizes.iter().all(|other| other[kind] <= size[kind]);
            let standing = [is_most(0), is_most(1), is_most(2), place == 0, place + 1 == count];
            choice.details = with_bits(choice.details, standing);
        }
    }
}
