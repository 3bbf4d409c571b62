//! Whether an agent's own host goes by the file's `tools:` entry at all.

use super::linted::{LintedFile, Reader};
use super::{header, shadow, unreadable};
use crate::fleet::{Agent, Context, Fleet};
use crate::model::codes::agent::{MISPLACED_HEADER, TOOLS_UNSPACED};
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
        let mut shadows = shadow::check(context, fleet, &files).into_iter();
        match shadows.find(|shadow| shadow.severity < Severity::Info) {
            Some(shadow) => Self::Failed(shadow),
            None => header::loading(&files[0]),
        }
    }
}
