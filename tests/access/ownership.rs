use hanabi_arena::wire::pb;
use tonic::{Code, Streaming};

use crate::{harness::*, support::*};

#[tokio::test]
async fn a_finished_game_does_not_show_another_key_the_deck_of_its_twin() {
    let (server, [_, lab]) = serve_with_keys("").await;
    let lab = connect(&server.address, &lab).await;
    let own = server.create(game(&["", ""], "used twice")).await;
    own.abandon(&own.host).await.unwrap();
    let table = as_seen_by(&own, &lab);
    assert_not_owner(table.replay("").await);
    assert_not_owner(table.try_observe("", false).await);
    assert_not_owner(lab.games().create_game(fork(&table, "", 1)).await);
    assert_not_owner(ask(&lab, table.situation(""), "is(a,1,R1)", None).await);
    let review = pb::ReviewRequest { situation: Some(table.situation("")), ..Default::default() };
    assert_not_owner(lab.advisor().review(review).await);
    assert_not_owner(table.delete(&table.host).await);
    assert_eq!(table.replay(&table.tokens[0]).await.unwrap().seed, "");
    for (client, count) in [(&lab, 0), (&server.client, 1)] {
        assert_eq!(
            client.games().list_games(pb::ListGamesRequest::default()).await.unwrap().get_ref().games.len(),
            count
        );
    }
}

#[tokio::test]
async fn nobody_reviews_or_forks_their_way_to_the_cards_of_a_game_in_play() {
    let server = serve("").await;
    let table = server.create(game(&["", ""], "")).await;
    for _ in 0..4 {
        table.step().await.unwrap();
    }
    let review = async |token: &str, seat| {
        let (situation, agent) = (Some(table.situation(token)), "epistemic".into());
        let request = pb::ReviewRequest { situation, agent, seat, with_tables: true, ..Default::default() };
        server.client.advisor().review(request).await.map(|reply| reply.into_inner())
    };
    for token in ["", &table.host] {
        assert_refused(review(token, None).await, Code::PermissionDenied, "CARDS_HIDDEN");
    }
    for token in ["", &table.host, &table.tokens[0]] {
        assert_refused(server.try_create(fork(&table, token, 1)).await, Code::PermissionDenied, "CARDS_HIDDEN");
    }
    assert_refused(review(&table.tokens[0], Some(1)).await, Code::InvalidArgument, "INVALID_SITUATION");
    let tables = review(&table.tokens[0], None).await.unwrap().tables;
    assert!(!tables.is_empty());
    for seen in tables {
        assert!(seen.hands[0].cards.iter().all(|card| card.identity.is_none()));
    }
}

#[tokio::test]
async fn a_tournament_is_its_makers_and_hides_its_seed_even_from_them_while_it_runs() {
    let (server, [_, lab]) = serve_with_keys("").await;
    let (mut club, mut lab) = (server.client.arena(), connect(&server.address, &lab).await.arena());
    let id = tournament(&server.client, WAITING_ROSTER).await.unwrap();
    let get = || pb::GetTournamentRequest { tournament_id: id.clone() };
    let cancel = || pb::CancelTournamentRequest { tournament_id: id.clone() };
    let export = |format| pb::ExportResultsRequest { tournament_id: id.clone(), format, ..Default::default() };

    let mut shown = format!("{:?}", club.get_tournament(get()).await.unwrap());
    for format in (0..).take_while(|&format| pb::ExportFormat::try_from(format).is_ok()) {
        match club.export_results(export(format)).await {
            Ok(mut pieces) => shown += &format!("{:?}", pieces.get_mut().message().await.unwrap()),
            refused => assert_refused(refused, Code::PermissionDenied, "CARDS_HIDDEN"),
        }
    }
    assert!(shown.contains("absent") && !shown.contains("roster-secret"));
    assert_not_owner(lab.cancel_tournament(cancel()).await);

    assert_eq!(club.cancel_tournament(cancel()).await.unwrap().into_inner().tournament.unwrap().seed, "roster-secret");
    assert_not_owner(lab.get_tournament(get()).await);
    assert_not_owner(lab.export_results(export(0)).await);
    assert_not_owner(lab.watch_tournament(pb::WatchTournamentRequest { tournament_id: id.clone() }).await);
    assert!(
        lab.list_tournaments(pb::ListTournamentsRequest::default()).await.unwrap().get_ref().tournaments.is_empty()
    );
}

#[tokio::test]
async fn an_environment_is_its_makers() {
    let (server, [_, lab]) = serve_with_keys("").await;
    let request = pb::CreateEnvRequest { games: 1, seats: vec![Default::default(); 2], ..Default::default() };
    let created = server.client.envs().create_env(request).await;
    let env_id = created.unwrap().into_inner().env_id;
    let reset = || pb::ResetRequest { env_id: env_id.clone(), ..Default::default() };
    let mut lab = connect(&server.address, &lab).await.envs();
    assert_refused(lab.reset(reset()).await, Code::NotFound, "ENV_NOT_FOUND");
    lab.close_env(pb::CloseEnvRequest { env_id: env_id.clone() }).await.unwrap();
    server.client.envs().reset(reset()).await.unwrap();
}

#[tokio::test]
async fn a_bot_name_stays_with_its_key_over_a_restart_until_that_is_revoked() {
    let (mut server, [club, lab]) = serve_with_keys("").await;
    join(&server.client, "Champion").await.unwrap();
    assert_not_owner(join(&server.client, "Lab").await);
    server.process.kill().unwrap();
    server.process.wait().unwrap();
    (server.process, server.address) = launch(server.folder.path(), "--keys keys");

    let (club, lab) = (connect(&server.address, &club).await, connect(&server.address, &lab).await);
    assert_not_owner(join(&lab, " champion ").await);
    join(&lab, "Lab").await.unwrap();
    join(&club, "champion").await.unwrap();
    succeeds(&mut command(server.folder.path(), "keys revoke club --keys keys"));
    eventually(async || join(&lab, "champion").await.is_ok()).await;
}

#[tokio::test]
async fn only_an_organiser_seats_the_bots_of_other_keys() {
    let (server, [_, lab]) = serve_with_keys("").await;
    let (club, lab) = (&server.client, connect(&server.address, &lab).await);
    let roster = "deals = 1\nmove_seconds = 600\nbot = [{name = 'Champion'}]";
    let early = tournament(club, roster).await.unwrap();
    let mut bot = join(&lab, "champion").await.unwrap();
    assert_not_owner(tournament(club, roster).await);

    let judge = connect(&server.address, &add_key(server.folder.path(), "judge --organiser")).await;
    eventually(async || list_agents(&judge).await.is_ok()).await;
    let contest = tournament(&judge, roster).await.unwrap();
    bot.message().await.unwrap();
    let turns = bot.message().await.unwrap().unwrap().turns;
    assert!(!turns.is_empty() && turns.iter().all(|turn| turn.game_id.starts_with(&contest)));
    assert_eq!(progress(club, &early).await.unwrap().waiting_for, ["Champion"]);
    assert_eq!(succeeds(&mut command(server.folder.path(), "keys list --keys keys")), "club\njudge organiser\nlab");

    add_key(server.folder.path(), "champion");
    assert_not_owner(drain(&mut bot).await);
}

#[tokio::test]
async fn a_revoked_keys_tournament_and_guests_wait_for_a_new_key_of_its_name() {
    let (server, [_, lab]) = serve_with_keys("").await;
    let folder = server.folder.path();
    let id = tournament(&server.client, "deals = 100_000_000\nbot = [{agent = 'epistemic'}]").await.unwrap();
    let guest = as_seen_by(&server.create(game(&["", ""], "")).await, &connect(&server.address, "").await);
    succeeds(&mut command(folder, "keys revoke club --keys keys"));
    eventually(async || guest.try_observe(&guest.tokens[0], false).await.is_err()).await;
    let with_own_key = as_seen_by(&guest, &connect(&server.address, &lab).await);
    assert_refused(with_own_key.try_observe(&guest.tokens[0], false).await, Code::Unauthenticated, "KEY_REQUIRED");

    let listed = || succeeds(&mut command(folder, "export --list"));
    eventually(async || {
        let before = listed();
        tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        listed() == before
    })
    .await;
    let paused = listed();
    assert!(paused.starts_with(&id) && paused.contains("running"));

    let club = connect(&server.address, &add_key(folder, "club")).await;
    eventually(async || listed() != paused).await;
    eventually(async || guest.try_observe(&guest.tokens[0], false).await.is_ok()).await;
    club.arena().cancel_tournament(pb::CancelTournamentRequest { tournament_id: id }).await.unwrap();
}

#[tokio::test]
async fn replacing_a_key_forfeits_none_of_its_bots_games() {
    let (server, _) = serve_with_keys("").await;
    let folder = server.folder.path();
    let roster = "deals = 5\nmove_seconds = 600\nreconnect_seconds = 0.01\nbot = [{name = 'club'}]";
    let id = tournament(&server.client, roster).await.unwrap();
    let mut bot = join(&server.client, "club").await.unwrap();
    let first_turn = async |bot: &mut Streaming<pb::ConnectResponse>| loop {
        if let Some(turn) = bot.message().await.unwrap().unwrap().turns.pop() {
            break turn;
        }
    };
    first_turn(&mut bot).await;

    succeeds(&mut command(folder, "keys revoke club --keys keys"));
    let club = connect(&server.address, &add_key(folder, "club")).await;
    drain(&mut bot).await.unwrap_err();
    eventually(async || progress(&club, &id).await.is_ok_and(|now| now.waiting_for == ["club"])).await;
    assert!(first_turn(&mut join(&club, "club").await.unwrap()).await.game_id.starts_with(&id));
    assert_eq!(progress(&club, &id).await.unwrap().games_played(), 0);
}

#[tokio::test]
async fn a_tournament_with_damaged_games_can_be_deleted() {
    let server = serve("").await;
    let id = tournament(&server.client, "deals = 100\nbot = [{agent = 'random'}]").await.unwrap();
    let database = rusqlite::Connection::open(server.folder.path().join("hanabi.db")).unwrap();
    let count = |rows: &str| database.query_row(&format!("SELECT count(*) FROM {rows}"), [], |row| row.get(0));
    eventually(async || count("tournaments WHERE state = 'finished'") == Ok(1)).await;
    database.execute("DELETE FROM tournament_games WHERE game = 7", []).unwrap();
    eventually(async || progress(&server.client, &id).await.is_err()).await;

    server.client.arena().delete_tournament(pb::DeleteTournamentRequest { tournament_id: id }).await.unwrap();
    assert_eq!((count("tournaments"), count("tournament_games")), (Ok(0), Ok(0)));
}

#[tokio::test]
async fn its_maker_alone_deletes_a_tournament_and_the_others_stay_whole() {
    let (server, [_, lab]) = serve_with_keys("").await;
    let (club, lab) = (&server.client, connect(&server.address, &lab).await);
    let kept = tournament(club, "deals = 100\nbot = [{agent = 'random'}]").await.unwrap();
    let id = tournament(club, "deals = 100_000_000\nbot = [{agent = 'random'}]").await.unwrap();
    eventually(async || progress(club, &id).await.unwrap().games_played() > 20_000).await;
    let request = || pb::DeleteTournamentRequest { tournament_id: id.clone() };
    assert_not_owner(lab.arena().delete_tournament(request()).await);
    club.arena().delete_tournament(request()).await.unwrap();
    assert_refused(progress(club, &id).await, Code::NotFound, "TOURNAMENT_NOT_FOUND");

    eventually(async || progress(club, &kept).await.unwrap().games_played() == 100).await;
    let database = rusqlite::Connection::open(server.folder.path().join("hanabi.db")).unwrap();
    assert_eq!(database.query_row("SELECT count(*) FROM tournament_games", [], |row| row.get(0)), Ok(100));
}
