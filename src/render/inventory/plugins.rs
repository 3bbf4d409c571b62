//! The installed plugins, and what each brings.

use serde_json::{Value, json};

use crate::hosts::Plugin;
use crate::machine::Machine;
use crate::model::{Finding, Severity, codes};
use crate::ops::doctor::Diagnosis;

pub fn plugins(diagnosis: &Diagnosis, machine: &Machine) -> Value {
    let plugins = diagnosis.fleets.first().plugins();
    json!({
        "state_path": plugins.first().map(|plugin| machine.redact(&plugin.registry)),
        "packages": plugins.iter().map(|it| package(it, diagnosis, machine)).collect::<Value>(),
    })
}

fn package(plugin: &Plugin, diagnosis: &Diagnosis, machine: &Machine) -> Value {
    let capabilities = &diagnosis.inventory.capabilities;
    let servers = diagnosis.fleets.first().servers().all.iter().filter(|server| {
        server.host == plugin.host
            && server.plugin.as_ref().is_some_and(|its| its.root == plugin.root)
    });
    let manifest = plugin.manifest.as_ref().map(|manifest| &manifest.source.path);
    let manifest = manifest.and_then(|path| path.strip_prefix(&plugin.root).ok());
    let warnings = faults(plugin, diagnosis).filter(|it| it.severity == Severity::Warning);
    json!({
        "name": plugin.name,
        "host": plugin.host.id(),
        "marketplace": plugin.marketplace,
        "enabled": plugin.enabled,
        "version": plugin.version,
        "root": machine.redact(&plugin.root),
        "state_path": machine.redact(&plugin.registry),
        "manifest_kind": manifest.map(|path| path.to_string_lossy().replace('\\', "/")),
        "skills": capabilities.assets.skills_of(plugin),
        "commands": capabilities.assets.commands_of(plugin),
        "hooks": capabilities.hooks.count_of(plugin),
        "mcp_servers": servers.count(),
        "warnings": warnings.map(|warning| &warning.message).collect::<Vec<_>>(),
        "status": status(plugin, diagnosis),
    })
}

pub fn status(plugin: &Plugin, diagnosis: &Diagnosis) -> &'static str {
    if !plugin.root.is_dir() {
        "missing_root"
    } else if faults(plugin, diagnosis).any(|it| it.code == codes::plugin::INVALID_MANIFEST) {
        "invalid_manifest"
    } else if plugin.enabled {
        "ok"
    } else {
        "disabled"
    }
}

fn faults<'a>(plugin: &'a Plugin, diagnosis: &'a Diagnosis) -> impl Iterator<Item = &'a Finding> {
    diagnosis.checkup.findings.iter().filter(|finding| {
        finding.code.id.starts_with("plugin.")
            && finding.path.as_ref().is_some_and(|path| path.starts_with(&plugin.root))
    })
}
