//! Finds the hand edits: the store's own files that differ from the current commit.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use git2::Error;
use rayon::prelude::*;

use super::listing::{Blob, EXECUTABLE, LINK, REGULAR};
use super::{Repo, TrackedFiles, Update, blob_id};
use crate::machine::read::{self, Limit, ReadError};

impl Repo {
    /// What a commit of the store's own files, as they are on disk, would change in `committed`.
    pub fn hand_edits(&self, committed: &TrackedFiles) -> Result<Vec<Update<'static>>, Error> {
        let on_disk = self.names_on_disk()?;
        let trusts_modes =
            cfg!(unix) && self.git.config()?.get_bool("core.filemode").unwrap_or(true);
        let dir = &self.layout.dir;
        let compare = |name: &String| {
            let old = committed.get(name).copied();
            let (bytes, mode) = match read_as_git_does(&dir.join(name)) {
                Ok(Some((bytes, mode))) if mode == LINK || trusts_modes => (bytes, mode),
                Ok(Some((bytes, _))) => (bytes, old.map_or(REGULAR, |old| old.mode)),
                Ok(None) => return Ok(old.map(|_| Update::removal(name))),
                Err(error) => return Err(Error::from_str(&format!("cannot read {name}: {error}"))),
            };
            let differs = old != Some(Blob { id: blob_id(&bytes)?, mode });
            Ok(differs.then(|| Update { name: name.clone(), bytes: Some(Cow::Owned(bytes)), mode }))
        };
        let mut edits: Vec<Update> = on_disk
            .par_iter()
            .map(compare)
            .filter_map(Result::transpose)
            .collect::<Result<_, _>>()?;
        self.drop_converted(&mut edits, committed)?;
        let gone = committed.keys().filter(|name| !on_disk.contains(*name));
        edits.extend(gone.map(|name| Update::removal(name)));
        Ok(edits)
    }

    pub(super) fn names_on_disk(&self) -> Result<BTreeSet<String>, Error> {
        let layout = &self.layout;
        // To git, a link to a folder is one file, and nothing lies beyond it.
        let is_plain = |folder: &Path| {
            !folder.ancestors().take_while(|it| *it != layout.dir).any(Path::is_symlink)
        };
        let mut paths: Vec<PathBuf> = layout.files();
        paths.retain(|path| path.parent().is_some_and(is_plain));
        for folder in layout.folders().iter().filter(|it| it.is_dir() && is_plain(it)) {
            let failed =
                |error| Error::from_str(&format!("cannot list {}: {error}", folder.display()));
            for entry in fs::read_dir(folder).map_err(failed)? {
                paths.push(entry.map_err(failed)?.path());
            }
        }
        Ok(paths.iter().filter_map(|path| layout.tracked_name(path)).collect())
    }
}

/// A file's content and mode. The content of a link is where it points.
fn read_as_git_does(path: &Path) -> Result<Option<(Vec<u8>, u32)>, ReadError> {
    if let Ok(target) = fs::read_link(path) {
        return Ok(Some((target.into_os_string().into_encoded_bytes(), LINK)));
    }
    match read::bytes_and_metadata(path, Limit::DOCUMENT) {
        Ok((bytes, metadata)) => {
            Ok(Some((bytes, if is_executable(&metadata) { EXECUTABLE } else { REGULAR })))
        }
        Err(ReadError::Missing | ReadError::NotAFile) => Ok(None),
        Err(error) => Err(error),
    }
}

#[cfg(unix)]
fn is_executable(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &Metadata) -> bool {
    false
}
