//! From an assignment to the tools that the agent's file should list.

use super::EntryRules;
use crate::hosts::Host;
use crate::model::{AgentId, Finding, Severity, ToolId, ToolSet, Tools, Word, codes, words};
use crate::store::Store;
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
    let idle = assignment.except.iter().filter(|entry| {
        !expand(std::slice::from_ref(entry))
            .iter()
            .any(|tool| granted.contains(tool) && !tools.contains(tool))
    });
    findings.extend(idle.map(|entry| idle_exception(store, entry, &tools).named(id)));
    (!findings.iter().any(Finding::is_error)).then_some(Tools::Only(tools))
}

fn idle_exception(store: &Store, entry: &Word, tools: &ToolSet) -> Finding {
    let finding =
        Finding::new(codes::intent::EXCEPT_UNUSED, format!("`except: {entry}` takes nothing away"))
            .at(&store.assignments.source, &entry.span);
    let held = || tools.iter().map(ToolId::as_str);
    let is_known = store.groups().get(entry).is_some() || store.groups().mentions(entry);
    // A typo here would hand out the very tool that it was meant to withhold.
    if !is_known && words::closest(entry, held()).is_some() {
        return finding.with_severity(Severity::Error).suggesting(entry, held());
    }
    finding
}
