//! The one way in which anything is written: a plan, applied all or nothing, with one commit.
//!
//! ```text
//! lock -> recover -> plan -> commit hand edits
//!      -> journal -> stage files, write git objects -> rename -> verify -> move the branch -> finish
//!         '------------------ a failure or a kill is rolled back -------'  '- rolled forward -'
//! ```

mod fault;
pub mod history;
mod journal;
mod lock;
mod message;
mod obstacles;
mod outline;
mod plan;
mod recovery;
mod state;
mod target;
mod transaction;
pub mod undo;
mod writer;

pub use obstacles::{interrupted, obstacles};
pub use plan::{AgentChange, Draft, Edit, FileChange, History, Plan};
pub use target::{resolve, write_failed};
pub use writer::{Receipt, Written, write};
