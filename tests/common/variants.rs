//! Variants for property tests to draw from.

use std::sync::LazyLock;

use hanabi_arena::game::{SplitMix, Variant};

static ALL: LazyLock<Vec<Variant>> = LazyLock::new(|| Variant::all().map(|listed| listed.0).collect());

/// One of the ten that have a name in code, any of hanab.live's, or a made-up one.
pub fn any_variant(random: &mut SplitMix) -> Variant {
    match random.below(6) {
        0 | 1 => Variant::NAMED[random.below(Variant::NAMED.len())],
        2 => made_up(2 + random.below(3), random),
        _ => ALL[random.below(ALL.len())],
    }
}

/// Up to four suits, with random copies, and with some clues that touch random cards or are missing.
pub fn made_up(suits: usize, random: &mut SplitMix) -> Variant {
    let names = &["red", "yellow", "green", "blue"][..suits];
    let mut copies = || String::from_iter((0..5).map(|_| (1 + random.below(3)).to_string()));
    let mut text = Vec::from_iter(names.iter().map(|name| format!("{name}/{}", copies()))).join(",");
    for clue in names.iter().chain(&["1", "2", "3", "4", "5", "extra"]) {
        let cards = names.iter().flat_map(|name| (1..=5).map(move |rank| format!("{name}{rank}")));
        let touched = Vec::from_iter(cards.filter(|_| random.below(4) == 0));
        match random.below(6) {
            0 if *clue != "extra" => text += &format!(";{clue}=none"),
            1 | 2 if !touched.is_empty() => text += &format!(";{clue}={}", touched.join("+")),
            _ => {}
        }
    }
    format!("custom:{text}").parse().unwrap()
}
