//! Pairs assignments with files, and finds the files that have none.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Agent, Context};
use crate::hosts::folder::{self, Depth};
use crate::hosts::{self, Found, Host};
use crate::model::{AgentId, Finding, Severity, Word, codes, words};
use crate::store::Store;
use crate::store::assignments::{Assignment, Target};
use crate::store::baseline::Origin;

/// An agent before anything of it has been read.
pub struct Place {
    pub id: AgentId,
    pub path: Option<PathBuf>,
    pub host: &'static dyn Host,
    pub origin: Option<Origin>,
    pub assignment: Option<Assignment>,
    pub findings: Vec<Finding>,
}

pub fn places(
    context: &Context,
    store: &Store,
    named_files: impl Iterator<Item = PathBuf>,
    findings: &mut Vec<Finding>,
) -> Vec<Place> {
    let found = discover(context, store, findings);
    let mut by_name: HashMap<AgentId, Vec<&Found>> = HashMap::new();
    for agent in &found {
        by_name.entry(AgentId::of_file(&agent.path)).or_default().push(agent);
    }
    let locator = Locator { context, store, by_name };
    let mut places: Vec<Place> =
        store.assignments.agents.iter().map(|a| locator.assigned(a)).collect();
    if let Some(dir) = &context.agents_dir {
        places.retain(|place| place.path.as_deref().is_none_or(|path| is_inside(path, dir)));
        let outside = store.assignments.agents.len() - places.len();
        if outside > 0 {
            let message =
                format!("--agents-dir leaves out {}", words::count(outside, "assigned agent"));
            let severity = if places.is_empty() { Severity::Warning } else { Severity::Info };
            let finding = Finding::new(codes::usage::FOLDER, message).with_severity(severity);
            findings.push(finding.with_remedy("without that flag they are included"));
        }
    }
    let named: Vec<Found> = named_files.map(|path| hosts::at(&context.machine, path)).collect();
    let mut taken: HashSet<&Path> =
        places.iter().filter_map(|place| place.path.as_deref()).collect();
    let unassigned: Vec<Place> = found
        .iter()
        .chain(&named)
        .filter(|agent| taken.insert(&agent.path))
        .map(|agent| locator.found(agent))
        .collect();
    places.extend(unassigned);
    places
}

fn discover(context: &Context, store: &Store, findings: &mut Vec<Finding>) -> Vec<Found> {
    let machine = &context.machine;
    if let Some(dir) = &context.agents_dir {
        return folder::scan(machine, dir, Depth::TopLevel, findings);
    }
    let mut dirs = context.extra_dirs.clone();
    for listed in &store.assignments.discover_dirs {
        let dir = stored_path(context, listed);
        if dir.exists() {
            dirs.push(dir);
        } else {
            let finding = Finding::new(
                codes::usage::FOLDER,
                format!("there is no folder `{listed}` on this machine"),
            );
            findings.push(finding.at(&store.assignments.source, &listed.span));
        }
    }
    let mut found: Vec<Found> = dirs
        .iter()
        .flat_map(|dir| folder::scan(machine, dir, Depth::Recursive, findings))
        .collect();
    let mut seen = HashSet::new();
    found.retain(|agent| seen.insert(agent.path.clone()));
    found
}

/// A relative path starts at the file that holds it, so that it means the same from any folder.
fn stored_path(context: &Context, text: &str) -> PathBuf {
    context.machine.expand(text, context.layout.assignments.parent().unwrap_or(&context.layout.dir))
}

fn is_inside(path: &Path, dir: &Path) -> bool {
    let real_folder = || Some((path.parent()?.canonicalize().ok()?, dir.canonicalize().ok()?));
    path.starts_with(dir) || real_folder().is_some_and(|(folder, dir)| folder.starts_with(dir))
}

struct Locator<'a> {
    context: &'a Context,
    store: &'a Store,
    by_name: HashMap<AgentId, Vec<&'a Found>>,
}

impl Locator<'_> {
    fn assigned(&self, assignment: &Assignment) -> Place {
        let mut place = match &assignment.target {
            Target::File(text) => self.at_filepath(text),
            Target::Named(name) => self.named(name),
            Target::Plugin { plugin, name, .. } => self.nowhere(&format!("{plugin}:{name}")),
        };
        if let Some(id) = &assignment.id {
            place.id = AgentId::from(&**id);
        }
        Place { assignment: Some(assignment.clone()), ..place }
    }

    fn at_filepath(&self, text: &Word) -> Place {
        let path = stored_path(self.context, text);
        let mut place = self.found(&hosts::at(&self.context.machine, path));
        // In every checkout of the workspace it is the same agent.
        if text.starts_with("{root}") {
            place.origin = Some(Origin::File { filepath: text.to_string() });
        }
        place
    }

    fn named(&self, name: &Word) -> Place {
        match self.by_name.get(&AgentId::from(&**name)).map_or(&[][..], Vec::as_slice) {
            [] => self.nowhere(name),
            [only] => self.found(only),
            several => {
                let paths =
                    words::join(several.iter().map(|agent| self.context.machine.show(&agent.path)));
                let finding = Finding::new(
                    codes::intent::AMBIGUOUS_AGENT,
                    format!("`{name}` could be any of {paths}"),
                );
                let finding = finding.at(&self.store.assignments.source, &name.span).named(name);
                Place { findings: vec![finding], ..self.nowhere(name) }
            }
        }
    }

    fn found(&self, agent: &Found) -> Place {
        Place {
            id: AgentId::of_file(&agent.path),
            path: Some(agent.path.clone()),
            host: agent.host,
            origin: Some(Origin::File { filepath: self.context.machine.portable(&agent.path) }),
            assignment: None,
            findings: Vec::new(),
        }
    }

    fn nowhere(&self, id: &str) -> Place {
        let folder = self.context.agents_dir.as_ref().unwrap_or(&self.context.machine.root);
        let host = hosts::owner(&self.context.machine, &folder.join(id));
        Place {
            id: id.into(),
            path: None,
            host,
            origin: None,
            assignment: None,
            findings: Vec::new(),
        }
    }
}

/// Makes ids and files unique: two records that share either are both in error, and an unassigned
/// path to a file that is already listed is dropped.
pub fn settle_clashes(agents: &mut Vec<Agent>, store: &Store) {
    let mut ids = HashMap::new();
    let mut files = HashMap::new();
    let mut clashes = Vec::new();
    let mut keep = vec![true; agents.len()];
    for (at, agent) in agents.iter().enumerate() {
        let same_file = agent.readable().and_then(|file| earlier(files.entry(&file.identity), at));
        if agent.assignment.is_none() {
            keep[at] = same_file.is_none();
        } else if let Some(first) = same_file {
            clashes.push((first, at, codes::intent::DUPLICATE_FILE, "leads to the same file as"));
        } else if let Some(first) = earlier(ids.entry(agent.id.folded()), at) {
            clashes.push((first, at, codes::intent::DUPLICATE_ID, "has the same id as"));
        }
    }
    let source = &store.assignments.source;
    for (first, second, code, relation) in clashes {
        let span =
            |at: usize| agents[at].assignment.as_ref().map_or(0..0, |a| a.target.span().clone());
        let (id, line) = (&agents[second].id, source.line_at(span(first).start).0);
        let finding = Finding::new(code, format!("`{id}` {relation} the record on line {line}"));
        let finding = finding.at(source, &span(second)).named(id);
        for at in [first, second] {
            agents[at].intent = None;
            agents[at].intent_findings.push(finding.clone());
        }
    }
    let mut keep = keep.into_iter();
    agents.retain(|_| keep.next().unwrap_or(true));
}

/// Who was there first, if not `at`.
fn earlier<K>(entry: Entry<'_, K, usize>, at: usize) -> Option<usize> {
    Some(*entry.or_insert(at)).filter(|&first| first != at)
}
