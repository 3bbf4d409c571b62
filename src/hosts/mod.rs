//! The programs that run agents, each behind [`Host`].

pub mod assets;
pub mod claude;
pub mod client;
pub mod copilot;
pub mod document;
pub mod folder;
pub mod hooks;
mod locations;
mod manifest;
mod marketplace;
mod plugin;
mod quirks;
pub mod registries;
mod registry;
pub mod secrets;
pub mod servers;
pub mod spelling;
mod survey;
pub mod vscode;

use std::fmt;

use serde::Serialize;

pub use locations::{Found, KnownFolders, Locations, Rank, Scope, folder_in, owner};
pub use manifest::Manifest;
pub use plugin::Plugin;
pub use quirks::{Identity, Quirks};
pub use servers::{Server, ServerConfigs, Servers};
pub use spelling::{Access, ServerName, Speller, Spelling};
pub use survey::{Installed, plugins, survey};

pub trait Host:
    client::Client
    + hooks::HookConfigs
    + assets::AssetLocations
    + Locations
    + ServerConfigs
    + Spelling
    + Sync
{
    fn id(&self) -> HostId;

    /// As people call it.
    fn title(&self) -> &'static str;

    fn quirks(&self) -> &'static Quirks;
}

pub const ALL: &[&dyn Host] = &[&vscode::VsCode, &copilot::Copilot, &claude::Claude];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "&str")]
pub enum HostId {
    VsCode,
    Copilot,
    Claude,
}

impl HostId {
    /// As `host:` and JSON spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::VsCode => "vscode",
            Self::Copilot => "copilot",
            Self::Claude => "claude",
        }
    }
}

impl From<HostId> for &str {
    fn from(id: HostId) -> Self {
        id.name()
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
