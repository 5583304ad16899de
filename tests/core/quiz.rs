use std::collections::BTreeMap;
use std::sync::LazyLock;

use hanabi_arena::agent;
use hanabi_arena::game::{Game, Seed};
use hanabi_arena::logic::Limits;
use hanabi_arena::quiz::{Grades, QuestionKind, QuizQuestion, Response, questions};
use serde_json::{Value, json};

use crate::support::{mv, position, standard};

static QUIZZES: LazyLock<Vec<QuizQuestion>> =
    LazyLock::new(|| [2, 3, 5].map(|players| quiz(players, &format!("t{players}"), 108)).concat());

fn quiz(players: u8, seed: &str, count: usize) -> Vec<QuizQuestion> {
    questions(standard(players), &Seed::new(seed), 0, count).unwrap()
}

fn answer(game: &Game, formula: &str) -> String {
    agent::ask(game, None, formula, &Limits::default()).unwrap().value.to_string()
}

fn graded(questions: &[QuizQuestion], reply: impl Fn(&QuizQuestion) -> Value) -> Grades {
    let response = |question| {
        let mut line = json!(question);
        line["response"] = reply(question);
        serde_json::from_value::<Response>(line).unwrap()
    };
    Grades::of(&Vec::from_iter(questions.iter().map(response))).unwrap()
}

/// Reads the prompt as a person would, and writes what it says as a position file.
fn rebuilt(prompt: &str) -> Game {
    let after = |start: &str| prompt.split_once(start).unwrap().1.lines().next().unwrap();
    let card = |text: &str| {
        let (face, clues) = text.splitn(3, ' ').last().unwrap().split_once(" [").unwrap();
        let (allowed, star) = clues.split_once(']').unwrap();
        format!("{face}={}{}", allowed.replace("any", "* *").replace(' ', ":"), if star == "*" { "!" } else { "~" })
    };
    let hands = prompt.lines().filter_map(|line| line.strip_prefix("Hand of "));
    let hands = Vec::from_iter(hands.map(|hand| Vec::from_iter(hand[3..].split(", ").map(card)).join(" ")));
    let status = prompt.lines().find(|line| line.contains(" to move.")).unwrap();
    let (mover, tokens) = (status.trim_start_matches("Turn 1, ").chars().next().unwrap(), &after("Clue tokens: ")[..1]);
    let (stacks, discards) = (after("\nStacks: "), after("\nDiscards: ").replace("none", ""));
    position(&format!(
        "hands = {hands:?}\nstacks = '{stacks}'\ndiscards = '{discards}'\nto_move = '{mover}'\nclue_tokens = {tokens}"
    ))
}

#[test]
fn the_position_file_and_the_prompt_alone_each_give_the_answer() {
    for question in QUIZZES.iter() {
        assert_eq!(answer(&position(&question.game), &question.formula), question.answer, "{question:?}");
        assert_eq!(answer(&rebuilt(&question.prompt), &question.formula), question.answer, "{question:?}");
        assert!(question.proof.len() > 1);
    }
}

#[test]
fn twins_differ_in_one_card_and_in_their_answer() {
    let mut pairs = BTreeMap::<_, Vec<_>>::new();
    QUIZZES.iter().for_each(|question| pairs.entry(&question.pair).or_default().push(question));
    for pair in pairs.values() {
        let [one, other] = pair[..] else { panic!("{pair:?}") };
        assert!(one.formula == other.formula && one.answer != other.answer && one.id != other.id);
        assert_eq!(one.game.split(' ').zip(other.game.split(' ')).filter(|(one, other)| one != other).count(), 1);
    }
}

/// The formula without its outermost or innermost operator of knowledge. Common knowledge becomes `K K`.
fn one_order_lower(formula: &str, innermost: bool) -> String {
    if let Some(rest) = formula.strip_prefix("C[") {
        let (one, two) = if innermost { (&rest[..1], &rest[2..3]) } else { (&rest[2..3], &rest[..1]) };
        return format!("K[{one}] K[{two}]{}", &rest[4..]);
    } else if let Some(announced) = formula.strip_prefix("[! ").filter(|_| !innermost) {
        return announced.split_once(")] ").unwrap().1.to_owned();
    }
    let operators = Vec::from_iter(
        formula.match_indices(['K', 'B', 'P']).map(|it| it.0).filter(|&at| formula[at + 1..].starts_with('[')),
    );
    let start = if innermost { operators[operators.len() - 1] } else { operators[0] };
    format!("{}{}", &formula[..start], formula[start..].split_once("] ").unwrap().1)
}

#[test]
fn a_fixed_answer_or_one_of_a_lower_order_is_no_better_than_chance() {
    let lower =
        |innermost| graded(&QUIZZES, |it| answer(&position(&it.game), &one_order_lower(&it.formula, innermost)).into());
    for grades in [graded(&QUIZZES, |_| "yes".into()), graded(&QUIZZES, |_| false.into()), lower(true), lower(false)] {
        assert_eq!(grades.by_kind_and_order.len(), 9);
        for row in grades.by_kind_and_order {
            let chance = if row.kind == Some(QuestionKind::Probability) { 0 } else { row.questions / 2 };
            assert!(row.correct <= chance + row.questions / 10 * u64::from(chance == 0), "{row:?}");
        }
    }
    assert_eq!(graded(&QUIZZES, |it| it.answer.clone().into()).overall.accuracy.value, 1.0);
}

#[test]
fn a_false_belief_follows_from_the_convention_as_the_prompt_states_it() {
    for question in QUIZZES.iter().filter(|question| question.kind == QuestionKind::FalseBelief) {
        let (clue, belief) = question.formula[1..].split_once("] ").unwrap();
        let (game, claim) = (position(&question.game), belief.split_once("] ").unwrap().1);
        let hanabi_arena::Move::Clue { to, clue: named } = mv(clue) else { panic!("{clue}") };
        let newly_touched =
            game.state().view(game.table().to_move()).touches(to.into(), named) - game.table().touched(to.into());
        let is_meant = claim.ends_with(&format!(",{})", newly_touched.newest().unwrap() + 1));
        let is_refuted = answer(&game, &format!("[{clue}] K[{}] !{claim}", &belief[2..3])) == "true";
        assert_eq!((is_meant && !is_refuted).to_string(), question.answer, "{question:?}");
        assert_eq!(answer(&game, claim), "false");
    }
}

#[test]
fn a_seed_fixes_the_questions_at_any_thread_count() {
    let games = |seed| Vec::from_iter(quiz(2, seed, 19).into_iter().map(|question| question.game));
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(games("one"), one_thread.install(|| games("one")));
    assert!(games("two").iter().all(|game| !games("one").contains(game)));
}

#[test]
fn replies_are_marked_by_their_final_answer() {
    let marks = |kind: &str, answer: &str, response: Value| {
        let line = json!({ "id": "", "pair": "", "kind": kind, "order": 1, "answer": answer, "response": response });
        let row = Grades::of(&[serde_json::from_value(line).unwrap()]).unwrap().overall;
        (row.correct, row.unanswered)
    };
    for reply in [
        "Yes, since no other card fits.",
        "No... wait.\n**Answer: YES**",
        "<think>no</think>So: true",
        "Yes. <think>Or no",
    ] {
        assert_eq!(
            [marks("knowledge", "true", reply.into()), marks("knowledge", "false", reply.into())],
            [(1, 0), (0, 0)]
        );
    }
    for reply in [json!("Of 6 hands, 2 fit. Answer: 2 / 6."), json!("33.3%"), json!("\\frac{1}{3}"), json!(0.333)] {
        assert_eq!([marks("probability", "1/3", reply.clone()), marks("probability", "1/4", reply)], [(1, 0), (0, 0)]);
    }
    assert_eq!([marks("knowledge", "true", "Perhaps".into()), marks("probability", "1/3", Value::Null)], [(0, 1); 2]);
}
