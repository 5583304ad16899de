//! Runs the examples of docs/logic.md.

use hanabi_arena::agent::ask;
use hanabi_arena::formats::position;
use hanabi_arena::game::{Game, parse_seat};
use hanabi_arena::logic::{Limits, prove};

const PAGE: &str = include_str!("../../docs/logic.md");

/// The cells of each row of the tables that have this header, each with the page up to that table.
fn rows(header: &str) -> Vec<(&'static str, Vec<String>)> {
    let cell = |cell: &str| cell.trim_matches(['|', '`', ' ']).replace("\\|", "|");
    let table = |(at, _)| {
        let lines = PAGE[at..].lines().skip(2).take_while(|line| line.starts_with('|'));
        lines.map(move |line| (&PAGE[..at], line.split(" | ").map(cell).collect()))
    };
    PAGE.match_indices(header).flat_map(table).collect()
}

#[test]
fn the_provers_examples_get_the_status_shown() {
    let rows = rows("| Formula | Status |");
    assert!(rows.len() >= 5);
    for (_, cells) in rows {
        assert_eq!(prove(&cells[0], &Limits::default()).unwrap().status.name(), cells[1], "{cells:?}");
    }
}

/// The position that is written last before some place.
fn position_in(before: &str) -> Game {
    Game::new(position::read(before.rsplit("```toml").next().unwrap().split("```").next().unwrap()).unwrap())
}

#[test]
fn the_commands_print_what_is_shown() {
    let commands = Vec::from_iter(PAGE.match_indices("$ hanabi "));
    assert_eq!(commands.len(), 2);
    for (at, _) in commands {
        let (command, shown) = PAGE[at..].split("```").next().unwrap().split_once('\n').unwrap();
        let formula = command.split('"').nth(1).unwrap();
        let printed = if command.contains(" prove ") {
            let result = crate::proofs::proved(formula);
            format!("{}\n{}", result.status, result.proof.unwrap())
        } else {
            let answer = ask(&position_in(&PAGE[..at]), None, formula, &Limits::default()).unwrap();
            format!("{}\n  {}\n", answer.value, answer.reasons.join("\n  "))
        };
        assert_eq!(printed, shown);
    }
}

#[test]
fn the_questions_get_the_answer_shown_on_the_position_above_them() {
    let rows = rows("| Formula | From | Answer |");
    assert!(rows.len() >= 15);
    for (before, cells) in rows {
        let seat = (cells[1] != "above").then(|| parse_seat(&cells[1]).unwrap());
        let answer = ask(&position_in(before), seat, &cells[0], &Limits::default()).unwrap();
        assert_eq!(answer.value.to_string(), cells[2], "{cells:?}");
    }
}
