//! A server's report as JSON.

use serde_json::{Value, json};

use crate::fleet::Context;
use crate::hosts::runtime::ToolName;
use crate::ops::servers::{Reconciliation, ServerReport, Sorting, Standing, TierGroup};

pub fn server(context: &Context, report: &Reconciliation, server: &ServerReport) -> Value {
    let renames = server.renames.iter().map(|it| {
        json!({
            "from": it.from,
            "to": it.to,
            "kind": it.kind,
            "sure": it.sure,
            "followed": it.obstacle.is_none(),
            "command": report.command_for(context, server, it).map(|command| command.to_string()),
        })
    });
    let open = server.missing.iter().filter(|it| server.succession_of(&it.leaf).is_none());
    let candidates = open.filter(|it| !it.candidates.is_empty()).map(|tool| {
        let to: Vec<_> = tool.candidates.iter().map(|it| &it.leaf).collect();
        json!({"from": tool.leaf, "to": to})
    });
    let changed = server.changed.iter().map(|it| {
        let higher_tier = it.rise.map(|rise| rise.new);
        json!({"tool": it.tool, "parts": it.parts, "higher_tier": higher_tier, "holders": it.holders})
    });
    json!({
        "name": server.name,
        "state": server.state,
        "new": server.new,
        "gone": server.gone,
        "renames": renames.collect::<Vec<_>>(),
        "candidates": candidates.collect::<Vec<_>>(),
        "dropped": server.dropped().collect::<Vec<_>>(),
        "changed": changed.collect::<Vec<_>>(),
        "in_store": server.in_store,
        "tools": server.sorting.iter().flat_map(tools).collect::<Vec<_>>(),
        "groups": server.sorting.iter().flat_map(groups).collect::<Vec<_>>(),
    })
}

/// The fields that `onboard` has at the top when it is about one server.
pub fn onboarded(server: &ServerReport) -> [(&'static str, Value); 4] {
    let gone = server.missing.iter().map(|tool| {
        let successor = server.succession_of(&tool.leaf).map(|it| it.to.server_and_name().1);
        json!({"name": tool.leaf.server_and_name().1, "successor": successor})
    });
    [
        ("server", json!(server.name)),
        ("tools", server.sorting.iter().flat_map(tools).collect()),
        ("groups", server.sorting.iter().flat_map(groups).collect()),
        ("gone", gone.collect()),
    ]
}

fn tools(sorting: &Sorting) -> impl Iterator<Item = Value> {
    sorting.tools.iter().map(|tool| {
        json!({
            "name": tool.name,
            "tier": tool.tier,
            "basis": tool.basis,
            "review": tool.review,
            "group": tool.group,
            "status": status(tool.standing),
            "changed": tool.changes.iter().map(|part| part.name()).collect::<Vec<_>>(),
        })
    })
}

fn groups(sorting: &Sorting) -> impl Iterator<Item = Value> {
    let is_used = |group: &&TierGroup| sorting.tools.iter().any(|tool| tool.tier == group.tier);
    let used = sorting.groups.iter().filter(is_used);
    used.map(|it| json!({"name": it.name, "tier": it.tier, "holders": it.holders}))
}

fn status(standing: Standing) -> &'static str {
    match standing {
        Standing::Added => "added",
        Standing::Moved => "moved",
        Standing::Removed => "removed",
        Standing::Kept => "kept",
        Standing::LeftOut => "left_out",
        Standing::HeldBack => "held_back",
        Standing::Renamed => "renamed",
        Standing::Unsorted => "unsorted",
    }
}
