use std::process::Command;

use serde_json::Value;

#[test]
fn a_quick_study_writes_its_data_plots_and_report() {
    let folder = tempfile::tempdir().unwrap();
    let mut study = Command::new(env!("CARGO_BIN_EXE_hanabi"));
    let output = study.args(["study", "--quick", "--out"]).arg(folder.path()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let (summary, report) = (serde_json::from_str::<Value>(&read("study.json")).unwrap(), read("report.html"));
    let findings = summary["findings"].as_array().unwrap();
    assert_eq!((findings.len(), report.matches("<svg").count()), (7, 7));
    for finding in findings {
        let name = finding["name"].as_str().unwrap();
        assert!(read(&format!("data/{name}.csv")).lines().count() > 100, "{name}");
        assert!(read(&format!("plots/{name}.svg")).contains("<polyline"), "{name}");
    }
    // Random games last longer than the published sample's, and the published calculus changes no move.
    let agrees = |experiment: usize| findings[experiment - 1]["published"]["agrees"].as_bool().unwrap();
    assert_eq!((agrees(1), agrees(5)), (false, true));
    assert!(report.contains("Ours differs.") && report.contains("quick run"));
}
