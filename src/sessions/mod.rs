//! Reads the logs that hosts keep of their sessions.
//!
//! A reader turns one format's rows into [`event::Event`]s, and a [`tally::Tally`] folds those into
//! a [`Digest`]. Logs hold prompts, files and secrets: only names, counts and line numbers leave.

mod chain;
mod claude;
mod copilot;
mod digest;
mod dsh;
mod event;
mod fault;
mod find;
mod format;
mod ids;
mod json;
mod lines;
mod names;
mod pairing;
mod signal;
mod source;
mod tally;
#[cfg(test)]
mod tests;
mod utf16;
mod vscode;

use std::path::Path;

pub use digest::{Calls, Digest, ServerStatus};
pub use find::{Log, find, newest};
pub use format::Format;
pub use signal::{Class, Signal};

use crate::machine::Redactor;
use crate::model::Finding;
use tally::Tally;

/// How much of a log to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// At most this many bytes: the head, which names the agent, and the tail. Integrity is not
    /// judged. A log that can only be read from its start gives its head alone.
    Bounded(u64),
}

/// What the log at `path` shows. It fails only if nothing of the log can be read.
pub fn read(path: &Path, extent: Extent, redactor: &Redactor) -> Result<Digest, Finding> {
    let (format, mut lines) = source::open(path, extent)?;
    let mut tally = Tally::new(path, format, extent, redactor);
    match format {
        Format::ClaudeCode => claude::read(&mut lines, &mut tally),
        Format::CopilotCli => copilot::read(&mut lines, &mut tally),
        Format::VsCode => vscode::read(&mut lines, &mut tally),
        Format::Dsh => dsh::read(&mut lines, &mut tally),
    }
    lines.finish(&mut tally);
    Ok(tally.finish())
}
