//! Where Gemini CLI finds instructions, skills and commands.

use std::collections::HashSet;

use super::dirs::{home, is_in_use, project_dir, user_dir};
use super::{Gemini, settings};
use crate::hosts::assets::{AssetLocations, Root};
use crate::hosts::{Host, Plugin, Scope};
use crate::machine::Machine;

const INSTRUCTIONS: &str = "GEMINI.md";

impl AssetLocations for Gemini {
    fn asset_roots(&self, machine: &Machine) -> Vec<Root> {
        // `.agents` is shared by all hosts, so it does not show that Gemini CLI is in use.
        if !is_in_use(machine) {
            return Vec::new();
        }
        let mut roots = vec![
            Root::instruction_file(Scope::User, user_dir(machine).join(INSTRUCTIONS)),
            Root::instruction_file(Scope::Workspace, machine.root.join(INSTRUCTIONS)),
        ];
        let project = project_dir(machine).map(|_| (Scope::Workspace, machine.root.clone()));
        for (scope, base) in project.into_iter().chain([(Scope::User, home(machine))]) {
            roots.extend(
                [".agents/skills", ".gemini/skills"].map(|it| Root::skills(scope, base.join(it))),
            );
            roots.push(Root::commands(scope, base.join(".gemini/commands"), ".toml"));
        }
        roots
    }

    fn plugin_asset_roots(&self, _: &Machine, plugin: &Plugin) -> Vec<Root> {
        if plugin.host.id() != self.id() {
            return Vec::new();
        }
        vec![
            Root::skills(Scope::Plugin, plugin.root.join("skills")),
            Root::commands(Scope::Plugin, plugin.root.join("commands"), ".toml"),
        ]
    }

    fn disabled_skills(&self, machine: &Machine) -> HashSet<String> {
        let settings = settings::read(machine);
        let names = settings.items(&["skills", "disabled"]);
        names.iter().filter_map(|name| name.value.as_str()).map(str::to_owned).collect()
    }

    fn commands_are_skills(&self) -> bool {
        false
    }
}
