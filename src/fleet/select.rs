//! From the names on a command line to agents.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::file::FileIdentity;
use super::resolve::natural_id;
use super::{Agent, AgentKey, Context, Fleet};
use crate::hosts::Scope;
use crate::hosts::access::fits;
use crate::model::{AgentId, Failure, Finding, codes, words};

/// How a fleet must treat a command-line name that the other store may also match.
#[derive(Clone)]
pub(super) enum Route {
    Elsewhere,
    Ambiguous(Finding),
}

/// The agents that a command works on.
pub struct Selection<'a> {
    pub agents: Vec<&'a Agent>,
    /// The user asked for these very agents, so skipping one would be a failure.
    pub named: bool,
    /// Names that led to no agent, or to several.
    pub findings: Vec<Finding>,
}

/// Why a name led to no agent.
pub enum NotFound {
    Unknown(Finding),
    Ambiguous(Finding),
}

impl From<NotFound> for Finding {
    fn from((NotFound::Unknown(finding) | NotFound::Ambiguous(finding)): NotFound) -> Self {
        finding
    }
}

impl From<NotFound> for Failure {
    fn from(cause: NotFound) -> Self {
        Finding::from(cause).into()
    }
}

impl Fleet {
    /// The agents that `names` mean or, without names, all that `by_default` accepts. A pattern
    /// stands for those of the latter whose id fits it.
    pub fn select(&self, names: &[String], by_default: impl Fn(&Agent) -> bool) -> Selection<'_> {
        if names.is_empty() {
            let agents = self.in_view().filter(|agent| by_default(agent)).collect();
            return Selection { agents, named: false, findings: Vec::new() };
        }
        let index = Index::new(self);
        let mut selection = Selection { agents: Vec::new(), named: false, findings: Vec::new() };
        for name in names.iter().filter(|name| self.has_name(name)) {
            match index.find(name) {
                Ok(agent) => {
                    selection.agents.push(agent);
                    selection.named = true;
                }
                Err(NotFound::Unknown(_)) if self.matching(name).next().is_some() => {
                    selection.agents.extend(self.matching(name).filter(|agent| by_default(agent)));
                }
                Err(cause) => {
                    selection.findings.push(cause.into());
                    selection.named = true;
                }
            }
        }
        let mut seen = HashSet::new();
        selection.agents.retain(|&agent| seen.insert(std::ptr::from_ref(agent)));
        selection
    }

    /// The agent that `name` means, or all that it fits as a pattern.
    pub fn select_one(&self, name: &str) -> Result<Selection<'_>, Failure> {
        let selection = self.select(&[name.to_owned()], |_| true);
        if selection.findings.is_empty() { Ok(selection) } else { Err(selection.findings.into()) }
    }

    /// Whether this name of the command line is for this fleet, and not only for the other.
    pub(super) fn has_name(&self, name: &str) -> bool {
        !matches!(self.routes.get(name), Some(Route::Elsewhere))
    }

    pub(super) fn matching(&self, pattern: &str) -> impl Iterator<Item = &Agent> {
        self.in_view().filter(move |agent| is_pattern(pattern) && fits_id(pattern, &agent.id))
    }

    /// The one agent with this id, path, id within its plugin, `name:`, or name in a host.
    pub fn find(&self, name: &str) -> Result<&Agent, NotFound> {
        Index::new(self).find(name)
    }

    /// What leads to `agent` on a later command line: its id or, failing that, a path that serves
    /// in any folder.
    pub fn name_of(&self, agent: &Agent) -> String {
        self.namer()(agent)
    }

    /// [`Self::name_of`] for many agents.
    pub fn namer(&self) -> impl Fn(&Agent) -> String {
        let index = LazyCell::new(|| Index::new(self));
        move |agent| {
            // A later command repeats `--agents-dir`.
            let is_found = agent.assignment.is_some()
                || agent.scope != Scope::Elsewhere
                || self.context().agents_dir.is_some();
            let is_unique = index.find(&agent.id).is_ok_and(|it| std::ptr::eq(it, agent));
            match &agent.path {
                Some(path) if !(is_found && is_unique) => self.context().machine.portable(path),
                _ => self.context().name_for(&agent.id),
            }
        }
    }
}

impl<'a> Selection<'a> {
    /// Leaves out the agents that `names` mean. An id stands for all that share it.
    pub fn without(mut self, fleet: &'a Fleet, names: &[String]) -> Self {
        let is_id = |name: &&String| self.agents.iter().any(|agent| *agent.id == ***name);
        let (ids, others): (Vec<&String>, Vec<_>) = names.iter().partition(is_id);
        let others = Vec::from_iter(others.into_iter().cloned());
        let others = fleet.select(&others, |_| !others.is_empty());
        self.findings.extend(others.findings);
        self.agents.retain(|agent| {
            !ids.iter().any(|id| *agent.id == ***id)
                && !others.agents.iter().any(|other| std::ptr::eq(*other, *agent))
        });
        self
    }
}

/// The ways to name an agent.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    AssignedId(&'a str),
    Path(&'a Path),
    File(&'a FileIdentity),
    Id(&'a str),
    NaturalId(AgentId),
    FoldedId(String),
    HeaderName(String),
}

struct Index<'a> {
    fleet: &'a Fleet,
    positions: HashMap<Key<'a>, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn new(fleet: &'a Fleet) -> Self {
        let mut positions: HashMap<_, Vec<_>> = HashMap::new();
        for (at, agent) in fleet.agents.iter().enumerate().filter(|(_, agent)| agent.in_view) {
            let keys = [
                agent.assignment.as_ref().map(|_| Key::AssignedId(&agent.id)),
                agent.path.as_deref().map(Key::Path),
                agent.file.identity().map(Key::File),
                Some(Key::Id(&agent.id)),
                agent.id.split_once(':').map(|(_, within_plugin)| Key::Id(within_plugin)),
                agent.found().map(|found| Key::NaturalId(natural_id(&found))),
                Some(Key::FoldedId(agent.id.folded())),
                agent.file.editable().and_then(|file| file.header.name()).map(Key::HeaderName),
            ];
            keys.into_iter().flatten().for_each(|key| positions.entry(key).or_default().push(at));
        }
        Self { fleet, positions }
    }

    fn find(&self, name: &str) -> Result<&'a Agent, NotFound> {
        let context = self.fleet.context();
        if let Some(Route::Ambiguous(fault)) = self.fleet.routes.get(name) {
            return Err(NotFound::Ambiguous(fault.clone()));
        }
        let path = as_path(context, name);
        let identity =
            path.as_deref().and_then(|path| self.fleet.snapshot.file(path)?.state.identity());
        let surest_first = [
            Some(Key::AssignedId(name)),
            path.as_deref().map(Key::Path),
            identity.map(Key::File),
            Some(Key::Id(name)),
            Some(Key::NaturalId(name.into())),
            Some(Key::FoldedId(name.to_lowercase())),
            Some(Key::HeaderName(name.to_owned())),
        ];
        let fitting = surest_first.iter().flatten().find_map(|key| self.positions.get(key));
        let mut agents: Vec<_> = match fitting {
            Some(fitting) => fitting.iter().map(|&at| &self.fleet.agents[at]).collect(),
            None if is_pattern(name) => Vec::new(),
            // This reads every header as each host does, so it comes last.
            None => self
                .fleet
                .in_view()
                .filter(|it| it.host_names().iter().any(|own| own == name))
                .collect(),
        };
        if let ([agent], None) = (&agents[..], &path) {
            // An id that tells it from its namesake in this checkout leaves no doubt.
            let is_meant =
                |twin: &PathBuf| *agent.id != *name || *agent.host.quirks().stem(twin) == *name;
            let twin = self.fleet.snapshot.twin_of(agent).filter(is_meant);
            agents.extend(twin.and_then(|it| self.fleet.get(&AgentKey::File(it))));
        }
        match agents[..] {
            [] => Err(NotFound::Unknown(self.unknown(context, name))),
            [agent] => Ok(agent),
            _ => Err(NotFound::Ambiguous(ambiguous(context, name, &agents))),
        }
    }

    fn unknown(&self, context: &Context, name: &str) -> Finding {
        let verb = if is_pattern(name) { "has an id that fits" } else { "is called" };
        let finding =
            Finding::new(codes::usage::UNKNOWN_AGENT, format!("no agent {verb} `{name}`"))
                .named(name);
        let (path, snapshot) = (as_path(context, name), &self.fleet.snapshot);
        let is_it = |it: &&Agent| *it.id == *name || (path.is_some() && it.path == path);
        if let Some(agent) =
            self.fleet.agents.iter().filter(is_it).find(|it| snapshot.is_foreign(it))
        {
            let root = context.machine.show(&agent.project.machine.root);
            let (message, remedy) = match context.layout.project {
                Some(_) => ("is no agent of this project", "leave out `--project`".to_owned()),
                None => ("belongs to the store of its project", format!("run it in {root}")),
            };
            return Finding { message: format!("`{name}` {message}"), ..finding }
                .with_remedy(remedy);
        }
        if self.fleet.store.assignments.findings.iter().any(Finding::is_error) {
            return finding.with_remedy("the assignments have errors; fix those first");
        }
        let ids = self.fleet.in_view().map(|agent| &*agent.id);
        finding
            .with_remedy(format!("`{}` lists the agents", context.verb("discover")))
            .suggesting(name, ids)
    }
}

pub fn is_pattern(name: &str) -> bool {
    name.contains('*')
}

/// Ids ignore case, and only `*` is special.
pub fn fits_id(pattern: &str, id: &AgentId) -> bool {
    fits(&pattern.to_lowercase(), &id.folded())
}

/// Those of `names` that are paths of markdown files.
pub fn files_among(context: &Context, names: &[String]) -> Vec<PathBuf> {
    let paths = names.iter().filter_map(|name| as_path(context, name));
    paths.filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

/// The path that `name` is, if it looks like one.
fn as_path(context: &Context, name: &str) -> Option<PathBuf> {
    (name.ends_with(".md") || name.contains(['/', '\\']))
        .then(|| context.machine.absolute(Path::new(name)))
}

pub(super) fn ambiguous(context: &Context, name: &str, candidates: &[&Agent]) -> Finding {
    let describe = |agent: &&Agent| match &agent.path {
        Some(path) => format!("{} ({})", agent.id, context.machine.show(path)),
        None => agent.id.to_string(),
    };
    let message =
        format!("`{name}` could be any of {}", words::join(candidates.iter().map(describe)));
    let finding = Finding::new(codes::usage::AMBIGUOUS_AGENT, message).named(name);
    let share_id = candidates.iter().all(|agent| *agent.id == *name);
    if share_id { finding.with_remedy("name one of them by its path") } else { finding }
}
