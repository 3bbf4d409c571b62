//! Writes that survive a power cut.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::sharing::{self, patiently};

/// Atomically replaces one of our own files. It is not safe for concurrent writers.
pub fn replace(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<()> {
    let temp = path.with_extension("tmp");
    let written = File::create(&temp).and_then(|file| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        fill(&mut out)?;
        out.flush()?;
        out.get_ref().sync_all()
    });
    if let Err(error) = written.and_then(|()| rename(&temp, path)) {
        let _ = fs::remove_file(&temp);
        return Err(error);
    }
    path.parent().map_or(Ok(()), sync)
}

/// Puts one file in another's place, once no other program is in the way.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(&[from, to], || fs::rename(from, to))
}

/// Removes a file, and tells whether there was one.
pub fn remove(path: &Path) -> io::Result<bool> {
    match patiently(&[path], || fs::remove_file(path)) {
        Ok(()) => Ok(true),
        // A folder that is gone or read-only gives other errors than "not found".
        Err(_) if path.symlink_metadata().is_err() => Ok(false),
        Err(error) => Err(error),
    }
}

/// Flushes a file that is already closed, or a folder's list of names.
pub fn sync(path: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, NotFound, PermissionDenied, Unsupported};
    // Windows flushes only what is open for writing, which a folder, an object of git's or a file
    // that another program is reading cannot be.
    let file =
        if cfg!(windows) { File::options().write(true).open(path) } else { File::open(path) };
    file.and_then(|file| file.sync_all()).or_else(|error| match error.kind() {
        InvalidInput | NotFound | PermissionDenied | Unsupported => Ok(()),
        _ if sharing::is_violation(&error) => Ok(()),
        _ => Err(error),
    })
}

/// How a batch of files reaches the disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flush {
    EachFile,
    /// One call a file system. Far faster for many files, but it waits for other programs' too.
    FileSystems,
    /// On macOS a full flush empties the drive's whole cache, so one at the end serves all files.
    Drive,
}

impl Flush {
    pub fn for_batch(files: usize) -> Self {
        const FEW: usize = 32;
        if files <= FEW {
            Self::EachFile
        } else if cfg!(target_os = "linux") {
            Self::FileSystems
        } else if cfg!(target_os = "macos") {
            Self::Drive
        } else {
            Self::EachFile
        }
    }

    /// To be called on each file once it is written.
    pub fn file(self, file: &File) -> io::Result<()> {
        match self {
            #[cfg(target_os = "macos")]
            Self::Drive => Ok(rustix::fs::fsync(file)?),
            Self::FileSystems => Ok(()),
            _ => file.sync_all(),
        }
    }

    /// To be called at the end of the batch, with the paths that were written, renamed or removed.
    pub fn finish<'a>(self, paths: impl IntoIterator<Item = &'a Path>) -> io::Result<()> {
        let folders: BTreeSet<&Path> = paths.into_iter().filter_map(Path::parent).collect();
        #[cfg(target_os = "linux")]
        if self == Self::FileSystems {
            return sync_file_systems(folders);
        }
        folders.into_iter().try_for_each(sync)
    }
}

#[cfg(target_os = "linux")]
fn sync_file_systems(folders: BTreeSet<&Path>) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;
    let mut devices = BTreeSet::new();
    for folder in folders {
        if folder.metadata().is_ok_and(|metadata| devices.insert(metadata.dev())) {
            rustix::fs::syncfs(File::open(folder)?)?;
        }
    }
    Ok(())
}
