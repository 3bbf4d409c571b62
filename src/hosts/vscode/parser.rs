//! The headers that VS Code reads, which look like YAML and are not.
//!
//! Nothing is an error. Every scalar is a string, the first of two equal keys wins, and the first
//! unexpected token silently ends the header.

use foldhash::HashSet;

use crate::frontmatter::scan::{self, Line};
use crate::model::Word;
use crate::syntax::{MAX_DEPTH, Node, Value};

/// Why the parser stopped early, with the offset.
pub enum Stop {
    LineWithoutKey(usize),
    /// There is more after a closing quote or bracket.
    Leftover(usize),
}

/// The map that starts at `start`.
pub fn parse(text: &str, start: usize) -> (Node, Option<Stop>) {
    let mut parser = Parser { text, at: start, inline: None, depth: 0 };
    let indent = parser.next_line().map_or(0, |line| line.indent);
    let root = parser.map(indent);
    let stop = match parser.next_line() {
        Some(line) => Some(Stop::LineWithoutKey(line.start)),
        None => parser.has_leftover().then_some(Stop::Leftover(parser.at)),
    };
    (root, stop)
}

struct Parser<'t> {
    text: &'t str,
    at: usize,
    /// What follows a dash, which counts as a line of its own.
    inline: Option<Line<'t>>,
    depth: usize,
}

impl<'t> Parser<'t> {
    fn map(&mut self, indent: usize) -> Node {
        let (start, mut entries, mut seen) = (self.at, Vec::new(), HashSet::default());
        // A key that is indented too far still counts.
        while let Some(line) = self.next_line().filter(|line| line.indent >= indent) {
            let Some((key, after)) =
                scan::key(line.content).filter(|_| !scan::is_item(line.content))
            else {
                break;
            };
            let at = self.enter(&line, after);
            let key = Word::new(scan::unquote(key), at..at + key.len());
            let value = self.value(indent, true);
            if seen.insert(key.text.clone()) {
                entries.push((key, value));
            }
        }
        self.node(Value::Map(entries), start)
    }

    fn list(&mut self, indent: usize) -> Node {
        let (start, mut items) = (self.at, Vec::new());
        while let Some(line) =
            self.next_line().filter(|it| it.indent >= indent && scan::is_item(it.content))
        {
            self.enter(&line, 1);
            items.push(self.value(indent, false));
        }
        self.node(Value::List(items), start)
    }

    /// What follows a key or a dash in the column `parent`.
    fn value(&mut self, parent: usize, after_key: bool) -> Node {
        let rest = scan::line(self.text, self.at);
        let line = if rest.is_data() {
            let start = scan::line_start(self.text, self.at);
            Some(Line { start, indent: rest.span().start - start, ..rest })
        } else {
            let is_own = |it: &Line<'_>| {
                it.indent > parent
                    || (after_key && it.indent == parent && scan::is_item(it.content))
            };
            self.next_line().filter(is_own)
        };
        let Some(line) = line.filter(|_| self.depth < MAX_DEPTH) else {
            return self.node(Value::String("".into()), self.at);
        };
        // A line has room for one key, so `a: b: c` is a key and a text.
        let may_nest = !(after_key && rest.is_data());
        self.depth += 1;
        let node = if may_nest && scan::is_item(line.content) {
            self.inline = Some(line);
            self.list(line.indent)
        } else if may_nest && scan::key(line.content).is_some() {
            self.inline = Some(line);
            self.map(line.indent)
        } else {
            self.enter(&line, 0);
            self.inline_value(&line, parent)
        };
        self.depth -= 1;
        node
    }

    fn inline_value(&mut self, line: &Line<'t>, parent: usize) -> Node {
        let start = self.at;
        let is_block = scan::uncommented(line.content)
            .strip_prefix(['|', '>'])
            .is_some_and(|rest| rest.chars().all(|c| matches!(c, '+' | '-' | '1'..='9')));
        match line.content.as_bytes().first() {
            Some(b'[') => self.flow_list(),
            Some(b'{') => self.skip_brackets(),
            Some(b'"' | b'\'') => self.quoted(),
            _ if is_block => {
                let below = scan::lines(self.text, line.end);
                let own: Vec<_> =
                    below.take_while(|it| it.content.is_empty() || it.indent > parent).collect();
                self.at = own.last().unwrap_or(line).end;
                let joint = if line.content.starts_with('|') { "\n" } else { " " };
                let text = own.iter().map(|it| it.content).collect::<Vec<_>>().join(joint);
                self.node(Value::String(text.into()), start)
            }
            _ => self.plain(line, parent),
        }
    }

    fn plain(&mut self, first: &Line<'t>, parent: usize) -> Node {
        let (start, mut last) = (self.at, *first);
        let mut text = scan::uncommented(first.content).to_owned();
        self.at = first.end;
        for line in scan::lines(self.text, first.end).filter(|line| !line.content.is_empty()) {
            let item = line.content.strip_prefix("- ").map(str::trim_start);
            let is_text = line.is_data()
                && !line.content.starts_with(['[', '{'])
                && (item.is_some() || scan::key(line.content).is_none());
            if line.indent <= parent || !is_text || scan::uncommented(last.content) != last.content
            {
                break;
            }
            // Such a line is taken only as far as its first token.
            let token = item.unwrap_or(line.content);
            let token_end = match token.as_bytes().first() {
                Some(b'"' | b'\'') => Some(scan::quote_end(token, 0).unwrap_or(token.len())),
                Some(b'[' | b'{') => Some(0),
                _ => scan::key(token).map(|(key, _)| key.len()),
            };
            if let Some(end) = token_end.filter(|end| *end < token.len()) {
                self.at = line.span().end - token.len() + end;
                break;
            }
            text.extend([" ", scan::uncommented(line.content)]);
            (self.at, last) = (line.end, line);
        }
        self.node(Value::String(text.into()), start)
    }

    fn quoted(&mut self) -> Node {
        let start = self.at;
        self.at = scan::quote_end(self.text, start).unwrap_or(self.text.len());
        self.node(Value::String(scan::unquote(&self.text[start..self.at]).into()), start)
    }

    /// Without its closing bracket, it runs to the end of the header.
    fn flow_list(&mut self) -> Node {
        let (start, mut items) = (self.at, Vec::new());
        self.at += 1;
        loop {
            self.at = scan::skip_filler(self.text, self.at);
            match self.text.as_bytes().get(self.at) {
                None => break,
                Some(b']') => {
                    self.at += 1;
                    break;
                }
                Some(b',' | b':' | b'}') => self.at += 1,
                Some(b'[' | b'{') => items.push(self.skip_brackets()),
                Some(b'"' | b'\'') => items.push(self.quoted()),
                Some(_) => items.push(self.flow_plain()),
            }
        }
        self.node(Value::List(items), start)
    }

    fn flow_plain(&mut self) -> Node {
        let (text, start) = (self.text, self.at);
        let ends = |&at: &usize| match text.as_bytes()[at] {
            b',' | b'[' | b']' | b'{' | b'}' => true,
            b':' => scan::is_break(text, at + 1) || text[at + 1..].starts_with([',', ']', '}']),
            _ => scan::is_comment(text, at),
        };
        self.at = (start + 1..text.len()).find(ends).unwrap_or(text.len());
        self.node(Value::String(scan::fold(text[start..self.at].trim_end()).into()), start)
    }

    /// Skips a nested list or map, whose content is never used.
    fn skip_brackets(&mut self) -> Node {
        let start = self.at;
        self.at = scan::bracket_end(self.text, start).unwrap_or(self.text.len());
        self.node(Value::Map(Vec::new()), start)
    }

    /// The next line with data, unless something is left on this one.
    fn next_line(&self) -> Option<Line<'t>> {
        if self.inline.is_some() || self.has_leftover() {
            return self.inline;
        }
        let from =
            if self.is_at_line_start() { self.at } else { scan::line(self.text, self.at).end };
        scan::lines(self.text, from).find(|line| line.is_data() && !line.content.starts_with('%'))
    }

    fn has_leftover(&self) -> bool {
        !self.is_at_line_start() && scan::line(self.text, self.at).is_data()
    }

    fn is_at_line_start(&self) -> bool {
        self.at == 0 || self.text[..self.at].ends_with('\n')
    }

    /// Moves `offset` bytes into the content of `line`, and gives where that content starts.
    fn enter(&mut self, line: &Line<'t>, offset: usize) -> usize {
        let start = line.span().start;
        (self.at, self.inline) = (start + offset, None);
        start
    }

    fn node(&self, value: Value, start: usize) -> Node {
        Node { value, span: start..self.at.max(start) }
    }
}
