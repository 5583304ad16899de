//! `hanabi review`.

use std::{
    io::{self, Write},
    path::PathBuf,
    sync::Arc,
};

use anyhow::{Context, Result};
use console::style;
use indicatif::{ProgressBar, ProgressFinish, ProgressIterator};
use serde_json::{Value, json};

use super::{
    advise::{self, Adviser},
    input,
    show::{self, plain},
};
use crate::{
    client::{Client, Patience},
    formats,
    game::{End, Game, parse_seat, seat_name},
    runtime::advisor::Situation,
    wire::{pb, review},
};

/// The mistakes that the summary lists.
const COSTLIEST: usize = 5;

#[derive(clap::Args)]
pub struct ReviewArgs {
    /// A hanab.live game or share link; `-` is standard input
    file: PathBuf,
    /// Review only this seat's moves
    #[arg(long, value_name = "S", value_parser = parse_seat)]
    seat: Option<usize>,
    #[command(flatten)]
    adviser: Adviser,
    /// Explain every move, and not only those that the adviser faults
    #[arg(long, conflicts_with = "json")]
    all: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: ReviewArgs) -> Result<()> {
    let name = || input::name(&args.file);
    let text = input::text(&args.file)?;
    let record = formats::read(&text).with_context(name)?;
    let reply = match &args.adviser.server {
        None => review_here(&Situation::of_record(&record, None)?, &args),
        Some(address) => super::block_on(async {
            let request = pb::ReviewRequest {
                situation: Some(advise::file_situation(text, None)),
                agent: args.adviser.name(),
                seed: args.adviser.seed.clone(),
                partners: args.adviser.partners()?,
                seat: args.seat.map(|seat| seat as u32),
                ..Default::default()
            };
            let client = Client::connect(address).await?;
            let review = || async { Ok(client.advisor().review(request.clone()).await?.into_inner()) };
            Ok(Patience::default().repeat(review).await?)
        }),
    };
    let (reply, mut out) = (reply.with_context(name)?, io::stdout().lock());
    if args.json {
        return Ok(writeln!(out, "{}", to_json(&reply, &record.game))?);
    }
    writeln!(out, "{}: {}", name(), show::outcome(&record.game))?;
    writeln!(out, "Each move is judged by {}, on what its seat could see.\n", plain(&reply.agent))?;
    writeln!(out, "{}", style("turn  move                expected  verdict     what happened").dim())?;
    reply.moves.iter().try_for_each(|reviewed| write_move(&mut out, reviewed, args.all))?;
    Ok(write_summary(&mut out, &reply)?)
}

/// The reply that a server would give.
fn review_here(situation: &Situation, args: &ReviewArgs) -> Result<pb::ReviewResponse> {
    let (agent, turns) = (args.adviser.agent(situation)?, situation.turns_to_review(args.seat)?);
    let bar = ProgressBar::new(turns.len() as u64).with_finish(ProgressFinish::AndClear);
    let judge = |turn| {
        let judgement = situation.judge(turn, &agent, &args.adviser.seed, &Arc::default())?;
        Ok(review::reviewed_move(judgement, situation.game(), turn)?)
    };
    let moves = turns.into_iter().progress_with(bar).map(judge).collect::<Result<_>>()?;
    Ok(review::review(situation, &agent, moves))
}

fn verdict(reviewed: &pb::ReviewedMove) -> &'static str {
    match reviewed.verdict() {
        pb::MoveVerdict::Best => "best",
        pb::MoveVerdict::Close => "close",
        pb::MoveVerdict::Mistake => "mistake",
        pb::MoveVerdict::Unmeasured | pb::MoveVerdict::Unspecified => "unmeasured",
    }
}

/// The move that was made, and the adviser's.
fn pair(reviewed: &pb::ReviewedMove) -> [pb::RankedMove; 2] {
    [&reviewed.played, &reviewed.best].map(|ranked| ranked.clone().unwrap_or_default())
}

fn cost(reviewed: &pb::ReviewedMove) -> String {
    format!("{:.2} ± {:.2}", reviewed.cost(), reviewed.cost_std_error())
}

fn write_move(out: &mut impl Write, reviewed: &pb::ReviewedMove, explain_all: bool) -> io::Result<()> {
    let [played, best] = pair(reviewed);
    let faulted = matches!(reviewed.verdict(), pb::MoveVerdict::Mistake | pb::MoveVerdict::Unmeasured);
    let word = style(format!("{:<11}", verdict(reviewed)));
    writeln!(
        out,
        "{:>4}  {}: {:<16} {:>8}  {} {}",
        reviewed.turn,
        seat_name(reviewed.seat() as usize),
        plain(&played.text),
        played.expected_score.map(|score| format!("{score:.1}")).unwrap_or_default(),
        if reviewed.verdict() == pb::MoveVerdict::Mistake { word.red().bold() } else { word },
        plain(&reviewed.outcome),
    )?;
    if !faulted && !explain_all {
        return Ok(());
    }
    let mut section = |title: String, reasons: &[pb::Reason]| {
        writeln!(out, "      {}", style(title).bold())?;
        show::reasons(out, 8, reasons)
    };
    if !reviewed.known.is_empty() {
        section("The mover knew".to_owned(), &reviewed.known)?;
    }
    if !played.reasons.is_empty() {
        section(format!("Made: {}", plain(&played.text)), &played.reasons)?;
    }
    match reviewed.verdict() {
        pb::MoveVerdict::Best => Ok(()),
        pb::MoveVerdict::Mistake => {
            section(format!("Better by {}: {}", cost(reviewed), plain(&best.text)), &best.reasons)
        }
        _ => section(format!("The adviser's choice: {}", plain(&best.text)), &best.reasons),
    }
}

fn write_summary(out: &mut impl Write, reply: &pb::ReviewResponse) -> io::Result<()> {
    writeln!(out)?;
    for (seat, name) in reply.names.iter().enumerate() {
        let verdicts = reply.moves.iter().filter(|reviewed| reviewed.seat() as usize == seat).map(verdict);
        let count = |word| Some((verdicts.clone().filter(|&other| other == word).count(), word)).filter(|n| n.0 > 0);
        let counts = ["best", "close", "mistake", "unmeasured"].into_iter().filter_map(count);
        let counts: Vec<_> = counts.map(|(count, word)| format!("{word} {count}")).collect();
        if !counts.is_empty() {
            writeln!(out, "Seat {} ({}): {}", seat_name(seat), plain(name), counts.join(", "))?;
        }
    }
    // The last move that is judged has seen most of each partner.
    for seat in 0..reply.names.len() as u32 {
        let partners = reply.moves.iter().rev().flat_map(|reviewed| &reviewed.partners);
        if let Some(partner) = partners.into_iter().find(|partner| partner.seat() == seat) {
            show::readings(out, partner, 1)?;
        }
    }
    if reply.moves.iter().all(|reviewed| reviewed.cost.is_none()) {
        return writeln!(out, "No cost was measured, since this adviser does not search; leave out --agent for costs.");
    }
    writeln!(out, "{}", if reply.costliest_turns.is_empty() { "No clear mistake." } else { "What cost most:" })?;
    let of_turn = |turn: &u32| reply.moves.iter().find(|reviewed| reviewed.turn == *turn);
    for reviewed in reply.costliest_turns.iter().filter_map(of_turn).take(COSTLIEST) {
        let [played, best] = pair(reviewed).map(|ranked| plain(&ranked.text));
        let (turn, seat) = (reviewed.turn, seat_name(reviewed.seat() as usize));
        writeln!(out, "  turn {turn:>2}  {:>12} points  {seat}: {played}; better was {best}", cost(reviewed))?;
    }
    Ok(())
}

fn to_json(reply: &pb::ReviewResponse, game: &Game) -> Value {
    let reviewed = |reviewed: &pb::ReviewedMove| {
        let [played, best] = pair(reviewed).each_ref().map(advise::move_json);
        json!({
            "turn": reviewed.turn,
            "seat": reviewed.seat,
            "verdict": verdict(reviewed),
            "cost": reviewed.cost,
            "cost_std_error": reviewed.cost_std_error,
            "place": reviewed.place,
            "played": played,
            "best": best,
            "known": Value::from_iter(reviewed.known.iter().map(advise::reason_json)),
            "cards": Value::from_iter(reviewed.cards.iter().map(advise::card_json)),
            "partners": Value::from_iter(reviewed.partners.iter().map(advise::partner_json)),
            "outcome": reviewed.outcome,
        })
    };
    json!({
        "agent": reply.agent,
        "agent_version": reply.agent_version,
        "names": reply.names,
        "rules": game.rules(),
        "score": game.score(),
        "stack_sum": game.table().stack_sum(),
        "end": game.end().map_or("unfinished", End::name),
        "costliest_turns": reply.costliest_turns,
        "moves": Value::from_iter(reply.moves.iter().map(reviewed)),
    })
}
