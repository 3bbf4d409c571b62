//! What each server's differences mean for the store: what is followed, what is not, and why.

use std::collections::HashMap;

use std::collections::BTreeMap;

use super::report::{Altered, Hold, ServerReport, StaleMention, Succession};
use super::{Evidence, References, Source};
use crate::fleet::{Agent, Fleet};
use crate::hosts::access::Access;
use crate::hosts::runtime::ToolName;
use crate::hosts::spelling::store_catalogue;
use crate::mcp::classify::{by_name, classify};
use crate::mcp::compare::{self, Diff, Pair};
use crate::mcp::renames::{self, RenameKind};
use crate::model::{Leaf, LeafSet, Roster, RosterTool, ServerTool, State, Tier, ToolId, Tools};
use crate::ops::edit_intent::Expander;

/// Every server of the store or of the evidence, sorted.
pub fn servers(fleet: &Fleet, references: &References, evidence: &Evidence) -> Vec<ServerReport> {
    let (source, doubtful) = (evidence.source, evidence.doubtful.iter().cloned().collect());
    let observed = || evidence.servers.keys().map(String::as_str);
    let key = |name| references.server_meant(name, observed()).unwrap_or(name);
    let mut named: BTreeMap<&str, Vec<ServerTool>> =
        observed().chain(references.servers()).map(|name| (key(name), Vec::new())).collect();
    // The list that VS Code shows has its built-in tools too.
    for leaf in
        references.leaves().filter(|&it| source == Source::Pasted || !references.is_builtin(it))
    {
        named.entry(key(leaf.server)).or_default().push(leaf);
    }
    let accesses: &Vec<_> = &fleet
        .agents
        .iter()
        .filter(|it| it.readable().is_some())
        .map(|it| (it, fleet.own_access(it)))
        .collect();
    let report = |(name, named): (&str, Vec<ServerTool>)| match evidence.servers.get(name) {
        Some(Ok(live)) => {
            let recorded = fleet.store.rosters.get(name);
            let report =
                Review { fleet, references, source, recorded, live, accesses }.report(&named);
            ServerReport { gone: report.gone.without(&doubtful), ..report }
        }
        Some(Err(state)) => ServerReport::blank(name, *state),
        None => ServerReport::blank(name, State::Unknown),
    };
    named.into_iter().map(report).collect()
}

/// One server that was listed.
struct Review<'a> {
    fleet: &'a Fleet,
    references: &'a References<'a>,
    source: Source,
    recorded: Option<&'a Roster>,
    live: &'a Roster,
    accesses: &'a [(&'a Agent, Access<'a>)],
}

impl Review<'_> {
    fn report(&self, named: &[ServerTool]) -> ServerReport {
        let Diff { new, gone, pairs } = self.diff(named);
        let renames = pairs.iter().map(|pair| self.succession(pair)).collect();
        let mut report = ServerReport {
            new,
            gone,
            renames,
            in_store: !named.is_empty() || self.recorded.is_some(),
            ..ServerReport::blank(&self.live.server, State::Available)
        };
        report.mentions = self.stale_mentions(&report);
        if self.source == Source::Listed {
            let earlier = self.earlier_versions(&report);
            let versions = self
                .live
                .tools
                .iter()
                .filter_map(|new| Some((earlier.get(&self.live.leaf(new))?, new)));
            report.changed = versions.filter_map(|(old, new)| self.altered(old, new)).collect();
            report.changed.sort_by(|a, b| a.tool.cmp(&b.tool));
            report.to_record = Some(self.to_record(&report, &earlier));
        } else {
            report.to_record = self.recased(&report);
        }
        report
    }

    /// A text is no roster, but the recorded one must follow the corrections of letter case.
    fn recased(&self, report: &ServerReport) -> Option<Roster> {
        let followed = report.renames.iter().filter(|it| it.hold.is_none());
        let names = followed
            .filter_map(|it| Some((it.from.server_tool()?.tool, it.to.server_tool()?.tool)));
        let names: HashMap<&str, &str> = names.collect();
        let roster = self.recorded.filter(|_| !names.is_empty())?;
        let recase = |tool: &RosterTool| {
            let name = names.get(&*tool.name).copied().unwrap_or(&tool.name);
            RosterTool { name: name.to_owned(), ..tool.clone() }
        };
        Some(Roster { tools: roster.tools.iter().map(recase).collect(), ..roster.clone() })
    }

    fn diff(&self, named: &[ServerTool]) -> Diff {
        let Some(recorded) = self.recorded.filter(|_| self.source == Source::Pasted) else {
            return compare::diff(self.recorded, named, self.live);
        };
        // That a text omits a tool which the store does not use says nothing.
        let names = recorded.tools.iter().map(|tool| &*tool.name);
        let shown = names.filter(|name| self.live.tool(name).is_some());
        compare::diff(Some(&Roster::named(&recorded.server, shown)), named, self.live)
    }

    fn succession(&self, pair: &Pair) -> Succession {
        let (from, to) = (pair.from.clone(), pair.to.clone());
        let in_use =
            self.references.has(&from) || self.fleet.agents.iter().any(|it| self.lists(it, &from));
        Succession { from, to, kind: pair.kind, sure: pair.sure, hold: self.hold(pair), in_use }
    }

    fn hold(&self, pair: &Pair) -> Option<Hold> {
        if pair.kind == RenameKind::Merge {
            Some(Hold::Merge)
        } else if !pair.sure {
            Some(Hold::Unsure)
        } else if self.source == Source::Pasted && pair.kind != RenameKind::Case {
            Some(Hold::Pasted)
        } else if let Some((old, new)) = self.rise(pair) {
            Some(Hold::HigherTier { old, new })
        } else if pair.existed {
            Some(Hold::Existed)
        } else {
            let loses_denial =
                |it: &&Agent| self.denies(it, &pair.from) && !self.denies(it, &pair.to);
            self.fleet.agents.iter().find(loses_denial).map(|agent| Hold::Denied(agent.id.clone()))
        }
    }

    /// The tiers of the old name and of the new one, if that is higher.
    fn rise(&self, Pair { from, to, kind, .. }: &Pair) -> Option<(Tier, Tier)> {
        let tool = self.live.tool(to.server_tool()?.tool)?;
        let judged = match self.source {
            Source::Listed => Some(classify(&self.live.server, tool).tier),
            Source::Pasted => by_name(&tool.name),
        };
        let new = judged.max(self.fleet.store.groups().tier_of(to))?;
        let old = self.given_tier(from).or_else(|| {
            // Letter case hides nothing from whoever granted the tool by name.
            (*kind != RenameKind::Case).then(|| self.former_tier(from).unwrap_or(Tier::Read))
        })?;
        (new > old).then_some((old, new))
    }

    /// The lowest tier of the groups that hold `leaf`, or else the one that was recorded.
    fn given_tier(&self, leaf: &Leaf) -> Option<Tier> {
        let groups = self.fleet.store.groups();
        let holding = groups.assignable().filter(|group| {
            group.tier().is_some()
                && groups.tools_of(&group.name).is_some_and(|it| it.contains(leaf))
        });
        holding.filter_map(|group| group.tier()).min().or_else(|| self.old(leaf)?.tier)
    }

    fn former_tier(&self, leaf: &Leaf) -> Option<Tier> {
        let judged = self.old(leaf).map(|tool| classify(&self.live.server, tool).tier);
        judged.or_else(|| by_name(leaf.server_tool()?.tool))
    }

    fn old(&self, leaf: &Leaf) -> Option<&RosterTool> {
        self.recorded?.tool(leaf.server_tool()?.tool)
    }

    /// Each listed tool as it was recorded, under this name or one whose rename is followed.
    fn earlier_versions(&self, report: &ServerReport) -> HashMap<Leaf, &RosterTool> {
        let followed = report.renames.iter().filter(|it| it.hold.is_none());
        let renamed = followed.rev().filter_map(|it| Some((it.to.clone(), self.old(&it.from)?)));
        let leaves = self.live.tools.iter().map(|tool| self.live.leaf(tool));
        renamed.chain(leaves.filter_map(|leaf| self.old(&leaf).map(|old| (leaf, old)))).collect()
    }

    fn altered(&self, old: &RosterTool, new: &RosterTool) -> Option<Altered> {
        let parts = Some(renames::changes(old, new)).filter(|parts| !parts.is_empty())?;
        let [before, now] = [old, new].map(|tool| classify(&self.live.server, tool).tier);
        let leaf = self.live.leaf(old);
        let given = self.given_tier(&leaf).unwrap_or(before);
        let holders = self.accesses.iter().filter(|(_, access)| access.permits(&leaf));
        Some(Altered {
            tool: self.live.leaf(new),
            parts,
            rise: (now > before && now > given).then_some((given, now)),
            holders: holders.map(|(agent, _)| agent.id.clone()).collect(),
        })
    }

    /// The present list with the tiers that were given. The old side of a rename that waits for
    /// the user stays in it, since without its description the next run could not match it.
    /// So does the approved version of a tool in use that became riskier: recording is no approval.
    fn to_record(&self, report: &ServerReport, earlier: &HashMap<Leaf, &RosterTool>) -> Roster {
        let in_use = |it: &&Altered| self.references.has(&it.tool) || !it.holders.is_empty();
        let riskier = report.changed.iter().filter(|it| it.rise.is_some()).filter(in_use);
        let riskier: LeafSet = riskier.map(|it| it.tool.clone()).collect();
        let tiered = |tool: &RosterTool| {
            let old = earlier.get(&self.live.leaf(tool)).copied();
            let tier = old.and_then(|old| old.tier).or_else(|| self.inherited_tier(tool));
            let version = old.filter(|_| riskier.contains(&self.live.leaf(tool))).unwrap_or(tool);
            RosterTool { name: tool.name.clone(), tier, ..version.clone() }
        };
        let waiting = report.renames.iter().filter(|it| it.hold.is_some() && it.in_use);
        let waiting = waiting.filter_map(|it| self.old(&it.from));
        let waiting = waiting.filter(|old| self.live.tool(&old.name).is_none()).cloned();
        let mut tools: Vec<_> = self.live.tools.iter().map(tiered).chain(waiting).collect();
        tools.sort_by(|a, b| a.name.cmp(&b.name));
        tools.dedup_by(|a, b| a.name == b.name);
        let title = self.live.title.clone().or_else(|| self.recorded?.title.clone());
        let source = self.recorded.and_then(|it| it.source.clone());
        let roster =
            Roster { server: self.live.server.clone(), title, source, tools: tools.into() };
        // The same list from another source is no change.
        if Some(&roster) == self.recorded || self.live.source.is_none() {
            return roster;
        }
        Roster { source: self.live.source.clone(), ..roster }
    }

    /// In an onboarded roster, a tool that the user has put into a group since has that tier.
    fn inherited_tier(&self, tool: &RosterTool) -> Option<Tier> {
        let tier = self.fleet.store.groups().tier_of(&self.live.leaf(tool))?;
        self.recorded?.tools.iter().any(|it| it.tier.is_some()).then_some(tier)
    }

    fn stale_mentions(&self, report: &ServerReport) -> Vec<StaleMention> {
        let mut stale = Vec::new();
        for agent in &self.fleet.agents {
            let (Some(file), Some(path)) = (agent.readable(), &agent.path) else { continue };
            for mention in &file.mentions {
                let Some(leaf) = self.lost(agent, &mention.tool, report) else { continue };
                let rename = report.renames.iter().find(|it| it.from == leaf && it.sure);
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
        let entry = self.expander(agent).entry(mention);
        let mut missing = report.gone.iter().chain(report.renames.iter().map(|it| &it.from));
        let Some(leaf) = entry.server_tool() else {
            let is_meant =
                |leaf: &&Leaf| leaf.server_and_name().1 == &**mention && self.lists(agent, leaf);
            return missing
                .find(is_meant)
                .filter(|_| store_catalogue().get(mention).is_none())
                .cloned();
        };
        let is_unlisted = self.source == Source::Listed
            && leaf.server == self.live.server
            && !self.references.is_builtin(leaf)
            && self.live.tool(leaf.tool).is_none();
        (is_unlisted || missing.any(|it| *it == entry)).then_some(entry)
    }

    /// Whether the agent's file or baseline names `leaf` itself.
    fn lists(&self, agent: &Agent, leaf: &Leaf) -> bool {
        let ids = self.expander(agent).speller.spell(leaf);
        let lists = agent.tools().into_iter().chain(agent.saved());
        lists.filter_map(Tools::listed).any(|list| ids.iter().any(|id| list.contains(id)))
    }

    fn denies(&self, agent: &Agent, leaf: &Leaf) -> bool {
        agent.denials().iter().any(|id| agent.speller().denies(id, leaf))
    }

    fn expander<'t>(&'t self, agent: &'t Agent) -> Expander<'t> {
        Expander { groups: self.fleet.store.groups(), speller: agent.speller() }
    }
}
