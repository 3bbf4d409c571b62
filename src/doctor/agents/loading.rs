//! Whether an agent's own host goes by the file's `tools:` entry at all.

use super::linted::{LintedFile, Reader};
use super::{header, shadow, unreadable};
use crate::fleet::{Agent, Context, Fleet};
use crate::model::codes::agent::{MISPLACED_HEADER, TOOLS_UNSPACED};
use crate::model::codes::header::{BLANK_TOOLS, BOM, TOOLS_LOST};
use crate::model::{Finding, Severity};

pub enum Loading {
    AsWritten,
    /// The host loses the entry, and gives every tool.
    Unrestricted(Finding),
    /// The host passes the agent over, or what it reads cannot be told.
    Failed(Finding),
}

impl Loading {
    pub fn of(context: &Context, fleet: &Fleet, agent: &Agent) -> Self {
        if let Some(fault) = unreadable::check(context, agent) {
            let is_lost = [MISPLACED_HEADER, TOOLS_UNSPACED].contains(&fault.code)
                && Reader::of(agent, agent.host).fails_open();
            return if is_lost { Self::Unrestricted(fault) } else { Self::Failed(fault) };
        }
        let Some(linted) = LintedFile::now(agent) else { return Self::AsWritten };
        let files = [LintedFile { guests: Vec::new(), ..linted }];
        let mut faults = shadow::check(context, fleet, &files);
        faults.extend(header::check(&files[0], Severity::Warning));
        let is_harmless = |it: &Finding| {
            it.severity == Severity::Info
                || ([BOM, BLANK_TOOLS].contains(&it.code) && !it.is_error())
        };
        match faults.into_iter().find(|it| !is_harmless(it)) {
            None => Self::AsWritten,
            Some(fault) if fault.code == TOOLS_LOST => Self::Unrestricted(fault),
            Some(fault) => Self::Failed(fault),
        }
    }
}
