use std::{
    fs,
    io::Read,
    net::{TcpListener, TcpStream},
    path::Path,
    process::{Command, Stdio},
    thread::sleep,
    time::Duration,
};

use hanabi_arena::wire::pb;
use rusqlite::Connection;
use tempfile::TempDir;
use tokio::task::JoinSet;
use tonic::Code;

use crate::harness::*;

/// What a server that cannot start says.
#[track_caller]
fn refusal(listen: &str, db: &Path) -> String {
    let output = hanabi().args(["serve", "--listen", listen, "--db"]).arg(db).output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &[][..]), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// Stops the server, and leaves all that it stored in the one file.
fn stop(server: &mut Server) -> Connection {
    server.process.kill().unwrap();
    server.process.wait().unwrap();
    let db = Connection::open(server.folder.path().join("games.db")).unwrap();
    db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    db
}

#[cfg(unix)]
#[test]
fn sigterm_as_soon_as_the_port_opens_exits_0() {
    for _ in 0..5 {
        let folder = TempDir::new().unwrap();
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let mut command = hanabi();
        command.args(["serve", "--listen", &address, "--db"]).arg(folder.path().join("games.db"));
        let mut server = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        // Started beforehand, so that the signal comes while the database is still being made.
        let script = format!("read line; kill {}", server.id());
        let mut killer = Command::new("sh").args(["-c", &script]).stdin(Stdio::piped()).spawn().unwrap();
        let opened = (0..100_000).any(|_| {
            sleep(Duration::from_micros(100));
            TcpStream::connect(&address).is_ok()
        });
        drop(killer.stdin.take());
        assert!(killer.wait().unwrap().success());
        assert_eq!((opened, server.wait().unwrap().code()), (true, Some(0)));
    }
}

#[test]
fn a_port_in_use_is_named_and_no_database_is_made() {
    let (folder, taken) = (TempDir::new().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (address, db) = (taken.local_addr().unwrap().to_string(), folder.path().join("games.db"));
    let message = refusal(&address, &db);
    assert!(message.contains(&address) && message.contains("--listen"), "{message}");
    assert!(!db.exists());
}

#[tokio::test]
async fn a_database_that_cannot_be_used_is_refused_and_left_as_it_is() {
    let mut server = Server::start().await;
    let folder = server.folder.path().to_owned();
    let path = |name| folder.join(name);
    server.create(game(&["", ""], "")).await;
    assert!(refusal("127.0.0.1:0", &path("games.db")).contains("another hanabi"));

    drop(stop(&mut server));
    let whole = fs::read(path("games.db")).unwrap();
    let mut scribbled = whole.clone();
    scribbled[4096..].fill(0xAB);
    let files = [
        ("newer.db", &whole[..], "PRAGMA user_version = 999", "version 999"),
        ("foreign.db", &[], "CREATE TABLE recipes (name)", "belongs to another program"),
        ("cut.db", &whole[..whole.len() / 2], "", "restore a backup"),
        ("scribbled.db", &scribbled, "", "restore a backup"),
        ("text.db", b"These are somebody's notes, and not a database.", "", "is no database"),
    ];
    for (name, bytes, sql, cause) in files {
        fs::write(path(name), bytes).unwrap();
        Connection::open(path(name)).unwrap().execute_batch(sql).unwrap();
        let before = fs::read(path(name)).unwrap();
        let message = refusal("127.0.0.1:0", &path(name));
        assert!(message.contains(name) && message.contains(cause), "{message}");
        assert!(fs::read(path(name)).unwrap() == before, "{name} was changed");
    }

    let other = Connection::open(path("games.db")).unwrap();
    other.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE").unwrap();
    assert!(refusal("127.0.0.1:0", &path("games.db")).contains("has locked it"));
}

#[tokio::test]
async fn one_damaged_game_hides_no_other() {
    let mut server = Server::start().await;
    let mut tables = [server.create(game(&["", ""], "")).await, server.create(game(&["", ""], "")).await];
    for table in &tables {
        table.step().await.unwrap();
    }
    stop(&mut server).execute_batch("UPDATE moves SET move = 'play 9' WHERE game = 1").unwrap();
    server.kill_and_restart().await;
    tables.iter_mut().for_each(|table| table.client = server.client.clone());
    assert_refused(tables[0].step().await, Code::Internal, "INTERNAL");
    assert_eq!(tables[1].step().await.unwrap(), Some(2));
}

#[tokio::test]
async fn while_the_database_is_locked_games_can_be_seen_and_moves_are_refused() {
    let server = Server::start().await;
    let mut tables = Vec::new();
    for _ in 0..50 {
        tables.push(server.create(game(&["", ""], "")).await);
    }
    let other = Connection::open(server.folder.path().join("games.db")).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    let moves: JoinSet<_> = tables.iter().cloned().map(|table| async move { table.step().await }).collect();
    let refused = tokio::time::timeout(Duration::from_secs(60), moves.join_all()).await;
    for result in refused.expect("each move waits for the lock in its turn") {
        assert!(result.as_ref().unwrap_err().message().contains("locked"));
        assert_refused(result, Code::Unavailable, "STORAGE_FAILED");
    }
    drop(other);
    for table in tables {
        assert_eq!(table.step().await.unwrap(), Some(1));
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_file_that_cannot_grow_refuses_moves_and_loses_none() {
    let mut limited = Command::new("sh");
    limited.args(["-c", r#"trap "" XFSZ; ulimit -f 400; exec "$0" "$@""#]).arg(hanabi().get_program());
    // The log is often on the same disk.
    limited.stderr(fs::File::options().write(true).open("/dev/full").unwrap());
    let mut server = Server::start_in(TempDir::new().unwrap(), limited).await;
    let (mut table, mut made) = (server.create(game(&["", ""], "")).await, 0);
    let refused = loop {
        match table.step().await {
            Ok(turn) => made = turn.expect("the file took a whole game"),
            refused => break refused,
        }
    };
    assert!(made > 0 && refused.as_ref().unwrap_err().message().contains("disk is full"), "{refused:?}");
    assert_refused(refused, Code::Unavailable, "STORAGE_FAILED");
    let before = table.observe(0).await;
    assert_eq!(before.turn, made + 1);

    server.kill_and_restart().await;
    table.client = server.client.clone();
    assert_eq!(table.observe(0).await, before);
    assert_eq!(table.step().await.unwrap(), Some(made + 1));
}

#[tokio::test]
async fn identical_creates_at_once_make_one_game_and_log_no_error() {
    let mut command = hanabi();
    command.stderr(Stdio::piped());
    let mut server = Server::start_in(TempDir::new().unwrap(), command).await;
    for round in 0..10 {
        let request = pb::CreateGameRequest { request_id: format!("request-{round}"), ..game(&["", ""], "") };
        let create = || server.create(request.clone());
        let (first, second, third) = tokio::join!(create(), create(), create());
        assert_eq!([&second.id, &third.id], [&first.id; 2]);
    }
    server.process.kill().unwrap();
    let mut log = String::new();
    server.process.stderr.take().unwrap().read_to_string(&mut log).unwrap();
    assert_eq!(log, "");
}
