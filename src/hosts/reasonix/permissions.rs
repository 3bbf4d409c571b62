//! The rules under `[permissions]`, each of which names one tool exactly.

use super::Reasonix;
use super::names::{self, MCP};
use super::spelling::{self, PROXY};
use crate::hosts::permissions::{self, Rule};
use crate::hosts::runtime::RuntimeNames;
use crate::hosts::{Scope, Settings, Spelling};
use crate::model::Finding;
use crate::model::codes::permission::{NO_EFFECT, UNKNOWN_TOOL};
use crate::model::words::count;

const PERMISSIONS: &str = "permissions";
/// Each stands for all the tools that change a file.
const EDITS: [&str; 3] = ["Edit", "edit", "file_mutation"];

pub fn check(settings: &Settings) -> Vec<Finding> {
    let mut findings = Vec::from_iter(lost_denials(settings));
    for lists in settings.all(&[PERMISSIONS]) {
        findings.extend(permissions::check(&lists.file.source, lists.value, |key, text| {
            let rule = parse(text)?;
            check_tool(rule.tool)?;
            rule.check_padding()?;
            let takes_path = EDITS.contains(&rule.tool) || rule.tool.ends_with("_file");
            if lists.scope == Scope::Workspace && key == "allow" && takes_path {
                let remedy = "narrow the path, or move the rule to your own config.toml";
                rule.check_inside("/").map_err(|it| it.with_remedy(remedy))?;
            }
            Ok(())
        }));
    }
    findings
}

/// It also takes `Tool=literal`.
fn parse(text: &str) -> Result<Rule<'_>, Finding> {
    match text.split_once('=') {
        Some((tool, _)) if !tool.contains('(') => Rule::parse(tool.trim()),
        _ => Rule::parse(text),
    }
}

fn check_tool(tool: &str) -> Result<(), Finding> {
    if let Some((cause, remedy)) = why_void(tool) {
        let message = format!("`{tool}` has no effect in Reasonix, since {cause}");
        return Err(Finding::new(NO_EFFECT, message).with_remedy(remedy));
    }
    let builtins = || Reasonix.catalogue().tools().map(|it| &*it.name);
    let mut known = builtins().chain(names::FOR_SESSIONS).chain(EDITS).chain(["Bash", "pwsh"]);
    if tool.starts_with(MCP) || known.any(|it| it == tool) {
        return Ok(());
    }
    let finding = Finding::new(UNKNOWN_TOOL, format!("Reasonix has no tool `{tool}`"));
    let meant = spelling::translated(tool).or_else(|| spelling::builtin(tool));
    Err(match meant.and_then(|name| name.members().next()) {
        Some(meant) => finding.with_remedy(format!("write `{}`", meant.name)),
        None => finding.suggesting(tool, builtins()),
    })
}

/// The cause and the remedy, for a name that works in a list of tools or in another host.
fn why_void(tool: &str) -> Option<(&'static str, String)> {
    let each = || "write one rule for each tool; an MCP tool is `mcp__SERVER__TOOL`".to_owned();
    if names::is_glob(tool) {
        return Some(("a rule takes no glob for the tool", each()));
    }
    if tool == PROXY {
        return Some(("rules are held against the tool that it calls", each()));
    }
    let (server, name) = match Reasonix.spelled_out(tool) {
        Some(parts) => (parts.server, parts.tool),
        None => tool.strip_prefix(MCP)?.split_once("__").unwrap_or_default(),
    };
    if server.is_empty() || name.is_empty() {
        return Some(("a rule cannot name a whole server", each()));
    }
    let is_runtime_name = tool.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let remedy = format!("write `{}`", names::runtime(server, name));
    (!is_runtime_name).then_some(("rules know the tool by another name", remedy))
}

/// The project's list replaces the user's, where other hosts join the two.
fn lost_denials(settings: &Settings) -> Option<Finding> {
    let [user, project] = settings.all(&[PERMISSIONS, "deny"])[..] else { return None };
    let is_kept = |rule: &str| project.items().any(|it| it.is(rule));
    let lost = user.items().filter(|it| !it.value.as_str().is_some_and(is_kept)).count();
    if lost == 0 {
        return None;
    }
    let message = format!("this `deny` replaces the user's, and so drops {}", count(lost, "rule"));
    let remedy = "repeat the `deny` rules of your own config.toml here";
    Some(project.finding(NO_EFFECT, message).named("deny").with_remedy(remedy))
}
