//! Advice and review on games that strong people played, from the conformance data in `HANABI_DATA`.
//!
//! The first half of `people/three-players.jsonl` was tuned on, so only the second is used.

use hanabi_arena::agent::review::{Verdict, judge};
use hanabi_arena::agent::{AgentSpec, DEFAULT_ADVISER, DEFAULT_AGENT, advise, catch_up, label};
use hanabi_arena::formats;
use hanabi_arena::game::{Card, Game, Move, SplitMix};
use rayon::prelude::*;

/// A position, and the move that was made in it.
type Turn = (Game, Move);

fn turns(games: &[Game], least_score: usize) -> Vec<Turn> {
    let of_game = |game: &Game| -> Vec<Turn> {
        (1..).zip(game.events()).map(|(turn, event)| (game.at_turn(turn).unwrap(), event.action)).collect()
    };
    games.iter().filter(|game| game.score() >= Some(least_score)).flat_map(of_game).collect()
}

fn spec(name: &str) -> AgentSpec {
    name.parse().unwrap()
}

fn share(name: &str, cases: impl IntoIterator<Item = bool>) {
    let (part, whole) = cases.into_iter().fold((0, 0), |(part, whole), case| (part + u32::from(case), whole + 1));
    println!("| {name} | {:.1}% of {whole} |", 100.0 * f64::from(part) / f64::from(whole));
}

fn own_card(game: &Game, index: usize) -> Card {
    game.state().card(game.table().hand(game.table().to_move())[index]).unwrap()
}

fn moves(turns: &[Turn], agent: &str) {
    let best = |(game, _): &Turn| label(game, &spec(agent), 0, None).unwrap().moves[0].action;
    let advised: Vec<Move> = turns.par_iter().map(best).collect();
    share(&format!("Moves that `{agent}` matches"), turns.iter().zip(&advised).map(|(turn, &best)| turn.1 == best));
    misfires("Its plays that misfire", turns.iter().map(|turn| &turn.0).zip(advised));
}

fn misfires<'a>(name: &str, moves: impl Iterator<Item = (&'a Game, Move)>) {
    let fails = |(game, action): (&Game, Move)| match action {
        Move::Play(index) => Some(!game.table().playable().contains(own_card(game, index.into()))),
        _ => None,
    };
    share(name, moves.filter(|(game, _)| game.table().deck_left() > 3).filter_map(fails));
}

/// A card's odds of playing, by counting and as believed.
struct Forecast {
    odds: [f64; 2],
    plays: bool,
    is_clued: bool,
}

fn odds(turns: &[Turn]) {
    let forecasts = |(game, _): &Turn| -> Vec<Forecast> {
        let (advice, table) = (advise(game, &spec(DEFAULT_AGENT), 0, None).unwrap(), game.table());
        let chance =
            |odds: &Vec<(Card, f64)>| odds.iter().filter(|it| table.playable().contains(it.0)).map(|it| it.1).sum();
        let forecast = |(index, &id)| Forecast {
            odds: [&advice.odds, &advice.reading.as_ref().unwrap().believed].map(|odds| chance(&odds[index])),
            plays: table.playable().contains(own_card(game, index)),
            is_clued: table.is_touched(id),
        };
        table.hand(advice.seat).iter().enumerate().map(forecast).collect()
    };
    let all: Vec<Forecast> = turns.par_iter().flat_map(forecasts).collect();
    for percent in [10, 30, 50, 70, 90] {
        let near = all.iter().filter(|it| (100.0 * it.odds[1] - f64::from(percent)).abs() <= 5.0);
        share(&format!("Cards believed to play at about {percent}% that do"), near.map(|it| it.plays));
    }
    for (name, only_clued) in [("all", false), ("clued", true)] {
        let cards = || all.iter().filter(|it| it.is_clued || !only_clued);
        let loss =
            |way: usize| cards().map(|it| -if it.plays { it.odds[way] } else { 1.0 - it.odds[way] }.ln()).sum::<f64>();
        println!(
            "| Log loss of those odds below that of counting, {name} cards | {:.0}% |",
            100.0 * (1.0 - loss(1) / loss(0))
        );
    }
}

/// From the third round on.
fn readings(turns: &[Turn]) {
    let is_read_as_people = |(game, _): &Turn| {
        let reading = advise(game, &spec(DEFAULT_AGENT), 0, None).unwrap().reading.unwrap();
        reading.partners.iter().all(|(seat, _)| reading.odds_of(*seat, "h-group") > 0.5)
    };
    let later = turns.par_iter().filter(|(game, _)| game.table().turn() > 2 * game.table().players());
    share("Turns with both partners read as `h-group`", later.map(is_read_as_people).collect::<Vec<_>>());
}

fn reviews(turns: &[Turn]) {
    let verdict = |game: &Game, action| judge(game, action, &spec(DEFAULT_ADVISER), 0, None).unwrap().verdict;
    let verdicts: Vec<Verdict> = turns.par_iter().map(|(game, action)| verdict(game, *action)).collect();
    share("Moves of perfect games that are a `mistake`", verdicts.iter().map(|&it| it == Verdict::Mistake));
    share("Those that are `unmeasured`", verdicts.iter().map(|&it| it == Verdict::Unmeasured));
    // A random move is a blunder if a search of twice the budget, on another seed, puts it two points behind the real one.
    let planted = |(number, (game, made)): (usize, &Turn)| {
        let history = game.seen_by(Some(game.table().to_move()));
        let (view, mut referee) =
            (history.state().view(game.table().to_move()), spec("epistemic:search=50000").build().ok()?);
        let legal = view.legal_moves();
        let blunder = legal[SplitMix::new(1, number as u64).below(legal.len())];
        catch_up(&mut *referee, &history, view.seat(), 1);
        (referee.compare(&view, [*made, blunder])?.loss.0 >= 2.0).then(|| verdict(game, blunder) == Verdict::Mistake)
    };
    let caught: Vec<bool> = turns.par_iter().enumerate().filter_map(planted).collect();
    share("Planted blunders of two points or more that are caught", caught);
}

fn main() {
    let folder = std::env::var("HANABI_DATA").expect("HANABI_DATA names the data folder");
    let text = std::fs::read_to_string(format!("{folder}/people/three-players.jsonl")).unwrap();
    let games: Vec<Game> = formats::read_all(&text).unwrap().map(|record| record.unwrap().game).collect();
    let held_out = &games[games.len() / 2..];
    let strong = turns(held_out, 24);
    println!("| Measure | Figure |\n|---|---|");
    moves(&strong, DEFAULT_ADVISER);
    moves(&strong, DEFAULT_AGENT);
    misfires("The players' own plays that misfire", strong.iter().map(|turn| (&turn.0, turn.1)));
    readings(&strong);
    odds(&strong);
    reviews(&turns(held_out, 25));
}
