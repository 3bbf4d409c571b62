//! The rows of subagents, and the names in their `toolFilter`.

use std::cell::LazyCell;
use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::TreeContext;
use super::servers::is_name_character;
use super::tools::{self, KnownTools, SUBAGENT};
use crate::hosts::dsh::{Part, Row, Switch};
use crate::model::Finding;
use crate::model::codes::dsh::{INVALID_ROW, UNKNOWN_TOOL};

const LONGEST_NAME: usize = 64;
const HASH_BYTES: usize = 6;

pub fn check(context: &TreeContext) -> Vec<Finding> {
    let tools = LazyCell::new(|| KnownTools::of(context));
    let (mut findings, mut tool_names) = (Vec::new(), HashSet::new());
    for row in context.tree.loaded().filter(|row| is_subagent(row)) {
        let config = row.get("config").unwrap_or(row.entry);
        if config.is_expression() {
            continue;
        }
        let mut refuse = |at: Part, message: &str, remedy: &str| {
            findings.push(row.fault(at, Finding::new(INVALID_ROW, message).with_remedy(remedy)));
        };
        if config.get("provider").is_none() {
            let remedy = "set `provider: spawn` in `config`; a change replaces all of `config`";
            refuse(config, "the subagent has no `provider`", remedy);
        }
        let name = config.get("toolName").map_or(Some("subagent"), |it| it.node.as_str());
        if let Some(name) = name.filter(|it| row.switch == Switch::On && !tool_names.insert(*it)) {
            let message = format!("an earlier subagent is already the tool `{name}`");
            refuse(config, &message, "give this one a `toolName` of its own");
        }
        let Some(filter) = config.get_or_null("toolFilter").filter(|it| !it.is_expression()) else {
            continue;
        };
        let lists: Vec<_> =
            ["allow", "deny"].iter().filter_map(|key| filter.get_or_null(key)).collect();
        if lists.is_empty() {
            let remedy = "list tools under `allow` or `deny`, or delete `toolFilter`";
            refuse(filter, "`toolFilter` has neither `allow` nor `deny`", remedy);
        }
        for list in lists.iter().filter(|it| !is_list_of_names(**it)) {
            refuse(
                *list,
                "`allow` and `deny` must be lists of names",
                "write it as `[read, grep]`",
            );
        }
        for entry in lists.into_iter().flat_map(Part::items) {
            let fault = entry.node.as_str().and_then(|name| unknown(context, &tools, name));
            findings.extend(fault.map(|it| row.fault(entry, it)));
        }
    }
    findings
}

/// If the row's layer could not be read, its `toolFilter` identifies it as a subagent.
fn is_subagent(row: &Row) -> bool {
    match row.name() {
        Some(name) => name == SUBAGENT && (!row.is_assumed || row.get("config").is_some()),
        None => row.is_assumed && row.setting("toolFilter").is_some(),
    }
}

fn is_list_of_names(list: Part) -> bool {
    let is_name = |item: Part| item.is_expression() || item.node.as_str().is_some();
    list.is_expression()
        || list.node.is_null()
        || (list.node.as_list().is_some() && list.items().all(is_name))
}

fn unknown(context: &TreeContext, tools: &KnownTools, name: &str) -> Option<Finding> {
    let fault = |cause: &str| {
        Finding::new(
            UNKNOWN_TOOL,
            format!("`{name}` {cause}, so every delegation to this subagent fails"),
        )
    };
    if name.contains('*') {
        return Some(
            fault("is taken for one name").with_remedy("list each tool; there are no wildcards"),
        );
    }
    if name == "run_code" {
        return Some(fault("may not stand in a filter"));
    }
    if let Some(meant) = renamed(tools, name) {
        return Some(
            fault("is not the name that the tool gets").with_remedy(format!("write `{meant}`")),
        );
    }
    if tools.may_have(name) {
        return None;
    }
    let finding = match tools::withholding_row(context.tree, name).and_then(Row::id) {
        Some(id) => fault(&format!("is switched off in the row `{id}`"))
            .with_remedy("take the name out of the filter, or switch the tool on"),
        None if name.starts_with("mcp__") => fault("is no tool of a configured MCP server")
            .with_remedy("write `mcp__SERVER__TOOL` with the `serverName` of a row that is on"),
        None => {
            fault("is not a known tool").suggesting(name, tools.names.iter().map(String::as_str))
        }
    };
    Some(if tools.is_complete { finding } else { finding.demoted() })
}

/// What the harness calls a server's tool, if it has to change or cut the name.
fn renamed(tools: &KnownTools, name: &str) -> Option<String> {
    if name.len() <= LONGEST_NAME && name.chars().all(is_name_character) {
        return None;
    }
    let rest = name.strip_prefix("mcp__")?;
    let split = |server: &String| {
        Some(format!("{server}\0{}", rest.strip_prefix(server)?.strip_prefix("__")?))
    };
    let digest = Sha256::digest(tools.servers.iter().find_map(split)?);
    let hash: String = digest[..HASH_BYTES].iter().map(|byte| format!("{byte:02x}")).collect();
    // JavaScript replaces each UTF-16 unit.
    let units = name.encode_utf16().map(|unit| char::from_u32(unit.into()));
    let kept = units.map(|c| c.filter(|&c| is_name_character(c)).unwrap_or('_'));
    Some(format!("{}_{hash}", kept.take(LONGEST_NAME - hash.len() - 1).collect::<String>()))
}
