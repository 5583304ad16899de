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
fn a_yes_of_a_higher_order_is_argued_from_the_cards() {
    let higher = Vec::from_iter(QUIZZES.iter().filter(|question| question.order > 1 && question.answer == "true"));
    assert!(higher.len() > 50);
    for question in higher {
        let proof = question.proof.join(" ");
        assert!(proof.contains(" sees") && !proof.contains("It holds in every world"), "{proof}\n{}", question.game);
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

fn response(pair: &str, answer: &str, reply: Value, finish_reason: Option<&str>) -> Response {
    let kind = if answer.parse::<bool>().is_ok() { "knowledge" } else { "probability" };
    let line = json!({
        "id": "", "pair": pair, "kind": kind, "order": 1, "answer": answer, "response": reply, "finish_reason": finish_reason
    });
    serde_json::from_value(line).unwrap()
}

/// How many are right, and how many unanswered, of that one reply.
fn marks(answer: &str, reply: impl Into<Value>) -> (u64, u64) {
    let row = Grades::of(&[response("", answer, reply.into(), None)]).unwrap().overall;
    (row.correct, row.unanswered)
}

#[test]
fn replies_are_marked_by_their_final_answer() {
    for reply in [
        "Yes, since no other card fits.",
        "No... wait.\n**Answer: YES**",
        "<think>no</think>So: true",
        "Yes. <think>Or no",
        "Answer: yes\nNo other answer fits, as there is no red 3 left.",
        "Answer: Yes, no other card is possible.",
        "Does b see it? No. Does b count it? Yes.\n\n## Answer\n\nYes",
        "Answer: Let me count the cards.\nThere is no other 5. Therefore, the answer is **yes**.",
        "Answer: no\nHmm, I miscounted. The answer is yes.",
        "The final answer is $\\boxed{\\text{Yes}}$.",
        "Yes. There is no copy left, but b cannot tell.",
        "The answer to the question is yes.",
        "There is no copy left.\n\nYes, a knows it.",
        "Answer: yes\nIf a held the 4, the answer would be no.",
        "{\"answer\": true, \"reason\": \"no other card fits\"}",
    ] {
        assert_eq!([marks("true", reply), marks("false", reply)], [(1, 0), (0, 0)], "{reply}");
    }
    for reply in [
        json!("Of 6 hands, 2 fit. Answer: 2 / 6."),
        json!("33.3%"),
        json!("\\frac{1}{3}"),
        json!(0.333),
        json!("Answer: P(slot 1 is red | rank = 1) = 1 - 4/6 = 1/3 ≈ 0.3"),
        json!("Answer: the probability that slot 1 is playable is 1/3"),
        json!("**Answer:** 1 in 3, since 1 of the 3 cards fits"),
        json!("Answer: 1/3 (about 33%)\nThe other 2/3 are trash."),
        json!("Answer: 1/3, or 0.333"),
        json!("Final answer:\n\\[\n\\boxed{\\dfrac{2}{6} \\approx 33.3\\%}\n\\]"),
        json!("Answer: 2 of the 6 cards, so (1/3)"),
        json!("Answer: (2/3)(1/2) = 1 ÷ 3"),
        json!("Answer: 0,333"),
        json!("Answer: ~.33"),
        json!("Answer: one third"),
        json!("Answer: ⅓"),
        json!("Slot 1 is one of 6 cards. So the probability is 1/3."),
        json!([{ "type": "thinking", "text": "Answer: 1/4\n" }, { "type": "text", "text": "1/3" }]),
    ] {
        assert_eq!([marks("1/3", reply.clone()), marks("1/4", reply.clone())], [(1, 0), (0, 0)], "{reply}");
    }
}

#[test]
fn a_reply_that_states_no_answer_is_unanswered() {
    for reply in [
        "Perhaps",
        "Slot 2 has no clue, and the last blue",
        "Yes, there is a clue. It touches slot 2, and so",
        "At first sight, the answer is yes. But b may hold a 4, so a cannot tell.",
        "So a cannot tell. Yes, that holds.",
        "It is true that b sees it.\nAnswer: unknown",
        "Yes, I can help. The card is hidden from a.",
        "Answer: yes or no",
        "Answer: yes/no",
        "Answer: not true",
        "Answer: no idea",
        "Answer: yes, but only if b counts",
        "Answer: no\nWait, I should check that. Yes.",
        "I must end with `Answer: yes` or `Answer: no`.",
        "<thinking>Answer: yes",
    ] {
        assert_eq!(marks("true", reply), (0, 1), "{reply}");
    }
    for reply in [
        "The number of red cards left is 1.",
        "Let me count.\nP(red) = 1/3",
        "The probability of red is 1/3. Then we halve it.",
        "Answer: 1/3 or 1/4",
        "Answer: 1/3 = 1/4",
        "Answer: 1 - 2/3",
        "Answer: 1/3 × 1/2",
        "Answer: 0.3-0.4",
        "Answer: < 1/3",
        "Answer: -1/3",
        "Answer: not 1/3",
        "Answer: 0.\\overline{3}",
        "Answer: 1:2",
        "Answer: 1, 2 or 3",
        "Answer: 1/0",
        "Answer: 33",
    ] {
        assert_eq!(marks("1/3", reply), (0, 1), "{reply}");
    }
    assert_eq!(marks("1/3", Value::Null), (0, 1));
}

#[test]
fn replies_that_were_cut_off_or_failed_are_counted_apart() {
    let endings = [("one", "stop"), ("one", "length"), ("two", "error"), ("two", "length")];
    let responses = endings.map(|(pair, ending)| response(pair, "true", "Answer: yes".into(), Some(ending)));
    let row = Grades::of(&responses).unwrap().overall;
    assert_eq!([row.questions, row.correct, row.unanswered, row.cut_off, row.failed], [4, 1, 0, 2, 1]);
    assert!(row.accuracy.value == 1.0 && row.pair_accuracy.is_none());
    assert_eq!(json!(Grades::of(&responses[1..]))["overall"]["accuracy"]["value"], Value::Null);
}
