//! What MCP servers offer.

pub mod classify;
pub mod compare;
pub mod pasted;
pub mod probe;
pub mod renames;
pub mod saved;
