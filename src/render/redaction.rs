//! What a report may say. Every form of every report takes its findings from here.

use std::cell::OnceCell;
use std::path::Path;

use serde_json::Value;

use super::Report;
use crate::fleet::Context;
use crate::machine::Redactor;
use crate::model::words::{has_pattern, shell_word};
use crate::model::{Finding, Memo, Snippet, Subject};

/// Who may come to read a report.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// It holds no secret, and keeps the paths that commands and scripts need.
    Owner,
    /// It names neither this machine nor its user in any field, unless the machine shows paths.
    Public,
}

pub struct Redaction<'a> {
    report: &'a dyn Report,
    context: &'a Context,
    pub audience: Audience,
    /// Made on first use, since that reads every config.
    redactor: OnceCell<Redactor>,
    /// Findings of one kind mostly have the same words.
    lines: Memo<String, String>,
}

impl<'a> Redaction<'a> {
    pub fn new(report: &'a dyn Report, context: &'a Context, audience: Audience) -> Self {
        Self { report, context, audience, redactor: OnceCell::new(), lines: Memo::bounded() }
    }

    pub fn redactor(&self) -> &Redactor {
        self.redactor.get_or_init(|| self.report.redactor(self.context))
    }

    /// All findings of the report in their stable order, for a form that programs read.
    pub(super) fn issues(&self) -> impl Iterator<Item = Finding> {
        let issue = |finding: Finding| Finding {
            subject: finding.name().map(|name| Subject::Other(self.name(name))),
            message: self.line(&finding.message),
            remedy: match self.audience {
                Audience::Owner => self.runnable(&finding.remedy),
                Audience::Public => self.line(&finding.remedy),
            },
            snippet: None,
            ..finding
        };
        self.report.sorted_findings().map(issue)
    }

    /// `finding` for a terminal, where its remedy must work when pasted.
    pub(super) fn for_terminal(&self, finding: &Finding) -> Finding {
        Finding {
            message: self.prose(&finding.message),
            remedy: self.runnable(&finding.remedy),
            snippet: finding.snippet.as_deref().map(|snippet| self.snippet(snippet).into()),
            ..finding.clone()
        }
    }

    /// "path:line", for a terminal.
    pub(super) fn place(&self, finding: &Finding) -> Option<String> {
        let path = self.shown(finding.path.as_ref()?);
        Some(finding.line.map_or_else(|| path.clone(), |line| format!("{path}:{line}")))
    }

    /// `path` for a terminal.
    pub(super) fn shown(&self, path: &Path) -> String {
        let machine = &self.context.machine;
        let shown = machine.show(path);
        if self.audience == Audience::Public
            && !machine.shows_paths
            && Path::new(&shown).is_absolute()
        {
            return self.source(path);
        }
        self.redactor().secrets_only(&shown).into_owned()
    }

    /// `path` below `<workspace>/`, `~/` or `<external>/`.
    pub(super) fn source(&self, path: &Path) -> String {
        self.redactor().secrets_only(&self.context.machine.redact(path)).into_owned()
    }

    /// Free text for a terminal.
    pub(super) fn prose(&self, text: &str) -> String {
        match self.audience {
            Audience::Owner => self.redactor().credentials(text).into_owned(),
            Audience::Public => self.line(text),
        }
    }

    /// The command's own JSON fields.
    pub(super) fn fields(&self) -> Value {
        let mut fields = self.report.fields(self.context);
        self.scrub(&mut fields);
        fields
    }

    fn scrub(&self, value: &mut Value) {
        match value {
            Value::String(text) if self.audience == Audience::Public => *text = self.line(text),
            Value::String(text) if has_pattern(text) => {
                *text = self.redactor().evident(text).into_owned()
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.scrub(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.scrub(field)),
            Value::String(_) | Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    /// One short line that is safe to publish.
    fn line(&self, text: &str) -> String {
        self.lines.get_or(text.to_owned(), || self.new_line(text))
    }

    fn new_line(&self, text: &str) -> String {
        let mut text = text.to_owned();
        // In a command, a path may be relative or hold spaces, so no pattern would find it.
        let Context { machine, scope_flags, .. } = self.context;
        for (flag, path) in scope_flags.iter().filter(|_| !machine.shows_paths) {
            let given = format!("{flag} {}", shell_word(&machine.show(path)));
            text = text.replace(&given, &format!("{flag} {}", machine.redact(path)));
        }
        self.redactor().text(&text)
    }

    fn name(&self, name: &str) -> String {
        match self.audience {
            Audience::Owner => self.redactor().secrets_only(name).into_owned(),
            Audience::Public => self.line(name),
        }
    }

    /// Redacts a remedy. In our own commands, an id such as `secret-kit:eng` must not be taken for
    /// a `label:secret` pair.
    pub(super) fn runnable(&self, remedy: &str) -> String {
        if remedy.contains("agent-doctor ") {
            self.redactor().secrets_only(remedy).into_owned()
        } else {
            self.redactor().credentials(remedy).into_owned()
        }
    }

    /// The mark keeps its place if its text survives, and otherwise covers the line.
    fn snippet(&self, Snippet { text, mark }: &Snippet) -> Snippet {
        let clean = self.redactor().credentials(text).into_owned();
        let marked = &text[mark.clone()];
        let mark = if clean.starts_with(&text[..mark.end]) {
            mark.clone()
        } else {
            clean.find(marked).map_or(0..clean.len(), |at| at..at + marked.len())
        };
        Snippet { text: clean, mark }
    }
}
