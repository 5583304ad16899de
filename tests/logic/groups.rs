//! `E`, `D` and `C` in the prover, against the semantics as written.

use hanabi_arena::game::SplitMix;
use hanabi_arena::logic::{Formula, Limits, Model, Name, Node, NodeId, Status, parse};

use crate::proofs::proved;
use crate::prover::status;

const AGENTS: [&str; 3] = ["a", "b", "c"];

/// A random formula of the atom `p`, and now and then `q`.
pub fn formula(depth: usize, random: &mut SplitMix) -> String {
    if depth == 0 {
        return ["p", "p", "!p", "!p", "q", "true"][random.below(6)].to_owned();
    }
    let (first, second) = (formula(depth - 1, random), formula(random.below(depth), random));
    let (agent, group) = (AGENTS[random.below(3)], ["a,b", "a,b", "b,c", "a,b,c", "a"][random.below(5)]);
    match random.below(16) {
        0 | 1 => format!("!{first}"),
        2..=4 => format!("{}[{agent}] {first}", ["K", "K", "M", "M", "B"][random.below(5)]),
        5..=9 => format!("{}[{group}] {first}", ["C", "C", "D", "D", "E"][random.below(5)]),
        10 => format!("[! {second}] {first}"),
        _ => format!("({first} {} {second})", ["&", "&", "|", "->", "->", "<->"][random.below(6)]),
    }
}

/// Sets of worlds are bits.
struct Kripke {
    size: usize,
    atoms: Vec<(String, u64)>,
    /// By agent and world, the worlds that look the same.
    alike: [Vec<u64>; 3],
}

impl Kripke {
    fn of(model: &Model) -> Kripke {
        let size = model.worlds.len();
        let atoms = (0..).zip(&model.worlds).flat_map(|(at, atoms)| atoms.iter().map(move |it| (it.clone(), 1 << at)));
        let alike = AGENTS.map(|agent| {
            let class = |world| model.classes.get(agent)?.iter().find(|class| class.contains(&world));
            (0..size).map(|world| class(world).unwrap_or(&vec![world]).iter().map(|at| 1 << at).sum()).collect()
        });
        Kripke { size, atoms: atoms.collect(), alike }
    }

    fn atom(&self, text: &str) -> u64 {
        self.atoms.iter().filter(|(atom, _)| atom == text).fold(0, |all, (_, worlds)| all | worlds)
    }

    /// Where a node holds, once the model is cut down to `left`.
    fn extension(&self, formula: &Formula, node: NodeId, left: u64) -> u64 {
        let of = |node: &NodeId| self.extension(formula, *node, left);
        let alike = |name: &Name, world: usize| self.alike[usize::from(name.text.as_bytes()[0] - b'a')][world] & left;
        let some_doubt = |group: &[Name], world| group.iter().fold(0, |all, name| all | alike(name, world));
        let sure = |body: u64, range: &dyn Fn(usize) -> u64| {
            (0..self.size).map(|at| u64::from(range(at) & !body == 0) << at).sum()
        };
        left & match &formula.nodes()[node] {
            Node::Constant(truth) => u64::MAX * u64::from(*truth),
            Node::Atom(atom) => self.atom(atom.name.text),
            Node::Not(body) => !of(body),
            Node::And(parts) => parts.iter().fold(left, |all, part| all & of(part)),
            Node::Or(parts) => parts.iter().fold(0, |any, part| any | of(part)),
            Node::Implies(first, then) => !of(first) | of(then),
            Node::Iff(one, other) => !(of(one) ^ of(other)),
            Node::After(said, body) => !of(said) | self.extension(formula, *body, of(said)),
            Node::Knows(agent, body) => sure(of(body), &|world| alike(agent, world)),
            Node::Possible(agent, body) => !sure(!of(body), &|world| alike(agent, world)),
            Node::Believes(believer, body) => sure(of(body), &|world| {
                let (all, fitting) = (alike(&believer.agent, world), self.atom(&believer.fitting_atom()));
                if all & fitting == 0 { all } else { all & fitting }
            }),
            Node::Everyone(group, body) => sure(of(body), &|world| some_doubt(group, world)),
            Node::Distributed(group, body) => {
                sure(of(body), &|at| group.iter().fold(left, |all, it| all & alike(it, at)))
            }
            Node::Common(group, body) => sure(of(body), &|world| {
                let step = |from: u64| {
                    (0..self.size).filter(|at| from >> at & 1 != 0).fold(from, |all, at| all | some_doubt(group, at))
                };
                (0..self.size).fold(1 << world, |reached, _| step(reached))
            }),
            Node::Probability(..) => panic!("a probability has no truth"),
        }
    }

    fn holds(&self, formula: &Formula) -> u64 {
        self.extension(formula, formula.root(), u64::MAX >> (64 - self.size))
    }
}

/// Every frame of three worlds and three agents with every valuation of `p`. The other atoms vary along with them.
fn small_models() -> Vec<Kripke> {
    let partitions = [[1, 2, 4], [3, 3, 4], [5, 2, 5], [1, 6, 6], [7, 7, 7]];
    let model = |number: usize| {
        let mut random = SplitMix::new(number as u64, 0);
        let others = ["q", "fits(a)", "fits(b)", "fits(c)"].map(|atom| (atom.to_owned(), random.below(8) as u64));
        let atoms = [&others[..], &[("p".to_owned(), number as u64 / 125)]].concat();
        Kripke { size: 3, atoms, alike: [1, 5, 25].map(|unit| partitions[number / unit % 5].to_vec()) }
    };
    (0..125 * 8).map(model).collect()
}

#[test]
fn verdicts_agree_with_brute_force_over_small_models() {
    let (models, random, mut counts) = (small_models(), &mut SplitMix::new(1, 0), [0; 3]);
    for _ in 0..1_500 {
        let text = format!("{} -> {}", formula(1 + random.below(4), random), formula(1 + random.below(4), random));
        let text = if random.below(4) == 0 { format!("!({text})") } else { text };
        let (parsed, result) = (parse(&text, 100).unwrap(), proved(&text));
        counts[result.status as usize] += 1;
        for (truth, model) in [(true, &result.witness), (false, &result.countermodel)] {
            match model {
                Some(model) => assert_eq!(Kripke::of(model).holds(&parsed) & 1 == 1, truth, "{text} in {model}"),
                None => assert!(models.iter().all(|it| it.holds(&parsed) == if truth { 0 } else { 7 }), "{text}"),
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
}

#[test]
fn the_laws_of_group_knowledge_hold_of_any_formulas() {
    let random = &mut SplitMix::new(2, 0);
    for _ in 0..150 {
        let (f, g) = (formula(random.below(4), random), formula(random.below(3), random));
        for law in [
            format!("C[a,b] {f} <-> E[a,b] ({f} & C[a,b] {f})"),
            format!("C[a,b] ({f} -> E[a,b] {f}) -> {f} -> C[a,b] {f}"),
            format!("!C[a,b,c] {f} -> C[a,b] !C[a,b,c] {f}"),
            format!("K[a] {f} & D[b,c] ({f} -> {g}) -> D[a,b,c] {g}"),
            format!("!D[a,b] {f} -> D[a,b] !D[a,b] {f}"),
            format!("[! {f}] C[a,b] {g} -> [! {f}] K[b] K[a] {g}"),
        ] {
            assert_eq!(proved(&law).status, Status::Valid, "{law}");
        }
    }
}

#[test]
fn no_number_of_rounds_makes_common_knowledge() {
    for rounds in 1..8 {
        let result = proved(&format!("{}p -> C[a,b] p", "E[a,b] ".repeat(rounds)));
        assert_eq!(result.countermodel.unwrap().worlds.len(), rounds + 2);
    }
}

#[test]
fn a_group_can_know_what_no_part_of_it_could_tell() {
    // Neither member knows anything, so the worlds must differ in more than what each knows.
    let parity = "C[a,b] (M[a] p & M[a] !p & M[b] p & M[b] !p & (D[a,b] p | D[a,b] !p))";
    assert_eq!(proved(parity).witness.unwrap().worlds.len(), 4);
    assert_eq!(status("D[a,b,c] p & !D[a,b] p & !D[a,c] p & !D[b,c] p"), Status::Contingent);
    // Each doubt calls for another, without end.
    assert_eq!(status("K[a] (!D[a,b] p & !D[a,b] !p & !D[a,c] q & !D[a,c] !q)"), Status::Contingent);
}

/// That the first of some muddy children knows of its mud after `rounds` in which nobody does.
fn muddy(children: &[&str], rounds: usize, is_common: bool) -> String {
    let each = |text: &dyn Fn(&str) -> String, sign| Vec::from_iter(children.iter().map(|it| text(it))).join(sign);
    let sees = |x: &str| each(&|y| if x == y { "true".into() } else { format!("(K[{x}] m{y} | K[{x}] !m{y})") }, " & ");
    let group = children.join(",");
    let known = if is_common { format!("C[{group}] ") } else { format!("E[{group}] ").repeat(children.len()) };
    let silence = format!("[! {}] ", each(&|x| format!("!K[{x}] m{x} & !K[{x}] !m{x}"), " & ")).repeat(rounds);
    let [all, some] = [" & ", " | "].map(|sign| each(&|x| format!("m{x}"), sign));
    format!("{known}({}) & {all} -> [! {some}] {silence}K[a] ma", each(&sees, " & "))
}

#[test]
fn muddy_children_need_no_more_worlds_than_in_a_textbook() {
    for (count, is_common) in [(2, false), (3, false), (3, true), (4, true), (5, true)] {
        let children = &["a", "b", "c", "d", "e"][..count];
        assert_eq!(proved(&muddy(children, count - 1, is_common)).status, Status::Valid);
        let too_soon = proved(&muddy(children, count - 2, is_common)).countermodel.unwrap();
        assert!(too_soon.worlds.len() <= 1 << count, "{too_soon}");
    }
}

#[test]
fn deep_and_wide_formulas_get_an_answer_or_a_refusal_on_a_small_stack() {
    let work = || {
        let deep = format!("C[a,b] p -> {}p", "K[a] K[b] ".repeat(100));
        assert_eq!(proved(&deep).status, Status::Valid);
        assert_eq!(proved(&("!".repeat(990) + "D[a,b] p -> p")).status, Status::Valid);
        let crowd = Vec::from_iter((0..20_000).map(|number| format!("x{number}"))).join(",");
        let limits = Limits { work: 1_000_000, ..Limits::default() };
        let refusal = hanabi_arena::logic::prove(&format!("D[{crowd}] p -> C[{crowd}] p"), &limits).unwrap_err();
        assert!(refusal.to_string().starts_with("out of budget"));
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}
