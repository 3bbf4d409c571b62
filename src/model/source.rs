//! Text that came from a file, and positions in it.

use std::ops::{Deref, Range};
use std::path::PathBuf;
use std::sync::OnceLock;

use smol_str::SmolStr;

/// Byte offsets into a [`Source`]'s text.
pub type Span = Range<usize>;

/// A file's decoded text, kept so that findings can quote it.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub path: PathBuf,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into(), line_starts: OnceLock::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line of this number, without its ending. Empty if there is none.
    pub fn line(&self, number: usize) -> Span {
        let before = self.text.split_inclusive('\n').take(number.saturating_sub(1));
        self.line_at(before.map(str::len).sum()).1
    }

    /// The number, from 1, of the line that holds `offset`, and that line without its ending.
    pub fn line_at(&self, offset: usize) -> (usize, Span) {
        let starts = self.line_starts.get_or_init(|| {
            let after_newlines = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(after_newlines).collect()
        });
        let number = starts.partition_point(|&start| start <= offset);
        let start = starts[number - 1];
        let end = starts.get(number).copied().unwrap_or(self.text.len());
        let length = self.text[start..end].trim_end_matches(['\r', '\n']).len();
        (number, start..start + length)
    }
}

/// A string that the user wrote, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    pub text: SmolStr,
    pub span: Span,
}

impl From<&str> for Word {
    /// A word with no position in a file.
    fn from(text: &str) -> Self {
        Self::new(text, 0..0)
    }
}

impl Word {
    pub fn new(text: impl Into<SmolStr>, span: Span) -> Self {
        Self { text: text.into(), span }
    }
}

impl Deref for Word {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl std::fmt::Display for Word {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&self.text)
    }
}
