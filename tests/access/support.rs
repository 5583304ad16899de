use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Child, Command, Stdio},
    time::Duration,
};

use hanabi_arena::{
    client::{Client, Target},
    wire::pb,
};
use tempfile::TempDir;
use tokio_stream::StreamExt;
use tonic::{Code, Status, Streaming};

use crate::harness::{POSITION, Server, Table, assert_refused, game, hanabi, situation};

pub const WAITING_ROSTER: &str = "format = 'self-play'\nseed = 'roster-secret'\n[[bot]]\nname = 'absent'\n";

pub fn command(folder: &Path, line: &str) -> Command {
    let mut command = hanabi();
    command.current_dir(folder).args(shell_words::split(line).unwrap());
    command
}

#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

#[track_caller]
pub fn fails(command: &mut Command, expected: &str) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && message.contains(expected), "{message}");
    message
}

pub fn add_key(folder: &Path, name: &str) -> String {
    succeeds(&mut command(folder, &format!("keys add {name} --keys keys")))
}

/// Starts a server whose log is the file `log`, and gives its address on loopback.
pub fn launch(folder: &Path, flags: &str) -> (Child, String) {
    let mut command = command(folder, &format!("serve {flags}"));
    command.env("HANABI_LISTEN", "127.0.0.1:0").stderr(File::create(folder.join("log")).unwrap());
    let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let (_, port) = line.trim().rsplit_once(':').unwrap_or_else(|| panic!("{}", log(folder)));
    (process, format!("127.0.0.1:{port}"))
}

pub fn log(folder: &Path) -> String {
    fs::read_to_string(folder.join("log")).unwrap()
}

pub async fn connect(address: &str, key: &str) -> Client {
    Target { address: address.into(), key: Some(key.into()) }.connect().await.unwrap()
}

pub async fn serve(flags: &str) -> Server {
    let folder = TempDir::new().unwrap();
    let (process, address) = launch(folder.path(), flags);
    Server { client: connect(&address, "").await, process, address, folder }
}

/// A server with two keys, whose client holds the first.
pub async fn serve_with_keys(flags: &str) -> (Server, [String; 2]) {
    let folder = TempDir::new().unwrap();
    let keys = ["club", "lab"].map(|name| add_key(folder.path(), name));
    let (process, address) = launch(folder.path(), &format!("--keys keys {flags}"));
    (Server { client: connect(&address, &keys[0]).await, process, address, folder }, keys)
}

pub fn as_seen_by(table: &Table, client: &Client) -> Table {
    Table { client: client.clone(), ..table.clone() }
}

/// Sends one HTTP/1.1 request, with an empty gRPC-Web message, and gives the whole reply.
pub fn http(server: &Server, start: &str, headers: &[&str]) -> String {
    http_with(server, start, headers, &[])
}

pub fn http_with(server: &Server, start: &str, headers: &[&str], message: &[u8]) -> String {
    let mut stream = TcpStream::connect(&server.address).unwrap();
    let mut request = format!("{start} HTTP/1.1\r\nconnection: close\r\ncontent-type: application/grpc-web\r\n");
    if !headers.iter().any(|header| header.starts_with("host:")) {
        request += &format!("host: {}\r\n", server.address);
    }
    request.extend(headers.iter().map(|header| format!("{header}\r\n")));
    request += &format!("content-length: {}\r\n\r\n\0", 5 + message.len());
    stream.write_all(&[request.as_bytes(), &(message.len() as u32).to_be_bytes(), message].concat()).unwrap();
    let mut reply = Vec::new();
    stream.read_to_end(&mut reply).unwrap();
    String::from_utf8_lossy(&reply).into_owned()
}

pub fn env(agents: &[&str], games: u32) -> pb::CreateEnvRequest {
    pb::CreateEnvRequest { seats: game(agents, "").seats, games, ..Default::default() }
}

pub fn position() -> pb::Situation {
    situation(pb::situation::Source::FileText(POSITION.into()))
}

#[track_caller]
pub fn assert_over_limit<T>(result: Result<T, Status>) {
    assert_refused(result, Code::ResourceExhausted, "LIMIT_EXCEEDED");
}

#[track_caller]
pub fn assert_not_owner<T>(result: Result<T, Status>) {
    assert_refused(result, Code::PermissionDenied, "NOT_OWNER");
}

pub async fn list_agents(client: &Client) -> Result<(), Status> {
    client.advisor().list_agents(pb::ListAgentsRequest {}).await.map(drop)
}

pub async fn tournament(client: &Client, roster: &str) -> Result<String, Status> {
    let request = pb::CreateTournamentRequest { roster: roster.into(), ..Default::default() };
    Ok(client.arena().create_tournament(request).await?.into_inner().tournament.unwrap().tournament_id)
}

pub async fn progress(client: &Client, id: &str) -> Result<pb::Tournament, Status> {
    let request = pb::GetTournamentRequest { tournament_id: id.into() };
    Ok(client.arena().get_tournament(request).await?.into_inner().tournament.unwrap())
}

pub async fn join(client: &Client, name: &str) -> Result<Streaming<pb::ConnectResponse>, Status> {
    let hello = Some(pb::BotHello { name: name.into(), ..Default::default() });
    let requests =
        tokio_stream::once(pb::ConnectRequest { hello, ..Default::default() }).chain(tokio_stream::pending());
    Ok(client.arena().connect(requests).await?.into_inner())
}

/// Reads a stream to its end.
pub async fn drain<T>(stream: &mut Streaming<T>) -> Result<(), Status> {
    while stream.message().await?.is_some() {}
    Ok(())
}

pub async fn eventually(holds: impl AsyncFn() -> bool) {
    for _ in 0..1800 {
        if holds().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("it never came true");
}
