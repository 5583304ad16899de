//! Judging a move that was made, on nothing but what its seat had seen.

mod setbacks;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use setbacks::losses;

use super::advice::Consultation;
use super::conventions::h_group::{HGroupNotes, Level, Sight, Signal};
use super::search::COMPARISON_BUDGETS;
use super::{Advice, AgentError, AgentSpec, RankedMove, Reason, SeatReplay, Stance, TableReading};
use crate::game::{Game, Move, Phrase, View, who};
use crate::knowledge::{known_facts, known_masks, proved_error};

/// A smaller cost is no mistake, however sure it is.
const LEAST_MISTAKE: f64 = 0.25;
/// The same before the last draws at a table of people, who know more conventions than the adviser; and their least sloppiness.
const LEAST_AMONG_PEOPLE: f64 = 1.75;
const SLOPPY_AS_PEOPLE: f64 = 0.25;
const LAST_DRAWS: usize = 3;
/// The standard errors by which a mistake's cost clears 0. A game has some 60 moves to raise a false alarm on.
const SURE: f64 = 2.8;
/// The share of a cost that is in doubt when no reading of a partner is likely.
const DOUBTED_SHARE: f64 = 0.4;
/// The points, and the share of a cost, that are in doubt at a usual table of people.
const STRAYING_POINTS: f64 = 0.45;
const STRAYING_SHARE: f64 = 0.12;
/// The probability of `unknown` from which a partner counts as unexplained, and the sloppiness from which a table does.
const UNEXPLAINED: f64 = 0.5;
const TOO_SLOPPY: f64 = 2.0;
/// Conventions by which a move is judged too, if the table may keep them, and their names for a player.
const CONVENTIONS: [(&str, &str); 2] =
    [("h-group", "the H-Group conventions"), ("epistemic", "the conventions of `epistemic`")];
/// Their probability at which that is worth doing.
const MAY_BE_KEPT: std::ops::Range<f64> = 0.02..0.95;
/// The probability from which each partner counts as keeping the H-Group conventions.
const KEPT: f64 = 0.3;
/// Roughly the decisions of a search that judging one move takes.
pub const SEARCHES_A_MOVE: u64 = 1 + COMPARISON_BUDGETS;

/// What the adviser makes of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is the adviser's own choice.
    Best,
    /// Its cost is small, or cannot be told from noise.
    Close,
    /// It clearly costs points, or is a proved error.
    Mistake,
    /// The adviser prefers another move, but has no expected scores to compare, or none that it trusts.
    Unmeasured,
}

/// A gap in expected score.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub points: f64,
    pub std_error: f64,
}

impl Cost {
    /// Adds the doubt about how the table plays to the doubt from sampling.
    fn doubted(self, reading: Option<&TableReading>) -> Cost {
        let Some(reading) = reading else { return self };
        let likeliest = reading.partners.iter().filter_map(|(_, readings)| Some(readings.first()?.probability));
        let by_odds = DOUBTED_SHARE * self.points * (1.0 - likeliest.fold(1.0, f64::min));
        let by_straying = reading.sloppiness * STRAYING_POINTS.hypot(STRAYING_SHARE * self.points);
        Cost { std_error: self.std_error.hypot(by_odds).hypot(by_straying), ..self }
    }
}

/// What a cost has to reach to be a mistake.
#[derive(Clone, Copy)]
struct MistakeBar {
    points: f64,
    /// If so, the cost need not stand clear of its error.
    is_reckless: bool,
}

impl MistakeBar {
    /// `may_be_people` says that the table may well keep the H-Group conventions.
    fn of(view: &View, reading: Option<&TableReading>, action: Move, may_be_people: bool) -> MistakeBar {
        let is_sloppy = reading.is_some_and(|it| it.sloppiness >= SLOPPY_AS_PEOPLE);
        let is_among_people = may_be_people && is_sloppy && view.deck_left() > LAST_DRAWS;
        MistakeBar {
            points: if is_among_people { LEAST_AMONG_PEOPLE } else { LEAST_MISTAKE },
            is_reckless: reading.is_some_and(|it| is_reckless(view, it, action)),
        }
    }

    fn is_reached(self, cost: Cost) -> bool {
        cost.points >= self.points && (self.is_reckless || cost.points > SURE * cost.std_error)
    }
}

/// One move of a review.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    /// The mover's advice, whose first move is the best.
    pub advice: Advice,
    /// Where the move that was made stands in `advice.moves`.
    pub played: usize,
    /// What the mover knew of its own cards.
    pub known: Vec<Reason>,
    pub verdict: Verdict,
    /// `None` without expected scores, and at a table that is not understood.
    pub cost: Option<Cost>,
    /// Why the move is a proved error, if it is.
    pub proof: Option<Reason>,
    /// What the verdict assumes, where that is not plain.
    pub note: Option<Phrase>,
}

/// Judges `action`, made in the last position of `before`. Neither its outcome nor any later move is given.
///
/// The mover knew its table's conventions, and the adviser may not yet. So a move is no mistake if it is sound under
/// conventions that the table may well keep.
///
/// # Errors
/// As [`advise`](super::advise), or if `action` is illegal.
pub fn judge(
    before: &Game,
    action: Move,
    spec: &AgentSpec,
    seed: u64,
    cancel: Option<Arc<AtomicBool>>,
) -> Result<Judgement, AgentError> {
    let judge_by =
        |spec: &AgentSpec| judge_as_read(Consultation::new(before, spec, seed, cancel.clone())?, spec, action);
    let first = judge_by(spec)?;
    let is_suspect = first.proof.is_none() && first.verdict == Verdict::Mistake;
    let Some(reading) = first.advice.reading.as_ref().filter(|_| is_suspect) else { return Ok(first) };
    for (name, words) in CONVENTIONS {
        let odds = reading.partners.iter().map(|&(seat, _)| reading.odds_of(seat, name));
        if !MAY_BE_KEPT.contains(&odds.fold(1.0, f64::min)) {
            continue;
        }
        let mut second = judge_by(&spec.clone().told(vec![Some(name.parse()?); before.table().players()])?)?;
        let is_allowed = second.advice.moves[second.played].probability > Some(0.0);
        if is_allowed && second.cost.zip(first.cost).is_some_and(|(second, first)| second.points < first.points) {
            second.note = Some(
                format!(
                    "It is judged by {words}, which allow it and which this table may keep. Its figures assume them."
                )
                .into(),
            );
            second.advice.reading = first.advice.reading;
            return Ok(second);
        }
    }
    Ok(first)
}

fn judge_as_read(mut consultation: Consultation, spec: &AgentSpec, action: Move) -> Result<Judgement, AgentError> {
    let mut advice = consultation.advice();
    let view = consultation.history.state().view(advice.seat);
    let notes = h_group_notes(&consultation.history, spec, &advice);
    // Giving up a card on purpose is no error where that tells a partner of one.
    let is_signal = notes.as_ref().is_some_and(|notes| Sight::new(notes).pointed_out(action).is_some());
    let proof =
        proved_error(&view, action).filter(|_| !is_signal && !is_harmless_misplay(&view, action)).map(Reason::from);
    if proof.is_some() {
        // An adviser that does not search may make the same error.
        let sound = advice.moves.iter().position(|ranked| proved_error(&view, ranked.action).is_none());
        advice.moves[..=sound.unwrap_or(0)].rotate_right(1);
    }
    let played = advice.moves.iter().position(|ranked| ranked.action == action).ok_or_else(|| {
        AgentError::NoAdvice(format!("`{}` is not legal on turn {}", action.text(view.variant()), view.turn()))
    })?;
    let bar = MistakeBar::of(&view, advice.reading.as_ref(), action, notes.is_some());
    // One or two odd moves are no sign of conventions that it does not know.
    let may_be_excused = view.turn() > 2 * view.players() && !bar.is_reckless;
    let note = advice.reading.as_ref().filter(|_| may_be_excused).and_then(unexplained);
    let note = note.or_else(|| beyond_its_levels(notes.as_ref().filter(|_| proof.is_none())?, action));
    let cost = if note.is_some() { None } else { measure(&consultation, &mut advice, played, bar) };
    let is_costly = cost.is_some_and(|cost| bar.is_reached(cost));
    let verdict = match cost {
        _ if proof.is_some() => Verdict::Mistake,
        _ if played == 0 => Verdict::Best,
        Some(_) if is_costly => Verdict::Mistake,
        Some(_) => Verdict::Close,
        None => Verdict::Unmeasured,
    };
    consultation.explain(&mut advice, |place| place == 0 || place == played);
    if is_costly {
        drop_shared_reasons(&mut advice.moves, played);
        let best = advice.moves[0].action;
        let worlds = consultation.agent.follow(&view, [best, action]);
        let reasons = &mut advice.moves[played].reasons;
        let told = reasons.iter().take_while(|reason| reason.stance == Stance::Against).count();
        reasons.splice(told..told, setbacks::reasons_against(&view, best, &worlds));
    }
    let known = (0..view.own_hand().len()).flat_map(|index| known_facts(&view, index)).map(Reason::from).collect();
    Ok(Judgement { advice, played, known, verdict, cost, proof, note })
}

/// Whether it stakes the last life on a card that probably does not play. Doubt of the partners leaves only its price open.
fn is_reckless(view: &View, reading: &TableReading, action: Move) -> bool {
    let Move::Play(index) = action else { return false };
    let plays = reading.believed[usize::from(index)].iter().filter(|it| view.playable().contains(it.0));
    view.lives_left() == 1 && view.deck_left() > LAST_DRAWS && plays.map(|it| it.1).sum::<f64>() < 0.5
}

/// In the last draws, players misplay trash to draw a card without a token coming back, or to point at a slot.
fn is_harmless_misplay(view: &View, action: Move) -> bool {
    let is_trash = matches!(action, Move::Play(index) if known_masks(view)[usize::from(index)].is_subset(view.trash()));
    is_trash && view.deck_left() <= LAST_DRAWS && view.lives_left() > 1
}

/// What holds of both the best move and that at `played` says nothing of the gap. The best keeps what speaks for it.
fn drop_shared_reasons(moves: &mut [RankedMove], played: usize) {
    let [best, made] = [0, played].map(|place| moves[place].reasons.clone());
    let has = |reasons: &[Reason], reason: &Reason| reasons.iter().any(|it| it.text == reason.text);
    moves[0].reasons.retain(|it| it.stance != Stance::Against || !has(&made, it));
    moves[played].reasons.retain(|it| !has(&best, it));
}

/// The mover's notes, at a table that may well keep the H-Group conventions.
fn h_group_notes(history: &Game, spec: &AgentSpec, advice: &Advice) -> Option<HGroupNotes> {
    let are_kept = |it: &TableReading| it.partners.iter().all(|&(seat, _)| it.odds_of(seat, "h-group") >= KEPT);
    (spec.info().name == "h-group" || advice.reading.as_ref().is_some_and(are_kept)).then(|| {
        let replay = SeatReplay::of(history, advice.seat);
        let mut notes = HGroupNotes::new(&replay.view(), Level::of(spec));
        replay.finish(|event, view| _ = notes.observe(event, view));
        notes
    })
}

/// Says so, if no reading explains the moves so far.
fn unexplained(reading: &TableReading) -> Option<Phrase> {
    let mut seats = reading.partners.iter().map(|partner| partner.0);
    let seat = seats.find(|&seat| reading.odds_of(seat, "unknown") >= UNEXPLAINED).map(who);
    let what = match seat {
        Some(seat) => format!("how {seat} plays"),
        None if reading.sloppiness >= TOO_SLOPPY => {
            "many of this table's moves by its reading of the players".to_owned()
        }
        None => return None,
    };
    Some(format!("The adviser cannot explain {what}, so it charges no points.").into())
}

/// Says so, if the move is a blind play right after a clue in which the known levels find no message.
fn beyond_its_levels(notes: &HGroupNotes, action: Move) -> Option<Phrase> {
    let Move::Play(index) = action else { return None };
    let id = notes.hand(notes.seat).iter().nth(index.into())?;
    let is_answer = !notes.gotten().contains(id) && matches!(notes.last_signal, Some(Signal::OddClue | Signal::Stall));
    (is_answer && notes.level.found().is_none() && !notes.is_ending()).then(|| {
        "It may answer the last clue by an H-Group convention above level 11, so no points are charged.".into()
    })
}

/// The cost of the move at `played`. If that takes a second look, both moves get its figures.
fn measure(consultation: &Consultation, advice: &mut Advice, played: usize, bar: MistakeBar) -> Option<Cost> {
    let [best, made] = [0, played].map(|place| &advice.moves[place]);
    let points = best.expected_score? - made.expected_score?;
    if played == 0 {
        return Some(Cost::default());
    }
    let first = Cost { points, std_error: best.std_error?.hypot(made.std_error?) };
    // The first look was brief, and picked out the best move among many, so it settles only what cannot be a mistake.
    let at_worst = Cost { points: points + made.std_error?, std_error: 0.0 }.doubted(advice.reading.as_ref());
    let is_ruled_out = made.probability == Some(0.0);
    let view = consultation.history.state().view(advice.seat);
    let second = (bar.is_reached(at_worst) || is_ruled_out)
        .then(|| consultation.agent.compare(&view, [best.action, made.action]));
    let Some(Some(second)) = second else { return Some(first.doubted(advice.reading.as_ref())) };
    let (score, lower) = (second.score.0, second.score.0 - second.loss.0.max(0.0));
    for (place, score, error) in [(0, score, second.score.1), (played, lower, second.score.1.hypot(second.loss.1))] {
        (advice.moves[place].expected_score, advice.moves[place].std_error) = (Some(score), Some(error));
    }
    advice.moves[0].reasons.retain(|reason| !reason.quotes_scores);
    Some(Cost { points: score - lower, std_error: second.loss.1 }.doubted(advice.reading.as_ref()))
}
