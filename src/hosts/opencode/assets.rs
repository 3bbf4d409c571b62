//! Where OpenCode finds instructions, skills and commands.

use super::config::{self, State};
use super::{OpenCode, Version};
use crate::hosts::Scope;
use crate::hosts::assets::{AssetLocations, Root};
use crate::machine::Machine;

const INSTRUCTIONS: &str = "AGENTS.md";
/// Of other hosts, in the home folder and in the project.
const BORROWED: [&str; 2] = [".agents/skills", ".claude/skills"];

impl AssetLocations for OpenCode {
    fn asset_roots(&self, machine: &Machine) -> Vec<Root> {
        let settings = config::read(machine);
        let Some(state) = settings.state::<State>() else { return Vec::new() };
        let mut roots = vec![
            Root::instruction_file(Scope::User, config::user_dir(machine).join(INSTRUCTIONS)),
            Root::instruction_file(Scope::Workspace, machine.root.join(INSTRUCTIONS)),
        ];
        for (scope, base) in config::folders(&state.layers).rev().filter(|(_, base)| base.is_dir())
        {
            roots.extend(
                ["skills", "skill"].map(|it| Root::skills(scope, base.join(it)).at_any_depth()),
            );
            roots.extend(
                ["commands", "command"].map(|it| Root::commands(scope, base.join(it), ".md")),
            );
        }
        if !config::is_on(machine, "OPENCODE_DISABLE_EXTERNAL_SKILLS") {
            let project = config::project_folders(machine, Version::One).into_iter();
            let project = project
                .filter(|base| !machine.home.starts_with(base))
                .map(|base| (Scope::Workspace, base));
            for (scope, base) in project.chain([(Scope::User, &*machine.home)]) {
                roots.extend(BORROWED.map(|it| Root::skills(scope, base.join(it)).at_any_depth()));
            }
        }
        roots
    }

    fn commands_are_skills(&self) -> bool {
        false
    }
}
