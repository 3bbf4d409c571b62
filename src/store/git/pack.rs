//! Packs of git's objects. We only ever add one: tidying up is the job of `git gc`.

use std::fs;
use std::io::Write;
use std::path::Path;

use git2::{Config, Error, ObjectType, Oid, PackBuilder, Repository};
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use super::{Repo, from_io, locks, word};
use crate::machine::durable;
use crate::machine::read;
use crate::model::{Finding, codes};

impl Repo {
    /// A note once `git gc --auto` would run, by git's default limits.
    pub fn needs_gc(&self) -> Option<Finding> {
        const MOST_LOOSE: usize = 6700;
        const MOST_PACKS: usize = 50;
        // Ids spread evenly over 256 folders, so one of them is a fair sample.
        let loose = read::entries(&self.objects().join("17")).count() * 256;
        let packs = read::entries(&self.packs())
            .filter(|it| it.path().extension() == Some("pack".as_ref()));
        if loose <= MOST_LOOSE && packs.count() <= MOST_PACKS {
            return None;
        }
        let finding =
            Finding::new(codes::change::GIT_UNPACKED, "the store's objects have piled up");
        let remedy = format!("run `git -C {} gc`", word(&self.layout.dir));
        Some(finding.in_file(&self.layout.dir).with_remedy(remedy))
    }
}

/// Durably writes `objects` as a new pack in `folder`. `git` is a scratch handle, and loses its config.
pub(super) fn write(git: &Repository, folder: &Path, objects: &[Oid]) -> Result<(), Error> {
    fs::create_dir_all(folder).map_err(from_io)?;
    let (odb, mut builder) = (git.odb()?, with_narrow_window(git, folder)?);
    for &id in objects {
        let is_blob = odb.read_header(id)?.1 == ObjectType::Blob;
        let blob = is_blob.then(|| odb.read(id)).transpose()?;
        builder.insert_object(id, blob.map(|blob| similarity_key(blob.data())).as_deref())?;
    }
    builder.write(folder, 0)?;
    let name = builder.name()?.unwrap_or_default();
    for extension in ["pack", "idx"] {
        durable::sync(&folder.join(format!("pack-{name}.{extension}"))).map_err(from_io)?;
    }
    durable::sync(folder).map_err(from_io)
}

/// A builder that tries each object against the last few, and not ten: those are the most alike.
fn with_narrow_window<'a>(git: &'a Repository, folder: &Path) -> Result<PackBuilder<'a>, Error> {
    // libgit2 takes this only from a file. Named like its own, it goes with them after a kill.
    let mut file = NamedTempFile::with_prefix_in(locks::TEMPORARY, folder).map_err(from_io)?;
    file.write_all(b"[pack]\nwindowMemory = 12k\n").map_err(from_io)?;
    git.set_config(&Config::open(file.path())?)?;
    git.packbuilder()
}

/// A name that files tend to share when they share most of their lines (a MinHash).
///
/// libgit2 looks for deltas among objects of one name, and is slow to give up on unlike ones.
fn similarity_key(content: &[u8]) -> String {
    // Shorter lines are punctuation, which all files share.
    const SHORTEST_LINE: usize = 12;
    let lines = content.split(|byte| *byte == b'\n').filter(|line| line.len() >= SHORTEST_LINE);
    format!("{:016x}", lines.map(xxh3_64).min().unwrap_or_default())
}
