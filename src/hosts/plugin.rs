//! An installed plugin, as its host's registry and its own manifest describe it.

use std::path::PathBuf;

use super::{Host, Manifest};

pub struct Plugin {
    pub host: &'static dyn Host,
    pub name: String,
    pub marketplace: Option<String>,
    pub version: Option<String>,
    /// The folder that the host loads it from.
    pub root: PathBuf,
    pub enabled: bool,
    /// The host's file that lists it.
    pub registry: PathBuf,
    pub manifest: Option<Manifest>,
}
