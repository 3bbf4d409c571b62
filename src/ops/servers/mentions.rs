//! Prompts that refer to a tool which its server no longer has.

use super::EvidenceKind;
use super::comparison::Comparison;
use super::report::{ServerReport, StaleMention};
use crate::fleet::Agent;
use crate::hosts::runtime::ToolName;
use crate::hosts::spelling::store_catalogue;
use crate::model::{Leaf, ToolId};
use crate::ops::edit_intent::Expander;

impl Comparison<'_> {
    pub fn stale_mentions(&self, report: &ServerReport) -> Vec<StaleMention> {
        let mut stale = Vec::new();
        for agent in &self.fleet.agents {
            let (Some(file), Some(path)) = (agent.readable(), &agent.path) else { continue };
            for mention in &file.mentions {
                let Some(leaf) = self.lost(agent, &mention.tool, report) else { continue };
                let rename = report
                    .renames
                    .iter()
                    .find(|it| it.from == leaf && (it.sure || it.obstacle.is_none()));
                stale.push(StaleMention {
                    agent: agent.id.clone(),
                    path: path.clone(),
                    line: mention.line,
                    mention: mention.tool.clone(),
                    successor: rename.map(|it| it.to.clone()),
                });
            }
        }
        stale
    }

    /// The leaf that `mention` means, if this server no longer has it.
    fn lost(&self, agent: &Agent, mention: &ToolId, report: &ServerReport) -> Option<Leaf> {
        let entry = Expander::of(self.fleet, agent).entry(mention);
        let mut missing = report.gone.iter().chain(report.renames.iter().map(|it| &it.from));
        let Some(leaf) = entry.server_tool() else {
            let is_meant =
                |leaf: &&Leaf| leaf.server_and_name().1 == &**mention && self.lists(agent, leaf);
            return missing
                .find(is_meant)
                .filter(|_| store_catalogue().get(mention).is_none())
                .cloned();
        };
        let is_unlisted = self.source() == EvidenceKind::Listed
            && leaf.server == self.live.server
            && !self.references.is_builtin(leaf)
            && self.live.tool(leaf.tool).is_none();
        (is_unlisted || missing.any(|it| *it == entry)).then_some(entry)
    }
}
