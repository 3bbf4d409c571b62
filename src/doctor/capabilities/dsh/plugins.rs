//! Resolves the `name` of each row to the module that it loads.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::hosts::dsh::package::{self, ResolveError};
use crate::hosts::dsh::{Home, Package, Profile, Row, Tree, is_core};
use crate::machine::normalize;
use crate::model::Finding;
use crate::model::codes::dsh::UNRESOLVED_PLUGIN;

/// `Ok(None)` if the module is built in, or cannot be looked for.
type Resolution = Result<Option<PathBuf>, Finding>;

pub struct Plugins<'a>(HashMap<&'a str, Resolution>);

impl<'a> Plugins<'a> {
    /// Relative names start in `base`.
    pub fn resolve(home: &Home, profile: &Profile, tree: &Tree<'a>, base: &Path) -> Self {
        let mut plugins = HashMap::new();
        for name in tree.loaded().filter(|row| !row.is_assumed).filter_map(Row::name) {
            plugins.entry(name).or_insert_with(|| resolve(home, profile, base, name));
        }
        Self(plugins)
    }

    pub fn module(&self, row: &Row) -> Option<&Path> {
        self.0.get(row.name()?)?.as_ref().ok()?.as_deref()
    }

    pub fn fault(&self, row: &Row) -> Option<&Finding> {
        self.0.get(row.name()?)?.as_ref().err()
    }
}

fn resolve(home: &Home, profile: &Profile, base: &Path, name: &str) -> Resolution {
    if let Some(path) = as_path(name) {
        let path = normalize(&base.join(path));
        let what = if path.is_dir() { "is a folder, not a module" } else { "does not exist" };
        return if path.is_file() { Ok(Some(path)) } else { Err(unresolved(name, what)) };
    }
    match name.split_once(':') {
        Some(("cordis", "group" | "include")) => Ok(None),
        Some(("cordis", _)) => Err(unresolved(name, "is not built in")),
        Some(_) => Ok(None),
        None if name.contains(char::is_whitespace) => {
            let remedy = "name the package alone; its options belong under `config`";
            Err(unresolved(name, "has a blank in its name").with_remedy(remedy))
        }
        None => in_package(home, profile, name),
    }
}

fn as_path(name: &str) -> Option<PathBuf> {
    let Some(path) = name.strip_prefix("file://") else {
        return (name.starts_with('.') || Path::new(name).is_absolute()).then(|| name.into());
    };
    // The path of a URL has a slash before the drive.
    let path = if cfg!(windows) { path.trim_start_matches('/') } else { path };
    Some(percent_decode_str(path).decode_utf8_lossy().into_owned().into())
}

fn in_package(home: &Home, profile: &Profile, name: &str) -> Resolution {
    let (package, path) = package::split(name);
    let mut folder = package::find(&profile.folder, package);
    if folder.is_none() && is_core(package) {
        // The harness links its own packages into the profile at the next start.
        let Some(installation) = &home.installation else { return Ok(None) };
        folder = installation.package(package);
    }
    let Some(folder) = folder else {
        let is_listed = profile.dependencies().any(|(listed, _)| listed == package);
        let words: &[&str] = if is_listed { &["install"] } else { &["add", package] };
        let remedy = format!("correct the `name`, or run {}", profile.command(words));
        let what = format!("is not installed in the profile `{}`", profile.name);
        return Err(unresolved(name, &what).with_remedy(remedy));
    };
    match Package::read(folder).map(|package| package.module(&path)) {
        Ok(Ok(module)) => Ok(Some(module)),
        Ok(Err(ResolveError::NotExported)) => {
            Err(unresolved(name, "is not among the package's `exports`"))
        }
        Ok(Err(ResolveError::File(file))) => {
            Err(unresolved(name, &format!("lacks its file `{file}`"))
                .with_remedy("build the plugin, or install a release of it that is built"))
        }
        Err(_) => Err(unresolved(name, "has a `package.json` that cannot be read")
            .with_remedy(format!("run {}", profile.command(&["install", "--force"])))),
    }
}

/// Shows the first word alone: the rest may be arguments, and those may be secrets.
fn unresolved(name: &str, what: &str) -> Finding {
    let shown = match name.trim().split_once(char::is_whitespace) {
        Some((first, _)) => format!("{first} …"),
        None => name.to_owned(),
    };
    Finding::new(UNRESOLVED_PLUGIN, format!("the plugin `{shown}` {what}"))
}
