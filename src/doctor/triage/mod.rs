//! Findings grouped by cause and ranked by risk, for `doctor` and for the bare command.

mod exposed;
mod risk;

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::Path;

pub use exposed::{Batch, Exposed, NextStep};
use risk::Risk;

use super::Checkup;
use crate::fleet::{Agent, Context, Fleet, Fleets};
use crate::hosts::Plugin;
use crate::model::{AgentId, Code, Finding, Severity, Stage, codes, grouped, words};

/// Stands for an agent's id, so that the findings of several agents compare as equal.
const SOME_AGENT: &str = "`\0`";

pub struct Triage<'a> {
    pub exposed: Option<Exposed<'a>>,
    /// The most pressing first.
    pub concerns: Vec<Concern<'a>>,
}

/// The findings of one cause.
pub struct Concern<'a> {
    pub severity: Severity,
    pub code: &'static Code,
    pub summary: String,
    /// What mends all of it, if one thing does.
    pub remedy: Option<String>,
    pub cases: Vec<Case<'a>>,
    /// While the store cannot be read, little else that is said about agents can be trusted.
    pub breaks_store: bool,
    risk: Risk,
}

/// A finding, and whose it is.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub finding: &'a Finding,
    pub agent: Option<&'a Agent>,
    pub plugin: Option<&'a Plugin>,
}

impl<'a> Triage<'a> {
    pub fn of(context: &Context, fleets: &'a Fleets, checkup: &'a Checkup) -> Self {
        let owners = Owners::of(fleets);
        let (open, cases): (Vec<_>, Vec<_>) = (checkup.findings.iter())
            .map(|finding| owners.case(finding))
            .partition(|case| case.finding.code == codes::agent::EVERY_TOOL);
        let exposed = Exposed::of(fleets, &open, &cases);
        let down = servers_down(checkup);
        let concern = |cases: Vec<Case<'a>>| {
            let first = cases[0].finding;
            let is_echo = cases.iter().all(|case| is_echo(case.finding, &down));
            Concern {
                severity: first.severity,
                code: first.code,
                summary: summary(&cases),
                remedy: remedy(context, &cases),
                breaks_store: first.is_error() && checkup.stage_of(first) == Some(Stage::Store),
                risk: if is_echo { Risk::Idle } else { Risk::of(first) },
                cases,
            }
        };
        let mut concerns: Vec<_> = by_cause(cases).into_iter().map(concern).collect();
        concerns
            .sort_by_key(|it| (it.severity, !it.breaks_store, it.risk, Reverse(it.cases.len())));
        Self { exposed, concerns }
    }
}

impl Concern<'_> {
    /// Whether it fails the command, or there is something to do about it.
    pub fn is_pressing(&self, context: &Context) -> bool {
        self.risk != Risk::Idle || self.cases[0].finding.fails(context.strict)
    }

    /// Whether all its findings say the same, each of its own agent or file.
    pub fn is_uniform(&self) -> bool {
        is_uniform(&self.cases)
    }
}

impl Case<'_> {
    fn statement(&self) -> String {
        let Finding { message, .. } = self.finding;
        self.finding
            .agent()
            .map_or(message.clone(), |id| message.replacen(&format!("`{id}`"), SOME_AGENT, 1))
    }
}

/// The plugin that a finding is in, or else its file.
#[derive(PartialEq, Eq, Hash)]
enum Home<'a> {
    Plugin(&'a Path),
    File(&'a Path),
}

/// Findings that say the same have one cause. So have those of one plugin or file that share a remedy.
fn by_cause(cases: Vec<Case<'_>>) -> Vec<Vec<Case<'_>>> {
    let kind = |case: &Case<'_>| (case.finding.severity, case.finding.code.id);
    let alike = grouped(cases, |case| (kind(case), case.statement()));
    let causes = grouped(alike.into_iter().enumerate(), |(at, cases)| {
        let home_and_remedy = shared(cases, |case| {
            let Finding { path, remedy, .. } = case.finding;
            let plugin = case.plugin.map(|plugin| Home::Plugin(&plugin.root));
            Some((plugin.or(path.as_deref().map(Home::File))?, remedy))
        });
        // Without these, they stay alone.
        (kind(&cases[0]), home_and_remedy.flatten().ok_or(*at))
    });
    causes.into_iter().map(|parts| parts.into_iter().flat_map(|(_, it)| it).collect()).collect()
}

/// The value that all `cases` have, if they agree.
fn shared<'a, T: PartialEq>(cases: &[Case<'a>], value: impl Fn(&Case<'a>) -> T) -> Option<T> {
    let first = value(cases.first()?);
    cases.iter().all(|case| value(case) == first).then_some(first)
}

fn is_uniform(cases: &[Case<'_>]) -> bool {
    shared(cases, Case::statement).is_some()
}

fn summary(cases: &[Case<'_>]) -> String {
    let agents: HashSet<_> = cases.iter().filter_map(|case| case.finding.agent()).collect();
    if agents.len() > 1 && is_uniform(cases) {
        let each = format!("each of {}", words::count(agents.len(), "agent"));
        cases[0].statement().replacen(SOME_AGENT, &each, 1)
    } else {
        cases[0].finding.message.clone()
    }
}

fn remedy(context: &Context, cases: &[Case<'_>]) -> Option<String> {
    let is_drift = Risk::of(cases[0].finding) == Risk::Drift;
    let assign = || format!("`{}` previews writing intent back", context.verb("assign"));
    shared(cases, |case| &case.finding.remedy).cloned().or_else(|| is_drift.then(assign))
}

/// The servers whose config or probe has a finding of its own.
fn servers_down(checkup: &Checkup) -> HashSet<&str> {
    let is_fault =
        |it: &&Finding| it.severity != Severity::Info && checkup.stage_of(it) == Some(Stage::Mcp);
    checkup.findings.iter().filter(is_fault).filter_map(Finding::name).collect()
}

/// Whether it is only another stage's view of a server that is down.
fn is_echo(finding: &Finding, down: &HashSet<&str>) -> bool {
    finding.code == codes::skill::MCP_DEPENDENCY_FAILED
        || (finding.code == codes::session::SERVER_FAILED
            && finding.name().is_some_and(|it| down.contains(it)))
}

struct Owners<'a> {
    by_path: HashMap<&'a Path, &'a Agent>,
    by_id: HashMap<&'a AgentId, &'a Agent>,
    plugins: HashMap<&'a Path, &'a Plugin>,
}

impl<'a> Owners<'a> {
    fn of(fleets: &'a Fleets) -> Self {
        let agents = || fleets.all().iter().flat_map(Fleet::in_view);
        Self {
            by_path: agents().filter_map(|it| Some((it.path.as_deref()?, it))).collect(),
            by_id: agents().map(|it| (&it.id, it)).collect(),
            plugins: fleets.first().plugins().iter().map(|it| (&*it.root, &**it)).collect(),
        }
    }

    fn case(&self, finding: &'a Finding) -> Case<'a> {
        let path = finding.path.as_deref();
        // Unassigned namesakes share an id, so the file tells more.
        let agent = finding
            .agent()
            .and_then(|id| path.and_then(|it| self.by_path.get(it)).or(self.by_id.get(id)))
            .copied();
        let plugin = match agent {
            Some(agent) => agent.plugin.as_deref(),
            None => path
                .into_iter()
                .flat_map(Path::ancestors)
                .find_map(|it| self.plugins.get(it).copied()),
        };
        Case { finding, agent, plugin }
    }
}
