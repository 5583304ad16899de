//! The site's options as our rules.

use super::OWN_KEY;
use crate::formats::FormatError;
use crate::formats::json::JsonNode;
use crate::game::{MAX_PLAYERS, Rules, Variant};
use crate::text::{excerpt, fold, suggest};

const UNSUPPORTED: [&str; 2] = ["allOrNothing", "cardCycle"];
pub const READ: [&str; 9] = [
    "variant",
    "variantName",
    "variantId",
    "startingPlayer",
    "oneExtraCard",
    "oneLessCard",
    "emptyClues",
    "deckPlays",
    "speedrun",
];
/// The keys of a game that change its rules, and that nothing would miss if they were misspelt.
const OPTIONAL_KEYS: [&str; 7] =
    ["options", "firstPlayer", "variant", "variantName", "variantId", "characters", OWN_KEY];

pub fn read_rules(root: &JsonNode, players: usize) -> Result<Rules, FormatError> {
    if !(2..=MAX_PLAYERS).contains(&players) {
        return Err(FormatError(format!("`players` lists {players} names, but a game has 2 to 6 players")));
    }
    let own = root.get(&[OWN_KEY]).map(|own| own.require(&["rules"])).transpose()?;
    let options = root.get(&["options"]);
    let option = |names: &[&str]| options.as_ref().and_then(|options| options.get(names));
    let is_on = |name| is_on(root, name);
    check_spelling(root, &OPTIONAL_KEYS)?;
    options.as_ref().map_or(Ok(()), |options| check_spelling(options, &[&READ[..], &UNSUPPORTED[..]].concat()))?;
    for name in UNSUPPORTED {
        if is_on(name)? {
            return Err(FormatError(format!("the option `{name}` is not supported")));
        }
    }
    if root.get(&["characters"]).is_some_and(|list| list.items().map_or(true, |mut items| items.next().is_some())) {
        return Err(FormatError(
            "the game lists `characters`, and detrimental characters are not supported".to_owned(),
        ));
    }

    let own_variant = own.as_ref().and_then(|own| own.get(&["variant"]));
    let variant = own_variant.map_or_else(|| site_variant(root), |name| read_variant(&name))?;
    let mut rules = Rules::new(variant, players as u8);
    rules.hand_size = rules.hand_size + u8::from(is_on("oneExtraCard")?) - u8::from(is_on("oneLessCard")?);
    rules.first_seat =
        option(&["startingPlayer"]).or_else(|| root.get(&["firstPlayer"])).map_or(Ok(0), |seat| seat.byte())?;
    rules.empty_clues = is_on("emptyClues")?;
    rules.deck_plays = is_on("deckPlays")?;
    own.map_or(Ok(rules), |own| with_own_rules(rules, &own))
}

pub fn is_on(root: &JsonNode, option: &str) -> Result<bool, FormatError> {
    root.get(&["options"]).and_then(|options| options.get(&[option])).map_or(Ok(false), |value| value.boolean())
}

/// Unknown keys are the site's business, such as its clocks, unless one is a slip for a key that counts.
fn check_spelling(object: &JsonNode, known: &[&str]) -> Result<(), FormatError> {
    if !object.value.is_object() {
        return Err(object.error("expected an object"));
    }
    // `actions` is two letters from `options`.
    for key in object.keys().filter(|key| key.len() < 40 && fold(key) != "actions") {
        let distances = known.iter().map(|name| strsim::damerau_levenshtein(&fold(key), &fold(name)));
        if matches!(distances.min(), Some(1 | 2)) {
            return Err(object.error(format!("there is no key {}; {}", excerpt(key), suggest(key, known))));
        }
    }
    Ok(())
}

/// A file may name its variant in several places, which must agree.
fn site_variant(root: &JsonNode) -> Result<Variant, FormatError> {
    let options = root.get(&["options"]);
    let mut names =
        options.iter().chain([root]).flat_map(|place| READ[..3].iter().filter_map(|&key| place.get(&[key])));
    let variant = names.next().map_or(Ok(Variant::NoVariant), |name| read_variant(&name))?;
    match names.find(|name| read_variant(name).is_ok_and(|other| other != variant)) {
        Some(other) => Err(other.error(format!("this is another variant than {variant}, which the file also names"))),
        None => Ok(variant),
    }
}

fn read_variant(name: &JsonNode) -> Result<Variant, FormatError> {
    name.integer()
        .map(|number| number.to_string())
        .or_else(|_| name.text())?
        .parse()
        .map_err(|invalid| name.error(invalid))
}

/// An unknown key is refused, since it may be a later release's rule.
fn with_own_rules(mut rules: Rules, own: &JsonNode) -> Result<Rules, FormatError> {
    let counts = [
        ("hand_size", &mut rules.hand_size),
        ("max_clue_tokens", &mut rules.max_clue_tokens),
        ("lives", &mut rules.lives),
        ("first_seat", &mut rules.first_seat),
    ];
    let switches = [
        ("empty_clues", &mut rules.empty_clues),
        ("discard_at_max", &mut rules.discard_at_max),
        ("keep_score", &mut rules.keep_score),
        ("deck_plays", &mut rules.deck_plays),
    ];
    let mut known = vec!["variant", "players"];
    for (key, rule) in counts {
        known.push(key);
        *rule = own.get(&[key]).map_or(Ok(*rule), |value| value.byte())?;
    }
    for (key, rule) in switches {
        known.push(key);
        *rule = own.get(&[key]).map_or(Ok(*rule), |value| value.boolean())?;
    }
    match own.keys().find(|key| known.iter().all(|name| fold(name) != fold(key))) {
        Some(key) => Err(own.error(format!("there is no rule {}; {}", excerpt(key), suggest(key, &known)))),
        None if !own.value.is_object() => Err(own.error("expected an object")),
        None => Ok(rules),
    }
}
