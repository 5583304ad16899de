use std::path::PathBuf;

use hanabi_arena::formats::{self, FormatError, Record, hanab_live};

pub fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var("HANABI_DATA").expect("HANABI_DATA names the data folder")).join(path)
}

pub fn read(path: &str) -> Result<Record, FormatError> {
    formats::read(&formats::decode(&std::fs::read(data(path)).unwrap())?)
}

/// Each recorded game, with its row of `expected.tsv`.
pub fn recorded_games() -> Vec<(Record, Vec<String>)> {
    let rows = std::fs::read_to_string(data("games/expected.tsv")).unwrap();
    let rows = rows.lines().skip(1).map(|row| row.split('\t').map(str::to_owned).collect::<Vec<_>>());
    let games: Vec<_> = rows.map(|row| (read(&format!("games/{}", row[0])).expect(&row[0]), row)).collect();
    assert_eq!(games.len(), 161);
    games
}

#[test]
#[ignore = "needs HANABI_DATA"]
fn every_recorded_game_replays_to_its_result_and_survives_export() {
    for (record, row) in recorded_games() {
        let (game, table) = (&record.game, record.game.table());
        let score = game.score().expect(&row[0]);
        let figures =
            [table.players(), game.events().len(), table.stack_sum(), score, table.strikes(), table.clue_tokens()];
        assert_eq!(figures.map(|figure| figure.to_string()), row[1..7], "{}", row[0]);
        assert_eq!(game.end().unwrap().name(), row[7].replace("timeout", "terminated"), "{}", row[0]);
        let exported = hanab_live::write(game, &record.names).unwrap().to_string();
        assert_eq!(formats::read(&exported).unwrap(), record, "{}", row[0]);
    }
}

#[test]
#[ignore = "needs HANABI_DATA"]
fn every_refused_game_gets_a_message_that_names_its_cause() {
    for (file, parts) in [
        ("six_players_four_cards", ["move 4 uses card 13", "oneExtraCard"]),
        ("discard_at_eight", ["move 20", "--discard-at-max"]),
        ("clue_to_self", ["move 3", "clues the mover"]),
        ("unknown_variant", ["Up or Down (5 Suits)", "No Variant"]),
        ("too_many_copies", ["deck", "red 5"]),
    ] {
        let message = read(&format!("refused/{file}.json")).unwrap_err().to_string();
        assert!(parts.iter().all(|part| message.contains(part)), "{message}");
    }
}

#[test]
#[ignore = "needs HANABI_DATA"]
fn the_reported_files_are_read_rightly() {
    let old = read("reported/site-2019.json").unwrap().game;
    assert_eq!(old.events()[0].action.text(old.rules().variant), "clue b 1");
    assert!(read("reported/two-links.txt").unwrap_err().to_string().contains("holds 2 games"));
    assert!(read("reported/other-log.txt").unwrap_err().to_string().contains("none of the kinds"));
}
