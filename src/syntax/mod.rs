//! The file formats that people edit: encodings, and YAML, JSONC and TOML read into one tree. No
//! I/O.

mod encoding;
#[cfg(test)]
pub mod fuzz;
pub mod jsonc;
pub mod jsonc_format;
mod list_diff;
pub mod toml;
mod tree;
pub mod yaml;
pub mod yaml_edit;

pub use encoding::{Encoding, Undecodable};
pub use list_diff::differences;
pub use tree::{MAX_DEPTH, Node, SyntaxError, Value};
