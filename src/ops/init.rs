//! `init`: create whatever a store lacks.

use crate::doctor::Inputs;
use crate::fleet::Fleet;
use crate::model::Failure;
use crate::plan::Edit;

pub fn edit(fleet: &Fleet) -> Result<Edit<'_>, Failure> {
    let edit = Edit::new(fleet, "init", Inputs::Nothing).titled("create the store").permanent();
    Ok(edit.with_store(fleet.store.completed(&fleet.context().layout))?)
}
