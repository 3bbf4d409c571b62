//! The `allow`, `ask` and `deny` rules of Claude Code's settings.

use std::collections::HashSet;

use super::Claude;
use super::spelling::MCP;
use crate::hosts::client::Client;
use crate::hosts::permissions::{self, Rule};
use crate::hosts::spelling::Kind;
use crate::hosts::{Scope, Spelling, document};
use crate::machine::Machine;
use crate::model::codes::permission::UNKNOWN_TOOL;
use crate::model::{Finding, Severity, Source};
use crate::syntax::Node;

pub fn check(machine: &Machine) -> Vec<Finding> {
    let (mut findings, mut seen) = (Vec::new(), HashSet::new());
    for (scope, path) in Claude.settings(machine) {
        // A file that does not parse is reported with the hooks.
        if let Ok(Some((source, root))) = document::read(&path)
            && let Some(permissions) = root.get("permissions")
            && seen.insert(path)
        {
            findings.extend(of_file(scope, &source, permissions));
        }
    }
    findings
}

fn of_file(scope: Scope, source: &Source, lists: &Node) -> Vec<Finding> {
    let is_shared = scope == Scope::Workspace && !source.path.ends_with("settings.local.json");
    permissions::check(source, lists, |key, text| {
        let rule = Rule::parse(text)?;
        check_tool(rule.tool)?;
        rule.check_padding()?;
        if is_shared && key == "allow" && matches!(rule.tool, "Read" | "Edit" | "Write") {
            // One slash starts at the workspace.
            rule.check_inside("//")?;
        }
        Ok(())
    })
}

fn check_tool(tool: &str) -> Result<(), Finding> {
    let catalogue = Claude.catalogue();
    if tool.starts_with(MCP) || tool.contains('*') || catalogue.working(tool).is_some() {
        return Ok(());
    }
    let finding = Finding::new(UNKNOWN_TOOL, format!("Claude Code has no tool `{tool}`"));
    // A rule for a tool that is gone does no harm.
    if catalogue.get(tool).is_some() {
        return Err(finding.with_severity(Severity::Info));
    }
    let current = catalogue.names().filter(|name| name.kind == Kind::Tool);
    Err(finding.suggesting(tool, current.map(|name| name.text)))
}
