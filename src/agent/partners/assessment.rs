//! What the odds over models come to at one decision: the own hand, and a few readings that stand for each partner.

use arrayvec::ArrayVec;

use super::forecast::{Forecaster, HandForecast};
use super::habits::{DiscardOdds, GambleOdds};
use super::model::{ClueStyle, MOST_MODELS};
use super::own_hand::HandOdds;
use super::reader::PartnerReader;
use crate::agent::identities::{PerIdentity, dot};
use crate::agent::rules::{ClueReading, Focus, HandFacts, Marks};
use crate::game::{Clue, MAX_HAND, MAX_PLAYERS, View};

/// Neighbouring models are merged until they have this probability together, and the likeliest stands for them.
const LEAST_SHARE: f32 = 0.02;
const MOST_READINGS: usize = 2 * (1.0 / LEAST_SHARE) as usize + 4;

/// One way in which a partner may read clues.
#[derive(Clone, Copy)]
pub struct WeighedReading {
    pub reading: ClueReading,
    /// On the partner's own hand.
    pub marks: Marks,
    pub weight: f32,
    /// Whether it is the reading feared of a partner that fits no model, whose plays cannot be counted on.
    pub is_feared: bool,
}

/// One partner, summed over its models.
#[derive(Clone)]
pub struct PartnerPicture {
    pub readings: ArrayVec<WeighedReading, MOST_READINGS>,
    pub discards: DiscardOdds,
    pub gambles: GambleOdds,
    /// The probability that it takes clues literally, fits no model, gives warnings, or obeys blindly.
    pub literal: f32,
    pub unknown: f32,
    pub warns: f32,
    pub blind: f32,
    /// The probability of each [`Focus`].
    pub focus: [f32; 6],
    /// Means of the models' figures of these names.
    pub chatter: f32,
    pub eagerness: f32,
    pub defers: f32,
    /// For each own card, the probability that this partner expects it to be played, and to be the next discard.
    pub expects_play: [f32; MAX_HAND],
    pub guards: [f32; MAX_HAND],
}

pub struct Assessment {
    /// By seat, in turn order after the reader's.
    pub partners: ArrayVec<PartnerPicture, { MAX_PLAYERS - 1 }>,
    pub counted: HandOdds,
    /// The own hand, given the readings.
    pub believed: HandOdds,
}

impl Assessment {
    pub fn partner(&self, view: &View, seat: usize) -> &PartnerPicture {
        &self.partners[(seat + view.players() - view.seat() - 1) % view.players()]
    }

    /// What a seat will do as its hand stands, and after a clue.
    pub fn forecasts(&self, view: &View, to: usize, clue: Clue) -> [HandForecast; 2] {
        let forecaster = Forecaster::new(view, to, self.partner(view, to));
        [forecaster.as_it_stands(), forecaster.after(clue)]
    }
}

impl PartnerReader {
    /// For each own card and identity, how well it explains all partners' moves.
    pub fn hand_weights(&self, view: &View) -> [PerIdentity; MAX_HAND] {
        let mut product = [[1.0; 32]; MAX_HAND];
        for seat in view.others(view.seat()) {
            let weights = self.card_weights(seat, &self.counted, &self.odds.seats[seat]);
            product.as_flattened_mut().iter_mut().zip(weights.as_flattened()).for_each(|(all, one)| *all *= one);
        }
        product
    }

    pub fn assess(&self, view: &View) -> Assessment {
        self.assess_by(view, |seat| &self.odds.seats[seat])
    }

    /// The assessment on the supposition that no partner keeps conventions that the reader knows.
    pub fn assess_as_strangers(&self, view: &View) -> Assessment {
        let mut odds: [ArrayVec<f32, MOST_MODELS>; MAX_PLAYERS] = Default::default();
        for seat in view.others(view.seat()) {
            let is_stranger = self.models.iter().map(|it| f32::from(it.model.is_stranger()));
            odds[seat].extend(is_stranger.zip(&self.odds.seats[seat]).map(|(kept, odds)| kept * odds));
            let scale = 1.0 / odds[seat].iter().sum::<f32>().max(f32::MIN_POSITIVE);
            odds[seat].iter_mut().for_each(|odds| *odds *= scale);
        }
        self.assess_by(view, |seat| &odds[seat])
    }

    fn assess_by<'a>(&self, view: &View, odds: impl Fn(usize) -> &'a [f32]) -> Assessment {
        let (counted, own) = (self.counted, HandFacts::new(view, view.seat()));
        let mut assessment = Assessment { partners: ArrayVec::new(), counted, believed: counted };
        for seat in view.others(view.seat()) {
            assessment.partners.push(self.picture(view.seat(), &own, seat, odds(seat)));
            let weights = self.card_weights(seat, &counted, odds(seat));
            (0..counted.held).for_each(|index| assessment.believed.weigh(index, &weights[index]));
        }
        assessment
    }

    /// What one partner's moves say of each own card, averaged over its models.
    fn card_weights(&self, seat: usize, counted: &HandOdds, odds: &[f32]) -> [PerIdentity; MAX_HAND] {
        let partner = &self.partners[seat];
        let mut shares: ArrayVec<f32, MOST_MODELS> = partner.hands.iter().map(|_| 0.0).collect();
        partner.fits.iter().zip(odds).for_each(|(fit, odds)| shares[usize::from(fit.hand)] += odds);
        let mut sums = [[1e-9; 32]; MAX_HAND];
        for (hand, share) in partner.hands.iter().zip(shares).filter(|&(_, share)| share > 1e-4) {
            for ((sum, weights), counted) in sums.iter_mut().zip(&hand.cards).zip(&counted.cards).take(counted.held) {
                let scale = share / dot(weights, counted).max(f32::MIN_POSITIVE);
                sum.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += scale * weight);
            }
        }
        sums
    }

    fn picture(&self, own_seat: usize, own: &HandFacts, seat: usize, odds: &[f32]) -> PartnerPicture {
        let mut picture = PartnerPicture {
            readings: ArrayVec::new(),
            discards: DiscardOdds::NONE,
            gambles: GambleOdds::NONE,
            literal: 0.0,
            unknown: 0.0,
            warns: 0.0,
            blind: 0.0,
            focus: [0.0; 6],
            chatter: 0.0,
            eagerness: 0.0,
            defers: 0.0,
            expects_play: [0.0; MAX_HAND],
            guards: [0.0; MAX_HAND],
        };
        let (mut share, mut likeliest) = (0.0, 0);
        for (index, &weight) in odds.iter().enumerate() {
            if share == 0.0 || weight > odds[likeliest] {
                likeliest = index;
            }
            share += weight;
            let next = odds.get(index + 1);
            // A likely model must not swallow the unlikely ones before it, which may be the dangerous ones.
            let is_last = next.is_none_or(|&next| next >= LEAST_SHARE);
            if share < LEAST_SHARE && !(is_last && share > 0.1 * LEAST_SHARE) {
                continue;
            }
            let (tracked, shown) = (&self.models[likeliest], &self.partners[seat].fits[likeliest].shown);
            let (model, reading, weight) = (&tracked.model, tracked.model.reading, std::mem::take(&mut share));
            let is_feared = model.style == ClueStyle::Unknown && reading.focus != Focus::Literal;
            picture.discards.add(&shown.discards, weight);
            picture.gambles.add(&shown.gambles, weight);
            picture.chatter += weight * model.chatter;
            picture.eagerness += weight * model.eagerness;
            picture.defers += weight * shown.defers();
            // Rounding could only leave out a last, slight reading.
            let _ =
                picture.readings.try_push(WeighedReading { reading, marks: tracked.marks[seat], weight, is_feared });
            if is_feared {
                picture.unknown += weight;
                continue;
            }
            picture.focus[reading.focus as usize] += weight;
            picture.literal += weight * f32::from(reading.focus == Focus::Literal);
            picture.warns += weight * f32::from(reading.warnings.is_some());
            picture.blind += weight * f32::from(reading.is_blind());
            let marks = tracked.marks[own_seat];
            reading.plays(own, marks).iter().for_each(|index| picture.expects_play[index] += weight);
            if let Some(index) = reading.warnings.and_then(|rule| rule.choose(own, marks)) {
                picture.guards[index] += weight;
            }
        }
        picture
    }
}
