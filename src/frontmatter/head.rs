//! A file's text through the closing `---`, with offsets that map back to its bytes.

use std::path::Path;

use super::refusal::Refusal;
use crate::model::codes::{agent, file};
use crate::model::{Finding, Source, Span};
use crate::syntax::Encoding;

pub const FENCE: &str = "---";
/// The size limit of a header.
const MOST_MEBIBYTES: usize = 1;

#[derive(Clone, Debug)]
pub struct Head {
    /// Without the byte order mark, and empty if the file has no header.
    pub source: Source,
    /// The lines between the fences.
    pub inner: Span,
    /// How the file's first line ends.
    pub newline: &'static str,
    pub encoding: Encoding,
    /// Where the text has a stand-in for bytes that could not be decoded, in order.
    stand_ins: Vec<usize>,
    /// The head as stored, kept only if it has stand-ins.
    bytes: Vec<u8>,
}

impl Head {
    pub fn read(path: &Path, bytes: &[u8]) -> Result<Self, Finding> {
        let encoding = Encoding::of(bytes);
        let rest = bytes.strip_prefix(encoding.bom()).unwrap_or(bytes);
        let mut decoder = Decoder { encoding, rest, text: String::new(), stand_ins: Vec::new() };
        let found = decoder.read_header();
        let Decoder { mut text, stand_ins, rest: body, .. } = decoder;
        let kept = if stand_ins.is_empty() { 0 } else { bytes.len() - body.len() };
        let is_crlf = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        if matches!(found, Ok(None)) {
            text.clear();
        }
        // A copy has no room to spare, which adds up in a large fleet.
        let source = Source::new(path, text.as_str());
        let inner = found.map_err(|refusal| refusal.in_source(&source))?.unwrap_or_default();
        let newline = if is_crlf { "\r\n" } else { "\n" };
        Ok(Self { source, inner, newline, encoding, stand_ins, bytes: bytes[..kept].to_vec() })
    }

    pub fn text(&self) -> &str {
        self.source.text()
    }

    pub fn exists(&self) -> bool {
        !self.text().is_empty()
    }

    /// Whether `span` was decoded without loss.
    pub fn is_exact(&self, span: &Span) -> bool {
        let next = self.stand_ins.partition_point(|&at| at < span.start);
        self.stand_ins.get(next).is_none_or(|&at| at >= span.end)
    }

    /// The raw bytes of `span`, if it could not be decoded without loss.
    pub fn undecodable(&self, span: &Span) -> Option<Vec<u8>> {
        (!self.is_exact(span)).then(|| self.bytes[self.in_bytes(span)].to_vec())
    }

    /// Where `span` of the text is in the file.
    pub fn in_bytes(&self, span: &Span) -> Span {
        let offset = |at: usize| match self.encoding {
            Encoding::Utf16 { .. } => 2 * self.text()[..at].encode_utf16().count(),
            Encoding::Utf8 | Encoding::Utf8Bom => at,
        };
        let bom = self.encoding.bom().len();
        bom + offset(span.start)..bom + offset(span.end)
    }

    /// `text` as it is stored in the middle of this file.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        self.encoding.encode(text).split_off(self.encoding.bom().len())
    }
}

/// Decodes a line at a time, so that the body is never touched.
struct Decoder<'a> {
    encoding: Encoding,
    rest: &'a [u8],
    text: String,
    stand_ins: Vec<usize>,
}

impl Decoder<'_> {
    /// The lines between the fences, if there is a header.
    fn read_header(&mut self) -> Result<Option<Span>, Refusal> {
        let Some(opening) = self.read_opening()? else { return Ok(None) };
        while let Some(line) = self.read_line() {
            if self.is_fence(&line) {
                return Ok(Some(opening.end..line.start));
            }
            if line.end > MOST_MEBIBYTES << 20 {
                let message =
                    format!("the header does not end within the limit of {MOST_MEBIBYTES} MiB");
                return Err(Refusal::new(file::TOO_LARGE, opening, message));
            }
        }
        Err(Refusal::new(agent::UNCLOSED_HEADER, opening, "the header has no closing `---`"))
    }

    fn read_opening(&mut self) -> Result<Option<Span>, Refusal> {
        while let Some(line) = self.read_line() {
            if line.start == 0 && self.is_fence(&line) {
                return Ok(Some(line));
            }
            let is_invisible = |c: char| c.is_whitespace() || c == '\u{feff}';
            let visible = self.text[line.clone()].trim_matches(is_invisible);
            if visible.split_once('\r').is_some_and(|(first, _)| first.trim_end() == FENCE) {
                let message = "the line endings are bare carriage returns (CR); save the file with LF or CRLF";
                return Err(Refusal::new(agent::MISPLACED_HEADER, line, message));
            }
            // Four dashes or more are a rule in Markdown.
            if visible.strip_prefix(FENCE).is_some_and(|rest| !rest.starts_with('-')) {
                let message = "hosts do not see this header, since line 1 is not exactly `---`";
                return Err(Refusal::new(agent::MISPLACED_HEADER, line, message));
            }
            if !visible.is_empty() {
                break;
            }
        }
        Ok(None)
    }

    fn is_fence(&self, line: &Span) -> bool {
        self.text[line.clone()].trim_ascii_end() == FENCE
    }

    fn read_line(&mut self) -> Option<Span> {
        let start = self.text.len();
        match self.encoding {
            Encoding::Utf16 { big_endian: true, .. } => self.read_utf16(u16::from_be_bytes),
            Encoding::Utf16 { big_endian: false, .. } => self.read_utf16(u16::from_le_bytes),
            Encoding::Utf8 | Encoding::Utf8Bom => self.read_utf8(),
        }
        (self.text.len() > start).then_some(start..self.text.len())
    }

    fn read_utf8(&mut self) {
        let newline = memchr::memchr(b'\n', self.rest);
        let (line, rest) = self.rest.split_at(newline.map_or(self.rest.len(), |at| at + 1));
        self.rest = rest;
        if let Ok(line) = std::str::from_utf8(line) {
            return self.text.push_str(line);
        }
        for chunk in line.utf8_chunks() {
            self.text.push_str(chunk.valid());
            chunk.invalid().iter().for_each(|_| self.push_stand_in());
        }
    }

    fn read_utf16(&mut self, unit: fn([u8; 2]) -> u16) {
        let (pairs, _) = self.rest.as_chunks::<2>();
        let newline = pairs.iter().position(|&pair| unit(pair) == u16::from(b'\n'));
        let line = &pairs[..newline.map_or(pairs.len(), |at| at + 1)];
        self.rest = &self.rest[2 * line.len()..];
        for decoded in char::decode_utf16(line.iter().copied().map(unit)) {
            match decoded {
                Ok(character) => self.text.push(character),
                Err(_) => self.push_stand_in(),
            }
        }
    }

    /// A stand-in is one code unit in either encoding, like what it replaces, so offsets stay
    /// correct.
    fn push_stand_in(&mut self) {
        self.stand_ins.push(self.text.len());
        self.text.push('?');
    }
}
