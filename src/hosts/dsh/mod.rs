//! DeepSeek Harness. It has no agent files, so it is no `Host`: only `doctor` reads its home.
//!
//! A profile lists bundles. Their patches, the profile's and the home's build a tree of rows, and
//! each row loads a plugin. The rules are those of [`KNOWN_RELEASE`].

pub mod file;
mod installation;
pub(super) mod logs;
pub mod package;
mod profile;
mod tree;

use std::path::{Path, PathBuf};

pub use file::{File, Part};
pub use installation::{Installation, version_of};
pub use package::Package;
pub use profile::{Bundle, Gap, Profile};
pub use tree::{Row, Switch, Tree};

use crate::machine::Machine;
use crate::model::Finding;
use crate::syntax::Node;

pub const KNOWN_RELEASE: &str = "0.1.0-rc.8";
pub const MCP_CLIENT: &str = "@deepseek-ai/dsh-mcp-client";
const PATCH: &str = "cordis.patch.yml";
const PRESET: &str = "agent.cordis.yml";

pub struct Home {
    pub folder: PathBuf,
    /// `None` if it is neither on `PATH` nor linked from the home.
    pub installation: Option<Installation>,
    pub profiles: Vec<Profile>,
    /// The last layer of every profile.
    pub patch: Option<File>,
    /// The rows of each main agent that the user has written.
    pub presets: Vec<File>,
    /// What kept files from being read.
    pub findings: Vec<Finding>,
}

impl Home {
    /// `None` if there is no such folder.
    pub fn read(machine: &Machine) -> Option<Self> {
        let folder = Some(folder(machine)).filter(|it| it.is_dir())?;
        let installation = Installation::find(machine, &folder);
        let mut findings = Vec::new();
        let profiles = profile_folders(&folder)
            .into_iter()
            .map(|it| Profile::read(it, installation.as_ref(), &mut findings))
            .collect();
        let mut rows = |path: PathBuf| file::or_report(file::rows(&path), &mut findings);
        let patch = rows(folder.join(PATCH));
        let presets = preset_files(&folder).into_iter().filter_map(rows).collect();
        Some(Self { folder, installation, profiles, patch, presets, findings })
    }
}

pub fn folder(machine: &Machine) -> PathBuf {
    match machine.var("DSH_HOME").map(|it| it.to_string_lossy()) {
        Some(text) if !text.trim().is_empty() => machine.expand(&text, &machine.cwd),
        _ => machine.home.join(".dsh"),
    }
}

/// Whether a package, or a module of it, is by the makers of the harness.
pub fn is_core(name: &str) -> bool {
    name.starts_with("@deepseek-ai/")
}

/// The patches and presets that the user writes, and may keep secrets in.
pub(super) fn user_rows(machine: &Machine) -> Vec<Node> {
    let home = folder(machine);
    if !home.is_dir() {
        return Vec::new();
    }
    let mut paths = preset_files(&home);
    paths.extend(profile_folders(&home).iter().chain([&home]).map(|it| it.join(PATCH)));
    paths.iter().filter_map(|path| Some(file::rows(path).ok()??.node)).collect()
}

fn profile_folders(home: &Path) -> Vec<PathBuf> {
    let mut folders = subfolders(&home.join("profiles"));
    folders.retain(|it| !it.ends_with("node_modules"));
    folders
}

fn preset_files(home: &Path) -> Vec<PathBuf> {
    subfolders(&home.join(".agent-presets")).iter().map(|it| it.join(PRESET)).collect()
}

/// The subfolders that are not hidden, sorted by name.
pub fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let mut folders = super::folder::subfolders(folder);
    folders.retain(|it| !it.file_name().unwrap_or_default().to_string_lossy().starts_with('.'));
    folders
}
