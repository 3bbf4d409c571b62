//! The store: toolsets, assignments and baselines in a git repository.

pub mod assignments;
pub mod baseline;
pub mod checks;
mod contents;
pub mod deployed;
mod document;
pub mod git;
pub mod history;
mod layout;
pub mod local;
pub mod message;
pub mod project;
pub mod rosters;
pub mod schema;
mod shape;
pub mod template;
pub mod toolsets;

pub use contents::Store;
pub use layout::Layout;
