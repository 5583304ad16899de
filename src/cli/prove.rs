//! `hanabi prove`.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{input, limits};
use crate::logic::{self, Evidence, Model, Proof, ProofResult, Status};

#[derive(clap::Args)]
pub struct ProveArgs {
    /// Such as "K[a] p -> p"
    #[arg(required_unless_present = "file", conflicts_with = "file")]
    formula: Option<String>,
    /// A file with a formula on each line; `#` starts a comment line, and `-` is standard input
    #[arg(long, value_name = "F")]
    file: Option<PathBuf>,
    /// Add a model where the formula holds and one where it fails, each at world w0
    #[arg(long)]
    model: bool,
    /// Add a checked proof of the formula, or of its negation; where there is none, add the models
    #[arg(long)]
    proof: bool,
    /// Print the models as a Graphviz graph, for `dot -Tsvg`
    #[arg(long, conflicts_with_all = ["model", "proof", "json"])]
    dot: bool,
    /// Print a line of JSON for each formula
    #[arg(long)]
    json: bool,
}

pub fn run(args: ProveArgs) -> Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match &args.file {
        Some(path) => prove_file(&mut out, path, &args)?,
        None => prove(&mut out, args.formula.as_deref().unwrap_or_default(), &args)?,
    }
    Ok(out.flush()?)
}

/// Stops at the first bad formula, so that the answers never slip against their lines.
fn prove_file(out: &mut impl Write, path: &Path, args: &ProveArgs) -> Result<()> {
    let text = input::text(path)?;
    let is_formula = |line: &str| line.trim_start().chars().next().is_some_and(|first| first != '#');
    ensure!(text.lines().any(is_formula), "{}: there is no formula; write one on each line", input::name(path));
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| is_formula(line)) {
        prove(out, line, args).with_context(|| format!("{}, line {number}", input::name(path)))?;
    }
    Ok(())
}

fn prove(out: &mut impl Write, formula: &str, args: &ProveArgs) -> Result<()> {
    let evidence = Evidence { small_models: args.model || args.dot || args.proof, proof: args.proof };
    let result = logic::prove_with(formula, evidence, &limits::get().for_formula(&Arc::default()))?;
    if args.dot {
        return Ok(writeln!(out, "{}", result.to_dot(formula))?);
    }
    let ProofResult { status, witness, countermodel, proof } = result;
    let shows_models = args.model || args.proof && status == Status::Contingent;
    let models = [("model", witness), ("countermodel", countermodel)].into_iter().filter(|_| shows_models);
    if args.json {
        let mut line = json!({ "formula": formula.trim(), "validity": status.name() });
        for (key, model) in models {
            line[key] = model.map(model_json).into();
        }
        if args.proof {
            line["proof"] = proof.map(proof_json).into();
        }
        return Ok(writeln!(out, "{line}")?);
    }
    write!(out, "{status}")?;
    for (key, model) in models.filter_map(|(key, model)| Some((key, model?))) {
        write!(out, "\t{key}: {model}")?;
    }
    writeln!(out)?;
    Ok(proof.map_or(Ok(()), |proof| write!(out, "{proof}"))?)
}

fn proof_json(Proof { names, lines }: Proof) -> Value {
    let names = names.into_iter().map(|(name, formula)| json!({ "name": name, "formula": formula }));
    let lines = lines.into_iter().map(
        |line| json!({ "formula": line.formula, "rule": line.rule, "premises": line.premises, "reason": line.reason }),
    );
    json!({ "names": Value::from_iter(names), "lines": Value::from_iter(lines) })
}

fn model_json(Model { worlds, classes }: Model) -> Value {
    let worlds = worlds.into_iter().map(|atoms| json!({ "true_atoms": atoms }));
    let relations = classes.into_iter().map(|(agent, classes)| json!({ "agent": agent, "classes": classes }));
    json!({ "worlds": Value::from_iter(worlds), "relations": Value::from_iter(relations) })
}
