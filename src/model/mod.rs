//! The domain types. Nothing here does I/O.

mod agent_id;
pub mod codes;
mod delta;
mod failure;
mod finding;
mod group;
mod grouping;
mod memo;
mod roster;
mod set;
mod source;
mod stage;
mod tier;
mod tool;
pub mod words;

pub use agent_id::AgentId;
pub use delta::Delta;
pub use failure::{Failure, FailureKind};
pub use finding::{Code, Finding, Severity, Snippet, Subject};
pub use group::{Group, Groups};
pub use grouping::grouped;
pub use memo::{Memo, Pool};
pub use roster::{Hints, Roster, RosterSource, RosterTool};
#[cfg(test)]
pub use set::Set;
pub use source::{Source, Span, Word};
pub use stage::{Stage, State};
pub use tier::Tier;
pub use tool::{Leaf, LeafSet, ServerTool, ToolId, ToolSet, Tools};
