//! The events that the reader of each log format emits.

use super::{Class, ServerStatus};

/// Readers pass text as the log has it. The tally redacts and bounds it.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// The session's id. The first one counts.
    Id(&'a str),
    /// The session's folder. The first one counts.
    Cwd(&'a str),
    /// This agent ran.
    Agent(&'a str),
    Call(Call<'a>),
    /// The result of the call with this id, before or after it. The first one counts.
    Result(&'a str, Outcome),
    /// The thread started a new turn, so its unanswered calls will get no result.
    MovedOn(Thread<'a>),
    Offered(&'a str),
    /// This tool is no longer on offer.
    Withdrawn(&'a str),
    Server(&'a str, ServerStatus),
    /// The log holds this class of signal. The other events imply their own classes.
    Saw(Class),
    /// The log shows that there was such a signal, and leaves out or encrypts it.
    Withheld(Class),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Call<'a> {
    /// A second call with the same id is not counted. One without an id expects no result.
    pub id: Option<&'a str>,
    pub thread: Thread<'a>,
    pub agent: Option<&'a str>,
    pub tool: &'a str,
    /// The server and its name for the tool.
    pub mcp: Option<(&'a str, &'a str)>,
}

/// The id of a subagent's conversation within a log, or None for the main one.
pub type Thread<'a> = Option<&'a str>;

/// The result of a call. A later variant says more about the tool's availability.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Succeeded,
    Failed,
    /// Stopped by the user or by a rule.
    Denied,
    /// Refused because the tool was not offered.
    Unavailable,
}
