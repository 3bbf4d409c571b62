//! The classes of signal that a log can show. Absence from a log proves nothing.

use std::fmt;

use serde::Serialize;

use super::Format;
use crate::model::State;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Signal {
    pub class: Class,
    pub state: State,
    /// Why it is in this state.
    pub detail: &'static str,
}

impl Signal {
    pub fn icon(&self) -> &'static str {
        match self.state {
            State::Available => "✓",
            State::Unsupported => "⛔",
            State::Unavailable => "—",
            State::Redacted => "▮",
            State::CollectionFailed => "✕",
            State::Unknown => "?",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    AgentIdentity,
    ToolsOffered,
    McpStatus,
    ToolInvocation,
    ToolTrace,
    ToolResultPayload,
    ProcessResult,
    SessionLifecycle,
    SubagentLifecycle,
    FinalResponse,
    ReasoningSummary,
    RawReasoning,
    TokenLogprobs,
    InternalModelSignals,
}

/// Every class, with its description for a log that has it.
const CLASSES: [(Class, &str); 14] = [
    (Class::AgentIdentity, "names an agent that ran"),
    (Class::ToolsOffered, "names tools on offer, perhaps not all"),
    (Class::McpStatus, "gives the status of an MCP server"),
    (Class::ToolInvocation, "has tool calls"),
    (Class::ToolTrace, "pairs calls with their results"),
    (Class::ToolResultPayload, "has what tools returned"),
    (Class::ProcessResult, "has a command's exit code"),
    (Class::SessionLifecycle, "marks the start or end of a session or turn"),
    (Class::SubagentLifecycle, "marks the start or end of a subagent"),
    (Class::FinalResponse, "has the model's replies"),
    (Class::ReasoningSummary, "has the model's account of its reasoning"),
    (Class::RawReasoning, "has the model's reasoning"),
    (Class::TokenLogprobs, "has the probabilities of tokens"),
    (Class::InternalModelSignals, "has the model's internal state"),
];

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Class {
    fn is_never_in(self, format: &Format) -> bool {
        matches!(self, Self::TokenLogprobs | Self::InternalModelSignals)
            || format.never_shows.contains(&self)
    }
}

/// How much of a log was looked at, which decides what the lack of a signal means.
#[derive(Clone, Copy)]
pub enum Completeness {
    Whole,
    Part,
    Damaged,
}

/// The classes met so far.
#[derive(Default)]
pub struct Observed {
    seen: [bool; CLASSES.len()],
    withheld: [bool; CLASSES.len()],
}

impl Observed {
    pub fn see(&mut self, class: Class) {
        self.seen[class as usize] = true;
    }

    pub fn withhold(&mut self, class: Class) {
        self.withheld[class as usize] = true;
    }

    pub fn signals(&self, format: &Format, completeness: Completeness) -> Vec<Signal> {
        let signal = |(class, shown): (Class, &'static str)| {
            let (state, detail) = match completeness {
                _ if class.is_never_in(format) => (State::Unsupported, "never in this format"),
                _ if self.seen[class as usize] => (State::Available, shown),
                _ if self.withheld[class as usize] => (State::Redacted, "withheld from the log"),
                Completeness::Whole => (State::Unavailable, "not in this log"),
                Completeness::Part => (State::Unknown, "not in the part that was read"),
                Completeness::Damaged => {
                    (State::CollectionFailed, "not in the lines that can be read")
                }
            };
            Signal { class, state, detail }
        };
        CLASSES.map(signal).into()
    }
}
