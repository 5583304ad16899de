//! One tournament game with an outside bot or a search in it, move by move.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::{
    BotAnswer, BotChoice, GameOver, SeatView, Turn,
    context::TournamentContext,
    link::{Link, TurnOutcome},
};
use crate::{
    arena::tournament::{Corrections, Ending, Fault, Forfeit, Played},
    formats::MoveNotes,
    game::{Deal, Game, Move, State, View},
    knowledge::broken_fact,
    request::{Refusal, Result},
    runtime::{ObservationCache, builtin::SeatedAgent},
    text::printable,
};

/// Connections that may end while a bot holds one turn.
const MAX_LOSSES: u32 = 3;
/// The most that a forfeit quotes of a bot's own words: of a cause, and of the end of its log.
const CAUSE_CHARS: usize = 300;
const LOG_CHARS: usize = 1000;
const LOG_LINES: usize = 12;

struct TournamentGame<'a> {
    context: &'a TournamentContext,
    number: u32,
    id: Arc<str>,
    game: Arc<Game>,
    observations: Arc<ObservationCache>,
    deal: Deal,
    /// Every connection that has been shown a seat's view. A seat's last is its current one.
    shown: Vec<SeatLink>,
    corrections: Corrections,
    notes: MoveNotes,
}

struct SeatLink {
    seat: usize,
    link: Arc<Link>,
    /// The last turn that it was sent, or 0.
    turn: usize,
}

type Forfeitable<T> = std::result::Result<T, (Fault, String)>;

pub(super) async fn play(context: &TournamentContext, number: u32) -> Result<Played> {
    let schedule = &context.record.schedule;
    let deal = schedule.deal(number).map_err(Refusal::internal)?;
    let mut seated_agents = Vec::new();
    for (seat, agent) in schedule.seated_agents(number).enumerate() {
        seated_agents.push(agent.map(|spec| SeatedAgent::new(&spec, seat, deal.agent_seed(seat))).transpose()?);
    }
    let (id, game) = (format!("{}-{number}", context.record.id).into(), Arc::new(Game::new(State::from_deal(&deal))));
    let (observations, shown, corrections, notes) = Default::default();
    let mut table = TournamentGame { context, number, id, game, observations, deal, shown, corrections, notes };
    let (mut forfeit, pool) = (None, context.pool());
    while forfeit.is_none() && !table.game.table().is_over() {
        let seat = table.game.table().to_move();
        if let Some(seated) = seated_agents[seat].take() {
            let (action, seated) = seated.think(pool, &context.record.owner, table.game.clone()).await?;
            seated_agents[seat] = Some(seated);
            table.apply(action).map_err(Refusal::internal)?;
        } else if let Err((fault, cause)) = table.take_turn(seat).await {
            let mut detail = format!("on turn {}, {cause}", table.game.table().turn());
            if let Some(held) = table.shown.iter().rfind(|held| held.seat == seat).filter(|_| !cause.contains('\n')) {
                detail += &quoted(&held.link.log.lock());
            }
            forfeit = Some(Forfeit { seat: seat as u8, fault, detail });
        }
    }
    let mut told = forfeit.clone();
    told.iter_mut().for_each(Forfeit::drop_log);
    for (place, SeatLink { link, .. }) in table.shown.iter().enumerate() {
        let is_its = |held: &&SeatLink| Arc::ptr_eq(&held.link, link);
        if !table.shown[..place].iter().any(|held| is_its(&held)) {
            let views = table.shown.iter().filter(is_its).map(|held| table.view(held)).collect();
            link.tell(GameOver { number, views, forfeit: told.clone() });
        }
    }
    Ok(Played { corrections: table.corrections, notes: table.notes, ..Played::of(number, &table.game, forfeit) })
}

/// A game that is never started, since the roster's `bot` is gone for good.
pub(super) fn forfeit(context: &TournamentContext, number: u32, bot: usize) -> Played {
    let schedule = &context.record.schedule;
    let seat = (0..schedule.roster.rules.players).find(|&seat| schedule.seated(number, seat.into()) == bot);
    let fault = context.bots[bot].connected.last_fault();
    let detail =
        format!("before the game, {}", stayed_away(fault, schedule.roster.absent_time + context.start_time(bot)));
    let ending = Ending::Forfeited(Forfeit { seat: seat.unwrap_or_default(), fault, detail });
    let (moves, corrections, notes) = Default::default();
    Played { game: number, ending, stack_sum: 0, moves, corrections, notes }
}

fn stayed_away(fault: Fault, patience: Duration) -> String {
    let gone = if fault == Fault::Timeout { "had stopped answering" } else { "had lost its connection" };
    format!("the bot {gone}, and did not connect again within {patience:?}")
}

/// The first line of a bot's words, and the end of the others.
fn in_its_words(text: &str) -> String {
    let (cause, log) = text.split_once('\n').unwrap_or((text, ""));
    printable(&String::from_iter(cause.chars().take(CAUSE_CHARS))) + &quoted(log)
}

/// The lines that follow a forfeit's sentence.
fn quoted(log: &str) -> String {
    let end = log.char_indices().nth_back(LOG_CHARS).map_or(log, |(start, _)| &log[start..]);
    let lines = Vec::from_iter(end.split(['\n', '\r']).filter(|line| !line.trim().is_empty()));
    let lines = lines[lines.len().saturating_sub(LOG_LINES)..].iter().map(|line| format!("\n   | {}", printable(line)));
    let lines = String::from_iter(lines);
    if lines.is_empty() { lines } else { format!("\n   Its last output:{lines}") }
}

impl TournamentGame<'_> {
    fn apply(&mut self, action: Move) -> std::result::Result<(), String> {
        let applied = Arc::make_mut(&mut self.game).apply(action);
        applied.map(drop).map_err(|cause| cause.to_string())
    }

    fn view(&self, held: &SeatLink) -> SeatView {
        SeatView {
            game_id: self.id.clone(),
            game: self.game.clone(),
            observations: self.observations.clone(),
            seat: held.seat,
            agent_seed: self.deal.agent_seed(held.seat),
            last_turn_sent: held.turn,
        }
    }

    /// It takes the place of the note on an earlier answer to this turn.
    fn keep_note(&mut self, note: &str) {
        let (limits, note, turn) = (&self.context.runtime.limits, note.trim(), self.game.table().turn());
        let is_noted = self.number - self.context.record.schedule.games().start < limits.noted_games;
        match &note[..note.floor_char_boundary(limits.note_bytes)] {
            kept if is_noted && !kept.is_empty() => self.notes.insert(turn, kept.to_owned()),
            _ => self.notes.remove(&turn),
        };
    }

    async fn take_turn(&mut self, seat: usize) -> Forfeitable<()> {
        let (roster, turn) = (&self.context.record.schedule.roster, self.game.table().turn() as u8);
        let mut refusal = String::new();
        for attempt in 0..=roster.illegal_retries {
            self.corrections.retried.extend((attempt > 0).then_some(turn));
            let BotAnswer { choice, note, .. } = self.ask(seat, attempt, &refusal).await?;
            self.keep_note(&note);
            if let BotChoice::Failure(cause) = choice {
                return Err((Fault::Disconnect, in_its_words(&cause)));
            }
            let action = choice.legal_move(&self.game.state().view(seat));
            let Err(cause) = action.and_then(|action| self.apply(action)) else { return Ok(()) };
            refusal = cause;
        }
        if !roster.replace_illegal {
            return Err((Fault::IllegalMove, refusal));
        }
        self.corrections.replaced.push(turn);
        self.apply(stand_in_move(&self.game.state().view(seat))).map_err(|cause| (Fault::IllegalMove, cause))
    }

    async fn ask(&mut self, seat: usize, attempt: u8, refusal: &str) -> Forfeitable<BotAnswer> {
        let (record, number) = (&self.context.record, self.game.table().turn());
        let roster = &record.schedule.roster;
        // No game has 256 turns, so this is one attempt's alone, on any connection and after any restart.
        let id = u64::from(attempt) << 59 | (record.key as u64) << 40 | u64::from(self.number) << 8 | number as u64;
        let bot = record.schedule.seated(self.number, seat);
        let mut current = self.shown.iter().rposition(|held| held.seat == seat);
        // After a loss with this turn open, the next connection may say how its program ended.
        let (mut losses, mut was_lost, mut last_run) = (0, false, String::new());
        while losses < MAX_LOSSES {
            let place = match current.take() {
                Some(place) => place,
                None => self.connect(seat).await?,
            };
            let (view, link) = (self.view(&self.shown[place]), self.shown[place].link.clone());
            let (program, move_time) = (link.hello.program.as_ref(), roster.move_time);
            program.filter(|_| was_lost).iter().for_each(|program| last_run.clone_from(&program.last_run));
            let grace = if program.is_some() { roster.reconnect_time.min(move_time) } else { roster.reconnect_time };
            let (start_time, refusal) = (self.context.start_time(bot), refusal.to_owned());
            let turn = Turn { id, view, move_time, start_time, grace, advice_allowed: roster.advice, refusal };
            self.shown[place].turn = number;
            let asked = Instant::now();
            match link.ask(turn, losses > 0).await {
                TurnOutcome::Answered(answer) => {
                    if self.context.bots[bot].pace.lock().answered(asked.elapsed()) {
                        self.context.more_room.notify_one();
                    }
                    return Ok(answer);
                }
                TurnOutcome::TimedOut(time) => return Err((Fault::Timeout, format!("no answer came within {time:?}"))),
                TurnOutcome::Lost { sent } => {
                    let is_cleared = program.is_some_and(|it| it.reports_failures) && self.context.is_kept_running(bot);
                    was_lost = sent && !is_cleared;
                    losses += u32::from(was_lost);
                }
            }
        }
        let why = if last_run.is_empty() { last_run } else { format!(", since {}", in_its_words(&last_run)) };
        Err((Fault::Disconnect, format!("the bot lost its connection {MAX_LOSSES} times without answering{why}")))
    }

    /// Gives the new connection's place in `shown`.
    async fn connect(&mut self, seat: usize) -> Forfeitable<usize> {
        let schedule = &self.context.record.schedule;
        let (roster, bot) = (&schedule.roster, schedule.seated(self.number, seat));
        let copy = |link: &Link| self.context.copy(bot, link);
        // A copy of a command may have several connections, at once or in turn, and holds its one seat through them all.
        let fits = |link: &Arc<Link>, held: &SeatLink| match copy(link).zip(copy(&held.link)) {
            Some((one, other)) => (one == other) == (held.seat == seat),
            None => held.seat == seat || !Arc::ptr_eq(&held.link, link),
        };
        let own = || self.shown.iter().filter(|held| schedule.seated(self.number, held.seat) == bot);
        let eligible = |link: &Arc<Link>| {
            self.context.may_seat(bot, link) && (!roster.keeps_seats_apart(bot) || own().all(|held| fits(link, held)))
        };
        let patience = roster.reconnect_time + self.context.start_time(bot);
        let picked = self.context.bots[bot].connected.pick(eligible, patience).await;
        let link = picked.map_err(|fault| (fault, stayed_away(fault, patience)))?;
        self.shown.push(SeatLink { seat, link, turn: 0 });
        Ok(self.shown.len() - 1)
    }
}

/// The oldest discard that is no proved error, or else the first clue. It must do a bot no favour.
fn stand_in_move(view: &View) -> Move {
    let legal = view.legal_moves();
    let (plays, others) = (legal.iter().take(view.own_hand().len()), legal.iter().skip(view.own_hand().len()));
    *others.chain(plays).find(|&&action| broken_fact(view, action).is_none()).unwrap_or(&legal[0])
}
