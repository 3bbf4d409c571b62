//! The store: toolsets, assignments and baselines in a git repository.

pub mod assignments;
pub mod git;
mod layout;
pub mod local;
pub mod template;
pub mod toolsets;

pub use layout::Layout;
