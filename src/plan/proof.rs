//! What the hosts will really offer once a file has its new list.

use std::collections::BTreeMap;

use crate::fleet::{Agent, Fleet, Held};
use crate::hosts::access::{Access, Cause, Effect, Origin, Permit, Supply, Tool};
use crate::hosts::{Coverage, Host};
use crate::model::codes::grant::{
    DISALLOWED, JOINT, OUT_OF_REACH, STAYS_ELSEWHERE, WIDER_ELSEWHERE, WITHHELD,
};
use crate::model::codes::header::TOOLS_LOST;
use crate::model::{Finding, Leaf, LeafSet, Severity, Tier, Tools, words};

/// Errors where the agent's own host would still offer a revoked tool, and notes where another would.
pub fn revoked(
    fleet: &Fleet,
    agent: &Agent,
    tools: Option<&Tools>,
    revoked: &LeafSet,
) -> Vec<Finding> {
    if revoked.is_empty() {
        return Vec::new();
    }
    let Some(header) = tools.and_then(|it| agent.header_with(it)) else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    for host in agent.readers() {
        let accesses = fleet.counted_accesses(agent, header.text(), host);
        let is_owner = host == agent.host;
        if is_owner && let Some(loss) = accesses.first().and_then(|it| it.loss.as_ref()) {
            findings.push(loss.finding(TOOLS_LOST, "whatever is revoked, "));
            continue;
        }
        let mut kept = Causes::default();
        accesses.iter().for_each(|access| kept.add_kept(access, revoked, is_owner));
        findings.extend(kept.each().map(|(tools, cause, can_be_changed)| {
            if is_owner && can_be_changed {
                cause.finding(
                    OUT_OF_REACH,
                    &format!("`{}:` cannot take {tools} from `{}`: ", header.key(), agent.id),
                )
            } else {
                let finding = cause.finding(
                    STAYS_ELSEWHERE,
                    &format!("in {}, `{}` keeps {tools}: ", host.title(), agent.id),
                );
                if can_be_changed { finding } else { finding.with_remedy(STAYS_ELSEWHERE.remedy) }
            }
        }));
    }
    findings.into_iter().map(|finding| finding.about(&agent.id)).collect()
}

/// Notes on granted tools that the agent's own host will withhold, or that give more in another.
pub fn granted(fleet: &Fleet, agent: &Agent, tools: &Tools, granted: &LeafSet) -> Vec<Finding> {
    let Some(header) = agent.header_with(tools) else { return Vec::new() };
    let access =
        fleet.access_with(agent, header.text(), agent.host, agent.host.quirks().usual_role());
    let mut findings = Vec::new();
    let [mut by_header, mut by_others, mut in_doubt] = <[Causes; 3]>::default();
    for leaf in granted {
        for tool in access.tools(leaf) {
            match (access.permit(tool), access.supply(tool, fleet)) {
                (Permit::Rule(rule), _) if rule.effect == Effect::Deny => {
                    let causes =
                        if rule.origin == Origin::Header { &mut by_header } else { &mut by_others };
                    causes.add(
                        name_of(&access, tool, leaf),
                        &rule.cause,
                        rule.origin != Origin::Host,
                    );
                }
                (Permit::Rule(rule), _) if rule.effect == Effect::Doubt => {
                    in_doubt.add(name_of(&access, tool, leaf), &rule.cause, false);
                }
                // The `mcp` stage reports a broken server entry.
                (_, Supply::Withheld(cause)) if matches!(tool, Tool::Served(server, _) if server.faults.is_empty()) =>
                {
                    by_others.add(name_of(&access, tool, leaf), &cause, false);
                }
                _ => {}
            }
        }
    }
    let notes = [
        (DISALLOWED, "will", by_header),
        (WITHHELD, "will", by_others),
        (WITHHELD, "may", in_doubt),
    ];
    for (code, verb, causes) in notes {
        findings.extend(causes.each().map(|(tools, cause, is_chosen)| {
            let finding =
                cause.finding(code, &format!("{} {verb} not offer {tools}: ", agent.host.title()));
            if is_chosen { finding } else { finding.with_severity(Severity::Info) }
        }));
    }
    findings.extend(joint(agent, tools));
    for (host, mut gains) in wider_elsewhere(fleet, agent, tools) {
        gains.retain(|held| held.tier > Some(Tier::Read));
        let named =
            gains.iter().filter_map(|held| Some(format!("`{}` ({})", held.tool, held.tier?)));
        let message = format!(
            "{}, which also loads the file, gives more: {}",
            host.title(),
            words::some_of(named, 4)
        );
        findings.extend((!gains.is_empty()).then(|| agent.finding(WIDER_ELSEWHERE, message)));
    }
    findings.into_iter().map(|finding| finding.about(&agent.id)).collect()
}

/// A note if the agent gains a permission that stands for several tools.
fn joint(agent: &Agent, tools: &Tools) -> Option<Finding> {
    let (old, new) = (agent.coverage()?, Coverage::new(agent.speller(), tools));
    let mut joint = agent.host.catalogue().tools().filter(|tool| tool.joint);
    let tool = joint.find(|tool| new.allows(&tool.leaf()) && !old.allows(&tool.leaf()))?;
    let leaves = words::join(tool.leaves.iter().map(|leaf| format!("`{leaf}`")));
    let message =
        format!("in {}, `{}` is one permission for {leaves}", agent.host.title(), tool.name);
    Some(agent.finding(JOINT, message))
}

/// For each other host that loads the file, what `tools` give there that its own host does not get,
/// and that neither the file nor the baseline gave. The highest tier comes first.
pub fn wider_elsewhere(
    fleet: &Fleet,
    agent: &Agent,
    tools: &Tools,
) -> Vec<(&'static dyn Host, Vec<Held>)> {
    let earlier = || [agent.tools(), agent.saved()].into_iter().flatten();
    if *tools == Tools::All || earlier().any(|old| old == tools || *old == Tools::All) {
        return Vec::new();
    }
    let gains = |host: &'static dyn Host| {
        let had: LeafSet =
            earlier().flat_map(|old| fleet.held_with(agent, old, host)).map(|it| it.tool).collect();
        let mut gains = fleet.beyond_list(agent, tools, fleet.held_with(agent, tools, host));
        gains.retain(|held| !had.contains(&held.tool));
        (host, gains)
    };
    agent.guests().map(gains).collect()
}

/// A built-in goes by the host's name for it, which is the one in the line to change.
fn name_of(access: &Access<'_>, tool: Tool<'_>, leaf: &Leaf) -> String {
    match tool {
        Tool::Builtin(_) => access.full_name(tool).unwrap_or_default(),
        Tool::Served(..) | Tool::Other(_) => leaf.to_string(),
    }
}

/// Tools grouped by cause, so that each cause is reported once.
#[derive(Default)]
struct Causes(BTreeMap<String, (Cause, bool, Vec<String>)>);

impl Causes {
    /// `can_be_changed` means that the cause is in the user's own files.
    fn add(&mut self, tool: String, cause: &Cause, can_be_changed: bool) {
        let entry = self.0.entry(cause.message.clone());
        let (.., tools) = entry.or_insert_with(|| (cause.clone(), can_be_changed, Vec::new()));
        if !tools.contains(&tool) {
            tools.push(tool);
        }
    }

    /// Adds the revoked tools that `access` still offers. `gains::check` covers those that the list
    /// itself gives in its own host.
    fn add_kept(&mut self, access: &Access<'_>, revoked: &LeafSet, is_owner: bool) {
        // Such a host may go by another key than the one edited, or merge in another definition.
        let has_many_keys = access.host.dialect().keys().len() > 1;
        for leaf in
            revoked.iter().filter(|leaf| !has_many_keys || !access.speller.spell(leaf).is_empty())
        {
            for tool in access.tools(leaf) {
                let (name, permit) = (name_of(access, tool, leaf), access.permit(tool));
                match permit {
                    Permit::Rule(rule)
                        if rule.effect == Effect::Allow || (has_many_keys && permit.is_held()) =>
                    {
                        self.add(name, &rule.cause, rule.origin != Origin::Host)
                    }
                    Permit::Listed(_) | Permit::Unrestricted if !is_owner || has_many_keys => {
                        self.add(name, &access.cause(permit), is_owner)
                    }
                    _ => {}
                }
            }
        }
        for (tool, rule) in access.additions() {
            let Tool::Served(server, _) = tool else { continue };
            let whole = access.host.whole_server(access.speller, &server.name).verbatim();
            if revoked.contains(&whole) {
                self.add(whole.to_string(), &rule.cause, true);
            }
        }
    }

    fn each(self) -> impl Iterator<Item = (String, Cause, bool)> {
        self.0.into_values().map(|(cause, can_be_changed, tools)| {
            (words::some_of(tools.iter().map(|tool| format!("`{tool}`")), 4), cause, can_be_changed)
        })
    }
}
