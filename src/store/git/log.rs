//! The commits of the current branch, and what each did to the store's own files.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::PathBuf;

use git2::{Error, Oid};

use super::Repo;

pub struct Commit<'a> {
    repo: &'a Repo,
    git: git2::Commit<'a>,
}

pub struct ChangedFile {
    pub name: String,
    pub before: Option<Oid>,
    pub after: Option<Oid>,
}

impl Repo {
    /// Newest first, reading no further than it is asked to.
    pub fn log(&self) -> Result<impl Iterator<Item = Result<Commit<'_>, Error>>, Error> {
        // Asking for any order would make libgit2 read the whole history first.
        let mut walk = self.git.revwalk()?;
        if let Some(head) = self.head()? {
            walk.push(head.id())?;
        }
        Ok(walk.map(|id| Ok(Commit { repo: self, git: self.git.find_commit(id?)? })))
    }
}

impl Commit<'_> {
    pub fn id(&self) -> Oid {
        self.git.id()
    }

    pub fn message(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.git.message_bytes())
    }

    pub fn author(&self) -> String {
        String::from_utf8_lossy(self.git.author().name_bytes()).into_owned()
    }

    pub fn time(&self) -> git2::Time {
        self.git.author().when()
    }

    /// What changed among the store's single files and those in `folders`. A merge changes
    /// nothing, since the commits that it brings in speak for themselves.
    pub fn changes(&self, folders: &[PathBuf]) -> Result<Vec<ChangedFile>, Error> {
        if self.git.parent_count() > 1 {
            return Ok(Vec::new());
        }
        let old = self.repo.list(self.git.parents().next().as_ref(), folders)?;
        let new = self.repo.list(Some(&self.git), folders)?;
        let names: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
        let changed = names.into_iter().filter_map(|name| {
            let [before, after] = [&old, &new].map(|files| files.get(name).map(|blob| blob.id));
            (before != after).then(|| ChangedFile { name: name.clone(), before, after })
        });
        Ok(changed.collect())
    }
}
