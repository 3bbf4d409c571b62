//! One agent's line in a preview or a check.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use crate::fleet::{Agent, Fleet, Status};
use crate::model::{AgentId, Delta, Tier, ToolId, Tools};

pub struct Row {
    pub id: AgentId,
    pub path: Option<PathBuf>,
    pub status: Status,
    /// What it has and what it would have, when both are known.
    pub tools: Option<(Tools, Tools)>,
    pub delta: Delta,
    /// Gained tools of a higher tier than anything that the agent had from their server.
    pub steps_up: BTreeMap<Tier, Vec<ToolId>>,
}

impl Row {
    /// `agent`'s file against `wanted`.
    pub fn new(fleet: &Fleet, agent: &Agent, wanted: Option<&Tools>) -> Self {
        let status = wanted.map_or_else(|| agent.status(), |wanted| agent.status_against(wanted));
        let tools = agent.tools().cloned().zip(wanted.cloned());
        Self::of(agent.id.clone(), agent.path.clone(), status, tools)
            .with_tiers(|tool| fleet.tier_of(agent, tool))
    }

    pub fn of(
        id: AgentId,
        path: Option<PathBuf>,
        status: Status,
        tools: Option<(Tools, Tools)>,
    ) -> Self {
        let delta =
            tools.as_ref().map(|(before, after)| Delta::between(before, after)).unwrap_or_default();
        Self { id, path, status, tools, delta, steps_up: BTreeMap::new() }
    }

    pub fn with_tiers(mut self, tier_of: impl Fn(&str) -> Option<Tier>) -> Self {
        let Some((Tools::Only(before), _)) = &self.tools else { return self };
        let mut held: HashMap<Option<&str>, Tier> = HashMap::new();
        for tool in before.iter().filter(|_| !self.delta.added.is_empty()) {
            let highest = held.entry(tool.server_and_name().0).or_insert(Tier::Read);
            *highest = tier_of(tool).map_or(*highest, |tier| tier.max(*highest));
        }
        for tool in &self.delta.added {
            let highest = held.get(&tool.server_and_name().0).copied().unwrap_or(Tier::Read);
            if let Some(tier) = tier_of(tool).filter(|&tier| tier > highest) {
                self.steps_up.entry(tier).or_default().push(tool.clone());
            }
        }
        self
    }
}
