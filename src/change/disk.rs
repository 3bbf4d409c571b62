//! A file on disk, and its replacement with the same permissions, owner and attributes.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use crate::machine::durable::{self, Flush};
use crate::machine::read::{self, Limit, ReadError};
use crate::model::{Finding, codes};

pub struct DiskFile<'a> {
    path: &'a Path,
    /// `None` if there is no such file.
    pub bytes: Option<Vec<u8>>,
    metadata: Option<Metadata>,
}

impl<'a> DiskFile<'a> {
    pub fn read(path: &'a Path) -> Result<Self, ReadError> {
        let (bytes, metadata) = match read::bytes_and_metadata(path, Limit::DOCUMENT) {
            Ok(read) => Some(read).unzip(),
            Err(ReadError::Missing) => (None, None),
            Err(error) => return Err(error),
        };
        Ok(Self { path, bytes, metadata })
    }

    /// Writes this file's successor to `temp`.
    pub fn stage(&self, temp: &Path, bytes: &[u8], flush: Flush) -> io::Result<()> {
        let mut file = match &self.metadata {
            Some(metadata) => create_like(temp, self.path, metadata)?,
            None => File::create_new(temp)?,
        };
        file.write_all(bytes)?;
        flush.file(&file)
    }

    /// Puts `bytes` in this file's place, by way of `temp`, unless it has changed again.
    pub fn replace(&self, temp: &Path, bytes: Option<&[u8]>) -> io::Result<()> {
        let Some(bytes) = bytes else { return durable::remove(self.path).map(drop) };
        let done = self.stage(temp, bytes, Flush::EachFile).and_then(|()| {
            if Self::read(self.path).is_ok_and(|now| now.bytes == self.bytes) {
                durable::rename(temp, self.path)
            } else {
                Err(io::Error::other("it is being written to"))
            }
        });
        done.inspect_err(|_| drop(fs::remove_file(temp)))
    }
}

/// An empty file with the mode, the ACL, the extended attributes and, where allowed, the owner of `old`.
fn create_like(path: &Path, old: &Path, metadata: &Metadata) -> io::Result<File> {
    let file = if cfg!(target_os = "linux") || metadata.permissions().readonly() {
        File::create_new(path)?
    } else {
        // The system's own copy takes along what it keeps besides the content.
        fs::copy(old, path)?;
        File::create(path)?
    };
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let (new, uid, gid) = (file.metadata()?, metadata.uid(), metadata.gid());
        if (new.uid(), new.gid()) != (uid, gid) {
            // Only root may give a file away; anyone may keep a group that they are in.
            let _ = fchown(&file, Some(uid), Some(gid)).or_else(|_| fchown(&file, None, Some(gid)));
        }
    }
    #[cfg(target_os = "linux")]
    copy_attributes(old, &file)?;
    if file.metadata()?.permissions() != metadata.permissions() {
        file.set_permissions(metadata.permissions())?;
    }
    Ok(file)
}

/// Linux keeps a file's ACL among its extended attributes.
#[cfg(target_os = "linux")]
fn copy_attributes(old: &Path, new: &File) -> io::Result<()> {
    use xattr::FileExt;
    const ACL: &str = "system.posix_acl_access";
    const CHECKSUMS: [&str; 2] = ["security.ima", "security.evm"];

    // This fails on a file system that has none.
    let Ok(names) = xattr::list(old) else { return Ok(()) };
    // The folder may have handed down an ACL that the old file did not have.
    let _ = new.remove_xattr(ACL);
    for name in names.filter(|name| CHECKSUMS.iter().all(|checksum| name != checksum)) {
        let Some(value) = xattr::get(old, &name)? else { continue };
        if new.get_xattr(&name)?.as_ref() != Some(&value) {
            new.set_xattr(&name, &value).map_err(|error| {
                io::Error::other(format!("its attribute {} would be lost: {error}", name.display()))
            })?;
        }
    }
    Ok(())
}

/// Swaps two files in one step. `false` where the system or the file system cannot.
pub fn exchange(one: &Path, other: &Path) -> bool {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE).is_ok()
    }
    #[cfg(not(any(target_os = "linux", target_os = "macos")))]
    {
        _ = (one, other);
        false
    }
}

pub fn write_failed(path: &Path, cause: impl std::fmt::Display) -> Finding {
    Finding::new(codes::change::WRITE_FAILED, format!("cannot write the file: {cause}"))
        .in_file(path)
}
