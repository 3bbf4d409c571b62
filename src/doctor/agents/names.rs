//! The ids of `tools:` and `disallowedTools`, each judged once however many files list it.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::AT_ONCE;
use super::judge::Judge;
use super::linted::LintedFile;
use super::problem::{self, IdProblem};
use crate::fleet::{Context, Fleet};
use crate::hosts::servers::Servers;
use crate::hosts::spelling::{Coverage, Meaning, Speller, Viewpoint};
use crate::model::codes::tools;
use crate::model::{Finding, Severity, ToolId, ToolSet};

pub fn check(
    context: &Context,
    fleet: &Fleet,
    files: &[LintedFile<'_>],
    least: Severity,
) -> Vec<Finding> {
    let judge = Judge::new(context, fleet);
    let mut alike: HashMap<Viewpoint, Vec<&LintedFile<'_>>> = HashMap::default();
    for linted in files {
        alike.entry(linted.speller.viewpoint()).or_default().push(linted);
    }
    let mut findings = Vec::new();
    for files in alike.values() {
        let mut problems = problems_among(&judge, files);
        problems.retain(|_, problem| problem.severity <= least);
        let of_file = |linted: &&LintedFile<'_>| in_file(context, &judge, &problems, linted);
        // In batches, since the threads' results are held twice while they are joined.
        for batch in files.chunks(AT_ONCE) {
            let found = batch.par_iter().flat_map_iter(of_file);
            findings.par_extend(found.filter(|it| it.severity <= least));
        }
    }
    findings
}

/// `files` have one viewpoint, and there is at least one.
fn problems_among<'a>(
    judge: &Judge<'_>,
    files: &[&'a LintedFile<'_>],
) -> HashMap<&'a str, IdProblem> {
    let lists: HashSet<&ToolSet> = files.iter().filter_map(|it| it.listed()).collect();
    let ids: HashSet<&str> = lists.into_iter().flatten().map(ToolId::as_str).collect();
    let speller = files[0].speller;
    ids.into_par_iter().filter_map(|id| Some((id, judge.granted(speller, id)?))).collect()
}

fn in_file(
    context: &Context,
    judge: &Judge<'_>,
    known: &HashMap<&str, IdProblem>,
    linted: &LintedFile<'_>,
) -> Vec<Finding> {
    let mut problems = Vec::new();
    if linted.listed().into_iter().flatten().any(|id| known.contains_key(id.as_str())) {
        let file = FileContext::of(linted);
        let mut absent = HashSet::default();
        let judged = linted.header.ids().into_iter().filter_map(|id| {
            let problem = known.get(&*id)?;
            // An absent server is named once, however many of its tools are listed.
            let server = problem
                .server
                .as_deref()
                .filter(|server| problem.code == tools::SERVER_ABSENT && **server != *id);
            if server.is_some_and(|server| !absent.insert(server)) {
                return None;
            }
            let problem = file.weigh(&id, problem)?;
            Some((id, problem))
        });
        problems.extend(judged);
    }
    if linted.listed().is_some_and(|ids| ids.iter().any(ToolId::is_rules)) {
        problems.extend(linted.header.rule_names().into_iter().filter_map(|(name, is_denied)| {
            let problem = if is_denied {
                judge.denied(linted.speller, &name)
            } else {
                judge.granted(linted.speller, &name)
            };
            Some((name, problem?))
        }));
    }
    if let Some(key) = linted.owner.quirks.denial_key {
        let denied = linted.header.names_under(key).into_iter();
        problems
            .extend(denied.filter_map(|id| judge.denied(linted.speller, &id).map(|it| (id, it))));
    }
    problem::findings(context, linted, problems)
}

/// The other parts of a file that make a problem with an id milder, or void.
struct FileContext<'a> {
    linted: &'a LintedFile<'a>,
    coverage: Coverage<'a>,
    /// The servers that its header defines.
    own_servers: HashSet<String>,
    /// Its `target:` is Copilot rather than the editor.
    is_for_guests: bool,
}

impl<'a> FileContext<'a> {
    fn of(linted: &'a LintedFile<'a>) -> Self {
        let header = &linted.header;
        let own = linted.readers().flat_map(|reader| Servers::of_agent(reader.host, header));
        let target = header.field("target").and_then(|field| field.scalar());
        Self {
            linted,

            coverage: Coverage::new(linted.speller, header.tools()),
            own_servers: own.map(|server| server.name.to_lowercase()).collect(),
            is_for_guests: target.is_some_and(|target| target == "github-copilot"),
        }
    }

    fn weigh(&self, id: &str, problem: &IdProblem) -> Option<IdProblem> {
        let server = problem.server.as_deref().unwrap_or(id).to_lowercase();
        if self.own_servers.contains(&server) || (self.is_for_guests && self.suits_a_guest(id)) {
            return None;
        }
        let agent = self.linted.agent;
        if agent.path.as_deref().and_then(|path| agent.host.co_owner(path)).is_some() {
            return Some(IdProblem::new(problem.code).harmless());
        }
        let is_unknown =
            [tools::SERVER_ABSENT, tools::UNKNOWN, tools::BARE_TOOL].contains(&problem.code);
        if is_unknown && let Some(leaf) = self.own_leaf_called(id) {
            let bare = IdProblem::new(tools::BARE_TOOL).meaning(std::slice::from_ref(leaf));
            let works = self.linted.speller.meaning(id) == Meaning::Bare;
            return Some(if works { bare.harmless() } else { bare });
        }
        let is_listed = |id: &ToolId| self.linted.listed().is_some_and(|list| list.contains(id));
        let is_redundant = [tools::REMOVED, tools::FOREIGN].contains(&problem.code)
            && !problem.instead.is_empty()
            && problem
                .instead
                .iter()
                .all(|id| is_listed(id) || self.coverage.allows(&id.verbatim()));
        Some(if is_redundant { problem.clone().harmless() } else { problem.clone() })
    }

    /// The listed MCP tool whose bare name is `name`.
    fn own_leaf_called(&self, name: &str) -> Option<&'a ToolId> {
        let mut listed =
            self.linted.listed()?.iter().filter(|id| id.len() > name.len() && id.ends_with(name));
        listed.find(|id| {
            matches!(self.linted.speller.meaning(id), Meaning::McpTool { server, tool } if tool == name && server.written != tool)
        })
    }

    fn suits_a_guest(&self, id: &str) -> bool {
        self.linted.guests.iter().any(|guest| {
            let speller = Speller { host: guest.host, ..self.linted.speller };
            matches!(speller.meaning(id), Meaning::Builtin(_) | Meaning::Everything)
        })
    }
}
