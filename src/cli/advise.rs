//! `hanabi advise`.

use std::{
    io::{self, Write},
    sync::Arc,
};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{
    input::{self, Moment},
    show,
};
use crate::{
    agent::{AgentSpec, DEFAULT_AGENT},
    client::{Client, ClientError},
    formats,
    game::seat_name,
    runtime::advisor::Situation,
    wire::{advice, pb},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    moment: Moment,
    #[arg(long, help = format!("The adviser, as NAME[:key=value]... [default: {DEFAULT_AGENT}]"))]
    agent: Option<AgentSpec>,
    /// Varies the adviser's random choices
    #[arg(long, default_value = "", hide_default_value = true)]
    seed: String,
    /// Ask this server, given as host:port or a URL
    #[arg(long, value_name = "ADDR")]
    server: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let name = || input::name(&args.moment.file);
    let text = input::text(&args.moment.file)?;
    let record = formats::read(&text).with_context(name)?;
    let situation = args.moment.situation(&record)?;
    let advice = match &args.server {
        None => recommend(&situation, &args.agent.unwrap_or_default(), &args.seed).with_context(name)?,
        Some(address) => {
            let request = pb::RecommendRequest {
                situation: Some(pb::Situation {
                    source: Some(pb::situation::Source::FileText(text)),
                    turn: args.moment.turn.unwrap_or_default(),
                    ..Default::default()
                }),
                agent: args.agent.map(|agent| agent.to_string()).unwrap_or_default(),
                seed: args.seed,
            };
            super::block_on(async {
                let reply = Client::connect(address).await?.advisor().recommend(request).await;
                Ok(reply.map_err(ClientError::from).with_context(name)?.into_inner())
            })?
        }
    };

    let mut out = io::stdout().lock();
    if args.json {
        return Ok(writeln!(out, "{}", to_json(&advice))?);
    }
    show::table(&mut out, situation.game(), &record.names, Some(advice.seat() as usize))?;
    writeln!(out, "\nAdvice from {} for seat {}, best first:", advice.agent, seat_name(advice.seat() as usize))?;
    Ok(show::advice(&mut out, &advice, usize::MAX)?)
}

/// The reply that a server would give.
pub fn recommend(situation: &Situation, agent: &AgentSpec, seed: &str) -> Result<pb::RecommendResponse> {
    let ranked = situation.recommend(agent, seed, &Arc::default())?;
    Ok(advice::recommendation(ranked, situation.game().table(), agent))
}

fn to_json(advice: &pb::RecommendResponse) -> Value {
    let reason = |reason: &pb::Reason| {
        let formula = Some(&reason.formula).filter(|formula| !formula.is_empty());
        json!({ "kind": show::kind(reason), "text": reason.text, "formula": formula })
    };
    let ranked = |ranked: &pb::RankedMove| {
        let reasons = Value::from_iter(ranked.reasons.iter().map(reason));
        json!({ "move": ranked.text, "value": ranked.value, "reasons": reasons })
    };
    let card = |card: &pb::CardOdds| {
        json!({
            "slot": card.slot,
            "playable": card.playable,
            "trash": card.trash,
            "critical": card.critical,
            "identities": Value::from_iter(card.identities.iter().map(|odds| (odds.text.as_str(), odds.probability))),
        })
    };
    json!({
        "agent": advice.agent,
        "turn": advice.turn,
        "seat": advice.seat,
        "moves": Value::from_iter(advice.moves.iter().map(ranked)),
        "cards": Value::from_iter(advice.cards.iter().map(card)),
    })
}
