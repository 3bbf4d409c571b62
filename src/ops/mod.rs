//! One use case a file. Operations return values and never print.

pub mod accept;
pub mod access;
pub mod adopt;
pub mod assign;
pub mod audit;
pub mod check;
pub mod deploy;
pub mod diff;
pub mod discover;
pub mod doctor;
pub mod edit_group;
mod edit_intent;
pub mod explain;
pub mod export;
pub mod fmt;
pub mod forget;
pub mod git_filter;
pub mod grant;
pub mod groups;
pub mod guard;
pub mod heal;
mod holders;
pub mod hook;
pub mod init;
pub mod log;
pub mod observe;
pub mod onboard;
pub mod overview;
pub mod reconcile;
mod records;
pub mod rename;
pub mod restore;
pub mod restrict;
pub mod revoke;
pub mod save;
pub mod session;
pub mod undo;
pub mod watch;
pub mod why;

use crate::fleet::{Context, Fleet};
use crate::model::Failure;
use crate::plan::{self, Actor, Edit, Plan};

/// Reads the disk, has an operation describe its edit, and takes that through the gate.
/// `names` are the agents of the command line, since any of them may be a path.
pub fn plan<T: Sync>(
    context: &Context,
    actor: Actor,
    names: &[String],
    edit: impl FnOnce(&Fleet) -> Result<Edit<'_, T>, Failure>,
) -> Result<Plan<T>, Failure> {
    let fleet = Fleet::load_with(context, names);
    Ok(plan::validate(context, edit(&fleet)?, actor))
}
