//! Describes every legal move from the learnt notes. A profile's two policies share these features.

use arrayvec::ArrayVec;
use multiversion::multiversion;

use super::other_hand::{CLASSES, Faces, Prospects};
use crate::agent::cards::{lowest_rank, predecessors};
use crate::agent::conventions::learnt::{
    COARSE, CardReading, GRADES, HandReading, HandWorkings, LearntNotes, ReaderTable, bits, clue_number, coarse, grade,
    greatest,
};
use crate::agent::partners::{PerIdentity, dot, indicator};
use crate::agent::scoring::float::FloatNetwork;
use crate::agent::scoring::{MoveFeatures, clock, features};
use crate::game::{CardSet, Clue, MAX_HAND, MAX_MOVES, MAX_PLAYERS, Move, Outcome, RANKS, SlotSet, View};

/// The next seat, the one after, and any other.
const DISTANCES: usize = 3;

features! {
    after clock::LAYOUT;
    LAST_MOVE[6, 2];
    BEST_PLAY[GRADES, COARSE];
    BEST_DISCARD[GRADES, COARSE];
    SURE_CARDS[3, 2];
    THEY_PLAY[DISTANCES, GRADES];
    THEY_MISPLAY[DISTANCES, GRADES];
    THEY_LOSE[DISTANCES, GRADES];
    THEIR_CHOP[DISTANCES * CLASSES, COARSE];
    THEIR_PLAYS[DISTANCES * 4, 4];
    /// Its last copies that no clue has touched, and its trash.
    THEIR_RISKS[DISTANCES * 4, 4];
    /// As the deck runs out: the useful cards of the mover, and of each other seat.
    LATE_CARDS[6 * (DISTANCES + 1), 5];

    /// A play, a discard, a colour clue, a rank clue or the deck; by the tokens, and by the next seat's prospects.
    KIND_AND_TOKENS[5, 9];
    KIND_AND_DANGER[5 * COARSE, COARSE];
    KIND_AND_ENDING[5 * 4, 8];
    KIND_AND_BEST_PLAY[5, GRADES];

    /// All of these by whether the card is played or discarded.
    SLOT[2 * 2, MAX_HAND];
    PLAYABLE[2 * 3, GRADES];
    COUNTED_PLAYABLE[2 * 3, GRADES + 2];
    TRASH[2, GRADES];
    COUNTED_TRASH[2, GRADES + 2];
    CRITICAL[2, GRADES];
    NEXT_PLAY[2 * 2, GRADES];
    QUEUED[2, GRADES];
    CHOP[2 * 2, GRADES];
    KNOWN[2 * 4, RANKS + 1];
    /// Whether it is the likeliest to play, by belief and by counting, the safest to lose, and the oldest untouched.
    BEST_OF_HAND[2, 16];
    UNBLOCKS[2, COARSE];
    DOUBLES[2, COARSE];
    LATE_PLAY[4 * 3, GRADES];
    PLAYED_RANK[RANKS, COARSE];

    CLUE[11, DISTANCES];
    COUNTS[2 * 4, 4];
    /// The class of the newest and the oldest touched card, and of the newly touched.
    FOCUS[4 * 2, CLASSES];
    GOOD[COARSE, GRADES];
    BAD[COARSE, GRADES];
    LOSS[COARSE, GRADES];
    CHOP_LOSS[COARSE, GRADES];
    WASTE[COARSE, COARSE];
    MORE_PLAYS[DISTANCES, 9];
    MORE_MISPLAYS[DISTANCES, 9];
    MORE_LINKS[5, 1];
    /// How much likelier the clue makes the true hand seem, beyond what it says.
    FIT[2, 12];
    NEWS[2, 10];
    /// Whether it is the best clue, by plays, by fit and by news, and the first of those.
    BEST_CLUE[16, COARSE];
    CALLED[RANKS, MAX_HAND];
    CARD_TOUCH[2 * 4, CLASSES];
    CARD_QUEUED[CLASSES * 2, COARSE];
    CARD_BELIEF[CLASSES, 7];
    CARD_PROVED[CLASSES, 8];
    CARD_SLOT[2 * MAX_HAND, 3];
    CHOP_AFTER[CLASSES, 2];
}

/// The chances of one of the mover's cards.
struct OwnOdds {
    playable: f32,
    trash: f32,
    /// Of losing a last copy or a playable card.
    loss: f32,
    counted_playable: f32,
    odds: PerIdentity,
    counted: PerIdentity,
}

/// A clue, and what it would do.
struct TriedClue {
    action: Move,
    place: usize,
    clue: Clue,
    touched: SlotSet,
    after: HandReading,
    prospects: Prospects,
    fit: f32,
    news: usize,
}

/// Lists the legal moves of the seat to move, with their features.
#[multiversion(targets("x86_64+avx2+avx512f+avx512bw+avx512vl+bmi1+bmi2+lzcnt", "x86_64+avx2+bmi1+bmi2+lzcnt"))]
pub fn describe(reader: &FloatNetwork, notes: &LearntNotes, view: &View, features: &mut MoveFeatures) {
    let (seat, counts) = (view.seat(), view.unseen().map(f32::from));
    let [playable, trash, critical] = [view.playable(), view.trash(), view.critical()].map(indicator);
    let own = ArrayVec::<_, MAX_HAND>::from_iter(view.own_hand().iter().enumerate().map(|(index, &id)| {
        let (odds, allowed) = (notes.odds(seat, index, &counts), indicator(view.possible(id)));
        let scale = 1.0 / dot(&allowed, &counts).max(1.0);
        let counted = std::array::from_fn(|it| allowed[it] * counts[it] * scale);
        let (playable, counted_playable, trash) = (dot(&odds, &playable), dot(&counted, &playable), dot(&odds, &trash));
        OwnOdds {
            loss: dot(&odds, &critical) + 0.3 * playable + 0.1 * (1.0 - trash),
            playable,
            trash,
            counted_playable,
            odds,
            counted,
        }
    }));
    let faces = Faces::new(view, notes, own.iter().map(|it| &it.odds));
    let others = view.others(seat).map(|other| (other, faces.prospects(other, &notes.hands[other])));
    let others = ArrayVec::<_, MAX_PLAYERS>::from_iter(others);
    note_situation(notes, view, &own, &faces, &others, features);

    let (next, best_play) = (&others[0].1, own.iter().map(|it| it.playable).fold(0.0, f32::max));
    let tokens = if view.may_discard() { view.clue_tokens().min(7) } else { 8 };
    let ending = view
        .turns_left()
        .map_or(3 + view.deck_left().min(6) / 2 + usize::from(view.deck_left() > 1), |it| it.clamp(1, 3) - 1);
    let pace = (crate::agent::cards::pace(view).clamp(0, 5) as usize).div_ceil(2);
    let offer = |features: &mut MoveFeatures, action: Move, kind: usize| {
        features.offer(action);
        features.add(KIND_AND_TOKENS.cell(kind, tokens));
        features.add(KIND_AND_DANGER.cell(COARSE * kind + coarse(next.loss), coarse(next.bad)));
        features.add(KIND_AND_ENDING.cell(4 * kind + pace, ending));
        features.add(KIND_AND_BEST_PLAY.cell(kind, grade(best_play)));
    };
    let (legal, tables, mut workings) = (view.legal_moves(), ReaderTable::new(view, view), HandWorkings::default());
    let mut clues = ArrayVec::<TriedClue, MAX_MOVES>::new();
    for &action in legal.iter() {
        match action {
            Move::Play(index) | Move::Discard(index) => {
                let kind = usize::from(matches!(action, Move::Discard(_)));
                offer(features, action, kind);
                add_own_card(view, &notes.hands[seat], &own, &faces, (kind, index.into()), features);
            }
            Move::Clue { to, clue } => {
                let (to, touched) = (usize::from(to), view.touches(to.into(), clue));
                let after = notes.after_clue(reader, &tables, (to, clue, touched), &mut workings);
                let (mut fit, mut news) = (1.0, 0);
                for (index, (id, card)) in view.cards(to).enumerate() {
                    let said = view.variant().touched_by(clue).or_complement(touched.contains(index));
                    let earlier = &notes.hands[to][index].weights;
                    let kept: PerIdentity = std::array::from_fn(|it| earlier[it] * tables.left[it]);
                    fit *= after[index].weights[card.index()] / earlier[card.index()] * dot(&kept, &indicator(said));
                    news += (view.possible(id) - said).len();
                }
                let (place, prospects) =
                    (others.iter().position(|it| it.0 == to).unwrap_or(0), faces.prospects(to, &after));
                clues.push(TriedClue { action, place, clue, touched, after, prospects, fit, news });
            }
            Move::PlayDeck => offer(features, action, 4),
        }
    }
    let gain = |it: &TriedClue| {
        (it.prospects.plays - it.prospects.misplays) - (others[it.place].1.plays - others[it.place].1.misplays)
    };
    let [most_gain, best_fit] = [greatest(&clues, gain), greatest(&clues, |it| it.fit)];
    let is_close = |it: &TriedClue| gain(it) > gain(&clues[most_gain]) - 0.4;
    let most_news = greatest(&clues, |it| if is_close(it) { it.news as f32 } else { -1.0 });
    let first_close = clues.iter().position(is_close);
    for (number, tried) in clues.iter().enumerate() {
        offer(features, tried.action, 2 + usize::from(matches!(tried.clue, Clue::Rank(_))));
        let ranks = bits([is_close(tried), number == best_fit, number == most_news, Some(number) == first_close]);
        features.add(BEST_CLUE.cell(ranks, coarse(gain(&clues[most_gain]))));
        add_clue(view, notes, &faces, &others[tried.place], tried, features);
    }
}

fn note_situation(
    notes: &LearntNotes,
    view: &View,
    own: &[OwnOdds],
    faces: &Faces,
    others: &[(usize, Prospects)],
    features: &mut MoveFeatures,
) {
    clock::note(view, features);
    let (last, is_for_me) = match notes.last_event.map(|event| event.outcome) {
        None => (0, false),
        Some(Outcome::Clued { to, clue, .. }) => (1 + usize::from(matches!(clue, Clue::Rank(_))), to == view.seat()),
        Some(Outcome::Played { .. }) => (3, false),
        Some(Outcome::Misplayed { .. }) => (4, false),
        Some(Outcome::Discarded { .. }) => (5, false),
    };
    let most = |of: fn(&OwnOdds) -> f32| own.iter().map(of).fold(0.0, f32::max);
    let pending = notes.hands[view.seat()].iter().map(|it| it.next_play).sum();
    features.note(LAST_MOVE.cell(last, is_for_me.into()));
    features.note(BEST_PLAY.cell(grade(most(|it| it.playable)), coarse(pending)));
    features
        .note(BEST_DISCARD.cell(grade(own.iter().map(|it| it.loss).fold(1.0, f32::min)), coarse(most(|it| it.trash))));
    features.note(
        SURE_CARDS.cell(
            own.iter().filter(|it| it.playable > 0.85).count(),
            usize::from(most(|it| it.counted_playable) > 0.999),
        ),
    );
    let note_late = |features: &mut MoveFeatures, place: usize, useful: usize| {
        if view.deck_left() < 6 {
            features.note(LATE_CARDS.cell(6 * place + view.deck_left(), useful));
        }
    };
    note_late(features, 0, own.iter().map(|it| 1.0 - it.trash).sum::<f32>() as usize);
    for (distance, (seat, prospects)) in others.iter().enumerate() {
        let (distance, hand) = (distance.min(DISTANCES - 1), &notes.hands[*seat]);
        features.note(THEY_PLAY.cell(distance, grade(prospects.good)));
        features.note(THEY_MISPLAY.cell(distance, grade(prospects.bad)));
        features.note(THEY_LOSE.cell(distance, grade(prospects.loss)));
        features.note(
            THEIR_PLAYS
                .cell(4 * distance + ((prospects.plays + 0.5) as usize).min(3), faces.uncalled_plays(*seat, hand)),
        );
        let at_risk = view.cards(*seat).filter(|&(id, card)| view.critical().contains(card) && !view.is_touched(id));
        let trash = (0..hand.len()).filter(|&index| faces.class(*seat, index) == 0).count();
        features.note(THEIR_RISKS.cell(4 * distance + at_risk.count().min(3), trash));
        note_late(features, 1 + distance, hand.len() - trash);
        let chop = greatest(hand, |it| it.chop);
        let class = hand.get(chop).map_or(0, |_| faces.class(*seat, chop));
        features.note(THEIR_CHOP.cell(CLASSES * distance + class, coarse(prospects.good + prospects.bad)));
    }
}

/// `kind` is 0 for a play and 1 for a discard.
#[inline(always)]
fn add_own_card(
    view: &View,
    hand: &[CardReading],
    own: &[OwnOdds],
    faces: &Faces,
    (kind, index): (usize, usize),
    features: &mut MoveFeatures,
) {
    let (card, reading, id) = (&own[index], &hand[index], view.own_hand()[index]);
    let (allowed, is_touched, lives) = (view.possible(id), view.is_touched(id), view.lives_left().clamp(1, 3) - 1);
    let chance = |cards: CardSet| dot(&card.odds, &indicator(cards));
    // Bots tell what their clues prove from what counting does, and both from what is only likely.
    let counted = |cards: CardSet| match dot(&card.counted, &indicator(cards)) {
        _ if allowed.is_subset(cards) => GRADES + 1,
        chance if chance > 0.9999 => GRADES,
        chance if chance > 0.0 => grade(chance).max(1),
        _ => 0,
    };
    let knows_suit = allowed.suits().count() == 1;
    let rank = if allowed.rank_bits().is_power_of_two() { lowest_rank(allowed) } else { RANKS };
    let best = [
        greatest(own, |it| it.playable),
        greatest(own, |it| it.counted_playable),
        greatest(own, |it| -it.loss),
        (SlotSet::all(own.len()) - view.touched(view.seat())).oldest().unwrap_or(MAX_HAND),
    ];
    for feature in [
        SLOT.cell(2 * kind + usize::from(is_touched), index),
        PLAYABLE.cell(3 * kind + lives, grade(card.playable)),
        COUNTED_PLAYABLE.cell(3 * kind + lives, counted(view.playable())),
        TRASH.cell(kind, grade(card.trash)),
        COUNTED_TRASH.cell(kind, counted(view.trash())),
        CRITICAL.cell(kind, grade(chance(view.critical() - view.playable().only_if(kind == 0)))),
        NEXT_PLAY.cell(2 * kind + usize::from(index == greatest(hand, |it| it.next_play)), grade(reading.next_play)),
        QUEUED.cell(kind, grade(reading.queued)),
        CHOP.cell(2 * kind + usize::from(index == greatest(hand, |it| it.chop)), grade(reading.chop)),
        KNOWN.cell(4 * kind + 2 * usize::from(knows_suit) + usize::from(is_touched), rank),
        BEST_OF_HAND.cell(kind, bits(best.map(|best| best == index))),
        UNBLOCKS.cell(kind, coarse(chance(predecessors(faces.in_sight) & view.playable()))),
        DOUBLES.cell(kind, coarse(chance(if kind == 0 { faces.called } else { faces.in_sight } - view.trash()))),
    ] {
        features.add(feature);
    }
    if kind == 0 {
        let likeliest = (0..RANKS).map(|rank| chance(CardSet::of_rank(rank + 1) & view.playable()));
        features.add(
            PLAYED_RANK.cell(greatest(&ArrayVec::<_, RANKS>::from_iter(likeliest), |&it| it), coarse(card.playable)),
        );
        let stage = view.turns_left().map_or(1 + view.deck_left().min(2), |turns| usize::from(turns > 1));
        if view.deck_left() < 4 {
            features.add(LATE_PLAY.cell(3 * stage + lives, grade(card.counted_playable.max(card.playable))));
        }
    }
}

#[inline(always)]
fn add_clue(
    view: &View,
    notes: &LearntNotes,
    faces: &Faces,
    (to, before): &(usize, Prospects),
    tried: &TriedClue,
    features: &mut MoveFeatures,
) {
    let (TriedClue { clue, touched, after, prospects: now, .. }, earlier) = (tried, &notes.hands[*to]);
    let (sort, distance) = (usize::from(matches!(clue, Clue::Rank(_))), tried.place.min(DISTANCES - 1));
    let (was_touched, new) = (view.touched(*to), *touched - view.touched(*to));
    // In halves of a card, from two fewer.
    let halves = |change: f32| (2.0 * change + 2.5).max(0.0) as usize;
    // In doublings.
    let fit = ((tried.fit.to_bits() >> 23) as usize).saturating_sub(127 - 6);
    for feature in [
        CLUE.cell(clue_number(*clue), distance),
        COUNTS.cell(4 * sort + touched.len().min(3), new.len()),
        GOOD.cell(coarse(before.good), grade(now.good)),
        BAD.cell(coarse(before.bad), grade(now.bad)),
        LOSS.cell(coarse(before.loss), grade(now.loss)),
        CHOP_LOSS.cell(coarse(before.chop_loss), grade(now.chop_loss)),
        WASTE.cell(coarse(before.waste), coarse(now.waste)),
        MORE_PLAYS.cell(distance, halves(now.plays - before.plays)),
        MORE_MISPLAYS.cell(distance, halves(now.misplays - before.misplays)),
        MORE_LINKS.at(halves(now.links - before.links)),
        FIT.cell(sort, fit),
        NEWS.cell(sort, if tried.news == 0 { 0 } else { 1 + tried.news / 6 }),
    ] {
        features.add(feature);
    }
    for (row, focus) in [touched.newest(), touched.oldest(), new.newest(), new.oldest()].into_iter().enumerate() {
        focus.into_iter().for_each(|index| features.add(FOCUS.cell(2 * row + sort, faces.class(*to, index))));
    }
    let chop = greatest(after, |it| it.chop);
    for (index, (id, card)) in view.cards(*to).enumerate() {
        let (class, is_touched, [old, reading]) =
            (faces.class(*to, index), touched.contains(index), [&earlier[index], &after[index]]);
        let (was, is) =
            (view.possible(id), view.possible(id) & view.variant().touched_by(*clue).or_complement(is_touched));
        if is_touched {
            let touch = 2 * usize::from(was_touched.contains(index)) + usize::from(was == is);
            features.add(CARD_TOUCH.cell(4 * sort + touch, class));
            features.add(
                CARD_SLOT.cell(
                    MAX_HAND * sort + index,
                    usize::from(class > 0) + usize::from(view.playable().contains(card)),
                ),
            );
        }
        if coarse(reading.queued) != coarse(old.queued) {
            features
                .add(CARD_QUEUED.cell(2 * class + usize::from(reading.queued > old.queued), coarse(reading.queued)));
        }
        let belief = 3 + coarse(reading.playable) - coarse(old.playable);
        if belief != 3 {
            features.add(CARD_BELIEF.cell(class, belief));
        }
        let proves = |cards: CardSet| is.is_subset(cards) && !was.is_subset(cards);
        if let proved @ 1.. = bits([view.playable(), view.trash(), CardSet::of(card)].map(proves)) {
            features.add(CARD_PROVED.cell(class, proved));
        }
        if reading.next_play > 0.45 && old.next_play <= 0.45 && view.playable().contains(card) {
            features.add(CALLED.cell(card.rank() - 1, index));
        }
        if index == chop {
            features.add(CHOP_AFTER.cell(class, usize::from(chop == greatest(earlier, |it| it.chop))));
        }
    }
}
