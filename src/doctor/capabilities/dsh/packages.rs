//! What a profile has installed: its dependencies, copies of the harness, and its bundles' files.

use std::path::Path;

use super::Scene;
use crate::hosts::dsh::package::{self, Lack};
use crate::hosts::dsh::{Bundle, Package, Part, Row, is_core, subfolders};
use crate::machine::read::{self, Limit};
use crate::model::Finding;
use crate::model::codes::dsh::{SECOND_CORE, STALE_DEPENDENCY};
use crate::model::codes::environment::SCRIPT_CANNOT_RUN;
use crate::model::codes::plugin::MISSING_FILE;

pub fn check(scene: &Scene) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (name, wanted) in scene.profile.dependencies() {
        findings.extend(dependency(scene, name, wanted).map(|it| wanted.place(it.named(name))));
    }
    for folder in subfolders(&scene.profile.folder.join("node_modules/@deepseek-ai")) {
        findings.extend(second_copy(scene, &folder));
    }
    for bundle in scene.profile.bundles.iter().filter(|it| !is_core(&it.name)) {
        let faults = main_file(scene, bundle).into_iter().chain(commands(&bundle.package));
        findings.extend(faults.map(|it| it.named(&bundle.name)));
    }
    findings
}

/// Only a path or a version is quoted: a URL may hold a token.
fn dependency(scene: &Scene, name: &str, wanted: Part) -> Option<Finding> {
    let (profile, wanted) = (scene.profile, wanted.node.as_str()?);
    if let Some(("file" | "link", path)) = wanted.split_once(':') {
        let target = scene.machine.expand(path, &profile.folder);
        if !target.exists() {
            let message =
                format!("`{name}` comes from {}, which is gone", scene.machine.mention(&target));
            let remedy = format!("restore it, or run {}", profile.command(&["remove", name]));
            return Some(Finding::new(STALE_DEPENDENCY, message).with_remedy(remedy));
        }
    }
    let message = match package::find(&profile.folder, name) {
        // A bundle that is missing has a finding of its own.
        None if profile.lists(name) => return None,
        None => format!("the dependency `{name}` is not installed"),
        Some(folder) => {
            let package = Package::read(folder).ok()?;
            let version = package.get("version")?.node.as_str()?;
            if version == wanted || !is_exact(wanted) {
                return None;
            }
            format!("`{name}` is installed in version {version}, not {wanted}")
        }
    };
    let remedy = format!("run {}", profile.command(&["install"]));
    Some(Finding::new(STALE_DEPENDENCY, message).with_remedy(remedy))
}

/// Whether it is one version, not a range or a tag.
fn is_exact(wanted: &str) -> bool {
    let release = wanted.split('-').next().unwrap_or_default();
    let parts: Vec<_> = release.split('.').collect();
    parts.len() == 3 && parts.iter().all(|it| it.parse::<u64>().is_ok()) && !wanted.contains(' ')
}

fn second_copy(scene: &Scene, folder: &Path) -> Option<Finding> {
    let short = folder.file_name()?.to_str()?;
    // The makers' small libraries are ordinary dependencies of many plugins.
    let is_harness = short.starts_with("dsh") || short.starts_with("cordis");
    if !is_harness || !folder.join("package.json").exists() {
        return None;
    }
    let name = format!("@deepseek-ai/{short}");
    let is_second = match &scene.home.installation {
        Some(installation) => {
            installation.package(&name)?.canonicalize().ok() != folder.canonicalize().ok()
        }
        // One that the profile loads by name may be a plugin that the installation lacks.
        None => !folder.is_symlink() && !scene.profile.lists(&name) && !is_loaded(scene, &name),
    };
    let message = format!("the profile `{}` has its own copy of `{name}`", scene.profile.name);
    is_second.then(|| Finding::new(SECOND_CORE, message).named(&name).in_file(folder))
}

fn is_loaded(scene: &Scene, name: &str) -> bool {
    scene.tree.loaded().filter_map(Row::name).any(|it| package::split(it).0 == name)
}

/// A row that loads the file has the worse finding.
fn main_file(scene: &Scene, bundle: &Bundle) -> Option<Finding> {
    let main = bundle.package.get("main")?;
    let Err(Lack::File(file)) = bundle.package.module(".") else { return None };
    let finding = Finding::new(MISSING_FILE, format!("the bundle lacks its main file `{file}`"));
    scene.tree.loading(&bundle.name).next().is_none().then(|| main.place(finding))
}

/// The package manager sets the permissions and mends the line ending, so only `#!` is left.
fn commands(package: &Package) -> Vec<Finding> {
    let Some(bin) = package.get("bin") else { return Vec::new() };
    let mut findings = Vec::new();
    for entry in bin.entries().map(|(_, entry)| entry).chain([bin]) {
        let Some(file) = entry.node.as_str() else { continue };
        let path = package.file(file);
        let is_script_without_mark =
            |bytes: Vec<u8>| !bytes.starts_with(b"#!") && !bytes.contains(&0);
        if !path.is_file() {
            let message = format!("the bundle lacks its command `{file}`");
            findings.push(entry.place(Finding::new(MISSING_FILE, message)));
        } else if read::bytes(&path, Limit::AGENT).is_ok_and(is_script_without_mark) {
            let message = format!("the bundle's command `{file}` does not start with `#!`");
            let remedy =
                "update the plugin; if it is yours, start the file with `#!/usr/bin/env node`";
            findings
                .push(entry.place(Finding::new(SCRIPT_CANNOT_RUN, message).with_remedy(remedy)));
        }
    }
    findings
}
