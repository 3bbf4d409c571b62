//! One plan for the personal store and the project's, so that it is applied all or nothing.

use std::collections::HashSet;
use std::path::PathBuf;

use super::{ApprovalChange, Plan, Writes};
use crate::store::Layout;

/// Merges a command's reports from the two stores.
pub trait Join {
    /// `self` is about the personal store.
    fn join(self, project: Self) -> Self;
}

/// The project's part in a change of both stores.
#[derive(Debug, PartialEq)]
pub struct ProjectPart {
    pub layout: Layout,
    /// The paths of the agents and files that belong to the project's store.
    pub paths: HashSet<PathBuf>,
    pub approvals: Vec<ApprovalChange>,
}

impl Join for () {
    fn join(self, (): ()) {}
}

impl<T> Join for Vec<T> {
    fn join(mut self, mut project: Self) -> Self {
        self.append(&mut project);
        self
    }
}

impl<T> Plan<T> {
    /// `self` is for the personal store.
    pub fn joined<U, V>(self, project: Plan<U>, detail: impl FnOnce(T, U) -> V) -> Plan<V> {
        let without_blockers = match (self.is_blocked(), project.is_blocked()) {
            (true, true) => None,
            _ => self.without_blockers.or(project.without_blockers),
        };
        let (layout, writes) = match (self.writes.is_noop(), project.writes.is_noop()) {
            (true, _) => (project.layout, project.writes),
            (false, true) => (self.layout, self.writes),
            (false, false) => (self.layout, self.writes.with(project.layout, project.writes)),
        };
        Plan {
            layout,
            writes,
            verdict: self.verdict.with(project.verdict),
            actor: self.actor,
            rows: self.rows.join(project.rows),
            without_blockers,
            detail: detail(self.detail, project.detail),
        }
    }
}

impl Writes {
    pub fn changes_no_file(&self) -> bool {
        self.agents.is_empty() && self.files.is_empty()
    }

    fn is_noop(&self) -> bool {
        self.changes_no_file()
            && self.approvals.is_empty()
            && self.clones.is_empty()
            && !self.history.is_undo()
    }

    fn with(self, layout: Layout, Self { agents, files, approvals, .. }: Self) -> Self {
        let paths = agents.iter().map(|it| &it.path).chain(files.iter().map(|it| &it.path));
        let project = Some(ProjectPart { layout, paths: paths.cloned().collect(), approvals });
        Self { agents: self.agents.join(agents), files: self.files.join(files), project, ..self }
    }

    /// Whether `path` is the project's, in a change of both stores.
    pub fn belongs_to_project(&self, path: &std::path::Path) -> bool {
        self.project.as_ref().is_some_and(|part| part.paths.contains(path))
    }
}
