//! Where Copilot CLI finds instructions, skills and commands.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Copilot;
use super::locations::home;
use crate::hosts::assets::{AssetLocations, Kind, Root};
use crate::hosts::{Host, Plugin, Scope, document};
use crate::machine::Machine;

const INSTRUCTIONS: &str = ".instructions.md";

impl AssetLocations for Copilot {
    fn asset_roots(&self, machine: &Machine) -> Vec<Root> {
        let home = home(machine);
        let mut roots = vec![
            Root::instruction_file(Scope::User, home.join("copilot-instructions.md")),
            Root::instructions(Scope::User, home.join("instructions"), INSTRUCTIONS),
        ];
        let scope_of = |folder: &Path| {
            if folder == machine.root { Scope::Workspace } else { Scope::Elsewhere }
        };
        for folder in machine.up_to_repository() {
            let scope = scope_of(folder);
            let files = [".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md"];
            roots.extend(files.map(|name| Root::instruction_file(scope, folder.join(name))));
            roots.push(Root::instructions(
                scope,
                folder.join(".github/instructions"),
                INSTRUCTIONS,
            ));
        }
        for name in [".github/skills", ".agents/skills", ".claude/skills"] {
            for folder in machine.up_to_repository() {
                roots.push(Root::skills(scope_of(folder), folder.join(name)));
            }
        }
        roots.push(Root::skills(Scope::User, home.join("skills")));
        if machine.var("COPILOT_HOME").is_none() {
            roots.push(Root::skills(Scope::User, machine.home.join(".agents/skills")));
        }
        let commands = machine.root.join(".claude/commands");
        roots.push(Root::commands(Scope::Workspace, commands, ".md").top_level());
        roots
    }

    fn last_asset_roots(&self, machine: &Machine) -> Vec<Root> {
        let folders = listed(machine, "COPILOT_SKILLS_DIRS");
        folders.into_iter().map(|path| Root::skills(Scope::User, path)).collect()
    }

    fn plugin_asset_roots(&self, _: &Machine, plugin: &Plugin) -> Vec<Root> {
        if plugin.host.id() != self.id() {
            return Vec::new();
        }
        Root::of_plugin(|key| plugin.declared(key).unwrap_or_else(|| vec![plugin.root.join(key)]))
    }

    fn disabled_skills(&self, machine: &Machine) -> HashSet<String> {
        let files = ["settings.json", "config.json"].map(|name| home(machine).join(name));
        let mut off = HashSet::new();
        for (_, root) in files.iter().filter_map(|path| document::read(path).ok()?) {
            let names = root.get("disabledSkills").and_then(|it| it.as_list()).unwrap_or_default();
            off.extend(names.iter().filter_map(|name| name.as_str()).map(str::to_owned));
        }
        off
    }

    fn asset_name(&self, root: &Root, by_path: String, declared: Option<String>) -> String {
        declared.filter(|_| root.kind == Kind::Skill).unwrap_or(by_path)
    }
}

/// The folders that a variable lists, between commas.
fn listed(machine: &Machine, variable: &str) -> Vec<PathBuf> {
    let value = machine.var(variable).unwrap_or_default().to_string_lossy();
    let parts = value.split(',').map(str::trim).filter(|part| !part.is_empty());
    parts.map(|part| machine.expand(part, &machine.root)).collect()
}
