//! Tournaments on a server that others use too.

use std::{fs, path::Path, process::Stdio, time::Duration};

use hanabi_arena::{
    client::{Client, Patience},
    wire::pb::{
        self,
        ExportFormat::{self, Csv, HanabLive, Html, Json, Jsonl, Roster},
    },
};
use serde_json::Value;
use tempfile::TempDir;
use tokio::process::{Child, Command};
use tonic::{Code, Status};

use crate::{gate::*, harness::*, support::*};

/// A folder whose roster starts `./bot` as "mine". That notes its key, and then plays as `agent`.
fn folder_with(agent: &str, settings: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let script = format!("echo \"$HANABI_API_KEY\" > key; exec {:?} bot --agent {agent}", hanabi().get_program());
    fs::write(folder.path().join("bot"), script).unwrap();
    let roster = format!("seed = 's'\n{settings}\n[[bot]]\nname = 'mine'\ncommand = 'sh bot'");
    fs::write(folder.path().join("roster.toml"), roster).unwrap();
    folder
}

/// The same, in a tournament that cannot end before the gate is opened.
fn gated_folder_with(agent: &str, settings: &str, server: &Server) -> (TempDir, Gate) {
    let folder = folder_with(agent, &format!("{settings}\n{GATED_ROSTER}\n[[bot]]\nname = 'gated'"));
    (folder, Gate::closed(&server.client))
}

fn start(folder: &Path, server: &Server, key: &str, flags: &str) -> Child {
    let line = format!("tournament roster.toml --json --server {} {flags}", server.address);
    let mut command = Command::from(command(folder, &line));
    command.env("HANABI_API_KEY", key).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true).spawn().unwrap()
}

async fn report(command: Child) -> Value {
    let output = command.wait_with_output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The report has no fault, and the mean that `agent` has in process.
#[track_caller]
fn assert_own_ranking(report: &Value, agent: &str) {
    let line = format!("eval --agent {agent} --seed s --json --games {}", report["games_planned"]);
    let alone: Value = succeeds(&mut command(Path::new("."), &line)).parse().unwrap();
    let results = &report["results"];
    assert_eq!(
        (&results["standings"][0]["mean"]["value"], &results["faults"]),
        (&alone["mean"], &Value::Array(vec![]))
    );
}

async fn listed(client: &Client, with_entered: bool) -> Vec<pb::Tournament> {
    let request = pb::ListTournamentsRequest { with_entered, ..Default::default() };
    client.arena().list_tournaments(request).await.unwrap().into_inner().tournaments
}

/// For a tournament that is gated, or too long to end.
async fn until_under_way(client: &Client) -> String {
    eventually(async || listed(client, false).await.first().is_some_and(|it| it.games_played() > 0)).await;
    let newest = listed(client, false).await.remove(0);
    assert_eq!(newest.state(), pb::TournamentState::Running);
    newest.tournament_id
}

async fn export(client: &Client, id: &str, format: ExportFormat) -> Result<String, Status> {
    let request = pb::ExportResultsRequest { tournament_id: id.into(), format: format.into(), ..Default::default() };
    let (mut pieces, mut text) = (client.arena().export_results(request).await?.into_inner(), String::new());
    while let Some(piece) = pieces.message().await? {
        text += &piece.text;
    }
    Ok(text)
}

#[tokio::test]
async fn an_interrupted_command_pauses_its_tournament_and_resumes_it() {
    let server = serve("").await;
    let (folder, gate) = gated_folder_with("iggi", "reconnect_seconds = 0", &server);
    let first = start(folder.path(), &server, "", "");
    let id = until_under_way(&server.client).await;
    succeeds(std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", first.id().unwrap())]));
    let said = String::from_utf8(first.wait_with_output().await.unwrap().stderr).unwrap();
    assert!(said.contains("is paused") && said.contains("--resume"), "{said}");
    gate.open();
    // Time for it to go on, if it were not paused.
    tokio::time::sleep(Duration::from_millis(600)).await;
    assert!(progress(&server.client, &id).await.unwrap().paused);

    let resumed = report(start(folder.path(), &server, "", "--resume")).await;
    assert_eq!(resumed["tournament_id"], id);
    assert_own_ranking(&resumed, "iggi");
}

#[tokio::test]
async fn the_command_and_its_bot_ride_out_a_restart_of_the_server() {
    for (mut server, [key, _]) in [(serve("").await, Default::default()), serve_with_keys("").await] {
        let flags = if key.is_empty() { "" } else { "--keys keys" };
        let (folder, gate) = gated_folder_with("iggi", "reconnect_seconds = 600", &server);
        let running = start(folder.path(), &server, &key, "");
        until_under_way(&server.client).await;
        server.process.kill().unwrap();
        server.process.wait().unwrap();
        server.process = launch(server.folder.path(), &format!("{flags} --listen {}", server.address)).0;
        gate.open();
        assert_own_ranking(&report(running).await, "iggi");
    }
}

#[tokio::test]
async fn a_started_program_plays_its_own_tournament_and_no_other_plays_for_it() {
    for (server, [key, _]) in [(serve("").await, Default::default()), serve_with_keys("").await] {
        let _namesake = join(&server.client, "mine").await.unwrap();
        let folders = ["random", "iggi"].map(|agent| folder_with(agent, "deals = 60"));
        let [weak, strong] = folders.each_ref().map(|folder| start(folder.path(), &server, &key, ""));
        assert_own_ranking(&report(weak).await, "random");
        assert_own_ranking(&report(strong).await, "iggi");
    }
}

#[tokio::test]
async fn the_command_has_a_broken_bots_forfeits_played_again() {
    let server = serve("").await;
    // The forfeits come only after `start_seconds`.
    let settings = "reconnect_seconds = 0\nstart_seconds = 15";
    let (folder, gate) = gated_folder_with("iggi --retry-seconds 0", settings, &server);
    let mut first = start(folder.path(), &server, "", "");
    let id = until_under_way(&server.client).await;
    // Killed outright, it cannot pause, and its bot loses its way to the server.
    first.kill().await.unwrap();
    gate.open();
    eventually(async || progress(&server.client, &id).await.unwrap().state() == pb::TournamentState::Finished).await;
    assert!(!progress(&server.client, &id).await.unwrap().results.unwrap().faults.is_empty());

    let replayed = report(start(folder.path(), &server, "", "--replay-forfeits")).await;
    assert_eq!(replayed["tournament_id"], id);
    assert_own_ranking(&replayed, "iggi");
}

#[tokio::test]
async fn a_started_program_gets_a_key_that_only_plays_and_asks_for_advice() {
    let ((server, [key, _]), folder) = (serve_with_keys("").await, folder_with("iggi", "deals = 1000000"));
    let running = start(folder.path(), &server, &key, "");
    let tournament_id = until_under_way(&server.client).await;
    let given = fs::read_to_string(folder.path().join("key")).unwrap();
    let bot = connect(&server.address, &given).await;
    assert_ne!(given.trim(), key);

    let cancel = pb::CancelTournamentRequest { tournament_id: tournament_id.clone() };
    assert_not_owner(bot.arena().cancel_tournament(cancel.clone()).await);
    assert_not_owner(progress(&bot, &tournament_id).await);
    assert_not_owner(tournament(&bot, WAITING_ROSTER).await);
    assert_not_owner(Table::create(&bot, game(&["", ""], "")).await);
    assert_not_owner(join(&bot, "another").await);
    let table = server.create(game(&["", ""], "")).await;
    assert_not_owner(recommend(&bot, table.situation("")).await);
    recommend(&bot, position()).await.unwrap();

    server.client.arena().cancel_tournament(cancel).await.unwrap();
    assert_refused(recommend(&bot, position()).await, Code::Unauthenticated, "WRONG_KEY");
    running.wait_with_output().await.unwrap();
}

#[tokio::test]
async fn an_entrant_sees_the_standings_and_then_its_own_games_but_never_the_seed() {
    let (server, [_, lab]) = serve_with_keys("").await;
    let host = connect(&server.address, &add_key(server.folder.path(), "host --organiser")).await;
    eventually(async || list_agents(&host).await.is_ok()).await;
    let id = tournament(&host, "deals = 3\nseed = 'hush'\nbot = [{name = 'lab'}, {agent = 'piers'}]").await.unwrap();
    let (lab, outsider) = (connect(&server.address, &lab).await, &server.client);
    assert_not_owner(progress(outsider, &id).await);
    assert!(progress(&lab, &id).await.unwrap().entered);
    assert_eq!(
        [listed(&lab, false).await.len(), listed(&lab, true).await.len(), listed(outsider, true).await.len()],
        [0, 1, 0]
    );
    assert_refused(export(&lab, &id, HanabLive).await, Code::PermissionDenied, "CARDS_HIDDEN");
    assert_not_owner(lab.arena().cancel_tournament(pb::CancelTournamentRequest { tournament_id: id.clone() }).await);
    assert_not_owner(lab.arena().pause_tournament(pb::PauseTournamentRequest { tournament_id: id.clone() }).await);

    let player = lab.clone();
    tokio::spawn(async move { player.play_as("lab", &"iggi".parse().unwrap(), &Patience::default()).await });
    eventually(async || progress(&lab, &id).await.unwrap().state() == pb::TournamentState::Finished).await;
    let [seen, whole] = [progress(&lab, &id).await.unwrap(), progress(&host, &id).await.unwrap()];
    assert_eq!((&*seen.seed, &*whole.seed, &seen.results), ("", "hush", &whole.results));
    for format in [ExportFormat::Table, Json, Html, Csv, Jsonl, HanabLive] {
        assert!(!export(&lab, &id, format).await.unwrap().contains("hush"), "{format:?}");
    }
    let games = export(&lab, &id, HanabLive).await.unwrap();
    assert!(games.lines().count() == 3 && !games.contains("piers"), "{games}");
    assert_not_owner(export(&lab, &id, Roster).await);
}

#[tokio::test]
async fn a_waiting_contest_is_shown_to_a_newer_key_and_to_the_key_that_connects_one_of_its_bots() {
    let (server, [_, lab]) = serve_with_keys("").await;
    let host = connect(&server.address, &add_key(server.folder.path(), "host --organiser")).await;
    eventually(async || list_agents(&host).await.is_ok()).await;
    let id = tournament(&host, "bot = [{name = 'Late'}, {name = 'Champion'}]").await.unwrap();
    // An entrant's own roster makes nobody else an entrant.
    tournament(&server.client, "bot = [{name = 'late'}]").await.unwrap();
    let late = connect(&server.address, &add_key(server.folder.path(), "late")).await;
    eventually(async || list_agents(&late).await.is_ok()).await;
    assert_eq!(Vec::from_iter(listed(&late, true).await.iter().map(|it| &it.tournament_id)), [&id]);

    let lab = connect(&server.address, &lab).await;
    assert_not_owner(progress(&lab, &id).await);
    let _bot = join(&lab, "champion").await.unwrap();
    assert!(progress(&lab, &id).await.unwrap().entered);
    assert_not_owner(progress(&server.client, &id).await);
}

#[tokio::test]
async fn a_commands_log_and_notes_are_shown_to_the_owner_alone() {
    let (server, [_, lab]) = serve_with_keys("").await;
    let (key, folder) = (add_key(server.folder.path(), "host --organiser"), TempDir::new().unwrap());
    let (host, lab) = (connect(&server.address, &key).await, connect(&server.address, &lab).await);
    eventually(async || list_agents(&host).await.is_ok()).await;
    let bots = "{name = 'lab'}, {name = 'p', command = 'sh bot', jsonl = true, partner = true}";
    fs::write(folder.path().join("roster.toml"), format!("format = 'pool'\ndeals = 2\nbot = [{bots}]")).unwrap();
    let script = r#"read -r turn; legal=${turn%%\"]*}; echo "${legal##*\"} # password"; read -r turn; echo password >&2; exit 1"#;
    fs::write(folder.path().join("bot"), script).unwrap();
    let player = lab.clone();
    let running = start(folder.path(), &server, &key, "");
    tokio::spawn(async move { player.play_as("lab", &"iggi".parse().unwrap(), &Patience::default()).await });
    let whole = report(running).await;
    assert!(whole["results"]["faults"].to_string().contains("| password"));

    let id = whole["tournament_id"].as_str().unwrap();
    assert!(export(&host, id, HanabLive).await.unwrap().contains(": password"));
    let mut seen = format!("{:?}", progress(&lab, id).await.unwrap());
    for format in [ExportFormat::Table, Json, Html, Jsonl, HanabLive] {
        seen += &export(&lab, id, format).await.unwrap();
    }
    assert!(seen.contains("its program ended") && !seen.contains("password"), "{seen}");
}
