//! What a store holds, apart from baselines.

use std::path::Path;

use super::assignments::Assignments;
use super::layout::{Layout, ROSTERS};
use super::rosters::Rosters;
use super::template;
use super::toolsets::Toolsets;
use crate::machine::read::{self, Limit, ReadError};
use crate::model::{Failure, Finding, Groups, Source};
use crate::syntax::Encoding;

/// Loading never fails: an absent or broken file reads as empty, and a broken one has findings.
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
        let links = layout.links();
        if !links.is_empty() {
            let assignments = Assignments { findings: links, ..Assignments::default() };
            return Self {
                assignments,
                has_toolsets: true,
                has_assignments: true,
                ..Self::default()
            };
        }
        let read = |path| read::text(path, Limit::DOCUMENT);
        let (toolsets, mut assignments) = rayon::join(
            || toolsets(&layout.toolsets, read(&layout.toolsets)),
            || assignments(&layout.assignments, read(&layout.assignments)),
        );
        if let (Some(root), Some(file)) = (&layout.project, &mut assignments) {
            root.confine(file);
        }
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

    /// What is wrong with the two main files.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.toolsets.findings.iter().chain(&self.assignments.findings)
    }

    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings().filter(|finding| finding.is_error())
    }

    /// Fails if either main file has errors, since it cannot then be edited safely.
    pub fn expect_sound(&self) -> Result<(), Failure> {
        let errors: Vec<Finding> = self.errors().cloned().collect();
        if errors.is_empty() { Ok(()) } else { Err(errors.into()) }
    }

    pub fn exists(&self) -> bool {
        self.has_toolsets || self.has_assignments
    }

    /// The store with the template's text in place of any file that it lacks.
    pub fn completed(&self, layout: &Layout) -> Self {
        let (mut store, [toolsets, assignments]) = (self.clone(), template::of(layout));
        if !store.has_toolsets {
            store.set_file(layout, &layout.toolsets, Some(toolsets.as_bytes()));
        }
        if !store.has_assignments {
            store.set_file(layout, &layout.assignments, Some(assignments.as_bytes()));
        }
        store
    }

    /// Takes in new content for the toolsets or the assignments, and ignores any other file.
    pub fn set_file(&mut self, layout: &Layout, path: &Path, bytes: Option<&[u8]>) {
        let decode = |bytes| {
            let encoding = Encoding::of(bytes);
            Ok((Source::new(path, encoding.decode(bytes)?), encoding))
        };
        let text = || bytes.map_or(Err(ReadError::Missing), decode);
        if path == layout.toolsets {
            self.has_toolsets = bytes.is_some();
            self.toolsets = toolsets(path, text()).unwrap_or_default();
        } else if path == layout.assignments {
            self.has_assignments = bytes.is_some();
            self.assignments = assignments(path, text()).unwrap_or_default();
        }
    }

    /// Whether the groups are known well enough to expand intent from them.
    pub fn has_sound_groups(&self) -> bool {
        self.has_toolsets && !self.toolsets.findings.iter().any(Finding::is_error)
    }
}

type Text = Result<(Source, Encoding), ReadError>;

fn toolsets(path: &Path, text: Text) -> Option<Toolsets> {
    match text {
        Ok((source, encoding)) => Some(Toolsets::parse(source, encoding)),
        Err(ReadError::Missing) => None,
        Err(error) => Some(Toolsets { findings: vec![error.finding(path)], ..Default::default() }),
    }
}

fn assignments(path: &Path, text: Text) -> Option<Assignments> {
    match text {
        Ok((source, encoding)) => Some(Assignments::parse(source, encoding)),
        Err(ReadError::Missing) => None,
        Err(error) => {
            Some(Assignments { findings: vec![error.finding(path)], ..Default::default() })
        }
    }
}
