//! Opens a log as UTF-8 text, however it is compressed and encoded, and tells its format.

use std::fmt::Display;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::rc::Rc;

use super::frames::{self, Frames};
use super::lines::{Lines, Text};
use super::utf16::Utf16;
use super::{Extent, Format};
use crate::machine::read::{self, ReadError};
use crate::model::{Finding, codes};
use crate::syntax::Encoding;

/// The bytes read to detect the format: a small chunk first, then a larger one.
const HEADS: [u64; 2] = [4 << 10, 1 << 20];

pub fn open(
    path: &Path,
    formats: &[&'static Format],
    extent: Extent,
) -> Result<(&'static Format, Lines), Finding> {
    match try_open(path, formats, extent) {
        Ok(opened) => opened.ok_or_else(|| unknown_format(path)),
        Err(error) => Err(unreadable(path, error)),
    }
}

fn unknown_format(path: &Path) -> Finding {
    let message = "the file is not a session log of a known format";
    Finding::new(codes::session::UNKNOWN_FORMAT, message).in_file(path)
}

fn unreadable(path: &Path, cause: impl Display) -> Finding {
    Finding::new(codes::session::UNREADABLE, format!("cannot read the log: {cause}")).in_file(path)
}

fn try_open(
    path: &Path,
    formats: &[&'static Format],
    extent: Extent,
) -> Result<Option<(&'static Format, Lines)>, ReadError> {
    let (mut file, metadata) = read::open(path)?;
    let mut start = Vec::new();
    file.by_ref().take(4).read_to_end(&mut start)?;
    let is_compressed = frames::is_zstd(&start);
    let encoding = Encoding::of(&start);
    file.seek(SeekFrom::Start(encoding.bom().len() as u64))?;
    let frames = Rc::default();
    let text: Text = if is_compressed {
        Box::new(Frames::new(BufReader::new(file), Rc::clone(&frames)))
    } else {
        decode(file, encoding)
    };
    let Some((format, text)) = detect(text, formats)? else { return Ok(None) };
    let can_skip = !is_compressed && format.has_independent_rows;
    let mut lines = match extent {
        Extent::Bounded(most) if metadata.len() > most && can_skip => {
            let head = most / 4;
            Lines::new(text, head, Some(tail(path, most - head, encoding)?))
        }
        Extent::Bounded(most) if metadata.len() > most || is_compressed => {
            Lines::new(text, most, None)
        }
        _ => Lines::new(text, u64::MAX, None),
    };
    lines.frames = frames;
    Ok(Some((format, lines)))
}

fn decode(bytes: impl Read + 'static, encoding: Encoding) -> Text {
    match encoding {
        Encoding::Utf8 | Encoding::Utf8Bom => Box::new(bytes),
        Encoding::Utf16 { big_endian: true, .. } => Box::new(Utf16::new(bytes, u16::from_be_bytes)),
        Encoding::Utf16 { .. } => Box::new(Utf16::new(bytes, u16::from_le_bytes)),
    }
}

/// Detects the format, and returns a reader that starts again at the first byte.
fn detect(
    mut text: Text,
    formats: &[&'static Format],
) -> io::Result<Option<(&'static Format, Text)>> {
    let mut head = Vec::new();
    for more in HEADS {
        let result = text.by_ref().take(more).read_to_end(&mut head);
        match (Format::of(&head, formats), result) {
            (Some(format), result) => {
                // The rows before a damaged part are still worth reading.
                let rest = if result.is_ok() { text } else { Box::new(Damaged) };
                return Ok(Some((format, Box::new(Cursor::new(head).chain(rest)))));
            }
            (None, result) => result?,
        };
    }
    Ok(None)
}

/// A reader that always fails. It replaces the rest of a log after a read error.
struct Damaged;

impl Read for Damaged {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::ErrorKind::InvalidData.into())
    }
}

fn tail(path: &Path, length: u64, encoding: Encoding) -> Result<Text, ReadError> {
    let (mut file, metadata) = read::open(path)?;
    // An even offset keeps UTF-16 aligned.
    file.seek(SeekFrom::Start(metadata.len().saturating_sub(length).next_multiple_of(2)))?;
    Ok(decode(file.take(length), encoding))
}
