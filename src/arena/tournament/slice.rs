//! Reading the games that slices of a tournament played elsewhere.

use serde::Deserialize;

use super::{Corrections, Forfeit, Played, Schedule, Versions};
use crate::agent::SeatReplay;
use crate::arena::ArenaError;
use crate::formats::MoveNotes;
use crate::game::{Game, Move};
use crate::text::{excerpt, printable};

#[derive(Deserialize)]
struct SliceLine {
    game: u32,
    bot: String,
    partner: String,
    score: Option<u8>,
    stack_sum: u8,
    forfeit: Option<Forfeit>,
    moves: Option<Vec<String>>,
    agents: Option<Vec<Option<String>>>,
    #[serde(default)]
    corrections: Corrections,
    #[serde(default)]
    notes: MoveNotes,
}

impl Schedule {
    /// By seat, each built-in agent with its options and its version.
    pub fn agents(&self, game: u32, versions: &Versions) -> Vec<Option<String>> {
        let bots = (0..self.roster.rules.players.into()).map(|seat| self.seated(game, seat));
        let agents = bots.zip(self.seated_agents(game));
        agents.map(|(bot, agent)| Some(format!("{} {}", agent?.portable(), versions.bots.get(bot)?))).collect()
    }

    /// Reads a JSON line that a slice wrote, and checks that it is this tournament's. `None` is a game beyond the schedule.
    pub fn read_game(&self, line: &str, versions: &Versions) -> Result<Option<Played>, ArenaError> {
        let not_a_game = |_| ArenaError(format!("{} is not a game from `hanabi export --format jsonl`", excerpt(line)));
        let SliceLine { game: number, bot, partner, score, stack_sum, mut forfeit, moves, agents, corrections, notes } =
            serde_json::from_str(line).map_err(not_a_game)?;
        if !self.games().contains(&number) {
            return Ok(None);
        }
        let moves =
            moves.ok_or_else(|| ArenaError("the game has no moves; export its slice once it is over".into()))?;
        let moves = moves.iter().map(|text| Move::parse(text, self.roster.rules.variant));
        let foreign =
            || ArenaError(format!("game {number} is not this roster's; give slices its seed, mode, rules and bots"));
        let game = self.replay(number, moves.collect::<Result<Vec<_>, _>>()?).map_err(|_| foreign())?;
        forfeit.iter_mut().for_each(|forfeit| forfeit.detail = printable(&forfeit.detail));
        let (table, lineup) = (game.table(), self.lineup(number));
        let ends_well = match &forfeit {
            // An absent bot's game is never started, whoever would move first.
            Some(forfeit) if game.events().is_empty() => usize::from(forfeit.seat) < table.players(),
            Some(forfeit) => !table.is_over() && usize::from(forfeit.seat) == table.to_move(),
            None => table.is_over(),
        };
        let played = Played { corrections, notes, ..Played::of(number, &game, forfeit) };
        let same_names = is_same(&self.roster.bots[lineup.bot()].name, &bot)
            && is_same(&self.roster.partner_label(lineup), &partner);
        if !(ends_well && same_names && (played.score(), played.stack_sum) == (score, stack_sum)) {
            return Err(foreign());
        }
        match agents.filter(|agents| agents.len() == table.players()) {
            Some(agents) => self.check_agents(number, &agents, versions)?,
            None => self.check_moves(number, &game)?,
        }
        Ok(Some(played))
    }

    fn check_agents(&self, game: u32, given: &[Option<String>], versions: &Versions) -> Result<(), ArenaError> {
        for ((bot, own), given) in self.seats(game).zip(self.agents(game, versions)).zip(given) {
            let [own, given] = [&own, given].map(|agent| agent.as_deref().unwrap_or("an outside bot"));
            if !is_same(own, given) {
                let (name, given, fix) =
                    (excerpt(&bot.name), printable(given), "play every slice with the same agents and versions");
                return Err(ArenaError(format!("in game {game}, {name} was {given}, but here it is {own}; {fix}")));
            }
        }
        Ok(())
    }

    /// For a line that does not say what played: each built-in agent must make its seat's moves again.
    fn check_moves(&self, number: u32, game: &Game) -> Result<(), ArenaError> {
        let deal = self.deal(number)?;
        for (seat, (bot, agent)) in self.seats(number).zip(self.seated_agents(number)).enumerate() {
            let Some(spec) = agent else { continue };
            let (mut agent, mut replay) = (spec.build()?, SeatReplay::of(game, seat));
            agent.start(&replay.view(), deal.agent_seed(seat));
            for (index, event) in game.events().iter().enumerate().filter(|(_, event)| event.seat == seat) {
                replay.until(index, |event, view| agent.observe(event, view));
                if agent.act(&replay.view()) != event.action {
                    let (turn, name) = (replay.view().turn(), excerpt(&bot.name));
                    let cause = "another agent or version played it";
                    return Err(ArenaError(format!("move {turn} of game {number} is not the move of {name}; {cause}")));
                }
            }
        }
        Ok(())
    }
}

fn is_same(own: &str, given: &str) -> bool {
    own.to_lowercase().split_whitespace().eq(given.to_lowercase().split_whitespace())
}
