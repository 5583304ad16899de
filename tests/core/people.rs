//! Advice and review on games that others played. The benchmark `people` gives the figures.

use hanabi_arena::agent::review::{Verdict, judge};
use hanabi_arena::agent::{DEFAULT_ADVISER, Stance, advise};
use hanabi_arena::formats;
use hanabi_arena::game::{Game, Move};
use rayon::prelude::*;

use crate::conformance::{data, read, recorded_games};
use crate::reasons::checked_advice;
use crate::support::{mv, spec};

#[test]
#[ignore = "needs HANABI_DATA"]
fn recommended_plays_succeed_and_ask_confirms_the_reasons() {
    let (mut plays, mut successes, mut formulas) = (0, 0, 0);
    for (record, _) in recorded_games() {
        for turn in (1..=record.game.events().len()).step_by(2) {
            let mut game = record.game.at_turn(turn).unwrap();
            let (advice, checked) = checked_advice(&game, "epistemic");
            formulas += checked;
            if matches!(advice.moves[0].action, Move::Play(_)) && game.table().deck_left() > 3 {
                let strikes = game.table().strikes();
                game.apply(advice.moves[0].action).unwrap();
                plays += 1;
                successes += usize::from(game.table().strikes() == strikes);
            }
        }
    }
    println!("{successes} of {plays} recommended plays would succeed; {formulas} formulas are true");
    assert!(plays > 500 && 100 * successes >= 92 * plays, "{successes} of {plays}");
}

#[test]
#[ignore = "needs HANABI_DATA"]
fn strong_players_are_read_as_keeping_the_h_group_conventions() {
    let text = std::fs::read_to_string(data("people/three-players.jsonl")).unwrap();
    let games = formats::read_all(&text).unwrap().map(|record| record.unwrap().game);
    let is_read_so = |game: Game| {
        let reading = advise(&game.at_turn(30).unwrap(), &spec("epistemic"), 0, None).unwrap().reading.unwrap();
        reading.partners.iter().all(|(seat, _)| reading.odds_of(*seat, "h-group") > 0.5)
    };
    let readings: Vec<bool> = games.filter(|game| game.events().len() >= 30).map(is_read_so).collect();
    let right = readings.iter().filter(|&&it| it).count();
    assert!(readings.len() > 100 && 10 * right >= 9 * readings.len(), "{right} of {}", readings.len());
}

#[test]
#[ignore = "needs HANABI_DATA"]
fn the_reported_inputs_get_the_right_advice() {
    let advice =
        |file: &str| advise(&read(&format!("reported/{file}")).unwrap().game, &spec(DEFAULT_ADVISER), 1, None).unwrap();
    assert_ne!(advice("bluff.json").moves[0].action, mv("play 3"));
    assert_ne!(advice("discard-playable.json").moves[0].action, mv("discard 5"));
    assert!(advice("clearly-more.toml").moves.is_sorted_by(|a, b| a.expected_score >= b.expected_score));
    assert!(!advice("played-on.json").moves.is_empty());
    assert!(["discard 2", "discard 3", "discard 4"].map(mv).contains(&advice("sure-25.toml").moves[0].action));
    for (file, best) in
        [("own-finesse.json", "play 4"), ("save-first.json", "clue b 5"), ("duplicate.toml", "clue b 2")]
    {
        assert_eq!(advice(file).moves[0].action, mv(best), "{file}");
    }

    let scores = advice("own-finesse.json").moves;
    let known_misplay = scores.iter().find(|it| it.action == mv("play 3")).unwrap();
    assert!(scores[0].expected_score.unwrap() - known_misplay.expected_score.unwrap() > 1.0);

    let verdict = |file: &str, turn: usize| {
        let game = read(&format!("reported/{file}")).unwrap().game;
        judge(&game.at_turn(turn).unwrap(), game.events()[turn - 1].action, &spec(DEFAULT_ADVISER), 0, None)
            .unwrap()
            .verdict
    };
    assert_ne!(verdict("reverse-finesse.json", 1), Verdict::Mistake);
    assert_ne!(verdict("layers.json", 1), Verdict::Mistake);
    assert_ne!(verdict("last-life.json", 14), Verdict::Mistake);
}

#[test]
#[ignore = "needs HANABI_DATA"]
fn every_mistake_has_a_reason_against_it() {
    let games: Vec<_> = recorded_games().into_iter().map(|(record, _)| record.game).collect();
    // Judging every move would take a quarter of an hour.
    let turns = games.iter().flat_map(|game| (1..=game.events().len()).map(move |turn| (game, turn))).step_by(7);
    let mistake = |(game, turn): (&Game, usize)| {
        let (before, action) = (game.at_turn(turn).unwrap(), game.events()[turn - 1].action);
        Some(judge(&before, action, &spec(DEFAULT_ADVISER), 1, None).unwrap())
            .filter(|it| it.verdict == Verdict::Mistake)
    };
    let mistakes: Vec<_> = Vec::from_iter(turns).into_par_iter().filter_map(mistake).collect();
    let firsts: Vec<_> = mistakes.iter().map(|it| &it.advice.moves[it.played].reasons[0]).collect();
    assert!(firsts.iter().all(|reason| reason.stance == Stance::Against), "{firsts:#?}");
    for judgement in &mistakes {
        let [best, made] = [0, judgement.played].map(|place| &judgement.advice.moves[place].reasons);
        let mut drawbacks = made.iter().filter(|it| it.stance == Stance::Against && judgement.proof.is_none());
        assert!(drawbacks.all(|it| best.iter().all(|other| other.text != it.text)), "{judgement:#?}");
    }
    let vague = firsts.iter().filter(|reason| reason.text.to_string().contains("no one misplay")).count();
    println!("{vague} of {} mistakes have no reason but their score", firsts.len());
    assert!(firsts.len() >= 30 && 10 * vague <= firsts.len(), "{vague} of {}", firsts.len());
}
