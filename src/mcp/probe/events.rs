//! Server-sent events, as the HTML standard defines them, from bytes that arrive in any pieces.

use std::mem::take;

#[derive(Debug, PartialEq)]
pub struct Event {
    pub name: String,
    pub data: String,
}

#[derive(Debug, PartialEq)]
pub struct TooLarge;

#[derive(Default)]
pub struct Parser {
    /// The most bytes that one event may hold.
    limit: usize,
    line: Vec<u8>,
    name: Vec<u8>,
    /// Each line with a line feed after it.
    data: Vec<u8>,
    /// A line feed after a carriage return ends no line, even in the next piece.
    after_return: bool,
    past_first_line: bool,
}

impl Parser {
    pub fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    /// The events that `bytes` complete.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<Vec<Event>, TooLarge> {
        let mut events = Vec::new();
        for &byte in bytes {
            match byte {
                b'\n' if self.after_return => {}
                b'\n' | b'\r' => events.extend(self.end_line()),
                _ if self.line.len() + self.name.len() + self.data.len() >= self.limit => {
                    return Err(TooLarge);
                }
                _ => self.line.push(byte),
            }
            self.after_return = byte == b'\r';
        }
        Ok(events)
    }

    fn end_line(&mut self) -> Option<Event> {
        let line = take(&mut self.line);
        let unmarked = line.strip_prefix("\u{feff}".as_bytes()).filter(|_| !self.past_first_line);
        let line = unmarked.unwrap_or(&line);
        self.past_first_line = true;
        if line.is_empty() {
            return self.end_event();
        }
        let mut parts = line.splitn(2, |&byte| byte == b':');
        let (field, value) = (parts.next()?, parts.next().unwrap_or_default());
        let value = value.strip_prefix(b" ").unwrap_or(value);
        match field {
            b"event" => self.name = value.to_vec(),
            b"data" => {
                self.data.extend(value);
                self.data.push(b'\n');
            }
            _ => {}
        }
        None
    }

    fn end_event(&mut self) -> Option<Event> {
        let (name, mut data) = (take(&mut self.name), take(&mut self.data));
        // Without a line of data there is no event.
        data.pop()?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Some(Event {
            name: text(if name.is_empty() { b"message" } else { &name }),
            data: text(&data),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::syntax::fuzz;

    fn parse(stream: impl AsRef<[u8]>, piece: usize) -> Result<Vec<String>, TooLarge> {
        let mut parser = Parser::new(40);
        let mut events = Vec::new();
        for bytes in stream.as_ref().chunks(piece) {
            events.extend(parser.feed(bytes)?);
        }
        Ok(events.iter().map(|Event { name, data }| format!("{name}={data}")).collect())
    }

    #[test]
    fn events_are_the_same_however_the_stream_is_cut() {
        let cases: &[(&str, &[&str])] = &[
            ("event: endpoint\ndata: /post?id=1\n\n", &["endpoint=/post?id=1"]),
            ("data:a\r\n\r\ndata: b\r\rdata:  c\n\n", &["message=a", "message=b", "message= c"]),
            ("data: {\r\ndata\r\ndata: \"é\": 1}\r\n\r\n", &["message={\n\n\"é\": 1}"]),
            ("\u{feff}data: a\n\n\u{feff}data: b\n\n", &["message=a"]),
            (": ping\n\nid: 7\nretry: 10\nData: a\n\n", &[]),
            ("event: ping\n\ndata: a\n\n", &["message=a"]),
            ("data: a\nevent: late\n\ndata:\n\n", &["late=a", "message="]),
            ("data: unfinished\n", &[]),
        ];
        for (stream, expected) in cases {
            for piece in 1..=stream.len() {
                assert_eq!(parse(stream, piece).unwrap(), *expected, "{stream:?} by {piece}");
            }
        }
    }

    #[test]
    fn the_limit_is_on_one_event() {
        for endless in ["x", "data: x\n", "data\n"] {
            assert_eq!(parse(endless.repeat(100), 7), Err(TooLarge), "{endless:?}");
        }
        assert_eq!(parse("data: x\n\n: ping\n".repeat(100), 7).unwrap().len(), 100);
    }

    proptest! {
        #![proptest_config(fuzz::config())]

        #[test]
        fn a_damaged_stream_reads_the_same_in_pieces(
            stream in fuzz::mutated(vec!["event: a\r\ndata: é\r\n\r\n: b\ndata\ndata:c\n\n".into()]),
            piece in 1..9usize,
        ) {
            prop_assert_eq!(parse(&stream, piece), parse(&stream, usize::MAX));
        }
    }
}
