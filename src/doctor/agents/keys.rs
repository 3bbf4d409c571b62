//! Keys that look like a restriction and are none.

use super::subject::Subject;
use crate::model::{Finding, Severity, Word, codes};

const DISALLOWED: &str = "disallowedTools";

pub fn check(subject: &Subject<'_>) -> Vec<Finding> {
    subject.header.fields().filter_map(|field| ignored(subject, &field.key())).collect()
}

fn ignored(subject: &Subject<'_>, key: &Word) -> Option<Finding> {
    let can_deny = subject.owner.quirks.has_disallowed_tools;
    let remedy = match &*key.to_lowercase().replace(['-', '_', ' '], "") {
        "allowedtools" | "allowtools" | "tools" | "tool" | "toolsets" | "toosl" | "tols"
        | "toools" => {
            if subject.is_restricted() {
                format!("delete `{key}`, since `tools:` alone counts")
            } else {
                format!("rename `{key}` to `tools`")
            }
        }
        "disallowedtools" | "deniedtools" | "excludedtools" | "excludetools" => match can_deny {
            true if key.text == DISALLOWED => return None,
            true => format!("rename `{key}` to `{DISALLOWED}`"),
            false => format!("delete `{key}`, and list under `tools:` what the agent may use"),
        },
        _ => return None,
    };
    let (severity, effect) = if subject.is_restricted() {
        (Severity::Warning, "")
    } else {
        (Severity::Error, ", so the agent has every tool")
    };
    let message = format!("{} ignores `{key}` in an agent{effect}", subject.owner.title());
    let finding = subject.finding(codes::header::IGNORED_KEY, Some(key.span.clone()), message);
    Some(finding.with_severity(severity).with_remedy(remedy))
}
