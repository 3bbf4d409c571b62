//! Refuses writes above `max_tier`. A person's `restore` or `undo` only gets a warning.

use std::collections::BTreeMap;

use super::target::Target;
use super::{Action, Actor, Edit, proof};
use crate::fleet::{Agent, Fleet, Held};
use crate::hosts::Host;
use crate::hosts::access::Role;
use crate::hosts::spelling::Meaning;
use crate::mcp::classify::classify;
use crate::model::codes::serve::{ABOVE_CEILING, LOWERS_TIER};
use crate::model::{Finding, Leaf, RosterTool, ServerTool, Tier, ToolSet, Tools, words};

pub fn check<T>(edit: &Edit<'_, T>, target: &Target<'_>, actor: Actor) -> Vec<Finding> {
    let (before, after, agent) = (edit.before, edit.after(), target.after);
    let Some(ceiling) = ceiling(agent, actor) else { return Vec::new() };
    let mut breaches = Vec::new();
    for tools in lists_to_judge(before, after, target, actor) {
        let Tools::Only(ids) = tools else {
            breaches.push(agent.breach(ceiling, "would get every tool"));
            continue;
        };
        // The resolver has judged the ids of the intent, by the leaves that they stand for.
        let intended =
            agent.intent().and_then(Tools::listed).filter(|_| is_intent_within_ceiling(agent));
        let others = intended.map_or(ids.clone(), |intended| ids.without(intended));
        let held = others.iter().flat_map(|id| after.covered_by(agent, id));
        breaches.extend(agent.breaches_in(ceiling, held));
        breaches.extend(new_wildcard(agent, ceiling, &ids).filter(|_| actor == Actor::Agent));
    }
    breaches.extend(in_other_hosts(after, target, ceiling));
    if breaches.is_empty() {
        breaches.extend(risen_by_rename(before, after, target, ceiling));
    }
    match (actor, config_error(after, agent)) {
        (Actor::Person, _) if target.goes_back() || edit.history.is_undo() => {
            breaches.into_iter().map(Finding::demoted).collect()
        }
        (Actor::Person, _) => breaches,
        (_, Some(error)) if !breaches.is_empty() => vec![error.clone()],
        (Actor::Watcher, _) => breaches,
        (Actor::Agent, _) => {
            let refuse = |it: Finding| agent.finding(ABOVE_CEILING, it.message);
            breaches.into_iter().map(refuse).collect()
        }
    }
}

/// Warns where a new ceiling does not hold, since the header gives tools besides the list.
pub fn not_enforced(
    fleet: &Fleet,
    Target { before, after: agent, new, .. }: &Target<'_>,
) -> Option<Finding> {
    let ceiling = agent.max_tier().filter(|it| *it < before.max_tier().unwrap_or(Tier::Delete))?;
    let header = agent.header_with(new.file.as_ref().or(agent.tools())?)?;
    let access = fleet.access_with(agent, header.text(), agent.host, Role::Subagent);
    Some(fleet.beyond_ceiling(agent, &access, ceiling)?.demoted().about(&agent.id))
}

/// A new name takes the old one's place in its groups, and would take their tier with it. So it is
/// judged by the tier that it had before, or else by its roster.
fn risen_by_rename(
    before: &Fleet,
    after: &Fleet,
    target: &Target<'_>,
    ceiling: Tier,
) -> Vec<Finding> {
    let (agent, mut breaches) = (target.after, Vec::new());
    let Some(held) = target.before.intent().and_then(Tools::listed) else { return breaches };
    let gets = |id| agent.intent().and_then(Tools::listed).is_some_and(|ids| ids.contains(id));
    for (from, to) in target
        .asked
        .renamed
        .iter()
        .filter(|(from, to)| held.contains(from) && !held.contains(to) && gets(to))
    {
        let Some(leaf) = agent.speller().to_leaf(to) else { continue };
        let Some(tier) = before.tier_of_leaf(&leaf).or_else(|| after.tier_by_roster(&leaf)) else {
            continue;
        };
        if tier > ceiling && Some(tier) > before.tier_of(target.before, from) {
            let breach =
                agent.breach(ceiling, &format!("would get `{to}` ({tier}) in place of `{from}`"));
            breaches.push(
                breach.with_remedy(format!("first revoke `{from}` from it, or raise its ceiling")),
            );
        }
    }
    breaches
}

/// An entry may give more in another host that loads the file. Only what is new counts, since a
/// refusal would not take the rest away.
fn in_other_hosts(
    fleet: &Fleet,
    Target { after: agent, new, .. }: &Target<'_>,
    ceiling: Tier,
) -> Vec<Finding> {
    let Some(tools) = &new.file else { return Vec::new() };
    let breach = |(host, mut gains): (&dyn Host, Vec<Held>)| {
        gains.retain(|held| held.tier > Some(ceiling));
        let tools = words::some_of(gains.iter().map(|held| format!("`{}`", held.tool)), 6);
        let fault = format!("would get {tools} from {}, which also loads the file", host.title());
        (!gains.is_empty()).then(|| agent.breach(ceiling, &fault))
    };
    proof::wider_elsewhere(fleet, agent, tools).into_iter().filter_map(breach).collect()
}

/// The ceiling to enforce. A record with an error may hold a misspelled one, so for an agent or the
/// watcher it is then `read`.
fn ceiling(agent: &Agent, actor: Actor) -> Option<Tier> {
    if actor != Actor::Person && record_error(agent).is_some() {
        Some(Tier::Read)
    } else {
        agent.max_tier()
    }
}

fn record_error(agent: &Agent) -> Option<&Finding> {
    agent.assignment.as_ref()?.findings.iter().find(|finding| finding.is_error())
}

/// Why the ceiling, or the tiers under it, may not be what the user meant.
fn config_error<'a>(fleet: &'a Fleet, agent: &'a Agent) -> Option<&'a Finding> {
    record_error(agent).or_else(|| fleet.store.errors().next())
}

fn is_intent_within_ceiling(agent: &Agent) -> bool {
    agent.breaches.is_empty()
}

/// The lists to check: all of a list that replaces another, but only the gains of a carried one. So
/// an agent above its ceiling can still lose tools, and follow a rename.
fn lists_to_judge(before: &Fleet, after: &Fleet, target: &Target<'_>, actor: Actor) -> Vec<Tools> {
    match target.action {
        // The `intent` stage refuses an intent that is above its ceiling.
        Action::Assign if actor == Actor::Person || !is_intent_within_ceiling(target.after) => {
            Vec::new()
        }
        Action::Assign | Action::Heal | Action::Restore(_) | Action::Revert(..) => {
            Vec::from_iter(target.new.file.clone())
        }
        Action::Carry(_) => {
            let gains = |(old, new): (Option<Tools>, &Tools)| match (old?, new) {
                (Tools::Only(old), Tools::Only(new)) => {
                    let held = old.with(&target.new_names(before, after, &old));
                    Some(Tools::Only(target.after.speller().beyond(&held, new)))
                }
                (Tools::Only(_), Tools::All) => Some(Tools::All),
                (Tools::All, _) => None,
            };
            target.changes(before).into_iter().filter_map(gains).collect()
        }
        Action::Show | Action::Inherit { .. } | Action::Save | Action::Forget => Vec::new(),
    }
}

/// A roster that an agent supplied may leave out what a wildcard really covers.
fn new_wildcard(agent: &Agent, ceiling: Tier, ids: &ToolSet) -> Option<Finding> {
    let (speller, saved) = (agent.speller(), agent.saved().and_then(Tools::listed));
    let wildcard = ids.iter().find(|id| {
        matches!(agent.host.interpret(speller, id), Meaning::Server(_) | Meaning::EveryServer)
            && !saved.is_some_and(|saved| saved.contains(id))
    })?;
    Some(agent.breach(ceiling, &format!("would get the wildcard `{wildcard}`")))
}

/// Only a person raises or removes a ceiling.
pub fn raised_ceilings(before: &Fleet, after: &Fleet) -> Vec<Finding> {
    let of_agents = before.agents.iter().filter_map(|old| {
        Some((old.id.to_string(), old.max_tier()?, after.get(&old.key()).map(Agent::max_tier)?))
    });
    let of_policies = before.policies().filter_map(|old| {
        let new = after.policies().find(|new| new.key() == old.key());
        Some((old.pattern(), old.max_tier()?, new.and_then(|new| new.max_tier())))
    });
    let raised = of_agents.chain(of_policies).filter(|(_, was, is)| is.is_none_or(|is| is > *was));
    let finding = |(name, was, _): (String, Tier, _)| {
        Finding::new(ABOVE_CEILING, format!("this would lift `max_tier: {was}` of `{name}`"))
            .named(name)
    };
    raised.map(finding).collect()
}

/// Refuses to lower a tool's tier to an agent's ceiling, which would bypass that ceiling.
pub fn lowered_tiers(before: &Fleet, after: &Fleet) -> Vec<Finding> {
    let agents = after.agents.iter();
    let capped: Vec<_> = agents.filter_map(|it| Some((it, ceiling(it, Actor::Agent)?))).collect();
    if capped.is_empty() || std::ptr::eq(before, after) {
        return Vec::new();
    }
    // A forgotten tier is `None`: the tool could then come back at any tier.
    let mut tiers: BTreeMap<Leaf, (Tier, Option<Tier>)> = BTreeMap::new();
    for roster in before.store.rosters.iter().chain(after.store.rosters.iter()) {
        for tool in roster.tools.iter() {
            let leaf = roster.leaf(tool);
            let was =
                before.tier_of_leaf(&leaf).unwrap_or_else(|| presumed_tier(&roster.server, tool));
            let is = after.tier_of_leaf(&leaf);
            tiers.entry(leaf).or_insert((was, is));
        }
    }
    let members = [before, after].into_iter().flat_map(|it| it.store.groups().assignable());
    for leaf in members.flat_map(|group| &group.members).map(|member| Leaf::from(&**member)) {
        let by_name = || {
            let ServerTool { server, tool } = leaf.server_tool()?;
            Some(presumed_tier(
                server,
                &RosterTool { name: tool.to_owned(), ..RosterTool::default() },
            ))
        };
        if let Some(is) = after.tier_of_leaf(&leaf)
            && let Some(was) = before.tier_in_any_host(&leaf).or_else(by_name)
        {
            tiers.entry(leaf).or_insert((was, Some(is)));
        }
    }
    tiers.retain(|_, (was, is)| *is < Some(*was));
    let finding = |(agent, ceiling): (&Agent, Tier)| {
        let crossing = tiers.iter().filter(|(_, (was, is))| *was > ceiling && *is <= Some(ceiling));
        let tools = words::some_of(crossing.map(|(leaf, (was, _))| format!("`{leaf}` ({was})")), 6);
        let id = &agent.id;
        let message =
            format!("{tools} would no longer count as above `max_tier: {ceiling}` of `{id}`");
        let finding = record_error(agent).cloned().unwrap_or(agent.finding(LOWERS_TIER, message));
        (!tools.is_empty()).then_some(finding)
    };
    capped.into_iter().filter_map(finding).collect()
}

/// The minimum tier of a new tool. Its description and hints come from the calling agent, so its
/// name is also classified alone.
fn presumed_tier(server: &str, tool: &RosterTool) -> Tier {
    let by_name = RosterTool { name: tool.name.clone(), ..RosterTool::default() };
    classify(server, tool).tier.max(classify(server, &by_name).tier)
}
