//! What a write newly grants: that which is in neither the file nor the baseline.

use rayon::prelude::*;

use super::WriteTarget;
use crate::fleet::Agent;
use crate::hosts::spelling::Meaning;
use crate::model::{ToolId, ToolSet, Tools};

pub struct Grant<'a> {
    pub agent: &'a Agent,
    /// Ids that neither the file nor the baseline lists or covers with a wildcard.
    pub ids: ToolSet,
    /// The file or the baseline has no `tools:` key, so any list only takes tools away.
    pub had_all: bool,
    /// The write removes the key.
    pub opens_all: bool,
}

impl<'a> Grant<'a> {
    pub fn all(targets: &[WriteTarget<'a>]) -> Vec<Self> {
        targets.par_iter().filter_map(Self::of).collect()
    }

    /// Whether the agent will be able to do something that it could not.
    pub fn widens(&self) -> bool {
        !self.had_all && (self.opens_all || !self.ids.is_empty())
    }

    fn of(WriteTarget { agent, after, .. }: &WriteTarget<'a>) -> Option<Self> {
        let (after, file) = (after.as_ref()?, agent.file.editable()?.header.tools());
        let earlier = [Some(file), agent.saved().filter(|saved| *saved != file)];
        let earlier = || earlier.into_iter().flatten();
        if earlier().any(|tools| tools == after) {
            return None;
        }
        let lists = || earlier().filter_map(Tools::listed);
        let listed = after.listed().cloned().unwrap_or_default();
        let unlisted = lists().fold(listed, |ids, list| ids.without(list));
        let speller = agent.speller();
        let is_one_tool = |id: &ToolId| {
            id.server_tool().is_some()
                || matches!(agent.host.interpret(speller, id), Meaning::McpTool { .. })
        };
        let wide: ToolSet = lists().flatten().filter(|id| !is_one_tool(id)).cloned().collect();
        let had = speller.coverage(&wide);
        let covered = unlisted.iter().filter(|id| !wide.is_empty() && had.covers(id));
        Some(Self {
            agent,
            ids: unlisted.without(&covered.cloned().collect()),
            had_all: earlier().any(|tools| *tools == Tools::All),
            opens_all: *after == Tools::All,
        })
    }
}
