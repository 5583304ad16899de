//! What the readings of the partners say about a move, in sentences.

use super::{Assessment, Forecaster, HandForecast};
use crate::agent::Reason;
use crate::agent::explain::{in_sight, percent};
use crate::game::{Clue, Move, View, seat_name};
use crate::knowledge::Fact;

/// A smaller change in a probability is not worth a sentence.
const WORTH_SAYING: f32 = 0.1;

impl Assessment {
    pub fn explain(&self, view: &View, action: Move) -> Vec<Reason> {
        match action {
            Move::Play(index) => self.about_own_card(view, index.into(), Fact::Playable).into_iter().collect(),
            Move::Discard(index) => {
                let facts = [Fact::Critical, Fact::Playable].into_iter();
                facts.filter_map(|fact| self.about_own_card(view, index.into(), fact)).collect()
            }
            Move::Clue { to, clue } => self.about_clue(view, to.into(), clue),
            Move::PlayDeck => Vec::new(),
        }
    }

    /// For a clue under the conventions: the harm if its receiver is a stranger, as it is with probability `doubt`.
    pub fn warning(&self, view: &View, action: Move, doubt: f32) -> Option<Reason> {
        let Move::Clue { to, clue } = action else { return None };
        let [now, after] = self.forecasts(view, to.into(), clue);
        let chance = doubt * (after.misplays - now.misplays).min(1.0);
        let (receiver, odds) = (seat_name(to.into()), percent(chance.into()));
        let text =
            format!("{receiver} may not keep these conventions, and misplays after this clue with probability {odds}.");
        (chance >= WORTH_SAYING).then(|| Reason::believed(text, None))
    }

    fn about_own_card(&self, view: &View, index: usize, fact: Fact) -> Option<Reason> {
        let [counted, believed] = [&self.counted, &self.believed].map(|odds| odds.chance(index, fact.cards(view)));
        let (slot, what, odds) = (index + 1, fact.text(view.variant()), percent(believed.into()));
        let text = format!("As the partners' moves are read, slot {slot} is {what} with probability {odds}.");
        ((believed - counted).abs() >= WORTH_SAYING / 2.0).then(|| Reason::believed(text, None))
    }

    fn about_clue(&self, view: &View, to: usize, clue: Clue) -> Vec<Reason> {
        let forecaster = Forecaster::new(view, to, self.partner(view, to));
        let (now, after, receiver) = (forecaster.as_it_stands(), forecaster.after(clue), seat_name(to));
        let mut texts = Vec::new();
        for index in now.facts.all.iter() {
            let (face, slot) = (forecaster.faces[index], index + 1);
            let mut compare = |verb: &str, odds: fn(&HandForecast, usize) -> f32| {
                let [was, is] = [&now, &after].map(|forecast| odds(forecast, index));
                let (name, from, to) = (view.variant().card_name(face), percent(was.into()), percent(is.into()));
                let text = format!(
                    "The probability that {receiver} {verb} slot {slot}, the {name}, goes from {from} to {to}."
                );
                texts.extend(((is - was).abs() >= WORTH_SAYING).then_some(text));
            };
            compare(
                if after.played.contains(index) || view.playable().contains(face) { "plays" } else { "misplays" },
                |it, index| it.play[index],
            );
            if view.critical().contains(face) {
                compare("next discards", |it, index| it.discard[index]);
            }
        }
        if texts.is_empty() {
            texts.push(format!("As {receiver} is read, it only adds to what {receiver} knows."));
        }
        let seen = view.touches(to, clue).iter().filter_map(|index| in_sight(view, to, index));
        seen.chain(texts.into_iter().map(|text| Reason::believed(text, None))).collect()
    }
}
