//! What costs a bot most, in sentences for its author.

use serde::Serialize;

use super::behaviour::Counter;
use super::{Analysis, BotAnalysis, ErrorKind, LineupLosses, ratio};
use crate::arena::tournament::{Pairing, Results, Schedule};
use crate::text::percent;

/// Smaller losses are not worth a sentence.
const LEAST_POINTS: f64 = 0.1;
/// Nor are rarer habits.
const LEAST_SHARE: f64 = 0.02;

/// One cause of lost points.
#[derive(Clone, Debug, Serialize)]
pub struct Weakness {
    /// Points a game, over the bot's ranked line-ups.
    pub points: f64,
    pub text: String,
}

/// A bot's ranked line-ups.
struct BotGames<'a> {
    schedule: &'a Schedule,
    bot: usize,
    counted: &'a BotAnalysis,
    lineups: Vec<(Pairing, &'a LineupLosses)>,
    /// The games that count for its rank, its forfeits too.
    games: f64,
}

impl Analysis {
    /// Costliest first, and last what the bot can hardly change. A bot that is not ranked has none.
    pub fn findings(&self, schedule: &Schedule, results: &Results, bot: usize) -> Vec<Weakness> {
        let name = &schedule.roster.bots[bot].name;
        let Some(standing) = results.standings.iter().find(|it| it.bot == *name && it.figures.games > 0) else {
            return Vec::new();
        };
        let all = schedule.lineups.iter().copied().zip(&self.lineups);
        let lineups = Vec::from_iter(all.filter(|(lineup, _)| lineup.ranked && lineup.bot() == bot));
        let games = lineups.iter().map(|it| it.1.games).sum::<u64>() + u64::from(standing.forfeits);
        let games = BotGames { schedule, bot, counted: &self.bots[bot], lineups, games: games as f64 };
        let mut findings = vec![
            games.forfeits(standing.forfeits),
            games.misread_clues(),
            games.gambles(),
            games.misleading_clues(),
            games.own_discards(),
            games.partners_discards(),
            games.time(),
        ];
        findings.sort_by(|one, other| other.points.total_cmp(&one.points));
        findings.push(games.partners_misplays());
        findings.retain(|finding| finding.points >= LEAST_POINTS);
        findings
    }
}

impl BotGames<'_> {
    /// `lost` sums a line-up's points. It is told which of its seats hold the bot, and which do not.
    fn finding(
        &self,
        lost: impl Fn(&LineupLosses, &[usize], &[usize]) -> f64,
        sentences: &[Option<String>],
    ) -> Weakness {
        let of_lineup = |&(lineup, losses): &(Pairing, &LineupLosses)| {
            let (own, others): (Vec<_>, Vec<_>) =
                (0..losses.seats.len()).partition(|&it| lineup.seated(it) == self.bot);
            (lineup, lost(losses, &own, &others), losses.games)
        };
        let sums = Vec::from_iter(self.lineups.iter().map(of_lineup));
        let points = sums.iter().map(|sum| sum.1).sum::<f64>() / self.games;
        let means = sums.iter().map(|&(lineup, sum, games)| (lineup, sum / games.max(1) as f64));
        let worst = means.max_by(|one, other| one.1.total_cmp(&other.1)).filter(|worst| worst.1 > 1.5 * points);
        let worst = worst.filter(|_| sums.len() > 1).map(|(lineup, mean)| {
            format!("It is worst beside {}, at {mean:.1} points.", self.schedule.roster.partner_label(lineup))
        });
        let text = Vec::from_iter(sentences.iter().chain([&worst]).flatten().map(String::as_str)).join(" ");
        Weakness { points, text }
    }

    fn habit(&self, part: Counter, whole: Counter, words: &str) -> Option<String> {
        let share = self.counted.behaviour.share(part, whole).filter(|&share| share >= LEAST_SHARE)?;
        Some(words.replace("{}", &percent(share)))
    }

    fn proved(&self, kind: ErrorKind, words: &str) -> Option<String> {
        let count = self.counted.errors.count(kind);
        let moves = ratio(self.counted.behaviour.moves(), count)?;
        Some(format!("Once in {moves:.0} moves it {words}, as its own clues and the cards in sight proved."))
    }

    fn forfeits(&self, forfeits: u32) -> Weakness {
        let points = f64::from(forfeits) * self.schedule.roster.rules.variant.max_score() as f64 / self.games;
        let first = self.counted.forfeits.iter().find_map(|(_, played)| played.forfeit());
        let first = first.map(|forfeit| format!(" The first: {}.", forfeit.detail)).unwrap_or_default();
        Weakness {
            points,
            text: format!("It forfeits {} of its games.{first}", percent(f64::from(forfeits) / self.games)),
        }
    }

    fn misread_clues(&self) -> Weakness {
        let lost = |losses: &LineupLosses, own: &[usize], _: &[usize]| {
            own.iter()
                .map(|&seat| losses.seats[seat].misplay_points() - losses.seats[seat].misplay_points_after(None))
                .sum()
        };
        let advice = "It misplays cards that a clue touched. Not every clue says to play: trust fewer, above all on the last life.";
        self.finding(lost, &[Some(advice.to_owned()), self.proved(ErrorKind::Misplay, "plays a card that cannot play")])
    }

    fn gambles(&self) -> Weakness {
        let lost = |losses: &LineupLosses, own: &[usize], _: &[usize]| {
            own.iter().map(|&seat| losses.seats[seat].misplay_points_after(None)).sum()
        };
        let advice = "It misplays cards that no clue touched. Discard or give a clue where the odds are poor.";
        self.finding(
            lost,
            &[Some(advice.to_owned()), self.habit(Counter::BlindPlays, Counter::Plays, "{} of its plays are blind.")],
        )
    }

    fn misleading_clues(&self) -> Weakness {
        let advice = "Partners misplay cards that it clued. Many take a clue as an order to play, so touch playable cards first.";
        let habit = self.habit(Counter::CluesWithoutPlay, Counter::Clues, "{} of its clues touch no playable card.");
        self.finding(after_its_clues, &[Some(advice.to_owned()), habit])
    }

    fn partners_misplays(&self) -> Weakness {
        let lost = |losses: &LineupLosses, own: &[usize], others: &[usize]| {
            let all: f64 = others.iter().map(|&seat| losses.seats[seat].misplay_points()).sum();
            all - after_its_clues(losses, own, others)
        };
        let advice = "Partners misplay cards that it did not clue. It can only give them safer plays to make.";
        self.finding(lost, &[Some(advice.to_owned())])
    }

    fn own_discards(&self) -> Weakness {
        let lost = |losses: &LineupLosses, own: &[usize], _: &[usize]| {
            own.iter().map(|&seat| losses.seats[seat].discard_points()).sum()
        };
        self.finding(
            lost,
            &[
                Some("It discards last copies.".to_owned()),
                self.habit(
                    Counter::OfClued,
                    Counter::FreeDiscards,
                    "{} of its risky discards are of clued cards; keep those.",
                ),
                self.proved(ErrorKind::CriticalDiscard, "discards a last copy"),
            ],
        )
    }

    fn partners_discards(&self) -> Weakness {
        let lost = |losses: &LineupLosses, _: &[usize], others: &[usize]| {
            others.iter().map(|&seat| losses.seats[seat].discard_points()).sum()
        };
        let advice = "Partners discard last copies that it can see. Warn them, or give them a play to make instead.";
        self.finding(lost, &[Some(advice.to_owned())])
    }

    fn time(&self) -> Weakness {
        self.finding(
            |losses, _, _| losses.deck_points(),
            &[
                Some("The deck runs out with cards still to play, so too few turns bring a play.".to_owned()),
                self.habit(
                    Counter::ProvedPlaysPassed,
                    Counter::ProvedPlays,
                    "When clues prove a play, it discards {} of the time.",
                ),
                self.habit(Counter::IdleClues, Counter::Clues, "{} of its clues tell nothing new."),
                self.habit(Counter::CluesWithoutPlay, Counter::Clues, "{} of its clues touch no playable card."),
            ],
        )
    }
}

fn after_its_clues(losses: &LineupLosses, own: &[usize], others: &[usize]) -> f64 {
    let of_seat = |&seat: &usize| own.iter().map(move |&giver| losses.seats[seat].misplay_points_after(Some(giver)));
    others.iter().flat_map(of_seat).sum()
}
