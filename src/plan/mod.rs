//! From what an operation wants to what will be written.
//!
//! An operation describes an [`Edit`]. [`validate`] judges it for the [`Actor`] who asked, and is
//! the only way to a [`Plan`], which is the only thing that a transaction accepts.

mod approvals;
mod carry;
mod clones;
mod edit;
mod gains;
mod gate;
mod join;
mod loading;
mod max_tier;
mod merges;
mod policies;
pub mod proof;
mod row;
mod secrets;
mod target;
#[cfg(test)]
mod tests;
mod upstream;
mod watcher;
mod writes;

pub use approvals::ApprovalChange;
pub use carry::Mapping;
pub use clones::{CloneChange, CloneChangeKind};
pub use edit::{Action, Asked, Edit, Reversal};
pub use gate::{Actor, Plan, blockers, validate};
pub use join::{Join, ProjectPart};
pub use row::Row;
pub use writes::{AgentChange, FileChange, History, Splice, Writes};
