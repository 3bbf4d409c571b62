//! Agent files in a folder that the user names, where no host's rules say what counts.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::Found;
use crate::frontmatter::{Dialect, Header};
use crate::machine::Machine;
use crate::machine::read::{self, Limit};
use crate::model::{Finding, Severity, codes};

const SKIPPED_FOLDERS: [&str; 3] = [".git", "node_modules", "target"];
const AGENT_SUFFIXES: [&str; 2] = [".agent.md", ".chatmode.md"];
const OTHER_MARKDOWN: [&str; 4] = ["README.md", "SKILL.md", ".instructions.md", ".prompt.md"];

#[derive(Clone, Copy)]
pub enum Depth {
    TopLevel,
    Recursive,
}

/// The agents under `dir`, in order of path. What cannot be listed goes to `findings`.
pub fn scan(
    machine: &Machine,
    dir: &Path,
    depth: Depth,
    findings: &mut Vec<Finding>,
) -> Vec<Found> {
    let walk = match depth {
        Depth::TopLevel => WalkDir::new(dir).max_depth(1),
        Depth::Recursive => WalkDir::new(dir),
    };
    let entries = walk.min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    for entry in
        entries.filter_entry(|entry| !SKIPPED_FOLDERS.iter().any(|name| entry.file_name() == *name))
    {
        match entry {
            Ok(entry) if is_agent(&entry) => {
                found.push(super::at(machine, entry.into_path()));
            }
            Ok(_) => {}
            Err(error) => {
                let cause =
                    error.io_error().map_or("it links to itself".to_owned(), ToString::to_string);
                let finding = Finding::new(
                    codes::file::UNREADABLE,
                    format!("cannot look for agents: {cause}"),
                );
                findings.push(
                    finding.in_file(error.path().unwrap_or(dir)).with_severity(Severity::Warning),
                );
            }
        }
    }
    found
}

fn is_agent(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let ends_with = |suffixes: &[&str]| suffixes.iter().any(|suffix| name.ends_with(suffix));
    if entry.file_type().is_dir() || !name.ends_with(".md") || ends_with(&OTHER_MARKDOWN) {
        return false;
    }
    ends_with(&AGENT_SUFFIXES) || has_agent_header(entry.path())
}

/// Plain markdown may be notes or a page of docs, so its header has to speak for it.
fn has_agent_header(path: &Path) -> bool {
    let Ok(bytes) = read::bytes(path, Limit::AGENT) else { return false };
    match Header::read(path, &bytes, Dialect::Copilot) {
        Ok(header) => header.name().is_some() || header.tools_span().is_some(),
        Err(_) => path.parent().is_some_and(|folder| folder.ends_with("agents")),
    }
}
