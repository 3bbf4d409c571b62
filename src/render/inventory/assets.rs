//! The `instructions`, `skills` and `commands` parts of the capability report.

use serde_json::{Value, json};

use super::scope;
use crate::hosts::assets::{Asset, AssetReading, Assets, Kind, RootStatus, Status};
use crate::machine::Machine;

/// The scope of what lies in a folder above the workspace.
const ABOVE: &str = "ancestor";

pub fn instructions(assets: &Assets, machine: &Machine) -> Value {
    let docs = assets.of(Kind::Instructions).zip(1..).map(|(asset, order): (_, usize)| {
        let hosts: Vec<_> = asset.readings.iter().map(|it| it.host.id().name()).collect();
        let (path, scope) = (machine.redact(&asset.path), scope(asset.scope, ABOVE));
        json!({"path": path, "scope": scope, "order": order, "hosts": hosts})
    });
    json!({"docs": docs.collect::<Vec<_>>()})
}

pub fn skills(assets: &Assets, machine: &Machine) -> Value {
    section(assets, Kind::Skill, machine)
}

pub fn commands(assets: &Assets, machine: &Machine) -> Value {
    section(assets, Kind::Command, machine)
}

fn section(assets: &Assets, kind: Kind, machine: &Machine) -> Value {
    let roots = assets.roots.iter().filter(|(root, _)| root.kind == kind).map(|(root, status)| {
        let status = match status {
            RootStatus::Ok => "ok",
            RootStatus::Missing => "missing",
            RootStatus::Incomplete => "incomplete",
        };
        json!({"path": machine.redact(&root.path), "scope": scope(root.scope, ABOVE), "status": status})
    });
    let entries: Vec<_> = assets.of(kind).filter_map(|it| entry(it, machine)).collect();
    let count = |status: &str| entries.iter().filter(|entry| entry["status"] == status).count();
    json!({
        "roots": roots.collect::<Vec<_>>(),
        "entries": entries,
        "winners": count("winner"),
        "shadowed": count("shadowed"),
        "disabled": count("disabled"),
        "parse_errors": count("error"),
    })
}

/// The name and the status are those for the file's owner; `by_host` has every host's.
fn entry(asset: &Asset, machine: &Machine) -> Option<Value> {
    let standing = |reading: &AssetReading| {
        let (status, winner) = match &reading.status {
            Status::Winner => ("winner", None),
            Status::Shadowed(winner) => ("shadowed", Some(machine.redact(winner))),
            Status::Disabled | Status::PluginOff => ("disabled", None),
            Status::Error => ("error", None),
        };
        json!({"name": reading.name, "status": status, "winner_path": winner})
    };
    let owner = asset.readings.first()?;
    let mut entry = standing(owner);
    entry["description"] = json!(asset.description());
    entry["scope"] = json!(scope(asset.scope, ABOVE));
    entry["path"] = json!(machine.redact(&asset.path));
    entry["plugin"] = json!(owner.plugin.as_ref().map(|plugin| &plugin.name));
    entry["error"] = json!(asset.fault.as_ref().map(|fault| &fault.message));
    entry["run_as"] = json!(if asset.is_subagent() { "subagent" } else { "inline" });
    entry["hosts"] = asset.readings.iter().map(|it| it.host.id().name()).collect();
    entry["by_host"] =
        asset.readings.iter().map(|it| (it.host.id().name(), standing(it))).collect();
    Some(entry)
}
