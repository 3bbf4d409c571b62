//! Finds, reads and splices the `tools:` entry of an agent file. No I/O.
//!
//! Hosts load many headers that are not valid YAML, so no YAML parser is used. [`head`] cuts the
//! header from the file, [`fields`] divides it into top-level fields, and [`value`] reads one of
//! them. A [`Patch`] replaces the entry, and [`verify`] checks the result.
//!
//! A host may have another key for the entry, or [`Rules`] in place of a list: see [`Dialect`].
//!
//! What a host makes of a header is another question, which each host answers with [`Keys`].

mod broken;
mod compare;
mod dialect;
mod entry;
mod fields;
mod head;
mod header;
mod header_field;
mod keys;
mod layout;
mod list_value;
mod mentions;
mod patch;
mod placement;
mod refusal;
mod rule_fields;
mod rule_text;
pub mod rules;
pub mod scan;
mod step;
#[cfg(test)]
mod tests;
mod value;
mod verify;

pub use compare::same_but_for_entry;
pub use dialect::{Dialect, NO_TOOLS};
pub use header::Header;
pub use keys::{AgentText, Keys, enclosed_lines};
pub use mentions::{Mention, mentions};
pub use patch::Patch;
pub use refusal::Conflict;
pub use rules::Rules;
pub use verify::verify;
