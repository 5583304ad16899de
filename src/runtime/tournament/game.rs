//! One tournament game with an outside bot or a search in it, move by move.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::{
    BotChoice, GameOver, Turn,
    context::TournamentContext,
    link::{Link, TurnOutcome},
};
use crate::{
    arena::tournament::{Ending, Fault, Forfeit, Mode, Played},
    formats::hle,
    game::{Game, Move, State},
    request::{Refusal, Result},
    runtime::{ObservationCache, builtin::SeatedAgent},
};

/// Connections that may end while a bot holds one turn.
const MAX_LOSSES: u32 = 3;

struct TournamentGame<'a> {
    context: &'a TournamentContext,
    number: u32,
    id: Arc<str>,
    game: Arc<Game>,
    observations: Arc<ObservationCache>,
    /// Every connection that has been shown a seat's view, with that seat. A seat's last is its current one.
    shown: Vec<(usize, Arc<Link>)>,
}

pub(super) async fn play(context: &TournamentContext, number: u32) -> Result<Played> {
    let schedule = &context.record.schedule;
    let deal = schedule.deal(number).map_err(Refusal::internal)?;
    let mut seated_agents = Vec::new();
    for (seat, bot) in schedule.seats(number).enumerate() {
        seated_agents.push(bot.agent().map(|spec| SeatedAgent::new(spec, seat, deal.agent_seed(seat))).transpose()?);
    }
    let (id, game) = (format!("{}-{number}", context.record.id).into(), Arc::new(Game::new(State::from_deal(&deal))));
    let mut table = TournamentGame { context, number, id, game, observations: Arc::default(), shown: Vec::new() };
    let (mut forfeit, pool) = (None, context.pool());
    while forfeit.is_none() && !table.game.table().is_over() {
        let seat = table.game.table().to_move();
        if let Some(seated) = seated_agents[seat].take() {
            let (action, seated) = seated.think(pool, &context.record.owner, table.game.clone()).await?;
            seated_agents[seat] = Some(seated);
            table.apply(action).map_err(Refusal::internal)?;
        } else if let Err((fault, cause)) = table.take_turn(seat, deal.agent_seed(seat)).await {
            let detail = format!("on turn {}, {cause}", table.game.table().turn());
            forfeit = Some(Forfeit { seat: seat as u8, fault, detail });
        }
    }
    for (place, (_, link)) in table.shown.iter().enumerate() {
        if !table.shown[..place].iter().any(|(_, told)| Arc::ptr_eq(told, link)) {
            link.tell(GameOver {
                game_id: table.id.clone(),
                number,
                game: table.game.clone(),
                forfeit: forfeit.clone(),
            });
        }
    }
    Ok(Played::of(number, &table.game, forfeit))
}

/// A game that is never started, since the roster's `bot` is gone for good.
pub(super) fn forfeit(context: &TournamentContext, number: u32, bot: usize) -> Played {
    let schedule = &context.record.schedule;
    let seat = (0..schedule.roster.rules.players).find(|&seat| schedule.seated(number, seat.into()) == bot);
    let fault = context.bots[bot].connected.last_fault();
    let detail = format!("before the game, {}", stayed_away(fault, schedule.roster.absent_time));
    let ending = Ending::Forfeited(Forfeit { seat: seat.unwrap_or_default(), fault, detail });
    Played { game: number, ending, stack_sum: 0, moves: Vec::new() }
}

fn stayed_away(fault: Fault, patience: Duration) -> String {
    let gone = if fault == Fault::Timeout { "had stopped answering" } else { "had lost its connection" };
    format!("the bot {gone}, and did not connect again within {patience:?}")
}

impl TournamentGame<'_> {
    fn apply(&mut self, action: Move) -> std::result::Result<(), String> {
        let applied = Arc::make_mut(&mut self.game).apply(action);
        applied.map(drop).map_err(|cause| format!("`{}` is illegal: {cause}", action.text(self.game.rules().variant)))
    }

    async fn take_turn(&mut self, seat: usize, agent_seed: u64) -> std::result::Result<(), (Fault, String)> {
        let rules = *self.game.rules();
        let action = match self.ask(seat, agent_seed).await? {
            BotChoice::Move(action) => Ok(action),
            BotChoice::HleAction(number) => hle::action(&rules, seat, number as usize).ok_or_else(|| {
                format!("there is no HLE action {number}; they are 0 to {}", hle::action_count(&rules) - 1)
            }),
            BotChoice::Malformed(cause) => Err(cause),
        };
        action.and_then(|action| self.apply(action)).map_err(|cause| (Fault::IllegalMove, cause))
    }

    async fn ask(&mut self, seat: usize, agent_seed: u64) -> std::result::Result<BotChoice, (Fault, String)> {
        let record = &self.context.record;
        let roster = &record.schedule.roster;
        // No game has 256 turns, so this is one turn's alone, on any connection and after any restart.
        let id = (record.key as u64) << 40 | u64::from(self.number) << 8 | self.game.table().turn() as u64;
        let mut link = self.shown.iter().rfind(|(holder, _)| *holder == seat).map(|(_, link)| link.clone());
        let mut losses = 0;
        while losses < MAX_LOSSES {
            let link = match link.take() {
                Some(link) => link,
                None => self.connect(seat).await?,
            };
            let (game_id, game, move_time) = (self.id.clone(), self.game.clone(), roster.move_time);
            let (observations, advice_allowed, grace) =
                (self.observations.clone(), roster.advice, roster.reconnect_time);
            let turn = Turn { id, game_id, game, observations, agent_seed, move_time, grace, advice_allowed };
            let asked = Instant::now();
            match link.ask(turn, losses > 0).await {
                TurnOutcome::Answered(choice) => {
                    let bot = &self.context.bots[record.schedule.seated(self.number, seat)];
                    if bot.pace.lock().answered(asked.elapsed()) {
                        self.context.more_room.notify_one();
                    }
                    return Ok(choice);
                }
                TurnOutcome::TimedOut => return Err((Fault::Timeout, format!("no answer came within {move_time:?}"))),
                TurnOutcome::Lost { sent } => losses += u32::from(sent),
            }
        }
        Err((Fault::Disconnect, format!("the bot lost its connection {MAX_LOSSES} times without answering")))
    }

    async fn connect(&mut self, seat: usize) -> std::result::Result<Arc<Link>, (Fault, String)> {
        let schedule = &self.context.record.schedule;
        let (trusted, patience) = (schedule.roster.mode == Mode::Trusted, schedule.roster.reconnect_time);
        let bot = schedule.seated(self.number, seat);
        let eligible = |link: &Arc<Link>| {
            let holds_another = || self.shown.iter().any(|(holder, other)| *holder != seat && Arc::ptr_eq(other, link));
            self.context.may_seat(bot, link) && (trusted || !holds_another())
        };
        let picked = self.context.bots[bot].connected.pick(eligible, patience).await;
        let link = picked.map_err(|fault| (fault, stayed_away(fault, patience)))?;
        self.shown.push((seat, link.clone()));
        Ok(link)
    }
}
