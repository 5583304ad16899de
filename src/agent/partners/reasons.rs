//! What the readings of the partners say about a move, in sentences.

use super::{Assessment, Forecaster, HandForecast};
use crate::agent::cards::prefer;
use crate::agent::explain::{believes, by_odds, in_sight, mover_knows, percent};
use crate::agent::rules::HandFacts;
use crate::agent::{CardNote, HeldNotes, Reason, Stance};
use crate::game::{Clue, Move, View, who};
use crate::knowledge::Fact;

/// A smaller change in a probability is not worth a sentence.
const WORTH_SAYING: f32 = 0.1;
/// The odds from which a card is believed playable.
const BELIEVED: f32 = 0.75;

impl Assessment {
    /// Strangers' clues say no more than that a card plays.
    pub fn notes(&self, view: &View, holder: usize) -> HeldNotes {
        let odds = |index: usize| {
            if holder == view.seat() {
                return self.believed.chance(index, view.playable());
            }
            let (facts, readings) = (HandFacts::new(view, holder), &self.partner(view, holder).readings);
            let playing =
                readings.iter().filter(|it| !it.is_feared && it.reading.plays(&facts, it.marks).contains(index));
            playing.map(|it| it.weight).sum()
        };
        CardNote::of_hand(view, holder, |index, clues| match odds(index) >= BELIEVED {
            true => prefer(clues, view.playable()),
            false => clues,
        })
    }

    pub fn explain(&self, view: &View, action: Move) -> Vec<Reason> {
        match action {
            Move::Clue { to, clue } => self.about_clue(view, to.into(), clue),
            _ => by_odds(view, &self.counted, &self.believed, action),
        }
    }

    /// For a clue under the conventions: the harm if its receiver is a stranger, as it is with probability `doubt`.
    pub fn warning(&self, view: &View, action: Move, doubt: f32) -> Option<Reason> {
        let Move::Clue { to, clue } = action else { return None };
        let [now, after] = self.forecasts(view, to.into(), clue);
        let chance = doubt * (after.misplays - now.misplays).min(1.0);
        let (receiver, odds) = (who(to.into()), percent(chance.into()));
        let text =
            format!("{receiver} may not keep these conventions, and misplays after this clue with probability {odds}.");
        (chance >= WORTH_SAYING).then(|| Reason::opinion(Stance::Against, text))
    }

    fn about_clue(&self, view: &View, to: usize, clue: Clue) -> Vec<Reason> {
        let (forecaster, variant) = (Forecaster::new(view, to, self.partner(view, to)), view.variant());
        let (now, after, receiver) = (forecaster.as_it_stands(), forecaster.after(clue), who(to));
        let mut reasons = Vec::new();
        for index in now.facts.all.iter() {
            let (face, slot) = (forecaster.faces[index], view.slot(to, index));
            let seen = mover_knows(view, Fact::Is(face), to, index);
            let compare = |verb: &str, is_good: bool, odds: fn(&HandForecast, usize) -> f32| {
                let [was, is] = [&now, &after].map(|forecast| odds(forecast, index));
                let (name, from, to) = (variant.card_name(face), percent(was.into()), percent(is.into()));
                let way = if is > was { "rises" } else { "falls" };
                let text =
                    format!("The probability that {receiver} {verb} {slot}, the {name}, {way} from {from} to {to}.");
                let reason = Reason::believed(text, seen.clone()).taking(Stance::for_if(is_good == (is > was)));
                ((is - was).abs() >= WORTH_SAYING).then_some(reason)
            };
            let plays = after.played.contains(index) || view.playable().contains(face);
            let play = compare(if plays { "plays" } else { "misplays" }, plays, |it, index| it.play[index]);
            reasons.extend(play.map(|reason| {
                let (action, sign) =
                    (Move::Clue { to: to as u8, clue }, if after.play[index] >= BELIEVED { "" } else { "!" });
                let (believes, atom) = (believes(view, to, None), Fact::Playable.formula(variant, to, index));
                let formula = Some(format!("[{}] {sign}{believes} {atom}", action.text(variant)));
                Reason { formula, ..reason }.or_else(seen.clone())
            }));
            let discard = compare("next discards", false, |it, index| it.discard[index]);
            reasons.extend(discard.filter(|_| view.critical().contains(face)));
        }
        if reasons.iter().all(|reason| reason.stance == Stance::Against) {
            let text = format!("It adds to what {receiver} knows, and passes the turn without drawing a card.");
            reasons.push(Reason::opinion(Stance::For, text));
        }
        reasons.extend(view.touches(to, clue).iter().filter_map(|index| in_sight(view, to, index)));
        reasons
    }
}
