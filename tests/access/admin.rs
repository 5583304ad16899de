//! Each key's share of the open things, and `hanabi admin`.

use std::process::Command;

use hanabi_arena::{client::Client, wire::pb};
use tonic::{Code, Status};

use crate::{harness::*, support::*};

fn admin(server: &Server, key: &str, line: &str) -> Command {
    let mut command = command(server.folder.path(), &format!("admin {line}"));
    command.env("HANABI_SERVER", &server.address).env("HANABI_API_KEY", key);
    command
}

async fn environment(client: &Client) -> Result<(), Status> {
    client.envs().create_env(env(&["", ""], 1)).await.map(drop)
}

#[tokio::test]
async fn a_key_that_leaks_locks_out_only_itself_and_can_clear_up_without_tokens() {
    let limits = "--limit open_games=4,env_games=4,open_tournaments=4,open_streams=4,bot_connections=4";
    let (server, keys) = serve_with_keys(limits).await;
    let open_one_of_each = async |client: &Client, bot: &str| {
        let table = Table::create(client, game(&["", ""], "")).await.unwrap();
        environment(client).await.unwrap();
        tournament(client, WAITING_ROSTER).await.unwrap();
        (table.watch("", 0).await, join(client, bot).await.unwrap(), table)
    };
    let (club, lab) = (&server.client, &connect(&server.address, &keys[1]).await);
    let (mut watch, mut bot, table) = open_one_of_each(club, "one").await;
    let refused = Table::create(club, game(&["", ""], "")).await.map(drop);
    assert!(refused.as_ref().unwrap_err().message().contains("hanabi admin clear --games"));
    assert_over_limit(refused);
    assert_over_limit(environment(club).await);
    assert_over_limit(tournament(club, WAITING_ROSTER).await);
    assert_over_limit(club.games().watch(pb::WatchRequest { game_id: table.id.clone(), ..Default::default() }).await);
    assert_over_limit(join(club, "two").await);
    let others = open_one_of_each(lab, "three").await;

    let cleared = succeeds(&mut admin(&server, &keys[0], "clear --all"));
    assert_eq!(cleared, "Ended 1 game, 1 environment, 1 tournament and 2 streams.");
    assert_refused(drain(&mut watch).await, Code::Aborted, "STREAM_CLEARED");
    assert_refused(drain(&mut bot).await, Code::Aborted, "STREAM_CLEARED");
    assert!(table.try_observe("", false).await.unwrap().result.is_some());
    open_one_of_each(club, "one").await;
    assert_eq!(others.2.step().await.unwrap(), Some(1));
}

#[tokio::test]
async fn its_key_ends_a_game_without_a_token() {
    let (server, [_, lab]) = serve_with_keys("").await;
    let table = server.create(game(&["", ""], "")).await;
    let other = as_seen_by(&table, &connect(&server.address, &lab).await);
    assert_not_owner(other.abandon("").await);
    assert_not_owner(other.delete("").await);
    table.abandon("").await.unwrap();
    table.delete("").await.unwrap();
    assert_refused(table.try_observe("", false).await, Code::NotFound, "GAME_NOT_FOUND");
}

#[tokio::test]
async fn only_an_operator_lists_and_clears_another_keys_things() {
    let (server, [_, lab]) = serve_with_keys("").await;
    let table = server.create(game(&["", ""], "")).await;
    let operator = add_key(server.folder.path(), "ops --operator");
    eventually(async || list_agents(&connect(&server.address, &operator).await).await.is_ok()).await;
    for line in ["list club", "clear club --games"] {
        fails(&mut admin(&server, &lab, line), "only an operator's key");
    }
    assert_eq!(succeeds(&mut admin(&server, &lab, "list")), "Nothing is open.");
    let listed = succeeds(&mut admin(&server, &operator, "list"));
    assert_eq!(listed.lines().last().unwrap().split_whitespace().collect::<Vec<_>>(), ["club", "1", "0", "0", "0"]);
    assert!(succeeds(&mut admin(&server, &operator, "list Club")).contains(&table.id));
    assert!(succeeds(&mut admin(&server, &operator, "clear club --games")).starts_with("Ended 1 game,"));
    assert_eq!(succeeds(&mut admin(&server, &operator, "list")), "Nothing is open.");
}

#[tokio::test]
async fn pruning_beside_a_server_deletes_only_what_has_ended_and_is_old_enough() {
    let (server, _) = serve_with_keys("").await;
    let (open, ended) = (server.create(game(&["", ""], "")).await, server.create(game(&["", ""], "")).await);
    ended.abandon("").await.unwrap();
    let waiting = tournament(&server.client, WAITING_ROSTER).await.unwrap();
    let over = tournament(&server.client, "deals = 1\nbot = [{agent = 'random'}]").await.unwrap();
    eventually(async || progress(&server.client, &over).await.unwrap().state() == pb::TournamentState::Finished).await;
    for (flags, said) in [
        ("--keep-days 1 --with-tournaments", "Deleted 0 games and 0 tournaments."),
        ("--keep-days 0 --key lab", "Deleted 0 games and 0 tournaments."),
        ("--keep-days 0 --with-tournaments --dry-run", "Would delete 1 game and 1 tournament."),
        ("--keep-days 0", "Deleted 1 game and 0 tournaments."),
        ("--keep-days 0 --with-tournaments", "Deleted 0 games and 1 tournament."),
    ] {
        assert_eq!(succeeds(&mut admin(&server, "", &format!("prune {flags}"))), said);
    }
    assert_refused(ended.try_observe("", false).await, Code::NotFound, "GAME_NOT_FOUND");
    assert_refused(progress(&server.client, &over).await, Code::NotFound, "TOURNAMENT_NOT_FOUND");
    assert_eq!(open.step().await.unwrap(), Some(1));
    progress(&server.client, &waiting).await.unwrap();
    let next = tournament(&server.client, "deals = 2\nbot = [{agent = 'random'}]").await.unwrap();
    eventually(async || progress(&server.client, &next).await.unwrap().games_played() == 2).await;
}

#[tokio::test]
async fn a_backup_of_a_running_server_can_be_renewed_and_opens_with_its_games_and_tokens() {
    let mut server = serve("").await;
    let table = server.create(game(&["", ""], "")).await;
    for _ in 0..2 {
        table.step().await.unwrap();
        succeeds(&mut admin(&server, "", "backup backup.db"));
    }
    let before = table.observe(0).await;
    table.step().await.unwrap();
    fails(&mut admin(&server, "", "backup hanabi.db"), "the database itself");
    fails(&mut admin(&server, "", "backup log"), "is no earlier backup");
    server.process.kill().unwrap();
    server.process.wait().unwrap();

    (server.process, server.address) = launch(server.folder.path(), "--db backup.db");
    assert_eq!(as_seen_by(&table, &connect(&server.address, "").await).observe(0).await, before);
    fails(&mut admin(&server, "", "backup backup.db"), "has backup.db open");
    as_seen_by(&table, &connect(&server.address, "").await).step().await.unwrap();
}

#[tokio::test]
async fn a_backup_that_was_served_is_replaced_whole_whatever_its_server_left_behind() {
    let mut server = serve("").await;
    let (table, folder) = (server.create(game(&["", ""], "")).await, server.folder.path().to_owned());
    let before = table.observe(0).await;
    for deletes_backup in [false, false, true, false] {
        if deletes_backup {
            std::fs::remove_file(folder.join("backup.db")).unwrap();
        }
        succeeds(&mut admin(&server, "", "backup backup.db"));
        assert!(!folder.join("backup.db-wal").exists());
        let (process, address) = launch(&folder, "--db backup.db");
        let mut earlier = std::mem::replace(&mut server.process, process);
        earlier.kill().and_then(|()| earlier.wait()).unwrap();
        let served = as_seen_by(&table, &connect(&address, "").await);
        assert_eq!(served.observe(0).await, before);
        served.step().await.unwrap();
        server.process.kill().and_then(|()| server.process.wait()).unwrap();
    }
}
