//! Where hosts keep agents, and which host owns a file that several read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folder::Folder;
use super::plugin::Listing;
use super::{ALL, DEFAULT, Host, Manifest, Plugin, Settings};
use crate::machine::Machine;
use crate::model::{AgentId, Finding};

pub trait Locations {
    /// The folders that it reads without being told to, best first. No I/O.
    fn folders(&self, machine: &Machine) -> Vec<(Scope, Folder)>;

    /// Those that it reads with these settings, best first.
    fn configured_folders(
        &self,
        machine: &Machine,
        _: &Settings,
        _: &mut Vec<Finding>,
    ) -> Vec<(Scope, Folder)> {
        self.folders(machine)
    }

    /// The agents that its settings define, with no file of their own.
    fn inline_agents(&self, _: &Settings) -> Vec<InlineAgent> {
        Vec::new()
    }

    /// Whether a project's file at this path, written with `/`, is one that it reads in a way of
    /// its own. `diff` then lets it find its agents and settings among such files.
    fn reads_in_project(&self, _name: &str) -> bool {
        false
    }

    /// The other host for which the entry of the agent at `path` has a meaning of its own.
    fn co_owner(&self, _path: &Path) -> Option<&'static dyn Host> {
        None
    }

    /// The folders whose files it owns, at any depth. A relative one counts wherever it is. No I/O.
    fn owned_folders(&self, machine: &Machine) -> Vec<PathBuf>;

    /// Whether `folder` holds agents, servers or settings for it.
    fn is_workspace(&self, folder: &Path) -> bool;

    /// What its registries say is installed.
    fn plugins(&self, _: &Machine, _: &Settings, _: &mut Vec<Finding>) -> Vec<Listing> {
        Vec::new()
    }

    /// The files in which it would note a newly installed plugin. They need not exist.
    fn registries(&self, _: &Machine) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The folders from which it loads toolsets files.
    fn toolset_folders(&self, _machine: &Machine) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Where in a plugin it looks for the manifest, best first.
    fn manifests(&self, _root: &Path) -> &'static [&'static str] {
        &[]
    }

    /// The folders and files in which it looks for a plugin's agents.
    fn plugin_folders(&self, _: &Plugin, _: &mut Vec<Finding>) -> Vec<Folder> {
        Vec::new()
    }

    /// What it calls a plugin that its registry and its manifest name differently.
    fn plugin_name<'a>(&self, listed: &'a str, _declared: &'a str) -> &'a str {
        listed
    }

    /// Why it does not load a plugin with this manifest, if it does not.
    fn manifest_refusal(&self, _manifest: &Manifest, _root: &Path) -> Option<Finding> {
        None
    }
}

/// An agent file that discovery came across.
#[derive(Clone)]
pub struct Found {
    pub path: PathBuf,
    /// The host that owns the file.
    pub host: &'static dyn Host,
    pub scope: Scope,
    pub plugin: Option<Arc<Plugin>>,
}

impl Found {
    pub fn stem(&self) -> AgentId {
        self.host.quirks().stem(&self.path)
    }
}

/// An agent that is defined in a file of settings.
pub struct InlineAgent {
    pub name: String,
    /// The path of the settings file, followed by `#` and the name.
    pub path: PathBuf,
    pub scope: Scope,
    /// Says where it is, and that it cannot be edited.
    pub note: Finding,
}

/// Where an agent or a server is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    Workspace,
    User,
    Plugin,
    /// In no place where a host looks from this workspace.
    Elsewhere,
}

/// The host that decides how the file at `path` is spelled: the one that owns the nearest folder
/// above it.
pub fn owner(machine: &Machine, path: &Path) -> &'static dyn Host {
    Owners::of(machine).owner(path)
}

pub(super) struct Owners(Vec<(&'static dyn Host, PathBuf)>);

impl Owners {
    pub fn of(machine: &Machine) -> Self {
        let of_host = |&host: &&'static dyn Host| {
            host.owned_folders(machine).into_iter().map(move |folder| (host, folder))
        };
        Self(ALL.iter().flat_map(of_host).collect())
    }

    pub fn owner(&self, path: &Path) -> &'static dyn Host {
        let claim = |folder: &Path| self.0.iter().find(|(_, own)| folder.ends_with(own));
        path.ancestors().skip(1).find_map(claim).map_or(DEFAULT, |&(host, _)| host)
    }
}

/// The hosts' usual folders, worked out once for many paths.
pub struct KnownFolders {
    owners: Owners,
    folders: Vec<(Scope, Folder)>,
}

impl KnownFolders {
    pub fn of(machine: &Machine) -> Self {
        let folders = ALL.iter().flat_map(|host| host.folders(machine)).collect();
        Self { owners: Owners::of(machine), folders }
    }

    /// The scope of the usual folder that holds `path`. When the workspace is the home folder, the
    /// user's agents are still the user's.
    pub fn scope(&self, path: &Path) -> Option<Scope> {
        self.folders
            .iter()
            .filter(|(_, folder)| folder.holds(path).is_some())
            .map(|(scope, _)| *scope)
            .max()
    }

    /// The project whose `.github/agents` or the like holds the agent, unless that is the user's.
    pub fn project_of<'a>(&self, machine: &Machine, agent: &'a Found) -> Option<&'a Path> {
        if matches!(agent.scope, Scope::User | Scope::Plugin) {
            return None;
        }
        let root_of = |folder: &'a Path| {
            let (_, own) = self.owners.0.iter().find(|(_, own)| folder.ends_with(own))?;
            Some(folder.ancestors().nth(own.components().count()).filter(|_| own.is_relative()))
        };
        agent.path.ancestors().skip(1).find_map(root_of)?.filter(|root| *root != machine.home)
    }

    /// The agent file at `path`, as far as the path alone tells. Plugins, profiles and configured
    /// folders are known only to [`super::survey`].
    pub fn at(&self, path: PathBuf) -> Found {
        let scope = self.scope(&path).unwrap_or(Scope::Elsewhere);
        Found { host: self.owners.owner(&path), scope, plugin: None, path }
    }
}

/// The nearest folder from the current one upward in which a host has files of its own, within the
/// repository. Failing that, the current folder.
pub fn workspace_above(machine: &Machine) -> &Path {
    let below_home = |folder: &&Path| !machine.home.starts_with(folder);
    for folder in machine.cwd.ancestors().take_while(below_home) {
        if ALL.iter().any(|host| host.is_workspace(folder)) {
            return folder;
        }
        if folder.join(".git").exists() {
            break;
        }
    }
    &machine.cwd
}

pub fn toolset_folders(machine: &Machine) -> Vec<PathBuf> {
    ALL.iter().flat_map(|host| host.toolset_folders(machine)).collect()
}

/// The folder that an environment variable names.
pub fn folder_in(machine: &Machine, variable: &str) -> Option<PathBuf> {
    machine.var(variable).map(|value| machine.absolute(Path::new(value)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn machine() -> Machine {
        Machine { home: "/u".into(), root: "/ws".into(), ..Machine::default() }
    }

    fn at(machine: &Machine, path: PathBuf) -> Found {
        KnownFolders::of(machine).at(path)
    }

    #[test]
    fn a_project_is_found_from_the_file() {
        for (path, project) in [
            ("/ws/.github/agents/a.md", Some("/ws")),
            ("/other/.claude/agents/team/a.md", Some("/other")),
            ("/u/.claude/repo/.github/agents/a.md", Some("/u/.claude/repo")),
            ("/u/.claude/agents/a.md", None),
            ("/u/.claude/plugins/cache/m/p/1/agents/a.md", None),
            ("/ws/team/a.agent.md", None),
        ] {
            let found = at(&machine(), path.into());
            let root = KnownFolders::of(&machine()).project_of(&machine(), &found);
            assert_eq!(root, project.map(Path::new), "{path}");
        }
    }

    #[test]
    fn the_nearest_owned_folder_decides_the_owner() {
        for (path, host, scope) in [
            ("/ws/.github/agents/a.md", "vscode", Scope::Workspace),
            ("/ws/.claude/agents/team/a.md", "claude", Scope::Workspace),
            ("/u/.copilot/agents/a.md", "copilot", Scope::User),
            ("/other/.claude/agents/a.md", "claude", Scope::Elsewhere),
            ("/other/.copilot/agents/a.md", "vscode", Scope::Elsewhere),
            ("/u/.claude/plugins/cache/m/p/1/agents/a.md", "claude", Scope::Elsewhere),
            ("/u/.claude/repo/.github/agents/a.md", "vscode", Scope::Elsewhere),
            ("/u/.copilot/repo/.github/agents/a.md", "vscode", Scope::Elsewhere),
            ("/u/.copilot/repo/.claude/agents/a.md", "claude", Scope::Elsewhere),
        ] {
            let found = at(&machine(), path.into());
            assert_eq!((found.host.id().name(), found.scope), (host, scope), "{path}");
        }
    }
}
