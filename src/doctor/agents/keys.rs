//! Header keys that look like a restriction, but that the host ignores.

use super::linted::LintedFile;
use crate::frontmatter::Dialect;
use crate::model::{Finding, Severity, Word, codes};

pub fn check(linted: &LintedFile<'_>) -> Vec<Finding> {
    linted.header.fields().filter_map(|field| ignored(linted, &field.key())).collect()
}

fn ignored(linted: &LintedFile<'_>, key: &Word) -> Option<Finding> {
    let quirks = linted.owner.quirks;
    if linted.agent.plugin.is_some() && quirks.ignored_in_plugins.contains(&&**key) {
        let message = format!("{} ignores `{key}` in a plugin's agent", linted.owner.title());
        let finding = linted.finding(codes::header::IGNORED_KEY, Some(key.span.clone()), message);
        return Some(finding.with_severity(Severity::Info).with_remedy(format!("delete `{key}`")));
    }
    let (dialect, entry) = (linted.header.dialect(), linted.header.key());
    if dialect == Dialect::Rules && dialect.keys().contains(&&**key) {
        return None;
    }
    let remedy = match &*key.to_lowercase().replace(['-', '_', ' '], "") {
        "allowedtools" | "allowtools" | "tools" | "tool" | "toolsets" | "toosl" | "tols"
        | "toools" => {
            if linted.is_restricted() {
                format!("delete `{key}`, since `{entry}:` alone counts")
            } else if dialect == Dialect::Rules {
                format!("delete `{key}`, and give the agent its tools with `restrict`")
            } else {
                format!("rename `{key}` to `{entry}`")
            }
        }
        "disallowedtools" | "deniedtools" | "excludedtools" | "excludetools" => {
            match quirks.denial_key {
                Some(right) if key.text == right => return None,
                Some(right) => format!("rename `{key}` to `{right}`"),
                None => format!("delete `{key}`, and list under `{entry}:` what the agent may use"),
            }
        }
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
