use std::collections::BTreeSet;
use std::path::Path;

use crate::sources::{first_name, sources};

/// The modules that build without a server, each with the others that it may use besides `text`.
const CORE: &[(&str, &[&str])] = &[
    ("text", &[]),
    ("game", &[]),
    ("logic", &[]),
    ("stats", &[]),
    ("knowledge", &["game", "logic"]),
    ("formats", &["game"]),
    ("language", &["game", "knowledge"]),
    ("agent", &["game", "logic", "knowledge"]),
    ("hindsight", &["game", "agent"]),
    ("arena", &["game", "logic", "knowledge", "agent", "stats", "formats", "language"]),
    ("quiz", &["game", "logic", "knowledge", "agent", "stats", "formats", "language"]),
    ("train", &["game", "formats", "agent", "arena"]),
    ("learn", &["game", "agent", "stats", "arena", "train"]),
    ("request", &["game", "logic", "agent", "formats", "arena", "learn"]),
];

/// The modules of the feature `server`, each with those that it may use besides the core.
const SERVER: &[(&str, &[&str])] = &[
    ("store", &[]),
    ("runtime", &["store"]),
    ("wire", &["store", "runtime"]),
    ("server", &["store", "runtime", "wire"]),
    ("client", &["wire"]),
    ("live", &["runtime"]),
    ("cli", &["store", "runtime", "wire", "server", "client", "live"]),
];

fn module_of(path: &Path) -> &str {
    first_name(path.to_str().unwrap())
}

/// The first name of each path that follows `prefix`: `a` and `c` for `crate::{a::{b}, c}`.
fn names_after<'a>(prefix: &str, code: &'a str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for rest in code.split(prefix).skip(1) {
        names.push(first_name(rest));
        let mut depth = 0;
        for (index, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (..=0, _) => break,
                (1, '{' | ',') => names.push(first_name(&rest[index + 1..])),
                _ => {}
            }
        }
    }
    names
}

#[test]
fn every_module_has_a_layer() {
    let sources = sources();
    let found: BTreeSet<_> = sources.iter().map(|(path, _)| module_of(path)).collect();
    let listed = CORE.iter().chain(SERVER).map(|(module, _)| *module);
    assert_eq!(found, listed.chain(["bin", "lib", "main"]).collect());
}

#[test]
fn imports_point_one_way() {
    let layers: Vec<_> = CORE.iter().chain(SERVER).collect();
    let rank = |name: &str| layers.iter().position(|(module, _)| *module == name);
    for (path, code) in sources() {
        let Some(own) = rank(module_of(&path)) else { continue };
        let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
        let through_super = names_after(&"super::".repeat(depth), &code).into_iter().filter(|it| rank(it).is_some());
        for used in names_after("crate::", &code).into_iter().filter(|it| !it.is_empty()).chain(through_super) {
            let other = rank(used).unwrap_or_else(|| panic!("{path:?} uses crate::{used}; name it by its module"));
            let allowed = used == "text" || layers[own].1.contains(&used) || (other < CORE.len() && own >= CORE.len());
            assert!(other == own || (other < own && allowed), "{path:?} uses {used}");
        }
    }
}

#[test]
fn the_core_is_synchronous() {
    for (path, code) in sources().iter().filter(|(path, _)| CORE.iter().any(|(module, _)| *module == module_of(path))) {
        for banned in ["tokio::", "tonic::", "prost::", "async fn"] {
            assert!(!code.contains(banned), "{path:?} uses {banned}");
        }
    }
}
