//! The store's own files in a commit, and the same files in git's index.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use git2::{Error, ErrorCode, IndexEntry, IndexTime, ObjectType, Oid, Tree, TreeEntry};

use super::Repo;

pub(super) const REGULAR: u32 = 0o100_644;
pub(super) const EXECUTABLE: u32 = 0o100_755;
pub(super) const LINK: u32 = 0o120_000;

/// Files by their tracked name.
pub type TrackedFiles = BTreeMap<String, Blob>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blob {
    pub id: Oid,
    pub(super) mode: u32,
}

impl Repo {
    /// The store's own files in the current commit.
    pub fn committed(&self) -> Result<TrackedFiles, Error> {
        self.list(self.head()?.as_ref(), &self.layout.folders())
    }

    /// The store's single files in `commit`, and its own files in `folders`.
    pub(super) fn list(
        &self,
        commit: Option<&git2::Commit>,
        folders: &[PathBuf],
    ) -> Result<TrackedFiles, Error> {
        let Some(commit) = commit else { return Ok(TrackedFiles::new()) };
        let root = commit.tree()?;
        let mut files = Vec::new();
        for path in self.layout.files() {
            files.extend(self.entry(&root, &path)?.and_then(|entry| self.own(&path, &entry)));
        }
        for folder in folders {
            let entry = self.entry(&root, folder)?;
            let Some(entry) = entry.filter(|it| it.kind() == Some(ObjectType::Tree)) else {
                continue;
            };
            let tree = self.git.find_tree(entry.id())?;
            files.extend(tree.iter().filter_map(|it| self.own(&folder.join(it.name().ok()?), &it)));
        }
        Ok(files.into_iter().collect())
    }

    fn entry(&self, root: &Tree, path: &Path) -> Result<Option<TreeEntry<'static>>, Error> {
        match root.get_path(&self.prefix.join(path.strip_prefix(&self.layout.dir).unwrap_or(path)))
        {
            Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
            found => found.map(Some),
        }
    }

    fn own(&self, path: &Path, entry: &TreeEntry) -> Option<(String, Blob)> {
        let blob = Blob { id: entry.id(), mode: entry.filemode().cast_unsigned() };
        let name = self.layout.tracked_name(path)?;
        (entry.kind() == Some(ObjectType::Blob)).then_some((name, blob))
    }

    /// Makes the index agree with `committed` on those of the store's own files that `is_wanted`,
    /// so that `git status` is clean. Whatever else is staged stays staged.
    pub fn align_index(
        &self,
        committed: &TrackedFiles,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        let mut wanted = committed.clone();
        wanted.retain(|name, _| is_wanted(name));
        let mut index = self.git.index()?;
        index.read(false)?;
        let mut gone = Vec::new();
        for entry in index.iter() {
            let Some(name) = String::from_utf8(entry.path).ok().filter(|it| is_wanted(it)) else {
                continue;
            };
            match wanted.get(&name) {
                Some(blob) if *blob == (Blob { id: entry.id, mode: entry.mode }) => {
                    wanted.remove(&name);
                }
                None if self.layout.tracked_name(&self.layout.dir.join(&name)).is_some() => {
                    gone.push(name);
                }
                _ => {}
            }
        }
        if wanted.is_empty() && gone.is_empty() {
            return Ok(());
        }
        gone.iter().try_for_each(|name| index.remove_path(Path::new(name)))?;
        wanted.into_iter().try_for_each(|(name, blob)| index.add(&index_entry(name, blob)))?;
        super::locks::retry_while_locked(|| index.write())
    }
}

/// An entry without times or size, which makes git compare the file by content.
fn index_entry(name: String, Blob { id, mode }: Blob) -> IndexEntry {
    IndexEntry {
        ctime: IndexTime::new(0, 0),
        mtime: IndexTime::new(0, 0),
        dev: 0,
        ino: 0,
        mode,
        uid: 0,
        gid: 0,
        file_size: 0,
        id,
        flags: 0,
        flags_extended: 0,
        path: name.into_bytes(),
    }
}
