//! Pending replacements in a YAML text, and the positions that the parser does not report.

use super::{Entry, Fragment};
use crate::model::{Source, Span, Word};
use crate::syntax::Node;

const SPACES: [char; 2] = [' ', '\t'];

pub struct Splices<'a> {
    source: &'a Source,
    pub newline: &'static str,
    pending: Vec<(Span, String)>,
}

impl<'a> Splices<'a> {
    pub fn new(source: &'a Source) -> Self {
        let is_crlf = source.text().split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
        Self { source, newline: if is_crlf { "\r\n" } else { "\n" }, pending: Vec::new() }
    }

    pub fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.pending.push((span, text.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    pub fn remove(&mut self, span: Span) {
        self.replace(span, "");
    }

    /// Removals may overlap. Insertions at one place keep the order in which they were made.
    pub fn apply(mut self) -> String {
        self.pending.sort_by_key(|(span, _)| (span.start, !span.is_empty()));
        let mut edited = String::with_capacity(self.source.text().len());
        let mut done = 0;
        for (span, text) in &self.pending {
            edited.push_str(self.slice(done..span.start));
            // A line that was removed may have been the one that lacked its ending.
            let is_doubled = done > 0
                && span.start == self.len()
                && done == span.start
                && edited.ends_with('\n');
            edited.push_str(text.strip_prefix(self.newline).filter(|_| is_doubled).unwrap_or(text));
            done = done.max(span.end);
        }
        edited + self.after(done)
    }

    /// Adds `entries` to a document that is empty or has only comments.
    pub fn append(&mut self, entries: &[Fragment]) {
        let lines: Vec<_> = entries.iter().map(|entry| entry.block(self.newline)).collect();
        self.lines_after(self.len(), &lines);
    }

    /// Adds whole lines below the one that holds `at`.
    pub fn lines_after(&mut self, at: usize, lines: &[String]) {
        let Span { start, end } = self.whole_lines(&(at..at));
        let is_open = start < end && !self.slice(start..end).ends_with('\n');
        for line in lines {
            let (before, after) = if is_open { (self.newline, "") } else { ("", self.newline) };
            self.insert(end, format!("{before}{line}{after}"));
        }
    }

    /// Indents the lines that start inside `span` and are not blank.
    pub fn indent(&mut self, span: Span, by: &str) {
        for (offset, _) in self.slice(span.clone()).match_indices('\n') {
            let start = span.start + offset + 1;
            if start < span.end && !self.slice(self.line(start)).trim().is_empty() {
                self.insert(start, by);
            }
        }
    }

    pub fn is_flow(&self, node: &Node) -> bool {
        self.char_at(node.span.start) == Some(if node.as_map().is_some() { '{' } else { '[' })
    }

    pub fn entry_span(&self, (key, value): &Entry) -> Span {
        let after_key = self.after_key(key);
        let is_blank = value.is_null() && value.span.is_empty();
        key.span.start..if is_blank { after_key } else { self.end_of(value).max(after_key) }
    }

    /// The end of a node, without the line endings that a block scalar takes in.
    pub fn end_of(&self, node: &Node) -> usize {
        self.slice(0..node.span.end).trim_end_matches([' ', '\t', '\r', '\n']).len()
    }

    /// The place after a key's colon, and after an anchor or a tag that follows it.
    pub fn after_key(&self, key: &Word) -> usize {
        let mut at = self.next_token(key.span.end) + 1;
        while let start = self.spaces_after(at)
            && matches!(self.char_at(start), Some('&' | '!'))
        {
            at = self.after(start).find(char::is_whitespace).map_or(self.len(), |end| start + end);
        }
        at
    }

    /// The first place from `at` on that is neither white space nor a comment.
    pub fn next_token(&self, at: usize) -> usize {
        let mut rest = self.after(at);
        loop {
            rest = rest.trim_start_matches([' ', '\t', '\r', '\n']);
            if !rest.starts_with('#') {
                return self.len() - rest.len();
            }
            rest = rest.split_once('\n').map_or("", |(_, below)| below);
        }
    }

    pub fn comma_after(&self, at: usize) -> Option<usize> {
        Some(self.next_token(at)).filter(|&next| self.char_at(next) == Some(','))
    }

    pub fn spaces_after(&self, at: usize) -> usize {
        self.len() - self.after(at).trim_start_matches(SPACES).len()
    }

    pub fn spaces_before(&self, at: usize) -> usize {
        self.slice(0..at).trim_end_matches(SPACES).len()
    }

    pub fn starts_line(&self, at: usize) -> bool {
        self.spaces_before(at) == self.line(at).start
    }

    /// Whether nothing but spaces and a comment follows on the line.
    pub fn ends_line(&self, at: usize) -> bool {
        matches!(self.char_at(self.spaces_after(at)), None | Some('#' | '\r' | '\n'))
    }

    /// The line that holds `at`, without its ending.
    pub fn line(&self, at: usize) -> Span {
        self.source.line_at(at).1
    }

    /// The lines that `span` touches, with their endings.
    pub fn whole_lines(&self, span: &Span) -> Span {
        let end = self.after(span.end).find('\n').map_or(self.len(), |at| span.end + at + 1);
        self.line(span.start).start..end
    }

    /// A line ending, and the spaces that lead to the column of `at`.
    pub fn next_line(&self, at: usize) -> String {
        format!("{}{}", self.newline, " ".repeat(at - self.line(at).start))
    }

    pub fn char_at(&self, at: usize) -> Option<char> {
        self.after(at).chars().next()
    }

    fn after(&self, at: usize) -> &'a str {
        self.slice(at..self.len())
    }

    fn slice(&self, span: Span) -> &'a str {
        self.source.text().get(span).unwrap_or_default()
    }

    fn len(&self) -> usize {
        self.source.text().len()
    }
}
