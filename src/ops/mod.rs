//! One use case a file. Operations return values and never print.

pub mod adopt;
mod amend;
pub mod assign;
pub mod audit;
pub mod check;
pub mod deploy;
pub mod diff;
pub mod discover;
pub mod doctor;
mod edit;
pub mod explain;
pub mod export;
pub mod fmt;
pub mod forget;
pub mod grant;
pub mod groups;
pub mod heal;
pub mod init;
pub mod log;
pub mod observe;
pub mod onboard;
mod proposal;
pub mod reconcile;
pub mod rename;
pub mod restore;
pub mod revoke;
mod row;
mod run;
pub mod save;
pub mod session;
pub mod undo;
pub mod watch;
pub mod why;

pub use proposal::Proposal;
pub use row::Row;
pub use run::{Change, Mode, Outcome, run};
