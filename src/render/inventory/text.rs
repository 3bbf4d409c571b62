//! The inventory in a few lines: for each kind, how many there are and what they are called.

use super::{mcp, plugins};
use crate::hosts::assets::{Asset, Kind, Status};
use crate::model::words;
use crate::ops::doctor::Diagnosis;
use crate::render::page::{BOLD, DIM, Page};
use crate::render::{Extent, Redaction};

/// How many of one kind a short report names.
const MOST_NAMED: usize = 12;

pub fn text(page: &mut Page, diagnosis: &Diagnosis, redaction: &Redaction<'_>, extent: Extent) {
    let capabilities = &diagnosis.inventory.capabilities;
    let assets = |kind| capabilities.assets.of(kind);
    let plugins = diagnosis.fleets.first().plugins().iter().map(|plugin| {
        let status = Some(plugins::status(plugin, diagnosis)).filter(|status| *status != "ok");
        noted(&plugin.name, [plugin.host.id().name()].into_iter().chain(status))
    });
    let hooks = capabilities.hooks.active().flat_map(|file| file.handlers());
    let servers = mcp::servers(diagnosis);
    let servers = servers
        .iter()
        .map(|it| noted(&it.server().name, it.hosts().into_iter().chain(it.status().as_deref())));
    let kinds: [(&str, Vec<String>); 6] = [
        ("Instructions", assets(Kind::Instructions).map(|it| redaction.shown(&it.path)).collect()),
        ("Skills", assets(Kind::Skill).filter_map(asset).collect()),
        ("Commands", assets(Kind::Command).filter_map(asset).collect()),
        ("Hooks", hooks.map(|(event, ..)| event.name.clone()).collect()),
        ("Plugins", plugins.collect()),
        ("MCP servers", servers.collect()),
    ];
    for (title, mut names) in kinds {
        page.styled(BOLD, format_args!("{title:13}"));
        page.styled(DIM, format_args!("{:3}", names.len()));
        names = names.chunk_by(|a, b| a == b).map(repeated).collect();
        if matches!(extent, Extent::Short) && names.len() > MOST_NAMED {
            let rest = names.split_off(MOST_NAMED);
            names.push(format!("and {} more", rest.len()));
        }
        if !names.is_empty() {
            let names: Vec<_> = names.iter().map(|name| redaction.prose(name)).collect();
            page.plain("  ").list(names.iter().map(String::as_str));
        }
        page.end();
    }
}

/// Folds equal names, such as the hooks of one event, into "name ×3".
fn repeated(same: &[String]) -> String {
    match same.len() {
        1 => same[0].clone(),
        times => format!("{} ×{times}", same[0]),
    }
}

/// As the host that owns the file sees it.
fn asset(asset: &Asset) -> Option<String> {
    let reading = asset.readings.first()?;
    let status = match reading.status {
        Status::Winner => None,
        Status::Shadowed(_) => Some("shadowed"),
        Status::Disabled | Status::PluginOff => Some("disabled"),
        Status::Error => Some("broken"),
    };
    Some(noted(&reading.name, status))
}

/// "name (note, note)".
fn noted<'a>(name: &str, notes: impl IntoIterator<Item = &'a str>) -> String {
    let notes = words::join(notes);
    if notes.is_empty() { name.to_owned() } else { format!("{name} ({notes})") }
}
