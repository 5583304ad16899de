//! `hanabi quiz` and `hanabi grade`.

use std::{
    collections::HashMap,
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use anyhow::{Context, Result, anyhow, bail};
use comfy_table::{CellAlignment, Table, presets};

use super::{input, threads::ThreadArgs};
use crate::{
    game::{Rules, Seed, Variant},
    quiz::{self, Accuracy, BLOCK, Grades, Response},
    stats::Estimate,
};

#[derive(clap::Args)]
pub struct QuizArgs {
    /// Questions to write. They come in pairs, so an even number is balanced
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// Fixes the questions [default: a random one]
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    seed: Option<String>,
    /// Seats at the table
    #[arg(long, value_name = "N", default_value_t = 2)]
    players: u8,
    #[command(flatten)]
    threads: ThreadArgs,
    /// Changes nothing: the output is always JSON Lines
    #[arg(long)]
    json: bool,
}

pub fn write(args: QuizArgs) -> Result<()> {
    let (rules, count) = (Rules::new(Variant::Standard, args.players), args.count as usize);
    rules.validate()?;
    let seed = match args.seed {
        Some(text) => Seed::new(text),
        None => Seed::secret().inspect(|seed| eprintln!("The seed is {}.", seed.text()))?,
    };
    let (pool, mut out) = (args.threads.pool()?, BufWriter::new(io::stdout().lock()));
    for block in 0..count.div_ceil(BLOCK) {
        for question in pool.install(|| quiz::questions(rules, &seed, block, BLOCK.min(count - block * BLOCK)))? {
            writeln!(out, "{}", serde_json::to_string(&question)?)?;
        }
    }
    Ok(out.flush()?)
}

#[derive(clap::Args)]
pub struct GradeArgs {
    /// The lines of `hanabi quiz`, each with the reply added as `response`, and any `finish_reason`; `-` is standard input
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn grade(args: GradeArgs) -> Result<()> {
    let responses = read(&input::text(&args.file)?).with_context(|| input::name(&args.file))?;
    let grades = Grades::of(&responses).with_context(|| format!("{} holds no question", input::name(&args.file)))?;
    let text = if args.json { serde_json::to_string(&grades)? } else { table(&grades) };
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn read(text: &str) -> Result<Vec<Response>> {
    let (mut responses, mut lines_by_id) = (Vec::new(), HashMap::new());
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let fix = "give a line of `hanabi quiz`, with the reply added as `response`";
        let response: Response = serde_json::from_str(line.trim_start_matches('\u{feff}')).map_err(|cause| {
            let cause: String = cause.to_string().split(" at line").take(1).flat_map(str::chars).take(120).collect();
            anyhow!("line {number}: {cause}; {fix}")
        })?;
        if let Some(first) = lines_by_id.insert(response.id.clone(), number) {
            bail!("line {number} has the same `id` as line {first}; keep one reply to each question");
        }
        responses.push(response);
    }
    Ok(responses)
}

fn table(grades: &Grades) -> String {
    let share = |it: Estimate| format!("{:.1}% ({:.1}-{:.1})", 100.0 * it.value, 100.0 * it.low, 100.0 * it.high);
    let row = |it: &Accuracy| {
        [
            it.kind.map_or("all", Into::into).to_owned(),
            it.order.map_or("all".to_owned(), |order| order.to_string()),
            it.questions.to_string(),
            it.unanswered.to_string(),
            it.cut_off.to_string(),
            it.failed.to_string(),
            if it.accuracy.value.is_nan() { "-".to_owned() } else { share(it.accuracy) },
            it.pair_accuracy.map_or("-".to_owned(), share),
        ]
    };
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header([
        "Kind",
        "Order",
        "Questions",
        "Unanswered",
        "Cut off",
        "Failed",
        "Right",
        "Both of a pair",
    ]);
    table.add_rows(grades.by_kind_and_order.iter().chain(&grades.by_order).chain([&grades.overall]).map(row));
    table.column_iter_mut().skip(1).for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    let chance = "Intervals are 95%. On yes-or-no questions, guessing gets 50% right, and 25% of pairs.";
    let apart = match grades.overall.cut_off + grades.overall.failed {
        0 => "",
        _ => "\n Replies that were cut off or failed are not graded, so the shares are of the rest.",
    };
    format!("{}\n {chance}{apart}", table.trim_fmt())
}
