//! The MCP servers, each once for its name and definition. No value of a config is shown.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::scope;
use crate::hosts::servers::Transport;
use crate::hosts::{self, Scope, Server};
use crate::machine::Machine;
use crate::machine::redact::Url;
use crate::mcp::probe::Probed;
use crate::model::words;
use crate::ops::doctor::Diagnosis;

/// One server, with every entry that defines it.
pub struct Listed<'a> {
    /// Never empty. Entries that are in effect come first.
    entries: Vec<&'a Server>,
    probed: Option<&'a Probed>,
}

/// By name.
pub fn servers(diagnosis: &Diagnosis) -> Vec<Listed<'_>> {
    let mut by_name: BTreeMap<&str, Vec<Listed<'_>>> = BTreeMap::new();
    let mut entries: Vec<&Server> = diagnosis.inventory.servers.iter().collect();
    entries.sort_by_key(|entry| !is_effective(entry));
    for entry in entries {
        let namesakes = by_name.entry(&entry.name).or_default();
        if let Some(same) = namesakes.iter_mut().find(|it| it.server().is_same_as(entry)) {
            same.entries.push(entry);
        } else {
            let probe = diagnosis.inventory.probes.iter().find(|(it, _)| it.is_same_as(entry));
            namesakes.push(Listed { entries: vec![entry], probed: probe.map(|(_, it)| it) });
        }
    }
    by_name.into_values().flatten().collect()
}

impl Listed<'_> {
    pub fn server(&self) -> &Server {
        self.entries[0]
    }

    pub fn hosts(&self) -> Vec<&'static str> {
        let reads = |id: &&str| self.entries.iter().any(|entry| entry.host.id().name() == *id);
        hosts::names().filter(reads).collect()
    }

    /// What keeps it from running, or what came of starting it.
    pub fn status(&self) -> Option<String> {
        let server = self.server();
        Some(match self.probed {
            Some(Ok(listing)) => words::count(listing.roster.tools.len(), "tool"),
            Some(Err(failure)) => format!("failed at {}", failure.stage),
            None if !server.enabled => "disabled".to_owned(),
            None if server.shadowed => "shadowed".to_owned(),
            None if !server.faults.is_empty() => "broken".to_owned(),
            None => return None,
        })
    }

    /// `all` holds every entry of every host.
    pub fn to_json(&self, all: &[Server], machine: &Machine, is_live: bool) -> Value {
        let server = self.server();
        let definition = &server.definition;
        let mut fields = json!({
            "name": server.name,
            "hosts": self.hosts(),
            "source": match server.scope {
                Scope::Plugin => "plugin_package",
                Scope::Elsewhere => "agent_header",
                Scope::Workspace | Scope::User => "mcp_json",
            },
            "source_path": machine.redact(&server.path),
            "package_owner": server.plugin.as_ref().map(|plugin| &plugin.name),
            "effective": is_effective(server),
            "transport": transport(definition.transport),
            "start_intent": if server.enabled { "automatic" } else { "off" },
            "command": definition.command.as_deref().and_then(|line| program(line, machine)),
            "url_host": definition.url.as_deref().and_then(host_and_port),
            "env_keys": definition.env.keys().collect::<Vec<_>>(),
            "header_keys": definition.headers.keys().collect::<Vec<_>>(),
            "entries": self.entries.iter().map(|it| entry(it, all, machine)).collect::<Value>(),
        });
        if is_live
            && let (Value::Object(fields), Value::Object(live)) = (&mut fields, self.runtime())
        {
            fields.extend(live);
        }
        fields
    }

    fn runtime(&self) -> Value {
        match self.probed {
            Some(Ok(listing)) => {
                let tools = listing.roster.tools.iter().map(|tool| {
                    json!({
                        "name": tool.name,
                        "read_only_hint": tool.annotations.read_only,
                        "destructive_hint": tool.annotations.destructive,
                    })
                });
                json!({
                    "runtime_status": "probed",
                    "startup_elapsed_ms": listing.elapsed.as_millis(),
                    "tool_count": tools.len(),
                    "tools": tools.collect::<Value>(),
                })
            }
            Some(Err(failure)) => json!({
                "runtime_status": "failed",
                "startup_stage": failure.stage.to_string(),
                "startup_elapsed_ms": failure.elapsed.as_millis(),
                "error": failure.cause,
                "stderr": failure.stderr,
            }),
            None if self.server().enabled => json!({"runtime_status": "skipped"}),
            None => json!({"runtime_status": "disabled"}),
        }
    }
}

fn entry(server: &Server, all: &[Server], machine: &Machine) -> Value {
    let host = server.host;
    let wins = |other: &&Server| {
        other.host == host
            && is_effective(other)
            && host.server_key(other) == host.server_key(server)
    };
    let winner = if server.shadowed { all.iter().find(wins) } else { None };
    json!({
        "host": host.id(),
        "scope": scope(server.scope, "agent"),
        "path": machine.redact(&server.path),
        "line": server.line,
        "status": match server {
            Server { enabled: false, .. } => "disabled",
            Server { shadowed: true, .. } => "shadowed",
            _ if !server.faults.is_empty() => "error",
            _ => "winner",
        },
        "winner_path": winner.map(|winner| machine.redact(&winner.path)),
        "awaits_approval": server.awaits_approval,
    })
}

fn is_effective(server: &Server) -> bool {
    server.enabled && !server.shadowed
}

fn transport(transport: Transport) -> &'static str {
    match transport {
        Transport::Stdio => "stdio",
        Transport::Http => "http",
        Transport::Sse => "sse",
        Transport::Other => "other",
    }
}

/// The first word alone, and no value that it assigns: the rest may be secrets.
fn program(line: &str, machine: &Machine) -> Option<String> {
    // The home folder's name may hold a space, so the path is redacted before it is split.
    let path = Path::new(line);
    let is_known = path.starts_with(&machine.home) || path.starts_with(&machine.root);
    let line = if is_known || (path.is_absolute() && path.is_file()) {
        machine.redact(path)
    } else {
        line.to_owned()
    };
    let first = line.split_whitespace().next()?;
    Some(first.split_once('=').map_or(first.to_owned(), |(name, _)| format!("{name}=…")))
}

fn host_and_port(url: &str) -> Option<&str> {
    Url::split(url.trim())?.address.split(['/', '\\', ';', ' ']).next()
}
