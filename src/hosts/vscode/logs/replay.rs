//! The mutation log: a snapshot of the chat, then one change a line.
//!
//! Parts of a response are written again as they change, so only the final state can be counted.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};

use serde::Deserialize;
use serde::de::DeserializeSeed;
use serde_json::Value;
use serde_json::value::RawValue;

use super::slot::{Fill, Slot};
use super::state::Chat;
use crate::sessions::fault::Fault;
use crate::sessions::tally::Tally;

/// In bytes. A longer line is parsed as it is read, since a snapshot holds the whole chat.
pub const HELD: usize = 4 << 20;

/// Applies every line to `chat`, and counts those that VS Code could not apply.
pub fn replay(text: &mut impl BufRead, chat: &mut Chat, tally: &mut Tally) -> io::Result<()> {
    let mut replay = Replay { chat, has_started: false, line: Cell::new(0) };
    let mut head = Vec::new();
    loop {
        head.clear();
        let mut line = OneLine { text, has_newline: false };
        if line.by_ref().take(HELD as u64).read_to_end(&mut head)? == 0 {
            return Ok(());
        }
        replay.line.update(|number| number + 1);
        let applied =
            if head.len() < HELD { replay.held(&head) } else { replay.streamed(&head, &mut line) };
        if let Err(fault) = applied {
            io::copy(&mut line, &mut io::sink())?;
            let is_torn = fault == Fault::UnparsableLine && !line.has_newline;
            tally.fault_on(Some(replay.line.get()), if is_torn { Fault::TornLine } else { fault });
        }
    }
}

struct Replay<'a> {
    chat: &'a mut Chat,
    has_started: bool,
    line: Cell<usize>,
}

#[derive(Deserialize)]
struct Mutation<'a> {
    #[serde(default)]
    kind: Value,
    #[serde(default, rename = "k")]
    path: Vec<Value>,
    /// The length to which a list is cut before the value is appended.
    #[serde(rename = "i")]
    length: Option<usize>,
    #[serde(borrow, rename = "v")]
    value: Option<&'a RawValue>,
}

const SNAPSHOT: u64 = 0;
const PUSH: u64 = 2;
const UNSET: u64 = 3;

impl Replay<'_> {
    fn held(&mut self, line: &[u8]) -> Result<(), Fault> {
        if line.trim_ascii().is_empty() {
            return Ok(());
        }
        let mutation = parse(line)?;
        let Some(Fill { slot, line }) = self.target(&mutation)? else { return Ok(()) };
        if let Some(list) = slot.list() {
            list.remove(mutation.length.unwrap_or(usize::MAX), list.count());
        }
        let Some(value) = mutation.value else { return Ok(()) };
        Fill { slot, line }.deserialize(value).map_err(unparsable)
    }

    /// Parses the members before the value and after it as rows of their own.
    fn streamed(&mut self, head: &[u8], rest: impl Read) -> Result<(), Fault> {
        const KEY: &[u8] = br#""v":"#;
        let start = memchr::memmem::find(head, KEY).ok_or(Fault::LineTooLong)? + KEY.len();
        let (before, value) = head.split_at(start);
        let mut ignored = None::<u8>;
        let nowhere = Cell::new(0);
        let Fill { slot, line } = self
            .target(&parse(&[before, b"null}"].concat())?)?
            .unwrap_or(Fill { slot: &mut ignored, line: &nowhere });
        let earlier = slot.list().map_or(0, |list| list.count());

        let mut rest = BufReader::new(value.chain(rest));
        let mut json = serde_json::Deserializer::from_reader(&mut rest);
        Fill { slot, line }.deserialize(&mut json).map_err(unparsable)?;

        let mut after = [before, b"null"].concat();
        rest.take(HELD as u64).read_to_end(&mut after).map_err(|_| Fault::Damaged)?;
        if let (Some(list), Some(length)) = (slot.list(), parse(&after)?.length) {
            list.remove(length, earlier);
        }
        Ok(())
    }

    /// Makes room for the mutation's value and says where it goes, if it is kept at all.
    fn target(&mut self, mutation: &Mutation) -> Result<Option<Fill<'_>>, Fault> {
        let kind =
            mutation.kind.as_u64().filter(|&kind| kind <= UNSET).ok_or(Fault::UnknownType)?;
        if !std::mem::replace(&mut self.has_started, true) && kind != SNAPSHOT {
            return Err(Fault::BrokenChain);
        }
        let path = if kind == SNAPSHOT { &[][..] } else { &mutation.path };
        let Some(slot) = follow(self.chat, path, self.line.get())? else { return Ok(None) };
        if kind != PUSH {
            slot.clear();
        }
        Ok((kind != UNSET).then_some(Fill { slot, line: &self.line }))
    }
}

fn parse(row: &[u8]) -> Result<Mutation<'_>, Fault> {
    serde_json::from_slice(row).map_err(unparsable)
}

fn unparsable(_: serde_json::Error) -> Fault {
    Fault::UnparsableLine
}

/// The slot at `path`, or none if that part of the chat is not kept.
fn follow<'a>(
    mut slot: &'a mut dyn Slot,
    path: &[Value],
    line: usize,
) -> Result<Option<&'a mut dyn Slot>, Fault> {
    for (depth, step) in path.iter().enumerate() {
        let next = match step.as_str() {
            Some(key) => slot.field(key, line),
            None => {
                let Some(list) = slot.list() else { return Ok(None) };
                let index = step.as_u64().and_then(|index| usize::try_from(index).ok());
                if index == Some(list.count()) && depth + 1 == path.len() {
                    return Ok(Some(list.grow()));
                }
                Some(index.and_then(|index| list.item(index)).ok_or(Fault::BrokenChain)?)
            }
        };
        let Some(next) = next else { return Ok(None) };
        slot = next;
    }
    Ok(Some(slot))
}

/// A reader that ends after the next newline.
pub struct OneLine<'a, R> {
    pub text: &'a mut R,
    pub has_newline: bool,
}

impl<R: BufRead> Read for OneLine<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_newline {
            return Ok(0);
        }
        let ready = self.text.fill_buf()?;
        let ready = &ready[..ready.len().min(buffer.len())];
        let newline = memchr::memchr(b'\n', ready);
        let length = newline.map_or(ready.len(), |at| at + 1);
        buffer[..length].copy_from_slice(&ready[..length]);
        self.text.consume(length);
        self.has_newline = newline.is_some();
        Ok(length)
    }
}
