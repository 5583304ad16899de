//! The mover's clues, each tried on the reader.

use arrayvec::ArrayVec;

use super::Appraisal;
use super::layout::*;
use super::other_hands::Prospects;
use crate::agent::conventions::learnt::{
    HandReading, HandWorkings, ReaderTable, bits, clue_number, coarse, grade, greatest,
};
use crate::agent::identities::{PerIdentity, dot, indicator};
use crate::agent::scoring::MoveFeatures;
use crate::agent::scoring::ending::LastDraws;
use crate::agent::scoring::forecast::Forecast;
use crate::game::{CardSet, Clue, MAX_HAND, MAX_MOVES, Move, SlotSet};

/// A clue, and what it would do.
struct TriedClue {
    /// The receiver's place among the other seats.
    place: usize,
    clue: Clue,
    touched: SlotSet,
    after: HandReading,
    prospects: Prospects,
    /// The plays that it adds, less the misplays.
    gain: f32,
    fit: f32,
    news: usize,
}

impl Appraisal<'_> {
    #[inline(always)]
    pub(super) fn offer_clues(&self, legal: &[Move], workings: &mut HandWorkings, features: &mut MoveFeatures) {
        let (tables, mut clues) = (ReaderTable::new(self.view, self.view), ArrayVec::<TriedClue, MAX_MOVES>::new());
        for &action in legal {
            let Move::Clue { to, clue } = action else { continue };
            clues.push(self.try_clue(&tables, to.into(), clue, workings));
        }
        let [most_gain, best_fit] = [greatest(&clues, |it| it.gain), greatest(&clues, |it| it.fit)];
        let is_close = |it: &TriedClue| it.gain > clues[most_gain].gain - 0.4;
        let most_news = greatest(&clues, |it| if is_close(it) { it.news as f32 } else { -1.0 });
        let (first_close, mut forecast) = (clues.iter().position(is_close), ArrayVec::<_, 2>::new());
        LastDraws::foresee(self.last_draws.as_ref().filter(|_| !clues.is_empty()), Forecast::clue, |it| {
            forecast.push(it)
        });
        for (number, tried) in clues.iter().enumerate() {
            let action = Move::Clue { to: self.others[tried.place].0 as u8, clue: tried.clue };
            self.offer(action, 2 + usize::from(matches!(tried.clue, Clue::Rank(_))), features);
            let ranks = bits([is_close(tried), number == best_fit, number == most_news, Some(number) == first_close]);
            features.add(BEST_CLUE.cell(ranks, coarse(clues[most_gain].gain)));
            forecast.iter().for_each(|&feature| features.add(feature));
            self.add_clue(tried, features);
        }
    }

    #[inline(always)]
    fn try_clue(&self, tables: &ReaderTable, to: usize, clue: Clue, workings: &mut HandWorkings) -> TriedClue {
        let (Appraisal { notes, view, .. }, touched) = (self, self.view.touches(to, clue));
        let after = notes.after_clue(self.reader, tables, (to, clue, touched), workings);
        let (mut fit, mut news) = (1.0, 0);
        for (index, (id, card)) in view.cards(to).enumerate() {
            let said = view.variant().touched_by(clue).or_complement(touched.contains(index));
            let earlier = &notes.hands[to][index].weights;
            let kept: PerIdentity = std::array::from_fn(|it| earlier[it] * tables.left[it]);
            fit *= after[index].weights[card.index()] / earlier[card.index()] * dot(&kept, &indicator(said));
            news += (view.possible(id) - said).len();
        }
        let place = self.others.iter().position(|it| it.0 == to).unwrap_or(0);
        let (before, prospects) = (&self.others[place].1, self.faces.prospects(to, &after, view.playable()));
        let gain = (prospects.plays - prospects.misplays) - (before.plays - before.misplays);
        TriedClue { place, clue, touched, after, prospects, gain, fit, news }
    }

    #[inline(always)]
    fn add_clue(&self, tried: &TriedClue, features: &mut MoveFeatures) {
        let (Appraisal { notes, view, faces, .. }, (to, before)) = (self, &self.others[tried.place]);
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
            CHOP_COST.cell(cost_grade(before.chop_cost), cost_grade(now.chop_cost)),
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
                if was != is {
                    features
                        .add(CARD_NEWS.cell(3 * class + if is.single().is_some() { 2 } else { sort }, card.rank() - 1));
                }
                features.add(CARD_TOUCH.cell(4 * sort + touch, class));
                features.add(CARD_SLOT.cell(
                    MAX_HAND * sort + index,
                    usize::from(class > 0) + usize::from(view.playable().contains(card)),
                ));
            }
            if coarse(reading.queued) != coarse(old.queued) {
                features.add(
                    CARD_QUEUED.cell(2 * class + usize::from(reading.queued > old.queued), coarse(reading.queued)),
                );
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
}
