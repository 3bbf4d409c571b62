//! Groups that hold a tool above the tier that their name claims.

use crate::fleet::{Context, Fleet};
use crate::hosts::spelling::store_catalogue;
use crate::mcp::classify;
use crate::model::{Finding, Group, Leaf, Tier, codes, words};

/// One finding a group at most, with the group's name.
pub fn check<'a>(context: &Context, fleet: &'a Fleet) -> Vec<(&'a str, Finding)> {
    let groups = fleet.store.groups().assignable();
    groups.filter_map(|group| Some((&*group.name, overreach(context, fleet, group)?))).collect()
}

fn overreach(context: &Context, fleet: &Fleet, group: &Group) -> Option<Finding> {
    let claimed = group.tier()?;
    // `write_safe` against `write` is a matter of opinion, so that mismatch is not reported.
    let exceeds = |tier: &Tier| *tier > claimed && (claimed == Tier::Read || *tier == Tier::Delete);
    let tools = fleet.store.groups().tools_of(&group.name)?.iter();
    let above: Vec<_> =
        tools.filter_map(|tool| Some((tool, evident_tier(fleet, tool).filter(exceeds)?))).collect();
    let &(first, tier) = above.first()?;
    let named = words::some_of(above.iter().map(|(tool, tier)| format!("`{tool}` ({tier})")), 5);
    let message = format!("`{}` claims the tier {claimed}, but holds {named}", group.name);
    let word = group.members.iter().find(|member| ***member == **first).unwrap_or(&group.name);
    let finding = Finding::new(codes::roster::DISHONEST_GROUP, message)
        .named(&group.name)
        .at(&fleet.store.toolsets.source, &word.span);
    Some(match first.server_tool().filter(|leaf| fleet.store.rosters.get(leaf.server).is_some()) {
        Some(leaf) => {
            let command = context
                .command("onboard", [leaf.server])
                .option("--tier", &format!("{}={tier}", leaf.tool));
            finding.with_remedy(format!(
                "`{command}` previews moving it; if it is harmless, use `={claimed}`"
            ))
        }
        None => finding,
    })
}

/// A tool's tier where there is no doubt about it.
fn evident_tier(fleet: &Fleet, tool: &Leaf) -> Option<Tier> {
    let own = || {
        if let Some(builtin) = store_catalogue().get(tool) {
            return builtin.tier();
        }
        let leaf = tool.server_tool()?;
        let Some(listed) =
            fleet.store.rosters.get(leaf.server).and_then(|roster| roster.tool(leaf.tool))
        else {
            return classify::by_name(leaf.tool);
        };
        listed.tier.or_else(|| {
            Some(classify::classify(leaf.server, listed)).filter(|it| !it.review).map(|it| it.tier)
        })
    };
    own().max(fleet.store.groups().tier_of(tool))
}
