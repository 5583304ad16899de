use std::{io::Write, process::Stdio};

use serde_json::Value;

use crate::harness::*;

/// Standard output on success, and standard error on failure.
fn run(args: &[&str], input: &str) -> Result<String, String> {
    let mut child =
        hanabi().args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn json(args: &[&str], input: &str) -> Value {
    serde_json::from_str(&run(&[args, &["--json"]].concat(), input).unwrap()).unwrap()
}

#[tokio::test]
async fn eval_and_advise_answer_the_same_over_the_wire() {
    let server = Server::start().await;
    let remote = ["--server", &server.address];
    let eval = ["eval", "--agent", "random", "--players", "3", "--games", "70", "--seed", "1", "--keep-score"];
    let (here, there) = (json(&eval, ""), json(&[&eval[..], &remote].concat(), ""));
    assert_eq!(here["games"], 70);
    for key in ["games", "mean", "std_error", "perfect_rate", "strikeout_rate", "mean_stack_sum", "mean_turns"] {
        assert_eq!(here[key].as_f64().unwrap(), there[key].as_f64().unwrap());
    }

    let advise = ["advise", "-", "--agent", "modal"];
    let advice = json(&advise, POSITION);
    assert_eq!(advice["moves"][0]["move"], "play 3");
    assert_eq!(advice, json(&[&advise[..], &remote].concat(), POSITION));
}

#[test]
fn a_person_plays_with_hints_and_the_saved_game_replays() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("game.json");
    let saved = saved.to_str().unwrap();
    let typed = "hint\ndiscard 1\n".to_owned() + &"play 1\n".repeat(50);
    let screen = run(&["play", "--seed", "1", "--save", saved], &typed).unwrap();
    for expected in ["playable", "Not possible", "(strikeout)"] {
        assert!(screen.contains(expected), "{screen}");
    }
    let summary = json(&["replay", saved], "");
    assert_eq!((&summary["end"], &summary["score"]), (&"strikeout".into(), &0.into()));
    assert!(run(&["play", "--save", saved], "").unwrap_err().contains("cannot save"));
}

#[test]
fn prove_answers_a_line_a_formula_and_names_a_bad_line() {
    let answers = run(&["prove", "--file", "-"], "\u{feff}# axioms\r\nK[a] p -> p\r\n\r\np\r\np & !p\r\n");
    assert_eq!(answers.unwrap(), "valid\ncontingent\nunsatisfiable\n");
    let error = run(&["prove", "--file", "-"], "p\np &\n").unwrap_err();
    assert!(error.contains("line 2") && error.contains('^'), "{error}");
    assert!(run(&["replay", "no-such-game.json"], "").unwrap_err().contains("no-such-game.json"));
}

#[test]
fn prove_shows_a_proof_or_else_the_models() {
    let shown = run(&["prove", "--proof", "--file", "-"], "K[a] p -> p\np\n").unwrap();
    let expected = "valid\n  1. K[a] p -> p   axiom T: what is known is true\n";
    assert_eq!(shown, format!("{expected}contingent\tmodel: w0 {{p}}\tcountermodel: w0 {{}}\n"));
    let line = run(&["prove", "--proof", "--json", "K[a] p & !p"], "").unwrap();
    let proof = &serde_json::from_str::<serde_json::Value>(&line).unwrap()["proof"];
    assert_eq!(
        (&proof["lines"][1]["formula"], &proof["lines"][1]["premises"][0]),
        (&"!(K[a] p & !p)".into(), &1.into())
    );
}

#[test]
fn ask_answers_first_on_its_line() {
    let answer = |args: &[&str]| run(&[&["ask", "-"], args].concat(), POSITION).unwrap();
    assert!(answer(&["K[a] playable(a,3)"]).starts_with("true\n"));
    assert!(answer(&["K[a] is(a,1,R5)"]).starts_with("false\n"));
    assert!(answer(&["P[a] is(a,1,R5)"]).starts_with("1/2\n"));
    assert!(answer(&["is(a,1,R5)", "--seat", "a"]).starts_with("unknown 1/2\n"));
    let graph = answer(&["K[a] is(a,1,R5)", "--dot"]);
    assert!(graph.starts_with("graph {") && graph.contains("a: Y5 R5 B5 G2 G3"), "{graph}");
    let object: serde_json::Value = serde_json::from_str(&answer(&["K[a] is(a,1,R5)", "--dot", "--json"])).unwrap();
    assert_eq!(object["dot"], graph.trim_end());
    assert!(run(&["ask", "-", "K[a] playable(a,"], POSITION).unwrap_err().contains('^'));
}
