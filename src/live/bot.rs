//! Who chooses the moves. It is given one seat's history, and nothing else that the site sends.

use std::{sync::Arc, time::Duration};

use tokio::{task::spawn_blocking, time::timeout};

use super::messages::cut;
use crate::{
    agent::{AgentSpec, SeatReplay, Stance, advise, conventions::h_group::LEVEL},
    game::{CardId, Game, Move, SplitMix, Wording},
    language::allowed_text,
    runtime::{
        CancelOnDrop,
        tournament::{BotConnections, LoneSeat},
    },
    text::printable,
};

/// Moves when the bot fails to, since people are waiting. It takes microseconds.
const STAND_IN: &str = "h-group";

#[derive(Clone)]
pub enum Mover {
    BuiltIn(AgentSpec),
    Outside(Arc<BotConnections>),
}

#[derive(Clone)]
pub struct LiveBot {
    pub mover: Mover,
    /// For a move, and for a start.
    pub times: [Duration; 2],
    /// For the bot's own random choices. It has nothing to do with the deck.
    pub seed: u64,
}

impl LiveBot {
    /// `None` unless it is an agent that can be told an H-Group level.
    pub(super) fn at_level(&self, level: &str) -> Option<AgentSpec> {
        let Mover::BuiltIn(spec) = &self.mover else { return None };
        let h_group: AgentSpec = format!("h-group:{}={level}", LEVEL.key).parse().ok()?;
        match spec.info().name {
            "h-group" => Some(h_group.with_slips(spec.option("slips").parse().ok()?)),
            _ if spec.option("reasoning") != "conventions" || spec.profile_file().is_some() => None,
            _ => Some(spec.clone().with_partner(h_group)),
        }
    }

    pub(super) fn sit(&self, table: u64, seat: usize, names: &[String]) -> SeatedBot {
        let bot = LiveBot { seed: SplitMix::new(self.seed, table).next_u64(), ..self.clone() };
        let outside = LoneSeat::new(&format!("live-{table}"), seat, bot.seed);
        SeatedBot { bot, outside: Arc::new(outside), wording: Wording::new(names, true) }
    }
}

/// A move, and what is written on the cards with it.
pub struct LiveChoice {
    pub action: Move,
    pub reason: String,
    /// On own cards.
    pub beliefs: Vec<(CardId, String)>,
    pub is_stand_in: bool,
}

#[derive(Clone)]
pub struct SeatedBot {
    bot: LiveBot,
    outside: Arc<LoneSeat>,
    wording: Wording,
}

impl SeatedBot {
    pub fn seed(&self) -> u64 {
        self.bot.seed
    }

    /// The move of the seat to move in `game`, within `share` of its clock if the game has one.
    pub async fn choose(self, game: Game, level: Option<&str>, share: Option<Duration>) -> Result<LiveChoice, String> {
        let own = async {
            match &self.bot.mover {
                Mover::BuiltIn(spec) => {
                    let told = level.and_then(|level| self.bot.at_level(level));
                    self.consult(told.unwrap_or(spec.clone()), game.clone()).await
                }
                Mover::Outside(connected) => {
                    // The turn stays open once the stand-in has moved, so that a bot which hangs is started again.
                    let (seat, connected, game, times) =
                        (self.outside.clone(), connected.clone(), game.clone(), self.bot.times);
                    let asked = tokio::spawn(async move { seat.ask(&connected, &game, times).await });
                    let (action, reason) = asked.await.map_err(|cause| cause.to_string())???;
                    Ok(LiveChoice { action, reason: cut(&reason), beliefs: Vec::new(), is_stand_in: false })
                }
            }
        };
        // People are waiting, so not even a bot's first answer gets more time than a move.
        let (move_time, share) = (self.bot.times[0], share.filter(|&share| share < self.bot.times[0]));
        let failure = match timeout(share.unwrap_or(move_time), own).await {
            Ok(Ok(choice)) => return Ok(choice),
            Ok(Err(what)) => printable(&cut(&what)),
            Err(_) if share.is_some() => "took too much of the game's clock".to_owned(),
            Err(_) => format!("gave no move within {move_time:?}"),
        };
        eprintln!("On turn {} the bot {failure}. {STAND_IN} moves in its place.", game.table().turn());
        let spec = format!("{STAND_IN}:{}={}", LEVEL.key, level.unwrap_or(LEVEL.values[0])).parse::<AgentSpec>();
        let choice = self.consult(spec.map_err(|cause| cause.to_string())?, game).await?;
        let reason = format!("{STAND_IN} stood in for the bot. {}", choice.reason);
        Ok(LiveChoice { reason, beliefs: Vec::new(), is_stand_in: true, ..choice })
    }

    async fn consult(&self, spec: AgentSpec, game: Game) -> Result<LiveChoice, String> {
        let cancel = CancelOnDrop::default();
        let (flag, seed, wording) = (cancel.0.clone(), self.bot.seed, self.wording.clone());
        let think = move || -> anyhow::Result<LiveChoice> {
            spec.check_rules(game.rules())?;
            let best = advise(&game, &spec, seed, Some(flag))?.moves.swap_remove(0);
            let reasons = best.reasons.iter().filter(|reason| reason.stance == Stance::For);
            let reason = Vec::from_iter(reasons.map(|reason| wording.say(&reason.text))).join(" ");
            Ok(LiveChoice { action: best.action, reason, beliefs: beliefs(&spec, &game)?, is_stand_in: false })
        };
        let thought = spawn_blocking(think).await.map_err(anyhow::Error::from).and_then(|choice| choice);
        thought.map_err(|cause| format!("cannot play here: {cause}"))
    }

    pub fn finish(&self, game: &Game) {
        self.outside.finish(game);
    }
}

/// What the mover takes its clued and its called cards for.
fn beliefs(spec: &AgentSpec, game: &Game) -> anyhow::Result<Vec<(CardId, String)>> {
    let (mut policy, view) = (spec.policy()?, game.state().view(game.table().to_move()));
    SeatReplay::of(game, view.seat()).feed(&mut *policy);
    let notes = view.own_hand().iter().zip(policy.notes(&view, view.seat()));
    let marked = notes.filter(|(_, note)| note.is_called || note.is_kept).map(|(&id, note)| {
        let duty = if note.is_called { "to play" } else { "to keep" };
        (id, format!("{}, {duty}", allowed_text(view.variant(), note.cards)))
    });
    Ok(marked.collect())
}
