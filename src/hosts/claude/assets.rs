//! Where Claude Code finds instructions, skills and commands.

use std::collections::HashSet;

use super::dirs::config_dir;
use super::locations::project_folders;
use super::{Claude, settings};
use crate::hosts::assets::{AssetLocations, Kind, Root};
use crate::hosts::{Host, Plugin, Scope};
use crate::machine::Machine;

impl AssetLocations for Claude {
    fn asset_roots(&self, machine: &Machine) -> Vec<Root> {
        let user = config_dir(machine);
        let mut roots = vec![
            Root::instruction_file(Scope::User, user.join("CLAUDE.md")),
            Root::instructions(Scope::User, user.join("rules"), ".md"),
        ];
        let folders: Vec<_> = machine.root.ancestors().collect();
        for folder in folders.into_iter().rev() {
            let scope = if folder == machine.root { Scope::Workspace } else { Scope::Elsewhere };
            let file = |name| Root::instruction_file(scope, folder.join(name));
            let rules = Root::instructions(scope, folder.join(".claude/rules"), ".md");
            roots.extend([file("CLAUDE.md"), file(".claude/CLAUDE.md"), rules]);
            roots.push(file("CLAUDE.local.md"));
        }
        // Unlike agents, the user's skills win over the project's.
        let projects =
            project_folders(machine).map(|folder| (Scope::Workspace, folder.join(".claude")));
        for (scope, base) in [(Scope::User, user)].into_iter().chain(projects) {
            roots.push(Root::skills(scope, base.join("skills")));
            roots.push(Root::commands(scope, base.join("commands"), ".md"));
        }
        roots
    }

    fn plugin_asset_roots(&self, _: &Machine, plugin: &Plugin) -> Vec<Root> {
        if plugin.host.id() != self.id() {
            return Vec::new();
        }
        // Declared skills add to the usual folder; declared commands replace it.
        Root::of_plugin(|key| {
            let declared = plugin.declared(key);
            let usual = (key == "skills" || declared.is_none()).then(|| plugin.root.join(key));
            usual.into_iter().chain(declared.into_iter().flatten()).collect()
        })
    }

    fn disabled_skills(&self, machine: &Machine) -> HashSet<String> {
        let mut off = HashSet::new();
        for overrides in settings::read(machine).all(&["skillOverrides"]) {
            for (name, value) in overrides.value.as_map().unwrap_or_default() {
                if value.as_str() == Some("off") {
                    off.insert(name.to_string());
                } else {
                    off.remove(&**name);
                }
            }
        }
        off
    }

    fn asset_name(&self, root: &Root, by_path: String, declared: Option<String>) -> String {
        // Elsewhere `name:` is only a label.
        let declared = declared.filter(|_| root.kind == Kind::Skill && root.plugin.is_some());
        root.namespaced(declared.unwrap_or(by_path))
    }
}
