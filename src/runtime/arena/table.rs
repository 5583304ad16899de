//! One tournament game with an outside bot or a search in it, move by move.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use super::{
    Choice, GameOver, Presence, Turn,
    link::{Link, Outcome},
};
use crate::{
    arena::tournament::{Fault, Forfeit, Mode, Played},
    formats::hle,
    game::{Game, Move, State},
    request::{Refusal, Result},
    runtime::{
        ObservationCache, Pool, Runtime,
        builtin::{Sitter, searches},
        keys::Holder,
    },
    store::TournamentRecord,
};

/// Connections that may end while a bot holds one turn.
const MAX_LOSSES: u32 = 3;

/// What the games of a tournament share.
pub(super) struct Hall {
    pub runtime: Arc<Runtime>,
    pub record: Arc<TournamentRecord>,
    /// By place in the roster. A built-in agent's is not used.
    pub bots: Vec<Arc<Presence>>,
    /// The connections that each must have.
    needs: Vec<usize>,
    pub searching: bool,
}

impl Hall {
    pub fn new(runtime: Arc<Runtime>, record: Arc<TournamentRecord>) -> Self {
        let roster = &record.schedule.roster;
        Self {
            bots: roster.bots.iter().map(|bot| runtime.arena.lobby.presence(&bot.name)).collect(),
            needs: (0..roster.bots.len()).map(|bot| roster.connections(bot)).collect(),
            searching: roster.bots.iter().filter_map(|bot| bot.agent()).any(searches),
            runtime,
            record,
        }
    }

    pub fn pool(&self) -> &Pool {
        if self.searching { &self.runtime.arena.searches } else { &self.runtime.arena.moves }
    }

    /// Waits until the tournament's owner has a key, if one is needed. Gives what is cancelled when it is revoked.
    pub async fn until_owned(&self) -> CancellationToken {
        match &self.runtime.keys {
            Some(keys) if !self.record.owner.is_empty() => keys.until_held(&self.record.owner).await,
            _ => CancellationToken::new(),
        }
    }

    fn may_seat(&self, link: &Link) -> bool {
        // A revoked key's connection takes a moment to end.
        let Holder { name, revoked } = &link.holder;
        self.runtime.keys.as_ref().is_none_or(|keys| !revoked.is_cancelled() && keys.may_seat(&self.record.owner, name))
    }

    /// A bot's name for each connection that it lacks.
    pub fn missing(&self) -> Vec<String> {
        let bots = self.record.schedule.roster.bots.iter().zip(&self.bots).zip(&self.needs);
        let names = bots.flat_map(|((bot, presence), needs)| {
            std::iter::repeat_n(&bot.name, needs.saturating_sub(presence.count(|link| self.may_seat(link))))
        });
        names.cloned().collect()
    }
}

struct Table<'a> {
    hall: &'a Hall,
    number: u32,
    id: Arc<str>,
    game: Arc<Game>,
    observations: Arc<ObservationCache>,
    /// Every connection that has been shown a seat's view, with that seat. A seat's last is its current one.
    shown: Vec<(usize, Arc<Link>)>,
}

pub(super) async fn play(hall: &Hall, number: u32) -> Result<Played> {
    let schedule = &hall.record.schedule;
    let deal = schedule.deal(number).map_err(Refusal::internal)?;
    let mut sitters = Vec::new();
    for (seat, bot) in schedule.seats(number).enumerate() {
        sitters.push(bot.agent().map(|spec| Sitter::new(spec, seat, deal.agent_seed(seat))).transpose()?);
    }
    let (id, game) = (format!("{}-{number}", hall.record.id).into(), Arc::new(Game::new(State::from_deal(&deal))));
    let mut table = Table { hall, number, id, game, observations: Arc::default(), shown: Vec::new() };
    let (mut forfeit, pool) = (None, hall.pool());
    while forfeit.is_none() && !table.game.table().is_over() {
        let seat = table.game.table().to_move();
        if let Some(sitter) = sitters[seat].take() {
            let (action, sitter) = sitter.think(pool, table.game.clone()).await?;
            sitters[seat] = Some(sitter);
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

impl Table<'_> {
    fn apply(&mut self, action: Move) -> std::result::Result<(), String> {
        let applied = Arc::make_mut(&mut self.game).apply(action);
        applied.map(drop).map_err(|cause| format!("`{}` is illegal: {cause}", action.text(self.game.rules().variant)))
    }

    async fn take_turn(&mut self, seat: usize, agent_seed: u64) -> std::result::Result<(), (Fault, String)> {
        let rules = *self.game.rules();
        let action = match self.ask(seat, agent_seed).await? {
            Choice::Move(action) => Ok(action),
            Choice::HleAction(number) => hle::action(&rules, seat, number as usize).ok_or_else(|| {
                format!("there is no HLE action {number}; they are 0 to {}", hle::action_count(&rules) - 1)
            }),
            Choice::Malformed(cause) => Err(cause),
        };
        action.and_then(|action| self.apply(action)).map_err(|cause| (Fault::IllegalMove, cause))
    }

    async fn ask(&mut self, seat: usize, agent_seed: u64) -> std::result::Result<Choice, (Fault, String)> {
        let record = &self.hall.record;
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
            let (observations, advice_allowed) = (self.observations.clone(), roster.advice);
            let turn = Turn { id, game_id, game, observations, agent_seed, move_time, advice_allowed };
            match link.ask(turn, losses > 0).await {
                Outcome::Answered(choice) => return Ok(choice),
                Outcome::TimedOut => return Err((Fault::Timeout, format!("no answer came within {move_time:?}"))),
                Outcome::Lost { sent } => losses += u32::from(sent),
            }
        }
        Err((Fault::Disconnect, format!("the bot lost its connection {MAX_LOSSES} times without answering")))
    }

    async fn connect(&mut self, seat: usize) -> std::result::Result<Arc<Link>, (Fault, String)> {
        let schedule = &self.hall.record.schedule;
        let (trusted, patience) = (schedule.roster.mode == Mode::Trusted, schedule.roster.reconnect_time);
        let eligible = |link: &Arc<Link>| {
            let holds_another = || self.shown.iter().any(|(holder, other)| *holder != seat && Arc::ptr_eq(other, link));
            self.hall.may_seat(link) && (trusted || !holds_another())
        };
        let picked = self.hall.bots[schedule.seated(self.number, seat)].pick(eligible, patience).await;
        let link = picked.map_err(|fault| {
            let gone = if fault == Fault::Timeout { "had stopped answering" } else { "had lost its connection" };
            (fault, format!("the bot {gone}, and did not connect again within {patience:?}"))
        })?;
        self.shown.push((seat, link.clone()));
        Ok(link)
    }
}
