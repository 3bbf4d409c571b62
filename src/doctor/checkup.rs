//! Runs every stage on everything, for `doctor`.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::capabilities::{self, Capabilities};
use super::{Drift, StageOutcome, WriteTarget, agents, catalog, intent, mcp, sessions, store};
use crate::fleet::{Context, Fleet, Fleets, Probes};
use crate::hosts::Server;
use crate::model::{Finding, Severity, Stage, State, codes};

/// The states and findings of the stages.
pub struct Checkup {
    pub stages: Vec<StageResult>,
    /// In their stable order.
    pub findings: Vec<Finding>,
    found_by: HashMap<FindingKey, Stage>,
}

/// A finding's code, the hash of its path, and its line.
type FindingKey = (&'static str, Option<u64>, Option<usize>);

#[derive(Clone, Copy, Serialize)]
pub struct StageResult {
    #[serde(rename = "name")]
    pub stage: Stage,
    pub state: State,
    /// It found no error and no warning.
    #[serde(skip)]
    pub is_clean: bool,
}

/// What the hosts load, as the `capabilities` and `mcp` stages came across it.
pub struct Inventory {
    pub capabilities: Capabilities,
    pub servers: Vec<Server>,
    pub probes: Probes,
}

impl Checkup {
    pub fn of(fleets: &Fleets) -> (Self, Inventory) {
        let each = |examine: fn(&Context, &Fleet) -> StageOutcome| {
            StageOutcome::of_all(fleets.all().iter().map(|fleet| examine(fleet.context(), fleet)))
        };
        let all_but_agents = || {
            let (mut outcomes, inventory) = Inventory::take(fleets);
            outcomes.extend([
                (Stage::Store, each(store::examine)),
                (Stage::Intent, each(intent_and_drift)),
                (Stage::Sessions, sessions::examine(fleets.first().context(), fleets.first())),
                (Stage::Catalog, each(|context, _| catalog::examine(context))),
            ]);
            (outcomes, inventory)
        };
        let ((mut outcomes, inventory), of_agents) =
            rayon::join(all_but_agents, || each(agents::examine));
        outcomes.push((Stage::Agents, of_agents));
        (Self::gather(Vec::new(), outcomes), inventory)
    }

    /// Only the `capabilities` and `mcp` stages.
    pub fn of_capabilities(fleets: &Fleets) -> (Self, Inventory) {
        let (outcomes, inventory) = Inventory::take(fleets);
        (Self::gather(Vec::new(), outcomes), inventory)
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// The first stage that came across `finding`, if any did.
    pub fn stage_of(&self, finding: &Finding) -> Option<Stage> {
        self.found_by.get(&key_of(finding)).copied()
    }

    pub(super) fn gather(
        mut findings: Vec<Finding>,
        mut outcomes: Vec<(Stage, StageOutcome)>,
    ) -> Self {
        outcomes.sort_by_key(|(stage, _)| *stage);
        let stages = outcomes
            .iter()
            .map(|(stage, it)| StageResult::of(*stage, it.state, &it.findings))
            .collect();
        let mut found_by = HashMap::default();
        for (stage, outcome) in outcomes {
            for finding in &outcome.findings {
                found_by.entry(key_of(finding)).or_insert(stage);
            }
            findings.extend(outcome.findings);
        }
        dedup_settings_faults(&mut findings);
        dedup_skill_faults(&mut findings);
        Finding::sort(&mut findings);
        Self { stages, findings, found_by }
    }
}

impl StageResult {
    pub fn of(stage: Stage, state: State, findings: &[Finding]) -> Self {
        Self { stage, state, is_clean: findings.iter().all(|it| it.severity == Severity::Info) }
    }
}

impl Inventory {
    fn take(fleets: &Fleets) -> (Vec<(Stage, StageOutcome)>, Self) {
        let (context, fleet) = (fleets.first().context(), fleets.first());
        let (mut of_capabilities, capabilities) = capabilities::examine(context, fleet);
        let (of_servers, probes) = mcp::examine(fleets);
        of_capabilities.findings.extend(capabilities::failed_dependencies(
            fleet,
            &capabilities.assets,
            &probes,
        ));
        let outcomes = vec![(Stage::Capabilities, of_capabilities), (Stage::Mcp, of_servers)];
        (outcomes, Self { capabilities, servers: mcp::entries(fleet), probes })
    }
}

fn key_of(finding: &Finding) -> FindingKey {
    let hash = finding.path.as_ref().map(|path| FixedState::default().hash_one(path));
    (finding.code.id, hash, finding.line)
}

/// Hooks, servers and plugins are read from one settings file. Keeps one finding for a fault in it.
pub(super) fn dedup_settings_faults(findings: &mut Vec<Finding>) {
    let fault = |it: &Finding| (it.path.clone(), it.line, it.message.clone());
    let malformed = findings.iter().filter(|it| it.code == codes::hook::MALFORMED_SETTINGS);
    let reported: HashSet<_> = malformed.map(fault).collect();
    let duplicates = [codes::config::LOAD_FAILED, codes::plugin::STATE_READ_FAILED];
    findings.retain(|it| !(duplicates.contains(&it.code) && reported.contains(&fault(it))));
}

/// A subagent may be a skill too. Where both stages have seen a fault, the agent's finding stays.
fn dedup_skill_faults(findings: &mut Vec<Finding>) {
    use codes::{header, skill};
    let is_of_skill = |it: &Finding| it.code.subsystem == skill::SHADOWED.subsystem;
    let skills: HashSet<_> =
        findings.iter().filter(|it| is_of_skill(it)).map(|it| &it.path).collect();
    let of_agents = findings.iter().filter(|it| it.agent().is_some() && skills.contains(&it.path));
    let of_agents: Vec<_> = of_agents.cloned().collect();
    let repeats = |duplicate: &Finding, reported: &Finding| {
        if duplicate.code == skill::SHADOWED {
            reported.code == header::SHADOWED
        } else if duplicate.code == skill::MISSING_DESCRIPTION {
            // A header that does not parse is the cause of both.
            reported.is_error() && reported.line == duplicate.line
        } else {
            // Both start with the entry, and an agent's finding may show a pattern after it.
            let entry = |it: &Finding| it.message.split(['`', '(']).nth(1).map(str::to_owned);
            duplicate.code.id.starts_with("skill.tool_reference")
                && entry(duplicate) == entry(reported)
        }
    };
    findings.retain(|it| {
        !is_of_skill(it)
            || !of_agents.iter().any(|reported| reported.path == it.path && repeats(it, reported))
    });
}

fn intent_and_drift(context: &Context, fleet: &Fleet) -> StageOutcome {
    let targets = WriteTarget::of_assigned(fleet.in_view());
    let mut outcome = intent::check(fleet, &targets);
    if targets.is_empty() && fleet.store.assignments.findings.iter().any(Finding::is_error) {
        outcome.state = State::CollectionFailed;
    }
    for WriteTarget { agent, .. } in targets {
        let drift = Drift::of(fleet, agent).map(|drift| drift.finding(agent));
        outcome.findings.extend(drift.map(|it| it.with_remedy(context.assign_or_adopt(&agent.id))));
        outcome.findings.extend(agent.baseline.fault().cloned().map(Finding::demoted));
    }
    let agents: Vec<_> = fleet.in_view().collect();
    outcome.findings.extend(super::News::of(fleet, &agents).findings);
    outcome.findings.extend(super::blocked_clones(fleet, &agents));
    outcome
}
