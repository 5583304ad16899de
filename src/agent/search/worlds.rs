//! The worlds that the searching seat considers possible, and how well each explains its partners' moves.

use std::borrow::Cow;
use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::Scenario;
use super::params::SearchParams;
use crate::agent::cards::prefer;
use crate::agent::identities::PerIdentity;
use crate::agent::lineup::Policies;
use crate::agent::partners::index_at;
use crate::agent::{History, Policy};
use crate::game::{Card, CardId, CardSet, MAX_CARDS, MAX_HAND, Move, SplitMix, State, View};
use crate::knowledge::{Copies, Masks, clue_masks, fill, narrow};

/// A partner's move, with its policy and the state as they stood before.
struct PastMove {
    policy: Box<dyn Policy>,
    state: State,
    action: Move,
    /// The move's likelihood under the hands that explain it best.
    best_likelihood: f64,
}

pub struct Worlds<'a> {
    params: &'static SearchParams,
    /// The turn at which a game is judged, unless it is played out.
    pub horizon: Option<usize>,
    /// The work of one simulated move, and of [`Worlds::policies_in`].
    pub work_of_a_move: u64,
    pub setup: u64,
    policies: Policies,
    history: &'a History,
    /// The present, with the own hand and the deck unseen.
    state: State,
    own_ids: &'a [CardId],
    masks: Masks,
    weights: Option<[PerIdentity; MAX_HAND]>,
    unseen: Copies,
    /// Every unseen physical card.
    pool: ArrayVec<Card, MAX_CARDS>,
    /// For each own card, the places in `pool` that it may be.
    fitting: ArrayVec<ArrayVec<u8, MAX_CARDS>, MAX_HAND>,
    /// Newest first.
    evidence: Vec<PastMove>,
}

impl<'a> Worlds<'a> {
    /// `is_told` says which seats' policies are certain.
    pub fn new(
        scenario: Scenario,
        is_told: &dyn Fn(usize) -> bool,
        view: &View<'a>,
        history: &'a History,
        mut rng: SplitMix,
    ) -> Worlds<'a> {
        let (params, horizon) = (scenario.params(), scenario.length(view).map(|length| view.turn() + length));
        let (work_of_a_move, setup) = (scenario.work_of_a_move(view), scenario.setup(view));
        let Scenario { policies, hand_weights: weights, is_guess, .. } = scenario;
        let (unseen, known) = (Copies::new(&view.unseen()), clue_masks(view, view.seat()));
        let believed = |(index, &known)| prefer(known, policies.of(view.seat()).guide().announced(view, index));
        let mut masks: Masks = known.iter().enumerate().map(believed).collect();
        // The last move is all that is searched beside an unknown partner, and it must not rest on a belief.
        let on_knowledge = is_guess && view.turns_left() == Some(1);
        if on_knowledge || !narrow(&mut masks, unseen) {
            masks = known;
        }
        let pool: ArrayVec<Card, MAX_CARDS> =
            unseen.cards().iter().flat_map(|card| std::iter::repeat_n(card, unseen.of(card) as usize)).collect();
        let places =
            |mask: &CardSet| (0..pool.len() as u8).filter(|&place| mask.contains(pool[usize::from(place)])).collect();
        let mut worlds = Worlds {
            evidence: if is_guess || params.moves_as_evidence == 0 {
                Vec::new()
            } else {
                last_moves(&policies, is_told, view, history, params.moves_as_evidence)
            },
            weights,
            state: view.to_state(),
            own_ids: view.own_hand(),
            fitting: masks.iter().map(places).collect(),
            params,
            horizon,
            work_of_a_move,
            setup,
            policies,
            history,
            masks,
            unseen,
            pool,
        };
        // A move that is random in every world, such as a coin toss between two clues, is no evidence against any.
        let pilots: Vec<_> = (0..params.pilot_hands).map(|_| worlds.draw_hand(&mut rng)).collect();
        for past in &mut worlds.evidence {
            let likelihoods = pilots.iter().map(|hand| past.likelihood(view.own_hand(), hand));
            past.best_likelihood = likelihoods.filter(|&likelihood| likelihood > 0.0).reduce(f64::max).unwrap_or(1.0);
        }
        worlds
    }

    /// The policies as they would stand now, had the game been played in `world`. Its deck plays no part.
    pub fn policies_in(&self, world: &State) -> Cow<'_, Policies> {
        let mut policies = Cow::Borrowed(&self.policies);
        for seat in world.table().others(world.table().to_move()) {
            if matches!(&self.policies, Policies::BySeat(all) if all[seat].guide().remembers_hands())
                && let Policies::BySeat(all) = policies.to_mut()
            {
                self.history.replay_in(world, seat).feed(&mut *all[seat]);
            }
        }
        policies
    }

    /// For each recent move of a partner, newest first, from 0 to 1, how well the own hand `hand` explains it.
    fn fits<'b>(&'b self, hand: &'b [Card]) -> impl Iterator<Item = f64> + 'b {
        let fit = move |past: &PastMove| past.likelihood(self.own_ids, hand) / past.best_likelihood;
        self.evidence.iter().map(move |past| fit(past).clamp(self.params.stray_chance, 1.0))
    }

    /// Draws an own hand. `work` counts the moves that were simulated to weigh it.
    pub fn sample_hand(&self, rng: &mut SplitMix, work: &mut u64) -> ArrayVec<Card, MAX_HAND> {
        let mut best = (0, ArrayVec::new());
        for _ in 0..self.params.most_hands {
            let hand = self.draw_hand(rng);
            let passed = self.fits(&hand).take_while(|&fit| fit == 1.0 || rng.unit() < fit).count();
            *work += self.evidence.len().min(passed + 1) as u64;
            if passed >= best.0 {
                best = (passed, hand);
            }
            if passed == self.evidence.len() {
                break;
            }
        }
        best.1
    }

    /// A world with this own hand, and the other unseen cards shuffled.
    pub fn deal(&self, hand: &[Card], rng: &mut SplitMix) -> State {
        let mut deck = self.pool.clone();
        for card in hand {
            if let Some(place) = deck.iter().position(|other| other == card) {
                deck.swap_remove(place);
            }
        }
        rng.shuffle(&mut deck);
        self.world(hand.iter().copied().chain(deck))
    }

    /// Every deal of physical cards that fits the masks is equally likely, or as likely as its weights say.
    fn draw_hand(&self, rng: &mut SplitMix) -> ArrayVec<Card, MAX_HAND> {
        for _ in 0..self.params.most_clashes {
            let mut taken = 0u64;
            let draw = |(index, places): (usize, &ArrayVec<u8, MAX_CARDS>)| {
                let place = *places.get(match &self.weights {
                    Some(weights) => self.draw_place(places, &weights[index], rng),
                    None => rng.below(places.len().max(1)),
                })?;
                let clash = taken >> place & 1 != 0;
                taken |= 1 << place;
                (!clash).then(|| self.pool[usize::from(place)])
            };
            if let Some(hand) = self.fitting.iter().enumerate().map(draw).collect() {
                return hand;
            }
        }
        let mut hand: ArrayVec<Card, MAX_HAND> = self.pool.iter().copied().take(self.masks.len()).collect();
        fill(&self.masks, self.unseen, &mut hand);
        hand
    }

    fn draw_place(&self, places: &[u8], weights: &PerIdentity, rng: &mut SplitMix) -> usize {
        let weights: ArrayVec<f32, MAX_CARDS> =
            places.iter().map(|&it| weights[self.pool[usize::from(it)].index()]).collect();
        index_at(&weights, weights.iter().sum::<f32>() * rng.unit() as f32)
    }

    /// The world whose own hand and then deck are `cards`.
    fn world(&self, cards: impl Iterator<Item = Card>) -> State {
        let mut state = self.state;
        let ids = self.own_ids.iter().copied().chain(state.table().drawn() as CardId..);
        ids.zip(cards).for_each(|(id, card)| state.suppose(id, card));
        state
    }

    /// Every order of the own hand and the deck with its weight, unless there are more than `most`.
    pub fn orders(&self, most: usize) -> Option<Vec<(Vec<Card>, f64)>> {
        let mut orders = vec![(Vec::new(), self.unseen, 1.0)];
        for place in 0..self.pool.len() {
            let mut longer = Vec::new();
            for (cards, left, weight) in &orders {
                for card in self.masks.get(place).map_or(left.cards(), |&mask| mask & left.cards()).iter() {
                    let mut rest = *left;
                    rest.remove(card);
                    longer.push(([&cards[..], &[card]].concat(), rest, weight * f64::from(left.of(card))));
                }
                if longer.len() > most {
                    return None;
                }
            }
            orders = longer;
        }
        Some(orders.into_iter().map(|(cards, _, weight)| (cards, weight)).collect())
    }

    /// The world of one of the [`Worlds::orders`], and how much of its weight the partners' moves leave it.
    pub fn weigh(&self, cards: &[Card]) -> (State, f64) {
        let weights = self.weights.iter().flatten().zip(&cards[..self.own_ids.len()]);
        let weight: f64 = weights.map(|(weights, card)| f64::from(weights[card.index()])).product();
        (self.world(cards.iter().copied()), weight * self.fits(cards).product::<f64>())
    }

    pub fn evidence(&self) -> usize {
        self.evidence.len()
    }
}

impl PastMove {
    fn likelihood(&self, own_ids: &[CardId], hand: &[Card]) -> f64 {
        let mut state = self.state;
        own_ids.iter().zip(hand).for_each(|(&id, &card)| state.suppose(id, card));
        self.policy.distribution(&state.view(state.table().to_move())).chance(self.action)
    }
}

/// The last `count` moves of partners, newest first, of those whose policies are certain and need no hand to follow.
fn last_moves(
    policies: &Policies,
    is_told: &dyn Fn(usize) -> bool,
    view: &View,
    history: &History,
    count: usize,
) -> Vec<PastMove> {
    // Each policy that stands for partners, and the seat through whose eyes it follows.
    let followers: Vec<(usize, Box<dyn Policy>)> = match policies {
        Policies::Shared(policy) => vec![(view.seat(), policy.clone())],
        Policies::BySeat(all) => {
            let seats = view.others(view.seat()).filter(|&seat| is_told(seat) && !all[seat].guide().remembers_hands());
            seats.map(|seat| (seat, all[seat].clone())).collect()
        }
    };
    let events = history.events();
    let by_partners = (0..events.len()).rev().filter(|&index| events[index].seat != view.seat());
    let first = by_partners.take(count).last().unwrap_or(0);
    let mut moves = Vec::new();
    for (seat, mut policy) in followers {
        let mut replay = history.replay_in(&view.to_state(), seat);
        policy.start(&replay.view());
        let stands_for = |mover| mover != view.seat() && [view.seat(), mover].contains(&seat);
        for (index, event) in events.iter().enumerate().skip(first).filter(|(_, event)| stands_for(event.seat)) {
            replay.until(index, |event, view| policy.observe(event, view));
            let (policy, state) = (policy.clone(), *replay.state());
            moves.push(PastMove { policy, state, action: event.action, best_likelihood: 1.0 });
        }
    }
    moves.sort_by_cached_key(|past| Reverse(past.state.table().turn()));
    moves
}
