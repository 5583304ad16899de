use std::fs;

use hanabi_arena::{
    client,
    game::{Deck, Variant},
    request::ServiceLimits,
    wire::pb::{self, game_service_client::GameServiceClient},
};
use tempfile::TempDir;
use tonic::{Code, transport::Endpoint};

use crate::{harness::*, support::*};

#[test]
fn the_manual_lists_every_limit_with_its_default() {
    let manual = include_str!("../../docs/operations.md").split("\n## ").find(|part| part.starts_with("Limits"));
    let rows = manual.unwrap().lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` | "));
    let (mut names, mut documented) = (Vec::new(), ServiceLimits::default());
    for (name, rest) in rows {
        names.push(name);
        let default = rest.split(" | ").next().unwrap().replace(',', "");
        if !default.starts_with("cores") {
            documented.set(&format!("{name}={default}")).unwrap();
        }
        let mut changed = ServiceLimits::default();
        changed.set(&format!("{name}=99")).unwrap();
        assert!(format!("{changed:?}").contains(&format!(" {}: 99", name.trim_end_matches("_seconds"))), "{name}");
    }
    assert_eq!(names, ServiceLimits::names());
    assert_eq!(format!("{documented:?}"), format!("{:?}", ServiceLimits::default()));
}

#[test]
fn the_command_line_takes_limits_from_flags_and_the_environment() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("position"), POSITION).unwrap();
    let run = |line: &str| command(folder.path(), line);
    fails(run("prove !!!p").env("HANABI_LIMITS", "page_size=5, Formula-Depth = 2"), "more than 2 deep");
    assert_eq!(
        succeeds(run("prove !!!p --limit formula_depth=3").env("HANABI_LIMITS", "formula_depth=2")),
        "contingent"
    );
    fails(run("prove !!!p --limit page_size=5").env("HANABI_LIMITS", "formula_depth=2"), "more than 2 deep");
    fails(&mut run("ask position true --limit file_bytes=10"), "limit of 10 bytes");
    fails(&mut run("prove 'K[a] p -> p' --limit formula_work=1"), "out of budget");
    fails(&mut run("prove p --limit depth=3"), "formula_depth");
    for bad in ["move_threads=0", "move_threads", "move_threads=-1", "formula_depth=4001"] {
        fails(&mut run(&format!("prove p --limit {bad}")), "a whole number from 1");
    }
}

#[tokio::test]
async fn the_deepest_formula_that_can_be_allowed_fits_the_stack() {
    let server = serve("--limit formula_depth=4000,formula_work=1000000").await;
    for prefix in ["!", "K[a] ", "K[a] M[b] ", "[! true] ", "C[a,b] ", "rank(a,1,5) -> "] {
        let formula = prefix.repeat(3998 / prefix.matches('[').count().max(1)) + "playable(a,1)";
        let position = situation(pb::situation::Source::FileText(POSITION.into()));
        if let Err(status) = ask(&server.client, position, &formula, None).await {
            assert_eq!(client::reason(&status), Some("BUDGET_EXHAUSTED"), "{prefix}: {status}");
        }
    }
}

#[tokio::test]
async fn one_key_past_its_rate_is_refused_while_another_is_served() {
    let (server, [_, lab]) = serve_with_keys("--limit calls_per_second=2").await;
    let refused = loop {
        if let Err(status) = list_agents(&server.client).await {
            break status;
        }
    };
    assert_refused(Err::<(), _>(refused), Code::ResourceExhausted, "RATE_LIMITED");
    list_agents(&connect(&server.address, &lab).await).await.unwrap();
    eventually(async || list_agents(&server.client).await.is_ok()).await;
}

#[tokio::test]
async fn an_idle_game_is_abandoned_and_frees_its_place() {
    let server = serve("--limit game_idle_seconds=9 --limit open_games=1").await;
    let table = server.create(game(&["", ""], "")).await;
    assert_over_limit(server.try_create(game(&["", ""], "")).await);
    // Longer than the limit, but never idle for that long.
    for _ in 0..20 {
        assert!(table.step().await.unwrap().is_some());
        tokio::time::sleep(std::time::Duration::from_millis(500)).await;
    }
    drain(&mut table.watch("", 0).await).await.unwrap();
    let ended = table.replay("").await.unwrap().game.unwrap();
    assert_eq!((ended.turn, ended.abandonment.unwrap().by()), (21, pb::Abandoner::Idleness));
    server.create(game(&["", ""], "")).await;
}

#[tokio::test]
async fn a_tournament_may_be_neither_too_long_nor_wait_for_ever() {
    let server = serve("--limit tournament_games=1000,tournament_idle_seconds=1").await;
    let too_long = tournament(&server.client, &format!("deals = 1001\n{WAITING_ROSTER}")).await;
    assert_over_limit(too_long);
    let id = tournament(&server.client, WAITING_ROSTER).await.unwrap();
    eventually(async || progress(&server.client, &id).await.unwrap().failure.contains("its bots to connect")).await;
}

#[tokio::test]
async fn an_environment_that_searches_holds_up_no_advice() {
    let server = serve("--limit advice_threads=1,search_budget=2000000000,search_per_call=2000000000000").await;
    let seats = game(&["epistemic:search=2000000000:partner=piers", ""], "").seats;
    let (mut envs, request) = (server.client.envs(), pb::CreateEnvRequest { seats, games: 1000, ..Default::default() });
    let dealing = tokio::spawn(async move { envs.create_env(request).await });
    for _ in 0..20 {
        server.client.advisor().prove(pb::ProveRequest { formula: "p".into(), with_proof: false }).await.unwrap();
    }
    assert!(!dealing.is_finished());
}

#[tokio::test]
async fn a_stalled_watcher_loses_its_place_and_resumes_where_it_was() {
    let server = serve("--limit open_streams=1,stream_stall_seconds=1").await;
    let table = server.create(game(&["", ""], "")).await;
    let from = |number| pb::WatchRequest {
        game_id: table.id.clone(),
        from_number: Some(number),
        with_observations: true,
        ..Default::default()
    };
    // A small window fills at once, as a large one would in time.
    let narrow = Endpoint::from_shared(format!("http://{}", server.address)).unwrap().initial_stream_window_size(64);
    let mut stalled = GameServiceClient::new(narrow.connect_lazy()).watch(from(0)).await.unwrap().into_inner();
    assert_over_limit(server.client.games().watch(from(0)).await);
    while table.step().await.unwrap().is_some() {}
    eventually(async || http(&server, "GET /metrics", &[]).contains("hanabi_open_streams 0")).await;

    let mut events = Vec::new();
    let end = loop {
        match stalled.message().await {
            Ok(Some(reply)) => events.extend(reply.event),
            end => break end,
        }
    };
    assert_refused(end, Code::Unavailable, "STREAM_STALLED");
    let mut rest = table.watch("", events.len() as u32).await;
    while let Some(reply) = rest.message().await.unwrap() {
        events.extend(reply.event);
    }
    assert_eq!(events, table.try_observe("", false).await.unwrap().events);
}

#[tokio::test]
async fn seats_and_rosters_may_not_search_past_the_limit() {
    let server = serve("--limit search_budget=100").await;
    let agent = "epistemic:search=101";
    assert_over_limit(server.try_create(game(&["", agent], "")).await);
    let roster = format!("format = 'self-play'\n[[bot]]\nagent = '{agent}'");
    assert_over_limit(tournament(&server.client, &roster).await);
    server.create(game(&["", "epistemic:search=100"], "")).await;
}

#[tokio::test]
async fn games_and_tournaments_without_search_end_while_searches_fill_their_threads() {
    let server =
        serve("--limit move_threads=1,search_threads=1,search_budget=2000000000,search_per_call=2000000000").await;
    let (endless, roster) = ("epistemic:search=1000000000", "format = 'self-play'\ndeals = 100\n[[bot]]\nagent =");
    let mut slow = Vec::new();
    for _ in 0..20 {
        slow.push(server.create(game(&[endless, endless], "")).await);
    }
    tournament(&server.client, &format!("{roster} '{endless}'")).await.unwrap();

    let quick = server.create(game(&["epistemic", "epistemic"], "")).await;
    drain(&mut quick.watch("", 0).await).await.unwrap();
    let tournament_id = tournament(&server.client, &format!("{roster} 'random'")).await.unwrap();
    let watch = server.client.arena().watch_tournament(pb::WatchTournamentRequest { tournament_id }).await;
    drain(watch.unwrap().get_mut()).await.unwrap();
    // A move with no close rival needs no search, so a slow game may have made a few.
    for table in &slow {
        assert!(table.try_observe("", false).await.unwrap().turn < 20);
    }
}

#[tokio::test]
async fn the_seed_of_any_advice_is_limited_as_other_texts_are() {
    let (server, seed) = (serve("").await, "s".repeat(257));
    let (mut advisor, situation) = (server.client.advisor(), Some(position()));
    let recommend = pb::RecommendRequest { situation: situation.clone(), seed: seed.clone(), ..Default::default() };
    assert_over_limit(advisor.recommend(recommend).await);
    assert_over_limit(advisor.review(pb::ReviewRequest { situation, seed: seed.clone(), ..Default::default() }).await);
    assert_over_limit(advisor.batch_recommend(pb::BatchRecommendRequest { seed, ..Default::default() }).await);
}

#[tokio::test]
async fn a_reply_may_be_over_four_mebibytes_if_its_limit_is() {
    let server = serve("--limit reply_bytes=20000000").await;
    let created = server.client.envs().create_env(env(&["", ""], 60_000)).await;
    assert!(created.unwrap().into_inner().batch.unwrap().observations.len() > 4 << 20);
}

#[tokio::test]
async fn only_partners_that_read_theirs_count_as_readers() {
    let server = serve("--limit env_readers=10").await;
    let open = async |partner, games| server.client.envs().create_env(env(&["", partner, partner], games)).await;
    open("epistemic", 5).await.unwrap();
    for reader in ["epistemic", "epistemic:partner=piers", "hat"] {
        assert_over_limit(open(reader, 1).await);
    }
    for other in ["epistemic:partner=epistemic", "epistemic:reasoning=nested", "modal"] {
        open(other, 20).await.unwrap();
    }
}

#[tokio::test]
async fn a_request_past_its_limit_is_told_which() {
    let server = serve("").await;
    let prove = server
        .client
        .advisor()
        .prove(pb::ProveRequest { formula: "p".repeat(1 << 20), with_proof: false })
        .await
        .map(drop);
    let create = server.try_create(game(&["", ""], &"s".repeat(300_000))).await.map(drop);
    for (refused, limit) in [(prove, "advice_request_bytes"), (create, "request_bytes")] {
        assert!(refused.as_ref().unwrap_err().message().ends_with(&format!("--limit {limit}=N")));
        assert_over_limit(refused);
    }
}

#[tokio::test]
async fn a_roster_takes_thousands_of_decks_and_past_its_limit_is_told_the_fix() {
    let (server, deck) = (serve("").await, Deck::new(Variant::Standard, Variant::Standard.deck().to_vec()).unwrap());
    let folder = server.folder.path();
    fs::write(folder.join("decks"), (deck.text(Variant::Standard) + "\n").repeat(2000)).unwrap();
    fs::write(folder.join("roster"), "decks = 'decks'\nfirst_deal = 1998\nbot = [{agent = 'random'}]").unwrap();
    for venue in ["--db :memory:".to_owned(), format!("--server {}", server.address)] {
        let report = succeeds(&mut command(folder, &format!("tournament roster --json {venue}")));
        assert_eq!(report.parse::<serde_json::Value>().unwrap()["games_played"], 2);
    }
    let mut limited = command(folder, "tournament roster --db :memory: --limit roster_bytes=100000");
    fails(
        &mut limited,
        "the limit is 100000; give fewer decks, or give the command that runs the server --limit roster_bytes=N",
    );
    fs::write(folder.join("roster"), b"decks = 'd\xe9cks'\nbot = [{agent = 'random'}]").unwrap();
    fails(&mut command(folder, "tournament roster --db :memory:"), "save its file as UTF-8");
}

#[tokio::test]
async fn one_key_fills_only_its_own_share_of_the_custom_variants_and_stored_ones_always_open() {
    let (mut server, keys) = serve_with_keys("--limit custom_variants=4").await;
    let rules = |suit: &str| Some(pb::Rules { variant: format!("custom:red,{suit}"), ..Default::default() });
    let create = async |client, suit| {
        Table::create(client, pb::CreateGameRequest { rules: rules(suit), ..game(&["", ""], "") }).await
    };
    let (club, lab) = (&server.client, &connect(&server.address, &keys[1]).await);
    let tables = [create(club, "gold").await.unwrap(), create(lab, "jade").await.unwrap()];
    let position =
        situation(pb::situation::Source::FileText("variant = 'custom:red,tan'\nhands = ['R1', 'R2']".into()));
    for refused in [
        create(club, "tan").await.map(drop),
        club.advisor().get_variant(pb::GetVariantRequest { variant: "custom:tan".into() }).await.map(drop),
        club.envs().create_env(pb::CreateEnvRequest { rules: rules("tan"), ..env(&["", ""], 1) }).await.map(drop),
        ask(club, position, "true", None).await.map(drop),
        tournament(club, "variant = 'custom:red,tan'\nbot = [{agent = 'random'}]").await.map(drop),
    ] {
        let status = refused.unwrap_err();
        assert!(status.message().contains("its share of the limit custom_variants is 1"), "{status}");
    }
    create(club, "gold").await.unwrap();
    club.advisor().get_variant(pb::GetVariantRequest { variant: "pink-5".into() }).await.unwrap();
    tables[1].abandon("").await.unwrap();

    server.process.kill().and_then(|()| server.process.wait()).unwrap();
    (server.process, server.address) = launch(server.folder.path(), "--keys keys --limit custom_variants=1");
    for (table, key) in tables.iter().zip(&keys) {
        as_seen_by(table, &connect(&server.address, key).await).try_observe("", false).await.unwrap();
    }
}
