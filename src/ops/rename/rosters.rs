//! What a rename does to the recorded rosters. It never invents a tool: only servers say which exist.

use super::rule::{Rename, mcp_leaf};
use crate::fleet::Fleet;
use crate::hosts::Server;
use crate::mcp::classify::classify;
use crate::model::codes::roster::UNKNOWN_TOOL;
use crate::model::{Finding, Leaf, Roster, RosterTool, Severity, Tier, ToolId};
use crate::store::rosters::Rosters;

pub fn follow(fleet: &Fleet, rosters: &mut Rosters, rename: &Rename) {
    let edited = match rename {
        Rename::Server { old, new } => {
            let Some(roster) = rosters.get(old).cloned() else { return };
            rosters.remove(old);
            rosters.get(new).is_none().then(|| Roster { server: new.clone(), ..roster })
        }
        Rename::Tool { old, new } => with_tool_renamed(fleet, rosters, old, new),
        Rename::Respelling { .. } => None,
    };
    edited.into_iter().for_each(|roster| rosters.set(roster));
}

/// Points to `--live` where a new name may only be newer than its roster.
pub fn unrecorded(fleet: &Fleet, rename: &Rename) -> Option<Finding> {
    let (Rename::Tool { new, .. }, None) = (rename, &fleet.context().prober) else { return None };
    let is_lacking = |leaf: &Leaf| {
        leaf.server_tool().is_some_and(|it| {
            fleet.store.rosters.get(it.server).is_some_and(|roster| roster.tool(it.tool).is_none())
        })
    };
    let leaf = new.iter().map(mcp_leaf).find(is_lacking)?;
    let note = Finding::new(UNKNOWN_TOOL, format!("the recorded roster lacks `{leaf}`"))
        .with_severity(Severity::Info);
    Some(note.with_remedy("if the server has changed, add `--live`"))
}

/// The roster of `old` after the rename. Tools of `new` without a tier inherit that of `old`.
fn with_tool_renamed(
    fleet: &Fleet,
    rosters: &Rosters,
    old: &ToolId,
    new: &[ToolId],
) -> Option<Roster> {
    let (old, new): (_, Vec<_>) = (mcp_leaf(old), new.iter().map(mcp_leaf).collect());
    let old = old.server_tool()?;
    let before = rosters.get(old.server)?;
    let tier = before.with_gone().tool(old.tool).and_then(|tool| tool.tier);
    let mut after = before.clone();
    after.gone.retain(|tool| tool.name != old.tool);
    if let Some(live) = listed_now(fleet, before) {
        take_from(&live, &mut after, old.tool, &new, tier);
    }
    let carry = |tool: &RosterTool| {
        let carried = tier.filter(|_| new.contains(&before.leaf(tool)));
        RosterTool { tier: tool.tier.or(carried), ..tool.clone() }
    };
    after.tools = after.tools.iter().map(carry).collect();
    (after != *before).then_some(after)
}

/// What the roster's own server lists, if the command line asks for it to be started.
fn listed_now(fleet: &Fleet, roster: &Roster) -> Option<Roster> {
    let context = fleet.context();
    let prober = context.prober.as_ref()?;
    let is_source = |it: &Server| {
        roster.source.as_ref().is_none_or(|source| it.is_source(source, &context.machine))
    };
    let server = fleet
        .distinct_servers()
        .into_iter()
        .find(|it| it.name == roster.server && is_source(it))?;
    Some(prober.probe(&context.machine, &[&server]).pop()?.ok()?.roster)
}

/// Updates only the old and new tools from `live`. Other changes are left for `reconcile`.
fn take_from(live: &Roster, roster: &mut Roster, old: &str, new: &[Leaf], tier: Option<Tier>) {
    let is_added =
        |tool: &&RosterTool| new.contains(&live.leaf(tool)) && roster.tool(&tool.name).is_none();
    // The new tool is unreviewed, so it gets the classifier's tier if that is higher.
    let tiered = |tool: &RosterTool| RosterTool {
        tier: tier.map(|tier| tier.max(classify(&live.server, tool).tier)),
        ..tool.clone()
    };
    let added: Vec<_> = live.tools.iter().filter(is_added).map(tiered).collect();
    if !live.tools.is_empty() && live.tool(old).is_none() {
        roster.tools.retain(|tool| tool.name != old);
    }
    roster.tools.extend(added);
}
