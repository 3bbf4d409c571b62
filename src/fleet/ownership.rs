//! Which store owns an agent: a project's store owns those that it lists, and the personal store
//! all others.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::snapshot::{SeenFile, Snapshot};
use super::{Agent, Context, Fleet, Stores};
use crate::hosts::Scope;
use crate::model::Finding;
use crate::model::codes::project::OVERRIDES;
use crate::store::assignments::Target;
use crate::store::{Layout, Store, git};

impl Snapshot {
    /// Takes the files of other stores out of view. `earlier` is the snapshot of the project's store.
    pub(super) fn mark_foreign(&mut self, earlier: Option<&Self>) {
        let Context { layout, stores, .. } = &self.context;
        let listed = match &layout.project {
            Some(_) => listed_by(layout, &self.store).collect(),
            None if *stores == Stores::Named => return,
            None => self.listed_by_projects(earlier),
        };
        if listed.is_empty() && layout.project.is_none() {
            return;
        }
        let seen = listed.iter().filter_map(|path| self.file(path).or_else(|| earlier?.file(path)));
        let linked: HashSet<_> = seen.filter_map(|file| file.state.identity().cloned()).collect();
        self.files.par_iter_mut().for_each(|file| {
            let SeenFile { found, state, .. } = &*file;
            let is_listed = listed.contains(&found.path);
            file.is_foreign = match &layout.project {
                None => is_listed || state.identity().is_some_and(|it| linked.contains(it)),
                Some(_) if is_listed => false,
                Some(_) if *stores == Stores::Both => true,
                // With the project's store alone, the project's other agents are there to be adopted.
                Some(root) => {
                    matches!(found.scope, Scope::User | Scope::Plugin) || !root.holds(&found.path)
                }
            };
            file.in_view &= !file.is_foreign;
        });
    }

    /// The files listed by the store of any project that holds an agent, whatever the current
    /// folder is.
    fn listed_by_projects(&self, earlier: Option<&Self>) -> HashSet<PathBuf> {
        let Context { machine, beside, .. } = &self.context;
        let files = self.files.iter().filter(|file| file.found.plugin.is_none());
        let folders: BTreeSet<&Path> = files.filter_map(|file| file.found.path.parent()).collect();
        let mut layouts = Vec::from_iter(beside.clone());
        for layout in folders.into_iter().filter_map(|it| Layout::project_above(machine, it)) {
            if !layouts.contains(&layout) {
                layouts.push(layout);
            }
        }
        let mut listed = HashSet::new();
        for layout in &layouts {
            match earlier.filter(|it| it.context.layout == *layout) {
                Some(earlier) => listed.extend(listed_by(layout, &earlier.store)),
                None => listed.extend(listed_by(layout, &Store::load(layout))),
            }
        }
        listed
    }

    pub fn is_foreign(&self, agent: &Agent) -> bool {
        agent.path.as_deref().and_then(|path| self.file(path)).is_some_and(|file| file.is_foreign)
    }

    /// For an agent in another worktree or clone of the workspace's project, its file in this one.
    pub(super) fn twin_of(&self, agent: &Agent) -> Option<PathBuf> {
        let here = self.context.machine.repository.as_ref()?;
        let there = agent.project.machine.repository.as_ref().filter(|there| *there != here)?;
        let twin = here.join(agent.path.as_ref()?.strip_prefix(there).ok()?);
        let file = self.file(&twin).filter(|file| !file.state.is_missing())?;
        let is_related =
            || self.related_checkouts.get_or(there.clone(), || git::share_history(here, there));
        (file.state.identity() != agent.file.identity() && is_related()).then_some(twin)
    }
}

/// The files that a project's store has records for.
fn listed_by<'a>(layout: &'a Layout, store: &'a Store) -> impl Iterator<Item = PathBuf> {
    store.assignments.agents.iter().filter_map(|record| match (&record.target, &layout.project) {
        (Target::File(text), Some(root)) => Some(root.expand(text)),
        _ => None,
    })
}

impl Fleet {
    /// Warnings for the personal records that a project's store overrides. A `{root}/` record still
    /// serves other projects, so it gets none.
    pub(super) fn overridden(&self) -> Vec<Finding> {
        let (context, file) = (self.context(), &self.store.assignments);
        let used: HashSet<_> =
            self.agents.iter().filter_map(|it| Some(it.assignment.as_ref()?.position)).collect();
        let mut findings = Vec::new();
        for record in file.agents.iter().filter(|it| !used.contains(&it.position)) {
            let name = match &record.target {
                Target::File(text) if !text.starts_with("{root}") => text,
                Target::Named(id) => id,
                _ => continue,
            };
            let message =
                format!("a project's store lists `{name}` too, so this record is not used");
            let mut forget = context.command("forget", [name]);
            if context.scope_flags.iter().all(|(flag, _)| *flag != "--store") {
                forget = forget.path("--store", &context.machine, &context.layout.dir);
            }
            let finding = Finding::new(OVERRIDES, message).at(&file.source, &name.span);
            findings.push(finding.with_remedy(format!("`{}` drops it", forget.write())));
        }
        findings
    }
}
