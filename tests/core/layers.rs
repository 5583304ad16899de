use std::path::Path;

/// Each synchronous module, and the modules of ours that it may use besides `text`.
const LAYERS: &[(&str, &[&str])] = &[
    ("game", &[]),
    ("logic", &[]),
    ("stats", &[]),
    ("knowledge", &["game", "logic"]),
    ("formats", &["game"]),
    ("agent", &["game", "logic", "knowledge"]),
    ("arena", &["game", "logic", "knowledge", "agent", "stats", "formats"]),
];

fn sources(folder: &Path) -> Vec<(String, String)> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let read = |path: std::path::PathBuf| match path.is_dir() {
        true => sources(&path),
        false => vec![(path.display().to_string(), std::fs::read_to_string(&path).unwrap_or_default())],
    };
    paths.flat_map(read).collect()
}

#[test]
fn the_core_is_synchronous_and_its_imports_point_one_way() {
    let mut files = 0;
    for (module, allowed) in LAYERS {
        for (path, source) in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module)) {
            files += 1;
            for banned in ["tokio::", "tonic::", "prost::", "async fn", "crate::{"] {
                assert!(!source.contains(banned), "{path} uses {banned}");
            }
            for rest in source.split("crate::").skip(1) {
                let used = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
                assert!([*module, "text"].contains(&used) || allowed.contains(&used), "{path} uses {used}");
            }
        }
    }
    assert!(files > 20);
}
