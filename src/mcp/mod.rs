//! What MCP servers offer.

pub mod compare;
pub mod pasted;
