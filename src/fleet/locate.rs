//! Pairs assignments with files, and finds the files that have none.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::Context;
use super::place::{Place, natural_id};
use crate::frontmatter::Header;
use crate::hosts::folder::{self, Depth};
use crate::hosts::{self, Found, Host};
use crate::machine::read::{self, Limit};
use crate::model::{AgentId, Finding, Severity, Word, codes, words};
use crate::store::Store;
use crate::store::assignments::{Assignment, Target};
use crate::store::baseline::Origin;

/// `installed` is what the hosts load, and `named_files` what the command line points at.
pub fn places(
    context: &Context,
    store: &Store,
    installed: &[Found],
    named_files: impl Iterator<Item = PathBuf>,
    findings: &mut Vec<Finding>,
) -> Vec<Place> {
    let mut locator = Locator::new(context, store, installed);
    let discovered = locator.discover(findings);
    locator.index_names(&discovered);
    let records = store.assignments.agents.iter().enumerate();
    let mut places: Vec<Place> =
        records.map(|(at, assignment)| locator.assigned(at, assignment)).collect();
    if let Some(dir) = &context.agents_dir {
        findings.extend(confine(&mut places, dir));
    }
    let named: Vec<Found> = named_files.map(|path| locator.at(path)).collect();
    let mut taken: HashSet<&Path> =
        places.iter().filter_map(|place| place.path.as_deref()).collect();
    let others = discovered.iter().chain(&named).filter(|found| taken.insert(&found.path));
    let unassigned: Vec<Place> = others.map(|found| Place::of(context, found)).collect();
    places.extend(unassigned);
    places
}

/// Drops the assigned agents that are not in `dir`, and says how many.
fn confine(places: &mut Vec<Place>, dir: &Path) -> Option<Finding> {
    let real_dir = dir.canonicalize().unwrap_or_else(|_| dir.to_owned());
    let is_inside = |path: &Path| {
        let real_folder = || path.parent()?.canonicalize().ok();
        path.starts_with(dir) || real_folder().is_some_and(|folder| folder.starts_with(&real_dir))
    };
    let is_flat = |place: &Place| {
        matches!(&place.assignment, Some(Assignment { target: Target::Named(_), .. }))
    };
    let all = places.len();
    places.retain(|place| is_flat(place) || place.path.as_deref().is_some_and(is_inside));
    let message =
        format!("--agents-dir leaves out {}", words::count(all - places.len(), "assigned agent"));
    let severity = if places.is_empty() { Severity::Warning } else { Severity::Info };
    let finding = Finding::new(codes::usage::FOLDER, message).with_severity(severity);
    (places.len() < all).then(|| finding.with_remedy("without that flag they are included; a `filepath` that starts with `{root}/` follows the workspace"))
}

struct Locator<'a> {
    context: &'a Context,
    store: &'a Store,
    installed: &'a [Found],
    by_path: HashMap<&'a Path, &'a Found>,
    by_plugin: HashMap<&'a str, Vec<&'a Found>>,
    /// For the flat form: by full id, and by the id within a plugin.
    by_id: HashMap<AgentId, Vec<&'a Found>>,
    by_stem: HashMap<AgentId, Vec<&'a Found>>,
}

impl<'a> Locator<'a> {
    fn new(context: &'a Context, store: &'a Store, installed: &'a [Found]) -> Self {
        let mut by_plugin: HashMap<_, Vec<_>> = HashMap::new();
        for found in installed {
            if let Some(plugin) = &found.plugin {
                by_plugin.entry(plugin.name.as_str()).or_default().push(found);
            }
        }
        let by_path = installed.iter().map(|found| (found.path.as_path(), found)).collect();
        Self {
            context,
            store,
            installed,
            by_path,
            by_plugin,
            by_id: HashMap::new(),
            by_stem: HashMap::new(),
        }
    }

    fn discover(&self, findings: &mut Vec<Finding>) -> Vec<Found> {
        let scan = |dir: &Path, depth, findings: &mut Vec<Finding>| -> Vec<Found> {
            let found = folder::scan(&self.context.machine, dir, depth, findings);
            found.into_iter().map(|found| self.at(found.path)).collect()
        };
        if let Some(dir) = &self.context.agents_dir {
            return scan(dir, Depth::TopLevel, findings);
        }
        let mut discovered = self.installed.to_vec();
        for dir in self.listed_dirs(findings).iter().chain(&self.context.extra_dirs) {
            discovered.extend(scan(dir, Depth::Recursive, findings));
        }
        if discovered.len() > self.installed.len() {
            let mut seen = HashSet::new();
            discovered.retain(|found| seen.insert(found.path.clone()));
        }
        discovered
    }

    fn listed_dirs(&self, findings: &mut Vec<Finding>) -> Vec<PathBuf> {
        let assignments = &self.store.assignments;
        let mut dirs = Vec::new();
        for listed in &assignments.discover_dirs {
            let dir = self.stored_path(listed);
            if dir.exists() {
                dirs.push(dir);
            } else {
                let message = format!("there is no folder `{listed}` on this machine");
                findings.push(
                    Finding::new(codes::usage::FOLDER, message)
                        .at(&assignments.source, &listed.span),
                );
            }
        }
        dirs
    }

    fn index_names(&mut self, discovered: &'a [Found]) {
        if self.store.assignments.agents.iter().any(|it| matches!(it.target, Target::Named(_))) {
            for found in discovered {
                self.by_id.entry(natural_id(found)).or_default().push(found);
                self.by_stem.entry(AgentId::of_file(&found.path)).or_default().push(found);
            }
        }
    }

    fn assigned(&self, record: usize, assignment: &Assignment) -> Place {
        let host = assignment.host.as_ref().map(|host| self.host(host));
        let chosen_host = host.as_ref().and_then(|host| host.as_ref().ok().copied());
        let mut place = match &assignment.target {
            Target::File(text) => self.at_filepath(text),
            Target::Named(name) => {
                let id = AgentId::from(&**name);
                let fitting = self.by_id.get(&id).or_else(|| self.by_stem.get(&id));
                self.only_one(id, fitting.map_or(&[], Vec::as_slice), assignment)
            }
            Target::Plugin { plugin, name, marketplace } => {
                let fitting = self.in_plugin(plugin, name, marketplace.as_deref(), chosen_host);
                self.only_one(AgentId::in_plugin(plugin, name), &fitting, assignment)
            }
        };
        if let Some(id) = &assignment.id {
            place.id = AgentId::from(&**id);
        }
        place.host = chosen_host.unwrap_or(place.host);
        place.findings.extend(host.and_then(Result::err).map(|finding| finding.about(&place.id)));
        Place { record: Some(record), assignment: Some(assignment.clone()), ..place }
    }

    fn host(&self, id: &Word) -> Result<&'static dyn Host, Finding> {
        hosts::by_name(id).ok_or_else(|| {
            let known = || hosts::names();
            Finding::new(codes::intent::UNKNOWN_HOST, format!("`{id}` is not a host"))
                .at(&self.store.assignments.source, &id.span)
                .with_remedy(format!("write one of {}", words::join(known())))
                .suggesting(id, known())
        })
    }

    fn at_filepath(&self, text: &Word) -> Place {
        let path = self.stored_path(text);
        let mut place =
            Place { id: AgentId::of_file(&path), ..Place::of(self.context, &self.at(path)) };
        // In every checkout of the workspace it is the same agent.
        if text.starts_with("{root}") {
            place.origin = Some(Origin::File { filepath: text.to_string() });
        }
        place
    }

    fn in_plugin(
        &self,
        plugin: &str,
        name: &str,
        marketplace: Option<&str>,
        host: Option<&dyn Host>,
    ) -> Vec<&'a Found> {
        let from_marketplace = |found: &&Found| {
            marketplace.is_none()
                || found.plugin.as_ref().and_then(|it| it.marketplace.as_deref()) == marketplace
        };
        let agents =
            self.by_plugin.get(plugin).into_iter().flatten().copied().filter(from_marketplace);
        let mut fitting: Vec<&Found> =
            agents.clone().filter(|found| *AgentId::of_file(&found.path) == *name).collect();
        if fitting.is_empty() {
            fitting = agents.filter(|found| header_name(found).as_deref() == Some(name)).collect();
        }
        let Some(host) = host else { return fitting };
        // A host may also be named because it reads another's plugin, never to reach a namesake.
        if fitting.iter().any(|found| found.host.id() == host.id()) {
            fitting.retain(|found| found.host.id() == host.id());
        } else {
            fitting.retain(|found| host.loads(&self.context.machine, found).is_some());
        }
        fitting
    }

    fn only_one(&self, id: AgentId, fitting: &[&Found], assignment: &Assignment) -> Place {
        if let [only] = fitting {
            return Place { id, ..Place::of(self.context, only) };
        }
        let mut place = Place::nowhere(self.context, id);
        if !fitting.is_empty() {
            let paths =
                words::join(fitting.iter().map(|found| self.context.machine.show(&found.path)));
            let message = format!("`{}` could be any of {paths}", place.id);
            let finding = Finding::new(codes::intent::AMBIGUOUS_AGENT, message).about(&place.id);
            place
                .findings
                .push(finding.at(&self.store.assignments.source, assignment.target.span()));
        }
        place
    }

    /// What the hosts know of the file at `path`, such as its plugin.
    fn at(&self, path: PathBuf) -> Found {
        self.by_path
            .get(path.as_path())
            .map_or_else(|| hosts::at(&self.context.machine, path.clone()), |&found| found.clone())
    }

    /// A relative path starts at the file that holds it, so that it means the same from any folder.
    fn stored_path(&self, text: &str) -> PathBuf {
        let layout = &self.context.layout;
        self.context.machine.expand(text, layout.assignments.parent().unwrap_or(&layout.dir))
    }
}

fn header_name(found: &Found) -> Option<String> {
    let bytes = read::bytes(&found.path, Limit::AGENT).ok()?;
    Header::read(&found.path, &bytes, found.host.dialect()).ok()?.name()
}
