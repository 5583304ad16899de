//! How likely a partner's move is under a model.
//!
//! The likelihoods are graded. Another truthful clue than the model's own is weak evidence against it, while a lie, or
//! a play that it would never make, is strong. None is 0, since any partner may slip.

use strum::{EnumCount, VariantArray};

use super::habits::{CountedHand, DiscardHabit, DiscardOdds, GambleHabit, GambleOdds};
use super::model::{ClueStyle, PartnerModel};
use super::own_hand::{CardEvidence, HandEvidence};
use crate::agent::rules::family::{Habits, Order, Preference};
use crate::agent::rules::{ClueFacts, ClueReading, DiscardRule, HandFacts, Marks, Stall, known_rank, known_suit};
use crate::game::{CardSet, Event, MAX_PLAYERS, Move, Outcome, SlotSet, SplitMix, View};
use crate::knowledge::Copies;

/// One particular clue, given by a slip.
const STRAY_CLUE: f32 = 0.004;
/// One particular discard or play, likewise.
const STRAY_DISCARD: f32 = 0.012;
const STRAY_PLAY: f32 = 0.001;
/// A warning that is due, and is not given.
const MISSED_WARNING: f32 = 0.08;
/// How many clues a seat can usually be given.
const CLUES_A_HAND: f32 = 7.0;

/// What a partner has shown under one model, besides what it has said about the own hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShownHabits {
    pub discards: DiscardOdds,
    pub gambles: GambleOdds,
    /// The turns on which it had a card to play and a token, and those of them on which it clued.
    chances_to_defer: u8,
    deferred: u8,
}

impl ShownHabits {
    pub fn new(model: &PartnerModel) -> ShownHabits {
        ShownHabits { discards: model.discards, gambles: model.gambles, chances_to_defer: 0, deferred: 0 }
    }

    /// A setting of the family with this reading, and habits drawn by their odds.
    pub fn draw(&self, reading: ClueReading, rng: &mut SplitMix) -> Habits {
        Habits {
            reading,
            discard: reading.warnings.unwrap_or_else(|| self.discards.draw(rng).rule()),
            gamble: self.gambles.draw(rng).rule(),
            order: if self.defers() > 0.3 { Order::Clue } else { Order::Play },
            preference: Preference::VARIANTS[rng.below(Preference::VARIANTS.len())],
        }
    }

    /// How likely it is to give a clue before a play of its own.
    #[inline]
    pub fn defers(&self) -> f32 {
        0.6 * (f32::from(self.deferred) + 0.2) / (f32::from(self.chances_to_defer) * 0.6 + 1.2)
    }
}

/// A move's likelihood: a plain factor, times what depends on the own hand.
#[derive(Clone, Copy)]
pub struct MoveLikelihood {
    pub factor: f32,
    pub hand: HandEvidence,
    pub card: Option<CardEvidence>,
}

/// A move, with all that every model needs to know about it.
pub struct ObservedMove<'a> {
    /// The reader's view before the move.
    view: &'a View<'a>,
    event: &'a Event,
    pub hands: [HandFacts; MAX_PLAYERS],
    pub clue: Option<(usize, ClueFacts)>,
    counted: CountedHand,
    /// By seat, the cards in sight that are playable.
    playable: [SlotSet; MAX_PLAYERS],
    /// The touched cards to which the clue adds anything, and those of them that a classic agent would tell this way.
    narrowed: SlotSet,
    classic_news: SlotSet,
    /// For each habit, how likely it is to gamble now, and to make this play as a gamble.
    gambles: [f32; GambleHabit::COUNT],
    this_gamble: [f32; GambleHabit::COUNT],
}

/// The copies that `seat` cannot see, as far as the seat of `view` can tell.
#[inline]
pub fn unseen_by(view: &View, seat: usize) -> Copies {
    let mut unseen = Copies::new(view.all_left());
    view.others(seat).flat_map(|other| view.cards(other)).for_each(|(_, card)| unseen.remove(card));
    unseen
}

impl<'a> ObservedMove<'a> {
    pub fn new(view: &'a View<'a>, event: &'a Event) -> ObservedMove<'a> {
        let (mut hands, mut playable) = ([HandFacts::default(); MAX_PLAYERS], [SlotSet::EMPTY; MAX_PLAYERS]);
        for seat in 0..view.players() {
            hands[seat] = HandFacts::new(view, seat);
            for (index, (_, card)) in view.cards(seat).enumerate() {
                playable[seat] |= SlotSet::of(index).only_if(view.playable().contains(card));
            }
        }
        let counted = CountedHand::new(&hands[event.seat], unseen_by(view, event.seat), view);
        let (mut clue_facts, mut narrowed, mut classic_news) = (None, SlotSet::EMPTY, SlotSet::EMPTY);
        if let Outcome::Clued { to, clue, touched } = event.outcome {
            let facts = ClueFacts::new(view, &hands[to], to, clue, touched);
            let possible = |index: usize| view.possible(view.hand(to)[index]);
            let touched_and = |test: &dyn Fn(CardSet) -> bool| {
                touched & SlotSet::matching(view.hand(to).len(), |it| test(possible(it)))
            };
            narrowed = touched_and(&|cards| !cards.is_subset(view.variant().touched_by(clue)));
            classic_news = narrowed
                & touched_and(&|cards| facts.is_rank || known_rank(cards).is_some() && known_suit(cards).is_none());
            clue_facts = Some((to, facts));
        }
        let best = counted.boldest().1;
        let odds = if let Move::Play(index) = event.action { counted.playable[usize::from(index)] } else { 0.0 };
        let rivals = counted.playable.iter().filter(|&&other| other >= odds - 0.05).count();
        let share = if odds >= best - 0.05 { 1.0 } else { 0.3 } / rivals as f32;
        ObservedMove {
            view,
            event,
            hands,
            clue: clue_facts,
            counted,
            playable,
            narrowed,
            classic_news,
            gambles: GambleHabit::chances(best, view),
            this_gamble: GambleHabit::chances(odds, view)
                .map(|chance| chance * share + STRAY_PLAY + 0.3 * odds * odds * odds * odds * odds),
        }
    }

    /// The move's likelihood under `model`, whose marks before the move are `marks`. `shown` takes the move in.
    #[inline]
    pub fn likelihood(
        &self,
        model: &PartnerModel,
        marks: &[Marks; MAX_PLAYERS],
        shown: &mut ShownHabits,
    ) -> MoveLikelihood {
        let (mover, has_token) = (self.event.seat, self.view.clue_tokens() > 0);
        let told = if model.style == ClueStyle::Unknown { Marks::default() } else { marks[mover] };
        let plays = model.reading.plays(&self.hands[mover], told) | self.counted.sure_plays;
        let defers = if has_token { shown.defers() } else { 0.0 };
        let mut result = match self.event.action {
            Move::Clue { .. } => self.of_clue(model, marks),
            Move::Discard(_) if has_token && plays.is_empty() => {
                self.of_silence(model, marks, 1.0 - model.chatter, 0.02)
            }
            _ => MoveLikelihood { factor: 1.0, hand: HandEvidence::NONE, card: None },
        };
        let is_warning = result.card.is_some();
        result.factor *= match self.event.action {
            Move::Play(index) if plays.contains(index.into()) => (1.0 - defers) / (0.5 + 0.5 * plays.len() as f32),
            Move::Play(index) if model.style == ClueStyle::Unknown && marks[mover].told.contains(index.into()) => 0.15,
            Move::Play(_) if plays.is_empty() => shown.gambles.update(&self.this_gamble),
            Move::Play(_) => 0.2 * shown.gambles.update(&self.this_gamble),
            Move::Discard(index) if plays.is_empty() => {
                self.of_no_gamble(shown) * self.of_discard(model, marks[mover], index.into(), shown)
            }
            Move::Discard(_) if model.style == ClueStyle::Unknown => 0.05,
            Move::Discard(_) => STRAY_DISCARD,
            _ if is_warning => 1.0,
            // A play clue may well come before a gamble.
            _ if plays.is_empty() => shown.gambles.update(&self.gambles.map(|chance| 1.0 - 0.6 * chance)),
            _ => defers,
        };
        if has_token && !plays.is_empty() && !is_warning {
            shown.chances_to_defer = shown.chances_to_defer.saturating_add(1);
            shown.deferred = shown.deferred.saturating_add(self.clue.is_some().into());
        }
        if has_token && !is_warning {
            self.add_missed_warning(model, marks, &mut result);
        }
        result
    }

    #[inline]
    fn of_no_gamble(&self, shown: &mut ShownHabits) -> f32 {
        shown.gambles.update(&self.gambles.map(|chance| 1.0 - chance))
    }

    #[inline]
    fn of_discard(&self, model: &PartnerModel, marks: Marks, index: usize, shown: &mut ShownHabits) -> f32 {
        let (hand, trash) = (&self.hands[self.event.seat], self.counted.sure_trash);
        if trash.contains(index) {
            return 0.85 / trash.len() as f32;
        }
        let mut choices = self.counted.discards;
        if let Some(rule) = model.reading.warnings {
            choices[DiscardHabit::from(rule) as usize] = rule.choose(hand, marks).map_or(hand.all, SlotSet::of);
        }
        let by_habit = |habit: usize| {
            // The odds of trash depend on cards that the partner sees and we do not.
            let counts = DiscardHabit::VARIANTS[habit].rule() == DiscardRule::Trash;
            let (sure, cards) = (if counts { 0.7 } else { 0.9 }, choices[habit]);
            sure * f32::from(cards.contains(index)) / cards.len().max(1) as f32 + (1.0 - sure) / hand.all.len() as f32
        };
        shown.discards.update(&std::array::from_fn(by_habit)) * if trash.is_empty() { 1.0 } else { 0.15 }
    }

    /// The cards of `seat` that the mover could still bring to be played.
    #[inline]
    fn tellable(&self, model: &PartnerModel, marks: &[Marks; MAX_PLAYERS], seat: usize) -> SlotSet {
        self.hands[seat].maybe_playable - model.reading.plays(&self.hands[seat], marks[seat])
    }

    /// A move that has the likelihood `quiet` if the mover sees nothing worth telling.
    #[inline]
    fn of_silence(&self, model: &PartnerModel, marks: &[Marks; MAX_PLAYERS], quiet: f32, slip: f32) -> MoveLikelihood {
        let (own, thirds) = (self.view.seat(), self.view.others(self.event.seat).filter(|&it| it != self.view.seat()));
        let passed_over = thirds.flat_map(|seat| (self.playable[seat] & self.tellable(model, marks, seat)).iter());
        // Its copy may be on its way in a hand that the mover sees, so a card in sight counts for less.
        let quiet = passed_over.fold(quiet, |quiet, _| quiet * (1.0 - 0.75 * model.eagerness));
        let eagerness = if self.view.players() > 2 { 0.85 * model.eagerness } else { model.eagerness };
        let hand =
            HandEvidence { tellable: self.tellable(model, marks, own), eagerness, quiet, slip, ..HandEvidence::NONE };
        MoveLikelihood { factor: 1.0, hand, card: None }
    }

    #[inline]
    fn of_clue(&self, model: &PartnerModel, marks: &[Marks; MAX_PLAYERS]) -> MoveLikelihood {
        let Some((to, clue)) = &self.clue else { return self.of_silence(model, marks, 0.0, 1.0) };
        let (reading, before, receivers) = (&model.reading, &self.hands[*to], (self.view.players() - 1) as f32);
        let endangered = reading.endangered(before, marks[*to]);
        let after = reading.read(before, marks[*to], endangered, clue);
        let new_plays = reading.plays(&clue.after, after) - reading.plays(before, marks[*to]);
        let (must_clue, stalls_on_oldest) = (!self.view.may_discard(), reading.stall == Stall::Oldest);
        if let Some(index) = endangered.filter(|&it| (after.warned - marks[*to].warned).contains(it)) {
            let mut warning = MoveLikelihood { factor: 1.0, hand: HandEvidence::NONE, card: None };
            let outside = if must_clue { 0.1 } else { 2.0 * STRAY_CLUE };
            self.add_card(*to, CardEvidence { index, cards: self.last_copies(), inside: 0.85, outside }, &mut warning);
            // A warning in sight has no evidence on the own hand, but must still be known for a warning.
            warning.card.get_or_insert(CardEvidence { index: 0, cards: CardSet::EMPTY, inside: 1.0, outside: 1.0 });
            return warning;
        }
        let idle = match model.style {
            ClueStyle::Signals if must_clue && stalls_on_oldest => {
                if clue.may_be_stall {
                    0.9
                } else {
                    0.0
                }
            }
            ClueStyle::Signals if must_clue && !(new_plays - clue.after.playable).is_empty() => 0.01,
            ClueStyle::Signals if must_clue => 0.25 / receivers,
            _ if must_clue => 1.0 / (CLUES_A_HAND * receivers),
            _ => model.chatter / (CLUES_A_HAND * receivers),
        };
        let mut result = self.of_silence(model, marks, idle, STRAY_CLUE / receivers);
        let tellable = clue.after.maybe_playable - before.playable;
        let (all, any, hit) = match model.style {
            ClueStyle::Signals if !new_plays.is_empty() => {
                // A bot that has fewer true clues to choose from is likelier to give this one.
                (new_plays - clue.after.playable, None, 0.95 - 0.5 * model.eagerness)
            }
            ClueStyle::Signals if reading.has_plain_clues() => (SlotSet::EMPTY, Some(self.narrowed & tellable), 0.35),
            ClueStyle::News => (SlotSet::EMPTY, Some(self.classic_news & clue.after.maybe_playable), 0.7),
            ClueStyle::Loose => (SlotSet::EMPTY, Some(clue.touched & clue.after.maybe_playable), 0.4 * model.eagerness),
            _ => return result,
        };
        if any.is_some_and(SlotSet::is_empty) {
            return result;
        }
        let aimed = HandEvidence {
            all,
            any: any.unwrap_or_default(),
            hit: hit / (0.6 + 0.4 * receivers),
            ..HandEvidence::default()
        };
        if *to == self.view.seat() {
            result.hand = HandEvidence { all, any: aimed.any, hit: aimed.hit, ..result.hand };
        } else {
            result.hand.slip += aimed.likelihood(|index| f32::from(self.playable[*to].contains(index)));
        }
        result
    }

    /// Many bots also warn of a last copy that can no longer be played.
    #[inline]
    fn last_copies(&self) -> CardSet {
        self.view.critical() | (self.view.trash() - self.view.played())
    }

    /// A bot that gives warnings has left the next seat's discard alone, so that card is probably not critical.
    #[inline]
    fn add_missed_warning(&self, model: &PartnerModel, marks: &[Marks; MAX_PLAYERS], result: &mut MoveLikelihood) {
        let next = self.view.seat_after(self.event.seat, 1);
        let is_clued = self.clue.as_ref().is_some_and(|clue| clue.0 == next);
        if let Some(index) = model.reading.endangered(&self.hands[next], marks[next]).filter(|_| !is_clued) {
            let evidence = CardEvidence { index, cards: self.view.critical(), inside: MISSED_WARNING, outside: 1.0 };
            self.add_card(next, evidence, result);
        }
    }

    /// Evidence on a card in sight is settled at once.
    #[inline]
    fn add_card(&self, seat: usize, evidence: CardEvidence, result: &mut MoveLikelihood) {
        match self.view.card(self.view.hand(seat)[evidence.index]) {
            Some(card) => {
                result.factor *= if evidence.cards.contains(card) { evidence.inside } else { evidence.outside }
            }
            None => result.card = Some(evidence),
        }
    }
}
