//! A commit in two steps: its objects reach the disk, and later the branch moves to it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use git2::{Error, FileMode, Odb, Oid, Repository, Signature, Tree};

use super::listing::{Blob, LINK, REGULAR};
use super::{Repo, TrackedFiles, from_io, locks, open_exactly, pack};
use crate::machine::durable;

/// Above this many files, one pack is faster and smaller than an object each.
const MOST_LOOSE: usize = 16;
/// The priority of the objects in memory.
const BEFORE_THE_DISK: i32 = 1000;

/// One file of a commit.
pub struct Update<'a> {
    pub name: String,
    /// `None` removes the file.
    pub(super) bytes: Option<Cow<'a, [u8]>>,
    pub(super) mode: u32,
}

impl<'a> Update<'a> {
    /// New content for a file, which keeps the mode that it has in `committed`.
    pub fn new(name: String, bytes: Option<&'a [u8]>, committed: &TrackedFiles) -> Self {
        let mode = committed.get(&name).map_or(REGULAR, |blob| blob.mode);
        Self { name, bytes: bytes.map(Cow::Borrowed), mode }
    }

    /// Whether git may change its line endings.
    fn may_be_converted(&self) -> bool {
        self.mode != LINK && self.bytes.as_ref().is_some_and(|bytes| bytes.contains(&b'\r'))
    }

    pub(super) fn removal(name: &str) -> Self {
        Self { name: name.to_owned(), bytes: None, mode: REGULAR }
    }
}

/// A commit that is on disk, but on no branch.
#[must_use]
pub struct Prepared {
    pub id: Oid,
    parent: Option<Oid>,
    branch: String,
    subject: String,
}

impl Repo {
    /// Drops the updates that differ from `committed` only in line endings that git converts.
    pub(super) fn drop_converted(
        &self,
        updates: &mut Vec<Update>,
        committed: &TrackedFiles,
    ) -> Result<(), Error> {
        let scratch = in_memory(&self.layout.dir)?;
        updates.retain(|update| {
            let converts = update.may_be_converted();
            let old = committed.get(&update.name).copied();
            !(converts && old.is_some() && write_blob(&scratch, update).is_ok_and(|new| new == old))
        });
        Ok(())
    }

    /// Durably writes a child of the current commit.
    pub fn prepare(&self, updates: &[Update], message: &str) -> Result<Prepared, Error> {
        let memory =
            (updates.len() > MOST_LOOSE).then(|| in_memory(&self.layout.dir)).transpose()?;
        let git = memory.as_ref().unwrap_or(&self.git);
        let parent = self.head()?.map(|head| git.find_commit(head.id())).transpose()?;

        let blobs = match (&memory, self.objects().to_str()) {
            (Some(memory), Some(folder)) => write_many_blobs(memory, folder, updates)?,
            _ => write_blobs(git, updates.iter())?,
        };
        let mut objects: Vec<Oid> =
            blobs.iter().filter_map(|(_, blob)| Some(blob.as_ref()?.id)).collect();
        let base = parent.as_ref().map(git2::Commit::tree).transpose()?;
        let tree = write_tree(git, base.as_ref(), &blobs, &mut objects)?;
        let author = git
            .signature()
            .or_else(|_| Signature::now("agent-doctor", "agent-doctor@localhost"))?;
        let id = git.commit(None, &author, &author, message, &tree, parent.as_ref().as_slice())?;
        objects.push(id);

        if let Some(memory) = &memory {
            pack::write(memory, &self.packs(), &objects)?;
            self.git.odb()?.refresh()?;
        } else {
            let files: Vec<_> = objects.iter().map(|id| self.loose_path(*id)).collect();
            sync_with_folders(&files).map_err(from_io)?;
        }
        durable::sync(&self.objects()).map_err(from_io)?;
        let subject = message.lines().next().unwrap_or_default().to_owned();
        Ok(Prepared { id, parent: parent.map(|it| it.id()), branch: self.branch()?, subject })
    }

    /// Moves the branch, unless someone else has moved it since the commit was prepared.
    pub fn publish(&self, commit: &Prepared) -> Result<(), Error> {
        let Prepared { id, parent, branch, subject } = commit;
        if self.branch()? != *branch {
            return Err(Error::from_str("the store was switched to another branch"));
        }
        let reflog = format!("commit: {subject}");
        locks::retry_while_locked(|| match parent {
            Some(parent) => self.git.reference_matching(branch, *id, true, *parent, &reflog),
            None => self.git.reference(branch, *id, false, &reflog),
        })?;
        sync_with_folders(&[self.git.commondir().join(branch)]).map_err(from_io)
    }

    fn loose_path(&self, id: Oid) -> PathBuf {
        let hex = id.to_string();
        self.objects().join(&hex[..2]).join(&hex[2..])
    }

    pub(super) fn objects(&self) -> PathBuf {
        self.git.commondir().join("objects")
    }

    pub(super) fn packs(&self) -> PathBuf {
        self.objects().join("pack")
    }
}

/// A second handle on the repository, which keeps new objects in memory.
fn in_memory(dir: &Path) -> Result<Repository, Error> {
    let git = open_exactly(dir)?;
    git.odb()?.add_new_mempack_backend(BEFORE_THE_DISK)?;
    Ok(git)
}

type NamedBlobs<'a> = Vec<(&'a str, Option<Blob>)>;

/// libgit2 lists its packs again for each new object, so `git` sees the `objects` on disk only afterwards.
fn write_many_blobs<'a>(
    git: &Repository,
    objects: &str,
    updates: &'a [Update],
) -> Result<NamedBlobs<'a>, Error> {
    let odb = Odb::new()?;
    odb.add_new_mempack_backend(BEFORE_THE_DISK)?;
    git.set_odb(&odb)?;
    let mut blobs = write_blobs(git, updates.iter().filter(|it| !it.may_be_converted()))?;
    odb.add_disk_alternate(objects)?;
    blobs.extend(write_blobs(git, updates.iter().filter(|it| it.may_be_converted()))?);
    Ok(blobs)
}

fn write_blobs<'a, 'b: 'a>(
    git: &Repository,
    updates: impl Iterator<Item = &'a Update<'b>>,
) -> Result<NamedBlobs<'a>, Error> {
    updates.map(|update| Ok((&*update.name, write_blob(git, update)?))).collect()
}

fn write_blob(git: &Repository, update: &Update) -> Result<Option<Blob>, Error> {
    let Some(bytes) = &update.bytes else { return Ok(None) };
    let id = if update.may_be_converted() {
        // This slower way converts line endings as core.autocrlf and .gitattributes ask.
        let mut writer = git.blob_writer(Some(Path::new(&update.name)))?;
        writer.write_all(bytes).map_err(from_io)?;
        writer.commit()?
    } else {
        git.blob(bytes)?
    };
    Ok(Some(Blob { id, mode: update.mode }))
}

/// Writes `base` with `files` set or removed, and adds the trees that this takes to `objects`.
fn write_tree<'a>(
    git: &'a Repository,
    base: Option<&Tree>,
    files: &[(&str, Option<Blob>)],
    objects: &mut Vec<Oid>,
) -> Result<Tree<'a>, Error> {
    let mut builder = git.treebuilder(base)?;
    let mut entries = Vec::new();
    let mut folders: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for &(name, blob) in files {
        match name.split_once('/') {
            Some((folder, rest)) => folders.entry(folder).or_default().push((rest, blob)),
            None => entries.push((name, blob.map(|blob| (blob.id, blob.mode.cast_signed())))),
        }
    }
    for (name, files) in folders {
        let old = builder.get(name)?.map(|entry| entry.to_object(git)).transpose()?;
        let tree = write_tree(git, old.as_ref().and_then(|it| it.as_tree()), &files, objects)?;
        entries.push((name, (!tree.is_empty()).then(|| (tree.id(), FileMode::Tree.into()))));
    }
    for (name, entry) in entries {
        match entry {
            Some((id, mode)) => drop(builder.insert(name, id, mode)?),
            None if builder.get(name)?.is_some() => builder.remove(name)?,
            None => {}
        }
    }
    let id = builder.write()?;
    objects.push(id);
    git.find_tree(id)
}

fn sync_with_folders(files: &[PathBuf]) -> io::Result<()> {
    files.iter().try_for_each(|file| durable::sync(file))?;
    durable::Flush::EachFile.finish(files.iter().map(PathBuf::as_path))
}
