//! Where Reasonix looks for skills, and so for subagents.

use std::path::{Path, PathBuf};

use super::config::{self, FOLDER, PROJECT_FILE};
use super::scan::{self, Kind, MOST_DEPTH, USUAL_DEPTH};
use super::{Reasonix, manifest, plugins};
use crate::hosts::claude::Claude;
use crate::hosts::folder::Folder;
use crate::hosts::plugin::Listing;
use crate::hosts::{Host, Locations, Manifest, Plugin, Scope, Settings};
use crate::machine::{Machine, normalize};
use crate::model::Finding;

/// The folders that it shares with other hosts, best first.
pub const SHARED: [&str; 3] = [".agents", ".agent", ".claude"];
const SKILLS: &str = "skills";

impl Locations for Reasonix {
    fn folders(&self, machine: &Machine) -> Vec<(Scope, Folder)> {
        let bases = [
            (Scope::Workspace, config::project(machine).join(FOLDER)),
            (Scope::User, config::home(machine)),
        ];
        bases.map(|(scope, base)| (scope, scan::unlisted(base.join(SKILLS)))).into()
    }

    fn configured_folders(
        &self,
        machine: &Machine,
        settings: &Settings,
        _: &mut Vec<Finding>,
    ) -> Vec<(Scope, Folder)> {
        if !config::is_in_use(machine) {
            return Vec::new();
        }
        let scanned = |(scope, path): (Scope, PathBuf)| {
            let kind = Kind::of(&path);
            (scope, scan::folder(path, kind, most_depth(settings)))
        };
        roots(machine, settings).into_iter().map(scanned).collect()
    }

    fn reads_in_project(&self, name: &str) -> bool {
        let mut roots = SHARED.iter().chain(&[FOLDER]).map(|base| Path::new(base).join(SKILLS));
        name == PROJECT_FILE
            || (name.ends_with(".md") && roots.any(|root| Path::new(name).starts_with(root)))
    }

    fn co_owner(&self, path: &Path) -> Option<&'static dyn Host> {
        path.ancestors().any(|folder| Kind::of(folder) == Kind::Borrowed).then_some(&Claude)
    }

    fn owned_folders(&self, machine: &Machine) -> Vec<PathBuf> {
        vec![FOLDER.into(), config::home(machine)]
    }

    fn is_workspace(&self, folder: &Path) -> bool {
        [FOLDER, PROJECT_FILE].iter().any(|mark| folder.join(mark).exists())
    }

    fn plugins(
        &self,
        machine: &Machine,
        _: &Settings,
        findings: &mut Vec<Finding>,
    ) -> Vec<Listing> {
        plugins::list(machine, findings)
    }

    fn registries(&self, machine: &Machine) -> Vec<PathBuf> {
        vec![plugins::registry(machine)]
    }

    fn manifests(&self, _root: &Path) -> &'static [&'static str] {
        &manifest::MANIFESTS
    }

    fn plugin_folders(&self, plugin: &Plugin, findings: &mut Vec<Finding>) -> Vec<Folder> {
        plugins::folders(plugin, MOST_DEPTH, findings)
    }

    fn manifest_refusal(&self, manifest: &Manifest, root: &Path) -> Option<Finding> {
        manifest::refusal(manifest, root)
    }
}

/// The folders of skills, best first.
pub fn roots(machine: &Machine, settings: &Settings) -> Vec<(Scope, PathBuf)> {
    let (project, excluded) =
        (config::project(machine), paths(machine, settings, "excluded_paths"));
    let own = [FOLDER].iter().chain(&SHARED).map(|base| project.join(base).join(SKILLS));
    let own = own.filter(|_| project != machine.home).chain(paths(machine, settings, "paths"));
    let shared =
        SHARED.iter().filter(|_| !config::is_isolated(machine)).map(|base| machine.home.join(base));
    let of_user = [config::home(machine)]
        .into_iter()
        .chain(shared)
        .map(|base| (Scope::User, base.join(SKILLS)));
    let mut roots = Vec::new();
    for (scope, path) in own.map(|path| (Scope::Workspace, path)).chain(of_user) {
        if !excluded.contains(&path) && roots.iter().all(|(_, other)| *other != path) {
            roots.push((scope, path));
        }
    }
    roots
}

/// Those under `key` of `[skills]`. A relative one starts at the project, even in the user's config.
pub fn paths(machine: &Machine, settings: &Settings, key: &str) -> Vec<PathBuf> {
    let resolve = |text| normalize(&machine.expand(text, config::project(machine)));
    config::texts(settings, &[SKILLS, key]).map(resolve).collect()
}

pub fn most_depth(settings: &Settings) -> usize {
    config::number(settings, &[SKILLS, "max_depth"])
        .filter(|&it| it > 0)
        .map_or(USUAL_DEPTH, |it| it.min(MOST_DEPTH))
}
