//! The odds that each partner keeps conventions of ours. Each set of conventions says how well a move fits it, and what
//! that is worth as evidence is fitted to games.

use std::sync::{Arc, LazyLock};

use arrayvec::ArrayVec;

use super::OwnKindMove;
use super::h_group::{HGroupMove, HGroupReading};
use super::habits::ANSWERS;
use super::impression::{BySeat, Impression};
use super::own_kind::FITS;
use crate::agent::AgentSpec;
use crate::agent::conventions::learnt::{GRADES, bits, grade};
use crate::agent::scoring::float::{FloatNetwork, softmax};
use crate::agent::scoring::{Feature, FeatureLayout, features, read_weights};
use crate::game::{CardSet, Clue, Event, Move, Outcome, SlotSet, View};

/// What the evidence on another partner counts for, since a table's partners are mostly alike.
const ALIKE: f32 = 0.6;
/// A table of two, or of more.
const TABLES: usize = 2;

features! {
    after FeatureLayout::EMPTY;
    /// What the partner's traits say of it now.
    TRAITS[TABLES, GRADES];
    /// By whether the mover had a play, and whether the deck is running out.
    SIGNAL[TABLES * 4, 16];
    MISPLAY[TABLES, 1];
    /// Many moves that conventions allow are still ones that our networks seldom make.
    STYLE[TABLES * 6, 16];
    /// An own card turned out to be what the H-Group conventions made of it, or not.
    OWN_CARD[TABLES, 2];
    /// For a play, a discard and a clue. The best fit is split by how many hands it took.
    NATURAL_FIT[3, FITS + 3];
    /// The natural conventions are first broken by a partner's move, or by an own card.
    BREACH[2, 1];
}

/// How a partner plays. The order is that of the weights' columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// By the conventions of `epistemic` at a table of two.
    Natural,
    HGroup,
    Stranger,
}

/// By [`Kind`].
pub type KindOdds = [f32; 3];

impl Kind {
    pub fn of(spec: &AgentSpec, players: usize) -> Kind {
        match spec.info().name {
            "epistemic" if spec.option("reasoning") == "conventions" => Kind::own(players),
            "h-group" => Kind::HGroup,
            _ => Kind::Stranger,
        }
    }

    /// That of `epistemic` itself.
    #[inline]
    pub fn own(players: usize) -> Kind {
        if players == 2 { Kind::Natural } else { Kind::HGroup }
    }

    pub fn certain(self) -> KindOdds {
        std::array::from_fn(|kind| f32::from(kind == self as usize))
    }
}

/// The same signs weigh otherwise where the agent only advises its seat, since people stray from our own style, and in
/// variants without plain clues, where its own kind does. [`weights_for`] chooses.
pub type KinshipWeights = [FloatNetwork; 3];
pub const FILES: [&str; 3] = ["kinship.bin", "kinship-advising.bin", "kinship-variants.bin"];

pub fn weights_for(view: &View, is_advising: bool) -> usize {
    if is_advising { 1 } else { 2 * usize::from(!view.variant().is_plain_but_for_rainbows()) }
}

pub fn shipped() -> Arc<KinshipWeights> {
    static WEIGHTS: LazyLock<Arc<KinshipWeights>> = LazyLock::new(|| {
        let files = [
            include_bytes!("weights/kinship.bin"),
            include_bytes!("weights/kinship-advising.bin"),
            include_bytes!("weights/kinship-variants.bin"),
        ];
        let rows = files.map(|file| read_weights(file, LAYOUT).expect("the tests check that it fits its features"));
        Arc::new(rows.map(|rows| FloatNetwork::of_rows(&rows, LAYOUT)))
    });
    WEIGHTS.clone()
}

/// The signs that the partners have given.
#[derive(Clone, Default)]
pub struct Kinship {
    /// Each after its partner. Any more than these could change nothing.
    signs: ArrayVec<(u8, Feature), 256>,
    /// By seat.
    of_traits: BySeat<Feature>,
    /// The log odds that earlier games add.
    prior: KindOdds,
}

impl Kinship {
    pub fn new(prior: KindOdds) -> Kinship {
        Kinship { prior, ..Kinship::default() }
    }

    fn note(&mut self, partner: usize, sign: Feature) {
        _ = self.signs.try_push((partner as u8, sign));
    }

    /// Follows a move. `view` is the seat's view before it.
    pub fn observe(&mut self, event: &Event, view: &View, (reading, read): (&HGroupReading, HGroupMove)) {
        let table = table(view);
        if let Some(was_true) = read.was_true {
            self.note(view.seat_after(view.seat(), view.players() - 1), OWN_CARD.cell(table, was_true.into()));
        }
        if event.seat != view.seat() {
            let row = 4 * table + 2 * usize::from(read.had_play) + usize::from(reading.notes.is_ending());
            self.note(event.seat, SIGNAL.cell(row, read.signal as usize));
            let (sort, facts) = style(event, view);
            self.note(event.seat, STYLE.cell(6 * table + sort, bits(facts)));
            if matches!(event.outcome, Outcome::Misplayed { .. }) {
                self.note(event.seat, MISPLAY.at(table));
            }
        }
    }

    /// The same at a table of two, by the natural conventions.
    pub fn observe_natural(&mut self, seen: &OwnKindMove, impression: &Impression) {
        let (OwnKindMove { beliefs: [before, after], event, view, .. }, partner) = (seen, 1 - seen.view.seat());
        if before.is_spotless && !after.is_spotless {
            self.note(partner, BREACH.at(usize::from(event.seat == partner)));
        }
        if event.seat == partner {
            let (fit, hands) = seen.best_fit(impression.own_odds(view));
            let row = match event.action {
                Move::Play(_) | Move::PlayDeck => 0,
                Move::Discard(_) => 1,
                Move::Clue { .. } => 2,
            };
            let column = if fit == 0 { (hands.ilog2() as usize).min(3) } else { 3 + fit };
            self.note(partner, NATURAL_FIT.cell(row, column));
        }
    }

    pub fn note_traits(&mut self, view: &View, impression: &Impression) {
        for partner in impression.partners() {
            let odds = impression.fit.habits[partner].0[ANSWERS - 1];
            self.of_traits[partner] = TRAITS.cell(table(view), grade(odds));
        }
    }

    /// The features that bear on a partner, each with what it counts for.
    pub fn features(&self, partner: usize) -> impl Iterator<Item = (Feature, f32)> {
        let weighed =
            move |&(seat, sign): &(u8, Feature)| (sign, if usize::from(seat) == partner { 1.0 } else { ALIKE });
        self.signs.iter().map(weighed).chain([(self.of_traits[partner], 1.0)])
    }

    pub fn odds(&self, weights: &FloatNetwork, partner: usize, players: usize) -> KindOdds {
        let mut odds = self.prior;
        if players > 2 {
            odds[Kind::Natural as usize] = f32::MIN;
        }
        for (feature, value) in self.features(partner) {
            odds.iter_mut().zip(&weights.rows[usize::from(feature) + 1].0).for_each(|(sum, it)| *sum += value * it);
        }
        softmax(&mut odds);
        odds
    }
}

/// The sort of a partner's move, and four plain facts about it. `view` is the seat's view before it.
fn style(event: &Event, view: &View) -> (usize, [bool; 4]) {
    let (held, is_early) = (view.touched(event.seat), view.turn() <= 2 * view.players());
    let faces = |is_touched: bool| -> CardSet {
        let others = view.others(view.seat()).filter(|&seat| seat != event.seat).flat_map(|seat| view.cards(seat));
        others.filter(|&(id, _)| view.is_touched(id) == is_touched).map(|it| it.1).collect()
    };
    match (event.action, event.outcome) {
        (Move::Play(index), _) => {
            let [is_oldest, is_newest] = [held.oldest(), held.newest()].map(|end| end == Some(index.into()));
            let is_proved = view.possible(view.hand(event.seat)[usize::from(index)]).is_subset(view.playable());
            (0, [is_oldest, is_newest, is_proved, event.revealed().is_some_and(|it| it.1.rank() == 1)])
        }
        (_, Outcome::Clued { to, clue, touched }) => {
            let (new, sort) = (touched - view.touched(to), usize::from(matches!(clue, Clue::Rank(_))));
            if to == view.seat() {
                let chop = (SlotSet::all(view.hand(to).len()) - view.touched(to)).oldest();
                return (2 + sort, [new.is_empty(), new.len() > 1, new.oldest() == chop, is_early]);
            }
            let cards: CardSet = new.iter().filter_map(|index| view.face(to, index)).collect();
            let is_bad = cards.len() < new.len() || cards.intersects(view.trash() | faces(true));
            (4 + sort, [is_bad, new.len() > 1, cards.intersects(view.playable()), to == view.seat_after(event.seat, 1)])
        }
        _ => {
            let has_news = (faces(false) - faces(true)).intersects(view.playable());
            (1, [has_news, view.clue_tokens() > 0, view.clue_tokens() > 3, is_early])
        }
    }
}

fn table(view: &View) -> usize {
    usize::from(view.players() > 2)
}
