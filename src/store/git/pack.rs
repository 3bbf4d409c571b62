//! One pack: writing it, reading its index, and removing it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use git2::{Error, ObjectType, Oid, Repository};
use xxhash_rust::xxh3::xxh3_64;

use super::from_io;
use crate::machine::durable;

/// An index starts with this mark and version, 256 running counts, and the ids in order.
const INDEX_MARK: &[u8] = b"\xfftOc\0\0\0\x02";
const INDEX_HEADER: usize = INDEX_MARK.len() + 256 * 4;
const ID_BYTES: usize = 20;

#[derive(PartialEq, Eq)]
pub(super) struct Pack {
    index: PathBuf,
}

impl Pack {
    /// Durably writes `objects` as a new pack in `folder`.
    pub fn write(git: &Repository, folder: &Path, objects: &[Oid]) -> Result<Self, Error> {
        const EVERY_CORE: u32 = 0;
        fs::create_dir_all(folder).map_err(from_io)?;
        let (odb, mut builder) = (git.odb()?, git.packbuilder()?);
        builder.set_threads(EVERY_CORE);
        for &id in objects {
            let is_blob = odb.read_header(id)?.1 == ObjectType::Blob;
            let blob = is_blob.then(|| odb.read(id)).transpose()?;
            builder.insert_object(id, blob.map(|blob| likeness(blob.data())).as_deref())?;
        }
        builder.write(folder, 0)?;
        let name = builder.name()?.unwrap_or_default();
        let pack = Self { index: folder.join(format!("pack-{name}.idx")) };
        let written = [&pack.file("pack"), &pack.index, folder];
        written.into_iter().try_for_each(durable::sync).map_err(from_io)?;
        Ok(pack)
    }

    pub fn all_in(folder: &Path) -> impl Iterator<Item = Self> {
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter(|path| path.extension() == Some("idx".as_ref())).map(|index| Self { index })
    }

    /// Whether git wants it as it is: kept on request, from a partial clone, or waiting to expire.
    pub fn is_reserved(&self) -> bool {
        ["keep", "promisor", "mtimes"].iter().any(|mark| self.file(mark).exists())
    }

    /// A kill can leave an index without its pack.
    pub fn is_gone(&self) -> bool {
        self.file("pack").try_exists().is_ok_and(|exists| !exists)
    }

    pub fn count(&self) -> io::Result<usize> {
        read_count(&mut File::open(&self.index)?)
    }

    /// In ascending order.
    pub fn ids(&self) -> io::Result<Vec<Oid>> {
        let mut index = io::BufReader::new(File::open(&self.index)?);
        let ids = (0..read_count(&mut index)?).map(|_| {
            let mut id = [0; ID_BYTES];
            index.read_exact(&mut id)?;
            Oid::from_bytes(&id).map_err(io::Error::other)
        });
        ids.collect()
    }

    /// The index goes last, so that what a kill leaves is found again.
    pub fn remove(&self) -> io::Result<()> {
        let kinds = ["bitmap", "rev", "pack", "idx"];
        kinds.iter().try_for_each(|kind| durable::remove(&self.file(kind)).map(drop))
    }

    fn file(&self, kind: &str) -> PathBuf {
        self.index.with_extension(kind)
    }
}

fn read_count(index: &mut impl Read) -> io::Result<usize> {
    let mut header = [0; INDEX_HEADER];
    index.read_exact(&mut header)?;
    let [.., a, b, c, d] = header;
    let count = header.starts_with(INDEX_MARK).then_some(u32::from_be_bytes([a, b, c, d]) as usize);
    count.ok_or_else(|| io::ErrorKind::InvalidData.into())
}

/// A name that files tend to share when they share most of their lines (a MinHash).
///
/// libgit2 looks for deltas among objects of one name, and is slow to give up on unlike ones.
fn likeness(content: &[u8]) -> String {
    // Shorter lines are punctuation, which all files share.
    const TELLING: usize = 12;
    let lines = content.split(|byte| *byte == b'\n').filter(|line| line.len() >= TELLING);
    format!("{:016x}", lines.map(xxh3_64).min().unwrap_or_default())
}
