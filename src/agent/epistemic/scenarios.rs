//! The tables that a search plays out: one for each kind of partner, as often as the odds say.

use super::mixture::{FOREIGN_GAP, Mixture, SURE};
use crate::agent::lineup::Policies;
use crate::agent::partners::{HandOdds, Kind};
use crate::agent::random::Random;
use crate::agent::search::{H_GROUP, PEOPLE, Scenario, SearchGuide};
use crate::game::{Rules, SplitMix, Variant, View};

/// The odds above which a search plays out one kind alone.
const SURE_FOR_SEARCH: f32 = 0.9;
/// From these odds until it is sure, a search keeps this close to the network's best, or they would take it for a stranger.
const UNPROVEN: f32 = 0.2;
const UNPROVEN_GAP: f64 = 0.5;

/// The critics know too little of other games than the standard one.
fn can_judge(view: &View) -> bool {
    let essentials = |it: &Rules| (it.hand_size, it.max_clue_tokens, it.lives, it.keep_score);
    view.variant().is_like_standard()
        && essentials(view.rules()) == essentials(&Rules::new(Variant::Standard, view.rules().players))
}

impl Mixture {
    fn natural_table(&self, view: &View) -> Scenario {
        let mut natural = self.natural;
        natural.0.is_wary = self.may_be_doubted(view);
        // The critic has seen only partners that trust each other.
        Scenario { can_judge: can_judge(view) && !natural.0.is_wary, ..Scenario::self_play(&natural) }
    }

    /// Each partner's copy goes through the game again, in each world.
    fn h_group_table(&self, view: &View) -> Scenario {
        let policies = Policies::BySeat(vec![Box::new(self.as_h_group(view)); view.players()]);
        let params = Some(if self.is_advising() { &PEOPLE } else { &H_GROUP });
        let hand_weights = self.h_group.as_ref().map(|reading| reading.hand_weights(&HandOdds::by_counting(view)));
        Scenario { policies, hand_weights, can_judge: can_judge(view), params, ..Scenario::self_play(&Random) }
    }

    /// The search puts the partners that it is told of in place of their imitations, and can then trust its games more.
    fn strangers_table(&self, view: &View, rng: &mut SplitMix) -> Option<Scenario> {
        let table = self.watch.as_ref()?.impression.response().scenarios(view, 1, rng).pop()?;
        let is_told = view.others(view.seat()).all(|seat| self.told[seat].is_some());
        let resembled = std::array::from_fn(|seat| seat != view.seat());
        Some(Scenario { can_judge: can_judge(view), resembled, params: table.params.filter(|_| !is_told), ..table })
    }
}

impl SearchGuide for Mixture {
    fn scenarios(&self, view: &View, count: usize, rng: &mut SplitMix) -> Vec<Scenario> {
        let share = |kind| match self.odds(view, kind) {
            SURE_FOR_SEARCH.. => count,
            odds if odds > 1.0 - SURE_FOR_SEARCH => (odds * count as f32).round() as usize,
            _ => 0,
        };
        let natural = share(Kind::Natural);
        let h_group = share(Kind::HGroup).min(count - natural);
        let strangers = count - natural - h_group;
        let tables = [
            (natural > 0).then(|| (natural, self.natural_table(view))),
            (h_group > 0).then(|| (h_group, self.h_group_table(view))),
            (strangers > 0).then(|| Some((strangers, self.strangers_table(view, rng)?))).flatten(),
        ];
        tables.into_iter().flatten().map(|(share, table)| Scenario { share, ..table }).collect()
    }

    fn leeway(&self, view: &View) -> f64 {
        // They know about as much of it as it does of them.
        let own = Kind::own(view.players());
        match self.manner(view) {
            manner if manner == own && (UNPROVEN..SURE).contains(&self.odds(view, own)) => UNPROVEN_GAP,
            Kind::HGroup => FOREIGN_GAP,
            _ => f64::INFINITY,
        }
    }

    fn remembers_hands(&self) -> bool {
        true
    }
}
