//! `max_tier`: the tier that an agent's intent may not exceed.

use super::{Agent, Fleet, Held};
use crate::model::{Finding, Tier, ToolId, codes, words};

/// Makes a breach an error of the agent's intent. The intent itself stays known, so that `revoke`
/// can bring it under the ceiling again.
pub fn enforce(fleet: &mut Fleet) {
    let breaches: Vec<_> = fleet.agents.iter().map(|agent| breaches(fleet, agent)).collect();
    for (agent, breaches) in fleet.agents.iter_mut().zip(breaches) {
        agent.intent_findings.extend(breaches);
    }
}

fn breaches(fleet: &Fleet, agent: &Agent) -> Vec<Finding> {
    let (Some(record), Some(leaves)) = (&agent.assignment, &agent.leaves) else {
        return Vec::new();
    };
    let Some((ceiling, span)) = &record.max_tier else { return Vec::new() };
    let finding = |code, fault: String| {
        let message = format!("`{}` has `max_tier: {ceiling}`, but {fault}", agent.id);
        Finding::new(code, message).about(&agent.id).at(&fleet.store.assignments.source, span)
    };
    if record.unrestricted {
        return vec![finding(codes::intent::ABOVE_CEILING, "is unrestricted".to_owned())];
    }
    let speller = fleet.speller(agent);
    let of_leaf = |leaf: &ToolId| match fleet.tier_of_leaf(leaf) {
        tier @ Some(_) => vec![Held { server: None, tool: leaf.clone(), tier }],
        None if leaf.leaf().is_some() => {
            vec![Held { server: None, tool: leaf.clone(), tier: None }]
        }
        None => fleet.covered_by(speller, leaf),
    };
    let kept = record.keep.iter().flat_map(|id| fleet.covered_by(speller, &ToolId::from(&**id)));
    let held: Vec<Held> = leaves.iter().flat_map(of_leaf).chain(kept).collect();

    let above = held
        .iter()
        .filter_map(|it| Some((&it.tool, it.tier.filter(|tier: &Tier| tier > ceiling)?)));
    let above = words::some_of(above.map(|(tool, tier)| format!("`{tool}` ({tier})")), 6);
    let unknown = words::some_of(
        held.iter().filter(|it| it.tier.is_none()).map(|it| format!("`{}`", it.tool)),
        6,
    );
    let above = (!above.is_empty())
        .then(|| finding(codes::intent::ABOVE_CEILING, format!("would get {above}")));
    let unknown = (!unknown.is_empty())
        .then(|| finding(codes::intent::UNKNOWN_TIER, format!("the tier of {unknown} is unknown")));
    above.into_iter().chain(unknown).collect()
}
