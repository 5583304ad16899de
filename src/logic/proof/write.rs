//! A derivation as numbered lines of text.

use std::collections::BTreeSet;
use std::fmt;

use rustc_hash::FxHashMap;

use super::{Derivation, Inference, ProofStep, Proposition};
use crate::logic::{Formula, Node, Signed, Stopped};

/// A subformula gets a name if it is longer than the first and recurs, or longer than the second.
const LONGEST_REPEATED: usize = 36;
const LONGEST_UNNAMED: usize = 100;
/// Keeps a proof within a reply.
const MOST_BYTES: usize = 1 << 20;
/// Reasons line up after formulas up to this long.
const WIDEST_COLUMN: usize = 64;

/// How tightly each form binds.
const IFF: u8 = 0;
const IMPLIES: u8 = 1;
const OR: u8 = 2;
const AND: u8 = 3;
const PREFIX: u8 = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// Names for long subformulas, each with its formula, which uses only earlier names.
    pub names: Vec<(String, String)>,
    /// Each is valid, and the last is what was to be proved.
    pub lines: Vec<ProofLine>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProofLine {
    pub formula: String,
    /// The name of an [`Inference`], or `definition`.
    pub rule: &'static str,
    /// Earlier lines, from 1.
    pub premises: Vec<usize>,
    /// The rule and its premises in words.
    pub reason: String,
}

/// Each proposition's text or name, and how tightly that binds.
struct Spellings(Vec<(String, u8)>);

impl Spellings {
    fn of(&self, signed: Signed, loosest: u8) -> String {
        match &self.0[signed.term()] {
            _ if signed == !Signed::TRUE => "false".to_owned(),
            _ if !signed.is_affirmed() => format!("!{}", self.of(!signed, PREFIX)),
            (text, binding) if *binding < loosest => format!("({text})"),
            (text, _) => text.clone(),
        }
    }

    fn joined(&self, parts: &[Signed], sign: &str, loosest: u8) -> String {
        Vec::from_iter(parts.iter().map(|&part| self.of(part, loosest))).join(sign)
    }

    fn proposition(&self, proposition: &Proposition) -> (String, u8) {
        let modal = |letter, group: &[&str], body| (format!("{letter}[{}] {body}", group.join(",")), PREFIX);
        match *proposition {
            Proposition::True => ("true".to_owned(), PREFIX),
            Proposition::Atom(ref text) => (text.clone(), PREFIX),
            Proposition::And(ref parts) => (self.joined(parts, " & ", PREFIX), AND),
            Proposition::Or(ref parts) => (self.joined(parts, " | ", AND), OR),
            Proposition::Implies([left, right]) => (self.implication(&[left], right), IMPLIES),
            Proposition::Iff(pair) => (self.joined(&pair, " <-> ", IMPLIES), IFF),
            Proposition::Knows(ref group, body) => {
                modal(if group.len() == 1 { 'K' } else { 'D' }, group, self.of(body, PREFIX))
            }
            Proposition::Common(ref group, [Signed::TRUE, body]) => modal('C', group, self.of(body, PREFIX)),
            Proposition::Common(ref group, pair) => modal('C', group, format!("({})", self.joined(&pair, ", ", IFF))),
        }
    }

    fn implication(&self, given: &[Signed], conclusion: Signed) -> String {
        if given.is_empty() {
            return self.of(conclusion, IFF);
        }
        let given = self.joined(given, " & ", if given.len() == 1 { OR } else { AND });
        format!("{given} -> {}", self.of(conclusion, IMPLIES))
    }
}

impl Derivation<'_> {
    /// The text of a derivation that [proves](Derivation::proves) this truth value of `formula`.
    ///
    /// # Errors
    /// It is too long.
    pub fn written(&self, formula: &Formula, truth: bool) -> Result<Proof, Stopped> {
        let (mut proof, mut spellings) = (Proof { names: Vec::new(), lines: Vec::new() }, Spellings(Vec::new()));
        let mut room = MOST_BYTES;
        let mut take_room =
            |text: &str| room.checked_sub(text.len()).map(|left| room = left).ok_or(Stopped::ProofTooLong);
        let atoms =
            self.propositions.iter().filter_map(|it| if let Proposition::Atom(text) = it { Some(text) } else { None });
        let atoms = BTreeSet::from_iter(atoms);
        let mut free_names = (1..).map(|number| format!("F{number}")).filter(|name| !atoms.contains(name));
        let goal = self.steps.last().map(|step| step.conclusion.term());
        for (id, (proposition, uses)) in self.propositions.iter().zip(self.uses()).enumerate() {
            let mut spelling = if uses > 0 { spellings.proposition(proposition) } else { Default::default() };
            let longest = if uses > 1 { LONGEST_REPEATED } else { LONGEST_UNNAMED };
            if let Some(name) = (spelling.0.len() > longest && Some(id) != goal).then(|| free_names.next()).flatten() {
                take_room(&spelling.0)?;
                proof.names.push((name.clone(), std::mem::replace(&mut spelling, (name, PREFIX)).0));
            }
            spellings.0.push(spelling);
        }
        let (mut numbers, mut stated) = (Vec::new(), FxHashMap::default());
        for step in &self.steps {
            let given = if step.given == [Signed::TRUE] { &[] } else { &step.given[..] };
            let text = spellings.implication(given, step.conclusion);
            // Steps that read the same share a line.
            let number = *stated.entry(text.clone()).or_insert(proof.lines.len() + 1);
            if number > proof.lines.len() {
                let premises = Vec::from_iter(step.premises.iter().map(|&premise| numbers[premise]));
                let line = ProofLine::new(text, step.rule.into(), premises, &self.words(step, given));
                take_room(&line.formula).and(take_room(&line.reason))?;
                proof.lines.push(line);
            }
            numbers.push(number);
        }
        proof.lines.truncate(numbers.last().copied().unwrap_or(0));
        if let Some(words) = definitions(formula) {
            let text = if truth { formula.to_string() } else { format!("!({formula})") };
            take_room(&text)?;
            proof.lines.push(ProofLine::new(text, "definition", vec![proof.lines.len()], &words));
        }
        Ok(proof)
    }

    fn words(&self, step: &ProofStep, given: &[Signed]) -> String {
        let rule = match step.rule {
            Inference::Propositional if step.premises.is_empty() => "a tautology",
            Inference::Propositional => "propositional logic",
            Inference::Truth => "axiom T: what is known is true",
            Inference::Distribution | Inference::Introspection if given.is_empty() => "necessitation",
            Inference::Distribution => "necessitation and axiom K",
            Inference::Introspection => "necessitation, axiom K and introspection",
            Inference::FixedPoint => "the fixed-point axiom of C",
            Inference::Induction => "induction",
        };
        let size = |signed: &Signed| match &self.propositions[signed.term()] {
            Proposition::Knows(group, _) => Some(group.len()),
            _ => None,
        };
        let pools = matches!(step.rule, Inference::Distribution | Inference::Introspection)
            && given.iter().filter_map(size).any(|part| Some(part) < size(&step.conclusion));
        format!("{rule}{}", if pools { ", as a group knows what its parts do" } else { "" })
    }

    /// How many steps and needed propositions each proposition is an immediate part of.
    fn uses(&self) -> Vec<usize> {
        let mut uses = vec![0; self.propositions.len()];
        let stated = self.steps.iter().flat_map(|step| step.given.iter().chain([&step.conclusion]));
        stated.for_each(|signed| uses[signed.term()] += 1);
        for (id, proposition) in self.propositions.iter().enumerate().rev() {
            if uses[id] > 0 {
                proposition.operands().iter().for_each(|part| uses[part.term()] += 1);
            }
        }
        uses
    }
}

/// What was written out before the derivation began.
fn definitions(formula: &Formula) -> Option<String> {
    let words = BTreeSet::from_iter(formula.nodes().iter().filter_map(|node| match node {
        Node::Possible(..) => Some("the definition of M"),
        Node::Everyone(..) => Some("the definition of E"),
        Node::Believes(..) => Some("the definition of B"),
        Node::After(..) => Some("the reduction axioms of announcements"),
        Node::Not(body) if matches!(formula.nodes()[*body], Node::Not(_)) => Some("double negation"),
        _ => None,
    }));
    (!words.is_empty()).then(|| Vec::from_iter(words).join(" and "))
}

impl ProofLine {
    fn new(formula: String, rule: &'static str, mut premises: Vec<usize>, words: &str) -> ProofLine {
        premises.sort_unstable();
        premises.dedup();
        let numbers = Vec::from_iter(premises.iter().map(usize::to_string)).join(", ");
        let reason = if premises.is_empty() { words.to_owned() } else { format!("from {numbers} by {words}") };
        ProofLine { formula, rule, premises, reason }
    }
}

/// The names and then the lines, each indented and on a line of its own.
impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.names.iter().try_for_each(|(name, formula)| writeln!(f, "  {name} := {formula}"))?;
        let widths = self.lines.iter().map(|line| line.formula.chars().count());
        let width = widths.filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0);
        let digits = self.lines.len().to_string().len();
        let mut numbered = (1..).zip(&self.lines);
        numbered
            .try_for_each(|(number, line)| writeln!(f, "  {number:digits$}. {:width$}   {}", line.formula, line.reason))
    }
}
