//! `hanabi review`.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    sync::{Arc, atomic::AtomicBool},
};

use anyhow::{Context, Result};
use console::style;
use indicatif::{ProgressBar, ProgressFinish, ProgressIterator};
use serde_json::{Value, json};

use super::{
    advise::{self, Adviser},
    hindsight, input,
    show::{self, plain},
};
use crate::{
    agent::AgentSpec,
    client::Patience,
    game::{End, Game, Wording, find_seat, seat_name},
    runtime::advisor::{self, Situation},
    wire::{pb, review},
};

/// The mistakes that the summary lists.
const COSTLIEST: usize = 5;

#[derive(clap::Args)]
pub struct ReviewArgs {
    #[command(flatten)]
    file: input::FileGame,
    /// Review only the moves of this seat, given by its letter or its player's name
    #[arg(long, value_name = "S")]
    seat: Option<String>,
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
    let (name, (record, text)) = (|| args.file.name(), args.file.read()?);
    let seat = args.seat.as_ref().map(|seat| find_seat(seat, &record.names)).transpose().context("--seat")?;
    let reply = match &args.adviser.server {
        None => review_here(&Situation::of_record(&record, None)?, seat, &args),
        Some(address) => super::block_on(async {
            let request = pb::ReviewRequest {
                situation: Some(advise::file_situation(text, None)),
                agent: args.adviser.name(),
                seed: args.adviser.seed.clone(),
                partners: args.adviser.partners(&record.names)?,
                newest_first: args.adviser.newest_first,
                seat: seat.map(|seat| seat as u32),
                ..Default::default()
            };
            let client = args.adviser.connect(address, &Situation::of_record(&record, None)?).await?;
            let review = || async { Ok(client.advisor().review(request.clone()).await?.into_inner()) };
            let reply = Patience::default().repeat(review).await?;
            Ok(pb::ReviewResponse { agent: args.adviser.as_given(reply.agent), ..reply })
        }),
    };
    let (reply, mut out) = (reply.with_context(name)?, io::stdout().lock());
    if args.json {
        return Ok(writeln!(out, "{}", to_json(&reply, &record.game))?);
    }
    writeln!(out, "{}: {}", name(), show::outcome(&record.game))?;
    Ok(write(&mut out, &reply, &record.game, args.adviser.newest_first, args.all)?)
}

pub fn write(
    out: &mut impl Write,
    reply: &pb::ReviewResponse,
    game: &Game,
    newest_first: bool,
    explain_all: bool,
) -> io::Result<()> {
    write!(out, "{}", hindsight::preface(reply, game))?;
    let wording = &advisor::wording(&reply.names, newest_first);
    writeln!(out, "Each move is judged by {}, on what its seat could see.", plain(&reply.agent))?;
    writeln!(out, "Slot 1 is the {} card.\n", show::first_slot(wording))?;
    if !reply.partners.is_empty() {
        writeln!(out, "The conventions found, and how sure the adviser is of them:")?;
        reply.partners.iter().try_for_each(|partner| show::likeliest_reading(out, partner))?;
        write_named_agents(out, reply)?;
        writeln!(out)?;
    }
    let headings = format!("turn  move                expected  {}  verdict     what happened", hindsight::HEADINGS);
    writeln!(out, "{}", style(headings).dim())?;
    reply.moves.iter().try_for_each(|reviewed| write_move(out, reply, reviewed, explain_all, wording))?;
    write_summary(out, reply, wording)
}

fn review_here(situation: &Situation, seat: Option<usize>, args: &ReviewArgs) -> Result<pb::ReviewResponse> {
    let (agent, turns) = (args.adviser.agent(situation)?, situation.turns_to_review(seat)?);
    let bar = ProgressBar::new(turns.len() as u64).with_finish(ProgressFinish::AndClear);
    let Adviser { seed, newest_first, .. } = &args.adviser;
    judged(situation, turns.into_iter().progress_with(bar), &agent, seed, *newest_first, &Arc::default())
}

/// The reply that a server would give.
pub fn judged(
    situation: &Situation,
    turns: impl Iterator<Item = usize>,
    agent: &AgentSpec,
    seed: &str,
    newest_first: bool,
    cancelled: &Arc<AtomicBool>,
) -> Result<pb::ReviewResponse> {
    let judge =
        |turn| review::reviewed_move(situation.judge(turn, agent, seed, cancelled)?, situation, turn, newest_first);
    Ok(review::review(situation, agent, turns.map(judge).collect::<Result<_, _>>()?))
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

/// `None` if it would read as 0, as that of a proved error may.
fn cost(reviewed: &pb::ReviewedMove) -> Option<String> {
    Some(format!("{:.2} ± {:.2}", reviewed.cost.filter(|&cost| cost >= 0.005)?, reviewed.cost_std_error()))
}

fn write_move(
    out: &mut impl Write,
    reply: &pb::ReviewResponse,
    reviewed: &pb::ReviewedMove,
    explain_all: bool,
    wording: &Wording,
) -> io::Result<()> {
    let [played, best] = pair(reviewed);
    let [made, advised] = [&played, &best].map(|ranked| show::move_name(ranked, wording));
    let is_mistake = reviewed.verdict() == pb::MoveVerdict::Mistake;
    let word = style(format!("{:<11}", verdict(reviewed)));
    writeln!(
        out,
        "{:>4}  {made:<19} {:>8}  {}  {} {}",
        reviewed.turn,
        played.expected_score.map(|score| format!("{score:.1}")).unwrap_or_default(),
        hindsight::columns(reply, reviewed.turn),
        if is_mistake { word.red().bold() } else { word },
        plain(&reviewed.outcome),
    )?;
    if !reviewed.bot_note.is_empty() {
        writeln!(out, "      {}", style(format!("# {}", plain(&reviewed.bot_note))).dim())?;
    }
    // With a note, the adviser does not understand the table, and so does not fault the move.
    let is_doubted = reviewed.verdict() == pb::MoveVerdict::Unmeasured && reviewed.note.is_empty();
    let is_explained = is_mistake || is_doubted || explain_all;
    // The notes on moves without a cost are in the summary.
    if !reviewed.note.is_empty() && (is_explained || reviewed.cost.is_some()) {
        writeln!(out, "      {}", plain(&reviewed.note))?;
    }
    if !is_explained {
        return Ok(());
    }
    let mut section = |title: String, reasons: &[pb::Reason]| {
        writeln!(out, "      {}", style(title).bold())?;
        show::reasons(out, 8, reasons)
    };
    if let Some(proof) = &reviewed.proof {
        section(format!("A proved error, since {}", plain(&proof.formula)), std::slice::from_ref(proof))?;
    } else {
        if !reviewed.known.is_empty() {
            section("The mover knew".to_owned(), &reviewed.known)?;
        }
        section(format!("Made: {made}"), &played.reasons)?;
    }
    match cost(reviewed).filter(|_| is_mistake) {
        _ if reviewed.verdict() == pb::MoveVerdict::Best => Ok(()),
        Some(cost) => section(format!("Better by {cost}: {advised}"), &best.reasons),
        None => section(format!("The adviser's choice: {advised}"), &best.reasons),
    }
}

fn write_summary(out: &mut impl Write, reply: &pb::ReviewResponse, wording: &Wording) -> io::Result<()> {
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
    let mut uncosted: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for reviewed in reply.moves.iter().filter(|it| it.cost.is_none() && it.verdict() != pb::MoveVerdict::Best) {
        uncosted.entry(&reviewed.note).or_default().push(reviewed.turn.to_string());
    }
    for (note, turns) in uncosted {
        match note {
            "" => writeln!(
                out,
                "No cost was measured where the adviser has no expected scores; leave out --agent for costs."
            )?,
            _ => writeln!(
                out,
                "{} {}: {}",
                if turns.len() == 1 { "Turn" } else { "Turns" },
                turns.join(", "),
                plain(note)
            )?,
        }
    }
    writeln!(out, "{}", if reply.costliest_turns.is_empty() { "No clear mistake." } else { "What cost most:" })?;
    let of_turn = |turn: &u32| reply.moves.iter().find(|reviewed| reviewed.turn == *turn);
    for reviewed in reply.costliest_turns.iter().filter_map(of_turn).take(COSTLIEST) {
        let [played, best] = pair(reviewed).map(|ranked| show::move_name(&ranked, wording));
        let (turn, mover) = (reviewed.turn, plain(&wording.name(reviewed.seat() as usize)));
        let cost = cost(reviewed).map_or("a proved error".to_owned(), |cost| cost + " points");
        writeln!(out, "  turn {turn:>2}  {cost:>19}  {mover}: {played}; better was {best}")?;
    }
    write_losses(out, reply)
}

/// The moves that lost the game may be sound, or beyond the adviser, so they are listed whatever their verdicts.
fn write_losses(out: &mut impl Write, reply: &pb::ReviewResponse) -> io::Result<()> {
    if !reply.losses.is_empty() {
        writeln!(out, "Lives and last copies that were lost:")?;
    }
    for loss in &reply.losses {
        let charge = match reply.moves.iter().find(|reviewed| reviewed.turn == loss.turn).map(verdict) {
            Some("mistake") => "a mistake",
            Some("best") => "the adviser's choice too",
            Some("close") => "no clear mistake, on what the mover saw",
            Some(_) => "not charged",
            None => "not judged",
        };
        writeln!(out, "  turn {:>2}  {} ({charge})", loss.turn, plain(&loss.text))?;
    }
    Ok(())
}

/// A reading names the model nearest to the moves, which need not be the agent that the record names.
fn write_named_agents(out: &mut impl Write, reply: &pb::ReviewResponse) -> io::Result<()> {
    let is_agent = |name: &&String| name.parse().is_ok_and(|spec: AgentSpec| !spec.has_full_sight());
    for partner in &reply.partners {
        let (seat, nearest) = (partner.seat() as usize, partner.readings.first().map_or("", |it| &it.model));
        let Some(name) = reply.names.get(seat).filter(is_agent) else { continue };
        if name.split(':').next() != nearest.split(':').next() {
            let (seat, name) = (seat_name(seat), plain(name));
            writeln!(
                out,
                "The record says that {seat} is `{name}`. To judge by that and not by the nearest model, add --partner {seat}={name}"
            )?;
        }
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
            "proof": reviewed.proof.as_ref().map(advise::reason_json),
            "note": Some(&reviewed.note).filter(|note| !note.is_empty()),
            "bot_note": Some(&reviewed.bot_note).filter(|note| !note.is_empty()),
        })
    };
    json!({
        "agent": reply.agent,
        "agent_version": reply.agent_version,
        "names": reply.names,
        "winnability": hindsight::winnability_word(reply),
        "progress": hindsight::progress_json(reply),
        "rules": game.rules(),
        "score": game.score(),
        "stack_sum": game.table().stack_sum(),
        "end": game.end().map_or("unfinished", End::name),
        "costliest_turns": reply.costliest_turns,
        "losses": Value::from_iter(reply.losses.iter().map(|loss| json!({ "turn": loss.turn, "text": loss.text }))),
        "partners": Value::from_iter(reply.partners.iter().map(advise::partner_json)),
        "moves": Value::from_iter(reply.moves.iter().map(reviewed)),
    })
}
