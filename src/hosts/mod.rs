//! The programs that run agents, each behind [`Host`].

pub mod access;
pub mod assets;
mod claude;
pub mod client;
mod copilot;
pub mod document;
pub mod dsh;
pub mod folder;
mod gemini;
pub mod guard;
pub mod hooks;
mod locations;
pub mod logs;
mod manifest;
mod marketplace;
mod opencode;
mod permissions;
mod plugin;
mod quirks;
mod reasonix;
mod registry;
pub mod runtime;
pub mod secrets;
pub mod servers;
mod settings;
mod setup;
pub mod spelling;
mod survey;
mod vscode;

use std::fmt;

use serde::Serialize;

use crate::sessions::Format;
pub use locations::{
    Found, InlineAgent, KnownFolders, Locations, Scope, folder_in, owner, toolset_folders,
    workspace_above,
};
pub use manifest::Manifest;
pub use plugin::Plugin;
pub use quirks::{BrokenManifest, Quirks};
pub use servers::{Server, ServerConfigs, Servers};
pub use settings::{Setting, Settings};
pub use setup::{Place, Setup};
pub use spelling::{Coverage, ServerName, Speller, Spelling};
pub use survey::{Installed, plugins, setups, survey};

pub trait Host:
    access::AccessRules
    + client::Client
    + hooks::HookConfigs
    + assets::AssetLocations
    + Locations
    + runtime::RuntimeNames
    + ServerConfigs
    + Spelling
    + Sync
{
    fn id(&self) -> HostId;

    /// Its display name.
    fn title(&self) -> &'static str;

    fn quirks(&self) -> &'static Quirks;

    fn logs(&self) -> Option<&'static Format>;

    /// `None` if it does not tell a hook which agent calls a tool.
    fn guard(&self) -> Option<&'static dyn guard::Guard> {
        None
    }
}

impl PartialEq for dyn Host + '_ {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

pub const ALL: &[&dyn Host] = &[
    &vscode::VsCode,
    &copilot::Copilot,
    &claude::Claude,
    &gemini::Gemini,
    &opencode::OpenCode,
    &reasonix::Reasonix,
];

/// The host whose spelling the store has, and which owns a file that no other host claims.
pub const DEFAULT: &dyn Host = &vscode::VsCode;

/// A host's id, as `host:` and JSON spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub struct HostId(&'static str);

impl HostId {
    pub fn name(self) -> &'static str {
        self.0
    }
}

impl fmt::Display for HostId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

pub fn names() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|host| host.id().name())
}

pub fn by_name(name: &str) -> Option<&'static dyn Host> {
    ALL.iter().copied().find(|host| host.id().name() == name)
}
