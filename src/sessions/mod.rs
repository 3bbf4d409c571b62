//! Reads the logs that hosts keep of their sessions.
//!
//! A host's reader turns its format's rows into [`event::Event`]s, and a [`tally::Tally`] folds those into
//! a [`Digest`]. Logs hold prompts, files and secrets: only names, counts and line numbers leave.

pub mod chain;
mod digest;
pub mod event;
pub mod fault;
mod find;
mod format;
mod frames;
pub mod ids;
pub mod json;
pub mod lines;
mod names;
mod pairing;
mod signal;
mod source;
pub mod tally;
mod utf16;

use std::path::Path;

pub use digest::{Calls, Digest, ServerStatus};
pub use find::{Log, Search, newest};
pub use format::{Format, RowKeys, Subagents};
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
pub fn read(
    path: &Path,
    formats: &[&'static Format],
    extent: Extent,
    redactor: &Redactor,
) -> Result<Digest, Finding> {
    let (format, mut lines) = source::open(path, formats, extent)?;
    let mut tally = Tally::new(path, format, extent, redactor);
    (format.read)(&mut lines, &mut tally);
    lines.finish(&mut tally);
    Ok(tally.finish())
}
