//! The roster that a change records.

use std::collections::HashMap;

use super::comparison::Comparison;
use super::report::{ChangedTool, Missing, Obstacle, ServerReport};
use super::{EvidenceKind, Verb};
use crate::hosts::runtime::ToolName;
use crate::model::{LeafSet, Roster, RosterSource, RosterTool, Tier};

impl Comparison<'_> {
    pub fn to_record(&self, report: &ServerReport) -> Option<Roster> {
        match self.source() {
            _ if self.request.evidence.unknown_servers.contains(&report.name) => None,
            EvidenceKind::Listed => Some(self.as_listed(report)),
            EvidenceKind::Pasted => self.with_names_followed(report),
        }
    }

    /// The present list with the tiers that were given. A tool in use that became riskier keeps its
    /// approved version, since recording is no approval.
    fn as_listed(&self, report: &ServerReport) -> Roster {
        let in_use = |it: &&ChangedTool| self.references.has(&it.tool) || !it.holders.is_empty();
        let changed = report.changed.iter().filter(in_use);
        let riskier: HashMap<_, _> =
            changed.filter_map(|it| Some((&it.tool, it.rise?.new))).collect();
        // These successors stay out of the roster, or a later run would not see them as renames.
        let unasked = report.renames.iter().filter(|it| it.obstacle == Some(Obstacle::Unasked));
        let unasked: LeafSet = unasked.map(|it| it.to.clone()).collect();
        let tiered = |tool: &RosterTool| {
            let leaf = self.live.leaf(tool);
            let old = report.earlier.get(&leaf);
            let tier = old.and_then(|old| old.tier).or_else(|| self.inherited_tier(tool));
            // Its group is too low for it now, which `doctor` can tell only from the roster.
            let tier = tier.max(
                riskier
                    .get(&leaf)
                    .copied()
                    .filter(|_| self.fleet.store.groups().tier_of(&leaf).is_some()),
            );
            let version = old.filter(|_| riskier.contains_key(&leaf)).unwrap_or(tool);
            let is_awaited =
                unasked.contains(&leaf) && !self.request.choices.tiers.contains_key(&leaf);
            (!is_awaited).then(|| RosterTool { name: tool.name.clone(), tier, ..version.clone() })
        };
        let may_live_on = |it: &&Missing| {
            let is_untiered = |leaf| self.old(leaf).is_none_or(|old| old.tier.is_none());
            report.succession_of(&it.leaf).is_some()
                || it.candidates.iter().any(|it| is_untiered(&it.leaf))
        };
        let gone = report.unsettled().filter(may_live_on).filter_map(|it| self.old(&it.leaf));
        let roster = Roster {
            server: self.live.server.clone(),
            title: self.live.title.clone().or_else(|| self.recorded?.title.clone()),
            source: self.recorded.and_then(|it| it.source.clone()),
            tools: self.live.tools.iter().filter_map(tiered).collect(),
            gone: gone.filter(|old| self.live.tool(&old.name).is_none()).cloned().collect(),
        };
        Roster { source: self.new_source(&roster).or(roster.source.as_ref()).cloned(), ..roster }
    }

    /// The source to record. `None` for the same server in another checkout and, in `reconcile`,
    /// for an unchanged list.
    fn new_source(&self, roster: &Roster) -> Option<&RosterSource> {
        let new = self.live.source.as_ref()?;
        let is_same_server =
            roster.source.as_ref().is_some_and(|old| old.fingerprint == new.fingerprint);
        let is_same_list = self.fleet.store.rosters.get(&roster.server) == Some(roster);
        (!(is_same_server || (is_same_list && self.request.verb == Verb::Reconcile))).then_some(new)
    }

    /// Applies the followed renames to the recorded roster, since pasted text cannot replace it.
    fn with_names_followed(&self, report: &ServerReport) -> Option<Roster> {
        let recorded = self.fleet.store.rosters.get(&report.name)?;
        let mut roster = recorded.clone();
        for succession in report.followed() {
            let Some(old) = self.old(&succession.from) else { continue };
            let name = succession.to.server_and_name().1.to_owned();
            roster.tools.retain(|tool| tool.name != old.name);
            roster.gone.retain(|tool| tool.name != old.name);
            if roster.tool(&name).is_none() {
                roster.tools.extend([RosterTool { name, ..old.clone() }]);
            }
        }
        (roster != *recorded).then_some(roster)
    }

    /// In an onboarded roster, a tool that the user has put into a group since has that tier.
    fn inherited_tier(&self, tool: &RosterTool) -> Option<Tier> {
        let tier = self.fleet.store.groups().tier_of(&self.live.leaf(tool))?;
        self.recorded?.tools.iter().any(|it| it.tier.is_some()).then_some(tier)
    }
}
