//! What is at stake in a finding.

use crate::model::{Code, Finding, Severity, codes};

/// The most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    /// An agent may do more than its author meant.
    Excess,
    /// A file is not as intended.
    Drift,
    /// An agent, a hook, a server or a setting does not work.
    Outage,
    /// An entry of a list gives less than it seems to.
    Shortfall,
    /// It happened in a past session.
    History,
    /// There is nothing to do about it.
    Idle,
}

const EXCESS: &[&Code] = &[
    codes::agent::MISPLACED_HEADER,
    codes::agent::RULES_FORM,
    codes::agent::TOOLS_FORM,
    codes::agent::TOOLS_UNSPACED,
    codes::agent::UNCLOSED_HEADER,
    codes::header::IGNORED_KEY,
    codes::header::TOOLS_LOST,
    codes::intent::BEYOND_LIST,
    codes::intent::ABOVE_CEILING,
    codes::intent::EXCEPT_DEFEATED,
    codes::roster::DISHONEST_GROUP,
    codes::rule::IGNORED,
    codes::rule::MERGED,
    codes::rule::OVERRIDDEN,
    codes::rule::REACHES_FURTHER,
    codes::rule::RESTRICTS_NOTHING,
    codes::tools::FALLBACK,
    codes::tools::DENIES_NOTHING,
    codes::tools::PATTERN,
    codes::tools::WILDCARD,
    codes::upstream::MOVED,
    codes::upstream::NEW_AGENT,
];

/// What a log says about agents and servers. Its other findings are about the log itself.
const HISTORY: &[&Code] =
    &[codes::session::SERVER_FAILED, codes::session::TOOL_IN_USE, codes::session::TOOL_UNAVAILABLE];

/// Damage that matters only to someone who cannot resume that very session.
const LOG_DAMAGE: &[&Code] = &[
    codes::session::BROKEN_CHAIN,
    codes::session::BROKEN_REFERENCE,
    codes::session::DAMAGED,
    codes::session::LINE_TOO_LONG,
    codes::session::ORPHAN_CALL,
    codes::session::ORPHAN_RESULT,
    codes::session::REPEATED_ROW,
    codes::session::UNCLOSED_TURN,
    codes::session::UNPARSABLE_LINE,
];

impl Risk {
    pub fn of(finding: &Finding) -> Self {
        let code = finding.code;
        match code.id.split_once('.').map(|(family, _)| family) {
            _ if finding.severity == Severity::Info => Self::Idle,
            _ if EXCESS.contains(&code) => Self::Excess,
            _ if HISTORY.contains(&code) => Self::History,
            _ if LOG_DAMAGE.contains(&code) => Self::Idle,
            Some("permission") => Self::Excess,
            Some("drift") => Self::Drift,
            Some("tools") => Self::Shortfall,
            _ => Self::Outage,
        }
    }
}
