//! `init`: create whatever a store lacks.

use super::Proposal;
use super::proposal::Builder;
use crate::change::{FileChange, History};
use crate::doctor::Basis;
use crate::fleet::{Context, Fleet};
use crate::model::Failure;
use crate::store::template;

pub fn propose(context: &Context) -> Result<Proposal, Failure> {
    let fleet = Fleet::load(context);
    let layout = &context.layout;
    let mut builder = Builder::new(context, &fleet, Basis::Independent);
    for (path, text) in
        [(&layout.toolsets, template::TOOLSETS), (&layout.assignments, template::ASSIGNMENTS)]
    {
        if path.symlink_metadata().is_err() {
            builder.draft.files.push(FileChange {
                path: path.clone(),
                before: None,
                after: Some(text.into()),
            });
        }
    }
    builder.draft.history = History::Permanent;
    Ok(builder.finish_as("init: create the store"))
}
