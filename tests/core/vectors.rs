//! What runs in vector registers gives the integers of plain loops.

use hanabi_arena::agent::conventions::HandMasks;
use hanabi_arena::agent::scoring::{
    BLOCK_UNITS, FeatureLayout, MOST_BLOCKS, MoveFeatures, Network, SCALE, WeightRow, read_weights, write_weights,
};
use hanabi_arena::game::{CardSet, Move, SlotSet, SplitMix};
use proptest::prelude::*;

use crate::support::seeded;

const FEATURES: u16 = 40;

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_network_of_any_width_scores_as_plain_sums_do(
        blocks in 1..=MOST_BLOCKS,
        seed: u64,
        situation in prop::collection::vec(0..FEATURES, 0..12),
        moves in prop::collection::vec(prop::collection::vec(0..FEATURES, 0..8), 1..6),
    ) {
        let (layout, mut rng) = (FeatureLayout::EMPTY.then("ANY", FEATURES.into(), 1), SplitMix::new(seed, 0));
        let row = |_| std::array::from_fn(|_| rng.below(1001) as i16 - 500);
        let rows: Vec<WeightRow> = (0..blocks * (layout.count + 1)).map(row).collect();
        let network = Network::new(&read_weights(&write_weights(&rows, layout), layout).unwrap(), layout);
        let mut offered = MoveFeatures::default();
        situation.iter().for_each(|&feature| offered.note(feature));
        for (index, features) in moves.iter().enumerate() {
            offered.offer(Move::Play(index as u8));
            features.iter().for_each(|&feature| offered.add(feature));
        }
        let plain = |features: &Vec<u16>| {
            let unit = |block: &[WeightRow], unit: usize| {
                let sum: i32 = situation.iter().chain(features).map(|&it| i32::from(block[usize::from(it) + 1][unit])).sum();
                sum.max(0) * i32::from(block[0][unit])
            };
            let units = rows.chunks(layout.count + 1).flat_map(|block| (0..BLOCK_UNITS).map(move |it| (block, it)));
            f64::from(units.map(|(block, it)| unit(block, it)).sum::<i32>()) / f64::from(SCALE * SCALE)
        };
        let scores: Vec<f64> = moves.iter().map(plain).collect();
        prop_assert_eq!(&network.scores(&offered).collect::<Vec<_>>(), &scores);
        let best = scores.iter().position(|score| scores.iter().all(|other| other <= score)).unwrap();
        prop_assert_eq!(network.best(&offered), Move::Play(best as u8));
    }

    #[test]
    fn a_hands_masks_answer_as_each_card_does(masks in prop::collection::vec(0..16u32, 1..=6), set in 0..16u32, slots in 0..64u8) {
        let (mut masks, set): (Vec<_>, _) = (masks.into_iter().map(CardSet).collect(), CardSet(set));
        let mut hand: HandMasks = masks.iter().copied().collect();
        let passing = |test: &dyn Fn(CardSet) -> bool| SlotSet::matching(masks.len(), |index| test(masks[index]));
        prop_assert_eq!(hand.within(set), passing(&|mask| mask.is_subset(set)));
        prop_assert_eq!(hand.meeting(set), passing(&|mask| mask.intersects(set)));
        prop_assert_eq!(hand.exact(), passing(&|mask| mask.len() <= 1));
        hand.mark(SlotSet(slots), set);
        masks.iter_mut().enumerate().for_each(|(index, mask)| *mask &= set.or_complement(SlotSet(slots).contains(index)));
        let index = usize::from(slots) % masks.len();
        hand.remove(index);
        masks.remove(index);
        prop_assert_eq!(hand, masks.into_iter().collect::<HandMasks>());
    }
}
