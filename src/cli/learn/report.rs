//! A lesson in words, and as JSON.

use serde_json::{Map, Value, json};

use crate::{
    agent::{
        ProfileFile,
        profile::{About, MeanScore, Trial},
    },
    cli::show::plain,
    learn::LessonProgress,
    text::percent,
};

const UNVERIFIED: &str = "This profile is unverified: it was learnt from recordings alone, and has never played with the partner \
    itself.\nIf you can run that bot, learn from it directly, which also tries the result.";
const NOTHING_LEARNT: &str = "It has learnt nothing that helps: the games do not show that the profile does better. Told this \
    profile, epistemic\nplays as it does without one. More games or more effort may change that.";

/// Writes a line on standard error for each stage, and for each tenth of the effort.
#[derive(Default)]
pub struct ProgressLines {
    last: Option<(&'static str, u32)>,
}

impl ProgressLines {
    pub fn show(&mut self, LessonProgress { done, doing, score }: LessonProgress) {
        let stage = (doing, (10.0 * done) as u32);
        if !doing.is_empty() && self.last.replace(stage) != Some(stage) {
            let score = score.map(|score| format!("; the last real games scored {score:.1}")).unwrap_or_default();
            eprintln!("{:>3.0}%  {doing}{score}", 100.0 * done);
        }
    }
}

pub fn json(file: &ProfileFile) -> Map<String, Value> {
    let about = &file.profile.about;
    let mut keys = json!(about).as_object().cloned().unwrap_or_default();
    keys.extend([("verified".to_owned(), json!(about.trial.is_some())), ("id".to_owned(), json!(file.id()))]);
    keys
}

pub fn text(about: &About) -> String {
    let partner = plain(&about.partner);
    let games = if about.games == 1 { "game" } else { "games" };
    let mut lines = vec![format!("A profile of {partner}, from {} {games} for {}.\n", about.games, about.table)];
    lines.push(if about.findings.is_empty() { "No habit stands out." } else { "What it found:" }.to_owned());
    lines.extend(about.findings.iter().map(|finding| format!("  {}", plain(&finding.text))));
    let foreseen = |share| format!("Its imitation foresaw {} of the partner's moves in fresh games.", percent(share));
    lines.extend(about.agreement.map(foreseen));
    lines.push(format!(
        "\n{}\n",
        about.trial.as_ref().map_or(UNVERIFIED.to_owned(), |trial| trial_text(trial, &partner))
    ));
    lines.join("\n")
}

fn trial_text(trial: &Trial, partner: &str) -> String {
    let row = |who: &str, MeanScore { value, low, high, games, forfeits }| {
        let lost = if forfeits > 0 { format!("; the partner forfeited {forfeits} more") } else { String::new() };
        format!("  {who:<28}{value:>6.2}  ({low:.2} to {high:.2}) in {games} games{lost}\n")
    };
    let rows = row("epistemic with the profile", trial.learnt)
        + &row("plain epistemic", trial.plain)
        + &row("the partner alone", trial.alone);
    let gain = format!("The profile gains {:.2} points over plain epistemic.", trial.learnt.value - trial.plain.value);
    let verdict = if trial.is_better { &gain } else { NOTHING_LEARNT };
    format!(
        "Mean scores in real games with {partner}, on deals that were new to it, with 95% intervals:\n{rows}{verdict}"
    )
}
