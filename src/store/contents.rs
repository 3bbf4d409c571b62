//! What a store holds, apart from baselines.

use std::path::Path;

use super::assignments::Assignments;
use super::layout::{Layout, ROSTERS};
use super::rosters::Rosters;
use super::toolsets::Toolsets;
use crate::machine::read::{self, Limit, ReadError};
use crate::model::{Finding, Groups, Source};
use crate::syntax::Encoding;

/// Always loads: a file that is absent or broken is empty, and says why.
#[derive(Clone, Default)]
pub struct Store {
    pub toolsets: Toolsets,
    pub assignments: Assignments,
    pub rosters: Rosters,
    pub has_toolsets: bool,
    pub has_assignments: bool,
}

impl Store {
    pub fn load(layout: &Layout) -> Self {
        let (toolsets, assignments) = rayon::join(
            || load(&layout.toolsets, Toolsets::parse, |toolsets| &mut toolsets.findings),
            || {
                load(&layout.assignments, Assignments::parse, |assignments| {
                    &mut assignments.findings
                })
            },
        );
        Self {
            rosters: Rosters::in_folder(layout.dir.join(ROSTERS)),
            has_toolsets: toolsets.is_some(),
            has_assignments: assignments.is_some(),
            toolsets: toolsets.unwrap_or_default(),
            assignments: assignments.unwrap_or_default(),
        }
    }

    pub fn groups(&self) -> &Groups {
        &self.toolsets.groups
    }

    /// Whether the groups are known well enough to expand intent from them.
    pub fn has_sound_groups(&self) -> bool {
        self.has_toolsets && !self.toolsets.findings.iter().any(Finding::is_error)
    }
}

fn load<T: Default>(
    path: &Path,
    parse: fn(Source, Encoding) -> T,
    findings: fn(&mut T) -> &mut Vec<Finding>,
) -> Option<T> {
    match read::text(path, Limit::DOCUMENT) {
        Ok((source, encoding)) => Some(parse(source, encoding)),
        Err(ReadError::Missing) => None,
        Err(error) => {
            let mut empty = T::default();
            findings(&mut empty).push(error.finding(path));
            Some(empty)
        }
    }
}
