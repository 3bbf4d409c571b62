//! Finds, reads and splices the `tools:` entry of an agent file. No I/O.
//!
//! Hosts load many headers that are not valid YAML, so no YAML parser is used. [`head`] cuts the
//! header from the file, [`fields`] divides it into top-level fields, and [`value`] reads one of
//! them. A [`Patch`] replaces the entry, and [`verify`] checks the result.

mod anchor;
mod broken;
mod dialect;
mod fields;
mod head;
mod header;
mod mentions;
mod parser;
mod patch;
mod refusal;
mod scan;
mod setting;
#[cfg(test)]
mod tests;
mod value;
mod verify;

pub use dialect::Dialect;
pub use header::Header;
pub use mentions::{Mention, mentions};
pub use parser::{ParseError, Parser};
pub use patch::Patch;
pub use refusal::Conflict;
pub use verify::verify;
