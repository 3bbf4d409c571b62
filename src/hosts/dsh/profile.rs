//! One profile: its manifest, the bundles that it lists, and its patch.

use std::path::{Path, PathBuf};

use super::file::{self, File, Part};
use super::{Installation, PATCH, Package, is_core};
use crate::model::Finding;
use crate::model::codes::dsh::{BUNDLE_MISSING, NO_MANIFEST, NOT_A_BUNDLE};
use crate::model::words::shell_word;

/// The profiles whose manifest the harness writes when they first start.
const SHIPPED: [&str; 2] = ["web", "headless"];

pub struct Profile {
    pub name: String,
    pub folder: PathBuf,
    pub manifest: Option<File>,
    /// Those that could be read, in order.
    pub bundles: Vec<Bundle>,
    pub patch: Option<File>,
    pub gap: Gap,
}

pub struct Bundle {
    pub name: String,
    pub package: Package,
    pub patch: Option<File>,
}

/// Which layers could not be read, so that rows may be missing from the tree.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    /// Only bundles of an installation that was not found.
    Core,
    Any,
}

impl Profile {
    pub(super) fn read(
        folder: PathBuf,
        installation: Option<&Installation>,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let known = findings.len();
        let mut profile = Self::empty(folder);
        let path = profile.folder.join("package.json");
        let manifest = file::or_report(file::manifest(&path), findings);
        match &manifest {
            Some(manifest) => {
                profile.gap = Gap::None;
                profile.read_bundles(manifest.root(), installation, findings);
            }
            None if path.exists() || SHIPPED.contains(&&*profile.name) => {}
            None => findings.push(profile.no_manifest()),
        }
        profile.manifest = manifest;
        profile.patch = file::or_report(file::rows(&profile.folder.join(PATCH)), findings);
        if findings.len() > known {
            profile.gap = Gap::Any;
        }
        profile
    }

    /// One that the harness has yet to write.
    pub fn empty(folder: PathBuf) -> Self {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { name, folder, manifest: None, bundles: Vec::new(), patch: None, gap: Gap::Core }
    }

    /// The command line that runs a command of pnpm in this profile.
    pub fn command(&self, words: &[&str]) -> String {
        let words: Vec<_> = words.iter().map(|word| shell_word(word)).collect();
        format!("`dsh plugin --profile {} {}`", shell_word(&self.name), words.join(" "))
    }

    pub fn dependencies(&self) -> impl Iterator<Item = (&str, Part<'_>)> {
        let listed = self.manifest.iter().filter_map(|it| it.root().get("dependencies"));
        listed.flat_map(Part::entries)
    }

    /// Whether `name` is among its bundles, installed or not.
    pub fn lists(&self, name: &str) -> bool {
        let listed = self.manifest.iter().filter_map(|it| bundle_list(it.root()));
        listed.flat_map(Part::items).any(|it| it.node.as_str() == Some(name))
    }

    fn no_manifest(&self) -> Finding {
        let message = format!("the profile `{}` has no `package.json`", self.name);
        let remedy =
            format!("create one with {}, or delete the folder", self.command(&["install"]));
        Finding::new(NO_MANIFEST, message)
            .named(&self.name)
            .in_file(&self.folder)
            .with_remedy(remedy)
    }

    fn read_bundles(
        &mut self,
        manifest: Part,
        installation: Option<&Installation>,
        findings: &mut Vec<Finding>,
    ) {
        let Some(list) = bundle_list(manifest) else { return };
        if !list.node.is_string_list() {
            let cause = "`dsh.profile.bundles` is not a list of names";
            findings.push(list.place(file::refused(cause, "write it as `[\"name\", ...]`")));
        }
        for entry in list.items() {
            let Some(name) = entry.node.as_str() else { continue };
            let installed = installation.and_then(|it| bundle_folder(&it.folder, name));
            match installed.or_else(|| bundle_folder(&self.folder, name)) {
                Some(folder) => self.bundles.extend(Bundle::read(name, folder, entry, findings)),
                None if installation.is_none() && is_core(name) => self.gap = Gap::Core,
                None => findings.push(entry.place(self.missing(name, manifest))),
            }
        }
    }

    fn missing(&self, name: &str, manifest: Part) -> Finding {
        let install = if manifest.get("dependencies").and_then(|it| it.get(name)).is_some() {
            self.command(&["install"])
        } else {
            self.command(&["add", name])
        };
        let message =
            format!("the bundle `{name}` is not installed, so `{}` does not start", self.name);
        let remedy = format!("run {install}, or take it out of `dsh.profile.bundles`");
        Finding::new(BUNDLE_MISSING, message).named(name).with_remedy(remedy)
    }
}

impl Bundle {
    /// `entry` is where the profile lists it.
    fn read(name: &str, folder: PathBuf, entry: Part, findings: &mut Vec<Finding>) -> Option<Self> {
        let package = Package::read(folder).map_err(|fault| findings.push(fault)).ok()?;
        let declared = package.get("dsh").and_then(|it| it.get("bundle")?.text("patch"));
        let fault = |cause: &str| {
            entry.place(Finding::new(NOT_A_BUNDLE, format!("`{name}` {cause}")).named(name))
        };
        let reading = match declared {
            None => Err(fault("declares no `dsh.bundle.patch`")),
            Some(path) => match file::rows(&package.file(path)) {
                Ok(None) => Err(fault(&format!("lacks its patch `{path}`"))),
                reading => reading,
            },
        };
        Some(Self { name: name.to_owned(), patch: file::or_report(reading, findings), package })
    }
}

fn bundle_list(manifest: Part<'_>) -> Option<Part<'_>> {
    manifest.get("dsh")?.get("profile")?.get("bundles")
}

/// Unlike Node.js, the harness looks past a folder without a manifest.
fn bundle_folder(from: &Path, name: &str) -> Option<PathBuf> {
    super::package::candidates(from, name).find(|it| it.join("package.json").exists())
}
