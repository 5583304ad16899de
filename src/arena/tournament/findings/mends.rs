//! A change to a bot: to make a kind of move, or to avoid one, under some conditions.

use std::cmp::Ordering;

use super::choices::{MoveChoice, TurnChoices};
use super::conditions::MoveCondition::{self, *};
use super::conditions::MoveFact::{self, *};
use super::conditions::MoveScale::*;
use super::imitation::MoveScores;
use crate::game::Rules;

/// A kind of move that is usually good, or usually bad.
pub struct MoveKind {
    /// Its name in JSON.
    pub name: &'static str,
    /// The fault, after "it".
    words: &'static str,
    /// [`IsPlay`], [`IsDiscard`] or [`IsClue`].
    pub action: MoveFact,
    conditions: &'static [MoveCondition],
    /// What a good move may replace: one of these lists. A bad move has only an empty one.
    pub rivals: &'static [&'static [MoveFact]],
}

const SPARE_LIFE: MoveCondition = Within(Lives, 1, 2);
const NO_PLAY: &[MoveFact] = &[IsDiscard, IsClue];

const fn good(
    (name, words): (&'static str, &'static str),
    action: MoveFact,
    conditions: &'static [MoveCondition],
    rivals: &'static [&'static [MoveFact]],
) -> MoveKind {
    MoveKind { name, words, action, conditions, rivals }
}

const fn bad(names: (&'static str, &'static str), action: MoveFact, conditions: &'static [MoveCondition]) -> MoveKind {
    good(names, action, conditions, &[&[]])
}

pub static KINDS: &[MoveKind] = &[
    bad(("impossible_play", "plays a card that it can tell is not playable"), IsPlay, &[Is(CannotPlay)]),
    bad(("blind_play", "plays a card that no clue has touched"), IsPlay, &[Not(Touched), Is(Gamble)]),
    bad(("unproved_play", "plays a card that is not proved playable"), IsPlay, &[Is(Gamble)]),
    bad(("idle_clue", "gives a clue that tells nothing new"), IsClue, &[Is(Idle)]),
    bad(("second_play_clue", "clues a card that is already about to be played"), IsClue, &[Is(Repeats)]),
    bad(
        ("wasted_clue", "wastes a clue, which neither tells of a playable card nor saves a last copy"),
        IsClue,
        &[Is(Wasted)],
    ),
    bad(
        ("misleading_clue", "gives a misleading clue, whose newest touched card is not playable"),
        IsClue,
        &[Is(FocusMisleads)],
    ),
    bad(("critical_discard", "discards a card that it knows to be a last copy"), IsDiscard, &[Is(Critical)]),
    bad(
        ("wrong_discard", "discards the wrong card, neither trash nor its oldest unclued one"),
        IsDiscard,
        &[Is(OffChop)],
    ),
    good(
        ("clued_play_missed", "holds back a card that its clues prove playable"),
        IsPlay,
        &[Is(ProvedByClues)],
        &[NO_PLAY],
    ),
    good(
        ("sure_play_missed", "holds back a card that is proved playable"),
        IsPlay,
        &[Is(Proved)],
        &[NO_PLAY, &[IsPlay]],
    ),
    good(
        ("play_clue_ignored", "ignores a play clue, and leaves the newest touched card unplayed with a life to spare"),
        IsPlay,
        &[Is(JustCalled), Not(Proved), SPARE_LIFE],
        &[NO_PLAY, &[IsPlay]],
    ),
    good(
        ("good_odds_missed", "passes over a play at odds of 60% or more, with a life to spare"),
        IsPlay,
        &[Is(Gamble), Within(Tenths, 6, 9), SPARE_LIFE],
        &[NO_PLAY],
    ),
    good(
        ("no_last_gamble", "does not try its likeliest card in the final round, with a life to spare"),
        IsPlay,
        &[Is(LikeliestPlay), Not(Proved), Within(Deck, 0, 0), SPARE_LIFE],
        &[NO_PLAY],
    ),
    good(
        ("proving_clue_missed", "passes over a clue that would prove a card playable"),
        IsClue,
        &[Is(ProvesPlay)],
        &[NO_PLAY],
    ),
    good(
        ("play_clue_missed", "passes over a clue whose newest touched card is playable"),
        IsClue,
        &[Is(FocusWanted)],
        &[NO_PLAY],
    ),
    good(("playable_untold", "passes over a clue on a partner's playable card"), IsClue, &[Is(Informs)], &[NO_PLAY]),
    good(
        ("save_missed", "does not save a last copy that a partner is about to discard"),
        IsClue,
        &[Is(Warns)],
        &[NO_PLAY],
    ),
    good(("trash_kept", "keeps a card that is proved to be trash"), IsDiscard, &[Is(Trash)], &[&[IsDiscard]]),
];

#[derive(Clone)]
pub struct Mend {
    pub kind: &'static MoveKind,
    /// The moves that it replaces by one of its kind. With none, it replaces those of its kind.
    pub rivals: &'static [MoveFact],
    /// What narrows the kind down to this bot's fault.
    pub conditions: Vec<MoveCondition>,
    /// Set if the bot errs nearly always under these conditions, though they are no reason to, and seldom otherwise. That is
    /// the mark of a bug. It holds how often the bot errs otherwise.
    pub exception: Option<f64>,
}

impl MoveKind {
    /// Whether any gamble is of this kind, and not only a blind or a hopeless one.
    pub fn is_risk(&self) -> bool {
        self.conditions == [Is(Gamble)]
    }

    #[inline]
    pub fn has(&self, choice: &MoveChoice) -> bool {
        choice.is(self.action) && self.conditions.iter().all(|it| it.holds(choice))
    }
}

impl Mend {
    /// Whether the fault is to leave a good move out.
    pub fn is_omission(&self) -> bool {
        !self.rivals.is_empty()
    }

    #[inline]
    pub fn names(&self, choice: &MoveChoice) -> bool {
        self.kind.has(choice) && self.conditions.iter().all(|it| it.holds(choice))
    }

    #[inline]
    fn faults(&self, choice: &MoveChoice) -> bool {
        if !self.is_omission() {
            return self.names(choice);
        }
        self.rivals.iter().any(|&rival| choice.is(rival))
            && !choice.is(SavesChop)
            && !(choice.is(IsPlay) && choice.is(Proved))
    }

    #[inline]
    fn offers(&self, turn: &TurnChoices, made: &MoveChoice, choice: &MoveChoice) -> bool {
        if self.is_omission() {
            let is_better = || match self.kind.action {
                IsClue => grade(choice) > grade(made),
                _ => !self.kind.has(made),
            };
            return self.names(choice) && is_better();
        }
        let is_safe = match choice {
            it if it.is(IsDiscard) => !it.is(OffChop),
            _ if self.kind.action == IsDiscard => false,
            it if it.is(IsPlay) => it.is(Proved),
            it => !(it.is(FocusMisleads) || it.is(Wasted) && turn.may_discard),
        };
        is_safe && !self.kind.has(choice)
    }

    /// Whether the move at `made` is a fault that it mends.
    pub fn applies(&self, turn: &TurnChoices, made: usize) -> bool {
        self.faults(&turn.moves[made]) && turn.moves.iter().any(|it| self.offers(turn, &turn.moves[made], it))
    }

    /// If so, the better move that the bot likes most.
    #[inline]
    pub fn replace(&self, turn: &TurnChoices, scores: &MoveScores, made: usize) -> Option<usize> {
        let offers = (0..scores.len()).filter(|&place| self.offers(turn, &turn.moves[made], &turn.moves[place]));
        // An imitation cannot rank clues that its bot never gives.
        let merit = |place: usize| {
            let choice = &turn.moves[place];
            (self.is_omission().then(|| (grade(choice), !choice.is(FocusMisleads))), scores[place])
        };
        let order = |&one: &usize, &other: &usize| merit(one).partial_cmp(&merit(other)).unwrap_or(Ordering::Equal);
        self.faults(&turn.moves[made]).then(|| offers.max_by(order))?
    }

    /// Whether the bot could have made the fault on this turn, and did not.
    pub fn is_avoided(&self, turn: &TurnChoices, made: usize) -> bool {
        match self.is_omission() {
            true => self.names(&turn.moves[made]) && !self.applies(turn, made),
            // These turns say nothing of the choice among worse moves.
            false if turn.moves[made].is(IsPlay) && turn.moves[made].is(Proved) => false,
            false if self.kind.action == IsDiscard && !turn.moves[made].is(IsDiscard) => false,
            false => !self.names(&turn.moves[made]) && turn.moves.iter().any(|it| self.names(it)),
        }
    }

    /// The fault, as a sentence.
    pub fn fault(&self, rules: &Rules) -> String {
        let words = |of_turn: bool| {
            let conditions = self.conditions.iter().filter(|it| it.is_of_turn() == of_turn);
            Vec::from_iter(conditions.map(|it| it.words(self.kind.action == IsClue, rules)))
        };
        let noun = if self.kind.action == IsClue { "clue" } else { "card" };
        let what = match words(false).join(" and that ") {
            that if that.is_empty() => self.kind.words.to_owned(),
            that => format!("{}: in particular, a {noun} that {that}", self.kind.words),
        };
        match words(true).join(" and ").split_at_checked(1) {
            Some((first, rest)) => format!("{}{rest}, it {what}.", first.to_uppercase()),
            None => format!("It {what}."),
        }
    }

    /// What the bot does in place of a good move, after "it".
    pub fn instead(&self, rival: MoveFact) -> &'static str {
        match (rival, rival == self.kind.action) {
            (IsPlay, _) => "plays another card",
            (IsDiscard, true) => "discards another card",
            (IsDiscard, false) => "discards",
            (_, true) => "gives a poorer clue",
            (_, false) => "gives a clue",
        }
    }

    pub fn fix(&self) -> &'static str {
        match (self.is_omission(), self.kind.action) {
            (true, IsPlay) => "Play that card.",
            (true, IsDiscard) => "Discard that card.",
            (true, _) => "Give that clue.",
            (false, IsDiscard) => "Discard trash or the oldest unclued card instead.",
            (false, _) => "Instead, make a sure play, give a clue that helps and cannot mislead, or discard.",
        }
    }
}

/// How much good a clue does. Any other move gets 0.
#[inline]
fn grade(choice: &MoveChoice) -> u8 {
    let helps = choice.is(Informs) || choice.is(FocusWanted) || choice.is(Warns);
    if choice.is(IsClue) && choice.is(ProvesPlay) { 2 } else { helps.into() }
}
