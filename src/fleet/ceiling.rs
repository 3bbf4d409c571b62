//! `max_tier`: the tier that an agent may not exceed.

use rayon::prelude::*;

use super::{Agent, Fleet, Held};
use crate::frontmatter::Rules;
use crate::hosts::access::Access;
use crate::model::{Finding, Leaf, LeafSet, Tier, ToolId, ToolSet, Tools, codes, words};

/// Makes a breach an error of the agent's intent. The intent itself stays known, so that `revoke`
/// can bring it under the ceiling again.
pub fn enforce(fleet: &mut Fleet) {
    let breaches: Vec<_> = fleet.agents.par_iter().map(|agent| breaches(fleet, agent)).collect();
    for (agent, breaches) in fleet.agents.iter_mut().zip(breaches) {
        agent.breaches = breaches;
    }
}

fn breaches(fleet: &Fleet, agent: &Agent) -> Vec<Finding> {
    let (Some(record), Some(leaves)) = (&agent.assignment, agent.leaves()) else {
        return Vec::new();
    };
    let Some((ceiling, span)) = &record.max_tier else { return Vec::new() };
    let of_leaf = |leaf: &Leaf| match fleet.tier_of_leaf(leaf) {
        None if leaf.server_tool().is_none() => fleet.covered_by(agent, &leaf.verbatim()),
        tier => vec![Held { server: None, tool: leaf.clone(), tier }],
    };
    let kept = record.keep.iter().flat_map(|id| fleet.covered_by(agent, &ToolId::from(&**id)));
    let written = agent.intent().and_then(|tools| tools.listed()).into_iter();
    let spelled_alike =
        written.flat_map(|ids| fleet.spelled_alike(agent, ids)).flat_map(|(_, others)| others);
    let findings = if record.unrestricted {
        vec![agent.breach(*ceiling, "is unrestricted")]
    } else {
        agent
            .breaches_in(*ceiling, leaves.iter().flat_map(of_leaf).chain(kept).chain(spelled_alike))
    };
    findings.into_iter().map(|it| it.at(&fleet.store.assignments.source, span)).collect()
}

impl Fleet {
    /// What `access` gives above `ceiling`, whatever the list says.
    pub fn beyond_ceiling(
        &self,
        agent: &Agent,
        access: &Access<'_>,
        ceiling: Tier,
    ) -> Option<Finding> {
        let lead = format!("`{}` has `max_tier: {ceiling}`, but ", agent.id);
        if let Some(loss) = &access.loss {
            return Some(loss.finding(codes::intent::BEYOND_LIST, &lead));
        }
        let mut above = self.additions(agent, access);
        above.retain(|(held, _)| held.tier.is_none_or(|tier| tier > ceiling));
        let tools = words::some_of(above.iter().map(|(held, _)| format!("`{}`", held.tool)), 6);
        let cause = &above.first()?.1.cause;
        Some(cause.finding(codes::intent::BEYOND_LIST, &format!("{lead}gets {tools}: ")))
    }

    /// What is left of `tools` under `ceiling`. A set or a wildcard is replaced by its members that
    /// fit.
    pub fn cut(&self, agent: &Agent, tools: &Tools, ceiling: Tier) -> ToolSet {
        let fits = |held: &Held| held.tier.is_some_and(|tier| tier <= ceiling);
        let is_within =
            |id: &&ToolId| id.as_str() != "*" && self.covered_by(agent, id).iter().all(fits);
        let everything = ToolSet::from_iter(["*"]);
        let (whole, wide): (Vec<_>, Vec<_>) =
            tools.listed().unwrap_or(&everything).iter().partition(is_within);
        let hidden = agent.host.catalogue().tools().filter(|tool| tool.hidden);
        let hidden: LeafSet = hidden.map(|tool| tool.leaf()).collect();
        let parts = wide.into_iter().flat_map(|id| self.covered_by(agent, id)).filter(fits);
        let parts: LeafSet = parts.map(|held| held.tool).collect();
        let spelled = agent.speller().translate(&parts.without(&hidden)).tools;
        let left = spelled.iter().filter(is_within).chain(whole).cloned().collect();
        let Some(maps) = agent.host.rule_maps().filter(|_| Some(&left) != tools.listed()) else {
            return left;
        };
        // A written `allow` overrides all other rules, so each tool keeps the rule that applies to
        // it now.
        let in_force =
            agent.header_with(tools).and_then(|it| self.rules_in_force(agent, it.text()));
        let own = || tools.listed().and_then(Rules::among);
        match in_force.filter(|_| tools.listed().is_none() || own().is_some()).or_else(own) {
            Some(rules) => maps.only(&rules, &left).ids(),
            None => left,
        }
    }
}

impl Agent {
    pub fn max_tier(&self) -> Option<Tier> {
        Some(self.assignment.as_ref()?.max_tier.as_ref()?.0)
    }

    /// An error for those of `tools` that are above `ceiling`, and one for those that may be.
    pub fn breaches_in(&self, ceiling: Tier, tools: impl Iterator<Item = Held>) -> Vec<Finding> {
        let (mut above, mut unknown) = (Vec::new(), Vec::new());
        for Held { tool, tier, .. } in tools {
            match tier {
                Some(tier) if tier > ceiling => above.push(format!("`{tool}` ({tier})")),
                Some(_) => {}
                None => unknown.push(format!("`{tool}`")),
            }
        }
        let mut findings = Vec::new();
        if !above.is_empty() {
            findings.push(self.breach(ceiling, &format!("would get {}", words::some_of(above, 6))));
        }
        if !unknown.is_empty() {
            let fault = format!("the tier of {} is unknown", words::some_of(unknown, 6));
            let Finding { message, .. } = self.breach(ceiling, &fault);
            findings.push(self.finding(codes::intent::UNKNOWN_TIER, message));
        }
        findings
    }

    pub fn breach(&self, ceiling: Tier, fault: &str) -> Finding {
        let message = format!("`{}` has `max_tier: {ceiling}`, but {fault}", self.id);
        self.finding(codes::intent::ABOVE_CEILING, message)
    }
}
