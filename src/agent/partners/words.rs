//! How each partner is read, with odds and in words.

use super::h_group::HGroupReading;
use super::habits::{DiscardHabit, DiscardOdds, GambleHabit, GambleOdds};
use super::model::{ClueStyle, PartnerModel};
use super::reader::PartnerReader;
use crate::agent::identities::indicator;
use crate::agent::rules::{Focus, Signals};
use crate::game::{Card, CardSet, MAX_HAND, Phrase, View, who};
use crate::knowledge::Odds;

/// A less likely reading is left out.
const LEAST_LISTED: f32 = 0.001;
/// A habit is named once it has this share of its reading's probability.
const NAMED_SHARE: f32 = 0.7;
/// The weight of an identity that the conventions rule out, since even their keepers err.
const AGAINST_CONVENTIONS: f32 = 0.01;

/// Neither a bot nor a person is ever quite its model.
const LEAST_SLOPPINESS: f32 = 0.6;

/// One way in which a partner may play.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// An agent that plays this way, with the options that are likely; or `unknown`.
    pub model: String,
    pub probability: f64,
    pub text: Phrase,
}

/// What an agent makes of its partners.
#[derive(Clone, Debug, PartialEq)]
pub struct TableReading {
    /// Each other seat, in turn order, with its readings, likeliest first.
    pub partners: Vec<(usize, Vec<Reading>)>,
    /// For each own card, its identities and their probabilities given those readings.
    pub believed: Vec<Vec<(Card, f64)>>,
    /// How far the table strays from those readings: 0 if never, and 1 if as often as people do from `h-group`.
    pub sloppiness: f64,
}

impl TableReading {
    /// The probability that a partner plays as the model of this name does.
    pub fn odds_of(&self, seat: usize, model: &str) -> f64 {
        let readings = self.partners.iter().filter(|partner| partner.0 == seat).flat_map(|partner| &partner.1);
        readings.filter(|reading| reading.model == model).map(|reading| reading.probability).sum()
    }
}

/// The models of one name that take the same cards of a clue for plays.
struct ModelGroup {
    models: Vec<(PartnerModel, f32)>,
    total: f32,
    discards: DiscardOdds,
    gambles: GambleOdds,
}

impl PartnerReader {
    /// The own cards are `by_conventions` as partners of its own kind would mean them.
    pub fn table_reading(
        &self,
        view: &View,
        by_conventions: &[CardSet; MAX_HAND],
        as_h_group: &HGroupReading,
    ) -> TableReading {
        let (exact, assessment, own_kind) = (Odds::of(view), self.assess(view), self.natural(view));
        let (h_group, by_h_group) = (self.h_group(view), &as_h_group.believed(&self.counted));
        let level = as_h_group.notes.level.found();
        let strangers = (1.0 - own_kind - h_group).max(0.0);
        let believed = |index: usize| {
            let mut conventional = assessment.counted;
            conventional.weigh(index, &indicator(by_conventions[index]).map(|it| it.max(AGAINST_CONVENTIONS)));
            // The reader takes each card alone, so only its ratios are applied, to the exact odds.
            let weigh = |(card, odds): (Card, f64)| {
                let [counted, conventional, noted, read] =
                    [&assessment.counted, &conventional, by_h_group, &assessment.believed]
                        .map(|it| it.cards[index][card.index()]);
                let mixed = own_kind * conventional + h_group * noted + strangers * read;
                let ratio = mixed / counted.max(f32::MIN_POSITIVE);
                (card, odds * f64::from(ratio).max(1e-6))
            };
            let weighed: Vec<(Card, f64)> = exact.cards(index).map(weigh).collect();
            let total: f64 = weighed.iter().map(|(_, weight)| weight).sum();
            weighed.into_iter().map(|(card, weight)| (card, weight / total)).collect()
        };
        TableReading {
            partners: view.others(view.seat()).map(|seat| (seat, self.readings(seat, level))).collect(),
            believed: (0..view.own_hand().len()).map(believed).collect(),
            sloppiness: f64::from(
                h_group * as_h_group.sloppiness().max(f32::from(as_h_group.has_strayed) * LEAST_SLOPPINESS)
                    + strangers * LEAST_SLOPPINESS,
            ),
        }
    }

    fn readings(&self, seat: usize, level: Option<u8>) -> Vec<Reading> {
        let mut groups: Vec<ModelGroup> = Vec::new();
        for ((tracked, fit), &odds) in self.models.iter().zip(&self.partners[seat].fits).zip(&self.odds.seats[seat]) {
            let key = |model: &PartnerModel| (model.name, model.reading.focus);
            let place = groups.iter().position(|group| key(&group.models[0].0) == key(&tracked.model));
            let empty =
                ModelGroup { models: Vec::new(), total: 0.0, discards: DiscardOdds::NONE, gambles: GambleOdds::NONE };
            let group = match place {
                Some(place) => &mut groups[place],
                None => groups.push_mut(empty),
            };
            group.models.push((tracked.model, odds));
            group.total += odds;
            group.discards.add(&fit.shown.discards, odds);
            group.gambles.add(&fit.shown.gambles, odds);
        }
        groups.retain(|group| group.total >= LEAST_LISTED);
        groups.sort_by(|a, b| b.total.total_cmp(&a.total));
        let total: f64 = groups.iter().map(|group| f64::from(group.total)).sum();
        let reading = |group: &ModelGroup| {
            let (model, habits) = group.describe();
            let level =
                level.filter(|_| model == "h-group").map_or_else(String::new, |it| format!(", up to level {it}"));
            Reading {
                model,
                probability: f64::from(group.total) / total,
                text: format!("{} {habits}{level}.", who(seat)).into(),
            }
        };
        groups.iter().map(reading).collect()
    }
}

impl ModelGroup {
    fn mostly(&self, test: impl Fn(&PartnerModel) -> bool) -> bool {
        self.models.iter().filter(|(model, _)| test(model)).map(|(_, odds)| odds).sum::<f32>()
            >= NAMED_SHARE * self.total
    }

    /// An agent's name with options, and the rest of a sentence that starts with the seat.
    fn describe(&self) -> (String, String) {
        let first = &self.models[0].0;
        let (mut name, mut clauses) = (first.name.to_owned(), vec![way_with_clues(first)]);
        let mut say = |option: &str, clause| {
            name.extend((first.name == "rules").then(|| format!(":{option}")));
            clauses.extend(clause);
        };
        say(&format!("clue={}", <&str>::from(first.reading.focus)), None);
        if !first.is_stranger() {
            return (name, clauses.concat());
        }
        if first.style == ClueStyle::Signals && first.reading.focus != Focus::Literal {
            for (signals, clause) in [
                (Signals::Colours, "reads only colour clues that way"),
                (Signals::Ranks, "reads only rank clues that way"),
                (Signals::NotFives, "takes a 5 clue literally"),
            ] {
                if self.mostly(|model| model.reading.signals == signals) {
                    say(&format!("signals={}", <&str>::from(signals)), Some(clause));
                }
            }
            if self.mostly(|model| model.reading.is_blind()) {
                say("obey=blind", Some("obeys even when the card cannot be playable"));
            }
        }
        let habit = self.discards.likeliest();
        if self.discards.0[habit as usize] >= NAMED_SHARE * self.total {
            say(&format!("discard={}", <&str>::from(habit.rule())), Some(way_to_discard(habit)));
        }
        if self.mostly(|model| model.reading.warnings.is_some()) {
            say("warnings=on", Some("takes a rank clue on its next discard as a warning"));
        }
        let habit = self.gambles.likeliest();
        if self.gambles.0[habit as usize] >= NAMED_SHARE * self.total {
            clauses.extend(way_to_gamble(habit));
        }
        (name, clauses.join("; it "))
    }
}

fn way_with_clues(model: &PartnerModel) -> &'static str {
    match (model.style, model.reading.focus) {
        (ClueStyle::OwnKind, _) => "keeps the conventions of `epistemic`",
        (ClueStyle::HGroup, _) => "keeps the H-Group conventions that people play on hanab.live",
        (ClueStyle::Unknown, Focus::Literal) => "takes clues literally, and gives them at random",
        (ClueStyle::Unknown, _) => {
            "fits no model, so its clues are taken literally, and it may play any card that a clue touches"
        }
        (ClueStyle::News, _) if model.chatter > 0.5 => {
            "takes clues literally, and spends every token, on playable cards first"
        }
        (ClueStyle::News, _) => "takes clues literally, and tells the unknown half of a playable card",
        (ClueStyle::Loose, _) => "takes clues literally, and gives many that bring no play",
        (_, Focus::Literal) => "takes clues literally, and plays what they prove",
        (_, Focus::Newest) => "plays the newest card that a clue touches",
        (_, Focus::Oldest) => "plays the oldest card that a clue touches",
        (_, Focus::Possible) => "plays the newest touched card that could be playable",
        (_, Focus::Chop) => "plays its oldest unclued card if a clue touches it, and else the newest touched",
        (_, Focus::All) => "plays every card that a clue touches",
    }
}

fn way_to_discard(habit: DiscardHabit) -> &'static str {
    match habit {
        DiscardHabit::Chop => "discards its oldest unclued card",
        DiscardHabit::Oldest => "discards its oldest card, clued or not",
        DiscardHabit::Newest => "discards its newest unclued card",
        DiscardHabit::Trash | DiscardHabit::Useless => "discards the card that is likeliest to be trash",
        DiscardHabit::Random => "discards at random",
        DiscardHabit::Safest => "discards the card that is least likely to be missed",
    }
}

fn way_to_gamble(habit: GambleHabit) -> Option<&'static str> {
    match habit {
        GambleHabit::Never => None,
        GambleHabit::Late => Some("gambles in the last round"),
        GambleHabit::Desperate => Some("gambles in the last round, even the last life"),
        GambleHabit::Sure | GambleHabit::Likely => Some("gambles a spare life at good odds"),
        GambleHabit::Bold => Some("gambles a spare life at even odds"),
        GambleHabit::Reckless => Some("gambles any life at poor odds"),
    }
}
