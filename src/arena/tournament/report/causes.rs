//! The analysis as tables and as JSON.

use serde_json::{Map, Value, json};
use strum::VariantArray;

use super::table::{TextTable, or_dash};
use super::{Report, TournamentState};
use crate::arena::tournament::analysis::{ErrorKind, LineupLosses, SeatLosses};
use crate::arena::tournament::findings::{FaultyTurn, Weakness};
use crate::arena::tournament::{Pairing, Played};
use crate::game::{Game, Move};
use crate::knowledge::{Known, proved_error};
use crate::stats::{Estimate, wilson};
use crate::text::percent;

/// A proved error, with the game up to it.
pub(super) struct ShownError<'a> {
    pub played: &'a Played,
    pub before: Game,
    pub action: Move,
    pub proof: Known,
}

pub(super) const CAUSES: [&str; 5] =
    ["Own misplays", "Partners' misplays", "Own discards", "Partners' discards", "Deck"];

/// Points a game, in the order of [`CAUSES`].
pub(super) fn causes(lineup: Pairing, losses: &LineupLosses) -> [f64; 5] {
    let sum = |own: bool, points: fn(&SeatLosses) -> f64| {
        let seats = losses.seats.iter().enumerate().filter(|&(seat, _)| (lineup.seated(seat) == lineup.bot()) == own);
        seats.map(|(_, lost)| points(lost)).fold(0.0, |sum, points| sum + points)
    };
    let (misplays, discards) = (SeatLosses::misplay_points, SeatLosses::discard_points);
    [sum(true, misplays), sum(false, misplays), sum(true, discards), sum(false, discards), losses.deck_points()]
        .map(|sum| losses.a_game(sum))
}

impl Report<'_> {
    /// The bots that get a section: the ranked ones, best first, and then the other outside bots.
    pub(super) fn subjects(&self) -> Vec<usize> {
        let bots = &self.schedule.roster.bots;
        let ranked = self.results.standings.iter().filter_map(|it| bots.iter().position(|bot| bot.name == it.bot));
        let mut subjects = Vec::from_iter(ranked);
        let others =
            Vec::from_iter((0..bots.len()).filter(|bot| bots[*bot].agent().is_none() && !subjects.contains(bot)));
        subjects.extend(others);
        subjects.retain(|&bot| self.is_open(bot));
        subjects
    }

    /// An entrant is not told how its rivals play.
    fn is_open(&self, bot: usize) -> bool {
        self.entered.is_none_or(|own| own.contains(&bot))
    }

    pub(super) fn name(&self, bot: usize) -> &str {
        &self.schedule.roster.bots[bot].name
    }

    /// The most urgent first.
    pub(super) fn findings(&self, bot: usize) -> Vec<Weakness> {
        let mut findings = Vec::from_iter(self.weaknesses.of(bot).iter().cloned().chain(self.forfeit_finding(bot)));
        findings.sort_by(|one, other| other.urgency().total_cmp(&one.urgency()));
        findings
    }

    /// A forfeited game would have scored as the others do.
    fn forfeit_finding(&self, bot: usize) -> Option<Weakness> {
        let standing = self.results.standings.iter().find(|it| it.bot == self.name(bot) && it.forfeits > 0)?;
        let (count, cases) = (standing.forfeits as usize, standing.figures.games as usize);
        let rate = wilson(count as f64 / cases as f64, cases as u64);
        let full = self.schedule.roster.rules.variant.max_score() as f64;
        let each = if count < cases { standing.figures.mean?.value / (1.0 - rate.value) } else { full };
        let low = if count < cases { rate.low * each } else { 0.0 };
        let first = self.analysis.bots[bot].forfeits.iter().find_map(|(_, played)| played.forfeit());
        let first = first.map(|forfeit| format!(" The first: {}.", forfeit.detail)).unwrap_or_default();
        let text = format!("It forfeits {} of its games.{first}", percent(rate.value));
        let gain = Some(Estimate { value: rate.value * each, low, high: rate.high * each });
        Some(Weakness { kind: "forfeits", text, gain, count, cases, ..Weakness::default() })
    }

    fn finding_json(&self, finding: &Weakness) -> Value {
        let variant = self.schedule.roster.rules.variant;
        let example = |&FaultyTurn { ref played, turn, seat, made, better }: &FaultyTurn| json!({ "game": played.game, "turn": turn, "seat": seat, "move": made.text(variant), "better": better.text(variant) });
        let partner = |(partner, points): &(String, f64)| json!({ "partner": partner, "points": points });
        json!({
            "kind": finding.kind,
            "text": finding.text,
            "nature": <&str>::from(finding.nature),
            "points": finding.points(),
            "low": finding.gain.map(|gain| gain.low),
            "high": finding.gain.map(|gain| gain.high),
            "self_play_gain": finding.gain_alone,
            "count": finding.count,
            "cases": finding.cases,
            "examples": Value::from_iter(finding.examples.iter().map(example)),
            "partners": Value::from_iter(finding.partners.iter().map(partner)),
        })
    }

    /// Games show cards, so they wait for the end, and an entrant gets only those of its own bots.
    pub(super) fn shows_games_of(&self, bot: usize) -> bool {
        self.status.state != TournamentState::Running && self.is_open(bot)
    }

    pub(super) fn error_examples(&self, bot: usize, kind: ErrorKind) -> impl Iterator<Item = ShownError<'_>> {
        let shown = self.analysis.bots[bot].errors.examples(kind).filter(move |_| self.shows_games_of(bot));
        shown.filter_map(|(played, turn)| {
            let before = self.schedule.replay(played.game, played.actions().take(turn - 1)).ok()?;
            let action = played.actions().nth(turn - 1)?;
            let proof = proved_error(&before.state().view(before.table().to_move()), action)?;
            Some(ShownError { played, before, action, proof })
        })
    }

    pub(super) fn lineup_losses(&self) -> impl Iterator<Item = (Pairing, &LineupLosses)> {
        self.schedule
            .lineups
            .iter()
            .copied()
            .zip(&self.analysis.lineups)
            .filter(|(lineup, losses)| losses.games > 0 && lineup.bots().any(|bot| self.is_open(bot)))
    }

    pub(super) fn losses(&self) -> Option<TextTable> {
        let rows = self.lineup_losses().map(|(lineup, losses)| {
            let points = causes(lineup, losses).map(|points| format!("{points:.2}"));
            [self.name(lineup.bot()).to_owned(), self.partners(lineup)].into_iter().chain(points).collect()
        });
        TextTable::new("Points lost a game", &[&["Bot", "With"][..], &CAUSES].concat(), 2, rows.collect())
            .with_note(
                "A strike-out is shared among its misplays. Discards are of last copies. The rest was unplayed when the deck ran out.",
            )
            .unless_empty()
    }

    /// For the line-ups that `bot` leads.
    pub(super) fn losses_by_seat(&self, bot: usize) -> Option<TextTable> {
        let players = usize::from(self.schedule.roster.rules.players);
        let place = |steps| if steps == 0 { "own".to_owned() } else { format!("+{steps}") };
        let mut rows = Vec::new();
        for (lineup, losses) in self.lineup_losses().filter(|(lineup, _)| lineup.bot() == bot) {
            rows.extend(losses.seats.iter().enumerate().map(|(seat, lost)| {
                let givers = (0..players).map(Some).chain([None]).map(|giver| lost.misplays_after(giver));
                let counts = [lost.misplays()].into_iter().chain(givers).chain([lost.critical_discards]);
                let labels = [self.partners(lineup), place(seat), self.name(lineup.seated(seat)).to_owned()];
                labels.into_iter().chain(counts.map(|count| format!("{:.2}", losses.a_game(count as f64)))).collect()
            }));
        }
        let givers = Vec::from_iter((0..players).map(|giver| format!("Clued by {}", place(giver))));
        let givers = Vec::from_iter(givers.iter().map(String::as_str));
        let header =
            [&["With", "Seat", "Holds", "Misplays"][..], &givers, &["Unclued", "Last copies discarded"]].concat();
        TextTable::new(
            &format!("Misplays and discards a game, by seat, in the line-ups of {}", self.name(bot)),
            &header,
            3,
            rows,
        )
        .with_note("Seat +1 moves next after the bot's own. A misplay is listed under whoever last clued the card.")
        .unless_empty()
    }

    pub(super) fn errors_and_behaviour(&self) -> Option<TextTable> {
        let rows =
            self.subjects().into_iter().filter(|&bot| self.analysis.bots[bot].behaviour.moves() > 0).map(|bot| {
                let (errors, behaviour) = (&self.analysis.bots[bot].errors, &self.analysis.bots[bot].behaviour);
                let counts = ErrorKind::VARIANTS.iter().map(|&kind| errors.count(kind).to_string());
                let shares = [behaviour.communicativeness(), behaviour.information_per_play()];
                let shares = shares.map(|share| or_dash(share, |share| format!("{share:.2}")));
                [self.name(bot).to_owned(), behaviour.moves().to_string()]
                    .into_iter()
                    .chain(counts)
                    .chain(shares)
                    .collect()
            });
        let header = ["Bot", "Moves", "Misplays", "Critical discards", "Playable discards", "Communicativeness", "IPP"];
        TextTable::new("Proved errors, and behaviour", &header, 1, rows.collect())
            .with_note("An error counts only if the bot's own clues and the cards in sight proved it. IPP is information per play.")
            .unless_empty()
    }

    pub(super) fn analysis_json(&self) -> Value {
        let lineups = self.schedule.lineups.iter().zip(&self.analysis.lineups);
        let lineups = lineups.filter(|(it, _)| it.bots().any(|bot| self.is_open(bot)));
        let lineups = lineups.map(|(&it, losses)| self.lineup_json(it, losses));
        let bots = (0..self.analysis.bots.len()).filter(|&bot| self.is_open(bot)).map(|bot| self.bot_json(bot));
        json!({ "lineups": Vec::from_iter(lineups), "bots": Vec::from_iter(bots) })
    }

    fn lineup_json(&self, lineup: Pairing, losses: &LineupLosses) -> Value {
        let seats = losses.seats.iter().enumerate().map(|(seat, lost)| {
            json!({
                "bot": self.name(lineup.seated(seat)),
                "misplays": lost.misplays(),
                "misplays_by_clue_giver": Vec::from_iter((0..losses.seats.len()).map(|it| lost.misplays_after(Some(it)))),
                "misplay_points": losses.a_game(lost.misplay_points()),
                "critical_discards": lost.critical_discards,
                "discard_points": losses.a_game(lost.discard_points()),
            })
        });
        json!({
            "bot": self.name(lineup.bot()),
            "partner": self.schedule.roster.partner_label(lineup),
            "games": losses.games,
            "seats": Vec::from_iter(seats),
            "deck_points": losses.a_game(losses.deck_points()),
        })
    }

    fn bot_json(&self, bot: usize) -> Value {
        let (counted, rules) = (&self.analysis.bots[bot], &self.schedule.roster.rules);
        let errors = ErrorKind::VARIANTS.iter().map(|&kind| {
            let examples = self.error_examples(bot, kind).map(|ShownError { played, before, action, proof }| {
                json!({
                    "game": played.game, "turn": before.table().turn(), "seat": before.table().to_move(),
                    "move": action.text(rules.variant), "text": proof.text.to_string(), "formula": proof.formula,
                })
            });
            let (count, moves) = (counted.errors.count(kind), counted.behaviour.moves().max(1));
            let figures =
                json!({ "count": count, "rate": count as f64 / moves as f64, "examples": Vec::from_iter(examples) });
            (<&str>::from(kind).to_owned(), figures)
        });
        let worst = counted.worst_games.iter().map(|((score, stack_sum, game), _)| {
            json!({ "game": game, "names": self.schedule.names(game), "score": score, "stack_sum": stack_sum })
        });
        let forfeits = counted.forfeits.iter().filter_map(|(game, played)| {
            let forfeit = played.forfeit()?;
            Some(json!({ "game": game, "seat": forfeit.seat, "fault": forfeit.fault, "detail": forfeit.detail }))
        });
        json!({
            "bot": self.name(bot),
            "moves": counted.behaviour.moves(),
            "findings": Value::from_iter(self.findings(bot).iter().map(|it| self.finding_json(it))),
            "errors": Map::from_iter(errors),
            "behaviour": {
                "communicativeness": counted.behaviour.communicativeness(),
                "information_per_play": counted.behaviour.information_per_play(),
                "habits": counted.behaviour.habits(),
                "responses": counted.behaviour.responses(rules),
            },
            "worst_games": Vec::from_iter(worst),
            "forfeits": Vec::from_iter(forfeits),
        })
    }
}
