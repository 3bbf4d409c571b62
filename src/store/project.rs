//! A project's store: how it is found, and how it is confined to its checkout.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use super::assignments::{Assignments, Target};
use super::{Layout, local};
use crate::machine::read;
use crate::machine::{Machine, normalize, resolve};
use crate::model::codes::project::OUTSIDE;
use crate::model::{Finding, Word};

pub const FOLDER: &str = ".agent-doctor";

/// Holds each checkout's local state. It is outside the checkout, so that a clone cannot bring its
/// own approvals.
const CHECKOUTS: &str = "~/.copilot/agent-doctor-checkouts";

const ROOT: &str = "{root}";

/// The checkout that a project's store belongs to.
#[derive(Clone, Debug, PartialEq)]
pub struct ProjectRoot {
    pub path: PathBuf,
    real: PathBuf,
    pub(super) local: PathBuf,
}

impl Layout {
    /// The store of the project at `root`, which need not exist yet.
    pub fn of_project(machine: &Machine, root: &Path) -> Self {
        let real = resolve(root);
        // A new clone in the place of an old one starts with no approvals.
        let cloned = root.join(".git").metadata().and_then(|it| it.created()).ok();
        let cloned = cloned.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        let time = cloned.unwrap_or_default().as_nanos().to_le_bytes();
        let key = xxh3_128(&[real.as_os_str().as_encoded_bytes(), &time].concat());
        let local = machine.absolute(Path::new(CHECKOUTS)).join(format!("{key:032x}"));
        let project = ProjectRoot { path: root.to_owned(), real, local };
        Self { project: Some(project), ..Self::new(root.join(FOLDER)) }
    }

    /// The nearest project's store from `folder` upward, within its repository.
    pub fn project_above(machine: &Machine, folder: &Path) -> Option<Self> {
        for root in folder.ancestors().take_while(|it| !machine.home.starts_with(it)) {
            let dir = root.join(FOLDER);
            // A first write that was killed leaves only temporary files there, for recovery to remove.
            let is_begun = || local::interrupted(&Self::of_project(machine, root)).is_some();
            if is_store(&dir) || (dir.is_dir() && is_begun()) {
                return Some(Self::of_project(machine, root));
            }
            if root.join(".git").exists() {
                break;
            }
        }
        None
    }

    /// The stores from `folder` upward that a person has applied, nearest first. They count even
    /// where the present branch has no store, or a checkout could switch the guard off.
    pub fn applied_above(machine: &Machine, folder: &Path) -> impl Iterator<Item = Self> {
        let roots = folder.ancestors().take_while(|it| !machine.home.starts_with(it));
        let layouts = roots.map(|root| Self::of_project(machine, root));
        layouts.filter(|it| it.project.as_ref().is_some_and(|root| root.local.exists()))
    }

    /// The store in `dir`, of either kind.
    pub fn at(machine: &Machine, dir: PathBuf) -> Self {
        match dir.parent() {
            Some(root) if dir.ends_with(FOLDER) && root != machine.home && is_store(&dir) => {
                Self::of_project(machine, root)
            }
            _ => Self::new(dir),
        }
    }

    /// An error for each link in a project's store, since one could lead anywhere.
    pub fn links(&self) -> Vec<Finding> {
        if self.project.is_none() {
            return Vec::new();
        }
        let mut links = [&[self.dir.clone()][..], &self.files(), &self.folders()].concat();
        links.retain(|path| path.is_symlink());
        if links.is_empty() {
            let entries = self.folders().into_iter().flat_map(|it| read::entries(&it));
            let linked = entries.filter(|entry| entry.file_type().is_ok_and(|it| it.is_symlink()));
            links.extend(linked.map(|entry| entry.path()));
        }
        let finding = |path| {
            let finding = Finding::new(OUTSIDE, "this part of the project's store is a link");
            finding.in_file(path).with_remedy("put the file or folder itself in its place")
        };
        links.into_iter().map(finding).collect()
    }
}

/// One with a repository of its own is a personal store, wherever it is kept.
fn is_store(dir: &Path) -> bool {
    let has = |name: &str| dir.join(name).symlink_metadata().is_ok();
    (has(super::layout::ASSIGNMENTS) || has(super::layout::TOOLSETS)) && !has(".git")
}

impl ProjectRoot {
    /// Whether `path` leads to a place in this very checkout.
    pub fn holds(&self, path: &Path) -> bool {
        let real = resolve(path);
        let Ok(inside) = real.strip_prefix(&self.real) else { return false };
        let mut folders = real.ancestors().skip(1).take(inside.iter().count().saturating_sub(1));
        !inside.iter().any(|part| part.eq_ignore_ascii_case(".git"))
            && !folders.any(|folder| folder.join(".git").exists())
    }

    /// `{root}` is the project's root, and any other path starts at its store.
    pub fn expand(&self, text: &str) -> PathBuf {
        let text = text.replace('\\', "/");
        normalize(&match text.strip_prefix(ROOT) {
            Some(rest) => self.path.join(rest.trim_start_matches('/')),
            None => self.path.join(FOLDER).join(text),
        })
    }

    /// `path` as the store keeps it.
    pub fn portable(&self, path: &Path) -> Option<String> {
        let real = || resolve(path).strip_prefix(&self.real).map(Path::to_owned);
        let inside = path.strip_prefix(&self.path).map(Path::to_owned).or_else(|_| real()).ok()?;
        Some(inside.iter().fold(ROOT.to_owned(), |text, part| text + "/" + &part.to_string_lossy()))
    }

    /// Drops whatever `file` names outside the project, with an error for each.
    pub(super) fn confine(&self, file: &mut Assignments) {
        let judge = |target: &Target| match target {
            Target::Named(_) => {
                Some("a flat entry could mean any agent on this machine".to_owned())
            }
            Target::Plugin { .. } => Some("a plugin is no part of the project".to_owned()),
            Target::File(text) if self.is_inside(text) && !is_markdown(&self.expand(text)) => {
                Some(format!("`{text}` is not a markdown file"))
            }
            Target::File(text) => (!self.is_inside(text)).then(|| outside_message(text)),
        };
        let faults: Vec<_> = file.agents.par_iter().map(|record| judge(&record.target)).collect();
        for (record, fault) in std::mem::take(&mut file.agents).into_iter().zip(faults) {
            let Some(message) = fault else {
                file.agents.push(record);
                continue;
            };
            file.findings
                .push(Finding::new(OUTSIDE, message).at(&file.source, record.target.span()));
        }
        for dir in file.discover_dirs.extract_if(.., |dir| !self.is_inside(dir)) {
            file.findings
                .push(Finding::new(OUTSIDE, outside_message(&dir)).at(&file.source, &dir.span));
        }
    }

    fn is_inside(&self, text: &str) -> bool {
        !text.starts_with(['~', '/', '\\']) && self.holds(&self.expand(text))
    }
}

fn outside_message(text: &Word) -> String {
    format!("`{text}` is not a path from the project's root to a place inside it")
}

fn is_markdown(path: &Path) -> bool {
    resolve(path).extension().is_some_and(|it| it.eq_ignore_ascii_case("md"))
}
