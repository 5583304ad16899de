//! What the reader is shown of a move and a card. Nothing here assumes a convention.

use arrayvec::ArrayVec;

use super::{COARSE, CardReading, GRADES, OUTPUTS, ReaderTable, coarse, grade, greatest, pending_play};
use crate::agent::cards::{lowest_rank, successors};
use crate::agent::scoring::{Feature, FeatureLayout, features};
use crate::game::{Card, CardSet, Clue, Event, MAX_HAND, MAX_SUITS, Move, Outcome, RANKS, SlotSet};

/// The start; a colour or a rank clue to this hand, or a clue to another; a play, a misplay or a discard by its holder, or
/// by another seat.
const KINDS: usize = 10;
/// A colour clue, a rank clue, or any other move.
const SORTS: usize = 3;
const CLUES: usize = MAX_SUITS + RANKS;
/// A card that this clue misses or touches, by whether one had touched it before.
const TOUCHES: usize = 4;
/// By what its clues allow: trash, playable, playable or trash, maybe playable, or not playable; each also maybe critical.
const STANDINGS: usize = 10;
const LAST_TOUCHES: usize = 33;

features! {
    after FeatureLayout::EMPTY;
    // The rows of all outputs but the first.
    _OUTPUT[OUTPUTS - 1, 1];
    KIND_AND_DISTANCE[KINDS, 5];
    KIND_AND_TOKENS[KINDS, 6];
    LIVES_AND_DECK[3, 8];
    KIND_AND_PENDING[KINDS, COARSE * COARSE];
    CLUE[CLUES, 1];
    COUNTS[2 * 4, 4];
    /// Whether it proves a play or trash, and whether it touches the oldest untouched card, the chop and the newest card.
    CLUE_FACTS[2, 32];
    FOCUS_STANDINGS[2 * 2, STANDINGS + 1];
    GONE[6 * 2, COARSE * 2];
    GONE_RANK[3, RANKS];
    SLOT[SORTS * TOUCHES, MAX_HAND];
    SLOT_FROM_NEWEST[KINDS, MAX_HAND];
    CLUE_AND_SLOT[CLUES * 2, MAX_HAND];
    /// Its place after the newest touched card and after the oldest, around the hand.
    OFFSET[2 * 2, MAX_HAND];
    /// Whether it is the newest or the oldest of the touched cards, and of the newly touched.
    FOCUS[2 * 2, 16];
    /// The same among the touched cards that may be playable, and the newly touched that may.
    LIVE_FOCUS[2, 16];
    /// Whether it was the oldest untouched card, the newest, and the likeliest chop.
    WAS_CHOP[SORTS * TOUCHES, 8];
    /// Its place among the untouched cards, and whether it is their newest.
    UNTOUCHED_PLACE[MAX_HAND + 1, 2];
    STANDING[SORTS * TOUCHES, STANDINGS];
    STANDING_CHANGE[STANDINGS, STANDINGS];
    /// By the clues alone, with no counting: whether it is playable or trash, and whether its suit and its rank are known.
    PLAIN[3 * 4, RANKS + 1];
    COUNTED[SORTS, GRADES];
    /// Among the cards known to be playable or trash: whether it is the oldest, the newest, the lowest.
    SURE_PLACE[2, 8];
    HAND_HAS[4, STANDINGS];
    WAS_PLAYABLE[SORTS, GRADES];
    WAS_TRASH[GRADES, 1];
    WAS_NEXT[SORTS + 1, GRADES];
    WAS_QUEUED[SORTS + 1, GRADES];
    WAS_CHOP_ODDS[SORTS + 1, GRADES];
    LAST_TOUCH[LAST_TOUCHES, 3];
    /// Its holder's moves since the last clue, by whether this is one and by whether the card was taken to be playable.
    WAITED[4 * 2, COARSE];
    /// Whether it may be the card that has just been shown, or follow it.
    SHOWN[6 * 4, COARSE];
    BESIDE_GONE[3, 2 * MAX_HAND];
    /// By the earlier notes, on the table that the move leaves: its chances, with whether they are the hand's best.
    NOW_PLAYABLE[COARSE * 2, GRADES];
    NOW_TRASH[2 * 2, GRADES];
    NOW_CRITICAL[2 * 2, GRADES];
    /// Among the cards believed playable, and those believed trash: whether it is the oldest and the newest.
    BELIEVED_PLACE[2 * 4, 4];
    /// The same among the cards that were queued, and those that no clue has made worth keeping.
    QUEUE_PLACE[4, COARSE];
    FREE_PLACE[MAX_HAND + 1, 2];
    /// What has become of the identities that it would have had, had a clue meant it to be played.
    CALL[2 * 5, COARSE];
}

/// With room for a card's roles too.
pub type CardFeatures = ArrayVec<Feature, 80>;

/// A move, as it bears on one hand.
pub struct Step<'a> {
    pub tables: &'a ReaderTable<'a>,
    pub holder: usize,
    /// `None` at the start.
    pub mover: Option<usize>,
    kind: usize,
    /// A clue to this hand.
    pub clue: Option<(Clue, SlotSet)>,
    /// The card that was played or discarded.
    pub shown: Option<Card>,
    /// Its hand index, whether it was touched, and the notes on it.
    gone: Option<(usize, bool, &'a CardReading)>,
    /// The chance that the mover had a card to play.
    mover_had: f32,
}

impl<'a> Step<'a> {
    #[inline]
    pub(super) fn of_clue(
        tables: &'a ReaderTable,
        to: usize,
        clue: Clue,
        touched: SlotSet,
        mover_had: f32,
    ) -> Step<'a> {
        let (kind, mover) = (1 + usize::from(matches!(clue, Clue::Rank(_))), Some(tables.before.to_move()));
        Step { tables, holder: to, mover, kind, clue: Some((clue, touched)), shown: None, gone: None, mover_had }
    }

    pub(super) fn of_event(
        tables: &'a ReaderTable,
        holder: usize,
        cause: Option<(&Event, Option<&'a CardReading>)>,
        mover_had: f32,
    ) -> Step<'a> {
        let start = Step { tables, holder, mover: None, kind: 0, clue: None, shown: None, gone: None, mover_had };
        let Some((event, gone)) = cause else { return start };
        let first = if event.seat == holder { 4 } else { 7 };
        let kind = match event.outcome {
            Outcome::Clued { to, clue, touched } if to == holder => {
                return Step::of_clue(tables, to, clue, touched, mover_had);
            }
            Outcome::Clued { .. } => 3,
            Outcome::Played { .. } => first,
            Outcome::Misplayed { .. } => first + 1,
            Outcome::Discarded { .. } => first + 2,
        };
        let gone = match event.action {
            Move::Play(index) | Move::Discard(index) => {
                gone.map(|it| (index.into(), tables.before.touched(event.seat).contains(index.into()), it))
            }
            _ => None,
        };
        Step { mover: Some(event.seat), kind, shown: event.revealed().map(|it| it.1), gone, ..start }
    }

    #[inline]
    pub(super) fn is_own_discard(&self) -> bool {
        self.kind == 6
    }

    /// What the card's clues allow once the move is made.
    #[inline]
    pub fn allowed(&self, index: usize) -> CardSet {
        let now = self.tables.now;
        let said =
            self.clue.map(|(clue, touched)| now.variant().touched_by(clue).or_complement(touched.contains(index)));
        now.possible(now.hand(self.holder)[index]) & said.unwrap_or(CardSet(u32::MAX))
    }
}

/// What all cards of a hand share.
pub(super) struct HandSigns {
    pub allowed: [CardSet; MAX_HAND],
    standings: [usize; MAX_HAND],
    held: usize,
    sort: usize,
    touched: SlotSet,
    was_touched: SlotSet,
    may_play: SlotSet,
    sure: [SlotSet; 2],
    lowest_play: usize,
    likeliest_chop: usize,
    /// The chances that each card is playable, trash and critical.
    chances: [[f32; MAX_HAND]; 3],
    /// The cards that are likeliest to be playable and trash, and least likely to be critical.
    best: [usize; 3],
    believed: [SlotSet; 2],
    queue: SlotSet,
    free: SlotSet,
}

#[inline(always)]
fn standing(cards: CardSet, table: &crate::game::Table) -> usize {
    let useful = cards - table.trash();
    let kind = match () {
        () if useful.is_empty() => 0,
        () if cards.is_subset(table.playable()) => 1,
        () if useful.is_subset(table.playable()) => 2,
        () => 3 + usize::from(!cards.intersects(table.playable())),
    };
    2 * kind + usize::from(cards.intersects(table.critical()))
}

/// A bit for being the newest of `slots`, and one for being the oldest.
#[inline(always)]
fn ends(slots: SlotSet, index: usize) -> usize {
    usize::from(slots.newest() == Some(index)) + 2 * usize::from(slots.oldest() == Some(index))
}

impl HandSigns {
    #[inline(always)]
    pub fn new(step: &Step, earlier: &[CardReading]) -> HandSigns {
        let (ReaderTable { before, now, copies, .. }, held) = (step.tables, earlier.len());
        let (mut allowed, mut standings) = ([CardSet::EMPTY; MAX_HAND], [0; MAX_HAND]);
        for index in 0..held {
            allowed[index] = step.allowed(index);
            standings[index] = standing(allowed[index] & copies.cards(), now);
        }
        let sure = [1, 0].map(|kind| SlotSet::matching(held, |index| standings[index] / 2 == kind));
        let mut chances = [[0.0; MAX_HAND]; 3];
        for index in 0..held {
            [chances[0][index], chances[1][index], chances[2][index]] =
                step.tables.chances(&earlier[index].weights, allowed[index]);
        }
        let best = [0, 1, 2].map(|kind| greatest(&chances[kind][..held], |&it| if kind == 2 { -it } else { it }));
        HandSigns {
            believed: [0, 1].map(|kind| SlotSet::matching(held, |index| chances[kind][index] > 0.82)),
            queue: SlotSet::matching(held, |index| earlier[index].queued > 0.45),
            free: SlotSet::matching(held, |index| chances[0][index] < 0.65 && chances[2][index] < 0.65),
            chances,
            best,
            sort: if step.clue.is_some() { step.kind - 1 } else { 2 },
            touched: step.clue.map_or(SlotSet::EMPTY, |it| it.1),
            was_touched: SlotSet::matching(held, |index| before.is_touched(now.hand(step.holder)[index])),
            may_play: SlotSet::matching(held, |index| (1..=3).contains(&(standings[index] / 2))),
            lowest_play: sure[0]
                .iter()
                .map(|index| lowest_rank(allowed[index] & copies.cards()))
                .min()
                .unwrap_or(RANKS),
            likeliest_chop: greatest(earlier, |card| card.chop),
            allowed,
            standings,
            held,
            sure,
        }
    }

    #[inline(always)]
    pub fn of_move(&self, step: &Step, earlier: &[CardReading], features: &mut CardFeatures) {
        let (ReaderTable { before, now, copies, .. }, kind) = (step.tables, step.kind);
        let distance = step.mover.map_or(0, |mover| (step.holder + now.players() - mover) % now.players());
        let tokens = if before.may_discard() { [0, 1, 2, 3, 3, 4][before.clue_tokens().min(5)] } else { 5 };
        let deck = now.deck_left();
        features.push(KIND_AND_DISTANCE.cell(kind, distance));
        features.push(KIND_AND_TOKENS.cell(kind, tokens));
        features
            .push(LIVES_AND_DECK.cell(now.lives_left().saturating_sub(1), if deck < 3 { deck } else { 3 + deck / 8 }));
        features.push(KIND_AND_PENDING.cell(kind, COARSE * coarse(step.mover_had) + coarse(pending_play(earlier))));
        if let Some((clue, touched)) = step.clue {
            let (new, hand) = (touched - self.was_touched, now.hand(step.holder));
            let proves = |slots: SlotSet, cards| {
                slots.iter().any(|it| !(before.possible(hand[it]) & copies.cards()).is_subset(cards))
            };
            let oldest_untouched = (SlotSet::all(self.held) - self.was_touched).oldest();
            let facts = [
                proves(self.sure[0], now.playable()),
                proves(self.sure[1], now.trash()),
                oldest_untouched.is_some_and(|it| touched.contains(it)),
                touched.contains(self.likeliest_chop),
                touched.newest() == self.held.checked_sub(1),
            ];
            features.push(CLUE.at(clue_number(clue)));
            features.push(COUNTS.cell(4 * self.sort + touched.len().min(3), new.len()));
            features.push(CLUE_FACTS.cell(self.sort, bits(facts)));
            for (row, focus) in [touched.newest(), new.oldest()].into_iter().enumerate() {
                features
                    .push(FOCUS_STANDINGS.cell(2 * row + self.sort, focus.map_or(STANDINGS, |it| self.standings[it])));
            }
        }
        if let Some(((index, was_touched, gone), shown)) = step.gone.zip(step.shown) {
            let expected = if kind % 3 == 0 { gone.chop } else { gone.queued };
            features.push(
                GONE.cell(2 * (kind - 4) + usize::from(was_touched), 2 * coarse(expected) + usize::from(index == 0)),
            );
            features.push(GONE_RANK.cell((kind - 4) % 3, shown.rank() - 1));
        }
    }

    /// The part that a touched card has in a clue, from 1.
    #[inline(always)]
    pub fn touch(&self, index: usize) -> Option<u8> {
        self.touched.contains(index).then(|| (1 + 16 * self.sort + self.focus(self.touched, index)) as u8)
    }

    /// Notes the card's parts in a clue, and gives its roles.
    #[inline(always)]
    pub fn roles(&self, step: &Step, index: usize, card: &mut CardReading) -> u64 {
        card.parts.follow(step, index, self.held, [self.touched, self.was_touched, self.may_play])
    }

    #[inline(always)]
    fn focus(&self, among: SlotSet, index: usize) -> usize {
        ends(among, index) + 4 * ends(among - self.was_touched, index)
    }

    #[inline(always)]
    pub fn of_card(&self, step: &Step, index: usize, earlier: &CardReading, features: &mut CardFeatures) {
        let (ReaderTable { before, now, copies, .. }, sort, held) = (step.tables, self.sort, self.held);
        let (is_touched, allowed, own_standing) =
            (self.touched.contains(index), self.allowed[index], self.standings[index]);
        let touch = TOUCHES * sort + 2 * usize::from(is_touched) + usize::from(self.was_touched.contains(index));
        let (was_untouched, id) = (SlotSet::all(held) - self.was_touched, now.hand(step.holder)[index]);
        let untouched = was_untouched - self.touched;
        let place = if untouched.contains(index) { (untouched & SlotSet::all(index)).len() } else { MAX_HAND };
        let plain = usize::from(allowed.is_subset(now.playable())) + 2 * usize::from(allowed.is_subset(now.trash()));
        let knows_suit = allowed.is_subset(CardSet::of_suit(allowed.0.trailing_zeros() as usize / RANKS % MAX_SUITS));
        let rank = if allowed.rank_bits().is_power_of_two() { lowest_rank(allowed) } else { RANKS };
        let counted = copies.count(allowed & now.playable()) as f32 / copies.count(allowed).max(1) as f32;
        let memory = if earlier.is_new { SORTS } else { sort };
        let waited = 2 * usize::from(earlier.moves_since) + usize::from(step.mover == Some(step.holder));
        features.extend([
            WAITED.cell(waited, coarse(earlier.playable.max(earlier.queued))),
            SLOT.cell(touch, index),
            SLOT_FROM_NEWEST.cell(step.kind, held - 1 - index),
            WAS_CHOP.cell(touch, ends(was_untouched, index) + 4 * usize::from(index == self.likeliest_chop)),
            UNTOUCHED_PLACE.cell(place, usize::from(untouched.newest() == Some(index))),
            STANDING.cell(touch, own_standing),
            STANDING_CHANGE.cell(standing(before.possible(id) & copies.cards(), before), own_standing),
            PLAIN.cell(4 * plain + 2 * usize::from(knows_suit) + usize::from(!untouched.contains(index)), rank),
            COUNTED.cell(sort, grade(counted)),
            HAND_HAS.cell(bits(self.sure.map(|slots| !slots.is_empty())), own_standing),
            WAS_PLAYABLE.cell(sort, grade(earlier.playable)),
            WAS_TRASH.at(grade(earlier.trash)),
            WAS_NEXT.cell(memory, grade(earlier.next_play)),
            WAS_QUEUED.cell(memory, grade(earlier.queued)),
            WAS_CHOP_ODDS.cell(memory, grade(earlier.chop)),
            LAST_TOUCH.cell(earlier.last_touch.into(), earlier.clues_since.into()),
        ]);
        let [playable, trash, critical] = self.chances.each_ref().map(|it| grade(it[index]));
        let [most_playable, most_trash, least_critical] = self.best.map(|it| usize::from(it == index));
        let is_clued = usize::from(!untouched.contains(index));
        features.extend([
            NOW_PLAYABLE.cell(2 * coarse(earlier.playable) + most_playable, playable),
            NOW_TRASH.cell(2 * is_clued + most_trash, trash),
            NOW_CRITICAL.cell(2 * is_clued + least_critical, critical),
            FREE_PLACE.cell(
                if self.free.contains(index) { (self.free & SlotSet::all(index)).len() } else { MAX_HAND },
                is_clued,
            ),
        ]);
        if let Some(kind) = self.believed.iter().position(|slots| slots.contains(index)) {
            features.push(
                BELIEVED_PLACE
                    .cell(4 * kind + bits(self.sure.map(|it| !it.is_empty())), ends(self.believed[kind], index)),
            );
        }
        for (row, call) in earlier.calls.iter().enumerate().filter(|(_, call)| !call.cards.is_empty()) {
            let cards = call.cards & allowed;
            let fate = if cards.is_empty() { 4 } else { (standing(cards, now) / 2).min(3) };
            features.push(CALL.cell(5 * row + fate, call.force.into()));
        }
        if self.queue.contains(index) {
            features.push(QUEUE_PLACE.cell(ends(self.queue, index), coarse(self.chances[0][index])));
        }
        if let Some(kind) = self.sure.iter().position(|slots| slots.contains(index)) {
            let is_lowest = lowest_rank(allowed & copies.cards()) == self.lowest_play;
            features.push(SURE_PLACE.cell(kind, ends(self.sure[kind], index) + 4 * usize::from(is_lowest)));
        }
        if let Some((clue, touched)) = step.clue {
            features.push(CLUE_AND_SLOT.cell(2 * clue_number(clue) + usize::from(is_touched), held - 1 - index));
            features.push(FOCUS.cell(2 * sort + usize::from(is_touched), self.focus(touched, index)));
            features.push(LIVE_FOCUS.cell(sort, self.focus(touched & self.may_play, index)));
            for (row, end) in [touched.newest(), touched.oldest()].into_iter().flatten().enumerate() {
                features.push(OFFSET.cell(2 * row + sort, (index + held - end) % held));
            }
        }
        if let Some(shown) = step.shown.map(CardSet::of) {
            let relation = bits([allowed.intersects(shown), allowed.intersects(successors(shown))]);
            features.push(SHOWN.cell(4 * (step.kind - 4) + relation, coarse(earlier.queued)));
        }
        if let Some((gone, ..)) = step.gone.filter(|_| step.mover == Some(step.holder)) {
            features.push(BESIDE_GONE.cell(step.kind - 4, index + MAX_HAND - gone));
        }
    }
}

#[inline(always)]
pub fn clue_number(clue: Clue) -> usize {
    match clue {
        Clue::Colour(colour) => colour.into(),
        Clue::Rank(rank) => MAX_SUITS + usize::from(rank) - 1,
    }
}

#[inline(always)]
pub fn bits<const N: usize>(flags: [bool; N]) -> usize {
    flags.iter().rev().fold(0, |sum, &flag| 2 * sum + usize::from(flag))
}
