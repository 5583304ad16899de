//! The kinds of turn that may cost points, each with the moves to make instead.

use super::choices::{MoveChoice, MoveFact::*, TurnChoices};
use super::imitation::MoveScores;

/// Mends of one topic overlap, so only one of them is reported.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MendTopic {
    BadPlays,
    MissedPlays,
    /// Kinds of proof that the bot does not know.
    Proofs,
    BadClues,
    MissedClues,
    Saves,
    Discards,
}

impl MendTopic {
    /// Whether the fault is to leave a move out, so that making it counts even where nothing else was possible.
    pub fn is_omission(self) -> bool {
        !matches!(self, MendTopic::BadPlays | MendTopic::BadClues | MendTopic::Discards)
    }
}

pub struct Mend {
    /// Its name in JSON.
    pub kind: &'static str,
    pub topic: MendTopic,
    pub fault: &'static str,
    pub fix: &'static str,
    is_faulty: fn(&MoveChoice, &TurnChoices) -> bool,
    is_better: fn(&MoveChoice) -> bool,
}

impl Mend {
    #[inline]
    pub fn faults(&self, turn: &TurnChoices, place: usize) -> bool {
        (self.is_faulty)(&turn.moves[place], turn)
    }

    #[inline]
    pub fn offers(&self, turn: &TurnChoices, place: usize) -> bool {
        (self.is_better)(&turn.moves[place]) && !self.faults(turn, place)
    }

    /// Of the better moves, the one that the bot likes most.
    #[inline]
    pub fn best_offer(&self, turn: &TurnChoices, scores: &MoveScores) -> Option<usize> {
        let offers = (0..scores.len()).filter(|&place| self.offers(turn, place));
        offers.max_by(|&one, &other| scores[one].total_cmp(&scores[other]))
    }

    /// The move to make in place of the one at `made`, if that is of this kind.
    #[inline]
    pub fn replace(&self, turn: &TurnChoices, scores: &MoveScores, made: usize) -> Option<usize> {
        self.faults(turn, made).then(|| self.best_offer(turn, scores))?
    }
}

fn unproved(it: &MoveChoice) -> bool {
    it.is(IsPlay) && !it.is(Proved)
}

fn proved(it: &MoveChoice) -> bool {
    it.is(IsPlay) && it.is(Proved)
}

fn proved_by_clues(it: &MoveChoice) -> bool {
    it.is(IsPlay) && it.is(ProvedByClues)
}

fn called(it: &MoveChoice) -> bool {
    it.is(IsPlay) && it.is(Called) && !it.is(CannotPlay)
}

fn just_called(it: &MoveChoice) -> bool {
    called(it) && it.is(Fresh) && it.is(Focus) && !it.is(Warned)
}

/// The bot's next choice, unless that is a gamble.
fn sound(it: &MoveChoice) -> bool {
    !it.is(IsPlay) || proved(it) || called(it)
}

fn play_clue(it: &MoveChoice) -> bool {
    it.is(IsClue) && (it.is(FocusWanted) || it.is(ProvesPlay) && !it.is(FocusMisleads))
}

fn wasted(it: &MoveChoice) -> bool {
    it.is(IsClue) && !it.is(Informs) && !it.is(FocusWanted) && !it.is(SavesChop)
}

fn needless_discard(it: &MoveChoice) -> bool {
    it.is(IsDiscard) && !it.is(Trash)
}

fn chop_or_trash(it: &MoveChoice) -> bool {
    it.is(IsDiscard) && (it.is(Chop) || it.is(Trash))
}

fn save(it: &MoveChoice) -> bool {
    it.is(SavesChop) && it.is(OfRank) && it.is(ToNext) && !it.is(ToBusy)
}

/// Within a topic the narrower kinds come first, since the first that gains about as much as any is reported.
pub static MENDS: &[Mend] = &[
    Mend {
        kind: "impossible_play",
        topic: MendTopic::BadPlays,
        fault: "It plays cards that cannot be playable, as its clues and the cards in sight prove",
        fix: "Check that a card can still play before playing it.",
        is_faulty: |it, _| it.is(IsPlay) && it.is(CannotPlay),
        is_better: sound,
    },
    Mend {
        kind: "wrong_card_played",
        topic: MendTopic::BadPlays,
        fault: "After a clue that touches several cards, it plays another than the newest of them",
        fix: "Play the newest card that the clue newly touched.",
        is_faulty: |it, _| unproved(it) && it.is(Fresh) && !it.is(Called),
        is_better: |it| called(it) && it.is(Fresh),
    },
    Mend {
        kind: "blind_play",
        topic: MendTopic::BadPlays,
        fault: "It gambles on cards that no clue has touched",
        fix: "Give a clue or discard instead.",
        is_faulty: |it, _| unproved(it) && !it.is(Touched),
        is_better: sound,
    },
    Mend {
        kind: "stale_play",
        topic: MendTopic::BadPlays,
        fault: "It plays a clued card although a card that it could be has been played since the clue",
        fix: "Hold such a card until it is proved.",
        is_faulty: |it, _| unproved(it) && it.is(Stale),
        is_better: sound,
    },
    Mend {
        kind: "warning_played",
        topic: MendTopic::BadPlays,
        fault: "After a rank clue on its oldest unclued card, which may be a warning, it plays that card unproved",
        fix: "Keep that card if it could be a last copy.",
        is_faulty: |it, _| unproved(it) && it.is(Warned),
        is_better: sound,
    },
    Mend {
        kind: "last_life_play",
        topic: MendTopic::BadPlays,
        fault: "On the last life, it still plays cards that are not proved playable",
        fix: "With one life left, play only proved cards.",
        is_faulty: |it, turn| unproved(it) && turn.lives == 1,
        is_better: sound,
    },
    Mend {
        kind: "uncalled_play",
        topic: MendTopic::BadPlays,
        fault: "It gambles on cards that are neither proved playable nor the newest that a clue touched",
        fix: "Give a clue or discard instead.",
        is_faulty: |it, turn| unproved(it) && !called(it) && (turn.deck > 0 || turn.lives == 1),
        is_better: sound,
    },
    Mend {
        kind: "rank_clue_played",
        topic: MendTopic::BadPlays,
        fault: "It plays cards that a rank clue has touched before they are proved playable",
        fix: "After a rank clue, play only what is proved.",
        is_faulty: |it, _| unproved(it) && it.is(OfRank),
        is_better: sound,
    },
    Mend {
        kind: "colour_clue_played",
        topic: MendTopic::BadPlays,
        fault: "It plays cards that a colour clue has touched before they are proved playable",
        fix: "After a colour clue, play only what is proved.",
        is_faulty: |it, _| unproved(it) && it.is(OfColour),
        is_better: sound,
    },
    Mend {
        kind: "long_odds_play",
        topic: MendTopic::BadPlays,
        fault: "It plays cards that are more likely to fail than to play, by counting",
        fix: "Play an unproved card only at even odds or better.",
        is_faulty: |it, turn| it.is(IsPlay) && it.odds < 0.5 && (turn.deck > 0 || turn.lives == 1),
        is_better: sound,
    },
    Mend {
        kind: "unproved_play",
        topic: MendTopic::BadPlays,
        fault: "It plays cards that are not proved playable",
        fix: "Until the deck is empty, play only proved cards.",
        is_faulty: |it, turn| unproved(it) && (turn.deck > 0 || turn.lives == 1),
        is_better: sound,
    },
    Mend {
        kind: "discard_before_play",
        topic: MendTopic::MissedPlays,
        fault: "It discards while it holds a card that its clues prove playable",
        fix: "Play that card.",
        is_faulty: |it, _| it.is(IsDiscard),
        is_better: proved_by_clues,
    },
    Mend {
        kind: "clue_before_play",
        topic: MendTopic::MissedPlays,
        fault: "It gives a clue while it holds a card that its clues prove playable",
        fix: "Play that card first.",
        is_faulty: |it, _| it.is(IsClue) && !it.is(SavesChop),
        is_better: proved_by_clues,
    },
    Mend {
        kind: "proved_play_missed",
        topic: MendTopic::MissedPlays,
        fault: "It leaves cards unplayed that its clues prove playable",
        fix: "Play such a card before any clue or discard.",
        is_faulty: |it, _| !it.is(IsPlay),
        is_better: proved_by_clues,
    },
    Mend {
        kind: "no_last_gamble",
        topic: MendTopic::MissedPlays,
        fault: "In the final round, with a life to spare, it does not try a card",
        fix: "Play the likeliest card then.",
        is_faulty: |it, turn| !it.is(IsPlay) && turn.deck == 0 && turn.lives > 1,
        is_better: |it| it.is(IsPlay) && it.is(LikeliestPlay),
    },
    Mend {
        kind: "good_odds_missed",
        topic: MendTopic::MissedPlays,
        fault: "With a life to spare, it passes over cards that play at odds of 60% or more",
        fix: "Play the likeliest card then.",
        is_faulty: |it, turn| !it.is(IsPlay) && turn.lives > 1,
        is_better: |it| it.is(IsPlay) && it.is(LikeliestPlay) && !it.is(Proved) && it.odds >= 0.6,
    },
    Mend {
        kind: "play_clue_ignored",
        topic: MendTopic::MissedPlays,
        fault: "It ignores play clues: it does not play the newest card that a clue has just touched",
        fix: "With a life to spare, play that card if it could be playable.",
        is_faulty: |it, turn| !it.is(IsPlay) && turn.lives > 1,
        is_better: just_called,
    },
    Mend {
        kind: "half_known_play",
        topic: MendTopic::Proofs,
        fault: "It holds back cards that are sure to play until it knows both their colour and their rank",
        fix: "Play a card as soon as all that it could be is playable.",
        is_faulty: |it, _| !it.is(IsPlay) && !it.is(SavesChop),
        is_better: |it| proved(it) && !it.is(Identified),
    },
    Mend {
        kind: "cards_uncounted",
        topic: MendTopic::Proofs,
        fault: "It misses plays that are proved once the discards and the cards in sight are counted",
        fix: "Rule out each identity whose copies are all in sight, and then look for a sure play.",
        is_faulty: |it, _| !it.is(IsPlay) && !it.is(SavesChop),
        is_better: |it| proved(it) && !it.is(ProvedByClues),
    },
    Mend {
        kind: "idle_clue",
        topic: MendTopic::BadClues,
        fault: "It repeats clues that tell nothing new",
        fix: "Give another clue, or discard.",
        is_faulty: |it, _| it.is(Idle),
        is_better: sound,
    },
    Mend {
        kind: "trash_clue",
        topic: MendTopic::BadClues,
        fault: "It spends clues on trash, such as cards that have been played already",
        fix: "Check that a card is still needed before cluing it, and else give another clue or discard.",
        is_faulty: |it, _| it.is(TouchesTrash) && wasted(it),
        is_better: |it| sound(it) && !wasted(it) && !it.is(FocusMisleads),
    },
    Mend {
        kind: "second_play_clue",
        topic: MendTopic::BadClues,
        fault: "It clues playable cards again that are already about to be played",
        fix: "Remember what partners have been told, and give another clue or discard.",
        is_faulty: |it, _| it.is(FocusPlays) && !it.is(FocusWanted) && !it.is(ProvesPlay),
        is_better: sound,
    },
    Mend {
        kind: "wrong_focus",
        topic: MendTopic::BadClues,
        fault: "Its clues touch a playable card, but the newest card that they newly touch is another one, which does not play",
        fix: "Choose a clue whose newest touched card is the playable one, or else do not give it.",
        is_faulty: |it, _| it.is(TouchesPlayable) && it.is(FocusMisleads),
        is_better: |it| sound(it) && !it.is(FocusMisleads),
    },
    Mend {
        kind: "misread_warning",
        topic: MendTopic::BadClues,
        fault: "Its clues on a last copy that is next to be discarded look like orders to play",
        fix: "Warn only with a clue whose newest touched card cannot be taken for playable.",
        is_faulty: |it, _| it.is(SavesChop) && it.is(FocusMisleads),
        is_better: |it| sound(it) && !it.is(FocusMisleads),
    },
    Mend {
        kind: "wasted_clue",
        topic: MendTopic::BadClues,
        fault: "It spends tokens on clues that neither tell of a playable card nor save a last copy",
        fix: "Discard instead; with every token in hand, make a move that cannot mislead.",
        is_faulty: |it, _| wasted(it),
        is_better: |it| sound(it) && !it.is(FocusMisleads),
    },
    Mend {
        kind: "misleading_clue",
        topic: MendTopic::BadClues,
        fault: "It gives clues whose newest touched card looks playable and is not",
        fix: "Give a clue that cannot be taken for an order to misplay, or discard.",
        is_faulty: |it, _| it.is(FocusMisleads),
        is_better: sound,
    },
    Mend {
        kind: "vague_clue",
        topic: MendTopic::BadClues,
        fault: "It gives a clue that proves no play, where another clue would prove one",
        fix: "Prefer the clue that proves a card playable.",
        is_faulty: |it, _| it.is(IsClue) && !it.is(ProvesPlay) && !it.is(SavesChop),
        is_better: |it| play_clue(it) && it.is(ProvesPlay),
    },
    Mend {
        kind: "clue_unfinished",
        topic: MendTopic::MissedClues,
        fault: "It discards while it has a token, and a partner holds a playable card that is clued but not yet proved",
        fix: "Clue that card again, to tell the rest.",
        is_faulty: |it, _| it.is(IsDiscard),
        is_better: |it| it.is(Finishes) && (it.is(ProvesPlay) || !it.is(FocusMisleads)),
    },
    Mend {
        kind: "play_clue_missed",
        topic: MendTopic::MissedClues,
        fault: "It discards while it has a token, and a clue would get a partner's card played",
        fix: "Give that clue.",
        is_faulty: |it, _| it.is(IsDiscard),
        is_better: play_clue,
    },
    Mend {
        kind: "playable_untold",
        topic: MendTopic::MissedClues,
        fault: "It discards while it has a token, and a partner holds a playable card that is not yet proved",
        fix: "Tell something new of that card, with a clue that cannot be taken for an order to misplay.",
        is_faulty: |it, _| it.is(IsDiscard),
        is_better: |it| it.is(Informs) && !it.is(FocusMisleads),
    },
    Mend {
        kind: "five_unsaved",
        topic: MendTopic::Saves,
        fault: "It does not warn the next seat when that seat's oldest unclued card is a 5",
        fix: "Clue that 5.",
        is_faulty: |it, _| !it.is(SavesChop) && !play_clue(it),
        is_better: |it| save(it) && it.is(SavesFive),
    },
    Mend {
        kind: "last_copy_unsaved",
        topic: MendTopic::Saves,
        fault: "It does not warn the next seat when that seat's oldest unclued card is a last copy",
        fix: "Clue that card's rank, unless the clue looks like an order to play.",
        is_faulty: |it, _| !it.is(SavesChop) && !play_clue(it),
        is_better: |it| save(it) && !it.is(FocusMisleads),
    },
    Mend {
        kind: "newest_discard",
        topic: MendTopic::Discards,
        fault: "It discards from the new end of its hand, and not its oldest unclued card, which partners watch",
        fix: "Discard trash or the oldest unclued card.",
        is_faulty: |it, _| needless_discard(it) && !it.is(Chop) && (it.is(Newest) || it.is(NewestUntouched)),
        is_better: chop_or_trash,
    },
    Mend {
        kind: "critical_discard",
        topic: MendTopic::Discards,
        fault: "It discards cards that it knows to be last copies",
        fix: "Discard trash or the oldest unclued card.",
        is_faulty: |it, _| it.is(IsDiscard) && it.is(Critical),
        is_better: chop_or_trash,
    },
    Mend {
        kind: "trash_kept",
        topic: MendTopic::Discards,
        fault: "It discards a card that may be needed while it holds proved trash",
        fix: "Discard the trash first.",
        is_faulty: |it, _| needless_discard(it),
        is_better: |it| it.is(IsDiscard) && it.is(Trash),
    },
    Mend {
        kind: "clued_discard",
        topic: MendTopic::Discards,
        fault: "It discards clued cards while it holds unclued ones",
        fix: "Discard trash or the oldest unclued card.",
        is_faulty: |it, _| needless_discard(it) && it.is(Touched) && !it.is(Chop),
        is_better: chop_or_trash,
    },
    Mend {
        kind: "wrong_discard",
        topic: MendTopic::Discards,
        fault: "It discards another card than its oldest unclued one, which is the card that partners watch",
        fix: "Discard trash or the oldest unclued card.",
        is_faulty: |it, _| needless_discard(it) && !it.is(Chop),
        is_better: chop_or_trash,
    },
];
