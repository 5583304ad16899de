//! The few worlds that decide an answer, and some that are ruled out.

use std::fmt;

use crate::game::{Card, Variant, seat_name};
use crate::logic::quoted;

/// Displays as a Graphviz graph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorldGraph {
    /// The formula, and on a second line its answer.
    pub title: String,
    pub variant: Variant,
    /// The question starts from the first.
    pub worlds: Vec<GraphWorld>,
    /// Whether the first world is the actual one, and not a supposed one.
    pub starts_at_actual: bool,
    /// Two worlds, the earlier first, and a seat that cannot tell them apart.
    pub edges: Vec<(usize, usize, usize)>,
    /// Sentences on what is supposed or left out.
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GraphWorld {
    /// By seat.
    pub hands: Vec<Vec<Card>>,
    /// Parts of the formula, each with its truth here.
    pub facts: Vec<(String, bool)>,
    /// Why it does not count, if it does not.
    pub ruled_out: Option<String>,
}

impl GraphWorld {
    fn style(&self) -> &'static str {
        if self.ruled_out.is_some() { ", style=dashed, color=gray50, fontcolor=gray40" } else { "" }
    }
}

impl fmt::Display for WorldGraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = [self.title.clone(), "A line joins worlds that the seat cannot tell apart.".to_owned()];
        writeln!(f, "graph {{\n  label={}; labelloc=t", quoted(&[&title, &self.remarks[..]].concat().join("\n")))?;
        writeln!(f, "  node [shape=box, fontname=monospace]")?;
        for (id, world) in self.worlds.iter().enumerate() {
            let hands = world.hands.iter().enumerate().map(|(seat, hand)| {
                let codes = Vec::from_iter(hand.iter().map(|&card| self.variant.card_code(card)));
                format!("{}: {}", seat_name(seat), codes.join(" "))
            });
            let facts = world.facts.iter().map(|(part, truth)| format!("{part}: {truth}"));
            let label = quoted(&Vec::from_iter(hands.chain(facts).chain(world.ruled_out.clone())).join("\n"));
            let style = if id == 0 && self.starts_at_actual { ", peripheries=2" } else { world.style() };
            writeln!(f, "  w{id} [label={label}{style}]")?;
        }
        for &(from, to, seat) in &self.edges {
            writeln!(f, "  w{from} -- w{to} [label={}{}]", seat_name(seat), self.worlds[to].style())?;
        }
        f.write_str("}")
    }
}
