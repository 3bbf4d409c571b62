//! The one way in which anything is written: a plan, applied all or nothing, with one commit.
//!
//! ```text
//! lock -> recover -> plan -> commit hand edits
//!      -> journal -> stage files, write git objects -> rename -> verify -> move the branch -> finish
//!         '------------------ a failure or a kill is rolled back -------'  '- rolled forward -'
//! ```

mod apply;
mod disk;
mod failure;
mod fault;
pub mod journal;
mod locks;
mod message;
mod outcome;
mod outline;
mod records;
mod recovery;
mod replacement;
mod run;
mod transaction;
mod writer;

pub use disk::write_failed;
pub use outcome::{Outcome, Receipt};
pub use records::UndoRecord;
pub use run::{Change, Mode, recover, run};
