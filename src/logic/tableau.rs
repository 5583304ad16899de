//! A labelled tableau for multi-agent S5, with unit propagation and backjumping.
//!
//! Worlds form a tree. A world, with the children that it has for one agent, is one of that agent's
//! classes, and the agent's `K` facts are kept once, at that world: this gives axioms 4 and 5.
//! It terminates because a class gets at most one witness for each `!K`, and modal depth falls
//! from each class to the next.

use rustc_hash::{FxHashMap, FxHashSet};

use super::normal::{Graph, NormalTerm, Signed};
use super::{Meter, Model, NodeId, Stopped};

/// Bounds memory whatever the budget.
const MOST_FACTS: usize = 2_000_000;

/// What a calculus on top of S5 demands of each single world.
pub trait WorldRules {
    /// False if no set of literals ever breaks the rules.
    const RESTRICTS: bool = true;

    /// Whether no world gives these atoms, named by their nodes in the formula, these values.
    fn broken_by(&self, literals: impl Iterator<Item = (NodeId, bool)>) -> bool;
}

/// Plain S5: atoms are independent.
pub struct NoRules;

impl WorldRules for NoRules {
    const RESTRICTS: bool = false;

    fn broken_by(&self, _: impl Iterator<Item = (NodeId, bool)>) -> bool {
        false
    }
}

type WorldId = usize;
type AssertionId = usize;

struct Assertion {
    world: WorldId,
    claim: Signed,
    /// Where this fact's premises start in `Tableau::premises`; the next fact's end them.
    premises: usize,
    chosen: bool,
}

#[derive(Default)]
struct TableauWorld {
    /// The agent in whose class this world was made, and that class's first world.
    origin: Option<(usize, WorldId)>,
    children: Vec<WorldId>,
    /// Affirmed `K` facts of the classes that start here.
    necessities: Vec<AssertionId>,
    literals: Vec<AssertionId>,
}

/// Facts before these indexes have had their rule applied.
#[derive(Clone, Copy, Default)]
struct RuleCursor {
    expanded: AssertionId,
    branched: AssertionId,
    witnessed: AssertionId,
}

struct Choice {
    fact: AssertionId,
    worlds: usize,
    progress: RuleCursor,
}

enum Halt {
    /// These facts contradict each other.
    Closed(Vec<AssertionId>),
    Stopped(Stopped),
}

impl From<Stopped> for Halt {
    fn from(stopped: Stopped) -> Self {
        Halt::Stopped(stopped)
    }
}

struct Tableau<'a, 'm, R> {
    graph: &'a Graph<'a>,
    rules: &'a R,
    meter: &'a mut Meter<'m>,
    worlds: Vec<TableauWorld>,
    facts: Vec<Assertion>,
    premises: Vec<AssertionId>,
    index: FxHashMap<(WorldId, usize), AssertionId>,
    choices: Vec<Choice>,
    progress: RuleCursor,
}

/// A model of `goal` at world 0, if there is one.
pub fn satisfy(
    graph: &Graph<'_>,
    goal: Signed,
    rules: &impl WorldRules,
    meter: &mut Meter<'_>,
) -> Result<Option<Model>, Stopped> {
    let mut tableau = Tableau {
        graph,
        rules,
        meter,
        worlds: vec![TableauWorld::default()],
        facts: Vec::new(),
        premises: Vec::new(),
        index: FxHashMap::default(),
        choices: Vec::new(),
        progress: RuleCursor::default(),
    };
    let mut next = (0, goal, Vec::new());
    loop {
        let (world, claim, premises) = next;
        match tableau.add(world, claim, &premises).and_then(|()| tableau.saturate()) {
            Ok(()) => return Ok(Some(tableau.model())),
            Err(Halt::Stopped(stopped)) => return Err(stopped),
            Err(Halt::Closed(clash)) => match tableau.backjump(clash)? {
                Some(other_branch) => next = other_branch,
                None => return Ok(None),
            },
        }
    }
}

impl<R: WorldRules> Tableau<'_, '_, R> {
    /// Applies rules, the deterministic ones first, until the branch is complete or closed.
    fn saturate(&mut self) -> Result<(), Halt> {
        loop {
            let RuleCursor { expanded, branched, witnessed } = self.progress;
            self.meter.spend(1)?;
            if expanded < self.facts.len() {
                self.progress.expanded += 1;
                self.expand(expanded)?;
            } else if branched < self.facts.len() {
                self.branch(branched)?;
                self.progress.branched += 1;
            } else if witnessed < self.facts.len() {
                self.progress.witnessed += 1;
                self.witness(witnessed)?;
            } else {
                return Ok(());
            }
        }
    }

    fn expand(&mut self, fact: AssertionId) -> Result<(), Halt> {
        let graph = self.graph;
        let Assertion { world, claim, .. } = self.facts[fact];
        match graph.terms[claim.term()] {
            NormalTerm::Atom(_) if R::RESTRICTS => self.check_rules(world)?,
            NormalTerm::Atom(_) => {}
            NormalTerm::All(ref parts) if claim.is_affirmed() => {
                for &part in parts {
                    self.add(world, part, &[fact])?;
                }
            }
            NormalTerm::All(_) => self.propagate(fact)?,
            NormalTerm::Knows { agent, body } => {
                for member in self.class(world, agent)? {
                    if claim.is_affirmed() {
                        self.add(member, body, &[fact])?;
                    }
                    self.wake_disjunctions(member, claim)?;
                }
                return Ok(());
            }
        }
        self.wake_disjunctions(world, claim)
    }

    fn check_rules(&mut self, world: WorldId) -> Result<(), Halt> {
        let literals = &self.worlds[world].literals;
        self.meter.spend(10 + literals.len())?;
        if self.rules.broken_by(self.literals(world).map(|(atom, truth)| (self.graph.atoms[atom].1, truth))) {
            return Err(Halt::Closed(literals.clone()));
        }
        Ok(())
    }

    /// Revisits the denied conjunctions of which `claim` has just confirmed a part.
    fn wake_disjunctions(&mut self, world: WorldId, claim: Signed) -> Result<(), Halt> {
        let parents = &self.graph.parents[claim.term()];
        self.meter.spend(parents.len())?;
        for &(parent, part) in parents {
            if part == claim
                && let Some((fact, false)) = self.lookup(world, Signed::affirming(parent))
            {
                self.propagate(fact)?;
            }
        }
        Ok(())
    }

    /// The parts of a fact that denies a conjunction: one of them must fail.
    fn denied_parts<'g>(graph: &'g Graph<'_>, claim: Signed) -> Option<&'g [Signed]> {
        match &graph.terms[claim.term()] {
            NormalTerm::All(parts) if !claim.is_affirmed() => Some(parts),
            _ => None,
        }
    }

    /// Draws the conclusion from a disjunction that has one alternative left, or none.
    fn propagate(&mut self, fact: AssertionId) -> Result<(), Halt> {
        let Assertion { world, claim, .. } = self.facts[fact];
        let parts = Self::denied_parts(self.graph, claim).unwrap_or_default();
        let mut open = None;
        for &part in parts {
            self.meter.spend(1)?;
            match self.lookup(world, part) {
                Some((_, true)) => {}
                None if open.is_none() => open = Some(part),
                _ => return Ok(()),
            }
        }
        let confirmed = parts.iter().filter_map(|&part| Some(self.lookup(world, part)?.0));
        let premises: Vec<AssertionId> = confirmed.chain([fact]).collect();
        match open {
            Some(part) => self.add(world, !part, &premises),
            None => Err(Halt::Closed(premises)),
        }
    }

    /// Chooses an alternative of a disjunction that nothing satisfies yet.
    fn branch(&mut self, fact: AssertionId) -> Result<(), Halt> {
        let Assertion { world, claim, .. } = self.facts[fact];
        let Some(parts) = Self::denied_parts(self.graph, claim) else { return Ok(()) };
        self.meter.spend(parts.len())?;
        let mut open = None;
        for &part in parts {
            match self.lookup(world, part) {
                Some((_, false)) => return Ok(()),
                Some((_, true)) => {}
                None => open = open.or(Some(part)),
            }
        }
        let Some(part) = open else { return self.propagate(fact) };
        let choice = self.facts.len();
        self.choices.push(Choice { fact: choice, worlds: self.worlds.len(), progress: self.progress });
        self.add(world, !part, &[])?;
        self.facts[choice].chosen = true;
        Ok(())
    }

    /// Gives a denied `K` a world where its body fails, unless its class has one.
    fn witness(&mut self, fact: AssertionId) -> Result<(), Halt> {
        let Assertion { world: first, claim, .. } = self.facts[fact];
        let NormalTerm::Knows { agent, body } = self.graph.terms[claim.term()] else { return Ok(()) };
        if claim.is_affirmed() {
            return Ok(());
        }
        if self.class(first, agent)?.into_iter().any(|member| matches!(self.lookup(member, body), Some((_, false)))) {
            return Ok(());
        }
        let world = self.worlds.len();
        self.worlds.push(TableauWorld { origin: Some((agent, first)), ..TableauWorld::default() });
        self.worlds[first].children.push(world);
        self.add(world, !body, &[fact])?;
        self.meter.spend(self.worlds[first].necessities.len())?;
        for position in 0..self.worlds[first].necessities.len() {
            let necessity = self.worlds[first].necessities[position];
            match self.graph.terms[self.facts[necessity].claim.term()] {
                NormalTerm::Knows { agent: knower, body } if knower == agent => self.add(world, body, &[necessity])?,
                _ => {}
            }
        }
        Ok(())
    }

    fn class(&mut self, first: WorldId, agent: usize) -> Result<Vec<WorldId>, Stopped> {
        let children = &self.worlds[first].children;
        self.meter.spend(1 + children.len())?;
        let members = children.iter().copied().filter(|&child| self.worlds[child].origin == Some((agent, first)));
        Ok([first].into_iter().chain(members).collect())
    }

    /// The world at which a claim made at `world` is kept.
    fn home(&self, world: WorldId, claim: Signed) -> WorldId {
        match (&self.graph.terms[claim.term()], self.worlds[world].origin) {
            (NormalTerm::Knows { agent, .. }, Some((maker, first))) if *agent == maker => first,
            _ => world,
        }
    }

    /// The fact that settles a claim, and whether it agrees.
    fn lookup(&self, world: WorldId, claim: Signed) -> Option<(AssertionId, bool)> {
        let fact = *self.index.get(&(self.home(world, claim), claim.term()))?;
        Some((fact, self.facts[fact].claim == claim))
    }

    fn add(&mut self, world: WorldId, claim: Signed, premises: &[AssertionId]) -> Result<(), Halt> {
        self.meter.spend(1)?;
        match self.lookup(world, claim) {
            Some((_, true)) => return Ok(()),
            Some((opposite, false)) => return Err(Halt::Closed([premises, &[opposite]].concat())),
            None if self.facts.len() >= MOST_FACTS => return Err(Stopped::OutOfRoom.into()),
            None => {}
        }
        let (world, fact) = (self.home(world, claim), self.facts.len());
        self.index.insert((world, claim.term()), fact);
        self.facts.push(Assertion { world, claim, premises: self.premises.len(), chosen: false });
        self.premises.extend(premises);
        match self.graph.terms[claim.term()] {
            NormalTerm::Atom(_) => self.worlds[world].literals.push(fact),
            NormalTerm::Knows { .. } if claim.is_affirmed() => self.worlds[world].necessities.push(fact),
            _ => {}
        }
        Ok(())
    }

    /// Undoes the latest choice that a clash rests on. Returns the opposite of that choice, with the
    /// earlier choices that force it, or nothing if the clash rests on no choice.
    fn backjump(
        &mut self,
        mut pending: Vec<AssertionId>,
    ) -> Result<Option<(WorldId, Signed, Vec<AssertionId>)>, Stopped> {
        let mut seen = FxHashSet::default();
        let mut culprits = Vec::new();
        while let Some(fact) = pending.pop() {
            self.meter.spend(1)?;
            if !seen.insert(fact) {
                continue;
            }
            if self.facts[fact].chosen {
                culprits.push(fact);
            }
            let end = self.facts.get(fact + 1).map_or(self.premises.len(), |next| next.premises);
            pending.extend(&self.premises[self.facts[fact].premises..end]);
        }
        culprits.sort_unstable();
        let Some(latest) = culprits.pop() else { return Ok(None) };
        let Assertion { world, claim, .. } = self.facts[latest];
        while let Some(choice) = self.choices.pop_if(|choice| choice.fact >= latest) {
            self.undo(&choice);
        }
        Ok(Some((world, !claim, culprits)))
    }

    fn undo(&mut self, choice: &Choice) {
        self.premises.truncate(self.facts[choice.fact].premises);
        for fact in self.facts.drain(choice.fact..) {
            self.index.remove(&(fact.world, fact.claim.term()));
            let world = &mut self.worlds[fact.world];
            world.literals.pop_if(|kept| *kept >= choice.fact);
            world.necessities.pop_if(|kept| *kept >= choice.fact);
        }
        while self.worlds.len() > choice.worlds {
            if let Some(TableauWorld { origin: Some((_, first)), .. }) = self.worlds.pop() {
                self.worlds[first].children.pop();
            }
        }
        self.progress = choice.progress;
    }

    fn literals(&self, world: WorldId) -> impl Iterator<Item = (usize, bool)> {
        self.worlds[world].literals.iter().filter_map(|&fact| {
            let claim = self.facts[fact].claim;
            match self.graph.terms[claim.term()] {
                NormalTerm::Atom(atom) => Some((atom, claim.is_affirmed())),
                _ => None,
            }
        })
    }

    fn model(&self) -> Model {
        let mut model = Model::default();
        let mut class_of = FxHashMap::default();
        for (id, world) in self.worlds.iter().enumerate() {
            let atoms = self.literals(id).filter(|&(_, truth)| truth);
            let mut atoms: Vec<String> = atoms.map(|(atom, _)| self.graph.atoms[atom].0.clone()).collect();
            atoms.sort_unstable();
            model.worlds.push(atoms);
            if let Some((agent, first)) = world.origin {
                let classes = model.classes.entry(self.graph.agents[agent].to_owned()).or_default();
                let class = *class_of.entry((agent, first)).or_insert_with(|| {
                    classes.push(vec![first]);
                    classes.len() - 1
                });
                classes[class].push(id);
            }
        }
        model
    }
}
