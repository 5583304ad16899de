//! A bot's habits in sentences. Each gives its count, and names a habit only if the count leaves no doubt.

use super::behaviour::{Behaviour, Counter};
use crate::stats::{Estimate, wilson};

/// Fewer cases show no habit.
const FEWEST_CASES: u64 = 20;
/// The share above which something is a habit, and that below which it is none. The whole interval must be beyond it.
const HABIT: f64 = 0.7;
const RARE: f64 = 0.1;

#[derive(Clone, Copy)]
struct Frequency {
    count: u64,
    cases: u64,
    share: Estimate,
}

impl Frequency {
    fn is_habit(self) -> bool {
        self.share.low >= HABIT
    }

    fn is_rare(self) -> bool {
        self.share.high <= RARE
    }
}

impl std::fmt::Display for Frequency {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {}", self.count, self.cases)
    }
}

impl Behaviour {
    /// How it reads clues and chooses discards.
    pub fn habits(&self) -> Vec<String> {
        let blind = self.frequency(Counter::BlindPlays, Counter::Plays).filter(|it| it.share.low > RARE / 2.0);
        // A bot that plays without any clue also plays after one, and obeys nothing by that.
        let reading = if blind.is_some_and(|it| it.share.value > 2.0 * RARE) { None } else { self.way_with_clues() };
        let blind = blind.map(|it| format!("It gambles on cards that no clue touched: in {it} plays."));
        [reading, blind, self.way_to_discard()].into_iter().flatten().collect()
    }

    fn frequency(&self, part: Counter, whole: Counter) -> Option<Frequency> {
        let (count, cases) = (self[part], self[whole]);
        (cases >= FEWEST_CASES).then(|| Frequency { count, cases, share: wilson(count as f64 / cases as f64, cases) })
    }

    fn way_with_clues(&self) -> Option<String> {
        let colours = self.frequency(Counter::ColoursObeyed, Counter::OpenColours)?;
        let ranks = self.frequency(Counter::RanksObeyed, Counter::OpenRanks)?;
        let reading = match [colours, ranks].map(|it| (it.is_habit(), it.is_rare())) {
            [(_, true), (_, true)] => "It takes clues literally. ",
            [(true, _), (true, _)] => "It takes both kinds of clue as orders to play. ",
            [(true, _), (_, true)] => "It takes only colour clues as orders to play. ",
            [(_, true), (true, _)] => "It takes only rank clues as orders to play. ",
            _ => "",
        };
        let choice = [(Counter::NewestChosen, "newest"), (Counter::OldestChosen, "oldest")].into_iter().find_map(
            |(part, card)| {
                let chosen =
                    self.frequency(part, Counter::Choices).filter(|it| it.is_habit() && !reading.is_empty())?;
                Some(format!(" Of several newly touched cards, it plays the {card}: in {chosen} cases."))
            },
        );
        Some(format!(
            "{reading}Where the odds alone are poor, it plays a touched card straight after {colours} colour clues and \
             {ranks} rank clues.{}",
            choice.unwrap_or_default()
        ))
    }

    fn way_to_discard(&self) -> Option<String> {
        let of = |part| self.frequency(part, Counter::FreeDiscards);
        let ways = [
            (of(Counter::OfNewestUnclued)?, "its newest unclued card"),
            (of(Counter::OfOldest)?, "its oldest card, clued or not"),
            (of(Counter::OfChop)?, "its oldest unclued card"),
        ];
        let (most, card) = ways.into_iter().max_by_key(|way| way.0.count)?;
        (most.share.low >= 1.0 - RARE).then(|| format!("With no proved trash, it discards {card}: in {most} cases."))
    }
}
