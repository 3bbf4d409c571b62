//! Finds the clones of plugins in which one of our lists would stop the host's update.

use crate::fleet::{Agent, Fleet};
use crate::model::codes::upstream::BLOCKS_UPDATE;
use crate::model::{Finding, words};

pub fn blocked(fleet: &Fleet, agents: &[&Agent]) -> Vec<Finding> {
    let in_plugins: Vec<_> =
        agents.iter().filter(|it| it.plugin.is_some() && it.is_managed()).collect();
    if in_plugins.is_empty() {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for clone in fleet.snapshot.clones() {
        let blocks = |agent: &&&Agent| {
            let Some((cloned, file)) = clone.file_of(agent).zip(agent.file.editable()) else {
                return false;
            };
            let is_hidden = clone.fault.is_none()
                && clone.filter.files.contains_key(&cloned.name)
                && !cloned.has_stale_size;
            !is_hidden && cloned.has_other_entry(file.header.source().text())
        };
        let blocking: Vec<&Agent> = in_plugins.iter().copied().filter(blocks).copied().collect();
        let Some(first) = blocking.first() else { continue };
        let ids = words::some_of(blocking.iter().map(|agent| format!("`{}`", agent.id)), 3);
        let mut message = format!(
            "{} may fail to update the plugins of this clone: git sees a change in the list of {ids}",
            first.host.title()
        );
        if let Some(fault) = clone.fault {
            message += &format!(", since our filter {fault}");
        }
        // Writing any agent repairs the whole clone, so prefer one that is already in sync.
        let settled = blocking.iter().find(|it| it.intent().is_some() && it.intent() == it.tools());
        let agent = settled.unwrap_or(first);
        let verb = if agent.assignment.is_some() { "assign" } else { "restore" };
        let command = fleet.context().command(verb, [&agent.id]).write();
        let finding = Finding::new(BLOCKS_UPDATE, message).in_file(&clone.root);
        findings.push(finding.with_remedy(format!("run `{command}`")));
    }
    findings
}
