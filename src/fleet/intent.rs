//! From an assignment to the tools that the agent's file should list.

use super::EntryRules;
use crate::hosts::Host;
use crate::model::{AgentId, Finding, ToolId, ToolSet, Tools, Word, codes};
use crate::store::assignments::{Assignment, Target};

/// The agent's intent, or `None` if an error, here or already in `findings`, puts it in doubt.
pub fn resolve(
    rules: &EntryRules,
    id: &AgentId,
    assignment: &Assignment,
    host: &dyn Host,
    findings: &mut Vec<Finding>,
) -> Option<Tools> {
    let store = rules.store;
    let source = &store.assignments.source;
    findings.extend(assignment.findings.iter().map(|finding| finding.clone().named(id)));
    let plugin =
        matches!(assignment.target, Target::Plugin { .. }).then(|| assignment.target.span());
    let unenforced = [
        ("plugin", plugin),
        ("host", assignment.host.as_ref().map(|host| &host.span)),
        ("max_tier", assignment.max_tier.as_ref().map(|(_, span)| span)),
    ];
    for (key, span) in unenforced {
        let message = format!("`{key}` is not enforced by this version");
        findings.extend(span.map(|span| {
            Finding::new(codes::intent::NOT_ENFORCED, message).at(source, span).named(id)
        }));
    }
    if !store.has_sound_groups() {
        return None;
    }

    let entries = || assignment.groups.iter().chain(&assignment.except);
    findings.extend(
        entries().filter_map(|entry| rules.judge(entry, source, host).err()).map(|f| f.named(id)),
    );
    findings.extend(rules.faults_behind(entries().map(|entry| &**entry), host));
    if findings.iter().any(Finding::is_error) {
        return None;
    }
    if assignment.unrestricted {
        return Some(Tools::All);
    }

    let expand = |entries: &[Word]| store.groups().expand(entries.iter().map(|entry| &**entry));
    let granted = expand(&assignment.groups);
    if assignment.except.is_empty() && assignment.keep.is_empty() {
        return Some(Tools::Only(granted));
    }
    let kept = assignment.keep.iter().map(|entry| ToolId::from(&**entry));
    let tools: ToolSet =
        granted.without(&expand(&assignment.except)).iter().cloned().chain(kept).collect();
    for entry in &assignment.except {
        let excepted = expand(std::slice::from_ref(entry));
        if !excepted.iter().any(|tool| granted.contains(tool) && !tools.contains(tool)) {
            let finding = Finding::new(
                codes::intent::EXCEPT_UNUSED,
                format!("`except: {entry}` takes nothing from `{id}`"),
            );
            findings.push(
                finding
                    .at(source, &entry.span)
                    .named(id)
                    .suggesting(entry, granted.iter().map(|t| &**t)),
            );
        }
    }
    Some(Tools::Only(tools))
}
