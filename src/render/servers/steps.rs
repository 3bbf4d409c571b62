//! The commands that settle what a run leaves open about a server.

use super::holders;
use crate::model::words;
use crate::ops::servers::{Choice, Commands, Fate, ServerReport, Standing, Succession};
use crate::render::page::Page;

pub fn for_gone_tools(page: &mut Page, commands: &Commands, server: &ServerReport) {
    let following = |successions: &[&Succession]| {
        let fates = successions.iter().map(|it| (&it.from, Fate::Follow(it.to.clone())));
        commands.settling(&server.name, fates).write()
    };
    let (rising, level): (Vec<_>, Vec<_>) = server.followable().partition(|it| it.rise.is_some());
    for (successions, place) in [(level, ""), (rising, " into a higher tier")] {
        if !successions.is_empty() {
            let lead_in = format!("To follow {}{place}", words::count(successions.len(), "tool"));
            page.next_step(&lead_in, following(&successions));
        }
    }
    let others: Vec<_> =
        server.unsettled().filter(|it| server.succession_of(&it.leaf).is_none()).collect();
    if others.iter().any(|it| !it.candidates.is_empty()) {
        page.next_step(
            "To name a successor",
            commands.about(&server.name).option("--follow", "OLD=NEW"),
        );
    }
    if !others.is_empty() {
        let drop = commands.settling(&server.name, others.iter().map(|it| (&it.leaf, Fate::Drop)));
        page.next_step(
            &format!("To drop {}", words::count(others.len(), "gone tool")),
            drop.write(),
        );
    }
}

pub fn for_low_groups(page: &mut Page, commands: &Commands, server: &ServerReport) {
    let (Some(sorting), too_low) = (&server.sorting, server.too_low()) else { return };
    for group in sorting.groups.iter() {
        let tools = too_low.iter().filter(|(_, tier)| **tier == group.tier);
        let tools: Vec<_> = tools.map(|(&leaf, &tier)| (leaf, Choice::Tier(tier))).collect();
        if !tools.is_empty() {
            let holders =
                if group.holders.is_empty() { "nobody".to_owned() } else { holders(group) };
            let lead_in = format!(
                "To move {} from a lower group to {}, for {holders}",
                words::count(tools.len(), "tool"),
                group.name
            );
            page.next_step(&lead_in, commands.placing(&server.name, tools).write());
        }
    }
}

pub fn for_new_tools(page: &mut Page, commands: &Commands, server: &ServerReport) {
    let Some(sorting) = &server.sorting else { return };
    let unsorted = sorting.standing(Standing::Unsorted).count();
    if unsorted > 0 {
        let lead_in =
            format!("To sort {} into groups that nobody holds", words::count(unsorted, "tool"));
        page.next_step(&lead_in, commands.about(&server.name).flag("--yes").write());
    }
    for group in sorting.groups.iter() {
        let held = sorting.standing(Standing::HeldBack).filter(|it| it.tier == group.tier);
        let held: Vec<_> = held.map(|it| (&it.leaf, Choice::Tier(it.tier))).collect();
        if !held.is_empty() {
            let tools = words::count(held.len(), "tool");
            let lead_in = format!("To add {tools} to {}, for {}", group.name, holders(group));
            page.next_step(&lead_in, commands.placing(&server.name, held).write());
        }
    }
}
