//! The part of the page about one bot.

use maud::{Markup, html};
use strum::VariantArray;

use super::Report;
use super::causes::{CAUSES, ShownError, causes};
use super::figures::{ScoreBar, response_matrix, score_bars};
use super::html::{cells, download};
use crate::arena::tournament::Played;
use crate::arena::tournament::analysis::ErrorKind;
use crate::arena::tournament::findings::FaultyTurn;
use crate::game::{Game, seat_name};
use crate::language::{board_text, move_text};

/// The moves shown before an error.
const LEAD_UP: usize = 4;

impl Report<'_> {
    pub(super) fn bot_section(&self, bot: usize) -> Markup {
        let (counted, findings, rules) = (&self.analysis.bots[bot], self.findings(bot), &self.schedule.roster.rules);
        let own = self.schedule.lineups.iter().zip(&self.analysis.lineups).zip(&self.results.lineups);
        let own = own.filter(|((lineup, losses), _)| lineup.bot() == bot && losses.games > 0);
        let bars = Vec::from_iter(own.map(|((&lineup, losses), cell)| ScoreBar {
            label: format!("with {}", self.partners(lineup)),
            // The bar is of completed games, so a mean that counts forfeits would not fit it.
            mean: cell.figures.mean.filter(|_| u64::from(cell.figures.games) == losses.games),
            lost: causes(lineup, losses),
        }));
        html! { section id={ "bot-" (bot) } {
            h2 { (self.name(bot)) }
            @if !findings.is_empty() {
                h3 { "What to fix first" }
                p { "Each figure is what that one change gains over the line-ups that count for its rank. Gains do not add up." }
                ol.findings { @for it in &findings { li {
                    b { (it.headline()) } (it.text)
                    @for faulty in &it.examples { (self.faulty_turn(faulty)) }
                } } }
            }
            @if !bars.is_empty() {
                h3 { "Where the points went, in completed games" }
                (figure(score_bars(&bars, CAUSES, rules.variant.max_score()), "points.svg"))
            }
            @if let Some(seats) = self.losses_by_seat(bot) { details { summary { (seats.title) } (cells(&seats)) } }
            @if counted.behaviour.moves() > 0 {
                h3 { "Errors that the logic proves, in " (counted.behaviour.moves()) " moves" }
                @for &kind in ErrorKind::VARIANTS {
                    p { (kind.words()) ": " b { (counted.errors.count(kind)) } }
                    @for error in self.error_examples(bot, kind) { (self.example(&error)) }
                }
                h3 { "How it plays" }
                ul { @for habit in counted.behaviour.habits() { li { (habit) } } }
                (figure(response_matrix(&counted.behaviour.responses(rules)), "responses.svg"))
            }
            (self.game_list("Its worst games", bot, counted.worst_games.iter().map(|it| it.1)))
            (self.game_list("Its first forfeits", bot, counted.forfeits.iter().map(|it| it.1)))
        } }
    }

    fn example(&self, ShownError { played, before, action, proof }: &ShownError) -> Markup {
        let (game, turn, seat) = (played.game, before.table().turn(), before.table().to_move());
        let (variant, anchor) = (before.rules().variant, format!("game-{game}-turn-{turn}"));
        html! { details.example {
            summary { "Game " (game) ", turn " (turn) ": " code { (action.text(variant)) } ". " (proof.text) }
            div id=(anchor) {
                (self.lead_up(played, before))
                p {
                    "The bot is " (seat_name(seat)) ". " a href={ "#" (anchor) } { "Link to this turn" } ". Save "
                    (self.replay_link("the game", played)) ", and check the proof:"
                }
                pre { "hanabi ask game-" (game) ".json \"" (proof.formula) "\" --turn " (turn) }
            }
        } }
    }

    fn faulty_turn(&self, FaultyTurn { played, turn, seat, made, better }: &FaultyTurn) -> Markup {
        let (game, variant) = (played.game, self.schedule.roster.rules.variant);
        html! { @if let Ok(before) = self.schedule.replay(game, played.actions().take(turn - 1)) { details.example {
            summary { "Game " (game) ", turn " (turn) ": " code { (made.text(variant)) } "; better is " code { (better.text(variant)) } }
            (self.lead_up(played, &before))
            p { "The bot is " (seat_name(*seat)) ". Save " (self.replay_link("the game", played)) ", and put the turn to the bot again:" }
            pre { "hanabi turn game-" (game) ".json --turn " (turn) " -- COMMAND" }
        } } }
    }

    /// The last moves of `before`, what the mover then saw, and its note on its own move.
    fn lead_up(&self, played: &Played, before: &Game) -> Markup {
        let (turn, seat) = (before.table().turn(), before.table().to_move());
        let recent = (1..).zip(before.events()).skip(turn.saturating_sub(LEAD_UP + 1));
        html! {
            pre {
                @for (turn, event) in recent { (turn) ". " (move_text(event, before.rules().variant)) "\n" }
                (board_text(&before.state().view(seat).to_state()))
            }
            @if let Some(note) = played.notes.get(&turn) { p { "Its note: " q { (note) } } }
        }
    }

    fn replay_link(&self, label: &str, played: &Played) -> Markup {
        let mut played = played.clone();
        self.entered.into_iter().for_each(|own| self.schedule.keep_to_entrant(&mut played, own));
        let file = self.schedule.replay_file(&played, false).map(|file| file.to_string()).unwrap_or_default();
        download(label, &format!("game-{}.json", played.game), "application/json", &file)
    }

    fn game_list<'a>(&self, title: &str, bot: usize, games: impl Iterator<Item = &'a Played>) -> Markup {
        let games = Vec::from_iter(games);
        html! { @if !games.is_empty() {
            h3 { (title) }
            ul { @for played in games { li {
                @let label = format!("Game {}", played.game);
                @if self.shows_games_of(bot) { (self.replay_link(&label, played)) } @else { (label) }
                " (" (self.schedule.names(played.game).join(", ")) "): "
                @match played.forfeit() {
                    Some(forfeit) => { (forfeit.detail) }
                    None => { "score " (played.score().unwrap_or_default()) ", stack sum " (played.stack_sum) }
                }
            } } }
        } }
    }
}

fn figure(svg: Markup, file: &str) -> Markup {
    html! { .scroll { (svg) } p.note { (download("Save this figure", file, "image/svg+xml", &svg.0)) } }
}
