//! The ladder as messages.

use super::{encode, pb, rules};
use crate::{
    agent::ProfileFinder,
    arena::tournament::{
        BotCommand, BotSource, Entrant, Ladder, LadderSettings, LadderStandings, Rung, VersionResult, check_new_name,
    },
    request::{ErrorCode, Refusal, Result, fields},
    runtime::tournament::{EarlierRun, NewEntry},
};

pub fn new_ladder(request: pb::OpenLadderRequest) -> Result<Ladder> {
    let usual = LadderSettings::default();
    let settings = LadderSettings {
        title: fields::given(request.title).unwrap_or(usual.title),
        deals: if request.deals == 0 { usual.deals } else { request.deals },
        submissions: if request.submissions == 0 { usual.submissions } else { request.submissions },
        move_seconds: if request.move_seconds == 0.0 { usual.move_seconds } else { request.move_seconds },
    };
    Ladder::new(settings, rules::decode(&request.rules.unwrap_or_default(), 2)?)
        .map_err(ErrorCode::InvalidRequest.wrap())
}

pub fn name(field: &str, text: &str) -> Result<String> {
    check_new_name(text).map_err(|cause| Refusal::new(ErrorCode::InvalidRequest, format!("`{field}`: {cause}")))
}

pub fn new_entry(request: pb::EnterLadderRequest, find: ProfileFinder) -> Result<NewEntry> {
    let both = |fields| Refusal::new(ErrorCode::InvalidRequest, format!("{fields} are both given; keep one"));
    let source = match (fields::agent(&request.agent, find)?, request.command) {
        (Some(_), words) if !words.is_empty() => return Err(both("`agent` and `command`")),
        (Some(agent), _) => BotSource::Agent(agent),
        (None, words) if words.is_empty() => BotSource::Remote,
        (None, words) => BotSource::Command(BotCommand { words, jsonl: request.jsonl, ..BotCommand::default() }),
    };
    let earlier = match (request.resume, request.fresh) {
        (true, true) => return Err(both("`resume` and `fresh`")),
        (true, false) => EarlierRun::Resume,
        (false, true) => EarlierRun::Ignore,
        (false, false) => EarlierRun::ResumeIfBuiltIn,
    };
    let bot_name = fields::given(request.bot_name).map(|given| name("bot_name", &given)).transpose()?;
    let name = name("name", &request.name)?;
    Ok(NewEntry {
        bot: Entrant::new(bot_name.as_ref().unwrap_or(&name), source),
        name,
        is_final: request.in_final,
        earlier,
        commands_folder: fields::given(request.commands_folder),
    })
}

/// The standings as a message, or as a file if a `format` is given.
pub fn shown(standings: LadderStandings, format: pb::ExportFormat) -> Result<pb::GetLadderResponse> {
    let text = match format {
        pb::ExportFormat::Unspecified => {
            return Ok(pb::GetLadderResponse { ladder: Some(ladder(standings)), ..Default::default() });
        }
        pb::ExportFormat::Table => standings.table(),
        pb::ExportFormat::Json => standings.json(),
        pb::ExportFormat::Html => standings.html(),
        _ => return Err(Refusal::new(ErrorCode::InvalidRequest, "a ladder's `format` is table, JSON or HTML")),
    };
    Ok(pb::GetLadderResponse { ladder: None, text })
}

fn ladder(standings: LadderStandings) -> pb::Ladder {
    let LadderSettings { title, deals, submissions, move_seconds } = standings.settings;
    pb::Ladder {
        title,
        deals,
        submissions,
        move_seconds,
        pool: standings.pool.to_owned(),
        rules: Some(standings.rules.into()),
        entries: standings.entries.into_iter().map(rung).collect(),
        final_deals: standings.final_deals.unwrap_or_default(),
        final_entries: standings.final_entries.into_iter().map(rung).collect(),
    }
}

fn rung(rung: Rung) -> pb::LadderName {
    pb::LadderName {
        rank: rung.rank.unwrap_or_default(),
        name: rung.name,
        standing: Some(version(rung.standing)),
        history: rung.history.into_iter().map(version).collect(),
    }
}

fn version(it: VersionResult) -> pb::LadderVersion {
    pb::LadderVersion {
        version: it.version,
        state: pb::TournamentState::from(it.state).into(),
        mean: it.mean.map(Into::into),
        games: Some(it.games),
        forfeits: Some(it.forfeits),
        agent: it.agent.unwrap_or_default(),
        tournament_id: it.tournament_id,
        create_time: Some(encode::timestamp(it.created_ms)),
    }
}
