//! A host as a program on this machine: its settings, and what its install says about it.

use std::path::{Path, PathBuf};

use super::{Scope, Server, Settings, Setup, document, registry};
use crate::machine::Machine;
use crate::model::Finding;

pub trait Client {
    /// The command that starts it.
    fn program(&self) -> &'static str;

    /// The `name` in the `package.json` of its install.
    fn package(&self) -> &'static str;

    /// Whether a package of this name is an install of it.
    fn is_package(&self, name: &str) -> bool {
        name == self.package()
    }

    /// Whether it is commonly installed without its command on `PATH`.
    fn is_graphical(&self) -> bool {
        false
    }

    /// The files that hold its hooks, permissions and `enabledPlugins`, weakest first. No I/O.
    fn settings(&self, _machine: &Machine) -> Vec<(Scope, PathBuf)> {
        Vec::new()
    }

    /// Those of its settings that it obeys in this workspace.
    fn read_settings(&self, machine: &Machine) -> Settings;

    /// What is wrong in its settings and instructions, beyond their syntax and their hooks.
    fn check_settings(&self, _machine: &Machine) -> Vec<Finding> {
        Vec::new()
    }

    /// The part of a tool's name that identifies `server`.
    fn server_prefix(&self, server: &Server) -> String;
}

/// A plugin that the settings switch on.
pub struct Wanted {
    pub name: String,
    pub marketplace: Option<String>,
    pub path: PathBuf,
    pub line: usize,
}

/// The plugins that the settings enable. Faults of the files are reported by the survey.
pub fn wanted_plugins(setup: &Setup) -> Vec<Wanted> {
    let switches = registry::switches(&setup.settings, &mut Vec::new());
    let wanted = switches.into_iter().filter(|(_, switch)| switch.on).map(|(key, switch)| {
        let (name, marketplace) = registry::split_key(key);
        Wanted {
            name: name.to_owned(),
            marketplace: marketplace.map(str::to_owned),
            path: switch.file.source.path.clone(),
            line: switch.file.source.line_at(switch.span.start).0,
        }
    });
    wanted.collect()
}

/// Looks `command` up on `PATH`.
pub fn on_path(machine: &Machine, command: &str) -> Option<PathBuf> {
    which::which_in(command, machine.var("PATH"), &machine.cwd).ok()
}

/// The version of `program`, read from the files around it. It is never started.
pub fn version(client: &dyn Client, program: &Path) -> Option<String> {
    const LEVELS: usize = 5;
    let beside_shim = format!("node_modules/{}/package.json", client.package());
    let declared = |path: PathBuf| {
        let (_, package) = document::read(&path).ok()??;
        let is_own = package.text("name").is_some_and(|name| client.is_package(name));
        package.text("version").filter(|_| is_own).map(str::to_owned)
    };
    program.canonicalize().ok()?.ancestors().take(LEVELS).find_map(|place| {
        let name = place.file_name()?.to_str()?;
        // A version manager keeps releases of Node, not of the host, in its `versions`.
        if place.parent()?.ends_with(Path::new(client.program()).join("versions")) {
            return Some(name.to_owned());
        }
        // Homebrew keeps each release in `Cellar/FORMULA/VERSION`.
        let formula =
            place.parent().filter(|it| it.parent().is_some_and(|it| it.ends_with("Cellar")));
        if formula
            .and_then(|it| it.file_name()?.to_str())
            .is_some_and(|it| it.starts_with(client.program()))
        {
            return Some(name.to_owned());
        }
        let packages = ["package.json", "resources/app/package.json", &beside_shim];
        packages.into_iter().find_map(|file| declared(place.join(file)))
    })
}
