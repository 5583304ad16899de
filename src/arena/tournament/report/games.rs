//! Games, a line each.

use std::borrow::Cow;

use serde_json::{Value, json};

use crate::arena::ArenaError;
use crate::arena::tournament::{Played, Schedule, Versions};
use crate::formats::{BotTrace, hanab_live};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameFormat {
    Csv,
    /// Moves and notes show cards, so they are left out while the deals are in use.
    Jsonl {
        moves: bool,
    },
    HanabLive {
        for_site: bool,
    },
}

impl GameFormat {
    pub fn header(self) -> &'static str {
        match self {
            GameFormat::Csv => "game,deal,bot,partner,seat,score,stack_sum,turns,end,at_fault\n",
            _ => "",
        }
    }

    /// Also gives the cause for each game that is left out, since the site cannot load it. Without `versions`, a line does
    /// not say which agents played.
    pub fn write(
        self,
        schedule: &Schedule,
        versions: Option<&Versions>,
        games: &[Played],
    ) -> Result<(String, Vec<String>), ArenaError> {
        let failed = |cause: &dyn ToString| ArenaError(cause.to_string());
        let (mut text, mut left_out) = (String::new(), Vec::new());
        let mut rows = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        for played in games {
            let (game, stack_sum, turns, end) = (played.game, played.stack_sum, played.moves.len(), played.end_name());
            let (deal, seat, score) = (schedule.deal_number(game), schedule.lone_seat(game), played.score());
            let name = |bot: usize| schedule.roster.bots[bot].name.as_str();
            let (bot, partner) =
                (name(schedule.lineup(game).bot()), &schedule.roster.partner_label(schedule.lineup(game)));
            let at_fault = played.forfeit().map(|forfeit| name(schedule.seated(game, forfeit.seat.into())));
            let line = match self {
                GameFormat::Csv => {
                    let (bot, partner, at_fault) = (inert(bot), inert(partner), at_fault.map(inert));
                    let row = (game, deal, bot, partner, seat, score, stack_sum, turns, end, at_fault);
                    rows.serialize(row).map_err(|cause| failed(&cause))?;
                    continue;
                }
                GameFormat::Jsonl { moves } => {
                    let texts = || played.actions().map(|action| action.text(schedule.roster.rules.variant));
                    let mut line = json!({
                        "game": game, "deal": deal, "bot": bot, "partner": partner, "seat": seat, "score": score,
                        "stack_sum": stack_sum, "turns": turns, "end": end, "at_fault": at_fault,
                        "agents": versions.map(|versions| schedule.agents(game, versions)),
                        "forfeit": played.forfeit(), "moves": moves.then(|| texts().collect::<Vec<_>>()),
                    });
                    if !played.corrections.is_empty() {
                        line["corrections"] = json!(played.corrections);
                    }
                    if moves && !played.notes.is_empty() {
                        line["notes"] = json!(played.notes);
                    }
                    line
                }
                GameFormat::HanabLive { for_site } => match schedule.replay_file(played, for_site) {
                    Err(cause) if for_site => {
                        left_out.push(cause.0);
                        continue;
                    }
                    written => written?,
                },
            };
            text += &format!("{line}\n");
        }
        Ok((text + &String::from_utf8_lossy(&rows.into_inner().map_err(|cause| failed(&cause))?), left_out))
    }
}

impl Schedule {
    /// A game in hanab.live's format.
    pub fn replay_file(&self, played: &Played, for_site: bool) -> Result<Value, ArenaError> {
        let mut replay = self.replay(played.game, played.actions())?;
        replay.terminate_by(replay.table().to_move());
        let write = if for_site { hanab_live::write_for_site } else { hanab_live::write };
        let file = write(&replay, &self.names(played.game));
        let mut file = file.map_err(|cause| ArenaError(format!("game {}: {cause}", played.game)))?;
        let deal = self.deal(played.game)?;
        let agent_seeds = (0..replay.table().players()).map(|seat| (seat, deal.agent_seed(seat))).collect();
        hanab_live::add_trace(&mut file, &replay, &BotTrace { notes: played.notes.clone(), agent_seeds });
        Ok(file)
    }
}

/// A spreadsheet would run a cell that starts like a formula.
fn inert(name: &str) -> Cow<'_, str> {
    if name.starts_with(['=', '+', '-', '@']) { format!("'{name}").into() } else { name.into() }
}
