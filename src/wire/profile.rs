//! Profiles as messages, and requests to learn one.

use super::{pb, rules};
use crate::{
    agent::profile::{About, CountedHabit, MeanScore, TableKind},
    game::Seed,
    learn::{DEFAULT_EFFORT, DEFAULT_GAMES},
    request::{Course, ErrorCode, Refusal, Result, ServiceLimits, fields},
    runtime::{FoundProfiles, NewLesson, Subject},
};

pub fn new_lesson(
    request: pb::LearnProfileRequest,
    profiles: &FoundProfiles,
    limits: &ServiceLimits,
) -> Result<NewLesson> {
    let refused = |message| Err(Refusal::new(ErrorCode::InvalidRequest, message));
    let subject = match (profiles.agent(&request.agent)?, request.file_texts.is_empty()) {
        (Some(agent), true) => Subject::Agent(agent, rules::decode(&request.rules.unwrap_or_default(), 2)?),
        (None, false) if request.rules.is_none() && request.games == 0 => Subject::Recorded(request.file_texts),
        (None, false) => {
            return refused("recorded games have their own rules and number; leave `rules` and `games` unset");
        }
        _ => return refused("give either `agent` or `file_texts`"),
    };
    let or_usual = |given, usual: u32, limit| if given == 0 { usual.min(limit) } else { given };
    let seed = fields::given(request.seed).map_or_else(Seed::secret, |text| Ok(Seed::new(text)));
    let course = Course {
        games: or_usual(request.games, DEFAULT_GAMES, limits.learn_games),
        effort: or_usual(request.effort, DEFAULT_EFFORT, limits.learn_effort),
        seed: seed.map_err(Refusal::internal)?,
    };
    Ok(NewLesson { name: request.name, subject, course })
}

/// `name` is empty for a profile without one.
pub fn described(name: &str, id: &str, about: &About) -> pb::Profile {
    let finding =
        |it: &CountedHabit| pb::ProfileFinding { text: it.text.clone(), count: Some(it.count), cases: it.cases };
    pb::Profile {
        name: if name.is_empty() { id } else { name }.to_owned(),
        id: id.to_owned(),
        partner: about.partner.clone(),
        rules: Some(table(&about.table)),
        games: about.games,
        agreement: about.agreement,
        findings: about.findings.iter().map(finding).collect(),
        trial: about.trial.as_ref().map(|trial| pb::ProfileTrial {
            learnt: Some(score(trial.learnt)),
            plain: Some(score(trial.plain)),
            alone: Some(score(trial.alone)),
            is_better: trial.is_better,
        }),
    }
}

fn table(kind: &TableKind) -> pb::Rules {
    pb::Rules {
        variant: kind.variant.clone(),
        players: kind.players.into(),
        empty_clues: kind.empty_clues,
        discard_at_max: kind.discard_at_max,
        deck_plays: kind.deck_plays,
        hand_size: kind.hand_size.into(),
        max_clue_tokens: kind.max_clue_tokens.into(),
        lives: kind.lives.into(),
        ..Default::default()
    }
}

fn score(MeanScore { value, low, high, games, forfeits }: MeanScore) -> pb::TrialScore {
    pb::TrialScore {
        value: Some(value),
        low: Some(low),
        high: Some(high),
        games: Some(games),
        forfeits: Some(forfeits),
    }
}
