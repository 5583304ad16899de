//! A verdict's models as a Graphviz graph.

use super::{Model, ProofResult};

/// Text as a Graphviz string.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

impl ProofResult {
    /// One graph, with a box for the model and one for the countermodel. The actual world has a double ring.
    pub fn to_dot(&self, formula: &str) -> String {
        let title = quoted(&format!("{}\nis {}", formula.trim(), self.status));
        let mut lines = vec!["graph {".to_owned(), format!("  label={title}; labelloc=t")];
        for (name, model) in [("model", &self.witness), ("countermodel", &self.countermodel)] {
            let Some(model) = model else { continue };
            lines.push(format!("  subgraph cluster_{name} {{\n    label={name}"));
            lines.extend(model.statements(name).map(|statement| format!("    {statement}")));
            lines.push("  }".to_owned());
        }
        lines.join("\n") + "\n}"
    }
}

impl Model {
    /// A class is drawn as a chain, since an edge for each pair would bury the picture.
    fn statements(&self, name: &str) -> impl Iterator<Item = String> {
        let worlds = self.worlds.iter().enumerate().map(move |(world, atoms)| {
            let label = quoted(format!("w{world}\n{}", atoms.join(" ")).trim());
            format!("{name}{world} [label={label}{}]", if world == 0 { ", peripheries=2" } else { "" })
        });
        let edges = self.classes.iter().flat_map(move |(agent, classes)| {
            let pairs = classes.iter().flat_map(|class| class.windows(2));
            pairs.map(move |pair| format!("{name}{} -- {name}{} [label={}]", pair[0], pair[1], quoted(agent)))
        });
        worlds.chain(edges)
    }
}
