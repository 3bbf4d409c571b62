//! What a rename does to the recorded rosters. It never invents a tool: only servers say which exist.

use super::rule::{Rename, mcp_leaf};
use crate::change::FileChange;
use crate::fleet::Context;
use crate::model::{Finding, Roster, ToolId};
use crate::ops::edit::roster_change;
use crate::store::rosters::Rosters;

/// Edits `rosters`, and gives the writes that do the same on disk.
pub fn follow(
    context: &Context,
    rosters: &mut Rosters,
    rename: &Rename,
) -> Result<Vec<FileChange>, Finding> {
    let mut changes = Vec::new();
    let edited = match rename {
        Rename::Server { old, new } => {
            let Some(roster) = rosters.get(old).cloned() else { return Ok(changes) };
            rosters.remove(old);
            // On some systems, names that differ only in case are one file, which stays.
            if !same_file(context, old, new) {
                changes.extend(roster_change(context, old, None)?);
            }
            rosters.get(new).is_none().then(|| Roster { server: new.clone(), ..roster })
        }
        Rename::Tool { old, new } => with_tier_carried(rosters, old, new),
        Rename::Respelling { .. } => None,
    };
    if let Some(roster) = edited {
        changes.extend(roster_change(context, &roster.server, Some(&roster))?);
        rosters.set(roster);
    }
    Ok(changes)
}

fn same_file(context: &Context, old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|name| context.layout.roster(name).canonicalize().ok());
    old.is_some() && old == new
}

/// The roster of `old`, in which those of `new` that have no tier yet have its tier.
fn with_tier_carried(rosters: &Rosters, old: &ToolId, new: &[ToolId]) -> Option<Roster> {
    let (old, new): (_, Vec<_>) = (mcp_leaf(old), new.iter().map(mcp_leaf).collect());
    let old = old.leaf()?;
    let before = rosters.get(old.server)?;
    let tier = before.tool(old.tool)?.tier?;
    let mut after = before.clone();
    for tool in after.tools.iter_mut().filter(|tool| new.contains(&before.leaf(tool))) {
        tool.tier.get_or_insert(tier);
    }
    (after != *before).then_some(after)
}
