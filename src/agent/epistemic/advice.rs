//! What `epistemic` says of its moves, of the cards and of its partners.

use std::borrow::Cow;

use super::Mixture;
use crate::agent::conventions::Conventions;
use crate::agent::conventions::natural::PrivateBeliefs;
use crate::agent::explain::{by_odds, percent};
use crate::agent::identities::indicator;
use crate::agent::partners::strangers::adapter;
use crate::agent::partners::{HandOdds, Kind, Prior, TableReading, readings, sloppiness, told_reading};
use crate::agent::scoring::rank_by_gaps;
use crate::agent::{Candidate, Explainer, HeldNotes, RankedMove, Reason, Stance};
use crate::game::{Move, SplitMix, View, who};

/// A smaller chance of a misplay is not worth a warning.
const WORTH_SAYING: f32 = 0.1;
/// The weight of an identity that the conventions rule out, since even their keepers err.
const AGAINST_CONVENTIONS: f32 = 0.01;
/// Neither a bot nor a person is ever quite as it is read.
const LEAST_SLOPPINESS: f32 = 0.6;

impl Mixture {
    /// Itself with an impression of its partners, even if it is sure of them.
    pub(super) fn watchful(&self, view: &View) -> Cow<'_, Mixture> {
        let mut watchful = Cow::Borrowed(self);
        if self.watch.is_none() {
            watchful.to_mut().watch_again(view);
        }
        watchful
    }

    /// For a clue under the conventions: the harm if its receiver is a stranger.
    fn warning(&self, view: &View, action: Move) -> Option<Reason> {
        let (Move::Clue { to, .. }, (doubt, impression)) = (action, self.doubt(view)?) else { return None };
        let chance = doubt * impression.response().misplays_after(view, action).min(1.0);
        let (receiver, odds) = (who(to.into()), percent(chance.into()));
        let text =
            format!("{receiver} may not keep these conventions, and misplays after this clue with probability {odds}.");
        (chance >= WORTH_SAYING).then(|| Reason::opinion(Stance::Against, text))
    }
}

impl Explainer for Mixture {
    fn candidates(&self, view: &View, _rng: &mut SplitMix) -> Vec<Candidate> {
        Candidate::from_scores(view, self.scored_moves(view))
    }

    fn rank(&self, view: &View, rng: &mut SplitMix) -> Vec<RankedMove> {
        let manner = self.manner(view);
        if let (Kind::Stranger, Some(watch)) = (manner, &self.watch) {
            return watch.impression.response().rank(view, rng);
        }
        let (counted, h_group) =
            (HandOdds::by_counting(view), self.h_group.as_ref().filter(|_| manner == Kind::HGroup));
        let h_group = h_group.map(|reading| (reading, self.as_h_group(view).0, reading.believed(&counted)));
        rank_by_gaps(view, self.candidates(view, rng), |action| {
            let mut reasons = match &h_group {
                Some((reading, policy, believed)) => {
                    let distrust =
                        policy.notes.as_ref().and_then(|trusted| reading.notes.why_distrusted(trusted, action));
                    [policy.explain(view, action), Vec::from_iter(distrust), by_odds(view, &counted, believed, action)]
                        .concat()
                }
                None => self.natural.0.explain(view, action),
            };
            reasons.extend(self.warning(view, action));
            reasons
        })
    }

    fn notes(&self, view: &View, holder: usize) -> HeldNotes {
        match (self.manner(view), &self.watch) {
            (Kind::Stranger, Some(watch)) => watch.impression.response().notes(view, holder),
            (Kind::Natural, _) => self.natural.notes(view, holder),
            _ => self.as_h_group(view).notes(view, holder),
        }
    }

    fn reading(&self, view: &View) -> Option<TableReading> {
        let watchful = self.watchful(view);
        let (impression, as_h_group) = (&watchful.watch.as_ref()?.impression, watchful.h_group.as_ref()?);
        let [natural, h_group] = [Kind::Natural, Kind::HGroup].map(|kind| self.odds(view, kind));
        let (counted, strangers) = (HandOdds::by_counting(view), (1.0 - natural - h_group).max(0.0));
        let mut by_conventions = counted;
        if view.players() == 2 {
            let beliefs = PrivateBeliefs::new(&self.natural.0, view).believed;
            (0..counted.held)
                .for_each(|it| by_conventions.weigh(it, &indicator(beliefs[it]).map(|it| it.max(AGAINST_CONVENTIONS))));
        }
        let parts = [
            (natural, by_conventions),
            (h_group, as_h_group.believed(&counted)),
            (strangers, impression.own_odds(view)),
        ];
        let mixed =
            |index: usize, identity: usize| parts.iter().map(|(share, odds)| share * odds.cards[index][identity]).sum();
        let cards = std::array::from_fn(|index| std::array::from_fn(|identity| mixed(index, identity)));
        let of_seat = |seat: usize| match &self.told[seat] {
            Some(partner) if Kind::of(partner, view.players()) == Kind::Stranger => told_reading(seat, partner),
            _ => {
                readings(seat, self.odds[seat], &impression.own_habits(adapter(), seat), as_h_group.notes.level.found())
            }
        };
        let of_people = as_h_group.sloppiness().max(f32::from(as_h_group.has_strayed) * LEAST_SLOPPINESS);
        let of_strangers = sloppiness(impression.odd_moves.into(), impression.moves.into()).max(LEAST_SLOPPINESS);
        let of_doubters = natural * f32::from(self.may_be_doubted(view));
        Some(TableReading {
            partners: view.others(view.seat()).map(|seat| (seat, of_seat(seat))).collect(),
            believed: HandOdds { cards, ..counted }.listed(view),
            sloppiness: (h_group * of_people + strangers * of_strangers).max(of_doubters).into(),
            prior: Some(Prior::of(impression, [natural, h_group, strangers])),
        })
    }
}
