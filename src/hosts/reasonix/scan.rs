//! The skills in one folder, as Reasonix finds them. Only a header tells which are subagents.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::header::{self, Fields};
use crate::frontmatter::AgentText;
use crate::hosts::folder::{Depth, Folder, Listed, is_any_markdown};
use crate::machine::read::{self, Limit};

pub const SKILL_FILE: &str = "SKILL.md";
pub const USUAL_DEPTH: usize = 3;
pub const MOST_DEPTH: usize = 5;
const SUPPORTING: [&str; 4] = ["assets", "node_modules", "references", "scripts"];

/// Which files of a folder count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Skills,
    /// Claude Code's, where a loose file is a skill only with a header.
    Borrowed,
    /// A plugin's agents, which need no header.
    Agents,
}

impl Kind {
    /// Of a folder that is no plugin's.
    pub fn of(path: &Path) -> Self {
        if path.ends_with(".claude/skills") { Self::Borrowed } else { Self::Skills }
    }
}

pub fn unlisted(path: PathBuf) -> Folder {
    Folder::new(path, Depth::Recursive, is_any_markdown)
}

pub fn folder(path: PathBuf, kind: Kind, most_depth: usize) -> Folder {
    let mut scan = Scan { root: &path, kind, most_depth, seen: HashSet::new(), found: Vec::new() };
    scan.descend(&path, 1);
    let found = scan.found;
    let mut folder = unlisted(path);
    folder.listed = Some(found);
    folder
}

pub fn is_name(name: &str) -> bool {
    name.len() <= 64
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

/// The first valid one of its `name:`, its folder's and its file's. `path` starts below the
/// folder of all skills. A skill in `my skill/` is thus called `SKILL`.
pub fn name(path: &Path, fields: &Fields) -> String {
    let folder = path.parent().and_then(Path::file_name).filter(|_| path.ends_with(SKILL_FILE));
    let by_path = folder.filter(|it| it.to_str().is_some_and(is_name)).or(path.file_stem());
    let declared = fields.get("name").filter(|name| is_name(name));
    declared
        .map_or_else(|| by_path.unwrap_or_default().to_string_lossy().into_owned(), str::to_owned)
}

struct Scan<'a> {
    root: &'a Path,
    kind: Kind,
    most_depth: usize,
    /// Links are followed, but to each folder once.
    seen: HashSet<PathBuf>,
    found: Vec<Listed>,
}

impl Scan<'_> {
    fn descend(&mut self, folder: &Path, depth: usize) {
        let Ok(entries) = folder.read_dir() else { return };
        if !folder.canonicalize().is_ok_and(|real| self.seen.insert(real)) {
            return;
        }
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let is_supporting =
                name.starts_with('.') || SUPPORTING.contains(&&*name.to_lowercase());
            if !path.is_dir() {
                if is_any_markdown(&path) && is_name(&stem) {
                    self.take(path, depth);
                }
            } else if is_name(&name) && path.join(SKILL_FILE).is_file() {
                self.take(path.join(SKILL_FILE), depth);
            } else if depth < self.most_depth && !is_supporting {
                self.descend(&path, depth + 1);
            }
        }
    }

    fn take(&mut self, path: PathBuf, depth: usize) {
        let Ok(bytes) = read::bytes(&path, Limit::AGENT) else { return };
        let (source, encoding) = AgentText::decode(&path, &bytes);
        let text = AgentText { source: &source, encoding };
        let keys = header::parse(text).ok();
        let fields = keys.as_ref().map(Fields::of).unwrap_or_default();
        let is_marked = ["name", "description", "runAs", "context", "allowed-tools"]
            .iter()
            .any(|it| text.has_key(it));
        let is_note = self.kind == Kind::Borrowed && !path.ends_with(SKILL_FILE) && !is_marked;
        if !is_note && (depth == 1 || fields.get("description").is_some()) {
            // One that only a fault of its header makes no subagent is still the user's to mend.
            let is_meant = keys.is_none() && text.has_key("runAs");
            let is_agent = self.kind == Kind::Agents || fields.is_subagent() || is_meant;
            let name = name(path.strip_prefix(self.root).unwrap_or(&path), &fields);
            self.found.push(Listed { name, path, is_agent });
        }
    }
}
