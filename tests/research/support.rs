use std::{
    io::Write,
    process::{Command, Output, Stdio},
};

use hanabi_arena::game::{Game, Rules, Seed, SplitMix, State, Variant};

/// Runs the program with `input` on its standard input.
pub fn run(args: &[&str], input: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hanabi"));
    let mut child =
        command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

pub fn json_lines(output: &Output) -> Vec<serde_json::Value> {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A game of random moves under random rules.
pub fn random_game(number: u64) -> Game {
    let mut random = SplitMix::new(1, number);
    let deal = loop {
        let mut rules = Rules::new(Variant::ALL[random.below(Variant::ALL.len())], 2 + random.below(5) as u8);
        rules.hand_size = 1 + random.below(6) as u8;
        rules.lives = 1 + random.below(32) as u8;
        rules.clue_tokens = 1 + random.below(32) as u8;
        [rules.empty_clues, rules.discard_at_max, rules.deck_plays] = [(); 3].map(|()| random.below(2) == 0);
        if let Ok(deal) = Seed::new("research").deal(rules, number) {
            break deal;
        }
    };
    let mut game = Game::new(State::from_deal(&deal));
    while game.end().is_none() {
        let moves = game.state().legal_moves();
        game.apply(moves[random.below(moves.len())]).unwrap();
    }
    game
}
