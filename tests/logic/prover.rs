use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hanabi_arena::logic::{Limits, Meter, Model, ProofError, Status, Stopped, parse, prove};
use proptest::prelude::*;

pub fn status(text: &str) -> Status {
    prove(text, &Limits::default()).unwrap_or_else(|error| panic!("{error}")).status
}

fn error(text: &str) -> String {
    prove(text, &Limits::default()).unwrap_err().to_string()
}

#[test]
fn the_axioms_of_s5_are_valid() {
    for axiom in ["K[a] (p -> q) -> K[a] p -> K[a] q", "□p → p", "K[b] p -> K[b] K[b] p", "◇p → □◇p"] {
        assert_eq!(status(axiom), Status::Valid, "{axiom}");
    }
}

#[test]
fn agents_do_not_share_knowledge() {
    assert_eq!(status("K[a] p -> K[b] p"), Status::Contingent);
    assert_eq!(status("K[a] K[b] p -> K[b] K[a] p"), Status::Contingent);
    assert_eq!(status("K[a] p & M[b] K[a] K[b] !p"), Status::Unsatisfiable);
    assert_eq!(status("K[K] K -> K"), Status::Valid);
}

#[test]
fn a_contingent_formula_has_both_models() {
    let verdict = prove("p -> K[a] p", &Limits::default()).unwrap();
    assert_eq!(verdict.countermodel.unwrap().to_string(), "w0 {p}, w1 {}; a: w0~w1");
    assert_eq!(verdict.witness.unwrap().to_string(), "w0 {}");
}

#[test]
fn operators_bind_as_documented() {
    let printed = |text| parse(text, 10).unwrap().to_string();
    assert_eq!(printed("(((!p) & q) | r) -> (s -> t) <-> u"), "!p & q | r -> s -> t <-> u");
    assert_eq!(printed("(p → q) → □(r ∧ s)"), "(p -> q) -> K[a] (r & s)");
    assert_eq!(printed("\u{feff}□[!p|q]C[ a , b ]is( a,1 ,R5)\r\n"), "K[a] [! p | q] C[a,b] is(a,1,R5)");
}

#[test]
fn a_syntax_error_has_a_caret_and_a_short_excerpt() {
    assert_eq!(error("□p ∧ & q"), "column 6: expected a formula, but found `&`\n  □p ∧ & q\n       ^");
    assert!(error("(p & q").starts_with("column 1: this bracket needs a closing `)`"));
    assert!(error("").contains("the text ends"));
    let long = format!("{0} {1} {0}", "p & ".repeat(9_999) + "p", "x".repeat(9_999));
    assert!(error(&long).len() < 300);
}

#[test]
fn the_prover_refuses_other_operators_by_name() {
    assert!(error("P[a] p").contains("probability"));
    assert!(error("[clue b red] q").contains("a supposed move"));
}

#[test]
fn constants_are_never_taken_for_atoms() {
    for (text, expected) in [("True", Status::Valid), ("FALSE", Status::Unsatisfiable), ("⊥ -> !⊤", Status::Valid)]
    {
        assert_eq!(status(text), expected, "{text}");
    }
    assert!(error("p | Top").starts_with("column 5: write `true` for the constant"));
    assert!(error("bot").contains("write `false`"));
    assert_eq!(status("E & D & E(x) & D(x) & top(x) & topmost & True(x)"), Status::Contingent);
}

#[test]
fn a_graph_shows_both_models_and_keeps_text_as_text() {
    let graph = prove("p -> K[a] p", &Limits::default()).unwrap().to_dot("say \"p\\\"");
    for part in
        [r#"label="say \"p\\\"\nis contingent""#, "cluster_model", r#"countermodel0 -- countermodel1 [label="a"]"#]
    {
        assert!(graph.contains(part), "{graph}");
    }
}

#[test]
fn deep_and_long_formulas_need_little_stack() {
    let work = || {
        assert_eq!(status(&("!".repeat(1_000) + "p")), Status::Contingent);
        assert_eq!(status(&("K[a] M[b] ".repeat(500) + "p")), Status::Contingent);
        assert_eq!(status(&("!(".repeat(1_000) + "p" + &")".repeat(1_000))), Status::Contingent);
        assert!(error(&("!".repeat(1_001) + "p")).contains("more than 1000 deep"));
        assert!(error(&"(".repeat(1_000_000)).contains("more than 1000 deep"));
        let chain: Vec<String> = (0..20_000).map(|n| format!("p{n}")).collect();
        assert_eq!(status(&(chain.join(" & ") + " -> p7")), Status::Valid);
        let deep = "p -> ".repeat(20_000) + "p";
        let limits = Limits { depth: 20_000, ..Limits::default() };
        assert_eq!(prove(&deep, &limits).unwrap().status, Status::Valid);
        assert_eq!(parse(&deep, 20_000).unwrap().to_string(), deep);
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn the_budget_and_the_cancel_flag_stop_a_proof() {
    let text = "K[a] (p -> q) -> K[a] p -> K[a] q";
    let poor = Limits { work: 5, ..Limits::default() };
    assert_eq!(prove(text, &poor), Err(ProofError::Stopped(Stopped::OutOfBudget(5))));
    let cancelled = Limits { cancel: Some(Arc::new(AtomicBool::new(true))), ..Limits::default() };
    assert_eq!(prove(text, &cancelled), Err(ProofError::Stopped(Stopped::Cancelled)));
}

fn formulas() -> impl Strategy<Value = String> {
    prop::sample::select(vec!["p", "q", "p", "q", "true"]).prop_map(String::from).prop_recursive(6, 40, 2, |inner| {
        let prefix = prop::sample::select(vec!["!", "K[a] ", "K[b] ", "M[a] ", "M[b] ", "B[a] ", "B[b] "]);
        let infix = prop::sample::select(vec!["&", "|", "->", "<->"]);
        prop_oneof![
            (prefix, inner.clone()).prop_map(|(prefix, body)| format!("{prefix}{body}")),
            (inner.clone(), inner.clone()).prop_map(|(announced, body)| format!("[! {announced}] {body}")),
            (inner.clone(), infix, inner).prop_map(|(l, infix, r)| format!("({l} {infix} {r})")),
        ]
    })
}

fn models() -> impl Strategy<Value = Model> {
    prop::collection::vec((any::<[bool; 4]>(), [0..2usize, 0..2usize]), 1..6).prop_map(|worlds| {
        let mut model = Model::default();
        for (world, (truths, classes)) in worlds.into_iter().enumerate() {
            let atoms = ["p", "q", "fits(a)", "fits(b)"].into_iter().zip(truths).filter(|(_, truth)| *truth);
            model.worlds.push(atoms.map(|(atom, _)| atom.to_owned()).collect());
            for (agent, class) in ["a", "b"].into_iter().zip(classes) {
                model.classes.entry(agent.to_owned()).or_insert(vec![vec![]; 2])[class].push(world);
            }
        }
        model
    })
}

proptest! {
    #![proptest_config(crate::seeded(1_000))]

    #[test]
    fn no_model_contradicts_a_verdict(text in formulas(), models in prop::collection::vec(models(), 10)) {
        let (verdict, limits) = (status(&text), Limits::default());
        let formula = parse(&text, limits.depth).unwrap();
        prop_assert_eq!(status(&format!("({text}) <-> ({formula})")), Status::Valid);
        for model in models {
            let truth = model.evaluate(&formula, &mut Meter::new(&limits)).unwrap().unwrap();
            prop_assert_ne!(verdict, if truth { Status::Unsatisfiable } else { Status::Valid });
        }
    }

    #[test]
    fn announcements_obey_the_reduction_axioms(f in formulas(), g in formulas()) {
        prop_assert_eq!(status(&format!("[! {f}] K[a] {g} <-> ({f} -> K[a] [! {f}] {g})")), Status::Valid);
        prop_assert_eq!(status(&format!("[! {f}] !{g} <-> ({f} -> ![! {f}] {g})")), Status::Valid);
    }

    #[test]
    fn any_text_parses_or_names_a_place(text in "[pKCB:@□¬!&|()\\[\\],<> \n-]{0,12}") {
        match parse(&text, 5) {
            Ok(formula) => prop_assert!(parse(&formula.to_string(), 5).is_ok()),
            Err(error) => prop_assert!(error.column <= text.chars().count() + 1),
        }
    }
}

#[test]
#[ignore = "needs HANABI_DATA"]
fn every_formula_with_a_known_status_gets_it() {
    let folder = crate::data().join("logic");
    let public = std::fs::read_dir(folder.join("public")).unwrap().map(|entry| entry.unwrap().path());
    let mut checked = 0;
    for file in public.chain([folder.join("s5.tsv")]) {
        let mut table = csv::ReaderBuilder::new().delimiter(b'\t').from_path(file).unwrap();
        for row in table.deserialize::<std::collections::HashMap<String, String>>() {
            let row = row.unwrap();
            assert_eq!(status(&row["formula"]).name(), row["status"], "{row:?}");
            // `D` sends it to the other prover, and a verdict that has a proof gets one.
            let result = crate::proofs::proved(&format!("D[a,b] true & ({})", row["formula"]));
            assert_eq!(result.status.name(), row["status"], "{row:?}");
            assert_eq!(result.proof.is_some(), result.status != Status::Contingent, "{row:?}");
            checked += 1;
        }
    }
    assert_eq!(checked, 890);
}
