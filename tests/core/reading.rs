//! `epistemic` beside partners that are not of its kind, and what it says of them.

use hanabi_arena::agent::blunders::sound_moves;
use hanabi_arena::agent::conventions::learnt::LearntNotes;
use hanabi_arena::agent::partners::habits::{ANSWERS, KINDS, QUESTIONS};
use hanabi_arena::agent::review::{Verdict, judge};
use hanabi_arena::agent::{Advice, AgentSpec, DEFAULT_ADVISER, Reading, advise};
use hanabi_arena::game::{Game, Move, Outcome, Rules};
use hanabi_arena::knowledge::{broken_fact, known_masks};
use proptest::prelude::*;

use crate::conformance::read;
use crate::support::{any_rules, evaluate, evaluation, game_in_progress, mv, position, seeded, spec, standard};

/// Advice for seat a, on its last turn with more than five cards in the deck.
fn late_advice(agents: &[&str], deal: u64, adviser: &AgentSpec) -> Option<Advice> {
    let game = evaluation(standard(agents.len() as u8), agents).record(deal).unwrap();
    let moments = (1..=game.events().len()).rev().map(|turn| game.at_turn(turn).unwrap());
    let late = moments.into_iter().find(|it| it.table().to_move() == 0 && it.table().deck_left() > 5)?;
    (late.table().turn() > 30).then(|| advise(&late, adviser, 0, None).unwrap())
}

fn likeliest(advice: &Advice, partner: usize) -> &Reading {
    &advice.reading.as_ref().unwrap().partners[partner].1[0]
}

#[test]
fn a_partner_does_better_with_it_than_with_itself() {
    for (partner, players, least) in [
        ("piers", 2, 19.4),
        ("iggi", 2, 19.3),
        ("van-den-bergh", 2, 18.4),
        ("outer", 2, 17.8),
        ("internal", 2, 16.0),
        ("probability", 2, 18.0),
        ("rules:clue=all:obey=blind:doubts=on:discard=oldest:prefer=colour:stall=oldest", 2, 17.0),
        ("rules:clue=oldest:discard=random", 2, 19.0),
        ("piers", 4, 18.0),
    ] {
        let table = [&["epistemic"][..], &vec![partner; players - 1]].concat();
        let [alone, joined] = [&[partner][..], &table].map(|agents| evaluate(standard(players as u8), agents, 300));
        assert!(joined.mean > least && joined.mean > alone.mean, "{partner}: {joined:?} against {}", alone.mean);
    }
}

/// Its clues look like those of `h-group`, so it is found out late, and gains nothing.
#[test]
fn a_partner_that_resembles_its_own_kind_loses_little() {
    let partner = "rules:clue=chop:signals=colours:slips=5";
    let [alone, joined] =
        [&[partner][..], &["epistemic", partner, partner]].map(|agents| evaluate(standard(3), agents, 300));
    assert!(joined.mean > alone.mean - 0.5, "{joined:?} against {}", alone.mean);
}

#[test]
fn it_lifts_the_published_agents_by_a_point_and_strikes_out_no_more() {
    for partner in ["probability", "modal"] {
        let [alone, paired] =
            [&[partner][..], &["epistemic", partner]].map(|agents| evaluate(standard(2), agents, 300));
        assert!(paired.mean > alone.mean + 1.0, "{paired:?} {alone:?}");
        assert!(paired.strikeout_rate <= alone.strikeout_rate + 0.03, "{paired:?}");
    }
}

#[test]
fn it_names_how_a_partner_reads_clues_and_discards() {
    for (partner, words) in [
        ("epistemic", "b keeps the conventions"),
        ("piers", "b takes clues literally"),
        ("iggi", "discards its oldest card, clued or not"),
        ("outer", "discards at random"),
        ("rules:clue=oldest", "b plays the oldest card that a clue touches"),
        ("rules:clue=newest:discard=newest", "discards its newest unclued card"),
        ("rules:clue=all:doubts=on", "b plays every card that a clue touches"),
    ] {
        let advice: Vec<_> =
            (0..20).filter_map(|deal| late_advice(&["epistemic", partner], deal, &spec("epistemic"))).collect();
        let right = advice.iter().filter(|advice| likeliest(advice, 0).text.to_string().contains(words)).count();
        assert!(advice.len() >= 15 && 10 * right >= 6 * advice.len(), "{partner}: {right} of {}", advice.len());
    }
}

#[test]
fn partners_at_one_table_are_read_apart() {
    let advice = (0..20).filter_map(|deal| late_advice(&["epistemic", "outer", "rules"], deal, &spec("epistemic")));
    let is_literal = |advice: &Advice, partner| likeliest(advice, partner).text.to_string().contains("literally");
    assert!(advice.filter(|advice| is_literal(advice, 0) && !is_literal(advice, 1)).count() >= 12);
}

#[test]
fn no_reading_is_certain_unless_it_is_told() {
    for (agent, is_certain) in [("epistemic", false), ("epistemic:partner=epistemic", true)] {
        let advice = late_advice(&["epistemic", "epistemic"], 0, &spec(agent)).unwrap();
        let reading = likeliest(&advice, 0);
        assert_eq!((reading.model.as_str(), reading.probability > 0.995), ("epistemic", is_certain));
    }
}

#[test]
fn it_can_be_told_seat_by_seat() {
    let told = spec("epistemic").told(vec![None, None, Some(spec("rules:clue=oldest:discard=oldest"))]).unwrap();
    let advice = late_advice(&["epistemic", "piers", "piers"], 0, &told).unwrap();
    let reading = likeliest(&advice, 1);
    assert_eq!((reading.model.as_str(), reading.probability), ("rules:clue=oldest:discard=oldest", 1.0));
    assert!(likeliest(&advice, 0).text.to_string().starts_with("b takes clues literally"));
    for (adviser, partner, cause) in
        [("modal", "piers", "has no option `partner`"), ("epistemic", "cheat", "its own hand")]
    {
        let error = spec(adviser).told(vec![None, Some(spec(partner))]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn believed_odds_foresee_the_own_cards_better_than_counting() {
    for partner in ["epistemic", "piers", "rules:clue=oldest", "rules:clue=all:warnings=on"] {
        let (mut counted, mut believed) = (0.0, 0.0);
        for deal in 0..12 {
            let game = evaluation(standard(2), &["epistemic", partner]).record(deal).unwrap();
            for turn in (1..=game.events().len()).step_by(6) {
                let now = game.at_turn(turn).unwrap();
                let advice = advise(&now, &spec("epistemic"), 0, None).unwrap();
                for (index, &id) in now.table().hand(0).iter().enumerate() {
                    let surprise = |odds: &[Vec<(_, f64)>]| {
                        -odds[index].iter().find(|it| Some(it.0) == now.state().card(id)).unwrap().1.ln()
                    };
                    counted += surprise(&advice.odds);
                    believed += surprise(&advice.reading.as_ref().unwrap().believed);
                }
            }
        }
        assert!(believed < 0.99 * counted, "{partner}: {believed} against {counted}");
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn readings_beliefs_and_moves_each_add_up_to_one(rules in any_rules(), seed: u64) {
        let advice = advise(&game_in_progress(rules, seed), &spec("epistemic:search=300"), 0, None).unwrap();
        let is_whole = |odds: Vec<f64>| (odds.iter().sum::<f64>() - 1.0).abs() < 1e-9;
        let reading = advice.reading.unwrap();
        prop_assert!(is_whole(advice.moves.iter().map(|ranked| ranked.probability.unwrap()).collect()));
        prop_assert_eq!(reading.partners.len() + 1, usize::from(rules.players));
        for (_, readings) in &reading.partners {
            prop_assert!(is_whole(readings.iter().map(|reading| reading.probability).collect()), "{readings:?}");
            prop_assert!(readings.iter().all(|it| it.model == "unknown" || it.model.parse::<AgentSpec>().is_ok()));
        }
        for (believed, counted) in reading.believed.iter().zip(&advice.odds) {
            prop_assert!(is_whole(believed.iter().map(|odds| odds.1).collect()));
            // Belief never rules out what knowledge allows, nor allows what it rules out.
            prop_assert!(believed.iter().map(|it| (it.0, it.1 > 0.0)).eq(counted.iter().map(|it| (it.0, true))));
        }
    }
}

#[test]
fn every_habit_is_an_agent_or_an_option_of_one() {
    assert_eq!(QUESTIONS.iter().map(|answers| answers.len()).sum::<usize>(), ANSWERS);
    for (name, _) in &KINDS[1..] {
        assert!(spec(name).policy().is_ok());
    }
    for (option, words) in QUESTIONS[1..].concat() {
        assert!(option.is_empty() || words.is_empty() || format!("rules:{option}").parse::<AgentSpec>().is_ok());
    }
}

#[test]
fn beside_strangers_it_makes_no_proved_error_and_risks_no_last_copy_with_a_play_in_hand() {
    let (mut turns_with_a_play, mut errors) = (0, Vec::new());
    for (partner, deal) in
        ["flawed", "random", "outer", "generated:number=3"].iter().flat_map(|it| (0..40).map(move |deal| (it, deal)))
    {
        let game = evaluation(standard(2), &[&format!("epistemic:partner={partner}"), partner]).record(deal).unwrap();
        for (state, event) in game.steps().filter(|(_, event)| event.seat == 0) {
            let (view, known) = (state.view(0), known_masks(&state.view(0)));
            let has_play = known.iter().any(|cards| cards.is_subset(view.playable()));
            turns_with_a_play += usize::from(has_play);
            let is_risky =
                matches!(event.action, Move::Discard(it) if known[usize::from(it)].intersects(view.critical()));
            let is_forced = view.lives_left() == 1 && view.clue_tokens() == 0;
            if has_play && is_risky || broken_fact(&view, event.action).is_some() && !is_forced {
                errors.push((partner, deal, view.turn()));
            }
        }
    }
    assert!(turns_with_a_play > 500 && errors.is_empty(), "{turns_with_a_play}: {errors:?}");
}

#[test]
fn the_last_life_is_not_gambled_to_avoid_a_proved_error() {
    let hands = format!("hands = ['{}', 'B1 Y4 Y3 W2 W3']", ["?=*:5"; 5].join(" "));
    let sound = |strikes| sound_moves_in(&format!("strikes = {strikes}\nclue_tokens = 0\nstacks = 'R4'\n{hands}"));
    assert!(sound(2).contains(&mv("discard 1")) && !sound(1).contains(&mv("discard 1")));
}

fn sound_moves_in(text: &str) -> Vec<Move> {
    let game = position(text);
    let (view, notes) = (game.state().view(0), LearntNotes::blank(game.table()));
    let is_sound = sound_moves(&view, &notes, view.legal_moves().into_iter());
    view.legal_moves().into_iter().filter(|&action| is_sound(action)).collect()
}

#[test]
fn with_a_known_play_a_clue_must_be_urgent() {
    let clues = |own: &str, other: &str| {
        let sound = sound_moves_in(&format!("clue_tokens = 5\nhands = ['{own} ? ? ? ?', '{other} Y4 Y3 W2 W3']"));
        ["clue b blue", "clue b yellow"].map(|clue| sound.contains(&mv(clue)))
    };
    assert_eq!(clues("?=*:1", "B1"), [true, false]);
    assert_eq!(clues("?=*:1", "B2"), [false, false]);
    assert_eq!(clues("?=*:1", "B5"), [true, true]);
    assert_eq!(clues("?", "B2"), [true, true]);
}

/// The mean score and the partner's misplays in 120 games, each of which starts from the last one's prior if it `remembers`.
fn series(partner: &str, remembers: bool) -> (f64, usize) {
    let (mut agent, mut total, mut misplays) = ("epistemic".to_owned(), 0, 0);
    for deal in 0..120 {
        let game = evaluation(standard(2), &[&agent, partner]).record(deal).unwrap();
        total += game.table().score();
        misplays +=
            game.events().iter().filter(|it| it.seat == 1 && matches!(it.outcome, Outcome::Misplayed { .. })).count();
        if remembers {
            let last = game.at_turn(game.events().iter().rposition(|it| it.seat == 0).unwrap() + 1).unwrap();
            let prior = advise(&last, &spec(&agent), 0, None).unwrap().reading.unwrap().prior.unwrap();
            agent = format!("epistemic:prior={prior}");
        }
    }
    (total as f64 / 120.0, misplays)
}

#[test]
fn a_prior_from_earlier_games_spares_a_blind_partner_its_misplays() {
    let partner = "rules:clue=all:obey=blind:discard=oldest:warnings=on:gamble=desperate:stall=oldest";
    let [fresh, remembered] = [false, true].map(|remembers| series(partner, remembers));
    assert!(remembered.0 > fresh.0 + 1.0 && remembered.1 < fresh.1, "{remembered:?} against {fresh:?}");
}

#[test]
fn a_prior_that_mistakes_a_stranger_for_a_keeper_of_conventions_does_little_harm() {
    let mean = |agent: &str| evaluate(standard(2), &[agent, "rules:clue=oldest"], 200).mean;
    let (mistaken, fresh) = (mean(&format!("epistemic:prior=01808{}58af", "78".repeat(32))), mean("epistemic"));
    assert!(mistaken > fresh - 1.0, "{mistaken} against {fresh}");
}

#[test]
fn it_knows_its_own_kind_in_variants_without_plain_clues() {
    for (variant, players) in [("omni-6", 2), ("pink-6", 2), ("special-mix-5", 2), ("special-mix-5", 3)] {
        let rules = Rules::new(variant.parse().unwrap(), players);
        let [untold, told] = ["epistemic", "epistemic:partner=epistemic"].map(|it| evaluate(rules, &[it], 200).mean);
        assert!(untold > told - 1.0, "{variant} for {players}: {untold} against {told}");
    }
}

#[test]
fn a_prior_is_read_back_whole_or_refused() {
    let prior = late_advice(&["epistemic", "piers"], 0, &spec("epistemic")).unwrap().reading.unwrap().prior.unwrap();
    let (text, results) =
        (prior.to_string(), |agent: &str| evaluation(standard(2), &[agent, "piers"]).record(1).unwrap());
    assert_eq!(spec(&format!("epistemic:prior={}", text.to_uppercase())).option("prior"), text);
    let mistyped = format!("{}{}{}", &text[..9], if &text[9..10] == "7" { 8 } else { 7 }, &text[10..]);
    for damaged in
        [&mistyped, &text[1..], &format!("{text}0"), &text.replacen('0', "é", 1), "", &format!("ff{}", &text[2..])]
    {
        let error = format!("epistemic:prior={damaged}").parse::<AgentSpec>().unwrap_err().to_string();
        assert!(error.contains("the whole `prior` of earlier advice"), "{error}");
    }
    assert_ne!(results(&format!("epistemic:prior={text}")).events(), results("epistemic").events());
}

#[test]
#[ignore = "needs HANABI_DATA"]
fn a_known_play_is_made_in_place_of_a_known_five() {
    let advice = advise(&read("reported/known-five.json").unwrap().game, &spec("epistemic"), 0, None).unwrap();
    assert!(matches!(advice.moves[0].action, Move::Play(_)), "{:#?}", advice.moves[0]);
}

#[test]
fn expected_scores_are_for_the_table_as_it_is_read() {
    for (partner, least, most) in [("epistemic", 23.0, 25.0), ("internal", 12.0, 20.0)] {
        let expected = |deal| {
            let game = evaluation(standard(2), &["epistemic", partner]).record(deal).unwrap().at_turn(21).unwrap();
            advise(&game, &spec("epistemic:search=8000"), 0, None).unwrap().moves[0].expected_score.unwrap()
        };
        let mean = (0..8).map(expected).sum::<f64>() / 8.0;
        assert!((least..=most).contains(&mean), "{partner}: {mean}");
    }
}

#[test]
#[ignore = "needs HANABI_DATA"]
fn the_last_life_is_not_staked_beside_a_literal_partner() {
    let game: Game = read("reported/last-life.json").unwrap().game;
    let (before, fatal) = (game.at_turn(game.events().len()).unwrap(), game.events().last().unwrap().action);
    let judgement = judge(&before, fatal, &spec(DEFAULT_ADVISER), 0, None).unwrap();
    let advice = &judgement.advice;
    assert!(
        !matches!(advice.moves[0].action, Move::Play(_)) && judgement.verdict == Verdict::Mistake,
        "{judgement:#?}"
    );
    assert!(advice.moves[judgement.played].expected_score.unwrap() < 15.0, "{judgement:#?}");
    assert!(likeliest(advice, 0).text.to_string().contains("literally"), "{:#?}", advice.reading);
}
