//! An evaluation's games, played by a server's built-in agents.

use std::ops::Range;

use tokio::task::JoinSet;

use super::{Client, ClientError};
use crate::{
    agent::AgentSpec,
    arena::{Evaluation, GameResult, Progress, Tally},
    game::Game,
    request::Refusal,
    wire::{decode, history, pb},
};

/// Enough games at once for their moves to share the server's commits.
const GAMES_IN_FLIGHT: usize = 64;

impl Client {
    /// Plays `deals` on the server, with the same result as [`Evaluation::run`].
    pub async fn evaluate(
        &self,
        evaluation: &Evaluation,
        mut deals: Range<u64>,
        progress: Progress<'_>,
    ) -> Result<Tally, ClientError> {
        self.send_profiles(Vec::from_iter(evaluation.agents.iter().filter_map(AgentSpec::profile_file))).await?;
        let (mut playing, mut tally) = (JoinSet::new(), Tally::default());
        loop {
            for deal in deals.by_ref().take(GAMES_IN_FLIGHT - playing.len()) {
                let (client, evaluation) = (self.clone(), evaluation.clone());
                playing.spawn(async move { client.record(&evaluation, deal).await });
            }
            let Some(game) = playing.join_next().await else { return Ok(tally) };
            tally.add(&GameResult::of(game.map_err(Refusal::from)??.table()));
            progress(1);
        }
    }

    /// Plays one deal on the server, as [`Evaluation::record`] does, and leaves nothing there.
    pub async fn record(&self, evaluation: &Evaluation, deal: u64) -> Result<Game, ClientError> {
        let mut games = self.games();
        let agents =
            evaluation.agents.iter().cycle().take(evaluation.agents.len().max(evaluation.rules.players.into()));
        let request = pb::CreateGameRequest {
            rules: Some(evaluation.rules.into()),
            seats: agents.map(|agent| pb::Player { agent: agent.portable(), ..Default::default() }).collect(),
            seed: evaluation.seed.text().to_owned(),
            deal: Some(deal),
            cards: evaluation.seed.decks().get(deal as usize).map(|deck| {
                pb::create_game_request::Cards::Deck(pb::Deck {
                    text: deck.text(evaluation.rules.variant),
                    cards: Vec::new(),
                })
            }),
            ..Default::default()
        };
        let created = games.create_game(request).await?.into_inner();
        let (game_id, token) = (decode::required("game", created.game)?.game_id, created.host_token);

        let watch = pb::WatchRequest { game_id: game_id.clone(), ..Default::default() };
        let mut events = games.watch(watch).await?.into_inner();
        while events.message().await?.is_some() {}
        let replay = games
            .get_replay(pb::GetReplayRequest { game_id: game_id.clone(), token: token.clone(), for_site: false })
            .await?;
        games.delete_game(pb::DeleteGameRequest { game_id, token }).await?;

        let game = history::from_replay(replay.into_inner())?;
        decode::required("a game played to its end", game.table().end())?;
        Ok(game)
    }
}
