//! What a rename does to the recorded rosters. It never invents a tool: only servers say which exist.

use super::rule::{Rename, mcp_leaf};
use crate::model::{Roster, RosterTool, ToolId};
use crate::store::rosters::Rosters;

pub fn follow(rosters: &mut Rosters, rename: &Rename) {
    let edited = match rename {
        Rename::Server { old, new } => {
            let Some(roster) = rosters.get(old).cloned() else { return };
            rosters.remove(old);
            rosters.get(new).is_none().then(|| Roster { server: new.clone(), ..roster })
        }
        Rename::Tool { old, new } => with_tier_carried(rosters, old, new),
        Rename::Respelling { .. } => None,
    };
    edited.into_iter().for_each(|roster| rosters.set(roster));
}

/// The roster of `old`, in which those of `new` that have no tier yet have its tier.
fn with_tier_carried(rosters: &Rosters, old: &ToolId, new: &[ToolId]) -> Option<Roster> {
    let (old, new): (_, Vec<_>) = (mcp_leaf(old), new.iter().map(mcp_leaf).collect());
    let old = old.server_tool()?;
    let before = rosters.get(old.server)?;
    let tier = before.tool(old.tool)?.tier?;
    let carry = |tool: &RosterTool| {
        let carried = new.contains(&before.leaf(tool)).then_some(tier);
        RosterTool { tier: tool.tier.or(carried), ..tool.clone() }
    };
    let after = Roster { tools: before.tools.iter().map(carry).collect(), ..before.clone() };
    (after != *before).then_some(after)
}
