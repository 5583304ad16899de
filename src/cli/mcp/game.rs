//! A game with the assistant in the first seat.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;

use super::{AssistantTool, ToolContext};
use crate::{
    agent::{
        AgentSpec, DEFAULT_AGENT,
        lineup::{Lineup, Occupant, Seats},
    },
    cli::{limits, show},
    formats::{self, hanab_live},
    game::{Game, MAX_PLAYERS, Move, Rules, Seed, Variant},
    language::{self, Detail},
    runtime::advisor::Situation,
};

const SEAT: usize = 0;

pub struct AssistantsGame {
    game: Game,
    seats: Seats,
}

impl AssistantsGame {
    /// Until the game is over, it holds only what the assistant's seat has seen.
    pub fn situation(&self, turn: Option<usize>) -> Result<Situation> {
        Ok(Situation::new(&self.game, self.game.end().is_none().then_some(SEAT), turn)?)
    }

    /// Tells the moves from the one at `first` on, and then how the game stands.
    fn tell(&self, first: usize, out: &mut Vec<u8>) -> Result<()> {
        let game = &self.game;
        for (turn, event) in (1..).zip(game.events()).skip(first) {
            writeln!(out, "{turn}. {}", language::move_text(event, game.rules().variant))?;
        }
        if game.end().is_some() {
            let file = hanab_live::write(game, &formats::seat_letters(game))?;
            return Ok(writeln!(out, "The game is over: {}.\nAs a hanab.live file: {file}", show::outcome(game))?);
        }
        Ok(writeln!(out, "{}", language::view_text(game, SEAT, Detail { legal_moves: true, ..Detail::default() }))?)
    }
}

/// Deals a game with you in seat a, in place of any game in play. Gives the rules, and what you see.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewGameTool {
    /// The built-in agent in each other seat, such as `epistemic`, `h-group` or `piers`. Default: one `epistemic`.
    partners: Option<Vec<String>>,
    /// A variant's name on hanab.live, such as "Rainbow (6 Suits)". Default: the standard game.
    variant: Option<String>,
    /// Any text, which fixes the deck. Default: a secret one.
    seed: Option<String>,
}

impl AssistantTool for NewGameTool {
    const NAME: &str = "new_game";
    const IS_READ_ONLY: bool = false;

    fn run(self, context: &ToolContext, out: &mut Vec<u8>) -> Result<()> {
        let partners = self.partners.unwrap_or_else(|| vec![DEFAULT_AGENT.to_owned()]);
        ensure!((1..MAX_PLAYERS).contains(&partners.len()), "`partners` lists from 1 to {} agents", MAX_PLAYERS - 1);
        let variant = self.variant.map(|name| name.parse::<Variant>()).transpose().context("`variant`")?;
        let rules = Rules::new(variant.unwrap_or_default(), 1 + partners.len() as u8);
        let seated = |name: &String| {
            let agent: AgentSpec = name.parse()?;
            limits::get().check_search(&agent, 1)?;
            anyhow::Ok(Occupant::fair(&agent)?)
        };
        let occupants = std::iter::once(Ok(Occupant::Caller)).chain(partners.iter().map(seated));
        let mut seats: Seats = occupants.collect::<Result<_>>().context("`partners`")?;
        let deal = self.seed.map_or_else(Seed::secret, |text| Ok(Seed::new(text)))?.deal(rules, 0)?;
        writeln!(out, "{}\n", language::rules_text(&rules))?;
        context.game.lock().insert(AssistantsGame { game: Game::new(seats.start(&deal)), seats }).tell(0, out)
    }
}

/// Makes your move in the game in play. Gives the partners' moves, and what you see on your next turn.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MoveTool {
    /// One of the legal moves, such as "play 1", "discard 3", "clue b red" or "clue b 5".
    r#move: String,
}

impl AssistantTool for MoveTool {
    const NAME: &str = "move";
    const IS_READ_ONLY: bool = false;

    fn run(self, context: &ToolContext, out: &mut Vec<u8>) -> Result<()> {
        let mut held = context.game.lock();
        let playing = held.as_mut().filter(|it| it.game.end().is_none());
        let playing = playing.context("no game is in play; start one with `new_game`")?;
        let AssistantsGame { game, seats } = playing;
        let (mut state, first) = (*game.state(), game.events().len());
        let action = Move::parse(&self.r#move, game.rules().variant)?;
        state.view(SEAT).check(action)?;
        game.redo(&seats.make(&mut state, action)?);
        seats.play(&mut state, |event, _| game.redo(event))?;
        playing.tell(first, out)
    }
}
