//! Keys that look like a restriction and are none.

use super::linted::LintedFile;
use crate::model::{Finding, Severity, Word, codes};

const DISALLOWED: &str = "disallowedTools";

pub fn check(linted: &LintedFile<'_>) -> Vec<Finding> {
    linted.header.fields().filter_map(|field| ignored(linted, &field.key())).collect()
}

fn ignored(linted: &LintedFile<'_>, key: &Word) -> Option<Finding> {
    let can_deny = linted.owner.quirks.has_disallowed_tools;
    let remedy = match &*key.to_lowercase().replace(['-', '_', ' '], "") {
        "allowedtools" | "allowtools" | "tools" | "tool" | "toolsets" | "toosl" | "tols"
        | "toools" => {
            if linted.is_restricted() {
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
    let (severity, effect) = if linted.is_restricted() {
        (Severity::Warning, "")
    } else {
        (Severity::Error, ", so the agent has every tool")
    };
    let message = format!("{} ignores `{key}` in an agent{effect}", linted.owner.title());
    let finding = linted.finding(codes::header::IGNORED_KEY, Some(key.span.clone()), message);
    Some(finding.with_severity(severity).with_remedy(remedy))
}
