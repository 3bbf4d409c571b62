//! The `allow`, `ask` and `deny` rules of Claude Code's settings. A specifier is never quoted: those
//! that it saved for its user hold whole commands, with their tokens.

use std::collections::HashSet;

use super::Claude;
use super::spelling::MCP;
use crate::hosts::client::Client;
use crate::hosts::spelling::Kind;
use crate::hosts::{Scope, Spelling, document};
use crate::machine::Machine;
use crate::model::codes::permission::{
    EMPTY_SPECIFIER, INVALID_RULE, MALFORMED_SPECIFIER, OUTSIDE_WORKSPACE, PADDED_SPECIFIER,
    UNKNOWN_TOOL,
};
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

fn of_file(scope: Scope, source: &Source, permissions: &Node) -> Vec<Finding> {
    let is_shared = scope == Scope::Workspace && !source.path.ends_with("settings.local.json");
    let mut findings = Vec::new();
    for key in ["allow", "ask", "deny"] {
        let Some(list) = permissions.get(key).filter(|list| !list.is_null()) else { continue };
        let mut report = |node: &Node, finding: Finding| {
            let line = source.line_at(node.span.start).0;
            findings.push(finding.named(key).in_file(&source.path).on_line(line));
        };
        let Some(rules) = list.as_list() else {
            report(
                list,
                Finding::new(INVALID_RULE, format!("`{key}` is {}, not a list", list.kind())),
            );
            continue;
        };
        for node in rules {
            let fault = Rule::parse(node).map_or_else(Some, |rule| {
                let outside = || rule.outside().filter(|_| is_shared && key == "allow");
                rule.unknown_tool().or_else(|| rule.padded()).or_else(outside)
            });
            if let Some(fault) = fault {
                report(node, fault);
            }
        }
    }
    findings
}

struct Rule<'a> {
    tool: &'a str,
    specifier: Option<&'a str>,
}

impl<'a> Rule<'a> {
    fn parse(node: &'a Node) -> Result<Self, Finding> {
        let invalid = |what: &str| Finding::new(INVALID_RULE, format!("a rule is {what}"));
        let text = node.as_str().ok_or_else(|| invalid(node.kind()))?.trim();
        let (tool, rest) = text.split_once('(').map_or((text, None), |(a, b)| (a, Some(b)));
        if tool.is_empty() || !tool.chars().all(|c| c.is_alphanumeric() || "_-.*:/".contains(c)) {
            return Err(invalid(if text.is_empty() {
                "empty"
            } else {
                "not of the form `Tool(…)`"
            }));
        }
        match rest.map(|rest| rest.strip_suffix(')')) {
            Some(None) => {
                Err(Finding::new(MALFORMED_SPECIFIER, format!("`{tool}(…` does not end with `)`")))
            }
            Some(Some(inner)) if inner.trim().is_empty() => {
                Err(Finding::new(EMPTY_SPECIFIER, format!("`{tool}()` has no specifier")))
            }
            specifier => Ok(Self { tool, specifier: specifier.flatten() }),
        }
    }

    fn unknown_tool(&self) -> Option<Finding> {
        let (tool, catalogue) = (self.tool, Claude.catalogue());
        if tool.starts_with(MCP) || tool.contains('*') || catalogue.working(tool).is_some() {
            return None;
        }
        let finding = Finding::new(UNKNOWN_TOOL, format!("Claude Code has no tool `{tool}`"));
        // A rule for a tool that is gone does no harm.
        if catalogue.get(tool).is_some() {
            return Some(finding.with_severity(Severity::Info));
        }
        let current = catalogue.names().filter(|name| name.kind == Kind::Tool);
        Some(finding.suggesting(tool, current.map(|name| name.text)))
    }

    fn padded(&self) -> Option<Finding> {
        self.specifier.filter(|it| it.trim() != *it)?;
        let message = format!("the specifier of `{}(…)` starts or ends with a blank", self.tool);
        Some(Finding::new(PADDED_SPECIFIER, message))
    }

    /// One slash starts at the workspace; an absolute path has two.
    fn outside(&self) -> Option<Finding> {
        let path = self.specifier.filter(|_| matches!(self.tool, "Read" | "Edit" | "Write"))?;
        let leaves =
            path.starts_with("//") || path.starts_with('~') || path.split('/').any(|it| it == "..");
        let message = format!("`{}(…)` allows a path outside the workspace", self.tool);
        leaves.then(|| Finding::new(OUTSIDE_WORKSPACE, message))
    }
}
