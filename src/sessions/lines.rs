//! Hands a reader the rows of a log one at a time, and counts those that cannot be read.

use std::io::{self, BufRead, BufReader, Read, Take};
use std::rc::Rc;

use serde::de::IgnoredAny;

use super::fault::Fault;
use super::frames::FrameState;
use super::tally::Tally;

/// In bytes. A longer line is skipped without being held.
const LONGEST_LINE: usize = 16 << 20;
const BUFFER: usize = 128 << 10;
/// The bytes of text above which a log is called oversized.
const OVERSIZED: u64 = 100 << 20;

/// UTF-8 text without a byte order mark.
pub type Text = Box<dyn Read>;

pub struct Lines {
    head: BufReader<Take<Text>>,
    /// The end of a log whose middle is left out. It starts within a line.
    tail: Option<Text>,
    budget: u64,
    /// The decoder's state, if the log is compressed.
    pub frames: Rc<FrameState>,
}

/// How a line ended.
#[derive(PartialEq, Eq)]
enum End {
    Newline,
    Input,
    TooLong,
}

impl Lines {
    /// At most `budget` bytes of `text`, and then `tail`.
    pub fn new(text: Text, budget: u64, tail: Option<Text>) -> Self {
        Self {
            head: BufReader::with_capacity(BUFFER, text.take(budget)),
            tail,
            budget,
            frames: Rc::default(),
        }
    }

    /// Calls `read` on every line that is not blank, and counts those that it fails on.
    pub fn rows(
        &mut self,
        tally: &mut Tally,
        mut read: impl FnMut(&str, &mut Tally) -> serde_json::Result<()>,
    ) {
        tally.line = Some(0);
        let mut result = each_row(&mut self.head, tally, &mut read);
        if let Some(tail) = self.tail.take() {
            let mut tail = BufReader::with_capacity(BUFFER, tail);
            tally.line = None;
            result = tail.skip_until(b'\n').and_then(|_| each_row(&mut tail, tally, &mut read));
        }
        if result.is_err() {
            tally.fault(Fault::Damaged);
        }
    }

    /// The text itself, for a log that is one document. `fill_buf` peeks at its start.
    pub fn stream(&mut self) -> &mut impl BufRead {
        &mut self.head
    }

    /// Reports a partial read, a damaged frame or an oversized log.
    pub fn finish(self, tally: &mut Tally) {
        let left = self.head.get_ref().limit();
        tally.is_partial |= left == 0;
        if let Some(fault) = self.frames.stop.get() {
            tally.fault_on(None, fault);
        }
        if self.budget - left > OVERSIZED {
            tally.fault_on(None, Fault::Oversized);
        }
    }
}

fn each_row(
    text: &mut impl BufRead,
    tally: &mut Tally,
    read: &mut impl FnMut(&str, &mut Tally) -> serde_json::Result<()>,
) -> io::Result<()> {
    let mut line = Vec::new();
    loop {
        tally.line = tally.line.map(|number| number + 1);
        let number = tally.line;
        let end = next_line(text, &mut line)?;
        if end == End::TooLong {
            tally.fault(Fault::LineTooLong);
            continue;
        }
        let row = line.trim_ascii();
        // Checking first is several times faster than the lossy conversion alone.
        let row = str::from_utf8(row).map_or_else(|_| String::from_utf8_lossy(row), Into::into);
        if !row.is_empty() && read(&row, tally).is_err() {
            tally.fault_on(number, fault_of(&row, &end));
        }
        tally.line = number;
        if end == End::Input {
            return Ok(());
        }
    }
}

fn next_line(text: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<End> {
    line.clear();
    loop {
        let buffer = text.fill_buf()?;
        if buffer.is_empty() {
            return Ok(End::Input);
        }
        let newline = memchr::memchr(b'\n', buffer);
        let length = newline.unwrap_or(buffer.len());
        if line.len() + length > LONGEST_LINE {
            return text.skip_until(b'\n').map(|_| End::TooLong);
        }
        line.extend_from_slice(&buffer[..length]);
        text.consume(length + usize::from(newline.is_some()));
        if newline.is_some() {
            return Ok(End::Newline);
        }
    }
}

/// Why a reader failed on `row`.
fn fault_of(row: &str, end: &End) -> Fault {
    match serde_json::from_str::<IgnoredAny>(row) {
        Ok(_) => Fault::UnknownType,
        Err(_) if *end == End::Input => Fault::TornLine,
        Err(_) => Fault::UnparsableLine,
    }
}
