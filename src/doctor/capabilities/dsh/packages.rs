//! What a profile has installed: its dependencies, copies of the harness, and its bundles' files.

use std::path::Path;

use super::TreeContext;
use crate::hosts::dsh::package::{self, ResolveError};
use crate::hosts::dsh::{Bundle, Package, Part, Row, is_core, subfolders};
use crate::machine::read::{self, Limit};
use crate::model::Finding;
use crate::model::codes::dsh::{SECOND_CORE, STALE_DEPENDENCY};
use crate::model::codes::environment::SCRIPT_CANNOT_RUN;
use crate::model::codes::plugin::MISSING_FILE;

pub fn check(context: &TreeContext) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (name, wanted) in context.profile.dependencies() {
        findings.extend(dependency(context, name, wanted).map(|it| wanted.place(it.named(name))));
    }
    for folder in subfolders(&context.profile.folder.join("node_modules/@deepseek-ai")) {
        findings.extend(second_copy(context, &folder));
    }
    for bundle in context.profile.bundles.iter().filter(|it| !is_core(&it.name)) {
        let faults = main_file(context, bundle).into_iter().chain(commands(&bundle.package));
        findings.extend(faults.map(|it| it.named(&bundle.name)));
    }
    findings
}

/// Only a path or a version is quoted: a URL may hold a token.
fn dependency(context: &TreeContext, name: &str, wanted: Part) -> Option<Finding> {
    let (profile, wanted) = (context.profile, wanted.node.as_str()?);
    if let Some(("file" | "link", path)) = wanted.split_once(':') {
        let target = context.machine.expand(path, &profile.folder);
        if !target.exists() {
            let message =
                format!("`{name}` comes from {}, which is gone", context.machine.mention(&target));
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

fn second_copy(context: &TreeContext, folder: &Path) -> Option<Finding> {
    let short = folder.file_name()?.to_str()?;
    // Small official libraries are ordinary dependencies of many plugins, so copies are normal.
    let is_harness = short.starts_with("dsh") || short.starts_with("cordis");
    if !is_harness || !folder.join("package.json").exists() {
        return None;
    }
    let name = format!("@deepseek-ai/{short}");
    let is_second = match &context.home.installation {
        Some(installation) => {
            installation.package(&name)?.canonicalize().ok() != folder.canonicalize().ok()
        }
        // One that the profile loads by name may be a plugin that the installation lacks.
        None => !folder.is_symlink() && !context.profile.lists(&name) && !is_loaded(context, &name),
    };
    let message = format!("the profile `{}` has its own copy of `{name}`", context.profile.name);
    is_second.then(|| Finding::new(SECOND_CORE, message).named(&name).in_file(folder))
}

fn is_loaded(context: &TreeContext, name: &str) -> bool {
    context.tree.loaded().filter_map(Row::name).any(|it| package::split(it).0 == name)
}

/// Skipped if a row loads the file, since that row gets a more severe finding.
fn main_file(context: &TreeContext, bundle: &Bundle) -> Option<Finding> {
    let main = bundle.package.get("main")?;
    let Err(ResolveError::File(file)) = bundle.package.module(".") else { return None };
    let finding = Finding::new(MISSING_FILE, format!("the bundle lacks its main file `{file}`"));
    context.tree.loading(&bundle.name).next().is_none().then(|| main.place(finding))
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
