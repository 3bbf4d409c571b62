//! Where VS Code keeps agents.

use std::path::{Path, PathBuf};

use super::settings::{self, Location};
use super::{VsCode, installs, plugins, workspace};
use crate::hosts::folder::{Depth, Folder, is_named_like_an_agent, is_suffixed};
use crate::hosts::plugin::Listing;
use crate::hosts::{Locations, Plugin, Scope, Settings};
use crate::machine::Machine;
use crate::model::codes::config::NEVER_READ;
use crate::model::{Finding, Severity};

const WORKSPACE_AGENTS: &str = ".github/agents";
pub(super) const CLAUDES_AGENTS: &str = ".claude/agents";
/// It does not follow the variables that move the other hosts' folders.
const USUAL: [&str; 4] =
    ["~/.copilot/agents", "~/.claude/agents", WORKSPACE_AGENTS, CLAUDES_AGENTS];
const SETTING: &str = "chat.agentFilesLocations";

impl Locations for VsCode {
    fn folders(&self, machine: &Machine) -> Vec<(Scope, Folder)> {
        USUAL
            .iter()
            .map(|text| folder(machine, text, machine.expand(text, &machine.root)))
            .collect()
    }

    fn configured_folders(
        &self,
        machine: &Machine,
        settings: &Settings,
        findings: &mut Vec<Finding>,
    ) -> Vec<(Scope, Folder)> {
        let (listed, roots) =
            (settings::locations(settings, None, SETTING, findings), roots(machine, settings));
        let mut folders = Vec::new();
        let added =
            listed.iter().filter(|it| it.is_on && !USUAL.contains(&it.text)).map(|it| it.text);
        for text in USUAL.into_iter().chain(added) {
            let location = listed.iter().find(|it| it.text == text);
            for root in if text.starts_with('~') { &roots[..1] } else { &roots[..] } {
                let path = location
                    .map_or_else(|| machine.expand(text, root), |it| it.path(machine, root));
                let (scope, folder) = folder(machine, text, path);
                folders.push((scope, folder.refused(location.and_then(refusal))));
            }
        }
        let prompts = installs::prompt_folders(machine).into_iter();
        folders.extend(
            prompts.map(|path| (Scope::User, Folder::new(path, Depth::TopLevel, is_suffixed))),
        );
        folders.sort_by_key(|(scope, _)| *scope != Scope::User);
        folders
    }

    fn owned_folders(&self, _machine: &Machine) -> Vec<PathBuf> {
        vec![WORKSPACE_AGENTS.into()]
    }

    fn is_workspace(&self, folder: &Path) -> bool {
        let marks = [WORKSPACE_AGENTS, ".vscode/mcp.json"];
        marks.iter().any(|mark| folder.join(mark).exists()) || !workspace::files(folder).is_empty()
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
        let indexes =
            installs::plugin_folders(machine).into_iter().map(|it| it.join("installed.json"));
        indexes
            .chain(installs::profile_settings(machine))
            .chain(installs::server_settings(machine))
            .chain([machine.root.join(".vscode/settings.json")])
            .collect()
    }

    fn toolset_folders(&self, machine: &Machine) -> Vec<PathBuf> {
        installs::prompt_folders(machine)
    }

    fn manifests(&self, root: &Path) -> &'static [&'static str] {
        plugins::manifests(root)
    }

    fn plugin_folders(&self, plugin: &Plugin, findings: &mut Vec<Finding>) -> Vec<Folder> {
        plugins::agent_folders(plugin, findings)
    }
}

/// It searches parents only when it is told to.
fn roots(machine: &Machine, settings: &Settings) -> Vec<PathBuf> {
    let mut roots = workspace::roots(machine);
    if settings::flags(settings, "chat.useCustomizationsInParentRepositories").contains(&Some(true))
    {
        let parents = machine.up_to_repository().skip(1).filter(|it| *it != machine.home);
        roots.extend(parents.map(Path::to_owned));
    }
    roots
}

/// Outside folders that are named like the usual ones, only a suffix makes an agent.
fn folder(machine: &Machine, text: &str, path: PathBuf) -> (Scope, Folder) {
    let is_usual =
        [WORKSPACE_AGENTS, CLAUDES_AGENTS, ".copilot/agents"].iter().any(|it| path.ends_with(it));
    let is_users = text.starts_with('~') || (is_absolute(text) && !path.starts_with(&machine.root));
    let takes = if is_usual { is_named_like_an_agent } else { is_suffixed };
    (
        if is_users { Scope::User } else { Scope::Workspace },
        Folder::new(path, Depth::TopLevel, takes),
    )
}

fn refusal(location: &Location<'_>) -> Option<Finding> {
    let Location { text, is_on, setting } = location;
    let finding = |message: String| setting.finding(NEVER_READ, message);
    if !is_on {
        let finding = finding(format!("`{SETTING}` switches `{text}` off for VS Code"));
        return Some(finding.with_severity(Severity::Info).with_remedy("set it to `true`"));
    }
    (is_absolute(text) || text.contains(['\\', '*', '?', '[', ']', '{', '}'])).then(|| {
        finding(format!("VS Code skips an absolute path, a backslash or a pattern in `{SETTING}`"))
            .with_remedy("write the path from the workspace, or from `~/`")
    })
}

fn is_absolute(text: &str) -> bool {
    text.starts_with('/') || text.get(1..2) == Some(":")
}
