//! The final answer that a reply states. The prose around it can withdraw that answer, but never supply one.

use super::markup::{BOX_END, BOX_START, plain};
use super::sentences::{BULLET, Sentence, sentences};

pub type Words<'a> = &'a [&'a str];

/// One sort of answer, such as a move.
pub trait AnswerForm {
    type Answer: PartialEq;
    /// The nouns that announce it, as in `Move:`. The prompt asks for the first.
    const LABELS: &[&str];
    /// Whether reasoning is full of such words, as it is of "no" and of numbers.
    const IS_EVERYDAY: bool;

    /// The answer with which `words` start, and the words after it.
    fn read<'a>(&self, words: Words<'a>) -> Option<(Self::Answer, Words<'a>)>;
}

/// Why a reply has no answer.
pub enum Unread<A> {
    Unstated,
    /// What it states is not of the form.
    Unclear(String),
    Both(A, A),
}

type Outcome<F> = Result<<F as AnswerForm>::Answer, Unread<<F as AnswerForm>::Answer>>;

/// How plainly a sentence states the answer.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Emphasis {
    /// "That leaves one move: play 1", which can only contradict another statement.
    Passing,
    /// "The answer is yes"
    Said,
    /// "Decision: play 1"
    Headed,
    /// The label that the prompt asks for, a "final" one, or a box.
    Final,
}

const LEAD_INS: &str = "so therefore thus hence finally overall in conclusion ok okay now actually wait instead i i'll \
    i'd i'm will would shall should am going to want choose decide decided think believe say go with let's just , : =";
/// A label with only these before it in its clause is the writer's own.
const QUALIFIERS: &str = "my the our final best chosen selected recommended correct right revised corrected updated \
    new actual short i think believe that here here's is";
/// A label after one of these is of another seat, another turn or a move that was passed over.
const ASIDES: &str = "expected predicted likely next following future previous earlier last other second backup \
    fallback rejected wrong naive bad worst their his her your partner";
const AFTER_LABEL: &str = "here now this turn therefore then to the question i choose ( yes / no )";
const CONDITIONS: &str = "if unless otherwise suppose alternative alternatives alternatively example";
const CLAUSE_STARTS: &str = ", : ; = . ( - — • so therefore thus hence but";
const LONGEST_CLAUSE: usize = 8;
const COMMENT_STARTS: &str = ", ; : ( ) - — because since as so which given for to touching saving telling";
const DOUBTS: &str = "or if unless only assuming provided maybe perhaps possibly probably otherwise wait actually let";
const RETRACTIONS: &str = "wait actually hmm correction oops scratch sorry or";
const SECOND_THOUGHTS: &str = "reconsider rethink reflection thought thoughts mind";

/// Whether `word` is in a list with spaces between its words.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// `words` from the first that is not in the list.
pub fn past<'a>(words: Words<'a>, list: &str) -> Words<'a> {
    &words[words.iter().take_while(|word| is_among(word, list)).count()..]
}

/// Whether what follows an answer only explains it.
pub fn is_comment(rest: Words) -> bool {
    rest.first().is_none_or(|word| is_among(word, COMMENT_STARTS))
}

/// The last labelled answer. A reply with no label must end with a sentence that is nothing but an answer.
pub fn final_answer<F: AnswerForm>(reply: &str, form: &F) -> Outcome<F> {
    let text = plain(reply);
    let sentences = sentences(&text);
    let (mut stated, mut is_withdrawn) = (None::<(Emphasis, usize, Outcome<F>)>, false);
    for (place, sentence) in sentences.iter().enumerate() {
        if retracts(sentence) {
            is_withdrawn |= stated.take().is_some();
        }
        let Some((emphasis, outcome)) = statement(sentence, form) else { continue };
        stated = match (stated, outcome) {
            (Some((held, at, Ok(one))), Ok(other)) if emphasis < held && one != other => {
                Some((held, at, Err(Unread::Both(one, other))))
            }
            (earlier, _) if emphasis == Emphasis::Passing => earlier,
            (Some((_, _, Err(Unread::Unclear(_)))), Ok(answer)) => Some((emphasis, place, Ok(answer))),
            (Some(earlier), _) if emphasis < earlier.0 => Some(earlier),
            (_, outcome) => Some((emphasis, place, outcome)),
        };
    }
    match stated {
        Some((Emphasis::Said, place, _)) if !is_left_standing(&sentences[place + 1..]) => Err(Unread::Unstated),
        Some((_, place, _)) if breaks_off(&sentences) && sentences[place + 1..].iter().any(objects) => {
            Err(Unread::Unstated)
        }
        Some((.., outcome)) => outcome,
        None if is_withdrawn => Err(Unread::Unstated),
        None => unlabelled(&sentences, form),
    }
}

fn retracts(sentence: &Sentence) -> bool {
    match past(&sentence.words, "but no oh ok okay , - — (") {
        ["wait", "for" | "until", ..] => false,
        [first, ..] if is_among(first, RETRACTIONS) => true,
        [.., "instead"] => true,
        words @ ["on" | "let" | "never" | "i", ..] => words.iter().take(4).any(|word| is_among(word, SECOND_THOUGHTS)),
        _ => false,
    }
}

fn is_question(sentence: &Sentence) -> bool {
    sentence.end == Some("?") || matches!(sentence.words[..], ["should" | "shall" | "will" | "would", "i", ..])
}

fn objects(sentence: &Sentence) -> bool {
    is_among(sentence.words[0], "but however yet")
}

fn breaks_off(sentences: &[Sentence]) -> bool {
    sentences.last().is_some_and(|last| last.end.is_none_or(|end| end == "?"))
}

/// Whether the sentences after an answer leave it as it is.
fn is_left_standing(after: &[Sentence]) -> bool {
    !(after.first().is_some_and(objects) || after.iter().any(retracts) || breaks_off(after))
}

fn statement<F: AnswerForm>(sentence: &Sentence, form: &F) -> Option<(Emphasis, Outcome<F>)> {
    let words = &sentence.words[..];
    let is_option = is_among(words[0], "option candidate");
    let certain =
        words.iter().take_while(|word| !is_option && (words[0] == "even" || !is_among(word, CONDITIONS))).count();
    let (emphasis, outcome) = if let Some(start) = words[..certain].iter().position(|&word| word == BOX_START) {
        (Emphasis::Final, boxed(words, start, form))
    } else {
        let mut labels = (0..certain).filter_map(|place| label::<F>(words, place));
        let own = labels.clone().find(|&(emphasis, _)| emphasis > Emphasis::Passing);
        let bare = (!F::IS_EVERYDAY).then_some((Emphasis::Passing, words));
        let (emphasis, said) = own.or_else(|| labels.next()).or(bare)?;
        (emphasis, settled(said, form))
    };
    Some((emphasis, if is_question(sentence) { Err(Unread::Unstated) } else { outcome }))
}

/// The words after the label whose noun is at `place`.
fn label<'a, F: AnswerForm>(words: Words<'a>, place: usize) -> Option<(Emphasis, Words<'a>)> {
    let noun = F::LABELS.iter().position(|noun| words.get(place) == Some(noun))?;
    let (has_colon, said) = match past(&words[place + 1..], AFTER_LABEL) {
        [":" | "=", said @ ..] | ["is", ":", said @ ..] => (true, said),
        ["is" | "-" | "—", said @ ..] | ["will" | "would" | "must", "be", said @ ..] => (false, said),
        _ => return None,
    };
    let before = words[..place].iter().rev().take(LONGEST_CLAUSE);
    let clause = Vec::from_iter(before.copied().take_while(|word| !is_among(word, CLAUSE_STARTS)));
    let is_own = clause.iter().all(|word| is_among(word, QUALIFIERS)) || clause == ["next", "my"];
    let is_aside = clause.iter().any(|word| is_among(word, ASIDES) || word.ends_with("'s"));
    let is_asked = noun == 0 && words[0] != BULLET && !clause.contains(&"best");
    let emphasis = match (is_own, has_colon) {
        (false, _) if is_aside => return None,
        (false, _) => Emphasis::Passing,
        _ if clause.contains(&"final") => Emphasis::Final,
        (_, true) if is_asked => Emphasis::Final,
        (_, true) => Emphasis::Headed,
        (_, false) => Emphasis::Said,
    };
    Some((emphasis, said))
}

/// What the boxes of one sentence agree on.
fn boxed<F: AnswerForm>(words: Words, start: usize, form: &F) -> Outcome<F> {
    let mut boxes = words[start + 1..].split(|&word| word == BOX_START).map(|after| {
        let mut parts = after.splitn(2, |&word| word == BOX_END);
        let (inside, outside) = (parts.next().unwrap_or_default(), parts.next());
        let answer = settled(inside, form)?;
        match outside {
            Some(rest) => undoubted(answer, rest, form),
            None => Ok(answer),
        }
    });
    let first = boxes.next().filter(|_| !words[..start].ends_with(&["not"])).ok_or(Unread::Unstated)?;
    boxes.try_fold(first?, |one, other| agreed(one, other?))
}

fn agreed<A: PartialEq>(one: A, other: A) -> Result<A, Unread<A>> {
    if one == other { Ok(one) } else { Err(Unread::Both(one, other)) }
}

/// `words` past any "so I choose" or repeated label, read as far as the answer goes.
fn leading<'a, F: AnswerForm>(words: Words<'a>, form: &F) -> Option<(F::Answer, Words<'a>)> {
    let noun = words.iter().take_while(|word| is_among(word, QUALIFIERS)).count();
    form.read(past(label::<F>(words, noun).map_or(words, |(_, said)| said), LEAD_INS))
}

/// The answer that `words` are, with at most a comment after it.
fn settled<F: AnswerForm>(words: Words, form: &F) -> Outcome<F> {
    let unclear = || Unread::Unclear(words.join(" "));
    let (answer, rest) = leading(words, form).ok_or_else(unclear)?;
    let is_choice = rest.first() == Some(&"or");
    if is_comment(rest) || is_choice { undoubted(answer, rest, form) } else { Err(unclear()) }
}

/// `answer`, unless a doubt or a rival comes next, or after a remark in brackets, or after a comma and "or".
fn undoubted<F: AnswerForm>(mut answer: F::Answer, rest: Words, form: &F) -> Outcome<F> {
    let after_brackets = rest.iter().position(|&word| word == ")").map(|end| &rest[end..]);
    let after_or = rest.windows(2).position(|pair| pair == [",", "or"]).map(|comma| &rest[comma + 2..]);
    for part in [Some(rest), after_brackets.filter(|_| rest[0] == "("), after_or].into_iter().flatten() {
        let part = past(part, ", ; : ( ) - — but and");
        let rival = leading(past(part, "or"), form).filter(|(_, rest)| is_comment(rest) || rest[0] == "if");
        match (rival, past(part, "no ,").first()) {
            (Some((other, _)), _) => answer = agreed(answer, other)?,
            (None, Some(word)) if is_among(word, DOUBTS) => return Err(Unread::Unstated),
            _ => {}
        }
    }
    Ok(answer)
}

fn unlabelled<F: AnswerForm>(sentences: &[Sentence], form: &F) -> Outcome<F> {
    let bare = |sentence: &Sentence| match settled(&sentence.words, form) {
        Err(Unread::Unclear(_)) => Err(Unread::Unstated),
        _ if is_question(sentence) => Err(Unread::Unstated),
        outcome => outcome,
    };
    let (last, earlier) = sentences.split_last().ok_or(Unread::Unstated)?;
    let Some(first) = earlier.first() else { return bare(last) };
    // "Yes, since no other card fits" may open a reply. "Yes, I can help" and a first try at a move may not.
    let is_short = form
        .read(&first.words)
        .is_some_and(|(_, rest)| first.words.len() - rest.len() <= 3 && !rest.starts_with(&[",", "i"]));
    let opens = F::IS_EVERYDAY && is_short && is_left_standing(&sentences[1..]);
    let answer = match bare(last) {
        Ok(answer) if concludes(last, form) => answer,
        _ if opens => bare(first)?,
        _ => return Err(Unread::Unstated),
    };
    let standing = &sentences[sentences.iter().rposition(retracts).unwrap_or(0)..];
    let rivals = standing.iter().filter(|sentence| sentence.starts_line || !F::IS_EVERYDAY);
    rivals.filter_map(|sentence| bare(sentence).ok()).try_fold(answer, |one, other| agreed(other, one))
}

/// Whether a last sentence is neither a step that broke off nor a remark such as "Yes, that holds".
fn concludes<F: AnswerForm>(last: &Sentence, form: &F) -> bool {
    let has_comment = leading(&last.words, form).is_some_and(|(_, rest)| !rest.is_empty());
    let is_remark = F::IS_EVERYDAY && has_comment && !last.starts_line && !is_among(last.words[0], LEAD_INS);
    let is_whole = last.end.is_some() || last.words.ends_with(&[")"]) || !has_comment && !last.words.contains(&"=");
    is_whole && !is_remark
}
