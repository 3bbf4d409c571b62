//! The `#tool:name` references in an agent's prompt.

use std::borrow::Cow;

use super::Header;
use crate::model::ToolId;
use crate::syntax::Encoding;

const MARK: &str = "#tool:";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub tool: ToolId,
    pub line: usize,
}

/// The references in the body of the file that `header` was read from, outside code.
pub fn mentions(bytes: &[u8], header: &Header) -> Vec<Mention> {
    let text = match Encoding::of(bytes) {
        encoding @ Encoding::Utf16 { .. } => Cow::from(encoding.decode(bytes).unwrap_or_default()),
        _ if memchr::memmem::find(bytes, MARK.as_bytes()).is_none() => return Vec::new(),
        _ => String::from_utf8_lossy(bytes),
    };
    let body = text.lines().zip(1..).skip(header.source().text().lines().count());
    let mut fence = Fence::default();
    let prose = body.filter(|(line, _)| !fence.covers(line) && line.contains(MARK));
    let found = prose.flat_map(|(text, line)| {
        outside_backticks(text).flat_map(names).map(move |tool| Mention { tool, line })
    });
    found.collect()
}

/// The run of backticks or tildes that opened the current block of code.
#[derive(Default)]
struct Fence<'a>(Option<&'a str>);

impl<'a> Fence<'a> {
    /// Whether `line`, the next of the file, belongs to a block of code.
    fn covers(&mut self, line: &'a str) -> bool {
        let line = line.trim();
        let rest = line.trim_start_matches(if line.starts_with('~') { '~' } else { '`' });
        let run = &line[..line.len() - rest.len()];
        match self.0 {
            Some(open) if run.starts_with(open) && rest.is_empty() => self.0 = None,
            Some(_) => {}
            None if run.len() >= 3 && !rest.contains('`') => self.0 = Some(run),
            None => return false,
        }
        true
    }
}

/// The parts of `line` that are not inline code, which ends at a run of backticks like its first.
fn outside_backticks(line: &str) -> impl Iterator<Item = &str> {
    let (mut open, mut run) = (0, 0);
    line.split('`').filter(move |part| {
        if !part.is_empty() {
            if open == 0 || open == run {
                open = run - open;
            }
            run = 0;
        }
        run += 1;
        open == 0
    })
}

fn names(prose: &str) -> impl Iterator<Item = ToolId> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_-./*".contains(c);
    prose.split(MARK).skip(1).filter_map(move |rest| {
        let word = rest.split(|c| !is_in_name(c)).next()?;
        // A full stop or the stars of bold text may follow a name; one star after a slash is its own.
        let name = match word.split_once('*') {
            Some((server, _)) if server.ends_with('/') => &word[..=server.len()],
            Some((name, _)) => name.trim_end_matches('.'),
            None => word.trim_end_matches('.'),
        };
        (!name.is_empty()).then(|| name.into())
    })
}
