//! A command line that is still being typed, so that its last word may be in an open quote.

use clap_complete::Shell;

#[derive(Default)]
pub struct Line {
    /// The finished words, without their quotes.
    pub words: Vec<String>,
    pub current: String,
    open_quote: Option<char>,
}

impl Line {
    /// Nothing is expanded or run.
    pub fn split(text: &str, shell: Shell) -> Self {
        let escape = if shell == Shell::PowerShell { '`' } else { '\\' };
        let (mut line, mut is_in_word, mut chars) =
            (Self::default(), false, text.chars().peekable());
        while let Some(c) = chars.next() {
            match line.open_quote {
                None if c.is_whitespace() => {
                    if std::mem::take(&mut is_in_word) {
                        line.words.push(std::mem::take(&mut line.current));
                    }
                    continue;
                }
                None if c == '\'' || c == '"' => line.open_quote = Some(c),
                None | Some('"') if c == escape => line.current.extend(chars.next()),
                Some(quote) if c == quote => {
                    match chars.next_if(|&it| shell == Shell::PowerShell && it == quote) {
                        Some(doubled) => line.current.push(doubled),
                        None => line.open_quote = None,
                    }
                }
                _ => line.current.push(c),
            }
            is_in_word = true;
        }
        line
    }

    /// `text` as bash must read it at the end of this line.
    pub fn escape(&self, text: &str) -> String {
        // A path in the home folder is offered as it was typed, for the shell to expand.
        let (home, text) = text.split_at(if text.starts_with("~/") { 2 } else { 0 });
        let mut escaped = home.to_owned();
        for c in text.chars() {
            match (self.open_quote, c) {
                (Some('\''), '\'') => escaped.push_str(r"'\''"),
                (Some('"'), '!') => escaped.push_str(r#""\!""#),
                (Some('"'), '"' | '$' | '`' | '\\') => escaped.extend(['\\', c]),
                (None, _) if !c.is_alphanumeric() && !"-_./:=+,".contains(c) => {
                    escaped.extend(['\\', c])
                }
                _ => escaped.push(c),
            }
        }
        escaped
    }
}
