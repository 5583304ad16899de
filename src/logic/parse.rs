//! An operator-precedence parser. Its stacks are on the heap, so deep input cannot overflow.

use super::{Atom, Believer, Formula, Name, Node, NodeId, SyntaxError};
use crate::text::excerpt;

/// Parses a formula whose operators, and whose brackets, nest at most `max_depth` deep. A chain of
/// `&`, or of `|`, is one level however long it is.
///
/// # Errors
/// The text is not such a formula.
pub fn parse(text: &str, max_depth: usize) -> Result<Formula<'_>, SyntaxError> {
    let mut parser = Parser {
        formula: Formula { text, supposed: Vec::new(), nodes: Vec::new(), places: Vec::new() },
        at: 0,
        max_depth,
        brackets: 0,
        operators: Vec::new(),
        operands: Vec::new(),
    };
    loop {
        parser.operand()?;
        if !parser.operator()? {
            return Ok(parser.formula);
        }
    }
}

enum Operator<'t> {
    /// An open `(` or `[!`, with the character that closes it.
    Bracket(char),
    Iff,
    Implies,
    /// With the number of operands so far.
    Or(usize),
    And(usize),
    Not,
    Knows(Name<'t>),
    Possible(Name<'t>),
    Believes(Believer<'t>),
    Everyone(Vec<Name<'t>>),
    Distributed(Vec<Name<'t>>),
    Common(Vec<Name<'t>>),
    Probability(Name<'t>),
    After,
}

impl Operator<'_> {
    fn binding(&self) -> u8 {
        match self {
            Operator::Bracket(_) => 0,
            Operator::Iff => 1,
            Operator::Implies => 2,
            Operator::Or(_) => 3,
            Operator::And(_) => 4,
            _ => 5,
        }
    }

    fn arity(&self) -> usize {
        match self {
            Operator::Or(count) | Operator::And(count) => *count,
            Operator::Iff | Operator::Implies | Operator::After => 2,
            _ => 1,
        }
    }
}

struct Operand {
    node: NodeId,
    depth: usize,
}

struct Parser<'t> {
    formula: Formula<'t>,
    at: usize,
    max_depth: usize,
    brackets: usize,
    operators: Vec<(Operator<'t>, usize)>,
    operands: Vec<Operand>,
}

impl<'t> Parser<'t> {
    /// Reads prefixes and opening brackets, up to and including an atom.
    fn operand(&mut self) -> Result<(), SyntaxError> {
        loop {
            let start = self.skip_space();
            let operator = if self.eat(&["!", "¬"]) {
                Operator::Not
            } else if self.eat(&["("]) {
                Operator::Bracket(')')
            } else if self.eat(&["["]) {
                if !self.eat(&["!"]) {
                    self.supposed_move(start)?;
                    continue;
                }
                Operator::Bracket(']')
            } else if self.eat(&["□", "◻"]) {
                Operator::Knows(self.optional_agent(start)?)
            } else if self.eat(&["◇", "◊"]) {
                Operator::Possible(self.optional_agent(start)?)
            } else if self.eat(&["⊤"]) {
                return self.push_node(Node::Constant(true), start, 0);
            } else if self.eat(&["⊥"]) {
                return self.push_node(Node::Constant(false), start, 0);
            } else {
                let name = self.word("a formula")?;
                if !self.eat(&["["]) {
                    return self.atom(name);
                }
                self.modality(name)?
            };
            self.push_operator(operator, start)?;
        }
    }

    /// Reads closing brackets and an infix operator. False at the end of the text.
    fn operator(&mut self) -> Result<bool, SyntaxError> {
        loop {
            let start = self.skip_space();
            let infix = if self.eat(&["&", "∧"]) {
                Operator::And(2)
            } else if self.eat(&["|", "∨"]) {
                Operator::Or(2)
            } else if self.eat(&["->", "→"]) {
                Operator::Implies
            } else if self.eat(&["<->", "↔"]) {
                Operator::Iff
            } else {
                self.reduce_tighter_than(0)?;
                let Some((Operator::Bracket(closer), opened)) = self.operators.pop() else {
                    return match self.rest() {
                        "" => Ok(false),
                        _ => Err(self.expected("`&`, `|`, `->`, `<->` or the end")),
                    };
                };
                if self.rest().is_empty() {
                    return Err(self.error(opened, format!("this bracket needs a closing `{closer}`")));
                }
                if !self.rest().starts_with(closer) {
                    return Err(self.expected(&format!("`&`, `|`, `->`, `<->` or `{closer}`")));
                }
                self.at += 1;
                self.brackets -= 1;
                if closer == ')' {
                    continue;
                }
                return self.push_operator(Operator::After, opened).map(|()| true);
            };
            self.reduce_tighter_than(infix.binding())?;
            match (self.operators.last_mut(), &infix) {
                (Some((Operator::And(count), _)), Operator::And(_))
                | (Some((Operator::Or(count), _)), Operator::Or(_)) => *count += 1,
                _ => self.push_operator(infix, start)?,
            }
            return Ok(true);
        }
    }

    /// Reads what follows `K[` and its like.
    fn modality(&mut self, letter: Name<'t>) -> Result<Operator<'t>, SyntaxError> {
        Ok(match letter.text {
            "K" | "k" => Operator::Knows(self.agent()?),
            "M" | "m" => Operator::Possible(self.agent()?),
            "P" | "p" => Operator::Probability(self.agent()?),
            "B" | "b" => Operator::Believes(self.believer()?),
            "E" | "e" => Operator::Everyone(self.list("an agent's name", "]")?),
            "D" | "d" => Operator::Distributed(self.list("an agent's name", "]")?),
            "C" | "c" => Operator::Common(self.list("an agent's name", "]")?),
            other => {
                let message = format!("{} is no operator; use K, M, B, E, D, C or P before `[`", excerpt(other));
                return Err(self.error(letter.at, message));
            }
        })
    }

    fn agent(&mut self) -> Result<Name<'t>, SyntaxError> {
        let agent = self.word("an agent's name")?;
        if self.eat(&["]"]) { Ok(agent) } else { Err(self.expected("`]` after one agent")) }
    }

    fn believer(&mut self) -> Result<Believer<'t>, SyntaxError> {
        let agent = self.word("an agent's name")?;
        let conventions = self.eat(&[":"]).then(|| self.phrase("the conventions, such as `h-group`")).transpose()?;
        let keeper = self.eat(&["@"]).then(|| self.word("the seat that keeps the notes")).transpose()?;
        let believer = Believer { agent, conventions, keeper };
        if self.eat(&["]"]) { Ok(believer) } else { Err(self.expected("`]` after one agent")) }
    }

    /// Reads what follows a `[` that opens no announcement.
    fn supposed_move(&mut self, opened: usize) -> Result<(), SyntaxError> {
        if !self.operators.is_empty() {
            let message = "write an announcement as `[! f] g`; a supposed move such as `[clue b red]` must come first";
            return Err(self.error(opened, message.to_owned()));
        }
        let action = self.phrase("`!` or a move, as in `[! f] g` or `[clue b red] g`")?;
        if !self.eat(&["]"]) {
            return Err(self.expected("`]` after the move; an announcement starts with `[!`"));
        }
        self.formula.supposed.push(action);
        self.check_depth(self.formula.supposed.len(), opened)
    }

    /// The agent of `□` or `◇`, which is `a` unless one is named.
    fn optional_agent(&mut self, at: usize) -> Result<Name<'t>, SyntaxError> {
        let resume = self.at;
        if self.eat(&["["]) && !self.eat(&["!"]) {
            return self.agent();
        }
        self.at = resume;
        Ok(Name { text: "a", at })
    }

    fn atom(&mut self, name: Name<'t>) -> Result<(), SyntaxError> {
        let is = |word: &str| name.text.eq_ignore_ascii_case(word);
        let node = match name.text {
            "K" | "M" | "C" | "P" if self.rest().starts_with('(') => {
                let message = format!("name the agent, as in `{}[a] (...)`", name.text);
                return Err(self.error(name.at, message));
            }
            _ if self.eat(&["("]) => Node::Atom(Atom { name, arguments: self.list("an argument", ")")? }),
            _ if is("true") || is("false") => Node::Constant(is("true")),
            // Other tools read these as constants, and to guess either way would give a wrong verdict in silence.
            word if is("top") || is("bot") || is("bottom") => {
                let message = format!("write `{}` for the constant, or give the atom `{word}` another name", is("top"));
                return Err(self.error(name.at, message));
            }
            _ => Node::Atom(Atom { name, arguments: Vec::new() }),
        };
        self.push_node(node, name.at, 0)
    }

    fn list(&mut self, item: &str, closer: &str) -> Result<Vec<Name<'t>>, SyntaxError> {
        let mut names = vec![self.hyphenated_word(item)?];
        while !self.eat(&[closer]) {
            if !self.eat(&[","]) {
                return Err(self.expected(&format!("`,` or `{closer}`")));
            }
            names.push(self.hyphenated_word(item)?);
        }
        Ok(names)
    }

    fn push_operator(&mut self, operator: Operator<'t>, at: usize) -> Result<(), SyntaxError> {
        self.brackets += usize::from(matches!(operator, Operator::Bracket(_)));
        self.operators.push((operator, at));
        self.check_depth(self.brackets.max(self.operators.len() - self.brackets), at)
    }

    fn push_node(&mut self, node: Node<'t>, at: usize, depth: usize) -> Result<(), SyntaxError> {
        self.operands.push(Operand { node: self.formula.nodes.len(), depth });
        self.formula.nodes.push(node);
        self.formula.places.push(at);
        self.check_depth(depth, at)
    }

    fn check_depth(&self, depth: usize, at: usize) -> Result<(), SyntaxError> {
        if depth <= self.max_depth {
            return Ok(());
        }
        let limit = self.max_depth;
        Err(self.error(at, format!("the formula nests more than {limit} deep; flatten it or raise the depth limit")))
    }

    fn reduce_tighter_than(&mut self, binding: u8) -> Result<(), SyntaxError> {
        while let Some((operator, at)) = self.operators.pop_if(|(top, _)| top.binding() > binding) {
            let first = self.operands.len() - operator.arity();
            let parts = &self.operands[first..];
            let depth = 1 + parts.iter().map(|part| part.depth).max().unwrap_or(0);
            let (left, last) = (parts[0].node, parts[parts.len() - 1].node);
            let all = || parts.iter().map(|part| part.node).collect();
            let node = match operator {
                Operator::Iff => Node::Iff(left, last),
                Operator::Implies => Node::Implies(left, last),
                Operator::Or(_) => Node::Or(all()),
                Operator::And(_) => Node::And(all()),
                Operator::Not => Node::Not(last),
                Operator::Knows(agent) => Node::Knows(agent, last),
                Operator::Possible(agent) => Node::Possible(agent, last),
                Operator::Believes(believer) => Node::Believes(believer, last),
                Operator::Everyone(group) => Node::Everyone(group, last),
                Operator::Distributed(group) => Node::Distributed(group, last),
                Operator::Common(group) => Node::Common(group, last),
                Operator::Probability(agent) => Node::Probability(agent, last),
                Operator::After => Node::After(left, last),
                Operator::Bracket(_) => unreachable!("a bracket binds tighter than nothing"),
            };
            self.operands.truncate(first);
            self.push_node(node, at, depth)?;
        }
        Ok(())
    }

    fn rest(&self) -> &'t str {
        &self.formula.text[self.at..]
    }

    fn skip_space(&mut self) -> usize {
        if self.formula.text.as_bytes().get(self.at).is_some_and(u8::is_ascii_graphic) {
            return self.at;
        }
        let rest = self.rest().trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        self.at = self.formula.text.len() - rest.len();
        self.at
    }

    fn eat(&mut self, spellings: &[&str]) -> bool {
        self.skip_space();
        // Most tries fail at the first byte.
        let first = self.formula.text.as_bytes().get(self.at);
        let found = spellings.iter().find(|it| it.as_bytes().first() == first && self.rest().starts_with(**it));
        self.at += found.map_or(0, |spelling| spelling.len());
        found.is_some()
    }

    fn peek_word(&self) -> &'t str {
        let rest = self.rest();
        &rest[..rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())]
    }

    fn word(&mut self, what: &str) -> Result<Name<'t>, SyntaxError> {
        let at = self.skip_space();
        let text = self.peek_word();
        if text.is_empty() {
            return Err(self.expected(what));
        }
        self.at += text.len();
        Ok(Name { text, at })
    }

    /// Such as `dark-pink3`.
    fn hyphenated_word(&mut self, what: &str) -> Result<Name<'t>, SyntaxError> {
        let at = self.word(what)?.at;
        while self.rest().strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic)) {
            self.at += 1;
            self.word(what)?;
        }
        Ok(Name { text: &self.formula.text[at..self.at], at })
    }

    /// Words, with the signs that agents' names and options have.
    fn phrase(&mut self, what: &str) -> Result<Name<'t>, SyntaxError> {
        let (at, rest) = (self.skip_space(), self.rest());
        let end = rest.find(|c: char| !c.is_alphanumeric() && !"_-:=. ".contains(c)).unwrap_or(rest.len());
        let text = rest[..end].trim_end();
        if text.is_empty() {
            return Err(self.expected(what));
        }
        self.at += text.len();
        Ok(Name { text, at })
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let found = match (self.peek_word(), self.rest().chars().next()) {
            (_, None) => {
                let end = self.formula.text.trim_end().len();
                return self.error(end, format!("expected {what}, but the text ends"));
            }
            ("", Some('~')) => "`~`; write `!` for not".to_owned(),
            ("", Some(c)) => format!("`{}`", c.escape_debug()),
            (word, _) => excerpt(word),
        };
        self.error(self.at, format!("expected {what}, but found {found}"))
    }

    fn error(&self, at: usize, message: String) -> SyntaxError {
        SyntaxError::new(self.formula.text, at, message)
    }
}
