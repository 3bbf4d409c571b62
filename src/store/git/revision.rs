//! The store's files as they were at an earlier commit.

use super::{Listing, Repo};
use crate::model::{Finding, codes};
use crate::store::Layout;

pub struct Revision {
    repo: Repo,
    files: Listing,
}

impl Revision {
    /// `rev` is anything that git takes for a commit: an id, a tag, `HEAD~2`.
    pub fn open(layout: &Layout, rev: &str) -> Result<Self, Finding> {
        let unknown = || {
            let message = format!("`{rev}` is not a commit of the store");
            Finding::new(codes::change::UNKNOWN_REVISION, message).named(rev).in_file(&layout.dir)
        };
        let repo = Repo::open(layout)?.ok_or_else(unknown)?;
        let files = {
            let commit = repo.git.revparse_single(rev).and_then(|object| object.peel_to_commit());
            repo.list(Some(&commit.map_err(|_| unknown())?), &layout.folders())
        };
        Ok(Self { files: files.map_err(|error| repo.broken(&error))?, repo })
    }

    pub fn file(&self, tracked_name: &str) -> Result<Option<Vec<u8>>, Finding> {
        let bytes = self.files.get(tracked_name).map(|blob| self.repo.blob(blob.id));
        bytes.transpose().map_err(|error| self.repo.broken(&error))
    }
}
