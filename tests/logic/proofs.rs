//! Derivations, and their checker.

use hanabi_arena::game::SplitMix;
use hanabi_arena::logic::{
    Derivation, Evidence, Formula, Inference, Limits, Meter, ProofError, ProofResult, ProofStep, Proposition, Signed,
    Status, Stopped, derive, parse, prove_with,
};

use crate::groups::formula;
use crate::prover::status;

const ALL: Evidence = Evidence { small_models: true, proof: true };
const RULES: [Inference; 6] = [
    Inference::Propositional,
    Inference::Truth,
    Inference::Distribution,
    Inference::Introspection,
    Inference::FixedPoint,
    Inference::Induction,
];

pub fn proved(text: &str) -> ProofResult {
    prove_with(text, ALL, &Limits::default()).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn accepts<'t>(derivation: &Derivation<'t>, formula: &Formula<'t>, truth: bool) -> bool {
    derivation.proves(formula, truth, &mut Meter::new(&Limits::default())).unwrap()
}

fn derived<'t>(formula: &Formula<'t>) -> Derivation<'t> {
    derive(formula, true, &mut Meter::new(&Limits::default())).unwrap().unwrap()
}

/// Valid formulas without announcements, whose proofs the parser can read back.
fn theorems(count: usize, random: &mut SplitMix) -> Vec<String> {
    let candidates = std::iter::repeat_with(|| {
        let (f, g) = (formula(1 + random.below(3), random), formula(1 + random.below(3), random));
        if random.below(4) == 0 {
            format!("C[a,b] ({f} -> E[a,b] {f}) & {f} -> C[a,b] {f}")
        } else {
            format!("{f} -> {g}")
        }
    });
    candidates.filter(|text| !text.contains("[!") && status(text) == Status::Valid).take(count).collect()
}

/// A proposition as a formula.
fn spelt(propositions: &[Proposition], signed: Signed) -> String {
    let proposition = &propositions[signed.term()];
    let parts = Vec::from_iter(proposition.operands().iter().map(|&part| spelt(propositions, part)));
    let text = match proposition {
        Proposition::True => "true".to_owned(),
        Proposition::Atom(text) => text.clone(),
        Proposition::And(_) => parts.join(" & "),
        Proposition::Or(_) => parts.join(" | "),
        Proposition::Implies(_) => parts.join(" -> "),
        Proposition::Iff(_) => parts.join(" <-> "),
        Proposition::Knows(group, _) => format!("D[{}] {}", group.join(","), parts[0]),
        Proposition::Common(group, _) => format!("C[{}] {}", group.join(","), parts[1]),
    };
    format!("{}({text})", if signed.is_affirmed() { "" } else { "!" })
}

fn is_valid(propositions: &[Proposition], step: &ProofStep) -> bool {
    let given = String::from_iter(step.given.iter().map(|&given| spelt(propositions, given) + " -> "));
    status(&(given + &spelt(propositions, step.conclusion))) == Status::Valid
}

#[test]
fn every_printed_line_is_valid_and_the_last_is_the_theorem() {
    for text in theorems(200, &mut SplitMix::new(3, 0)) {
        let proof = proved(&text).proof.unwrap();
        for (number, line) in (1..).zip(&proof.lines) {
            let names = proof.names.iter().rev();
            let whole = names.fold(line.formula.clone(), |text, (name, part)| text.replace(name, &format!("({part})")));
            assert_eq!(status(&whole), Status::Valid, "line {number} of\n{proof}");
            assert!(line.premises.iter().all(|premise| (1..number).contains(premise)), "{proof}");
            if number == proof.lines.len() {
                let plain = |text: &str| text.replace(['(', ')'], "").replace("D[a]", "K[a]").replace("!true", "false");
                assert_eq!(plain(&whole), plain(&text), "{proof}");
            }
        }
    }
}

/// A change may leave a sound proof, so each is judged by whether its steps are still valid.
#[test]
fn the_checker_accepts_every_proof_and_no_change_that_makes_a_step_invalid() {
    let (random, mut caught) = (&mut SplitMix::new(4, 0), [0; RULES.len()]);
    for text in theorems(150, random) {
        let parsed = parse(&text, 100).unwrap();
        let sound = derived(&parsed);
        assert!(accepts(&sound, &parsed, true) && !accepts(&sound, &parsed, false), "{text}");
        for _ in 0..30 {
            // A changed copy goes in beside the step, so that nothing but its own check can catch it.
            let (mut changed, at) = (sound.clone(), random.below(sound.steps.len()));
            let (mut step, any) = (sound.steps[at].clone(), Signed::affirming(random.below(sound.propositions.len())));
            let place = random.below(step.given.len().max(1));
            match (random.below(7), step.given.get_mut(place)) {
                (0, Some(given)) => *given = !*given,
                (1, Some(given)) => *given = any,
                (2, Some(_)) => drop(step.given.remove(place)),
                (3, _) => step.conclusion = !step.conclusion,
                (4, _) => (step.conclusion, step.hints) = (any, vec![vec![any]]),
                (5, _) => (step.conclusion, step.rule) = (any, RULES[random.below(RULES.len())]),
                _ => {
                    // The same claim for other knowers.
                    let mut proposition = sound.propositions[step.conclusion.term()].clone();
                    if let Proposition::Knows(group, _) | Proposition::Common(group, _) = &mut proposition {
                        *group = [vec!["a"], vec!["c"], vec!["b", "c"], vec!["a", "b", "c"]][random.below(4)].clone();
                    }
                    step.conclusion = Signed::affirming(changed.propositions.len());
                    changed.propositions.push(proposition);
                }
            }
            if !is_valid(&changed.propositions, &step) {
                caught[step.rule as usize] += 1;
                changed.steps.insert(sound.steps.len() - 1, step);
                assert!(!accepts(&changed, &parsed, true), "{text}: {changed:?}");
            }
        }
    }
    assert!(caught.iter().all(|&count| count > 40), "{caught:?}");
}

#[test]
fn the_checker_refuses_a_proof_that_is_malformed_or_of_something_else() {
    let theorem = parse("C[a,b] (p -> E[a,b] p) & p -> C[a,b] p", 10).unwrap();
    let (sound, far) = (derived(&theorem), Signed::affirming(1 << 20));
    let induction = sound.steps.iter().position(|step| step.rule == Inference::Induction).unwrap();
    let last = sound.steps.len() - 1;
    let changes: [&dyn Fn(&mut Derivation); 9] = [
        &|it| it.steps.clear(),
        &|it| it.steps.truncate(last),
        &|it| it.steps[last].premises = vec![last],
        &|it| it.steps[last].premises.clear(),
        &|it| it.steps[last].hints.push(vec![far]),
        &|it| it.steps[induction].premises.truncate(1),
        &|it| it.steps[0].conclusion = far,
        &|it| it.propositions[1] = Proposition::True,
        &|it| it.propositions.push(Proposition::And(vec![!Signed::affirming(it.propositions.len())])),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let mut changed = sound.clone();
        change(&mut changed);
        assert!(!accepts(&changed, &theorem, true), "change {number}");
    }
    assert!(!accepts(&sound, &parse("C[a,b] (p -> E[a,b] p) & p -> C[a,b,c] p", 10).unwrap(), true));
}

#[test]
fn a_name_in_a_proof_is_never_an_atom() {
    let long = "(F1 & F2 | a_rather_long_atom & another_long_atom)";
    let proof = proved(&format!("K[a] K[b] {long} -> K[a] {long}")).proof.unwrap();
    assert_eq!(proof.names[0].0, "F3");
}

#[test]
fn a_proof_stays_within_the_budget_and_small_models_never_cost_the_verdict() {
    let least_work = |text, evidence| {
        (0..).map(|work| (work, prove_with(text, evidence, &Limits { work, ..Limits::default() }))).find_map(
            |(work, result)| match result {
                Err(error) => (error != ProofError::Stopped(Stopped::OutOfBudget(work))).then(|| panic!("{error}")),
                Ok(_) => Some(work),
            },
        )
    };
    let (theorem, open) = ("K[a] K[b] p -> K[a] p", "K[a] K[b] p -> K[b] K[a] p");
    assert!(least_work(theorem, ALL) > least_work(theorem, Evidence::default()));
    assert_eq!(least_work(open, ALL), least_work(open, Evidence::default()));
    let huge = format!("K[a] {0} -> {0}", "p".repeat(2 << 20));
    assert_eq!(prove_with(&huge, ALL, &Limits::default()), Err(Stopped::ProofTooLong.into()));
}
