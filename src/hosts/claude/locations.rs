//! Where Claude Code keeps agents and plugins.

use std::path::{Path, PathBuf};

use super::dirs::{config_dir, plugins_dir};
use super::{Claude, plugins};
use crate::hosts::folder::{Depth, Folder, is_markdown};
use crate::hosts::plugin::Listing;
use crate::hosts::{Locations, Manifest, Plugin, Scope, Settings};
use crate::machine::Machine;
use crate::model::Finding;

const WORKSPACE_AGENTS: &str = ".claude/agents";

impl Locations for Claude {
    fn folders(&self, machine: &Machine) -> Vec<(Scope, Folder)> {
        let of_projects =
            project_folders(machine).map(|it| (Scope::Workspace, it.join(WORKSPACE_AGENTS)));
        let all = of_projects.chain([(Scope::User, config_dir(machine).join("agents"))]);
        all.map(|(scope, path)| (scope, Folder::new(path, Depth::Recursive, is_markdown))).collect()
    }

    fn owned_folders(&self, machine: &Machine) -> Vec<PathBuf> {
        vec![WORKSPACE_AGENTS.into(), config_dir(machine), plugins_dir(machine)]
    }

    fn is_workspace(&self, folder: &Path) -> bool {
        let marks =
            [WORKSPACE_AGENTS, ".claude/settings.json", ".claude/settings.local.json", ".mcp.json"];
        marks.iter().any(|mark| folder.join(mark).exists())
    }

    fn plugins(
        &self,
        machine: &Machine,
        settings: &Settings,
        findings: &mut Vec<Finding>,
    ) -> Vec<Listing> {
        plugins::list(machine, settings, findings)
    }

    fn registries(&self, machine: &Machine) -> Vec<PathBuf> {
        let own = ["installed_plugins.json", "known_marketplaces.json"]
            .map(|it| plugins_dir(machine).join(it));
        own.into_iter().chain([config_dir(machine).join("settings.json")]).collect()
    }

    fn manifests(&self, _root: &Path) -> &'static [&'static str] {
        &[".claude-plugin/plugin.json"]
    }

    fn plugin_folders(&self, plugin: &Plugin, findings: &mut Vec<Finding>) -> Vec<Folder> {
        plugin.declared_or_usual(findings).into_iter().map(plugins::agents_in).collect()
    }

    fn plugin_name<'a>(&self, _listed: &'a str, declared: &'a str) -> &'a str {
        declared
    }

    fn manifest_refusal(&self, manifest: &Manifest, root: &Path) -> Option<Finding> {
        plugins::refusal(manifest, root)
    }
}

/// The workspace and its parents: up to the repository's top or, without one, to below the home folder.
pub(super) fn project_folders(machine: &Machine) -> impl Iterator<Item = &Path> {
    let is_searched = |folder: &&Path| match &machine.repository {
        Some(top) => folder.starts_with(top) && *folder != machine.home,
        None => !machine.home.starts_with(folder),
    };
    std::iter::once(&*machine.root).chain(machine.root.ancestors().skip(1).take_while(is_searched))
}
