//! The approvals again, indexed by the names that hosts call agents, since `guard` runs before
//! every call of a tool.
//!
//! The file is a count, that many rows of hash, offset and length, and then the approvals as JSON.
//! Each number is eight bytes, little-endian. A row of zeros says that a damaged approval is left out.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use super::Approval;
use crate::machine::durable;
use crate::machine::read::{self, ReadError};
use crate::store::Layout;

const NUMBER: usize = size_of::<u64>();
const ROW: usize = 3 * NUMBER;

pub struct Found {
    pub approvals: Vec<Approval>,
    /// Otherwise one that is damaged may be missing.
    pub is_complete: bool,
}

fn path(layout: &Layout) -> PathBuf {
    super::folder(layout).join("callers.index")
}

pub(super) fn save<'a>(
    layout: &Layout,
    approvals: impl Iterator<Item = &'a Approval>,
    is_complete: bool,
) -> io::Result<()> {
    let named: Vec<_> =
        approvals.filter_map(|it| Some((it, &it.callers.as_ref()?.names))).collect();
    let count =
        named.iter().map(|(_, names)| names.len()).sum::<usize>() + usize::from(!is_complete);
    durable::replace(&path(layout), |out| {
        // The rows come first in the file, but are known last.
        out.seek(SeekFrom::Start((NUMBER + count * ROW) as u64))?;
        let (mut numbers, mut offset) = (vec![count as u64], 0);
        for (approval, names) in named {
            let text = serde_json::to_vec(approval)?;
            out.write_all(&text)?;
            let length = text.len() as u64;
            numbers
                .extend(names.iter().flat_map(|(host, name)| [hash(host, name), offset, length]));
            offset += length;
        }
        if !is_complete {
            numbers.extend([0; 3]);
        }
        out.rewind()?;
        numbers.iter().try_for_each(|number| out.write_all(&number.to_le_bytes()))
    })
}

/// The approvals of the agents that `host` calls by one of `names`. `None` without an index.
pub fn find(layout: &Layout, host: &str, names: &[&str]) -> io::Result<Option<Found>> {
    let (mut file, size) = match read::open(&path(layout)) {
        Ok((file, metadata)) => (file, metadata.len()),
        Err(ReadError::Missing) => return Ok(None),
        Err(error) => return Err(io::Error::other(error)),
    };
    let part = |file: &mut File, start: u64, length: u64| {
        if start.saturating_add(length) > size {
            return Err(io::Error::other("it is damaged"));
        }
        let mut bytes = vec![0; length as usize];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    };
    let count = number(&part(&mut file, 0, NUMBER as u64)?, 0);
    let rows = part(&mut file, NUMBER as u64, count.saturating_mul(ROW as u64))?;
    let wanted: Vec<u64> = names.iter().map(|name| hash(host, name)).collect();
    let mut approvals = Vec::new();
    for row in rows.chunks_exact(ROW).filter(|row| wanted.contains(&number(row, 0))) {
        let start = number(row, 1).saturating_add((NUMBER + rows.len()) as u64);
        approvals.push(serde_json::from_slice(&part(&mut file, start, number(row, 2))?)?);
    }
    Ok(Some(Found { approvals, is_complete: !rows.ends_with(&[0; ROW]) }))
}

fn number(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bytes.as_chunks::<NUMBER>().0[at])
}

fn hash(host: &str, name: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(format!("{host}/{name}").as_bytes())
}
