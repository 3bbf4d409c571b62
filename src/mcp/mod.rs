//! What MCP servers offer.

pub mod pasted;
