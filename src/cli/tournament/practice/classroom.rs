use anyhow::{Result, ensure};
use tokio_util::sync::CancellationToken;

use crate::{
    cli::{host::Host, input, signals::stop_signal, tournament::Venue},
    client::Client,
    game::Seed,
    request::Course,
    runtime::Caller,
    store::TournamentFilter,
};

/// The server on which the real games are played and kept.
pub struct Classroom<'a> {
    pub venue: &'a Venue,
    pub host: Host,
    pub client: Client,
    pub stop: CancellationToken,
}

impl<'a> Classroom<'a> {
    pub async fn open(venue: &'a Venue, has_remote: bool) -> Result<Self> {
        let (signal, stop) = (stop_signal()?, CancellationToken::new());
        let stopper = stop.clone();
        tokio::spawn(async move {
            signal.await;
            stopper.cancel();
        });
        let listen = venue.listen.as_deref().unwrap_or(if has_remote { "127.0.0.1:50051" } else { "127.0.0.1:0" });
        let host = Host::start(listen, &venue.access, &venue.practice_db()).await?;
        Ok(Self { venue, client: host.local.connect().await?, host, stop })
    }

    fn all() -> TournamentFilter {
        TournamentFilter::Page { owner: None, with_entered: false, before_key: i64::MAX, limit: u32::MAX }
    }

    pub async fn scored_games(&self) -> Result<usize> {
        let (store, mut count) = (&self.host.runtime.store, 0);
        for batch in store.tournaments(Self::all()).await? {
            let games = store.tournament_games(batch.record.key, 0, u32::MAX).await?;
            count += games.iter().filter(|played| played.score().is_some()).count();
        }
        Ok(count)
    }

    /// Drops or takes up the games of an earlier run. Gives its seed, if it goes on.
    pub async fn earlier_seed(&self) -> Result<Option<Seed>> {
        let (runtime, earlier) = (&self.host.runtime, self.venue.earlier);
        let (batches, games) = (runtime.store.tournaments(Self::all()).await?, self.scored_games().await?);
        if earlier.fresh || games == 0 {
            for batch in batches {
                runtime.delete_tournament(&Caller::default(), &batch.record.id).await?;
            }
            if earlier.resume {
                eprintln!("No real games were kept, so it starts anew.");
            }
            return Ok(None);
        }
        let budgets = batches.first().map(|batch| batch.record.schedule.roster.name.to_lowercase()).unwrap_or_default();
        ensure!(
            earlier.resume,
            "{} holds {games} real games of an unfinished run ({budgets}). If no bot has changed since, add --resume to go on with them; to \
             start anew, add --fresh",
            input::name(&self.venue.practice_db())
        );
        eprintln!("Found {games} real games of an unfinished run ({budgets}). The training on them is done again.");
        Ok(batches.first().and_then(|batch| Course::seed_behind(&batch.record.schedule.seed)))
    }
}
