//! Gathers loose objects and small packs into one pack, so that the store stays small and quick.
//!
//! Objects are only moved, never dropped: undo records, the index, stashes and reflogs may need
//! those that no branch reaches.

use std::fs;
use std::path::{Path, PathBuf};

use git2::{Error, Oid};

use super::pack::Pack;
use super::{Repo, from_io};

/// About a hundred small commits.
const MOST_LOOSE: usize = 512;
const MOST_SMALL_PACKS: usize = 16;
/// Bounds the time and memory of one repack. A pack of half as many is not small any more.
const MOST_OBJECTS: usize = 20_000;
/// Ids spread evenly over the 256 folders of loose objects, so a few tell of all.
const SAMPLED_FOLDERS: u8 = 16;

/// Files whose objects are all in a new pack on disk.
#[must_use]
#[derive(Default)]
pub struct Redundant {
    loose: Vec<PathBuf>,
    packs: Vec<Pack>,
}

impl Repo {
    /// Writes a new pack if one is due. Closes the repository, as Windows removes no open pack.
    pub fn repack(self) -> Result<Redundant, Error> {
        let (objects, mut packs) = (self.objects(), self.small_packs());
        let sampled = (0..SAMPLED_FOLDERS).flat_map(|folder| loose_in(&objects, folder)).count();
        let is_due = sampled * 256 > MOST_LOOSE * usize::from(SAMPLED_FOLDERS)
            || packs.len() > MOST_SMALL_PACKS;
        if !is_due || self.git.config()?.get_bool("extensions.preciousObjects").unwrap_or(false) {
            return Ok(Redundant::default());
        }
        self.remove_partial_objects();

        // The sampled folders come last, so that work which is cut short stays due.
        let loose = (0..=u8::MAX).rev().flat_map(|folder| loose_in(&objects, folder));
        let (mut ids, loose): (Vec<Oid>, Vec<PathBuf>) = loose.take(MOST_OBJECTS).unzip();
        packs.truncate(packs_to_merge(ids.len(), packs.iter().map(|(count, _)| *count)));
        for (_, pack) in &packs {
            ids.extend(pack.ids().map_err(from_io)?);
        }
        let new = Pack::write(&self.git, &self.packs(), &ids)?;
        let packed = new.ids().map_err(from_io)?;
        if ids.iter().any(|id| packed.binary_search(id).is_err()) {
            return Err(Error::from_str("the new pack is incomplete"));
        }
        // A pack is named for its content, so the new one may be one of the old.
        let old = packs.into_iter().map(|(_, pack)| pack).filter(|pack| *pack != new);
        let gone = Pack::all_in(&self.packs()).filter(Pack::is_gone).collect::<Vec<_>>();
        Ok(Redundant { loose, packs: old.chain(gone).collect() })
    }

    /// The packs that may be merged, with their counts of objects, smallest first.
    fn small_packs(&self) -> Vec<(usize, Pack)> {
        let folder = self.packs();
        // Such an index names the packs, and whoever wrote it looks after them.
        if ["multi-pack-index", "multi-pack-index.d"].iter().any(|it| folder.join(it).exists()) {
            return Vec::new();
        }
        let mut packs: Vec<_> = Pack::all_in(&folder)
            .filter_map(|pack| Some((pack.count().ok()?, pack)))
            .filter(|(count, pack)| {
                *count < MOST_OBJECTS / 2 && !pack.is_reserved() && !pack.is_gone()
            })
            .collect();
        packs.sort_by_key(|(count, _)| *count);
        packs
    }
}

impl Redundant {
    /// A file that cannot be removed only takes space.
    pub fn remove(self) {
        for pack in self.packs.iter().filter(|pack| !pack.is_reserved()) {
            let _ = pack.remove();
        }
        for file in self.loose {
            let _ = fs::remove_file(file);
        }
    }
}

/// How many of the smallest packs to merge with the loose objects, so that each pack that stays
/// is over twice the size of all below it. An object is thus rewritten only a few times.
fn packs_to_merge(loose: usize, ascending: impl Iterator<Item = usize>) -> usize {
    let (mut below, mut merged) = (loose, 0);
    for (index, count) in ascending.enumerate() {
        if below + count > MOST_OBJECTS {
            break;
        }
        if count <= 2 * below {
            merged = index + 1;
        }
        below += count;
    }
    merged
}

fn loose_in(objects: &Path, folder: u8) -> impl Iterator<Item = (Oid, PathBuf)> + use<> {
    let prefix = format!("{folder:02x}");
    let entries = fs::read_dir(objects.join(&prefix)).into_iter().flatten().flatten();
    entries.filter_map(move |entry| {
        let hex = format!("{prefix}{}", entry.file_name().to_str()?);
        // Parsing alone would pad a short name with zeros.
        let id = hex.parse::<Oid>().ok().filter(|id| id.to_string() == hex)?;
        Some((id, entry.path()))
    })
}
