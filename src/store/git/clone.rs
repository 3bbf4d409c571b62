//! A git clone in which a host keeps plugins.

use std::path::Path;

use git2::{Error, Index, IndexEntry, Repository};

pub struct PluginClone {
    git: Repository,
    index: Index,
}

impl PluginClone {
    pub fn open(root: &Path) -> Result<Self, Error> {
        let git = super::open_exactly(root)?;
        Ok(Self { index: git.index()?, git })
    }

    /// The file as upstream has it. `name` is its path in the clone, with `/`.
    pub fn upstream(&self, name: &str) -> Option<Vec<u8>> {
        Some(self.git.find_blob(self.entry(name)?.id).ok()?.content().to_vec())
    }

    /// Whether git would compare the file by content. If its size differs from the index's, git
    /// counts it as changed without running a filter.
    pub fn would_compare(&self, name: &str, size: u64) -> bool {
        self.entry(name).is_some_and(|entry| [0, size].contains(&entry.file_size.into()))
    }

    /// Makes git compare these files by content the next time.
    pub fn invalidate_sizes<'a>(
        &mut self,
        names: impl Iterator<Item = &'a str>,
    ) -> Result<(), Error> {
        let entries: Vec<_> = names.filter_map(|name| self.entry(name)).collect();
        for entry in entries {
            self.index.add(&IndexEntry { file_size: 0, ..entry })?;
        }
        self.index.write()
    }

    fn entry(&self, name: &str) -> Option<IndexEntry> {
        // libgit2's binding panics on any other path.
        let is_plain =
            !name.contains('\0') && name.split('/').all(|it| !matches!(it, "" | "." | ".."));
        if is_plain { self.index.get_path(Path::new(name), 0) } else { None }
    }
}
