//! The agents that an edit of a group reaches.

use super::Onboarding;
use crate::fleet::{Agent, Context, Fleet, Status};
use crate::model::{AgentId, Delta, Groups, ToolSet, Tools};
use crate::ops::Row;
use crate::ops::amend::faults;
use crate::ops::proposal::Builder;
use crate::store::local::Applied;

/// The agents that gain what joins the group `name`, which need not exist yet.
pub fn of(fleet: &Fleet, name: &str) -> Vec<AgentId> {
    let groups = fleet.store.groups();
    let holds = |agent: &&Agent| {
        let by_intent = agent.assignment.as_ref().is_some_and(|record| {
            !record.unrestricted
                && reaches(groups, record.groups.iter().map(|it| &**it), name)
                && !reaches(groups, record.except.iter().map(|it| &**it), name)
        });
        // With deployed toolsets, VS Code expands a group that a file names.
        let written = [agent.tools(), agent.intent.as_ref()].into_iter().flatten();
        by_intent
            || reaches(groups, written.filter_map(Tools::listed).flatten().map(|it| &**it), name)
    };
    fleet.agents.iter().filter(holds).map(|agent| agent.id.clone()).collect()
}

fn reaches<'a>(
    groups: &Groups,
    entries: impl Iterator<Item = &'a str> + Clone,
    name: &str,
) -> bool {
    let mut members = groups.reached_from(entries.clone()).into_iter().flat_map(|it| &it.members);
    entries.into_iter().any(|entry| entry == name) || members.any(|member| **member == *name)
}

/// Carries what each agent gains and loses into its file and its baseline, and nothing else, so
/// that drift and pending intent stay as they were.
pub fn update<'a>(
    context: &Context,
    [fleet, edited]: [&'a Fleet; 2],
    onboarding: &Onboarding,
    builder: &mut Builder<'a>,
) {
    let moving: ToolSet = onboarding.moving().cloned().collect();
    let applied = Applied::load(&context.layout);
    for (before, after) in fleet.agents.iter().zip(&edited.agents) {
        let delta = match (&before.intent, &after.intent) {
            (Some(old), Some(new)) => Delta::between(old, new),
            (Some(_), None) => {
                builder.report(faults::errors_after(before, after));
                continue;
            }
            // Its intent named a group that exists only now.
            (None, Some(Tools::Only(new))) => {
                let spelled = edited.speller(after).translate(&moving).tools;
                Delta { added: spelled.without(&spelled.without(new)), ..Delta::default() }
            }
            (None, _) => continue,
        };
        let saved = before.own_baseline().map(|baseline| &baseline.tools);
        let [file, baseline] = [before.tools(), saved].map(|tools| shifted(tools?, &delta));
        if let Some(sides) = before.tools().cloned().zip(file.clone()) {
            let row = Row::of(after.id.clone(), after.path.clone(), Status::OutOfSync, Some(sides));
            builder.rows.push(row.with_tiers(|tool| edited.tier_of(after, tool)));
        }
        let mut known = [saved, before.intent.as_ref()].into_iter().flatten();
        let approved = known.find(|tools| before.is_approved(&applied, tools));
        let approved = approved.and_then(|tools| shifted(tools, &delta));
        builder.draft.applied.extend(approved.map(|tools| after.approval(&tools)));
        builder.set_apart(after, file, baseline);
    }
}

/// `tools` after `delta`, if that changes them.
fn shifted(tools: &Tools, delta: &Delta) -> Option<Tools> {
    let old = tools.listed().filter(|_| !delta.is_empty())?;
    let new: ToolSet = old.without(&delta.removed).iter().chain(&delta.added).cloned().collect();
    (new != *old).then_some(Tools::Only(new))
}
