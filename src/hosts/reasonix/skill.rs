//! What Reasonix makes of the header of one skill.

use std::path::Path;

use super::header::{self, Fields};
use super::locations::SHARED;
use super::names::{self, MCP};
use super::plugins::holds_agents;
use super::spelling;
use crate::frontmatter::{AgentText, Keys};
use crate::hosts::access::Flaw;
use crate::hosts::assets::{Root, Skill};
use crate::machine::read::{self, Limit};
use crate::model::Finding;
use crate::model::codes::skill::{
    MISSING_DESCRIPTION, SHADOWED, TOOL_REFERENCE_INVALID, TOOL_REFERENCE_UNKNOWN,
};

const SERVER: &str = "mcp-server:";
const BUILT_IN: [&str; 8] = [
    "explore",
    "init",
    "install-capability",
    "reasonix-guide",
    "research",
    "review",
    "security-review",
    "test",
];

pub fn read(root: &Root, path: &Path) -> Skill {
    // The scan has just read it.
    let bytes = read::bytes(path, Limit::AGENT).unwrap_or_default();
    let (source, encoding) = AgentText::decode(path, &bytes);
    let text = AgentText { source: &source, encoding };
    let keys = header::parse(text);
    let fields = keys.as_ref().map(Fields::of).unwrap_or_default();
    let base = root.path.parent().unwrap_or(&root.path);
    let is_shared = root.plugin.is_none() && SHARED.iter().any(|it| base.ends_with(it));
    let mut skill = Skill {
        description: fields.get("description").map(str::to_owned),
        is_subagent: holds_agents(root) || fields.is_subagent(),
        // No other host has that key.
        is_foreign: is_shared && !text.has_key("runAs"),
        ..Skill::default()
    };
    if skill.description.is_none() {
        skill.faults.push(undescribed(keys.as_ref().err()));
    }
    let name = super::scan::name(path.strip_prefix(&root.path).unwrap_or(path), &fields);
    if root.plugin.is_none() && BUILT_IN.contains(&&*name) {
        let message = format!("this file takes the place of Reasonix's built-in `{name}`");
        let remedy = "rename it, if you want both";
        skill.faults.push(Finding::new(SHADOWED, message).on_line(1).with_remedy(remedy));
    }
    if let Ok(keys) = &keys {
        take_tools(&mut skill, root, keys, &fields);
        if fields.get("auto-use").is_some_and(|it| it.eq_ignore_ascii_case("require"))
            && let Some((needs, span)) = fields.list("requires")
        {
            let servers = needs.into_iter().filter_map(|it| it.strip_prefix(SERVER));
            skill.servers = servers.map(|it| (it.trim().to_owned(), keys.line(span))).collect();
        }
    }
    skill
}

fn undescribed(flaw: Option<&Flaw>) -> Finding {
    let Some(flaw) = flaw else {
        return Finding::new(MISSING_DESCRIPTION, "the skill has no description").on_line(1);
    };
    let message = format!("Reasonix sees no description, nor any other key: {}", flaw.cause);
    Finding::new(MISSING_DESCRIPTION, message).on_line(flaw.line).with_remedy(&flaw.remedy)
}

/// Reports invalid entries, and keeps those that must be checked against the servers.
fn take_tools(skill: &mut Skill, root: &Root, keys: &Keys<'_>, fields: &Fields) {
    let Some((entries, span)) = fields.tools() else { return };
    let (translates, line) = (holds_agents(root), keys.line(span));
    for entry in entries {
        let is_known = spelling::builtin(entry).is_some()
            || names::FOR_SESSIONS.contains(&entry)
            || (translates && spelling::translated(entry).is_some());
        if is_known {
            continue;
        }
        match fault(entry) {
            Some(fault) => skill.faults.push(fault.on_line(line)),
            None => skill.tools.push((entry.to_owned(), line)),
        }
    }
}

/// The forms that other hosts take, and that give no tool here.
fn fault(entry: &str) -> Option<Finding> {
    // The text in parentheses may hold a secret, so it is not quoted.
    let name = entry.split_once('(').map_or(entry, |(name, _)| name);
    let finding = |code, what: &str, remedy: String| {
        Some(Finding::new(code, format!("`{name}` in `allowed-tools` {what}")).with_remedy(remedy))
    };
    let whole_server =
        entry.strip_prefix(SERVER).or(entry.strip_prefix(MCP).filter(|it| !it.contains("__")));
    if name != entry {
        let remedy = "name the tool alone, and limit it under `[permissions]`".to_owned();
        finding(TOOL_REFERENCE_INVALID, "has parentheses, which Reasonix does not read", remedy)
    } else if let Some(server) = whole_server.filter(|it| !names::is_glob(it)) {
        let remedy = format!("for all of its tools, write `{}*`", names::prefix(server));
        finding(TOOL_REFERENCE_INVALID, "names a server and no tool", remedy)
    } else {
        let remedy = format!("write `{}`", spelling::translated(entry)?.text);
        finding(TOOL_REFERENCE_UNKNOWN, "is unknown to Reasonix", remedy)
    }
}
