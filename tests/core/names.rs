use std::collections::BTreeMap;

use crate::sources::{first_name, sources};

/// The struct, enum or trait that a line defines.
fn defined(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace().skip_while(|word| first_name(word) == "pub");
    matches!(words.next()?, "struct" | "enum" | "trait").then(|| words.next().map(first_name))?
}

#[test]
fn no_type_name_has_two_meanings() {
    let sources = sources();
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for (path, code) in &sources {
        code.lines().filter_map(defined).for_each(|name| places.entry(name).or_default().push(path));
    }
    assert!(places.contains_key("Rules") && places.contains_key("Move"), "the search misses definitions");
    places.retain(|_, paths| paths.len() > 1);
    assert!(places.is_empty(), "give each of these a name of its own: {places:#?}");
}
