//! Why a header is not read, or a patch not applied.

use crate::model::{Code, Finding, Source, Span};

/// Why a patch cannot be applied or verified.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}{}", line.map(|line| format!(" (line {line})")).unwrap_or_default())]
pub struct Conflict {
    pub reason: String,
    pub line: Option<usize>,
}

impl Conflict {
    pub(super) fn new(reason: impl Into<String>, line: Option<usize>) -> Self {
        Self { reason: reason.into(), line }
    }
}

impl From<Finding> for Conflict {
    fn from(finding: Finding) -> Self {
        Self::new(finding.message, finding.line)
    }
}

/// A finding without its file, which [`Refusal::in_source`] adds.
#[derive(Debug)]
pub struct Refusal {
    code: &'static Code,
    span: Span,
    message: String,
}

impl Refusal {
    pub fn new(code: &'static Code, span: Span, message: impl Into<String>) -> Self {
        Self { code, span, message: message.into() }
    }

    pub fn in_source(self, source: &Source) -> Finding {
        Finding::new(self.code, self.message).at(source, &self.span)
    }
}
