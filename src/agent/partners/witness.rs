//! Turns partners' moves into evidence: what each did, and how far that was from what the notes foretold.

use arrayvec::ArrayVec;

use crate::agent::conventions::learnt::{CardFeatures, HandReading, HandWorkings, LAYOUT, Step, set_bits};
use crate::agent::identities::{PerIdentity, dot, indicator};
use crate::agent::scoring::Feature;
use crate::game::{CardId, CardSet, Event, MAX_HAND, MAX_PLAYERS, Move, View};

/// The kinds of evidence: any move, a card that was played or not, one that was discarded or not, a play that was put
/// off for a clue, one that was all but ruled out, and then what a card turned out to be after a clue, for each of the [`CLASSES`].
pub const KINDS: usize = FIRST_CLASS + CLASSES;
const MOVE: usize = 0;
const PLAY: usize = 1;
const DISCARD: usize = 2;
const DELAY: usize = 3;
const SHOCK: usize = 4;
const FIRST_CLASS: usize = 5;
/// Playable, trash, next after playable, and critical but not playable.
const CLASSES: usize = 4;

/// A smaller surprise is no evidence.
const LEAST_WEIGHT: f32 = 0.04;
/// A play below this chance is evidence of its own kind, which grows with the logarithm, up to a bound.
const SHOCKING: f32 = 0.25;
const MOST_SHOCK: f32 = 3.0;
const MOST_CLAIMS: usize = 24;

/// One piece of evidence on a partner.
#[derive(Clone)]
pub struct TraitEvidence {
    pub partner: usize,
    pub kind: usize,
    /// What happened, as 0 or 1, less the chance that it was given.
    pub weight: f32,
    /// What the reader was shown of the card or the move.
    pub features: CardFeatures,
}

/// What a partner's clue seemed to say of a card, kept until the card is seen.
#[derive(Clone)]
struct ClueClaim {
    id: CardId,
    giver: usize,
    features: CardFeatures,
    odds: PerIdentity,
    classes: [CardSet; CLASSES],
    /// The identities that were open when it was last judged.
    open: CardSet,
}

impl ClueClaim {
    fn chances(&self, open: CardSet) -> [f32; CLASSES] {
        let total = dot(&self.odds, &indicator(open)).max(f32::MIN_POSITIVE);
        self.classes.map(|class| dot(&self.odds, &indicator(class & open)) / total)
    }
}

/// A partner's hand, as it was read when the partner had last been told something.
#[derive(Clone, Default)]
struct WatchedHand {
    shared: CardFeatures,
    cards: [CardFeatures; MAX_HAND],
    /// Whether it has had a clue since its last move.
    is_told: bool,
}

#[derive(Clone, Default)]
pub struct Witness {
    hands: [WatchedHand; MAX_PLAYERS],
    claims: ArrayVec<ClueClaim, MOST_CLAIMS>,
}

fn tell(found: &mut impl FnMut(TraitEvidence), partner: usize, kind: usize, weight: f32, features: &CardFeatures) {
    if weight.abs() > LEAST_WEIGHT {
        found(TraitEvidence { partner, kind, weight, features: features.clone() });
    }
}

/// A card's features, and after those of the reader, its roles.
fn with_roles(workings: &HandWorkings, index: usize) -> CardFeatures {
    let mut features = workings.features[index].clone();
    features.extend(set_bits(workings.roles[index]).map(|role| (LAYOUT.count + role) as Feature));
    features
}

impl Witness {
    /// Holds a partner's move against the notes on its `hand`, as they stood before.
    pub fn judge_move(&self, event: &Event, hand: &HandReading, found: &mut impl FnMut(TraitEvidence)) {
        let (watched, mut total) = (&self.hands[event.seat], 0.0);
        let kind = if matches!(event.action, Move::Clue { .. }) { DELAY } else { PLAY };
        for (index, (card, features)) in (0..).zip(hand.iter().zip(&watched.cards)) {
            let surprise = f32::from(event.action == Move::Play(index)) - card.next_play;
            tell(found, event.seat, kind, surprise, features);
            total += surprise;
            if event.action == Move::Play(index) && card.next_play < SHOCKING {
                tell(found, event.seat, SHOCK, libm::logf(SHOCKING / card.next_play).min(MOST_SHOCK), features);
            }
            if let Move::Discard(gone) = event.action {
                tell(found, event.seat, DISCARD, f32::from(gone == index) - card.chop, features);
            }
        }
        tell(found, event.seat, kind, total, &watched.shared);
    }

    /// Follows the reader over one hand.
    pub fn watch(
        &mut self,
        own_seat: usize,
        (step, hand, workings): (&Step, &HandReading, &HandWorkings),
        found: &mut impl FnMut(TraitEvidence),
    ) {
        let (watched, is_own_move) = (&mut self.hands[step.holder], step.mover == Some(step.holder));
        if step.holder != own_seat && (step.clue.is_some() || is_own_move || !watched.is_told) {
            (watched.shared, watched.is_told) = (workings.shared.clone(), step.clue.is_some());
            (0..hand.len()).for_each(|index| watched.cards[index] = with_roles(workings, index));
        }
        let Some(giver) = step.mover.filter(|&mover| mover != own_seat) else { return };
        if step.clue.is_some() || is_own_move && step.shown.is_some() {
            tell(found, giver, MOVE, 1.0, &workings.shared);
        }
        let Some((_, touched)) = step.clue else { return };
        let (before, ids) = (&step.tables.classes, step.tables.now.hand(step.holder));
        let classes = [before[1] | before[2], before[0], before[3] | before[4], before[4] | before[6]];
        for (index, card) in hand.iter().enumerate() {
            let features = with_roles(workings, index);
            tell(found, giver, MOVE, f32::from(touched.contains(index)), &features);
            if self.claims.is_full() {
                self.claims.remove(0);
            }
            let odds = std::array::from_fn(|it| card.weights[it] * step.tables.left[it]);
            let (id, open) = (ids[index], step.allowed(index));
            self.claims.push(ClueClaim { id, giver, features, odds, classes, open });
        }
    }

    /// Holds each claim against what the seat now knows of its card.
    pub fn judge_claims(&mut self, view: &View, found: &mut impl FnMut(TraitEvidence)) {
        self.claims.retain(|claim| {
            let open = view.card(claim.id).map_or(view.possible(claim.id), CardSet::of);
            if open != claim.open {
                for (class, (now, was)) in claim.chances(open).into_iter().zip(claim.chances(claim.open)).enumerate() {
                    tell(found, claim.giver, FIRST_CLASS + class, now - was, &claim.features);
                }
                claim.open = open;
            }
            open.single().is_none()
        });
    }
}
