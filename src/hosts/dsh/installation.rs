//! Finds the installed harness, without starting it.

use std::path::{Path, PathBuf};

use super::package;
use crate::hosts::client::on_path;
use crate::hosts::document;
use crate::machine::{Machine, real};

const PACKAGE: &str = "@deepseek-ai/dsh";

pub struct Installation {
    /// The folder of [`PACKAGE`], from which the harness looks for its bundles.
    pub folder: PathBuf,
    pub version: Option<String>,
}

impl Installation {
    /// The one on `PATH`, or else the one that ran last, as under `npx`: each start links it into
    /// the home.
    pub fn find(machine: &Machine, home: &Path) -> Option<Self> {
        let link = home.join("profiles/node_modules").join(PACKAGE);
        let folder = match on_path(machine, "dsh").and_then(|program| around(&program, PACKAGE)) {
            Some(folder) => folder,
            None if link.is_symlink() => dunce::canonicalize(&link).ok()?,
            None => return None,
        };
        Some(Self { version: declared(&folder, "version"), folder })
    }

    pub fn package(&self, name: &str) -> Option<PathBuf> {
        package::find(&self.folder, name)
    }
}

/// The version of the package that `program` belongs to.
pub fn version_of(program: &Path, package: &str) -> Option<String> {
    declared(&around(program, package)?, "version")
}

/// The package that `program` links into, or that lies beside it if it is a shim.
fn around(program: &Path, package: &str) -> Option<PathBuf> {
    const LEVELS: usize = 3;
    let target = dunce::canonicalize(program).ok()?;
    let mut above = target.ancestors().skip(1).take(LEVELS);
    if let Some(folder) = above.find(|it| declared(it, "name").as_deref() == Some(package)) {
        return Some(folder.to_owned());
    }
    let beside = program.parent()?;
    if beside.ends_with("node_modules/.bin") {
        let folder = beside.with_file_name(package);
        return Some(real(&folder));
    }
    dunce::canonicalize(beside.join("node_modules").join(package)).ok()
}

fn declared(folder: &Path, key: &str) -> Option<String> {
    let (_, manifest) = document::read(&folder.join("package.json")).ok()??;
    manifest.text(key).map(str::to_owned)
}
