use std::{fs, path::Path};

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
async fn a_backup_of_a_running_server_opens_with_its_games_and_tokens() {
    let mut server = serve("").await;
    let table = server.create(game(&["", ""], "")).await;
    table.step().await.unwrap();
    let before = table.observe(0).await;
    let database = rusqlite::Connection::open(server.folder.path().join("hanabi.db")).unwrap();
    database.execute("VACUUM INTO ?", [server.folder.path().join("backup.db").to_str()]).unwrap();
    table.step().await.unwrap();
    server.process.kill().unwrap();
    server.process.wait().unwrap();

    (server.process, server.address) = launch(server.folder.path(), "--db backup.db");
    assert_eq!(as_seen_by(&table, &connect(&server.address, "").await).observe(0).await, before);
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
