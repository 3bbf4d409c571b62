//! What a host makes of an agent's header, before any tool is looked at.

use super::Cause;
use crate::frontmatter::{AgentText, Keys};
use crate::hosts::Host;
use crate::model::codes::header::{MISSING_KEY, TOOLS_LOST, UNREADABLE};
use crate::model::{Code, Source};
use crate::syntax::{Encoding, SyntaxError};

pub const QUOTE_IT: &str = "put the value in double quotes, with `\\` before each `\"` or `\\` in it, \
                            and indent the lines that continue it";
pub const SAVE_PLAIN: &str = "save the file as UTF-8 without a BOM";

pub struct Reading<'a> {
    pub keys: Keys<'a>,
    pub loading: Loading,
}

pub enum Loading {
    AsWritten,
    /// The host never gets to a key that was to restrict the agent.
    Unrestricted(Flaw),
    Skipped(Flaw),
}

/// A problem that a host has with a header.
#[derive(Clone)]
pub struct Flaw {
    pub code: &'static Code,
    pub cause: String,
    pub line: usize,
    pub remedy: String,
    /// The host does not start at all.
    pub is_fatal: bool,
}

impl<'a> Reading<'a> {
    pub fn skipped(text: AgentText<'a>, flaw: Flaw) -> Self {
        Self { keys: Keys::none(text.source), loading: Loading::Skipped(flaw) }
    }

    /// For a host that keeps the keys that it read before `flaw`. The agent is unrestricted if the
    /// file has a key of `restricting` that was lost.
    pub fn partial(
        text: AgentText<'a>,
        keys: Keys<'a>,
        flaw: Option<Flaw>,
        restricting: &[&str],
    ) -> Self {
        let is_lost = |key: &&str| keys.get(key).is_none() && text.has_key(key);
        let loading = match flaw {
            Some(flaw) if restricting.iter().any(is_lost) => {
                Loading::Unrestricted(Flaw { code: TOOLS_LOST, ..flaw })
            }
            _ => Loading::AsWritten,
        };
        Self { keys, loading }
    }

    pub fn is_loaded(&self) -> bool {
        !matches!(self.loading, Loading::Skipped(_))
    }
}

impl Loading {
    /// The flaw, and a sentence that says what it leads to. `host` is the sentence's subject.
    pub fn explain(&self, host: &str) -> Option<(&Flaw, String)> {
        match self {
            Self::AsWritten => None,
            Self::Unrestricted(flaw) => {
                Some((flaw, format!("{host} gives the agent every tool: {}", flaw.cause)))
            }
            Self::Skipped(flaw) if flaw.is_fatal => {
                Some((flaw, format!("{host} does not start, and so runs no agent: {}", flaw.cause)))
            }
            Self::Skipped(flaw) => {
                Some((flaw, format!("{host} does not load the agent: {}", flaw.cause)))
            }
        }
    }

    pub fn cause(&self, host: &dyn Host, source: &Source) -> Option<Cause> {
        let (flaw, message) = self.explain(host.title())?;
        Some(
            Cause::new(flaw.code.id, message).at(&source.path, flaw.line).with_remedy(&flaw.remedy),
        )
    }
}

impl Flaw {
    pub fn new(line: usize, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { code: UNREADABLE, cause: cause.into(), line, remedy: remedy.into(), is_fatal: false }
    }

    pub fn utf16(text: AgentText<'_>) -> Option<Self> {
        matches!(text.encoding, Encoding::Utf16 { .. })
            .then(|| Self::new(1, "the file is UTF-16", SAVE_PLAIN))
    }

    pub fn no_header() -> Self {
        let remedy = "start the file with a line of `---`, and end the header with another";
        Self::new(1, "the file does not start with a header between two lines of `---`", remedy)
    }

    pub fn yaml(source: &Source, error: &SyntaxError) -> Self {
        let line = source.line_at(error.span.start.min(source.text().len())).0;
        Self::new(line, format!("the header is not valid YAML: {error}"), QUOTE_IT)
    }

    /// A flaw that names the `required` keys that are missing, if any are.
    pub fn missing(required: &[&str], is_missing: impl Fn(&str) -> bool) -> Option<Self> {
        let missing = required.iter().filter(|key| is_missing(key));
        let keys = missing.map(|key| format!("`{key}:`")).collect::<Vec<_>>().join(" and ");
        let flaw =
            || Self::new(1, format!("it has no {keys}"), format!("add {keys} to the header"));
        (!keys.is_empty()).then(|| Self { code: MISSING_KEY, ..flaw() })
    }

    pub fn repeated_key(keys: &Keys<'_>) -> Option<Self> {
        let key = keys.root().repeated_key()?;
        Some(Self::new(
            keys.line(&key.span),
            format!("`{key}` is there twice"),
            "delete one of the two",
        ))
    }

    pub fn wrong_type(keys: &Keys<'_>, key: &str, expected: &str) -> Self {
        let kind = keys.get(key).map_or("", |value| value.kind());
        let cause = format!("`{key}` is {kind} where it expects {expected}");
        Self::new(keys.line_of(key), cause, format!("make `{key}` {expected}, or delete it"))
    }
}
