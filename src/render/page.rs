//! Text for a terminal. Everything passes through [`clean`], so a name cannot carry control codes.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use anstyle::{AnsiColor, Style};

use crate::machine::Redactor;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const COMMAND: Style = AnsiColor::Cyan.on_default();

pub struct Page {
    text: String,
    colour: bool,
    /// Where lists wrap. Commands never do, so that they can be copied.
    width: usize,
    column: usize,
    redactor: Option<Redactor>,
}

impl Page {
    pub fn new(width: usize, colour: bool) -> Self {
        Self { text: String::new(), colour, width, column: 0, redactor: None }
    }

    /// A page that takes the secrets out of whatever is put on it.
    pub fn hiding(self, redactor: &Redactor) -> Self {
        Self { redactor: Some(redactor.clone()), ..self }
    }

    pub fn plain(&mut self, text: impl Display) -> &mut Self {
        self.styled(Style::new(), text)
    }

    pub fn styled(&mut self, style: Style, text: impl Display) -> &mut Self {
        let style = if self.colour { style } else { Style::new() };
        let text = text.to_string();
        let text = self.without_secrets(&text);
        let text = clean(&text);
        self.column += text.chars().count();
        _ = write!(self.text, "{style}{text}{style:#}");
        self
    }

    /// Items separated by commas, wrapped to the column at which the list starts.
    pub fn list<'a>(&mut self, items: impl IntoIterator<Item = &'a str>) -> &mut Self {
        let indent = self.column.min(self.width / 2);
        for (at, item) in items.into_iter().enumerate() {
            let item = self.without_secrets(item);
            let item = clean(&item);
            let length = item.chars().count();
            if at > 0 && self.column + length + 3 > self.width {
                _ = write!(self.text, ",\n{:indent$}", "");
                self.column = indent;
            } else if at > 0 {
                self.text.push_str(", ");
                self.column += 2;
            }
            self.text.push_str(&item);
            self.column += length;
        }
        self
    }

    /// Ends the line.
    pub fn end(&mut self) -> &mut Self {
        self.text.push('\n');
        self.column = 0;
        self
    }

    /// An empty line, unless this is the top or there is one already.
    pub fn gap(&mut self) -> &mut Self {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.end();
        }
        self
    }

    /// "Lead-in: command".
    pub fn next_step(&mut self, lead_in: &str, command: impl Display) -> &mut Self {
        self.plain(format_args!("{lead_in}: ")).styled(COMMAND, command).end()
    }

    /// Lines that a trusted renderer has styled, from text that was cleaned.
    pub(super) fn prerendered(&mut self, lines: &str) -> &mut Self {
        self.text.push_str(lines);
        self.end()
    }

    pub(super) fn has_colour(&self) -> bool {
        self.colour
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    /// How many rows of a terminal as wide as this page `draw` would fill.
    pub(super) fn rows(&self, draw: impl FnOnce(&mut Self)) -> usize {
        let mut trial = Self { redactor: self.redactor.clone(), ..Self::new(self.width, false) };
        draw(&mut trial);
        trial.text.lines().map(|line| line.chars().count().div_ceil(self.width.max(1)).max(1)).sum()
    }

    pub fn into_text(self) -> String {
        self.text
    }

    fn without_secrets<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.redactor.as_ref().map_or(text.into(), |redactor| redactor.evident(text))
    }
}

/// `text` with control codes and direction overrides spelled out instead of obeyed.
pub fn clean(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        (c.is_control() && c != '\t')
            || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars()
        .map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// `text` in lines of at most `room` characters, but for single words that are longer.
pub fn wrapped(text: &str, room: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < room => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
