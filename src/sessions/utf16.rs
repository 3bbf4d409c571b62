//! Turns a stream of UTF-16 into UTF-8.

use std::io::{self, Cursor, Read};

const CHUNK: u64 = 32 << 10;

pub struct Utf16<R> {
    bytes: R,
    unit: fn([u8; 2]) -> u16,
    decoded: Cursor<String>,
}

impl<R: Read> Utf16<R> {
    pub fn new(bytes: R, unit: fn([u8; 2]) -> u16) -> Self {
        Self { bytes, unit, decoded: Cursor::default() }
    }

    fn units(&mut self, most_bytes: u64) -> io::Result<Vec<u16>> {
        let mut bytes = Vec::new();
        self.bytes.by_ref().take(most_bytes).read_to_end(&mut bytes)?;
        Ok(bytes.as_chunks().0.iter().copied().map(self.unit).collect())
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.decoded.position() == self.decoded.get_ref().len() as u64 {
            let mut units = self.units(CHUNK)?;
            // A chunk must not end between the halves of a surrogate pair.
            if matches!(units.last(), Some(0xD800..=0xDBFF)) {
                units.extend(self.units(2)?);
            }
            self.decoded = Cursor::new(String::from_utf16_lossy(&units));
        }
        self.decoded.read(buffer)
    }
}
