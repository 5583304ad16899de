use hanabi_arena::game::{Card, CardSet};
use hanabi_arena::knowledge::{Copies, Odds, count_hands, fill, narrow};
use proptest::prelude::*;

/// Every hand of identities, with its number of physical deals.
fn all_hands(masks: &[CardSet], counts: [u8; 32]) -> Vec<(Vec<Card>, u64)> {
    let Some((last, rest)) = masks.split_last() else { return vec![(vec![], 1)] };
    let mut hands = Vec::new();
    for (hand, weight) in all_hands(rest, counts) {
        for card in last.iter() {
            let left = u64::from(counts[card.index()]) - hand.iter().filter(|&&held| held == card).count() as u64;
            if left > 0 {
                hands.push(([&hand[..], &[card]].concat(), weight * left));
            }
        }
    }
    hands
}

proptest! {
    #![proptest_config(crate::seeded(3_000))]

    #[test]
    fn counting_agrees_with_listing_every_hand(
        bits in prop::collection::vec(1..128u32, 0..=6),
        few in prop::array::uniform7(prop::sample::select(vec![0u8, 1, 1, 1, 2, 3])),
        shift in 0..24usize,
    ) {
        let mut counts = [0; 32];
        counts[shift..shift + 7].copy_from_slice(&few);
        let masks: Vec<CardSet> = bits.iter().map(|bits| CardSet(bits << shift)).collect();
        let (hands, copies) = (all_hands(&masks, counts), Copies::new(&counts));
        prop_assert_eq!(count_hands(&masks, copies), hands.iter().map(|(_, weight)| weight).sum::<u64>());

        let mut filled = vec![Card::from_index(0); masks.len()];
        prop_assert_eq!(fill(&masks, copies, &mut filled), !hands.is_empty());
        prop_assert!(hands.is_empty() || hands.iter().any(|(hand, _)| *hand == filled));

        let (mut narrowed, odds) = (masks.clone(), Odds::new(&masks, copies));
        prop_assert_eq!(narrow(&mut narrowed, copies), !hands.is_empty());
        for (slot, mask) in masks.iter().enumerate().filter(|_| !hands.is_empty()) {
            prop_assert_eq!(narrowed[slot], hands.iter().map(|(hand, _)| hand[slot]).collect());
            for card in mask.iter() {
                let weight = hands.iter().filter(|(hand, _)| hand[slot] == card).map(|(_, weight)| weight).sum::<u64>();
                prop_assert_eq!(odds.weight(slot, CardSet::of(card)), weight);
            }
        }
    }
}
