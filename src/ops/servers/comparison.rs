//! What each server's differences mean for the store: what is followed, what is not, and why.

use std::collections::{BTreeMap, HashMap};

use super::report::{Candidate, ChangedTool, Missing, Obstacle, Rise, ServerReport, Succession};
use super::{EvidenceKind, Fate, References, Request};
use crate::fleet::{Agent, Fleet};
use crate::hosts::access::Access;
use crate::hosts::runtime::ToolName;
use crate::mcp::classify::{by_name, classify};
use crate::mcp::compare::{self, Pair, RosterDiff};
use crate::mcp::renames::{self, RenameKind};
use crate::model::{Leaf, LeafSet, Roster, RosterTool, ServerTool, State, Tier, Tools};

/// Every server of the store or of the evidence, sorted.
pub fn servers(fleet: &Fleet, references: &References, request: &Request<'_>) -> Vec<ServerReport> {
    let evidence = request.evidence;
    let (source, ambiguous) = (evidence.source, evidence.ambiguous.iter().cloned().collect());
    let observed = || evidence.servers.keys().map(String::as_str);
    let key = |name| references.server_meant(name, observed()).unwrap_or(name);
    let mut named: BTreeMap<&str, Vec<ServerTool>> =
        observed().chain(references.servers()).map(|name| (key(name), Vec::new())).collect();
    // The list that VS Code shows has its built-in tools too.
    for leaf in references
        .leaves()
        .filter(|&it| source == EvidenceKind::Pasted || !references.is_builtin(it))
    {
        named.entry(key(leaf.server)).or_default().push(leaf);
    }
    named.retain(|name, _| !evidence.ignores_others || evidence.servers.contains_key(*name));
    let accesses: &Vec<_> = &fleet
        .agents
        .iter()
        .filter(|it| it.readable().is_some())
        .map(|it| (it, fleet.own_access(it)))
        .collect();
    let report = |(name, named): (&str, Vec<ServerTool>)| match evidence.servers.get(name) {
        Some(Ok(live)) => {
            let recorded = fleet.store.rosters.get(name).map(Roster::with_gone);
            let recorded = recorded.as_ref();
            Comparison { fleet, references, request, recorded, live, accesses }
                .report(&named, &ambiguous)
        }
        Some(Err(state)) => ServerReport::blank(name, *state),
        None => ServerReport::blank(name, State::Unknown),
    };
    named.into_iter().map(report).collect()
}

/// One server that was listed.
pub(super) struct Comparison<'a> {
    pub fleet: &'a Fleet,
    pub references: &'a References<'a>,
    pub request: &'a Request<'a>,
    /// With the tools that were gone already.
    pub recorded: Option<&'a Roster>,
    pub live: &'a Roster,
    accesses: &'a [(&'a Agent, Access<'a>)],
}

impl Comparison<'_> {
    pub fn source(&self) -> EvidenceKind {
        self.request.evidence.source
    }

    fn report(&self, named: &[ServerTool], ambiguous: &LeafSet) -> ServerReport {
        let RosterDiff { new, gone, pairs, candidates } = self.diff(named);
        let gone = gone.without(ambiguous);
        let lost: LeafSet =
            gone.iter().chain(pairs.iter().map(|pair| &pair.from)).cloned().collect();
        let pairs: HashMap<_, _> = pairs.iter().map(|pair| (&pair.from, pair)).collect();
        let mut report = ServerReport {
            in_store: !named.is_empty() || self.recorded.is_some(),
            is_first: self.recorded.is_none(),
            listed: self.live.tools.len(),
            ..ServerReport::blank(&self.live.server, State::Available)
        };
        for leaf in &lost {
            let pair = pairs.get(leaf).copied();
            let missing = self.missing(leaf, pair, candidates.get(leaf.server_and_name().1));
            report.renames.extend(self.succession(&missing, pair));
            report.missing.push(missing);
        }
        let successors = report.followed().filter(|it| it.kind != RenameKind::Merge);
        report.new = new.without(&successors.map(|it| it.to.clone()).collect());
        report.gone = gone.without(&report.followed().map(|it| it.from.clone()).collect());
        report.mentions = self.stale_mentions(&report);
        if self.source() == EvidenceKind::Listed {
            report.earlier = self.earlier_versions(&report);
            let altered = |new| self.altered(report.earlier.get(&self.live.leaf(new))?, new);
            report.changed = self.live.tools.iter().filter_map(altered).collect();
        }
        report.to_record = self.to_record(&report);
        report
    }

    fn diff(&self, named: &[ServerTool]) -> RosterDiff {
        let Some(recorded) = self.recorded.filter(|_| self.source() == EvidenceKind::Pasted) else {
            return compare::diff(self.recorded, named, self.live);
        };
        // Pasted text may be partial, so a tool that it omits is gone only if the store names it.
        let names = recorded.tools.iter().map(|tool| &*tool.name);
        let shown = names.filter(|name| self.live.tool(name).is_some());
        compare::diff(Some(&Roster::named(&recorded.server, shown)), named, self.live)
    }

    fn missing(&self, leaf: &Leaf, pair: Option<&Pair>, ranked: Option<&Vec<String>>) -> Missing {
        const MOST_CANDIDATES: usize = 3;
        let proposed = pair.map(|pair| pair.to.server_and_name().1);
        let others =
            ranked.into_iter().flatten().map(String::as_str).filter(|it| Some(*it) != proposed);
        let candidate = |name| {
            let tool = self.live.tool(name)?;
            let to = self.live.leaf(tool);
            let rise = self.rise(leaf, &to);
            Some(Candidate { leaf: to, description: tool.description.clone(), rise })
        };
        Missing {
            leaf: leaf.clone(),
            description: self.old(leaf).map(|tool| tool.description.clone()).unwrap_or_default(),
            in_use: self.references.has(leaf)
                || self.fleet.agents.iter().any(|it| self.lists(it, leaf)),
            candidates: proposed
                .into_iter()
                .chain(others)
                .filter_map(candidate)
                .take(MOST_CANDIDATES)
                .collect(),
            is_dropped: self.request.choices.fates.get(leaf) == Some(&Fate::Drop),
        }
    }

    /// The successor that the user has named, or else the proposed one.
    fn succession(&self, missing: &Missing, pair: Option<&Pair>) -> Option<Succession> {
        let (from, in_use) = (missing.leaf.clone(), missing.in_use);
        let (to, obstacle) = match self.request.choices.fates.get(&from) {
            Some(Fate::Drop) => return None,
            Some(Fate::Follow(to)) => (to, None),
            fate => {
                let is_asked = fate.is_none() && (self.request.follows_sure() || !in_use);
                (&pair?.to, self.obstacle(pair?).or((!is_asked).then_some(Obstacle::Unasked)))
            }
        };
        let (kind, sure) = pair
            .filter(|it| it.to == *to)
            .map_or((RenameKind::Rename, false), |it| (it.kind, it.sure));
        Some(Succession {
            rise: self.rise(&from, to),
            from,
            to: to.clone(),
            kind,
            sure,
            obstacle,
            in_use,
        })
    }

    fn obstacle(&self, pair: &Pair) -> Option<Obstacle> {
        let loses_denial = |it: &&Agent| self.denies(it, &pair.from) && !self.denies(it, &pair.to);
        if let Some(agent) = self.fleet.agents.iter().find(loses_denial) {
            Some(Obstacle::Denied(agent.id.clone()))
        } else if pair.kind == RenameKind::Merge {
            Some(Obstacle::Merge)
        } else if !pair.sure {
            Some(Obstacle::Unsure)
        } else if self.source() == EvidenceKind::Pasted && pair.kind != RenameKind::Case {
            Some(Obstacle::Pasted)
        } else if let Some(rise) = self.rise(&pair.from, &pair.to) {
            Some(Obstacle::HigherTier(rise))
        } else {
            pair.existed.then_some(Obstacle::Existed)
        }
    }

    /// The tiers of the old name and of the new one, if that is higher.
    fn rise(&self, from: &Leaf, to: &Leaf) -> Option<Rise> {
        let tool = self.live.tool(to.server_tool()?.tool)?;
        let judged = match self.source() {
            EvidenceKind::Listed => Some(classify(&self.live.server, tool).tier),
            EvidenceKind::Pasted => by_name(&tool.name),
        };
        let new = judged.max(self.fleet.store.groups().tier_of(to))?;
        let old = self.given_tier(from).or_else(|| {
            // A change of letter case alone is never a rise.
            (from.to_lowercase() != to.to_lowercase())
                .then(|| self.former_tier(from).unwrap_or(Tier::Read))
        })?;
        (new > old).then_some(Rise { old, new })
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

    pub fn old(&self, leaf: &Leaf) -> Option<&RosterTool> {
        self.recorded?.tool(leaf.server_tool()?.tool)
    }

    fn earlier_versions(&self, report: &ServerReport) -> HashMap<Leaf, RosterTool> {
        let leaves = self.live.tools.iter().map(|tool| self.live.leaf(tool));
        let mut earlier: HashMap<_, _> =
            leaves.filter_map(|leaf| self.old(&leaf).map(|old| (leaf, old.clone()))).collect();
        for Succession { from, to, rise, .. } in report.followed() {
            let (Some(old), Some(new)) = (self.old(from), self.live.tool(to.server_and_name().1))
            else {
                continue;
            };
            // Naming a successor accepts its current version. A higher tier is still recorded,
            // since ceilings depend on it.
            let version = if self.request.choices.fates.contains_key(from) { new } else { old };
            let tier = old.tier.map(|tier| rise.map_or(tier, |rise| rise.new.max(tier)));
            let entry = earlier.entry(to.clone()).or_insert_with(|| version.clone());
            entry.tier = self.old(to).and_then(|own| own.tier).or(entry.tier.max(tier));
        }
        earlier
    }

    fn altered(&self, old: &RosterTool, new: &RosterTool) -> Option<ChangedTool> {
        let parts = Some(renames::changes(old, new)).filter(|parts| !parts.is_empty())?;
        let [before, now] = [old, new].map(|tool| classify(&self.live.server, tool).tier);
        let leaf = self.live.leaf(old);
        let given = self.given_tier(&leaf).unwrap_or(before);
        let is_chosen = self.request.choices.tiers.contains_key(&self.live.leaf(new));
        let holders = self.accesses.iter().filter(|(_, access)| access.permits(&leaf));
        Some(ChangedTool {
            tool: self.live.leaf(new),
            parts,
            rise: (now > before && now > given && !is_chosen)
                .then_some(Rise { old: given, new: now }),
            holders: holders.map(|(agent, _)| agent.id.clone()).collect(),
        })
    }

    /// Whether the agent's file or baseline names `leaf` itself.
    pub fn lists(&self, agent: &Agent, leaf: &Leaf) -> bool {
        let ids = agent.speller().spell(leaf);
        let lists = agent.tools().into_iter().chain(agent.saved());
        lists.filter_map(Tools::listed).any(|list| ids.iter().any(|id| list.contains(id)))
    }

    fn denies(&self, agent: &Agent, leaf: &Leaf) -> bool {
        agent.denials().iter().any(|id| agent.speller().denies(id, leaf))
    }
}
