//! The mover's plays and discards.

use arrayvec::ArrayVec;

use super::Appraisal;
use super::layout::*;
use super::other_hands::costs;
use crate::agent::cards::{lowest_rank, predecessors};
use crate::agent::conventions::learnt::{COARSE, GRADES, HandWorkings, LearntNotes, bits, coarse, grade, greatest};
use crate::agent::identities::{PerIdentity, dot, indicator};
use crate::agent::scoring::MoveFeatures;
use crate::agent::scoring::ending::LastDraws;
use crate::agent::scoring::forecast::Forecast;
use crate::game::{Card, CardSet, MAX_HAND, Move, RANKS, SlotSet, View};
use crate::knowledge::Copies;

/// The chances of one of the mover's cards.
pub struct OwnOdds {
    pub playable: f32,
    pub trash: f32,
    /// Of losing a last copy or a playable card.
    pub loss: f32,
    /// The points that losing it costs.
    pub cost: f32,
    /// That it is playable and that it is trash, by counting alone.
    pub counted: [f32; 2],
    /// The identity that it probably has, if any.
    pub likely: CardSet,
    odds: PerIdentity,
}

impl OwnOdds {
    #[inline(always)]
    pub fn of_hand(notes: &LearntNotes, view: &View) -> ArrayVec<OwnOdds, MAX_HAND> {
        let (unseen, odds) = (Copies::new(&view.unseen()), notes.hand_odds(view.seat(), &view.unseen()));
        let [playable, trash, critical] = [view.playable(), view.trash(), view.critical()].map(indicator);
        let costs = costs(view, view.others(view.seat()).flat_map(|seat| view.cards(seat)).map(|it| it.1).collect());
        let mut hand = ArrayVec::new();
        for (&id, &odds) in view.own_hand().iter().zip(&odds) {
            let (playable, trash, allowed) = (dot(&odds, &playable), dot(&odds, &trash), view.possible(id));
            let counted = |cards| unseen.count(allowed & cards) as f32 / unseen.count(allowed).max(1) as f32;
            hand.push(OwnOdds {
                playable,
                trash,
                loss: dot(&odds, &critical) + 0.3 * playable + 0.1 * (1.0 - trash),
                cost: dot(&odds, &costs),
                counted: [counted(view.playable()), counted(view.trash())],
                likely: CardSet((0..32).fold(0, |bits, it| bits | u32::from(odds[it] > 0.55) << it)),
                odds,
            });
        }
        hand
    }

    #[inline(always)]
    fn chance(&self, cards: CardSet) -> f32 {
        dot(&self.odds, &indicator(cards))
    }

    fn likeliest(&self, among: CardSet) -> Option<Card> {
        among.iter().max_by(|one, other| self.odds[one.index()].total_cmp(&self.odds[other.index()]))
    }
}

/// The kinds of move with an own card.
const PLAY: usize = 0;
const DISCARD: usize = 1;

impl Appraisal<'_> {
    #[inline(always)]
    pub(super) fn offer_own_cards(&self, legal: &[Move], workings: &mut HandWorkings, features: &mut MoveFeatures) {
        let (Appraisal { view, own, .. }, hand) = (self, &self.notes.hands[self.view.seat()]);
        let best = [
            greatest(own, |it| it.playable),
            greatest(own, |it| it.counted[0]),
            greatest(own, |it| -it.loss),
            (SlotSet::all(own.len()) - view.touched(view.seat())).oldest().unwrap_or(MAX_HAND),
            greatest(own, |it| -it.cost),
            greatest(hand, |it| it.next_play),
            greatest(hand, |it| it.chop),
        ];
        for &action in legal {
            let (kind, index) = match action {
                Move::Play(index) => (PLAY, usize::from(index)),
                Move::Discard(index) => (DISCARD, usize::from(index)),
                Move::Clue { .. } => continue,
                Move::PlayDeck => {
                    self.offer(action, 4, features);
                    continue;
                }
            };
            self.offer(action, kind, features);
            let ranks = best.map(|best| best == index);
            self.add_own_card(kind, index, ranks, features);
            // Looking ahead is slow, so it is kept for the moves that are likely to be made.
            let is_cheapest = ranks[4];
            if kind == DISCARD {
                LastDraws::foresee(self.last_draws.as_ref(), |it| it.discard(CardSet::EMPTY), |it| features.add(it));
                let face = is_cheapest.then(|| own[index].likeliest(view.variant().cards())).flatten();
                face.into_iter().for_each(|face| self.add_sequel(action, (kind, index), face, workings, features));
            } else if own[index].playable > 0.1
                && let Some(face) = own[index].likeliest(view.playable())
            {
                let play = |forecast: Forecast| forecast.play(CardSet::of(face));
                LastDraws::foresee(self.last_draws.as_ref(), play, |it| features.add(it));
                if own[index].playable > 0.45 {
                    self.add_sequel(action, (kind, index), face, workings, features);
                }
            }
        }
    }

    #[inline(always)]
    fn add_own_card(&self, kind: usize, index: usize, ranks: [bool; 7], features: &mut MoveFeatures) {
        let (Appraisal { view, faces, .. }, [best @ .., is_cheapest, is_next, is_chop]) = (self, ranks);
        let (card, reading, id) = (&self.own[index], &self.notes.hands[view.seat()][index], view.own_hand()[index]);
        let (allowed, is_touched, lives) = (view.possible(id), view.is_touched(id), view.lives_left().clamp(1, 3) - 1);
        // Bots tell what their clues prove from what counting does, and both from what is only likely.
        let counted = |cards: CardSet, chance: f32| match chance {
            _ if allowed.is_subset(cards) => GRADES + 1,
            1.0 => GRADES,
            0.0 => 0,
            _ => grade(chance).max(1),
        };
        let knows_suit = allowed.suits().count() == 1;
        let rank = if allowed.rank_bits().is_power_of_two() { lowest_rank(allowed) } else { RANKS };
        let before = |cards| coarse(card.chance(predecessors(cards) & view.playable()));
        for feature in [
            SLOT.cell(2 * kind + usize::from(is_touched), index),
            PLAYABLE.cell(3 * kind + lives, grade(card.playable)),
            COUNTED_PLAYABLE.cell(3 * kind + lives, counted(view.playable(), card.counted[0])),
            TRASH.cell(kind, grade(card.trash)),
            COUNTED_TRASH.cell(kind, counted(view.trash(), card.counted[1])),
            CRITICAL.cell(kind, grade(card.chance(view.critical() - view.playable().only_if(kind == PLAY)))),
            NEXT_PLAY.cell(2 * kind + usize::from(is_next), grade(reading.next_play)),
            QUEUED.cell(kind, grade(reading.queued)),
            CHOP.cell(2 * kind + usize::from(is_chop), grade(reading.chop)),
            KNOWN.cell(4 * kind + 2 * usize::from(knows_suit) + usize::from(is_touched), rank),
            BEST_OF_HAND.cell(kind, bits(best)),
            UNBLOCKS.cell(kind, before(faces.in_sight)),
            DOUBLES.cell(kind, coarse(card.chance([faces.called, faces.in_sight][kind] - view.trash()))),
            COST.cell(2 * kind + usize::from(is_cheapest), cost_grade(card.cost)),
        ] {
            features.add(feature);
        }
        if kind == PLAY {
            let rank = card.likeliest(view.playable()).map_or(0, |face| face.rank() - 1);
            features.add(PLAYED_RANK.cell(rank, coarse(card.playable)));
            features.add(LEADS_ON.cell(before(faces.touched), before(faces.called)));
            let stage = view.turns_left().map_or(1 + view.deck_left().min(2), |turns| usize::from(turns > 1));
            if view.deck_left() < 4 {
                features.add(LATE_PLAY.cell(3 * stage + lives, grade(card.counted[0].max(card.playable))));
            }
        }
    }

    /// What the next seat would make of the move, were the card `face`.
    fn add_sequel(
        &self,
        action: Move,
        (kind, index): (usize, usize),
        face: Card,
        workings: &mut HandWorkings,
        features: &mut MoveFeatures,
    ) {
        let (mut state, (next, before)) = (self.view.to_state(), &self.others[0]);
        state.suppose(self.view.own_hand()[index], face);
        let Some(event) = state.apply(action).ok().filter(|_| !state.table().is_over()) else { return };
        let hand = self.notes.after_card(self.reader, &event, state.table(), workings);
        let after = self.faces.prospects(*next, &hand, state.table().playable());
        features.add(THEN_GOOD.cell(COARSE * kind + coarse(before.good), grade(after.good)));
        features.add(THEN_BAD.cell(COARSE * kind + coarse(before.bad), grade(after.bad)));
        features.add(THEN_COST.cell(THEN_COST.columns * kind + cost_grade(before.cost), cost_grade(after.cost)));
    }
}
