//! One agent's line in a preview or a check.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use crate::fleet::{Agent, Status};
use crate::hosts::runtime::ToolName;
use crate::model::{AgentId, Delta, Tier, ToolId, Tools};

/// Gained tools of a higher tier than anything that the agent had from their server.
pub type StepsUp = BTreeMap<Tier, Vec<ToolId>>;

pub struct Row {
    pub id: AgentId,
    pub path: Option<PathBuf>,
    pub status: Status,
    /// What it has and what it would have, when both are known.
    pub tools: Option<(Tools, Tools)>,
    pub delta: Delta,
    pub steps_up: StepsUp,
    /// Its entry has broken syntax, so what it has is a guess.
    pub is_mended: bool,
}

impl Row {
    /// `agent`'s file against the list that is to replace it, if there is one.
    pub fn new(agent: &Agent, wanted: Option<&Tools>) -> Self {
        let (Some(file), Some(wanted)) = (agent.file.editable(), wanted) else {
            return Self::bare(agent, wanted.map_or(agent.status(), |it| agent.status_against(it)));
        };
        let (now, is_settled) = (file.header.tools(), file.header.is_settled_on(wanted));
        Self {
            tools: Some((now.clone(), wanted.clone())),
            delta: Delta::between(now, wanted),
            is_mended: file.header.damage().is_some(),
            ..Self::bare(agent, if is_settled { Status::InSync } else { Status::OutOfSync })
        }
    }

    pub fn bare(agent: &Agent, status: Status) -> Self {
        Self::of_id(agent.id.clone(), agent.path.clone(), status)
    }

    pub fn of_id(id: AgentId, path: Option<PathBuf>, status: Status) -> Self {
        let (delta, steps_up) = Default::default();
        Self { id, path, status, tools: None, delta, steps_up, is_mended: false }
    }

    pub fn with_steps_up(self, agent: &Agent, tier_of: impl Fn(&ToolId) -> Option<Tier>) -> Self {
        Self { steps_up: self.find_steps_up(agent, tier_of), ..self }
    }

    pub(super) fn find_steps_up(
        &self,
        agent: &Agent,
        tier_of: impl Fn(&ToolId) -> Option<Tier>,
    ) -> StepsUp {
        let mut steps_up = StepsUp::new();
        let Some((Tools::Only(before), _)) = &self.tools else { return steps_up };
        let mut gained: Vec<(&ToolId, Tier)> =
            self.delta.added.iter().filter_map(|id| Some((id, tier_of(id)?))).collect();
        gained.retain(|(_, tier)| *tier > Tier::Read);
        if gained.is_empty() {
            return steps_up;
        }
        let mut held: HashMap<Option<&str>, Option<Tier>> = HashMap::new();
        for id in before {
            let highest = held.entry(id.server_and_name().0).or_default();
            *highest = tier_of(id).max(*highest);
        }
        // A tool that the file gave through a set or a legacy name is no step up when spelled out.
        let access = agent.speller().coverage(before);
        for (id, tier) in gained {
            let highest = held.get(&id.server_and_name().0).copied().flatten();
            if Some(tier) > highest && !access.covers(id) {
                steps_up.entry(tier).or_default().push(id.clone());
            }
        }
        steps_up
    }
}
