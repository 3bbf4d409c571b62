//! What can be wrong with a log as a file. Each kind is one finding, however often it occurs.

use std::collections::BTreeMap;

use super::Format;
use crate::model::codes::session;
use crate::model::{Code, Finding, Severity, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Damaged,
    UnparsableLine,
    TornLine,
    LineTooLong,
    TornFrame,
    UnpacksTooFar,
    OrphanCall,
    OrphanResult,
    UnclosedTurn,
    BrokenChain,
    RepeatedRow,
    BrokenReference,
    UnknownType,
    SingleFrame,
    Oversized,
    TooManyNames,
}

impl Fault {
    /// Whether a part of the log went unread.
    pub fn hides_rows(self) -> bool {
        matches!(
            self,
            Self::Damaged | Self::UnparsableLine | Self::LineTooLong | Self::UnpacksTooFar
        )
    }

    fn describe(self, count: usize) -> (&'static Code, String) {
        let has = |noun, rest| format!("the log has {} {rest}", words::count(count, noun));
        let is = |what| format!("the log {what}");
        match self {
            Self::Damaged => (session::DAMAGED, is("cannot be read to its end")),
            Self::UnparsableLine => (session::UNPARSABLE_LINE, has("line", "of invalid JSON")),
            Self::TornLine => (session::TORN_LINE, is("ends in the middle of a line")),
            Self::LineTooLong => (session::LINE_TOO_LONG, has("line", "too long to read")),
            Self::TornFrame => (session::TORN_LINE, is("ends in the middle of a compressed frame")),
            Self::UnpacksTooFar => (
                session::DAMAGED,
                is("unpacks to over 1000 times its size, or needs a window over 8 MiB"),
            ),
            Self::OrphanCall => (session::ORPHAN_CALL, has("tool call", "without a result")),
            Self::OrphanResult => (session::ORPHAN_RESULT, has("tool result", "without a call")),
            Self::UnclosedTurn => (session::UNCLOSED_TURN, has("turn", "that never ended")),
            Self::BrokenChain => (session::BROKEN_CHAIN, has("break", "in its chain of rows")),
            Self::RepeatedRow => (session::REPEATED_ROW, has("row", "written again")),
            Self::BrokenReference => {
                (session::BROKEN_REFERENCE, has("reference", "to no earlier row"))
            }
            Self::UnknownType => (session::UNKNOWN_TYPE, has("row", "of an unknown type")),
            Self::SingleFrame => (session::SINGLE_FRAME, is("is compressed as a single frame")),
            Self::Oversized => (session::OVERSIZED, is("is large enough to slow its host down")),
            Self::TooManyNames => (session::TOO_MANY_NAMES, is("has too many names to list")),
        }
    }
}

#[derive(Default)]
pub struct Faults(BTreeMap<Fault, Occurrences>);

#[derive(Default)]
struct Occurrences {
    count: usize,
    first_line: Option<usize>,
}

impl Faults {
    pub fn add(&mut self, fault: Fault, line: Option<usize>) {
        let seen = self.0.entry(fault).or_default();
        seen.count += 1;
        seen.first_line = seen.first_line.into_iter().chain(line).min();
    }

    pub fn hide_rows(&self) -> bool {
        self.0.keys().any(|fault| fault.hides_rows())
    }

    pub fn findings(mut self, format: &'static Format) -> impl Iterator<Item = Finding> {
        if self.0.contains_key(&Fault::LineTooLong) {
            // The matching call, result or parent may be on the skipped line.
            use Fault::{BrokenChain, BrokenReference, OrphanCall, OrphanResult};
            for unproven in [OrphanCall, OrphanResult, BrokenChain, BrokenReference] {
                self.0.remove(&unproven);
            }
        }
        self.0.into_iter().map(move |(fault, Occurrences { count, first_line })| {
            let (code, mut message) = fault.describe(count);
            if count > 1
                && let Some(line) = first_line
            {
                message = format!("{message}, the first on line {line}");
            }
            let finding = Finding { line: first_line, ..Finding::new(code, message) };
            if fault == Fault::UnknownType && format.has_fixed_types {
                finding.with_severity(Severity::Warning)
            } else {
                finding
            }
        })
    }
}
