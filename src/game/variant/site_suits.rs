//! The suits of hanab.live's variants.

/// Which clues of one kind, colours or ranks, touch a card.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Own,
    All,
    None,
    /// One clue for each card, going round.
    Rotating,
}

#[derive(Clone)]
pub(super) struct SiteSuit {
    pub name: &'static str,
    pub colours: Reach,
    pub ranks: Reach,
    pub own_colours: Vec<&'static str>,
    /// It has one copy of each rank.
    pub is_dark: bool,
}

/// A suit's name, that of its dark form, and the colours and ranks that touch both.
const SPECIAL: [(&str, &str, Reach, Reach); 9] = [
    ("Rainbow", "Dark Rainbow", Reach::All, Reach::Own),
    ("Pink", "Dark Pink", Reach::Own, Reach::All),
    ("White", "Gray", Reach::None, Reach::Own),
    ("Brown", "Dark Brown", Reach::Own, Reach::None),
    ("Omni", "Dark Omni", Reach::All, Reach::All),
    ("Null", "Dark Null", Reach::None, Reach::None),
    ("Muddy Rainbow", "Cocoa Rainbow", Reach::All, Reach::None),
    ("Light Pink", "Gray Pink", Reach::None, Reach::All),
    ("Prism", "Dark Prism", Reach::Rotating, Reach::Own),
];

/// Colours, and the suits that just these touch. Any other suit has a colour of its own.
const SHADES: [(&str, &str); 18] = [
    ("Red", "Tomato Mahogany Carrot Ruby"),
    ("Green", "Emerald Olive"),
    ("Blue", "Ice Aqua Sky Berry Navy Ocean"),
    ("Red Yellow", "Tangerine Peach Yam"),
    ("Red Green", "Gold"),
    ("Red Blue", "Violet Magenta"),
    ("Red Purple", "Cardinal"),
    ("Red Black", "Maroon"),
    ("Yellow Green", "Lime Jungle"),
    ("Yellow Blue", "Jade"),
    ("Yellow Black", "Tan"),
    ("Green Blue", "Cyan"),
    ("Blue Purple", "Indigo"),
    ("Blue Black", "Cobalt"),
    ("Red Yellow Green", "Geas"),
    ("Red Yellow Green Blue", "Beatnik"),
    ("Red Yellow Green Blue Purple", "Plum"),
    ("Red Yellow Green Blue Purple Teal", "Taupe"),
];

/// The suits that come before a variant's special ones: by a word of its name, and by how many are needed.
const FAMILIES: [(&str, &[&str]); 6] = [
    (
        "",
        &[
            "Red",
            "Red Blue",
            "Red Green Blue",
            "Red Yellow Green Blue",
            "Red Yellow Green Blue Purple",
            "Red Yellow Green Blue Purple Teal",
        ],
    ),
    ("Ambiguous", &["Tomato Mahogany", "Tomato Mahogany Berry Navy", "Tomato Mahogany Emerald Olive Berry Navy"]),
    ("Very Ambiguous", &["Berry Navy Sky", "Tomato Mahogany Carrot Berry Navy Sky"]),
    ("Extremely Ambiguous", &["Ice Aqua Sky Berry", "Ice Aqua Sky Berry Navy", "Ice Aqua Sky Berry Navy Ocean"]),
    (
        "Matryoshka",
        &[
            "Ruby Yam",
            "Ruby Yam Geas",
            "Ruby Yam Geas Beatnik",
            "Ruby Yam Geas Beatnik Plum",
            "Ruby Yam Geas Beatnik Plum Taupe",
        ],
    ),
    (
        "Dual-Color",
        &["Tangerine Violet Jade", "Tangerine Lime Cyan Indigo Cardinal", "Tangerine Violet Maroon Jade Tan Cobalt"],
    ),
];

/// The variants whose names do not spell out their suits.
const MIXES: [(&str, &str); 14] = [
    ("3 Suits", "Red, Green, Blue"),
    ("4 Suits", "Red, Yellow, Green, Blue"),
    ("Ambiguous Mix", "Tomato, Mahogany, Sky, Navy, Black, White"),
    ("Dual-Color Mix", "Tangerine, Violet, Jade, Black, Rainbow, White"),
    ("Ambiguous & Dual-Color Mix", "Peach, Tangerine, Magenta, Violet, Lime, Jungle"),
    ("Special Mix (5 Suits)", "Black, Rainbow, Pink, White, Brown"),
    ("Special Mix (6 Suits)", "Black, Rainbow, Pink, White, Brown, Null"),
    ("Candy Corn Mix (5 Suits)", "Red, Tangerine, Yellow, White, Brown"),
    ("Candy Corn Mix (6 Suits)", "Red, Tangerine, Yellow, White, Brown, Cocoa Rainbow"),
    ("Holiday Mix (5 Suits)", "Dark Pink, Green, White, Sky, Navy"),
    ("Holiday Mix (6 Suits)", "Light Pink, Red, Green, White, Sky, Navy"),
    ("Valentine Mix (5 Suits)", "Red, Pink, White, Light Pink, Cocoa Rainbow"),
    ("Valentine Mix (6 Suits)", "Red, Pink, White, Light Pink, Cocoa Rainbow, Null"),
    ("RGB Mix (6 Suits)", "Red, Gold, Green, Cyan, Blue, Violet"),
];

/// A suit that a variant's name may list.
pub(super) fn special_suit(name: &str) -> Option<SiteSuit> {
    if name == "Black" {
        return Some(SiteSuit { is_dark: true, ..plain_suit("Black") });
    }
    let (light, dark, colours, ranks) = SPECIAL.into_iter().find(|suit| name == suit.0 || name == suit.1)?;
    let (own_colours, is_dark) = (Vec::from_iter((colours == Reach::Own).then_some(light)), name == dark);
    Some(SiteSuit { name: if is_dark { dark } else { light }, colours, ranks, own_colours, is_dark })
}

fn plain_suit(name: &'static str) -> SiteSuit {
    let shade = SHADES.iter().find(|shade| shade.1.split(' ').any(|suit| suit == name));
    let own_colours = shade.map_or(name, |shade| shade.0).split(' ').collect();
    SiteSuit { name, colours: Reach::Own, ranks: Reach::Own, own_colours, is_dark: false }
}

pub(super) fn family(kind: &str, count: usize) -> Option<Vec<SiteSuit>> {
    let lists = FAMILIES.iter().find(|family| family.0 == kind)?.1;
    Some(lists.iter().find(|list| list.split(' ').count() == count)?.split(' ').map(plain_suit).collect())
}

pub(super) fn mix(name: &str) -> Option<Vec<SiteSuit>> {
    let suits = MIXES.iter().find(|mix| mix.0 == name)?.1.split(", ");
    Some(suits.map(|suit| special_suit(suit).unwrap_or_else(|| plain_suit(suit))).collect())
}
