//! The programs that run agents, each behind [`Host`].

pub mod assets;
pub mod claude;
pub mod client;
pub mod copilot;
pub mod document;
pub mod folder;
mod habits;
pub mod hooks;
mod locations;
mod manifest;
mod marketplace;
mod plugin;
pub mod registries;
mod registry;
pub mod secrets;
pub mod servers;
pub mod spelling;
mod survey;
pub mod vscode;

pub use habits::{Habits, Identity};
pub use locations::{Found, Locations, Rank, Scope, at, folder_in, owner};
pub use manifest::Manifest;
pub use plugin::Plugin;
pub use servers::{Server, ServerConfigs, Servers};
pub use spelling::{Access, ServerName, Speller, Spelling};
pub use survey::{Installed, survey};

pub trait Host:
    client::Client
    + hooks::HookConfigs
    + assets::AssetLocations
    + Locations
    + ServerConfigs
    + Spelling
    + Sync
{
    /// As `host:` and JSON spell it.
    fn id(&self) -> &'static str;

    /// As people call it.
    fn title(&self) -> &'static str;

    fn habits(&self) -> &'static Habits;
}

pub const ALL: &[&dyn Host] = &[&vscode::VsCode, &copilot::Copilot, &claude::Claude];

pub fn by_id(id: &str) -> Option<&'static dyn Host> {
    ALL.iter().copied().find(|host| host.id() == id)
}
