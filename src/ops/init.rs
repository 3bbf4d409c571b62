//! `init`: create whatever a store lacks.

use super::proposal::Builder;
use super::{Proposal, edit};
use crate::change::History;
use crate::doctor::Basis;
use crate::fleet::{Context, Fleet};
use crate::model::Failure;

pub fn propose(context: &Context) -> Result<Proposal, Failure> {
    let fleet = Fleet::load(context);
    let mut builder = Builder::new(context, &fleet, Basis::Independent);
    builder.draft.files =
        edit::file_changes(&fleet.store, &edit::completed(context, fleet.store.clone()));
    builder.draft.history = History::Permanent;
    Ok(builder.finish_as("init: create the store"))
}
