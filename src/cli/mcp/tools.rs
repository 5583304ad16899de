//! The tools that change nothing. Each answers as the command of its name does.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;

use super::{AssistantTool, ToolContext};
use crate::{
    agent::{AgentSpec, review::SEARCHES_A_MOVE},
    cli::{ask, limits, review, show},
    formats,
    game::find_seat,
    runtime::advisor::{Situation, default_adviser},
    wire::advice,
};

const USUAL_MOVES: usize = 3;

/// `opens_at_link_turn` is for a tool that is about one position.
fn situation(
    context: &ToolContext,
    text: Option<&str>,
    turn: Option<usize>,
    opens_at_link_turn: bool,
) -> Result<Situation> {
    let Some(text) = text else {
        return context.game.lock().as_ref().context("give `game`, or start one with `new_game`")?.situation(turn);
    };
    let limit = limits::get().advice_request_bytes;
    ensure!(text.len() <= limit, "`game` takes {} bytes, and the limit is {limit}", text.len());
    let record = formats::read(text).context("`game`")?;
    Ok(Situation::of_record(&record, turn.or(record.turn.filter(|_| opens_at_link_turn)))?)
}

fn adviser(name: Option<&str>, decisions: usize) -> Result<AgentSpec> {
    let agent = name.map(str::parse).transpose().context("`agent`")?.unwrap_or_else(default_adviser);
    limits::get().check_search(&agent, decisions)?;
    Ok(agent)
}

fn seat_of(name: Option<&str>, situation: &Situation) -> Result<Option<usize>> {
    name.map(|name| find_seat(name, situation.names())).transpose().context("`seat`")
}

/// Ranks the moves of the seat to move, with reasons, from what that seat can see.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AdviseTool {
    /// The text of a hanab.live game in JSON, a share link, or a position in TOML. Default: the game in play. In a position,
    /// `?` is an unseen card, and `?=R:*` one that clues show to be red:
    /// hands = ["? ? ?=R:* ?=*:1 ?", "R1 G2 B3 Y4 W5"]
    /// stacks = "R1 G2"
    /// discards = "B1 Y4"
    /// clue_tokens = 5
    /// strikes = 1
    /// to_move = "a"
    game: Option<String>,
    /// Advises on this turn's move. Default: the next.
    turn: Option<usize>,
    /// How many of the best moves to give. Default: 3.
    moves: Option<std::num::NonZeroUsize>,
    /// The adviser. Default: one that searches. `epistemic` is quicker, and `h-group` keeps the conventions of hanab.live.
    agent: Option<String>,
}

impl AssistantTool for AdviseTool {
    const NAME: &str = "advise";

    fn run(self, context: &ToolContext, out: &mut Vec<u8>) -> Result<()> {
        let situation = situation(context, self.game.as_deref(), self.turn, true)?;
        let (agent, wording) = (adviser(self.agent.as_deref(), 1)?, situation.wording(false));
        let ranked = situation.recommend(&agent, "", &context.cancelled)?;
        let reply = advice::recommendation(ranked, situation.game().table(), &agent, &wording);
        writeln!(
            out,
            "Advice for {} on turn {}, best first:",
            show::player(&wording, reply.seat() as usize),
            reply.turn
        )?;
        Ok(show::advice(out, &reply, self.moves.map_or(USUAL_MOVES, usize::from), &wording)?)
    }
}

/// Judges each move of a game on what its seat could see, and says which mistakes cost most.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReviewTool {
    /// The text of a hanab.live game in JSON, or a share link. Default: the game in play, or the one just ended.
    game: Option<String>,
    /// Judges only this seat, given by its letter or its player's name.
    seat: Option<String>,
    /// The judge. Default: one that searches, which measures each mistake's cost. `epistemic` is quicker.
    agent: Option<String>,
}

impl AssistantTool for ReviewTool {
    const NAME: &str = "review";

    fn run(self, context: &ToolContext, out: &mut Vec<u8>) -> Result<()> {
        let situation = situation(context, self.game.as_deref(), None, false)?;
        let turns = situation.turns_to_review(seat_of(self.seat.as_deref(), &situation)?)?;
        let agent = adviser(self.agent.as_deref(), turns.len() * SEARCHES_A_MOVE as usize)?;
        let reply = review::judged(&situation, turns.into_iter(), &agent, "", false, &context.cancelled)?;
        writeln!(out, "The game: {}", show::outcome(situation.game()))?;
        Ok(review::write(out, &reply, situation.game(), false, false)?)
    }
}

/// Says exactly what holds in a position, who knows it, or how likely it is, and why.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AskTool {
    /// Atoms such as playable(b,1), critical(b,1), trash(b,1) and is(a,2,R5), joined by ! & | ->. `K[a] f`: a knows f.
    /// `B[a] f`: a believes it by convention. `P[a] f`: its probability for a. `[clue b red] f`: f holds after that clue.
    /// For example: K[a] K[b] playable(b,1)
    formula: String,
    /// As for `advise`. Default: the game in play, as your seat sees it.
    game: Option<String>,
    /// Asks about the position before this turn's move. Default: the last position.
    turn: Option<usize>,
    /// Answers from what this seat can see. Default: with every card that `game` shows.
    seat: Option<String>,
}

impl AssistantTool for AskTool {
    const NAME: &str = "ask";

    fn run(self, context: &ToolContext, out: &mut Vec<u8>) -> Result<()> {
        let situation = situation(context, self.game.as_deref(), self.turn, true)?;
        let seat = seat_of(self.seat.as_deref(), &situation)?;
        let (situation, limits) = (situation.seen_from(seat)?, limits::get().for_formula(&context.cancelled));
        let answer = situation.ask(&self.formula, &AgentSpec::default(), false, &limits)?;
        Ok(ask::write(out, &answer, situation.game().rules().variant)?)
    }
}
