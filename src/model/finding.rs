//! An error, warning or note. Every problem is reported as a [`Finding`].

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::{AgentId, Source, Span};

/// Ordered worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        })
    }
}

/// A kind of finding. Each is declared once, in [`super::codes`].
#[derive(Debug)]
pub struct Code {
    pub id: &'static str,
    pub subsystem: &'static str,
    /// The default severity of its findings.
    pub severity: Severity,
    /// The general remedy, for findings that have no better one.
    pub remedy: &'static str,
    pub explanation: &'static str,
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub code: &'static Code,
    pub severity: Severity,
    pub subject: Option<Subject>,
    pub path: Option<PathBuf>,
    pub line: Option<usize>,
    pub snippet: Option<Arc<Snippet>>,
    pub message: String,
    pub remedy: String,
}

/// What a finding is about. A group or a server may have the same name as an agent.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Agent(AgentId),
    Other(String),
}

/// One line of a file, and the part of it to underline.
#[derive(Clone, Debug, PartialEq)]
pub struct Snippet {
    pub text: String,
    pub mark: Span,
}

impl Finding {
    pub fn new(code: &'static Code, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: code.severity,
            subject: None,
            path: None,
            line: None,
            snippet: None,
            message: message.into(),
            remedy: code.remedy.to_owned(),
        }
    }

    /// Says which group, server, plugin or rule it is about.
    pub fn named(self, name: impl fmt::Display) -> Self {
        Self { subject: Some(Subject::Other(name.to_string())), ..self }
    }

    pub fn about(self, agent: &AgentId) -> Self {
        Self { subject: Some(Subject::Agent(agent.clone())), ..self }
    }

    pub fn name(&self) -> Option<&str> {
        match self.subject.as_ref()? {
            Subject::Agent(id) => Some(id),
            Subject::Other(name) => Some(name),
        }
    }

    pub fn agent(&self) -> Option<&AgentId> {
        match self.subject.as_ref()? {
            Subject::Agent(id) => Some(id),
            Subject::Other(_) => None,
        }
    }

    pub fn in_file(self, path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    pub fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Points at `span` and quotes its line.
    pub fn at(self, source: &Source, span: &Span) -> Self {
        // Keeps a finding small when the file is one enormous line.
        const CONTEXT: usize = 200;
        let text = source.text();
        let (line, whole) = source.line_at(span.start);
        let start = text.floor_char_boundary(span.start.clamp(whole.start, whole.end));
        let end = text.floor_char_boundary(span.end.clamp(start, whole.end).min(start + CONTEXT));
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT).max(whole.start));
        let to = text.floor_char_boundary((end + CONTEXT).min(whole.end));
        let snippet = Snippet { text: text[from..to].to_owned(), mark: start - from..end - from };
        Self { snippet: Some(Arc::new(snippet)), ..self.in_file(&source.path).on_line(line) }
    }

    /// Drops the file, line and snippet, for an error in text that is not on disk.
    pub fn unplaced(self) -> Self {
        Self { path: None, line: None, snippet: None, ..self }
    }

    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// At most a warning: for an error that does not concern the work at hand.
    pub fn demoted(self) -> Self {
        Self { severity: self.severity.max(Severity::Warning), ..self }
    }

    pub fn with_remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: remedy.into(), ..self }
    }

    /// Makes "did you mean" the remedy, if one of `candidates` is close to `word`.
    pub fn suggesting<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match super::words::closest(word, candidates) {
            Some(meant) => self.with_remedy(format!("did you mean `{meant}`?")),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether it fails a command; under `--strict` warnings do.
    pub fn fails(&self, strict: bool) -> bool {
        self.is_error() || (strict && self.severity == Severity::Warning)
    }

    /// Puts findings in their one stable order, worst first, without repeats.
    pub fn sort(findings: &mut Vec<Self>) {
        fn key(finding: &Finding) -> impl Ord {
            let Finding { severity, code, path, line, message, .. } = finding;
            (severity, code.id, finding.name(), path, line, message)
        }
        findings.sort_by(|a, b| key(a).cmp(&key(b)));
        // Of two that differ only in severity, the worse one stays.
        let mut seen = foldhash::HashSet::default();
        let is_first = findings
            .iter()
            .map(|it| seen.insert((it.code.id, &it.subject, &it.path, it.line, &it.message)));
        let mut is_first = is_first.collect::<Vec<_>>().into_iter();
        drop(seen);
        findings.retain(|_| is_first.next() == Some(true));
    }
}
