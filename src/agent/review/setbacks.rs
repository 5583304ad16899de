//! What goes wrong: in a game that was played, and in the games that a search plays out after a move.

use std::collections::{BTreeMap, BTreeSet};

use crate::agent::search::sure_score;
use crate::agent::{Reason, Stance};
use crate::game::{Card, End, Event, Game, Move, Outcome, Phrase, State, Table, Variant, who};

/// A setback that names its seat, or its card, counts for so much more than the same one unnamed.
const NAMED: f64 = 1.4;
/// A second setback is told if it accounts for this share of what the first does.
const WORTH_TELLING: f64 = 0.35;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Harm {
    /// The last life goes, where more than one was left.
    Strikeout,
    LastLife,
    MisplayedLastCopy,
    Misplay,
    DiscardedLastCopy,
    DiscardedUseful,
    /// The game ends before a card is played.
    Stranded,
    /// A card is unplayed after the moves that were followed.
    Delayed,
}

impl Harm {
    fn of(before: &Table, event: &Event) -> Option<(Harm, Card)> {
        let (_, card) = event.revealed()?;
        let harm = match event.outcome {
            Outcome::Misplayed { .. } if before.lives_left() == 1 => Harm::LastLife,
            Outcome::Misplayed { .. } if before.critical().contains(card) => Harm::MisplayedLastCopy,
            Outcome::Misplayed { .. } => Harm::Misplay,
            Outcome::Discarded { .. } if before.critical().contains(card) => Harm::DiscardedLastCopy,
            Outcome::Discarded { .. } if before.useful().contains(card) => Harm::DiscardedUseful,
            _ => return None,
        };
        Some((harm, card))
    }

    /// What it is a grave case of, or else itself.
    fn kind(self) -> Harm {
        match self {
            Harm::LastLife | Harm::MisplayedLastCopy => Harm::Misplay,
            Harm::DiscardedLastCopy => Harm::DiscardedUseful,
            Harm::Stranded => Harm::Delayed,
            harm => harm,
        }
    }

    /// Roughly the points that it costs. This only orders the setbacks.
    fn points(self) -> f64 {
        match self {
            Harm::Strikeout | Harm::LastLife => 15.0,
            Harm::MisplayedLastCopy => 3.5,
            Harm::DiscardedLastCopy => 2.5,
            Harm::Misplay => 1.5,
            Harm::Stranded => 1.0,
            Harm::DiscardedUseful => 0.4,
            Harm::Delayed => 0.3,
        }
    }

    /// A clause that starts with `subject`, if the harm is a seat's.
    fn words(self, subject: &str, card: Option<Card>, variant: Variant) -> String {
        let name = card.map(|card| variant.card_name(card));
        let the = |unnamed: &str| name.as_ref().map_or(unnamed.to_owned(), |name| format!("the {name}"));
        let last = name.as_ref().map_or("the last copy of a card".to_owned(), |name| format!("the last {name}"));
        match self {
            Harm::Strikeout => "the team then misplays until no life is left".to_owned(),
            Harm::LastLife => format!("{subject} misplays {} and loses the last life", the("a card")),
            Harm::MisplayedLastCopy => format!("{subject} misplays {last} and loses a life"),
            Harm::Misplay => format!("{subject} misplays {} and loses a life", the("a card")),
            Harm::DiscardedLastCopy => format!("{subject} discards {last}"),
            Harm::DiscardedUseful => format!("{subject} discards {} before it can be played", the("a card")),
            Harm::Stranded => format!("the game then ends with {} unplayed", the("a card")),
            Harm::Delayed => format!("{} is still unplayed some rounds later", the("a card")),
        }
    }
}

/// The turns of a game that lost a life or the last copy of a card, each with a sentence.
pub fn losses(game: &Game) -> Vec<(usize, Phrase)> {
    let loss = |(turn, (before, event)): (usize, (State, &Event))| {
        let (harm, card) = Harm::of(before.table(), event).filter(|(harm, _)| *harm != Harm::DiscardedUseful)?;
        Some((turn, harm.words(&who(event.seat), Some(card), game.rules().variant).into()))
    };
    (1..).zip(game.steps()).filter_map(loss).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Setback {
    harm: Harm,
    /// Whether it comes after the move, and is not the move's own outcome.
    is_later: bool,
    seat: Option<usize>,
    card: Option<Card>,
}

/// Those of a game whose first move is the one in question, each with and without its details.
fn setbacks(game: &Game) -> BTreeSet<Setback> {
    let (mut all, end) = (BTreeSet::new(), game.table());
    let lives = game.steps().next().map(|(start, _)| start.table().lives_left());
    for (step, (before, event)) in game.steps().enumerate() {
        let (seat, is_later) = (Some(event.seat), step > 0);
        if let Some((harm, card)) = Harm::of(before.table(), event) {
            // "The last life" would puzzle a reader who sees several.
            let is_far_off = harm == Harm::LastLife && lives > Some(1);
            all.extend(is_far_off.then_some(Setback { harm: Harm::Strikeout, is_later, seat: None, card: None }));
            let harm = if is_far_off { Harm::Misplay } else { harm };
            let details = [(seat, Some(card)), (seat, None), (seat.filter(|_| !is_later), None)];
            for harm in [harm, harm.kind()] {
                all.extend(details.map(|(seat, card)| Setback { harm, is_later, seat, card }));
            }
        }
    }
    let harm = match end.end() {
        Some(End::Strikeout) => return all,
        None if sure_score(end) == Some(end.reachable_score()) => return all,
        None if end.turns_left().is_none() => Harm::Delayed,
        _ => Harm::Stranded,
    };
    all.extend(end.useful().iter().map(|card| Setback { harm, is_later: true, seat: None, card: Some(card) }));
    all
}

/// What goes wrong more often after a move than after `best`. Each world has its game after `best`, and then the other.
pub fn reasons_against(table: &Table, best: Move, worlds: &[[Game; 2]]) -> Vec<Reason> {
    let mut counts: BTreeMap<Setback, [f64; 2]> = BTreeMap::new();
    for (side, game) in worlds.iter().flat_map(|games| games.iter().enumerate()) {
        setbacks(game).into_iter().for_each(|setback| counts.entry(setback).or_default()[side] += 1.0);
    }
    let weight = |setback: &Setback, excess: f64| {
        let details = [setback.seat.is_some(), setback.card.is_some()].into_iter().filter(|&is_named| is_named);
        details.fold(excess * setback.harm.points(), |weight, _| weight * NAMED)
    };
    // Many setbacks are counted, so one is told only if it stands two standard deviations clear of chance. One that is
    // common after both moves would read as a fault of both.
    let clear = counts.iter().filter(|(_, [other, own])| own - other >= (2.0 * (own + other).sqrt()).max(own / 2.0));
    let mut clear: Vec<_> = clear.map(|(it, &[other, own])| (weight(it, own - other), it, own, other)).collect();
    clear.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (best, games) = (best.phrase(table).0, worlds.len());
    let Some(first) = clear.first() else {
        let text = format!(
            "Played out in the same worlds, it scores less than `{best}`, though no one misplay or lost card accounts for that."
        );
        return vec![Reason::opinion(Stance::Against, text)];
    };
    let story = |it: &Setback| (it.harm.kind(), it.is_later);
    let second = clear.iter().find(|it| story(it.1) != story(first.1) && it.0 >= WORTH_TELLING * first.0);
    let reason = |&(_, setback, own, other): &(f64, &Setback, f64, f64)| {
        let seat = setback.seat.map_or("someone".to_owned(), who);
        let subject = if setback.is_later { format!("{seat} then") } else { "this move".to_owned() };
        let what = setback.harm.words(&subject, setback.card, table.variant());
        let other = if other == 0.0 { "none".to_owned() } else { other.to_string() };
        let text = format!("In {own} of {games} simulated games, {what}. After `{best}`, that happens in {other}.");
        Reason::opinion(Stance::Against, text)
    };
    [first].into_iter().chain(second).map(reason).collect()
}
