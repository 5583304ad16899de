//! A table of the report, and its forms for the terminal and for LaTeX.

use crate::stats::Estimate;

pub(super) struct TextTable {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The columns after these hold numbers.
    pub text_columns: usize,
    pub notes: Vec<String>,
}

impl TextTable {
    pub fn new(title: &str, header: &[&str], text_columns: usize, rows: Vec<Vec<String>>) -> TextTable {
        let header = header.iter().map(|&it| it.to_owned()).collect();
        TextTable { title: title.to_owned(), header, rows, text_columns, notes: Vec::new() }
    }

    pub fn with_note(mut self, note: &str) -> TextTable {
        self.notes.push(note.to_owned());
        self
    }

    pub fn unless_empty(self) -> Option<TextTable> {
        (!self.rows.is_empty()).then_some(self)
    }

    pub fn plain(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(comfy_table::presets::NOTHING).set_header(&self.header).add_rows(&self.rows);
        for column in table.column_iter_mut().skip(self.text_columns) {
            column.set_cell_alignment(comfy_table::CellAlignment::Right);
        }
        let notes = String::from_iter(self.notes.iter().map(|note| format!(" {note}\n")));
        format!("\n{}\n{}\n{notes}", self.title, table.trim_fmt())
    }

    pub fn latex(&self) -> String {
        let line = |cells: &Vec<String>| Vec::from_iter(cells.iter().map(|cell| latex(cell))).join(" & ") + " \\\\\n";
        let columns =
            String::from_iter((0..self.header.len()).map(|it| if it < self.text_columns { 'l' } else { 'r' }));
        let caption = latex(&[&[format!("{}.", self.title)], &self.notes[..]].concat().join(" "));
        let (header, rows) = (line(&self.header), String::from_iter(self.rows.iter().map(line)));
        format!(
            "\\begin{{table}}\n\\centering\n\\caption{{{caption}}}\n\\begin{{tabular}}{{{columns}}}\n\
             \\toprule\n{header}\\midrule\n{rows}\\bottomrule\n\\end{{tabular}}\n\\end{{table}}\n"
        )
    }
}

/// Text that stays text. Brackets and a star would be read as part of the line break before them.
fn latex(text: &str) -> String {
    let escaped = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '[' | ']' | '*' => format!("{{{c}}}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        '`' => "\\textasciigrave{}".to_owned(),
        '†' => "\\dag{}".to_owned(),
        c => c.to_string(),
    };
    text.chars().map(escaped).collect()
}

pub(super) fn or_dash<T>(figure: Option<T>, write: impl Fn(T) -> String) -> String {
    figure.map_or_else(|| "-".to_owned(), write)
}

/// With a mark if it comes more than once among `all`.
pub(super) fn rank_text(rank: Option<u32>, all: impl Iterator<Item = Option<u32>>) -> String {
    let shared = all.filter(|&other| other == rank).count() > 1;
    or_dash(rank, |rank| format!("{rank}{}", if shared { "=" } else { "" }))
}

pub(super) fn value(estimate: Option<Estimate>) -> String {
    or_dash(estimate, |it| format!("{:.2}", it.value))
}

pub(super) fn interval(estimate: Option<Estimate>) -> String {
    or_dash(estimate, |it| format!("{:.2} to {:.2}", it.low, it.high))
}

pub(super) fn value_and_interval(estimate: Option<Estimate>) -> String {
    or_dash(estimate, |_| format!("{} ({})", value(estimate), interval(estimate)))
}

pub(super) fn rate(estimate: Option<Estimate>) -> String {
    or_dash(estimate, |it| format!("{:.1}% ({:.1}-{:.1})", 100.0 * it.value, 100.0 * it.low, 100.0 * it.high))
}
