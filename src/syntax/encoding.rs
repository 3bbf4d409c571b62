//! Text as editors save it: UTF-8 or UTF-16, with or without a byte order mark.

const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

/// How a file's text was stored, so that an edit can store it the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8Bom,
    Utf16 {
        big_endian: bool,
        bom: bool,
    },
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("not valid UTF-8 or UTF-16")]
pub struct Undecodable {
    pub line: usize,
}

impl Encoding {
    pub fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xEF, 0xBB, 0xBF, ..] => Self::Utf8Bom,
            [0xFF, 0xFE, ..] => Self::Utf16 { big_endian: false, bom: true },
            [0xFE, 0xFF, ..] => Self::Utf16 { big_endian: true, bom: true },
            // Without a mark, UTF-16 shows by the zero half of a first ASCII character.
            [1..=0x7F, 0, ..] => Self::Utf16 { big_endian: false, bom: false },
            [0, 1..=0x7F, ..] => Self::Utf16 { big_endian: true, bom: false },
            _ => Self::Utf8,
        }
    }

    /// The byte order mark that a file in this encoding starts with, if any.
    pub fn bom(self) -> &'static [u8] {
        match self {
            Self::Utf8 | Self::Utf16 { bom: false, .. } => b"",
            Self::Utf8Bom => UTF8_BOM,
            Self::Utf16 { big_endian: false, .. } => b"\xFF\xFE",
            Self::Utf16 { big_endian: true, .. } => b"\xFE\xFF",
        }
    }

    /// The text of a whole file, without its mark. [`Self::encode`] gives the same bytes back.
    pub fn decode(self, bytes: &[u8]) -> Result<String, Undecodable> {
        let bytes = bytes.strip_prefix(self.bom()).unwrap_or(bytes);
        let after = |text: &[u8]| Undecodable { line: text.split(|&byte| byte == b'\n').count() };
        let Self::Utf16 { big_endian, .. } = self else {
            return match std::str::from_utf8(bytes) {
                Ok(text) => Ok(text.to_owned()),
                Err(error) => Err(after(&bytes[..error.valid_up_to()])),
            };
        };
        let (pairs, odd_byte) = bytes.as_chunks::<2>();
        let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let mut text = String::with_capacity(pairs.len());
        for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
            text.push(decoded.map_err(|_| after(text.as_bytes()))?);
        }
        if odd_byte.is_empty() { Ok(text) } else { Err(after(text.as_bytes())) }
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let mut bytes = self.bom().to_vec();
        match self {
            Self::Utf8 | Self::Utf8Bom => bytes.extend_from_slice(text.as_bytes()),
            Self::Utf16 { big_endian, .. } => {
                let pair = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                bytes.extend(text.encode_utf16().flat_map(pair));
            }
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_is_recognised_and_round_trips() {
        let utf16 = [(true, true), (true, false), (false, true), (false, false)]
            .map(|(big_endian, bom)| Encoding::Utf16 { big_endian, bom });
        for encoding in [Encoding::Utf8, Encoding::Utf8Bom].into_iter().chain(utf16) {
            let bytes = encoding.encode("a: é 🩺\r\n");
            assert_eq!(Encoding::of(&bytes), encoding);
            assert_eq!(encoding.decode(&bytes).unwrap(), "a: é 🩺\r\n");
        }
    }

    #[test]
    fn a_bad_byte_is_located() {
        assert_eq!(Encoding::Utf8.decode(b"a\nb\ncaf\xE9\n"), Err(Undecodable { line: 3 }));
    }
}
