//! Where VS Code finds instructions, skills and prompt files, which are its commands.

use std::path::PathBuf;

use super::VsCode;
use super::installs::prompt_folders;
use super::settings;
use crate::hosts::assets::{AssetLocations, Kind, Root};
use crate::hosts::{Host, Plugin, Scope, Settings};
use crate::machine::Machine;

const INSTRUCTIONS: &str = ".instructions.md";
const PROMPT: &str = ".prompt.md";

impl AssetLocations for VsCode {
    fn asset_roots(&self, machine: &Machine) -> Vec<Root> {
        let settings = settings::read(machine);
        let places = |key, usual: &[&str]| places(machine, &settings, key, usual);
        let files = [
            "~/.claude/CLAUDE.md",
            ".github/copilot-instructions.md",
            "AGENTS.md",
            "CLAUDE.md",
            ".claude/CLAUDE.md",
            "CLAUDE.local.md",
        ];
        let files = files.map(|text| scoped(machine, machine.expand(text, &machine.root)));
        let mut roots = Vec::from(files.map(|(scope, path)| Root::instruction_file(scope, path)));
        let instructions =
            [".github/instructions", ".claude/rules", "~/.copilot/instructions", "~/.claude/rules"];
        for (scope, path) in places("chat.instructionsFilesLocations", &instructions) {
            let suffix = if path.ends_with(".claude/rules") { ".md" } else { INSTRUCTIONS };
            roots.push(Root::instructions(scope, path, suffix));
        }
        let skills = [
            ".agents/skills",
            ".github/skills",
            ".claude/skills",
            "~/.agents/skills",
            "~/.copilot/skills",
            "~/.claude/skills",
        ];
        for (scope, path) in places("chat.agentSkillsLocations", &skills) {
            roots.push(Root::skills(scope, path));
        }
        for (scope, path) in places("chat.promptFilesLocations", &[".github/prompts"]) {
            roots.push(Root::commands(scope, path, PROMPT).top_level());
        }
        for path in prompt_folders(machine) {
            roots.push(Root::instructions(Scope::User, path.clone(), INSTRUCTIONS).top_level());
            roots.push(Root::commands(Scope::User, path, PROMPT).top_level());
        }
        roots
    }

    fn plugin_asset_roots(&self, machine: &Machine, plugin: &Plugin) -> Vec<Root> {
        let from_cli = plugin.root.starts_with(machine.home.join(".copilot/installed-plugins"));
        if plugin.host.id() != self.id() && !from_cli {
            return Vec::new();
        }
        Root::of_plugin(|key| {
            let manifest = plugin.manifest.as_ref();
            let exclusive = manifest.and_then(|it| it.node.get(key)?.get("exclusive")?.as_bool());
            let usual = (exclusive != Some(true)).then(|| plugin.root.join(key));
            usual.into_iter().chain(plugin.declared(key).into_iter().flatten()).collect()
        })
    }

    fn asset_name(&self, root: &Root, by_path: String, declared: Option<String>) -> String {
        // A skill goes by its folder, whatever its `name:` says.
        root.namespaced(declared.filter(|_| root.kind != Kind::Skill).unwrap_or(by_path))
    }

    fn commands_are_skills(&self) -> bool {
        false
    }
}

/// The usual folders that the setting `key` leaves on, and those that it adds. Best first.
fn places(
    machine: &Machine,
    settings: &Settings,
    key: &str,
    usual: &[&str],
) -> Vec<(Scope, PathBuf)> {
    let mut paths: Vec<_> = usual.iter().map(|text| machine.expand(text, &machine.root)).collect();
    // The search for agents reports settings that cannot be read.
    for entry in settings::locations(settings, None, key, &mut Vec::new()) {
        let own = entry.path(machine, &machine.root);
        if !entry.is_on {
            paths.retain(|path| *path != own);
        } else if !paths.contains(&own) {
            paths.push(own);
        }
    }
    let mut places: Vec<_> = paths.into_iter().map(|path| scoped(machine, path)).collect();
    places.sort_by_key(|(scope, _)| *scope);
    places
}

fn scoped(machine: &Machine, path: PathBuf) -> (Scope, PathBuf) {
    let is_users = path.starts_with(&machine.home) && machine.home.starts_with(&machine.root);
    let in_workspace = path.starts_with(&machine.root) && !is_users;
    (if in_workspace { Scope::Workspace } else { Scope::User }, path)
}
