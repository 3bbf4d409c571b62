//! Hooks in the inventory: of a command only the first word, of a URL only the host.

use std::path::Path;

use serde_json::{Value, json};

use super::scope;
use crate::hosts::Scope;
use crate::hosts::hooks::{CommandLine, Handler, HookFile, Hooks};
use crate::machine::Machine;
use crate::machine::redact::Url;

pub fn hooks(hooks: &Hooks, machine: &Machine) -> Value {
    let in_project = || hooks.active().filter(|file| file.scope == Scope::Workspace);
    let entries = hooks.active().flat_map(|file| entries(file, machine));
    json!({
        "trusted_project": in_project().filter_map(|it| it.host.trusts_workspace(machine)).min(),
        "project_defines_hooks": in_project().any(|file| file.handlers().next().is_some()),
        "sources": hooks.active().map(|file| source(file, machine)).collect::<Vec<_>>(),
        "entries": entries.collect::<Vec<_>>(),
    })
}

fn source(file: &HookFile, machine: &Machine) -> Value {
    json!({
        "host": file.host.id(),
        "scope": scope(file.scope, "user"),
        "path": machine.redact(&file.path),
        "status": if file.faults.is_empty() { "ok" } else { "malformed" },
        "hook_count": file.handlers().count(),
        "parse_error": file.faults.first().map(|fault| &fault.message),
    })
}

fn entries(file: &HookFile, machine: &Machine) -> Vec<Value> {
    let entries = file.handlers().map(|(event, group, handler)| {
        json!({
            "event": event.name,
            "match": group.matcher,
            "type": handler.kind(),
            "command": first_word(file, handler, machine),
            "url_host": handler.filled("url").and_then(host_of),
            "description": handler.filled("description"),
            "timeout_ms": timeout_ms(file, handler),
            "host": file.host.id(),
            "scope": scope(file.scope, "user"),
            "plugin": file.plugin.as_ref().map(|plugin| &plugin.name),
            "source": machine.redact(&file.path),
            "line": handler.line,
            "blocking": event.can_block(file.grammar),
        })
    });
    entries.collect()
}

fn first_word(file: &HookFile, handler: &Handler, machine: &Machine) -> Option<String> {
    let command = handler.command(file.grammar);
    let program =
        CommandLine::parse(command.or_else(|| handler.filled(handler.platform_key()?))?)?.program;
    // Quotes or a substitution can make one word of a whole command line.
    let word = program.split_whitespace().next()?;
    let path = Path::new(word);
    Some(if path.is_absolute() {
        machine.redact(path)
    } else {
        host_of(word).unwrap_or(word).into()
    })
}

fn host_of(url: &str) -> Option<&str> {
    Url::split(url)?.address.split('/').next()
}

fn timeout_ms(file: &HookFile, handler: &Handler) -> Option<u64> {
    let written = handler.entry.get("timeoutSec").or(handler.entry.get("timeout"))?.word()?;
    let unit = if file.grammar.is_flat { 1.0 } else { 1000.0 };
    Some((written.parse::<f64>().ok()? * unit) as u64)
}
