use std::{fs, path::Path};

use tonic_health::pb::{HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient};

use crate::{harness::*, support::*};

#[tokio::test]
async fn metrics_count_calls_and_need_a_key_where_calls_do() {
    let (server, [key, _]) = serve_with_keys("").await;
    let table = server.create(game(&["", ""], "")).await;
    table.act(1, 1, play(1), false).await.unwrap_err();
    table.act(0, 1, play(1), false).await.unwrap();
    let _bot = join(&server.client, "one").await.unwrap();
    assert!(http(&server, "GET /metrics", &[]).starts_with("HTTP/1.1 401"));
    let metrics = http(&server, "GET /metrics", &[&format!("authorization: bearer {key}")]);
    for line in [
        r#"hanabi_calls_total{method="Act"} 2"#,
        r#"hanabi_call_seconds_count{method="Act"} 2"#,
        r#"hanabi_refusals_total{method="Act",reason="NOT_YOUR_TURN"} 1"#,
        "hanabi_open_games 1",
        "hanabi_open_tournaments 0",
        "hanabi_bot_connections 1",
    ] {
        assert!(metrics.lines().any(|it| it == line), "{line} is not in {metrics}");
    }
}

#[tokio::test]
async fn the_fullest_log_is_json_and_neither_it_nor_a_metric_or_refusal_holds_a_secret() {
    let (server, [key, _]) = serve_with_keys("--log trace --log-format json").await;
    let table = server.create(game(&["", ""], "game-secret")).await;
    tournament(&server.client, WAITING_ROSTER).await.unwrap();
    table.step().await.unwrap();
    let wrong = connect(&server.address, "mistyped-secret").await;
    let bearer = format!("authorization: Bearer {key}");
    http(&server, "POST /hanabi.v1.GameService/Made-up", &[&bearer]);
    let shown = [
        list_agents(&wrong).await.unwrap_err().to_string(),
        table.replay(&table.tokens[0]).await.unwrap_err().to_string(),
        table.act(1, 2, play(9), false).await.unwrap_err().to_string(),
        http(&server, "GET /metrics", &[&bearer]),
        log(server.folder.path()),
    ];
    assert!(!shown[3].contains("Made-up"));
    for secret in [&key, &table.host, &table.tokens[0], &table.tokens[1], "-secret"] {
        assert!(shown.iter().all(|text| !text.contains(secret)), "{secret}");
    }
    for file in ["hanabi.db", "hanabi.db-wal"] {
        assert!(!String::from_utf8_lossy(&fs::read(server.folder.path().join(file)).unwrap()).contains(&key));
    }
    let whole_lines = shown[4].rsplit_once('\n').unwrap().0.lines();
    let lines: Vec<serde_json::Value> = whole_lines.map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(
        lines.iter().any(|it| it["method"] == "GetReplay" && it["caller"] == "club" && it["reason"] == "CARDS_HIDDEN")
    );
}

#[tokio::test]
async fn health_fails_while_writes_do_and_recovers_unasked() {
    let server = serve("").await;
    let is_serving = async |service: &str| {
        let checked =
            HealthClient::new(server.client.channel()).check(HealthCheckRequest { service: service.into() }).await;
        checked.unwrap().get_ref().status() == ServingStatus::Serving
    };
    let other = rusqlite::Connection::open(server.folder.path().join("hanabi.db")).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert!(server.try_create(game(&["", ""], "")).await.is_err());
    eventually(async || !is_serving("").await).await;
    assert!(is_serving("hanabi.v1.AdvisorService").await);
    drop(other);
    eventually(async || is_serving("").await).await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_limit_on_file_size_is_logged_and_kills_nothing() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", r#"ulimit -f 400; exec "$0" "$@""#]).arg(hanabi().get_program());
    limited.stderr(fs::File::create(folder.path().join("log")).unwrap());
    let server = Server::start_in(folder, limited).await;
    while server.try_create(game(&["", ""], "")).await.is_ok() {}
    eventually(async || log(server.folder.path()).contains("limit on file size")).await;
    list_agents(&server.client).await.unwrap();
}

#[test]
fn a_server_can_end_with_its_standard_input() {
    let folder = tempfile::TempDir::new().unwrap();
    succeeds(&mut command(folder.path(), "serve --listen 127.0.0.1:0 --until-stdin-closes"));
}

#[cfg(unix)]
#[tokio::test]
async fn other_users_cannot_read_a_new_database() {
    use std::os::unix::fs::PermissionsExt;
    let server = serve("").await;
    for file in ["hanabi.db", "hanabi.db-wal"] {
        assert_eq!(server.folder.path().join(file).metadata().unwrap().permissions().mode() & 0o077, 0);
    }
}

#[test]
fn a_mistyped_level_or_port_is_refused() {
    let folder = tempfile::TempDir::new().unwrap();
    fails(&mut command(folder.path(), "serve --listen 127.0.0.1:0 --log warning"), "`warning` is no level");
    for (address, good) in [("host:1", true), ("https://host", true), ("host", false), ("https://host:1x", false)] {
        assert_eq!(hanabi_arena::client::endpoint(address).is_ok(), good, "{address}");
    }
}

#[test]
fn each_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(succeeds(&mut command(Path::new("."), &format!("completions {shell}"))).contains("tls-cert"));
    }
}
