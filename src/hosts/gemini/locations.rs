//! Where Gemini CLI keeps agents and extensions.

use std::path::{Path, PathBuf};

use super::dirs::{project_dir, user_dir};
use super::{Gemini, acceptance, extensions, settings};
use crate::hosts::folder::{Depth, Folder, is_markdown};
use crate::hosts::plugin::Listing;
use crate::hosts::{Locations, Manifest, Plugin, Scope, Settings};
use crate::machine::Machine;
use crate::machine::read;
use crate::model::Finding;
use crate::model::codes::header::LINKED;

const WORKSPACE_AGENTS: &str = ".gemini/agents";

impl Locations for Gemini {
    fn folders(&self, machine: &Machine) -> Vec<(Scope, Folder)> {
        let project = project_dir(machine).map(|it| (Scope::Workspace, it));
        let all = project.into_iter().chain([(Scope::User, user_dir(machine))]);
        all.map(|(scope, path)| (scope, agents_in(&path))).collect()
    }

    fn configured_folders(
        &self,
        machine: &Machine,
        settings: &Settings,
        _: &mut Vec<Finding>,
    ) -> Vec<(Scope, Folder)> {
        let mut folders = self.folders(machine);
        for (scope, folder) in folders.iter_mut().filter(|(_, folder)| folder.path.is_dir()) {
            if *scope == Scope::Workspace {
                folder.refusal = settings::distrust(machine, settings)
                    .filter(|_| settings::has_folder_trust(settings));
                folder.passed_over.extend(acceptance::unaccepted(machine, &files(folder)));
            }
            pass_over_links(folder);
        }
        folders
    }

    fn owned_folders(&self, machine: &Machine) -> Vec<PathBuf> {
        vec![WORKSPACE_AGENTS.into(), user_dir(machine)]
    }

    fn is_workspace(&self, folder: &Path) -> bool {
        [WORKSPACE_AGENTS, ".gemini/settings.json"].iter().any(|mark| folder.join(mark).exists())
    }

    fn plugins(
        &self,
        machine: &Machine,
        _: &Settings,
        findings: &mut Vec<Finding>,
    ) -> Vec<Listing> {
        extensions::list(machine, findings)
    }

    fn registries(&self, machine: &Machine) -> Vec<PathBuf> {
        vec![extensions::switch_file(machine)]
    }

    fn manifests(&self, _root: &Path) -> &'static [&'static str] {
        &[extensions::MANIFEST]
    }

    fn plugin_folders(&self, plugin: &Plugin, _: &mut Vec<Finding>) -> Vec<Folder> {
        let mut folder = agents_in(&plugin.root);
        pass_over_links(&mut folder);
        vec![folder]
    }

    fn manifest_refusal(&self, manifest: &Manifest, _root: &Path) -> Option<Finding> {
        extensions::refusal(manifest)
    }
}

fn agents_in(base: &Path) -> Folder {
    let is_agent = |name: &Path| is_markdown(name) && !name.to_string_lossy().starts_with('_');
    Folder::new(base.join("agents"), Depth::TopLevel, is_agent)
}

fn files(folder: &Folder) -> Vec<PathBuf> {
    let paths = read::entries(&folder.path).map(|entry| entry.path());
    paths.filter(|path| folder.holds(path).is_some()).collect()
}

fn pass_over_links(folder: &mut Folder) {
    for path in files(folder).into_iter().filter(|path| path.is_symlink()) {
        let finding =
            Finding::new(LINKED, "Gemini CLI does not load an agent whose file is a link");
        folder.passed_over.insert(path.clone(), finding.in_file(path));
    }
}
