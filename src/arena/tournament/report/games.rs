//! Games, a line each.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::arena::ArenaError;
use crate::arena::tournament::{Corrections, Forfeit, Played, Schedule};
use crate::formats::hanab_live;
use crate::game::Move;
use crate::text::{excerpt, visible};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameFormat {
    Csv,
    /// Moves show cards, so they are left out while the deals are in use.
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

    /// Also gives the cause for each game that is left out, since the site cannot load it.
    pub fn write(self, schedule: &Schedule, games: &[Played]) -> Result<(String, Vec<String>), ArenaError> {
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
                        "forfeit": played.forfeit(), "moves": moves.then(|| texts().collect::<Vec<_>>()),
                    });
                    if !played.corrections.is_empty() {
                        line["corrections"] = json!(played.corrections);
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
        replay.terminate();
        let write = if for_site { hanab_live::write_for_site } else { hanab_live::write };
        write(&replay, &self.names(played.game)).map_err(|cause| ArenaError(format!("game {}: {cause}", played.game)))
    }
}

/// A spreadsheet would run a cell that starts like a formula.
fn inert(name: &str) -> Cow<'_, str> {
    if name.starts_with(['=', '+', '-', '@']) { format!("'{name}").into() } else { name.into() }
}

#[derive(Deserialize)]
struct Line {
    game: u32,
    bot: String,
    partner: String,
    score: Option<u8>,
    stack_sum: u8,
    forfeit: Option<Forfeit>,
    moves: Option<Vec<String>>,
    #[serde(default)]
    corrections: Corrections,
}

/// Reads a JSON line that a slice of this tournament wrote, and checks it by playing its moves again.
pub fn read_game(schedule: &Schedule, line: &str) -> Result<Played, ArenaError> {
    let not_a_game = |_| ArenaError(format!("{} is not a game from `hanabi export --format jsonl`", excerpt(line)));
    let Line { game: number, bot, partner, score, stack_sum, mut forfeit, moves, corrections } =
        serde_json::from_str(line).map_err(not_a_game)?;
    let moves = moves.ok_or_else(|| ArenaError("the game has no moves; export its slice once it is over".into()))?;
    let moves = moves.iter().map(|text| Move::parse(text, schedule.roster.rules.variant));
    let foreign = || ArenaError(format!("game {number} is not this roster's; give slices its seed, rules and bots"));
    let game = schedule.replay(number, moves.collect::<Result<Vec<_>, _>>()?).map_err(|_| foreign())?;
    if let Some(forfeit) = &mut forfeit {
        forfeit.detail = visible(&forfeit.detail.replace(char::is_control, ""));
    }
    let (table, lineup, bots) = (game.table(), schedule.lineup(number), &schedule.roster.bots);
    let ends_well = match &forfeit {
        // An absent bot's game is never started, whoever would move first.
        Some(forfeit) if game.events().is_empty() => usize::from(forfeit.seat) < table.players(),
        Some(forfeit) => !table.is_over() && usize::from(forfeit.seat) == table.to_move(),
        None => table.is_over(),
    };
    let played = Played { corrections, ..Played::of(number, &game, forfeit) };
    let is_named = |own: &str, name: &str| own.to_lowercase() == name.trim().to_lowercase();
    let same_bots =
        is_named(&bots[lineup.bot()].name, &bot) && is_named(&schedule.roster.partner_label(lineup), &partner);
    let same_result = (played.score(), played.stack_sum) == (score, stack_sum);
    (ends_well && same_bots && same_result).then_some(played).ok_or_else(foreign)
}
