//! The five published experiments, each at its original size and at a size that settles it.

use rayon::prelude::*;

use super::plot::{Plot, Series};
use super::{Bench, Finding, Published, Rows, gain, mean, mean_score, percent, published_rules, show};
use crate::arena::{ArenaError, GameResult};
use crate::game::Game;
use crate::knowledge::{Counting, KnowledgeBase};

/// The deals of the published comparisons.
const ORIGINAL_DEALS: u64 = 10;

/// The original size, and the one that settles the question.
fn sizes(bench: &Bench, original: u64, settling: u64) -> [usize; 2] {
    [original as usize, bench.size(settling).max(original) as usize]
}

pub(super) fn random_games(bench: &Bench) -> Result<Finding, ArenaError> {
    let [original, settling] = sizes(bench, 20, 100_000);
    let results = bench.play("random", published_rules(2), settling as u64)?;
    let moves = |games: usize| mean(results[..games].iter().map(|result| result.turns.into()));
    let lost = |games: usize| results[..games].iter().filter(|result| result.struck_out).count();
    let mut summary = Rows::new(&["Games", "Moves a game", "Stack sum", "Lost on strikes"]);
    for games in [original, settling] {
        let stacks = mean(results[..games].iter().map(|result| result.stack_sum.into()));
        summary.push(&[&games, &show(moves(games)), &show(stacks), &percent(lost(games), games)]);
    }
    let samples = results.chunks_exact(original);
    let as_short = samples.clone().filter(|sample| mean(sample.iter().map(|result| result.turns.into())).value < 12.5);
    let mut data = Rows::of_games();
    data.push_games("random", 2, &results);
    Ok(Finding {
        name: "1-random",
        title: "Experiment 1: random agents",
        published: Some(Published {
            result: "All 20 games were lost on strikes, after 12 moves on average.",
            agrees: moves(settling).holds(12.0),
        }),
        conclusion: format!(
            "{} of games are lost on strikes, after {} moves. Of samples of 20 games, {} average 12 moves or fewer, rounded.",
            percent(lost(settling), settling),
            show(moves(settling)),
            percent(as_short.count(), samples.len()),
        ),
        plot: Plot::shares("Moves in a game", [("random", results.iter().map(|result| result.turns.into()).collect())]),
        summary,
        data,
    })
}

pub(super) fn probability_scores(bench: &Bench) -> Result<Finding, ArenaError> {
    // The published size is not given.
    let [original, settling] = sizes(bench, 100, 10_000);
    let results = bench.play("probability", published_rules(2), settling as u64)?;
    let middle = |games: usize| {
        let mut scores: Vec<u8> = results[..games].iter().map(|result| result.score).collect();
        scores.sort_unstable();
        [0, games / 40, games - 1 - games / 40, games - 1].map(|place| scores[place])
    };
    let mut summary = Rows::new(&["Games", "Mean score", "Middle 95% of scores", "All scores"]);
    for games in [original, settling] {
        let [least, low, high, most] = middle(games);
        summary.push(&[
            &games,
            &show(mean_score(&results[..games])),
            &format!("{low} to {high}"),
            &format!("{least} to {most}"),
        ]);
    }
    let [_, low, high, _] = middle(settling);
    let mut data = Rows::of_games();
    data.push_games("probability", 2, &results);
    Ok(Finding {
        name: "2-probability",
        title: "Experiment 2: probability agents",
        published: Some(Published {
            result: "About 6 to 20 points, depending on the deal.",
            agrees: low.abs_diff(6) <= 1 && high.abs_diff(20) <= 1,
        }),
        conclusion: format!(
            "The mean is {}, and 95% of games score {low} to {high}. The utility's weights were not published; these are ours.",
            show(mean_score(&results))
        ),
        plot: Plot::shares("Score", [("probability", results.iter().map(|result| result.score.into()).collect())]),
        summary,
        data,
    })
}

pub(super) fn probability_against_modal(bench: &Bench) -> Result<Finding, ArenaError> {
    let [original, settling] = sizes(bench, ORIGINAL_DEALS, 5_000);
    let play = |agent| bench.play(agent, published_rules(2), settling as u64);
    let (baseline, mut data) = (play("probability")?, Rows::of_games());
    data.push_games("probability", 2, &baseline);
    let mut summary = Rows::new(&["Agent", "Deals", "Won", "Tied", "Lost", "Gain over probability"]);
    let (mut each_wins, mut gains, mut curves) = (true, Vec::new(), Vec::new());
    for agent in ["modal:counting=card", "modal"] {
        let results = play(agent)?;
        let differences: Vec<i32> =
            results.iter().zip(&baseline).map(|(a, b)| i32::from(a.score) - i32::from(b.score)).collect();
        for deals in [original, settling] {
            let [won, tied, lost] =
                [1, 0, -1].map(|sign| differences[..deals].iter().filter(|d| d.signum() == sign).count());
            summary.push(&[&agent, &deals, &won, &tied, &lost, &show(gain(&results[..deals], &baseline))]);
            each_wins &= deals < settling || (won > 0 && lost > 0);
        }
        gains.push(show(gain(&results, &baseline)));
        curves.push((agent, differences));
        data.push_games(agent, 2, &results);
    }
    Ok(Finding {
        name: "3-probability-and-modal",
        title: "Experiment 3: probability and modal on the same deals",
        published: Some(Published { result: "Each wins some deals.", agrees: each_wins }),
        conclusion: format!(
            "Over probability, modal gains {} points when it counts each card alone, as published, and {} when it counts across the hand.",
            gains[0], gains[1]
        ),
        plot: Plot::shares("Points above probability on the same deal", curves),
        summary,
        data,
    })
}

fn record(bench: &Bench, agent: &str, deals: usize) -> Result<Vec<Game>, ArenaError> {
    let evaluation = bench.evaluation(agent, published_rules(2))?;
    (0..deals as u64)
        .into_par_iter()
        .map(|deal| Ok(evaluation.record(deal).inspect(|_| (bench.progress)(1))?))
        .collect()
}

pub(super) fn knowledge_base_size(bench: &Bench) -> Result<Finding, ArenaError> {
    let [original, settling] = sizes(bench, ORIGINAL_DEALS, 1_000);
    let mut data = Rows::new(&["agent", "deal", "turn", "formulas"]);
    let mut summary = Rows::new(&["Agent", "Deals", "Formulas, mean over turns", "Turns larger than probability's"]);
    let (mut baseline, mut series, mut least_share) = (None, Vec::new(), 1.0f64);
    for (agent, counting) in
        [("probability", None), ("modal:counting=card", Some(Counting::Card)), ("modal", Some(Counting::Hand))]
    {
        let by_turn = |game: &Game| {
            game.steps().map(|(state, event)| KnowledgeBase::of(&state.view(event.seat), counting).size()).collect()
        };
        let games: Vec<Vec<usize>> = record(bench, agent, settling)?.iter().map(by_turn).collect();
        let baseline: &Vec<Vec<usize>> = baseline.get_or_insert_with(|| games.clone());
        for deals in [original, settling] {
            let pairs = || games[..deals].iter().zip(baseline).flat_map(|(ours, theirs)| ours.iter().zip(theirs));
            let (larger, turns) = (pairs().filter(|(ours, theirs)| ours > theirs).count(), pairs().count());
            let size = mean(games[..deals].iter().map(|game| mean(game.iter().map(|&size| size as f64)).value));
            summary.push(&[&agent, &deals, &show(size), &counting.map_or(String::new(), |_| percent(larger, turns))]);
            if counting.is_some() && deals == settling {
                least_share = least_share.min(larger as f64 / turns as f64);
            }
        }
        for (deal, game) in games.iter().enumerate() {
            game.iter().zip(1..).for_each(|(size, turn)| data.push(&[&agent, &deal, &turn, size]));
        }
        let sizes_at = |turn: usize| games.iter().filter_map(move |game| game.get(turn - 1)).map(|&size| size as f64);
        let usual_turns = (1..).take_while(|&turn| 2 * sizes_at(turn).count() > games.len());
        series.push(Series::new(agent, usual_turns.map(|turn| (turn as f64, mean(sizes_at(turn)).value))));
    }
    Ok(Finding {
        name: "4-knowledge-base",
        title: "Experiment 4: the size of the knowledge base",
        published: Some(Published { result: "Nearly always larger for modal.", agrees: least_share >= 0.9 }),
        conclusion: format!(
            "On the same deal and turn, either modal agent's base is the larger at least {:.1}% of the time. We read \"nearly always\" as 90%.",
            100.0 * least_share
        ),
        plot: Plot { x: "Turn", y: "Formulas in the mover's base", series },
        summary,
        data,
    })
}

pub(super) fn without_the_size_term(bench: &Bench) -> Result<Finding, ArenaError> {
    let [original, settling] = sizes(bench, ORIGINAL_DEALS, 3_000);
    let results = |games: &[Game]| games.iter().map(|game| GameResult::of(game.table())).collect::<Vec<_>>();
    let (baseline, mut data) = (record(bench, "probability:size=off", settling)?, Rows::of_games());
    data.push_games("probability:size=off", 2, &results(&baseline));
    let mut summary = Rows::new(&["Agent", "Deals", "Games with the same moves", "Gain over probability:size=off"]);
    let (mut same_games, mut curves) = (Vec::new(), Vec::new());
    let agents = [
        "modal:size=off:counting=card:bonus=off",
        "modal:size=off:counting=card",
        "modal:size=off:bonus=off",
        "modal:size=off",
    ];
    for agent in agents {
        let games = record(bench, agent, settling)?;
        let same =
            |deals: usize| games[..deals].iter().zip(&baseline).filter(|(a, b)| a.events() == b.events()).count();
        let (ours, theirs) = (results(&games), results(&baseline));
        for deals in [original, settling] {
            summary.push(&[&agent, &deals, &percent(same(deals), deals), &show(gain(&ours[..deals], &theirs))]);
        }
        same_games.push(same(settling));
        curves.push((agent, ours.iter().zip(&theirs).map(|(a, b)| i32::from(a.score) - i32::from(b.score)).collect()));
        data.push_games(agent, 2, &ours);
    }
    let share = |agent: usize| percent(same_games[agent], settling);
    Ok(Finding {
        name: "5-no-size-term",
        title: "Experiment 5: without the size term",
        published: Some(Published { result: "The same moves and the same scores.", agrees: same_games[0] == settling }),
        conclusion: format!(
            "With the published calculus and the same utility, {} of games have the same moves. That falls to {} with modal's bonus for a fully known card, and to {} when copies are counted across the hand.",
            share(0),
            share(1),
            share(2)
        ),
        plot: Plot::shares("Points above probability:size=off on the same deal", curves),
        summary,
        data,
    })
}
