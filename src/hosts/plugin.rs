//! An installed plugin, as its host's registry and its own manifest describe it.

use std::path::{Path, PathBuf};

use super::access::Cause;
use super::document::Document;
use super::folder::Folder;
use super::{BrokenManifest, Host, Manifest};
use crate::machine::Machine;
use crate::model::{Finding, codes};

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
    /// Why its host does not load it, even if it is enabled.
    pub refusal: Option<Finding>,
    /// Another host installed it, and this one finds it there.
    pub is_borrowed: bool,
}

/// A plugin as a registry has it, before its folder is opened.
#[derive(Default)]
pub struct Listing {
    pub name: Option<String>,
    pub marketplace: Option<String>,
    pub version: Option<String>,
    pub root: PathBuf,
    pub enabled: bool,
    pub registry: PathBuf,
    pub line: usize,
    /// Agents that its marketplace declares beside those of the manifest.
    pub extra: Vec<Folder>,
    pub refusal: Option<Finding>,
    pub is_borrowed: bool,
}

impl Listing {
    /// The plugin, and where its agents are. One with a broken manifest keeps the usual folder.
    pub(super) fn open(
        self,
        host: &'static dyn Host,
        machine: &Machine,
        findings: &mut Vec<Finding>,
    ) -> (Plugin, Vec<Folder>) {
        let Self {
            name,
            marketplace,
            version,
            root,
            enabled,
            registry,
            line,
            extra,
            refusal,
            is_borrowed,
        } = self;
        let mut faults = Vec::new();
        let manifest = Manifest::find(&root, host.manifests(&root)).unwrap_or_else(|fault| {
            let is_read = host.quirks().broken_manifest == BrokenManifest::IsReadInPart;
            let part = fault.path.as_deref().filter(|_| is_read).and_then(Document::salvage);
            faults.push(fault);
            part.map(Manifest)
        });
        let broken = faults
            .first()
            .filter(|_| host.quirks().broken_manifest == BrokenManifest::FailsPlugin)
            .cloned();
        let declared = |key| manifest.as_ref().and_then(|manifest| manifest.node.text(key));
        let name = match (name.as_deref(), declared("name")) {
            (Some(listed), Some(declared)) => host.plugin_name(listed, declared).to_owned(),
            (Some(name), None) | (None, Some(name)) => name.to_owned(),
            (None, None) => root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        };
        let version = declared("version").map(str::to_owned).or(version);
        if !root.is_dir() {
            let (title, folder) = (host.title(), machine.mention(&root));
            let message =
                format!("{title} lists the plugin `{name}`, but there is no folder {folder}");
            faults.push(
                Finding::new(codes::plugin::MISSING_ROOT, message).in_file(&registry).on_line(line),
            );
        }
        let refusal = refusal.or_else(|| host.manifest_refusal(manifest.as_ref()?, &root));
        faults.extend(refusal.clone());
        let refusal = refusal.or(broken);
        let enabled = enabled && refusal.is_none();
        let plugin = Plugin {
            host,
            name,
            marketplace,
            version,
            root,
            enabled,
            registry,
            manifest,
            refusal,
            is_borrowed,
        };
        let mut folders = host.plugin_folders(&plugin, &mut faults);
        folders.extend(extra);
        findings.extend(faults.into_iter().map(|fault| fault.named(&plugin.name)));
        (plugin, folders)
    }
}

impl Plugin {
    /// Why the host loads none of its agents and servers, if it does not.
    pub fn obstacle(&self) -> Option<Cause> {
        if let Some(refusal) = &self.refusal {
            return Some(refusal.into());
        }
        (!self.enabled).then(|| {
            Cause::new("plugin_disabled", format!("its plugin `{}` is switched off", self.name))
                .with_remedy(format!("enable the plugin in {}", self.host.title()))
        })
    }

    /// The git clone in which its host keeps it, and which an update pulls.
    pub fn clone_root(&self) -> Option<&Path> {
        let home = self.registry.parent().filter(|_| self.host.quirks().pulls_plugins)?;
        let mut folders =
            self.root.ancestors().take_while(|it| it.starts_with(home) && *it != home);
        folders.find(|folder| folder.join(".git").is_dir())
    }

    /// Where its agents are for a host that lets the manifest's `agents` replace the usual folder.
    pub(super) fn declared_or_usual(&self, findings: &mut Vec<Finding>) -> Vec<PathBuf> {
        let declared = self.manifest.as_ref().and_then(|manifest| {
            let value = manifest.node.get("agents").filter(|value| !value.is_null())?;
            Some(manifest.paths(value, &self.root, findings))
        });
        declared.unwrap_or_else(|| vec![self.root.join("agents")])
    }
}
