//! The store's files as they were at an earlier commit.

use super::log::unknown_revision;
use super::{Listing, Repo};
use crate::model::Finding;
use crate::store::Layout;

pub struct Revision {
    repo: Repo,
    files: Listing,
}

impl Revision {
    pub fn open(layout: &Layout, rev: &str) -> Result<Self, Finding> {
        let repo = Repo::open(layout)?.ok_or_else(|| unknown_revision(layout, rev))?;
        let files = repo.commit(rev)?.files().map_err(|error| repo.broken(&error))?;
        Ok(Self { files, repo })
    }

    pub fn file(&self, tracked_name: &str) -> Result<Option<Vec<u8>>, Finding> {
        let bytes = self.files.get(tracked_name).map(|blob| self.repo.blob(blob.id));
        bytes.transpose().map_err(|error| self.repo.broken(&error))
    }
}
