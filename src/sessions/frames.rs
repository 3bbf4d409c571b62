//! The text of a compressed log: one zstd frame for the header, then one for each append.

use std::cell::Cell;
use std::io::{self, BufRead, Read};
use std::rc::Rc;

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::fault::Fault;

/// The largest window of zstd's ordinary levels, up to 19.
const WINDOW: u64 = 8 << 20;
/// A log may always decompress to this many bytes.
const ALLOWANCE: u64 = 32 << 20;
/// The highest compression ratio accepted beyond `ALLOWANCE`.
const RATIO: u64 = 1000;

/// Decompresses up to the first bad frame, which is an error only if no text came before it.
pub struct Frames<R> {
    source: Counted<R>,
    decoder: FrameDecoder,
    in_frame: bool,
    unpacked: u64,
    state: Rc<FrameState>,
}

/// The decoder's state, shared with code that sees only the decompressed text.
#[derive(Default)]
pub struct FrameState {
    /// Whole frames, not counting skippable ones.
    pub count: Cell<u64>,
    pub stop: Cell<Option<Fault>>,
}

impl<R: BufRead> Frames<R> {
    pub fn new(source: R, state: Rc<FrameState>) -> Self {
        let mut decoder = FrameDecoder::new();
        decoder.set_max_window_size(WINDOW);
        let source = Counted { inner: source, bytes: 0, ran_out: false };
        Self { source, decoder, in_frame: false, unpacked: 0, state }
    }

    /// Starts the next frame, decodes a block of the current one, or ends it.
    fn advance(&mut self) -> Result<(), Fault> {
        if !self.in_frame {
            return self.start_frame();
        }
        if !self.decoder.is_finished() {
            let block = BlockDecodingStrategy::UptoBlocks(1);
            let decoded = self.decoder.decode_blocks(&mut self.source, block);
            return decoded.map(drop).map_err(|_| self.failure());
        }
        self.in_frame = false;
        let stored = self.decoder.get_checksum_from_data();
        if stored.is_some() && stored != self.decoder.get_calculated_checksum() {
            return Err(Fault::Damaged);
        }
        self.state.count.update(|count| count + 1);
        Ok(())
    }

    fn start_frame(&mut self) -> Result<(), Fault> {
        match self.decoder.reset(&mut self.source) {
            Ok(()) => self.in_frame = true,
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                let skipped =
                    io::copy(&mut (&mut self.source).take(length.into()), &mut io::sink());
                if skipped.ok() != Some(length.into()) {
                    return Err(self.failure());
                }
            }
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => return Err(Fault::UnpacksTooFar),
            Err(_) => return Err(self.failure()),
        }
        Ok(())
    }

    fn failure(&self) -> Fault {
        if self.source.ran_out { Fault::TornFrame } else { Fault::Damaged }
    }
}

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.state.stop.get().is_none() {
            if self.in_frame && self.decoder.can_collect() > 0 {
                let length = self.decoder.read(buffer)?;
                self.unpacked += length as u64;
                if self.unpacked > ALLOWANCE.max(self.source.bytes.saturating_mul(RATIO)) {
                    self.state.stop.set(Some(Fault::UnpacksTooFar));
                }
                return Ok(length);
            }
            if !self.in_frame && self.source.inner.fill_buf()?.is_empty() {
                break;
            }
            let stop = self.advance().err();
            self.state.stop.set(stop);
        }
        if self.unpacked == 0 && self.state.stop.get().is_some() {
            return Err(io::Error::other("its first zstd frame is damaged or too large"));
        }
        Ok(0)
    }
}

struct Counted<R> {
    inner: R,
    bytes: u64,
    ran_out: bool,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        self.bytes += length as u64;
        self.ran_out |= length == 0 && !buffer.is_empty();
        Ok(length)
    }
}

/// Whether a file that starts with these bytes is compressed. Its first frame may be skippable.
pub fn is_zstd(start: &[u8]) -> bool {
    matches!(start, [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..])
}
