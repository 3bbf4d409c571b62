//! What the hosts load, as `doctor` lists it. `Redaction` makes these fields safe to publish.

mod assets;
mod hooks;
mod mcp;
mod plugins;
mod text;

use serde_json::{Value, json};

pub use text::text;

use crate::doctor::Inventory;
use crate::fleet::Context;
use crate::hosts::Scope;
use crate::ops::doctor::Diagnosis;

/// Adds a field for each kind to `report`, and its count to the report's `summary`.
pub fn add_to(report: &mut Value, diagnosis: &Diagnosis, context: &Context) {
    let Inventory { capabilities, servers, .. } = &diagnosis.inventory;
    let machine = &context.machine;
    let listed = mcp::servers(diagnosis);
    let listed = listed.iter().map(|it| it.to_json(servers, machine, context.prober.is_some()));
    report["instructions"] = assets::instructions(&capabilities.assets, machine);
    report["skills"] = assets::skills(&capabilities.assets, machine);
    report["commands"] = assets::commands(&capabilities.assets, machine);
    report["hooks"] = hooks::hooks(&capabilities.hooks, machine);
    report["plugins"] = plugins::plugins(diagnosis, machine);
    report["mcp"] = json!({"servers": listed.collect::<Value>()});
    for (name, counted) in [
        ("instructions", "/instructions/docs"),
        ("skills", "/skills/winners"),
        ("commands", "/commands/winners"),
        ("hooks", "/hooks/entries"),
        ("plugins", "/plugins/packages"),
        ("mcp_servers", "/mcp/servers"),
    ] {
        report["summary"][name] = match report.pointer(counted) {
            Some(Value::Array(items)) => items.len().into(),
            count => count.cloned().unwrap_or_default(),
        };
    }
}

/// The JSON name of a scope. Each kind of item has its own name for `Scope::Elsewhere`.
fn scope(scope: Scope, elsewhere: &'static str) -> &'static str {
    match scope {
        Scope::Workspace => "project",
        Scope::User => "user",
        Scope::Plugin => "plugin",
        Scope::Elsewhere => elsewhere,
    }
}
