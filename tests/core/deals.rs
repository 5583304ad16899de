use hanabi_arena::game::{Seed, Variant};

use crate::support::standard;

fn codes(seed: &str, number: u64) -> String {
    let deal = Seed::new(seed).deal(standard(2), number).unwrap();
    deal.deck().iter().map(|&card| Variant::Standard.card_code(card)).collect()
}

/// The expected values come from a separate implementation of the documented method.
#[test]
fn deals_are_the_documented_shuffle() {
    assert_eq!(
        codes("1", 0),
        "Y1B3G2R1Y3B3R1R1W4W4Y5Y3Y1Y2W2W2W3R5R2B4Y1B2B5B1G4G2Y4W3B4Y2B2R3R3W1G3W1Y4G1R2G5G1G4G1W1R4R4B1B1G3W5"
    );
    assert_eq!(
        codes("hanabi", 5_000_000_000),
        "G3W1B3G1Y2Y1R2R1B4W1G2Y4G4R4G4W1B1R3R3G1Y5R1Y3W3W2W2G5W4B1Y4G3B1Y1G2G1B4B2B2R4R5Y1R1Y2W4R2B5B3W3Y3W5"
    );
    assert_eq!(Seed::new("1").deal(standard(2), 0).unwrap().agent_seed(1), 1326214407638782466);
}

#[test]
fn secret_seeds_differ_and_stay_out_of_debug_output() {
    let (first, second) = (Seed::secret().unwrap(), Seed::secret().unwrap());
    assert_ne!(first, second);
    assert_eq!(first.text().len(), 64);
    assert!(!format!("{first:?}").contains(first.text()));
}
