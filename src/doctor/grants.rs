//! What a write newly grants: that which is in neither the file nor the baseline.

use rayon::prelude::*;

use super::Target;
use crate::fleet::{Agent, Fleet};
use crate::hosts::spelling::Meaning;
use crate::model::{ToolId, ToolSet, Tools};

pub struct Grant<'a> {
    pub agent: &'a Agent,
    /// Ids that neither of them lists or covers with a wildcard.
    pub ids: ToolSet,
    /// One of them has no key, so a list only takes tools away, whatever it names.
    pub had_all: bool,
    /// The write removes the key.
    pub opens_all: bool,
}

impl<'a> Grant<'a> {
    pub fn all(fleet: &Fleet, targets: &[Target<'a>]) -> Vec<Self> {
        targets.par_iter().filter_map(|target| Self::of(fleet, target)).collect()
    }

    /// Whether the agent will be able to do something that it could not.
    pub fn widens(&self) -> bool {
        !self.had_all && (self.opens_all || !self.ids.is_empty())
    }

    fn of(fleet: &Fleet, Target { agent, after, .. }: &Target<'a>) -> Option<Self> {
        let (after, file) = (after.as_ref()?, agent.tools()?);
        let earlier = [Some(file), agent.own_baseline().map(|baseline| &baseline.tools)];
        let earlier = || earlier.into_iter().flatten();
        if earlier().any(|tools| tools == after) {
            return None;
        }
        let speller = fleet.speller(agent);
        let lists = || earlier().filter_map(Tools::listed);
        let is_wide = |id: &&ToolId| {
            id.leaf().is_none()
                && !matches!(speller.host.interpret(speller, id), Meaning::McpTool { .. })
        };
        let wide: Vec<&ToolId> = lists().flatten().filter(is_wide).collect();
        let is_covered = |id: &ToolId| {
            !wide.is_empty()
                && speller
                    .to_leaf(id)
                    .is_some_and(|leaf| wide.iter().any(|it| speller.grants(it, &leaf)))
        };
        // Correcting the letter case of a tool grants the same tool.
        let dropped = file
            .listed()
            .zip(after.listed())
            .map(|(old, new)| old.without(new))
            .unwrap_or_default();
        let has_capitals = |id: &ToolId| id.bytes().any(|byte| byte.is_ascii_uppercase());
        let any_capitals = dropped.iter().any(has_capitals);
        let is_recased = |id: &ToolId| {
            (any_capitals || has_capitals(id))
                && dropped.iter().any(|old| old.eq_ignore_ascii_case(id))
        };
        let unlisted = lists()
            .fold(after.listed().cloned().unwrap_or_default(), |ids, list| ids.without(list));
        Some(Self {
            agent,
            ids: unlisted.iter().filter(|id| !is_covered(id) && !is_recased(id)).cloned().collect(),
            had_all: earlier().any(|tools| *tools == Tools::All),
            opens_all: *after == Tools::All,
        })
    }
}
