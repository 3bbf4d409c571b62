//! The git clones from which a host loads plugins, and what upstream has in them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::snapshot::SeenFile;
use super::{Agent, Snapshot};
use crate::frontmatter::{self, Header};
use crate::store::git::{Filter, PluginClone};

pub struct CloneState {
    pub root: PathBuf,
    pub filter: Filter,
    /// Why git would not run that filter.
    pub fault: Option<&'static str>,
    files: HashMap<PathBuf, ClonedFile>,
}

pub struct ClonedFile {
    /// Its path in the clone, with `/`.
    pub name: String,
    pub upstream: Header,
    /// Its size differs from git's index, so git counts it as changed without running the filter.
    pub has_stale_size: bool,
}

impl Snapshot {
    /// Read on first use.
    pub fn clones(&self) -> &[CloneState] {
        self.clones.get_or_init(|| {
            let plugins = self.installed.plugins.iter();
            let roots: HashMap<_, _> =
                plugins.filter_map(|it| Some((&it.root, it.clone_root()?))).collect();
            let mut files: BTreeMap<&Path, Vec<&SeenFile>> = BTreeMap::new();
            for file in &self.files {
                if let Some(root) = file.found.plugin.as_ref().and_then(|it| roots.get(&it.root)) {
                    files.entry(root).or_default().push(file);
                }
            }
            files.into_iter().filter_map(|(root, files)| CloneState::read(root, &files)).collect()
        })
    }

    pub fn cloned_file(&self, agent: &Agent) -> Option<(&CloneState, &ClonedFile)> {
        if !agent.plugin.as_ref()?.host.quirks().pulls_plugins {
            return None;
        }
        self.clones().iter().find_map(|clone| Some((clone, clone.file_of(agent)?)))
    }
}

impl CloneState {
    fn read(root: &Path, files: &[&SeenFile]) -> Option<Self> {
        let (clone, real_root) = (PluginClone::open(root).ok()?, root.canonicalize().ok()?);
        let read = |SeenFile { found, .. }: &SeenFile| {
            // A marketplace may link one file into several plugins.
            let real = found.path.canonicalize().ok()?;
            let parts = real.strip_prefix(&real_root).ok()?.iter().map(|part| part.to_str());
            let name = parts.collect::<Option<Vec<_>>>()?.join("/");
            let bytes = clone.upstream(&name)?;
            let upstream = Header::read_for_edit(&found.path, &bytes, found.host.dialect()).ok()?;
            let has_stale_size = !clone.would_compare(&name, real.metadata().ok()?.len());
            Some((found.path.clone(), ClonedFile { name, upstream, has_stale_size }))
        };
        let (filter, files) =
            (Filter::load(root), files.iter().filter_map(|it| read(it)).collect());
        Some(Self { root: root.to_owned(), fault: filter.fault(root), filter, files })
    }

    pub fn file_of(&self, agent: &Agent) -> Option<&ClonedFile> {
        self.files.get(agent.path.as_ref()?)
    }
}

impl ClonedFile {
    /// Whether a header with this `text` differs from upstream's in its `tools:` entry alone.
    pub fn has_other_entry(&self, text: &str) -> bool {
        let (shipped, dialect) = (self.upstream.source().text(), self.upstream.dialect());
        !text.lines().eq(shipped.lines())
            && frontmatter::same_but_for_entry(text.as_bytes(), shipped.as_bytes(), dialect)
    }
}
