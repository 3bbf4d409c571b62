//! What MCP servers offer.

pub mod classify;
pub mod compare;
pub mod pasted;
