//! The stores of one command, locked. A change of both is recorded in the personal one, so even a
//! write to the project's alone locks and recovers both.

use super::writer::Writer;
use crate::fleet::Context;
use crate::machine::Progress;
use crate::model::{Failure, Finding};
use crate::store::Layout;
use crate::store::git::Repo;
use crate::store::local::{self, LocalFiles};

pub struct Locks {
    /// A store that cannot be locked stops only a change of its own.
    writers: Vec<(Layout, Result<Writer, Failure>)>,
    /// What was done about an interrupted write.
    pub recovery: Vec<Finding>,
}

impl Locks {
    /// Locks `wanted`, and the stores that have been written before. Others have no place for a
    /// lock yet, and a plan that is refused must not create that.
    pub fn take(
        context: &Context,
        wanted: Option<&Layout>,
        progress: &dyn Progress,
    ) -> Result<Self, Failure> {
        let mut locks = Self { writers: Vec::new(), recovery: Vec::new() };
        for layout in context.layouts().filter(|it| wanted == Some(it) || has_been_written(it)) {
            let writer = match Writer::lock(context.on(layout), progress) {
                Ok(writer) => {
                    locks.recovery.extend(writer.recover()?);
                    Ok(writer)
                }
                Err(failure)
                    if context.beside.is_none() || LocalFiles::of(layout).journal.exists() =>
                {
                    return Err(failure);
                }
                Err(failure) => Err(failure),
            };
            locks.writers.push((layout.clone(), writer));
        }
        Ok(locks)
    }

    pub fn writer(&self, layout: &Layout) -> Option<&Result<Writer, Failure>> {
        self.writers.iter().find(|(own, _)| own == layout).map(|(_, writer)| writer)
    }

    /// Whether every locked store was just created, so that no other writer can have changed it.
    pub fn are_first(&self) -> bool {
        self.writers.iter().all(|(_, writer)| writer.as_ref().is_ok_and(|it| it.is_first))
    }
}

/// The folder of local state is made first, so it also tells of a first write that was killed.
fn has_been_written(layout: &Layout) -> bool {
    local::folder(layout).exists() || !matches!(Repo::open(layout), Ok(None))
}
