//! `hanabi ask`.

use std::{
    io::{self, Write},
    sync::Arc,
};

use anyhow::{Context, Result};
use serde_json::json;

use super::{advise::PartnerArgs, input::FileTurn, limits};
use crate::{
    agent::AgentSpec,
    game::{Card, Variant, find_seat, seat_name},
    knowledge::{Answer, Value},
    wire::pb,
};

#[derive(clap::Args)]
pub struct AskArgs {
    #[command(flatten)]
    moment: FileTurn,
    /// Such as "K[a] K[b] playable(b,1)" or "P[a] is(a,2,R5)"
    formula: String,
    /// Answer from what this seat, given by its letter or its player's name, can see [default: from above, with every card known]
    #[arg(long, value_name = "S")]
    seat: Option<String>,
    #[command(flatten)]
    partners: PartnerArgs,
    /// Print the worlds that decide the answer as a Graphviz graph, for `dot -Tsvg`; with --json, add it as `dot`
    #[arg(long)]
    dot: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: AskArgs) -> Result<()> {
    let (record, _) = args.moment.file.read()?;
    let seat = args.seat.as_ref().map(|seat| find_seat(seat, &record.names)).transpose().context("--seat")?;
    let situation = args.moment.situation(&record)?.seen_from(seat).with_context(|| args.moment.file.name())?;
    let reader = args.partners.tell(AgentSpec::default(), &situation)?;
    let answer = situation.ask(&args.formula, &reader, args.dot, &limits::get().for_formula(&Arc::default()))?;

    let (variant, mut out) = (record.game.rules().variant, io::stdout().lock());
    if args.json {
        let (hands, dot) = (refuting_hands(&answer, variant), answer.graph.as_ref().map(ToString::to_string));
        let reply = pb::AskResponse::from(answer);
        let (fraction, probability) = reply.probability.map(|chance| (chance.fraction, chance.value)).unzip();
        let mut object = json!({
            "answer": reply.text,
            "fraction": fraction,
            "probability": probability,
            "explanation": reply.explanation,
            "counterexample": hands,
        });
        if args.dot {
            object["dot"] = dot.unwrap_or_default().into();
        }
        return Ok(writeln!(out, "{object}")?);
    }
    if let Some(graph) = answer.graph {
        return Ok(writeln!(out, "{graph}")?);
    }
    Ok(write(&mut out, &answer, variant)?)
}

fn refuting_hands(answer: &Answer, variant: Variant) -> Option<Vec<Vec<String>>> {
    let codes = |hand: &Vec<Card>| hand.iter().map(|&card| variant.card_code(card)).collect();
    answer.counterexample.as_ref().map(|hands| hands.iter().map(codes).collect())
}

pub fn write(out: &mut impl Write, answer: &Answer, variant: Variant) -> io::Result<()> {
    match answer.value {
        Value::Unknown(Some(chance)) => writeln!(out, "{} {chance}", answer.value)?,
        value => writeln!(out, "{value}")?,
    }
    for reason in &answer.reasons {
        writeln!(out, "  {reason}")?;
    }
    if let Some(hands) = refuting_hands(answer, variant) {
        writeln!(out, "  A world that refutes it:")?;
        for (seat, hand) in hands.iter().enumerate() {
            writeln!(out, "    {}  {}", seat_name(seat), hand.join(" "))?;
        }
    }
    Ok(())
}
