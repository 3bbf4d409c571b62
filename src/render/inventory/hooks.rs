//! Hooks in the inventory: of a command only the first word, of a URL only the host.

use std::path::Path;

use serde_json::{Value, json};

use crate::hosts::Scope;
use crate::hosts::hooks::{CommandLine, Handler, HookFile, Hooks};
use crate::machine::redact::Url;
use crate::machine::{Machine, Redactor};

pub fn hooks(hooks: &Hooks, machine: &Machine) -> Value {
    let redactor = Redactor::new(machine, []);
    let in_project = || hooks.active().filter(|file| file.scope == Scope::Workspace);
    let entries = hooks.active().flat_map(|file| entries(file, machine, &redactor));
    json!({
        "trusted_project": in_project().filter_map(|it| it.host.trusts_workspace(machine)).min(),
        "project_defines_hooks": in_project().any(|file| file.handlers().next().is_some()),
        "sources": hooks.active().map(|file| source(file, machine, &redactor)).collect::<Vec<_>>(),
        "entries": entries.collect::<Vec<_>>(),
    })
}

fn source(file: &HookFile, machine: &Machine, redactor: &Redactor) -> Value {
    json!({
        "host": file.host.id(),
        "scope": scope(file),
        "path": machine.redact(&file.path),
        "status": if file.faults.is_empty() { "ok" } else { "malformed" },
        "hook_count": file.handlers().count(),
        "parse_error": file.faults.first().map(|fault| redactor.text(&fault.message)),
    })
}

fn entries(file: &HookFile, machine: &Machine, redactor: &Redactor) -> Vec<Value> {
    let text = |text: Option<&str>| text.map(|text| redactor.text(text));
    let entries = file.handlers().map(|(event, group, handler)| {
        json!({
            "event": redactor.text(&event.name),
            "match": text(group.matcher.as_deref()),
            "type": redactor.text(handler.kind()),
            "command": text(first_word(file, handler, machine).as_deref()),
            "url_host": text(handler.filled("url").and_then(host_of)),
            "description": text(handler.filled("description")),
            "timeout_ms": timeout_ms(handler),
            "host": file.host.id(),
            "scope": scope(file),
            "plugin": file.plugin.as_ref().map(|plugin| &plugin.name),
            "source": machine.redact(&file.path),
            "line": handler.line,
            "blocking": event.can_block(),
        })
    });
    entries.collect()
}

fn first_word(file: &HookFile, handler: &Handler, machine: &Machine) -> Option<String> {
    let command = handler.command(file.host.hook_grammar());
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

fn timeout_ms(handler: &Handler) -> Option<u64> {
    let written = handler.entry.get("timeoutSec").or(handler.entry.get("timeout"))?.word()?;
    Some((written.parse::<f64>().ok()? * 1000.0) as u64)
}

fn scope(file: &HookFile) -> &'static str {
    match file.scope {
        Scope::Workspace => "project",
        Scope::Plugin => "plugin",
        Scope::User | Scope::Elsewhere => "user",
    }
}
