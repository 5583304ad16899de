//! How a bot plays, counted move by move.

use std::ops::{Index, IndexMut};

use serde::Serialize;
use strum::EnumCount;

use super::{add_up, ratio};
use crate::game::{CardSet, Clue, MAX_HAND, MAX_PLAYERS, MAX_SUITS, Move, RANKS, Rules, SlotSet, Table, View};
use crate::text::percent;

/// A discard or a play of each slot, a clue of each colour and rank, and one more: as a move, the deck's card, and as the
/// move before, that or a clue to another seat.
const CLASSES: usize = 2 * MAX_HAND + MAX_SUITS + RANKS + 1;
const OTHER: usize = CLASSES - 1;
/// Fewer cases show no habit.
const FEWEST_CASES: u64 = 10;
/// The shares from which something is a habit, and up to which it is none.
const HABIT: f64 = 0.7;
const RARE: f64 = 0.15;

#[derive(Clone, Copy, EnumCount)]
pub(super) enum Counter {
    Moves,
    TurnsWithToken,
    Clues,
    /// Clues that change nothing in what any card may be.
    IdleClues,
    /// Clues that touch no playable card.
    CluesWithoutPlay,
    Plays,
    /// Of the colour and the rank of each played card, those that its clues settle.
    FactsPlayed,
    /// Plays of a card that no clue touched, and that clues do not prove.
    BlindPlays,
    /// Turns on which clues prove a play, and those on which it discards all the same.
    ProvedPlays,
    ProvedPlaysPassed,
    /// Discards from a hand in which clues prove no trash, and those of each kind.
    FreeDiscards,
    OfOldest,
    OfChop,
    OfNewestUnclued,
    OfClued,
    /// Turns after a clue with no play proved in the hand, and those on which it plays a touched card.
    OpenColours,
    ColoursObeyed,
    OpenRanks,
    RanksObeyed,
    /// Such plays among several newly touched cards, and those of each kind.
    Choices,
    NewestChosen,
    OldestChosen,
}

/// What a bot could be responding to, in one game.
#[derive(Default)]
pub(super) struct Watcher {
    previous: Option<Move>,
    /// By seat, the last clue that it got since its last turn.
    fresh_clues: [Option<FreshClue>; MAX_PLAYERS],
}

#[derive(Clone, Copy)]
struct FreshClue {
    clue: Clue,
    touched: SlotSet,
    /// Of those, the cards that no earlier clue had touched.
    new: SlotSet,
}

impl Watcher {
    /// `view` is the mover's, before a legal move.
    #[inline]
    pub fn observe(&mut self, view: &View, action: Move) {
        (self.previous, self.fresh_clues[view.seat()]) = (Some(action), None);
        if let Move::Clue { to, clue } = action {
            let (to, touched) = (usize::from(to), view.touches(to.into(), clue));
            self.fresh_clues[to] = Some(FreshClue { clue, touched, new: touched - view.touched(to) });
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Behaviour {
    counts: [u64; Counter::COUNT],
    /// By the class of the move before, and then of its own.
    responses: [[u64; CLASSES]; CLASSES],
}

impl Index<Counter> for Behaviour {
    type Output = u64;

    fn index(&self, counter: Counter) -> &u64 {
        &self.counts[counter as usize]
    }
}

impl IndexMut<Counter> for Behaviour {
    fn index_mut(&mut self, counter: Counter) -> &mut u64 {
        &mut self.counts[counter as usize]
    }
}

/// The action-response matrix: `counts[i][j]` is how often the bot made move `j` straight after move `i`.
#[derive(Clone, Debug, Serialize)]
pub struct Responses {
    pub previous: Vec<String>,
    pub moves: Vec<String>,
    pub counts: Vec<Vec<u64>>,
}

fn class(action: Move) -> usize {
    match action {
        Move::Discard(index) => index.into(),
        Move::Play(index) => MAX_HAND + usize::from(index),
        Move::Clue { clue: Clue::Colour(colour), .. } => 2 * MAX_HAND + usize::from(colour),
        Move::Clue { clue: Clue::Rank(rank), .. } => 2 * MAX_HAND + MAX_SUITS + usize::from(rank) - 1,
        Move::PlayDeck => OTHER,
    }
}

/// The cards of the mover's hand whose clues allow only identities in `cards`.
#[inline]
fn proved(table: &Table, cards: CardSet) -> SlotSet {
    let hand = table.hand(table.to_move());
    SlotSet::matching(hand.len(), |index| table.possible(hand[index]).is_subset(cards))
}

impl Behaviour {
    #[inline]
    fn count(&mut self, counter: Counter, happened: bool) {
        self[counter] += u64::from(happened);
    }

    /// `action` is legal for `view`.
    #[inline]
    pub(super) fn add(&mut self, watcher: &Watcher, view: &View, action: Move) {
        let (seat, playable) = (view.seat(), proved(view, view.playable()));
        self.count(Counter::Moves, true);
        self.count(Counter::TurnsWithToken, view.clue_tokens() > 0);
        self.count(Counter::ProvedPlays, !playable.is_empty());
        if let Some(previous) = watcher.previous {
            let is_for_another = matches!(previous, Move::Clue { to, .. } if usize::from(to) != seat);
            self.responses[if is_for_another { OTHER } else { class(previous) }][class(action)] += 1;
        }
        if let Some(clue) = watcher.fresh_clues[seat].filter(|_| playable.is_empty()) {
            self.add_response(clue, action);
        }
        match action {
            Move::Play(index) => self.add_play(view, index.into(), playable),
            Move::Discard(index) => {
                self.count(Counter::ProvedPlaysPassed, !playable.is_empty());
                self.add_discard(view, index.into());
            }
            Move::Clue { to, clue } => self.add_clue(view, to.into(), clue),
            Move::PlayDeck => {}
        }
    }

    fn add_response(&mut self, FreshClue { clue, touched, new }: FreshClue, action: Move) {
        let chosen = if let Move::Play(index) = action { Some(usize::from(index)) } else { None };
        let obeys = chosen.is_some_and(|index| touched.contains(index));
        let [open, obeyed] = match clue {
            Clue::Colour(_) => [Counter::OpenColours, Counter::ColoursObeyed],
            Clue::Rank(_) => [Counter::OpenRanks, Counter::RanksObeyed],
        };
        self.count(open, true);
        self.count(obeyed, obeys);
        if new.len() > 1 && chosen.is_some_and(|index| new.contains(index)) {
            self.count(Counter::Choices, true);
            self.count(Counter::NewestChosen, chosen == new.newest());
            self.count(Counter::OldestChosen, chosen == new.oldest());
        }
    }

    fn add_play(&mut self, view: &View, index: usize, playable: SlotSet) {
        let id = view.own_hand()[index];
        let possible = view.possible(id);
        let first_suit = possible.iter().next().map_or(CardSet::EMPTY, |card| CardSet::of_suit(card.suit()));
        self.count(Counter::Plays, true);
        self.count(Counter::FactsPlayed, possible.is_subset(first_suit));
        self.count(Counter::FactsPlayed, possible.rank_bits().is_power_of_two());
        self.count(Counter::BlindPlays, !view.is_touched(id) && !playable.contains(index));
    }

    fn add_discard(&mut self, view: &View, index: usize) {
        if proved(view, view.trash()).is_empty() {
            let unclued = SlotSet::all(view.own_hand().len()) - view.touched(view.seat());
            self.count(Counter::FreeDiscards, true);
            self.count(Counter::OfOldest, index == 0);
            self.count(Counter::OfChop, Some(index) == unclued.oldest());
            self.count(Counter::OfNewestUnclued, Some(index) == unclued.newest());
            self.count(Counter::OfClued, !unclued.contains(index));
        }
    }

    fn add_clue(&mut self, view: &View, to: usize, clue: Clue) {
        let (fitting, mut is_news, mut touched) = (view.variant().touched_by(clue), false, CardSet::EMPTY);
        for (id, card) in view.cards(to) {
            is_news |= !view.possible(id).is_subset(fitting.or_complement(fitting.contains(card)));
            touched |= CardSet::of(card) & fitting;
        }
        self.count(Counter::Clues, true);
        self.count(Counter::IdleClues, !is_news);
        self.count(Counter::CluesWithoutPlay, !touched.intersects(view.playable()));
    }

    pub(super) fn merge(&mut self, other: &Behaviour) {
        add_up(&mut self.counts, &other.counts);
        add_up(self.responses.as_flattened_mut(), other.responses.as_flattened());
    }

    pub fn moves(&self) -> u64 {
        self[Counter::Moves]
    }

    /// The share of its turns with a token on which it gives a clue.
    pub fn communicativeness(&self) -> Option<f64> {
        ratio(self[Counter::Clues], self[Counter::TurnsWithToken])
    }

    /// How much of the colour and the rank of a card that it plays its clues had settled, from 0 to 1.
    pub fn information_per_play(&self) -> Option<f64> {
        ratio(self[Counter::FactsPlayed], 2 * self[Counter::Plays])
    }

    /// `None` if there are too few cases to go by.
    pub(super) fn share(&self, part: Counter, whole: Counter) -> Option<f64> {
        ratio(self[part], self[whole]).filter(|_| self[whole] >= FEWEST_CASES)
    }

    pub fn responses(&self, rules: &Rules) -> Responses {
        let slots = || 0..rules.hand_size;
        let clues = rules.variant.clues().map(|clue| Move::Clue { to: 0, clue });
        let moves = Vec::from_iter(slots().map(Move::Discard).chain(slots().map(Move::Play)).chain(clues));
        let label = |&action: &Move| match action {
            Move::Clue { clue, .. } => (format!("clue {}", clue.text(rules.variant)), class(action)),
            _ => (action.text(rules.variant), class(action)),
        };
        let with = |extra: Option<&str>| -> (Vec<String>, Vec<usize>) {
            moves.iter().map(label).chain(extra.map(|text| (text.to_owned(), OTHER))).unzip()
        };
        let other = if rules.players > 2 { Some("clue to another") } else { rules.deck_plays.then_some("play deck") };
        let ((previous, rows), (moves, columns)) = (with(other), with(rules.deck_plays.then_some("play deck")));
        let counts = rows.iter().map(|&row| columns.iter().map(|&column| self.responses[row][column]).collect());
        Responses { previous, moves, counts: counts.collect() }
    }

    /// How it seems to read clues and choose discards, in sentences.
    pub fn habits(&self) -> Vec<String> {
        [self.way_with_clues(), self.way_to_choose(), self.way_to_gamble(), self.way_to_discard()]
            .into_iter()
            .flatten()
            .collect()
    }

    fn way_with_clues(&self) -> Option<String> {
        let colours = self.share(Counter::ColoursObeyed, Counter::OpenColours);
        let ranks = self.share(Counter::RanksObeyed, Counter::OpenRanks);
        let is_order = |share: Option<f64>| share.map(|share| share >= 0.5);
        let reading = match (is_order(colours), is_order(ranks)) {
            (None, None) => return None,
            _ if self.share(Counter::BlindPlays, Counter::Plays) >= Some(0.5) => "plays with or without a clue",
            _ if colours.into_iter().chain(ranks).all(|share| share <= RARE) => "takes clues literally",
            (Some(true), Some(true)) => "takes any clue as an order to play",
            (Some(true), _) => "takes a colour clue as an order to play",
            (_, Some(true)) => "takes a rank clue as an order to play",
            _ => "takes some clues as orders to play",
        };
        let shares = [(colours, "colour"), (ranks, "rank")];
        let shares =
            shares.into_iter().filter_map(|(share, kind)| Some(format!("{} of {kind} clues", percent(share?))));
        let shares = Vec::from_iter(shares).join(" and ");
        Some(format!("It {reading}: when no play is proved, it plays a touched card straight after {shares}."))
    }

    fn way_to_choose(&self) -> Option<String> {
        let (newest, oldest) = (
            self.share(Counter::NewestChosen, Counter::Choices)?,
            self.share(Counter::OldestChosen, Counter::Choices)?,
        );
        let obeyed = ratio(
            self[Counter::ColoursObeyed] + self[Counter::RanksObeyed],
            self[Counter::OpenColours] + self[Counter::OpenRanks],
        )?;
        let (newest, oldest) = (percent(newest), percent(oldest));
        (obeyed > RARE).then(|| {
            format!(
                "Of several newly touched cards, it plays the newest {newest} of the time, and the oldest {oldest}."
            )
        })
    }

    fn way_to_gamble(&self) -> Option<String> {
        let blind = self.share(Counter::BlindPlays, Counter::Plays).filter(|&share| share > RARE / 3.0)?;
        Some(format!("{} of its plays are of a card that no clue touched.", percent(blind)))
    }

    fn way_to_discard(&self) -> Option<String> {
        let share = |part| self.share(part, Counter::FreeDiscards);
        let ways = [
            (share(Counter::OfNewestUnclued)?, "its newest unclued card"),
            (share(Counter::OfOldest)?, "its oldest card"),
            (share(Counter::OfChop)?, "its oldest unclued card"),
        ];
        let (most, card) = ways.into_iter().max_by(|one, other| one.0.total_cmp(&other.0))?;
        let way = if most >= HABIT { format!("{card} ({})", percent(most)) } else { "no fixed slot".to_owned() };
        Some(format!(
            "With no proved trash, it discards {way}; {} of those cards are clued.",
            percent(share(Counter::OfClued)?)
        ))
    }
}
